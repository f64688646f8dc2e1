#include "zoneworker/step/apply.h"

#include "common/base/random.h"
#include "common/base/steps.h"
#include "common/shm/belonging.h"
#include "zoneworker/rules/rules.h"
#include "zoneworker/step/fetch.h"
#include "zoneworker/step/route.h"

#include <string.h>

enum { SAMPLE_EVERY = 32, AUDIENCE_RUN_MAX = 64, PURSUITS_AT_ONCE = 2 * SAMPLE_EVERY /* as they cost less */ };

/* Keeps an even sample of where the work is, from which the coordinator places the cuts. */
static void note_load(tables_t *tables, const entity_t *entity)
{
    zone_control_t *own = tables->arena.shm.own;
    uint64_t seen = own->sample_count++;
    uint64_t at = seen < LOAD_SAMPLES ? seen : random_mix(seen + tables->zone.now) % (seen + 1);
    if (at < LOAD_SAMPLES)
        own->samples[at] = entity_place(entity);
    zone_shm_heartbeat(&tables->arena.shm);
}

/* Which items are sampled moves from tick to tick, so that short batches count too. */
static inline bool is_sampled(const tables_t *tables, size_t i)
{
    return (i + tables->zone.now * UINT64_C(13)) % SAMPLE_EVERY == 0;
}

static uint64_t input_cell_of(const input_t *input, const routed_command_t *routed, unsigned field)
{
    const input_batch_t *batch = input_batch_of(input, routed->cause);
    return (uint64_t)input_cell64(input, field == FIELD_ID ? batch->id : batch->other,
                                  routed->cause - batch->first_cause);
}

static void refuse(step_t *step, const routed_command_t *routed, reason_t reason)
{
    const input_batch_t *batch = input_batch_of(step->input, routed->cause);
    uint32_t row = routed->cause - batch->first_cause;
    send_event(step_zone(step), (event_t){EVENT_REFUSED, reason, input_cell_of(step->input, routed, FIELD_ID),
                                          batch->number, row, (uint32_t)input_cell32(step->input, batch->op, row)});
    *VEC_ADD(&step->refusals) = (refusal_t){routed->cause, reason};
}

static const entity_t *add_spawned(step_t *step, const routed_command_t *spawn)
{
    if (spawn->replaced)
        rules_replace(step_zone(step), tables_entity(&step->tables, spawn->replaced));
    uint64_t id = input_cell_of(step->input, spawn, FIELD_ID) + (spawn->op == OP_OPEN ? (uint64_t)spawn->amount : 0);
    return step_add(step, &(entity_t){.id = id, .slot = spawn->slot});
}

static inline reason_t run_rule(step_t *step, const routed_command_t *routed, const input_option_t *options,
                                unsigned group)
{
#define AS_RULE_BY_OP(NAME, name, ...) [OP_##NAME] = command_##name,
    static command_rule_t *const rules[OP_COUNT] = {COMMANDS(AS_RULE_BY_OP)};

    command_t command = {
        .other = routed->other, .amount = routed->amount, .options = options, .option_count = routed->option_count};
    if (group == GROUP_ARRIVE && routed->other) {
        const input_option_t *owner = command_find_option(&command, OPTION_OWNER);
        command.other_id = owner ? (uint64_t)owner->value : input_cell_of(step->input, routed, FIELD_OTHER);
    }
    if (!has_row(routed))
        command.client = input_batch_of(step->input, routed->cause)->client;
    const entity_t *entity = has_row(routed) ? tables_entity(&step->tables, routed->slot) : add_spawned(step, routed);
    return rules[routed->op](step_zone(step), entity, &command);
}

