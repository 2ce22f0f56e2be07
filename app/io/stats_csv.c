#include "app/io/stats_csv.h"

#include "app/io/folder.h"

#include <stdlib.h>
#include <string.h>

static bool add_lines(stats_csv *csv, const char *lines, problem *p)
{
    if (!bytes_append(&csv->text, lines, strlen(lines) + 1))
        return OUT_OF_MEMORY(p);
    csv->text.count--;
    return growing_file_add(&csv->file, lines, strlen(lines), p);
}

bool stats_csv_open(stats_csv *csv, const char *folder, const char *earlier, problem *p)
{
    static const char header[] =
        "frame,time,particles,triangles,steps,cg_iterations,contacts,crossings,"
        "evaluate_ms,solve_ms,contact_ms,dlod_ms,output_ms,rejected_steps\n";
    return growing_file_open(&csv->file, folder, STATS_FILE, &(mark_list){0}, p) &&
           add_lines(csv, *earlier ? earlier : header, p) && growing_file_show(&csv->file, p);
}

bool stats_csv_add(stats_csv *csv, const tela_frame_stats *s, double output_ms, problem *p)
{
    char row[512];
    snprintf(row, sizeof row, "%u,%.9g,%u,%u,%u,%u,%u,%u,%.3f,%.3f,%.3f,%.3f,%.3f,%u\n", s->frame,
             s->time, s->particles, s->triangles, s->steps, s->cg_iterations, s->contacts,
             s->crossings, s->evaluate_ms, s->solve_ms, s->contact_ms, s->dlod_ms, output_ms,
             s->rejected_steps);
    return add_lines(csv, row, p);
}

bool stats_csv_close(stats_csv *csv, problem *p)
{
    free(csv->text.items);
    csv->text = (byte_array){0};
    return growing_file_close(&csv->file, false, p);
}
