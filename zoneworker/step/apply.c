#include "zoneworker/batches.h"

#include "common/base/random.h"
#include "zoneworker/rules/rules.h"
#include "zoneworker/tables/lists.h"

/* How far ahead each step runs: an entity's row number, then its row, then its list, then one entry. */
enum { AHEAD_INDEX = 32, AHEAD_ROW = 24, AHEAD_LIST = 12, AHEAD_ENTRY = 5, SAMPLE_EVERY = 32, AUDIENCE_RUN_MAX = 64 };

static inline void fetch_index(const world_t *world, slot_t slot)
{
    prefetch(&world->row_of.at[slot]);
}

/* For slot 0 this is just some row. */
static inline const entity_t *row_in(const world_t *world, slot_t slot)
{
    return (const entity_t *)world->arena.regions[REGION_ROWS].at + world->row_of.at[slot];
}

static inline void fetch_block(const world_t *world, block_t block, size_t offset)
{
    prefetch(world->arena.regions[REGION_POOL].at + block_offset(block) + offset);
}

static inline void fetch_row(const world_t *world, slot_t slot, slot_t other, bool whole)
{
    prefetch(row_in(world, slot));
    if (whole)
        prefetch(&row_in(world, slot)->max_hp);
    prefetch(&world->views[other]);
}

/* Its slots, and up to that many entries. */
static inline void fetch_list(const world_t *world, const entity_t *entity, size_t entries)
{
    size_t first = hates_entries_offset(entity->hates);
    fetch_block(world, entity->hates, 0);
    for (size_t offset = LINE_BYTES;
         offset < first + MIN(entity->hate_count, entries) * sizeof(entry_t) && offset < 2048; offset += LINE_BYTES)
        fetch_block(world, entity->hates, offset);
}

static inline void fetch_entry(const world_t *world, const entity_t *entity, slot_t other)
{
    arena_prefetch_write(&world->arena, REGION_POOL, block_offset(entity->hates));
    if (entity->hate_count <= 8)
        prefetch(&hates_of(world, entity).entries[hates_find(world, entity, other)]);
}

/* What a change of its lists notes about a row. */
static inline void fetch_for_edit(const world_t *world, row_t row)
{
    rowset_prefetch(&world->unpublished, row);
    rowset_prefetch(&world->touched, row);
    rowset_prefetch(&world->awake, row);
    rowset_prefetch(&world->near.stale_idle, row);
    prefetch(&world->cleared.at[row]);
    arena_prefetch_write(&world->arena, REGION_ROWS, row * sizeof(entity_t));
}

static inline void fetch_for_sweep(const world_t *world, slot_t slot)
{
    if (world->preserve)
        world->foresee(world->preserve_context, world->row_of.at[slot]);
}

/* Keeps an even sample of where the work is, from which the coordinator places the cuts. */
static void note_load(world_t *world, const entity_t *entity)
{
    zone_control_t *own = world->arena.supply.own;
    uint64_t seen = own->sample_count++;
    uint64_t at = seen < LOAD_SAMPLES ? seen : random_mix(seen + world->now) % (seen + 1);
    if (at < LOAD_SAMPLES)
        own->samples[at] = entity_place(entity);
    supply_progress(&world->arena.supply);
}

/* Which items are sampled moves from tick to tick, so that short batches count too. */
static inline bool is_sampled(const world_t *world, size_t i)
{
    return (i + world->now * UINT64_C(13)) % SAMPLE_EVERY == 0;
}

/* A spawn's slot has no row yet, and its row number may be that of an earlier holder. */
static inline bool has_row(const command_t *command)
{
    return !command->refused && command->op != OP_SPAWN;
}

static inline void fetch_for_command(const world_t *world, const command_t *command)
{
    fetch_row(world, command->slot, command->other, command->op != OP_DAMAGE && command->op != OP_MOVE);
    arena_prefetch_write(&world->arena, REGION_ROWS, world->row_of.at[command->slot] * sizeof(entity_t));
}

