#include "zoneworker/dump.h"

#include "zoneworker/rules/abilities.h"
#include "zoneworker/rules/errand.h"
#include "zoneworker/rules/idle.h"
#include "zoneworker/rules/last_stand.h"
#include "zoneworker/rules/patience.h"
#include "zoneworker/rules/ranks.h"
#include "zoneworker/rules/reach.h"
#include "zoneworker/rules/redirects.h"
#include "zoneworker/rules/review.h"
#include "zoneworker/rules/target.h"
#include "zoneworker/rules/walk.h"
#include "zoneworker/state/haters.h"

static Agro__Entry describe_entry(const zone_t *zone, const entity_t *entity, uint32_t index)
{
    hates_t hates = hates_of(zone, entity);
    const entry_t *entry = &hates.entries[index];
    const view_t *other = &zone->views[hates.slots[index]];
    const marks_t *marks = entry_marks(zone, entry);
    uint64_t distance = distance_squared_to(entity, other);
    Agro__Entry out = AGRO__ENTRY__INIT;
    out.id = other->id;
    out.threat = (uint64_t)threat_now(zone, hates, index);
    out.stored_threat = (uint64_t)entry->threat;
    out.rank = (Agro__Rank)ranks_of(zone, entity, index);
    out.distance = distance == FAR_AWAY ? FAR_AWAY : (uint64_t)root_of(distance);
    out.listed_at = entry->added;
    out.renewed_at = entry->renewed;
    out.forgotten_at = review_forgets_at(zone, entity, entry);
    out.threat_needed = (uint64_t)target_threat_needed(zone, entity, index);
    if (zone->terrains && distance != FAR_AWAY) {
        out.out_of_sight = !is_in_sight(zone, entity, other);
        out.no_path = !(entity->flags & IS_PLAYER) && !has_path_to(zone, entity, hates.slots[index]);
    }
    if (marks) {
        out.fixate_until = marks->until[MARK_FIXATE];
        out.taunt_until = marks->until[MARK_TAUNT];
        out.detaunt_until = marks->until[MARK_DETAUNT];
        out.unreachable_until = marks->until[MARK_UNREACHABLE];
    }
    return out;
}

