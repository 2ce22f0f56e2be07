// The names of the files that a run writes.
#pragma once

#include "app/base/file.h"
#include "app/formats/matrix_market.h"

#define STATS_FILE "stats.csv"
#define RUN_FILE "run.json"
#define USD_FILE "scene.usda"
#define CHECKPOINT_FILE "checkpoint.bin"
#define OLDER_CHECKPOINT_FILE "checkpoint_older.bin"
#define USD_SAMPLES_FILE "usd_samples.bin"

typedef struct file_name {
    char text[NAME_MAX + 1];
} file_name;

typedef enum frame_series {
    FRAME_OBJ,
    FRAME_PLY,
    FRAME_PNG,
    COLLIDER_OBJ,
    KEPT_CHECKPOINT,
    LEAD_OBJ,
    LEAD_PLY,
    LEAD_PNG
} frame_series;

file_name frame_file(frame_series series, uint32_t frame);

// A cloth's point cache, and the mesh that it plays on.
file_name cache_file(const char *cloth);
file_name cache_mesh_file(const char *cloth);

// What a name says of its file.
typedef struct file_identity {
    file_name first; // the name once it is whole; of a frame, that of frame 0 in its series
    bool is_partial;
    bool is_frame, is_lead; // the second is a frame of the lead-in
    uint32_t frame;
} file_identity;

file_identity identify_file(const char *name);
