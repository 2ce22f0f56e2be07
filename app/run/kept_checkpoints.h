// The checkpoints before a run's last two, which --from goes back to. They are named by their
// frames.
#pragma once

#include "app/run/folder.h"

typedef ARRAY(uint32_t) frame_list;

// In increasing order. free() the items whatever the result.
bool kept_checkpoints_list(frame_list *frames, const output_folder *f, problem *p);

// Makes the checkpoint at `path` one of them, and thins them so that the recent lie closest
// together.
bool kept_checkpoints_add(const output_folder *f, const char *path, uint32_t frame, problem *p);
