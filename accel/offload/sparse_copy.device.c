#include "accel/offload/sparse_copy.h"

PASS(copy_sparse)
{
    sparse_packet *p = CONTEXT(sparse_packet);
    FOR_EACH (k, span_of(GROUP, CHUNK, p->count)) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the host knows it only as a number
        GLOBAL char *in_array = (GLOBAL char *)p->array + (size_t)packet_numbers(p)[k] * p->size;
        GLOBAL char *from = p->is_fetch ? in_array : packet_item(p, k);
        GLOBAL char *to = p->is_fetch ? packet_item(p, k) : in_array;
        for (uint32_t byte = 0; byte < p->size; byte++)
            to[byte] = from[byte];
    }
}
