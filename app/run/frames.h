// Writes each frame of a run in the formats that were asked for, and its row of statistics.
#ifndef APP_RUN_FRAMES_H
#define APP_RUN_FRAMES_H

#include "app/io/checkpoint.h"
#include "app/io/file_names.h"
#include "app/io/obj_write.h"
#include "app/io/pc2_write.h"
#include "app/io/stats_csv.h"
#include "app/options.h"

typedef struct cloth_cache {
    file_name name;
    pc2_writer writer;
} cloth_cache;

typedef struct frame_writer {
    const options *options;
    const scene *scene;
    tela_sim *sim;
    tela_mesh *meshes; // (cloth_count) of the frame in hand
    obj_writer cloths, colliders;
    packer ply;
    saver ply_saver;
    cloth_cache *caches; // (cache_count)
    uint32_t cache_count;
    growing_file usd_samples;
    stats_csv stats;
    double stats_due_s;
    struct png_writer *png;
    arena memory;
} frame_writer;

// Writes nothing yet. `sim` is at the scene's start.
bool frame_writer_open(frame_writer *w, const options *o, const scene *s, tela_sim *sim,
                       problem *p);

// Opens the files that grow: as they were at a checkpoint, or empty at the first.
bool frame_writer_begin(frame_writer *w, const checkpoint *from, problem *p);

// Writes the simulation's current state, which `stats` describes.
bool frame_writer_write(frame_writer *w, const tela_frame_stats *stats, problem *p);

// Waits until every frame so far is in its files, and notes how far those have grown.
bool frame_writer_mark(frame_writer *w, checkpoint *c, problem *p);

// Finishes the files that grow, with the frames that they have. Also for a zeroed writer, and after
// a failure.
bool frame_writer_close(frame_writer *w, problem *p);

#endif
