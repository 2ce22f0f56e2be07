// A sewing pattern, as read from GarmentCode's JSON. Lengths are in metres.
#pragma once

#include "app/base/arena.h"
#include "app/base/problem.h"
#include "app/formats/pattern/curve.h"

#define PATTERN_MAX_SIZE ((size_t)16 << 20)
enum { PATTERN_MAX_PANELS = 1000, PATTERN_MAX_EDGES = 10000 }; // of one panel

#define NO_PANEL UINT32_MAX

// By their numbers in the file.
typedef struct edge_id {
    uint32_t panel, edge;
} edge_id;

typedef struct panel_edge {
    curve shape;         // in the direction of its panel's loop
    uint32_t next;       // round that loop
    edge_id sewn_to;     // NO_PANEL for an opening
    bool start_to_start; // otherwise the start of each is sewn to the end of the other
} panel_edge;

// Its right side is that from which the loop runs anticlockwise.
typedef struct pattern_panel {
    const char *name;
    panel_edge *edges;
    uint32_t edge_count;
    double rotation[3]; // degrees about X, Y and Z in turn
    double translation[3];
} pattern_panel;

typedef struct sewing_pattern {
    const char *path;
    pattern_panel *panels;
    uint32_t panel_count;
} sewing_pattern;

// The text is followed by a NUL; `path` is for messages, and must last. The result lives in
// `memory`.
bool pattern_parse(sewing_pattern *pattern, const char *path, const char *text, size_t size,
                   arena *memory, problem *p);

// Likewise, from the file. `source` is the FILE:LINE that named it, for when it cannot be read.
bool pattern_read(sewing_pattern *pattern, const char *path, const char *source, arena *memory,
                  problem *p);
