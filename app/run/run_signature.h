// A run's signature: the scene keys and options that decide what it writes. It is stored, and
// compared on resuming.
#pragma once

#include "app/cli/options.h"
#include "app/scene/settings.h"

// The texts belong to someone else; free() the items.
typedef setting_list run_signature;

void signature_pack(packer *out, const run_signature *r);

// False if there is no memory.
bool signature_unpack(unpacker *in, run_signature *r);

// Whether its run began when the presets were linear. It must then go on with those.
bool signature_has_released_presets(const run_signature *r);

// "KEY was A and is now B, ...", or "" if the two agree.
typedef struct signature_changes {
    char text[1200];
} signature_changes;

// Leaves out those that act only after `time`, which may be infinite.
signature_changes signature_compare(const run_signature *then, const run_signature *now,
                                    double time);

// Adds all that decides what is written, but not where the run stops. Signatures are stored, so an
// option that is added later belongs here only where it is not at its default. The texts last as
// long as `memory`.
bool signature_make(run_signature *r, const options *o, const scene_desc *s, arena *memory,
                    problem *p);
