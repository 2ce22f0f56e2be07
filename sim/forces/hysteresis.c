#include "sim/forces/hysteresis.h"

#include "sim/forces/build.h"
#include "sim/forces/passes.h"

bool hysteresis_attach(forces *f, const state *s)
{
    f->shear_friction = s->shear_friction;
    f->bend_friction = s->bend_friction;
    f->plastic_curvature = s->plastic_curvature;
    f->rest_turns = new_reals(f, whole_chunks(f->faces.count) * SIDES);
    return f->rest_turns.data;
}

void hysteresis_start(forces *f)
{
    RUN_FORCES(f, set_rest_turns, f->model->face_count, f);
}

void hysteresis_slide(forces *f)
{
    RUN_FORCES(f, slide_anchors, f->model->face_count, f);
}
