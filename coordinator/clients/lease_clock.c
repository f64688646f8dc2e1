#include "coordinator/clients/lease_clock.h"

#include "common/base/log.h"

#include <stdio.h>
#include <string.h>

static int compare_with_live(const void *name, const void *live)
{
    return strcmp(name, ((const live_lease_t *)live)->lease.name);
}

static live_lease_t *find(const lease_clock_t *clock, const char *name)
{
    if (!clock->live.count)
        return NULL;
    return bsearch(name, clock->live.at, clock->live.count, sizeof(live_lease_t), compare_with_live);
}

static void start_counting(lease_clock_t *clock, live_lease_t *live, tick_t from)
{
    int64_t tick_us = engine_settings(clock->world->engine)->tick_us;
    int64_t ticks = (live->lease.duration_us + tick_us - 1) / tick_us;
    live->ends_at = (tick_t)MIN(from + ticks, (int64_t)TICK_NEVER - 1);
    clock->next_end = MIN(clock->next_end, live->ends_at);
}

void lease_clock_start(lease_clock_t *clock, const world_t *world, tick_t next_tick)
{
    clock->world = world;
    for (size_t i = 0; i < world->leases.count; i++) {
        live_lease_t *live = VEC_ADD(&clock->live);
        *live = (live_lease_t){.lease = world->leases.at[i]};
        start_counting(clock, live, next_tick);
    }
}

void lease_clock_free(lease_clock_t *clock)
{
    VEC_FREE(&clock->live);
    VEC_FREE(&clock->changes);
    VEC_FREE(&clock->clears);
}

bool lease_clock_has_room(const lease_clock_t *clock, const char *name)
{
    return clock->live.count < LEASES_MAX || find(clock, name);
}

static live_lease_t *insert(lease_clock_t *clock, const char *name)
{
    live_lease_t *live = VEC_ADD(&clock->live);
    for (; live > clock->live.at && compare_with_live(name, live - 1) < 0; live--)
        *live = live[-1];
    *live = (live_lease_t){0};
    snprintf(live->lease.name, sizeof live->lease.name, "%s", name);
    return live;
}

bool lease_clock_arrive(lease_clock_t *clock, const char *name, int64_t duration_us)
{
    live_lease_t *live = find(clock, name);
    bool is_kept = live && !live->is_ending;
    if (!live && !duration_us)
        return false;
    live = live ? live : insert(clock, name);
    clock->has_changed |= live->lease.duration_us != duration_us;
    live->lease.duration_us = duration_us;
    live->ends_at = TICK_NEVER;
    live->is_ending = false;
    if (!duration_us)
        memmove(live, live + 1, (size_t)(clock->live.at + --clock->live.count - live) * sizeof *live);
    return is_kept;
}

void lease_clock_depart(lease_clock_t *clock, const char *name, tick_t tick)
{
    live_lease_t *live = find(clock, name);
    if (live)
        start_counting(clock, live, tick);
}

/* A `clear` would spare whoever a later batch spawns, so a lease outlasts its client's last batch. */
static size_t choose_ending(lease_clock_t *clock, const batch_queue_t *queue, tick_t tick)
{
    for (const queue_entry_t *entry = STAILQ_FIRST(&queue->entries); entry; entry = STAILQ_NEXT(entry, in_queue)) {
        live_lease_t *live = entry->client ? find(clock, entry->name) : NULL;
        if (live && live->ends_at <= tick)
            live->ends_at = tick + 1;
    }
    size_t count = 0;
    clock->next_end = TICK_NEVER;
    for (size_t i = 0; i < clock->live.count; i++) {
        live_lease_t *live = &clock->live.at[i];
        live->is_ending = live->ends_at <= tick;
        count += live->is_ending;
        clock->next_end = MIN(clock->next_end, live->ends_at);
    }
    return count;
}

static void pack_clears(lease_clock_t *clock, size_t count)
{
    Agro__Commands commands = AGRO__COMMANDS__INIT;
    void *columns[] = {
        commands.op = must_calloc(count, sizeof *commands.op),
        commands.amount = must_calloc(count, sizeof *commands.amount),
        commands.option_command = must_calloc(count, sizeof *commands.option_command),
        commands.option_key = must_calloc(count, sizeof *commands.option_key),
        commands.option_value = must_calloc(count, sizeof *commands.option_value),
        commands.names = must_calloc(count, sizeof *commands.names),
    };
    for (uint32_t i = 0, row = 0; i < clock->live.count; i++) {
        if (!clock->live.at[i].is_ending)
            continue;
        commands.op[commands.n_op++] = OP_CLEAR;
        commands.amount[commands.n_amount++] = SCOPE_CLIENT;
        commands.option_command[commands.n_option_command++] = row;
        commands.option_key[commands.n_option_key++] = OPTION_CLIENT;
        commands.option_value[commands.n_option_value++] = row++;
        commands.names[commands.n_names++] = clock->live.at[i].lease.name;
    }
    VEC_RESERVE(&clock->clears, agro__commands__get_packed_size(&commands));
    clock->clears.count = agro__commands__pack(&commands, clock->clears.at);
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        free(columns[i]);
}

tick_batch_t lease_clock_take(lease_clock_t *clock, const batch_queue_t *queue, tick_t tick)
{
    size_t count = clock->live.count && clock->next_end <= tick ? choose_ending(clock, queue, tick) : 0;
    if (!count)
        return (tick_batch_t){0};
    pack_clears(clock, count);
    return (tick_batch_t){.commands = {clock->clears.at, clock->clears.count}, .count = (uint32_t)count};
}

static void end_leases(lease_clock_t *clock, bool was_refused)
{
    size_t kept = 0;
    for (size_t i = 0; i < clock->live.count; i++) {
        live_lease_t live = clock->live.at[i];
        if (live.is_ending && !was_refused) {
            log_warning("the lease of client \"%s\" has run out, and its players have despawned", live.lease.name);
            clock->expired++;
            clock->has_changed = true;
            continue;
        }
        live.is_ending = false;
        clock->live.at[kept++] = live;
    }
    clock->live.count = kept;
    clock->clears.count = 0;
}

/* Both lists are in order of name. */
static void list_changes(lease_clock_t *clock)
{
    const leases_t *stored = &clock->world->leases;
    for (size_t old = 0, now = 0; old < stored->count || now < clock->live.count;) {
        int order = old == stored->count       ? 1
                    : now == clock->live.count ? -1
                                               : compare_with_live(stored->at[old].name, &clock->live.at[now]);
        if (order < 0) {
            lease_t *ended = VEC_ADD(&clock->changes);
            *ended = stored->at[old];
            ended->duration_us = 0;
        } else if (order > 0 || stored->at[old].duration_us != clock->live.at[now].lease.duration_us) {
            *VEC_ADD(&clock->changes) = clock->live.at[now].lease;
        }
        old += order <= 0;
        now += order >= 0;
    }
}

void lease_clock_mark(lease_clock_t *clock, bool was_refused, batch_marks_t *marks)
{
    clock->changes.count = 0;
    if (clock->clears.count)
        end_leases(clock, was_refused);
    if (clock->has_changed)
        list_changes(clock);
    clock->has_changed = false;
    marks->leases = clock->changes.at;
    marks->lease_count = clock->changes.count;
}

size_t lease_clock_away(const lease_clock_t *clock)
{
    size_t away = 0;
    for (size_t i = 0; i < clock->live.count; i++)
        away += clock->live.at[i].ends_at != TICK_NEVER;
    return away;
}
