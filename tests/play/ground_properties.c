/* What must hold of walking and of sight, judged by the cells alone. Of the 3D map they say nothing. */
#include "tests/play/properties.h"

#include "common/base/geometry.h"

#include <math.h>
#include <string.h>

/* In hundredths. Each turn of a path rounds the position. */
enum { LEG_ERROR_MAX = 50, ROUNDING = 6 };

static point_t home_of(const play_actor_t *actor)
{
    return (point_t){actor->is.home_x, actor->is.home_y, actor->is.home_z};
}

static double level_distance(point_t a, point_t b)
{
    return hypot((double)a.x - b.x, (double)a.y - b.y);
}

/* The entity before the tick, if nothing but its own walking can have moved or changed it since; or else NULL. */
static const play_actor_t *undisturbed(const play_turn_t *turn, uint64_t id)
{
    const play_actor_t *was = play_scene_find(&turn->before, id);
    bool is_disturbed = !was || !play_scene_find(&turn->after, id) || was->is.homing_until == turn->tick ||
                        play_find_command(turn, OP_MOVE, id, ANYONE) ||
                        play_find_command(turn, OP_UPDATE, id, ANYONE) ||
                        play_find_command(turn, OP_REASSIGN, id, ANYONE) ||
                        play_find_command(turn, OP_SLOW, id, ANYONE) || play_template_changes(turn, id) ||
                        play_has_event(turn, AGRO_EVENT_SPAWNED, id) || play_has_event(turn, AGRO_EVENT_REVIVED, id);
    return is_disturbed ? NULL : was;
}

static void check_step(play_turn_t *turn, const play_actor_t *was, const play_actor_t *now)
{
    point_t from = play_place(was), to = play_place(now);
    bool may_hurry = was->is.impatient || play_has_event(turn, AGRO_EVENT_IMPATIENT, was->is.id);
    double haste = may_hurry ? (double)was->template->impatient_speed / MULT_ONE : 1;
    uint32_t speed = MAX(was->is.speed, was->template->walk_speed);
    double after_reset = play_was_reset(turn, was->is.id) ? (double)speed / PLAY_TICKS_A_SECOND : 0;
    double travel = MAX(play_travel(turn, was, speed), after_reset) * MAX(haste, 1);
    if (level_distance(from, to) == 0)
        return;
    REQUIRE(level_distance(from, to) <= travel * 1.01 + ROUNDING, "an NPC walks too fast", was->is.id, 0);
    if (was->template->flies || !was->is_on_map)
        return;
    if (!was->grid) {
        MEETS(hill_steps);
        return;
    }
    double to_floor = play_grid_to_floor(was->grid, from);
    if (to_floor > 0) {
        MEETS(steps_to_ground);
        double least = play_travel(turn, was, MIN(was->is.speed, was->template->walk_speed)) * MIN(haste, 1);
        REQUIRE(play_grid_to_floor(was->grid, to) <= MAX(0, to_floor - least + ROUNDING),
                "an NPC does not step straight to the ground", was->is.id, 0);
        return;
    }
    if (!play_grid_is_clear(was->grid, from, to, false))
        MEETS(corners);
    REQUIRE(isfinite(play_grid_walk(was->grid, from, to, travel * 1.01 + ROUNDING)),
            "an NPC steps through a wall or water", was->is.id, 0);
}

/* Each step shortens the shortest way by its whole length, so it arrives as soon as anyone could. */
static void check_way_home(play_turn_t *turn, const play_actor_t *was, const play_actor_t *now)
{
    const template_t *template = was->template;
    point_t from = play_place(was), home = home_of(was);
    if (was->is.state != AGRO_STATE_HOMING || now->is.state != AGRO_STATE_HOMING || !was->grid || template->flies ||
        now->is.homing_until != was->is.homing_until || from.z != home.z || play_grid_is_pinch(was->grid, from) ||
        play_grid_is_pinch(was->grid, home) || play_find_command(turn, OP_CONTROL, was->is.id, ANYONE) ||
        was->is.stun_until || was->is.root_until || was->is.incapacitate_until)
        return;
    double travel = floor(play_travel(turn, was, was->is.speed));
    double limit = MAX(template->path_limit, travel * template->homing_timeout) - ROUNDING;
    double way = play_grid_walk(was->grid, from, home, limit);
    if (!isfinite(way))
        return;
    if (way > level_distance(from, home) + 1)
        MEETS(detours_home);
    REQUIRE(way + ROUNDING > travel &&
                isfinite(play_grid_walk(was->grid, play_place(now), home, way - travel * 0.99 + ROUNDING)),
            "an NPC does not take the shortest way home", was->is.id, 0);
}

static bool wakes(const play_turn_t *turn, const play_actor_t *other, const play_actor_t *npc)
{
    return other->is.player && play_within(&npc->is, &other->is, turn->settings->wake_radius);
}

