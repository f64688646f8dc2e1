/* A client that speaks the protocol through a bare DEALER socket, for what libagro would never send, or would hide.
 * Any call that does not get what it waits for fails the test. */
#ifndef TESTS_CLUSTER_RAW_CLIENT_H
#define TESTS_CLUSTER_RAW_CLIENT_H

#include "common/base/vec.h"
#include "common/model/vocabulary.h"
#include "tools/support/private_cluster.h"

typedef struct {
    private_cluster_t cluster;
    void *context;
} raw_cluster_t;

typedef struct {
    void *socket;
    Agro__Reply *reply;           /* the latest */
    uint64_t events[EVENT_COUNT]; /* how many of each kind it has received */
    uint64_t entities;            /* in dumps since an answer's first part */
    uint64_t next_tick;           /* by its Ticks and Gaps */
    uint64_t gaps;
    uint64_t frame_bytes; /* of all frames after a Reply */
} raw_client_t;

/* With one worker. */
raw_cluster_t raw_cluster_start(bool stepped);
void raw_cluster_stop(raw_cluster_t *cluster);

/* A number from the stats socket; `inner` is a field of that field, or NULL. 0 if that is absent. */
uint64_t raw_stat(const raw_cluster_t *cluster, const char *field, const char *inner);
void raw_await_stat(const raw_cluster_t *cluster, const char *field, const char *inner, uint64_t value);

/* ZeroMQ reads only one message ahead for it, so the cluster soon notices if it stops reading. */
raw_client_t raw_connect(const raw_cluster_t *cluster);

/* The same in two parts, so that options can be set in between. A NULL address is the run folder's socket. */
raw_client_t raw_open(const raw_cluster_t *cluster);
void raw_dial(raw_client_t *client, const raw_cluster_t *cluster, const char *address);
void raw_close(raw_client_t *client);

#define RAW_REQUEST(KIND, field, message)                                                                              \
    (&(Agro__Request){.base = PROTOBUF_C_MESSAGE_INIT(&agro__request__descriptor),                                     \
                      .body_case = AGRO__REQUEST__BODY_##KIND,                                                         \
                      .field = (message)})

void raw_send_bytes(raw_client_t *client, const void *bytes, size_t count, bool more);
void raw_send(raw_client_t *client, const Agro__Request *request, bool more);

/* Sends a Hello, which resumes if `world_id` is not 0. */
void raw_send_hello(raw_client_t *client, const char *name, uint64_t events, uint64_t world_id, uint64_t from_tick);

/* Connects, says Hello and reads the Welcome. */
raw_client_t raw_join(const raw_cluster_t *cluster, const char *name, uint64_t events);

/* With `count` above 0, a frame must follow. */
void raw_send_batch(raw_client_t *client, uint64_t number, uint32_t count, uint64_t step_until);

/* A batch of one command for each of the ids from `first_id` on. Spawns are of players, far apart. */
void raw_send_commands(raw_client_t *client, uint64_t number, uint64_t step_until, op_t op, uint64_t first_id,
                       uint32_t count);

void raw_ask_dump(raw_client_t *client, uint64_t tag);

/* Each result is valid until the next call. raw_expect passes over Ticks and empty replies, and nothing else. */
const Agro__Reply *raw_receive(raw_client_t *client);
const Agro__Reply *raw_expect(raw_client_t *client, Agro__Reply__BodyCase kind);
const Agro__Ack *raw_expect_ack(raw_client_t *client, uint64_t number, reason_t refused);
void raw_expect_error(raw_client_t *client, reason_t reason);

/* Both read whatever comes: until it has heard of all ticks before this one, and up to a reply of this kind. */
void raw_read_until(raw_client_t *client, uint64_t next_tick);
const Agro__Reply *raw_skip_to(raw_client_t *client, Agro__Reply__BodyCase kind);

#endif
