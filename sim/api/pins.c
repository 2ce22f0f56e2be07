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
             .stiffness = d.stiffness,
             .attached = d.attached,
             .unbound = d.attached,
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
            p.anchors[p.count++] = d.places
                                       ? vec3_sub(vec3_load(d.places + (size_t)3 * k), s->origin)
                                       : sim_position(sim, d.cloth, node);
        }
    }
    if (ok && d.stiffness == 0)
        hold_edges(sim, &p, &taken, d.places != NULL);
    p.motion = copy_animation(s, &now->memory, &d.animation, p.anchors, p.count, NULL);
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

tela_status tela_move_pin(tela_sim *sim, tela_id id, const double offset[3])
{
    REQUIRE_PIN(sim, id);
    REQUIRE_VECTOR(sim, offset, "the offset");
    sim->world.state.pins.items[id].offset[1] = vec3_load(offset);
    return TELA_OK;
}
