/* The control block: the one fixed piece of shared memory, through which all the others are found.
 *
 * The coordinator writes an order here while the workers sleep, and sends each a byte on its socket. Each carries it
 * out, leaves its results in its outbox and its report, and sends a byte back. */
#ifndef COMMON_SHM_CONTROL_H
#define COMMON_SHM_CONTROL_H

#include "common/model/setting_fields.h"
#include "common/shm/barrier.h"
#include "common/shm/cuts.h"
#include "common/shm/segment.h"
#include "common/shm/shortage.h"
#include "common/shm/view.h"
#include "common/shm/work.h"

/* The coordinator sizes and writes these, with two exceptions. Each worker writes its own views, rare views and routes.
 * And the workers size the rare views: any that needs them grows them to fit every slot. */
enum {
    SEGMENT_SETTINGS,
    SEGMENT_DIRECTORY,
    SEGMENT_ZONE_OF, /* a byte per slot */
    SEGMENT_VIEWS,
    SEGMENT_RARE_VIEWS,
    SEGMENT_INPUT,
    SEGMENT_ROUTES, /* a routed_command_t per command */
    SEGMENT_MAPS,
    SEGMENT_INSTANCES,
    WORLD_SEGMENTS
};

/* Only the zone's worker sizes and writes these. The first two are its arena. Other workers read those from
 * SEGMENT_PREY on. */
enum {
    SEGMENT_ROWS,
    SEGMENT_POOL,
    SEGMENT_UNDO,
    SEGMENT_OUTBOX,
    SEGMENT_PREY,       /* its tree of those who can be noticed */
    SEGMENT_PREY_MOVED, /* the places of those that have changed since the last search */
    ZONE_SEGMENTS
};

typedef enum {
    ORDER_TICK,
    ORDER_DRAIN,   /* only hand off */
    ORDER_RESTORE, /* the input holds one frame of Records */
    ORDER_ANSWER,  /* changes nothing */
} order_kind_t;

typedef struct {
    uint32_t id_count;
    uint64_t ids[DUMP_IDS_MAX];
    bool one_instance;
    uint64_t instance;
} dump_order_t;

typedef struct {
    uint64_t instance;
    int32_t min_x, min_y, max_x, max_y;
    uint32_t limit, columns, rows;
    uint32_t subject; /* an Agro__Subject */
    uint64_t id;
} survey_order_t;

typedef struct {
    order_kind_t kind;
    tick_t tick;
    bool new_settings;
    uint64_t on_request;
    bool keeps_reserve;                                   /* see control_grow */
    bool holds_handoffs;                                  /* they take memory, and no result needs them */
    uint64_t restore_bytes, restore_first, restore_count; /* the frame's size, and which of its entities to take */
    uint64_t slice_bytes;                                 /* of a sweep, from each worker */
    uint32_t open, start, sweep; /* bits by ask_kind_t: questions that are open, are new, and may take a slice */
    uint32_t warm;               /* likewise: those that are not open yet, and are getting their memory ready */
    dump_order_t dump;
    survey_order_t survey;
} order_t;

/* Commands are routed into these groups. */
enum { GROUP_ARRIVE, GROUP_ACT, GROUP_VANISH, GROUP_LEAVE, GROUP_COUNT };

enum { LOAD_SAMPLES = 512 };

/* What a worker tells the others at a barrier. */
typedef struct {
    uint64_t sent_to; /* a bit per zone */
    uint64_t cpu_ns;  /* since the barrier before */
    uint32_t flags;
} barrier_note_t;

/* The command at which a worker waits for a new faction to get its number. */
typedef struct {
    uint32_t cause, name;
} faction_claim_t;

/* Of one order. */
typedef struct {
    uint64_t entities, in_combat, fighting;
    uint64_t events, digest, handoffs, messages;
    uint64_t busy_ns, critical_path_ns, phase_ns[PHASE_COUNT];
    uint64_t outbox_bytes;
    tick_t due;        /* the next tick that has work without input */
    bool settling;     /* it has not yet handed off all who lie beyond the present cuts */
    uint32_t answered; /* bits by ask_kind_t: it has sent its last part */
    uint32_t warm;     /* likewise: it is ready to start */
    uint64_t hash[ASK_COUNT];
} report_t;

/* Which indexes a zone's entities need every zone to keep. */
typedef struct {
    uint64_t hunted[FACTIONS_MAX / 64]; /* a bit for each faction that some may notice */
    bool helpers;                       /* some may call for help */
} needs_t;

