/* The sentences of "why" about an NPC's patience and abilities. Each prints nothing if there is nothing to tell. */
#ifndef TOOLS_WHY_TEMPER_H
#define TOOLS_WHY_TEMPER_H

#include "tools/why/inquiry.h"

#include <stdio.h>

void temper_print_patience(FILE *out, const inquiry_t *inquiry);
void temper_print_cast(FILE *out, const inquiry_t *inquiry);
void temper_print_abilities(FILE *out, const inquiry_t *inquiry);

#endif
