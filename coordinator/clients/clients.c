#include "coordinator/clients/clients.h"

#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/shm/belonging.h"
#include "coordinator/clients/audience.h"
#include "coordinator/clients/lease_clock.h"
#include "coordinator/clients/rewind.h"
#include "coordinator/clients/watched_areas.h"

#include <string.h>

enum { HISTORY_BYTES_MIN = 8 << 20, HISTORY_BYTES_PER_ENTITY = 40, REQUESTS_PER_TURN = 2048 };

/* Events on request are still made, and an area kept, for this long after a reader was cut off, so that it can resume.
 */
#define RESUME_GRACE_NS (10 * SECOND_NS)

struct clients {
    clients_config_t config;
    endpoint_t *endpoint;
    int fd;
    uint8_t *request_memory;
    event_history_t history;
    sessions_t sessions;
    rewind_t rewind;
    batches_t *batches;
    question_queue_t *questions;
    watched_areas_t areas;
    audience_t audience;
    lease_clock_t leases;
    VEC(tick_batch_t) own;      /* the running tick's batches from no client */
    const tick_batch_t *clears; /* the one in its input that ends leases, or NULL */
    bool is_ticking;
    uint32_t abilities_announced;
    tick_t reloaded_before; /* as in a Welcome */
    uint64_t on_request;    /* of the running tick, or the last one played */
    uint64_t missed_kinds;
    int64_t missed_until_ns;
    int64_t probed_ns;
};

/* One message from a client. Frames after the second are only counted. */
typedef struct {
    route_t route;
    int connection;
    bool read_only;
    zmq_msg_t head, body;
    size_t more_frames;
} incoming_t;

static void keep_making(clients_t *clients, uint64_t kinds)
{
    if (kinds & EVENTS_ON_REQUEST) {
        clients->missed_kinds |= kinds;
        clients->missed_until_ns = clock_now_ns() + RESUME_GRACE_NS;
    }
}

