#include "coordinator/engine/census.h"

#include "common/base/prefetch.h"

#include <string.h>

enum { DIRECTORY_LEAST = 256, LOOK_AHEAD = 8, KEPT_VERDICTS = 4096 };

/* Entries are left 55% full, and rehashed at 70%. */
static bool resize_directory(census_t *census, size_t entities)
{
    directory_t *directory = &census->directory;
    segment_t *segment = &census->memory->segments[SEGMENT_DIRECTORY];
    size_t size = MAX(entities * 100 / 55, DIRECTORY_LEAST);
    if (!memory_grow(census->memory, SEGMENT_DIRECTORY, size * sizeof(directory_entry_t)))
        return false;
    directory->entries = (directory_entry_t *)segment->at;
    directory_entry_t *kept = must_calloc(directory->size, sizeof *kept);
    size_t kept_count = directory->size;
    memcpy(kept, directory->entries, kept_count * sizeof *kept);
    segment_shrink(segment, size * sizeof *kept);
    census->memory->control->directory_size = directory->size = (uint32_t)(segment->bytes / sizeof *kept);
    memset(directory->entries, 0, segment->bytes);
    for (size_t i = 0; i < kept_count; i++) {
        if (kept[i].id)
            *directory_find(directory, kept[i].id) = kept[i];
    }
    free(kept);
    return true;
}

bool census_reserve(census_t *census, size_t births)
{
    size_t entities = census->population + births;
    size_t slots = census->memory->control->slot_count + births - MIN(births, census->free_slots.count);
    if (entities * 10 >= (size_t)census->directory.size * 7 && !resize_directory(census, entities))
        return false;
    VEC_RESERVE(&census->leaving, slots);
    while (census->leaving.count < slots)
        census->leaving.at[census->leaving.count++] = false;
    return memory_grow(census->memory, SEGMENT_VIEWS, slots * sizeof(view_t)) &&
           memory_grow(census->memory, SEGMENT_ZONE_OF, slots);
}

bool census_open(census_t *census, memory_t *memory)
{
    *census = (census_t){.memory = memory, .slots_before = 1};
    memory->control->slot_count = 1;
    return census_reserve(census, 0);
}

static void free_scratch(census_t *census)
{
    VEC_FREE(&census->births);
    VEC_FREE(&census->verdicts);
    VEC_FREE(&census->birth_of);
    VEC_FREE(&census->clears);
}

void census_close(census_t *census)
{
    VEC_FREE(&census->free_slots);
    VEC_FREE(&census->held_slots);
    VEC_FREE(&census->leaving);
    free_scratch(census);
}

static birth_t *give_slot(census_t *census, directory_entry_t *entry, uint64_t id, place_t place)
{
    birth_t *birth = VEC_ADD(&census->births);
    *birth = (birth_t){.id = id, .place = place, .replaced = entry->slot, .earlier = entry->fresh};
    birth->slot = census->free_slots.count ? census->free_slots.at[--census->free_slots.count]
                                           : census->memory->control->slot_count++;
    census->population += !entry->slot;
    *entry = (directory_entry_t){id, birth->slot, 0};
    return birth;
}

bool census_enter(census_t *census, uint64_t id, place_t place)
{
    directory_entry_t *entry = directory_find(&census->directory, id);
    return id && !entry->id && give_slot(census, entry, id, place);
}

/* Whether a despawn or a clear, earlier in this tick, has made room for a new holder of the id. */
static bool is_leaving(const census_t *census, const directory_entry_t *entry, uint32_t cause)
{
    const input_t *input = memory_input(census->memory);
    if (census->leaving.at[entry->slot])
        return true;
    if (entry->fresh) {
        const birth_t *birth = &census->births.at[census->birth_of.at[entry->fresh - 1]];
        return input_cleared_after(input, birth->player, birth->place.on[AXIS_INSTANCE], cause) > birth->cause;
    }
    const view_t *view = &memory_views(census->memory)[entry->slot];
    return input_cleared_after(input, view->flags & IS_PLAYER, view->instance, cause) > 0;
}

