#include "coordinator/stream/link.h"

#include "common/base/clock.h"
#include "common/base/log.h"
#include "coordinator/stream/fitness.h"
#include "coordinator/stream/laggards.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>

enum { REQUEST_MS = 2000, SEND_MS = 1000, SEND_BYTES_PER_MS = 256 };

/* For a message that the stream counts but does not give, as when its leader has changed between the two questions. */
#define CATCH_UP_NS (5 * SECOND_NS)

typedef struct {
    natsStatus status;
    jsErrCode code;
} result_t;

static bool wait_after(const link_t *link, wait_t *wait, result_t result)
{
    const char *name = link->address.name;
    natsConnStatus connection = natsConnection_Status(link->connection);
    if (connection == NATS_CONN_STATUS_CLOSED) {
        const char *why = "";
        natsConnection_GetLastError(link->connection, &why);
        log_error("the servers of %s have closed the connection for good: %s", name, why);
        wait->is_given_up = true;
        return false;
    }
    if (connection != NATS_CONN_STATUS_CONNECTED || result.status == NATS_CONNECTION_DISCONNECTED)
        return wait_again(wait, "no server of %s can be reached", name);
    if (result.status == NATS_TIMEOUT || result.status == NATS_NO_RESPONDERS || result.code == JSClusterNotAvailErr ||
        result.code == JSStreamOfflineErr)
        return wait_again(wait,
                          "the stream of %s does not answer: it has no quorum or is electing a leader, unless "
                          "JetStream is off; most of its servers must be up",
                          name);
    return wait_again(wait, "the stream of %s answers: %s", name, stream_explain(result.status));
}

/* ---- Opening ---- */

static result_t create(const link_t *link, jsStreamInfo **info)
{
    jsStreamConfig config;
    jsStreamConfig_Init(&config);
    config.Name = link->stream;
    config.Subjects = (const char *[]){link->data_subjects};
    config.SubjectsLen = 1;
    config.Storage = js_FileStorage;
    config.Discard = js_DiscardNew;
    config.Replicas = link->address.server_count;
    result_t result = {NATS_OK, 0};
    result.status = js_AddStream(info, link->js, &config, NULL, &result.code);
    return result;
}

/* Those that no waiting mends. */
static bool is_final(result_t result)
{
    return result.code == JSStreamNotFoundErr || result.code == JSNotEnabledErr ||
           result.code == JSNotEnabledForAccountErr || result.code == JSStreamReplicasNotSupportedErr ||
           result.code == JSStreamSubjectOverlapErr;
}

static bool find_stream(link_t *link, bool creates)
{
    jsStreamInfo *info = NULL;
    result_t result = {NATS_OK, 0};
    wait_t wait = wait_begin(link->waits);
    do {
        result.status = js_GetStreamInfo(&info, link->js, link->stream, NULL, &result.code);
        if (result.code == JSStreamNotFoundErr && creates)
            result = create(link, &info);
    } while (result.status != NATS_OK && !is_final(result) && wait_after(link, &wait, result));
    if (result.code == JSStreamNotFoundErr)
        log_error("%s holds no world: its servers have no stream named %s", link->address.name, link->stream);
    else if (is_final(result))
        log_error("cannot use the stream %s of %s: %s", link->stream, link->address.name,
                  stream_explain(result.status));
    wait.is_given_up = result.status != NATS_OK;
    wait_end(&wait);
    if (result.status == NATS_OK)
        link->part_bytes = stream_fit_part_bytes(info->Config, link->address.name, link->data_subjects,
                                                 natsConnection_GetMaxPayload(link->connection));
    jsStreamInfo_Destroy(info);
    return link->part_bytes > 0;
}

bool link_open(link_t *link, const char *place, waits_t *waits, bool creates)
{
    *link = (link_t){.waits = waits};
    const char *why = stream_address_parse(place, &link->address);
    if (why) {
        log_error("%s", why);
        return false;
    }
    const char *world = link->address.world;
    snprintf(link->stream, SUBJECT_BYTES, "agro-%s", world);
    snprintf(link->data_subjects, SUBJECT_BYTES, "agro.%s.data.*", world);
    snprintf(link->chunk_subject, SUBJECT_BYTES, "agro.%s.data.chunk", world);
    snprintf(link->seal_subject, SUBJECT_BYTES, "agro.%s.data.seal", world);
    snprintf(link->pulse_subject, SUBJECT_BYTES, "agro.%s.pulse", world);
    link->connection = stream_connect(&link->address, waits);
    if (!link->connection)
        return false;
    jsOptions options;
    jsOptions_Init(&options);
    options.Wait = REQUEST_MS;
    if (natsConnection_JetStream(&link->js, link->connection, &options) != NATS_OK)
        out_of_memory(sizeof options);
    return find_stream(link, creates);
}

void link_close(link_t *link)
{
    jsCtx_Destroy(link->js);
    stream_disconnect(link->connection);
}

/* ---- Messages ---- */

void link_note_stored(link_t *link, uint64_t sequence)
{
    uint64_t known = link->known_last;
    while (known < sequence && !atomic_compare_exchange_weak(&link->known_last, &known, sequence))
        continue;
}

static const char *leader_of(const jsStreamInfo *info)
{
    return info->Cluster && info->Cluster->Leader ? info->Cluster->Leader : "";
}

