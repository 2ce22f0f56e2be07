#include "app/io/stats_csv.h"

#include "app/io/folder.h"

bool stats_csv_open(stats_csv *csv, const char *folder, problem *p)
{
    if (!join_path(csv->path, folder, STATS_FILE, p))
        return false;
    csv->stream = fopen(csv->path, "w");
    if (!csv->stream)
        return write_failed(csv->path, p);
    fputs("frame,time,particles,triangles,steps,cg_iterations,contacts,crossings,"
          "evaluate_ms,solve_ms,contact_ms,dlod_ms,output_ms,rejected_steps\n",
          csv->stream);
    return fflush(csv->stream) == 0 || write_failed(csv->path, p);
}

bool stats_csv_add(stats_csv *csv, const tela_frame_stats *s, double output_ms, problem *p)
{
    fprintf(csv->stream, "%u,%.9g,%u,%u,%u,%u,%u,%u,%.3f,%.3f,%.3f,%.3f,%.3f,%u\n", s->frame,
            s->time, s->particles, s->triangles, s->steps, s->cg_iterations, s->contacts,
            s->crossings, s->evaluate_ms, s->solve_ms, s->contact_ms, s->dlod_ms, output_ms,
            s->rejected_steps);
    return fflush(csv->stream) == 0 || write_failed(csv->path, p);
}

bool stats_csv_close(stats_csv *csv, problem *p)
{
    return !csv->stream || fclose(csv->stream) == 0 || write_failed(csv->path, p);
}
