/* Prefetching. The cost of the loops that feed the rules is cache misses, so each fetches, in steps, what later items
 * will need. Everything here is a guess, and changes no result. */
#ifndef ZONEWORKER_STEP_FETCH_H
#define ZONEWORKER_STEP_FETCH_H

#include "zoneworker/rules/patience.h"
#include "zoneworker/rules/review.h"
#include "zoneworker/state/list_layout.h"
#include "zoneworker/step/step.h"

/* A prefetch waits until its page's address is known, and only those that stand close together wait at once. So where
 * an item needs few lines, they are fetched for a burst of items. More at a time would overflow the processor's queue.
 */
enum { FETCH_BURST = 4 };

/* How far ahead each step runs: an entity's row number, then its row, then its list, then one entry. */
enum { AHEAD_INDEX = 32, AHEAD_ROW = 24, AHEAD_LIST = 12, AHEAD_ENTRY = 4 };

static inline void fetch_index(const tables_t *tables, slot_t slot)
{
    prefetch(&tables->row_of.at[slot]);
}

/* For slot 0 this is just some row. */
static inline const entity_t *row_in(const tables_t *tables, slot_t slot)
{
    return (const entity_t *)tables->arena.regions[REGION_ROWS].at + tables->row_of.at[slot];
}

static inline void fetch_block(const tables_t *tables, block_t block, size_t offset)
{
    prefetch(tables->arena.regions[REGION_POOL].at + block_offset(block) + offset);
}

/* The zone may have no such row, or none at all. */
static inline void fetch_row(const tables_t *tables, slot_t slot, size_t offset)
{
    prefetch_offset(tables->arena.regions[REGION_ROWS].at, tables->row_of.at[slot] * sizeof(entity_t) + offset);
}

/* With the second half of the row if `whole`; as a choice of address, that is no branch to guess. */
static inline void fetch_parties(const tables_t *tables, slot_t slot, slot_t other, bool whole)
{
    fetch_row(tables, slot, 0);
    fetch_row(tables, slot, whole * (size_t)LINE_BYTES);
    prefetch(&tables->zone.views[other]);
}

/* A list that is about to start changes the whole row. */
static inline void fetch_list_or_row(const tables_t *tables, const entity_t *entity, block_t list)
{
    const uint8_t *start = tables->arena.regions[REGION_POOL].at + block_offset(list);
    prefetch(list ? start : (const uint8_t *)&entity->max_hp);
}

/* Its slots, and up to that many entries. */
static inline void fetch_list(const tables_t *tables, const entity_t *entity, size_t entries)
{
    size_t first = hates_entries_offset(entity->hates);
    fetch_block(tables, entity->hates, 0);
    for (size_t offset = LINE_BYTES;
         offset < first + MIN(entity->hate_count, entries) * sizeof(entry_t) && offset < 2048; offset += LINE_BYTES)
        fetch_block(tables, entity->hates, offset);
}

/* The start of a list, which has room for 5 entries; and then their views. */
static inline void fetch_short_list(const tables_t *tables, block_t list)
{
    for (size_t line = 0; line < 3; line++)
        fetch_block(tables, list, line * LINE_BYTES);
}

static inline void fetch_listed(const tables_t *tables, const entity_t *entity)
{
    const slot_t *slots = hates_of(&tables->zone, entity).slots;
#pragma GCC unroll 5
    for (uint32_t i = 0; i < 5; i++)
        prefetch(&tables->zone.views[slots[MIN(i, entity->hate_count - 1U)]]);
}

static inline void fetch_entry(const tables_t *tables, const entity_t *entity, slot_t other)
{
    arena_prefetch_write(&tables->arena, REGION_POOL, block_offset(entity->hates));
    if (entity->hate_count <= 8)
        prefetch(&hates_of(&tables->zone, entity).entries[hates_find(&tables->zone, entity, other)]);
}

static inline void fetch_for_sweep(const tables_t *tables, slot_t slot)
{
    if (tables->before_edit.preserve)
        tables->before_edit.prefetch(tables->before_edit.context, tables->row_of.at[slot]);
}

