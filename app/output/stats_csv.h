// stats.csv, kept in memory and saved whole: a row that was appended could be torn by a kill.
#pragma once

#include "app/base/file.h"
#include "app/scene/scene_desc.h"

// A zeroed one has not begun; free() its text's items.
typedef struct stats_csv {
    byte_array text; // with a NUL after; checkpoints keep this, as people edit the file
} stats_csv;

// `earlier` is the text to go on from, or "" or NULL.
bool stats_csv_begin(stats_csv *csv, const scene_desc *s, const char *earlier, problem *p);
bool stats_csv_add(stats_csv *csv, const scene_desc *scene, tela_sim *sim,
                   const tela_frame_stats *s, double output_ms, problem *p);

// Writes nothing if it has not begun.
bool stats_csv_save(const stats_csv *csv, const char *folder, problem *p);

// Whether the folder has a stats.csv that begins as ours do.
bool stats_csv_is_in(const char *folder);
