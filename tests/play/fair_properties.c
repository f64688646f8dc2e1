/* Nobody wears an NPC down from where it cannot answer, and nothing from a fight outlives it. */
#include "tests/play/properties.h"

static bool is_clear_shot(const play_actor_t *npc, const play_actor_t *enemy, uint32_t reach)
{
    point_t here = play_place(npc), there = play_place(enemy);
    return play_within(&npc->is, &enemy->is, reach) &&
           (!npc->grid || play_grid_is_pinch(npc->grid, here) || play_grid_is_pinch(npc->grid, there) ||
            play_grid_is_clear(npc->grid, here, there, true));
}

/* Whether an NPC stood, during Act, where neither dump shows it. */
static bool has_jumped(const play_turn_t *turn, const play_actor_t *actor)
{
    uint64_t id = actor->is.id;
    return !actor->is.player &&
           (play_find_command(turn, OP_MOVE, id, ANYONE) || play_find_command(turn, OP_REASSIGN, id, ANYONE) ||
            play_has_event(turn, AGRO_EVENT_SPAWNED, id) || play_has_event(turn, AGRO_EVENT_REVIVED, id) ||
            play_has_event(turn, AGRO_EVENT_HOME, id));
}

static bool may_have_reached(const play_turn_t *turn, const play_actor_t *was, const play_actor_t *npc, uint64_t id)
{
    const play_actor_t *old = play_scene_find(&turn->before, id), *enemy = play_scene_find(&turn->after, id);
    if (!enemy || !old || has_jumped(turn, npc) || has_jumped(turn, enemy))
        return true;
    if (npc->template->spares_incapacitated && enemy->is.incapacitate_until &&
        !play_find_command(turn, OP_CONTROL, id, ANYONE))
        return false;
    uint32_t reach = npc->template->reach;
    old = enemy->is.player ? enemy : old;
    return is_clear_shot(was, old, reach) || is_clear_shot(npc, old, reach);
}

typedef struct {
    bool was_hurt;     /* by another */
    bool by_command;   /* one such blow fell in Act */
    bool may_be_near;  /* its target, or with none the source of a blow, may have been within reach */
    bool has_attacked; /* but for swings, which may be refused without an event */
    bool may_be_busy;  /* controlled, fleeing, on a `goto` or casting */
} exchange_t;

static bool is_busy(const play_actor_t *npc)
{
    const agro_entity_t *is = &npc->is;
    return is->stun_until || is->root_until || is->incapacitate_until || is->flee_until || is->has_errand ||
           npc->casting;
}

static bool has_dealt_direct_damage(const play_turn_t *turn, uint64_t id)
{
    for (size_t i = 0; i < turn->commands.count; i++) {
        const arguments_t *arguments = &turn->commands.at[i].arguments;
        if (turn->commands.at[i].op == OP_DAMAGE && (uint64_t)arguments->value[FIELD_OTHER] == id &&
            !(arguments_have(arguments, OPTION_KIND) && arguments->value[OPTION_KIND] == DAMAGE_PERIODIC))
            return true;
    }
    return false;
}

static exchange_t read_exchange(const play_turn_t *turn, const play_actor_t *was, const play_actor_t *npc)
{
    uint64_t id = npc->is.id;
    bool kept_target = was->is.target && !play_has_event(turn, AGRO_EVENT_DROPPED, id);
    exchange_t seen = {.may_be_near = was->is.target && may_have_reached(turn, was, npc, was->is.target),
                       .has_attacked = has_dealt_direct_damage(turn, id),
                       .may_be_busy = is_busy(was) || is_busy(npc) || play_find_command(turn, OP_CONTROL, id, ANYONE) ||
                                      play_find_command(turn, OP_GOTO, id, ANYONE) ||
                                      play_find_command(turn, OP_FLEE, id, ANYONE)};
    for (const agro_event_t *event = turn->events.at; event < turn->events.at + turn->events.count; event++) {
        const ability_t *ability = play_ability(turn, event);
        if (event->id != id)
            continue;
        if (event->kind == AGRO_EVENT_TARGET)
            seen.may_be_near |= may_have_reached(turn, was, npc, event->target);
        if (event->kind == AGRO_EVENT_DAMAGED && event->amount && event->source && event->source != id) {
            seen.was_hurt = true;
            seen.by_command |= play_find_command(turn, OP_DAMAGE, id, event->source) != NULL;
            seen.may_be_near |= !kept_target && may_have_reached(turn, was, npc, event->source);
        }
        if (ability && event->kind != AGRO_EVENT_INTERRUPTED) {
            seen.has_attacked |= event->kind == AGRO_EVENT_CAST && ability->damage;
            seen.may_be_busy |= ability->cast_time > 0;
        }
    }
    return seen;
}

