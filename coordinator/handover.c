#include "coordinator/handover.h"

#include "common/base/clock.h"
#include "common/base/log.h"

#include <inttypes.h>
#include <stdio.h>

#define PATIENCE_NS (30 * SECOND_NS)

/* A standby counts as caught up within one tick, or this much world time. */
enum { LAG_MAX_US = 20000, WHY_BYTES = 256 };

static void answer(handover_t *handover, reason_t refused, const char *detail)
{
    if (handover->waiting)
        question_queue_answer_order(handover->waiting, refused, detail);
    handover->waiting = NULL;
    handover->is_wanted = false;
}

static void refuse(handover_t *handover, const char *why)
{
    log_warning("no handover: %s", why);
    answer(handover, REASON_NO_STANDBY, why);
}

/* The one that has got furthest. */
static bool choose_successor(handover_t *handover)
{
    medium_t *medium = store_medium(handover->admin->store);
    standby_t standbys[STANDBYS_LISTED_MAX];
    size_t count = medium && !handover->admin->replay ? medium->calls->list_standbys(medium, standbys) : 0;
    for (size_t i = 0; i < count; i++)
        if (i == 0 || standbys[i].next_tick > handover->successor.next_tick)
            handover->successor = standbys[i];
    return count > 0;
}

void handover_ask(handover_t *handover, question_queue_t *waiting)
{
    handover->waiting = waiting;
    handover->until_ns = clock_now_ns() + PATIENCE_NS;
    handover->is_wanted = choose_successor(handover);
    if (handover->is_wanted)
        log_info("waiting to hand over to %s", handover->successor.name);
    else if (waiting)
        refuse(handover, "this cluster has no standby; start one with `agro run --standby` and the same --data");
}

static bool is_at_rest(const handover_t *handover)
{
    store_t *store = handover->admin->store;
    medium_t *medium = store_medium(store);
    return !handover->admin->reload && !handover->snapshots->is_sweeping && !store_stats(store).is_busy &&
           (!medium->calls->is_at_rest || medium->calls->is_at_rest(medium));
}

bool handover_is_ready(handover_t *handover)
{
    if (!choose_successor(handover)) {
        refuse(handover, "the standby has gone");
        return false;
    }
    const engine_t *engine = handover->admin->world->engine;
    tick_t next_tick = engine_next_tick(engine);
    tick_t lag = next_tick - MIN(handover->successor.next_tick, next_tick);
    bool has_caught_up =
        (lag <= 1 || lag * engine_settings(engine)->tick_us <= LAG_MAX_US) && (handover->successor.next_tick || !lag);
    if (has_caught_up && is_at_rest(handover))
        return true;
    if (clock_now_ns() < handover->until_ns)
        return false;
    char why[WHY_BYTES];
    snprintf(why, sizeof why, "after 30 s, the standby %s is still %" PRIu32 " ticks behind", handover->successor.name,
             lag);
    refuse(handover, has_caught_up ? "after 30 s, a snapshot or a reload is still being written; try again" : why);
    return false;
}

handed_t handover_carry_out(handover_t *handover)
{
    const standby_t *successor = &handover->successor;
    medium_t *medium = store_medium(handover->admin->store);
    handed_t handed = medium->calls->hand_over(medium, successor);
    char text[WHY_BYTES];
    if (handed == LEAD_KEPT) {
        snprintf(text, sizeof text, "the standby %s did not take the lead within 2 s, so this cluster keeps it",
                 successor->name);
        refuse(handover, text);
    } else if (handed == LEAD_PASSED) {
        snprintf(text, sizeof text, "%s (agro %s) leads from tick %" PRIu32, successor->name, successor->version,
                 engine_next_tick(handover->admin->world->engine));
        log_info("handed over: %s", text);
        answer(handover, REASON_NONE, text);
    }
    return handed;
}
