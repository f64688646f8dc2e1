/* An entity of a dump, as JSON and as text. Both are in the units of scenario files, with ids as strings. */
#ifndef TOOLS_SUPPORT_TEXT_ENTITY_TEXT_H
#define TOOLS_SUPPORT_TEXT_ENTITY_TEXT_H

#include "client/agro.h"

#include <jansson.h>
#include <stdio.h>

/* The caller calls json_decref. */
json_t *entity_json(const agro_entity_t *entity, uint64_t tick_us);

/* One line of JSON. */
void entity_print_json(FILE *out, const agro_entity_t *entity, uint64_t tick_us);

/* A line of key=value, and an indented one for each entry, cooldown and credit. */
void entity_print_text(FILE *out, const agro_entity_t *entity, uint64_t tick_us);

#endif
