#include "app/formats/sequence.h"

#include "app/base/file.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_DIGITS = 9 };

static bool parse_pattern(file_sequence *s)
{
    s->name_start = folder_length(s->pattern);
    for (const char *c = s->pattern + s->name_start; (c = strchr(c, '%')); c++) {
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

// A file's number as its name has it.
typedef struct numeral {
    char digits[MAX_DIGITS + 1];
    int length;
} numeral;

// Of a name that is the pattern's with any digits in place of the number.
static bool numeral_in(const file_sequence *s, const char *name, numeral *n)
{
    const char *after = s->pattern + s->number_end;
    size_t before = (size_t)(s->number_start - s->name_start);
    size_t around = before + strlen(after), length = strlen(name);
    if (length <= around || length > around + MAX_DIGITS)
        return false;
    *n = (numeral){.length = (int)(length - around)};
    memcpy(n->digits, name + before, length - around);
    return strspn(n->digits, "0123456789") == length - around &&
           strncmp(name, s->pattern + s->name_start, before) == 0 &&
           strcmp(name + length - strlen(after), after) == 0;
}

// In one series, zeros make no number longer than the shortest.
typedef struct padding {
    numeral shortest, longest_padded;
} padding;

static void note_padding(padding *found, numeral n)
{
    if (!found->shortest.length || n.length < found->shortest.length)
        found->shortest = n;
    if (n.digits[0] == '0' && n.length > found->longest_padded.length)
        found->longest_padded = n;
}

// The files' numbers, whatever zeros lead them. Returns 0 or an errno value.
static int find_range(file_sequence *s, padding *found)
{
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%.*s.", s->name_start, s->pattern) >= PATH_MAX)
        return ENAMETOOLONG;
    DIR *folder = opendir(path);
    if (!folder)
        return errno;
    uint32_t first = UINT32_MAX, last = 0;
    numeral n;
    for (const struct dirent *file; (file = readdir(folder));)
        if (numeral_in(s, file->d_name, &n)) {
            uint32_t number = (uint32_t)strtoul(n.digits, NULL, 10);
            first = number < first ? number : first;
            last = number > last ? number : last;
            note_padding(found, n);
        }
    closedir(folder);
    s->first = first;
    s->count = last - first + 1;
    return first <= last ? 0 : ENOENT;
}

static bool reject_two_series(const file_sequence *s, const padding *found, const char *source,
                              problem *p)
{
    const char *name = s->pattern + s->name_start, *after = s->pattern + s->number_end;
    int before = s->number_start - s->name_start;
    return BAD_INPUT(p,
                     "%s: %.1000s matches two series of files, as in %.*s%s%s and %.*s%s%s; move "
                     "one of them out of the folder",
                     source, s->pattern, before, name, found->shortest.digits, after, before, name,
                     found->longest_padded.digits, after);
}

bool sequence_find(file_sequence *s, const char *pattern, const char *source, problem *p)
{
    *s = (file_sequence){.pattern = pattern};
    if (!parse_pattern(s))
        return BAD_INPUT(p,
                         "%s: the name %.1000s has no place for a frame's number; write one such "
                         "as body%%d.obj for body1.obj or body0001.obj",
                         source, pattern);
    padding found = {0};
    int error = find_range(s, &found);
    if (error)
        return reject_unreadable(source, "numbered files", pattern, error, p);
    bool one_series = found.longest_padded.length <= found.shortest.length;
    if (one_series && s->digits == 1)
        s->digits = found.shortest.length;

    char path[PATH_MAX];
    for (uint32_t i = 0; i < s->count; i++) {
        if (sequence_path(s, s->first + i, path) && access(path, F_OK) == 0)
            continue;
        if (!one_series)
            return reject_two_series(s, &found, source, p);
        if (i == 0)
            return BAD_INPUT(p,
                             "%s: %.1000s is missing, as the files' numbers have another length; "
                             "write %%d, which matches any",
                             source, path);
        return BAD_INPUT(p, "%s: %.1000s is missing; export every frame from %u to %u", source,
                         path, s->first, s->first + s->count - 1);
    }
    return true;
}
