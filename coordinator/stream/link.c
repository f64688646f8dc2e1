#include "coordinator/stream/link.h"

#include "common/base/clock.h"
#include "common/base/log.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    PART_BYTES_MAX = 512 << 10,
    MESSAGE_BYTES_MIN = 1024, /* half of it holds a part's own fields and the headers */
    REQUEST_MS = 2000,
    SEND_MS = 1000,
    SEND_BYTES_PER_MS = 256,
    SAFE_REPLICAS = 3,
};

/* A server that has just become the stream's leader may not show all of it yet. */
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

static bool keeps_every_message(const jsStreamConfig *config)
{
    bool has_limit = config->MaxMsgs > 0 || config->MaxBytes > 0;
    return config->Storage == js_FileStorage && config->Retention == js_LimitsPolicy && config->MaxAge <= 0 &&
           config->MaxMsgsPerSubject <= 0 && (!has_limit || config->Discard == js_DiscardNew) && !config->NoAck;
}

static int64_t message_limit(const link_t *link, const jsStreamConfig *config)
{
    int64_t limit = natsConnection_GetMaxPayload(link->connection);
    return config->MaxMsgSize > 0 ? MIN(limit, config->MaxMsgSize) : limit;
}

/* An operator may have made it, or changed it. */
static bool is_fit(const link_t *link, const jsStreamConfig *config)
{
    const char *name = link->address.name;
    if (!keeps_every_message(config))
        log_error("the stream %s of %s could drop messages; it must have file storage, limits retention, "
                  "acknowledgements, no maximum age, no limit per subject, and discard new",
                  link->stream, name);
    else if (config->DenyDelete || config->Sealed)
        log_error("the stream %s of %s cannot be pruned; it must allow deletes", link->stream, name);
    else if (config->SubjectsLen != 1 || strcmp(config->Subjects[0], link->data_subjects) != 0)
        log_error("the stream %s of %s must have the one subject %s", link->stream, name, link->data_subjects);
    else if (message_limit(link, config) < MESSAGE_BYTES_MIN)
        log_error("the stream %s of %s and its servers must take messages of at least %d bytes", link->stream, name,
                  MESSAGE_BYTES_MIN);
    else
        return true;
    return false;
}

static void adopt(link_t *link, const jsStreamConfig *config)
{
    if (config->Replicas < SAFE_REPLICAS)
        log_warning("the stream of %s has %" PRId64 " replica%s, so the world stops whenever a server does",
                    link->address.name, config->Replicas, config->Replicas == 1 ? "" : "s");
    link->part_bytes = (size_t)MIN(message_limit(link, config) / 2, PART_BYTES_MAX);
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
    bool is_good = result.status == NATS_OK && is_fit(link, info->Config);
    if (is_good)
        adopt(link, info->Config);
    jsStreamInfo_Destroy(info);
    return is_good;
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

/* While a stream has no leader any replica answers, and that one may be behind. */
static result_t ask_extent(link_t *link, extent_t *extent)
{
    jsStreamInfo *info = NULL;
    result_t result = {NATS_OK, 0};
    result.status = js_GetStreamInfo(&info, link->js, link->stream, NULL, &result.code);
    if (result.status != NATS_OK)
        return result;
    if (info->Config->Replicas > 1 && (!info->Cluster || !info->Cluster->Leader || !info->Cluster->Leader[0]))
        result = (result_t){NATS_ERR, JSClusterNotAvailErr};
    *extent = (extent_t){info->State.FirstSeq, info->State.LastSeq};
    jsStreamInfo_Destroy(info);
    return result;
}

bool link_extent(link_t *link, extent_t *extent)
{
    result_t result;
    wait_t wait = wait_begin(link->waits);
    do
        result = ask_extent(link, extent);
    while (result.status != NATS_OK && wait_after(link, &wait, result));
    wait_end(&wait);
    return result.status == NATS_OK;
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
    if (result.status == NATS_OK)
        return FOUND_ENTRY;
    return result.code == JSNoMessageFoundErr ? FOUND_END : FOUND_FAULT;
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
        if (extent.first > sequence || clock_now_ns() >= end_ns)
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
    if (is_next)
        return SENT_STORED;
    return wait.is_given_up ? SENT_FAULT : SENT_REFUSED;
}
