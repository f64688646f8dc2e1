#include "zoneworker/step/route.h"

#include "common/base/random.h"
#include "zoneworker/step/plain.h"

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
    uint32_t first_cause; /* of the slice */
    uint32_t in_bin[WORKERS_MAX * GROUP_COUNT];
} routing_t;

/* `holder` holds the command's id once all have arrived. Its zone, which for 0 is 0, is added to `bin` later. */
static inline void put_in_bin(routing_t *routing, routed_command_t *command, slot_t holder, unsigned bin)
{
    command->bin = (uint8_t)bin;
    *VEC_ADD(&routing->router->holders) = holder;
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
        *VEC_ADD(&router->commands) = open;
    }
    zone_shm_heartbeat(step_shm(routing->step));
}

static void route_command(routing_t *routing, const input_batch_t *batch, uint32_t row, uint32_t *option)
{
    const step_t *step = routing->step;
    router_t *router = routing->router;
    arguments_t arguments;
    uint32_t op = (uint32_t)input_cell32(step->input, batch->op, row);
    uint32_t first_option = *option;
    reason_t refused = input_read(step->input, batch, row, option, &arguments);
    if (op == OP_CLEAR && !refused)
        return;
    VEC_RESERVE(&router->commands, router->commands.count + 1);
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

static void prefetch_entry(const routing_t *routing, uint64_t column, uint32_t row)
{
    directory_prefetch(&routing->step->tables.directory, (uint64_t)input_cell64(routing->step->input, column, row));
}

/* Those that are not plain. */
static void route_the_rest(routing_t *routing, const plain_rows_t *rows)
{
    uint32_t rest[PLAIN_AT_ONCE];
    size_t count = 0;
    for (uint32_t i = 0; i < rows->count; i++) {
        if (!rows->slots[i])
            rest[count++] = rows->first + i;
    }
    uint32_t option = input_first_option(rows->input, rows->batch, rows->first);
    for (size_t i = 0; i < count; i++) {
        prefetch_entry(routing, rows->batch->id, rest[MIN(i + LOOK_AHEAD, count - 1)]);
        prefetch_entry(routing, rows->batch->other, rest[MIN(i + LOOK_AHEAD, count - 1)]);
        route_command(routing, rows->batch, rest[i], &option);
    }
}

static inline plain_rows_t rows_from(const routing_t *routing, uint32_t cause, uint32_t end)
{
    uint32_t done = cause - routing->first_cause;
    return plain_rows_from(routing->step->input, cause, end, routing->router->slots.at + done,
                           routing->router->others.at + done);
}

static inline unsigned bin_of(const plain_rows_t *rows, const uint8_t *zones, size_t i)
{
    return plain_group(rows, i) + (zones ? zones[i] * (unsigned)GROUP_COUNT : 0);
}

/* NULL with one zone. */
static uint8_t *zones_from(const routing_t *routing, uint32_t cause)
{
    return routing->step->tables.zones > 1 ? routing->router->zones.at + (cause - routing->first_cause) : NULL;
}

static uint32_t resolve_rows(routing_t *routing, uint32_t cause, uint32_t end)
{
    const tables_t *tables = &routing->step->tables;
    plain_rows_t rows = rows_from(routing, cause, end);
    uint8_t *zones = zones_from(routing, cause);
    rows.zone_of = zones ? tables->zone_of : NULL;
    uint32_t counts[GROUP_COUNT];
    plain_resolve(rows, tables->directory, counts);
    if (zones) {
        const uint8_t *zone_of = tables->zone_of;
        for (size_t i = 0; i < rows.count; i++) /* in a loop of their own, the cache misses overlap */
            zones[i] = zone_of[rows.slots[i]];
        for (size_t i = 0; i < rows.count; i++)
            routing->in_bin[bin_of(&rows, zones, i)] += rows.slots[i] != 0;
    } else {
        routing->in_bin[GROUP_ARRIVE] += counts[GROUP_ARRIVE];
        routing->in_bin[GROUP_ACT] += counts[GROUP_ACT];
    }
    if (counts[GROUP_ARRIVE] + counts[GROUP_ACT] < rows.count)
        route_the_rest(routing, &rows);
    zone_shm_heartbeat(step_shm(routing->step));
    return rows.count;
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

/* Turns each bin's count into where its next command goes. */
static void lay_out_bins(routing_t *routing, route_slice_t *slice, uint32_t first)
{
    uint32_t *next = routing->in_bin;
    slice->groups = 0;
    for (unsigned bin = 0; bin < routing->step->tables.zones * GROUP_COUNT; bin++) {
        uint32_t count = next[bin];
        slice->groups |= count ? 1U << bin % GROUP_COUNT : 0;
        slice->starts[bin] = next[bin] = first;
        slice->starts[bin + 1] = first += count;
    }
}

static void publish_routes(routing_t *routing, uint32_t end)
{
    uint32_t *next = routing->in_bin;
    routed_command_t *routes = (routed_command_t *)routing->step->routes_segment.at;
    const routed_command_t *rest = routing->router->commands.at;
    for (size_t cause = routing->first_cause, taken = 0; cause < end;) {
        const plain_rows_t rows = rows_from(routing, (uint32_t)cause, end);
        const uint8_t *zones = zones_from(routing, (uint32_t)cause);
        for (size_t i = 0; i < rows.count; i++) {
            if (rows.slots[i]) {
                routed_command_t *route = &routes[next[bin_of(&rows, zones, i)]++];
                prefetch_offset(route, 4 * sizeof *route); /* there are more bins than the processor follows */
                plain_write(&rows, i, route);
                continue;
            }
            for (; taken < routing->router->commands.count && rest[taken].cause == cause + i; taken++)
                routes[next[rest[taken].bin]++] = rest[taken];
        }
        cause += rows.count;
    }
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
    routing_t routing = {.router = router, .step = step, .verdict = first_verdict(input, first), .first_cause = first};
    describe_shapes(routing.shapes);
    router->commands.count = router->holders.count = 0;
    VEC_RESERVE(&router->slots, end - first);
    VEC_RESERVE(&router->others, end - first);
    VEC_RESERVE(&router->zones, end - first);
    router->slots.count = end - first;
    for (uint32_t cause = first; cause < end;)
        cause += resolve_rows(&routing, cause, end);
    add_holders_zones(&routing);
    lay_out_bins(&routing, &step_shm(step)->control->route_slices[slice], first_route(input, first));
    publish_routes(&routing, end);
}

void route_share(router_t *router, step_t *step)
{
    _Atomic uint32_t *taken = &step_shm(step)->control->extra_slices_taken;
    unsigned count = route_slice_count(step);
    for (unsigned slice = step->tables.number; slice < count; slice = step->tables.zones + atomic_fetch_add(taken, 1))
        route_slice(router, step, slice);
}

size_t router_bytes(const router_t *router)
{
    return router->slots.count * 2 * sizeof(slot_t) + router->commands.count * sizeof(routed_command_t);
}

void router_free(router_t *router)
{
    VEC_FREE(&router->slots);
    VEC_FREE(&router->others);
    VEC_FREE(&router->zones);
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
