/* libagro: the C client of an agro cluster, for C11 and C++11. Build with `pkg-config --cflags --libs agro`.
 *
 * Add commands, agro_send them as one batch, and read what comes back with agro_poll. The client reconnects, resends
 * and resumes by itself, inside agro_poll. No call waits unless it is given a time to wait, but for agro_close.
 * One thread at a time may use a client, and it does not survive fork.
 *
 * Units: positions and distances are hundredths of a unit, threat is hundredths of a point, multipliers are
 * thousandths, percentages are hundredths of a percent, and durations are microseconds. Health is whole.
 *
 * Later releases add enum values, which you should ignore, and fields at the end of any struct that is reached through
 * a pointer of its own. Structs that come as plain arrays never change. Leave `reserved` fields zero: a library refuses
 * a struct in which a field that it does not know is set. */
#ifndef AGRO_H
#define AGRO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Each enum is 32 bits wide and can hold values from later releases, which C++ allows only if its type is fixed. */
#ifdef __cplusplus
#define AGRO_WIDE : uint32_t
#else
#define AGRO_WIDE
#endif

/* ---- The protocol's numbers. agro.proto says what each means. ---- */

/* clang-format off */
typedef enum AGRO_WIDE {
    AGRO_OP_NONE, AGRO_OP_SPAWN, AGRO_OP_MOVE, AGRO_OP_REVIVE, AGRO_OP_SANCTUARY, AGRO_OP_COOLDOWN, AGRO_OP_UPDATE,
    AGRO_OP_FADE, AGRO_OP_REDIRECT, AGRO_OP_IMMUNE, AGRO_OP_DAMAGE, AGRO_OP_HEAL, AGRO_OP_ASSIST, AGRO_OP_VANISH,
    AGRO_OP_THREAT, AGRO_OP_SCALE_THREAT, AGRO_OP_JOIN, AGRO_OP_EVADE, AGRO_OP_TAUNT, AGRO_OP_FIXATE, AGRO_OP_DETAUNT,
    AGRO_OP_UNREACHABLE, AGRO_OP_CONTROL, AGRO_OP_KILL, AGRO_OP_DESPAWN, AGRO_OP_CLEAR, AGRO_OP_GOTO, AGRO_OP_FLEE,
    AGRO_OP_OPEN, AGRO_OP_FORGET, AGRO_OP_SLOW, AGRO_OP_INTERRUPT, AGRO_OP_REASSIGN, AGRO_OP_RETIRE
} agro_op_t;

typedef enum AGRO_WIDE {
    AGRO_OPTION_NONE, AGRO_OPTION_TEMPLATE, AGRO_OPTION_Z, AGRO_OPTION_MAX_HP, AGRO_OPTION_HP, AGRO_OPTION_LEVEL,
    AGRO_OPTION_OWNER, AGRO_OPTION_PACK, AGRO_OPTION_INSTANCE, AGRO_OPTION_DURATION, AGRO_OPTION_KIND,
    AGRO_OPTION_THREAT_MULT, AGRO_OPTION_THREAT_BONUS, AGRO_OPTION_SPEED, AGRO_OPTION_FACTION, AGRO_OPTION_HIDDEN,
    AGRO_OPTION_WANDER_RADIUS, AGRO_OPTION_ROUTE, AGRO_OPTION_MAP, AGRO_OPTION_STACK, AGRO_OPTION_LASTS,
    AGRO_OPTION_CLIENT
} agro_option_t;

typedef enum AGRO_WIDE {
    AGRO_EVENT_NONE, AGRO_EVENT_SPAWNED, AGRO_EVENT_DESPAWNED, AGRO_EVENT_REVIVED, AGRO_EVENT_DAMAGED,
    AGRO_EVENT_HEALED, AGRO_EVENT_LISTED, AGRO_EVENT_DROPPED, AGRO_EVENT_TARGET, AGRO_EVENT_COMBAT, AGRO_EVENT_HOMING,
    AGRO_EVENT_HOME, AGRO_EVENT_DIED, AGRO_EVENT_CREDIT, AGRO_EVENT_COOLDOWN_READY, AGRO_EVENT_NOTICED,
    AGRO_EVENT_REFUSED, AGRO_EVENT_MOVED, AGRO_EVENT_METER, AGRO_EVENT_LEG, AGRO_EVENT_ARRIVED, AGRO_EVENT_FLEEING,
    AGRO_EVENT_IMPATIENT, AGRO_EVENT_CASTING, AGRO_EVENT_CAST, AGRO_EVENT_INTERRUPTED, AGRO_EVENT_PLAYER_MOVED,
    AGRO_EVENT_UPDATED, AGRO_EVENT_CONTROLLED, AGRO_EVENT_ENTERED, AGRO_EVENT_LEFT
} agro_event_kind_t;

