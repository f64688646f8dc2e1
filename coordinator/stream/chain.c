#include "coordinator/stream/chain.h"

#include "common/base/clock.h"

#include <xxhash.h>

#define TURN_POLL_NS (50 * MS_NS)

void chain_open(chain_t *chain, link_t *link, uint64_t id)
{
    *chain = (chain_t){.link = link, .id = id, .state = PUT_FENCED};
    pthread_mutex_init(&chain->lock, NULL);
    pthread_cond_init(&chain->changed, NULL);
}

void chain_close(chain_t *chain)
{
    pthread_cond_destroy(&chain->changed);
    pthread_mutex_destroy(&chain->lock);
}

Agro__Store__Part chain_part(uint32_t kind)
{
    Agro__Store__Part part = AGRO__STORE__PART__INIT;
    part.version = STREAM_VERSION;
    part.kind = (Agro__Store__ChunkKind)kind;
    return part;
}

static sent_t send_once(link_t *link, const Agro__Store__Part *part, uint64_t after)
{
    envelope_t packed = {0};
    envelope_message(&packed, part->kind, &part->base);
    const char *subject = (uint32_t)part->kind == CHUNK_SEAL ? link->seal_subject : link->chunk_subject;
    sent_t sent = link_send(link, subject, envelope_payload(&packed), after);
    envelope_free(&packed);
    return sent;
}

bool chain_seed(link_t *link)
{
    Agro__Store__Part seed = chain_part(CHUNK_SEED);
    return send_once(link, &seed, 0) != SENT_FAULT;
}

typedef enum { NEXT_IS_OURS, NEXT_IS_SEED, NEXT_IS_OTHER, NEXT_IS_TO_COME, NEXT_FAULT } next_t;

/* A try whose answer was lost may have been stored. */
static next_t see_what_followed(chain_t *chain, const Agro__Store__Part *ours)
{
    natsMsg *message = NULL;
    found_t found = link_get(chain->link, chain->last + 1, &message);
    if (found != FOUND_ENTRY)
        return found == FOUND_END ? NEXT_IS_TO_COME : found == FOUND_HOLE ? NEXT_IS_OTHER : NEXT_FAULT;
    Agro__Store__Part *part = agro__store__part__unpack(NULL, (size_t)natsMsg_GetDataLength(message),
                                                        (const uint8_t *)natsMsg_GetData(message));
    next_t next = NEXT_IS_OTHER;
    if (part && part->writer == ours->writer && part->serial == ours->serial && part->offset == ours->offset)
        next = NEXT_IS_OURS;
    else if (part && (uint32_t)part->kind == CHUNK_SEED)
        next = NEXT_IS_SEED;
    if (part)
        agro__store__part__free_unpacked(part, NULL);
    natsMsg_Destroy(message);
    return next;
}

static put_t send_part(chain_t *chain, const Agro__Store__Part *part)
{
    wait_t wait = wait_begin(chain->link->waits);
    next_t next;
    do {
        sent_t sent = send_once(chain->link, part, chain->last);
        next = sent == SENT_REFUSED ? see_what_followed(chain, part) : sent == SENT_STORED ? NEXT_IS_OURS : NEXT_FAULT;
        chain->last += next == NEXT_IS_OURS || next == NEXT_IS_SEED;
    } while (next == NEXT_IS_SEED || (next == NEXT_IS_TO_COME &&
                                      wait_again(&wait, "the stream of %s has yet to settle what its last message is",
                                                 chain->link->address.name)));
    wait_end(&wait);
    if (next != NEXT_IS_OURS)
        return next == NEXT_IS_OTHER ? PUT_FENCED : PUT_FAULT;
    chain->sent_ns = wait.began_ns;
    return PUT_DONE;
}

/* With the lock. Another thread may be waiting for the servers, and the owner has sockets to serve meanwhile. */
static void await_turn_as_owner(chain_t *chain)
{
    waits_t *waits = chain->link->waits;
    int64_t began_ns = clock_now_ns();
    chain->owner_is_next = true;
    while (chain->is_sending) {
        int64_t until_ns = clock_now_ns() + TURN_POLL_NS;
        if (pthread_cond_clockwait(&chain->changed, &chain->lock, CLOCK_MONOTONIC,
                                   &(struct timespec){until_ns / SECOND_NS, until_ns % SECOND_NS}) == 0)
            continue;
        pthread_mutex_unlock(&chain->lock);
        waits_sleep(waits, 0);
        waits_note_stall(waits, began_ns);
        pthread_mutex_lock(&chain->lock);
    }
}

static put_t send_in_turn(chain_t *chain, const Agro__Store__Part *part, bool is_last)
{
    bool is_owner = waits_is_owner(chain->link->waits);
    pthread_mutex_lock(&chain->lock);
    if (is_owner)
        await_turn_as_owner(chain);
    while (!is_owner && (chain->is_sending || chain->owner_is_next))
        pthread_cond_wait(&chain->changed, &chain->lock);
    put_t state = chain->state;
    chain->is_sending = true;
    pthread_mutex_unlock(&chain->lock);

    if (state == PUT_DONE)
        state = send_part(chain, part);

    pthread_mutex_lock(&chain->lock);
    chain->state = state;
    chain->is_sending = false;
    if (is_owner && (is_last || state != PUT_DONE))
        chain->owner_is_next = false;
    pthread_cond_broadcast(&chain->changed);
    pthread_mutex_unlock(&chain->lock);
    return state;
}

put_t chain_put(chain_t *chain, Agro__Store__Part part, frame_t payload)
{
    part.writer = chain->id;
    part.serial = ++chain->serials;
    part.chunk_bytes = payload.bytes;
    part.checksum = XXH3_64bits(payload.at, payload.bytes);
    put_t put;
    do {
        size_t bytes = MIN(payload.bytes - part.offset, chain->link->part_bytes);
        part.bytes = (ProtobufCBinaryData){bytes, bytes ? (uint8_t *)payload.at + part.offset : NULL};
        put = send_in_turn(chain, &part, part.offset + bytes == payload.bytes);
        part.offset += bytes;
    } while (put == PUT_DONE && part.offset < payload.bytes);
    return put;
}

put_t chain_claim(chain_t *chain, uint64_t last)
{
    chain->last = last;
    chain->state = PUT_DONE;
    return chain_put(chain, chain_part(CHUNK_CLAIM), (frame_t){0});
}
