// The parts of a path. On Windows a backslash separates them too, and a drive may lead.
#pragma once

#include <stdbool.h>
#include <string.h>

#ifdef _WIN32
#define PATH_SEPARATORS "/\\:"
#else
#define PATH_SEPARATORS "/"
#endif

static inline bool is_separator(char c)
{
    return c && strchr(PATH_SEPARATORS, c);
}

// Of all that comes before its last part, with the separator.
static inline int folder_length(const char *path)
{
    size_t length = strlen(path);
    while (length > 0 && !is_separator(path[length - 1]))
        length--;
    return (int)length;
}

static inline bool is_absolute(const char *path)
{
    return is_separator(path[0]) || (path[0] && path[1] == ':' && is_separator(':'));
}
