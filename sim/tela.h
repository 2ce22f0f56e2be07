// libtela: implicit cloth simulation. Arrays in, arrays out.
//
// Create a simulation, configure it, add cloths, pins and colliders, start it, then advance it a
// frame at a time and read the cloths back. Units are SI, angles are in degrees and indices count
// from 0. Every array passed in is copied.
//
// The library never prints or exits and keeps no global state. One simulation is used by one
// thread at a time; separate simulations are independent.
//
// Each struct that crosses the interface starts with its own size, which the tela_default_ and
// TELA_SIZED initialisers fill in. Later versions add fields only at the end.
#ifndef TELA_H
#define TELA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TELA_MAX_PARTICLES 20000000

// Initialises a struct that the library fills:  tela_frame_stats stats = TELA_SIZED(stats);
#ifdef __cplusplus
#define TELA_SIZED(variable) tela_sized<decltype(variable)>()
template <typename T> T tela_sized()
{
    T value = {};
    value.size = sizeof value;
    return value;
}
#else
#define TELA_SIZED(variable)                                                                       \
    {                                                                                              \
        .size = sizeof(variable)                                                                   \
    }
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tela_sim tela_sim;

// Cloths, pins and colliders are each numbered from 0 in the order they were added.
typedef uint32_t tela_id;
#define TELA_NO_ID UINT32_MAX

typedef enum tela_status {
    TELA_OK = 0,
    TELA_INVALID,       // a bad argument, or a call out of order; nothing was changed
    TELA_NO_MEMORY,     // the simulation can only be destroyed
    TELA_DEVICE_FAILED, // the back end is unusable
    TELA_DIVERGED,      // even the shortest step failed; the last good step is kept
} tela_status;

const char *tela_version(void);

// Returns NULL if there is no memory.
tela_sim *tela_create(void);
void tela_destroy(tela_sim *sim);

// Why the last failed call failed, in one line.
const char *tela_message(const tela_sim *sim);

// ---- Settings ----------------------------------------------------------------------------------

typedef enum tela_backend {
    TELA_BACKEND_AUTO = 0,
    TELA_BACKEND_OPENMP,
    TELA_BACKEND_OPENCL,
    TELA_BACKEND_CUDA,
    TELA_BACKEND_SPE,
} tela_backend;

typedef enum tela_precision { TELA_SINGLE = 0, TELA_DOUBLE } tela_precision;

typedef enum tela_preconditioner {
    TELA_PRECONDITIONER_AUTO = 0,
    TELA_PRECONDITIONER_JACOBI,
    TELA_PRECONDITIONER_MULTILEVEL,
} tela_preconditioner;

typedef enum tela_switch { TELA_AUTO = 0, TELA_ON, TELA_OFF } tela_switch;

// The widest vector instructions that the CPU kernels may use.
typedef enum tela_simd {
    TELA_SIMD_AUTO = 0,
    TELA_SIMD_PORTABLE, // 128 bits: SSE2, NEON or AltiVec
    TELA_SIMD_AVX2,
    TELA_SIMD_AVX512,
} tela_simd;

// How much one CUDA or OpenCL device is given. Several devices, or the SPEs, only ever solve.
typedef enum tela_offload {
    TELA_OFFLOAD_STEP = 0, // forces, the solve and contact, if it is able
    TELA_OFFLOAD_SOLVE,
} tela_offload;

typedef struct tela_settings {
    size_t size;
    double fps;
    uint32_t substeps;  // at least this many steps a frame; 0 chooses
    double gravity[3];  // m/s^2
    double air_density; // kg/m^3; 0 is a vacuum
    double air_drag;    // drag coefficient
    double wind[3];     // m/s
    double gusts;       // relative size of a repeatable variation of the wind
    bool self_contact;  // false: no cloth touches any cloth
    tela_backend backend;
    tela_precision precision;
    tela_preconditioner preconditioner;
    double tolerance; // a solve's error, as a share of the cloth's acceleration; 0 chooses
    tela_switch warm_start;
    uint32_t threads; // 0 chooses; never changes a result
    tela_simd simd;
    uint32_t devices;         // bit k asks for device k of a named back end; 0 takes its best one
    const char *cache_folder; // keeps programs built for a device between runs; NULL keeps none
    // The lead-in, which comes before time 0. Animation waits for it.
    double sew;    // s without wind for seams, folds and tacks, if any; only garments weigh
    double settle; // s with them, after that
    // For processes that share a machine: each counts itself from 1, and takes one device in turn
    // from those of `devices`, or else from the GPUs, or else from all. It opens no other.
    uint32_t device_turn;
    tela_offload offload;
    double lift; // 1 gives the force across the flow that a square plate has at small angles
    // Eddies that drift with the wind: their root mean square speed over its own, and their size.
    double turbulence, eddy_size; // m; 0 for 0.5
    // s: what jumps in the frame that ends nearest to each is a cut, and carries its cloth along.
    const double *cuts;
    uint32_t cut_count;
    bool measure_loads; // for tela_read_pin_load and tela_read_collider_load
} tela_settings;

