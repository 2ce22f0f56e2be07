// What the caller has described, checked and copied. It is constant once the simulation starts.
#pragma once

#include "sim/scene/cloth.h"
#include "sim/scene/collider.h"

typedef struct tack {
    uint32_t cloths[2], nodes[2];
    double length; // m
    vec3 gap;      // from the second to the first, at the start
} tack;

// Everything is kept relative to `origin`, the place of the first thing added. Moving a whole scene
// then changes no bit of its motion, which would otherwise part ways at the first wrinkle.
typedef struct scene {
    tela_settings settings; // but the wind, which can change, is in the state
    track gravity_keys, wind_keys;
    vec3 origin;
    LIST(cloth) cloths;
    LIST(collider) colliders;
    LIST(tack) tacks;
    uint32_t sew_frames, settle_frames; // of the lead-in
    pool memory;
} scene;

static inline vec3 scene_gravity(const scene *s, double time)
{
    return track_vector(&s->gravity_keys, time, vec3_load(s->settings.gravity));
}

#define LONGEST_STEP (1.0 / 120) // s

static inline double longest_step(const tela_settings *settings)
{
    const double frame = 1 / settings->fps;
    return min_d(LONGEST_STEP, settings->substeps > 0 ? frame / settings->substeps : frame);
}

// Stitches' gaps close in this share of the time for sewing, or of a second if that is none.
#define DRAWING_SHARE 0.8

static inline double drawing_time(const scene *s)
{
    return DRAWING_SHARE * (s->sew_frames > 0 ? s->sew_frames / s->settings.fps : 1);
}

// From 0 when the first step starts, to 1 when the gaps are to be shut.
static inline double stitches_progress(const scene *s, double time)
{
    const double lead_in = ((double)s->sew_frames + s->settle_frames) / s->settings.fps;
    return min_d((time + lead_in) / drawing_time(s), 1);
}
