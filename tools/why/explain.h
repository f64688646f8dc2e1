/* Says in plain words why an entity is in combat, and why an NPC fights whom it does. */
#ifndef TOOLS_WHY_EXPLAIN_H
#define TOOLS_WHY_EXPLAIN_H

#include "tools/why/inquiry.h"

#include <stdio.h>

/* For a complete inquiry that found its subject. Paragraphs are parted by empty lines, and a list's rows are indented.
 * Each list shows at most `rows_max` rows and the target, and counts the rest. */
void explain(FILE *out, const inquiry_t *inquiry, size_t rows_max);

#endif
