/* What must hold of any tick: each entity's events are played over its last dump, and must lead to its new one. */
#include "tests/play/properties.h"

/* One entity, as its events so far describe it. */
typedef struct {
    uint64_t id;
    const play_actor_t *before; /* NULL once it has despawned, or if it is new */
    play_actor_t *after;        /* NULL if it is gone */
    VEC(uint64_t) listed;
    VEC(uint64_t) fresh; /* listed in this tick */
    bool exists, dead, homing, combat;
    bool was_reset; /* it died or turned home */
    bool was_hit;
    uint64_t target;
    unsigned __int128 credit_bound;
} story_t;

static size_t index_of(const uint64_t *ids, size_t count, uint64_t id)
{
    size_t i = 0;
    while (i < count && ids[i] != id)
        i++;
    return i;
}

#define HOLDS(vec, id) (index_of((vec).at, (vec).count, id) < (vec).count)

static bool may_linger(const play_turn_t *turn, const agro_event_t *blow)
{
    const play_actor_t *source = play_scene_find(&turn->before, blow->source);
    if (source && source->is.state == AGRO_STATE_DEAD)
        return true;
    for (size_t i = 0; i < turn->commands.count; i++) {
        const text_command_t *command = &turn->commands.at[i];
        const int64_t *value = command->arguments.value;
        if (command->op == OP_DAMAGE && (uint64_t)value[FIELD_ID] == blow->id &&
            (uint64_t)value[FIELD_OTHER] == blow->source && arguments_have(&command->arguments, OPTION_KIND) &&
            value[OPTION_KIND] == DAMAGE_PERIODIC)
            return true;
    }
    return false;
}

/* Only commands are refused for their range, so a fast or long-armed NPC can swing or cast from beyond it. */
static bool may_swing_from_afar(const play_turn_t *turn, const play_actor_t *victim, uint64_t source)
{
    const play_actor_t *npc = play_scene_find(&turn->after, source);
    if (!npc || !(npc->template->swing_damage || play_has_event(turn, AGRO_EVENT_CAST, source)))
        return false;
    const play_actor_t *was = play_scene_find(&turn->before, source);
    return !was || !play_within(&victim->is, &was->is, victim->template->drop_distance) ||
           play_find_command(turn, OP_MOVE, source, ANYONE) || play_find_command(turn, OP_REASSIGN, source, ANYONE) ||
           play_has_event(turn, AGRO_EVENT_SPAWNED, source);
}

static bool lists_later(const play_turn_t *turn, const agro_event_t *blow)
{
    const agro_event_t *end = turn->events.at + turn->events.count;
    for (const agro_event_t *event = blow + 1; event < end && event->id == blow->id; event++)
        if (event->kind == AGRO_EVENT_LISTED && event->other == blow->source)
            return true;
    return false;
}

static void read_blow(play_turn_t *turn, story_t *story, const agro_event_t *blow)
{
    const play_actor_t *npc = story->after;
    story->was_hit = true;
    REQUIRE(!story->dead, "the dead take damage", blow->id, blow->source);
    REQUIRE(blow->amount >= 0 && blow->hp >= 0, "damage is negative", blow->id, blow->source);
    if (blow->source != 0)
        story->credit_bound += (uint64_t)blow->amount;
    /* One that has taken a template since may have had another rule for homing. */
    if (!npc || npc->is.player || npc->template->homing != HOMING_IMMUNE || play_has_become(turn, blow->id))
        return;
    REQUIRE(!story->homing, "an NPC is hurt on its way home", blow->id, blow->source);
    if (blow->source != 0 && blow->source != blow->id && blow->hp > 0)
        REQUIRE(HOLDS(story->listed, blow->source) || lists_later(turn, blow) || may_linger(turn, blow) ||
                    may_swing_from_afar(turn, npc, blow->source),
                "an NPC is worn down by someone it does not list", blow->id, blow->source);
}

