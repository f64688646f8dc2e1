#include "zoneworker/exchange.h"

#include "common/base/cgroup.h"
#include "common/base/clock.h"
#include "common/base/crash.h"
#include "common/base/log.h"
#include "common/base/must_unpack.h"
#include "zoneworker/step/adopt.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>
#include <zmq.h>

/* Some microseconds: about what it costs to sleep and be woken. */
enum { SPINS = 500, COLUMNS = 7 };

static void insist(bool succeeded, const char *what)
{
    if (succeeded)
        return;
    if (errno == ENOMEM)
        out_of_memory(0);
    log_error("cannot %s: %s", what, zmq_strerror(errno));
    abort();
}

/* The names are abstract, so that they need no folder. Any user can see those, so each is drawn at random, which keeps
 * others from taking it first, and only this user may connect. */
static void *open_socket(exchange_t *exchange, int type, unsigned zone)
{
    uint64_t *name = &step_shm(exchange->step)->control->zones[zone].socket_name;
    void *socket = zmq_socket(exchange->context, type);
    insist(socket, "make a socket");
    if (type == ZMQ_PULL) {
        uid_t user = geteuid();
        insist(getrandom(name, sizeof *name, 0) == sizeof *name &&
                   zmq_setsockopt(socket, ZMQ_IPC_FILTER_UID, &user, sizeof user) == 0,
               "make a socket private");
    }
    char address[64];
    snprintf(address, sizeof address, "ipc://@agro-zone-%016" PRIx64, *name);
    insist((type == ZMQ_PULL ? zmq_bind : zmq_connect)(socket, address) == 0, "open a socket between zones");
    return socket;
}

void exchange_open(exchange_t *exchange, step_t *step)
{
    *exchange = (exchange_t){.step = step};
    if (step->tables.zones == 1)
        return;
    if (step->tables.zones <= cgroup_usable_cores())
        exchange->spins = SPINS;
    exchange->context = zmq_ctx_new();
    insist(exchange->context, "start ZeroMQ");
    exchange->pull = open_socket(exchange, ZMQ_PULL, step->tables.number);
}

static report_t *report_of(const exchange_t *exchange)
{
    return &step_shm(exchange->step)->own->report;
}

/* The process's clock, so that ZeroMQ's own thread counts. */
static int64_t cpu_ns(void)
{
    return clock_read_ns(CLOCK_PROCESS_CPUTIME_ID);
}

void exchange_begin(exchange_t *exchange)
{
    exchange->resumed_cpu_ns = cpu_ns();
}

void exchange_end(exchange_t *exchange)
{
    uint64_t spent_ns = (uint64_t)(cpu_ns() - exchange->resumed_cpu_ns);
    report_of(exchange)->busy_ns += spent_ns;
    report_of(exchange)->critical_path_ns += spent_ns;
}

/* Returns everyone's flags, and in `senders` a bit for each zone that has sent this one a batch. A worker can be at
 * most one barrier ahead of another, so two notes each are enough. */
static uint32_t meet(exchange_t *exchange, uint32_t flags, uint64_t sent_to, uint64_t *senders)
{
    const step_t *step = exchange->step;
    control_block_t *control = step_shm(step)->control;
    *senders = 0;
    zone_shm_heartbeat(step_shm(step));
    if (step->tables.zones == 1)
        return flags;
    unsigned parity = exchange->barriers++ % 2;
    uint64_t spent_ns = (uint64_t)(cpu_ns() - exchange->resumed_cpu_ns);
    uint64_t slowest_ns = 0;
    control->zones[step->tables.number].notes[parity] = (barrier_note_t){sent_to, spent_ns, flags};
    barrier_wait(&control->barrier, step->tables.zones, exchange->spins);
    for (unsigned zone = 0; zone < step->tables.zones; zone++) {
        const barrier_note_t *note = &control->zones[zone].notes[parity];
        flags |= note->flags;
        *senders |= (note->sent_to >> step->tables.number & 1) << zone;
        slowest_ns = MAX(slowest_ns, note->cpu_ns);
    }
    report_of(exchange)->busy_ns += spent_ns;
    report_of(exchange)->critical_path_ns += slowest_ns;
    exchange->resumed_cpu_ns = cpu_ns();
    return flags;
}

