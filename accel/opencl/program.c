// Builds the kernels for a device, and keeps the result in a folder for later runs.
//
// A cache file is a hash of the driver's binary and then the binary. Its name is a hash of all that
// the binary depends on. The cache is only ever a short cut: whatever goes wrong with it, the
// program is built from source.
#include "accel/host/pool.h"
#include "accel/opencl/opencl.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct build {
    cl_context context;
    cl_device_id id;
    const char *source;
    char options[160];
    char path[PATH_MAX]; // of the cache file; empty for none
    pool memory;
} build;

// FNV-1a
static uint64_t hash(const void *data, size_t size)
{
    uint64_t h = 0xcbf29ce484222325U;
    for (const unsigned char *byte = data; size-- > 0; byte++)
        h = (h ^ *byte) * 0x100000001b3U;
    return h;
}

static void name_cache_file(build *b, const char *folder)
{
    char key[1024];
    snprintf(key, sizeof key, "%" PRIx64 "\n%s\n%s\n%s\n%s", hash(b->source, strlen(b->source)),
             b->options, opencl_describe(b->id, CL_DEVICE_NAME).text,
             opencl_describe(b->id, CL_DEVICE_VERSION).text,
             opencl_describe(b->id, CL_DRIVER_VERSION).text);
    if (snprintf(b->path, sizeof b->path, "%s/opencl-%016" PRIx64 ".bin", folder,
                 hash(key, strlen(key))) >= (int)sizeof b->path)
        b->path[0] = '\0';
}

// Checked first, since drivers trust a binary and may crash on a damaged one.
static const unsigned char *read_binary(build *b, size_t *size)
{
    FILE *file = fopen(b->path, "rb");
    if (!file)
        return NULL;
    struct stat status;
    uint64_t expected;
    unsigned char *binary = NULL;
    if (fstat(fileno(file), &status) == 0 && fread(&expected, sizeof expected, 1, file) == 1) {
        *size = (size_t)status.st_size - sizeof expected;
        binary = pool_alloc(&b->memory, *size, 1);
    }
    const bool whole = binary && fread(binary, *size, 1, file) == 1;
    fclose(file);
    return whole && hash(binary, *size) == expected ? binary : NULL;
}

static cl_program load(build *b)
{
    size_t size;
    const unsigned char *binary = read_binary(b, &size);
    cl_program program =
        binary ? clCreateProgramWithBinary(b->context, 1, &b->id, &size, &binary, NULL, NULL)
               : NULL;
    if (program && clBuildProgram(program, 1, &b->id, b->options, NULL, NULL) != CL_SUCCESS) {
        clReleaseProgram(program);
        return NULL;
    }
    return program;
}

static void make_folders(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
}

// Under another name first, so that a run beside this one never reads half a file.
static void write_binary(build *b, const unsigned char *binary, size_t size)
{
    char draft[sizeof b->path + 8];
    snprintf(draft, sizeof draft, "%s.XXXXXX", b->path);
    make_folders(draft);
    const int file = mkstemp(draft);
    if (file < 0)
        return;
    const uint64_t check = hash(binary, size);
    const bool whole = write(file, &check, sizeof check) == (ssize_t)sizeof check &&
                       write(file, binary, size) == (ssize_t)size;
    if (close(file) != 0 || !whole || rename(draft, b->path) != 0)
        unlink(draft);
}

static void save(build *b, cl_program program)
{
    size_t size = 0;
    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    unsigned char *binary = size > 0 ? pool_alloc(&b->memory, size, 1) : NULL;
    if (binary &&
        clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL) == CL_SUCCESS)
        write_binary(b, binary, size);
}

// The log's first error, or else its first line.
static void explain(build *b, cl_program program, cl_int code, error_text *why)
{
    size_t size = 0;
    clGetProgramBuildInfo(program, b->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = pool_alloc(&b->memory, size + 1, 1);
    const char *line = "";
    if (log) {
        clGetProgramBuildInfo(program, b->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
        line = strstr(log, "error") ? strstr(log, "error") : log;
    }
    set_error(why, "the kernels do not build (OpenCL error %d): %.*s", code,
              (int)strcspn(line, "\n"), line);
}

static cl_program compile(build *b, error_text *why)
{
    cl_int code;
    cl_program program = clCreateProgramWithSource(b->context, 1, &b->source, NULL, &code);
    if (!program) {
        set_error(why, "the driver refuses the kernels (OpenCL error %d)", code);
        return NULL;
    }
    code = clBuildProgram(program, 1, &b->id, b->options, NULL, NULL);
    if (code != CL_SUCCESS) {
        explain(b, program, code, why);
        clReleaseProgram(program);
        return NULL;
    }
    if (b->path[0])
        save(b, program);
    return program;
}

// Oclgrind 21.10 cannot run an intrinsic that LLVM leaves in the passes, where it inlines a
// function that returns a struct.
static const char *options_for(cl_device_id id, const char *source)
{
    return strstr(opencl_describe(id, CL_DEVICE_NAME).text, "Oclgrind") && source != opencl_source
               ? " -fno-inline -Dalways_inline=noinline"
               : "";
}

cl_program opencl_build(cl_context context, cl_device_id id, const char *source,
                        const device_request *request, error_text *why)
{
    build b = {.context = context, .id = id, .source = source};
    snprintf(b.options, sizeof b.options, "-cl-std=CL1.2 -DREAL_BYTES=%d -DTOTAL_BYTES=%s%s",
             request->is_double ? 8 : 4,
             request->has_wide_totals ? "8" : "4 -cl-single-precision-constant",
             options_for(id, source));
    if (request->cache_folder)
        name_cache_file(&b, request->cache_folder);
    cl_program program = load(&b);
    if (!program)
        program = compile(&b, why);
    pool_free(&b.memory);
    return program;
}
