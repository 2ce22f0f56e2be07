#include "sim/step/frame.h"

#include "sim/remesh/dlod.h"
#include "sim/remesh/seam_weld.h"
#include "sim/step/cut.h"
#include "sim/step/energy.h"
#include "sim/step/integrator.h"
#include "sim/step/step_control.h"
#include "sim/world/residence.h"

// A cloth's own velocity is given to it at time 0.
static tela_status launch_if_due(world *w)
{
    const model *m = &w->model;
    bool any = false;
    for (uint32_t k = 0; k < m->cloth_count; k++)
        any |= !vec3_equal(m->cloths[k].cloth->velocity, (vec3){0, 0, 0});
    if (!any || state_frame(&w->state) != 0)
        return TELA_OK;
    TRY(residence_fetch(w));
    residence_leave(w);
    for (uint32_t i = 0; i < m->particle_count; i++)
        w->state.v[i] = vec3_add(w->state.v[i], m->cloths[m->particle_cloth[i]].cloth->velocity);
    return TELA_OK;
}

// Cloth that starts in folds has no slack in its shear until it has taken a step, and a long one
// would kick it.
static double first_step_size(const scene *s)
{
    bool is_folded = false;
    for (size_t k = 0; k < s->cloths.count; k++)
        is_folded |= s->cloths.items[k].is_given_start;
    return is_folded ? longest_step(&s->settings) / 16 : 1 / s->settings.fps;
}

tela_status frame_start(world *w)
{
    w->state.step_size = first_step_size(w->scene);
    TRY(world_start(w));
    contact_part_coplanar(&w->contact, &w->trial);
    if (w->contact.out_of_memory)
        return world_out_of_memory(w);
    world_start_stress(w);
    TRY(seams_weld(w));
    return launch_if_due(w);
}

tela_status frame_halt(world *w)
{
    TRY(residence_fetch(w));
    residence_leave(w);
    for (uint32_t i = 0; i < w->model.particle_count; i++)
        w->state.v[i] = w->state.acceleration[i] = (vec3){0, 0, 0};
    return TELA_OK;
}

static void end_frame(world *w)
{
    state *s = &w->state;
    s->is_cutting = false;
    s->progress = 0;
    if (s->lead_in > 0)
        s->lead_in--;
    else
        s->frame++;
    for (pin *p = s->pins.items; p < s->pins.items + s->pins.count; p++)
        pin_end_frame(p);
    for (collider_state *c = s->colliders.items; c < s->colliders.items + s->colliders.count; c++) {
        steering_end_frame(&c->steering);
        if (c->mesh.deforms)
            c->mesh =
                (deformation){c->mesh.next_vertices, .has_deformed = true,
                              .revisions = {c->mesh.revisions[AT_END], c->mesh.revisions[AT_END]}};
    }
    w->trial.from = w->trial.to = state_instant(s, w->scene, 0);
    w->trial.gravity = scene_gravity(w->scene, w->trial.from.time);
}

static bool shrinks(const cloth_range *range, double time)
{
    const cloth *c = range->cloth;
    bool any = false;
    for (size_t k = 0; c->has_shrink_keys && k < c->regions.count; k++)
        any |= region_scale(&c->regions.items[k], time) !=
               region_scale(&c->regions.items[k], range->time);
    return any;
}

// The rest shape of cloth that grows or shrinks, or is gathered or pressed, changes with each
// frame.
static tela_status reshape_if_due(world *w)
{
    const double time = state_instant(&w->state, w->scene, 1).time;
    bool any = false;
    for (uint32_t k = 0; k < w->model.cloth_count; k++)
        any |= w->model.cloths[k].is_reshaped || shrinks(&w->model.cloths[k], time);
    if (!any)
        return TELA_OK;
    TRY(residence_fetch(w));
    return world_rebuild(w);
}

tela_status frame_advance(world *w)
{
    w->stats = (tela_frame_stats){0};
    w->loads.frame.count = 0;
    TIMED(w, dlod, TRY(dlod_review(w)));
    TRY(cut_if_due(w));
    TRY(residence_enter(w));
    if (gas_needs_sealing(&w->gas)) {
        integrator_stand_still(w);
        gas_seal(&w->gas);
    }
    TRY(step_through_frame(w));
    end_frame(w);
    TIMED(w, dlod, TRY(reshape_if_due(w)));
    TRY(launch_if_due(w));
    TIMED(w, contact, TRY(seams_weld(w)));
    return w->contact.out_of_memory ? world_out_of_memory(w) : TELA_OK;
}

tela_status frame_describe(world *w)
{
    TRY(residence_enter(w));
    MIRROR_FETCH(w->system.mirror, w->state.x, w->model.particle_count);
    energy_describe(w);
    MIRROR_FETCH(w->system.mirror, w->sums.velocities, w->model.particle_count);
    TRY(residence_check(w));
    w->stats.size = sizeof w->stats;
    w->stats.frame = w->state.frame;
    w->stats.time = w->state.frame / w->scene->settings.fps;
    w->stats.lead_in = w->state.lead_in;
    w->stats.sewing = state_is_sewing(&w->state, w->scene);
    w->stats.open_stitches = stitches_count_open(&w->stitches);
    w->stats.particles = w->model.particle_count;
    w->stats.triangles = w->model.face_count;
    contact_describe(&w->contact, &w->trial, &w->stats);
    return TELA_OK;
}