static reason_t judge_spawn(census_t *census, const arguments_t *arguments, verdict_t *verdict)
{
    const settings_t *settings = memory_settings(census->memory);
    const int64_t *value = arguments->value;
    directory_entry_t *entry = directory_find(&census->directory, (uint64_t)value[FIELD_ID]);
    uint64_t owner = arguments_have(arguments, OPTION_OWNER) ? (uint64_t)value[OPTION_OWNER] : 0;
    if (entry->slot && !is_leaving(census, entry, verdict->cause))
        return REASON_ID_IN_USE;
    if (owner == (uint64_t)value[FIELD_ID])
        return REASON_BAD_VALUE;
    if (owner && !directory_find(&census->directory, owner)->slot)
        return REASON_UNKNOWN_ID;
    if (!entry->slot && census->population >= settings->capacity)
        return REASON_WORLD_FULL;
    point_t position = {(int32_t)value[FIELD_X], (int32_t)value[FIELD_Y], 0};
    uint64_t instance = arguments_have(arguments, OPTION_INSTANCE) ? (uint64_t)value[OPTION_INSTANCE] : 0;
    birth_t *birth = give_slot(census, entry, (uint64_t)value[FIELD_ID], place_of(position, instance));
    birth->cause = verdict->cause;
    birth->player = settings->templates[value[OPTION_TEMPLATE]].player;
    *verdict = (verdict_t){verdict->cause, birth->slot, birth->replaced, birth->earlier, REASON_NONE};
    entry->fresh = (uint32_t)census->verdicts.count;
    return REASON_NONE;
}

static reason_t judge_despawn(census_t *census, uint64_t id, verdict_t *verdict)
{
    slot_t slot = directory_find(&census->directory, id)->slot;
    if (!slot || census->leaving.at[slot])
        return REASON_UNKNOWN_ID;
    census->leaving.at[slot] = true;
    verdict->slot = slot;
    return REASON_NONE;
}

static reason_t read_row(const input_t *input, const input_batch_t *batch, uint32_t row, arguments_t *arguments)
{
    uint32_t option = input_first_option(input, batch, row);
    return input_read(input, batch, row, &option, arguments);
}

static void judge_batch(census_t *census, const input_batch_t *batch)
{
    const input_t *input = memory_input(census->memory);
    const uint32_t *ops = input_at(input, batch->op);
    for (uint32_t row = 0; row < batch->count; row++) {
        if (ops[row] != OP_SPAWN && ops[row] != OP_DESPAWN)
            continue;
        uint64_t later = (uint64_t)input_cell64(input, batch->id, MIN(row + LOOK_AHEAD, batch->count - 1));
        prefetch(&census->directory.entries[directory_home(&census->directory, later)]);
        arguments_t arguments;
        reason_t refused = read_row(input, batch, row, &arguments);
        *VEC_ADD(&census->birth_of) = (uint32_t)census->births.count;
        verdict_t *verdict = VEC_ADD(&census->verdicts);
        *verdict = (verdict_t){.cause = batch->first_cause + row};
        if (!refused && ops[row] == OP_SPAWN)
            refused = judge_spawn(census, &arguments, verdict);
        else if (!refused)
            refused = judge_despawn(census, (uint64_t)arguments.value[FIELD_ID], verdict);
        verdict->refused = refused;
    }
}

static void gather_clears(census_t *census, const input_batch_t *batch)
{
    const input_t *input = memory_input(census->memory);
    for (uint32_t row = 0; row < batch->count; row++) {
        arguments_t arguments;
        if (input_cell32(input, batch->op, row) != OP_CLEAR || read_row(input, batch, row, &arguments))
            continue;
        uint32_t scope = (uint32_t)arguments.value[FIELD_AMOUNT];
        uint64_t instance = scope == SCOPE_INSTANCE ? (uint64_t)arguments.value[OPTION_INSTANCE] : 0;
        *VEC_ADD(&census->clears) = (clear_t){instance, scope, batch->first_cause + row};
    }
}

/* A bit for each op below 32 that is there, and perhaps for others. */
static uint32_t ops_in(const input_t *input, const input_batch_t *batch, size_t *spawns)
{
    const uint32_t *ops = input_at(input, batch->op);
    uint32_t seen = 0;
    for (uint32_t row = 0; row < batch->count; row++)
        seen |= UINT32_C(1) << ops[row] % 32;
    for (uint32_t row = 0; seen >> OP_SPAWN & 1 && row < batch->count; row++)
        *spawns += ops[row] == OP_SPAWN;
    return seen;
}

