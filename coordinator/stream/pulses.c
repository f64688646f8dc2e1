#include "coordinator/stream/pulses.h"

#include "common/base/clock.h"
#include "common/base/log.h"
#include "coordinator/tick/thread.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#define PERIOD_NS (250 * MS_NS)
#define STANDBY_LASTS_NS (2 * SECOND_NS)

typedef struct {
    standby_t is;
    int64_t heard_ns;
} known_standby_t;

struct pulses {
    link_t *link;
    const _Atomic uint64_t *sequence;
    natsSubscription *subscription;
    int fd;
    pthread_t thread;
    atomic_bool is_closing;

    pthread_mutex_t lock; /* guards the rest */
    standby_t self;
    role_t role;
    heard_t heard;
    tick_t leader_tick;
    int64_t silence_ns;
    int64_t echo_ns; /* when it last heard itself */
    known_standby_t standbys[STANDBYS_LISTED_MAX];
};

static void send_pulse(pulses_t *pulses)
{
    Agro__Store__Pulse pulse = AGRO__STORE__PULSE__INIT;
    envelope_t packed = {0};
    pthread_mutex_lock(&pulses->lock);
    pulse.role = (Agro__Store__Pulse__Role)pulses->role;
    pulse.id = pulses->self.id;
    pulse.name = pulses->self.name;
    pulse.version = pulses->self.version;
    pulse.next_tick = pulses->self.next_tick;
    pulse.sequence = pulses->role == ROLE_STANDBY ? 0 : *pulses->sequence;
    envelope_message(&packed, CHUNK_PULSE, &pulse.base);
    pthread_mutex_unlock(&pulses->lock);
    frame_t bytes = envelope_payload(&packed);
    if (natsConnection_Status(pulses->link->connection) == NATS_CONN_STATUS_CONNECTED)
        natsConnection_Publish(pulses->link->connection, pulses->link->pulse_subject, bytes.at, (int)bytes.bytes);
    envelope_free(&packed);
}

static bool is_present(const known_standby_t *standby, int64_t now_ns)
{
    return standby->is.id && now_ns - standby->heard_ns < STANDBY_LASTS_NS;
}

static void note_standby(pulses_t *pulses, const standby_t *sender, bool stands_by, int64_t now_ns)
{
    known_standby_t *place = NULL;
    for (known_standby_t *known = pulses->standbys; known < pulses->standbys + STANDBYS_LISTED_MAX; known++) {
        if (known->is.id == sender->id || (!place && !is_present(known, now_ns)))
            place = known;
    }
    if (place)
        *place = stands_by ? (known_standby_t){*sender, now_ns} : (known_standby_t){0};
}

static void take_pulse(pulses_t *pulses, const Agro__Store__Pulse *pulse)
{
    int64_t now_ns = clock_now_ns();
    heard_t *heard = &pulses->heard;
    if (pulse->id == pulses->self.id) {
        pulses->silence_ns += MIN(now_ns - pulses->echo_ns, PERIOD_NS);
        pulses->echo_ns = now_ns;
        return;
    }
    standby_t sender = {.id = pulse->id, .next_tick = pulse->next_tick};
    standby_set_names(&sender, pulse->name, pulse->version);
    note_standby(pulses, &sender, (role_t)pulse->role == ROLE_STANDBY, now_ns);
    if ((role_t)pulse->role == ROLE_LEADER) {
        pulses->silence_ns = 0;
        heard->leader_id = sender.id;
        memcpy(heard->leader_name, sender.name, sizeof sender.name);
        pulses->leader_tick = sender.next_tick;
        pulses->echo_ns = now_ns;
    }
    if (pulse->sequence) {
        heard->sequence = MAX(heard->sequence, pulse->sequence);
        eventfd_write(pulses->fd, 1);
    }
}

static void listen_until(pulses_t *pulses, int64_t until_ns)
{
    natsMsg *message = NULL;
    int64_t left_ms = MAX((until_ns - clock_now_ns()) / MS_NS + 1, 1);
    natsStatus status = natsSubscription_NextMsg(&message, pulses->subscription, left_ms);
    if (status != NATS_OK && status != NATS_TIMEOUT && !pulses->is_closing)
        usleep((useconds_t)left_ms * 1000);
    if (status != NATS_OK)
        return;
    Agro__Store__Pulse *pulse = agro__store__pulse__unpack(NULL, (size_t)natsMsg_GetDataLength(message),
                                                           (const uint8_t *)natsMsg_GetData(message));
    natsMsg_Destroy(message);
    if (!pulse)
        return;
    pthread_mutex_lock(&pulses->lock);
    take_pulse(pulses, pulse);
    pthread_mutex_unlock(&pulses->lock);
    agro__store__pulse__free_unpacked(pulse, NULL);
}

