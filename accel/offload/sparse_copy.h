// Moves chosen items between an array and a packet, which then crosses the bus in one piece.
#pragma once

#include "accel/portable.h"

// It is followed by the items' numbers, and then by the items.
typedef GLOBAL struct sparse_packet {
    uint64_t array; // its address on the device
    uint32_t count, size;
    uint32_t is_fetch;
} sparse_packet;

INLINE GLOBAL uint32_t *packet_numbers(sparse_packet *p)
{
    return (GLOBAL uint32_t *)(p + 1);
}

INLINE GLOBAL char *packet_item(sparse_packet *p, size_t k)
{
    return (GLOBAL char *)(packet_numbers(p) + p->count) + k * p->size;
}
