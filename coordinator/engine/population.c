#include "coordinator/engine/population.h"

#include "common/base/prefetch.h"
#include "common/shm/belonging.h"

#include <string.h>

enum { DIRECTORY_LEAST = 256, LOOK_AHEAD = 8, KEPT_VERDICTS = 4096, SLOTS_DROPPED_MAX = 131072 /* in one tick */ };

/* Entries are left 55% full, and rehashed at 70%. */
static size_t directory_size_for(size_t entities)
{
    return MAX(entities * 100 / 55, DIRECTORY_LEAST);
}

static bool is_too_small(const directory_t *directory, size_t entities)
{
    return entities * 10 >= (size_t)directory->size * 7;
}

static bool resize_directory(population_t *population, size_t entities)
{
    directory_t *directory = &population->directory;
    segment_t *segment = &population->memory->segments[SEGMENT_DIRECTORY];
    size_t size = directory_size_for(entities);
    directory_copy_close(&population->smaller);
    if (!memory_grow(population->memory, SEGMENT_DIRECTORY, size * sizeof(directory_entry_t)))
        return false;
    directory->entries = (directory_entry_t *)segment->at;
    directory_entry_t *kept = must_calloc(directory->size, sizeof *kept);
    size_t kept_count = directory->size;
    memcpy(kept, directory->entries, kept_count * sizeof *kept);
    segment_shrink(segment, size * sizeof *kept);
    population->memory->control->directory_size = directory->size = (uint32_t)(segment->bytes / sizeof *kept);
    memset(directory->entries, 0, segment->bytes);
    for (size_t i = 0; i < kept_count; i++) {
        if (kept[i].id)
            *directory_find(directory, kept[i].id) = kept[i];
    }
    free(kept);
    return true;
}

bool population_reserve(population_t *population, size_t births)
{
    size_t entities = population->count + births;
    size_t slots = population->memory->control->slot_count + births - MIN(births, population->free_slots.count);
    if (is_too_small(&population->smaller.copy, entities))
        directory_copy_close(&population->smaller);
    if (is_too_small(&population->directory, entities) && !resize_directory(population, entities))
        return false;
    return memory_grow(population->memory, SEGMENT_VIEWS, slots * sizeof(view_t)) &&
           memory_grow(population->memory, SEGMENT_ZONE_OF, slots);
}

bool population_open(population_t *population, instances_t *instances)
{
    *population = (population_t){.memory = instances->memory, .slots_before = 1, .openings.instances = instances};
    instances->memory->control->slot_count = 1;
    return population_reserve(population, 0);
}

static void free_scratch(population_t *population)
{
    VEC_FREE(&population->births);
    VEC_FREE(&population->verdicts);
    VEC_FREE(&population->birth_of);
    VEC_FREE(&population->clears);
}

void population_close(population_t *population)
{
    openings_close(&population->openings);
    freeset_free(&population->free_slots);
    directory_copy_close(&population->smaller);
    VEC_FREE(&population->held_slots);
    freeset_free(&population->leaving);
    free_scratch(population);
}

static birth_t *give_slot(population_t *population, directory_entry_t *entry, uint64_t id, place_t place)
{
    birth_t *birth = VEC_ADD(&population->births);
    *birth = (birth_t){.id = id, .place = place, .replaced = entry->slot, .earlier = entry->fresh};
    birth->slot = population->free_slots.count ? freeset_take_lowest(&population->free_slots)
                                               : population->memory->control->slot_count++;
    population->count += !entry->slot;
    *entry = (directory_entry_t){id, birth->slot, 0};
    return birth;
}

bool population_enter(population_t *population, uint64_t id, place_t place)
{
    directory_entry_t *entry = directory_find(&population->directory, id);
    return id && !entry->id && give_slot(population, entry, id, place);
}

/* As the tick began. */
static uint64_t client_of(const population_t *population, slot_t slot)
{
    const memory_t *memory = population->memory;
    belonging_t world = {memory_views(memory), (const rare_view_t *)memory->segments[SEGMENT_RARE_VIEWS].at,
                         .slot_count = population->slots_before};
    return belonging_client(&world, slot);
}

