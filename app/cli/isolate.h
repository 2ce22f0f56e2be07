// Tries code that may crash in a child process.
#pragma once

#include <stdbool.h>

#ifdef _WIN32 // which has no fork, and is built without Assimp
#define survives_in_child NULL
#else
// Whether `attempt` returned. Nothing that it changes is seen.
bool survives_in_child(void (*attempt)(const void *), const void *argument);
#endif