/* The first tick that has not begun. */
static tick_t coming_tick(const clients_t *clients)
{
    return clients->history.next_tick + clients->is_ticking;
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

/* ---- Requests ---- */

/* A peer with no session gets the error only if it has room for it now. */
static void refuse_message(clients_t *clients, const incoming_t *message, session_t *session, reason_t reason,
                           const char *detail)
{
    outgoing_t *error = outgoing_new_error(reason, detail);
    clients->sessions.refusals[reason]++;
    if (session) {
        log_warning("refused a message of client \"%s\": %s: %s", session->name, reason_name(reason), detail);
        sessions_post(&clients->sessions, session, error);
        return;
    }
    /* Every client that outlives a restart sends a message or two before it notices. */
    if (reason != REASON_HELLO_NEEDED)
        log_warning("refused a message: %s: %s", reason_name(reason), detail);
    outgoing_send(error, clients->sessions.socket, &message->route);
    outgoing_free(error);
}

/* Free the array. */
static char **ability_names(const settings_t *settings)
{
    char **names = must_calloc(settings->ability_count + 1, sizeof *names);
    for (uint32_t i = 0; i < settings->ability_count; i++)
        names[i] = (char *)settings_abilities(settings)[i].name;
    return names;
}

static void welcome(clients_t *clients, session_t *session, const Agro__Hello *hello, uint64_t world_id,
                    bool lease_kept)
{
    const world_t *world = clients->config.world;
    const settings_t *settings = world->changed_settings ? world->changed_settings : engine_settings(world->engine);
    char **names = must_calloc(settings->template_count + settings->faction_count, sizeof *names);
    Agro__Welcome message = AGRO__WELCOME__INIT;
    message.version = PROTOCOL_VERSION;
    message.world_id = world_id;
    message.starts = clients->rewind.starts;
    message.n_starts = COUNT_OF(clients->rewind.starts);
    message.next_tick = clients->history.next_tick;
    message.tick_us = (uint64_t)settings->tick_us;
    message.last_batch = batches_last_committed(clients->batches, session->name);
    message.last_queued = batches_last_received(clients->batches, session->name);
    message.stepped = clients->config.stepped;
    message.read_only = session->read_only;
    message.replay_until = world->replay_until;
    message.has_area = session->area != 0;
    message.lease_us = hello->lease_us;
    message.lease_kept = lease_kept;
    message.reloaded_before = clients->reloaded_before;
    message.templates = names;
    message.factions = names + settings->template_count;
    for (uint32_t i = 0; i < settings->template_count; i++)
        message.templates[message.n_templates++] = (char *)settings->templates[i].name;
    for (uint32_t i = 0; i < settings->faction_count; i++)
        message.factions[message.n_factions++] = (char *)settings->factions[i];
    message.abilities = ability_names(settings);
    message.n_abilities = settings->ability_count;
    sessions_post(&clients->sessions, session, outgoing_new(REPLY(WELCOME, welcome, &message), 0));
    free(message.abilities);
    free(names);
}

static bool has_room_for_session(clients_t *clients)
{
    int64_t now_ns = clock_now_ns();
    if (clients->sessions.count >= CLIENTS_MAX && now_ns - clients->probed_ns >= SECOND_NS) {
        clients->probed_ns = now_ns;
        sessions_probe(&clients->sessions);
        sessions_flush(&clients->sessions, now_ns);
    }
    return clients->sessions.count < CLIENTS_MAX;
}

static bool admits(clients_t *clients, const incoming_t *message, const Agro__Hello *hello)
{
    if (hello->lease_us && message->read_only)
        refuse_message(clients, message, NULL, REASON_READ_ONLY, "a client with a read-only key can take no lease");
    else if (hello->lease_us && !lease_clock_has_room(&clients->leases, hello->name))
        refuse_message(clients, message, NULL, REASON_TOO_MANY_CLIENTS, "4,096 names already have a lease");
    else if (!has_room_for_session(clients))
        refuse_message(clients, message, NULL, REASON_TOO_MANY_CLIENTS, "1,024 clients are already connected");
    else
        return true;
    return false;
}

/* ZeroMQ keeps no order between connections. */
static bool is_outdated(const Agro__Hello *hello, const session_t *namesake)
{
    return hello->sender_id && hello->sender_id == namesake->sender_id && hello->attempt &&
           hello->attempt < namesake->attempt;
}

static void greet(clients_t *clients, const incoming_t *message, const Agro__Hello *hello)
{
    sessions_t *sessions = &clients->sessions;
    session_t *earlier = sessions_by_route(sessions, &message->route);
    if (earlier)
        sessions_close(sessions, earlier);
    session_t *namesake = sessions_by_name(sessions, hello->name, message->read_only);
    if (namesake && is_outdated(hello, namesake)) {
        refuse_message(clients, message, NULL, REASON_REPLACED, "a later Hello of this client came first");
        return;
    }
    if (namesake) {
        sessions_end(sessions, namesake, REASON_REPLACED, "another connection said Hello with this name");
        sessions_flush(sessions, clock_now_ns());
    }
    if (!admits(clients, message, hello))
        return;
    session_t *session = sessions_open(sessions, &message->route, hello->name, message->read_only);
    session->connection = message->connection;
    session->sender_id = hello->sender_id;
    session->attempt = hello->attempt;
    session->kinds = hello->events & (EVENTS_DEFAULT | EVENTS_ON_REQUEST);
    bool is_sender = !session->read_only && !clients->config.replay;
    uint64_t world_id = rewind_greet(&clients->rewind, hello, is_sender, clients->history.next_tick);
    bool resumes = hello->resume && hello->world_id == world_id;
    const watched_area_t *area = watched_areas_hold(&clients->areas, hello->area, coming_tick(clients));
    session->area = session->held_area = area ? area->spec.serial : 0;
    session->area_from = area && resumes ? area->from : 0;
    session->client = is_sender && hello->lease_us ? client_key(hello->name) : 0;
    bool lease_kept = is_sender && lease_clock_arrive(&clients->leases, hello->name, (int64_t)hello->lease_us);
    welcome(clients, session, hello, world_id, lease_kept);
    if (resumes)
        sessions_resume(sessions, session, hello->from_tick);
    batches_greet(clients->batches, session, resumes);
}

static void change_area(clients_t *clients, session_t *session, const Agro__Question *question)
{
    watched_areas_release(&clients->areas, session->held_area, 0);
    const watched_area_t *area = watched_areas_hold(&clients->areas, question->watch, coming_tick(clients));
    session->held_area = area ? area->spec.serial : 0;
    Agro__Answer answer = AGRO__ANSWER__INIT;
    answer.tag = question->tag;
    answer.next_tick = coming_tick(clients);
    answer.first = answer.last = true;
    sessions_post_change_of_area(&clients->sessions, session, outgoing_new(REPLY(ANSWER, answer, &answer), 0),
                                 coming_tick(clients));
}

static void part_with(clients_t *clients, session_t *session, const Agro__Goodbye *goodbye)
{
    batches_part(clients->batches, session, goodbye->forget && !session->read_only);
    session->kinds = 0;
    sessions_close(&clients->sessions, session);
}

/* A client with no key may choose its route, which then passes to it from any connection that had it. */
static session_t *session_of(clients_t *clients, const incoming_t *message)
{
    session_t *session = sessions_by_route(&clients->sessions, &message->route);
    if (!session || (session->connection == message->connection && session->read_only == message->read_only))
        return session;
    sessions_close(&clients->sessions, session);
    return NULL;
}

static void dispatch(clients_t *clients, incoming_t *message)
{
    frame_t head = {zmq_msg_data(&message->head), zmq_msg_size(&message->head)};
    request_t request =
        request_decode(head, message->more_frames, zmq_msg_size(&message->body), clients->request_memory);
    request_check_commands(&request, (frame_t){zmq_msg_data(&message->body), zmq_msg_size(&message->body)});
    Agro__Request__BodyCase type = request.body ? request.body->body_case : AGRO__REQUEST__BODY__NOT_SET;
    if (type == AGRO__REQUEST__BODY_HELLO && !request.refused) {
        greet(clients, message, request.body->hello);
        return;
    }
    session_t *session = session_of(clients, message);
    if (session && session->ending)
        return;

    bool answerable = type == AGRO__REQUEST__BODY_QUESTION || type == AGRO__REQUEST__BODY_ADMIN ||
                      (type == AGRO__REQUEST__BODY_BATCH && request.body->batch->number > 0);
    if (!request.body || (request.refused && !answerable))
        refuse_message(clients, message, session, request.refused, request.detail);
    else if (!session && type != AGRO__REQUEST__BODY_GOODBYE)
        refuse_message(clients, message, NULL, REASON_HELLO_NEEDED, "a connection starts with Hello");
    else if (type == AGRO__REQUEST__BODY_BATCH)
        batches_receive(clients->batches, session, &request, &message->body);
    else if (type == AGRO__REQUEST__BODY_QUESTION && !request.refused &&
             request.body->question->about_case == AGRO__QUESTION__ABOUT_WATCH)
        change_area(clients, session, request.body->question);
    else if (answerable)
        question_queue_receive(clients->questions, session, &request, clock_now_ns());
    else if (session)
        part_with(clients, session, request.body->goodbye);
}

/* A message arrives whole, so only its first frame can be missing. */
static bool receive_one(clients_t *clients)
{
    void *socket = clients->sessions.socket;
    incoming_t message = {0};
    int route_bytes = zmq_recv(socket, message.route.at, sizeof message.route.at, ZMQ_DONTWAIT);
    if (route_bytes < 0)
        return false;
    message.route.bytes = (uint8_t)route_bytes;
    zmq_msg_t extra;
    zmq_msg_init(&message.head);
    zmq_msg_init(&message.body);
    zmq_msg_init(&extra);
    zmq_msg_recv(&message.head, socket, ZMQ_DONTWAIT);
    for (zmq_msg_t *frame = &message.head; zmq_msg_more(frame);) {
        frame = message.more_frames++ == 0 ? &message.body : &extra;
        zmq_msg_recv(frame, socket, ZMQ_DONTWAIT);
    }
    message.connection = zmq_msg_get(&message.head, ZMQ_SRCFD);
    message.read_only = endpoint_is_read_only(clients->endpoint, &message.head);
    dispatch(clients, &message);
    zmq_msg_close(&message.head);
    zmq_msg_close(&message.body);
    zmq_msg_close(&extra);
    return true;
}

int64_t clients_serve(clients_t *clients)
{
    for (unsigned i = 0; i < REQUESTS_PER_TURN && receive_one(clients); i++)
        continue;
    int64_t now_ns = clock_now_ns();
    int64_t again_ns = sessions_flush(&clients->sessions, now_ns);

    /* The descriptor is edge-triggered, and sending may have taken the edge. */
    int events = 0;
    size_t bytes = sizeof events;
    if (zmq_getsockopt(clients->sessions.socket, ZMQ_EVENTS, &events, &bytes) != 0 || (events & ZMQ_POLLIN))
        return now_ns;
    return again_ns;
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
