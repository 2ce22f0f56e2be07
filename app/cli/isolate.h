// Tries code that may crash in a child process.
#pragma once

#include <stdbool.h>

// Whether `attempt` returned. Nothing that it changes is seen.
bool survives_in_child(void (*attempt)(const void *), const void *argument);
