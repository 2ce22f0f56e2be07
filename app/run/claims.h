// Which files a run will write, and which it must not.
#ifndef APP_RUN_CLAIMS_H
#define APP_RUN_CLAIMS_H

#include "app/io/folder.h"
#include "app/options.h"

// Fills an empty list. Refuses a cloth whose file could not be told from another.
bool list_claims(claim_list *claims, const options *o, const scene *s, problem *p);

// Refuses a scene that reads a file which the run would remove or replace.
bool check_inputs_are_safe(const output_folder *f, const scene *s, problem *p);

#endif
