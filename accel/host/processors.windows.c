// Windows has no control groups, and libgomp binds no threads there.
#include "accel/host/processors.h"

#include <math.h>
#include <omp.h>

double cpu_quota(const char *root)
{
    (void)root;
    return INFINITY;
}

void unbind_thread(void)
{
}

uint32_t default_thread_count(void)
{
    return (uint32_t)omp_get_max_threads();
}
