#pragma once

#include <sys/types.h>

// Only from where the file stands, so `offset` is NULL.
ssize_t sendfile(int to, int from, const off_t *offset, size_t size);
