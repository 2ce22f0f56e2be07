// A linear system as Matrix Market files, for other solvers to read.
#ifndef APP_IO_MATRIX_MARKET_H
#define APP_IO_MATRIX_MARKET_H

#include "app/problem.h"
#include "sim/tela.h"

// Writes A.mtx, b.mtx and S.mtx.
bool write_system(const char *folder, const tela_system_view *system, problem *p);

#endif
