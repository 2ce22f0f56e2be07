// Writes each frame of a run in the formats that were asked for.
#ifndef APP_COMMANDS_FRAMES_H
#define APP_COMMANDS_FRAMES_H

#include "app/io/obj_write.h"
#include "app/options.h"

typedef struct frame_writer {
    const options *options;
    const scene *scene;
    tela_sim *sim;
    obj_writer cloths, colliders;
    struct png_writer *png;
} frame_writer;

// Writes nothing yet. `sim` is at the scene's start.
bool frame_writer_open(frame_writer *w, const options *o, const scene *s, tela_sim *sim,
                       problem *p);

// Writes the simulation's current state as frame number `frame`.
bool frame_writer_write(frame_writer *w, uint32_t frame, problem *p);

// Also for a zeroed one, and after a failure.
bool frame_writer_close(frame_writer *w, problem *p);

#endif
