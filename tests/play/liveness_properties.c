/* What must happen in a tick. The engine lets entities sleep, and these show one that slept through its turn. */
#include "tests/play/properties.h"

static bool has_events(const play_turn_t *turn, uint64_t id)
{
    for (size_t i = 0; i < turn->events.count; i++)
        if (turn->events.at[i].id == id)
            return true;
    return false;
}

static void check_timers(play_turn_t *turn, const play_actor_t *actor)
{
    const agro_entity_t *is = &actor->is;
    const uint64_t ends[] = {is->homing_until, is->respawn_at,          is->sanctuary_until,    is->immune_until,
                             is->stun_until,   is->root_until,          is->incapacitate_until, is->fade_until,
                             is->gives_up_at,  is->redirect_until,      is->leash_grace_until,  is->flee_until,
                             is->slow_until,   is->respawn_grace_until, is->cast_until};
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        REQUIRE(!ends[i] || ends[i] > turn->tick, "a timer is overdue", is->id, i);
    for (size_t i = 0; i < is->redirect_count; i++)
        REQUIRE(actor->redirects[i].until > turn->tick, "a share is overdue", is->id, actor->redirects[i].to);
    for (size_t i = 0; i < actor->hates.count; i++) {
        const agro_entry_t *entry = &actor->hates.at[i];
        const uint64_t marks[] = {entry->fixate_until, entry->taunt_until, entry->detaunt_until,
                                  entry->unreachable_until, entry->forgotten_at};
        for (size_t k = 0; k < COUNT_OF(marks); k++)
            REQUIRE(!marks[k] || marks[k] > turn->tick, "an entry's timer is overdue", is->id, entry->id);
    }
}

static void check_regeneration(play_turn_t *turn, const play_actor_t *was, const play_actor_t *is)
{
    const template_t *template = was->template;
    uint64_t due = was->is.hp;
    if (turn->tick % PLAY_TICKS_A_SECOND == 0 && template->regen_percent && template->health == HEALTH_BUILTIN &&
        !was->is.combat && was->is.state != AGRO_STATE_DEAD)
        due += MAX((uint64_t)((unsigned __int128)was->is.max_hp * template->regen_percent / PERCENT_ALL), 1);
    REQUIRE(is->is.hp == MIN(due, was->is.max_hp), "regeneration is wrong", is->is.id, 0);
}

/* Of all who can be seen and got to on a map, those to whom it can walk straight. */
static bool is_in_the_open(const play_actor_t *npc, const play_actor_t *other)
{
    point_t here = play_place(npc), there = play_place(other);
    return !npc->is_on_map ||
           (npc->grid && !play_grid_is_pinch(npc->grid, here) && !play_grid_is_pinch(npc->grid, there) &&
            play_within(&npc->is, &other->is, npc->template->path_limit) &&
            play_grid_is_clear(npc->grid, here, there, false));
}

static bool could_notice(const play_actor_t *npc, const play_actor_t *other)
{
    const template_t *template = npc->template;
    int64_t base = template->aggro_radius;
    int64_t radius = base + (int64_t) template->aggro_per_level * ((int64_t)npc->is.level - other->is.level);
    uint32_t range = template->homing == HOMING_NONE ? UINT32_MAX : template->leash_radius;
    return other != npc && other->faction != NAME_UNKNOWN && template_is_hostile(template, (unsigned)other->faction) &&
           !other->is.hidden && !other->is.sanctuary_until &&
           (other->is.state == AGRO_STATE_IDLE || other->is.state == AGRO_STATE_COMBAT) &&
           play_within(&npc->is, &other->is, (uint64_t)MAX(base / 4, MIN(radius, 2 * base))) &&
           play_within(&npc->is, &other->is, template->drop_distance) &&
           play_near_home(&npc->is, &other->is, npc->is.speed ? range : template->reach) && is_in_the_open(npc, other);
}

static void check_noticing(play_turn_t *turn, const play_actor_t *npc)
{
    tick_t beat = npc->template->confirm_aggro && !npc->template->confirm_often ? PLAY_TICKS_A_SECOND
                                                                                : turn->settings->notice_every;
    if (turn->tick % beat || !npc->template->aggro_radius || npc->is.sanctuary_until ||
        npc->is.respawn_grace_until > turn->tick)
        return;
    for (size_t i = 0; i < turn->before.count; i++)
        REQUIRE(!could_notice(npc, &turn->before.at[i]), "an NPC fails to notice", npc->is.id,
                turn->before.at[i].is.id);
}

static void check_walking(play_turn_t *turn, const play_actor_t *npc)
{
    const agro_entity_t *is = &npc->is;
    double haste = is->impatient ? (double)npc->template->impatient_speed / MULT_ONE : 1;
    if (npc->template->movement == MOVEMENT_HOST || play_travel(turn, npc, is->speed) * MIN(haste, 1) < 1 ||
        is->stun_until || is->root_until || is->incapacitate_until || npc->casting)
        return;
    const play_actor_t *target = play_scene_find(&turn->before, is->target);
    const agro_entry_t *entry = play_entry(npc, is->target);
    bool is_free = !npc->is_on_map || npc->template->flies;
    REQUIRE(is->state != AGRO_STATE_HOMING || !is_free, "an NPC stops on its way home", is->id, 0);
    REQUIRE(!is->has_errand || !is_free, "an NPC stops on its errand", is->id, 0);
    if (!target || is->has_errand)
        return;
    if (is->flee_until > turn->tick)
        REQUIRE(!is_free || MAX(abs(is->x), abs(is->y)) == POSITION_MAX, "an NPC fails to flee", is->id, is->target);
    else if (!turn->settings->map_count || (!entry->no_path && entry->rank != AGRO_RANK_SUPPRESSED))
        REQUIRE(!entry->out_of_sight && play_within(is, &target->is, npc->template->reach), "an NPC fails to chase",
                is->id, is->target);
}

/* An entity without events in a tick without commands must have had nothing to do. */
void play_check_liveness(play_turn_t *turn)
{
    for (size_t i = 0; i < turn->after.count; i++) {
        const play_actor_t *is = &turn->after.at[i], *was = play_scene_find(&turn->before, is->is.id);
        check_timers(turn, is);
        if (turn->commands.count || !was || has_events(turn, is->is.id))
            continue;
        check_regeneration(turn, was, is);
        if (!was->is.player && was->is.state == AGRO_STATE_IDLE)
            check_noticing(turn, was);
        if (!was->is.player && play_within(&was->is, &is->is, 0))
            check_walking(turn, was);
    }
}
