#include "zoneworker/step/route.h"

#include "common/base/inline.h"
#include "common/base/random.h"

#include <string.h>

_Static_assert(WORKERS_MAX *GROUP_COUNT <= 256, "a bin fits in a byte");

enum { LOOK_AHEAD = 16 };

/* A zone's part of a slice must be long enough for prefetching to pay. */
enum { SLICE_COMMANDS_PER_ZONE = 4096 };

/* What routing needs to know of a command's description. */
typedef struct {
    uint8_t group;
    bool has_other, has_place;
} shape_t;

typedef struct {
    router_t *router;
    const step_t *step;
    const verdict_t *verdict; /* the next */
    shape_t shapes[OP_COUNT];
    slot_t *holders; /* the next; NULL with one zone */
    uint32_t in_bin[WORKERS_MAX * GROUP_COUNT];
} routing_t;

/* `holder` holds the command's id once all have arrived. Its zone, which for 0 is 0, is added to `bin` later. */
static inline void put_in_bin(routing_t *routing, routed_command_t *command, slot_t holder, unsigned bin)
{
    command->bin = (uint8_t)bin;
    if (routing->holders)
        *routing->holders++ = holder;
    else
        routing->in_bin[bin]++;
}

static void describe_shapes(shape_t shapes[OP_COUNT])
{
    static const uint8_t groups[STAGE_COUNT] = {GROUP_ARRIVE, GROUP_ACT, GROUP_LEAVE};
    for (unsigned op = OP_NONE + 1; op < OP_COUNT; op++) {
        const command_spec_t *spec = command_spec(op);
        shapes[op].group = op == OP_VANISH ? GROUP_VANISH : groups[spec->stage];
        uint64_t fields = 0;
        for (const argument_t *argument = spec->arguments; argument->name; argument++)
            fields |= FIELD_BIT(argument->field);
        shapes[op].has_other = fields & FIELD_BIT(FIELD_OTHER);
        shapes[op].has_place = fields & FIELD_BIT(FIELD_X);
        assert(!(shapes[op].has_place && fields & FIELD_BIT(FIELD_AMOUNT))); /* they share their room */
    }
}

/* An owner or a recipient must exist at this point of the input. One whose id is then reused is as good as gone. */
static void resolve_reference(const step_t *step, routed_command_t *command, uint64_t id)
{
    const directory_entry_t *entry = directory_find(&step->tables.directory, id);
    slot_t holder = input_holder(step->input, entry, command->cause);
    command->other = holder == entry->slot ? holder : 0;
    if (!holder)
        command->refused = REASON_UNKNOWN_ID;
}

static void resolve_arrival(routing_t *routing, routed_command_t *command, const directory_entry_t *entry,
                            const arguments_t *arguments)
{
    if (command->op != OP_SPAWN)
        command->slot = input_holder(routing->step->input, entry, command->cause);
    if (!command->slot)
        command->refused = REASON_UNKNOWN_ID;
    else if (routing->shapes[command->op].has_other && arguments->value[FIELD_OTHER])
        resolve_reference(routing->step, command, (uint64_t)arguments->value[FIELD_OTHER]);
    else if (arguments_have(arguments, OPTION_OWNER) && arguments->value[OPTION_OWNER])
        resolve_reference(routing->step, command, (uint64_t)arguments->value[OPTION_OWNER]);
}

/* Acts come after all arrivals, so they name whoever holds an id by then. */
static void resolve_act(routing_t *routing, routed_command_t *command, const directory_entry_t *entry,
                        uint64_t other_id)
{
    command->slot = entry->slot;
    bool has_other = other_id && routing->shapes[command->op].has_other;
    if (has_other)
        command->other = directory_find(&routing->step->tables.directory, other_id)->slot;
    if (!command->slot || (has_other && !command->other))
        command->refused = REASON_UNKNOWN_ID;
}

/* It becomes one command for each row of the map's table, with the row as its amount. */
static void route_open(routing_t *routing, routed_command_t open, const arguments_t *arguments)
{
    const tables_t *tables = &routing->step->tables;
    router_t *router = routing->router;
    uint32_t rows = settings_maps(tables->zone.settings)[arguments->value[OPTION_MAP]].spawn_count;
    for (open.amount = 0; open.amount < rows; open.amount++) {
        const verdict_t *verdict = routing->verdict++;
        open.slot = verdict->slot;
        open.replaced = verdict->replaced;
        put_in_bin(routing, &open, open.slot, GROUP_ARRIVE); /* later holders of its id start in its zone */
        router->commands.at[router->commands.count++] = open;
    }
    zone_shm_heartbeat(step_shm(routing->step));
}

