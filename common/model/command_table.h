/* Every command and option, described once. Numbers, names, checks, text, help, Lua, libagro's functions and random
 * play all follow from these rows. A row's place is its number in the protocol, so new rows go last. */
#ifndef COMMON_MODEL_COMMAND_TABLE_H
#define COMMON_MODEL_COMMAND_TABLE_H

/* clang-format off */

/* Choices: X(CONSTANT, its word in text). */
#define DAMAGE_KINDS(X) \
    X(DAMAGE_MELEE, melee) X(DAMAGE_RANGED, ranged) X(DAMAGE_SPELL, spell) X(DAMAGE_PERIODIC, periodic)
#define CONTROLS(X) X(CONTROL_STUN, stun) X(CONTROL_ROOT, root) X(CONTROL_INCAPACITATE, incapacitate)
#define LASTINGS(X) X(LASTS_LIFE, life) X(LASTS_FIGHT, fight)
#define SCOPES(X) X(SCOPE_PLAYERS, players) X(SCOPE_ALL, all) X(SCOPE_INSTANCE, instance) X(SCOPE_CLIENT, client)

/* The sorts of value that an argument can have: X(sort, its type in agro.h, its value_spec_t). */
#define VALUE_SORTS(X) \
    X(entity, uint64_t, .type = VALUE_ENTITY) \
    X(entity_or_none, uint64_t, .type = VALUE_ENTITY_OR_NONE) \
    X(entity_or_all, uint64_t, .type = VALUE_ENTITY_OR_ALL) \
    X(key, uint64_t, .type = VALUE_KEY) \
    X(position, int32_t, NUMBER(2, -POSITION_MAX, POSITION_MAX)) \
    X(speed, int64_t, NUMBER(2, 0, POSITION_MAX)) \
    X(distance, int64_t, NUMBER(2, 0, POSITION_MAX)) \
    X(health, int64_t, NUMBER(0, 1, AMOUNT_MAX)) \
    X(amount, int64_t, NUMBER(0, 0, AMOUNT_MAX)) \
    X(level, int64_t, NUMBER(0, 0, LEVEL_MAX)) \
    X(seconds, int64_t, NUMBER(6, 0, DURATION_MAX_US)) \
    X(multiplier, int64_t, NUMBER(3, 0, MULT_MAX)) \
    X(percent, int64_t, NUMBER(2, 0, PERCENT_ALL)) \
    X(threat, int64_t, NUMBER(2, 0, AMOUNT_MAX * 100)) \
    X(signed_threat, int64_t, NUMBER(2, -AMOUNT_MAX * 100, AMOUNT_MAX * 100)) \
    X(damage_kind, agro_damage_kind_t, CHOICE(DAMAGE_KINDS)) \
    X(control, agro_control_t, CHOICE(CONTROLS)) \
    X(lasting, agro_lasts_t, CHOICE(LASTINGS)) \
    X(flag, bool, .type = VALUE_FLAG, .max = 1) \
    X(name, const char *, .type = VALUE_NAME, .max = INT32_MAX) \
    X(scope, agro_scope_t, .type = VALUE_SCOPE, .max = SCOPE_CLIENT) \
    X(client_name, const char *, .type = VALUE_NAME, .max = INT64_MAX)

/* X(NAME, its name in text, its sort of value). */
#define OPTIONS(X) \
    X(TEMPLATE, template, name) \
    X(Z, z, position) \
    X(MAX_HP, max_hp, health) \
    X(HP, hp, health) \
    X(LEVEL, level, level) \
    X(OWNER, owner, entity_or_none) \
    X(PACK, pack, key) \
    X(INSTANCE, instance, key) \
    X(DURATION, seconds, seconds) \
    X(KIND, kind, damage_kind) \
    X(THREAT_MULT, threat_mult, multiplier) \
    X(THREAT_BONUS, threat_bonus, signed_threat) \
    X(SPEED, speed, speed) \
    X(FACTION, faction, name) \
    X(HIDDEN, hidden, flag) \
    X(WANDER_RADIUS, wander_radius, distance) \
    X(ROUTE, route, name) \
    X(MAP, map, name) \
    X(STACK, stack, flag) \
    X(LASTS, lasts, lasting) \
    X(CLIENT, client, client_name)

/* X(NAME, name, stage, function, help, (required arguments, in order), (those written key=value)).
 *
 * An argument is COLUMN(field, its name in text, its sort of value) or OPTION(NAME).
 * libagro's function agro_name is DERIVED: it takes the required arguments, then any other columns. One with another
 * shape is written BY_HAND, in client/lib/commands.c. */
