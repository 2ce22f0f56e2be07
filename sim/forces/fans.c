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
    const model *m;
    uint32_t *first;   // (particles + 1) into corners
    uint32_t *corners; // grouped by particle
    bool *used;        // by corner
    LIST(spoke) fan;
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
        if (!b->used[other]) {
            return other;
        }
    }
    return NO_CORNER;
}

static bool walk(fan_builder *b, uint32_t corner, uint32_t neighbour)
{
    while (corner != NO_CORNER) {
        b->used[corner] = true;
        if (!LIST_PUSH(&b->fan, ((spoke){neighbour, corner}))) {
            return false;
        }
        neighbour = b->m->faces[far_corner(b->m, corner, neighbour)];
        corner = corner_across(b, corner, neighbour);
    }
    return LIST_PUSH(&b->fan, ((spoke){neighbour, NO_CORNER}));
}

// Walks from the borders first, so that an open fan comes out in one piece.
static bool trace_fan(fan_builder *b, uint32_t particle)
{
    b->fan.count = 0;
    for (uint32_t k = b->first[particle]; k < b->first[particle + 1]; k++) {
        b->used[b->corners[k]] = false;
    }
    for (int anywhere = 0; anywhere < 2; anywhere++) {
        for (uint32_t k = b->first[particle]; k < b->first[particle + 1]; k++) {
            const uint32_t corner = b->corners[k];
            const uint32_t neighbour = b->m->faces[corner_after(corner, 1)];
            if (!b->used[corner] &&
                (anywhere || edge_towards(b->m, corner, neighbour)->count == 1) &&
                !walk(b, corner, neighbour)) {
                return false;
            }
        }
    }
    return true;
}

// A closed fan needs no slot for its last spoke, as long as its slots fill the slice's width.
static uint32_t slots_needed(const fan_builder *b)
{
    const size_t count = b->fan.count;
    return count == 0
               ? 0
               : (uint32_t)count - (b->fan.items[0].neighbour == b->fan.items[count - 1].neighbour);
}

static void write_spoke(forces *f, const model *m, size_t at, spoke s)
{
    const bool blank = s.corner == NO_CORNER;
    const uint32_t face = blank ? m->face_count : s.corner / 3;
    f->system->parts[PART_RING].column[at] = s.neighbour;
    *element_index(&f->fans, at, FAN_INDICES, FAN_RESULT) = face * RESULT_QUADS;
    *element_index(&f->fans, at, FAN_INDICES, FAN_FORCE) =
        face * RESULT_QUADS + RESULT_FORCE + s.corner % 3;
    if (!blank) {
        const face_chart *chart = &m->charts[face];
        const uint32_t next = far_corner(m, s.corner, s.neighbour) % 3;
        const uint32_t own = 3 - next - s.corner % 3;
        const double values[] = {chart->du[own], chart->dv[own], chart->du[next], chart->dv[next]};
        for (size_t k = 0; k < 4; k++) {
            real_set(f->fans.fields, element_field(at, FAN_FIELDS, FAN_DU + k), values[k]);
        }
    }
}

static bool size_ring(forces *f, fan_builder *b)
{
    uint32_t *width = f->system->parts[PART_RING].start + 1;
    for (uint32_t particle = 0; particle < b->m->particle_count; particle++) {
        if (!trace_fan(b, particle)) {
            return false;
        }
        if (slots_needed(b) > width[particle / SLICE]) {
            width[particle / SLICE] = slots_needed(b);
        }
    }
    return system_size_part(f->system, PART_RING) &&
           elements_allocate(f, &f->fans, (size_t)width[f->system->slices - 1] * SLICE, FAN_INDICES,
                             FAN_FIELDS);
}

static bool fill_ring(forces *f, fan_builder *b)
{
    const uint32_t *start = f->system->parts[PART_RING].start;
    for (uint32_t row = 0; row < f->system->rows; row++) {
        b->fan.count = 0;
        if (row < b->m->particle_count && !trace_fan(b, row)) {
            return false;
        }
        for (size_t slot = start[row / SLICE], k = 0; slot < start[row / SLICE + 1]; slot++, k++) {
            const spoke s = k < b->fan.count ? b->fan.items[k] : (spoke){row, NO_CORNER};
            write_spoke(f, b->m, slot * SLICE + row % SLICE, s);
        }
    }
    return true;
}

bool fans_build(forces *f, const model *m)
{
    pool scratch = {0};
    const uint32_t corner_count = 3 * m->face_count;
    fan_builder b = {.m = m,
                     .first = POOL_NEW(&scratch, uint32_t, (size_t)m->particle_count + 2),
                     .corners = POOL_NEW(&scratch, uint32_t, corner_count),
                     .used = POOL_NEW(&scratch, bool, corner_count)};
    bool ok = !scratch.failed;
    if (ok) {
        for (uint32_t corner = 0; corner < corner_count; corner++) {
            b.first[m->faces[corner] + 2]++;
        }
        for (uint32_t particle = 0; particle < m->particle_count; particle++) {
            b.first[particle + 2] += b.first[particle + 1];
        }
        for (uint32_t corner = 0; corner < corner_count; corner++) {
            b.corners[b.first[m->faces[corner] + 1]++] = corner;
        }
        ok = size_ring(f, &b) && fill_ring(f, &b);
    }
    LIST_FREE(&b.fan);
    pool_free(&scratch);
    return ok;
}
