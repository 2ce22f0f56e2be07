// The broad phase against trying every pair, over a run of queries, so that its cache is tested
// too. It is given bare arrays: there is no simulation here. Under TELA_TEST_BACKEND it is the CUDA
// device's search.
#include "accel/master/master.h"
#include "sim/collision/broad_phase.h"
#include "sim/collision/capsule_cull.h"
#include "sim/collision/device_search.h"
#include "sim/collision/sdf.h"
#include "tests/support/check.h"
#include "tests/support/random.h"
#include "tests/support/shapes.h"

#include <stdlib.h>
#include <string.h>

enum { SIDE = 11, PARTICLES = SIDE * SIDE };
#define GAP 0.001 // m

// Each side's particles in ascending order.
typedef struct pair_name {
    uint32_t kind, particles[4];
} pair_name;

typedef LIST(pair_name) name_list;

static int ascending(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(uint32_t));
}

static int by_name(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(pair_name));
}

static pair_name name_of(uint32_t kind, const uint32_t particles[4])
{
    pair_name name = {.kind = kind};
    memcpy(name.particles, particles, sizeof name.particles);
    qsort(name.particles, kind, sizeof *particles, ascending);
    qsort(name.particles + kind, 4 - kind, sizeof *particles, ascending);
    if (kind == EDGE_EDGE)
        qsort(name.particles, 2, 2 * sizeof *particles, ascending);
    return name;
}

typedef struct searcher {
    broad_phase host;
    team *threads;
    master *workers; // NULL for the host's search
    device_search device;
    pool memory;
} searcher;

extern const pass_program step_passes;

// Normal cones are no proof, so no patch has neighbours.
static void searcher_open(searcher *s, const collision_meshes *meshes, const query *q)
{
    *s = (searcher){.threads = team_create(2)};
    assert_true(broad_phase_build(&s->host, meshes, q->from) &&
                bvh_find_neighbours(s->host.cloths, &s->memory));
    for (uint32_t k = 0; k < s->host.patch_count; k++)
        s->host.cloths->patches[k].neighbour_count = 0;
    if (!getenv("TELA_TEST_BACKEND"))
        return;
    const worker_config config = {BACKEND_CUDA, 1, .threads = s->threads, .passes = &step_passes};
    assert_non_null(s->workers = master_open(&config, &(error_text){0}));
    mirror *m = master_mirror(s->workers);
    mirror_add(m, q->from, PARTICLES * sizeof(vec3), MIRROR_BLANK);
    mirror_add(m, q->to, PARTICLES * sizeof(vec3), MIRROR_BLANK);
    assert_true(device_search_open(&s->device, &s->host, &s->memory, m));
    mirror_commit(m);
    s->device.from = q->from;
    s->device.to = q->to;
}

static void searcher_close(searcher *s)
{
    master_close(s->workers);
    broad_phase_free(&s->host);
    team_destroy(s->threads);
    pool_free(&s->memory);
}

static void search_on_device(searcher *s, bool is_new_step, name_list *found)
{
    device_search *d = &s->device;
    mirror *m = master_mirror(s->workers);
    MIRROR_SEND(m, d->from, PARTICLES);
    MIRROR_SEND(m, d->to, PARTICLES);
    d->is_new_step = is_new_step;
    do
        device_search_run(d, m);
    while (mirror_wait(m) && device_search_overflowed(d, m));
    MIRROR_FETCH(m, d->pairs.items, d->counts->pairs);
    assert_true(mirror_wait(m));
    for (uint32_t n = 0; n < d->counts->pairs; n++) {
        const primitive_pair p = primitive_pair_of(d, d->pairs.items[n]);
        assert_true(LIST_PUSH(found, name_of(p.kind, p.vertices)));
    }
}

static void search(searcher *s, const query *q, bool is_new_step, name_list *found)
{
    const broad_phase *b = &s->host;
    found->count = 0;
    if (s->workers)
        search_on_device(s, is_new_step, found);
    else
        assert_true(broad_phase_run(&s->host, q, s->threads));
    for (const patch_state *own = b->states; own < b->states + b->patch_count; own++)
        for (size_t n = 0; n < own->pairs.count; n++)
            assert_true(
                LIST_PUSH(found, name_of(own->pairs.items[n].kind, own->pairs.items[n].vertices)));
    qsort(found->items, found->count, sizeof *found->items, by_name);
}