typedef struct {
    _Alignas(64) _Atomic uint64_t progress;
    _Alignas(64) barrier_note_t notes[2]; /* by the barrier's parity */
    _Alignas(64) segment_info_t segments[ZONE_SEGMENTS];
    shortage_t shortage;      /* what it could not get, if it exits with EXIT_STARVED */
    uint64_t socket_name;     /* of its PULL socket; set before its first answer */
    bool has_sleepers;        /* some wanderer there has waited for a player, as of the last tick's end */
    bool has_changed_targets; /* the view of some hated entity has, since the last Think */
    uint32_t prey_moved_count;
    needs_t needs;
    faction_claim_t faction_claim;
    report_t report;
    /* Where it has lately spent its time. The coordinator zeroes the count when it has looked. */
    uint64_t sample_count;
    place_t samples[LOAD_SAMPLES];
} zone_control_t;

/* One slice of the tick's commands, routed: those for zone Z and group G start at starts[Z * GROUP_COUNT + G]. */
typedef struct {
    _Alignas(64) uint32_t starts[WORKERS_MAX * GROUP_COUNT + 1];
    uint32_t groups; /* a bit for each group that has any */
} route_slice_t;

typedef struct {
    char release[32]; /* first, so that a worker of another release can tell */
    uint32_t workers;
    int32_t coordinator_pid;
    bool pin, log_json, has_cgroup_limit;
    bool has_census;      /* the coordinator wants BUNDLE_CENSUS */
    uint64_t limit_bytes; /* of all shared memory */
    /* The number of transactions committed. Raising it by one is the commit. */
    _Atomic uint64_t committed;
    uint32_t directory_size, slot_count;
    segment_info_t segments[WORLD_SEGMENTS];
    cuts_t cuts;
    order_t order;
    barrier_t barrier;
    _Alignas(64) _Atomic uint32_t extra_slices_taken; /* in this tick, beyond each worker's own */
    route_slice_t route_slices[WORKERS_MAX];
    zone_control_t zones[WORKERS_MAX]; /* last, for only those in use have memory */
} control_block_t;

static inline size_t control_bytes(unsigned zones)
{
    return offsetof(control_block_t, zones) + zones * sizeof(zone_control_t);
}

enum { EXIT_STARVED = 3, EXIT_DAMAGED = 4 /* the records of an ORDER_RESTORE */, EXIT_OUT_OF_PRIVATE_MEMORY = 5 };

/* An outbox is a run of bundles, each padded to a multiple of 8 bytes. */
typedef enum {
    BUNDLE_EVENTS,
    BUNDLE_REQUESTED,
    BUNDLE_CROSSINGS, /* `entered` and `left` */
    /* piece_t. While any area is watched, one of these goes with each bundle of the three kinds above. */
    BUNDLE_EVENT_PIECES,
    BUNDLE_REQUESTED_PIECES,
    BUNDLE_CROSSING_PIECES,
    BUNDLE_REFUSALS,   /* refusal_t */
    BUNDLE_DEPARTURES, /* departure_t */
    BUNDLE_FACTIONS,   /* uint32_t: the new factions that got numbers, in that order, as the input names them */
    BUNDLE_CENSUS,     /* census_change_t */
    BUNDLE_ANSWER,     /* plus an ask_kind_t */
} bundle_kind_t;

typedef struct {
    uint64_t kind, bytes;
} bundle_t;

typedef struct {
    uint32_t cause, reason;
} refusal_t;

enum { ZONE_NONE = 255 };

typedef struct {
    slot_t slot;
    uint32_t zone; /* ZONE_NONE if it has left the world */
} departure_t;

typedef struct {
    uint64_t instance;
    int64_t change; /* in the number of its entities */
} census_change_t;

static inline size_t bundle_span(uint64_t bytes)
{
    return sizeof(bundle_t) + (bytes + 7) / 8 * 8;
}

/* What is in shared memory, and what has been moved to disk. */
uint64_t control_shared_bytes(const control_block_t *control);
uint64_t control_spilled_bytes(const control_block_t *control);

/* What could still be had, within /dev/shm, AGRO_SHM_LIMIT and the cgroup. */
uint64_t control_free_bytes(const control_block_t *control);

/* segment_grow, within the limits. If the order keeps the reserve, the tables that last may not outgrow four fifths of
 * shared memory, even while they are on disk. The rest is for running ticks, answering questions and saving. */
shortage_t control_grow(const control_block_t *control, segment_t *segment, size_t bytes);

#endif
