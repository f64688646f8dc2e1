/* What must hold of abilities: each entity's casts are played over its last dump, and must lead to its new one. */
#include "tests/play/properties.h"

typedef struct {
    uint64_t id;
    const play_actor_t *before, *after; /* either may be NULL */
    bool was_reset;
    unsigned template_changes;
    const ability_t *casting;
    uint64_t pick, until;
    const agro_event_t *use; /* the ability that it started in this tick */
} caster_t;

static const play_timer_t *timer_of(const play_actor_t *actor, uint64_t ability)
{
    for (size_t i = 0; actor && i < actor->is.ability_count; i++)
        if (actor->timers[i].ability == ability)
            return &actor->timers[i];
    return NULL;
}

/* After two changes of template, the dumps do not tell which timers were kept. */
static bool keeps_timers(const caster_t *caster)
{
    return !caster->was_reset && caster->template_changes < 2;
}

/* Only its own thinking changed it, and it saw everyone where the last dump did. */
static bool is_left_alone(const play_turn_t *turn, const caster_t *caster)
{
    return !turn->commands.count && caster->before && !caster->was_reset &&
           !play_has_event(turn, AGRO_EVENT_DROPPED, caster->id) &&
           !play_has_event(turn, AGRO_EVENT_DAMAGED, caster->id) &&
           !play_has_event(turn, AGRO_EVENT_HEALED, caster->id);
}

static bool is_low_enough(const agro_entity_t *is, const ability_t *ability)
{
    return (unsigned __int128)is->hp * PERCENT_ALL <= (unsigned __int128)is->max_hp * ability->below_hp;
}

static uint32_t range_of(const play_actor_t *npc, const ability_t *ability)
{
    return ability->range ? ability->range : npc->template->drop_distance;
}

/* It learns of its allies only after it has taken that tick's step and swing. */
static bool seeks_allies(const play_turn_t *turn, const template_t *template)
{
    for (unsigned i = 0; i < template->ability_count; i++)
        if (settings_abilities(turn->settings)[template->abilities[i]].pick == PICK_WEAKEST_ALLY)
            return true;
    return false;
}

static void check_pick(play_turn_t *turn, const caster_t *caster, const agro_event_t *use)
{
    const ability_t *ability = play_ability(turn, use);
    const play_actor_t *npc = caster->before, *pick = play_scene_find(&turn->before, use->other);
    turn->cases[PLAY_CASE_pick_target + ability->pick]++;
    if (ability->pick != PICK_WEAKEST_ALLY)
        REQUIRE((ability->pick == PICK_SELF) == (use->other == use->id), "a pick is wrong", use->id, use->other);
    if (!is_left_alone(turn, caster) || caster->template_changes || !pick || npc->is.state == AGRO_STATE_HOMING ||
        npc->is.state == AGRO_STATE_DEAD || pick->is.state == AGRO_STATE_HOMING || pick->is.state == AGRO_STATE_DEAD)
        return;
    if (ability->pick == PICK_WEAKEST_ALLY) {
        REQUIRE(!pick->is.player && pick->faction == npc->faction, "an ally is none", use->id, use->other);
    } else {
        REQUIRE(is_low_enough(&npc->is, ability), "an ability is used above below_hp", use->id, use->ability);
        bool is_target = use->other == caster->after->is.target;
        if (ability->pick == PICK_TARGET || ability->pick == PICK_SECOND || ability->pick == PICK_RANDOM_OTHER)
            REQUIRE(is_target == (ability->pick == PICK_TARGET), "a pick is wrong", use->id, use->other);
    }
    if (ability->pick == PICK_WEAKEST_ALLY || !seeks_allies(turn, npc->template))
        REQUIRE(play_within(&npc->is, &pick->is, range_of(npc, ability)), "a pick is out of range", use->id,
                use->other);
}

static void read_use(play_turn_t *turn, caster_t *caster, const agro_event_t *use)
{
    const play_timer_t *timer = timer_of(caster->before, use->ability);
    /* A fight that began after the last Think has had one tick, and no timers. */
    bool has_just_begun = caster->before && caster->before->hates.count && !caster->before->is.target;
    bool is_ready_anew = span_least(play_ability(turn, use)->first) <= has_just_begun;
    bool was_ready = timer && timer->ready_at <= turn->tick;
    REQUIRE(timer && keeps_timers(caster) ? was_ready : was_ready || is_ready_anew,
            "an ability is used before it is ready", use->id, use->ability);
    REQUIRE(!caster->use && !caster->casting, "an NPC uses two abilities at once", use->id, use->ability);
    caster->use = use;
    check_pick(turn, caster, use);
}

