/* Every event and reason, described once. Numbers, names, text, scenarios' expectations and Lua all follow from these
 * rows. A row's place is its number in the protocol, so new rows go last. */
#ifndef COMMON_MODEL_EVENT_TABLE_H
#define COMMON_MODEL_EVENT_TABLE_H

/* clang-format off */

/* X(NAME, name, whether `agro sim` and `agro watch` print it unless told otherwise, (fields, in the order printed)).
 *
 * A field is FIELD(its event_column_t, name, its event_shown_t), and agro_event_t has it under the same name.
 * MOVED and all that follow it go only to clients that ask for them. */
#define EVENTS(X) \
    X(SPAWNED, spawned, PRINTED, (FIELD(ID, id, UNSIGNED))) \
    X(DESPAWNED, despawned, PRINTED, (FIELD(ID, id, UNSIGNED))) \
    X(REVIVED, revived, PRINTED, (FIELD(ID, id, UNSIGNED))) \
    X(DAMAGED, damaged, PRINTED, (FIELD(ID, id, UNSIGNED), FIELD(OTHER, source, UNSIGNED), \
       FIELD(AMOUNT, amount, UNSIGNED), FIELD(VALUE, hp, UNSIGNED))) \
    X(HEALED, healed, PRINTED, (FIELD(ID, id, UNSIGNED), FIELD(OTHER, source, UNSIGNED), \
       FIELD(AMOUNT, amount, UNSIGNED), FIELD(VALUE, hp, UNSIGNED))) \
    X(LISTED, listed, PRINTED, (FIELD(ID, id, UNSIGNED), FIELD(OTHER, other, UNSIGNED), \
       FIELD(REASON, reason, REASON))) \
    X(DROPPED, dropped, PRINTED, (FIELD(ID, id, UNSIGNED), FIELD(OTHER, other, UNSIGNED), \
       FIELD(REASON, reason, REASON))) \
    X(TARGET, target, PRINTED, (FIELD(ID, id, UNSIGNED), FIELD(OTHER, target, UNSIGNED), \
       FIELD(REASON, reason, REASON))) \
    X(COMBAT, combat, PRINTED, (FIELD(ID, id, UNSIGNED), FIELD(VALUE, on, FLAG))) \
    X(HOMING, homing, PRINTED, (FIELD(ID, id, UNSIGNED), FIELD(REASON, reason, REASON))) \
    X(HOME, home, PRINTED, (FIELD(ID, id, UNSIGNED), FIELD(VALUE, hp, UNSIGNED))) \
    X(DIED, died, PRINTED, (FIELD(ID, id, UNSIGNED), FIELD(OTHER, killer, UNSIGNED), FIELD(AMOUNT, tap, UNSIGNED), \
       FIELD(VALUE, top, UNSIGNED))) \
    X(CREDIT, credit, UNPRINTED, (FIELD(ID, id, UNSIGNED), FIELD(OTHER, other, UNSIGNED), \
       FIELD(AMOUNT, amount, UNSIGNED))) \
    X(COOLDOWN_READY, cooldown_ready, PRINTED, (FIELD(ID, id, UNSIGNED), FIELD(OTHER, item, UNSIGNED))) \
    X(NOTICED, noticed, PRINTED, (FIELD(ID, id, UNSIGNED), FIELD(OTHER, other, UNSIGNED))) \
    X(REFUSED, refused, PRINTED, (FIELD(VALUE, command, OP), FIELD(ID, id, UNSIGNED), FIELD(REASON, reason, REASON))) \
    X(MOVED, moved, UNPRINTED, (FIELD(ID, id, UNSIGNED), FIELD(OTHER, x, HUNDREDTHS), FIELD(AMOUNT, y, HUNDREDTHS), \
       FIELD(VALUE, z, HUNDREDTHS))) \
    X(METER, meter, UNPRINTED, (FIELD(ID, id, UNSIGNED), FIELD(OTHER, other, UNSIGNED), \
       FIELD(AMOUNT, threat, HUNDREDTHS))) \
    X(LEG, leg, UNPRINTED, (FIELD(ID, id, UNSIGNED), FIELD(OTHER, x, HUNDREDTHS), FIELD(AMOUNT, y, HUNDREDTHS), \
       FIELD(VALUE, z, HUNDREDTHS), FIELD(SPEED, speed, HUNDREDTHS))) \
    X(ARRIVED, arrived, PRINTED, (FIELD(ID, id, UNSIGNED))) \
    X(FLEEING, fleeing, PRINTED, (FIELD(ID, id, UNSIGNED))) \
    X(IMPATIENT, impatient, PRINTED, (FIELD(ID, id, UNSIGNED))) \
    X(CASTING, casting, PRINTED, (FIELD(ID, id, UNSIGNED), FIELD(OTHER, other, UNSIGNED), \
       FIELD(AMOUNT, ability, ABILITY))) \
    X(CAST, cast, PRINTED, (FIELD(ID, id, UNSIGNED), FIELD(OTHER, other, UNSIGNED), FIELD(AMOUNT, ability, ABILITY))) \
    X(INTERRUPTED, interrupted, PRINTED, (FIELD(ID, id, UNSIGNED), FIELD(AMOUNT, ability, ABILITY), \
       FIELD(REASON, reason, REASON))) \
    X(PLAYER_MOVED, player_moved, UNPRINTED, (FIELD(ID, id, UNSIGNED), FIELD(OTHER, x, HUNDREDTHS), \
       FIELD(AMOUNT, y, HUNDREDTHS), FIELD(VALUE, z, HUNDREDTHS))) \
    X(UPDATED, updated, UNPRINTED, (FIELD(ID, id, UNSIGNED))) \
    X(CONTROLLED, controlled, UNPRINTED, (FIELD(ID, id, UNSIGNED), FIELD(OTHER, control, CONTROL), \
       FIELD(AMOUNT, duration, SECONDS))) \
    X(ENTERED, entered, PRINTED, (FIELD(ID, id, UNSIGNED))) \
    X(LEFT, left, PRINTED, (FIELD(ID, id, UNSIGNED)))

