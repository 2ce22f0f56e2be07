#include "app/commands/commands.h"

#include "app/embedded.h"
#include "app/names.h"

#include <string.h>

// A bundled scene begins with a comment that describes it.
static void list_scenes(void)
{
    for (const embedded_file *file = bundled_scenes; file->name; file++) {
        const char *description = file->text + strspn(file->text, "# ");
        printf("%-10s %.*s\n", file->name, (int)strcspn(description, "\n"), description);
    }
}

static bool print_scene(const char *name, problem *p)
{
    const embedded_file *found = embedded_find(bundled_scenes, name);
    if (found) {
        fputs(found->text, stdout);
        return true;
    }
    suggestion s = {.word = name};
    for (const embedded_file *file = bundled_scenes; file->name; file++)
        suggestion_offer(&s, file->name);
    return BAD_INPUT(p, "%.100s: not a bundled scene; %s", name, suggestion_text(&s));
}

int command_scenes(const options *o)
{
    problem p;
    if (!o->scene.name)
        list_scenes();
    else if (!print_scene(o->scene.name, &p))
        return problem_report(&p);
    return EXIT_DONE;
}
