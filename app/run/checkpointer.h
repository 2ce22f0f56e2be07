// Schedules and rotates a run's checkpoints, and finds the one to resume from.
#pragma once

#include "app/cli/options.h"
#include "app/run/checkpoint.h"
#include "app/run/folder.h"

typedef struct checkpointer {
    const options *options;
    const scene_desc *scene;
    tela_sim *sim;
    const output_folder *folder;
    checkpoint next;
    double start_s, due_s;
    uint32_t newest_frame, older_frame; // of those two files; 0 if unknown

    // What the run goes on from; empty if it is new.
    bool has_found, found_older; // the second also for one that was kept, or the start
    checkpoint found;
    byte_array found_bytes;
    arena memory;
} checkpointer;

// Whether the run in a folder began with the released presets. Any fault is left for resuming.
bool checkpointer_finds_released_presets(const char *folder);

// Set the first four members and zero the rest. Touches no file.
bool checkpointer_open(checkpointer *c, const tela_run_info *info, problem *p);

// Restores the simulation from the newest checkpoint that is valid, if there is one, and under
// --from is early enough. Refuses one of another scene or other options. Changes no file.
bool checkpointer_resume(checkpointer *c, problem *p);

// Removes the checkpoints that were skipped, so that none is used in its turn.
bool checkpointer_drop_invalid(checkpointer *c, problem *p);

// The first checkpoint holds no state, and comes before any other file.
bool checkpointer_write_first(checkpointer *c, const run_tally *tally, problem *p);

bool checkpointer_is_due(const checkpointer *c);
bool checkpointer_write(checkpointer *c, const run_tally *tally, frame_writer *frames, problem *p);

// Also for a zeroed one.
void checkpointer_free(checkpointer *c);