/* X(NAME, name, where it is given): IN_EVENTS, which covers refused commands; or IN_REPLIES, to a whole request. */
#define REASONS(X) \
    X(DAMAGE, damage, IN_EVENTS) \
    X(HEAL, heal, IN_EVENTS) \
    X(ASSIST, assist, IN_EVENTS) \
    X(NOTICE, notice, IN_EVENTS) \
    X(ATTACK, attack, IN_EVENTS) \
    X(THREAT, threat, IN_EVENTS) \
    X(TAUNT, taunt, IN_EVENTS) \
    X(FIXATE, fixate, IN_EVENTS) \
    X(REDIRECT, redirect, IN_EVENTS) \
    X(OWNER, owner, IN_EVENTS) \
    X(HELP, help, IN_EVENTS) \
    X(PACK, pack, IN_EVENTS) \
    X(JOIN, join, IN_EVENTS) \
    X(DEAD, dead, IN_EVENTS) \
    X(DESPAWNED, despawned, IN_EVENTS) \
    X(SANCTUARY, sanctuary, IN_EVENTS) \
    X(VANISHED, vanished, IN_EVENTS) \
    X(HOMING, homing, IN_EVENTS) \
    X(DISTANCE, distance, IN_EVENTS) \
    X(FORGOTTEN, forgotten, IN_EVENTS) \
    X(EVICTED, evicted, IN_EVENTS) \
    X(RESET, reset, IN_EVENTS) \
    X(FIRST, first, IN_EVENTS) \
    X(LOST, lost, IN_EVENTS) \
    X(NEAREST, nearest, IN_EVENTS) \
    X(RANK, rank, IN_EVENTS) \
    X(EMPTY, empty, IN_EVENTS) \
    X(LEASH, leash, IN_EVENTS) \
    X(UNREACHABLE, unreachable, IN_EVENTS) \
    X(ORDERED, ordered, IN_EVENTS) \
    X(UNKNOWN_ID, unknown_id, IN_EVENTS) \
    X(IMMUNE, immune, IN_EVENTS) \
    X(NOT_IN_COMBAT, not_in_combat, IN_EVENTS) \
    X(SOURCE_DEAD, source_dead, IN_EVENTS) \
    X(SOURCE_SANCTUARY, source_sanctuary, IN_EVENTS) \
    X(SOURCE_HOMING, source_homing, IN_EVENTS) \
    X(OUT_OF_RANGE, out_of_range, IN_EVENTS) \
    X(BAD_VALUE, bad_value, IN_EVENTS) \
    X(ID_IN_USE, id_in_use, IN_EVENTS) \
    X(UNKNOWN_TEMPLATE, unknown_template, IN_EVENTS) \
    X(WORLD_FULL, world_full, IN_EVENTS) \
    X(NOT_DEAD, not_dead, IN_EVENTS) \
    X(TOO_MANY, too_many, IN_EVENTS) \
    X(TAUNT_IMMUNE, taunt_immune, IN_EVENTS) \
    X(NOT_LISTED, not_listed, IN_EVENTS) \
    X(UNKNOWN_COMMAND, unknown_command, IN_EVENTS) \
    X(MALFORMED, malformed, IN_REPLIES) \
    X(BATCH_TOO_LARGE, batch_too_large, IN_REPLIES) \
    X(QUEUE_FULL, queue_full, IN_REPLIES) \
    X(TOO_MANY_CLIENTS, too_many_clients, IN_REPLIES) \
    X(HELLO_NEEDED, hello_needed, IN_REPLIES) \
    X(BAD_VERSION, bad_version, IN_REPLIES) \
    X(REPLACED, replaced, IN_REPLIES) \
    X(READ_ONLY, read_only, IN_REPLIES) \
    X(NOT_STEPPED, not_stepped, IN_REPLIES) \
    X(NO_MEMORY, no_memory, IN_REPLIES) \
    X(POISONED, poisoned, IN_REPLIES) \
    X(TOO_SLOW, too_slow, IN_REPLIES) \
    X(NO_PATH, no_path, IN_EVENTS) \
    X(UNKNOWN_MAP, unknown_map, IN_EVENTS) \
    X(INSTANCE_IN_USE, instance_in_use, IN_EVENTS) \
    X(PULSE, pulse, IN_EVENTS) \
    X(KITED, kited, IN_EVENTS) \
    X(CONTROLLED, controlled, IN_EVENTS) \
    X(FLEEING, fleeing, IN_EVENTS) \
    X(OUT_OF_SIGHT, out_of_sight, IN_EVENTS) \
    X(IN_COMBAT, in_combat, IN_EVENTS) \
    X(NO_STANDBY, no_standby, IN_REPLIES)

/* clang-format on */

#endif
