// What goes into a run's recipe.
#ifndef APP_RUN_INGREDIENTS_H
#define APP_RUN_INGREDIENTS_H

#include "app/io/recipe.h"
#include "app/options.h"

// Adds all that decides what is written, but not where the run stops. Recipes are stored, so an
// option that is added later belongs here only where it is not at its default. The texts last as
// long as `memory`.
bool list_ingredients(recipe *r, const options *o, const scene *s, arena *memory, problem *p);

#endif