/* A spawn's slot has no row yet, and its row number may be that of an earlier holder. */
static inline bool has_row(const routed_command_t *command)
{
    return !command->refused && command->op != OP_SPAWN && command->op != OP_OPEN;
}

/* As far as the state of walks and legs. */
static inline void fetch_rare(const tables_t *tables, const entity_t *entity)
{
    size_t bytes = entity->rare ? MIN(block_bytes(entity->rare), offsetof(rare_t, leg_since)) : 0;
    for (size_t offset = 0; offset < bytes; offset += LINE_BYTES)
        fetch_block(tables, entity->rare, offset);
}

/* A blow tries its patience, and these are the two steps to its clocks. */
static inline void fetch_for_patience(const tables_t *tables, const entity_t *target)
{
    if (!has_patience(entity_template(&tables->zone, target)))
        return;
    prefetch(&target->rare);
    prefetch(&tables->zone.views[target->target]);
}

static inline void fetch_clocks(const tables_t *tables, const entity_t *target)
{
    if (!has_patience(entity_template(&tables->zone, target)) || !target->rare)
        return;
    fetch_block(tables, target->rare, offsetof(rare_t, patience_clock));
    fetch_block(tables, target->rare, offsetof(rare_t, hurt_at));
    arena_prefetch_write(&tables->arena, REGION_POOL, block_offset(target->rare));
}

static inline bool may_kill(const routed_command_t *command, const entity_t *target)
{
    return (command->op == OP_DAMAGE) & (command->amount >= target->hp);
}

static inline void fetch_for_death(const tables_t *tables, const entity_t *target)
{
    prefetch(&target->max_hp);
    fetch_short_list(tables, target->hates);
    fetch_block(tables, target->haters, 0);
}

static inline void fetch_for_act(const tables_t *tables, const routed_command_t *commands)
{
    const routed_command_t *last = &commands[AHEAD_ROW];
    fetch_parties(tables, last->slot, last->other, last->op != OP_DAMAGE);
    if (!commands[AHEAD_LIST].refused) {
        const entity_t *target = row_in(tables, commands[AHEAD_LIST].slot);
        fetch_list_or_row(tables, target, commands[AHEAD_LIST].op == OP_DAMAGE ? target->hates : target->haters);
        fetch_for_patience(tables, target);
        if (may_kill(&commands[AHEAD_LIST], target))
            fetch_for_death(tables, target);
    }
    if (commands[AHEAD_ENTRY].refused)
        return;
    const entity_t *target = row_in(tables, commands[AHEAD_ENTRY].slot);
    if (commands[AHEAD_ENTRY].op != OP_DAMAGE) {
        fetch_block(tables, target->haters, POOL_UNIT_BYTES - 1);
        return;
    }
    fetch_entry(tables, target, commands[AHEAD_ENTRY].other);
    fetch_clocks(tables, target);
    if (may_kill(&commands[AHEAD_ENTRY], target) && target->hate_count)
        fetch_listed(tables, target);
}

STATIC_ALWAYS_INLINE void fetch_for_command(const tables_t *tables, const routed_command_t *commands, unsigned group)
{
    fetch_index(tables, commands[AHEAD_INDEX].slot);
    if (group == GROUP_ACT)
        fetch_for_act(tables, commands);
    else if (commands[AHEAD_ROW].op == OP_MOVE)
        fetch_row(tables, commands[AHEAD_ROW].slot, 0);
    else
        fetch_parties(tables, commands[AHEAD_ROW].slot, commands[AHEAD_ROW].other, true);
    if (tables->before_edit.preserve && has_row(&commands[AHEAD_LIST]))
        fetch_for_sweep(tables, commands[AHEAD_LIST].slot);
}

