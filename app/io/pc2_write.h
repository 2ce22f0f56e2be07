// A PC2 point cache: a header, then the positions of the same vertices at frames 0, 1, 2, ...
#ifndef APP_IO_PC2_WRITE_H
#define APP_IO_PC2_WRITE_H

#include "app/io/growing.h"
#include "sim/tela.h"

// A zeroed writer is closed.
typedef struct pc2_writer {
    growing_file file;
    uint32_t vertex_count;
} pc2_writer;

bool pc2_writer_open(pc2_writer *w, const char *folder, const char *name, uint32_t vertex_count,
                     const mark_list *marks, problem *p);
bool pc2_writer_add(pc2_writer *w, const double *positions, double scale, problem *p);

// The file gets its name, unless it has no frame.
bool pc2_writer_close(pc2_writer *w, problem *p);

#endif