static void *run(void *argument)
{
    pulses_t *pulses = argument;
    for (int64_t due_ns = 0; !pulses->is_closing; listen_until(pulses, due_ns)) {
        if (clock_now_ns() < due_ns)
            continue;
        send_pulse(pulses);
        due_ns = clock_now_ns() + PERIOD_NS;
    }
    return NULL;
}

static void free_pulses(pulses_t *pulses)
{
    natsSubscription_Destroy(pulses->subscription);
    pthread_mutex_destroy(&pulses->lock);
    if (pulses->fd >= 0)
        close(pulses->fd);
    free(pulses);
}

pulses_t *pulses_open(link_t *link, const standby_t *self, role_t role, const _Atomic uint64_t *sequence)
{
    pulses_t *pulses = must_calloc(1, sizeof *pulses);
    pulses->link = link;
    pulses->sequence = sequence;
    pulses->self = *self;
    pulses->role = role;
    pulses->echo_ns = clock_now_ns();
    pulses->fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    pthread_mutex_init(&pulses->lock, NULL);
    natsStatus status =
        pulses->fd < 0 ? NATS_SYS_ERROR
                       : natsConnection_SubscribeSync(&pulses->subscription, link->connection, link->pulse_subject);
    if (status != NATS_OK)
        log_error("cannot listen to %s on %s: %s", link->pulse_subject, link->address.name, stream_explain(status));
    else if (thread_start(&pulses->thread, "pulses", run, pulses))
        return pulses;
    free_pulses(pulses);
    return NULL;
}

void pulses_close(pulses_t *pulses)
{
    if (!pulses)
        return;
    pulses->is_closing = true;
    natsSubscription_Unsubscribe(pulses->subscription);
    pthread_join(pulses->thread, NULL);
    pulses_set_role(pulses, ROLE_GONE);
    free_pulses(pulses);
}

void pulses_set_role(pulses_t *pulses, role_t role)
{
    pthread_mutex_lock(&pulses->lock);
    pulses->role = role;
    pthread_mutex_unlock(&pulses->lock);
    send_pulse(pulses);
}

void pulses_report(pulses_t *pulses, tick_t next_tick)
{
    pthread_mutex_lock(&pulses->lock);
    bool is_news = next_tick != pulses->self.next_tick &&
                   (pulses->role == ROLE_LEADER || (pulses->leader_tick && next_tick >= pulses->leader_tick));
    pulses->self.next_tick = next_tick;
    pthread_mutex_unlock(&pulses->lock);
    if (is_news)
        send_pulse(pulses);
}

heard_t pulses_hear(pulses_t *pulses)
{
    eventfd_t count;
    pthread_mutex_lock(&pulses->lock);
    heard_t heard = pulses->heard;
    if (heard.sequence)
        eventfd_read(pulses->fd, &count);
    pulses->heard.sequence = 0;
    pthread_mutex_unlock(&pulses->lock);
    return heard;
}

int pulses_fd(const pulses_t *pulses)
{
    return pulses->fd;
}

int64_t pulses_silence_ns(pulses_t *pulses)
{
    pthread_mutex_lock(&pulses->lock);
    int64_t silence_ns = pulses->silence_ns;
    pthread_mutex_unlock(&pulses->lock);
    return silence_ns;
}

void pulses_end_silence(pulses_t *pulses)
{
    pthread_mutex_lock(&pulses->lock);
    pulses->silence_ns = 0;
    pulses->echo_ns = clock_now_ns();
    pthread_mutex_unlock(&pulses->lock);
}

tick_t pulses_leader_tick(pulses_t *pulses)
{
    pthread_mutex_lock(&pulses->lock);
    tick_t tick = pulses->leader_tick;
    pthread_mutex_unlock(&pulses->lock);
    return tick;
}

size_t pulses_list_standbys(pulses_t *pulses, standby_t standbys[STANDBYS_LISTED_MAX])
{
    size_t count = 0;
    int64_t now_ns = clock_now_ns();
    pthread_mutex_lock(&pulses->lock);
    for (size_t i = 0; i < STANDBYS_LISTED_MAX; i++)
        if (is_present(&pulses->standbys[i], now_ns))
            standbys[count++] = pulses->standbys[i].is;
    pthread_mutex_unlock(&pulses->lock);
    return count;
}