// Returns whether the pair comes within the gap, having checked that it was then found.
static bool check_pair(const query *q, const name_list *found, const vec3 *rest, pair_kind kind,
                       const uint32_t particles[4])
{
    bool near = false;
    for (int i = 0; i < (int)kind; i++) {
        for (int j = (int)kind; j < 4; j++)
            if (particles[i] == particles[j])
                return false;
    }
    for (int moment = 0; moment <= 2; moment++) {
        vec3 x[4], at_rest[4];
        for (int k = 0; k < 4; k++) {
            x[k] = vec3_lerp(q->from[particles[k]], q->to[particles[k]], moment / 2.0);
            at_rest[k] = rest[particles[k]];
        }
        const closest c = closest_points(kind, x);
        near |= c.distance < min_d(GAP * (kind == EDGE_EDGE ? EDGE_GAP : 1),
                                   REST_SHARE * vec3_length(weighted_sum(c.weight, at_rest)));
    }
    if (near) {
        const pair_name name = name_of(kind, particles);
        assert_non_null(bsearch(&name, found->items, found->count, sizeof name, by_name));
    }
    return near;
}

static uint32_t check_all_pairs(const cloth_surface *c, const edge_table *e, const query *q,
                                const name_list *found, const vec3 *rest)
{
    for (size_t k = 1; k < found->count; k++)
        assert_int_not_equal(by_name(&found->items[k - 1], &found->items[k]), 0);
    uint32_t near = 0;
    for (uint32_t i = 0; i < PARTICLES; i++)
        for (const uint32_t *f = c->faces; f < c->faces + 3 * c->face_count; f += 3)
            near += check_pair(q, found, rest, VERTEX_FACE, (uint32_t[]){i, f[0], f[1], f[2]});
    for (const mesh_edge *a = e->edges; a < e->edges + e->edge_count; a++)
        for (const mesh_edge *b = e->edges; b < a; b++)
            near += check_pair(q, found, rest, EDGE_EDGE,
                               (uint32_t[]){a->ends[0], a->ends[1], b->ends[0], b->ends[1]});
    return near;
}

// A flat sheet drifts into a crumple by small moves, while flying and now and then starting a step.
static void assert_every_near_pair_is_found(double size, bool is_fine)
{
    test_mesh sheet = grid_mesh(size, size, SIDE, SIDE);
    const cloth_surface surface = {sheet.triangles.items, (uint32_t)sheet.triangles.count / 3, GAP,
                                   is_fine, 0};
    rng r = {3};
    vec3 from[PARTICLES], to[PARTICLES], drift[PARTICLES];
    double thickness[PARTICLES];
    for (int i = 0; i < PARTICLES; i++) {
        from[i] = to[i] = sheet.positions.items[i];
        drift[i] = rng_vec3(&r, 0.002 * size);
        thickness[i] = GAP;
    }
    const collision_meshes meshes = {.cloth_count = 1,
                                     .cloths = &surface,
                                     .self_contact = true,
                                     .particle_count = PARTICLES,
                                     .particle_cloth = (uint32_t[PARTICLES]){0},
                                     .rest = sheet.positions.items,
                                     .thickness = thickness};
    pool memory = {0};
    edge_table edges;
    name_list found = {0};
    assert_true(edge_table_build(surface.faces, surface.face_count, PARTICLES, &memory, &edges) &&
                LIST_RESERVE(&found, 1));
    const query q = {.from = from, .to = to};
    searcher s;
    searcher_open(&s, &meshes, &q);

    uint32_t near = 0, passed_over = 0;
    for (int pass = 0; pass < (getenv("TELA_TEST_QUICK") ? 30 : 120); pass++) {
        const vec3 flight = rng_vec3(&r, 0.05);
        const bool new_step = rng_below(&r, 2);
        const uint32_t parts = 1 + rng_below(&r, 8);
        if (new_step)
            memcpy(from, to, sizeof to);
        for (uint32_t part = 0; part < parts; part++) {
            for (int i = 0; i < PARTICLES; i++)
                to[i] = vec3_mad(to[i], 1.0 / parts, vec3_add(flight, drift[i]));
            const uint32_t before = s.workers ? s.device.counts->screened : 0;
            search(&s, &q, new_step && part == 0, &found);
            passed_over += s.workers && s.device.counts->screened < before / 2;
        }
        near += check_all_pairs(&surface, &edges, &q, &found, sheet.positions.items);
    }
    assert_above(near, 20);
    assert_true(!s.workers || is_fine || passed_over > 5);
    LIST_FREE(&found);
    searcher_close(&s);
    pool_free(&memory);
    mesh_free(&sheet);
}

TEST(every_near_pair_is_found_once)
{
    assert_every_near_pair_is_found(0.15, false);
}

TEST(so_it_is_in_a_mesh_that_is_finer_than_it_is_thick)
{
    assert_every_near_pair_is_found(0.004, true);
}

