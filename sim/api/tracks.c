// The public function for values that change in time.
#include "sim/api/validate.h"

static tela_status check_keys(tela_sim *sim, const tela_track_def *def)
{
    REQUIRE(sim, def->keys && def->key_count > 0, "the track has no keys");
    for (uint32_t k = 0; k < def->key_count; k++) {
        const tela_value_key *key = &def->keys[k];
        REQUIRE(sim, usable(&key->time, 1) && usable(key->value, 3), "key %u is not finite", k);
        REQUIRE(sim, k == 0 || key->time > key[-1].time,
                "key %u must come later than the one before", k);
        REQUIRE(sim, def->quantity != TELA_SHRINK || key->value[0] < 1,
                "shrink must be below 1, not %g", key->value[0]);
        REQUIRE(sim, def->quantity != TELA_FRICTION || key->value[0] >= 0,
                "friction must be 0 or more, not %g", key->value[0]);
    }
    return TELA_OK;
}

static tela_status check_owner(tela_sim *sim, const tela_track_def *def)
{
    REQUIRE(sim, def->quantity <= TELA_FRICTION, "there is no quantity number %d",
            (int)def->quantity);
    if (def->quantity == TELA_FRICTION)
        REQUIRE_ID(sim, colliders, def->id);
    if (def->quantity == TELA_PRESSURE || def->quantity == TELA_SHRINK)
        REQUIRE_ID(sim, cloths, def->id);
    REQUIRE(sim, def->quantity != TELA_PRESSURE || !sim->scene.cloths.items[def->id].is_sealed,
            "the pressure of a sealed cloth follows its volume, and takes no keys");
    if (def->quantity == TELA_SHRINK) {
        const cloth *c = &sim->scene.cloths.items[def->id];
        REQUIRE(sim, !c->is_mapped, "the keys of shrink come before the cloth's maps");
        REQUIRE_AMONG(sim, c->regions.count, "cloth's regions", def->region);
    }
    return TELA_OK;
}

tela_status tela_add_track(tela_sim *sim, const tela_track_def *def)
{
    REQUIRE_NOT_STARTED(sim);
    tela_track_def d = TELA_SIZED(d);
    TRY(sim_copy_sized(sim, &d, def));
    TRY(check_keys(sim, &d));
    TRY(check_owner(sim, &d));
    scene *s = &sim->scene;
    const track keys = {pool_copy(&s->memory, d.keys, d.key_count, sizeof *d.keys), d.key_count};
    if (!keys.keys)
        return sim_out_of_memory(sim);
    const vec3 first = track_vector(&keys, 0, (vec3){0, 0, 0});
    switch (d.quantity) {
    case TELA_GRAVITY:
        s->gravity_keys = keys;
        vec3_store(s->settings.gravity, first);
        break;
    case TELA_WIND:
        s->wind_keys = keys;
        vec3_store(s->settings.wind, sim->world.state.wind = first);
        break;
    case TELA_PRESSURE:
        s->cloths.items[d.id].pressure_keys = keys;
        break;
    case TELA_SHRINK:
        s->cloths.items[d.id].regions.items[d.region].shrink_keys = keys;
        s->cloths.items[d.id].has_shrink_keys = true;
        break;
    case TELA_FRICTION:
        s->colliders.items[d.id].friction_keys = keys;
        break;
    }
    return TELA_OK;
}