typedef enum AGRO_WIDE {
    AGRO_REASON_NONE,
    /* Listed */
    AGRO_REASON_DAMAGE, AGRO_REASON_HEAL, AGRO_REASON_ASSIST, AGRO_REASON_NOTICE, AGRO_REASON_ATTACK,
    AGRO_REASON_THREAT, AGRO_REASON_TAUNT, AGRO_REASON_FIXATE, AGRO_REASON_REDIRECT, AGRO_REASON_OWNER,
    AGRO_REASON_HELP, AGRO_REASON_PACK, AGRO_REASON_JOIN,
    /* Dropped */
    AGRO_REASON_DEAD, AGRO_REASON_DESPAWNED, AGRO_REASON_SANCTUARY, AGRO_REASON_VANISHED, AGRO_REASON_HOMING,
    AGRO_REASON_DISTANCE, AGRO_REASON_FORGOTTEN, AGRO_REASON_EVICTED, AGRO_REASON_RESET,
    /* Target; also THREAT, TAUNT and FIXATE */
    AGRO_REASON_FIRST, AGRO_REASON_LOST, AGRO_REASON_NEAREST, AGRO_REASON_RANK,
    /* Homing; also PACK */
    AGRO_REASON_EMPTY, AGRO_REASON_LEASH, AGRO_REASON_UNREACHABLE, AGRO_REASON_ORDERED,
    /* A refused command; also DEAD, HOMING and SANCTUARY */
    AGRO_REASON_UNKNOWN_ID, AGRO_REASON_IMMUNE, AGRO_REASON_NOT_IN_COMBAT, AGRO_REASON_SOURCE_DEAD,
    AGRO_REASON_SOURCE_SANCTUARY, AGRO_REASON_SOURCE_HOMING, AGRO_REASON_OUT_OF_RANGE, AGRO_REASON_BAD_VALUE,
    AGRO_REASON_ID_IN_USE, AGRO_REASON_UNKNOWN_TEMPLATE, AGRO_REASON_WORLD_FULL, AGRO_REASON_NOT_DEAD,
    AGRO_REASON_TOO_MANY, AGRO_REASON_TAUNT_IMMUNE, AGRO_REASON_NOT_LISTED, AGRO_REASON_UNKNOWN_COMMAND,
    /* A refused batch, question, order or connection */
    AGRO_REASON_MALFORMED, AGRO_REASON_BATCH_TOO_LARGE, AGRO_REASON_QUEUE_FULL, AGRO_REASON_TOO_MANY_CLIENTS,
    AGRO_REASON_HELLO_NEEDED, AGRO_REASON_BAD_VERSION, AGRO_REASON_REPLACED, AGRO_REASON_READ_ONLY,
    AGRO_REASON_NOT_STEPPED, AGRO_REASON_NO_MEMORY, AGRO_REASON_POISONED, AGRO_REASON_TOO_SLOW,
    /* More for a refused command */
    AGRO_REASON_NO_PATH, AGRO_REASON_UNKNOWN_MAP, AGRO_REASON_INSTANCE_IN_USE,
    /* More for listed, for homing, and three for interrupted */
    AGRO_REASON_PULSE, AGRO_REASON_KITED, AGRO_REASON_CONTROLLED, AGRO_REASON_FLEEING, AGRO_REASON_OUT_OF_SIGHT,
    /* Another for a refused command, and one for a refused handover */
    AGRO_REASON_IN_COMBAT, AGRO_REASON_NO_STANDBY
} agro_reason_t;

typedef enum AGRO_WIDE {
    AGRO_DAMAGE_MELEE, AGRO_DAMAGE_RANGED, AGRO_DAMAGE_SPELL, AGRO_DAMAGE_PERIODIC
} agro_damage_kind_t;
typedef enum AGRO_WIDE { AGRO_CONTROL_STUN, AGRO_CONTROL_ROOT, AGRO_CONTROL_INCAPACITATE } agro_control_t;
typedef enum AGRO_WIDE { AGRO_LASTS_LIFE, AGRO_LASTS_FIGHT } agro_lasts_t;
typedef enum AGRO_WIDE { AGRO_SCOPE_PLAYERS, AGRO_SCOPE_ALL, AGRO_SCOPE_INSTANCE, AGRO_SCOPE_CLIENT } agro_scope_t;
typedef enum AGRO_WIDE { AGRO_STATE_IDLE, AGRO_STATE_COMBAT, AGRO_STATE_HOMING, AGRO_STATE_DEAD } agro_state_t;
typedef enum AGRO_WIDE {
    AGRO_RANK_FIXATED, AGRO_RANK_TAUNTING, AGRO_RANK_NORMAL, AGRO_RANK_DETAUNTED, AGRO_RANK_SUPPRESSED
} agro_rank_t;
/* clang-format on */

