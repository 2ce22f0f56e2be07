// Those checks, and the public functions for stitches and tacks.
#include "sim/api/seams.h"

#include "sim/api/validate.h"
#include "sim/scene/chains.h"

static tela_status check_chain(tela_sim *sim, const tela_cloth_def *def, const char *kind,
                               uint32_t index, tela_chain chain, double angle)
{
    REQUIRE(sim, chain.vertices && chain.count > 0, "%s %u has no vertices", kind, index);
    for (uint32_t k = 0; k < chain.count; k++) {
        REQUIRE(sim, chain.vertices[k] < def->mesh.vertex_count, "%s %u has vertex %u of only %u",
                kind, index, chain.vertices[k], def->mesh.vertex_count);
    }
    REQUIRE(sim, fabs(angle) <= 180, "the angle of %s %u must be from -180 to 180, not %g", kind,
            index, angle);
    return TELA_OK;
}

tela_status check_seams(tela_sim *sim, const tela_cloth_def *def)
{
    REQUIRE(sim, def->seams || def->seam_count == 0, "the seams are missing");
    REQUIRE(sim, def->chain_seams || def->chain_seam_count == 0, "the chain seams are missing");
    REQUIRE(sim, def->folds || def->fold_count == 0, "the folds are missing");
    for (size_t k = 0; k < (size_t)2 * def->seam_count; k++) {
        REQUIRE(sim, def->seams[k] < def->mesh.vertex_count, "seam %zu has vertex %u of only %u",
                k / 2, def->seams[k], def->mesh.vertex_count);
    }
    for (uint32_t k = 0; k < def->chain_seam_count; k++) {
        const tela_seam *s = &def->chain_seams[k];
        TRY(check_chain(sim, def, "chain seam", k, s->a, s->angle));
        TRY(check_chain(sim, def, "chain seam", k, s->b, s->angle));
    }
    for (uint32_t k = 0; k < def->fold_count; k++)
        TRY(check_chain(sim, def, "fold", k, def->folds[k].line, def->folds[k].angle));
    return TELA_OK;
}

#define LIST_ALL "follows no edge of the mesh; list every vertex along it, in order"

static tela_status check_edges(tela_sim *sim, const cloth *c, const tela_cloth_def *def,
                               const edge_table *edges)
{
    for (uint32_t k = 0; k < 2 * def->chain_seam_count; k++) {
        const tela_seam *s = &def->chain_seams[k / 2];
        const tela_chain chain = k % 2 ? s->b : s->a;
        REQUIRE(sim, s->a.count == s->b.count || chain_has_edge(c, edges, chain),
                "the side of a seam that starts at vertex %u " LIST_ALL, chain.vertices[0]);
    }
    for (uint32_t k = 0; k < def->fold_count; k++) {
        REQUIRE(sim, chain_has_edge(c, edges, def->folds[k].line),
                "the fold that starts at vertex %u " LIST_ALL, def->folds[k].line.vertices[0]);
    }
    return TELA_OK;
}

tela_status check_chains(tela_sim *sim, const cloth *c, const tela_cloth_def *def)
{
    if (def->chain_seam_count == 0 && def->fold_count == 0)
        return TELA_OK;
    pool scratch = {0};
    edge_table edges;
    const tela_status status = edge_table_build(c->mesh.face_particles, c->mesh.face_count,
                                                c->mesh.particle_count, &scratch, &edges)
                                   ? check_edges(sim, c, def, &edges)
                                   : sim_out_of_memory(sim);
    pool_free(&scratch);
    return status;
}

tela_status tela_read_stitches(tela_sim *sim, tela_id id, tela_stitch_view *view)
{
    REQUIRE_ID(sim, cloths, id);
    const cloth *c = &sim->scene.cloths.items[id];
    return sim_copy_sized(sim, view,
                          &(tela_stitch_view){sizeof *view, c->sewn_vertices, c->sewn_count});
}

tela_status tela_add_tack(tela_sim *sim, const tela_tack_def *def)
{
    REQUIRE_NOT_STARTED(sim);
    tela_tack_def d = TELA_SIZED(d);
    TRY(sim_copy_sized(sim, &d, def));
    REQUIRE_NOT_NEGATIVE(sim, d.length, "a tack's length");
    tack t = {{d.cloths[0], d.cloths[1]}, .length = d.length};
    for (int k = 0; k < 2; k++) {
        REQUIRE_ID(sim, cloths, d.cloths[k]);
        const cloth *c = &sim->scene.cloths.items[d.cloths[k]];
        REQUIRE(sim, d.vertices[k] < c->vertex_count, "the tack has vertex %u of only %u",
                d.vertices[k], c->vertex_count);
        t.nodes[k] = c->mesh.vertex_particle[d.vertices[k]];
        REQUIRE(sim, t.nodes[k] != NO_PARTICLE, "the tack's vertex %u is in no face",
                d.vertices[k]);
    }
    REQUIRE(sim, t.cloths[0] != t.cloths[1] || d.vertices[0] != d.vertices[1],
            "the tack has vertex %u at both ends", d.vertices[0]);
    const bool pushed = LIST_PUSH(&sim->scene.tacks, t);
    return report_added(sim, pushed, sim->scene.tacks.count, NULL);
}