static inline tela_settings tela_default_settings(void)
{
    tela_settings settings = TELA_SIZED(settings);
    settings.fps = 30;
    settings.gravity[1] = -9.81;
    settings.air_density = 1.2;
    settings.air_drag = 1;
    settings.self_contact = true;
    settings.sew = 1;
    return settings;
}

// Before tela_start. Without it the defaults hold.
tela_status tela_configure(tela_sim *sim, const tela_settings *settings);

// ---- Devices -----------------------------------------------------------------------------------

typedef enum tela_device_kind {
    TELA_DEVICE_CPU,
    TELA_DEVICE_GPU,
    TELA_DEVICE_INTEGRATED_GPU,
    TELA_DEVICE_ACCELERATOR,
    TELA_DEVICE_MODEL, // software that stands in for hardware
} tela_device_kind;

// The strings last until the next tela_find_devices.
typedef struct tela_device_info {
    size_t size;
    const char *name;
    tela_device_kind kind;
    uint64_t memory; // bytes; 0 where it is the host's
    bool has_double;
    const char *unusable; // why, or NULL if it can be used
} tela_device_info;

// At any time. Loads the back end's driver and counts its devices. Where there are none it returns
// TELA_DEVICE_FAILED, and tela_message says why.
tela_status tela_find_devices(tela_sim *sim, tela_backend named, uint32_t *count);

// One of those last found.
tela_status tela_get_device(tela_sim *sim, uint32_t index, tela_device_info *info);

// The processors' worth of time that this process's control groups allow it, or infinity. No more
// threads than that are chosen.
double tela_cpu_quota(void);

// Under OMP_PROC_BIND or OMP_PLACES, OpenMP binds a program's first thread to the first place, and
// the threads and processes that it starts inherit that. This frees the calling thread to run on
// any of the places, as the library's own threads do.
void tela_unbind_thread(void);

// ---- Placement and animation -------------------------------------------------------------------

// Scales, then rotates about X, Y and Z in turn, then translates.
typedef struct tela_placement {
    double scale;
    double rotate[3];
    double translate[3];
} tela_placement;

// A displacement from where a pin or collider was placed. Both parts are interpolated linearly
// between keys, and hold before the first and after the last.
typedef struct tela_key {
    double time;
    double translate[3];
    double rotate[3];
} tela_key;

typedef struct tela_animation {
    const tela_key *keys; // in increasing order of time
    uint32_t key_count;
    bool has_pivot; // false: rotate about the centre of the bounding box of what moves
    double pivot[3];
} tela_animation;

// ---- Cloth -------------------------------------------------------------------------------------

typedef struct tela_material {
    double density;    // kg/m^2
    double stretch[2]; // N/m along warp and weft
    double shear;      // N/m
    double bend[2];    // N m along warp and weft
    double damping;    // s, times the stiffness
    double thickness;  // m between two layers at rest
    double friction;   // Coulomb coefficient, cloth on cloth
} tela_material;

// The name of preset `index`, or NULL past the last.
const char *tela_preset_name(uint32_t index);

// Returns false if there is no preset of that name, in any letter case.
bool tela_preset(const char *name, tela_material *material);

