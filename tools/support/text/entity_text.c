#include "tools/support/text/entity_text.h"

#include "common/base/number.h"
#include "common/base/utf8.h"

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

static void put_timer(fields_t to, const char *key, uint64_t tick)
{
    if (tick)
        put_time(to, key, tick);
}

static void put_id_if_any(fields_t to, const char *key, uint64_t id)
{
    if (id)
        put(to, key, id_json(id));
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

static void put_entry(fields_t to, const agro_entry_t *entry)
{
    put(to, "id", id_json(entry->id));
    put_number(to, "threat", (int64_t)entry->threat, AGRO_POINT);
    put_number(to, "stored_threat", (int64_t)entry->stored_threat, AGRO_POINT);
    put(to, "rank", json_string(agro_rank_name(entry->rank)));
    if (entry->distance != UINT64_MAX)
        put_number(to, "distance", (int64_t)entry->distance, AGRO_UNIT);
    if (entry->threat_needed)
        put_number(to, "threat_needed", (int64_t)entry->threat_needed, AGRO_POINT);
    put_time(to, "listed_at", entry->listed_at);
    put_time(to, "renewed_at", entry->renewed_at);
    put_timer(to, "forgotten_at", entry->forgotten_at);
    put_timer(to, "fixate_until", entry->fixate_until);
    put_timer(to, "taunt_until", entry->taunt_until);
    put_timer(to, "detaunt_until", entry->detaunt_until);
    put_timer(to, "unreachable_until", entry->unreachable_until);
}

static void put_basics(fields_t to, const agro_entity_t *entity)
{
    put(to, "id", id_json(entity->id));
    put(to, "template", json_string(entity->template_name));
    put(to, "state", json_string(agro_state_name(entity->state)));
    put(to, "combat", json_boolean(entity->combat));
    put_number(to, "hp", (int64_t)entity->hp, 1);
    put_number(to, "max_hp", (int64_t)entity->max_hp, 1);
    put_number(to, "x", entity->x, AGRO_UNIT);
    put_number(to, "y", entity->y, AGRO_UNIT);
    put_number(to, "z", entity->z, AGRO_UNIT);
    put(to, "instance", id_json(entity->instance));
    put(to, "target", entity->target ? id_json(entity->target) : json_null());
    put(to, "hates", json_array());
    for (size_t i = 0; i < entity->hates_count; i++)
        put_entry(add_row(to, "hates"), entity->hates[i]);
    json_t *hated_by = json_array();
    for (size_t i = 0; i < entity->hated_by_count; i++)
        json_array_append_new(hated_by, id_json(entity->hated_by[i]));
    put(to, "hated_by", hated_by);
    put(to, "player", json_boolean(entity->player));
    put(to, "faction", json_string(entity->faction));
    put_number(to, "level", entity->level, 1);
    put_number(to, "threat_mult", entity->threat_mult, AGRO_TIMES_ONE);
}

static void put_npc_state(fields_t to, const agro_entity_t *entity)
{
    put_number(to, "speed", entity->speed, AGRO_UNIT);
    put_number(to, "home_x", entity->home_x, AGRO_UNIT);
    put_number(to, "home_y", entity->home_y, AGRO_UNIT);
    put_number(to, "home_z", entity->home_z, AGRO_UNIT);
    if (entity->target && entity->target_reason)
        put(to, "target_reason", json_string(agro_reason_name(entity->target_reason)));
    if (entity->homing_reason)
        put(to, "homing_reason", json_string(agro_reason_name(entity->homing_reason)));
    put_timer(to, "homing_until", entity->homing_until);
    put_timer(to, "respawn_at", entity->respawn_at);
    put_timer(to, "leash_grace_until", entity->leash_grace_until);
    put_timer(to, "gives_up_at", entity->gives_up_at);
}

static void put_effects(fields_t to, const agro_entity_t *entity)
{
    put_id_if_any(to, "owner", entity->owner);
    put_id_if_any(to, "pack", entity->pack);
    if (entity->hidden)
        put(to, "hidden", json_true());
    put_timer(to, "review_at", entity->review_at);
    put_timer(to, "sanctuary_until", entity->sanctuary_until);
    put_timer(to, "immune_until", entity->immune_until);
    put_timer(to, "stun_until", entity->stun_until);
    put_timer(to, "root_until", entity->root_until);
    put_timer(to, "incapacitate_until", entity->incapacitate_until);
    if (entity->fade_until)
        put_number(to, "fade", (int64_t)entity->fade, AGRO_POINT);
    put_timer(to, "fade_until", entity->fade_until);
    put_id_if_any(to, "redirect_to", entity->redirect_to);
    if (entity->redirect_until)
        put_number(to, "redirect_percent", entity->redirect_percent, AGRO_PERCENT);
    put_timer(to, "redirect_until", entity->redirect_until);
    for (size_t i = 0; i < entity->cooldown_count; i++) {
        fields_t row = add_row(to, "cooldowns");
        put(row, "item", id_json(entity->cooldowns[i].item));
        put_time(row, "seconds_left", entity->cooldowns[i].ticks_left);
    }
    put_id_if_any(to, "tap", entity->tap);
    for (size_t i = 0; i < entity->credit_count; i++) {
        fields_t row = add_row(to, "credit");
        put(row, "id", id_json(entity->credit[i].id));
        put_number(row, "damage", (int64_t)entity->credit[i].damage, 1);
    }
}

json_t *entity_json(const agro_entity_t *entity, uint64_t tick_us)
{
    fields_t to = {json_object(), tick_us};
    put_basics(to, entity);
    if (!entity->player)
        put_npc_state(to, entity);
    put_effects(to, entity);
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
