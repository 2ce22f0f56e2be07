// A forward renderer of cloth and solids, for the window and for PNG frames.
//
// Every call needs the same current context. A call that returns false or NULL leaves its reason in
// SDL_GetError.
#pragma once

#include "render/camera.h"
#include "render/surface.h"

#include <stddef.h>

// Every colour in render/ is sRGB, from 0 to 1.

typedef struct image {
    uint8_t *pixels; // RGB, the top row first
    int width, height;
} image;

typedef enum render_finish {
    RENDER_FABRIC,
    RENDER_SOLID,
    RENDER_WALL, // a solid that casts no shadow and is invisible from behind
} render_finish;

typedef struct render_object {
    mat4s transform; // rigid, or scaled alike along every axis
    const surface *shape;
    render_finish finish;
    vec3s color;
} render_object;

typedef struct render_scene {
    const render_object *objects;
    size_t object_count;
    bounds box; // where shadows are worked out
    plane ground;
    vec3s up;
    vec3s light; // towards the key light
} render_scene;

// In the order of the program's `--view`.
typedef enum render_view {
    RENDER_SHADED,
    RENDER_WIREFRAME,
    RENDER_STRAIN,
    RENDER_CONTACTS,
    RENDER_VIEW_COUNT
} render_view;

// Quality runs from 0, the quickest, to RENDER_BEST.
enum { RENDER_BEST = 3 };

typedef struct render_options {
    int width, height;
    render_view view;
    int quality;
} render_options;

// The colours of the strain view, a factor of ten apart, and those of the contact view.
enum { RENDER_STRAIN_STOPS = 4 };
#define RENDER_MIN_STRAIN 1e-4F
extern const vec3s render_strain_colors[RENDER_STRAIN_STOPS];
extern const vec3s render_touch_colors[2];

typedef struct renderer renderer;

renderer *renderer_create(void);
void renderer_destroy(renderer *r);

// Image i replaces the colour of object i from now on, unless it has no pixels.
bool renderer_set_textures(renderer *r, const image *images, size_t count);

// Copies the scene. It can then be drawn from any number of cameras, and is lit only once.
bool renderer_set_scene(renderer *r, const render_scene *scene);

bool renderer_draw(renderer *r, const camera *c, const render_options *options);

// Both take the picture last drawn. The first stretches it over the window, and leaves that as the
// place to draw; the second returns pixels for the caller to free.
void renderer_show(const renderer *r, int width, int height);
bool renderer_read(const renderer *r, image *out);
