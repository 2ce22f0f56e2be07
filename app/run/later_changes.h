// Which changes to a scene leave its motion the same up to some time.
#pragma once

#include "app/scene/settings.h"

// Of a setting that differs: whether it is one of some keys that give the same values up to `time`,
// or a cut or a pin's release or start that is no earlier in either list.
bool acts_only_after(const setting_list *then, const setting_list *now, const char *key,
                     double time);