/* Whether a despawn or a clear, earlier in this tick, has made room for a new holder of the id. */
static bool is_leaving(const population_t *population, const directory_entry_t *entry, uint32_t cause)
{
    const input_t *input = memory_input(population->memory);
    if (freeset_has(&population->leaving, entry->slot))
        return true;
    if (entry->fresh) {
        const birth_t *birth = &population->births.at[population->birth_of.at[entry->fresh - 1]];
        uint64_t client = birth->player ? input_batch_of(input, birth->cause)->client : 0;
        return input_cleared_after(input, birth->player, birth->place.on[AXIS_INSTANCE], cause) > birth->cause ||
               input_client_cleared_after(input, client, cause) > birth->cause;
    }
    if (input_clears_a_client(input) && input_client_cleared_after(input, client_of(population, entry->slot), cause))
        return true;
    const view_t *view = &memory_views(population->memory)[entry->slot];
    return input_cleared_after(input, view->flags & IS_PLAYER, view->instance, cause) > 0;
}

static verdict_t *add_verdict(population_t *population, uint32_t cause)
{
    *VEC_ADD(&population->birth_of) = (uint32_t)population->births.count;
    verdict_t *verdict = VEC_ADD(&population->verdicts);
    *verdict = (verdict_t){.cause = cause};
    return verdict;
}

/* Fills in the last verdict. */
static void accept_spawn(population_t *population, directory_entry_t *entry, uint64_t id, place_t place, bool player)
{
    verdict_t *verdict = &population->verdicts.at[population->verdicts.count - 1];
    birth_t *birth = give_slot(population, entry, id, place);
    birth->cause = verdict->cause;
    birth->player = player;
    *verdict = (verdict_t){verdict->cause, birth->slot, birth->replaced, birth->earlier, .refused = REASON_NONE};
    entry->fresh = (uint32_t)population->verdicts.count;
}

static reason_t judge_spawn(population_t *population, const arguments_t *arguments, const verdict_t *verdict)
{
    const settings_t *settings = memory_settings(population->memory);
    const int64_t *value = arguments->value;
    directory_entry_t *entry = directory_find(&population->directory, (uint64_t)value[FIELD_ID]);
    uint64_t owner = arguments_have(arguments, OPTION_OWNER) ? (uint64_t)value[OPTION_OWNER] : 0;
    if (entry->slot && !is_leaving(population, entry, verdict->cause))
        return REASON_ID_IN_USE;
    if (owner == (uint64_t)value[FIELD_ID])
        return REASON_BAD_VALUE;
    if (owner && !directory_find(&population->directory, owner)->slot)
        return REASON_UNKNOWN_ID;
    if (!entry->slot && population->count >= settings->capacity)
        return REASON_WORLD_FULL;
    point_t position = {(int32_t)value[FIELD_X], (int32_t)value[FIELD_Y], 0};
    uint64_t instance = arguments_have(arguments, OPTION_INSTANCE) ? (uint64_t)value[OPTION_INSTANCE] : 0;
    accept_spawn(population, entry, (uint64_t)value[FIELD_ID], place_of(position, instance),
                 settings->templates[value[OPTION_TEMPLATE]].player);
    openings_note_entry(&population->openings, instance, verdict->cause);
    return REASON_NONE;
}

static reason_t judge_open(population_t *population, const arguments_t *arguments, uint32_t cause)
{
    const settings_t *settings = memory_settings(population->memory);
    uint32_t rows = settings_maps(settings)[arguments->value[OPTION_MAP]].spawn_count;
    uint64_t first_id = (uint64_t)arguments->value[FIELD_ID];
    if (rows && first_id > UINT64_MAX - (rows - 1))
        return REASON_BAD_VALUE;
    reason_t refused = openings_judge(&population->openings, (uint64_t)arguments->value[OPTION_INSTANCE], cause, rows,
                                      population->slots_before);
    uint32_t new_ids = 0;
    for (uint32_t row = 0; row < rows && !refused; row++) {
        const directory_entry_t *entry = directory_find(&population->directory, first_id + row);
        new_ids += !entry->slot;
        if (entry->slot && !is_leaving(population, entry, cause))
            refused = REASON_ID_IN_USE;
    }
    return !refused && new_ids && population->count + new_ids > settings->capacity ? REASON_WORLD_FULL : refused;
}

