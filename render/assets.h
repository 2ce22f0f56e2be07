// The shaders and the font, which the build compiles in. Private to render/.
#ifndef RENDER_ASSETS_H
#define RENDER_ASSETS_H

#include <stddef.h>

typedef struct embedded_file {
    const char *name;
    const char *text; // followed by a NUL
    size_t size;
} embedded_file;

extern const embedded_file render_shaders[]; // ends with a NULL name
extern const embedded_file render_fonts[];   // one TrueType file

#endif
