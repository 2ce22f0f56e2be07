// Writes each frame of a run in the formats that were asked for, and its row of statistics.
#ifndef APP_RUN_FRAMES_H
#define APP_RUN_FRAMES_H

#include "app/io/checkpoint.h"
#include "app/io/folder.h"
#include "app/io/obj_write.h"
#include "app/io/pc2_write.h"
#include "app/io/stats_csv.h"
#include "app/options.h"

// A cloth's NAME.pc2 and NAME.obj.
typedef struct cloth_cache {
    const char *cache_name, *mesh_name;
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
    struct png_writer *png;
    arena memory;
} frame_writer;

// Writes nothing yet. `sim` is at the scene's start.
bool frame_writer_open(frame_writer *w, const options *o, const scene *s, tela_sim *sim,
                       problem *p);

// Refuses cloths whose files would replace any that are not theirs.
bool frame_writer_check_names(const frame_writer *w, const output_folder *folder, problem *p);

// Opens the files that grow: as they were at a checkpoint, or empty at the first.
bool frame_writer_begin(frame_writer *w, output_folder *folder, const checkpoint *from, problem *p);

// Writes the simulation's current state, which `stats` describes.
bool frame_writer_write(frame_writer *w, const tela_frame_stats *stats, problem *p);

// Waits until every frame so far is in its files, and notes how far those have grown.
bool frame_writer_mark(frame_writer *w, checkpoint *c, problem *p);

// Finishes the files that grow, with the frames that they have. Also for a zeroed writer, and after
// a failure.
bool frame_writer_close(frame_writer *w, problem *p);

#endif
