// Reading a file into memory, and writing one atomically by renaming.
#pragma once

#include "app/base/arena.h"
#include "app/base/path.h"
#include "app/base/problem.h"

#include <limits.h>
#include <stdio.h>

typedef ARRAY(char) byte_array;

// False if there is no memory.
bool bytes_append(byte_array *array, const void *bytes, size_t size);

// Fills an empty array, and puts a NUL after its last byte. Returns 0, or else an errno value and
// leaves the array empty: EFBIG for a file of more than `limit` bytes.
int read_file(const char *path, size_t limit, byte_array *contents);

// Likewise, from where an open file stands. A locked file must be read this way: on an SMB share
// its lock is mandatory, and keeps out even its holder's other descriptors.
int read_descriptor(int descriptor, size_t limit, byte_array *contents);

bool join_path(char path[PATH_MAX], const char *folder, const char *name, problem *p);

// Records errno as the reason why `path` could not be written. Always false.
bool write_failed(const char *path, problem *p);

// These are false on failure, with errno set. The second then cuts the file back to `end`.
bool write_at(int descriptor, uint64_t offset, const void *bytes, size_t size);
bool append_whole(int descriptor, uint64_t end, const void *bytes, size_t size);

// While a file is being written, its name ends in this.
#define PARTIAL_SUFFIX ".part"

typedef struct whole_file {
    FILE *stream;
    char path[PATH_MAX];
    char partial_path[PATH_MAX + sizeof PARTIAL_SUFFIX];
} whole_file;

bool whole_file_open(whole_file *file, const char *folder, const char *name, problem *p);

// Gives the file its name, or removes it if any write to the stream failed.
bool whole_file_close(whole_file *file, problem *p);

// Removes the file, for a writer that has failed in some other way.
void whole_file_abandon(whole_file *file);

// All of the above, in one write.
bool write_file(const char *folder, const char *name, const void *bytes, size_t size, problem *p);

// Likewise, from another file.
bool copy_file(const char *path, const char *folder, const char *name, problem *p);

// For a file that a scene names at `source`. `kind` is a word such as "mesh", and `error` an errno
// value. Always false.
bool reject_unreadable(const char *source, const char *kind, const char *path, int error,
                       problem *p);
