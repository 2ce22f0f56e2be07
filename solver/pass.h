// Running a pass (accel/portable.h) wherever the step is: on the host's threads, or on the device
// that mirrors the system.
#pragma once

#include "accel/offload/mirror.h"
#include "solver/system.h"

static inline void system_run(const linear_system *s, const char *name, team_task *task,
                              uint32_t groups, uint32_t threads, const void *context)
{
    if (s->mirror)
        mirror_run(s->mirror, name, groups, threads, context);
    else
        team_for(s->threads, groups, task, (void *)context);
}

// For groups of up to CHUNK items, and for those of a segment's slices.
#define RUN_PASS(s, pass, groups, context) system_run(s, #pass, pass, groups, CHUNK, context)
#define RUN_ON_SEGMENTS(s, pass, groups, context)                                                  \
    system_run(s, #pass, pass, groups, SEGMENT_SLICES, context)

// Brings what passes have written to the host, and waits for it.
#define FETCH_NOW(s, items, count)                                                                 \
    (MIRROR_FETCH((s)->mirror, items, count), mirror_wait((s)->mirror))
