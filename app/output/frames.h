// Writes each frame of a run in the formats that were asked for, and its row of statistics.
#pragma once

#include "app/formats/obj_write.h"
#include "app/formats/pc2.h"
#include "app/output/file_names.h"
#include "app/output/stats_csv.h"
#include "app/scene/scene_desc.h"

enum { FORMAT_OBJ = 1, FORMAT_PLY = 2, FORMAT_PC2 = 4, FORMAT_USD = 8, FORMAT_PNG = 16 };

// In the order of those bits, and then NULL.
extern const char *const format_names[];

// What pictures show, and then NULL.
extern const char *const view_names[];

typedef struct output_spec {
    const char *folder;         // exists by frame_writer_begin, and outlives the writer
    unsigned formats;           // a set of FORMAT_ bits
    const struct png_hook *png; // for FORMAT_PNG
    uint32_t width, height;     // likewise
    uint32_t view;              // likewise: one of view_names
} output_spec;

// The caller's renderer. `write` may be asynchronous: the next call then reports its failure.
typedef struct png_writer png_writer;
typedef struct png_hook {
    png_writer *(*open)(const output_spec *spec, const scene_desc *s, tela_sim *sim, problem *p);
    bool (*write)(png_writer *w, tela_sim *sim, const char *name, problem *p);
    bool (*wait)(png_writer *w, problem *p);
    bool (*close)(png_writer *w, problem *p); // waits, and frees
} png_hook;

// How far the files had grown. A zeroed one is the start; free() the marks' items.
typedef struct output_state {
    const char *stats; // the text of stats.csv
    mark_list marks;
} output_state;

typedef struct cloth_cache {
    file_name name;
    pc2_writer writer;
} cloth_cache;

typedef struct frame_writer {
    output_spec spec;
    const scene_desc *scene;
    tela_sim *sim;
    polygon_mesh *meshes; // (cloth_count) of the current frame
    obj_writer cloths, colliders;
    packer ply;
    async_writer ply_output;
    cloth_cache *caches; // (cache_count)
    uint32_t cache_count;
    growing_file usd_samples;
    stats_csv stats;
    double stats_due_s;
    png_writer *png;
    arena memory;
} frame_writer;

// Writes nothing yet. `sim` is at the scene's start.
bool frame_writer_open(frame_writer *w, const output_spec *spec, const scene_desc *s, tela_sim *sim,
                       problem *p);

// Opens the files that grow: as they were at a checkpoint, or empty at the first.
bool frame_writer_begin(frame_writer *w, const output_state *from, problem *p);

// Writes the simulation's current state, which `stats` describes.
bool frame_writer_write(frame_writer *w, const tela_frame_stats *stats, problem *p);

// Likewise after so many frames of the lead-in, in those formats that have a file for each frame.
bool frame_writer_write_lead(frame_writer *w, uint32_t number, problem *p);

// Waits until every frame so far is in its files, and notes how far those have grown.
bool frame_writer_mark(frame_writer *w, output_state *state, problem *p);

// Finishes the files that grow, with the frames that they have. Also for a zeroed writer, and after
// a failure.
bool frame_writer_close(frame_writer *w, problem *p);
