// The window's loop: it takes in events and finished frames, and draws only what has changed.
#include "app/viewer/view.h"

#include "app/viewer/png.h"
#include "app/viewer/viewer.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    POLL_MS = 4,     // how often the window looks for a report that is on its way
    IDLE_MS = 250,   // how often it looks at the scene's file
    REFINE_MS = 600, // how long a paused picture is left alone before it is drawn finer
};

void viewer_notify(viewer *v, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(v->notice, sizeof v->notice, format, arguments);
    va_end(arguments);
    v->notice_until = SDL_GetTicks64() + 2000 + 40 * strlen(v->notice); // time enough to read it
    viewer_touch(v, STALE_OVERLAY);
}

static void show_error(viewer *v, const char *text)
{
    fprintf(stderr, "%s\n", text);
    snprintf(v->error, sizeof v->error, "%s", text);
    v->notice[0] = '\0';
    viewer_touch(v, STALE_OVERLAY);
}

static void send_open(viewer *v, const char *name)
{
    const command open = {.kind = COMMAND_OPEN, .name = strdup(name)};
    if (open.name) {
        viewer_notify(v, "Opening %s", name);
        runner_send(v->runner, open);
    }
}

void viewer_open(viewer *v, const char *name)
{
    watch_start(&v->asked, name);
    send_open(v, name);
}

static void reload_if_saved(viewer *v)
{
    if (SDL_GetTicks64() < v->last_look + IDLE_MS)
        return;
    v->last_look = SDL_GetTicks64();
    if (watch_changed(&v->asked))
        send_open(v, v->asked.path);
    else if (watch_changed(&v->playing))
        send_open(v, v->playing.path);
}

// ---- Reports from the simulation ---------------------------------------------------------------

static bool change_stage(viewer *v, stage *st, const char *name)
{
    // The same scene again keeps the user's camera, which is relative to the stage's origin.
    v->camera_moved &=
        v->stage && strcmp(name, v->label.scene) == 0 && glms_vec3_eqv(st->up, v->stage->up);
    if (v->camera_moved)
        v->camera.target = glms_vec3_add(v->camera.target, stage_point(st, v->stage->origin));
    if (strcmp(name, v->asked.path) == 0) {
        v->playing = v->asked;
        v->asked = (watch){0};
    } else if (strcmp(name, v->playing.path) != 0) {
        watch_start(&v->playing, name);
    }
    history_clear(&v->history);
    stage_destroy(v->stage);
    v->stage = st;
    v->quality = auto_quality_start();
    v->gesture = v->gesture == GESTURE_DRAG ? GESTURE_NONE : v->gesture;
    v->error[0] = '\0';
    v->notice[0] = '\0';
    return renderer_set_textures(v->renderer, st->textures, st->cloth_count);
}

static void take_frame(viewer *v, draw_frame *frame)
{
    // A frame that was under way when the user paused is kept, but must not move the picture.
    history_add(&v->history, frame);
    if (!v->paused || v->stepping)
        v->history.shown = v->history.count - 1;
    if (history_at_newest(&v->history))
        viewer_touch(v, STALE_FRAME);
}

static void take_reports(viewer *v)
{
    for (report *received; (received = runner_receive(v->runner)); free(received)) {
        if (received->stage && !change_stage(v, received->stage, received->label.scene))
            show_error(v, SDL_GetError());
        if (received->frame)
            take_frame(v, received->frame);
        if (received->kind == REPORT_NOTICE)
            viewer_notify(v, "%s", received->text);
        else if (received->kind == REPORT_ERROR)
            show_error(v, received->text);
        v->label = received->label;
        viewer_touch(v, STALE_OVERLAY);
    }
}

// ---- Drawing -----------------------------------------------------------------------------------

static void follow_window_size(viewer *v)
{
    int width = 0;
    int height = 0;
    int units = 0;
    SDL_GL_GetDrawableSize(v->context.window, &width, &height);
    SDL_GetWindowSize(v->context.window, NULL, &units);
    if (width > 0 && height > 0 && (width != v->width || height != v->height)) {
        v->width = width;
        v->height = height;
        v->quality = auto_quality_start();
        viewer_touch(v, STALE_PICTURE);

        // X11 reports no density, so a large window also counts as a dense one. In a small window
        // the overlay shrinks to fit.
        const float density = fmaxf((float)height / (float)units, (float)height / 900);
        const float room = fminf((float)width / 720, (float)height / 500);
        v->scale = glm_clamp(fminf(density, room), 0.6F, 4);
    }
}

static bool draw_picture(viewer *v, int quality)
{
    const draw_frame *frame = history_shown(&v->history);
    if (!v->camera_moved)
        v->camera = draw_frame_camera(frame, v->stage, viewer_aspect(v));
    const render_options wanted = {v->width, v->height, v->view, quality};
    const bool drawn = (v->stale < STALE_FRAME || renderer_set_scene(v->renderer, &frame->scene)) &&
                       renderer_draw(v->renderer, &v->camera, &wanted);
    v->stale = STALE_OVERLAY;
    v->drawn_quality = quality;
    return drawn;
}

