// run.json: what was run, on what, and how it ended.
#pragma once

#include "app/tela_io.h"

// What adds up over a run, and goes on adding up when it is resumed.
typedef struct run_tally {
    uint32_t frames; // simulated and written, not counting frame 0
    uint32_t start_crossings;
    uint32_t frames_with_crossings;
    uint64_t steps;
    uint64_t cg_iterations;
    uint64_t solves_not_converged, steps_not_converged;
    uint64_t transfer_bytes, transfers, transfers_overlapped, launches, host_waits;
    uint64_t wall_ms;
} run_tally;

typedef struct run_record {
    const scene_request *request;
    const scene_desc *scene;
    tela_run_info info;
    run_tally tally;
    const char *error; // NULL if the run reached its end
} run_record;

bool write_run_json(const char *folder, const run_record *record, problem *p);

// The last frame that the run in the folder can have written; UINT32_MAX if it left no record.
uint32_t run_json_last_frame(const char *folder);
