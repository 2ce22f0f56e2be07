// The calls of posix.h that take no path.
#include "app/base/windows/posix.h"

#define WIN32_LEAN_AND_MEAN
#include <errno.h>
#include <search.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <windows.h>

#undef fclose

// ---- Descriptors -------------------------------------------------------------------------------

ssize_t pwrite(int descriptor, const void *bytes, size_t size, off_t offset)
{
    return _lseeki64(descriptor, offset, SEEK_SET) < 0
               ? -1
               : _write(descriptor, bytes, size < INT_MAX ? (unsigned)size : INT_MAX);
}

ssize_t sendfile(int to, int from, const off_t *offset, size_t size)
{
    (void)offset;
    char block[1 << 16];
    const int count = _read(from, block, (unsigned)(size < sizeof block ? size : sizeof block));
    return count < 0 || _write(to, block, (unsigned)count) != count ? -1 : count;
}

// A lock keeps readers from its bytes, so it is on one that lies far past the file's end.
int flock(int descriptor, int operation)
{
    const DWORD flags = (operation & LOCK_EX ? LOCKFILE_EXCLUSIVE_LOCK : 0U) |
                        (operation & LOCK_NB ? LOCKFILE_FAIL_IMMEDIATELY : 0U);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    HANDLE file = (HANDLE)_get_osfhandle(descriptor);
    if (LockFileEx(file, flags, 0, 1, 0, &(OVERLAPPED){.OffsetHigh = 1}))
        return 0;
    errno = GetLastError() == ERROR_LOCK_VIOLATION ? EWOULDBLOCK : ENOLCK;
    return -1;
}

// ---- Streams in memory -------------------------------------------------------------------------

static _Thread_local struct {
    FILE *stream;
    char **text;
    size_t *size;
} growing;

// Not tmpfile, which wants to write to the root of the disk.
static FILE *temporary_stream(void)
{
    wchar_t folder[MAX_PATH + 1], path[MAX_PATH];
    return GetTempPathW(MAX_PATH + 1, folder) && GetTempFileNameW(folder, L"tela", 0, path)
               ? _wfopen(path, L"w+bTD")
               : NULL;
}

FILE *fmemopen(void *bytes, size_t size, const char *mode)
{
    (void)mode;
    FILE *stream = temporary_stream();
    if (!stream || (fwrite(bytes, 1, size, stream) == size && fseek(stream, 0, SEEK_SET) == 0))
        return stream;
    fclose(stream);
    return NULL;
}

FILE *open_memstream(char **text, size_t *size)
{
    growing.text = text;
    growing.size = size;
    return growing.stream = temporary_stream();
}

int close_stream(FILE *stream)
{
    if (stream != growing.stream)
        return fclose(stream);
    growing.stream = NULL;
    const size_t size = *growing.size = (size_t)ftello(stream);
    char *text = *growing.text = calloc(size + 1, 1);
    const BOOL whole = text && !ferror(stream) && fseek(stream, 0, SEEK_SET) == 0 &&
                       fread(text, 1, size, stream) == size;
    return fclose(stream) == 0 && whole ? 0 : EOF;
}

// ---- The rest ----------------------------------------------------------------------------------

char *stpcpy(char *to, const char *from)
{
    const size_t length = strlen(from);
    return (char *)memcpy(to, from, length + 1) + length;
}

static int are_equal(const void *a, const void *b)
{
    (void)a;
    (void)b;
    return 0;
}

void tdestroy(void *root, void (*free_key)(void *))
{
    while (root) {
        void *key = *(void **)root;
        tdelete(key, &root, are_equal);
        free_key(key);
    }
}
