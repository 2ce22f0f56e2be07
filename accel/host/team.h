// Parallel loops by work stealing, on OpenMP threads that stay awake for a whole frame.
//
// One thread leads: it runs ordinary sequential code and calls team_for. The others wait for items.
// A loop ends when its items are done, whoever did them, so a thread that the system has put to
// sleep holds nobody up, as it would at a barrier. Results must not depend on who runs an item.
// For the same reason the threads are not bound to processors.
#pragma once

#include <stdint.h>

typedef struct team team;
typedef void team_task(void *context, uint32_t item);

// NULL if there is no memory, or no room for so many threads.
team *team_create(uint32_t size);
void team_destroy(team *t);
uint32_t team_size(const team *t);

// Calls `lead` on this thread with the team awake.
void team_run(team *t, void (*lead)(void *context), void *context);

// Runs task(context, 0 .. count - 1) and waits. With no team, or outside team_run, the caller
// does it all.
void team_for(team *t, uint32_t count, team_task *task, void *context);

// A monotonic clock, for statistics only.
double clock_ms(void);
