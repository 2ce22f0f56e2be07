// stats.csv. Each row is flushed, so that the file can be followed during a run.
#ifndef APP_IO_STATS_CSV_H
#define APP_IO_STATS_CSV_H

#include "app/io/file.h"
#include "sim/tela.h"

typedef struct stats_csv {
    FILE *stream;
    char path[PATH_MAX];
} stats_csv;

bool stats_csv_open(stats_csv *csv, const char *folder, problem *p);
bool stats_csv_add(stats_csv *csv, const tela_frame_stats *s, double output_ms, problem *p);

// Also for a zeroed one, and after a failure.
bool stats_csv_close(stats_csv *csv, problem *p);

#endif
