// The rows that `tela bench` prints, as a table or as CSV.
#ifndef APP_COMMANDS_BENCH_REPORT_H
#define APP_COMMANDS_BENCH_REPORT_H

#include "sim/tela.h"

typedef struct bench_row {
    tela_operation operation;
    uint32_t particles;
    tela_precision precision;
    tela_run_info run;
    uint32_t samples;
    tela_timing timing;
    double speedup, efficiency; // over the first number of workers
} bench_row;

void bench_print_header(bool csv);
void bench_print_row(const bench_row *row, bool csv);

#endif
