// The parts of a cut mesh, beside a union-find over all its edges.
#include "sim/mesh/parts.h"

#include "sim/math/union_find.h"
#include "tests/support/check.h"
#include "tests/support/random.h"
#include "tests/support/shapes.h"

enum { SIDE = 40, VERTICES = SIDE * SIDE };

typedef struct sheet {
    pool memory;
    edge_table edges;
    vertex_faces fans;
    parts parts;
} sheet;

static void open_sheet(sheet *s)
{
    test_mesh grid = grid_mesh(1, 1, SIDE, SIDE);
    const tela_mesh m = mesh_view(&grid);
    *s = (sheet){0};
    assert_true(edge_table_build(m.triangles, m.triangle_count, VERTICES, &s->memory, &s->edges) &&
                vertex_faces_build(&s->fans, m.triangles, m.triangle_count, VERTICES, &s->memory) &&
                parts_build(&s->parts, &s->edges, &s->fans, VERTICES, &s->memory));
    mesh_free(&grid);
}

// Every edge is cut twice, and that share of them a third time.
static void cut_at_random(sheet *s, rng *r, double share, uint32_t *root, uint32_t *size)
{
    parts_reset(&s->parts);
    sets_start(root, VERTICES);
    for (uint32_t k = 0; k < 3 * s->edges.edge_count; k++) {
        const uint32_t *ends = s->edges.edges[k % s->edges.edge_count].ends;
        if (k < 2 * s->edges.edge_count || rng_between(r, 0, 1) < share)
            parts_toggle(&s->parts, ends[k % 2], ends[1 - k % 2]);
        else
            set_union(root, ends[0], ends[1]);
    }
    for (uint32_t i = 0; i < VERTICES; i++)
        size[root[i] = set_find(root, i)]++;
}

TEST(random_cuts_give_the_parts_that_a_whole_search_finds)
{
    sheet s;
    open_sheet(&s);
    rng r = {3};
    for (int round = 0; round < 20; round++) {
        uint32_t root[VERTICES], size[VERTICES] = {0};
        uint64_t marks[VERTICES] = {0};
        cut_at_random(&s, &r, 0.45 + 0.02 * round, root, size);
        for (uint32_t k = 0; k < 100; k++) {
            const uint32_t a = rng_below(&r, VERTICES), b = rng_below(&r, VERTICES);
            const uint32_t first = size[root[a]], second = size[root[b]];
            assert_int_equal(parts_compare(&s.parts, a, b), root[a] == root[b] ? SAME_PART
                                                            : first == second  ? EQUAL_PARTS
                                                            : first < second   ? FIRST_SMALLER
                                                                               : SECOND_SMALLER);
            if (k % 10 == 0) {
                parts_mark(&s.parts, a, 1U << k / 10);
                marks[root[a]] |= 1U << k / 10;
            }
        }
        for (uint32_t i = 0; i < VERTICES; i++)
            assert_int_equal(sparse_set_has(&s.parts.reached, i) ? parts_marks(&s.parts, i) : 0,
                             marks[root[i]]);
    }
    pool_free(&s.memory);
}

static bool is_in_hole(uint32_t i)
{
    const uint32_t x = i % SIDE, y = i / SIDE;
    return x == y && (x == 3 || x == 4 || x == SIDE - 4);
}

TEST(small_holes_that_are_far_apart_leave_the_rest_unvisited)
{
    sheet s;
    open_sheet(&s);
    const mesh_edge *end = s.edges.edges + s.edges.edge_count;
    for (const mesh_edge *e = s.edges.edges; e < end; e++)
        if (is_in_hole(e->ends[0]) != is_in_hole(e->ends[1]))
            parts_toggle(&s.parts, e->ends[0], e->ends[1]);
    for (const mesh_edge *e = s.edges.edges; e < end; e++)
        if (is_in_hole(e->ends[0]) != is_in_hole(e->ends[1]))
            assert_int_equal(parts_compare(&s.parts, e->ends[0], e->ends[1]),
                             is_in_hole(e->ends[0]) ? FIRST_SMALLER : SECOND_SMALLER);
    assert_between(s.parts.reached.count, 3, 80);
    pool_free(&s.memory);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_cuts_give_the_parts_that_a_whole_search_finds),
        cmocka_unit_test(small_holes_that_are_far_apart_leave_the_rest_unvisited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
