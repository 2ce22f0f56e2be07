#include "solver/bench/yardsticks.h"

SIMD_VARIANTS(yardstick_table, yardsticks);

const yardstick_table *yardsticks_for(simd_level simd, bool is_double)
{
    return yardsticks[simd][is_double];
}