static void count_interruption(play_turn_t *turn, const agro_event_t *event)
{
    /* In the order of their cases. */
    static const agro_reason_t reasons[] = {AGRO_REASON_ORDERED,   AGRO_REASON_CONTROLLED,   AGRO_REASON_FLEEING,
                                            AGRO_REASON_LOST,      AGRO_REASON_OUT_OF_RANGE, AGRO_REASON_OUT_OF_SIGHT,
                                            AGRO_REASON_DEAD,      AGRO_REASON_HOMING,       AGRO_REASON_VANISHED,
                                            AGRO_REASON_SANCTUARY, AGRO_REASON_DESPAWNED};
    size_t i = 0;
    while (i < COUNT_OF(reasons) && reasons[i] != event->reason)
        i++;
    if (REQUIRE(i < COUNT_OF(reasons), "a cast is interrupted for a strange reason", event->id, event->reason))
        turn->cases[PLAY_CASE_cut_ordered + i]++;
}

static void read_landing(play_turn_t *turn, caster_t *caster, const agro_event_t *event)
{
    const ability_t *ability = play_ability(turn, event);
    MEETS(cast);
    if (ability->become)
        MEETS(became);
    if (ability->pick == PICK_WEAKEST_ALLY && ability->heal && event->other != event->id &&
        play_has_event(turn, AGRO_EVENT_HEALED, event->other))
        MEETS(ally_healed);
    if (!ability->cast_time) {
        read_use(turn, caster, event);
        return;
    }
    REQUIRE(caster->casting == ability && caster->pick == event->other && caster->until <= turn->tick,
            "a `cast` does not match its `casting`", event->id, event->other);
    caster->casting = NULL;
}

static void read_event(play_turn_t *turn, caster_t *caster, const agro_event_t *event)
{
    const ability_t *ability = play_ability(turn, event);
    if (event->kind == AGRO_EVENT_CASTING) {
        MEETS(casting);
        read_use(turn, caster, event);
        caster->casting = ability;
        caster->pick = event->other;
        caster->until = turn->tick + ability->cast_time;
    } else if (event->kind == AGRO_EVENT_CAST) {
        read_landing(turn, caster, event);
    } else if (event->kind == AGRO_EVENT_INTERRUPTED) {
        REQUIRE(caster->casting == ability, "an `interrupted` does not match a `casting`", event->id, event->ability);
        count_interruption(turn, event);
        caster->casting = NULL;
    }
}

static void check_timers(play_turn_t *turn, const caster_t *caster)
{
    const play_actor_t *npc = caster->after;
    if (npc->is.target && !caster->was_reset)
        REQUIRE(npc->is.ability_count == npc->template->ability_count, "an ability has no timer", caster->id, 0);
    for (size_t i = 0; keeps_timers(caster) && i < npc->is.ability_count; i++) {
        const play_timer_t *timer = &npc->timers[i], *old = timer_of(caster->before, timer->ability);
        const ability_t *ability = &settings_abilities(turn->settings)[timer->ability];
        uint64_t least = MAX(turn->tick, 1) - 1 + span_least(ability->first);
        uint64_t most = turn->tick + span_most(ability->first);
        if (caster->use && caster->use->ability == timer->ability) {
            least = span_most(ability->every) ? turn->tick + MAX(span_least(ability->every), 1) : UINT64_MAX;
            most = span_most(ability->every) ? turn->tick + span_most(ability->every) : UINT64_MAX;
        } else if (old) {
            least = most = old->ready_at;
        }
        REQUIRE(least <= timer->ready_at && timer->ready_at <= most, "an ability's timer is wrong", caster->id,
                timer->ability);
    }
}

static bool has_swung(const play_turn_t *turn, uint64_t id)
{
    for (size_t i = 0; i < turn->events.count; i++) {
        const agro_event_t *event = &turn->events.at[i];
        if (event->kind == AGRO_EVENT_DAMAGED && event->source == id &&
            !play_find_command(turn, OP_DAMAGE, event->id, id))
            return true;
    }
    return false;
}

