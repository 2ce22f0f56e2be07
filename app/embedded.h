// Files compiled into the program by tela_embed in cmake/embed.cmake.
#ifndef APP_EMBEDDED_H
#define APP_EMBEDDED_H

#include <stddef.h>

// A table of these is sorted by name and ends with an entry whose name is NULL.
typedef struct embedded_file {
    const char *name;
    const char *text; // followed by a NUL
    size_t size;
} embedded_file;

extern const embedded_file bundled_scenes[]; // named without the extension: "sphere"
extern const embedded_file bundled_meshes[]; // likewise

// NULL if the table has no such file.
const embedded_file *embedded_find(const embedded_file *table, const char *name);

#endif
