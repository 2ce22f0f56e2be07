// Assimp is loaded on demand: it is large, and most scenes have no use for it.
#include "app/base/file.h"
#include "app/formats/character/assimp/import.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <dlfcn.h>
#include <errno.h>
#include <math.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#define IMPORT_STEPS (aiProcess_Triangulate | aiProcess_ValidateDataStructure)

#define ASSIMP_CALLS(X) X(aiImportFile) X(aiReleaseImport) X(aiGetErrorString)

#define AS_MEMBER(name) __typeof__(name) *(name);
#define AS_SYMBOL(name) {#name, offsetof(assimp, name)},

typedef struct assimp {
    ASSIMP_CALLS(AS_MEMBER)
} assimp;

// It is never closed.
static bool load(assimp *a, const character_request *request, problem *p)
{
    static const struct {
        const char *name;
        size_t offset;
    } symbols[] = {ASSIMP_CALLS(AS_SYMBOL)};
    void *library = dlopen(TELA_ASSIMP_LIBRARY, RTLD_NOW);
    for (size_t k = 0; k < COUNT_OF(symbols); k++) {
        void *address = library ? dlsym(library, symbols[k].name) : NULL;
        if (!address)
            return RUN_FAILED(p, "%s: cannot load Assimp: %s; install it, or export OBJ files",
                              request->source, dlerror());
        memcpy((char *)a + symbols[k].offset, &address, sizeof address);
    }
    return true;
}

static bool check_file(const character_request *request, problem *p)
{
    struct stat status;
    const int error = access(request->path, R_OK) != 0 || stat(request->path, &status) != 0 ? errno
                      : S_ISDIR(status.st_mode)                                             ? EISDIR
                      : (size_t)status.st_size > CHARACTER_MAX_BYTES                        ? EFBIG
                                                                                            : 0;
    return !error || reject_unreadable(request->source, "character", request->path, error, p);
}

typedef struct import_job {
    const assimp *library;
    const char *path;
} import_job;

static void try_import(const void *argument)
{
    const import_job *job = argument;
    job->library->aiReleaseImport(job->library->aiImportFile(job->path, IMPORT_STEPS));
}

static bool check_mesh(import *im, const obj_file *mesh)
{
    for (size_t k = 0; k < mesh->positions.count; k++)
        if (!isfinite(mesh->positions.items[k]))
            return REJECT_FILE(im, " has a vertex that is not finite; %s", "export it again");
    return mesh->triangle_count > 0 ||
           REJECT_FILE(im, " has no faces; %s",
                       "export it with its meshes, and not the skeleton alone");
}

bool character_read(rig *r, obj_file *mesh, const character_request *request, arena *memory,
                    problem *p)
{
    assimp a;
    *r = (rig){0};
    *mesh = (obj_file){0};
    if (!check_file(request, p) || !load(&a, request, p))
        return false;
import im = {request, .is_fbx = strcasecmp(strrchr(request->path, '.'), ".fbx") == 0, .rig = r, .memory = memory, .problem = p };
    if (request->survives && !request->survives(try_import, &(import_job){&a, request->path}))
        return REJECT_FILE(&im, " crashes Assimp, and may be damaged; %s", "export it again");
    im.scene = a.aiImportFile(request->path, IMPORT_STEPS);
    if (!im.scene)
        return REJECT_FILE(&im,
                           " cannot be read: %.400s; it must be glTF 2.0 or FBX 2011 or later, "
                           "whole, and beside any files that it names",
                           a.aiGetErrorString());
    const bool ok = import_nodes(&im) && import_parts(&im) && import_animations(&im) &&
                    (surface_make(mesh, r, im.parts.items, im.parts.count) || OUT_OF_MEMORY(p)) &&
                    check_mesh(&im, mesh);
    if (!ok)
        obj_free(mesh);
    free(im.parts.items);
    free(im.sources.items);
    arena_free(&im.scratch);
    a.aiReleaseImport(im.scene);
    return ok;
}
