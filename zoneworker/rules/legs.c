#include "zoneworker/rules/legs.h"

#include "common/base/geometry.h"

/* How far a game's idea of an NPC may be off, in hundredths: on the way, and once it stands. The manual
 * promises 50, which leaves room for what the last rest left over, and for a game that rounds in its own way. */
enum { DRIFT_MAX = 38, DRIFT_AT_REST_MAX = 5 };

typedef struct {
    point_t from, to;
    uint32_t speed;
    tick_t since; /* the tick of its first step */
} leg_t;

static leg_t leg_of(const zone_t *zone, const entity_t *npc)
{
    return (leg_t){{RARE(zone, npc, leg_from_x), RARE(zone, npc, leg_from_y), RARE(zone, npc, leg_from_z)},
                   {RARE(zone, npc, leg_to_x), RARE(zone, npc, leg_to_y), RARE(zone, npc, leg_to_z)},
                   RARE(zone, npc, leg_pace),
                   RARE(zone, npc, leg_since)};
}

static void keep(zone_t *zone, const entity_t *npc, leg_t leg)
{
    SET_RARE(zone, npc, leg_from_x, leg.from.x);
    SET_RARE(zone, npc, leg_from_y, leg.from.y);
    SET_RARE(zone, npc, leg_from_z, leg.from.z);
    SET_RARE(zone, npc, leg_to_x, leg.to.x);
    SET_RARE(zone, npc, leg_to_y, leg.to.y);
    SET_RARE(zone, npc, leg_to_z, leg.to.z);
    SET_RARE(zone, npc, leg_pace, leg.speed);
    SET_RARE(zone, npc, leg_since, leg.since);
}

static void announce(zone_t *zone, const entity_t *npc, point_t to, uint32_t speed)
{
    send_event(zone, (event_t){EVENT_LEG, .id = npc->id, .other = (uint64_t)(int64_t)to.x, .amount = to.y,
                               .value = (int64_t)((uint64_t)speed << 32 | (uint32_t)to.z)});
}

/* Where a game draws it when `tick` begins. */
static point_t drawn_before(const zone_t *zone, leg_t leg, tick_t tick)
{
    int64_t distance = distance_between(leg.from, leg.to);
    signed_wide_t travel = (signed_wide_t)leg.speed * (tick - leg.since) * zone->settings->tick_us / SECOND_US;
    return point_along(leg.from, leg.to, (int64_t)MIN(travel, distance), distance);
}

void legs_note_jump(zone_t *zone, const entity_t *npc)
{
    announce(zone, npc, npc->position, 0);
    keep(zone, npc, (leg_t){0});
}

/* From where a game draws it to where `ticks` more steps like its last would take it, arriving at the same time. */
static leg_t leg_to_meet(const zone_t *zone, const entity_t *npc, point_t drawn, point_t was_at, int64_t ticks)
{
    point_t at = npc->position;
    point_t to = {(int32_t)(at.x + ((int64_t)at.x - was_at.x) * ticks),
                  (int32_t)(at.y + ((int64_t)at.y - was_at.y) * ticks),
                  (int32_t)(at.z + ((int64_t)at.z - was_at.z) * ticks)};
    int64_t speed = distance_between(drawn, to) * SECOND_US / ((ticks + 1) * zone->settings->tick_us) + 1;
    return (leg_t){drawn, to, (uint32_t)MIN(speed, POSITION_MAX), zone->now};
}

static bool keeps_up(const zone_t *zone, const entity_t *npc, leg_t leg)
{
    return leg.speed && within(drawn_before(zone, leg, zone->now + 1), npc->position, DRIFT_MAX);
}

void legs_follow(zone_t *zone, const entity_t *npc, point_t was_at, point_t aim, uint32_t speed)
{
    leg_t last = leg_of(zone, npc);
    point_t drawn = last.speed ? drawn_before(zone, last, zone->now) : was_at;
    bool is_still_going = last.speed && !same_point(drawn, last.to);
    if (is_still_going && keeps_up(zone, npc, last))
        return;
    leg_t next = {drawn, aim, speed, zone->now};
    /* Slopes and rounded steps lead away from a straight leg, and the same leg again would not catch up. */
    bool repeats = is_still_going && last.speed == speed && last.to.x == aim.x && last.to.y == aim.y;
    if (repeats || !keeps_up(zone, npc, next)) {
        int64_t steps_left = distance_between(npc->position, aim) / MAX(distance_between(was_at, npc->position), 1);
        next = leg_to_meet(zone, npc, drawn, was_at, MIN(steps_left, SECOND_US / zone->settings->tick_us));
    }
    if (!keeps_up(zone, npc, next))
        next = leg_to_meet(zone, npc, drawn, was_at, 0);
    /* One with no speed can still settle onto the ground. */
    if (!speed || !keeps_up(zone, npc, next)) {
        legs_note_jump(zone, npc);
        return;
    }
    announce(zone, npc, next.to, next.speed);
    keep(zone, npc, next);
}

void legs_end(zone_t *zone, const entity_t *npc)
{
    leg_t last = leg_of(zone, npc);
    if (!within(last.to, npc->position, DRIFT_AT_REST_MAX) ||
        !within(drawn_before(zone, last, zone->now + 1), last.to, DRIFT_AT_REST_MAX))
        announce(zone, npc, npc->position, 0);
    keep(zone, npc, (leg_t){0});
}