/* For a loop that is at commands[i]. */
STATIC_ALWAYS_INLINE void fetch_for_commands(const tables_t *tables, const routed_command_t *commands, size_t i,
                                             size_t count, unsigned group)
{
    if (i % FETCH_BURST || i + FETCH_BURST + AHEAD_INDEX > count)
        return;
    for (size_t k = 0; k < FETCH_BURST; k++)
        fetch_for_command(tables, commands + i + k, group);
}

/* Those that seldom need the second half of a row. */
enum {
    SLIGHT_MESSAGES =
        1 << MESSAGE_HELPED | 1 << MESSAGE_SWING | 1 << MESSAGE_ATTACKED | 1 << MESSAGE_LINK | 1 << MESSAGE_UNLINK
};

/* 0 unless it has just one. */
static inline slot_t receiver_of(const message_t *message)
{
    return message->to * !message->audience;
}

/* Whose entry the message is about. */
static inline slot_t subject_of(const message_t *message)
{
    return message->subject + message->from * !message->subject;
}

static inline void fetch_for_message(const tables_t *tables, const message_t *messages)
{
    fetch_index(tables, receiver_of(&messages[AHEAD_INDEX]));
    const message_t *last = &messages[AHEAD_ROW];
    fetch_parties(tables, receiver_of(last), subject_of(last) * (last->kind > MESSAGE_UNLINK),
                  !(SLIGHT_MESSAGES >> last->kind & 1));
    if (receiver_of(&messages[AHEAD_LIST])) {
        const entity_t *receiver = row_in(tables, messages[AHEAD_LIST].to);
        fetch_for_sweep(tables, messages[AHEAD_LIST].to);
        if (messages[AHEAD_LIST].kind == MESSAGE_LINK)
            prefetch(&tables->changes.left_lists.at[entity_row(tables, receiver)]);
        fetch_list_or_row(tables, receiver,
                          messages[AHEAD_LIST].kind <= MESSAGE_UNLINK ? receiver->haters : receiver->hates);
    }
    if (receiver_of(&messages[AHEAD_ENTRY]) && messages[AHEAD_ENTRY].kind > MESSAGE_UNLINK)
        fetch_entry(tables, row_in(tables, messages[AHEAD_ENTRY].to), subject_of(&messages[AHEAD_ENTRY]));
}

static inline void fetch_for_messages(const tables_t *tables, const message_t *messages, size_t i, size_t count)
{
    if (i % FETCH_BURST || i + FETCH_BURST + AHEAD_INDEX > count)
        return;
    for (size_t k = 0; k < FETCH_BURST; k++)
        fetch_for_message(tables, messages + i + k);
}

/* Each of the audience is about to get `run` messages. */
static inline void fetch_for_audience(const tables_t *tables, const slot_t *audience, size_t left, size_t run)
{
    if (left > AHEAD_LIST)
        fetch_row(tables, audience[AHEAD_LIST], 0);
    if (left > AHEAD_ENTRY)
        fetch_list(tables, row_in(tables, audience[AHEAD_ENTRY]), run);
}

static inline void fetch_for_pursuit(const tables_t *tables, const rows_t *rows, size_t i)
{
    if (i + AHEAD_ROW >= rows->count)
        return;
    const entity_t *sooner = tables_row(tables, rows->at[i + AHEAD_LIST]);
    tables_prefetch_row(tables, rows, i);
    prefetch(&tables->zone.views[sooner->target]);
}

/* Whether a thought looks at all who are on its list. Like the next, it has no branch to guess. */
static inline bool weighs_everyone(const zone_t *zone, const entity_t *entity)
{
    bool reviews = (zone->now - entity->since) % entity_template(zone, entity)->retarget_every == 0;
    bool chooses = !(entity->target | (entity->flags & IS_PLAYER)) | ((entity->flags & HAS_MARKS) != 0);
    return (reviews | chooses) & (entity->hate_count != 0);
}

static inline bool may_swing(const zone_t *zone, const entity_t *entity)
{
    return zone->terrains ? entity->swing_at == zone->now : entity->swing_at <= zone->now;
}