/* The tick's `spawns` commands must still have room afterwards. */
static bool accept_open(population_t *population, const arguments_t *arguments, uint32_t cause, size_t spawns)
{
    const settings_t *settings = memory_settings(population->memory);
    const map_t *map = &settings_maps(settings)[arguments->value[OPTION_MAP]];
    uint64_t instance = (uint64_t)arguments->value[OPTION_INSTANCE];
    if (!population_reserve(population, map->spawn_count + spawns) ||
        !openings_add(&population->openings, instance, cause, (uint32_t)arguments->value[OPTION_MAP]))
        return false;
    for (uint32_t row = 0; row < map->spawn_count; row++) {
        const spawn_t *spawn = &settings_map_spawns(settings)[map->first_spawn + row];
        uint64_t id = (uint64_t)arguments->value[FIELD_ID] + row;
        add_verdict(population, cause);
        accept_spawn(population, directory_find(&population->directory, id), id, place_of(spawn->position, instance),
                     settings->templates[spawn->template].player);
    }
    return true;
}

static reason_t judge_despawn(population_t *population, uint64_t id, verdict_t *verdict)
{
    slot_t slot = directory_find(&population->directory, id)->slot;
    if (!slot || freeset_has(&population->leaving, slot))
        return REASON_UNKNOWN_ID;
    freeset_add(&population->leaving, slot);
    verdict->slot = slot;
    return REASON_NONE;
}

static reason_t read_row(const input_t *input, const input_batch_t *batch, uint32_t row, arguments_t *arguments)
{
    uint32_t option = input_first_option(input, batch, row);
    return input_read(input, batch, row, &option, arguments);
}

static void note_move(population_t *population, const input_batch_t *batch, uint32_t row)
{
    arguments_t arguments;
    if (!read_row(memory_input(population->memory), batch, row, &arguments) &&
        directory_find(&population->directory, (uint64_t)arguments.value[FIELD_ID])->slot) {
        if (arguments_have(&arguments, OPTION_INSTANCE))
            openings_note_entry(&population->openings, (uint64_t)arguments.value[OPTION_INSTANCE],
                                batch->first_cause + row);
        else if (input_cell32(memory_input(population->memory), batch->op, row) == OP_REASSIGN)
            openings_note_entry(&population->openings, 0, batch->first_cause + row);
    }
}

static bool judge_batch(population_t *population, const input_batch_t *batch, size_t spawns)
{
    const input_t *input = memory_input(population->memory);
    const uint32_t *ops = input_at(input, batch->op);
    for (uint32_t row = 0; row < batch->count; row++) {
        if (population->openings.is_wanted && (ops[row] == OP_MOVE || ops[row] == OP_REASSIGN))
            note_move(population, batch, row);
        if (!input_has_verdict(ops[row]))
            continue;
        uint64_t later = (uint64_t)input_cell64(input, batch->id, MIN(row + LOOK_AHEAD, batch->count - 1));
        directory_prefetch(&population->directory, later);
        arguments_t arguments;
        reason_t refused = read_row(input, batch, row, &arguments);
        verdict_t *verdict = add_verdict(population, batch->first_cause + row);
        if (!refused && ops[row] == OP_SPAWN)
            refused = judge_spawn(population, &arguments, verdict);
        else if (!refused && ops[row] == OP_OPEN)
            refused = judge_open(population, &arguments, verdict->cause);
        else if (!refused)
            refused = judge_despawn(population, (uint64_t)arguments.value[FIELD_ID], verdict);
        verdict->refused = refused;
        if (!refused && ops[row] == OP_OPEN && !accept_open(population, &arguments, verdict->cause, spawns))
            return false;
    }
    return true;
}

static void gather_clears(population_t *population, const input_batch_t *batch)
{
    const input_t *input = memory_input(population->memory);
    for (uint32_t row = 0; row < batch->count; row++) {
        arguments_t arguments;
        if (input_cell32(input, batch->op, row) != OP_CLEAR || read_row(input, batch, row, &arguments))
            continue;
        uint32_t scope = (uint32_t)arguments.value[FIELD_AMOUNT];
        unsigned option = scope == SCOPE_CLIENT ? OPTION_CLIENT : OPTION_INSTANCE;
        uint64_t whose = arguments_have(&arguments, option) ? (uint64_t)arguments.value[option] : 0;
        *VEC_ADD(&population->clears) = (clear_t){whose, scope, batch->first_cause + row};
    }
}

