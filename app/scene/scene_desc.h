// A scene as plain data, read from YAML, and the simulation that it starts.
#pragma once

#include "app/base/arena.h"
#include "app/base/problem.h"
#include "app/formats/character/character.h"
#include "app/formats/obj_read.h"
#include "app/formats/polygons.h"
#include "app/scene/cache.h"
#include "app/scene/yaml/request.h"
#include "sim/tela.h"

// Each `source` below is the FILE:LINE that begins a message about that part.

typedef struct scene_box {
    double min[3], max[3];
} scene_box;

bool scene_box_holds(const scene_box *box, const double x[3]);

typedef enum scene_selector { BY_VERTICES, BY_BOX, BY_GROUP } scene_selector;

typedef struct scene_pin {
    const char *source;
    tela_pin_def def;
    scene_selector selector;
    scene_box box; // BY_BOX: selects among the placed vertices, and `def` lists none
    const char *attach, *attach_source; // a collider's name, or NULL
    const double *weights;     // in place of def's: one for each of the cloth's vertices, or NULL
    scene_cache cache;         // that it follows
    const double *first_shape; // of that
} scene_pin;

// Of a material that names a U3M file. The sets have a bit for each key, from fit_key.
typedef struct scene_fit {
    const char *path;   // of the physics file, or NULL
    const char *source; // NULL in a region that only inherits its cloth's
    uint64_t checksum;  // of the measurements
    tela_fit_report report;
    bool has_density, has_thickness;
    unsigned fitted; // the keys whose values are the fit's
    unsigned given;  // the keys beside `u3m`
} scene_fit;

// By group, `def` lists the faces. Otherwise they are those whose corners are all chosen.
typedef struct scene_region {
    const char *source;
    tela_region_def def;
    tela_fabric fabric; // in place of def.material
    scene_fit fit;
    value_keys shrink_keys;
    scene_selector selector;
    const uint32_t *vertices;
    uint32_t vertex_count;
    scene_box box;
} scene_region;

// Lists the region's triangles in `faces`, and counts them. `placed` has the positions of the given
// mesh once it is placed, and `is_chosen` is scratch, with room for each vertex.
uint32_t scene_region_faces(const scene_region *region, const tela_mesh *given,
                            const double *placed, bool *is_chosen, uint32_t *faces);

typedef struct scene_grid {
    double size[2];
    uint32_t particles[2];
} scene_grid;

typedef struct scene_map {
    const char *source;
    tela_map_def def;
} scene_map;

typedef struct scene_cloth {
    const char *source;
    const char *name;
    tela_cloth_def def;
    tela_fabric fabric; // in place of def.material
    scene_fit fit;
    value_keys pressure_keys, shrink_keys;
    scene_map *maps;
    uint32_t map_count;
    scene_grid grid; // zero for a cloth made from a mesh
    double edge;     // m; zero unless it is made from a pattern
    bool has_color;
    double color[3];     // each from 0 to 1
    const char *texture; // a path that opens from the working folder, or NULL
    scene_pin *pins;
    uint32_t pin_count;
    scene_region *regions;
    uint32_t region_count;
    polygon_mesh polygons;  // its faces as they were given
    const obj_span *groups; // the `o` and `g` lines of its file, or its panels, over def.mesh
    uint32_t group_count;
    uint32_t listed_seams;  // the first of def.seams; the others are its file's `l` lines
    uint32_t ignored_lines; // pieces of its file's `l` lines that are in no stitch
    uint32_t lost_stitches; // lines from its faces that fork, or that end on another group's
} scene_cloth;

// The innermost group that has a triangle of its definition; NULL if it is not one of several.
const char *scene_cloth_panel(const scene_cloth *cloth, uint32_t triangle);

typedef struct scene_tack {
    const char *source;
    tela_tack_def def;
} scene_tack;

typedef struct scene_collider {
    const char *source;
    const char *name;
    tela_collider_def def; // with a cache, in its shape at time 0
    scene_cache cache;
    value_keys friction_keys;
} scene_collider;

// What is not given is chosen to frame the scene.
typedef struct scene_camera {
    bool has_position, has_target;
    double position[3], target[3];
    double fov; // vertical, degrees
} scene_camera;

typedef enum scene_output_mesh { MESH_SIMULATED, MESH_INPUT, MESH_WELDED } scene_output_mesh;

typedef struct scene_desc {
    const char *name; // as it was asked for
    tela_settings settings;
    value_keys gravity_keys, wind_keys;
    uint32_t frames;
    bool strict_contact;
    double output_scale;
    bool output_colliders, output_lead_in;
    scene_output_mesh output_mesh;
    scene_camera camera;
    scene_cloth *cloths;
    uint32_t cloth_count;
    scene_collider *colliders;
    uint32_t collider_count;
    scene_tack *tacks;
    uint32_t tack_count;
    const struct node *document; // with its overrides, if it was asked for
    bool released_presets;       // as it was asked for
    const scene_input *inputs;   // but for the scene file itself
    arena memory;                // owns everything above
} scene_desc;

typedef struct scene_request {
    const char *name; // a file, or else a bundled scene
    const scene_override *overrides;
    size_t override_count;
    uint32_t threads; // 0 chooses
    tela_simd simd;
    tela_offload offload;
    uint32_t devices;         // a bit for each; 0 chooses
    const scene_terms *terms; // or NULL
    bool released_presets;    // those of tela_preset, which are linear, for a run that began so
    bool keeps_document;
    image_reader *read_image; // for weights and maps; NULL refuses images
    crash_guard *survives;    // as in character_request
} scene_request;

// On failure there is nothing to free. A zeroed scene may be freed too.
bool scene_load(scene_desc *s, const scene_request *request, problem *p);
void scene_free(scene_desc *s);

// Adds to its inputs whatever it might read with an override of this value, even a faulty one.
bool scene_add_possible_inputs(scene_desc *s, const char *value, problem *p);

// A started simulation, for the caller to destroy, in which cloth i and collider i have id i.
// Pins are numbered through the cloths in turn. NULL on failure.
tela_sim *scene_start(const scene_desc *s, problem *p);

// Likewise, but for tela_start.
tela_sim *scene_build(const scene_desc *s, problem *p);

// After tela_restore, gives the pins the scene's own keys and times again.
bool scene_rekey_pins(const scene_desc *s, tela_sim *sim, problem *p);

// Use in place of tela_advance: it first gives each deforming collider its shape for the coming
// frame. It keeps nothing between calls, so it may follow tela_restore, on any thread. Any result
// but TELA_OK also sets the problem. TELA_INVALID is a cache that could not be read, and then the
// simulation has not advanced; the others are those of tela_advance.
tela_status scene_advance(const scene_desc *s, tela_sim *sim, problem *p);

// True for TELA_OK. Otherwise the library's message, led by `source`, becomes the problem.
bool library_call(tela_sim *sim, tela_status status, const char *source, problem *p);

// Of the vertices that are in a face.
scene_box mesh_bounds(const tela_mesh *mesh);

// N/m: the greatest `tear` of its fabrics, or 0 if none can tear.
double scene_cloth_strength(const scene_cloth *cloth);
