// The public functions for pins.
#include "sim/api/validate.h"

static tela_status check_pin(tela_sim *sim, const tela_pin_def *def)
{
    REQUIRE_ID(sim, cloths, def->cloth);
    uint32_t limit = 0;
    TRY(sim_count_vertices(sim, def->cloth, &limit));
    REQUIRE(sim, def->vertices && def->vertex_count > 0, "the pin has no vertices");
    for (uint32_t k = 0; k < def->vertex_count; k++) {
        REQUIRE(sim, def->vertices[k] < limit, "the pin has vertex %u of only %u", def->vertices[k],
                limit);
    }
    REQUIRE(sim, !isnan(def->release), "the time of release is not a number");
    REQUIRE_NOT_NEGATIVE(sim, def->stiffness, "a pin's stiffness");
    REQUIRE(sim, !def->places || usable(def->places, (size_t)3 * def->vertex_count),
            "a place of the pin is not finite");
    REQUIRE(sim, !def->weights || def->stiffness == 0,
            "a pin has either weights or a stiffness; leave one out");
    for (uint32_t k = 0; def->weights && k < def->vertex_count; k++) {
        REQUIRE(sim, def->weights[k] >= 0 && def->weights[k] <= 1,
                "a weight must be from 0 to 1, not %g", def->weights[k]);
    }
    REQUIRE(sim, def->max_distance >= 0, "a pin's greatest distance must be 0 or more, not %g",
            def->max_distance);
    REQUIRE(sim, usable(&def->start, 1), "a pin's start must be finite");
    REQUIRE(
        sim, def->start <= 0 || !def->places,
        "a pin with a 'start' takes hold where the cloth is then, not 'at' places; leave one out");
    if (def->attached) {
        REQUIRE(sim, !def->places, "a pin follows either a collider or places; leave one out");
        REQUIRE_ID(sim, colliders, def->collider);
        REQUIRE(sim, def->animation.key_count == 0,
                "a pin follows either a collider or keys; leave one of them out");
    }
    return check_animation(sim, &def->animation);
}

// What a chain has added to an edge is held if both its ends are. `taken` counts from 1.
static void hold_edges(const tela_sim *sim, pin *p, const node_map *taken, bool has_places)
{
    const cloth *c = &sim->scene.cloths.items[p->cloth];
    for (uint32_t k = 0; k < c->added_count; k++) {
        const uint32_t node = c->mesh.particle_count - c->added_count + k;
        const uint32_t a = node_map_get(taken, c->added[k].ends[0]);
        const uint32_t b = node_map_get(taken, c->added[k].ends[1]);
        if (a && b && !node_map_get(taken, node)) {
            p->nodes[p->count] = node;
            if (p->weights)
                p->weights[p->count] = (p->weights[a - 1] + p->weights[b - 1]) / 2;
            p->anchors[p->count++] =
                has_places ? vec3_lerp(p->anchors[a - 1], p->anchors[b - 1], c->added[k].along)
                           : sim_position(sim, p->cloth, node);
        }
    }
}

tela_status tela_add_pin(tela_sim *sim, const tela_pin_def *def, tela_id *id)
{
    tela_pin_def d = tela_default_pin_def();
    TRY(sim_copy_sized(sim, &d, def));
    TRY(check_pin(sim, &d));

    const scene *s = &sim->scene;
    state *now = &sim->world.state;
    const size_t most = (size_t)d.vertex_count + s->cloths.items[d.cloth].added_count;
    pin p = {.cloth = d.cloth,
             .nodes = POOL_NEW(&now->memory, uint32_t, most),
             .anchors = POOL_NEW(&now->memory, vec3, most),
             .release = d.release < 0 ? INFINITY : d.release,
             .weights = d.weights ? POOL_NEW(&now->memory, double, most) : NULL,
             .start = max_d(d.start, 0),
             .stiffness = d.stiffness,
             .max_distance = isfinite(d.max_distance) ? d.max_distance : 0,
             .has_pivot = d.animation.has_pivot,
             .attached = d.attached,
             .unbound = d.attached || d.start > 0,
             .collider = d.collider};
    if (d.attached && s->colliders.items[d.collider].shape.kind == TELA_MESH)
        p.bindings = POOL_NEW(&now->memory, binding, most);
    node_map taken = {0};
    bool ok = !now->memory.failed;
    for (uint32_t k = 0; ok && k < d.vertex_count; k++) {
        const uint32_t node = sim_vertex_node(sim, d.cloth, d.vertices[k]);
        if (node != NO_PARTICLE && !node_map_get(&taken, node)) {
            ok = node_map_set(&taken, node, p.count + 1);
            p.nodes[p.count] = node;
            if (p.weights)
                p.weights[p.count] = d.weights[k];
            p.anchors[p.count++] = d.places
                                       ? vec3_sub(vec3_load(d.places + (size_t)3 * k), s->origin)
                                       : sim_position(sim, d.cloth, node);
        }
    }
    if (ok && d.stiffness == 0)
        hold_edges(sim, &p, &taken, d.places != NULL);
    p.motion = copy_animation(s, &now->memory, &d.animation, d.eased, p.anchors, p.count, NULL);
    const bool pushed = ok && !now->memory.failed && LIST_PUSH(&now->pins, p);
    node_map_free(&taken);
    return report_added(sim, pushed, now->pins.count, id);
}