/* How often an input has each of the commands that change who is there. */
typedef struct {
    uint32_t spawns, despawns, opens, clears;
} tally_t;

static inline void tally_ops(tally_t *tally, const uint32_t *ops, size_t count)
{
    tally_t sum = *tally;
    for (size_t i = 0; i < count; i++) {
        sum.spawns += ops[i] == OP_SPAWN;
        sum.despawns += ops[i] == OP_DESPAWN;
        sum.opens += ops[i] == OP_OPEN;
        sum.clears += ops[i] == OP_CLEAR;
    }
    *tally = sum;
}

/* GCC compares several at a time only in a loop whose length it knows. */
static void tally_batch(tally_t *tally, const input_t *input, const input_batch_t *batch)
{
    enum { AT_ONCE = 256 };
    const uint32_t *ops = input_at(input, batch->op);
    size_t row = 0;
    for (; row + AT_ONCE <= batch->count; row += AT_ONCE)
        tally_ops(tally, ops + row, AT_ONCE);
    tally_ops(tally, ops + row, batch->count - row);
}

bool population_admit(population_t *population, input_writer_t *input_writer)
{
    tally_t tally = {0};
    uint64_t offset = 0;
    for (size_t i = 0; i < input_writer->batches.count; i++)
        tally_batch(&tally, memory_input(population->memory), &input_writer->batches.at[i]);
    for (size_t i = 0; tally.clears && i < input_writer->batches.count; i++)
        gather_clears(population, &input_writer->batches.at[i]);
    if (population->clears.count)
        qsort(population->clears.at, population->clears.count, sizeof(clear_t), clear_compare);
    if (!population_reserve(population, tally.spawns) ||
        !input_writer_append(input_writer, population->clears.at, population->clears.count * sizeof(clear_t), &offset))
        return false;
    memory_input(population->memory)->clears = offset;
    memory_input(population->memory)->clear_count = (uint32_t)population->clears.count;
    if (input_clears_a_client(memory_input(population->memory)) &&
        !segment_follow(&population->memory->segments[SEGMENT_RARE_VIEWS]))
        return false;
    population->openings.is_wanted = tally.opens && memory_settings(population->memory)->map_count;
    for (size_t i = 0; (tally.spawns || tally.despawns || tally.opens) && i < input_writer->batches.count; i++) {
        if (!judge_batch(population, &input_writer->batches.at[i], tally.spawns))
            return false;
    }
    input_link_verdicts(population->verdicts.at, population->verdicts.count);
    if (!input_writer_append(input_writer, population->verdicts.at, population->verdicts.count * sizeof(verdict_t),
                             &offset))
        return false;
    memory_input(population->memory)->verdicts = offset;
    memory_input(population->memory)->verdict_count = (uint32_t)population->verdicts.count;
    memory_input(population->memory)->opens = population->openings.done.count > 0;
    size_t routes = input_writer->command_count + population->verdicts.count;
    return !population->openings.done.count ||
           memory_grow(population->memory, SEGMENT_ROUTES, routes * sizeof(routed_command_t));
}

static void end_transaction(population_t *population)
{
    while (population->leaving.count)
        freeset_take_lowest(&population->leaving);
    population->births.count = population->verdicts.count = population->birth_of.count = population->clears.count = 0;
    population->slots_before = population->memory->control->slot_count;
    if (population->verdicts.room + population->births.room + population->clears.room > KEPT_VERDICTS)
        free_scratch(population);
}

void population_commit(population_t *population)
{
    for (size_t i = 0; i < population->births.count; i++) {
        uint64_t later = population->births.at[MIN(i + LOOK_AHEAD, population->births.count - 1)].id;
        directory_prefetch(&population->directory, later);
        directory_find(&population->directory, population->births.at[i].id)->fresh = 0;
        directory_copy_update(&population->smaller, &population->directory, population->births.at[i].id);
    }
    openings_commit(&population->openings, population->clears.at, population->clears.count);
    end_transaction(population);
}