__attribute__((noinline)) static void route_command(routing_t *routing, const input_batch_t *batch, uint32_t row,
                                                    uint32_t *option)
{
    const step_t *step = routing->step;
    router_t *router = routing->router;
    arguments_t arguments;
    uint32_t op = (uint32_t)input_cell32(step->input, batch->op, row);
    uint32_t first_option = *option;
    reason_t refused = input_read(step->input, batch, row, option, &arguments);
    if (op == OP_CLEAR && !refused)
        return;
    routed_command_t *command = &router->commands.at[router->commands.count];
    *command = (routed_command_t){.cause = batch->first_cause + row,
                                  .options = (uint32_t)(batch->options / sizeof(input_option_t)) + first_option,
                                  .option_count = (uint8_t)(*option - first_option),
                                  .op = (uint8_t)(refused == REASON_UNKNOWN_COMMAND ? OP_NONE : op),
                                  .refused = (uint8_t)refused,
                                  .amount = arguments.value[FIELD_AMOUNT]};
    if (routing->shapes[command->op].has_place) {
        command->x = (int32_t)arguments.value[FIELD_X];
        command->y = (int32_t)arguments.value[FIELD_Y];
    }
    if (input_has_verdict(op)) {
        const verdict_t *verdict = routing->verdict++;
        command->slot = verdict->slot;
        command->replaced = verdict->replaced;
        command->refused = (uint8_t)verdict->refused;
        if (op == OP_OPEN && !command->refused) {
            route_open(routing, *command, &arguments);
            return;
        }
    }
    uint64_t id = (uint64_t)arguments.value[FIELD_ID];
    const directory_entry_t *entry = directory_find(&step->tables.directory, id);
    unsigned group = routing->shapes[command->op].group;
    if (!command->refused && (group == GROUP_ARRIVE || op == OP_RETIRE))
        resolve_arrival(routing, command, entry, &arguments);
    else if (!command->refused && group != GROUP_LEAVE)
        resolve_act(routing, command, entry, (uint64_t)arguments.value[FIELD_OTHER]);
    /* All of an id's events must come from one zone, even if nobody holds it. */
    unsigned zone = entry->slot ? 0 : (unsigned)(random_mix(id) % step->tables.zones);
    put_in_bin(routing, command, entry->slot, zone * GROUP_COUNT + group);
    router->commands.count++;
}

/* Copies of what the loop below reads, which the compiler then knows that its stores leave alone. */
typedef struct {
    const input_t *input;
    input_batch_t batch;
    directory_t directory;
} plain_source_t;

/* As route_command, for a move, or an act with a source, that has no option and that nothing refuses on the way.
 * Returns false for any other. */
STATIC_ALWAYS_INLINE bool route_plain(routing_t *routing, const plain_source_t *source, uint32_t row, op_t op,
                                      routed_command_t *command)
{
    arguments_t arguments;
    if (input_read_plain(source->input, &source->batch, row, op, &arguments))
        return false;
    const directory_entry_t *entry = directory_find(&source->directory, (uint64_t)arguments.value[FIELD_ID]);
    slot_t slot = entry->slot;
    slot_t other = op == OP_MOVE ? 0 : directory_find(&source->directory, (uint64_t)arguments.value[FIELD_OTHER])->slot;
    if (!slot || (op == OP_MOVE ? entry->fresh : !other))
        return false;
    *command =
        (routed_command_t){.cause = source->batch.first_cause + row, .slot = slot, .other = other, .op = (uint8_t)op};
    if (op == OP_MOVE) {
        command->x = (int32_t)arguments.value[FIELD_X];
        command->y = (int32_t)arguments.value[FIELD_Y];
    } else {
        command->amount = arguments.value[FIELD_AMOUNT];
    }
    put_in_bin(routing, command, slot, op == OP_MOVE ? GROUP_ARRIVE : GROUP_ACT);
    return true;
}

/* Nearly all of a game's commands are one of these. */
STATIC_ALWAYS_INLINE bool route_if_common(routing_t *routing, const plain_source_t *source, uint32_t row,
                                          routed_command_t *command)
{
    int32_t op = input_cell32(source->input, source->batch.op, row);
    if (op == OP_MOVE)
        return route_plain(routing, source, row, OP_MOVE, command);
    return op == OP_DAMAGE ? route_plain(routing, source, row, OP_DAMAGE, command)
                           : op == OP_HEAL && route_plain(routing, source, row, OP_HEAL, command);
}

STATIC_ALWAYS_INLINE void prefetch_entry(const plain_source_t *source, uint64_t column, uint32_t row)
{
    uint64_t id = (uint64_t)input_cell64(source->input, column, row);
    prefetch(&source->directory.entries[directory_home(&source->directory, id)]);
}

static uint32_t row_of_option(const input_t *input, const input_batch_t *batch, uint32_t option)
{
    return option < batch->option_count ? ((const input_option_t *)input_at(input, batch->options))[option].row
                                        : UINT32_MAX;
}

static void route_rows(routing_t *routing, const input_batch_t *batch, uint32_t first, uint32_t end)
{
    const step_t *step = routing->step;
    const plain_source_t source = {step->input, *batch, step->tables.directory};
    router_t *router = routing->router;
    routed_command_t *next = router->commands.at + router->commands.count;
    uint32_t option = input_first_option(step->input, batch, first);
    uint32_t row_with_option = row_of_option(step->input, batch, option);
    for (uint32_t row = first; row < end; row++) {
        if (row + LOOK_AHEAD < end) {
            prefetch_entry(&source, source.batch.id, row + LOOK_AHEAD);
            prefetch_entry(&source, source.batch.other, row + LOOK_AHEAD);
        }
        if (row != row_with_option && route_if_common(routing, &source, row, next)) {
            next++;
            continue;
        }
        router->commands.count = (size_t)(next - router->commands.at);
        route_command(routing, batch, row, &option);
        next = router->commands.at + router->commands.count;
        row_with_option = row_of_option(step->input, batch, option);
    }
    router->commands.count = (size_t)(next - router->commands.at);
    zone_shm_heartbeat(step_shm(step));
}