// tela_material lies inside other structs, and so cannot grow. Later parameters come at the end of
// this one, and where one is 0 or missing the cloth behaves as it did without it.
typedef struct tela_fabric {
    size_t size;
    tela_material material; // its stiffnesses are those at small strain
    // The strain at which a thread's tension is twice stretch x strain, along warp and weft.
    double stiffening[2];
    double shear_stiffening; // likewise, of the cosine between the threads
    double strain_limit;     // along the threads, from 0.001 to 1; 0 or infinity for none
    double hysteresis;       // the share of a slow cycle's work in shear and bending that is lost
    double yield_curvature;  // 1/m: bending past this stays; 0 or infinity for none
    double tear[2];          // N/m of tension along warp and weft; likewise
} tela_fabric;

// As tela_preset, with all of the preset's parameters. Set `size` first.
bool tela_fabric_preset(const char *name, tela_fabric *fabric);

typedef enum tela_cut { TELA_WARP = 0, TELA_WEFT, TELA_BIAS } tela_cut;

// A level strip between two clamps, which part or close.
typedef enum tela_strip_kind {
    TELA_PULLED = 0,
    TELA_BUCKLED_UP,
    TELA_BUCKLED_DOWN
} tela_strip_kind;

typedef struct tela_strip_test {
    size_t size;
    tela_cut cut; // what runs from clamp to clamp; the bias is at 45 degrees
    tela_strip_kind kind;
    double length, width; // m at rest, between the clamps
    // (sample_count x 2) the clamps' distance in m and the tension in N, in the order of time.
    // They may go out and back any number of times.
    const double *samples;
    uint32_t sample_count;
} tela_strip_test;

// Each is a share, and is negative where there was no usable test.
typedef struct tela_fit_report {
    size_t size;
    // The greatest error in a pulled strip's strain, over the measured strain or over an eighth of
    // the greatest, whichever is more.
    double stretch_error[2], shear_error;
    double bend_error[2]; // the standard error, from the scatter of the samples
} tela_fit_report;

// At any time; `sim` only keeps the message. Fits stretch, shear, their stiffening and bend to the
// tests. Start `fabric` from a preset, with the measured density. A thread with no test takes the
// other's values, and all else that has none is left as it is. `report` may be NULL.
tela_status tela_fit_fabric(tela_sim *sim, const tela_strip_test *tests, uint32_t test_count,
                            tela_fabric *fabric, tela_fit_report *report);

#define TELA_NO_UV UINT32_MAX

typedef struct tela_mesh {
    const double *positions; // (vertex_count x 3)
    uint32_t vertex_count;
    const uint32_t *triangles; // (triangle_count x 3)
    uint32_t triangle_count;
    const double *uvs; // (uv_count x 2), or NULL; the warp runs along u
    uint32_t uv_count;
    const uint32_t *uv_triangles; // (triangle_count x 3) into uvs, or TELA_NO_UV; NULL without uvs
} tela_mesh;

typedef enum tela_rest {
    TELA_REST_SHAPE = 0, // the mesh as it is given
    TELA_REST_PATTERN,   // flat, as in its UVs
} tela_rest;

#define TELA_MAX_DETAIL_LEVELS 8

// A line along edges of a mesh. Two vertices in a row that share no edge count as one point, so it
// may go on to another panel, or leave out the cloth of a pleat.
typedef struct tela_chain {
    const uint32_t *vertices;
    uint32_t count;
} tela_chain;

// Two chains that are sewn together evenly, first to first. The longer is gathered, and each gains
// a vertex wherever only the other has one. Two that have no edges are sewn in pairs.
typedef struct tela_seam {
    tela_chain a, b;
    double angle; // at rest, from -180 to 180: 0 is flat, and above it the fronts face each other
} tela_seam;

// A pressed line.
typedef struct tela_fold {
    tela_chain line;
    double angle; // as of a seam
} tela_fold;

