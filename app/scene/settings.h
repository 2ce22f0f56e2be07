// A scene as a flat list of texts, by which a run can tell what has changed since it began.
#ifndef APP_SCENE_SETTINGS_H
#define APP_SCENE_SETTINGS_H

#include "app/scene/scene.h"

// Such as "cloths.0.material.bend" and "[5e-06, 5e-06]". Both are one line; a key has no space.
typedef struct scene_setting {
    const char *key, *value;
} scene_setting;

typedef struct setting_list {
    ARRAY(scene_setting) settings; // in the order of the scene reference; no key is repeated
    arena memory;
} setting_list;

// Lists the values in effect, however they were written. Geometry and images stand as checksums of
// their contents, and never as paths. Left out are time.frames and contact.strict, which only say
// where a run stops. Two scenes differ if a key has two values, or is in only one list.
//
// Runs store these lists, so a scene must give the same one in every version. A key that is added
// to the format is therefore listed only where it is not at its default.
//
// On failure there is nothing to free.
bool scene_list_settings(setting_list *list, const scene *s, problem *p);
void setting_list_free(setting_list *list);

#endif
