// The message for a file that a scene names, and that cannot be read.
#ifndef APP_IO_UNREADABLE_H
#define APP_IO_UNREADABLE_H

#include "app/problem.h"

// `source` is the FILE:LINE that named it, `kind` a word such as "mesh", and `error` an errno
// value. Always false.
bool reject_unreadable(const char *source, const char *kind, const char *path, int error,
                       problem *p);

#endif
