#include "coordinator/stream/fitness.h"

#include "common/base/log.h"

#include <inttypes.h>
#include <string.h>

enum {
    PART_BYTES_MAX = 512 << 10,
    MESSAGE_BYTES_MIN = 1024, /* half of it holds a part's own fields and the headers */
    SAFE_REPLICAS = 3,
};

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

bool stream_adopt(link_t *link, const jsStreamConfig *config)
{
    if (!is_fit(link, config))
        return false;
    if (config->Replicas < SAFE_REPLICAS)
        log_warning("the stream of %s has %" PRId64 " replica%s, so the world stops whenever a server does",
                    link->address.name, config->Replicas, config->Replicas == 1 ? "" : "s");
    link->part_bytes = (size_t)MIN(message_limit(link, config) / 2, PART_BYTES_MAX);
    return true;
}
