// The command line.
#ifndef APP_OPTIONS_H
#define APP_OPTIONS_H

#include "app/scene/scene.h"

#include <stdio.h>

enum { FORMAT_OBJ = 1, FORMAT_PNG = 2 };

// Counts, or members of an enumeration.
typedef struct number_list {
    uint32_t count;
    uint32_t items[32];
} number_list;

// What was not given is empty or zero.
typedef struct bench_options {
    number_list operations, particles, precisions, backends, workers;
    uint32_t samples;
    bool weak; // the particles grow with the workers
    bool csv;
} bench_options;

typedef struct options {
    // The name is NULL if none was given. --frames, --backend and --precision are overrides.
    scene_request scene;
    const char *output;     // the folder
    unsigned formats;       // a set of FORMAT_ bits
    uint32_t width, height; // of the window or the PNG frames
    uint32_t dump_frame;    // whose first linear system is written; 0 for none
    bench_options bench;
    bool overwrite;
    bool json;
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
    TAKES_BENCH_OPTIONS = 8,
    TAKES_JSON = 16,
};

// argv[0] is the command's name. Call options_free whatever the result.
bool options_parse(options *o, int argc, char **argv, unsigned takes, problem *p);
void options_free(options *o);

enum { HELP_COLUMN = 28 };

// A line an option, with the descriptions at HELP_COLUMN.
void options_print_help(FILE *out, unsigned takes);

#endif