#define AGRO_EVENT_BIT(kind) (UINT64_C(1) << (kind))
#define AGRO_EVENTS_DEFAULT (AGRO_EVENT_BIT(AGRO_EVENT_MOVED) - 2) /* those before MOVED, in every release */

#define AGRO_UNIT 100                /* one unit of distance */
#define AGRO_POINT 100               /* one point of threat */
#define AGRO_TIMES_ONE 1000          /* the multiplier that changes nothing */
#define AGRO_PERCENT 100             /* one percent */
#define AGRO_SECOND INT64_C(1000000) /* one second */
#define AGRO_BATCH_COMMANDS_MAX 1000000
#define AGRO_DUMP_IDS_MAX 4096
#define AGRO_AREA_INSTANCES_MAX 1024

/* Static strings, such as "1.0.0" and "source_dead"; "unknown" for a number from a later release. */
const char *agro_version(void);
const char *agro_op_name(unsigned op);
const char *agro_event_name(unsigned kind);
const char *agro_reason_name(unsigned reason);
const char *agro_state_name(unsigned state);
const char *agro_rank_name(unsigned rank);

/* ---- Errors ---- */

typedef enum AGRO_WIDE {
    AGRO_OK,
    AGRO_ERROR_ARGUMENT,      /* the call was wrong */
    AGRO_ERROR_SYSTEM,        /* out of memory or descriptors */
    AGRO_ERROR_NOT_CONNECTED, /* no cluster has answered */
    AGRO_ERROR_BUSY,          /* too much is unanswered: agro_poll, then try again */
    AGRO_ERROR_TOO_LARGE,     /* a batch of over 1,000,000 commands, 65,536 names or 64 MiB */
    AGRO_ERROR_DENIED,        /* the cluster turned down the key, the name or the version, or is full */
    AGRO_ERROR_REPLACED,      /* another client took this name */
    AGRO_ERROR_PROTOCOL       /* a reply could not be read */
} agro_status_t;

/* Its layout never changes. */
typedef struct {
    agro_status_t code;
    char message[508];
} agro_error_t;

/* ---- Connecting ---- */

typedef struct agro_client agro_client_t;

/* A part of the world: some instances, a rectangle, or that rectangle of those instances. A client with an area gets
 * all of an entity's events in a tick if the entity was in the area as the tick began or ended. ENTERED and LEFT, if it
 * asks for them, come last and tell of one that crossed the edge, but not of one that spawned or despawned. */
typedef struct {
    size_t size;               /* sizeof(agro_area_t) */
    const uint64_t *instances; /* copied */
    size_t instance_count;     /* 0 for all; at most AGRO_AREA_INSTANCES_MAX */
    int32_t min_x, min_y, max_x, max_y;
    bool has_rectangle; /* those four count, edges included */
    uint8_t reserved[7];
} agro_area_t;

/* Start from agro_default_config(). Strings are copied. */
typedef struct {
    size_t size;                 /* of this struct, as compiled */
    const char *dir;             /* the run folder; NULL for AGRO_DIR or the user's default */
    const char *address;         /* or its --listen, as "tcp://127.0.0.1:7700"; with standbys, a list with commas */
    const char *key_file;        /* for CURVE: this client's file from `agro keygen`, read once by agro_open */
    const char *server_key_file; /* and the cluster's .pub file */
    const char *secret_key;      /* or in place of key_file, the secret key as 40 characters of Z85 */
    const char *server_key;      /* and likewise in place of server_key_file, the cluster's public key */
    const char *name;            /* 1 to 63 ASCII characters; NULL for a unique one, which the world forgets on close */
    uint64_t events;             /* an AGRO_EVENT_BIT for each kind wanted */
    uint64_t resume_world;       /* if not 0, and still the world's id, events start at resume_tick */
    uint64_t resume_tick;
    int32_t wait_ms; /* agro_open waits this long for the cluster, or fails; 0 returns at once, -1 has no limit */
    bool unordered;  /* skip sorting each tick's events by id; those of any one id are still in order */
    uint8_t reserved[3];

    /* A world file, or "" for the built-in settings. agro_open then starts a private cluster, which ends with this
     * client or its process, and takes no notice of `dir`, `address`, the keys or `wait_ms`. `agro` must be on PATH. */
    const char *launch;
    const char *data; /* with `launch`: its data folder, or NULL */
    uint32_t workers; /* with `launch`: 0 for one per core */
    bool stepped;     /* with `launch`: its clock moves only by agro_step */
    bool mirror;      /* keep the mirror: see agro_mirror_find */
    uint8_t reserved_too[2];

    const agro_area_t *area; /* only the events of this part of the world, until agro_watch; NULL for all */
    /* If not 0: once this name has been away for so long, the players that it spawned, and their pets, despawn. */
    int64_t lease_us;
} agro_config_t;

