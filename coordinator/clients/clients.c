#include "coordinator/clients/clients.h"

#include "common/base/clock.h"
#include "coordinator/clients/clients_state.h"

#include <string.h>

enum { HISTORY_BYTES_MIN = 8 << 20, HISTORY_BYTES_PER_ENTITY = 40 };

/* Events on request are still made, and an area kept, for this long after a reader was cut off, so that it can resume.
 */
#define RESUME_GRACE_NS (10 * SECOND_NS)

static void keep_making(clients_t *clients, uint64_t kinds)
{
    if (kinds & EVENTS_ON_REQUEST) {
        clients->missed_kinds |= kinds;
        clients->missed_until_ns = clock_now_ns() + RESUME_GRACE_NS;
    }
}

static void session_ended(void *context, const session_t *session)
{
    clients_t *clients = context;
    question_queue_drop(clients->questions, session);
    keep_making(clients, session->kinds);
    watched_areas_release(&clients->areas, session->held_area, session->kinds ? clock_now_ns() + RESUME_GRACE_NS : 0);
    if (session->client)
        lease_clock_depart(&clients->leases, session->name, coming_tick(clients));
}

clients_t *clients_open(const clients_config_t *config)
{
    clients_t *clients = must_calloc(1, sizeof *clients);
    clients->config = *config;
    clients->config.endpoint.waits_for_readers = config->stepped;
    clients->request_memory = must_realloc(NULL, REQUEST_MEMORY_BYTES, 1);
    clients->sessions.history = &clients->history;
    clients->sessions.ended = session_ended;
    clients->sessions.context = clients;
    clients->batches =
        batches_new(&(batches_config_t){&clients->sessions, config->world, config->stepped, config->replay});
    clients->questions = question_queue_new(&clients->sessions);
    return clients;
}

bool clients_listen(clients_t *clients)
{
    clients->endpoint = endpoint_open(&clients->config.endpoint);
    if (!clients->endpoint)
        return false;
    clients->sessions.socket = endpoint_socket(clients->endpoint);
    zmq_getsockopt(clients->sessions.socket, ZMQ_FD, &clients->fd, &(size_t){sizeof clients->fd});
    return true;
}

void clients_hang_up(clients_t *clients, int linger_ms)
{
    if (clients->endpoint)
        endpoint_close(clients->endpoint, linger_ms);
    clients->endpoint = NULL;
}

void clients_close(clients_t *clients)
{
    while (!LIST_EMPTY(&clients->sessions.all))
        sessions_close(&clients->sessions, LIST_FIRST(&clients->sessions.all));
    question_queue_free(clients->questions);
    batches_free(clients->batches);
    rewind_free(&clients->rewind);
    watched_areas_free(&clients->areas);
    lease_clock_free(&clients->leases);
    VEC_FREE(&clients->own);
    event_history_free(&clients->history);
    audience_free(&clients->audience);
    clients_hang_up(clients, 0);
    free(clients->request_memory);
    free(clients);
}

/* ---- Ticks ---- */

static void trim_history(clients_t *clients)
{
    if (clients->history.bytes <= HISTORY_BYTES_MIN)
        return;
    engine_stats_t stats;
    engine_stats(clients->config.world->engine, &stats);
    event_history_trim(&clients->history, MAX((size_t)HISTORY_BYTES_MIN, stats.entities * HISTORY_BYTES_PER_ENTITY));
}

/* Release 1.0.0 marks no start and tells no audience, so all that it makes on request is made. */
void clients_expect(clients_t *clients, const stored_tick_t *tick, tick_input_t *input)
{
    const world_t *world = clients->config.world;
    if (tick->audience.bytes) {
        audience_apply(tick->audience, &clients->on_request, &clients->areas, engine_next_tick(world->engine));
    } else if (tick->marks.start_id) {
        clients->on_request = 0;
        watched_areas_release_all(&clients->areas, 0);
    } else if (!world->starts.count) {
        clients->on_request = EVENT_BIT(EVENT_MOVED) | EVENT_BIT(EVENT_METER);
    }
    input->on_request = clients->on_request;
    input->areas = watched_areas_list(&clients->areas, clock_now_ns());
}

void clients_recall(clients_t *clients, const tick_input_t *input, const tick_outcome_t *outcome)
{
    if (input->settings || outcome->tick != clients->history.next_tick)
        clients->reloaded_before = outcome->tick + (input->settings != NULL);
    event_history_add(&clients->history, outcome, input->on_request);
    trim_history(clients);
}

void clients_forget_recalled(clients_t *clients)
{
    event_history_free(&clients->history);
    clients->history = (event_history_t){0};
    watched_areas_release_all(&clients->areas, 0);
    watched_areas_list(&clients->areas, clock_now_ns());
    clients->on_request = clients->reloaded_before = 0;
}

