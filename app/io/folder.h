// The folder that a run writes to, and the names of the files in it.
#ifndef APP_IO_FOLDER_H
#define APP_IO_FOLDER_H

#include "app/problem.h"

#include <stdint.h>

#define STATS_FILE "stats.csv"
#define RUN_FILE "run.json"
#define MATRIX_FILE "A.mtx"
#define RHS_FILE "b.mtx"
#define FILTER_FILE "S.mtx"

typedef enum sequence { FRAME_OBJ, FRAME_PNG, COLLIDER_OBJ } sequence;

typedef struct file_name {
    char text[32];
} file_name;

file_name sequence_file(sequence kind, uint32_t frame);

// Refuses a folder that holds an earlier run, unless `overwrite`. Changes nothing.
bool folder_check(const char *folder, bool overwrite, problem *p);

// Makes the folder and its parents, and removes an earlier run's files but no others.
bool folder_prepare(const char *folder, problem *p);

#endif