static inline agro_config_t agro_default_config(void)
{
    agro_config_t config = {
        sizeof config, NULL, NULL, NULL,  NULL,  NULL, NULL, NULL, AGRO_EVENTS_DEFAULT, 0, 0, 0, false, {0},
        NULL,          NULL, 0,    false, false, {0},  NULL, 0};
    return config;
}

/* The same, for languages that cannot call an inline function. `size` is that of their agro_config_t. */
void agro_config_init(agro_config_t *config, size_t size);

/* NULL on failure, with the cause in `error` if that is not NULL. */
agro_client_t *agro_open(const agro_config_t *config, agro_error_t *error);

/* Takes up to 100 ms to say goodbye, and waits for any look-up of a host name that is under way; a numeric address
 * needs none. Batches not yet acknowledged may or may not apply. It also stops a cluster that it launched, and waits
 * for that. NULL is allowed. */
void agro_close(agro_client_t *client);

/* Why the last call that failed did so. */
const agro_error_t *agro_last_error(const agro_client_t *client);

typedef struct {
    uint64_t id;             /* new whenever state that this client saw was lost */
    uint64_t tick_us;        /* tick N is at time N * tick_us */
    uint64_t next_tick;      /* agro_poll has returned the events of all ticks before this one */
    uint64_t connected_tick; /* the first tick that had not committed when the connection was made */
    uint64_t last_batch;     /* this name's last committed batch, or 0 */
    uint64_t replay_until;   /* on a cluster that replays a journal, the agro_step_until that plays all of it */
    const char *const *templates;
    size_t template_count;
    const char *const *factions;
    size_t faction_count;
    bool connected, stepped, read_only;
    const char *const *abilities; /* by the number that events give; current, and good until the next agro_poll */
    size_t ability_count;
    const agro_area_t *area; /* in force from next_tick on, with rising instances; NULL for the whole world */
    bool lease_kept;         /* as the connection was made, this name had a lease that had not run out */
} agro_world_t;

/* Zeroed until the first connection. It lasts as long as the client, and agro_poll keeps it current, but for the names
 * of templates and factions: those are as of the last AGRO_MESSAGE_CONNECTED, and last until the next. Names that a
 * reload or an update has added since then are missing from the lists, but work in commands. */
const agro_world_t *agro_world(const agro_client_t *client);

/* The name of an event's `ability`, until the next agro_poll; "unknown" if the world has none with that number. */
const char *agro_ability_name(const agro_client_t *client, uint64_t ability);

/* ---- Commands ----
 * Each adds a row to the open batch, and cannot fail by itself: agro_send reports a wrong call, or a batch that outgrew
 * its limits or memory. The cluster checks the values. Comments name the options that may follow. */

void agro_spawn(agro_client_t *client, uint64_t id, const char *template_name, int32_t x,
                int32_t y); /* Z MAX_HP HP LEVEL OWNER PACK INSTANCE WANDER_RADIUS ROUTE */
void agro_move(agro_client_t *client, uint64_t id, int32_t x, int32_t y); /* Z INSTANCE */
void agro_revive(agro_client_t *client, uint64_t id);                     /* HP */
void agro_sanctuary(agro_client_t *client, uint64_t id, int64_t duration_us);
void agro_cooldown(agro_client_t *client, uint64_t id, uint64_t item, int64_t duration_us);
void agro_update(agro_client_t *client,
                 uint64_t id); /* HP MAX_HP THREAT_MULT LEVEL SPEED FACTION TEMPLATE HIDDEN OWNER LASTS CLIENT */
void agro_fade(agro_client_t *client, uint64_t id, int64_t threat_amount, int64_t duration_us);
void agro_redirect(agro_client_t *client, uint64_t id, uint64_t to, int64_t percent, int64_t duration_us); /* STACK */
void agro_immune(agro_client_t *client, uint64_t id, int64_t duration_us);
void agro_damage(agro_client_t *client, uint64_t source, uint64_t target,
                 int64_t amount); /* KIND THREAT_MULT THREAT_BONUS */
