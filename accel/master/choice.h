// Which devices to use: a function of the problem and the devices, never of a clock. A set of
// devices has a bit for each.
#pragma once

#include "accel/master/backend.h"

// From here an H100 beats 16 cores within 30 frames, with its start; see docs/device-step.md.
enum { MIN_GPU_PARTICLES = 1 << 15 };

// The devices that can do the precision.
uint32_t usable_devices(const device_list *found, bool is_double);

// The GPUs with memory of their own, which alone should beat the host's threads.
uint32_t discrete_gpus(const device_list *found);

// A set of the fastest one alone, or the empty set.
uint32_t fastest_device(const device_list *found, uint32_t set);

// Likewise by round robin: the first on turn 1, the next on turn 2.
uint32_t device_in_turn(uint32_t set, uint32_t turn);

// What a named back end opens. If none is usable it is the first, which gives the reason.
uint32_t choose_devices(const device_list *found, const worker_config *config);
