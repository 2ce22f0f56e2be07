// A simulation as the public functions see it, and how they check their arguments.
#pragma once

#include "sim/checkpoint/codec.h"
#include "sim/mesh/subdivision.h"
#include "sim/world/residence.h"

// A view's mesh, with its seams merged.
typedef struct welded_view {
    uint32_t vertex_count, version;
    uint32_t *sources; // (vertex_count) among the view's vertices
    uint32_t *faces, *uv_faces;
    vec3 *positions, *velocities;
    pool memory;
} welded_view;

// What was last handed out of a cloth.
typedef struct cloth_view {
    subdivision vertices, uvs;
    LIST(double) uv_points;
    LIST(vec3) positions, velocities;
    uint32_t version; // of the topology, counted from 1
    welded_view welded;
} cloth_view;

static inline uint32_t view_node(const cloth *c, const cloth_view *v, size_t vertex)
{
    const uint32_t copy = node_map_get(&v->vertices.moved, (uint32_t)vertex);
    if (copy)
        return copy;
    return vertex < c->vertex_count ? c->mesh.vertex_particle[vertex]
                                    : v->vertices.made.items[vertex - c->vertex_count].node;
}

typedef struct cloth_views {
    cloth_view current, finest;
    uint32_t rewound; // taken off the version by restoring, so that callers never see one twice
} cloth_views;

typedef struct collider_view {
    vec3 *positions; // NULL until it is first read
} collider_view;

struct tela_sim {
    scene scene;
    world world;
    bool started;
    tela_status failure; // of a frame, which then stays unfinished

    // What is handed out:
    LIST(cloth_views) cloth_views;
    LIST(collider_view) collider_views;
    pool view_memory;
    tela_run_info run;
    const char *device_names[MAX_DEVICES]; // of `run`
    error_text notice;                     // likewise
    device_list found;                     // by the last tela_find_devices
    byte_list saved;                       // by the last tela_save
};

#define sim_fail(sim, ...) world_fail(&(sim)->world, __VA_ARGS__)
#define sim_out_of_memory(sim) world_out_of_memory(&(sim)->world)

// Copies between a caller's struct and ours, where the caller's may be of an earlier version. Both
// start with their size, and the target's is kept. False if one is NULL or has no size.
bool copy_sized(void *target, const void *source);
tela_status sim_copy_sized(tela_sim *sim, void *target, const void *source);

// Where a node of a cloth that is a particle is now, before or after the start.
vec3 sim_position(const tela_sim *sim, uint32_t cloth_index, uint32_t node);

// The vertices that tela_read_cloth would give now. The first of these comes before the second,
// which gives NO_PARTICLE for a vertex in no face.
tela_status sim_count_vertices(tela_sim *sim, uint32_t cloth_index, uint32_t *count);
uint32_t sim_vertex_node(const tela_sim *sim, uint32_t cloth_index, uint32_t vertex);

void cloth_views_free(cloth_views *views);

// Makes the team, chooses the back end and opens the system on it.
tela_status sim_open_workers(tela_sim *sim);

// For the arguments of public functions.
#define REQUIRE(sim, condition, ...)                                                               \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return sim_fail(sim, TELA_INVALID, __VA_ARGS__);                                       \
    } while (0)

#define REQUIRE_STARTED(sim) REQUIRE(sim, (sim)->started, "%s comes after tela_start", __func__)
#define REQUIRE_INTACT(sim)                                                                        \
    REQUIRE(sim, (sim)->failure != TELA_NO_MEMORY,                                                 \
            "the simulation ran out of memory, and can only be destroyed")
#define REQUIRE_RUNNING(sim)                                                                       \
    REQUIRE(sim, (sim)->failure == TELA_OK, "the simulation has failed, and cannot go on")
#define REQUIRE_NOT_STARTED(sim)                                                                   \
    REQUIRE(sim, !(sim)->started, "%s comes before tela_start", __func__)
#define REQUIRE_ID(sim, list, id) REQUIRE_AMONG(sim, (sim)->scene.list.count, #list, id)
#define REQUIRE_PIN(sim, id) REQUIRE_AMONG(sim, (sim)->world.state.pins.count, "pins", id)
#define REQUIRE_AMONG(sim, count, what, id)                                                        \
    REQUIRE(sim, (id) < (count), "there is no number %u among the " what, id)
