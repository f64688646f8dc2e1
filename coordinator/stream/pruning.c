/* It deletes each message by its number, and never purges. A server before 2.9.18, such as Debian 12's, plays a purge
 * again when it restarts, and then removes all that the stream had at the time, the newest snapshot included. */
#include "coordinator/stream/pruning.h"

#include "common/base/clock.h"
#include "common/base/log.h"

#include <inttypes.h>
#include <stdio.h>

/* A tick's message may have to queue behind these. */
enum { DELETES_AT_ONCE = 16 };

#define HURRIED_NS SECOND_NS

/* Only the last is answered. Any other that is lost stays the stream's first, where the next pruning starts. */
static natsStatus delete_range(link_t *link, uint64_t first, uint64_t last)
{
    char subject[2 * SUBJECT_BYTES];
    snprintf(subject, sizeof subject, "$JS.API.STREAM.MSG.DELETE.%s", link->stream);
    for (uint64_t sequence = first; sequence < last; sequence++) {
        char request[64];
        snprintf(request, sizeof request, "{\"seq\":%" PRIu64 ",\"no_erase\":true}", sequence);
        natsConnection_PublishString(link->connection, subject, request);
    }
    jsErrCode code = 0;
    natsStatus status = js_DeleteMsg(link->js, link->stream, last, NULL, &code);
    bool was_gone = code == JSSequenceNotFoundErr || code == JSStreamMsgDeleteFailed || code == JSNoMessageFoundErr;
    return was_gone ? NATS_OK : status;
}

void stream_prune(link_t *link, uint64_t first_kept)
{
    if (first_kept <= 1)
        return;
    jsStreamInfo *info = NULL;
    natsStatus status = js_GetStreamInfo(&info, link->js, link->stream, NULL, NULL);
    uint64_t next = status == NATS_OK ? MAX(info->State.FirstSeq, 1) : first_kept;
    jsStreamInfo_Destroy(info);
    int64_t hurried_end_ns = clock_now_ns() + HURRIED_NS;
    for (; status == NATS_OK && next < first_kept; next += DELETES_AT_ONCE) {
        if (waits_have_limit(link->waits) && clock_now_ns() >= hurried_end_ns)
            return;
        status = delete_range(link, next, MIN(next + DELETES_AT_ONCE, first_kept) - 1);
    }
    if (status != NATS_OK)
        log_warning("cannot prune the stream of %s, which is tried again after the next snapshot: %s",
                    link->address.name, stream_explain(status));
}