/* With no commands, positions at the start of Think are those of the last dump. */
static void check_unprovoked(play_turn_t *turn, const story_t *story, const agro_event_t *event)
{
    const play_actor_t *npc = story->before, *other = play_scene_find(&turn->before, event->other);
    if (turn->commands.count || !npc || !other || npc->is.state != AGRO_STATE_IDLE ||
        other->is.state == AGRO_STATE_DEAD)
        return;
    if (other->is.state == AGRO_STATE_HOMING || (event->reason != AGRO_REASON_NOTICE && !other->is.player))
        return;
    /* A call comes after the step of a wander or a patrol. */
    if (event->reason != AGRO_REASON_NOTICE && story->after && !play_has_event(turn, AGRO_EVENT_TARGET, story->id))
        npc = story->after;
    const template_t *template = npc->template;
    uint32_t range = npc->is.speed ? template->leash_radius : template->reach;
    REQUIRE(template->homing == HOMING_NONE || play_near_home(&npc->is, &other->is, range),
            "an NPC picks a fight that it cannot get to", event->id, event->other);
    REQUIRE(play_within(&npc->is, &other->is, template->drop_distance), "an NPC lists someone too far away", event->id,
            event->other);
    if (event->reason == AGRO_REASON_NOTICE)
        REQUIRE(!other->is.hidden && !template->confirm_aggro &&
                    play_within(&npc->is, &other->is, 2 * (uint64_t) template->aggro_radius),
                "an NPC notices someone it may not", event->id, event->other);
}

static void read_list_event(play_turn_t *turn, story_t *story, const agro_event_t *event)
{
    size_t index = index_of(story->listed.at, story->listed.count, event->other);
    if (event->kind == AGRO_EVENT_DROPPED) {
        if (REQUIRE(index < story->listed.count, "`dropped` for an absent entry", event->id, event->other))
            story->listed.at[index] = story->listed.at[--story->listed.count];
        REQUIRE(event->reason != AGRO_REASON_EVICTED || event->other != story->target, "a target is evicted", event->id,
                event->other);
        if (event->other == story->target)
            story->target = 0;
        return;
    }
    REQUIRE(index == story->listed.count, "`listed` for an entry that is there", event->id, event->other);
    REQUIRE(!story->dead, "the dead list someone", event->id, event->other);
    *VEC_ADD(&story->listed) = event->other;
    *VEC_ADD(&story->fresh) = event->other;
    if (story->homing && !play_has_become(turn, event->id))
        REQUIRE(!story->after || story->after->template->homing == HOMING_REENGAGE, "a homing NPC lists someone",
                event->id, event->other);
    story->homing = false;
    if (event->reason == AGRO_REASON_NOTICE || event->reason == AGRO_REASON_HELP || event->reason == AGRO_REASON_PACK)
        check_unprovoked(turn, story, event);
}

static void read_homing(play_turn_t *turn, story_t *story, const agro_event_t *event)
{
    REQUIRE(!story->dead && !story->homing, "the dead or homing turn home", event->id, 0);
    bool gave_up = event->reason == AGRO_REASON_LEASH || event->reason == AGRO_REASON_UNREACHABLE;
    /* A path may lead out of the leash, and so may a flight or a wander. A new form may have a shorter one. */
    const play_actor_t *npc = story->before;
    bool may_stray = npc && (npc->is_on_map || npc->template->flee_below || npc->is.wander_radius ||
                             npc->is.changed_for_fight || play_has_become(turn, event->id));
    if (gave_up && !may_stray && turn->in_lull && story->before && story->before->chose_its_fight &&
        !story->fresh.count)
        REQUIRE(story->before->hates.at[0].rank == AGRO_RANK_SUPPRESSED && event->reason == AGRO_REASON_UNREACHABLE,
                "an NPC engages and evades in a loop", event->id, 0);
    story->homing = story->was_reset = true;
}

static void read_life_event(play_turn_t *turn, story_t *story, const agro_event_t *event)
{
    switch (event->kind) {
    case AGRO_EVENT_DESPAWNED:
        REQUIRE(!story->listed.count, "an entity despawns with entries", event->id, 0);
        story->before = NULL;
        story->exists = story->dead = story->homing = story->combat = story->was_reset = false;
        story->credit_bound = 0;
        break;
    case AGRO_EVENT_DIED:
        REQUIRE(!story->dead, "the dead die", event->id, 0);
        story->dead = story->was_reset = true;
        story->homing = false;
        break;
    case AGRO_EVENT_REVIVED:
        REQUIRE(story->dead, "the living revive", event->id, 0);
        story->dead = false;
        story->credit_bound = 0;
        break;
    case AGRO_EVENT_HOME:
        REQUIRE(story->homing, "an NPC comes home without having turned", event->id, 0);
        if (story->before && !play_find_command(turn, OP_UPDATE, event->id, ANYONE) &&
            !play_find_command(turn, OP_REASSIGN, event->id, ANYONE))
            REQUIRE((uint64_t)event->hp == story->before->is.max_hp, "an NPC comes home hurt", event->id, 0);
        story->homing = false;
        story->credit_bound = 0;
        break;
    default:
        break;
    }
}

