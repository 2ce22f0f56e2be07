// What a user should know of a scene that has just been started.
#pragma once

#include "app/scene/scene_desc.h"

typedef struct finding {
    bool is_warning; // or else the repairs to a cloth
    const char *source;
    char text[768];
} finding;

typedef ARRAY(finding) finding_list;

__attribute__((format(printf, 4, 5))) bool add_warning(finding_list *list, const char *source,
                                                       problem *p, const char *format, ...);

// Warns of crossings, units, seams, a pattern that does not fit, a fabric that is poorly measured,
// and a cache that is far from its mesh. free() the items whatever the result.
bool scene_findings(finding_list *list, const scene_desc *s, tela_sim *sim, problem *p);

typedef struct crossings_text {
    char text[512];
} crossings_text;

// "N crossings, one at [X, Y, Z] between triangle T of 'CLOTH' and ..."
crossings_text describe_crossings(const scene_desc *s, const tela_frame_stats *stats,
                                  uint32_t count);

// "'COLLIDER' passes right through triangle T of 'CLOTH' at [X, Y, Z]"
crossings_text describe_passing(const scene_desc *s, const tela_frame_stats *stats);

// Those at the start, or 0 if the one that is named was left by wrapping a garment. The user could
// not have helped that, and the lead-in is to undo it.
uint32_t crossings_as_given(tela_sim *sim, const tela_frame_stats *start);
