#include "sim/model/tips.h"

#define TIP_RADIUS 0.005     // m
#define TIP_ANGLE (1.4 * PI) // that the faces round one fill

bool tips_find(model *m)
{
    pool scratch = {0};
    double *angle = POOL_NEW(&scratch, double, m->particle_count);
    double *area = POOL_NEW(&scratch, double, m->particle_count);
    bool *on_border = POOL_NEW(&scratch, bool, m->particle_count);
    m->concentration = POOL_NEW(&m->memory, float, m->particle_count);
    const bool ok = m->concentration && !scratch.failed;
    for (uint32_t side = 0; ok && side < 3 * m->face_count; side++)
        if (m->edges.edges[m->edges.side_edge[side]].count == 1)
            on_border[m->faces[side_start(side)]] = on_border[m->faces[side_end(side)]] = true;
    for (uint32_t corner = 0; ok && corner < 3 * m->face_count; corner++) {
        const face_chart *c = &m->charts[corner / 3];
        const uint32_t i = m->faces[corner], a = side_start(corner) % 3, b = side_end(corner) % 3;
        if (on_border[i]) {
            angle[i] += atan2(1 / (2 * c->area), -c->du[a] * c->du[b] - c->dv[a] * c->dv[b]);
            area[i] = max_d(area[i], c->area);
        }
    }
    for (uint32_t i = 0; ok && i < m->particle_count; i++)
        m->concentration[i] =
            angle[i] > TIP_ANGLE ? (float)sqrt(1 + sqrt(2 * area[i]) / TIP_RADIUS) : 1;
    pool_free(&scratch);
    return ok;
}