static void read_event(play_turn_t *turn, story_t *story, const agro_event_t *event)
{
    if (event->kind == AGRO_EVENT_REFUSED || event->kind >= AGRO_EVENT_MOVED)
        return;
    REQUIRE(story->exists != (event->kind == AGRO_EVENT_SPAWNED), "an event contradicts who exists", event->id, 0);
    switch (event->kind) {
    case AGRO_EVENT_SPAWNED:
        story->exists = true;
        break;
    case AGRO_EVENT_DAMAGED:
        read_blow(turn, story, event);
        break;
    case AGRO_EVENT_LISTED:
    case AGRO_EVENT_DROPPED:
        read_list_event(turn, story, event);
        break;
    case AGRO_EVENT_TARGET:
        REQUIRE(HOLDS(story->listed, event->target) && event->target != story->target,
                "a new target is unlisted or not new", event->id, event->target);
        REQUIRE((event->reason == AGRO_REASON_FIRST || event->reason == AGRO_REASON_LOST) == !story->target,
                "a target has the wrong sort of reason", event->id, event->target);
        story->target = event->target;
        break;
    case AGRO_EVENT_COMBAT:
        REQUIRE(story->combat != (event->on != 0), "`combat` without a change", event->id, 0);
        story->combat = event->on != 0;
        break;
    case AGRO_EVENT_HOMING:
        read_homing(turn, story, event);
        break;
    default:
        read_life_event(turn, story, event);
    }
}

static void check_ending(play_turn_t *turn, const story_t *story)
{
    const play_actor_t *after = story->after;
    REQUIRE(story->dead == (after->is.state == AGRO_STATE_DEAD), "events miss a death or revival", story->id, 0);
    REQUIRE(story->homing == (after->is.state == AGRO_STATE_HOMING), "events miss a turn or arrival", story->id, 0);
    REQUIRE(story->combat == after->is.combat, "events miss a change of the combat flag", story->id, 0);
    REQUIRE(story->target == after->is.target, "events miss a change of target", story->id, after->is.target);
    REQUIRE(story->listed.count == after->hates.count, "events miss a change to a list", story->id, 0);
    for (size_t i = 0; i < story->listed.count; i++)
        REQUIRE(play_entry(after, story->listed.at[i]), "events miss a drop", story->id, story->listed.at[i]);
    size_t inherited = story->before ? story->before->hates.count : 0;
    /* An ability may give it a shorter list after others have joined. */
    if (!play_has_become(turn, story->id))
        REQUIRE(after->hates.count <= MAX(after->template->list_limit, inherited), "a list outgrows its limit",
                story->id, 0);
}

