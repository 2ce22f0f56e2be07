// The commands that need no window.
#pragma once

#include "app/cli/options.h"
#include "app/cli/report.h"

bool command_run(const options *o, problem *p);
bool command_sweep(const options *o, problem *p);
bool command_dress(const options *o, problem *p);
bool command_check(const options *o, problem *p);
bool command_scenes(const options *o, problem *p);
bool command_devices(const options *o, problem *p);
bool command_bench(const options *o, problem *p);