static const verdict_t *first_verdict(const input_t *input, uint32_t cause)
{
    const verdict_t *verdicts = input_at(input, input->verdicts);
    uint32_t low = 0;
    for (uint32_t high = input->verdict_count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (verdicts[middle].cause < cause)
            low = middle + 1;
        else
            high = middle;
    }
    return verdicts + low;
}

/* In a loop of its own, the cache misses overlap. */
static void add_holders_zones(routing_t *routing)
{
    routed_command_t *commands = routing->router->commands.at;
    const slot_t *holders = routing->router->holders.at;
    const uint8_t *zone_of = routing->step->tables.zone_of;
    for (size_t i = 0, count = routing->router->commands.count; i < count; i++) {
        prefetch(&zone_of[holders[MIN(i + 4 * (size_t)LOOK_AHEAD, count - 1)]]);
        unsigned bin = commands[i].bin + zone_of[holders[i]] * (unsigned)GROUP_COUNT;
        commands[i].bin = (uint8_t)bin;
        routing->in_bin[bin]++;
    }
}

static void publish_routes(routing_t *routing, step_t *step, route_slice_t *slice, uint32_t first)
{
    uint32_t *next = routing->in_bin;
    slice->groups = 0;
    for (unsigned bin = 0; bin < step->tables.zones * GROUP_COUNT; bin++) {
        uint32_t count = next[bin];
        slice->groups |= count ? 1U << bin % GROUP_COUNT : 0;
        slice->starts[bin] = next[bin] = first;
        slice->starts[bin + 1] = first += count;
    }
    routed_command_t *routes = (routed_command_t *)step->routes_segment.at;
    const routed_command_t *commands = routing->router->commands.at;
    for (size_t i = 0, count = routing->router->commands.count; i < count; i++)
        routes[next[commands[i].bin]++] = commands[i];
}

/* Where the routes of the commands from that cause on may start. */
static uint32_t first_route(const input_t *input, uint32_t cause)
{
    return input->opens ? cause + (uint32_t)(first_verdict(input, cause) - first_verdict(input, 0)) : cause;
}

unsigned route_slice_count(const step_t *step)
{
    unsigned zones = step->tables.zones;
    unsigned most = zones > 1 ? WORKERS_MAX : 1;
    return MAX(zones, MIN(step->input->command_count / (SLICE_COMMANDS_PER_ZONE * zones), most));
}

static void route_slice(router_t *router, step_t *step, unsigned slice)
{
    const input_t *input = step->input;
    uint32_t first = (uint32_t)((uint64_t)input->command_count * slice / route_slice_count(step));
    uint32_t end = (uint32_t)((uint64_t)input->command_count * (slice + 1) / route_slice_count(step));
    routing_t routing = {.router = router, .step = step, .verdict = first_verdict(input, first)};
    describe_shapes(routing.shapes);
    router->commands.count = 0;
    uint32_t room = first_route(input, end) - first_route(input, first);
    VEC_RESERVE(&router->commands, room);
    if (step->tables.zones > 1)
        VEC_RESERVE(&router->holders, room);
    routing.holders = router->holders.at;
    for (uint32_t cause = first; cause < end;) {
        const input_batch_t *batch = input_batch_of(input, cause);
        uint32_t stop = MIN(end, batch->first_cause + batch->count);
        route_rows(&routing, batch, cause - batch->first_cause, stop - batch->first_cause);
        cause = stop;
    }
    if (routing.holders)
        add_holders_zones(&routing);
    publish_routes(&routing, step, &step_shm(step)->control->route_slices[slice], first_route(input, first));
}

void route_share(router_t *router, step_t *step)
{
    _Atomic uint32_t *taken = &step_shm(step)->control->extra_slices_taken;
    unsigned count = route_slice_count(step);
    for (unsigned slice = step->tables.number; slice < count; slice = step->tables.zones + atomic_fetch_add(taken, 1))
        route_slice(router, step, slice);
}

void router_free(router_t *router)
{
    VEC_FREE(&router->commands);
    VEC_FREE(&router->holders);
}

const routed_command_t *route_commands(const step_t *step, unsigned slice, unsigned group, size_t *count)
{
    const uint32_t *start =
        &step_shm(step)->control->route_slices[slice].starts[step->tables.number * GROUP_COUNT + group];
    *count = start[1] - start[0];
    return (const routed_command_t *)step->routes_segment.at + start[0];
}

bool route_has_group(const step_t *step, unsigned group)
{
    uint32_t groups = 0;
    for (unsigned slice = 0; slice < route_slice_count(step); slice++)
        groups |= step_shm(step)->control->route_slices[slice].groups;
    return groups >> group & 1;
}
