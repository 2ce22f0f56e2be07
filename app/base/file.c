#include "app/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

bool bytes_append(byte_array *array, const void *bytes, size_t size)
{
    if (!ARRAY_RESERVE(array, array->count + size + 1))
        return false;
    if (size)
        memcpy(array->items + array->count, bytes, size);
    array->count += size;
    return true;
}

// A pipe tells no size beforehand, so the limit is also checked while reading.
static int read_to_end(int descriptor, size_t limit, byte_array *contents)
{
    enum { BLOCK = 1 << 16 };
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return errno;
    if ((size_t)status.st_size > limit)
        return EFBIG;
    if (!ARRAY_RESERVE(contents, (size_t)status.st_size + BLOCK + 1))
        return ENOMEM;

    for (ssize_t more = 1; more > 0;) {
        if (!ARRAY_RESERVE(contents, contents->count + BLOCK + 1))
            return ENOMEM;
        more = read(descriptor, contents->items + contents->count, BLOCK);
        if (more < 0)
            return errno;
        contents->count += (size_t)more;
        if (contents->count > limit)
            return EFBIG;
    }
    contents->items[contents->count] = '\0';
    return 0;
}

int read_descriptor(int descriptor, size_t limit, byte_array *contents)
{
    const int error = read_to_end(descriptor, limit, contents);
    if (error) {
        free(contents->items);
        *contents = (byte_array){0};
    }
    return error;
}

int read_file(const char *path, size_t limit, byte_array *contents)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return errno;
    const int error = read_descriptor(descriptor, limit, contents);
    close(descriptor);
    return error;
}

bool join_path(char path[PATH_MAX], const char *folder, const char *name, problem *p)
{
    if (snprintf(path, PATH_MAX, "%s/%s", folder, name) >= PATH_MAX)
        return RUN_FAILED(p, "%.200s...: the path is too long; choose a shorter one", folder);
    return true;
}

bool write_failed(const char *path, problem *p)
{
    return RUN_FAILED(p, "%s: cannot write: %s; check the disk's space and permissions", path,
                      strerror(errno));
}

bool write_at(int descriptor, uint64_t offset, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t more =
            pwrite(descriptor, (const char *)bytes + done, size - done, (off_t)(offset + done));
        if (more < 0)
            return false;
        done += (size_t)more;
    }
    return true;
}

bool append_whole(int descriptor, uint64_t end, const void *bytes, size_t size)
{
    if (write_at(descriptor, end, bytes, size))
        return true;
    const int error = errno;
    if (ftruncate(descriptor, (off_t)end) == 0)
        errno = error;
    return false;
}

bool whole_file_open(whole_file *file, const char *folder, const char *name, problem *p)
{
    if (!join_path(file->path, folder, name, p))
        return false;
    snprintf(file->partial_path, sizeof file->partial_path, "%s" PARTIAL_SUFFIX, file->path);
    file->stream = fopen(file->partial_path, "wb");
    return file->stream || write_failed(file->path, p);
}

bool whole_file_close(whole_file *file, problem *p)
{
    bool written = !ferror(file->stream);
    if (fclose(file->stream) == 0 && written && rename(file->partial_path, file->path) == 0)
        return true;
    write_failed(file->path, p);
    remove(file->partial_path);
    return false;
}

void whole_file_abandon(whole_file *file)
{
    fclose(file->stream);
    remove(file->partial_path);
}

bool write_file(const char *folder, const char *name, const void *bytes, size_t size, problem *p)
{
    whole_file file;
    if (!whole_file_open(&file, folder, name, p))
        return false;
    setvbuf(file.stream, NULL, _IONBF, 0);
    if (size)
        fwrite(bytes, 1, size, file.stream);
    return whole_file_close(&file, p);
}

bool copy_file(const char *path, const char *folder, const char *name, problem *p)
{
    whole_file file;
    if (!whole_file_open(&file, folder, name, p))
        return false;
    const int from = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t sent = from < 0 ? -1 : 1;
    while (sent > 0)
        sent = sendfile(fileno(file.stream), from, NULL, INT_MAX);
    const int error = errno;
    if (from >= 0)
        close(from);
    if (sent == 0)
        return whole_file_close(&file, p);
    whole_file_abandon(&file);
    return RUN_FAILED(p, "%.900s: cannot copy to %.900s: %s; check the disk", path, folder,
                      strerror(error));
}

bool reject_unreadable(const char *source, const char *kind, const char *path, int error,
                       problem *p)
{
    if (error == ENOMEM)
        return OUT_OF_MEMORY(p);
    const char *remedy = "paths are relative to the scene file";
    if (strchr(path, '\\') && !is_separator('\\'))
        remedy = "separate folders with '/'";
    else if (error == EACCES)
        remedy = "check its permissions";
    return BAD_INPUT(p, "%s: cannot read the %s %.1000s: %s; %s", source, kind, path,
                     strerror(error), remedy);
}
