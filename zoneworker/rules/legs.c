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

void legs_follow(zone_t *zone, const entity_t *npc, point_t was_at, point_t aim, uint32_t speed)
{
    leg_t last = leg_of(zone, npc);
    point_t drawn = last.speed ? drawn_before(zone, last, zone->now) : was_at;
    bool is_still_going = last.speed && !same_point(drawn, last.to);
    if (is_still_going && within(drawn_before(zone, last, zone->now + 1), npc->position, DRIFT_MAX))
        return;
    leg_t next = {drawn, aim, speed, zone->now};
    /* Rounded steps can outrun a long leg, and the same leg again would not catch up. */
    bool repeats = is_still_going && last.speed == speed && same_point(last.to, aim);
    /* One with no speed can still settle onto the ground, and a leg at speed 0 would put it at its aim. */
    if (repeats || !speed || !within(drawn_before(zone, next, zone->now + 1), npc->position, DRIFT_MAX)) {
        legs_note_jump(zone, npc);
        return;
    }
    announce(zone, npc, aim, speed);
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