uint32_t exchange_barrier(exchange_t *exchange, uint32_t flags)
{
    uint64_t senders = 0;
    return meet(exchange, flags, 0, &senders);
}

static uint64_t pair(uint32_t low, uint32_t high)
{
    return low | (uint64_t)high << 32;
}

static void fill_columns(exchange_t *exchange, const mailbag_t *bag, Agro__Internal__Round *round)
{
    size_t count = bag->messages.count;
    VEC_RESERVE(&exchange->columns, COLUMNS * count + 1);
    round->n_to_from = round->n_cause_kind = round->n_from_id = round->n_subject_mult = count;
    round->n_count_audience = round->n_amount = round->n_whole = count;
    round->to_from = exchange->columns.at;
    round->cause_kind = round->to_from + count;
    round->from_id = round->cause_kind + count;
    round->subject_mult = round->from_id + count;
    round->count_audience = round->subject_mult + count;
    round->amount = (int64_t *)(round->count_audience + count);
    round->whole = round->amount + count;
    for (size_t i = 0; i < count; i++) {
        const message_t *message = &bag->messages.at[i];
        round->to_from[i] = pair(message->to, message->from);
        round->cause_kind[i] = pair(message->cause, message->kind | (uint32_t)message->reason << 16);
        round->from_id[i] = message->from_id;
        round->subject_mult[i] = pair(message->subject, message->mult);
        round->count_audience[i] = pair(message->count, message->audience);
        round->amount[i] = message->amount;
        round->whole[i] = message->whole;
    }
    round->n_audiences = bag->audiences.count;
    round->audiences = bag->audiences.at;
}

static void empty_columns(const Agro__Internal__Round *round, mailbag_t *inbox)
{
    uint32_t first_audience = (uint32_t)inbox->audiences.count;
    for (size_t i = 0; i < round->n_audiences; i++)
        *VEC_ADD(&inbox->audiences) = round->audiences[i];
    for (size_t i = 0; i < round->n_to_from; i++) {
        uint32_t audience = (uint32_t)(round->count_audience[i] >> 32);
        *VEC_ADD(&inbox->messages) = (message_t){
            .to = (uint32_t)round->to_from[i] + (audience ? first_audience : 0),
            .from = (uint32_t)(round->to_from[i] >> 32),
            .cause = (uint32_t)round->cause_kind[i],
            .kind = (uint16_t)(round->cause_kind[i] >> 32),
            .reason = (uint16_t)(round->cause_kind[i] >> 48),
            .from_id = round->from_id[i],
            .subject = (uint32_t)round->subject_mult[i],
            .mult = (uint32_t)(round->subject_mult[i] >> 32),
            .count = (uint32_t)round->count_audience[i],
            .audience = audience,
            .amount = round->amount[i],
            .whole = round->whole[i],
        };
    }
}

static void send_batch(exchange_t *exchange, unsigned zone)
{
    step_t *step = exchange->step;
    mailbag_t *bag = &step->post.bags[zone];
    Agro__Internal__Round round = AGRO__INTERNAL__ROUND__INIT;
    round.from = step->tables.number;
    round.tick = step->tables.zone.now;
    round.number = exchange->barriers;
    fill_columns(exchange, bag, &round);
    if (exchange->leaving[zone].id.count) {
        Agro__Records__Records records = records_message(&exchange->leaving[zone]);
        round.handoffs.data = must_realloc(NULL, agro__records__records__get_packed_size(&records), 1);
        round.handoffs.len = agro__records__records__pack(&records, round.handoffs.data);
    }
    zmq_msg_t frame;
    insist(zmq_msg_init_size(&frame, agro__internal__round__get_packed_size(&round)) == 0, "make a batch");
    agro__internal__round__pack(&round, zmq_msg_data(&frame));
    if (!exchange->push[zone])
        exchange->push[zone] = open_socket(exchange, ZMQ_PUSH, zone);
    while (zmq_msg_send(&frame, exchange->push[zone], 0) < 0)
        insist(errno == EINTR, "send to a zone");
    if (round.handoffs.len)
        CRASH_POINT("handoff_sent");
    else
        CRASH_POINT("messages_sent");
    report_of(exchange)->messages += bag->messages.count;
    free(round.handoffs.data);
    records_clear(&exchange->leaving[zone]);
    bag->messages.count = bag->audiences.count = 0;
}

