// The public function that scales a property from face to face.
#include "sim/api/validate.h"

// Of what must stay above 0.
#define LEAST_SHARE 0.01

static double face_value(const cloth *c, uint32_t face, const double *values)
{
    double sum = 0;
    for (size_t k = 0; k < 3; k++) {
        const uint32_t vertex = c->mesh.face_vertices[(size_t)3 * face + k];
        const uint32_t given = c->vertex_count - c->added_count;
        if (vertex < given) {
            sum += values[vertex];
        } else {
            const added_particle *p = &c->added[vertex - given];
            sum += (1 - p->along) * values[p->vertices[0]] + p->along * values[p->vertices[1]];
        }
    }
    return sum / 3;
}

static void scale_property(cloth_region *r, tela_property property, double value)
{
    tela_material *m = &r->fabric.material;
    double *const targets[][2] = {[TELA_DENSITY] = {&m->density},
                                  [TELA_STRETCH] = {&m->stretch[0], &m->stretch[1]},
                                  [TELA_SHEAR] = {&m->shear},
                                  [TELA_BEND] = {&m->bend[0], &m->bend[1]},
                                  [TELA_DAMPING] = {&m->damping},
                                  [TELA_THICKNESS] = {&m->thickness},
                                  [TELA_CLOTH_FRICTION] = {&m->friction},
                                  [TELA_SHRINKAGE] = {&r->shrink_share},
                                  [TELA_TEAR] = {&r->fabric.tear[0], &r->fabric.tear[1]},
                                  [TELA_YIELD_CURVATURE] = {&r->fabric.yield_curvature}};
    const bool stays = property == TELA_DENSITY || property == TELA_STRETCH ||
                       property == TELA_THICKNESS || property >= TELA_TEAR;
    for (int k = 0; k < 2 && targets[property][k]; k++)
        *targets[property][k] *= stays ? max_d(value, LEAST_SHARE) : value;
}

static bool keeps_a_size(const cloth_region *r, double value)
{
    bool keeps = r->shrink_keys.count > 0 || value * r->shrink_share * r->shrink < 1;
    for (uint32_t k = 0; k < r->shrink_keys.count; k++)
        keeps &= value * r->shrink_share * r->shrink_keys.keys[k].value[0] < 1;
    return keeps;
}

static tela_status check_map(tela_sim *sim, const tela_map_def *def)
{
    REQUIRE_ID(sim, cloths, def->cloth);
    const cloth *c = &sim->scene.cloths.items[def->cloth];
    REQUIRE(sim, def->property <= TELA_YIELD_CURVATURE, "there is no property number %d",
            (int)def->property);
    REQUIRE(sim, def->values, "the map has no values");
    for (uint32_t k = 0; k < c->vertex_count - c->added_count; k++)
        REQUIRE_NOT_NEGATIVE(sim, def->values[k], "each value of a map");
    for (uint32_t face = 0; def->property == TELA_SHRINKAGE && face < c->mesh.face_count; face++) {
        REQUIRE(sim, keeps_a_size(region_of(c, face), face_value(c, face, def->values)),
                "the map takes shrink to 1 or more, in triangle %u", c->mesh.face_sources[face]);
    }
    return TELA_OK;
}

tela_status tela_add_map(tela_sim *sim, const tela_map_def *def)
{
    REQUIRE_NOT_STARTED(sim);
    tela_map_def d = TELA_SIZED(d);
    TRY(sim_copy_sized(sim, &d, def));
    TRY(check_map(sim, &d));
    cloth *c = &sim->scene.cloths.items[d.cloth];
    if (!c->is_mapped && !LIST_RESERVE(&c->regions, c->regions.count + c->mesh.face_count))
        return sim_out_of_memory(sim);
    for (uint32_t face = 0; face < c->mesh.face_count; face++) {
        if (!c->is_mapped) {
            c->regions.items[c->regions.count] = *region_of(c, face);
            c->face_region[face] = (uint32_t)c->regions.count++;
        }
        scale_property(&c->regions.items[c->face_region[face]], d.property,
                       face_value(c, face, d.values));
    }
    c->is_mapped = true;
    cloth_weigh(c);
    return TELA_OK;
}
