#include "app/formats/pattern/lattice.h"

#include "app/formats/pattern/curve.h"

#include <math.h>

#define ROW_HEIGHT 0.8660254037844386 // in spacings, as is the next
#define CLEARANCE 0.55

enum { CROSSED = 1, TOO_NEAR = 2 };

// In spacings from the grid's origin. The odd rows are shifted by half of one.
typedef struct lattice {
    int32_t rows, columns;
    uint8_t *cells;
} lattice;

static point2 place_of(int32_t row, int32_t column)
{
    return column + (row % 2) / 2.0 + I * (row * ROW_HEIGHT);
}

static uint8_t *cell_at(const lattice *l, int32_t row, int32_t column)
{
    return &l->cells[(size_t)row * (size_t)l->columns + (size_t)column];
}

static double distance_to_segment(point2 p, point2 a, point2 b)
{
    const double along = a == b ? 0 : creal((p - a) / (b - a));
    return cabs(p - a - fmin(fmax(along, 0), 1) * (b - a));
}

static int32_t index_within(double place, int32_t count)
{
    return (int32_t)fmin(fmax(place, 0), count - 1);
}

// Marks the points that are too near a side, and in each row the first point beyond it.
static void draw_side(const lattice *l, point2 a, point2 b)
{
    const double low = fmin(cimag(a), cimag(b)), high = fmax(cimag(a), cimag(b));
    const int32_t first = index_within(fmin(creal(a), creal(b)) - 2, l->columns);
    const int32_t last = index_within(fmax(creal(a), creal(b)) + 2, l->columns);
    for (int32_t row = index_within(low / ROW_HEIGHT - 1, l->rows);
         row <= index_within(high / ROW_HEIGHT + 2, l->rows); row++) {
        const point2 start = place_of(row, 0);
        if (low <= cimag(start) && cimag(start) < high) {
            const point2 met = a + (b - a) * (cimag(start - a) / cimag(b - a));
            *cell_at(l, row, index_within(ceil(creal(met - start)), l->columns)) ^= CROSSED;
        }
        for (int32_t column = first; column <= last; column++)
            if (distance_to_segment(place_of(row, column), a, b) < CLEARANCE)
                *cell_at(l, row, column) |= TOO_NEAR;
    }
}

// By the even-odd rule. A cell is then 1 if it is to have a vertex.
static void choose_points(const lattice *l)
{
    for (int32_t row = 0; row < l->rows; row++) {
        bool inside = false;
        for (uint8_t *cell = cell_at(l, row, 0); cell < cell_at(l, row + 1, 0); cell++) {
            inside ^= *cell & CROSSED;
            *cell = inside && !(*cell & TOO_NEAR);
        }
    }
}

// From coarse to fine, so that each causes few flips.
static bool add_points(const lattice *l, delaunay *d, double spacing)
{
    for (int32_t stride = 1 << 14; stride > 0; stride /= 2) {
        for (int32_t row = 0; row < l->rows; row += stride) {
            for (int32_t column = 0; column < l->columns; column += stride) {
                if (!*cell_at(l, row, column))
                    continue;
                *cell_at(l, row, column) = 0;
                const point2 p = spacing * place_of(row, column);
                if (!delaunay_add(d, (grid_point){(int32_t)creal(p), (int32_t)cimag(p)}))
                    return false;
            }
        }
    }
    return true;
}

static point2 corner_of(const delaunay *d, uint32_t k, double spacing)
{
    const grid_point p = d->vertices.items[k % d->corner_count].at;
    return (p.x + I * (double)p.y) / spacing;
}

bool lattice_fill(delaunay *d, double spacing)
{
    double width = 0, height = 0;
    for (uint32_t k = 0; k < d->corner_count; k++) {
        width = fmax(width, creal(corner_of(d, k, spacing)));
        height = fmax(height, cimag(corner_of(d, k, spacing)));
    }
    lattice l = {(int32_t)(height / ROW_HEIGHT) + 1, (int32_t)width + 2, NULL};
    l.cells = calloc((size_t)l.rows, (size_t)l.columns);
    d->out_of_memory |= !l.cells;
    if (!l.cells)
        return false;
    for (uint32_t k = 0; k < d->corner_count; k++)
        draw_side(&l, corner_of(d, k, spacing), corner_of(d, k + 1, spacing));
    choose_points(&l);
    const bool ok = add_points(&l, d, spacing);
    free(l.cells);
    return ok;
}
