#include "coordinator/clients/rewind.h"

#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/random.h"

#include <stdlib.h>
#include <unistd.h>

void rewind_init(rewind_t *rewind, const world_t *world, tick_t next_tick)
{
    uint64_t id = (random_mix((uint64_t)clock_read_ns(CLOCK_REALTIME)) + (uint64_t)getpid()) | 1;
    *rewind = (rewind_t){world, {id, next_tick}, {id, starts_latest(&world->starts)}, senders_new()};
    size_t count = 0;
    sender_t *senders = senders_list(world->senders, &count);
    for (size_t i = 0; i < count; i++)
        senders_note(rewind->absent, senders[i].name, 1, 0);
    free(senders);
}

void rewind_free(rewind_t *rewind)
{
    if (rewind->absent)
        senders_free(rewind->absent);
}

uint64_t rewind_start_to_mark(const rewind_t *rewind)
{
    return starts_latest(&rewind->world->starts) == rewind->start.id ? 0 : rewind->start.id;
}

/* The id for clients that this start has told of a loss. Later starts know it by their list. */
static uint64_t other_id(const rewind_t *rewind)
{
    return rewind->world->id ^ rewind->start.id;
}

static bool is_this_world(const rewind_t *rewind, uint64_t id)
{
    const world_t *world = rewind->world;
    return id == world->id || id == other_id(rewind) ||
           starts_find(&world->starts, id ^ world->id) < world->starts.count;
}

/* The tick from which this world may differ from the one that gave a client these starts. The first of them is not in
 * the list if it ran no tick. A 0 stands for all that came before the list. */
static tick_t shared_until(const rewind_t *rewind, const Agro__Hello *hello, tick_t next_tick)
{
    const starts_t *starts = &rewind->world->starts;
    for (size_t i = 0; i < MIN(hello->n_starts, COUNT_OF(rewind->starts)); i++) {
        uint64_t id = hello->starts[i];
        size_t place = starts_find(starts, id);
        if (id == rewind->start.id)
            return next_tick;
        if (id == 0 || place < starts->count) {
            size_t following = id == 0 ? 0 : place + 1;
            return following < starts->count ? starts->at[following].first_tick : next_tick;
        }
    }
    return 0;
}

static bool has_seen_more(const rewind_t *rewind, const Agro__Hello *hello, bool is_sender, tick_t next_tick)
{
    const sender_t *sender = senders_find(rewind->world->senders, hello->name);
    if (is_sender && hello->last_applied > (sender ? sender->last_batch : 0))
        return true;
    if (hello->n_starts > 0)
        return hello->from_tick > shared_until(rewind, hello, next_tick);
    /* A client that has had no session since this start cannot have heard of its ticks. */
    bool is_absent = is_sender && senders_find(rewind->absent, hello->name) && hello->world_id != other_id(rewind);
    return hello->from_tick > (is_absent ? rewind->start.first_tick : next_tick);
}

uint64_t rewind_greet(rewind_t *rewind, const Agro__Hello *hello, bool is_sender, tick_t next_tick)
{
    bool resumes = hello->resume && is_this_world(rewind, hello->world_id);
    if (resumes && has_seen_more(rewind, hello, is_sender, next_tick)) {
        log_warning("client \"%s\" has seen ticks or batches that this world lacks, and is told that state was lost; "
                    "after putting back a copy, create new-id in the data folder to tell every client",
                    hello->name);
        return hello->world_id == other_id(rewind) ? rewind->world->id : other_id(rewind);
    }
    if (is_sender)
        senders_note(rewind->absent, hello->name, 0, 0);
    return resumes ? hello->world_id : rewind->world->id;
}
