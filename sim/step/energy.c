#include "sim/step/energy.h"

#include "sim/step/integrator.h"
#include "sim/step/passes.h"
#include "solver/pass.h"

void energy_describe(world *w)
{
    tela_frame_stats *s = &w->stats;
    RUN_ON_SEGMENTS(&w->system, sum_energies, w->model.segment_count, &w->sums);
    MIRROR_FETCH(w->system.mirror, w->sums.energies, w->model.segment_count);
    integrator_stand_still(w);
    forces_measure(&w->forces, w->sums.measured);
    s->elastic = forces_bending_energy(&w->forces);
    s->kinetic = s->potential = s->peak_strain = 0;
    for (uint32_t k = 0; k < w->model.segment_count; k++) {
        s->kinetic += w->sums.energies[k].kinetic;
        s->potential += w->sums.energies[k].potential;
    }
    for (uint32_t k = 0; k < w->model.piece_count; k++) {
        s->elastic += w->sums.measured[k].energy;
        s->peak_strain = max_d(s->peak_strain, w->sums.measured[k].peak_strain);
    }
}
