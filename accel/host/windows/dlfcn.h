// Loads a system library, such as a GPU's driver, by POSIX's names.
#pragma once

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

enum { RTLD_NOW, RTLD_LOCAL };

static inline void *dlopen(const char *name, int mode)
{
    (void)mode;
    return LoadLibraryExA(name, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
}

static inline void *dlsym(void *library, const char *name)
{
    return (void *)GetProcAddress(library, name);
}

static inline const char *dlerror(void)
{
    return "Windows could not load its library";
}
