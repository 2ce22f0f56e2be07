// How a worker whose memory is too small for p reaches the entries that the product names.
#ifndef ACCEL_REACH_H
#define ACCEL_REACH_H

typedef enum vector_reach {
    REACH_WINDOW,    // the nearest chunks are prefetched, and the rest is copied on demand
    REACH_WHOLE,     // all of it is prefetched; if it does not fit, as REACH_ON_DEMAND
    REACH_ON_DEMAND, // each entry is copied for the slot that names it
} vector_reach;

#endif
