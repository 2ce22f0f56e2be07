// A curtain hangs from its top edge, which is raised while a ball pushes through from behind.
#include <tela.h>

#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 16, FRAMES = 15 };

static void check(const tela_sim *sim, tela_status status)
{
    if (status != TELA_OK) {
        fprintf(stderr, "curtain: %s\n", tela_message(sim));
        exit(EXIT_FAILURE);
    }
}

// A square metre in the XY plane, row by row from the top.
static tela_id add_curtain(tela_sim *sim)
{
    double positions[SIDE * SIDE][3];
    uint32_t triangles[2 * SIDE * SIDE][3];
    uint32_t count = 0;
    for (uint32_t vertex = 0; vertex < SIDE * SIDE; vertex++) {
        const uint32_t row = vertex / SIDE;
        const uint32_t column = vertex % SIDE;
        positions[vertex][0] = column / (SIDE - 1.0);
        positions[vertex][1] = 1 - row / (SIDE - 1.0);
        positions[vertex][2] = 0;
        for (uint32_t half = 0; half < 2 && row > 0 && column > 0; half++, count++) {
            triangles[count][0] = vertex;
            triangles[count][1] = half ? vertex - SIDE - 1 : vertex - SIDE;
            triangles[count][2] = half ? vertex - 1 : vertex - SIDE - 1;
        }
    }
    tela_cloth_def def = tela_default_cloth_def();
    def.mesh.positions = positions[0];
    def.mesh.vertex_count = SIDE * SIDE;
    def.mesh.triangles = triangles[0];
    def.mesh.triangle_count = count;
    tela_preset("silk", &def.material);
    tela_id id;
    check(sim, tela_add_cloth(sim, &def, &id));
    return id;
}

static tela_id add_rail(tela_sim *sim, tela_id curtain)
{
    uint32_t top_row[SIDE];
    for (uint32_t k = 0; k < SIDE; k++) {
        top_row[k] = k;
    }
    tela_pin_def def = tela_default_pin_def();
    def.cloth = curtain;
    def.vertices = top_row;
    def.vertex_count = SIDE;
    tela_id id;
    check(sim, tela_add_pin(sim, &def, &id));
    return id;
}

static tela_id add_ball(tela_sim *sim)
{
    tela_collider_def def = tela_default_collider_def(TELA_SPHERE);
    def.center[0] = def.center[1] = 0.5;
    def.center[2] = -0.25;
    def.radius = 0.2;
    tela_id id;
    check(sim, tela_add_collider(sim, &def, &id));
    return id;
}

static void print_vertex(tela_sim *sim, tela_id cloth, const char *name, size_t vertex)
{
    tela_cloth_view view = TELA_SIZED(view);
    check(sim, tela_read_cloth(sim, cloth, &view));
    const double *p = &view.mesh.positions[3 * vertex];
    printf("%s %.3f %.3f %.3f\n", name, p[0], p[1], p[2]);
}

int main(void)
{
    tela_sim *sim = tela_create();
    if (!sim) {
        return EXIT_FAILURE;
    }
    const tela_id curtain = add_curtain(sim);
    const tela_id rail = add_rail(sim, curtain);
    const tela_id ball = add_ball(sim);
    check(sim, tela_start(sim));

    for (int frame = 1; frame <= FRAMES; frame++) {
        const double lift[3] = {0, 0.1 * frame / FRAMES, 0};
        const double push[3] = {0, 0, 0.3 * frame / FRAMES};
        check(sim, tela_move_pin(sim, rail, lift));
        check(sim, tela_move_collider(sim, ball, push));
        check(sim, tela_advance(sim));
    }
    print_vertex(sim, curtain, "corner", 0);
    print_vertex(sim, curtain, "middle", SIDE * SIDE / 2 + SIDE / 2);
    tela_destroy(sim);
    return EXIT_SUCCESS;
}