bool census_admit(census_t *census, intake_t *intake)
{
    size_t spawns = 0;
    uint32_t seen = 0;
    uint64_t offset = 0;
    for (size_t i = 0; i < intake->batches.count; i++)
        seen |= ops_in(memory_input(census->memory), &intake->batches.at[i], &spawns);
    for (size_t i = 0; seen >> OP_CLEAR & 1 && i < intake->batches.count; i++)
        gather_clears(census, &intake->batches.at[i]);
    if (census->clears.count)
        qsort(census->clears.at, census->clears.count, sizeof(clear_t), clear_compare);
    if (!census_reserve(census, spawns) ||
        !intake_append(intake, census->clears.at, census->clears.count * sizeof(clear_t), &offset))
        return false;
    memory_input(census->memory)->clears = offset;
    memory_input(census->memory)->clear_count = (uint32_t)census->clears.count;
    for (size_t i = 0; (spawns || seen >> OP_DESPAWN & 1) && i < intake->batches.count; i++)
        judge_batch(census, &intake->batches.at[i]);
    if (!intake_append(intake, census->verdicts.at, census->verdicts.count * sizeof(verdict_t), &offset))
        return false;
    memory_input(census->memory)->verdicts = offset;
    memory_input(census->memory)->verdict_count = (uint32_t)census->verdicts.count;
    return true;
}

/* One who takes over an id starts in the old holder's zone, so that the id's events stay in order. */
void census_place(census_t *census)
{
    uint8_t *zone_of = census->memory->segments[SEGMENT_ZONE_OF].at;
    for (size_t i = 0; i < census->births.count; i++) {
        const birth_t *birth = &census->births.at[i];
        zone_of[birth->slot] = birth->replaced ? zone_of[birth->replaced]
                                               : (uint8_t)cuts_zone(&census->memory->control->cuts, birth->place);
    }
}

static void end_transaction(census_t *census)
{
    for (size_t i = 0; i < census->verdicts.count; i++)
        census->leaving.at[census->verdicts.at[i].slot] = false;
    census->births.count = census->verdicts.count = census->birth_of.count = census->clears.count = 0;
    census->slots_before = census->memory->control->slot_count;
    if (census->verdicts.room + census->births.room + census->clears.room > KEPT_VERDICTS)
        free_scratch(census);
}

void census_commit(census_t *census)
{
    for (size_t i = 0; i < census->births.count; i++) {
        uint64_t later = census->births.at[MIN(i + LOOK_AHEAD, census->births.count - 1)].id;
        prefetch(&census->directory.entries[directory_home(&census->directory, later)]);
        directory_find(&census->directory, census->births.at[i].id)->fresh = 0;
    }
    end_transaction(census);
}

void census_undo(census_t *census)
{
    for (size_t i = census->births.count; i-- > 0;) {
        const birth_t *birth = &census->births.at[i];
        directory_entry_t *entry = directory_find(&census->directory, birth->id);
        *entry = (directory_entry_t){birth->id, birth->replaced, birth->earlier};
        if (!birth->replaced) {
            directory_remove(&census->directory, entry);
            census->population--;
        }
        if (birth->slot < census->slots_before)
            *VEC_ADD(&census->free_slots) = birth->slot;
    }
    census->memory->control->slot_count = census->slots_before;
    end_transaction(census);
    segment_shrink(&census->memory->segments[SEGMENT_VIEWS], census->slots_before * sizeof(view_t));
    if (census->directory.size / 4 > census->population + DIRECTORY_LEAST)
        resize_directory(census, census->population);
}

void census_depart(census_t *census, const departure_t *departures, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        slot_t slot = departures[i].slot;
        if (departures[i].zone != ZONE_NONE) {
            census->memory->segments[SEGMENT_ZONE_OF].at[slot] = (uint8_t)departures[i].zone;
            continue;
        }
        directory_entry_t *entry = directory_find(&census->directory, memory_views(census->memory)[slot].id);
        if (entry->slot == slot) {
            directory_remove(&census->directory, entry);
            census->population--;
        }
        *VEC_ADD(&census->held_slots) = slot;
    }
    while (!census->holds_slots && census->held_slots.count)
        *VEC_ADD(&census->free_slots) = census->held_slots.at[--census->held_slots.count];
}
