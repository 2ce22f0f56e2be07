// PNG frames of a run, drawn with no display. Only in a build with TELA_HAVE_VIEWER.
#ifndef APP_IO_PNG_H
#define APP_IO_PNG_H

#include "app/scene/scene.h"

typedef struct png_writer png_writer;

// `sim` must be as scene_start left it, before any lead-in or tela_restore: the camera is placed
// from that alone, so a resumed run draws what an unbroken one would. `folder` must outlive the
// writer. One writer may be open at a time. NULL on failure.
png_writer *png_writer_open(const scene *s, tela_sim *sim, const char *folder, uint32_t width,
                            uint32_t height, problem *p);

// Copies the current frame, then draws and saves it while the caller simulates the next. A failure
// to do that is reported by the call after.
bool png_writer_write(png_writer *w, tela_sim *sim, const char *name, problem *p);

// Waits for the last frame.
bool png_writer_wait(png_writer *w, problem *p);

// Waits for the last frame and frees the writer, which may be NULL.
bool png_writer_close(png_writer *w, problem *p);

// Saves `width` x `height` RGB pixels, the top row first.
bool png_save(const char *folder, const char *name, const uint8_t *pixels, int width, int height,
              problem *p);

#endif
