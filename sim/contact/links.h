// Adds springs to the linear system. A spring couples all four of its particles, and those that are
// not neighbours in the mesh get blocks in the system's link part, one for each pair of particles.
#ifndef SIM_CONTACT_LINKS_H
#define SIM_CONTACT_LINKS_H

#include "sim/contact/spring.h"

typedef struct links {
    struct chunk_links *chunks;
    uint32_t chunk_count;
    pool memory;
} links;

// These are false if there is no memory.
bool links_build(links *l, const trial *t);
void links_free(links *l);

void links_begin(links *l);
// The springs must stay where they are until links_assemble.
bool links_add(links *l, const spring_list *springs);
bool links_assemble(links *l, const trial *t);

#endif
