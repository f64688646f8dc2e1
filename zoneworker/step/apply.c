#include "zoneworker/step/apply.h"

#include "common/base/steps.h"
#include "common/shm/belonging.h"
#include "zoneworker/rules/rules.h"
#include "zoneworker/step/fetch.h"
#include "zoneworker/step/load.h"
#include "zoneworker/step/route.h"

#include <string.h>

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

/* Applies `count` commands, and fetches ahead as far as `known`. */
STATIC_ALWAYS_INLINE void apply_in_group(step_t *step, const routed_command_t *commands, size_t count, size_t known,
                                         unsigned group)
{
    tables_t *tables = &step->tables;
    COUNT_STEPS(count);
    for (size_t i = 0; i < count; i++) {
        fetch_for_commands(tables, commands, i, known, group);
        reason_t refused = run(step, &commands[i], group);
        if (refused)
            refuse(step, &commands[i], refused);
        if (is_sampled(tables, i) && !commands[i].refused)
            note_load(tables, row_in(tables, commands[i].slot));
    }
}

__attribute__((noinline)) static void apply_some(step_t *step, const routed_command_t *commands, size_t count,
                                                 size_t known, unsigned group)
{
    if (group == GROUP_ARRIVE)
        apply_in_group(step, commands, count, known, GROUP_ARRIVE);
    else if (group == GROUP_ACT)
        apply_in_group(step, commands, count, known, GROUP_ACT);
    else
        apply_in_group(step, commands, count, known, group);
}

/* The end of one slice is applied from a copy that goes on with the start of the next, so that fetching ahead does not
 * stop between them. */
void apply_commands(step_t *step, unsigned group)
{
    enum { OVERLAP = AHEAD_INDEX + FETCH_BURST };
    routed_command_t seam[2 * OVERLAP + FETCH_BURST];
    size_t left = 0;
    for (unsigned slice = 0; slice < route_slice_count(step); slice++) {
        size_t count = 0;
        const routed_command_t *commands = route_commands(step, slice, group, &count);
        size_t head = MIN(count, OVERLAP);
        size_t body = (count - head) / FETCH_BURST * FETCH_BURST;
        if (!count)
            continue;
        memcpy(seam + left, commands, head * sizeof *seam);
        apply_some(step, seam, left, left + head, group);
        apply_some(step, commands, body, count, group);
        left = count - body;
        memcpy(seam, commands + body, left * sizeof *seam);
    }
    apply_some(step, seam, left, left, group);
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