tela_status tela_release_pin(tela_sim *sim, tela_id id)
{
    REQUIRE_PIN(sim, id);
    sim->world.state.pins.items[id].release = -INFINITY;
    return TELA_OK;
}

tela_status tela_inspect_pin(tela_sim *sim, tela_id id, tela_id *cloth_id, bool *chosen)
{
    REQUIRE_PIN(sim, id);
    const pin *p = &sim->world.state.pins.items[id];
    if (cloth_id)
        *cloth_id = p->cloth;
    uint32_t count = 0;
    if (chosen)
        TRY(sim_count_vertices(sim, p->cloth, &count));
    node_map nodes = {0};
    bool ok = true;
    for (uint32_t k = 0; ok && chosen && k < p->count; k++)
        ok = node_map_set(&nodes, p->nodes[k], true);
    for (uint32_t k = 0; k < count; k++) {
        const uint32_t node = sim_vertex_node(sim, p->cloth, k);
        chosen[k] = node != NO_PARTICLE && node_map_get(&nodes, node);
    }
    node_map_free(&nodes);
    return ok ? TELA_OK : world_out_of_memory(&sim->world);
}

tela_status tela_rekey_pin(tela_sim *sim, tela_id id, const tela_pin_def *def)
{
    REQUIRE_PIN(sim, id);
    tela_pin_def d = tela_default_pin_def();
    TRY(sim_copy_sized(sim, &d, def));
    TRY(check_animation(sim, &d.animation));
    REQUIRE(sim, !isnan(d.release) && usable(&d.start, 1),
            "a pin's release or start is not a number");
    state *now = &sim->world.state;
    pin *p = &now->pins.items[id], changed = *p;
    changed.motion =
        copy_animation(&sim->scene, &now->memory, &d.animation, d.eased, NULL, 0, NULL);
    changed.motion.pivot = p->motion.pivot;
    changed.release = d.release < 0 ? INFINITY : d.release;
    changed.start = p->unbound ? max_d(d.start, 0) : p->start;
    const double time = state_instant(now, &sim->scene, 0).time;
    REQUIRE(sim, pin_needs_particles(p, time) || !pin_needs_particles(&changed, time),
            "pin %u has let go; add another", id);
    if (now->memory.failed)
        return sim_out_of_memory(sim);
    *p = changed;
    return TELA_OK;
}

tela_status tela_move_pin(tela_sim *sim, tela_id id, const double offset[3])
{
    REQUIRE_PIN(sim, id);
    REQUIRE_VECTOR(sim, offset, "the offset");
    sim->world.state.pins.items[id].steering.offset[1] = vec3_load(offset);
    return TELA_OK;
}

tela_status tela_pose_pin(tela_sim *sim, tela_id id, const double offset[3],
                          const double rotation[4])
{
    REQUIRE_PIN(sim, id);
    return read_pose(sim, offset, rotation, &sim->world.state.pins.items[id].steering);
}

// In the scene, for each given particle. NULL if there is no memory.
static vec3 *place_copy(const cloth *c, const double *positions, pool *memory)
{
    vec3 *x = POOL_NEW(memory, vec3, c->mesh.particle_count);
    for (size_t k = c->vertex_count - c->added_count; x && k-- > 0;)
        if (c->mesh.vertex_particle[k] != NO_PARTICLE)
            x[c->mesh.vertex_particle[k]] =
                pose_apply(&c->placed, vec3_scale(c->scale, vec3_load(positions + 3 * k)));
    for (uint32_t k = 0; x && k < c->added_count; k++)
        x[c->mesh.particle_count - c->added_count + k] =
            vec3_lerp(x[c->added[k].ends[0]], x[c->added[k].ends[1]], c->added[k].along);
    return x;
}

tela_status tela_deform_pin(tela_sim *sim, tela_id id, const double *positions)
{
    REQUIRE_PIN(sim, id);
    pin *p = &sim->world.state.pins.items[id];
    const cloth *c = &sim->scene.cloths.items[p->cloth];
    REQUIRE(sim, !p->attached, "pin %u follows a collider", id);
    REQUIRE(sim, positions && usable(positions, (size_t)3 * (c->vertex_count - c->added_count)),
            "the pin's positions are missing, or not finite");
    for (uint32_t k = 0; k < p->count; k++)
        REQUIRE(sim, p->nodes[k] < c->tree.given_count, "pin %u holds a vertex of detail", id);
    if (sim->started && !p->next_anchors)
        p->next_anchors = POOL_NEW(&sim->world.state.memory, vec3, p->count);
    vec3 *target = sim->started ? p->next_anchors : p->anchors;
    pool scratch = {0};
    const vec3 *x = target ? place_copy(c, positions, &scratch) : NULL;
    for (uint32_t k = 0; x && k < p->count; k++)
        target[k] = x[p->nodes[k]];
    pool_free(&scratch);
    return x ? TELA_OK : sim_out_of_memory(sim);
}
