#include "app/io/pc2_write.h"

#include "app/io/bytes.h"

#include <stdlib.h>

static uint32_t count_frames(const pc2_writer *w)
{
    const file_mark *mark = &w->file.mark;
    return (uint32_t)((mark->size - mark->header) / (3 * sizeof(float) * w->vertex_count));
}

static bool write_header(pc2_writer *w, problem *p)
{
    packer out = {0};
    pack_text(&out, "POINTCACHE2");
    pack_u32(&out, 1); // the format's version
    pack_u32(&out, w->vertex_count);
    pack_float(&out, 0); // the first frame
    pack_float(&out, 1); // frames from one sample to the next
    pack_u32(&out, count_frames(w));
    const bool written =
        out.failed ? OUT_OF_MEMORY(p)
                   : growing_file_set_header(&w->file, out.bytes.items, out.bytes.count, p);
    free(out.bytes.items);
    return written;
}

bool pc2_writer_open(pc2_writer *w, const char *folder, const char *name, uint32_t vertex_count,
                     const mark_list *marks, problem *p)
{
    w->vertex_count = vertex_count;
    return growing_file_open(&w->file, folder, name, marks, p) && write_header(w, p);
}

bool pc2_writer_add(pc2_writer *w, const double *positions, double scale, problem *p)
{
    packer out = {0};
    pack_scaled(&out, positions, 3 * (size_t)w->vertex_count, scale);
    const bool added = out.failed ? OUT_OF_MEMORY(p)
                                  : growing_file_add(&w->file, out.bytes.items, out.bytes.count, p);
    free(out.bytes.items);
    return added;
}

bool pc2_writer_close(pc2_writer *w, problem *p)
{
    if (!w->file.is_open)
        return true;
    problem later;
    const bool ok = write_header(w, p);
    return growing_file_close(&w->file, ok && count_frames(w) > 0, ok ? p : &later) && ok;
}