static inline void fetch_for_act(const world_t *world, const command_t *commands, size_t left)
{
    if (left > AHEAD_LIST && has_row(&commands[AHEAD_LIST])) {
        const entity_t *target = row_in(world, commands[AHEAD_LIST].slot);
        fetch_block(world, commands[AHEAD_LIST].op == OP_DAMAGE ? target->hates : target->haters, 0);
    }
    if (left <= AHEAD_ENTRY || !has_row(&commands[AHEAD_ENTRY]))
        return;
    const entity_t *target = row_in(world, commands[AHEAD_ENTRY].slot);
    if (commands[AHEAD_ENTRY].op == OP_DAMAGE) {
        fetch_entry(world, target, commands[AHEAD_ENTRY].other);
        return;
    }
    for (uint32_t i = 0; i < MIN(target->hater_count, 8); i++)
        prefetch(&world->zone_of[haters_of(world, target)[i]]);
}

void batch_commands(world_t *world, const command_t *commands, size_t count, unsigned group)
{
    for (size_t i = 0; i < count; i++) {
        if (i + AHEAD_INDEX < count)
            fetch_index(world, commands[i + AHEAD_INDEX].slot);
        if (i + AHEAD_ROW < count && has_row(&commands[i + AHEAD_ROW]))
            fetch_for_command(world, &commands[i + AHEAD_ROW]);
        if (i + AHEAD_LIST < count && has_row(&commands[i + AHEAD_LIST]))
            fetch_for_sweep(world, commands[i + AHEAD_LIST].slot);
        if (group == GROUP_ACT)
            fetch_for_act(world, commands + i, count - i);
        rules_command(world, &commands[i]);
        if (is_sampled(world, i) && !commands[i].refused)
            note_load(world, row_in(world, commands[i].slot));
    }
}

static inline bool has_one_receiver(const message_t *message)
{
    return message->to && !message->audience;
}

/* Whose entry the message is about. */
static inline slot_t subject_of(const message_t *message)
{
    return message->subject ? message->subject : message->from;
}

/* Takes the run of messages that share the first one's audience, and returns its length. Each receiver gets them all at
 * once, while its list is in the cache; only the order at one receiver matters. */
static size_t deliver_to_audience(world_t *world, const message_t *messages, size_t left, const slot_t *audiences)
{
    const slot_t *audience = audiences + messages->to;
    size_t run = 1;
    while (run < MIN(left, AUDIENCE_RUN_MAX) && messages[run].audience && messages[run].to == messages->to)
        run++;
    for (size_t i = 0, count = messages->audience; i < count; i++) {
        if (i + AHEAD_LIST < count)
            fetch_row(world, audience[i + AHEAD_LIST], 0, false);
        if (i + AHEAD_ENTRY < count)
            fetch_list(world, row_in(world, audience[i + AHEAD_ENTRY]), run);
        const entity_t *receiver = world_entity_in(world, audience[i]);
        for (size_t k = 0; k < run; k++)
            rules_receive(world, receiver, &messages[k]);
        for (size_t k = 0; k < run; k++) {
            if (is_sampled(world, i * run + k))
                note_load(world, receiver);
        }
    }
    return run;
}

