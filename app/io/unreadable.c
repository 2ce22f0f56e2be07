#include "app/io/unreadable.h"

#include <errno.h>
#include <string.h>

bool reject_unreadable(const char *source, const char *kind, const char *path, int error,
                       problem *p)
{
    if (error == ENOMEM)
        return OUT_OF_MEMORY(p);
    const char *remedy = "paths are relative to the scene file";
    if (strchr(path, '\\'))
        remedy = "separate folders with '/'";
    else if (error == EACCES)
        remedy = "check its permissions";
    return BAD_INPUT(p, "%s: cannot read the %s %.1000s: %s; %s", source, kind, path,
                     strerror(error), remedy);
}
