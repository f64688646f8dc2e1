#include "tools/support/text/entity_text.h"

#include "common/base/number.h"
#include "common/base/unsigned.h"
#include "common/base/utf8.h"
#include "tools/support/text/dump_fields.h"

#include <inttypes.h>

/* The digits that a double holds exactly, so that 0.1 prints as 0.1. */
#define JSON_STYLE (JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15))

typedef struct {
    json_t *object;
    uint64_t tick_us;
} fields_t;

static json_t *id_json(uint64_t id)
{
    char text[NUMBER_TEXT_BYTES];
    snprintf(text, sizeof text, "%" PRIu64, id);
    return json_string(text);
}

static void put(fields_t to, const char *key, json_t *value)
{
    json_object_set_new_nocheck(to.object, key, value);
}

/* `one` is what stands for 1 in `value`. */
static void put_number(fields_t to, const char *key, int64_t value, int64_t one)
{
    put(to, key, value % one == 0 ? json_integer(value / one) : json_real((double)value / (double)one));
}

static void put_time(fields_t to, const char *key, uint64_t tick)
{
    put_number(to, key, (int64_t)(tick * to.tick_us), AGRO_SECOND);
}

static fields_t add_row(fields_t to, const char *key)
{
    if (!json_object_get(to.object, key))
        put(to, key, json_array());
    fields_t row = {json_object(), to.tick_us};
    if (json_array_append_new(json_object_get(to.object, key), row.object) != 0)
        row.object = NULL;
    return row;
}

static bool is_printed(const dump_field_t *field, const void *holder, bool player)
{
    if (field->printed == PRINTED_WITH)
        return unsigned_load((const char *)holder + field->with_offset, field->with_bytes);
    if (field->printed == PRINTED_NOT ||
        (player && (field->printed == PRINTED_NPC || field->printed == PRINTED_NPC_IF_SET)))
        return false;
    return field->printed == PRINTED_OR_NULL || !dump_field_is_none(field, holder);
}

static void put_field(fields_t to, const dump_field_t *field, const void *holder, bool player)
{
    const char *key = dump_field_key(field);
    const char *word = dump_field_word(field, holder);
    if (!is_printed(field, holder, player))
        return;
    if (dump_field_is_none(field, holder))
        put(to, key, json_null());
    else if (word)
        put(to, key, json_string(word));
    else if (field->unit == DUMP_ID)
        put(to, key, id_json((uint64_t)dump_field_number(field, holder)));
    else if (field->unit == DUMP_FLAG)
        put(to, key, json_boolean(dump_field_number(field, holder)));
    else if (field->unit == DUMP_TICK)
        put_time(to, key, (uint64_t)dump_field_number(field, holder));
    else
        put_number(to, key, dump_field_number(field, holder), dump_field_one(field));
}

static void put_hates(fields_t to, const agro_entity_t *entity)
{
    put(to, "hates", json_array());
    for (size_t i = 0; i < entity->hates_count; i++) {
        fields_t row = add_row(to, "hates");
        for (const dump_field_t *field = dump_entry_fields; field->name; field++)
            put_field(row, field, entity->hates[i], false);
    }
}

static void put_hated_by(fields_t to, const agro_entity_t *entity)
{
    json_t *hated_by = json_array();
    for (size_t i = 0; i < entity->hated_by_count; i++)
        json_array_append_new(hated_by, id_json(entity->hated_by[i]));
    put(to, "hated_by", hated_by);
}

static void put_cooldowns(fields_t to, const agro_entity_t *entity)
{
    for (size_t i = 0; i < entity->cooldown_count; i++) {
        fields_t row = add_row(to, "cooldowns");
        put(row, "item", id_json(entity->cooldowns[i].item));
        put_time(row, "seconds_left", entity->cooldowns[i].ticks_left);
    }
}

static void put_credit(fields_t to, const agro_entity_t *entity)
{
    for (size_t i = 0; i < entity->credit_count; i++) {
        fields_t row = add_row(to, "credit");
        put(row, "id", id_json(entity->credit[i].id));
        put_number(row, "damage", (int64_t)entity->credit[i].damage, 1);
    }
}

static void put_abilities(fields_t to, const agro_entity_t *entity)
{
    for (size_t i = 0; i < entity->ability_count; i++) {
        fields_t row = add_row(to, "abilities");
        put(row, "name", json_string(entity->abilities[i]->name));
        if (entity->abilities[i]->spent)
            put(row, "spent", json_true());
        else
            put_time(row, "ready_at", entity->abilities[i]->ready_at);
    }
}

static void put_redirects(fields_t to, const agro_entity_t *entity)
{
    for (size_t i = 0; i < entity->redirect_count; i++) {
        fields_t row = add_row(to, "redirects");
        put(row, "to", id_json(entity->redirects[i]->to));
        put_number(row, "percent", entity->redirects[i]->percent, AGRO_PERCENT);
        put_time(row, "until", entity->redirects[i]->until);
    }
}

json_t *entity_json(const agro_entity_t *entity, uint64_t tick_us)
{
    fields_t to = {json_object(), tick_us};
    const dump_field_t *field = dump_entity_fields;
#define PUT_FIELD(...) put_field(to, field++, entity, entity->player);
#define PUT_LIST(name) put_##name(to, entity);
    DUMPED_ENTITY(PUT_FIELD, PUT_LIST)
    return to.object;
}

void entity_print_json(FILE *out, const agro_entity_t *entity, uint64_t tick_us)
{
    json_t *object = entity_json(entity, tick_us);
    json_dumpf(object, out, JSON_STYLE);
    fputc('\n', out);
    json_decref(object);
}

static void print_scalar(FILE *out, const json_t *value)
{
    if (json_is_string(value))
        utf8_print_escaped(out, json_string_value(value));
    else if (json_is_null(value) || json_is_array(value))
        fputs("none", out);
    else
        json_dumpf(value, out, JSON_STYLE);
}

/* A list shows as the first field of each of its rows. */
static void print_line(FILE *out, json_t *object)
{
    const char *key;
    json_t *value;
    const char *gap = "";
    json_object_foreach(object, key, value)
    {
        fprintf(out, "%s%s=", gap, key);
        gap = " ";
        if (json_array_size(value) == 0)
            print_scalar(out, value);
        for (size_t i = 0; i < json_array_size(value); i++) {
            json_t *item = json_array_get(value, i);
            fputs(i ? "," : "", out);
            print_scalar(out, json_is_object(item) ? json_object_iter_value(json_object_iter(item)) : item);
        }
    }
    fputc('\n', out);
}

void entity_print_text(FILE *out, const agro_entity_t *entity, uint64_t tick_us)
{
    json_t *object = entity_json(entity, tick_us);
    print_line(out, object);
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value)
    {
        for (size_t i = 0; json_is_object(json_array_get(value, i)); i++) {
            fprintf(out, "  %s ", key);
            print_line(out, json_array_get(value, i));
        }
    }
    json_decref(object);
}