typedef struct tela_cloth_def {
    size_t size;
    tela_mesh mesh;
    tela_placement placement;
    double velocity[3];
    tela_material material;
    bool weld; // join border vertices that share a position
    tela_rest rest;
    double pattern_scale;  // m for a unit of UV; 0 gives the pattern the area of the placed mesh
    const uint32_t *seams; // (seam_count x 2) vertices that are sewn together
    uint32_t seam_count;
    double pressure; // Pa above the outside, along the faces' normals; until it tears
    // Particles come where the cloth folds, and go where it lies flat. Each level allows edges half
    // as long. The cloth at its finest counts towards TELA_MAX_PARTICLES.
    uint32_t detail_levels;
    uint32_t detail_budget;    // detail takes the cloth to no more particles than this; 0 for any
    const tela_fabric *fabric; // in place of `material`, unless it is NULL
    uint32_t layer;            // on a figure, a higher one is worn outside a lower
    const tela_seam *chain_seams;
    uint32_t chain_seam_count;
    const tela_fold *folds;
    uint32_t fold_count;
    // (vertex_count x 3) where the vertices start, if `mesh` is only to be the rest shape; or NULL.
    // The placement applies to both. Seams that are shut here need no sewing.
    const double *start;
    double shrink; // as of a region, for the faces that are in none
    // From time 0 it holds a fixed amount of air, at one temperature: (101,325 Pa + pressure) times
    // the volume stays as it is then. Its openings count as capped.
    bool sealed;
} tela_cloth_def;

static inline tela_cloth_def tela_default_cloth_def(void)
{
    tela_cloth_def def = TELA_SIZED(def);
    def.placement.scale = 1;
    def.weld = true;
    tela_preset("cotton", &def.material);
    return def;
}

// Before tela_start. The mesh is repaired where it must be; `id` may be NULL.
tela_status tela_add_cloth(tela_sim *sim, const tela_cloth_def *def, tela_id *id);

// Faces of a cloth that have properties of their own.
typedef struct tela_region_def {
    size_t size;
    tela_id cloth;
    const uint32_t *triangles; // by their numbers in the cloth's definition
    uint32_t triangle_count;
    tela_material material;
    double shrink; // rest lengths are shorter by this share, and the mass stays; below 1
    const tela_fabric *fabric; // in place of `material`, unless it is NULL
} tela_region_def;

static inline tela_region_def tela_default_region_def(void)
{
    tela_region_def def = TELA_SIZED(def);
    tela_preset("cotton", &def.material);
    return def;
}

// Before tela_start. Where regions share a face, the later one has it.
tela_status tela_add_region(tela_sim *sim, const tela_region_def *def);

typedef enum tela_property {
    TELA_DENSITY = 0,
    TELA_STRETCH,
    TELA_SHEAR,
    TELA_BEND,
    TELA_DAMPING,
    TELA_THICKNESS,
    TELA_CLOTH_FRICTION,
    TELA_SHRINKAGE,
    TELA_TEAR,
    TELA_YIELD_CURVATURE,
} tela_property;

// Each face has a property multiplied by the mean of its corners' values. Density, stretch,
// thickness, tear and the yield curvature keep at least a hundredth.
typedef struct tela_map_def {
    size_t size;
    tela_id cloth;
    tela_property property;
    const double *values; // one for each vertex of the cloth's definition, from 0 up
} tela_map_def;

// Before tela_start, and after the cloth's regions and the tracks of their shrinking.
tela_status tela_add_map(tela_sim *sim, const tela_map_def *def);

// A thread from a vertex of one cloth to a vertex of another, or of the same, as at a button. It is
// drawn in to its length while seams are sewn, and is slack when they are nearer.
typedef struct tela_tack_def {
    size_t size;
    tela_id cloths[2];
    uint32_t vertices[2];
    double length; // m; it is no shorter than the cloths are thick
} tela_tack_def;

// Before tela_start.
tela_status tela_add_tack(tela_sim *sim, const tela_tack_def *def);

typedef struct tela_cloth_info {
    size_t size;
    uint32_t particles;
    double area; // m^2
    double mass; // kg
    // What was repaired:
    uint32_t welded_vertices;    // joined to another at the same position
    uint32_t unused_vertices;    // in no face; they stay where they are
    uint32_t degenerate_faces;   // without area, and dropped
    uint32_t repeated_faces;     // dropped
    uint32_t sliver_faces;       // too thin to simulate, and merged into their neighbours
    uint32_t reversed_faces;     // turned to agree with their neighbours
    uint32_t branching_edges;    // with more than two faces
    uint32_t faces_without_warp; // in a mesh with UVs, those whose UVs are missing or collapsed
    uint32_t stitches;           // sewn pairs, less those welded already, in no face, or left out
    uint32_t stitches_left_out;  // as they would collapse an edge, where two sides do not match
    bool is_wrapped;             // tela_start has shut its seams and put it on a figure
} tela_cloth_info;