static inline void fetch_for_message(const world_t *world, const message_t *messages, size_t left)
{
    if (left > AHEAD_INDEX && has_one_receiver(&messages[AHEAD_INDEX]))
        fetch_index(world, messages[AHEAD_INDEX].to);
    if (left > AHEAD_ROW && has_one_receiver(&messages[AHEAD_ROW]))
        fetch_row(world, messages[AHEAD_ROW].to, subject_of(&messages[AHEAD_ROW]),
                  messages[AHEAD_ROW].kind != MESSAGE_HELPED);
    if (left > AHEAD_LIST && has_one_receiver(&messages[AHEAD_LIST])) {
        const entity_t *receiver = row_in(world, messages[AHEAD_LIST].to);
        fetch_for_sweep(world, messages[AHEAD_LIST].to);
        if (messages[AHEAD_LIST].kind <= MESSAGE_DROP)
            fetch_for_edit(world, entity_row(world, receiver));
        fetch_block(world, messages[AHEAD_LIST].kind <= MESSAGE_UNLINK ? receiver->haters : receiver->hates, 0);
    }
    if (left > AHEAD_ENTRY && has_one_receiver(&messages[AHEAD_ENTRY]) && messages[AHEAD_ENTRY].kind > MESSAGE_UNLINK)
        fetch_entry(world, row_in(world, messages[AHEAD_ENTRY].to), subject_of(&messages[AHEAD_ENTRY]));
}

void batch_messages(world_t *world, const mailbag_t *inbox)
{
    for (size_t i = 0, count = inbox->messages.count; i < count; i++) {
        const message_t *message = &inbox->messages.at[i];
        fetch_for_message(world, message, count - i);
        if (message->audience) {
            i += deliver_to_audience(world, message, count - i, inbox->audiences.at) - 1;
        } else if (message->to) {
            rules_receive(world, world_entity_in(world, message->to), message);
            if (is_sampled(world, i))
                note_load(world, row_in(world, message->to));
        } else {
            rules_hear(world, message);
            supply_progress(&world->arena.supply);
        }
    }
}

/* `with_list` has a bit for each of the last rows to pass the first step, with the newest lowest. */
static inline void fetch_for_thought(const world_t *world, const row_t *rows, size_t left, uint32_t *with_list)
{
    *with_list <<= 1;
    if (left > AHEAD_LIST) {
        const entity_t *entity = world_entity(world, rows[AHEAD_LIST]);
        *with_list |= rules_thought_needs_list(world, entity);
        if (*with_list & 1)
            fetch_list(world, entity, 7);
        prefetch(&world->views[entity->target]);
        prefetch(&world->watched.at[rows[AHEAD_LIST]]);
        prefetch(&world->thoughts.due.at[rows[AHEAD_LIST]]);
    }
    if (*with_list >> (AHEAD_LIST - AHEAD_ENTRY) & 1) {
        hates_t hates = hates_of(world, world_entity(world, rows[AHEAD_ENTRY]));
        for (uint32_t i = 0; i < MIN(hates.count, 8); i++)
            prefetch(&world->views[hates.slots[i]]);
    }
}

void batch_thoughts(world_t *world, const rows_t *rows)
{
    uint32_t with_list = 0;
    for (size_t i = 0; i < rows->count; i++) {
        row_t row = rows->at[i];
        const entity_t *entity = world_entity(world, row);
        world_prefetch_row(world, rows, i);
        fetch_for_thought(world, rows->at + i, rows->count - i, &with_list);
        wheel_set(&world->thoughts, row, world->now, rules_think(world, entity));
        entity_watch(world, entity, entity->target);
        if (is_sampled(world, i))
            note_load(world, entity);
    }
}

/* One that no edit has touched can only have moved, which takes half of its row. */
void batch_views(world_t *world, const rows_t *rows, stirs_t *stirs)
{
    for (size_t i = 0; i < rows->count; i++) {
        if (i + AHEAD_INDEX < rows->count) {
            row_t row = rows->at[i + AHEAD_INDEX];
            prefetch(world_entity(world, row));
            if (rowset_has(&world->touched, row))
                prefetch(&world_entity(world, row)->max_hp);
        }
        if (i + AHEAD_LIST < rows->count)
            prefetch(&world->views[world_entity(world, rows->at[i + AHEAD_LIST])->slot]);
        const entity_t *entity = world_entity(world, rows->at[i]);
        bool changed = rowset_has(&world->touched, rows->at[i]) ? entity_publish(world, entity)
                                                                : entity_publish_position(world, entity);
        if (changed && entity->hater_count)
            stirs_add(stirs, world, entity->slot);
    }
}