/* One who leaves in this tick is still there when the NPC thinks. */
static bool has_player_near(const play_turn_t *turn, const play_actor_t *npc)
{
    for (size_t i = 0; i < turn->after.count; i++)
        if (wakes(turn, &turn->after.at[i], npc))
            return true;
    for (size_t i = 0; i < turn->before.count; i++)
        if (wakes(turn, &turn->before.at[i], npc) &&
            play_has_event(turn, AGRO_EVENT_DESPAWNED, turn->before.at[i].is.id))
            return true;
    return false;
}

static void check_wandering(play_turn_t *turn, const play_actor_t *was, const play_actor_t *now)
{
    const agro_entity_t *is = &now->is;
    if (!was->is.wander_radius || was->is.state != AGRO_STATE_IDLE || is->state != AGRO_STATE_IDLE ||
        was->is.has_errand || play_find_command(turn, OP_GOTO, is->id, ANYONE) ||
        play_find_command(turn, OP_CONTROL, is->id, ANYONE) || play_has_event(turn, AGRO_EVENT_HOMING, is->id) ||
        play_has_event(turn, AGRO_EVENT_LISTED, is->id) || play_find_command(turn, OP_EVADE, is->id, ANYONE) ||
        was->is.stun_until || was->is.root_until || was->is.incapacitate_until)
        return;
    REQUIRE(same_point(home_of(was), home_of(now)), "a wanderer's home moves", is->id, 0);
    bool has_moved = !play_within(&was->is, is, 0);
    if (!was->is.leg_speed && (has_moved || is->leg_speed)) {
        MEETS(wanders);
        REQUIRE(has_player_near(turn, was), "a wanderer sets out with no player near", is->id, 0);
    }
    if (has_moved && !is->leg_speed)
        REQUIRE(level_distance(play_place(now), home_of(now)) <= is->wander_radius + ROUNDING,
                "a wanderer's goal is beyond its radius", is->id, 0);
}

/* Whether the two are known to have had a wall between them, before the tick and after the first one's step. */
static bool is_walled_off(const play_turn_t *turn, uint64_t id, uint64_t other_id)
{
    const play_actor_t *was = undisturbed(turn, id), *other = undisturbed(turn, other_id);
    return was && other && was->grid && !play_grid_is_clear(was->grid, play_place(was), play_place(other), true) &&
           !play_grid_is_clear(was->grid, play_place(play_scene_find(&turn->after, id)), play_place(other), true);
}

/* For when either may have taken its step first. */
static bool are_walled_off(const play_turn_t *turn, uint64_t id, uint64_t other_id)
{
    return is_walled_off(turn, id, other_id) && is_walled_off(turn, other_id, id);
}

static bool may_have_called(const play_turn_t *turn, uint64_t id, uint64_t enemy)
{
    const play_actor_t *was = play_scene_find(&turn->before, id);
    bool is_changed = !was || play_template_changes(turn, id) || play_has_event(turn, AGRO_EVENT_SPAWNED, id) ||
                      play_has_event(turn, AGRO_EVENT_REVIVED, id);
    bool repeats = is_changed || was->template->help_repeats;
    for (const agro_event_t *event = turn->events.at; event < turn->events.at + turn->events.count; event++) {
        if (event->id == id && event->kind == AGRO_EVENT_TARGET && event->target == enemy &&
            (repeats || event->reason == AGRO_REASON_FIRST))
            return true;
        if (event->id == id && event->kind == AGRO_EVENT_DIED && event->killer == enemy &&
            (is_changed || was->template->alarm_on_death))
            return true;
    }
    return was && repeats && was->is.target == enemy && (is_changed || was->is.review_at == turn->tick);
}

static bool has_caller_in_sight(const play_turn_t *turn, const agro_event_t *answer)
{
    for (size_t i = 0; i < turn->before.count + turn->after.count; i++) {
        uint64_t id = (i < turn->before.count ? turn->before.at[i] : turn->after.at[i - turn->before.count]).is.id;
        if (id != answer->id && may_have_called(turn, id, answer->other) && !are_walled_off(turn, answer->id, id))
            return true;
    }
    return false;
}

