// Finds the command, runs it and reports its problem.
#include "app/base/names.h"
#include "app/cli/isolate.h"
#include "app/cli/process.h"
#include "app/cli/stop.h"
#include "app/commands/commands.h"

#include <strings.h>

#ifdef TELA_HAVE_VIEWER
#include "app/viewer/grey_image.h"
#include "app/viewer/view.h"
#else
#define read_grey_image NULL

static bool command_view(const options *o, problem *p)
{
    (void)o;
    return BAD_INPUT(p, "tela: this build has no window; use 'tela run SCENE -o DIR', or install "
                        "SDL2, GLEW and OpenGL and build again");
}
#endif

typedef struct command {
    const char *name;
    bool (*run)(const options *o, problem *p);
    unsigned takes;
    const char *operands;
    const char *summary;
} command;

// The first is what `tela` alone does.
static const command commands[] = {
    {"view", command_view, TAKES_SCENE | TAKES_SIZE, "[SCENE]", "simulate in a window"},
    {"run", command_run, TAKES_SCENE | TAKES_OUTPUT | TAKES_SIZE | TAKES_CASE | TAKES_RUN,
     "SCENE -o DIR", "simulate with no window, and write the frames"},
    {"sweep", command_sweep, TAKES_SCENE | TAKES_OUTPUT | TAKES_SIZE | TAKES_SWEEP, "SCENE -o DIR",
     "one run for each combination of --vary"},
    {"dress", command_dress, TAKES_SCENE | TAKES_FOLDER, "SCENE -o DIR",
     "sew and settle, and write a scene that starts dressed"},
    {"check", command_check, TAKES_SCENE, "SCENE",
     "validate a scene, and print its sizes, repairs and crossings"},
    {"scenes", command_scenes, 0, "[NAME]", "list the bundled scenes, or print one to start from"},
    {"devices", command_devices, TAKES_JSON, "", "list the back ends and their devices"},
    {"bench", command_bench, TAKES_BENCH, "", "time the solver's kernels and solves"},
};

// Of one command, or of all if `only` is NULL.
static void print_help(const command *only)
{
    unsigned takes = 0;
    puts("tela, an implicit cloth simulator\n\nUsage:");
    for (const command *c = commands; c < commands + COUNT_OF(commands); c++) {
        if (only && c != only)
            continue;
        int width = printf("  tela %s %s", c->name, c->operands);
        printf("%*s%s\n", HELP_COLUMN - width, "", c->summary);
        takes |= c->takes;
    }
    puts("\nSCENE is a YAML file or the name of a bundled scene.\n\nOptions:");
    options_print_help(stdout, takes);
    puts("\nExit status: 0 done, 1 the run failed, 2 bad usage or input.");
}

static bool find_command(const char *name, const command **found, problem *p)
{
    suggestion s = {.word = name};
    for (*found = commands; *found < commands + COUNT_OF(commands); ++*found) {
        if (strcasecmp((*found)->name, name) == 0)
            return true;
        suggestion_offer(&s, (*found)->name);
    }
    return BAD_INPUT(p, "tela: unknown command '%.100s'; %s", name, suggestion_text(&s));
}

static bool dispatch(options *o, int argc, char **argv, problem *p)
{
    const command *c = &commands[0];
    bool named = argc > 1 && argv[1][0] != '-';
    if ((named && !find_command(argv[1], &c, p)) ||
        !options_parse(o, argc - named, argv + named, c->takes, p))
        return false;

    o->scene.read_image = read_grey_image;
    o->scene.survives = survives_in_child;
    if (o->help)
        print_help(named ? c : NULL);
    else if (o->version)
        printf("tela %s\n", tela_version());
    else
        return c->run(o, p);
    return true;
}

int main(int argc, char **argv)
{
    process_prepare(argv);
    tela_unbind_thread();

    options o = {0};
    problem p;
    const int status = dispatch(&o, argc, argv, &p) ? EXIT_DONE : problem_report(&p);
    options_free(&o);
    stop_if_asked();
    if (status == EXIT_DONE && (fflush(stdout) != 0 || ferror(stdout))) {
        write_failed("standard output", &p);
        return problem_report(&p);
    }
    return status;
}