// The least distance, at three moments, from a vertex of one patch to a face of another that it
// is not on.
static double least_apart(const patch_bvh *w, uint32_t own, uint32_t other, const vec3 *from,
                          const vec3 *to)
{
    const patch *p = &w->patches[own], *q = &w->patches[other];
    double least = INFINITY;
    for (uint32_t n = 0; n < 3U * p->vertex_count * q->face_count; n++) {
        const uint8_t *face = q->faces[n / 3 / p->vertex_count];
        const uint32_t *of = w->vertices + q->first_vertex;
        const uint32_t i[4] = {w->vertices[p->first_vertex + n / 3 % p->vertex_count], of[face[0]],
                               of[face[1]], of[face[2]]};
        vec3 x[4];
        for (int k = 0; k < 4; k++)
            x[k] = vec3_lerp(from[i[k]], to[i[k]], n % 3 / 2.0);
        if (i[0] != i[1] && i[0] != i[2] && i[0] != i[3])
            least = min_d(least, closest_points(VERTEX_FACE, x).distance);
    }
    return least;
}

static bool build_bvh(patch_bvh *w, const test_mesh *m, pool *memory)
{
    const bvh_mesh mesh = {m->positions.items, m->triangles.items, (uint32_t)m->positions.count,
                           (uint32_t)m->triangles.count / 3, PATCHES_CONNECTED};
    return bvh_build(w, &mesh, memory);
}

// Two tubes side by side, like the legs of trousers.
TEST(no_patch_of_cloth_has_faces_that_can_part)
{
    enum { AROUND = 23, ALONG = 31, TUBE = AROUND * ALONG };
    test_mesh legs = {0};
    for (uint32_t i = 0; i < 2 * TUBE; i++) {
        const uint32_t leg = i / TUBE, row = i % TUBE / AROUND,
                       next = i - i % AROUND + (i + 1) % AROUND;
        const double angle = 2 * M_PI * (i % AROUND) / AROUND;
        mesh_add_vertex(&legs, (vec3){2.02 * leg + cos(angle), 0.27 * row, sin(angle)});
        if (row > 0) {
            mesh_add_face(&legs, i, next, i - AROUND);
            mesh_add_face(&legs, next, next - AROUND, i - AROUND);
        }
    }
    pool memory = {0};
    patch_bvh w;
    assert_true(build_bvh(&w, &legs, &memory));
    size_t faces = 0;
    for (const patch *p = w.patches; p < w.patches + w.patch_count; p++) {
        const uint32_t *vertices = w.vertices + p->first_vertex;
        for (uint32_t k = 0; k < p->vertex_count; k++)
            assert_int_equal(vertices[k] / TUBE, vertices[0] / TUBE);
        faces += p->face_count;
    }
    assert_int_equal(3 * faces, legs.triangles.count);
    assert_between((double)faces / w.patch_count, 0.8 * PATCH_FACES, PATCH_FACES - 0.1);
    pool_free(&memory);
    mesh_free(&legs);
}

// A sheet that is ever more sheared and rumpled, with a gap that its faces' altitudes come down to.
TEST(cones_with_altitudes_cull_only_what_is_beyond_the_gap)
{
    enum { WIDE = 21, COUNT = WIDE * WIDE, MOST_PATCHES = 64 };
    const double gap = 0.4;
    test_mesh sheet = grid_mesh(WIDE - 1, WIDE - 1, WIDE, WIDE);
    pool memory = {0};
    patch_bvh w;
    assert_true(build_bvh(&w, &sheet, &memory));
    assert_true(bvh_find_neighbours(&w, &memory) && w.patch_count <= MOST_PATCHES);
    rng r = {5};
    uint32_t culled = 0, saved_by_altitudes = 0;
    for (int round = 0; round < 16; round++) {
        vec3 from[COUNT], to[COUNT];
        for (int i = 0; i < COUNT; i++) {
            from[i] = vec3_add(sheet.positions.items[i], rng_vec3(&r, 0.01 * round));
            to[i] = vec3_add(from[i], rng_vec3(&r, 0.05));
            to[i].x *= 1 - 0.04 * round;
        }
        normal_cone cones[MOST_PATCHES];
        double altitudes[MOST_PATCHES];
        for (uint32_t k = 0; k < w.patch_count; k++) {
            const uint32_t *vertices = w.vertices + w.patches[k].first_vertex;
            cones[k] = normal_cone_fit(&w.patches[k], vertices, from, to);
            altitudes[k] = patch_least_altitude(&w.patches[k], vertices, from, to);
        }
        for (uint32_t n = 0; n < w.patch_count * w.patch_count; n++) {
            const uint32_t a = n / w.patch_count, b = n % w.patch_count;
            if (!normal_cone_culls(&w, a, b) || !normal_cone_is_flat(&w, cones, NULL, gap, a))
                continue;
            const double apart =
                min_d(least_apart(&w, a, b, from, to), least_apart(&w, b, a, from, to));
            const bool is_flat = normal_cone_is_flat(&w, cones, altitudes, gap, a);
            assert_true(!is_flat || apart > gap);
            culled += is_flat;
            saved_by_altitudes += apart <= gap;
        }
    }
    assert_above(culled, 500);
    assert_above(saved_by_altitudes, 50);
    pool_free(&memory);
    mesh_free(&sheet);
}

