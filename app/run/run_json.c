#include "app/run/run_json.h"

#include "app/base/names.h"
#include "app/formats/json.h"

#include <inttypes.h>
#include <string.h>

static void put_text(FILE *out, const char *key, const char *text)
{
    fprintf(out, "  \"%s\": ", key);
    json_put_string(out, text);
    fputs(",\n", out);
}

static void put_count(FILE *out, const char *key, uint64_t count)
{
    fprintf(out, "  \"%s\": %" PRIu64 ",\n", key, count);
}

static void put_input(FILE *out, const run_record *r)
{
    put_text(out, "scene", r->scene->name);
    fputs("  \"overrides\": [", out);
    for (size_t i = 0; i < r->request->override_count; i++) {
        fputs(i ? ", " : "", out);
        json_put_string(out, r->request->overrides[i].assignment);
    }
    fprintf(out, "],\n  \"fps\": %.15g,\n", r->scene->settings.fps);
    put_count(out, "frames_requested", r->scene->frames);
}

static void put_phases(FILE *out, const tela_run_info *info)
{
    const char *step = info->whole_step ? "device" : "host";
    fprintf(out,
            "  \"phases\": {\"evaluation\": \"%s\", \"solve\": \"%s\", \"contact\": \"%s\", "
            "\"dlod\": \"host\"},\n",
            step, info->backend == TELA_BACKEND_OPENMP ? "host" : "device", step);
}

static void put_solver(FILE *out, const run_record *r)
{
    put_text(out, "backend", backend_names[r->info.backend]);
    fputs("  \"devices\": [", out);
    for (uint32_t k = 0; k < r->info.device_count; k++) {
        fputs(k ? ", " : "", out);
        json_put_string(out, r->info.device_names[k]);
    }
    fputs("],\n", out);
    put_phases(out, &r->info);
    put_count(out, "threads", r->info.threads);
    put_text(out, "precision", precision_names[r->info.precision]);
    put_text(out, "preconditioner", preconditioner_names[r->info.preconditioner]);
    fprintf(out, "  \"tolerance\": %.15g,\n", r->info.tolerance);
}

bool write_run_json(const char *folder, const run_record *record, problem *p)
{
    whole_file file;
    if (!whole_file_open(&file, folder, RUN_FILE, p))
        return false;
    FILE *out = file.stream;
    const run_tally *t = &record->tally;
    fputs("{\n", out);
    put_text(out, "version", tela_version());
    put_input(out, record);
    put_solver(out, record);
    put_count(out, "frames", t->frames);
    put_count(out, "steps", t->steps);
    put_count(out, "cg_iterations", t->cg_iterations);
    put_count(out, "solves_not_converged", t->solves_not_converged);
    put_count(out, "steps_not_converged", t->steps_not_converged);
    put_count(out, "start_crossings", t->start_crossings);
    put_count(out, "frames_with_crossings", t->frames_with_crossings);
    put_count(out, "transfer_bytes", t->transfer_bytes);
    put_count(out, "transfers", t->transfers);
    put_count(out, "transfers_overlapped", t->transfers_overlapped);
    put_count(out, "launches", t->launches);
    put_count(out, "host_waits", t->host_waits);
    put_text(out, "error", record->error);
    fprintf(out, "  \"setup_s\": %.3f,\n", record->info.setup_ms / 1000);
    fprintf(out, "  \"wall_s\": %.3f\n}\n", (double)t->wall_ms / 1000);
    return whole_file_close(&file, p);
}

// A run that failed may have begun to write one frame more.
uint32_t run_json_last_frame(const char *folder)
{
    static const char key[] = "\n  \"frames\": ";
    char path[PATH_MAX];
    problem ignored;
    byte_array text = {0};
    if (!join_path(path, folder, RUN_FILE, &ignored) || read_file(path, INT_MAX, &text))
        return UINT32_MAX;
    const char *frames = strstr(text.items, key);
    const bool failed = !strstr(text.items, "\n  \"error\": null");
    const uint32_t last =
        frames ? (uint32_t)strtoul(frames + strlen(key), NULL, 10) + failed : UINT32_MAX;
    free(text.items);
    return last;
}
