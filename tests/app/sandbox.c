#include "tests/app/sandbox.h"

#include "app/io/file.h"

#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char folder[PATH_MAX];
static arena texts;

int sandbox_enter(void **state)
{
    (void)state;
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/tela-test-XXXXXX", parent ? parent : "/tmp");
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int sandbox_leave(void **state)
{
    (void)state;
    arena_free(&texts);
    return chdir("/") || nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void save_text(const char *path, const char *text)
{
    problem p;
    if (!write_file(".", path, text, strlen(text), &p))
        fail_msg("%s", p.text);
}

const char *load_text(const char *path)
{
    byte_array contents = {0};
    int error = read_file(path, SIZE_MAX, &contents);
    if (error)
        fail_msg("%s: %s", path, strerror(error));
    const char *text = arena_printf(&texts, "%s", contents.items);
    free(contents.items);
    return text;
}

bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (strstr(text, part))
        return;
    print_error("\"%s\" is not in:\n%s\n", part, text);
    _fail(file, line);
}
