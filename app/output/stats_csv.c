#include "app/output/stats_csv.h"

#include "app/output/file_names.h"

#include <string.h>

#define FIRST_COLUMNS "frame,time,particles,triangles,"

static bool add_text(stats_csv *csv, const char *text, size_t length, problem *p)
{
    if (!bytes_append(&csv->text, text, length) || !bytes_append(&csv->text, "", 1))
        return OUT_OF_MEMORY(p);
    csv->text.count--;
    return true;
}

static size_t count_commas(const char *line)
{
    size_t count = 0;
    for (; *line && *line != '\n'; line++)
        count += *line == ',';
    return count;
}

// ---- Loads -------------------------------------------------------------------------------------

static uint32_t count_loads(const scene_desc *s)
{
    uint32_t count = s->collider_count;
    for (uint32_t k = 0; k < s->cloth_count; k++)
        count += s->cloths[k].pin_count;
    return s->settings.measure_loads ? count : 0;
}

static bool add_load_names(stats_csv *csv, const scene_desc *s, problem *p)
{
    bool ok = true;
    for (uint32_t n = 0; ok && n < 6 * count_loads(s); n++) {
        const bool is_pin = n / 6 >= s->collider_count;
        char name[64];
        snprintf(name, sizeof name, ",%s%u_%s_%c", is_pin ? "pin" : "collider",
                 n / 6 - (is_pin ? s->collider_count : 0), n % 6 < 3 ? "force" : "torque",
                 "xyz"[n % 3]);
        ok = add_text(csv, name, strlen(name), p);
    }
    return ok;
}

static bool add_loads(stats_csv *csv, const scene_desc *s, tela_sim *sim, problem *p)
{
    bool ok = true;
    for (uint32_t k = 0; ok && k < count_loads(s); k++) {
        tela_load l = TELA_SIZED(l);
        ok =
            library_call(sim,
                         k < s->collider_count ? tela_read_collider_load(sim, k, &l)
                                               : tela_read_pin_load(sim, k - s->collider_count, &l),
                         s->name, p);
        char text[128];
        snprintf(text, sizeof text, ",%.6g,%.6g,%.6g,%.6g,%.6g,%.6g", l.force[0], l.force[1],
                 l.force[2], l.torque[0], l.torque[1], l.torque[2]);
        ok = ok && add_text(csv, text, strlen(text), p);
    }
    return ok;
}

// ---- The file ----------------------------------------------------------------------------------

// The rows of an earlier version get empty fields for the columns that it lacked.
bool stats_csv_begin(stats_csv *csv, const scene_desc *s, const char *earlier, problem *p)
{
    static const char header[] =
        FIRST_COLUMNS "steps,cg_iterations,contacts,crossings,"
                      "evaluate_ms,solve_ms,contact_ms,dlod_ms,output_ms,rejected_steps,"
                      "newton_iterations,kinetic_j,potential_j,elastic_j,peak_strain,open_stitches,"
                      "forced_crossings";
    bool ok = add_text(csv, header, strlen(header), p) && add_load_names(csv, s, p) &&
              add_text(csv, "\n", 1, p);
    const size_t commas = ok ? count_commas(csv->text.items) : 0;
    for (const char *end = earlier ? strchr(earlier, '\n') : NULL; ok && end && end[1];) {
        const char *row = end + 1;
        end = strchr(row, '\n');
        ok = add_text(csv, row, strcspn(row, "\n"), p);
        for (size_t k = count_commas(row); ok && k < commas; k++)
            ok = add_text(csv, ",", 1, p);
        ok = ok && add_text(csv, "\n", 1, p);
    }
    return ok;
}

bool stats_csv_add(stats_csv *csv, const scene_desc *scene, tela_sim *sim,
                   const tela_frame_stats *s, double output_ms, problem *p)
{
    char row[512];
    snprintf(row, sizeof row,
             "%u,%.9g,%u,%u,%u,%u,%u,%u,%.3f,%.3f,%.3f,%.3f,%.3f,%u,%u,%.9g,%.9g,%.9g,%.6g,%u,%u",
             s->frame, s->time, s->particles, s->triangles, s->steps, s->cg_iterations, s->contacts,
             s->crossings, s->evaluate_ms, s->solve_ms, s->contact_ms, s->dlod_ms, output_ms,
             s->rejected_steps, s->solves, s->kinetic, s->potential, s->elastic, s->peak_strain,
             s->open_stitches, s->forced_crossings);
    return add_text(csv, row, strlen(row), p) && add_loads(csv, scene, sim, p) &&
           add_text(csv, "\n", 1, p);
}

bool stats_csv_save(const stats_csv *csv, const char *folder, problem *p)
{
    return !csv->text.count || write_file(folder, STATS_FILE, csv->text.items, csv->text.count, p);
}

bool stats_csv_is_in(const char *folder)
{
    char path[PATH_MAX], start[sizeof FIRST_COLUMNS];
    problem ignored;
    FILE *stream = join_path(path, folder, STATS_FILE, &ignored) ? fopen(path, "rb") : NULL;
    if (!stream)
        return false;
    const bool is_ours = fgets(start, sizeof start, stream) && strcmp(start, FIRST_COLUMNS) == 0;
    fclose(stream);
    return is_ours;
}
