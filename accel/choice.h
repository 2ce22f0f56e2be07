// The automatic choice of a back end: a function of the problem and the devices, never of a clock.
#ifndef ACCEL_CHOICE_H
#define ACCEL_CHOICE_H

#include "accel/backend.h"

// Below this, launches and transfers would cost a GPU what its bandwidth gains.
enum { LEAST_GPU_PARTICLES = 1 << 16 };

// A bit for the device that should beat the host's threads, or 0 if there is none.
uint32_t worthwhile_device(const device_list *found, uint64_t particles, bool is_double);

// Sets the back end and its devices. For a small problem it loads no driver.
void choose_backend(worker_config *config, uint64_t particles);

#endif