/* While a stream has no leader any replica answers, and that one may be behind. NULL if the wait is given up. */
static jsStreamInfo *ask_leader(link_t *link, wait_t *wait)
{
    result_t result;
    do {
        jsStreamInfo *info = NULL;
        result.code = 0;
        result.status = js_GetStreamInfo(&info, link->js, link->stream, NULL, &result.code);
        if (result.status == NATS_OK && (info->Config->Replicas <= 1 || leader_of(info)[0]))
            return info;
        if (result.status == NATS_OK)
            result.code = JSClusterNotAvailErr;
        jsStreamInfo_Destroy(info);
    } while (wait_after(link, wait, result));
    return NULL;
}

static void ask_to_step_down(link_t *link, const char *server)
{
    char subject[2 * SUBJECT_BYTES];
    snprintf(subject, sizeof subject, "$JS.API.STREAM.LEADER.STEPDOWN.%s", link->stream);
    log_warning("the NATS server %.100s leads the stream of %s, but lacks messages that were acknowledged; asking for "
                "another leader",
                server, link->address.name);
    natsMsg *answer = NULL;
    natsConnection_RequestString(&answer, link->connection, subject, "", REQUEST_MS);
    natsMsg_Destroy(answer);
}

/* False if no replica has the messages that this leader lacks. */
static bool seek_better_leader(link_t *link, const jsStreamInfo *info, laggards_t *laggards)
{
    laggard_verdict_t verdict = laggards_judge(laggards, leader_of(info), info->Config->Replicas, clock_now_ns());
    if (verdict == LAGGARD_MUST_STEP_DOWN)
        ask_to_step_down(link, leader_of(info));
    if (verdict != LAGGARDS_ARE_ALL)
        return true;
    log_error("every replica of %s has lost the messages after %" PRIu64, link->address.name, info->State.LastSeq);
    link->known_last = info->State.LastSeq;
    return false;
}

bool link_extent(link_t *link, extent_t *extent)
{
    uint64_t known_last = link->known_last;
    laggards_t laggards = {0};
    bool is_settled = false;
    wait_t wait = wait_begin(link->waits);
    do {
        jsStreamInfo *info = ask_leader(link, &wait);
        if (!info)
            break;
        *extent = (extent_t){info->State.FirstSeq, info->State.LastSeq};
        is_settled = extent->last >= known_last || !seek_better_leader(link, info, &laggards);
        jsStreamInfo_Destroy(info);
    } while (!is_settled &&
             wait_again(&wait,
                        "the leader of the stream of %s lacks its latest messages; a server that has them must be up",
                        link->address.name));
    wait_end(&wait);
    if (is_settled)
        link_note_stored(link, extent->last);
    return is_settled;
}

/* With a sequence of 0, the newest seal. FOUND_END says only that there is no such message. */
static found_t fetch(link_t *link, uint64_t sequence, natsMsg **message)
{
    result_t result = {NATS_OK, 0};
    wait_t wait = wait_begin(link->waits);
    do {
        result.code = 0;
        result.status = sequence
                            ? js_GetMsg(message, link->js, link->stream, sequence, NULL, &result.code)
                            : js_GetLastMsg(message, link->js, link->stream, link->seal_subject, NULL, &result.code);
    } while (result.status != NATS_OK && result.code != JSNoMessageFoundErr && wait_after(link, &wait, result));
    wait_end(&wait);
    if (result.status != NATS_OK)
        return result.code == JSNoMessageFoundErr ? FOUND_END : FOUND_FAULT;
    link_note_stored(link, natsMsg_GetSequence(*message));
    return FOUND_ENTRY;
}

found_t link_get(link_t *link, uint64_t sequence, natsMsg **message)
{
    for (int64_t end_ns = 0;; waits_sleep(link->waits, 50 * MS_NS)) {
        extent_t extent;
        found_t found = fetch(link, sequence, message);
        if (found != FOUND_END)
            return found;
        if (!link_extent(link, &extent))
            return FOUND_FAULT;
        if (extent.last + 1 == sequence)
            return FOUND_END;
        end_ns = end_ns ? end_ns : clock_now_ns() + CATCH_UP_NS;
        if (extent.first > sequence || extent.last < sequence || clock_now_ns() >= end_ns)
            return FOUND_HOLE;
    }
}

found_t link_get_seal(link_t *link, natsMsg **message)
{
    return fetch(link, 0, message);
}

/* It sets no message id. A repeat of one gets a false success from some servers, and a refusal tells as much. */
sent_t link_send(link_t *link, const char *subject, frame_t bytes, uint64_t after)
{
    jsPubOptions options;
    jsPubOptions_Init(&options);
    options.MaxWait = SEND_MS + (int64_t)bytes.bytes / SEND_BYTES_PER_MS;
    options.ExpectStream = link->stream;
    options.ExpectLastSeq = after;
    jsPubAck *ack = NULL;
    result_t result = {NATS_CONNECTION_DISCONNECTED, 0};
    wait_t wait = wait_begin(link->waits);
    do {
        result.code = 0;
        /* Otherwise the library would queue each try until it has reconnected. */
        if (natsConnection_Status(link->connection) == NATS_CONN_STATUS_CONNECTED)
            result.status = js_Publish(&ack, link->js, subject, bytes.at, (int)bytes.bytes, &options, &result.code);
    } while (result.status != NATS_OK && result.code != JSStreamWrongLastSequenceErr &&
             wait_after(link, &wait, result));
    wait_end(&wait);
    bool is_next = result.status == NATS_OK && !ack->Duplicate && ack->Sequence == after + 1;
    jsPubAck_Destroy(ack);
    if (!is_next)
        return wait.is_given_up ? SENT_FAULT : SENT_REFUSED;
    link_note_stored(link, after + 1);
    return SENT_STORED;
}