void clients_start(clients_t *clients, bool takes_over)
{
    const world_t *world = clients->config.world;
    if (clients->history.next_tick != engine_next_tick(world->engine))
        clients->reloaded_before = engine_next_tick(world->engine);
    event_history_skip_to(&clients->history, engine_next_tick(world->engine));
    clients->abilities_announced = engine_settings(world->engine)->ability_count;
    rewind_init(&clients->rewind, world, clients->history.next_tick);
    if (!clients->config.replay)
        lease_clock_start(&clients->leases, world, clients->history.next_tick);
    watched_areas_release_all(&clients->areas, clock_now_ns() + RESUME_GRACE_NS);
    if (takes_over)
        keep_making(clients, clients->on_request);
    else if (!world->is_new && !clients->config.stepped)
        keep_making(clients, EVENTS_ON_REQUEST);
}

uint64_t clients_start_id(const clients_t *clients)
{
    return clients->rewind.start.id;
}

void clients_stop(clients_t *clients)
{
    sessions_owe_all_a_tick(&clients->sessions);
    sessions_flush(&clients->sessions, clock_now_ns());
}

bool clients_step_is_due(clients_t *clients)
{
    return batches_step_is_due(clients->batches);
}

tick_input_t clients_begin_tick(clients_t *clients, const tick_batch_t *own, size_t own_count, bool is_late)
{
    if (clients->missed_kinds && clock_now_ns() >= clients->missed_until_ns)
        clients->missed_kinds = 0;
    clients->on_request = (sessions_kinds(&clients->sessions) | clients->missed_kinds) & EVENTS_ON_REQUEST;
    clients->own.count = 0;
    for (size_t i = 0; i < own_count; i++)
        *VEC_ADD(&clients->own) = own[i];
    tick_batch_t clears =
        lease_clock_take(&clients->leases, batches_queue(clients->batches), clients->history.next_tick);
    if (clears.count)
        *VEC_ADD(&clients->own) = clears;
    tick_input_t input = batches_take(clients->batches, clients->own.at, clients->own.count, is_late);
    clients->clears = clears.count ? &input.batches[own_count] : NULL;
    clients->is_ticking = true;
    input.areas = watched_areas_list(&clients->areas, clock_now_ns());
    input.on_request = clients->on_request;
    return input;
}

frame_t clients_audience(clients_t *clients, bool whole)
{
    return audience_pack(&clients->audience, clients->on_request, &clients->areas, whole);
}

batch_marks_t clients_prepare_acks(clients_t *clients, const tick_outcome_t *outcome)
{
    batch_marks_t marks = batches_prepare_acks(clients->batches, outcome);
    marks.start_id = rewind_start_to_mark(&clients->rewind);
    lease_clock_mark(&clients->leases, clients->clears && clients->clears->refused, &marks);
    return marks;
}

/* Before the events of the tick that brought them. */
static void announce_new_abilities(clients_t *clients)
{
    const settings_t *settings = engine_settings(clients->config.world->engine);
    if (settings->ability_count == clients->abilities_announced)
        return;
    Agro__Abilities message = AGRO__ABILITIES__INIT;
    message.names = ability_names(settings);
    message.n_names = clients->abilities_announced = settings->ability_count;
    for (session_t *session = LIST_FIRST(&clients->sessions.all); session; session = LIST_NEXT(session, in_all))
        sessions_post(&clients->sessions, session, outgoing_new(REPLY(ABILITIES, abilities, &message), 0));
    free(message.names);
}

void clients_announce_reload(clients_t *clients, tick_t tick)
{
    Agro__Reloaded message = AGRO__RELOADED__INIT;
    message.tick = tick;
    clients->reloaded_before = tick + 1;
    for (session_t *session = LIST_FIRST(&clients->sessions.all); session; session = LIST_NEXT(session, in_all)) {
        if (session->kinds & EVENT_BIT(EVENT_UPDATED))
            sessions_post(&clients->sessions, session, outgoing_new(REPLY(RELOADED, reloaded, &message), 0));
    }
}

void clients_end_tick(clients_t *clients, const tick_outcome_t *outcome)
{
    announce_new_abilities(clients);
    event_history_add(&clients->history, outcome, clients->on_request);
    clients->is_ticking = false;
    batches_acknowledge(clients->batches, outcome);
    sessions_flush(&clients->sessions, clock_now_ns());
    trim_history(clients);
}

/* ---- Parts ---- */

int clients_fd(const clients_t *clients)
{
    return clients->fd;
}

void clients_listen_again(clients_t *clients)
{
    endpoint_listen_again(clients->endpoint);
}

question_queue_t *clients_questions(const clients_t *clients)
{
    return clients->questions;
}

const char *clients_address(const clients_t *clients)
{
    return clients->endpoint ? endpoint_address(clients->endpoint) : "";
}

void clients_stats(const clients_t *clients, clients_stats_t *stats)
{
    *stats = (clients_stats_t){
        .sessions = clients->sessions.count,
        .questions = question_queue_count(clients->questions),
        .gaps = clients->sessions.gaps,
        .history_bytes = clients->history.bytes,
        .queue = batches_queue(clients->batches)->size,
        .areas = clients->areas.all.count,
        .leases = clients->leases.live.count,
        .leases_away = lease_clock_away(&clients->leases),
        .expired_leases = clients->leases.expired,
    };
    memcpy(stats->refusals, clients->sessions.refusals, sizeof stats->refusals);
}