static void check_nothing_outlives(play_turn_t *turn, const story_t *story)
{
    const agro_entity_t *is = &story->after->is;
    REQUIRE(story->after->credit <= story->credit_bound, "a claim to the kill outlives a reset", is->id, 0);
    REQUIRE(story->after->credit || !is->tap, "a tap has no damage behind it", is->id, is->tap);
    if (story->was_reset)
        REQUIRE(MAX(is->immune_until, MAX(is->fade_until, is->redirect_until)) <= turn->tick,
                "a modifier outlives a reset", is->id, 0);
    for (size_t i = 0; i < story->after->hates.count; i++) {
        const agro_entry_t *entry = &story->after->hates.at[i];
        if (!HOLDS(story->fresh, entry->id)) {
            REQUIRE(!play_has_event(turn, AGRO_EVENT_DESPAWNED, entry->id), "a reused id inherits an entry", is->id,
                    entry->id);
            continue;
        }
        REQUIRE(
            (entry->taunt_until <= turn->tick || play_find_command(turn, OP_TAUNT, is->id, entry->id)) &&
                (entry->fixate_until <= turn->tick || play_find_command(turn, OP_FIXATE, is->id, entry->id)) &&
                (entry->detaunt_until <= turn->tick || play_find_command(turn, OP_DETAUNT, is->id, entry->id)) &&
                (entry->unreachable_until <= turn->tick || play_find_command(turn, OP_UNREACHABLE, is->id, entry->id)),
            "a rank outlives its entry", is->id, entry->id);
    }
    if (story->before && is->owner && !play_find_command(turn, OP_UPDATE, is->id, ANYONE))
        REQUIRE(!play_has_event(turn, AGRO_EVENT_SPAWNED, is->owner), "a reused id inherits a pet", is->id, is->owner);
    if (is->redirect_until > turn->tick && !play_find_command(turn, OP_REDIRECT, is->id, ANYONE))
        REQUIRE(!play_has_event(turn, AGRO_EVENT_SPAWNED, is->redirect_to), "a reused id inherits a redirect", is->id,
                is->redirect_to);
}

static uint64_t top_threat(const play_actor_t *actor)
{
    uint64_t top = 0;
    for (size_t i = 0; actor && i < actor->hates.count; i++)
        top = MAX(top, actor->hates.at[i].stored_threat);
    return top;
}

static bool helps_an_enemy(const play_turn_t *turn, const story_t *story)
{
    for (size_t i = 0; i < story->fresh.count; i++)
        if (play_has_event(turn, AGRO_EVENT_HEALED, story->fresh.at[i]))
            return true;
    for (size_t i = 0; story->before && i < story->before->hates.count; i++) {
        uint64_t enemy = story->before->hates.at[i].id;
        if (play_has_event(turn, AGRO_EVENT_HEALED, enemy) || play_find_command(turn, OP_ASSIST, enemy, ANYONE))
            return true;
    }
    return false;
}

static bool wipes_threat(const play_turn_t *turn, uint64_t id)
{
    for (const agro_event_t *event = turn->events.at; event < turn->events.at + turn->events.count; event++)
        if (event->kind == AGRO_EVENT_CAST && event->id == id && play_ability(turn, event)->wipe_threat)
            return true;
    return false;
}

/* Only damage, heals and flat or scaled threat raise the top; only those last two, a bonus, a wipe and decay lower an
 * entry. */
static void check_threat(play_turn_t *turn, const story_t *story)
{
    uint64_t id = story->id;
    bool is_edited =
        play_find_command(turn, OP_THREAT, id, ANYONE) || play_find_command(turn, OP_SCALE_THREAT, id, ANYONE);
    if (!is_edited && !story->was_hit && !helps_an_enemy(turn, story))
        REQUIRE(top_threat(story->after) <= top_threat(story->before), "threat snowballs", id, 0);
    /* A new template may bring a review forward. */
    if (is_edited || !story->before || story->before->is.review_at == turn->tick || play_template_changes(turn, id) ||
        story->before->template != story->after->template || wipes_threat(turn, id))
        return;
    for (size_t i = 0; i < turn->commands.count; i++) {
        const arguments_t *arguments = &turn->commands.at[i].arguments;
        if (arguments_have(arguments, OPTION_THREAT_BONUS) && arguments->value[OPTION_THREAT_BONUS] < 0 &&
            (uint64_t)arguments->value[FIELD_ID] == id)
            return;
    }
    for (size_t i = 0; i < story->after->hates.count; i++) {
        const agro_entry_t *entry = &story->after->hates.at[i], *old = play_entry(story->before, entry->id);
        if (old && !HOLDS(story->fresh, entry->id))
            REQUIRE(entry->stored_threat >= old->stored_threat, "threat wraps or is lost", id, entry->id);
    }
}

