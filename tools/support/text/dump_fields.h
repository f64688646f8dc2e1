/* The rows of DUMPED_ENTITY and DUMPED_ENTRY (common/model/entity_fields.h) as data, for those who show a dump. */
#ifndef TOOLS_SUPPORT_TEXT_DUMP_FIELDS_H
#define TOOLS_SUPPORT_TEXT_DUMP_FIELDS_H

#include "client/agro.h"
#include "common/model/entity_fields.h"

typedef enum {
    PRINTED_ALWAYS,
    PRINTED_IF_SET,
    PRINTED_OR_NULL,
    PRINTED_WITH,
    PRINTED_NPC,
    PRINTED_NPC_IF_SET,
    PRINTED_NOT,
} dump_printed_t;

typedef struct {
    const char *name; /* NULL ends a table */
    size_t offset, bytes;
    bool is_signed;
    dump_unit_t unit;
    dump_printed_t printed;
    size_t with_offset, with_bytes; /* of the field that PRINTED_WITH looks at */
} dump_field_t;

/* The FIELDs of an agro_entity_t and of an agro_entry_t, which is the `holder` below. */
extern const dump_field_t dump_entity_fields[], dump_entry_fields[];

/* What users see it as, which for `template_name` is `template`. */
const char *dump_field_key(const dump_field_t *field);

/* Of any unit but a name; ids are in two's complement. */
int64_t dump_field_number(const dump_field_t *field, const void *holder);
/* NULL unless it is a name, a state, a rank or a reason. */
const char *dump_field_word(const dump_field_t *field, const void *holder);
/* What stands for 1 in its number. For a tick that is 1. */
int64_t dump_field_one(const dump_field_t *field);

/* Whether it holds the value that stands for none. */
bool dump_field_is_none(const dump_field_t *field, const void *holder);

#endif