tela_status tela_get_cloth_info(tela_sim *sim, tela_id id, tela_cloth_info *info);

// The arrays belong to the simulation, and last until it next advances or is restored, or this
// cloth is next read.
typedef struct tela_cloth_view {
    size_t size;
    // The input's vertices in their order, then those made by chains, detail and tears; the faces
    // that are simulated.
    tela_mesh mesh;
    const double *velocities; // m/s (vertex_count x 3); rounded to single by a device's whole step
    uint32_t topology;        // while this is the same, so is all of `mesh` but its positions
} tela_cloth_view;

// Any time after the cloth was added.
tela_status tela_read_cloth(tela_sim *sim, tela_id id, tela_cloth_view *view);

// The same surface on a mesh that never changes: the input's, subdivided to the finest level of
// detail. The input's vertices come first. It shows no tear: faces stretch across those. Its arrays
// are not those of tela_read_cloth.
tela_status tela_read_finest_cloth(tela_sim *sim, tela_id id, tela_cloth_view *view);

// Either of those, with one vertex for all that are welded or to be sewn together, and none that is
// in no face. Faces agree across seams on which side is the front.
tela_status tela_read_welded_cloth(tela_sim *sim, tela_id id, bool finest, tela_cloth_view *view);

// The arrays last as long as the simulation.
typedef struct tela_stitch_view {
    size_t size;
    const uint32_t *vertices; // (count x 2) the pairs that were given, then those of the chains
    uint32_t count;
} tela_stitch_view;

// Any time after the cloth was added.
tela_status tela_read_stitches(tela_sim *sim, tela_id id, tela_stitch_view *view);

enum { TELA_PINNED = 1, TELA_TOUCHES_COLLIDER = 2, TELA_TOUCHES_CLOTH = 4 };

// After tela_start. Fills, for each vertex of tela_read_cloth, the largest |length / rest length -
// 1| of its edges, and a set of the flags above. Either array may be NULL.
tela_status tela_inspect_cloth(tela_sim *sim, tela_id id, float *strain, uint8_t *flags);

// ---- Pins --------------------------------------------------------------------------------------

typedef struct tela_pin_def {
    size_t size;
    tela_id cloth;
    const uint32_t *vertices; // as tela_read_cloth numbers them now
    uint32_t vertex_count;
    tela_animation animation;
    double release;   // lets go at this time; negative or infinite: never
    double stiffness; // N/m a vertex makes the pin a spring; 0 holds exactly
    // In place of keys, each vertex follows the nearest point of a collider that was added earlier,
    // and keeps its distance. It takes hold once the time for sewing is over.
    bool attached;
    tela_id collider;
    const double *places; // (vertex_count x 3) where they are held, if not where they are; or NULL
    const bool *eased;    // (key_count) the keys that are reached along a smoothstep; or NULL
    // (vertex_count) in place of `stiffness`, or NULL: 1 holds exactly, and 0 not at all. Between
    // is a spring, on which the cloth's own weight on Earth sags by 1 cm times (1 - w) / w.
    const double *weights;
    double max_distance; // m from their places, that they never pass; 0 or infinity for any
    double start;        // if above 0, it takes hold where they are at the first frame from then
} tela_pin_def;

static inline tela_pin_def tela_default_pin_def(void)
{
    tela_pin_def def = TELA_SIZED(def);
    def.release = -1;
    return def;
}

// Holds vertices where they are now, before or after tela_start. Where pins share a vertex, the
// later one has it.
tela_status tela_add_pin(tela_sim *sim, const tela_pin_def *def, tela_id *id);
tela_status tela_release_pin(tela_sim *sim, tela_id id);

// Which pin has this number, as after tela_restore: its cloth, and whether it has chosen each
// vertex of tela_read_cloth. Either may be NULL.
tela_status tela_inspect_pin(tela_sim *sim, tela_id id, tela_id *cloth_id, bool *chosen);

// Gives it the definition's keys, easing, release and start, as after tela_restore has brought back
// the old ones. The rest of `def` is not read, and a pin that has taken hold keeps it.
tela_status tela_rekey_pin(tela_sim *sim, tela_id id, const tela_pin_def *def);