void population_undo(population_t *population)
{
    for (size_t i = population->births.count; i-- > 0;) {
        const birth_t *birth = &population->births.at[i];
        directory_entry_t *entry = directory_find(&population->directory, birth->id);
        *entry = (directory_entry_t){birth->id, birth->replaced, birth->earlier};
        if (!birth->replaced) {
            directory_remove(&population->directory, entry);
            population->count--;
        }
        if (birth->slot < population->slots_before)
            freeset_add(&population->free_slots, birth->slot);
    }
    population->memory->control->slot_count = population->slots_before;
    openings_undo(&population->openings);
    end_transaction(population);
    segment_shrink(&population->memory->segments[SEGMENT_VIEWS], population->slots_before * sizeof(view_t));
    if (population->directory.size / 4 > population->count + DIRECTORY_LEAST)
        resize_directory(population, population->count);
}

void population_depart(population_t *population, const departure_t *departures, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        slot_t slot = departures[i].slot;
        if (departures[i].zone != ZONE_NONE) {
            population->memory->segments[SEGMENT_ZONE_OF].at[slot] = (uint8_t)departures[i].zone;
            continue;
        }
        uint64_t id = memory_views(population->memory)[slot].id;
        directory_entry_t *entry = directory_find(&population->directory, id);
        if (entry->slot == slot) {
            directory_remove(&population->directory, entry);
            directory_copy_update(&population->smaller, &population->directory, id);
            population->count--;
        }
        if (population->holds_slots)
            *VEC_ADD(&population->held_slots) = slot;
        else
            freeset_add(&population->free_slots, slot);
    }
}

static void drop_free_slots(population_t *population)
{
    control_block_t *control = population->memory->control;
    if (!population->holds_slots) {
        for (size_t i = 0; i < population->held_slots.count; i++)
            freeset_add(&population->free_slots, population->held_slots.at[i]);
        VEC_FREE(&population->held_slots);
    }
    control->slot_count = freeset_lower_end(&population->free_slots, control->slot_count, SLOTS_DROPPED_MAX);
    population->slots_before = control->slot_count;
}

bool population_shrink_slots(population_t *population)
{
    segment_t *segments = population->memory->segments;
    drop_free_slots(population);
    size_t slots = population->memory->control->slot_count;
    waste_note(&population->slots_waste, &segments[SEGMENT_VIEWS], slots * sizeof(view_t), slots * sizeof(view_t));
    if (!waste_is_due(&population->slots_waste) || !waste_give_back(&segments[SEGMENT_VIEWS], slots * sizeof(view_t)))
        return false;
    segment_shrink(&segments[SEGMENT_ZONE_OF], slots);
    if (segment_follow(&segments[SEGMENT_RARE_VIEWS]))
        segment_shrink(&segments[SEGMENT_RARE_VIEWS], slots * sizeof(rare_view_t));
    segment_drop_retired(&segments[SEGMENT_RARE_VIEWS]);
    freeset_free(&population->leaving);
    population->slots_waste = (waste_t){0};
    return true;
}

void population_shrink_directory(population_t *population)
{
    control_block_t *control = population->memory->control;
    segment_t *segment = &population->memory->segments[SEGMENT_DIRECTORY];
    directory_t *directory = &population->directory;
    directory_copy_t *smaller = &population->smaller;
    size_t entry_bytes = sizeof *directory->entries;
    size_t size = directory_size_for(population->count);
    waste_note(&population->directory_waste, segment, size * entry_bytes, directory->size * entry_bytes);
    if (!waste_is_due(&population->directory_waste))
        return;
    if (!directory_copy_is_open(smaller) && directory->size > 2 * size)
        directory_copy_open(smaller, (uint32_t)size);
    if (directory_copy_is_open(smaller)) {
        if (!directory_copy_fill(smaller, directory, memory_views(population->memory), control->slot_count))
            return;
        control->directory_size = directory->size = smaller->copy.size;
        memcpy(directory->entries, smaller->copy.entries, directory->size * entry_bytes);
        directory_copy_close(smaller);
    }
    if (waste_give_back(segment, directory->size * entry_bytes))
        population->directory_waste = (waste_t){0};
}