static void check_event(play_turn_t *turn, const agro_event_t *event)
{
    const play_actor_t *actor = play_scene_find(&turn->before, event->id);
    if (event->kind == AGRO_EVENT_FLEEING)
        MEETS(flights);
    if (event->kind == AGRO_EVENT_ARRIVED)
        MEETS(arrivals);
    if (!actor || !actor->grid)
        return;
    if (event->kind == AGRO_EVENT_DAMAGED && !play_find_command(turn, OP_DAMAGE, event->id, event->source) &&
        event->source && !play_has_event(turn, AGRO_EVENT_CAST, event->source)) {
        MEETS(swings);
        REQUIRE(!is_walled_off(turn, event->source, event->id), "an NPC swings through a wall", event->source,
                event->id);
    } else if (event->kind == AGRO_EVENT_CAST || event->kind == AGRO_EVENT_CASTING) {
        REQUIRE(event->id == event->other || !are_walled_off(turn, event->id, event->other),
                "an NPC casts through a wall", event->id, event->other);
    } else if (event->kind == AGRO_EVENT_NOTICED ||
               (event->kind == AGRO_EVENT_LISTED && event->reason == AGRO_REASON_NOTICE)) {
        MEETS(notices);
        bool may_answer = event->kind == AGRO_EVENT_NOTICED && actor->template->confirm_help;
        REQUIRE(!is_walled_off(turn, event->id, event->other) || (may_answer && has_caller_in_sight(turn, event)),
                "an NPC notices through a wall", event->id, event->other);
    } else if (event->kind == AGRO_EVENT_LISTED && event->reason == AGRO_REASON_HELP) {
        MEETS(calls);
        REQUIRE(has_caller_in_sight(turn, event), "an NPC is called through a wall", event->id, event->other);
    }
}

/* The other properties take a dump's word for these two. */
static void check_entry(play_turn_t *turn, const play_actor_t *npc, const agro_entry_t *entry)
{
    point_t here = play_place(npc), there = play_place(play_scene_find(&turn->after, entry->id));
    REQUIRE(npc->is_on_map || (!entry->out_of_sight && !entry->no_path), "open space has walls", npc->is.id, entry->id);
    if (!npc->grid || play_grid_is_pinch(npc->grid, here) || play_grid_is_pinch(npc->grid, there))
        return;
    REQUIRE(entry->out_of_sight != play_grid_is_clear(npc->grid, here, there, true), "a dump is wrong about sight",
            npc->is.id, entry->id);
    if (!entry->no_path)
        return;
    MEETS(no_paths);
    if (entry->id == npc->is.target)
        REQUIRE(!isfinite(play_grid_walk(npc->grid, here, there, npc->template->path_limit)), "a path is missed",
                npc->is.id, entry->id);
}

static double distance_of(const double a[3], const double b[3])
{
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

/* The three steps of "Drawing NPCs from legs" in docs/ground.md. It starts from a dump of an NPC that is new or that
 * the game has been moving, so only from one that is not in the middle of a leg. */
static void check_drawing(play_turn_t *turn, play_actor_t *now)
{
    const play_actor_t *was = play_scene_find(&turn->before, now->is.id);
    const double truth[] = {now->is.x, now->is.y, now->is.z};
    play_drawing_t *drawing = &now->drawing;
    if (now->template->movement == MOVEMENT_HOST)
        return;
    if (!was || !was->drawing.has_begun || play_has_event(turn, AGRO_EVENT_SPAWNED, now->is.id)) {
        bool stands = !now->is.leg_speed && !now->is.flee_until && !play_has_event(turn, AGRO_EVENT_LEG, now->is.id) &&
                      (!was || play_within(&was->is, &now->is, 0));
        *drawing = (play_drawing_t){.at = {truth[0], truth[1], truth[2]}, .has_begun = stands};
        return;
    }
    *drawing = was->drawing;
    for (size_t i = 0; i < turn->events.count; i++) {
        const agro_event_t *leg = &turn->events.at[i];
        if (leg->kind != AGRO_EVENT_LEG || leg->id != now->is.id)
            continue;
        MEETS(legs);
        const double to[] = {(double)leg->x, (double)leg->y, (double)leg->z};
        memcpy(drawing->to, to, sizeof to);
        drawing->speed = leg->speed;
        if (!leg->speed)
            memcpy(drawing->at, to, sizeof to);
    }
    double left = distance_of(drawing->at, drawing->to), travel = drawing->speed / PLAY_TICKS_A_SECOND;
    for (size_t i = 0; left > 0 && i < COUNT_OF(truth); i++)
        drawing->at[i] += (drawing->to[i] - drawing->at[i]) * MIN(1, travel / left);
    double error = distance_of(drawing->at, truth);
    REQUIRE(error <= LEG_ERROR_MAX, "legs leave an NPC over half a unit off", now->is.id, error);
}

void play_check_ground(play_turn_t *turn)
{
    if (play_find_command(turn, OP_OPEN, ANYONE, ANYONE))
        MEETS(opens);
    for (size_t i = 0; i < turn->events.count; i++)
        check_event(turn, &turn->events.at[i]);
    for (size_t i = 0; i < turn->after.count; i++) {
        play_actor_t *now = &turn->after.at[i];
        if (now->is.player)
            continue;
        for (size_t k = 0; k < now->hates.count; k++)
            check_entry(turn, now, &now->hates.at[k]);
        check_drawing(turn, now);
        const play_actor_t *was = undisturbed(turn, now->is.id);
        if (!was || was->template->movement == MOVEMENT_HOST)
            continue;
        check_step(turn, was, now);
        check_way_home(turn, was, now);
        check_wandering(turn, was, now);
    }
}
