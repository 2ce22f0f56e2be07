#include <stdio.h>
#include <stdlib.h>
#define KNOB(name, value)                                                                          \
    (__extension__({                                                                               \
        static double k_ = -12345;                                                                 \
        if (k_ == -12345) {                                                                        \
            const char *e_ = getenv(#name);                                                        \
            k_ = e_ ? atof(e_) : (value);                                                          \
        }                                                                                          \
        k_;                                                                                        \
    }))
