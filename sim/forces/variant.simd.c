// The table of one variant's passes.
#include "accel/host/wide.h"
#include "sim/forces/passes.h"

#define AS_PROTOTYPE(name) PASS(VARIANT_OF(name));
#define AS_VARIANT(name) VARIANT_OF(name),

FORCE_PASSES(AS_PROTOTYPE)
const force_kernels VARIANT_OF(force_passes) = {FORCE_PASSES(AS_VARIANT)};