#define COMMANDS(X) \
    X(SPAWN, spawn, STAGE_ARRIVE, DERIVED, "bring an entity into the world", \
      (COLUMN(FIELD_ID, id, entity), OPTION(TEMPLATE), COLUMN(FIELD_X, x, position), COLUMN(FIELD_Y, y, position)), \
      (OPTION(Z), OPTION(MAX_HP), OPTION(HP), OPTION(LEVEL), OPTION(OWNER), OPTION(PACK), OPTION(INSTANCE), \
       OPTION(WANDER_RADIUS), OPTION(ROUTE))) \
    X(MOVE, move, STAGE_ARRIVE, DERIVED, "put an entity somewhere else", \
      (COLUMN(FIELD_ID, id, entity), COLUMN(FIELD_X, x, position), COLUMN(FIELD_Y, y, position)), \
      (OPTION(Z), OPTION(INSTANCE))) \
    X(REVIVE, revive, STAGE_ARRIVE, DERIVED, "bring the dead back to life where they lie", \
      (COLUMN(FIELD_ID, id, entity)), (OPTION(HP))) \
    X(SANCTUARY, sanctuary, STAGE_ARRIVE, DERIVED, "leave every fight and stay out for a time", \
      (COLUMN(FIELD_ID, id, entity), OPTION(DURATION)), ()) \
    X(COOLDOWN, cooldown, STAGE_ARRIVE, DERIVED, "start a timer that runs only out of combat", \
      (COLUMN(FIELD_ID, id, entity), COLUMN(FIELD_AMOUNT, item, key), OPTION(DURATION)), ()) \
    X(UPDATE, update, STAGE_ARRIVE, DERIVED, "change a living entity", \
      (COLUMN(FIELD_ID, id, entity)), \
      (OPTION(HP), OPTION(MAX_HP), OPTION(THREAT_MULT), OPTION(LEVEL), OPTION(SPEED), OPTION(FACTION), \
       OPTION(TEMPLATE), OPTION(HIDDEN), OPTION(OWNER), OPTION(LASTS), OPTION(CLIENT))) \
    X(FADE, fade, STAGE_ARRIVE, DERIVED, "count that much less on every list for a time", \
      (COLUMN(FIELD_ID, id, entity), COLUMN(FIELD_AMOUNT, amount, threat), OPTION(DURATION)), ()) \
    X(REDIRECT, redirect, STAGE_ARRIVE, DERIVED, "pass a share of damage threat to another for a time", \
      (COLUMN(FIELD_ID, id, entity), COLUMN(FIELD_OTHER, to, entity), COLUMN(FIELD_AMOUNT, percent, percent), \
       OPTION(DURATION)), (OPTION(STACK))) \
    X(IMMUNE, immune, STAGE_ARRIVE, DERIVED, "refuse damage for a time, and keep both lists", \
      (COLUMN(FIELD_ID, id, entity), OPTION(DURATION)), ()) \
    X(DAMAGE, damage, STAGE_ACT, DERIVED, "take health and earn threat; source 0 is the environment", \
      (COLUMN(FIELD_OTHER, source, entity_or_none), COLUMN(FIELD_ID, target, entity), \
       COLUMN(FIELD_AMOUNT, amount, amount)), (OPTION(KIND), OPTION(THREAT_MULT), OPTION(THREAT_BONUS))) \
    X(HEAL, heal, STAGE_ACT, DERIVED, "restore health and earn threat from the target's enemies", \
      (COLUMN(FIELD_OTHER, source, entity_or_none), COLUMN(FIELD_ID, target, entity), \
       COLUMN(FIELD_AMOUNT, amount, amount)), (OPTION(THREAT_MULT), OPTION(KIND))) \
    X(ASSIST, assist, STAGE_ACT, DERIVED, "earn threat as for a heal of that value", \
      (COLUMN(FIELD_OTHER, source, entity), COLUMN(FIELD_ID, target, entity), COLUMN(FIELD_AMOUNT, value, amount)), \
      ()) \
    X(VANISH, vanish, STAGE_ACT, DERIVED, "leave every list", \
      (COLUMN(FIELD_ID, id, entity)), ()) \
    X(THREAT, threat, STAGE_ACT, DERIVED, "add flat threat, or take it away", \
      (COLUMN(FIELD_OTHER, source, entity), COLUMN(FIELD_ID, npc, entity), \
       COLUMN(FIELD_AMOUNT, amount, signed_threat)), ()) \
    X(SCALE_THREAT, scale_threat, STAGE_ACT, BY_HAND, "multiply one entry, or all", \
      (COLUMN(FIELD_OTHER, source, entity_or_all), COLUMN(FIELD_ID, npc, entity), \
       COLUMN(FIELD_AMOUNT, factor, multiplier)), ()) \
    X(JOIN, join, STAGE_ACT, DERIVED, "list everyone on another's list", \
      (COLUMN(FIELD_ID, npc, entity), COLUMN(FIELD_OTHER, other, entity)), ()) \
    X(EVADE, evade, STAGE_ACT, DERIVED, "send an NPC home", \
      (COLUMN(FIELD_ID, npc, entity)), ()) \
    X(TAUNT, taunt, STAGE_ACT, DERIVED, "match the top threat and be the target for a time", \
      (COLUMN(FIELD_OTHER, source, entity), COLUMN(FIELD_ID, npc, entity), OPTION(DURATION)), ()) \
    X(FIXATE, fixate, STAGE_ACT, DERIVED, "be the target for a time, even against taunts", \
      (COLUMN(FIELD_OTHER, source, entity), COLUMN(FIELD_ID, npc, entity), OPTION(DURATION)), ()) \
    X(DETAUNT, detaunt, STAGE_ACT, DERIVED, "be chosen after the others for a time", \
      (COLUMN(FIELD_OTHER, source, entity), COLUMN(FIELD_ID, npc, entity), OPTION(DURATION)), ()) \
    X(UNREACHABLE, unreachable, STAGE_ACT, DERIVED, "say that the NPC has no path to the source", \
      (COLUMN(FIELD_OTHER, source, entity), COLUMN(FIELD_ID, npc, entity), OPTION(DURATION)), ()) \
    X(CONTROL, control, STAGE_ACT, DERIVED, "stop an entity from moving or swinging for a time", \
      (COLUMN(FIELD_ID, id, entity), COLUMN(FIELD_AMOUNT, control, control), OPTION(DURATION)), (OPTION(STACK))) \
    X(KILL, kill, STAGE_ACT, DERIVED, "kill any living entity", \
      (COLUMN(FIELD_ID, id, entity)), (COLUMN(FIELD_OTHER, killer, entity_or_none))) \
    X(DESPAWN, despawn, STAGE_LEAVE, DERIVED, "take an entity out of the world", \
      (COLUMN(FIELD_ID, id, entity)), ()) \
    X(CLEAR, clear, STAGE_LEAVE, BY_HAND, "despawn all players, everything, one instance, or a client's players", \
      (COLUMN(FIELD_AMOUNT, scope, scope)), (OPTION(INSTANCE), OPTION(CLIENT))) \
    X(GOTO, goto, STAGE_ACT, DERIVED, "send an NPC to a place", \
      (COLUMN(FIELD_ID, id, entity), COLUMN(FIELD_X, x, position), COLUMN(FIELD_Y, y, position)), (OPTION(Z))) \
    X(FLEE, flee, STAGE_ACT, DERIVED, "make an NPC run from its target for a time", \
      (COLUMN(FIELD_ID, id, entity), OPTION(DURATION)), ()) \
    X(OPEN, open, STAGE_ARRIVE, BY_HAND, "give an empty instance a map, and spawn the map's table into it", \
      (OPTION(INSTANCE), OPTION(MAP), COLUMN(FIELD_ID, first_id, entity)), ()) \
    X(FORGET, forget, STAGE_ACT, DERIVED, "take the source off one list", \
      (COLUMN(FIELD_OTHER, source, entity), COLUMN(FIELD_ID, npc, entity)), ()) \
    X(SLOW, slow, STAGE_ARRIVE, DERIVED, "multiply an entity's speed for a time", \
      (COLUMN(FIELD_ID, id, entity), COLUMN(FIELD_AMOUNT, factor, multiplier), OPTION(DURATION)), ()) \
    X(INTERRUPT, interrupt, STAGE_ACT, DERIVED, "end an NPC's cast", \
      (COLUMN(FIELD_ID, id, entity)), ()) \
    X(REASSIGN, reassign, STAGE_ARRIVE, DERIVED, "give an NPC another spawn, unless it is in a fight", \
      (COLUMN(FIELD_ID, npc, entity), OPTION(TEMPLATE), COLUMN(FIELD_X, x, position), COLUMN(FIELD_Y, y, position)), \
      (OPTION(Z), OPTION(MAX_HP), OPTION(LEVEL), OPTION(PACK), OPTION(INSTANCE), OPTION(WANDER_RADIUS), \
       OPTION(ROUTE))) \
    X(RETIRE, retire, STAGE_LEAVE, DERIVED, "despawn an NPC, unless it is in a fight", \
      (COLUMN(FIELD_ID, npc, entity)), ())

/* clang-format on */

#endif