void agro_heal(agro_client_t *client, uint64_t source, uint64_t target, int64_t amount); /* THREAT_MULT KIND */
void agro_assist(agro_client_t *client, uint64_t source, uint64_t target, int64_t value);
void agro_vanish(agro_client_t *client, uint64_t id);
void agro_threat(agro_client_t *client, uint64_t source, uint64_t npc, int64_t threat_amount);
void agro_scale_threat(agro_client_t *client, uint64_t source, uint64_t npc, int64_t multiplier); /* source not 0 */
void agro_scale_all_threat(agro_client_t *client, uint64_t npc, int64_t multiplier);
void agro_join(agro_client_t *client, uint64_t npc, uint64_t other);
void agro_evade(agro_client_t *client, uint64_t npc);
void agro_taunt(agro_client_t *client, uint64_t source, uint64_t npc, int64_t duration_us);
void agro_fixate(agro_client_t *client, uint64_t source, uint64_t npc, int64_t duration_us);
void agro_detaunt(agro_client_t *client, uint64_t source, uint64_t npc, int64_t duration_us);
void agro_unreachable(agro_client_t *client, uint64_t source, uint64_t npc, int64_t duration_us);
void agro_control(agro_client_t *client, uint64_t id, agro_control_t control, int64_t duration_us); /* STACK */
void agro_kill(agro_client_t *client, uint64_t id, uint64_t killer); /* killer 0: nobody */
void agro_despawn(agro_client_t *client, uint64_t id);
void agro_clear(agro_client_t *client, agro_scope_t scope, uint64_t instance); /* instance: for AGRO_SCOPE_INSTANCE */
void agro_goto(agro_client_t *client, uint64_t id, int32_t x, int32_t y);      /* Z */
void agro_flee(agro_client_t *client, uint64_t id, int64_t duration_us);
void agro_open_instance(agro_client_t *client, uint64_t instance, const char *map, uint64_t first_id); /* `open` */
void agro_forget(agro_client_t *client, uint64_t source, uint64_t npc);
void agro_slow(agro_client_t *client, uint64_t id, int64_t factor, int64_t duration_us);
void agro_interrupt(agro_client_t *client, uint64_t id);
void agro_clear_client(agro_client_t *client, const char *name); /* `clear client=NAME`: its players and their pets */
void agro_reassign(agro_client_t *client, uint64_t npc, const char *template_name, int32_t x, int32_t y);
void agro_retire(agro_client_t *client, uint64_t npc);

/* Any command, by the protocol's columns. */
void agro_command(agro_client_t *client, agro_op_t op, uint64_t id, uint64_t other, int64_t amount, int32_t x,
                  int32_t y);

/* Give the last command an option. Cast ids, packs and instances to int64_t. TEMPLATE, FACTION, ROUTE and CLIENT take
 * a name, and they take no number. */
void agro_with(agro_client_t *client, agro_option_t option, int64_t value);
void agro_with_name(agro_client_t *client, agro_option_t option, const char *name);

/* The commands in the open batch, which is also the row that the next will have. */
size_t agro_batch_size(const agro_client_t *client);

/* Empties the open batch. */
void agro_discard(agro_client_t *client);

/* Sends the open batch, even if empty, to apply whole in one tick. Exactly one AGRO_MESSAGE_ACK answers it. Its number
 * goes to `number`, unless that is NULL. While the cluster is away, batches wait in the client.
 * The batch stays open after AGRO_ERROR_NOT_CONNECTED (before the first connection only) and AGRO_ERROR_BUSY (2,000,000
 * commands, 128 MiB or 16,384 batches would be unacknowledged). Any other error discards it. */
agro_status_t agro_send(agro_client_t *client, uint64_t *number);

/* On a stepped cluster: as agro_send, and then run ticks, the batch applying in the first. agro_step runs `ticks`
 * beyond those that this client has seen or asked for; agro_step_until runs until `next_tick` have run since the world
 * began. The step is over when agro_world()->next_tick gets there. agro_close stops it where it is. */
agro_status_t agro_step(agro_client_t *client, uint64_t ticks, uint64_t *number);
agro_status_t agro_step_until(agro_client_t *client, uint64_t next_tick, uint64_t *number);

/* As agro_step, where other clients may step too: it runs `ticks` more from wherever the world is when its turn comes.
 * The step is over when agro_world()->next_tick gets to its acknowledgement's `tick` plus `ticks`. */
agro_status_t agro_step_by(agro_client_t *client, uint64_t ticks, uint64_t *number);

/* Batches sent and not yet acknowledged. */
size_t agro_unacknowledged(const agro_client_t *client);

/* ---- Questions and orders ----
 * Each is answered between ticks by AGRO_MESSAGE_ANSWERs with the tag that goes to `tag`, unless that is NULL. They do
 * not wait for batches: to see a batch's effect, ask after its acknowledgement. At most 128 are open, then
 * AGRO_ERROR_BUSY. */

agro_status_t agro_dump(agro_client_t *client, const uint64_t *ids, size_t count,
                        uint64_t *tag); /* omits unknown ids */
agro_status_t agro_dump_instance(agro_client_t *client, uint64_t instance, uint64_t *tag);
agro_status_t agro_dump_all(agro_client_t *client, uint64_t *tag);
agro_status_t agro_hash(agro_client_t *client, uint64_t *tag);

/* Changes the client's area; NULL is the whole world. Events before the answer are of the old area, and those after it
 * of the new. The change itself brings no ENTERED or LEFT: dump what is new. It lasts through reconnections. */