static void check_cast(play_turn_t *turn, const caster_t *caster)
{
    const play_actor_t *was = caster->before;
    const agro_entity_t *is = &caster->after->is;
    REQUIRE(caster->casting == caster->after->casting, "events miss the start or end of a cast", is->id, 0);
    if (!caster->casting)
        return;
    REQUIRE(is->cast_target == caster->pick && is->cast_until == caster->until, "a cast changes", is->id, 0);
    REQUIRE(!is->stun_until && !is->incapacitate_until && !is->flee_until, "a cast goes on regardless", is->id, 0);
    if (!caster->use)
        REQUIRE(!play_has_event(turn, AGRO_EVENT_SPAWNED, caster->pick), "a reused id inherits a cast", is->id,
                caster->pick);
    if (!was || caster->was_reset || (caster->use && seeks_allies(turn, caster->after->template)))
        return;
    REQUIRE(play_within(&was->is, is, 0) || play_find_command(turn, OP_MOVE, is->id, ANYONE) ||
                play_find_command(turn, OP_REASSIGN, is->id, ANYONE) ||
                play_has_event(turn, AGRO_EVENT_REVIVED, is->id) || play_has_event(turn, AGRO_EVENT_HOME, is->id),
            "a casting NPC moves", is->id, 0);
    REQUIRE(!has_swung(turn, is->id) || play_has_event(turn, AGRO_EVENT_CAST, is->id), "a casting NPC swings", is->id,
            0);
}

/* Whether it surely had a pick, all through the tick. */
static bool has_pick(const play_turn_t *turn, const caster_t *caster, const ability_t *ability)
{
    const play_actor_t *npc = caster->before;
    for (size_t i = 0; i < npc->hates.count; i++) {
        const agro_entry_t *old = &npc->hates.at[i], *entry = play_entry(caster->after, old->id);
        bool is_target = old->id == npc->is.target;
        bool fits = ability->pick == PICK_TARGET
                        ? is_target
                        : !is_target || (ability->pick != PICK_SECOND && ability->pick != PICK_RANDOM_OTHER);
        if (fits && old->rank != AGRO_RANK_SUPPRESSED && entry->rank != AGRO_RANK_SUPPRESSED && !old->out_of_sight &&
            old->distance < range_of(npc, ability) && !play_has_event(turn, AGRO_EVENT_TARGET, caster->id))
            return true;
    }
    return ability->pick == PICK_SELF;
}

/* This shows one that slept through its turn. */
static void check_eagerness(play_turn_t *turn, const caster_t *caster)
{
    const play_actor_t *npc = caster->before;
    if (caster->use || !is_left_alone(turn, caster) || caster->template_changes || caster->casting ||
        npc->is.stun_until || npc->is.incapacitate_until || npc->is.has_errand || caster->after->is.flee_until)
        return;
    bool has_stood = play_within(&npc->is, &caster->after->is, 0);
    for (size_t i = 0; i < npc->is.ability_count; i++) {
        const ability_t *ability = &settings_abilities(turn->settings)[npc->timers[i].ability];
        if (npc->timers[i].ready_at > turn->tick || !is_low_enough(&npc->is, ability))
            continue;
        bool is_due = ability->pick == PICK_WEAKEST_ALLY
                          ? npc->is.review_at == turn->tick && has_stood
                          : has_pick(turn, caster, ability) && (has_stood || !seeks_allies(turn, npc->template));
        REQUIRE(!is_due, "an NPC fails to use an ability", caster->id, npc->timers[i].ability);
    }
}

static void check_caster(play_turn_t *turn, uint64_t id)
{
    caster_t caster = {id, play_scene_find(&turn->before, id), play_scene_find(&turn->after, id),
                       play_was_reset(turn, id), .template_changes = play_template_changes(turn, id)};
    if (caster.before) {
        caster.casting = caster.before->casting;
        caster.pick = caster.before->is.cast_target;
        caster.until = caster.before->is.cast_until;
    }
    for (size_t i = 0; i < turn->events.count; i++)
        if (turn->events.at[i].id == id)
            read_event(turn, &caster, &turn->events.at[i]);
    if (!caster.after) {
        REQUIRE(!caster.casting, "a cast never ends", id, 0);
        return;
    }
    check_cast(turn, &caster);
    check_timers(turn, &caster);
    check_eagerness(turn, &caster);
}

void play_check_abilities(play_turn_t *turn)
{
    for (size_t i = 0; i < turn->after.count; i++)
        check_caster(turn, turn->after.at[i].is.id);
    for (size_t i = 0; i < turn->before.count; i++)
        if (!play_scene_find(&turn->after, turn->before.at[i].is.id))
            check_caster(turn, turn->before.at[i].is.id);
}
