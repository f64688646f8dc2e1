#include "zoneworker/dump.h"

#include "zoneworker/rules/chase.h"
#include "zoneworker/rules/homing.h"
#include "zoneworker/rules/listing.h"
#include "zoneworker/rules/ranks.h"
#include "zoneworker/rules/review.h"
#include "zoneworker/rules/target.h"

static Agro__Entry describe_entry(const world_t *world, const entity_t *entity, uint32_t index)
{
    hates_t hates = hates_of(world, entity);
    const entry_t *entry = &hates.entries[index];
    const view_t *other = &world->views[hates.slots[index]];
    const marks_t *marks = entry_marks(world, entry);
    uint64_t distance = distance_squared_to(entity, other);
    Agro__Entry out = AGRO__ENTRY__INIT;
    out.id = other->id;
    out.threat = (uint64_t)threat_now(world, hates, index);
    out.stored_threat = (uint64_t)entry->threat;
    out.rank = (Agro__Rank)ranks_of(world, entity, index);
    out.distance = distance == FAR_AWAY ? FAR_AWAY : (uint64_t)root_of(distance);
    out.listed_at = entry->added;
    out.renewed_at = entry->renewed;
    out.forgotten_at = review_forgets_at(world, entity, entry);
    out.threat_needed = (uint64_t)target_threat_needed(world, entity, index);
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

static void describe_lists(dump_t *dump, const world_t *world, const entity_t *entity, Agro__Entity *out)
{
    ranks_sort(world, hates_of(world, entity), &dump->order);
    VEC_RESERVE(&dump->entries, entity->hate_count);
    VEC_RESERVE(&dump->entry_pointers, entity->hate_count);
    for (uint32_t i = 0; i < entity->hate_count; i++) {
        dump->entries.at[i] = describe_entry(world, entity, dump->order.at[i]);
        dump->entry_pointers.at[i] = &dump->entries.at[i];
    }
    out->n_hates = entity->hate_count;
    out->hates = dump->entry_pointers.at;
    VEC_RESERVE(&dump->haters, entity->hater_count);
    for (uint32_t i = 0; i < entity->hater_count; i++)
        dump->haters.at[i] = world->views[haters_of(world, entity)[i]].id;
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
static void describe_credit(dump_t *dump, const world_t *world, const entity_t *entity, Agro__Entity *out)
{
    hates_t hates = hates_of(world, entity);
    const credit_t *ledger = ledger_of(world, entity);
    dump->credits.count = dump->credit_pointers.count = 0;
    for (uint32_t i = 0; i < hates.count; i++)
        add_credit(dump, world->views[hates.slots[i]].id, hates.entries[i].credit);
    for (uint32_t i = 0; i < entity_rare(world, entity)->ledger_count; i++)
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
    out->tap = entity->tap;
    out->n_credit = dump->credit_pointers.count;
    out->credit = dump->credit_pointers.at;
}

static void describe_rare_state(const world_t *world, const entity_t *entity, Agro__Entity *out)
{
    const rare_t *rare = entity_rare(world, entity);
    out->owner = view_still(world->views, rare->owner, rare->referred_at) ? rare->owner_id : 0;
    out->pack = rare->pack;
    out->sanctuary_until = rare->sanctuary_until;
    out->immune_until = rare->immune_until;
    out->stun_until = rare->control_until[CONTROL_STUN];
    out->root_until = rare->control_until[CONTROL_ROOT];
    out->incapacitate_until = rare->control_until[CONTROL_INCAPACITATE];
    out->fade = (uint64_t)rare->fade;
    out->fade_until = rare->fade_until;
    out->leash_grace_until = rare->grace_until;
    out->gives_up_at = rare->gives_up_at;
    if (view_still(world->views, rare->redirect, rare->referred_at)) {
        out->redirect_to = rare->redirect_id;
        out->redirect_percent = rare->redirect_percent;
        out->redirect_until = rare->redirect_until;
    }
}

static void describe_settings(const world_t *world, const entity_t *entity, Agro__Entity *out)
{
    const template_t *template = entity_template(world, entity);
    out->player = template->player;
    out->template_name = (char *)template->name;
    out->faction = (char *)world->settings->factions[entity->faction];
    out->threat_mult = world->views[entity->slot].threat_mult;
    out->speed = speed_of(world, entity);
    out->leash_radius = template->homing == HOMING_NONE ? 0 : template->leash_radius;
    out->leash_limit = template->homing == HOMING_NONE ? 0 : template->leash_limit;
    out->reach = template->reach;
    out->drop_distance = template->drop_distance;
    out->targets_nearest = template->targeting == TARGETING_NEAREST;
}

static void describe_row(const world_t *world, const entity_t *entity, Agro__Entity *out)
{
    out->id = entity->id;
    out->state = (Agro__State)dump_state(entity);
    out->combat = (entity->flags & IS_IN_COMBAT) != 0;
    out->hidden = (entity->flags & IS_HIDDEN) != 0;
    out->hp = (uint64_t)entity->hp;
    out->max_hp = (uint64_t)entity->max_hp;
    out->level = entity->level;
    out->x = entity->position.x;
    out->y = entity->position.y;
    out->z = entity->position.z;
    out->instance = entity->instance;
    out->home_x = home_of(entity).x;
    out->home_y = home_of(entity).y;
    out->home_z = home_of(entity).z;
    out->target = world->views[entity->target].id;
    out->target_reason = (Agro__Reason)(entity->target ? entity->target_reason : REASON_NONE);
    out->homing_reason = (Agro__Reason)entity->homing_reason;
    out->review_at = entity->hate_count ? review_at_or_after(world, entity, world->now) : 0;
    out->homing_until = entity->state == STATE_HOMING ? entity->until : 0;
    out->respawn_at = entity->state == STATE_DEAD ? entity->until : 0;
}

void dump_add(dump_t *dump, const world_t *world, const entity_t *entity)
{
    Agro__Entity out = AGRO__ENTITY__INIT;
    describe_row(world, entity, &out);
    describe_settings(world, entity, &out);
    describe_rare_state(world, entity, &out);
    describe_lists(dump, world, entity, &out);
    describe_credit(dump, world, entity, &out);

    Agro__Cooldown cooldowns[COOLDOWNS_MAX];
    Agro__Cooldown *cooldown_pointers[COOLDOWNS_MAX];
    out.n_cooldowns = entity_rare(world, entity)->cooldown_count;
    out.cooldowns = cooldown_pointers;
    for (size_t i = 0; i < out.n_cooldowns; i++) {
        cooldown_t cooldown = cooldowns_of(world, entity)[i];
        agro__cooldown__init(cooldown_pointers[i] = &cooldowns[i]);
        cooldowns[i].item = cooldown.item;
        cooldowns[i].ticks_left = out.combat ? cooldown.ticks : cooldown.ticks + UINT64_C(1) - world->now;
    }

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