static inline void fetch_polygon(const standing_t *standing)
{
    if (!standing->ground || standing->polygon == GROUND_NONE)
        return;
    const corner_t *first = ground_corners(standing->ground) + standing->first_corner;
    prefetch(&ground_polygons(standing->ground)[standing->polygon]);
    prefetch(first);
    prefetch(first + 2);
    prefetch(first + 4);
}

/* Where an NPC and its target last stood, and then that part of the map. */
static inline void fetch_ground(const step_t *step, const row_t *rows)
{
    const standing_t *standings = step->terrains.standings.at;
    const entity_t *later = tables_row(&step->tables, rows[AHEAD_LIST]);
    const entity_t *sooner = tables_row(&step->tables, rows[AHEAD_ENTRY]);
    prefetch(&standings[later->slot]);
    prefetch(&standings[later->target]);
    fetch_polygon(&standings[sooner->slot]);
    if (standings[sooner->target].polygon != standings[sooner->slot].polygon)
        fetch_polygon(&standings[sooner->target]);
}

static inline void fetch_abilities(const tables_t *tables, const entity_t *npc)
{
    fetch_block(tables, RARE(&tables->zone, npc, ability_timers.block), 0);
    if (!(npc->flags & IS_CASTING))
        return;
    directory_prefetch(&tables->directory, RARE(&tables->zone, npc, cast_pick));
    fetch_block(tables, npc->hates, 0);
}

/* `with_list` has a bit for each of the last rows to pass the first step, with the newest lowest. */
static inline void fetch_for_thought(const step_t *step, const row_t *rows, size_t left, uint32_t *with_list)
{
    const tables_t *tables = &step->tables;
    if (left <= AHEAD_LIST)
        return;
    const entity_t *later = tables_row(tables, rows[AHEAD_LIST]);
    const entity_t *sooner = tables_row(tables, rows[AHEAD_ENTRY]);
    bool weighs = weighs_everyone(&tables->zone, later);
    *with_list = *with_list << 1 | weighs;
    fetch_short_list(tables, later->hates * (weighs | (may_swing(&tables->zone, later) & (later->target != 0))));
    prefetch(&tables->zone.views[later->target]);
    prefetch(&step->wakeups.watched.at[rows[AHEAD_LIST]]);
    prefetch(&step->thoughts.due.at[rows[AHEAD_LIST]]);
    fetch_rare(tables, later);
    if (tables->zone.terrains)
        fetch_ground(step, rows);
    if (sooner->rare)
        fetch_abilities(tables, sooner);
    if (*with_list >> (AHEAD_LIST - AHEAD_ENTRY) & 1)
        fetch_listed(tables, sooner);
}

static inline void fetch_for_move(const tables_t *tables, const move_t *moves, size_t left, bool with_row)
{
    if (left <= AHEAD_INDEX)
        return;
    prefetch(&tables->zone.views[moves[AHEAD_INDEX].slot]);
    if (with_row)
        prefetch(tables_row(tables, moves[AHEAD_INDEX].row));
}

static inline void fetch_for_views(const tables_t *tables, const rows_t *rows, size_t i)
{
    tables_prefetch_row(tables, rows, i);
    if (i + AHEAD_LIST < rows->count) {
        const entity_t *entity = tables_row(tables, rows->at[i + AHEAD_LIST]);
        prefetch(&tables->zone.views[entity->slot]);
        arena_prefetch_write(&tables->arena, REGION_VIEWS, entity->slot * sizeof(view_t));
        fetch_rare(tables, entity);
    }
}

static inline void fetch_for_tidying(const step_t *step, const rows_t *rows, size_t i)
{
    row_t later = rows->at[MIN(i + 8, rows->count - 1)];
    tables_prefetch_row(&step->tables, rows, i);
    prefetch(&step->wakeups.watched.at[later]);
    prefetch(&step->timers.due.at[later]);
    fetch_rare(&step->tables, tables_row(&step->tables, rows->at[MIN(i + 4, rows->count - 1)]));
}

#endif