// Carries the pin, in the course of the next frame, to `offset` from where its keys put it.
tela_status tela_move_pin(tela_sim *sim, tela_id id, const double offset[3]);

// The same, and turns it about its pivot to `rotation` from how its keys have it, the shorter way
// round. That is a unit quaternion w, x, y, z in the scene's axes, and holds until the next.
tela_status tela_pose_pin(tela_sim *sim, tela_id id, const double offset[3],
                          const double rotation[4]);

// Carries the places of a pin that is not attached, in straight lines in the course of the next
// frame, to those of its vertices in `positions`. That has all the vertices of the cloth's
// definition, in its coordinates. The keys still apply. Before tela_start it puts them there at
// once.
tela_status tela_deform_pin(tela_sim *sim, tela_id id, const double *positions);

// ---- Colliders ---------------------------------------------------------------------------------

typedef enum tela_shape { TELA_SPHERE, TELA_PLANE, TELA_BOX, TELA_CAPSULE, TELA_MESH } tela_shape;

typedef struct tela_collider_def {
    size_t size;
    tela_shape shape;
    double center[3];         // of a sphere or box; a point of a plane; one end of a capsule
    double end[3];            // a capsule's other end
    double normal[3];         // of a plane
    double sides[3];          // of a box
    double radius;            // of a sphere or capsule
    tela_mesh mesh;           // open or closed; UVs are ignored
    tela_placement placement; // of any shape
    tela_animation animation;
    double friction;         // Coulomb coefficient between cloth and this collider
    double offset;           // an extra gap, m
    const bool *eased;       // as of a pin
    const uint32_t *ignored; // triangles of its mesh that cloth does not feel, in increasing order
    uint32_t ignored_count;
} tela_collider_def;

static inline tela_collider_def tela_default_collider_def(tela_shape shape)
{
    tela_collider_def def = TELA_SIZED(def);
    def.shape = shape;
    def.normal[1] = 1;
    def.placement.scale = 1;
    def.friction = 0.4;
    return def;
}

// Before tela_start.
tela_status tela_add_collider(tela_sim *sim, const tela_collider_def *def, tela_id *id);

// Carries the collider, in the course of the next frame, to `offset` from where its keys put it.
tela_status tela_move_collider(tela_sim *sim, tela_id id, const double offset[3]);

// As tela_pose_pin. For a collider that is defined with its pivot at the origin, and has no
// placement or keys, this is its pose in the scene.
tela_status tela_pose_collider(tela_sim *sim, tela_id id, const double offset[3],
                               const double rotation[4]);

// Carries the vertices of a TELA_MESH collider, in straight lines in the course of the next frame,
// to `positions` (vertex_count x 3). These are in the coordinates of its definition, so the
// placement and the keys still apply. Before tela_start it puts them there at once.
tela_status tela_deform_collider(tela_sim *sim, tela_id id, const double *positions);

// The arrays belong to the simulation, and last until it next advances or this collider is next
// read.
typedef struct tela_collider_view {
    size_t size;
    tela_mesh mesh; // where it is now, without UVs
} tela_collider_view;

// Of a TELA_MESH collider, any time after it was added.
tela_status tela_read_collider(tela_sim *sim, tela_id id, tela_collider_view *view);

// Where the collider is now: a point p of its definition is at matrix * (p, 1). The matrix is
// 3 x 4, row by row, and includes the placement.
tela_status tela_get_collider_transform(tela_sim *sim, tela_id id, double matrix[12]);

// ---- Loads -------------------------------------------------------------------------------------

// What the cloth has done to a pin or collider: the mean over the last frame, in the scene's axes.
typedef struct tela_load {
    size_t size;
    double force[3];  // N
    double torque[3]; // N m, about its pivot as that moves
} tela_load;

// After tela_start, with `measure_loads`. They are zero until a frame has been simulated, and again
// after tela_restore. An attached pin has its collider's pivot, but a load of its own.
tela_status tela_read_pin_load(tela_sim *sim, tela_id id, tela_load *load);
tela_status tela_read_collider_load(tela_sim *sim, tela_id id, tela_load *load);

// ---- Values that change in time ----------------------------------------------------------------

typedef enum tela_quantity {
    TELA_GRAVITY = 0,
    TELA_WIND,
    TELA_PRESSURE, // of a cloth
    TELA_SHRINK,   // of a cloth or a region; it changes once a frame
    TELA_FRICTION, // of a collider
} tela_quantity;

