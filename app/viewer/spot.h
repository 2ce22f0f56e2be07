// Keeps track of a vertex of a cloth while detail numbers its vertices anew.
#ifndef APP_VIEWER_SPOT_H
#define APP_VIEWER_SPOT_H

#include "app/viewer/pick.h"

typedef struct spot {
    tela_id cloth;
    uint32_t vertex; // in the finest mesh, which never changes
} spot;

// The picked vertex or, if detail has changed the cloth since, the one nearest its place. False if
// the pick names nothing in this simulation.
bool spot_from_pick(tela_sim *sim, const pick *what, spot *found);

// Both return false if there is no memory.
bool spot_locate(tela_sim *sim, spot s, double position[3]);
bool spot_present_vertex(tela_sim *sim, spot s, uint32_t *vertex);

#endif
