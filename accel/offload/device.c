#include "accel/offload/device.h"

#include <stdio.h>

#define AS_PLACE(id, type, name) PLACE_OF_##id,
#define IS_IN_PLACE(id, type, name) (int)PLACE_OF_##id == (int)BUFFER_##id &&
enum { DEVICE_BUFFERS(AS_PLACE) PLACE_COUNT };
_Static_assert(DEVICE_BUFFERS(IS_IN_PLACE)(int) PLACE_COUNT == (int)DEVICE_BUFFER_COUNT,
               "the kernels' parameters follow the buffers' numbers");

entry_symbol symbol_of(const char *entry, bool is_double)
{
    entry_symbol symbol;
    snprintf(symbol.text, sizeof symbol.text, "tela_%s_%d", entry, is_double ? 8 : 4);
    return symbol;
}

void device_out_of_memory(device *d, const char *code)
{
    set_error(&d->failure,
              "the device is out of memory (%s); use fewer particles, single precision or another "
              "back end",
              code);
}
