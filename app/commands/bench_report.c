#include "app/commands/bench_report.h"

#include "app/arena.h"
#include "app/names.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct column {
    const char *name;
    int width;    // in the table, as printf takes it; 0 leaves the column to the CSV
    int decimals; // in the table; the CSV has more, unless this is 0
    const char *text;
    double number; // if there is no text; NaN for one that does not apply
} column;

static void print_cell(const column *c, bool csv)
{
    const int width = csv ? 0 : c->width;
    if (c->text && csv && strchr(c->text, ','))
        printf("\"%s\"", c->text);
    else if (c->text)
        printf("%*s", width, c->text);
    else if (isnan(c->number))
        printf("%*s", width, csv ? "" : "-");
    else
        printf("%*.*f", width, csv && c->decimals ? 4 : c->decimals, c->number);
}

static void print_line(const bench_row *r, bool csv, bool names)
{
    const tela_timing *t = &r->timing;
    const double bandwidth = (double)t->traffic / t->median;
    const double stream = t->stream_bandwidth > 0 ? t->stream_bandwidth : NAN;
    const bool solves = r->operation >= TELA_JACOBI_SOLVE;
    const column columns[] = {
        {"operation", -20, .text = operation_names[r->operation]},
        {"particles", 9, .number = r->particles},
        {"precision", -9, .text = precision_names[r->precision]},
        {"backend", -7, .text = backend_names[r->run.backend]},
        {"device", .text = r->run.device},
        {"workers", 7, .number = r->run.threads},
        {"samples", .number = r->samples},
        {"iterations", 10, .number = solves ? (double)t->iterations : NAN},
        {"median_us", 11, 1, .number = 1e6 * t->median},
        {"min_us", 11, 1, .number = 1e6 * t->min},
        {"max_us", 11, 1, .number = 1e6 * t->max},
        {"stddev_us", 9, 1, .number = 1e6 * t->deviation},
        {"working_set_bytes", .number = (double)t->working_set},
        {"traffic_bytes", .number = (double)t->traffic},
        {"gb_per_s", 8, 1, .number = 1e-9 * bandwidth},
        {"stream_gb_per_s", 15, 1, .number = 1e-9 * stream},
        {"stream_fraction", 0, 2, .number = bandwidth / stream},
        {"speedup", 7, 2, .number = r->speedup},
        {"efficiency", 10, 2, .number = r->efficiency},
        {"transfer_bytes", 14, .number = (double)t->transfer_bytes},
        {"dma_commands", 12, .number = (double)t->dma_commands},
    };
    for (const column *c = columns; c < columns + COUNT_OF(columns); c++) {
        if (!csv && !c->width)
            continue;
        if (c > columns)
            putchar(csv ? ',' : ' ');
        print_cell(names ? &(column){.width = c->width, .text = c->name} : c, csv);
    }
    putchar('\n');
    fflush(stdout);
}

void bench_print_header(bool csv)
{
    print_line(&(bench_row){.timing.median = 1}, csv, true);
}

void bench_print_row(const bench_row *row, bool csv)
{
    print_line(row, csv, false);
}