/* The count is the test's own, from events and positions. It starts afresh when the NPC attacks or changes template,
 * or is hurt with its target in reach, even if it has no swing to answer with. It stands while the NPC is busy. */
static void check_patience(play_turn_t *turn, const play_actor_t *was, play_actor_t *npc)
{
    uint64_t id = npc->is.id;
    tick_t limit = was->template->patience_limit;
    if (!limit || (play_template_changes(turn, id) && !play_was_reset(turn, id)))
        return;
    exchange_t seen = read_exchange(turn, was, npc);
    bool is_answered = seen.has_attacked || (seen.may_be_near && (seen.was_hurt || npc->template->swing_damage));
    if (play_was_reset(turn, id) || npc->is.state != AGRO_STATE_COMBAT) {
        if (was->worn_for >= limit && seen.was_hurt && npc->is.homing_reason == AGRO_REASON_KITED)
            MEETS(worn_out);
        return;
    }
    REQUIRE(was->worn_for != TICK_NEVER, "an NPC stays past its patience_limit", id, 0);
    if (is_answered || seen.may_be_busy) {
        npc->worn_for = is_answered ? 0 : was->worn_for;
        return;
    }
    npc->worn_for = was->worn_for ? was->worn_for + 1 : seen.was_hurt;
    if (!seen.was_hurt || npc->worn_for <= limit)
        return;
    /* A swing or a spell lands after its victim's Think, so that one has until the next. */
    REQUIRE(!seen.by_command, "an NPC is worn down past its patience_limit", id, 0);
    npc->worn_for = TICK_NEVER;
}

static play_form_t form_of(const play_actor_t *actor)
{
    const agro_entity_t *is = &actor->is;
    return (play_form_t){actor->template, is->max_hp,     is->level, is->speed,
                         is->threat_mult, actor->faction, is->hidden};
}

static bool is_same_form(play_form_t a, play_form_t b)
{
    return a.template == b.template && a.max_hp == b.max_hp && a.level == b.level && a.speed == b.speed &&
           a.threat_mult == b.threat_mult && a.faction == b.faction && a.hidden == b.hidden;
}

static bool is_updated_for_life(const play_turn_t *turn, uint64_t id)
{
    for (size_t i = 0; i < turn->commands.count; i++) {
        const arguments_t *arguments = &turn->commands.at[i].arguments;
        if (turn->commands.at[i].op == OP_UPDATE && (uint64_t)arguments->value[FIELD_ID] == id &&
            !(arguments_have(arguments, OPTION_LASTS) && arguments->value[OPTION_LASTS] == LASTS_FIGHT))
            return true;
    }
    return play_find_command(turn, OP_REASSIGN, id, ANYONE);
}

/* Whether its fight ended, and no other began. */
static bool has_finished(const play_turn_t *turn, const play_actor_t *was, const play_actor_t *now)
{
    bool has_ended = (was && was->is.state == AGRO_STATE_COMBAT) || play_has_event(turn, AGRO_EVENT_HOMING, now->is.id);
    return !now->is.player && has_ended && now->is.state != AGRO_STATE_COMBAT &&
           !play_has_event(turn, AGRO_EVENT_SPAWNED, now->is.id);
}