/* In a tick without commands, a review sees players where the last dump did. */
static void check_review(play_turn_t *turn, const story_t *story)
{
    const play_actor_t *before = story->before;
    REQUIRE(!story->after->hates.count || story->after->is.review_at > turn->tick, "a list has no review ahead",
            story->id, 0);
    if (turn->commands.count || !before || before->is.review_at != turn->tick)
        return;
    for (size_t i = 0; i < before->hates.count; i++) {
        const agro_entry_t *old = &before->hates.at[i];
        if (play_entry(story->after, old->id) && !HOLDS(story->fresh, old->id))
            REQUIRE(old->distance <= before->template->drop_distance, "a review keeps someone too far away", story->id,
                    old->id);
    }
}

/* An entry that outranked the target before and after a tick without commands did so when the NPC thought. */
static void check_choice(play_turn_t *turn, const story_t *story)
{
    const play_actor_t *before = story->before, *after = story->after;
    if (turn->commands.count || !before || after->is.player || play_has_event(turn, AGRO_EVENT_TARGET, story->id))
        return;
    const agro_entry_t *was = play_entry(before, before->is.target), *is = play_entry(after, before->is.target);
    for (size_t i = 0; i < after->hates.count; i++) {
        const agro_entry_t *entry = &after->hates.at[i], *old = play_entry(before, entry->id);
        if (!old || HOLDS(story->fresh, entry->id))
            continue;
        REQUIRE(was, "an NPC takes no target", story->id, entry->id);
        if (was && is && was->rank == is->rank && old->rank == entry->rank)
            REQUIRE(entry->rank >= is->rank, "an NPC ignores a better rank", story->id, entry->id);
    }
}

static void check_progress(play_turn_t *turn, const story_t *story)
{
    const play_actor_t *before = story->before;
    play_actor_t *after = story->after;
    if (after->is.state == AGRO_STATE_HOMING && before && !story->was_reset) {
        REQUIRE(after->is.homing_until == before->is.homing_until && after->is.homing_until > turn->tick,
                "an NPC never finishes homing", story->id, 0);
    } else if (after->is.state == AGRO_STATE_HOMING) {
        REQUIRE(after->is.homing_until <= turn->tick + MAX(after->template->homing_timeout, 1),
                "an NPC is given too long to get home", story->id, 0);
    }
    after->chose_its_fight = turn->in_lull && before && after->hates.count && !after->is.player && !story->was_hit &&
                             (before->chose_its_fight || before->is.state == AGRO_STATE_IDLE);
    for (size_t i = 0; i < story->fresh.count; i++) {
        const play_actor_t *other = play_scene_find(&turn->after, story->fresh.at[i]);
        after->chose_its_fight &= other && other->is.player;
    }
}

static void check_entity(play_turn_t *turn, uint64_t id)
{
    story_t story = {id, play_scene_find(&turn->before, id), play_scene_find(&turn->after, id), .exists = false};
    if (story.before) {
        const agro_entity_t *was = &story.before->is;
        story.exists = true;
        story.dead = was->state == AGRO_STATE_DEAD;
        story.homing = was->state == AGRO_STATE_HOMING;
        story.combat = was->combat;
        story.target = was->target;
        story.credit_bound = story.before->credit;
        for (size_t i = 0; i < story.before->hates.count; i++)
            *VEC_ADD(&story.listed) = story.before->hates.at[i].id;
    }
    for (size_t i = 0; i < turn->events.count; i++)
        if (turn->events.at[i].id == id)
            read_event(turn, &story, &turn->events.at[i]);
    if (REQUIRE(story.exists == (story.after != NULL), "an entity comes or goes without an event", id, 0) &&
        story.after) {
        check_ending(turn, &story);
        check_nothing_outlives(turn, &story);
        check_threat(turn, &story);
        check_review(turn, &story);
        check_choice(turn, &story);
        check_progress(turn, &story);
    }
    VEC_FREE(&story.listed);
    VEC_FREE(&story.fresh);
}

void play_check_changes(play_turn_t *turn)
{
    for (size_t i = 1; i < turn->events.count; i++)
        REQUIRE(turn->events.at[i - 1].id <= turn->events.at[i].id, "events are out of order", turn->events.at[i].id,
                0);
    for (size_t i = 0; i < turn->after.count; i++)
        check_entity(turn, turn->after.at[i].is.id);
    for (size_t i = 0; i < turn->before.count; i++)
        if (!play_scene_find(&turn->after, turn->before.at[i].is.id))
            check_entity(turn, turn->before.at[i].is.id);
}
