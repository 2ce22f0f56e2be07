// Puts each particle's neighbours in order round it, so that a face fills two slots side by side
// and SIMD lanes can assemble their rows without scattering.
#include "sim/forces/build.h"

#define NO_CORNER UINT32_MAX

// A corner is 3 * face + k.
typedef struct spoke {
    uint32_t neighbour;
    uint32_t corner; // of the face between this neighbour and the next, or NO_CORNER
} spoke;

typedef struct fan_builder {
    forces *f;
    const model *m;
    uint32_t *first;       // (particles + 1) into corners
    uint32_t *corners;     // grouped by particle
    bool *used;            // by corner
    LIST(spoke) fan;       // of one particle after another
    uint32_t *first_spoke; // (rows + 1)
} fan_builder;

static uint32_t corner_after(uint32_t corner, uint32_t steps)
{
    return corner - corner % 3 + (corner + steps) % 3;
}

// The corner of the same face that is neither `corner` nor the one at `neighbour`.
static uint32_t far_corner(const model *m, uint32_t corner, uint32_t neighbour)
{
    return corner_after(corner, m->faces[corner_after(corner, 1)] == neighbour ? 2 : 1);
}

static const mesh_edge *edge_towards(const model *m, uint32_t corner, uint32_t neighbour)
{
    return &m->edges.edges[m->edges.side_edge[far_corner(m, corner, neighbour)]];
}

// An unused corner at the same particle, across the edge to `neighbour`.
static uint32_t corner_across(const fan_builder *b, uint32_t corner, uint32_t neighbour)
{
    const model *m = b->m;
    const mesh_edge *edge = edge_towards(m, corner, neighbour);
    for (uint32_t k = edge->first; k < edge->first + edge->count; k++) {
        const uint32_t other = far_corner(m, m->edges.sides[k], neighbour);
        if (!b->used[other])
            return other;
    }
    return NO_CORNER;
}

static bool walk(fan_builder *b, uint32_t corner, uint32_t neighbour)
{
    while (corner != NO_CORNER) {
        b->used[corner] = true;
        if (!LIST_PUSH(&b->fan, ((spoke){neighbour, corner})))
            return false;
        neighbour = b->m->faces[far_corner(b->m, corner, neighbour)];
        corner = corner_across(b, corner, neighbour);
    }
    return LIST_PUSH(&b->fan, ((spoke){neighbour, NO_CORNER}));
}

// Walks from the borders first, so that an open fan comes out in one piece.
static bool trace_fan(fan_builder *b, uint32_t particle)
{
    for (int anywhere = 0; anywhere < 2; anywhere++) {
        for (uint32_t k = b->first[particle]; k < b->first[particle + 1]; k++) {
            const uint32_t corner = b->corners[k];
            const uint32_t neighbour = b->m->faces[corner_after(corner, 1)];
            if (!b->used[corner] &&
                (anywhere || edge_towards(b->m, corner, neighbour)->count == 1) &&
                !walk(b, corner, neighbour))
                return false;
        }
    }
    return true;
}

// A closed fan needs no slot for its last spoke, as long as its slots fill the slice's width.
static uint32_t slots_needed(const fan_builder *b, size_t first)
{
    const size_t end = b->fan.count;
    return end <= first ? 0
                        : (uint32_t)(end - first) -
                              (b->fan.items[first].neighbour == b->fan.items[end - 1].neighbour);
}

static void write_spoke(forces *f, const model *m, size_t at, spoke s)
{
    const bool blank = s.corner == NO_CORNER;
    const uint32_t face = blank ? m->face_count : s.corner / 3;
    *element_index(&f->fans, at, FAN_INDICES, FAN_RESULT) = face * RESULT_QUADS;
    *element_index(&f->fans, at, FAN_INDICES, FAN_FORCE) = 3 * face + s.corner % 3;
    if (!blank) {
        const face_chart *chart = &m->charts[face];
        const uint32_t next = far_corner(m, s.corner, s.neighbour) % 3;
        const uint32_t own = 3 - next - s.corner % 3;
        const double values[] = {chart->du[own], chart->dv[own], chart->du[next], chart->dv[next]};
        for (size_t k = 0; k < 4; k++)
            real_set(f->fans.fields, element_field(at, FAN_FIELDS, FAN_DU + k), values[k]);
    }
}

static bool size_ring(fan_builder *b)
{
    linear_system *system = b->f->system;
    uint32_t *width = system->parts[PART_EDGE].start + 1;
    for (uint32_t row = 0, i = 0; row < system->rows; row++) {
        if (i < b->m->particle_count && b->m->rows[i] == row && !trace_fan(b, i++))
            return false;
        b->first_spoke[row + 1] = (uint32_t)b->fan.count;
        const uint32_t slots = slots_needed(b, b->first_spoke[row]);
        width[row / SLICE] = slots > width[row / SLICE] ? slots : width[row / SLICE];
    }
    return system_size_part(system, PART_EDGE) &&
           elements_allocate(b->f, &b->f->fans, (size_t)width[system->slices - 1] * SLICE,
                             FAN_INDICES, FAN_FIELDS);
}

static void fill_ring(void *context, uint32_t chunk)
{
    const fan_builder *b = context;
    const uint32_t *start = b->f->system->parts[PART_EDGE].start;
    for (uint32_t row = chunk * CHUNK; row < (chunk + 1) * CHUNK; row++) {
        size_t k = b->first_spoke[row];
        for (size_t slot = start[row / SLICE]; slot < start[row / SLICE + 1]; slot++, k++) {
            const bool used = k < b->first_spoke[row + 1];
            const spoke s = used ? b->fan.items[k] : (spoke){0, NO_CORNER};
            const size_t at = slot * SLICE + row % SLICE;
            b->f->system->parts[PART_EDGE].column[at] = used ? b->m->rows[s.neighbour] : row;
            write_spoke(b->f, b->m, at, s);
        }
    }
}

bool fans_build(forces *f, const model *m)
{
    pool scratch = {0};
    const uint32_t corner_count = 3 * m->face_count;
    fan_builder b = {.f = f,
                     .m = m,
                     .first_spoke = POOL_NEW(&scratch, uint32_t, (size_t)f->system->rows + 1),
                     .first = POOL_NEW(&scratch, uint32_t, (size_t)m->particle_count + 2),
                     .corners = POOL_NEW(&scratch, uint32_t, corner_count),
                     .used = POOL_NEW(&scratch, bool, corner_count)};
    bool ok = !scratch.failed;
    if (ok) {
        for (uint32_t corner = 0; corner < corner_count; corner++)
            b.first[m->faces[corner] + 2]++;
        for (uint32_t particle = 0; particle < m->particle_count; particle++)
            b.first[particle + 2] += b.first[particle + 1];
        for (uint32_t corner = 0; corner < corner_count; corner++)
            b.corners[b.first[m->faces[corner] + 1]++] = corner;
        ok = size_ring(&b);
    }
    if (ok)
        team_for(f->system->threads, f->system->chunks, fill_ring, &b);
    LIST_FREE(&b.fan);
    pool_free(&scratch);
    return ok;
}
