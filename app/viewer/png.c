#include "app/viewer/png.h"

#include "app/viewer/draw_frame.h"
#include "render/context.h"

#include <png.h>

#include <stdlib.h>

struct png_writer {
    render_context context;
    renderer *renderer;
    render_options options;
    stage *stage;
    const char *folder;

    // The current frame. All of the writer belongs to `thread` until that is joined.
    SDL_Thread *thread;
    draw_frame *frame;
    char name[NAME_MAX + 1];
    problem failure;
};

bool png_save(const char *folder, const char *name, const uint8_t *pixels, int width, int height,
              problem *p)
{
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)width,
                     .height = (png_uint_32)height,
                     .format = PNG_FORMAT_RGB};
    whole_file file;
    if (!whole_file_open(&file, folder, name, p))
        return false;
    if (png_image_write_to_stdio(&png, file.stream, false, pixels, 0, NULL) || ferror(file.stream))
        return whole_file_close(&file, p);
    whole_file_abandon(&file);
    return RUN_FAILED(p, "%s: cannot encode: %s", file.path, png.message);
}

static bool cannot_draw(problem *p)
{
    return RUN_FAILED(p,
                      "tela: cannot draw PNG frames: %s; they need OpenGL 3.3 through EGL "
                      "(on Debian, libegl1 and libgl1-mesa-dri) and a --size that it allows",
                      SDL_GetError());
}

static bool draw(png_writer *w, image *picture)
{
    const float aspect = (float)w->options.width / (float)w->options.height;
    const camera view = draw_frame_camera(w->frame, w->stage, aspect);
    return (SDL_GL_MakeCurrent(w->context.window, w->context.gl) == 0 &&
            renderer_set_scene(w->renderer, &w->frame->scene) &&
            renderer_draw(w->renderer, &view, &w->options) &&
            renderer_read(w->renderer, picture)) ||
           cannot_draw(&w->failure);
}

static int draw_and_save(void *writer)
{
    png_writer *w = writer;
    image picture = {0};
    const bool saved = draw(w, &picture) && png_save(w->folder, w->name, picture.pixels,
                                                     picture.width, picture.height, &w->failure);
    free(picture.pixels);
    SDL_GL_MakeCurrent(w->context.window, NULL);
    return saved;
}

static bool png_writer_wait(png_writer *w, problem *p)
{
    int saved = true;
    if (w->thread)
        SDL_WaitThread(w->thread, &saved);
    draw_frame_destroy(w->frame);
    w->thread = NULL;
    w->frame = NULL;
    if (!saved)
        *p = w->failure;
    return saved;
}

static bool png_writer_close(png_writer *w, problem *p)
{
    const bool saved = png_writer_wait(w, p);
    if (w->renderer) {
        SDL_GL_MakeCurrent(w->context.window, w->context.gl);
        renderer_destroy(w->renderer);
    }
    context_close(&w->context);
    stage_destroy(w->stage);
    free(w);
    return saved;
}

static bool start_renderer(png_writer *w, problem *p)
{
    if (context_open_headless(&w->context) != CONTEXT_OK)
        return cannot_draw(p);
    w->renderer = renderer_create();
    return (w->renderer &&
            renderer_set_textures(w->renderer, w->stage->textures, w->stage->cloth_count) &&
            SDL_GL_MakeCurrent(w->context.window, NULL) == 0) ||
           cannot_draw(p);
}

static png_writer *png_writer_open(const output_spec *spec, const scene_desc *s, tela_sim *sim,
                                   problem *p)
{
    png_writer *w = calloc(1, sizeof *w);
    if (!w) {
        (void)OUT_OF_MEMORY(p);
        return NULL;
    }
    w->folder = spec->folder;
    w->options =
        (render_options){(int)spec->width, (int)spec->height, (render_view)spec->view, RENDER_BEST};
    w->stage = stage_create(s, sim, p);
    if (!w->stage || !start_renderer(w, p)) {
        png_writer_close(w, p);
        return NULL;
    }
    return w;
}

static bool png_writer_write(png_writer *w, tela_sim *sim, const char *name, problem *p)
{
    if (!png_writer_wait(w, p))
        return false;
    w->frame = draw_frame_take(w->stage, sim);
    snprintf(w->name, sizeof w->name, "%s", name);
    w->thread = w->frame ? SDL_CreateThread(draw_and_save, "png", w) : NULL;
    return w->thread || OUT_OF_MEMORY(p);
}

const png_hook png_renderer = {png_writer_open, png_writer_write, png_writer_wait,
                               png_writer_close};
