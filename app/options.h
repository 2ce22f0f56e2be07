// The command line.
#ifndef APP_OPTIONS_H
#define APP_OPTIONS_H

#include "app/scene/scene.h"

#include <stdio.h>

enum { FORMAT_OBJ = 1, FORMAT_PNG = 2 };

typedef struct options {
    // The name is NULL if none was given. --frames, --backend and --precision are overrides.
    scene_request scene;
    const char *output;     // the folder
    unsigned formats;       // a set of FORMAT_ bits
    uint32_t width, height; // of the window or the PNG frames
    uint32_t dump_frame;    // whose first linear system is written; 0 for none
    bool overwrite;
    bool quiet;
    bool help;
    bool version;
    arena memory;
} options;

// Which options a command takes, besides --help and --version.
enum {
    TAKES_SCENE_OPTIONS = 1,  // --set, --frames, --backend, --threads, --precision, --simd, --quiet
    TAKES_OUTPUT_OPTIONS = 2, // -o, --format, --overwrite, --dump-system
    TAKES_SIZE = 4,
};

// argv[0] is the command's name. Call options_free whatever the result.
bool options_parse(options *o, int argc, char **argv, unsigned takes, problem *p);
void options_free(options *o);

enum { HELP_COLUMN = 28 };

// A line an option, with the descriptions at HELP_COLUMN.
void options_print_help(FILE *out, unsigned takes);

#endif
