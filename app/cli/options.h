// The command line, parsed by getopt_long from one table.
#pragma once

#include "app/tela_io.h"

#include <stdio.h>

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

typedef struct text_list {
    const char **items;
    size_t count;
} text_list;

typedef struct sweep_options {
    text_list varied;    // the value of each --vary
    text_list passed_on; // the options that are for each case's run
    bool has_task;
    uint32_t task;
} sweep_options;

typedef struct options {
    // The name is NULL if none was given. --frames, --backend and --precision are overrides.
    scene_request scene;
    const char *output;           // the folder
    unsigned formats;             // a set of FORMAT_ bits
    uint32_t width, height;       // of the window or the PNG frames
    uint32_t view;                // likewise: one of view_names
    uint32_t dump_frame;          // whose first linear system is written; 0 for none
    double checkpoint_interval_s; // negative chooses
    bool has_local_rank;          // as a case of a sweep under MPI
    uint32_t local_rank;
    bench_options bench;
    sweep_options sweep;
    bool resume;
    bool goes_back; // to a checkpoint at or before this frame
    uint32_t from_frame;
    bool overwrite;
    bool dry_run; // stops before the first change to the folder
    bool json;
    bool quiet;
    bool help;
    bool version;
    arena memory;
} options;

// Which options a command takes, besides --help and --version.
enum {
    TAKES_SCENE = 1,  // --set, --frames, --backend, --threads, --precision, --simd, --quiet
    TAKES_OUTPUT = 2, // -o, --format, --resume, --overwrite and the like
    TAKES_SIZE = 4,
    TAKES_BENCH = 8,
    TAKES_JSON = 16,
    TAKES_SWEEP = 32,
    TAKES_CASE = 64,    // from a sweep to its runs
    TAKES_FOLDER = 128, // -o and --overwrite alone
    TAKES_RUN = 256,    // what a sweep does not take
};

// argv[0] is the command's name. Call options_free whatever the result.
bool options_parse(options *o, int argc, char **argv, unsigned takes, problem *p);
void options_free(options *o);

// What a command that writes to a folder cannot do without.
bool options_check_output(const options *o, const char *command, problem *p);

enum { HELP_COLUMN = 30 };

// A line an option, with the descriptions at HELP_COLUMN.
void options_print_help(FILE *out, unsigned takes);
