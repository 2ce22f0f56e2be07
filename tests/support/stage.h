// A simulation under test, which remembers what was put in it so that it can be measured.
// Any call that the library refuses fails the test, with the library's message.
#pragma once

#include "tests/support/check.h"
#include "tests/support/shapes.h"

#define GRAVITY 9.81
#define FPS 30

enum { MAX_CLOTHS = 50, MAX_COLLIDERS = 8 };

typedef struct staged_cloth {
    tela_mesh rest; // as placed
    double *masses; // (vertex_count) a third of each face's
    double mass;
} staged_cloth;

// Where a point of a collider's definition is at some time.
typedef vec3 deformer(vec3 rest, double time);

typedef struct stage {
    tela_sim *sim;
    uint32_t cloth_count, collider_count;
    staged_cloth cloths[MAX_CLOTHS];
    tela_collider_def colliders[MAX_COLLIDERS];
    deformer *deformations[MAX_COLLIDERS]; // `advance` applies those that are set
    bool started;
    pool memory;
} stage;

#define assert_ok(sim, call) check_ok(sim, call, #call, __FILE__, __LINE__)
void check_ok(const tela_sim *sim, tela_status status, const char *text, const char *file,
              int line);

// The default settings: as they are, without air, and without air or gravity.
tela_settings in_air(void);
tela_settings in_vacuum(void);
tela_settings weightless(void);

// Unless the settings name a SIMD level, it takes the processor's widest, or the narrower one that
// TELA_TEST_SIMD names. If that one is not narrower, the whole program is skipped.
// TELA_TEST_BACKEND may name cuda or opencl, and TELA_TEST_CASES a pattern of the cases to run.
stage stage_open(tela_settings settings);
void stage_close(stage *s);
bool on_device(void);

tela_cloth_def cotton_at(vec3 place);

// Frees the mesh.
tela_id add_cloth(stage *s, test_mesh mesh, tela_cloth_def def);
tela_id add_fabric(stage *s, test_mesh mesh, const tela_fabric *fabric, vec3 place);

// The whole of it, where cotton_at and tela_preset give the linear part.
tela_fabric preset_fabric(const char *name);

// The vertices of a cloth that were placed within a box, which may be infinite.
tela_pin_def pin_box(stage *s, tela_id cloth, vec3 low, vec3 high);
tela_pin_def pin_all(stage *s, tela_id cloth);
// Those placed at one value of X.
tela_pin_def pin_at_x(stage *s, tela_id cloth, double x);
tela_id add_pin(stage *s, tela_pin_def def);

// A flat ring of cloth, pinned within the inner radius by two circles of vertices. Its last
// vertices are the rim's.
tela_id add_clamped_disc(stage *s, double inner, double outer, uint32_t free_rings,
                         tela_cloth_def def);

tela_collider_def ground(void);
tela_collider_def sphere_at(vec3 centre, double radius);
tela_collider_def box_at(vec3 centre, vec3 sides);
tela_collider_def capsule_between(vec3 from, vec3 to, double radius);
// Frees the mesh.
tela_collider_def mesh_at(stage *s, test_mesh mesh, vec3 place);
tela_id add_collider(stage *s, tela_collider_def def);

// The mesh of a collider's definition, as its deformation has it in some frame.
tela_mesh deformed_mesh(const stage *s, tela_id collider, uint32_t frame, pool *memory);

#define KEYS(array) ((tela_animation){.keys = (array), .key_count = COUNT_OF(array)})

// Starts the simulation first, if it has not started.
void advance(stage *s, uint32_t frames);

// Saves one, and restores that into the other.
void copy_state(const stage *from, stage *to);