agro_status_t agro_watch(agro_client_t *client, const agro_area_t *area, uint64_t *tag);

/* A rectangle of one instance, for maps. */
typedef struct {
    size_t size; /* sizeof(agro_survey_t) */
    uint64_t instance;
    int32_t min_x, min_y, max_x, max_y;
    uint32_t limit;         /* a zone with more entities than this in it gives only their density; at most 65,536 */
    uint32_t columns, rows; /* of the density grid, 1 to 256 each */
    uint32_t reserved;
} agro_survey_t;

agro_status_t agro_survey(agro_client_t *client, const agro_survey_t *survey, uint64_t *tag);
/* These three are answered with pictures too: its `ground`, `census` or `plan`. Here `limit` counts polygons, and
 * `columns` and `rows` are not used. */
agro_status_t agro_survey_ground(agro_client_t *client, const agro_survey_t *survey, uint64_t *tag);
agro_status_t agro_survey_world(agro_client_t *client, uint64_t *tag);
agro_status_t agro_survey_npc(agro_client_t *client, uint64_t id, uint64_t *tag);

agro_status_t agro_resize(agro_client_t *client, uint32_t workers, uint64_t *tag);
agro_status_t agro_reload(agro_client_t *client, uint64_t *tag); /* the templates of the world file */
/* The same, and then brings the living world into line with its spawn table; or with `dry_run`, changes nothing. The
 * answer's `detail` says what changes, as lines for people. */
agro_status_t agro_reload_spawns(agro_client_t *client, bool dry_run, uint64_t *tag);
/* Has the cluster that this client was last connected to pass the lead to a standby, and end. */
agro_status_t agro_handover(agro_client_t *client, uint64_t *tag);

/* ---- What comes back ---- */

/* Three values whose meaning depends on the kind, each under several names. */
typedef struct {
    uint16_t kind;   /* an agro_event_kind_t */
    uint16_t reason; /* an agro_reason_t: LISTED, DROPPED, TARGET, HOMING, REFUSED, INTERRUPTED */
    union {
        uint32_t reserved;
        uint32_t speed; /* LEG */
    };
    uint64_t id;
    union {
        uint64_t other;   /* LISTED, DROPPED, NOTICED, METER; the attacker in CREDIT; the pick in CASTING, CAST */
        uint64_t source;  /* DAMAGED, HEALED */
        uint64_t target;  /* TARGET */
        uint64_t killer;  /* DIED */
        uint64_t item;    /* COOLDOWN_READY */
        uint64_t batch;   /* REFUSED, perhaps another client's */
        int64_t x;        /* MOVED, LEG, PLAYER_MOVED */
        uint64_t control; /* CONTROLLED: an agro_control_t */
    };
    union {
        int64_t amount;   /* DAMAGED, HEALED, CREDIT */
        int64_t threat;   /* METER */
        uint64_t tap;     /* DIED */
        int64_t row;      /* REFUSED */
        int64_t y;        /* MOVED, LEG, PLAYER_MOVED */
        int64_t duration; /* CONTROLLED: the microseconds that are left, or 0 as it ends */
        uint64_t ability; /* CASTING, CAST, INTERRUPTED: see agro_ability_name */
    };
    union {
        int64_t value;
        int64_t hp;   /* DAMAGED, HEALED, HOME */
        int64_t on;   /* COMBAT */
        uint64_t top; /* DIED */
        int64_t op;   /* REFUSED */
        int64_t z;    /* MOVED, LEG, PLAYER_MOVED */
    };
} agro_event_t;

typedef struct {
    uint32_t row;
    agro_reason_t reason;
} agro_refusal_t;

typedef struct {
    uint64_t number;
    uint64_t tick;                  /* in which it applied */
    const agro_refusal_t *refusals; /* single commands, by rising row; the rest applied */
    size_t refusal_count;
    const char *detail;    /* for people; never NULL */
    agro_reason_t refused; /* if not NONE, none of it applied or ever will */
    bool repeated;         /* it was resent, and had arrived the first time */
    bool lost;             /* it was meant for a world that is gone, and was not sent to the new one */
    bool unknown;          /* it may not have applied: the cluster has forgotten, or a namesake used its number */
} agro_ack_t;

/* Fields named *_at and *_until hold the tick at whose start something happens or is over, or 0 for none. */
typedef struct {
    uint64_t id;
    uint64_t threat, stored_threat; /* with fade applied, and without */
    uint64_t distance;              /* UINT64_MAX from another instance */
    uint64_t listed_at, renewed_at;
    uint64_t forgotten_at;  /* the review that drops it unless it is renewed */
    uint64_t threat_needed; /* the least `threat` that would pass the target at the next review, after its decay; 0 if
                               none would */
    uint64_t fixate_until, taunt_until, detaunt_until, unreachable_until;
    agro_rank_t rank;
    bool out_of_sight, no_path; /* on a map */
} agro_entry_t;