// Values are interpolated between keys, and hold before the first and after the last.
typedef struct tela_value_key {
    double time;
    double value[3]; // of a single number, the first
    bool is_eased;   // it is reached along a smoothstep, and not in a straight line
} tela_value_key;

typedef struct tela_track_def {
    size_t size;
    tela_quantity quantity;
    tela_id id;      // of the cloth or collider
    uint32_t region; // counted from 1 among the cloth's, in the order they were added; 0 for none
    uint32_t key_count;
    const tela_value_key *keys; // in increasing order of time
} tela_track_def;

// Before tela_start, and after tela_configure. The keys take the place of the value that was given.
tela_status tela_add_track(tela_sim *sim, const tela_track_def *def);

// ---- Defaults, for other languages -------------------------------------------------------------

// These fill a struct whose `size` is set, as the tela_default_ functions do. False if it is not.
bool tela_init_settings(tela_settings *settings);
bool tela_init_cloth_def(tela_cloth_def *def);
bool tela_init_region_def(tela_region_def *def);
bool tela_init_pin_def(tela_pin_def *def);
bool tela_init_collider_def(tela_collider_def *def, tela_shape shape);

// ---- Running -----------------------------------------------------------------------------------

// Builds the model, opens the back end and looks for crossings at the start.
tela_status tela_start(tela_sim *sim);

// Simulates the next 1 / fps seconds, of the lead-in while any of that is left. After it has
// failed, the simulation cannot go on; but after TELA_DIVERGED it can be read, and restored.
tela_status tela_advance(tela_sim *sim);

// After tela_start. Takes all speed from the cloth. To do so whenever the kinetic energy has passed
// a peak brings it to rest in a few swings.
tela_status tela_halt(tela_sim *sim);

// Takes effect from the next frame. With a track, the difference from its value at time 0 is added.
tela_status tela_set_wind(tela_sim *sim, const double wind[3]);

// The last frame; after tela_start, frame 0. Counts of work and times are sums over the frame.
typedef struct tela_frame_stats {
    size_t size;
    uint32_t frame;
    double time;
    uint32_t particles;
    uint32_t triangles;
    uint32_t steps;
    uint32_t rejected_steps; // tried, and taken again shorter
    uint32_t solves;
    uint32_t solves_not_converged;
    uint32_t cg_iterations;
    uint32_t contacts;  // at the end of the frame
    uint32_t crossings; // edges through faces, and particles inside analytic colliders, at the end
    double crossing_place[3]; // one of them, if there are any
    double evaluate_ms;       // with whatever the other phases leave of the frame
    double solve_ms;
    double contact_ms;
    double dlod_ms;
    uint32_t lead_in;       // frames to go before time 0; until they have gone, `frame` stays 0
    uint32_t open_stitches; // sewn pairs that are further apart than the cloth is thick
    bool sewing;            // the next frame is of the first part of the lead-in
    // At the end of the frame, in J. The potential is gravity's, and zero at the origin; the
    // elastic energy is that of stretch, shear and bending.
    double kinetic, potential, elastic;
    double peak_strain; // the greatest stretch of a face, along its warp or weft
    // Accepted although even the shortest step made energy, or its solve did not converge.
    uint32_t steps_not_converged;
    uint32_t forced_crossings; // those among `crossings` for which the colliders left no room
    uint32_t passed_through;   // particles that a collider has passed right through, in the frame
    // What meets at `crossing_place`: a triangle of the first cloth, and the collider or, if that
    // is TELA_NO_ID, a triangle of the second. Triangles are those of tela_read_cloth before any
    // detail. A particle that was passed through is named before a crossing, and a forced one last.
    tela_id crossing_cloths[2], crossing_collider;
    uint32_t crossing_triangles[2];
} tela_frame_stats;

tela_status tela_get_stats(tela_sim *sim, tela_frame_stats *stats);

