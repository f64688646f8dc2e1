/* What must hold of any world between two ticks. */
#include "tests/play/properties.h"

static bool is_within(point_t a, const agro_entity_t *b, uint64_t radius)
{
    int64_t x = (int64_t)a.x - b->x, y = (int64_t)a.y - b->y, z = (int64_t)a.z - b->z;
    return (uint64_t)(x * x) + (uint64_t)(y * y) + (uint64_t)(z * z) <= radius * radius;
}

bool play_within(const agro_entity_t *a, const agro_entity_t *b, uint64_t radius)
{
    return a->instance == b->instance && is_within((point_t){a->x, a->y, a->z}, b, radius);
}

bool play_near_home(const agro_entity_t *a, const agro_entity_t *b, uint64_t radius)
{
    return a->instance == b->instance && is_within((point_t){a->home_x, a->home_y, a->home_z}, b, radius);
}

static bool may_be_on_lists(const agro_entity_t *is, tick_t tick)
{
    return is->state != AGRO_STATE_DEAD && is->state != AGRO_STATE_HOMING && is->sanctuary_until <= tick;
}

static bool is_hated_by(const play_actor_t *actor, uint64_t id)
{
    for (size_t i = 0; i < actor->hated_by.count; i++)
        if (actor->hated_by.at[i] == id)
            return true;
    return false;
}

static bool came_as_owner(const play_actor_t *actor, uint64_t id)
{
    for (size_t i = 0; actor && i < actor->owners.count; i++)
        if (actor->owners.at[i] == id)
            return true;
    return false;
}

static void note_owners(const play_turn_t *turn, play_actor_t *actor)
{
    const play_actor_t *was = play_scene_find(&turn->before, actor->is.id);
    for (size_t i = 0; was && i < was->owners.count; i++) {
        const agro_entry_t *entry = play_entry(actor, was->owners.at[i]);
        if (entry && entry->listed_at < turn->tick)
            *VEC_ADD(&actor->owners) = entry->id;
    }
    for (size_t i = 0; i < turn->events.count; i++) {
        const agro_event_t *event = &turn->events.at[i];
        if (event->id == actor->is.id && event->kind == AGRO_EVENT_LISTED && event->reason == AGRO_REASON_OWNER &&
            turn->settings->corrected.pets_come_before_owners)
            *VEC_ADD(&actor->owners) = event->other;
    }
}

static bool sorts_before(const play_actor_t *actor, const agro_entry_t *a, const agro_entry_t *b)
{
    if (a->threat != b->threat)
        return a->threat > b->threat;
    return a->listed_at != b->listed_at ? a->listed_at < b->listed_at : a->id < b->id || came_as_owner(actor, b->id);
}

static agro_rank_t rank_due(const play_actor_t *actor, const agro_entry_t *entry, const agro_entity_t *other,
                            tick_t tick)
{
    bool is_fixed = actor->is.speed == 0 && actor->template->movement == MOVEMENT_BUILTIN;
    if (other->incapacitate_until > tick || other->immune_until > tick || entry->unreachable_until > tick ||
        (is_fixed && (entry->out_of_sight || !play_within(&actor->is, other, actor->template->reach))))
        return AGRO_RANK_SUPPRESSED;
    if (entry->fixate_until > tick)
        return AGRO_RANK_FIXATED;
    if (entry->taunt_until > tick)
        return AGRO_RANK_TAUNTING;
    return entry->detaunt_until > tick ? AGRO_RANK_DETAUNTED : AGRO_RANK_NORMAL;
}

/* An NPC asks about paths only now and then, so it may hold to an old answer until its next review. */
static bool may_have_no_path(const play_turn_t *turn, const play_actor_t *npc, const agro_entry_t *entry)
{
    const play_actor_t *was = play_scene_find(&turn->before, npc->is.id);
    const agro_entry_t *old = play_entry(was, entry->id);
    bool holds_on = old && old->rank == AGRO_RANK_SUPPRESSED && was->is.review_at != turn->tick;
    if (!npc->is_on_map) /* a `clear` may have taken its map */
        return turn->settings->map_count && (holds_on || play_find_command(turn, OP_CLEAR, ANYONE, ANYONE));
    return entry->no_path || !old || old->no_path || turn->commands.count || holds_on;
}

/* Whether rooted_retargets may suppress the entry. An NPC looks around in Think, before others take their steps. */
static bool may_be_beyond_roots(const play_turn_t *turn, const play_actor_t *npc, const agro_entry_t *entry)
{
    return npc->is.root_until && (npc->template->rooted_retargets || play_template_changes(turn, npc->is.id)) &&
           (entry->out_of_sight ||
            !play_within(&npc->is, &play_scene_find(&turn->after, entry->id)->is, npc->template->reach));
}

