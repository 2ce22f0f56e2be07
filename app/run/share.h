// Shares a machine's devices among the runs that are on it at once.
#ifndef APP_RUN_SHARE_H
#define APP_RUN_SHARE_H

#include "app/scene/scene.h"

// As scene_start, but on the one device that falls to `local_rank`.
tela_sim *start_on_share(const scene *s, uint32_t local_rank, problem *p);

#endif
