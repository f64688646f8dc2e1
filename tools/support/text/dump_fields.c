#include "tools/support/text/dump_fields.h"

#include "common/base/unsigned.h"

#include <string.h>

#define SHOWN_ALWAYS PRINTED_ALWAYS, 0, 0
#define SHOWN_IF_SET PRINTED_IF_SET, 0, 0
#define SHOWN_OR_NULL PRINTED_OR_NULL, 0, 0
#define SHOWN_WITH(other) PRINTED_WITH, offsetof(agro_entity_t, other), sizeof(((agro_entity_t *)0)->other)
#define SHOWN_NPC PRINTED_NPC, 0, 0
#define SHOWN_NPC_IF_SET PRINTED_NPC_IF_SET, 0, 0
#define SHOWN_NOT_PRINTED PRINTED_NOT, 0, 0

#define IS_SIGNED(value) _Generic((value), int32_t : true, default : false)
#define AS_FIELD(type, name, unit, shown)                                                                              \
    {#name, offsetof(type, name), sizeof(((type *)0)->name), IS_SIGNED(((type *)0)->name), DUMP_##unit, SHOWN_##shown},
#define AS_ENTITY_FIELD(name, unit, shown, from) AS_FIELD(agro_entity_t, name, unit, shown)
#define AS_ENTRY_FIELD(name, unit, shown, from) AS_FIELD(agro_entry_t, name, unit, shown)

const dump_field_t dump_entity_fields[] = {DUMPED_ENTITY(AS_ENTITY_FIELD, SKIP_ROW){0}};
const dump_field_t dump_entry_fields[] = {DUMPED_ENTRY(AS_ENTRY_FIELD){0}};

const char *dump_field_key(const dump_field_t *field)
{
    return field->unit == DUMP_NAME && strcmp(field->name, "template_name") == 0 ? "template" : field->name;
}

int64_t dump_field_number(const dump_field_t *field, const void *holder)
{
    uint64_t bits = unsigned_load((const char *)holder + field->offset, field->bytes);
    return field->is_signed ? (int32_t)bits : (int64_t)bits;
}

const char *dump_field_word(const dump_field_t *field, const void *holder)
{
    switch (field->unit) {
    case DUMP_NAME:
        return *(const char *const *)((const char *)holder + field->offset);
    case DUMP_STATE:
        return agro_state_name((unsigned)dump_field_number(field, holder));
    case DUMP_RANK:
        return agro_rank_name((unsigned)dump_field_number(field, holder));
    case DUMP_REASON:
        return agro_reason_name((unsigned)dump_field_number(field, holder));
    default:
        return NULL;
    }
}

int64_t dump_field_one(const dump_field_t *field)
{
    if (field->unit == DUMP_HUNDREDTHS || field->unit == DUMP_DISTANCE)
        return 100;
    return field->unit == DUMP_MULTIPLIER ? AGRO_TIMES_ONE : 1;
}

bool dump_field_is_none(const dump_field_t *field, const void *holder)
{
    if (field->unit == DUMP_DISTANCE)
        return (uint64_t)dump_field_number(field, holder) == UINT64_MAX;
    bool zero_is_none =
        field->printed == PRINTED_IF_SET || field->printed == PRINTED_NPC_IF_SET || field->printed == PRINTED_OR_NULL;
    return zero_is_none &&
           (field->unit == DUMP_NAME ? !*dump_field_word(field, holder) : !dump_field_number(field, holder));
}
