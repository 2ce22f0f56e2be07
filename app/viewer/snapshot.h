// One frame of a simulation, copied out and ready to draw on any thread.
#ifndef APP_VIEWER_SNAPSHOT_H
#define APP_VIEWER_SNAPSHOT_H

#include "app/viewer/stage.h"

typedef struct snapshot {
    render_scene scene; // its objects are the cloths and then the colliders, each in order
    bounds cloth_box;
    tela_frame_stats stats;
    double real_time; // seconds that the simulation took to get here, where it is paced
    size_t bytes;     // roughly, of the memory that it holds

    uint32_t cloth_count;
    surface *cloths;
    render_object *objects;
} snapshot;

// The stage must outlive it. NULL if there is no memory.
snapshot *snapshot_take(const stage *st, tela_sim *sim);
void snapshot_destroy(snapshot *shot);

#endif
