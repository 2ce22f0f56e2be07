// The public functions for the settings.
#include "sim/api/validate.h"

#include <string.h>

enum { MAX_THREADS = 1024 };

tela_status tela_configure(tela_sim *sim, const tela_settings *settings)
{
    REQUIRE_NOT_STARTED(sim);
    tela_settings s = tela_default_settings();
    TRY(sim_copy_sized(sim, &s, settings));
    REQUIRE_POSITIVE(sim, s.fps, "fps");
    REQUIRE_VECTOR(sim, s.gravity, "gravity");
    REQUIRE_VECTOR(sim, s.wind, "the wind");
    REQUIRE_NOT_NEGATIVE(sim, s.air_density, "the air's density");
    REQUIRE_NOT_NEGATIVE(sim, s.air_drag, "the air's drag");
    REQUIRE_NOT_NEGATIVE(sim, s.gusts, "gusts");
    REQUIRE_NOT_NEGATIVE(sim, s.lift, "lift");
    REQUIRE_NOT_NEGATIVE(sim, s.turbulence, "turbulence");
    REQUIRE_NOT_NEGATIVE(sim, s.eddy_size, "the size of eddies");
    s.eddy_size = s.eddy_size > 0 ? s.eddy_size : 0.5;
    REQUIRE_NOT_NEGATIVE(sim, s.sew, "the time for sewing");
    REQUIRE_NOT_NEGATIVE(sim, s.settle, "the time for settling");
    REQUIRE(sim, (s.sew + s.settle) * s.fps < INT32_MAX, "the lead-in has too many frames");
    REQUIRE(sim, s.tolerance >= 0 && s.tolerance < 1,
            "the tolerance must be from 0 to below 1, not %g", s.tolerance);
    REQUIRE(sim, s.threads <= MAX_THREADS, "the limit is %d threads, not %u", MAX_THREADS,
            s.threads);
    REQUIRE(sim,
            s.backend <= TELA_BACKEND_SPE && s.precision <= TELA_DOUBLE &&
                s.preconditioner <= TELA_PRECONDITIONER_MULTILEVEL && s.warm_start <= TELA_OFF &&
                s.simd <= TELA_SIMD_AVX512 && s.offload <= TELA_OFFLOAD_SOLVE,
            "a setting is not one of its enum's values");
    REQUIRE(sim, !s.devices || s.backend != TELA_BACKEND_AUTO,
            "devices are numbered within a back end, so name the back end too");
    REQUIRE(sim, s.cut_count == 0 || (s.cuts && usable(s.cuts, s.cut_count)),
            "the cuts are missing, or not finite");
    if (s.cut_count > 0 &&
        !(s.cuts = pool_copy(&sim->scene.memory, s.cuts, s.cut_count, sizeof *s.cuts)))
        return sim_out_of_memory(sim);
    if (s.cache_folder) {
        s.cache_folder =
            pool_copy(&sim->scene.memory, s.cache_folder, strlen(s.cache_folder) + 1, 1);
        if (!s.cache_folder)
            return sim_out_of_memory(sim);
    }
    sim->scene.settings = s;
    sim->scene.gravity_keys = sim->scene.wind_keys = (track){0};
    sim->world.state.wind = vec3_load(s.wind);
    return TELA_OK;
}

tela_status tela_set_wind(tela_sim *sim, const double wind[3])
{
    REQUIRE_VECTOR(sim, wind, "the wind");
    sim->world.state.wind = vec3_load(wind);
    return TELA_OK;
}
