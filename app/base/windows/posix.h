// The parts of POSIX that tela_io and the program call, for MinGW. The build includes this first.
//
// Paths are UTF-8 whatever the code page, and files are binary. A call that MinGW has in some other
// form is renamed by a macro, after its own headers have been read.
#pragma once

#include <direct.h>
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#undef PATH_MAX // which counts UTF-16 units, and not bytes
#define PATH_MAX 4096
#define NAME_MAX 255

#define O_CLOEXEC O_NOINHERIT

// ---- Paths -------------------------------------------------------------------------------------

typedef struct utf8_listing utf8_listing;

struct utf8_entry {
    char d_name[3 * 256];
};

int utf8_open(const char *path, int flags, ...);
FILE *utf8_fopen(const char *path, const char *mode);
int utf8_stat(const char *path, struct stat *status);
int utf8_access(const char *path, int mode);
int utf8_rename(const char *from, const char *to);
int utf8_unlink(const char *path);
int utf8_mkdir(const char *path);
int utf8_rmdir(const char *path);
char *utf8_getcwd(char *path, size_t size);
char *realpath(const char *path, char *real);
utf8_listing *utf8_opendir(const char *path);
struct utf8_entry *utf8_readdir(utf8_listing *listing);
int utf8_closedir(utf8_listing *listing);

// MinGW's `stat` is a macro for _stat64, which names the struct too.
#define _stat64(path, status) utf8_stat(path, status) // NOLINT(bugprone-reserved-identifier)
#define lstat utf8_stat
#define open utf8_open
#define fopen utf8_fopen
#define access utf8_access
#define rename utf8_rename
#define remove(path) utf8_unlink(path)
#define unlink utf8_unlink
#define mkdir(path, mode) utf8_mkdir(path)
#define rmdir utf8_rmdir
#define getcwd utf8_getcwd
#define DIR utf8_listing
#define dirent utf8_entry
#define opendir utf8_opendir
#define readdir utf8_readdir
#define closedir utf8_closedir

// ---- Open files --------------------------------------------------------------------------------

ssize_t pwrite(int descriptor, const void *bytes, size_t size, off_t offset);

#undef ftruncate
#define ftruncate(descriptor, size) ((errno = _chsize_s(descriptor, size)) ? -1 : 0)
#define syncfs _commit // that one file: to flush a whole disk takes an administrator

// These go through a temporary file. A thread may have one of the second kind open at a time.
FILE *fmemopen(void *bytes, size_t size, const char *mode);
FILE *open_memstream(char **text, size_t *size);
int close_stream(FILE *stream);

#define fclose close_stream

// ---- The rest ----------------------------------------------------------------------------------

char *stpcpy(char *to, const char *from);
void tdestroy(void *root, void (*free_key)(void *));

// Python and Blender set the locale of another C library than MinGW's, which so stays "C".
typedef const char *locale_t;

#define newlocale(mask, name, base) (name)
#define freelocale(locale) ((void)(locale))

static inline locale_t uselocale(locale_t locale)
{
    return locale;
}
