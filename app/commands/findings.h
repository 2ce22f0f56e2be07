// What `check` and `run` both tell of a scene that has just been started.
#ifndef APP_COMMANDS_FINDINGS_H
#define APP_COMMANDS_FINDINGS_H

#include "app/scene/scene.h"

#include <stdio.h>

// One line to `out`, unless it is NULL, for each cloth that was repaired. Warnings go to stderr: of
// crossings, units, seams, a pattern that does not fit, and a cache that is far from its mesh.
bool report_findings(FILE *out, const scene *s, tela_sim *sim, problem *p);

// "N crossings, one at [X, Y, Z]"
typedef struct crossings_text {
    char text[128];
} crossings_text;

crossings_text describe_crossings(const tela_frame_stats *stats);

#endif
