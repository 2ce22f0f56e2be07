#include "solver/automatic.h"

#include "accel/master/choice.h"
#include "accel/offload/mirror.h"
#include "solver/self_test.h"

// Slots a row: a regular mesh's six neighbours of each kind with some to spare, and room for
// contacts. With the vectors that is about 256 reals a particle.
static const uint32_t expected_slots[PART_COUNT] = {
    [PART_EDGE] = 8, [PART_BEND] = 12, [PART_DYNAMIC] = 10};

// What the rest of a step keeps on a device, for each particle of a drape.
enum { STEP_BYTES = 3000 };

// OpenCL cannot say how much memory is free, and what is free now may be gone in a moment. So the
// buffers are allocated, and keep their room when the system is sized again.
static bool reserve(linear_system *s, uint32_t particles, error_text *why)
{
    bool ok = system_resize(s, &particles, 1);
    for (part_id id = 0; ok && id < PART_COUNT; id++) {
        for (uint32_t slice = 0; slice < s->slices; slice++)
            s->parts[id].start[slice + 1] = expected_slots[id];
        ok = system_size_part(s, id);
    }
    mirror_set_aside(master_mirror(s->workers), (size_t)particles * STEP_BYTES);
    const char *failure = master_wait(s->workers);
    return failure ? set_error(why, "%s", failure)
                   : ok || set_error(why, "the host is out of memory");
}

static bool try_device(linear_system *s, const worker_config *config, uint64_t particles,
                       error_text *notice)
{
    const char *name = backend_name(config->backend);
    if (!system_open(s, config))
        return set_error(notice, "%s: %s", name, s->unusable.text);
    error_text why = {0};
    if (reserve(s, (uint32_t)particles, &why) && system_self_test(s, &why))
        return true;
    set_error(notice, "%s: %s: %s", name, master_device(s->workers), why.text);
    system_close(s);
    return false;
}

// The fastest first. One that takes its turn leaves the rest to the others.
static bool try_backend(linear_system *s, worker_config *config, uint64_t particles,
                        error_text *notice)
{
    device_list found;
    backend_list(config->backend, &found, &(error_text){0});
    const uint32_t gpus = discrete_gpus(&found);
    const uint32_t usable = gpus & usable_devices(&found, config->is_double);
    uint32_t left = usable ? usable : gpus; // which will say why they are not
    if (config->turn)
        left = device_in_turn(left, config->turn);
    for (; left; left &= ~config->devices) {
        config->devices = fastest_device(&found, left);
        if (try_device(s, config, particles, notice))
            return true;
    }
    return false;
}

bool system_open_automatic(linear_system *s, worker_config *config, uint64_t particles,
                           error_text *notice)
{
    static const backend_id preferred[] = {BACKEND_CUDA, BACKEND_OPENCL};
    for (size_t k = 0; particles >= MIN_GPU_PARTICLES && k < sizeof preferred / sizeof *preferred;
         k++) {
        config->backend = preferred[k];
        if (try_backend(s, config, particles, notice))
            return true;
    }
    config->backend = BACKEND_OPENMP;
    config->devices = 0;
    return system_open(s, config);
}