// What the automatic settings came to, after tela_start. The strings last as long as `sim`.
typedef struct tela_run_info {
    size_t size;
    tela_backend backend;
    const char *device; // such as "CPU (AVX2)"
    uint32_t threads;
    tela_preconditioner preconditioner;
    double tolerance;
    uint32_t device_count;
    const char *const *device_names; // (device_count)
    double setup_ms;                 // loading the driver and building its programs
    const char *notice;              // why TELA_BACKEND_AUTO passed over a GPU, or NULL
    tela_precision precision;        // TELA_DOUBLE also where a cloth is too stiff for single
    bool whole_step;                 // forces and contact are on the device too
} tela_run_info;

tela_status tela_get_run_info(tela_sim *sim, tela_run_info *info);

// What has moved so far between the host's memory and the devices' own, after tela_start.
typedef struct tela_traffic {
    size_t size;
    uint64_t bytes;
    uint64_t commands;
    uint64_t overlapped; // commands that were prepared while an earlier one was still under way
    uint64_t launches;   // of kernels, under CUDA and OpenCL
    uint64_t host_waits; // for their results
} tela_traffic;

tela_status tela_get_traffic(tela_sim *sim, tela_traffic *traffic);

// ---- Saving and restoring ----------------------------------------------------------------------

// The bytes belong to the simulation, and last until it is next saved.
typedef struct tela_checkpoint {
    size_t size;
    const void *bytes;
    size_t byte_count;
} tela_checkpoint;

// After tela_start. Saves all that has changed since then, pins added later included. The bytes are
// versioned and checksummed, and read the same on any machine and in any later version.
tela_status tela_save(tela_sim *sim, tela_checkpoint *checkpoint);

// After tela_start, of a simulation that was described as the saved one was. It then goes on as
// that one did, to the bit on the same back end, and has its contacts and flags. Bytes that are
// damaged, of a later version or of a scene with other sizes give TELA_INVALID.
tela_status tela_restore(tela_sim *sim, const void *bytes, size_t byte_count);

// ---- The linear system, for study elsewhere ----------------------------------------------------

typedef struct tela_entry {
    uint32_t row, column;
    double value;
} tela_entry;

// A dv = b under the filter S, with three rows a particle, in the solver's order of particles.
// Entries are sorted by row and then column, both triangles of each matrix are given, and the
// arrays last until the next capture.
typedef struct tela_system_view {
    size_t size;
    uint32_t rows;
    const tela_entry *matrix;
    size_t matrix_entries;
    const tela_entry *filter;
    size_t filter_entries;
    const double *rhs;
} tela_system_view;

// Asks the next tela_advance to keep its first linear system, which tela_read_system then gives.
tela_status tela_capture_system(tela_sim *sim);
tela_status tela_read_system(tela_sim *sim, tela_system_view *view);

// ---- Timing the solver -------------------------------------------------------------------------

typedef enum tela_operation {
    TELA_AXPY,
    TELA_DOT,
    TELA_SCALAR_PRODUCT,     // in compressed rows, for comparison; always on the host's threads
    TELA_BLOCK_PRODUCT,      // likewise, in rows of 3 x 3 blocks
    TELA_HYBRID_PRODUCT,     // in the solver's own format
    TELA_PREFETCHED_PRODUCT, // the same, where SPEs prefetch all of the vector and not a window
    TELA_ON_DEMAND_PRODUCT,  // and where they prefetch none
    TELA_JACOBI_ITERATION,
    TELA_MULTILEVEL_ITERATION,
    TELA_JACOBI_SOLVE, // from a cold start to the run's tolerance, with set-up and transfers
    TELA_MULTILEVEL_SOLVE,
} tela_operation;

// Of one operation.
typedef struct tela_timing {
    size_t size;
    double median, min, max, deviation; // s, over the samples
    uint32_t iterations;                // of a solve
    uint64_t working_set;               // bytes that it touches
    uint64_t traffic;        // bytes read and written, if each kernel passes over its arrays once
    double stream_bandwidth; // bytes/s of the same threads reading a working set; 0 off the host
    // As the back end counts them, or 0 if it does not:
    uint64_t transfer_bytes; // moved to and from the workers' own memory
    uint64_t dma_commands;
} tela_timing;

// After tela_advance. Times an operation on the frame's last linear system, with the simulation's
// back end, threads and precision. Later frames are not affected.
tela_status tela_time_operation(tela_sim *sim, tela_operation op, uint32_t samples,
                                tela_timing *result);

#ifdef __cplusplus
}
#endif

#endif
