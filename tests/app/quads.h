// Upright panels of quads in an OBJ file, with their own shape as UVs, and lists of their vertices.
#pragma once

#include "tests/app/sandbox.h"

#include <stdio.h>
#include <string.h>

// It faces +Z. Its vertices go row by row from the lower left.
typedef struct quads {
    const char *name;
    vec3 corner;
    double width, height;
    uint32_t columns, rows; // of vertices
    double taper;           // the share of its width that the lowest row lacks
    bool is_reversed;       // it faces -Z
    uint32_t first;         // set by save_quads
} quads;

static inline uint32_t vertex_at(const quads *q, uint32_t column, uint32_t row)
{
    return q->first + row * q->columns + column;
}

static inline void save_quads(const char *path, quads *panels, size_t count)
{
    FILE *out = fopen(path, "w");
    assert_non_null(out);
    for (quads *q = panels; q < panels + count; q++) {
        q->first = q == panels ? 0 : vertex_at(q - 1, 0, q[-1].rows);
        for (uint32_t k = 0; k < q->columns * q->rows; k++) {
            const uint32_t row = k / q->columns;
            const double up = row / (q->rows - 1.0), across = k % q->columns / (q->columns - 1.0);
            const double u = q->width * (0.5 + (across - 0.5) * (1 - q->taper * (1 - up)));
            fprintf(out, "v %.9g %.9g %.9g\nvt %.9g %.9g\n", q->corner.x + u,
                    q->corner.y + up * q->height, q->corner.z, u, up * q->height);
        }
        fprintf(out, "g %s\n", q->name);
        for (uint32_t k = 0; k < q->columns * (q->rows - 1); k++) {
            const uint32_t a = q->first + k + 1, c = a + q->columns + 1;
            const uint32_t b = q->is_reversed ? c - 1 : a + 1, d = a + c - b;
            if ((k + 1) % q->columns)
                fprintf(out, "f %u/%u %u/%u %u/%u %u/%u\n", a, a, b, b, c, c, d, d);
        }
    }
    assert_int_equal(fclose(out), 0);
}

typedef struct phrase {
    char text[2048];
} phrase;

__attribute__((format(printf, 1, 2))) static inline phrase say(const char *format, ...)
{
    phrase p;
    va_list arguments;
    va_start(arguments, format);
    assert_in_range(vsnprintf(p.text, sizeof p.text, format, arguments), 0, sizeof p.text - 1);
    va_end(arguments);
    return p;
}

// "FIRST, FIRST + STEP, ..."
static inline phrase numbers(uint32_t first, uint32_t step, uint32_t count)
{
    phrase p = say("%u", first);
    for (uint32_t k = 1; k < count; k++)
        p = say("%s, %u", p.text, first + k * step);
    return p;
}

static inline phrase row_of(const quads *q, uint32_t row)
{
    return numbers(vertex_at(q, 0, row), 1, q->columns);
}

static inline phrase column_of(const quads *q, uint32_t column)
{
    return numbers(vertex_at(q, column, 0), q->columns, q->rows);
}
