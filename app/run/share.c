#include "app/run/share.h"

enum { MOST_DEVICES = 32 };

// The usable devices, a bit each: only the GPUs with memory of their own, if there are any.
static uint32_t find_pool(const tela_settings *settings)
{
    tela_sim *sim = tela_create();
    if (!sim)
        return 0;
    uint32_t count = 0, usable = 0, gpus = 0;
    tela_find_devices(sim, settings->backend, &count);
    for (uint32_t k = 0; k < count && k < MOST_DEVICES; k++) {
        tela_device_info d = TELA_SIZED(d);
        if (tela_get_device(sim, k, &d) != TELA_OK || d.unusable ||
            (settings->precision == TELA_DOUBLE && !d.has_double))
            continue;
        usable |= 1u << k;
        gpus |= (uint32_t)(d.kind == TELA_DEVICE_GPU) << k;
    }
    tela_destroy(sim);
    return gpus ? gpus : usable;
}

static uint32_t deal(uint32_t pool, uint32_t turn)
{
    uint32_t members[MOST_DEVICES], count = 0;
    for (uint32_t k = 0; k < MOST_DEVICES; k++)
        if (pool >> k & 1)
            members[count++] = 1u << k;
    return count ? members[turn % count] : 0;
}

static bool has_devices(tela_backend backend)
{
    return backend == TELA_BACKEND_OPENCL || backend == TELA_BACKEND_CUDA;
}

tela_sim *start_on_share(const scene *s, uint32_t local_rank, problem *p)
{
    // Only a started simulation can tell what `auto` comes to.
    tela_run_info info = {.size = sizeof info, .backend = s->settings.backend};
    if (!has_devices(info.backend)) {
        tela_sim *sim = scene_start(s, p);
        if (!sim || tela_get_run_info(sim, &info) != TELA_OK || !has_devices(info.backend))
            return sim;
        tela_destroy(sim);
    }
    scene placed = *s;
    tela_settings *settings = &placed.settings;
    settings->backend = info.backend;
    settings->devices =
        deal(settings->devices ? settings->devices : find_pool(settings), local_rank);
    return scene_start(&placed, p);
}