TEST(a_fine_mesh_that_has_only_turned_has_no_pairs)
{
    test_mesh sheet = grid_mesh(0.002, 0.002, SIDE, SIDE);
    const cloth_surface surface = {sheet.triangles.items, (uint32_t)sheet.triangles.count / 3, GAP,
                                   true, 0};
    vec3 x[PARTICLES];
    for (int i = 0; i < PARTICLES; i++) {
        const vec3 p = sheet.positions.items[i];
        x[i] = xyz(0.6 * p.x, 0.8 * p.x + 5, p.z);
    }
    const collision_meshes meshes = {.cloth_count = 1,
                                     .cloths = &surface,
                                     .self_contact = true,
                                     .particle_count = PARTICLES,
                                     .rest = sheet.positions.items};
    broad_phase detection;
    team *threads = team_create(1);
    assert_true(broad_phase_build(&detection, &meshes, x));
    assert_true(broad_phase_run(&detection, &(query){.from = x, .to = x}, threads));
    for (uint32_t k = 0; k < detection.patch_count; k++)
        assert_int_equal(detection.states[k].pairs.count, 0);
    broad_phase_free(&detection);
    team_destroy(threads);
    mesh_free(&sheet);
}

// The least distance from the shape's surface of any face, at several moments of the step.
static double sampled_clearance(const collider_shape *shape, const placed_patch *p)
{
    enum { PARTS = 6 };
    double least = INFINITY;
    for (int moment = 0; moment <= PARTS; moment++) {
        for (uint32_t face = 0; face < p->shape->face_count; face++) {
            vec3 x[3];
            for (int k = 0; k < 3; k++) {
                const uint32_t i = p->places[p->shape->faces[face][k]];
                x[k] = vec3_lerp(p->from[i], p->to[i], (double)moment / PARTS);
            }
            for (int a = 0; a <= PARTS; a++) {
                for (int b = 0; a + b <= PARTS; b++) {
                    const vec3 at = vec3_mad(vec3_lerp(x[0], x[1], (double)a / PARTS),
                                             (double)b / PARTS, vec3_sub(x[2], x[0]));
                    least = min_d(least, sdf_sample_at(shape, at).distance);
                }
            }
        }
    }
    return least;
}

// The patch's vertices lie on a sphere round the shape at both ends, so that its faces sag inwards.
TEST(a_patch_is_never_nearer_to_a_capsule_than_its_bound)
{
    test_mesh sheet = grid_mesh(1, 1, 3, 5);
    pool memory = {0};
    patch_bvh bvh;
    assert_true(build_bvh(&bvh, &sheet, &memory));
    rng r = {5};
    for (int trial = 0; trial < 300; trial++) {
        const double size = pow(10, rng_between(&r, -2, 0.5)), lift = 1 + 0.1 * size * size;
        const bool slow = trial % 3 == 0;
        const vec3 drift = rng_vec3(&r, slow ? 0.01 * size : size);
        const collider_shape shape = {.kind = trial % 2 ? TELA_CAPSULE : TELA_SPHERE,
                                      .ends = {{0, 0, 0}, {trial % 2 ? 0.1 : 0, 0, 0}},
                                      .radius = 1};
        vec3 from[15], to[15];
        for (int i = 0; i < 15; i++) {
            const vec3 flat = vec3_mad((vec3){0, 1, 0}, size, sheet.positions.items[i]);
            from[i] = vec3_scale(lift, vec3_unit(vec3_add(flat, rng_vec3(&r, slow ? 0 : size))));
            to[i] = vec3_scale(lift, vec3_unit(vec3_add(flat, drift)));
        }
        const placed_patch p = {bvh.patches, bvh.vertices, bvh.vertices, from, to};
        const double bound = capsule_clearance(&shape, &p), sampled = sampled_clearance(&shape, &p);
        assert_below(bound, sampled + 1e-12);
        if (slow && size < 0.5 && shape.kind == TELA_SPHERE)
            assert_above(bound, 0); // it is tight enough to cull a patch that nearly touches
    }
    pool_free(&memory);
    mesh_free(&sheet);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_near_pair_is_found_once),
        cmocka_unit_test(so_it_is_in_a_mesh_that_is_finer_than_it_is_thick),
        cmocka_unit_test(no_patch_of_cloth_has_faces_that_can_part),
        cmocka_unit_test(cones_with_altitudes_cull_only_what_is_beyond_the_gap),
        cmocka_unit_test(a_fine_mesh_that_has_only_turned_has_no_pairs),
        cmocka_unit_test(a_patch_is_never_nearer_to_a_capsule_than_its_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
