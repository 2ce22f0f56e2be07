#include "accel/choice.h"

#include "accel/reals.h"

// The matrix and vectors take about 130; the rest is room for contacts.
enum { REALS_A_PARTICLE = 256 };

uint32_t worthwhile_device(const device_list *found, uint64_t particles, bool is_double)
{
    const uint32_t best = best_device(found, is_double);
    const bool worthwhile =
        particles >= LEAST_GPU_PARTICLES && best < found->count &&
        found->items[best].kind == DEVICE_GPU &&
        found->items[best].memory >= particles * REALS_A_PARTICLE * real_size(is_double);
    return worthwhile ? 1u << best : 0;
}

void choose_backend(worker_config *config, uint64_t particles)
{
    static const backend_id preferred[] = {BACKEND_CUDA, BACKEND_OPENCL};
    config->backend = BACKEND_OPENMP;
    config->devices = 0;
    if (particles < LEAST_GPU_PARTICLES) {
        return;
    }
    for (size_t k = 0; k < sizeof preferred / sizeof *preferred && !config->devices; k++) {
        device_list found;
        backend_list(preferred[k], &found, &(reason){0});
        config->devices = worthwhile_device(&found, particles, config->is_double);
        config->backend = config->devices ? preferred[k] : BACKEND_OPENMP;
    }
}
