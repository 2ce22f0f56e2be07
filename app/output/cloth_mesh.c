#include "app/output/cloth_mesh.h"

bool cloth_mesh_read(cloth_mesh *out, const scene_desc *s, tela_sim *sim, tela_id id,
                     scene_output_mesh form, bool is_fixed, problem *p)
{
    tela_cloth_view view = TELA_SIZED(view);
    const tela_status status =
        form == MESH_WELDED                  ? tela_read_welded_cloth(sim, id, is_fixed, &view)
        : form == MESH_SIMULATED && is_fixed ? tela_read_finest_cloth(sim, id, &view)
                                             : tela_read_cloth(sim, id, &view);
    out->mesh = form == MESH_INPUT ? s->cloths[id].polygons : polygons_of(&view.mesh);
    out->mesh.positions = view.mesh.positions;
    out->velocities = view.velocities;
    return library_call(sim, status, s->name, p);
}
