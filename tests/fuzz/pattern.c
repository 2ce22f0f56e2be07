// A fuzz target for the reader of sewing patterns, and for their meshing.
#include "app/formats/pattern/pattern_mesh.h"
#include "tests/fuzz/target.h"

#define DARTED                                                                                     \
    "{\"vertices\":[[0,0],[9,0],[10,12],[11,0],[20,0],[20,30],[0,30]],\"translation\":[0,90,5],"   \
    "\"edges\":[{\"endpoints\":[0,1]},{\"endpoints\":[1,2]},{\"endpoints\":[2,3]},"                \
    "{\"endpoints\":[3,4]},{\"endpoints\":[4,5],\"curvature\":[0.5,0.1]},"                         \
    "{\"endpoints\":[5,6],\"curvature\":{\"type\":\"cubic\",\"params\":[[0.2,0.3],[0.7,-0.2]]}},"  \
    "{\"endpoints\":[6,0]}]}"
#define CRESCENT                                                                                   \
    "{\"vertices\":[[0,0],[18,0]],\"rotation\":[0,90,10],\"edges\":["                              \
    "{\"endpoints\":[0,1],\"curvature\":{\"type\":\"circle\",\"params\":[10,1,1]}},"               \
    "{\"endpoints\":[0,1],\"curvature\":{\"type\":\"quadratic\",\"params\":[[0.5,-0.8]]}}]}"
#define SIDE(panel, edge) "{\"panel\":\"" panel "\",\"edge\":" edge "}"

static void prepare(seed_taker *take)
{
    take_texts(
        take,
        (const char *const[]){
            "{\"pattern\":{\"panels\":{\"a\":" DARTED
            "},\"stitches\":[[" SIDE("a", "1") "," SIDE("a", "2") "]]}}",
            "{\"properties\":{\"units_in_meter\":100,\"normalize_panel_translation\":true},\r\n"
            "\"pattern\":{\"panels\":{\"a\":" DARTED ",\"b\":" CRESCENT
            "},\"stitches\":[[" SIDE("a", "4") "," SIDE("b", "0") ",\"right_wrong\"]]}}",
            NULL});
}

// A disc of n vertices has from n - 2 to 2 n - 5 triangles.
static void check_mesh(const obj_file *mesh)
{
    const size_t vertices = mesh->positions.count / 3;
    for (size_t k = 0; k < mesh->positions.count; k++)
        assert_true(isfinite(mesh->positions.items[k]));
    for (size_t k = 0; k < mesh->segments.count; k++)
        assert_true(mesh->segments.items[k] < vertices);
    for (size_t k = 0; k < 3 * mesh->triangle_count; k++)
        assert_true(mesh->triangles[k] < vertices);
    assert_in_range(mesh->triangle_count, vertices - 2 * mesh->spans.count, 2 * vertices);
}

static bool run(const char *input, size_t size)
{
    sewing_pattern pattern;
    obj_file mesh = {0};
    arena memory = {0};
    problem p = {0};
    const bool accepted = (pattern_parse(&pattern, "f.json", input, size, &memory, &p) &&
                           pattern_mesh(&mesh, &pattern, 0.03, 5000, &p)) ||
                          check_refusal(&p);
    if (accepted) {
        check_mesh(&mesh);
        obj_free(&mesh);
    }
    arena_free(&memory);
    return accepted;
}

const fuzz_target fuzz_pattern = {"pattern", prepare, run};
