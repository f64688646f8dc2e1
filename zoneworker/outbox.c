#include "zoneworker/outbox.h"

#include <string.h>

void outbox_open(outbox_t *outbox, zone_shm_t shm)
{
    *outbox = (outbox_t){.shm = shm};
    zone_shm_attach(&shm, &outbox->segment, &shm.own->segments[SEGMENT_OUTBOX], true);
    segment_shrink(&outbox->segment, 0);
}

void outbox_trim(outbox_t *outbox)
{
    segment_t *segment = &outbox->segment;
    segment_shrink(segment, peak_note(&outbox->peak, outbox->shm.own->report.outbox_bytes, segment->bytes));
    segment_drop_retired(segment);
}

static uint8_t *add_bundle(outbox_t *outbox, unsigned kind, size_t bytes)
{
    uint64_t *used = &outbox->shm.own->report.outbox_bytes;
    zone_shm_grow(&outbox->shm, &outbox->segment, *used + bundle_span(bytes));
    bundle_t *bundle = (bundle_t *)(outbox->segment.at + *used);
    *bundle = (bundle_t){kind, bytes};
    *used += bundle_span(bytes);
    zone_shm_heartbeat(&outbox->shm);
    return (uint8_t *)(bundle + 1);
}

void outbox_add(outbox_t *outbox, unsigned kind, const void *contents, size_t bytes)
{
    if (bytes)
        memcpy(add_bundle(outbox, kind, bytes), contents, bytes);
}

void outbox_add_message(outbox_t *outbox, unsigned kind, const ProtobufCMessage *message)
{
    size_t bytes = protobuf_c_message_get_packed_size(message);
    if (bytes)
        protobuf_c_message_pack(message, add_bundle(outbox, kind, bytes));
}

void outbox_add_events(outbox_t *outbox, unsigned kind, events_t *events)
{
    for (size_t first = 0; first < events->count; first += FRAME_EVENTS_MAX) {
        Agro__Events frame = events_message(events, first, MIN(events->count - first, FRAME_EVENTS_MAX));
        outbox_add_message(outbox, kind, &frame.base);
    }
    events->count = 0;
}
