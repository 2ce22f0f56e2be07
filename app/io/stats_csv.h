// stats.csv. It gains whole rows, so it can be followed during a run.
#ifndef APP_IO_STATS_CSV_H
#define APP_IO_STATS_CSV_H

#include "app/io/growing.h"
#include "sim/tela.h"

// A zeroed one is closed.
typedef struct stats_csv {
    growing_file file;
    byte_array text; // all of it, with a NUL after; checkpoints keep this, as people edit the file
} stats_csv;

// `earlier` is the text to go on from, or "".
bool stats_csv_open(stats_csv *csv, const char *folder, const char *earlier, problem *p);
bool stats_csv_add(stats_csv *csv, const tela_frame_stats *s, double output_ms, problem *p);
bool stats_csv_close(stats_csv *csv, problem *p);

#endif
