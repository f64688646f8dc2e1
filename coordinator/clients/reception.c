/* Reads the clients' requests: greets them, and passes each to the part that it is for. */
#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/shm/belonging.h"
#include "coordinator/clients/clients.h"
#include "coordinator/clients/clients_state.h"

enum { REQUESTS_PER_TURN = 2048 };

/* One message from a client. Frames after the second are only counted. */
typedef struct {
    route_t route;
    int connection;
    bool read_only;
    zmq_msg_t head, body;
    size_t more_frames;
} incoming_t;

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
