// Prints the problems and warnings that the library returns.
#pragma once

#include "app/tela_io.h"

enum { EXIT_DONE = 0, EXIT_RUN_FAILED = 1, EXIT_BAD_INPUT = 2 };

// Prints the text on stderr, unless that has been done, and returns the exit status.
int problem_report(problem *p);

// scene_start, with a warning if a GPU was passed over.
tela_sim *start_and_warn(const scene_desc *s, problem *p);

// Prints scene_findings: the warnings on stderr, and the repairs on `out` unless it is NULL.
bool report_findings(FILE *out, const scene_desc *s, tela_sim *sim, problem *p);

// Likewise the warnings at the end of the lead-in.
bool report_fitting(const scene_desc *s, tela_sim *sim, problem *p);
