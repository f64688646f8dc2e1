/* What a store keeps a world in: a data folder or a stream. A medium holds a start, and then the journal as a series of
 * entries. It sees to it that only one cluster, the leader, adds to them. A call that fails has logged why. */
#ifndef COORDINATOR_STORE_MEDIUM_H
#define COORDINATOR_STORE_MEDIUM_H

#include "common/model/map_files.h"
#include "coordinator/store/parse.h"
#include "coordinator/store/snapshot_writer.h"
#include "coordinator/store/standby.h"
#include "coordinator/store/waits.h"

#include <limits.h>

typedef enum {
    USE_LEAD,     /* fail if another cluster leads */
    USE_STAND_BY, /* follow that one, and lead after it */
    USE_COPY,     /* only read, from the newest snapshot on */
    USE_REPLAY,   /* only read, from the oldest tick on */
} medium_use_t;

typedef struct {
    const char *place; /* a folder's absolute path or a stream's address; NULL to keep nothing */
    medium_use_t use;
    bool sync_always;
    waits_t *waits; /* must outlast the medium */
} medium_config_t;

typedef enum {
    FOUND_ENTRY,
    FOUND_END,  /* no more for now */
    FOUND_LEAD, /* no more, and no other cluster can add any */
    FOUND_HOLE, /* what was read does not lead on to what the medium now holds: open it anew */
    FOUND_FAULT,
} found_t;

typedef enum { LEAD_PASSED, LEAD_KEPT, LEAD_FAULT } handed_t;

/* A leader waits this long for the standby to take what it was offered. */
#define OFFER_NS (2 * SECOND_NS)

typedef struct {
    char text[PATH_MAX + 64];
} location_t;

typedef struct medium medium_t;

typedef struct {
    void (*close)(medium_t *medium);

    /* ---- Reading. What these give lasts until the next `read`. ---- */
    found_t (*read)(medium_t *medium, chunk_t *entry);
    /* NULL, or why it cannot be read. */
    const char *(*read_map)(medium_t *medium, uint64_t checksum, frame_t *file);
    /* False, which is no failure, unless a good snapshot stands before this tick. Only for USE_REPLAY. */
    bool (*state_hash)(medium_t *medium, tick_t tick, uint64_t *hash);
    /* For messages: where the entry last read is, or a snapshot, or a map. */
    location_t (*locate)(const medium_t *medium, uint32_t chunk_kind, uint64_t tick_or_checksum);

    /* ---- Writing, after FOUND_LEAD ---- */
    /* As store_keep_map, for any thread. */
    int (*keep_map)(medium_t *medium, const map_file_t *map, tick_t tick, bool trusts_copy);
    /* These settings, or NULL, are in use at that tick or later, and so their maps are. Also while reading. */
    void (*note_maps)(medium_t *medium, const settings_t *settings, tick_t tick);
    /* Once, before the calls below. `head` is NULL unless the world is new. Sets `sink`. */
    bool (*start_writing)(medium_t *medium, const head_t *head, uint64_t world_id);
    bool (*write)(medium_t *medium, envelope_t *entry);
    /* A snapshot begins: the entries from here on must do without those before. */
    bool (*rotate)(medium_t *medium, tick_t next_tick);
    /* Marks a clean stop. */
    bool (*finish)(medium_t *medium);

    /* ---- The lead ---- */
    /* Between ticks, and at least once a second: moves `sure_until_ns` on. NULL where the lead cannot be lost. */
    bool (*keep_lead)(medium_t *medium);
    /* Tells the other clusters how far this one has got. */
    void (*report)(medium_t *medium, tick_t next_tick);
    /* For a standby: how many ticks the leader is known to have run. */
    tick_t (*leader_tick)(medium_t *medium);
    size_t (*list_standbys)(medium_t *medium, standby_t standbys[STANDBYS_LISTED_MAX]);
    /* Whether it has nothing to finish that a successor would trip over. May be NULL. */
    bool (*is_at_rest)(medium_t *medium);
    handed_t (*hand_over)(medium_t *medium, const standby_t *successor);
} medium_calls_t;

struct medium {
    const medium_calls_t *calls;
    const char *name; /* for messages; it holds no secret */

    /* As it opened. */
    parsed_snapshot_t *start; /* until the first `read`; only a head at tick 0, and nothing if there is no world */
    uint64_t world_id;        /* 0 if there is none */
    tick_t end_tick;          /* for USE_REPLAY: the one after the last stored tick */

    /* As it is read. */
    uint64_t origin;
    tick_t snapshot_tick; /* of the newest good one, or 0 */
    uint64_t snapshot_bytes;
    uint64_t journal_bytes; /* since that */
    bool has_passed_over;   /* a snapshot that it needed was not good */
    bool has_met_leader;    /* another cluster has led while it was open */
    const char *loss;       /* at FOUND_LEAD: if not NULL, why acknowledged input may be missing */
    int news_fd;            /* after FOUND_END: read again when this is readable (it may be -1)... */
    int64_t poll_ns;        /* ...or after this long */

    /* As it is written. */
    snapshot_sink_t *sink;
    uint64_t written_bytes;
    _Atomic int64_t sure_until_ns; /* no other cluster leads before then */
};

#endif