/* A rule gives too_many for a faction that has no number yet, once it has found nothing else to refuse. */
static reason_t run_with_new_faction(step_t *step, const routed_command_t *routed)
{
    input_option_t options[OPTION_COUNT];
    memcpy(options, input_options_of(step->input, routed), routed->option_count * sizeof *options);
    for (input_option_t *option = options; option < options + routed->option_count; option++) {
        if (option->key != OPTION_FACTION || option->value < FACTIONS_MAX)
            continue;
        option->value = new_factions_number(&step->new_factions, routed->cause, (uint32_t)option->value);
        if (option->value != NAME_UNKNOWN)
            return run_rule(step, routed, options, GROUP_ARRIVE);
    }
    return REASON_TOO_MANY;
}

__attribute__((noinline)) static reason_t run_any(step_t *step, const routed_command_t *routed, unsigned group)
{
    if (routed->refused)
        return routed->refused;
    reason_t refused = run_rule(step, routed, input_options_of(step->input, routed), group);
    return refused == REASON_TOO_MANY && group == GROUP_ARRIVE ? run_with_new_faction(step, routed) : refused;
}

/* The commonest command of each group, if it has no option, gets a copy of its rule in which none is looked for. */
STATIC_ALWAYS_INLINE reason_t run(step_t *step, const routed_command_t *routed, unsigned group)
{
    zone_t *zone = step_zone(step);
    op_t plain = routed->refused | routed->option_count ? OP_NONE : routed->op;
    zone->cause = routed->cause;
    if (group == GROUP_ARRIVE && plain == OP_MOVE)
        return command_move(zone, tables_entity(&step->tables, routed->slot),
                            &(command_t){.x = routed->x, .y = routed->y});
    if (group == GROUP_ACT && plain == OP_DAMAGE)
        return command_damage(zone, tables_entity(&step->tables, routed->slot),
                              &(command_t){.other = routed->other, .amount = routed->amount});
    return run_any(step, routed, group);
}

STATIC_ALWAYS_INLINE void apply_slice(step_t *step, const routed_command_t *commands, size_t count, unsigned group)
{
    tables_t *tables = &step->tables;
    COUNT_STEPS(count);
    for (size_t i = 0; i < count; i++) {
        fetch_for_command(tables, commands + i, count - i, group);
        reason_t refused = run(step, &commands[i], group);
        if (refused)
            refuse(step, &commands[i], refused);
        if (is_sampled(tables, i) && !commands[i].refused)
            note_load(tables, row_in(tables, commands[i].slot));
    }
}

void apply_commands(step_t *step, unsigned group)
{
    for (unsigned slice = 0; slice < route_slice_count(step); slice++) {
        size_t count = 0;
        const routed_command_t *commands = route_commands(step, slice, group, &count);
        if (group == GROUP_ARRIVE)
            apply_slice(step, commands, count, GROUP_ARRIVE);
        else if (group == GROUP_ACT)
            apply_slice(step, commands, count, GROUP_ACT);
        else
            apply_slice(step, commands, count, group);
    }
}

static uint32_t cleared_with_client(const step_t *step, const entity_t *entity)
{
    if (!input_clears_a_client(step->input))
        return 0;
    const tables_t *tables = &step->tables;
    belonging_t world = {tables->zone.views, (const rare_view_t *)tables->rare_views.at, tables->zone.slot_count,
                         step->input, &tables->directory};
    return input_client_cleared_after(step->input, belonging_client(&world, entity->slot), UINT32_MAX);
}

/* A `clear` spares whoever is spawned after it. It may take their map, so they must look around again. */
static void clear_if_covered(step_t *step, const entity_t *entity)
{
    zone_t *zone = step_zone(step);
    uint32_t after = input_cleared_after(step->input, entity->flags & IS_PLAYER, entity->instance, UINT32_MAX);
    uint32_t with_client = cleared_with_client(step, entity);
    after = MAX(after, with_client);
    if (!after)
        return;
    zone->cause = after - 1;
    if (entity->born < zone->now ||
        input_holder(step->input, directory_find(&step->tables.directory, entity->id), zone->cause) == entity->slot)
        command_clear(zone, entity, &(command_t){0});
    else if (zone->terrains)
        entity_edit(zone, entity);
}

