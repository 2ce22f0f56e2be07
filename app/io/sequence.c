#include "app/io/sequence.h"

#include "app/io/unreadable.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_DIGITS = 9 };

static bool parse_pattern(file_sequence *s)
{
    const char *slash = strrchr(s->pattern, '/'), *name = slash ? slash + 1 : s->pattern;
    s->name_start = (int)(name - s->pattern);
    for (const char *c = name; (c = strchr(c, '%')); c++) {
        const char *end = c + 1 + (c[1] == '0');
        int digits = isdigit((unsigned char)*end) ? *end++ - '0' : 1;
        if (*end == 'd') {
            s->number_start = (int)(c - s->pattern);
            s->number_end = (int)(end + 1 - s->pattern);
            s->digits = digits;
        }
    }
    return s->number_end > 0;
}

bool sequence_path(const file_sequence *s, uint32_t number, char path[PATH_MAX])
{
    return snprintf(path, PATH_MAX, "%.*s%0*u%s", s->number_start, s->pattern, s->digits, number,
                    s->pattern + s->number_end) < PATH_MAX;
}

// A name is in the sequence if the number in it gives the same name back.
static bool number_of(const file_sequence *s, const char *name, uint32_t *number)
{
    size_t before = (size_t)(s->number_start - s->name_start);
    size_t around = before + strlen(s->pattern + s->number_end), length = strlen(name);
    if (length <= around || length > around + MOST_DIGITS)
        return false;
    char digits[MOST_DIGITS + 1] = {0}, path[PATH_MAX];
    memcpy(digits, name + before, length - around);
    *number = (uint32_t)strtoul(digits, NULL, 10);
    return sequence_path(s, *number, path) && strcmp(path + s->name_start, name) == 0;
}

// Returns 0 or an errno value.
static int list_folder(file_sequence *s, uint32_t *last)
{
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%.*s.", s->name_start, s->pattern) >= PATH_MAX)
        return ENAMETOOLONG;
    DIR *folder = opendir(path);
    if (!folder)
        return errno;
    uint32_t number;
    for (const struct dirent *file; (file = readdir(folder));) {
        if (!number_of(s, file->d_name, &number))
            continue;
        s->first = s->count++ && s->first < number ? s->first : number;
        *last = *last > number ? *last : number;
    }
    closedir(folder);
    return s->count ? 0 : ENOENT;
}

bool sequence_find(file_sequence *s, const char *pattern, const char *source, problem *p)
{
    *s = (file_sequence){.pattern = pattern};
    if (!parse_pattern(s))
        return BAD_INPUT(p,
                         "%s: the name %.1000s has no place for a frame's number; write one such "
                         "as body_%%04d.obj for body_0001.obj",
                         source, pattern);
    uint32_t last = 0;
    int error = list_folder(s, &last);
    if (error)
        return reject_unreadable(source, "numbered files", pattern, error, p);
    if (last - s->first + 1 == s->count)
        return true;

    char path[PATH_MAX];
    uint32_t missing = s->first;
    while (sequence_path(s, missing, path) && access(path, F_OK) == 0)
        missing++;
    return BAD_INPUT(p, "%s: %.1000s is missing; export every frame from %u to %u", source, path,
                     s->first, last);
}
