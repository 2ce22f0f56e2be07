// What accel/kernels/device/ asks of its compiler, in C. The build sets REAL_BYTES.
#include "tests/accel/cuda/kernels.h"

#include "tests/accel/cuda/fibres.h"

#include <math.h>

#define TOTAL_BYTES 8

#define ENTRY static
#define GLOBAL
#define LOCAL
#define SHARED static
#define GROUP fibre_here.block
#define THREAD fibre_here.thread
#define THREADS fibre_here.threads
#define SYNC() fibres_barrier()

#include "accel/kernels/device/precondition.h"

#define FROM_ARGS(id, type, name) *(void **)args[BUFFER_##id],
#define NUMBER(k) *(const unsigned *)args[DEVICE_BUFFER_COUNT + (k)]
#define AS_CALL(name)                                                                              \
    static void call_##name(void *const *args)                                                     \
    {                                                                                              \
        SYMBOL(tela_##name)                                                                        \
        (DEVICE_BUFFERS(FROM_ARGS) NUMBER(0), NUMBER(1), NUMBER(2), NUMBER(3));                    \
    }
DEVICE_ENTRIES(AS_CALL)

#define QUOTE(word) #word
#define QUOTE_EXPANDED(word) QUOTE(word)
#define AS_HOST_KERNEL(name) {QUOTE_EXPANDED(SYMBOL(tela_##name)), call_##name},

const host_kernel SYMBOL(host_kernels)[] = {DEVICE_ENTRIES(AS_HOST_KERNEL){0}};