static int by_number(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void describe_lists(dump_t *dump, const zone_t *zone, const entity_t *entity, Agro__Entity *out)
{
    ranks_sort(zone, hates_of(zone, entity), &dump->order);
    VEC_RESERVE(&dump->entries, entity->hate_count);
    VEC_RESERVE(&dump->entry_pointers, entity->hate_count);
    for (uint32_t i = 0; i < entity->hate_count; i++) {
        dump->entries.at[i] = describe_entry(zone, entity, dump->order.at[i]);
        dump->entry_pointers.at[i] = &dump->entries.at[i];
    }
    out->n_hates = entity->hate_count;
    out->hates = dump->entry_pointers.at;
    VEC_RESERVE(&dump->haters, entity->hater_count);
    for (uint32_t i = 0; i < entity->hater_count; i++)
        dump->haters.at[i] = zone->views[haters_of(zone, entity)[i]].id;
    if (entity->hater_count)
        qsort(dump->haters.at, entity->hater_count, sizeof(uint64_t), by_number);
    out->n_hated_by = entity->hater_count;
    out->hated_by = dump->haters.at;
}

static void add_credit(dump_t *dump, uint64_t id, int64_t damage)
{
    Agro__Credit credit = AGRO__CREDIT__INIT;
    credit.id = id;
    credit.damage = (uint64_t)damage;
    if (damage)
        *VEC_ADD(&dump->credits) = credit;
}

static int by_attacker(const void *a, const void *b)
{
    return by_number(&((const Agro__Credit *)a)->id, &((const Agro__Credit *)b)->id);
}

/* An attacker may have credit both in its entry and in the ledger. */
static void describe_credit(dump_t *dump, const zone_t *zone, const entity_t *entity, Agro__Entity *out)
{
    hates_t hates = hates_of(zone, entity);
    const credit_t *ledger = ledger_of(zone, entity);
    dump->credits.count = dump->credit_pointers.count = 0;
    for (uint32_t i = 0; i < hates.count; i++)
        add_credit(dump, zone->views[hates.slots[i]].id, (int64_t)hates.entries[i].credit);
    for (uint32_t i = 0; i < ledger_count(zone, entity); i++)
        add_credit(dump, ledger[i].id, ledger[i].damage);
    Agro__Credit *credits = dump->credits.at;
    if (dump->credits.count)
        qsort(credits, dump->credits.count, sizeof *credits, by_attacker);
    for (size_t i = 0; i < dump->credits.count; i++) {
        if (i && credits[i - 1].id == credits[i].id)
            credits[i - 1].damage = (uint64_t)add_clamped((int64_t)credits[i - 1].damage, (int64_t)credits[i].damage);
        else
            *VEC_ADD(&dump->credit_pointers) = &credits[i];
    }
    out->n_credit = dump->credit_pointers.count;
    out->credit = dump->credit_pointers.at;
}

/* The fields of DUMPED_ENTITY that are stored under their own names. */
static void copy_fields(const zone_t *zone, const entity_t *entity, Agro__Entity *out)
{
    const template_t *template = entity_template(zone, entity);
#define FROM_ROW(name) out->name = (__typeof__(out->name))entity->name;
#define FROM_RARE(name) out->name = (__typeof__(out->name))RARE(zone, entity, name);
#define FROM_TEMPLATE(name) out->name = (__typeof__(out->name))template->name;
#define FROM_DERIVED(name)
#define COPY_FIELD(name, unit, shown, from) FROM_##from(name)
    DUMPED_ENTITY(COPY_FIELD, SKIP_ROW)
}

static void derive_from_settings(const zone_t *zone, const entity_t *entity, Agro__Entity *out)
{
    const template_t *template = entity_template(zone, entity);
    out->template_name = (char *)template->name;
    out->faction = (char *)zone->settings->factions[entity->faction];
    out->threat_mult = zone->views[entity->slot].threat_mult;
    out->speed = speed_of(zone, entity);
    out->leash_radius = template->homing == HOMING_NONE ? 0 : template->leash_radius;
    out->leash_limit = template->homing == HOMING_NONE ? 0 : template->leash_limit;
    out->targets_nearest = template->targeting == TARGETING_NEAREST;
    out->host_health = template->health == HEALTH_HOST;
}

static void derive_from_row(const zone_t *zone, const entity_t *entity, Agro__Entity *out)
{
    out->state = (Agro__State)dump_state(entity);
    out->combat = (entity->flags & IS_IN_COMBAT) != 0;
    out->hidden = (entity->flags & IS_HIDDEN) != 0;
    out->x = entity->position.x;
    out->y = entity->position.y;
    out->z = entity->position.z;
    out->home_x = home_of(zone, entity).x;
    out->home_y = home_of(zone, entity).y;
    out->home_z = home_of(zone, entity).z;
    out->target = zone->views[entity->target].id;
    out->target_reason = (Agro__Reason)(entity->target ? entity->target_reason : REASON_NONE);
    out->review_at = entity->hate_count ? review_at_or_after(zone, entity, zone->now) : 0;
    out->homing_until = entity->state == STATE_HOMING ? entity->until : 0;
    out->respawn_at = entity->state == STATE_DEAD ? entity->until : 0;
}

uint32_t dump_speed_and_goal(const zone_t *zone, const entity_t *npc, point_t *goal)
{
    const template_t *template = entity_template(zone, npc);
    if (template->player || template->movement == MOVEMENT_HOST ||
        npc->flags & (IS_CONTROLLED | IS_FLEEING | IS_CASTING) || !speed_of(zone, npc))
        return 0;
    *goal = npc->flags & HAS_ERRAND ? errand_place(zone, npc) : npc->home;
    if (npc->flags & HAS_ERRAND || npc->state == STATE_HOMING)
        return speed_of(zone, npc);
    if (npc->state == STATE_IDLE)
        return idle_goal(zone, npc, goal) ? template->walk_speed : 0;
    if (!npc->target || can_strike(zone, npc, &zone->views[npc->target]) ||
        ranks_has_no_path(zone, npc, hates_find(zone, npc, npc->target)))
        return 0;
    *goal = zone->views[npc->target].position;
    return speed_of(zone, npc);
}

static void derive_walking(const zone_t *zone, const entity_t *entity, Agro__Entity *out)
{
    const map_t *map = terrain_of(zone, entity->instance).map;
    const patrol_route_t *route = entity->flags & IS_PLAYER ? NULL : route_of(zone, entity);
    point_t goal = {0};
    out->map = map ? (char *)map->name : out->map;
    out->route = route ? (char *)route->name : out->route;
    out->wander_radius = wanders(zone, entity) ? wander_radius_of(zone, entity) : 0;
    out->leg_speed = paced(zone, entity, dump_speed_and_goal(zone, entity, &goal));
    point_t leg = out->leg_speed ? walk_next_turn(zone, entity, goal) : (point_t){0};
    out->leg_x = leg.x;
    out->leg_y = leg.y;
    out->leg_z = leg.z;
    out->has_errand = (entity->flags & HAS_ERRAND) != 0;
    point_t errand = out->has_errand ? errand_place(zone, entity) : (point_t){0};
    out->errand_x = errand.x;
    out->errand_y = errand.y;
    out->errand_z = errand.z;
}

/* An owner or a recipient that has left is not shown. */
static void derive_references(const zone_t *zone, const entity_t *entity, Agro__Entity *out)
{
    tick_t referred_at = RARE(zone, entity, referred_at);
    if (still_there(zone, RARE(zone, entity, owner), referred_at))
        out->owner = RARE(zone, entity, owner_id);
    if (still_there(zone, RARE(zone, entity, redirect), referred_at)) {
        out->redirect_to = RARE(zone, entity, redirect_id);
        out->redirect_percent = RARE(zone, entity, redirect_percent);
        out->redirect_until = RARE(zone, entity, redirect_until);
    }
}

static void derive_temper(const zone_t *zone, const entity_t *entity, Agro__Entity *out)
{
    const template_t *template = entity_template(zone, entity);
    out->changed_for_fight = originals_count(zone, entity) != 0;
    out->refuses_damage = entity->hate_count && has_no_answer(zone, entity);
    out->impatient = (entity->flags & IS_IMPATIENT) != 0;
    out->impatient_at = out->impatient ? 0 : patience_reaches(zone, entity, template->patience);
    out->kited_at = patience_reaches(zone, entity, template->patience_limit);
    out->swings_owed = last_stand_swings_owed(zone, entity);
    if (entity->flags & IS_CASTING) {
        out->casting = (char *)settings_abilities(zone->settings)[RARE(zone, entity, cast_ability)].name;
        out->cast_target = RARE(zone, entity, cast_pick);
    }
}

/* Room for an entity's short lists. */
typedef struct {
    Agro__Cooldown cooldowns[COOLDOWNS_MAX], *cooldown_pointers[COOLDOWNS_MAX];
    Agro__AbilityTimer abilities[TEMPLATE_ABILITIES_MAX], *ability_pointers[TEMPLATE_ABILITIES_MAX];
    Agro__Redirect redirects[REDIRECTS_MAX], *redirect_pointers[REDIRECTS_MAX];
} short_lists_t;

static void describe_cooldowns(short_lists_t *room, const zone_t *zone, const entity_t *entity, Agro__Entity *out)
{
    out->cooldowns = room->cooldown_pointers;
    for (; out->n_cooldowns < cooldowns_count(zone, entity); out->n_cooldowns++) {
        cooldown_t cooldown = cooldowns_of(zone, entity)[out->n_cooldowns];
        Agro__Cooldown *shown = out->cooldowns[out->n_cooldowns] = &room->cooldowns[out->n_cooldowns];
        agro__cooldown__init(shown);
        shown->item = cooldown.item;
        shown->ticks_left = out->combat ? cooldown.ticks : cooldown.ticks + UINT64_C(1) - zone->now;
    }
}

static void describe_abilities(short_lists_t *room, const zone_t *zone, const entity_t *entity, Agro__Entity *out)
{
    out->abilities = room->ability_pointers;
    for (uint32_t i = 0; entity_template(zone, entity)->ability_count && i < ability_timers_count(zone, entity); i++) {
        ability_timer_t timer = ability_timers_of(zone, entity)[i];
        Agro__AbilityTimer *shown = out->abilities[out->n_abilities++] = &room->abilities[i];
        agro__ability_timer__init(shown);
        shown->name = (char *)settings_abilities(zone->settings)[timer.ability].name;
        shown->spent = timer.ready_at == TICK_NEVER;
        shown->ready_at = shown->spent ? 0 : timer.ready_at;
    }
}

static void describe_redirects(short_lists_t *room, const zone_t *zone, const entity_t *entity, Agro__Entity *out)
{
    out->redirects = room->redirect_pointers;
    for (uint32_t i = 0; i < redirects_count(zone, entity); i++) {
        const redirect_t *redirect = &redirects_of(zone, entity)[i];
        if (!redirects_recipient(zone, redirect))
            continue;
        Agro__Redirect *shown = out->redirects[out->n_redirects++] = &room->redirects[i];
        agro__redirect__init(shown);
        shown->to = redirect->to;
        shown->percent = redirect->percent;
        shown->until = redirect->until;
    }
}

void dump_add(dump_t *dump, const zone_t *zone, const entity_t *entity)
{
    Agro__Entity out = AGRO__ENTITY__INIT;
    copy_fields(zone, entity, &out);
    derive_from_row(zone, entity, &out);
    derive_from_settings(zone, entity, &out);
    derive_references(zone, entity, &out);
    derive_walking(zone, entity, &out);
    derive_temper(zone, entity, &out);
    describe_lists(dump, zone, entity, &out);
    describe_credit(dump, zone, entity, &out);
    short_lists_t room;
    describe_cooldowns(&room, zone, entity, &out);
    describe_abilities(&room, zone, entity, &out);
    describe_redirects(&room, zone, entity, &out);

    /* Packed messages, end to end, read as one that holds them all. */
    Agro__Entity *only = &out;
    Agro__Entities message = AGRO__ENTITIES__INIT;
    message.n_entities = 1;
    message.entities = &only;
    VEC_RESERVE(&dump->packed, dump->packed.count + agro__entities__get_packed_size(&message));
    dump->packed.count += agro__entities__pack(&message, dump->packed.at + dump->packed.count);
}

void dump_free(dump_t *dump)
{
    VEC_FREE(&dump->packed);
    VEC_FREE(&dump->order);
    VEC_FREE(&dump->entries);
    VEC_FREE(&dump->credits);
    VEC_FREE(&dump->entry_pointers);
    VEC_FREE(&dump->credit_pointers);
    VEC_FREE(&dump->haters);
}
