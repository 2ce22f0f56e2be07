#include "app/scene/cache.h"

#include "app/base/file.h"
#include "app/formats/character/rig.h"
#include "app/formats/obj_read.h"
#include "app/formats/pc2.h"
#include "app/scene/yaml/values.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool open_pc2(const scene_cache *c, pc2_reader *file, problem *p)
{
    return c->bundled ? pc2_reader_open_bytes(file, c->path, c->bundled->text, c->bundled->size, p)
                      : pc2_reader_open(file, c->path, c->source, p);
}

// ---- Time --------------------------------------------------------------------------------------

bool cache_open(scene_cache *c, problem *p)
{
    if (c->rig) {
        c->sample_count =
            1 + (uint32_t)ceil((c->rig->last_time - c->rig->first_time) * c->rig_fps - 1e-3);
        c->step = 1;
        return true;
    }
    const char *extension = strrchr(c->path, '.');
    if (extension && strcasecmp(extension, ".obj") == 0) {
        if (!sequence_find(&c->sequence, c->path, c->source, p))
            return false;
        c->sample_count = c->sequence.count;
        c->first_frame = c->sequence.first;
        c->step = 1;
        return true;
    }
    pc2_reader file;
    if (!open_pc2(c, &file, p))
        return false;
    c->sample_count = file.header.sample_count;
    c->first_frame = file.header.start;
    c->step = file.header.step;
    pc2_reader_close(&file);
    return true;
}

double cache_last_frame(const scene_cache *c)
{
    return c->first_frame + (c->sample_count - 1) * c->step;
}

// A step such as 0.1 is stored as a float, and a time that misses a sample only by that is on it.
double cache_sample_at(const scene_cache *c, double time)
{
    double sample = (c->start - c->first_frame + time * c->fps) / c->step;
    if (fabs(sample - round(sample)) <= FLT_EPSILON * sample)
        sample = round(sample);
    return fmin(fmax(sample, 0), c->sample_count - 1);
}

// ---- Shapes ------------------------------------------------------------------------------------

// A cache holds either the collider's vertices, or all of its file's.
static bool check_count(const scene_cache *c, const char *path, size_t count, problem *p)
{
    if (count == c->vertex_count || count == c->file_vertex_count)
        return true;
    char whole[64] = "";
    if (c->vertex_count != c->file_vertex_count)
        snprintf(whole, sizeof whole, " (its whole file has %u)", c->file_vertex_count);
    return BAD_INPUT(p,
                     "%s: %s has %zu vertices, but the %s has %u%s; export both from one "
                     "object with the same modifiers, or choose that object with 'group'",
                     c->source, path, count, c->owner, c->vertex_count, whole);
}

// One sample's part in a shape.
typedef struct blend {
    double weight;
    double *positions;
} blend;

static bool add_points(const scene_cache *c, const char *path, const double *points, size_t count,
                       blend to, problem *p)
{
    for (size_t i = 0; i < c->vertex_count; i++) {
        size_t vertex = count == c->vertex_count ? i : c->file_vertices[i];
        for (size_t k = 0; k < 3; k++) {
            double x = points[3 * vertex + k];
            if (!(fabs(x) <= LARGEST_NUMBER))
                return BAD_INPUT(p, "%s: %s has a coordinate of %g, beyond 1e12; export it again",
                                 c->source, path, x);
            to.positions[3 * i + k] += to.weight * x;
        }
    }
    return true;
}

static bool add_obj_sample(const scene_cache *c, uint32_t sample, blend to, problem *p)
{
    char path[PATH_MAX];
    obj_file file;
    if (!sequence_path(&c->sequence, c->sequence.first + sample, path))
        return reject_unreadable(c->source, "mesh", c->path, ENAMETOOLONG, p);
    if (!obj_read(&file, path, c->source, p))
        return false;
    size_t count = file.positions.count / 3;
    bool added =
        check_count(c, path, count, p) && add_points(c, path, file.positions.items, count, to, p);
    obj_free(&file);
    return added;
}

static bool add_pc2_points(const scene_cache *c, pc2_reader *file, uint32_t sample, blend to,
                           problem *p)
{
    const pc2_header *h = &file->header;
    if (h->start != c->first_frame || h->step != c->step || h->sample_count < c->sample_count)
        return BAD_INPUT(p, "%s: %s has changed since the scene was read; start again", c->source,
                         c->path);
    if (!check_count(c, c->path, h->vertex_count, p))
        return false;
    double *points = calloc(h->vertex_count, 3 * sizeof *points);
    if (!points)
        return OUT_OF_MEMORY(p);
    bool added = pc2_read_sample(file, sample, points, p) &&
                 add_points(c, c->path, points, h->vertex_count, to, p);
    free(points);
    return added;
}

static bool add_sample(const scene_cache *c, uint32_t sample, blend to, problem *p)
{
    if (c->sequence.pattern)
        return add_obj_sample(c, sample, to, p);
    pc2_reader file;
    if (!open_pc2(c, &file, p))
        return false;
    bool added = add_pc2_points(c, &file, sample, to, p);
    pc2_reader_close(&file);
    return added;
}

// It is posed at that very time.
static bool add_pose(const scene_cache *c, double sample, blend to, problem *p)
{
    double *points = calloc(c->rig->vertex_count, 3 * sizeof *points);
    const bool added =
        points && rig_pose(c->rig, c->rig->first_time + sample / c->rig_fps, points, NULL)
            ? add_points(c, c->path, points, c->rig->vertex_count, to, p)
            : OUT_OF_MEMORY(p);
    free(points);
    return added;
}

bool cache_read(const scene_cache *c, double sample, double *positions, problem *p)
{
    uint32_t before = (uint32_t)sample;
    double past = sample - before;
    memset(positions, 0, 3 * sizeof *positions * c->vertex_count);
    if (c->rig)
        return add_pose(c, sample, (blend){1, positions}, p);
    return add_sample(c, before, (blend){1 - past, positions}, p) &&
           (past == 0 || add_sample(c, before + 1, (blend){past, positions}, p));
}
