// A text file with one number on each line. Blank lines and comments after # are skipped.
#pragma once

#include "app/base/arena.h"
#include "app/base/problem.h"

#define NUMBER_LIST_MAX_SIZE ((size_t)512 << 20)

typedef ARRAY(double) double_array;

// The text is followed by a NUL; `path` is for messages. free() the items whatever the result.
bool number_list_parse(double_array *numbers, const char *path, const char *text, size_t size,
                       problem *p);