static void check_form(play_turn_t *turn, const play_actor_t *was, play_actor_t *now)
{
    uint64_t id = now->is.id;
    if (was && !is_updated_for_life(turn, id) && !play_has_event(turn, AGRO_EVENT_SPAWNED, id))
        now->lasting_form = was->lasting_form;
    if (now->is.changed_for_fight) {
        REQUIRE(!has_finished(turn, was, now) || now->is.state == AGRO_STATE_DEAD, "a phase outlives its fight", id, 0);
        REQUIRE(!play_has_event(turn, AGRO_EVENT_REVIVED, id) || play_has_become(turn, id) ||
                    play_find_command(turn, OP_UPDATE, id, ANYONE),
                "a phase outlives a death", id, 0);
        return;
    }
    if (now->lasting_form.template) {
        REQUIRE(is_same_form(now->lasting_form, form_of(now)), "something is not put back", id, 0);
        if (was && was->is.changed_for_fight)
            MEETS(put_back);
    }
    now->lasting_form = form_of(now);
}

/* Whether the recipient spawned in this tick, with no `redirect` to it afterwards. */
static bool is_spawned_since_named(const play_turn_t *turn, uint64_t id, uint64_t recipient)
{
    bool is_new = false;
    for (size_t i = 0; i < turn->commands.count; i++) {
        const text_command_t *command = &turn->commands.at[i];
        const int64_t *value = command->arguments.value;
        if (command->op == OP_SPAWN && (uint64_t)value[FIELD_ID] == recipient)
            is_new = true;
        if (command->op == OP_REDIRECT && (uint64_t)value[FIELD_ID] == id && (uint64_t)value[FIELD_OTHER] == recipient)
            is_new = false;
    }
    return is_new;
}

static void check_leftovers(play_turn_t *turn, const play_actor_t *was, const play_actor_t *now)
{
    const agro_entity_t *is = &now->is;
    if (is->player || is->state != AGRO_STATE_COMBAT) {
        REQUIRE(!now->casting && !is->cast_until, "a cast outlives its fight", is->id, 0);
        REQUIRE(!is->ability_count, "an ability's timer outlives its fight", is->id, 0);
        REQUIRE(!is->impatient && !is->impatient_at && !is->kited_at, "impatience outlives its fight", is->id, 0);
    }
    if (has_finished(turn, was, now) || play_has_event(turn, AGRO_EVENT_HOMING, is->id) ||
        play_has_event(turn, AGRO_EVENT_DIED, is->id))
        REQUIRE((!is->slow_until && !is->redirect_count) || play_has_event(turn, AGRO_EVENT_SPAWNED, is->id),
                "a slow or a share outlives its fight", is->id, 0);
    for (size_t i = 0; i < is->redirect_count; i++) {
        uint64_t to = now->redirects[i].to;
        REQUIRE(play_scene_find(&turn->after, to) && !is_spawned_since_named(turn, is->id, to),
                "a reused id inherits a share", is->id, to);
    }
}

static void count_event(play_turn_t *turn, const agro_event_t *event)
{
    if (event->kind == AGRO_EVENT_IMPATIENT) {
        MEETS(impatient);
        REQUIRE(play_has_event(turn, AGRO_EVENT_DAMAGED, event->id), "time alone makes an NPC impatient", event->id, 0);
    } else if (event->kind == AGRO_EVENT_HOMING && event->reason == AGRO_REASON_KITED) {
        MEETS(kited);
    } else if (event->kind == AGRO_EVENT_LISTED && event->reason == AGRO_REASON_PULSE) {
        MEETS(pulses);
    } else if (event->kind == AGRO_EVENT_DAMAGED && event->amount) {
        const play_actor_t *source = play_scene_find(&turn->after, event->source);
        const play_actor_t *victim = play_scene_find(&turn->after, event->id);
        for (size_t i = 0; source && i < source->is.redirect_count; i++) {
            const agro_entry_t *entry = play_entry(victim, source->redirects[i].to);
            if (entry && entry->stored_threat && entry->renewed_at == turn->tick)
                MEETS(shares);
        }
    }
}

void play_check_fairness(play_turn_t *turn)
{
    for (size_t i = 0; i < turn->events.count; i++)
        count_event(turn, &turn->events.at[i]);
    for (size_t i = 0; i < turn->after.count; i++) {
        play_actor_t *now = &turn->after.at[i];
        const play_actor_t *was = play_scene_find(&turn->before, now->is.id);
        check_leftovers(turn, was, now);
        check_form(turn, was, now);
        if (was && !now->is.player)
            check_patience(turn, was, now);
    }
}