static void wake(step_t *step, const entity_t *entity)
{
    entity_edit(step_zone(step), entity);
}

static void list_in_scope(const step_t *step, const clear_t *clear, rows_t *rows)
{
    if (clear->scope == SCOPE_PLAYERS) {
        roster_list_players(&step->near.roster, rows);
    } else if (clear->scope == SCOPE_INSTANCE) {
        roster_list_instance(&step->near.roster, clear->instance, rows);
    } else {
        rows->count = 0;
        for (row_t row = 0; row < step->tables.row_count; row++) {
            const entity_t *entity = tables_row(&step->tables, row);
            if (entity->id && (clear->scope == SCOPE_ALL || entity->rare))
                *VEC_ADD(rows) = row;
        }
    }
}

/* Each scope is gone through once, however many clears name it, and all clients are one scope. One that is in several
 * leaves only once. */
static void visit_cleared(step_t *step, void (*visit)(step_t *, const entity_t *))
{
    const clear_t *clears = input_at(step->input, step->input->clears);
    for (uint32_t i = 0; i < step->input->clear_count; i++) {
        if (i && clears[i].scope == clears[i - 1].scope &&
            (clears[i].scope == SCOPE_CLIENT || clears[i].instance == clears[i - 1].instance))
            continue;
        list_in_scope(step, &clears[i], &step->rows);
        COUNT_STEPS(step->rows.count);
        for (size_t k = 0; k < step->rows.count; k++) {
            tables_prefetch_row(&step->tables, &step->rows, k);
            visit(step, tables_row(&step->tables, step->rows.at[k]));
            zone_shm_heartbeat(step_shm(step));
        }
    }
}

void apply_clears(step_t *step)
{
    visit_cleared(step, clear_if_covered);
}

void apply_openings(step_t *step)
{
    if (step->input->opens)
        visit_cleared(step, wake);
}

/* `receiver` is NULL for a broadcast. */
static void deliver(zone_t *zone, const entity_t *receiver, const message_t *message)
{
#define AS_MESSAGE_CASE(NAME, name)                                                                                    \
    case MESSAGE_##NAME:                                                                                               \
        message_##name(zone, receiver, message);                                                                       \
        break;
#define AS_BROADCAST_CASE(NAME, name)                                                                                  \
    case MESSAGE_##NAME:                                                                                               \
        message_##name(zone, message);                                                                                 \
        break;

    zone->cause = message->cause;
    switch ((message_kind_t)message->kind) {
        MESSAGES(AS_MESSAGE_CASE)
        BROADCASTS(AS_BROADCAST_CASE)
    }
}

/* Nearly all are heals, so the rule for those is laid out in the loop. */
static void deliver_helps(zone_t *zone, const entity_t *receiver, const message_t *messages, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        zone->cause = messages[i].cause;
        message_helped(zone, receiver, &messages[i]);
    }
}

static void deliver_run(zone_t *zone, const entity_t *receiver, const message_t *messages, size_t count)
{
    if (messages->kind == MESSAGE_HELPED) {
        deliver_helps(zone, receiver, messages, count);
        return;
    }
    for (size_t i = 0; i < count; i++)
        deliver(zone, receiver, &messages[i]);
}

/* Takes the run of messages that share the first one's kind and audience, and returns its length. Each receiver gets
 * them all at once, while its list is in the cache; only the order at one receiver matters. */