typedef struct {
    uint64_t item, ticks_left;
} agro_cooldown_t;

typedef struct {
    uint64_t id, damage;
} agro_credit_t;

typedef struct {
    const char *name;
    uint64_t ready_at;
    bool spent; /* it is used once a fight, and has been */
} agro_ability_timer_t;

typedef struct {
    uint64_t to, until;
    uint32_t percent;
} agro_redirect_t;

typedef struct {
    uint64_t id;
    const char *template_name, *faction;
    agro_state_t state;
    bool player, combat, hidden, targets_nearest;
    uint64_t hp, max_hp;
    uint32_t level, threat_mult, speed;
    int32_t x, y, z, home_x, home_y, home_z;
    uint64_t instance, target, owner, pack;
    agro_reason_t target_reason, homing_reason; /* why it took its target, and why it last turned home */
    const agro_entry_t *const *hates;           /* sorted as in a review */
    size_t hates_count;
    const uint64_t *hated_by; /* by rising id */
    size_t hated_by_count;
    const agro_cooldown_t *cooldowns;
    size_t cooldown_count;
    const agro_credit_t *credit; /* by rising id */
    size_t credit_count;
    uint64_t tap;
    uint64_t review_at, homing_until, respawn_at, sanctuary_until;
    uint64_t immune_until, stun_until, root_until, incapacitate_until;
    uint64_t fade, fade_until;
    uint64_t redirect_to, redirect_until;
    uint32_t redirect_percent;
    uint64_t leash_grace_until;
    uint64_t gives_up_at;                                     /* while every entry is unreachable */
    uint32_t leash_radius, leash_limit, reach, drop_distance; /* leash_radius is 0 with homing=none */
    uint64_t flee_until;
    uint32_t wander_radius;
    const char *route;  /* "" for none */
    uint32_t leg_speed; /* 0 unless it is walking, in a straight line to: */
    int32_t leg_x, leg_y, leg_z;
    bool has_errand; /* a goto, to: */
    int32_t errand_x, errand_y, errand_z;
    const char *map;        /* of its instance; "" for none */
    bool host_health;       /* its template has health=host */
    bool changed_for_fight; /* something will be put back */
    bool impatient;
    uint32_t slow_factor;
    uint64_t slow_until, respawn_grace_until;
    uint64_t impatient_at, kited_at; /* while its patience runs: from when an unanswered blow does that */
    const char *casting;             /* an ability's name; "" for none */
    uint64_t cast_target, cast_until;
    const agro_ability_timer_t *const *abilities; /* while it fights, in its template's order */
    size_t ability_count;
    const agro_redirect_t *const *redirects; /* stacked ones, oldest first */
    size_t redirect_count;
    uint32_t regen_percent; /* from its template */
    bool refuses_damage;    /* from those it lists, by unreachable_immune */
    uint64_t swings_owed;   /* with last_stand: before a blow can kill it */
} agro_entity_t;

#define AGRO_PICTURE_STATE 3u /* masks the agro_state_t in a picture's `state` */
#define AGRO_PICTURE_PLAYER 4u
#define AGRO_PICTURE_HAS_TARGET 8u

/* agro.proto says what the fields of these five mean. */
typedef struct {
    const char *map;
    bool flat, too_many;
    int32_t min_x, min_y, max_x, max_y;
    size_t polygon_count;
    const uint32_t *corner_counts, *islands;
    size_t corner_count;
    const int32_t *corners; /* x, y and z of each */
    const uint8_t *walls;
} agro_ground_t;

typedef struct {
    uint64_t instance;
    uint32_t entities, players, in_combat;
} agro_occupancy_t;

typedef struct {
    uint64_t id, instance, since;
    const char *template_name;
    int32_t x, y;
    uint32_t enemies;
    bool player;
} agro_fight_t;

typedef struct {
    uint64_t instance_count;
    const agro_occupancy_t *busiest;
    const agro_fight_t *largest, *longest;
    size_t busiest_count, largest_count, longest_count;
} agro_census_t;

typedef struct {
    uint32_t aggro_radius;
    bool no_path;
    const int32_t *path, *route; /* x, y and z of each point */
    size_t path_count, route_count;
} agro_plan_t;

/* One zone's part of a survey. */
typedef struct {
    uint32_t count;   /* its entities in the rectangle */
    size_t row_count; /* one per entity, if count is within the limit */
    const uint64_t *id;
    const int32_t *x, *y, *target_x, *target_y;
    const uint32_t *state;
    size_t cell_count; /* otherwise columns * rows, from (min_x, min_y), x first */
    const uint32_t *density, *combat_density;
    const int32_t *z;      /* beside x and y on a 3D map, or else NULL */
    uint64_t map_checksum; /* in one of the pictures, if the instance has a map; or else 0 */
    const agro_ground_t *ground;
    const agro_census_t *census;
    const agro_plan_t *plan;
} agro_picture_t;

