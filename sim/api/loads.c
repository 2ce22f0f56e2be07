// The public functions that read the loads on pins and colliders.
#include "sim/api/sim.h"

static tela_status read_load(tela_sim *sim, size_t index, tela_load *load)
{
    REQUIRE(sim, sim->scene.settings.measure_loads,
            "loads are not being measured; set measure_loads for tela_configure");
    const load_work *l = &sim->world.loads;
    tela_load ours = TELA_SIZED(ours);
    if (index < l->frame.count) {
        vec3_store(ours.force, l->frame.items[index].force);
        vec3_store(ours.torque, l->frame.items[index].torque);
    }
    return sim_copy_sized(sim, load, &ours);
}

tela_status tela_read_pin_load(tela_sim *sim, tela_id id, tela_load *load)
{
    REQUIRE_STARTED(sim);
    REQUIRE_PIN(sim, id);
    return read_load(sim, sim->scene.colliders.count + id, load);
}

tela_status tela_read_collider_load(tela_sim *sim, tela_id id, tela_load *load)
{
    REQUIRE_STARTED(sim);
    REQUIRE_ID(sim, colliders, id);
    return read_load(sim, id, load);
}