static size_t deliver_to_audience(tables_t *tables, const message_t *messages, size_t left, const slot_t *audiences)
{
    const slot_t *audience = audiences + messages->to;
    size_t run = 1;
    size_t unsampled = tables->zone.now * UINT64_C(13) % SAMPLE_EVERY;
    while (run < MIN(left, AUDIENCE_RUN_MAX) && messages[run].audience && messages[run].to == messages->to &&
           messages[run].kind == messages->kind)
        run++;
    for (size_t i = 0, count = messages->audience; i < count; i++) {
        fetch_for_audience(tables, audience + i, count - i, run);
        const entity_t *receiver = tables_entity(tables, audience[i]);
        deliver_run(&tables->zone, receiver, messages, run);
        for (unsampled += run; unsampled >= SAMPLE_EVERY; unsampled -= SAMPLE_EVERY)
            note_load(tables, receiver);
    }
    return run;
}

void apply_messages(step_t *step, const mailbag_t *inbox)
{
    tables_t *tables = &step->tables;
    for (size_t i = 0, count = inbox->messages.count; i < count; i++) {
        const message_t *message = &inbox->messages.at[i];
        fetch_for_message(tables, message, count - i);
        if (message->audience) {
            i += deliver_to_audience(tables, message, count - i, inbox->audiences.at) - 1;
        } else if (message->to) {
            deliver(&tables->zone, tables_entity(tables, message->to), message);
            if (is_sampled(tables, i))
                note_load(tables, row_in(tables, message->to));
        } else {
            deliver(&tables->zone, NULL, message);
            zone_shm_heartbeat(step_shm(step));
        }
    }
    COUNT_STEPS(inbox->messages.count);
    neighbours_end_round(&step->near);
}

/* Whether one arrives is known late and cannot be guessed, so nothing in the first loop branches on it. */
static void pursue_some(step_t *step, const rows_t *rows, size_t first, size_t end)
{
    tables_t *tables = &step->tables;
    struct {
        row_t row;
        tick_t due;
    } timers[PURSUITS_AT_ONCE];
    size_t timer_count = 0;
    for (size_t i = first; i < end; i++) {
        row_t row = rows->at[i];
        fetch_for_pursuit(tables, rows, i);
        thought_t thought = rules_pursue(&tables->zone, tables_row(tables, row));
        if (thought.pursuit == PURSUIT_NONE) {
            rowset_add(&tables->changes.awake, row);
            continue;
        }
        rowset_add_if(&step->wakeups.pursuing, row, thought.pursuit == PURSUIT_WALKS);
        timers[timer_count].row = row;
        timers[timer_count].due = thought.next;
        timer_count += wheel_would_set(&step->thoughts, row, tables->zone.now, thought.next);
    }
    for (size_t i = 0; i < timer_count; i++)
        wheel_set(&step->thoughts, timers[i].row, tables->zone.now, timers[i].due);
}

void apply_pursuits(step_t *step, const rows_t *rows)
{
    COUNT_STEPS(rows->count);
    for (size_t first = 0; first < rows->count; first += PURSUITS_AT_ONCE) {
        size_t sampled = first + step->tables.zone.now * UINT64_C(13) % PURSUITS_AT_ONCE;
        pursue_some(step, rows, first, MIN(first + PURSUITS_AT_ONCE, rows->count));
        if (sampled < rows->count)
            note_load(&step->tables, tables_row(&step->tables, rows->at[sampled]));
    }
}

void apply_thoughts(step_t *step, const rows_t *rows)
{
    tables_t *tables = &step->tables;
    uint32_t with_list = 0;
    COUNT_STEPS(rows->count);
    for (size_t i = 0; i < rows->count; i++) {
        row_t row = rows->at[i];
        const entity_t *entity = tables_row(tables, row);
        tables_prefetch_row(tables, rows, i);
        fetch_for_thought(step, rows->at + i, rows->count - i, &with_list);
        thought_t thought = rules_think(&tables->zone, entity);
        wheel_set(&step->thoughts, row, tables->zone.now, thought.next);
        wakeups_set_pursuit(&step->wakeups, row, thought.pursuit != PURSUIT_NONE, thought.pursuit == PURSUIT_WALKS);
        wakeups_watch(&step->wakeups, row, entity->target);
        if (is_sampled(tables, i))
            note_load(tables, entity);
    }
}