static void check_entry(play_turn_t *turn, const play_actor_t *actor, const agro_entry_t *entry)
{
    uint64_t id = actor->is.id;
    const play_actor_t *other = play_scene_find(&turn->after, entry->id);
    if (!REQUIRE(other, "a list holds someone who is gone", id, entry->id))
        return;
    REQUIRE(other != actor, "an entity lists itself", id, id);
    REQUIRE(play_entry(actor, entry->id) == entry, "a list holds someone twice", id, entry->id);
    REQUIRE(is_hated_by(other, id), "an entry is missing from the hated-by list", id, entry->id);
    REQUIRE(may_be_on_lists(&other->is, turn->tick), "the dead, homing or sheltered are listed", id, entry->id);
    REQUIRE(other->is.instance == actor->is.instance, "a list reaches into another instance", id, entry->id);
    REQUIRE(entry->stored_threat <= (uint64_t)THREAT_MAX, "threat is negative", id, entry->id);
    uint64_t fade = other->is.fade_until > turn->tick ? other->is.fade : 0;
    REQUIRE(entry->threat == entry->stored_threat - MIN(fade, entry->stored_threat),
            "threat is not stored threat less fade", id, entry->id);
    REQUIRE(entry == actor->hates.at || sorts_before(actor, entry - 1, entry), "a list is out of order", id, entry->id);
    REQUIRE(actor->is.player || entry->rank == rank_due(actor, entry, &other->is, turn->tick) ||
                (entry->rank == AGRO_RANK_SUPPRESSED &&
                 (may_have_no_path(turn, actor, entry) || may_be_beyond_roots(turn, actor, entry))),
            "an entry has the wrong rank", id, entry->id);
}

static void check_lists(play_turn_t *turn, const play_actor_t *actor)
{
    uint64_t id = actor->is.id;
    for (size_t i = 0; i < actor->hates.count; i++)
        check_entry(turn, actor, &actor->hates.at[i]);
    for (size_t i = 0; i < actor->hated_by.count; i++) {
        uint64_t hater = actor->hated_by.at[i];
        REQUIRE(i == 0 || actor->hated_by.at[i - 1] < hater, "a hated-by list repeats or is out of order", id, hater);
        REQUIRE(play_entry(play_scene_find(&turn->after, hater), id), "a hater has no entry", id, hater);
    }
    REQUIRE(!actor->hates.count || may_be_on_lists(&actor->is, turn->tick), "the dead, homing or sheltered keep a list",
            id, 0);
    REQUIRE(actor->is.combat == (actor->hates.count || actor->hated_by.count), "the combat flag is wrong", id, 0);
}

static void check_state(play_turn_t *turn, const play_actor_t *actor)
{
    const agro_entity_t *is = &actor->is;
    bool fights = is->state == AGRO_STATE_COMBAT;
    REQUIRE(is->hp <= is->max_hp, "health is above its maximum", is->id, 0);
    REQUIRE((is->hp == 0) == (is->state == AGRO_STATE_DEAD), "health and death disagree", is->id, 0);
    REQUIRE(fights == (is->player ? is->combat : actor->hates.count > 0), "state and lists disagree", is->id, 0);
    REQUIRE(!is->target || play_entry(actor, is->target), "a target is not listed", is->id, is->target);
    if (is->player) {
        REQUIRE(!is->target && is->state != AGRO_STATE_HOMING, "a player acts like an NPC", is->id, 0);
        return;
    }
    if (is->state == AGRO_STATE_IDLE && !is->wander_radius)
        REQUIRE(play_near_home(is, is, 0), "an idle NPC is not at home", is->id, 0);
    if (is->state == AGRO_STATE_HOMING || is->state == AGRO_STATE_DEAD)
        REQUIRE(MAX(is->stun_until, MAX(is->root_until, is->incapacitate_until)) <= turn->tick,
                "a control outlives a reset", is->id, 0);
    REQUIRE(fights || !is->flee_until, "a flight outlives its fight", is->id, 0);
    /* A wanderer may be pulled beyond its leash, and finds that out when it first thinks. So does one whose list was
     * empty when it last thought, or that took a template after seeking an ally. */
    bool has_yet_to_look = is->wander_radius || play_has_event(turn, AGRO_EVENT_DROPPED, is->id);
    if (fights && !play_has_become(turn, is->id) && actor->template->homing != HOMING_NONE && !is->flee_until &&
        (is->target || !has_yet_to_look)) {
        const template_t *template = actor->template;
        bool has_grace = is->leash_grace_until > turn->tick;
        uint32_t leash = has_grace ? MAX(template->leash_limit, template->leash_radius) : template->leash_radius;
        REQUIRE(play_near_home(is, is, leash), "an NPC fights beyond its leash", is->id, 0);
    }
}

void play_check_world(play_turn_t *turn)
{
    const play_scene_t *scene = &turn->after;
    REQUIRE(scene->count <= turn->settings->capacity, "the world is over its capacity", 0, 0);
    for (size_t i = 0; i < scene->count; i++) {
        play_actor_t *actor = &scene->at[i];
        note_owners(turn, actor);
        REQUIRE(i == 0 || actor[-1].is.id != actor->is.id, "two zones own one entity", actor->is.id, 0);
        if (!REQUIRE(actor->template && actor->template->player == actor->is.player, "a template is wrong",
                     actor->is.id, 0))
            return;
        check_lists(turn, actor);
        check_state(turn, actor);
    }
}