/* One part of an answer. */
typedef struct {
    uint64_t tag;
    uint64_t next_tick;                   /* it shows the world as it stood before this tick */
    uint64_t hash;                        /* with `last`, for agro_hash */
    const agro_entity_t *const *entities; /* in no fixed order */
    size_t entity_count;
    const agro_picture_t *const *pictures;
    size_t picture_count;
    const char *detail; /* for people; never NULL */
    agro_reason_t refused;
    bool first; /* drop earlier parts with this tag: after a recovery or a reconnection an answer starts again */
    bool last;
} agro_answer_t;

/* ---- The mirror ----
 * With config.mirror, the library keeps a copy of each entity, from events and from dumps that it asks for itself. It
 * shows the world as of the last tick that agro_poll returned. An entity enters it a moment after its SPAWNED event.
 * It holds only the client's area. After a gap, a new world, a reload or a change of area it catches up by itself. */

typedef struct {
    uint64_t id, instance, target;
    const char *template_name, *faction;
    const char *map, *casting; /* "" for none */
    agro_state_t state;
    bool player, combat, impatient;
    uint64_t hp, max_hp;
    int32_t x, y, z; /* worked out from legs; or exact if config.events has MOVED, which movement=host needs */
    int32_t home_x, home_y, home_z;
    uint32_t level, speed, reach, leash_radius, drop_distance;
    uint32_t slow_factor; /* of its speed; AGRO_TIMES_ONE for none */
} agro_mirrored_t;

/* NULL if the mirror has no such entity. The result lasts until the next agro_poll. */
const agro_mirrored_t *agro_mirror_find(agro_client_t *client, uint64_t id);

/* All of them, in no fixed order: `index` counts from 0, and gives NULL from agro_mirror_count on. */
size_t agro_mirror_count(const agro_client_t *client);
const agro_mirrored_t *agro_mirror_at(agro_client_t *client, size_t index);

/* Whether it waits for no dump. On a stepped cluster, poll until it is true to get the same view in every run. */
bool agro_mirror_is_current(const agro_client_t *client);

typedef enum AGRO_WIDE { AGRO_CHANGE_ADDED, AGRO_CHANGE_CHANGED, AGRO_CHANGE_REMOVED } agro_change_kind_t;

/* What a dump has done to the mirror. Events say all the rest. */
typedef struct {
    uint64_t id;
    agro_change_kind_t kind;
    uint32_t reserved;
} agro_change_t;

typedef enum AGRO_WIDE {
    AGRO_MESSAGE_NONE,      /* nothing came in time */
    AGRO_MESSAGE_TICK,      /* tick, events: all ticks up to this one have committed; quiet ones may be passed over */
    AGRO_MESSAGE_ACK,       /* ack; it follows its tick's events */
    AGRO_MESSAGE_ANSWER,    /* answer */
    AGRO_MESSAGE_CONNECTED, /* for the first time or again: see agro_world */
    AGRO_MESSAGE_DISCONNECTED, /* error: the cluster is out of reach, and the client keeps trying; once per cause */
    AGRO_MESSAGE_GAP,       /* tick: events are missing from this one up to agro_world()->next_tick; dump to catch up */
    AGRO_MESSAGE_NEW_WORLD, /* after CONNECTED: the cluster lost its state; dump, and spawn what is missing */
    AGRO_MESSAGE_FAILED,    /* error: the client has stopped for good, and every agro_poll now says so */
    AGRO_MESSAGE_MIRROR     /* changes: by rising id; only with config.mirror */
} agro_message_type_t;

/* Fields that its type does not name are zero. */
typedef struct {
    agro_message_type_t type;
    uint64_t tick;
    const agro_event_t *events; /* by id, then as they happened */
    size_t event_count;
    const agro_ack_t *ack;
    const agro_answer_t *answer;
    const agro_error_t *error;
    const agro_change_t *changes;
    size_t change_count;
} agro_message_t;

/* The next message, never NULL. It and all that it points to last until the next agro_poll or agro_close.
 * Waits up to timeout_ms: 0 not at all, -1 without limit. A signal ends the wait early. */
const agro_message_t *agro_poll(agro_client_t *client, int timeout_ms);

/* For poll, select or epoll; the same for the client's whole life. When it is readable, call agro_poll until that gives
 * AGRO_MESSAGE_NONE. Do not read or close it. */
int agro_fd(const agro_client_t *client);

#undef AGRO_WIDE
#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
