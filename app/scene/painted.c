#include "app/scene/painted.h"

#include "app/base/file.h"
#include "app/base/names.h"
#include "app/formats/number_list.h"
#include "app/scene/parts.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

static bool check_count(const entry *e, size_t count, const tela_mesh *mesh)
{
    return count == mesh->vertex_count ||
           REJECT(e, "'%s' has %zu values, but the cloth has %u vertices; give one for each",
                  e->key, count, mesh->vertex_count);
}

static bool read_list(const entry *e, const tela_mesh *mesh, const range *allowed, double *values)
{
    bool ok = check_count(e, e->node->count, mesh);
    for (size_t k = 0; ok && k < e->node->count; k++)
        ok = read_number(
            &(entry){e->loader, e->key, e->node->members[k].value, &(field){.range = allowed}},
            &values[k]);
    return ok;
}

static bool read_numbers(const entry *e, const char *path, const char *source,
                         const tela_mesh *mesh, const range *allowed, double *values)
{
    problem *p = e->loader->problem;
    byte_array text = {0};
    const int error = read_file(path, NUMBER_LIST_MAX_SIZE, &text);
    if (error)
        return reject_unreadable(source, "file", path, error, p);
    double_array numbers;
    bool ok = number_list_parse(&numbers, path, text.items, text.count, p) &&
              check_count(e, numbers.count, mesh);
    for (size_t k = 0; ok && k < numbers.count; k++) {
        values[k] = numbers.items[k];
        ok = (values[k] >= allowed->min && values[k] <= allowed->max) ||
             BAD_INPUT(p, "%.1000s: the value for vertex %zu must be %s, not %g", path, k,
                       allowed->text, values[k]);
    }
    free(numbers.items);
    free(text.items);
    return ok;
}

// Bilinear. The image repeats outside the unit square, and v runs upwards.
static double sample(const grey_image *image, const double uv[2])
{
    const int sizes[2] = {image->width, image->height};
    double at[2], sum = 0;
    for (int k = 0; k < 2; k++) {
        const double share = uv[k] == 1 ? 1 : uv[k] - floor(uv[k]);
        at[k] = fmin(fmax((k ? 1 - share : share) * sizes[k] - 0.5, 0), sizes[k] - 1);
    }
    for (int k = 0; k < 4; k++) {
        const double x = floor(at[0]) + (k & 1), y = floor(at[1]) + (k >> 1);
        const double weight = (1 - fabs(at[0] - x)) * (1 - fabs(at[1] - y));
        if (weight > 0)
            sum += weight * image->levels[(size_t)y * (size_t)image->width + (size_t)x];
    }
    return round(sum) / UINT16_MAX;
}

// A vertex with several UVs takes their mean.
static bool read_image(const entry *e, const char *path, const char *source, const tela_mesh *mesh,
                       double *values)
{
    loader *l = e->loader;
    if (!mesh->uvs)
        return REJECT(
            e,
            "an image is laid on by the UVs, and the cloth has none; unwrap it, or give numbers");
    if (!l->read_image)
        return REJECT(e, "this build reads no images; give a file with a number for each vertex");
    if (access(path, R_OK) != 0)
        return reject_unreadable(source, "image", path, errno, l->problem);
    grey_image image = {0};
    const char *fault = l->read_image(path, &image);
    if (fault)
        return REJECT(e, "cannot read the image %.1000s: %s; save it as a PNG", path, fault);
    uint32_t *counts = ARENA_NEW(l->scratch, uint32_t, mesh->vertex_count);
    for (size_t k = 0; counts && k < (size_t)3 * mesh->triangle_count; k++) {
        const size_t vertex = mesh->triangles[k], uv = mesh->uv_triangles[k];
        if (uv != TELA_NO_UV)
            values[vertex] +=
                (sample(&image, mesh->uvs + 2 * uv) - values[vertex]) / ++counts[vertex];
    }
    free(image.levels);
    return counts || OUT_OF_MEMORY(l->problem);
}

bool read_painted(const entry *e, const tela_mesh *mesh, const range *allowed,
                  const double **values)
{
    static const char *const images[] = {".png", ".jpg", ".jpeg", ".tga", ".bmp", ".pgm", NULL};
    double *all = ARENA_NEW(e->loader->memory, double, mesh->vertex_count);
    *values = all;
    if (!all)
        return OUT_OF_MEMORY(e->loader->problem);
    if (e->node->kind == NODE_LIST)
        return read_list(e, mesh, allowed, all);
    const char *path, *source;
    if (!read_path(e, &path) || !keep_source(e, &source))
        return false;
    const char *ending = strrchr(path, '.');
    return ending && name_index(images, ending) >= 0
               ? read_image(e, path, source, mesh, all)
               : read_numbers(e, path, source, mesh, allowed, all);
}
