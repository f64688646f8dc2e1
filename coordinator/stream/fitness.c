#include "coordinator/stream/fitness.h"

#include "common/base/log.h"
#include "common/base/units.h"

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

static bool is_fit(const jsStreamConfig *config, const char *name, const char *subjects, int64_t message_bytes)
{
    if (!keeps_every_message(config))
        log_error("the stream %s of %s could drop messages; it must have file storage, limits retention, "
                  "acknowledgements, no maximum age, no limit per subject, and discard new",
                  config->Name, name);
    else if (config->DenyDelete || config->Sealed)
        log_error("the stream %s of %s cannot be pruned; it must allow deletes", config->Name, name);
    else if (config->SubjectsLen != 1 || strcmp(config->Subjects[0], subjects) != 0)
        log_error("the stream %s of %s must have the one subject %s", config->Name, name, subjects);
    else if (message_bytes < MESSAGE_BYTES_MIN)
        log_error("the stream %s of %s and its servers must take messages of at least %d bytes", config->Name, name,
                  MESSAGE_BYTES_MIN);
    else
        return true;
    return false;
}

size_t stream_fit_part_bytes(const jsStreamConfig *config, const char *name, const char *subjects, int64_t max_payload)
{
    int64_t message_bytes = config->MaxMsgSize > 0 ? MIN(max_payload, config->MaxMsgSize) : max_payload;
    if (!is_fit(config, name, subjects, message_bytes))
        return 0;
    if (config->Replicas < SAFE_REPLICAS)
        log_warning("the stream of %s has %" PRId64 " replica%s, so the world stops whenever a server does", name,
                    config->Replicas, config->Replicas == 1 ? "" : "s");
    return (size_t)MIN(message_bytes / 2, PART_BYTES_MAX);
}
