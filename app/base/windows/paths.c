// The calls of posix.h that take a path, by way of UTF-16.
#include "app/base/windows/posix.h"

#define WIN32_LEAN_AND_MEAN
#include <errno.h>
#include <windows.h>

typedef struct wide_path {
    wchar_t text[PATH_MAX];
} wide_path;

// One that is too long comes out empty, and no file has that name.
static wide_path widen(const char *path)
{
    wide_path wide;
    if (!MultiByteToWideChar(CP_UTF8, 0, path, -1, wide.text, PATH_MAX))
        *wide.text = L'\0';
    for (wchar_t *slash = wide.text; (slash = wcschr(slash, L'/'));) // which \\?\ would not allow
        *slash = L'\\';
    return wide;
}

static char *narrow(const wchar_t *wide, char *text, size_t size)
{
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, (int)size, NULL, NULL) ? text : NULL;
}

// Windows denies access where POSIX says that the path is a folder's.
static void name_folder_error(const char *path, int error)
{
    const DWORD kind = GetFileAttributesW(widen(path).text);
    if (kind != INVALID_FILE_ATTRIBUTES && kind & FILE_ATTRIBUTE_DIRECTORY)
        errno = error;
}

int utf8_open(const char *path, int flags, ...)
{
    const int descriptor = _wopen(widen(path).text, flags | O_BINARY, S_IREAD | S_IWRITE);
    if (descriptor < 0)
        name_folder_error(path, EISDIR);
    return descriptor;
}

FILE *utf8_fopen(const char *path, const char *mode)
{
    FILE *stream = _wfopen(widen(path).text, widen(mode).text);
    if (!stream)
        name_folder_error(path, EISDIR);
    return stream;
}

int utf8_stat(const char *path, struct stat *status)
{
    return _wstat64(widen(path).text, status);
}

int utf8_access(const char *path, int mode)
{
    return _waccess(widen(path).text, mode);
}

int utf8_rename(const char *from, const char *to)
{
    if (MoveFileExW(widen(from).text, widen(to).text, MOVEFILE_REPLACE_EXISTING))
        return 0;
    errno = GetLastError() == ERROR_FILE_NOT_FOUND ? ENOENT : EACCES;
    return -1;
}

int utf8_unlink(const char *path)
{
    return _wunlink(widen(path).text);
}

int utf8_mkdir(const char *path)
{
    const int result = _wmkdir(widen(path).text);
    if (result != 0)
        name_folder_error(path, EEXIST);
    return result;
}

int utf8_rmdir(const char *path)
{
    return _wrmdir(widen(path).text);
}

char *utf8_getcwd(char *path, size_t size)
{
    wide_path here;
    return _wgetcwd(here.text, PATH_MAX) ? narrow(here.text, path, size) : NULL;
}

char *realpath(const char *path, char *real)
{
    HANDLE file = CreateFileW(widen(path).text, 0, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL,
                              OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    errno = ENOENT;
    if (file == INVALID_HANDLE_VALUE)
        return NULL;
    wide_path final;
    char text[PATH_MAX];
    const DWORD length = GetFinalPathNameByHandleW(file, final.text, PATH_MAX, VOLUME_NAME_NT);
    CloseHandle(file);
    if (length == 0 || length >= PATH_MAX || !narrow(final.text, text, sizeof text))
        return NULL;
    return real ? memcpy(real, text, sizeof text) : _strdup(text);
}

struct utf8_listing {
    _WDIR *wide;
    struct utf8_entry entry;
};

utf8_listing *utf8_opendir(const char *path)
{
    utf8_listing *listing = malloc(sizeof *listing);
    if (listing && (listing->wide = _wopendir(widen(path).text)))
        return listing;
    free(listing);
    return NULL;
}

struct utf8_entry *utf8_readdir(utf8_listing *listing)
{
    const struct _wdirent *next = _wreaddir(listing->wide);
    struct utf8_entry *entry = &listing->entry;
    return next && narrow(next->d_name, entry->d_name, sizeof entry->d_name) ? entry : NULL;
}

int utf8_closedir(utf8_listing *listing)
{
    const int result = _wclosedir(listing->wide);
    free(listing);
    return result;
}