void viewer_screenshot(viewer *v)
{
    char path[32];
    unsigned number = 0;
    do {
        snprintf(path, sizeof path, "tela_%04u.png", ++number);
    } while (access(path, F_OK) == 0);

    image picture = {0};
    problem p;
    const bool saved = ((draw_picture(v, RENDER_BEST) && renderer_read(v->renderer, &picture)) ||
                        RUN_FAILED(&p, "%s: %s", path, SDL_GetError())) &&
                       png_save(".", path, picture.pixels, picture.width, picture.height, &p);
    free(picture.pixels);
    viewer_notify(v, "%s%s", saved ? "Saved " : "", saved ? path : p.text);
}

static void update_title(const viewer *v)
{
    char title[PATH_MAX + 64];
    const tela_frame_stats *now = &history_shown(&v->history)->stats;
    if (v->paused && now->lead_in) {
        snprintf(title, sizeof title, "%s, paused %u before frame 0 - tela", v->label.scene,
                 now->lead_in);
    } else {
        snprintf(title, sizeof title, v->paused ? "%s, paused at frame %u - tela" : "%s - tela",
                 v->label.scene, now->frame);
    }
    SDL_SetWindowTitle(v->context.window, title);
}

static bool redraw(viewer *v)
{
    const Uint64 start = SDL_GetTicks64();
    const bool changed = v->stale >= STALE_PICTURE;
    const bool standing =
        v->paused && v->gesture == GESTURE_NONE && start >= v->last_event + REFINE_MS;
    const int automatic = changed ? v->quality.level : auto_quality_still(&v->quality);
    const int quality = v->software ? automatic : RENDER_BEST;
    if ((changed || (standing && v->drawn_quality < quality)) && !draw_picture(v, quality))
        return false;
    if (v->notice[0] && start > v->notice_until) {
        v->notice[0] = '\0';
        viewer_touch(v, STALE_OVERLAY);
    }
    if (v->stale != STALE_NOTHING) {
        renderer_show(v->renderer, v->width, v->height);
        overlay_draw(v);
        SDL_GL_SwapWindow(v->context.window);
        update_title(v);
        v->stale = STALE_NOTHING;
    }
    if (changed)
        auto_quality_record(&v->quality, (double)(SDL_GetTicks64() - start));
    return true;
}

// ---- The loop ----------------------------------------------------------------------------------

static bool cannot_draw(problem *p)
{
    return RUN_FAILED(p, "tela: cannot draw in a window: %s; `tela run` needs none",
                      SDL_GetError());
}

// SDL's own wait wakes itself through a second connection to X. That message can arrive after the
// window has been destroyed, and Xlib then ends the program.
static void await_event(uint32_t most_ms)
{
    const uint64_t end = SDL_GetTicks64() + most_ms;
    SDL_PumpEvents();
    while (!SDL_HasEvents(SDL_FIRSTEVENT, SDL_LASTEVENT) && SDL_GetTicks64() < end) {
        SDL_Delay(2);
        SDL_PumpEvents();
    }
}

static bool run_window(viewer *v, problem *p)
{
    for (take_reports(v); !v->stage; take_reports(v)) {
        if (v->error[0])
            return RUN_FAILED(p, "tela: cannot show the first frame");
        SDL_Delay(5);
    }
    while (!v->quit) {
        follow_window_size(v);
        if (!redraw(v))
            return cannot_draw(p);
        // Events before reports, so that a click meets the frame that the user saw.
        await_event(runner_is_idle(v->runner) ? IDLE_MS : POLL_MS);
        for (SDL_Event event; SDL_PollEvent(&event);) {
            input_handle(v, &event);
            v->last_event = SDL_GetTicks64();
        }
        input_update_cursor(v);
        take_reports(v);
        reload_if_saved(v);
    }
    return true;
}

static bool open_window(viewer *v, const options *o, const char *name, problem *p)
{
    v->view = (render_view)o->view;
    const context_status status =
        context_open_window(&v->context, "tela", (int)o->width, (int)o->height);
    if (status == CONTEXT_NO_DISPLAY) {
        return RUN_FAILED(p,
                          "tela: there is no display to open a window on; "
                          "for pictures without one, use  tela run %s -o out --format png",
                          name);
    }
    if (status != CONTEXT_OK || !(v->renderer = renderer_create()) ||
        !(v->canvas = canvas_create()))
        return cannot_draw(p);
    v->software = context_is_software();
    v->drag_cursor = SDL_CreateSystemCursor(SDL_SYSTEM_CURSOR_HAND);
    SDL_GL_SetSwapInterval(!v->software);
    SDL_StopTextInput(); // or an input method would swallow the keys
    return true;
}

static void close_window(viewer *v)
{
    if (v->runner) {
        SDL_HideWindow(v->context.window); // at once, though a heavy frame may have to finish
        runner_stop(v->runner);
    }
    history_clear(&v->history);
    stage_destroy(v->stage);
    canvas_destroy(v->canvas);
    renderer_destroy(v->renderer);
    SDL_FreeCursor(v->drag_cursor);
    context_close(&v->context);
}

bool command_view(const options *o, problem *p)
{
    session first = {.request = o->scene};
    const char *name = first.request.name = o->scene.name ? o->scene.name : "sphere";
    viewer v = {0};
    watch_start(&v.playing, name);
    if (!session_open(&first, name, p))
        return false;

    const bool started =
        open_window(&v, o, name, p) && ((v.runner = runner_start(&first)) || OUT_OF_MEMORY(p));
    if (!started) {
        stage_destroy(first.stage);
        session_free(&first);
    }
    const bool done = started && run_window(&v, p);
    close_window(&v);
    return done;
}
