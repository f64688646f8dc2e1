#include "coordinator/stream/stream_medium.h"

#include "coordinator/stream/following.h"
#include "coordinator/stream/leading.h"

#include <inttypes.h>
#include <stdio.h>

/* Pulses say when there is more to read. This only notices their absence. */
#define POLL_NS (100 * MS_NS)

static void close_medium(medium_t *medium)
{
    stream_t *stream = (stream_t *)medium;
    pulses_close(stream->pulses);
    following_end(stream);
    held_maps_close(&stream->maps);
    chain_close(&stream->chain);
    link_close(&stream->link);
    free(stream);
}

static const char *read_map(medium_t *medium, uint64_t checksum, frame_t *file)
{
    *file = held_maps_find(&((stream_t *)medium)->maps, checksum);
    return file->at ? NULL : "it is missing";
}

static location_t locate(const medium_t *medium, uint32_t chunk_kind, uint64_t number)
{
    location_t location;
    if (chunk_kind == CHUNK_MAP)
        snprintf(location.text, sizeof location.text, "map %016" PRIx64 " in %s", number, medium->name);
    else if (chunk_kind == CHUNK_SEAL)
        snprintf(location.text, sizeof location.text, "the snapshot before tick %" PRIu64 " in %s", number,
                 medium->name);
    else
        snprintf(location.text, sizeof location.text, "%s", medium->name);
    return location;
}

static void note_maps(medium_t *medium, const settings_t *settings, tick_t tick)
{
    for (uint32_t i = 0; settings && i < settings->map_count; i++)
        held_maps_note(&((stream_t *)medium)->maps, settings_maps(settings)[i].checksum, tick);
}

static void report(medium_t *medium, tick_t next_tick)
{
    pulses_report(((stream_t *)medium)->pulses, next_tick);
}

static tick_t leader_tick(medium_t *medium)
{
    return pulses_leader_tick(((stream_t *)medium)->pulses);
}

static size_t list_standbys(medium_t *medium, standby_t standbys[STANDBYS_LISTED_MAX])
{
    return pulses_list_standbys(((stream_t *)medium)->pulses, standbys);
}

static const medium_calls_t CALLS = {
    .close = close_medium,
    .read = following_read,
    .read_map = read_map,
    .locate = locate,
    .keep_map = leading_keep_map,
    .note_maps = note_maps,
    .start_writing = leading_start_writing,
    .write = leading_write,
    .rotate = leading_rotate,
    .finish = leading_finish,
    .keep_lead = leading_keep_lead,
    .report = report,
    .leader_tick = leader_tick,
    .list_standbys = list_standbys,
    .hand_over = leading_hand_over,
};

/* The silence counts from when the stream's end was seen, since the leader may have written until then. */
static bool begin(stream_t *stream, const medium_config_t *config)
{
    bool may_lead = config->use != USE_COPY;
    if (!link_open(&stream->link, config->place, config->waits, may_lead) || !following_begin(stream))
        return false;
    if (!may_lead)
        return true;
    role_t role = config->use == USE_STAND_BY ? ROLE_STANDBY : ROLE_GONE;
    stream->pulses = pulses_open(&stream->link, &stream->self, role, &stream->chain.last);
    stream->medium.news_fd = stream->pulses ? pulses_fd(stream->pulses) : -1;
    return stream->pulses != NULL;
}

medium_t *stream_medium_open(const medium_config_t *config)
{
    stream_t *stream = must_calloc(1, sizeof *stream);
    medium_t *medium = &stream->medium;
    *medium = (medium_t){.calls = &CALLS, .name = stream->link.address.name, .news_fd = -1, .poll_ns = POLL_NS};
    stream->use = config->use;
    stream->self = standby_self();
    held_maps_open(&stream->maps);
    chain_open(&stream->chain, &stream->link, stream->self.id);
    leading_prepare(stream);
    if (begin(stream, config))
        return medium;
    close_medium(medium);
    return NULL;
}
