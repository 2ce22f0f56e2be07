// The commands that need no window. Each returns the exit status.
#ifndef APP_COMMANDS_COMMANDS_H
#define APP_COMMANDS_COMMANDS_H

#include "app/options.h"

int command_run(const options *o);
int command_sweep(const options *o);
int command_check(const options *o);
int command_scenes(const options *o);
int command_devices(const options *o);
int command_bench(const options *o);

#endif