static Agro__Internal__Round *receive_batch(exchange_t *exchange)
{
    zmq_msg_t frame;
    zmq_msg_init(&frame);
    while (zmq_msg_recv(&frame, exchange->pull, 0) < 0)
        insist(errno == EINTR, "receive from a zone");
    Agro__Internal__Round *round =
        agro__internal__round__unpack(MUST_UNPACK, zmq_msg_size(&frame), zmq_msg_data(&frame));
    zmq_msg_close(&frame);
    assert(round && round->from < exchange->step->tables.zones && round->tick == exchange->step->tables.zone.now);
    return round;
}

/* Batches come in any order between peers, and in order from each. */
static void receive_batches(exchange_t *exchange, uint64_t senders, uint32_t number)
{
    while (senders) {
        unsigned zone = (unsigned)__builtin_ctzll(senders);
        for (uint64_t rest = senders; rest; rest &= rest - 1)
            zone = exchange->early[__builtin_ctzll(rest)] ? (unsigned)__builtin_ctzll(rest) : zone;
        Agro__Internal__Round *round = exchange->early[zone] ? exchange->early[zone] : receive_batch(exchange);
        exchange->early[round->from] = round->number == number ? NULL : round;
        if (round->number != number)
            continue;
        senders &= ~(UINT64_C(1) << round->from);
        empty_columns(round, &exchange->inbox);
        if (round->handoffs.len) {
            insist(adopt_handoffs(exchange->step, round->handoffs.data, round->handoffs.len), "adopt a handoff");
            CRASH_POINT("handoff_adopted");
        }
        agro__internal__round__free_unpacked(round, NULL);
    }
}

uint32_t exchange_round(exchange_t *exchange, uint32_t flags)
{
    step_t *step = exchange->step;
    uint64_t sent_to = 0;
    for (unsigned zone = 0; zone < step->tables.zones; zone++) {
        if (!step->post.bags[zone].messages.count && !exchange->leaving[zone].id.count)
            continue;
        flags |= ANY_MESSAGE;
        if (zone != step->tables.number) {
            send_batch(exchange, zone);
            sent_to |= UINT64_C(1) << zone;
        }
    }
    mailbag_t *own = &step->post.bags[step->tables.number];
    mailbag_t spare = exchange->inbox;
    exchange->inbox = *own;
    *own = spare;
    own->messages.count = own->audiences.count = 0;
    if (++step->post.round == 0) {
        memset(step->post.audiences, 0, sizeof step->post.audiences);
        step->post.round = 1;
    }
    uint32_t number = exchange->barriers;
    uint64_t senders = 0;
    flags = meet(exchange, flags, sent_to, &senders);
    receive_batches(exchange, senders, number);
    return flags;
}

void exchange_trim(exchange_t *exchange)
{
    for (unsigned zone = 0; zone < exchange->step->tables.zones; zone++) {
        VEC_FREE(&exchange->step->post.bags[zone].messages);
        VEC_FREE(&exchange->step->post.bags[zone].audiences);
        records_free(&exchange->leaving[zone]);
    }
    VEC_FREE(&exchange->inbox.messages);
    VEC_FREE(&exchange->inbox.audiences);
    VEC_FREE(&exchange->columns);
}
