#include "tools/bots/mirror.h"

#include "common/base/random.h"
#include "tools/support/text/event_text.h"

#include <stdio.h>
#include <strings.h>

enum { FIRST_BUCKETS = 1024, SMALLEST_CELL = AGRO_UNIT };

static body_t **id_chain(const mirror_t *mirror, uint64_t id)
{
    return &mirror->by_id[random_mix(id) & (mirror->buckets - 1)];
}

static int64_t cell_of(const mirror_t *mirror, int64_t coordinate)
{
    return (MIN(MAX(coordinate, -POSITION_MAX), POSITION_MAX) + POSITION_MAX) / mirror->cell_size;
}

static body_t **cell_chain(const mirror_t *mirror, uint64_t instance, int64_t column, int64_t row)
{
    uint64_t key = random_mix(instance) + ((uint64_t)column << 32 | (uint64_t)row);
    return &mirror->by_cell[random_mix(key) & (mirror->buckets - 1)];
}

static void enter_cell(mirror_t *mirror, body_t *body)
{
    body_t **chain =
        cell_chain(mirror, body->instance, cell_of(mirror, body->position.x), cell_of(mirror, body->position.y));
    body->next_in_cell = *chain;
    body->link_in_cell = chain;
    if (*chain)
        (*chain)->link_in_cell = &body->next_in_cell;
    *chain = body;
}

static void leave_cell(body_t *body)
{
    *body->link_in_cell = body->next_in_cell;
    if (body->next_in_cell)
        body->next_in_cell->link_in_cell = body->link_in_cell;
}

static void enter_id_chain(mirror_t *mirror, body_t *body)
{
    body_t **chain = id_chain(mirror, body->id);
    body->next_by_id = *chain;
    *chain = body;
}

static void grow(mirror_t *mirror)
{
    body_t **old = mirror->by_id;
    size_t old_buckets = mirror->buckets;
    free(mirror->by_cell);
    mirror->buckets = MAX(old_buckets * 2, FIRST_BUCKETS);
    mirror->by_id = must_calloc(mirror->buckets, sizeof(body_t *));
    mirror->by_cell = must_calloc(mirror->buckets, sizeof(body_t *));
    for (size_t i = 0; i < old_buckets; i++) {
        for (body_t *body = old[i], *next; body; body = next) {
            next = body->next_by_id;
            enter_id_chain(mirror, body);
            if (body->indexed)
                enter_cell(mirror, body);
        }
    }
    free(old);
}

body_t *mirror_find(const mirror_t *mirror, uint64_t id)
{
    body_t *body = mirror->buckets ? *id_chain(mirror, id) : NULL;
    while (body && body->id != id)
        body = body->next_by_id;
    return body;
}

static body_t *add(mirror_t *mirror, uint64_t id)
{
    if (mirror->count >= mirror->buckets)
        grow(mirror);
    body_t *body = must_calloc(1, sizeof *body);
    *body = (body_t){.id = id, .holders = 1, .full_dump = mirror->full_dump};
    enter_id_chain(mirror, body);
    mirror->count++;
    return body;
}

void body_release(body_t *body)
{
    if (--body->holders == 0)
        free(body);
}

static void drop(mirror_t *mirror, body_t *body)
{
    body_t **link = id_chain(mirror, body->id);
    while (*link != body)
        link = &(*link)->next_by_id;
    *link = body->next_by_id;
    mirror->count--;
    if (body->indexed) {
        leave_cell(body);
        body_t *last = mirror->npcs.at[--mirror->npcs.count];
        last->npc_index = body->npc_index;
        mirror->npcs.at[last->npc_index] = last;
    }
    body->gone = true;
    body->indexed = body->combat = body->impatient = false;
    body->casting[0] = '\0';
    body->target = 0;
    body_release(body);
}

void mirror_free(mirror_t *mirror)
{
    for (size_t i = 0; i < mirror->buckets; i++) {
        for (body_t *body = mirror->by_id[i], *next; body; body = next) {
            next = body->next_by_id;
            body_release(body);
        }
    }
    free(mirror->by_id);
    free(mirror->by_cell);
    VEC_FREE(&mirror->npcs);
    VEC_FREE(&mirror->arrivals);
    VEC_FREE(&mirror->stale);
}

void mirror_mark_stale(mirror_t *mirror, body_t *body)
{
    if (!body->stale)
        *VEC_ADD(&mirror->stale) = body->id;
    body->stale = true;
}

void mirror_move(mirror_t *mirror, body_t *body, point_t position, uint64_t instance)
{
    if (body->indexed)
        leave_cell(body);
    body->position = position;
    body->instance = instance;
    if (body->indexed)
        enter_cell(mirror, body);
}

static void start_fight(mirror_t *mirror, body_t *npc)
{
    if (npc->state == AGRO_STATE_IDLE && npc->wanders) /* a goto, which makes no event, may have moved its home */
        mirror_mark_stale(mirror, npc);
    else if (npc->state == AGRO_STATE_IDLE)
        npc->home = npc->position;
    npc->state = AGRO_STATE_COMBAT;
}

/* No event says that impatience has ended, but a blow that the NPC gives or takes may be what ended it. */
static void doubt_impatience(mirror_t *mirror, body_t *body)
{
    if (body && body->impatient)
        mirror_mark_stale(mirror, body);
}

static void end_fight(body_t *body)
{
    body->impatient = false;
    body->slow_until = 0;
}

static void change_temper(mirror_t *mirror, body_t *body, const agro_event_t *event)
{
    switch (event->kind) {
    case AGRO_EVENT_IMPATIENT:
        body->impatient = true;
        break;
    case AGRO_EVENT_DAMAGED:
        doubt_impatience(mirror, body);
        doubt_impatience(mirror, mirror_find(mirror, event->source));
        break;
    case AGRO_EVENT_CASTING:
        snprintf(body->casting, sizeof body->casting, "%s", event_ability_name(mirror->world, event->ability));
        doubt_impatience(mirror, body);
        break;
    case AGRO_EVENT_CAST: /* only a dump shows whether the ability has a `become` */
        body->casting[0] = '\0';
        mirror_mark_stale(mirror, body);
        break;
    case AGRO_EVENT_INTERRUPTED:
        body->casting[0] = '\0';
        break;
    case AGRO_EVENT_HOMING:
        end_fight(body);
        if (body->changed_for_fight)
            mirror_mark_stale(mirror, body);
        break;
    case AGRO_EVENT_DIED:
        end_fight(body);
        break;
    default:
        break;
    }
}

static void change(mirror_t *mirror, body_t *body, const agro_event_t *event)
{
    switch (event->kind) {
    case AGRO_EVENT_MOVED:
        mirror_move(mirror, body, (point_t){(int32_t)event->x, (int32_t)event->y, (int32_t)event->z}, body->instance);
        if (body->state == AGRO_STATE_IDLE && !body->wanders)
            body->home = body->position;
        break;
    case AGRO_EVENT_ARRIVED: /* it has a new home, and a patrol that has left its route may now wander */
        if (body->state == AGRO_STATE_IDLE)
            mirror_mark_stale(mirror, body);
        break;
    case AGRO_EVENT_DAMAGED:
    case AGRO_EVENT_HEALED:
        body->hp = event->hp;
        break;
    case AGRO_EVENT_LISTED:
        if (!body->player)
            start_fight(mirror, body);
        break;
    case AGRO_EVENT_DROPPED:
        if (body->target == event->other)
            body->target = 0;
        if (!body->player && body->leash_radius == 0) /* with homing=none it goes idle without an event */
            mirror_mark_stale(mirror, body);
        break;
    case AGRO_EVENT_TARGET:
        body->target = event->target;
        break;
    case AGRO_EVENT_COMBAT:
        body->combat = event->on != 0;
        if (body->player && body->state != AGRO_STATE_DEAD)
            body->state = body->combat ? AGRO_STATE_COMBAT : AGRO_STATE_IDLE;
        break;
    case AGRO_EVENT_HOMING:
        body->state = AGRO_STATE_HOMING;
        break;
    case AGRO_EVENT_HOME:
        body->state = AGRO_STATE_IDLE;
        body->hp = event->hp;
        break;
    case AGRO_EVENT_DIED:
        body->state = AGRO_STATE_DEAD;
        body->hp = 0;
        break;
    case AGRO_EVENT_REVIVED:
        body->state = AGRO_STATE_IDLE;
        body->hp = body->max_hp;
        mirror_mark_stale(mirror, body);
        break;
    default:
        break;
    }
}

void mirror_apply(mirror_t *mirror, const agro_event_t *event, uint64_t tick)
{
    body_t *body = mirror_find(mirror, event->id);
    if (body && tick < body->dumped_before)
        return;
    if (event->kind == AGRO_EVENT_SPAWNED) {
        mirror_mark_stale(mirror, body ? body : add(mirror, event->id));
    } else if (body && event->kind == AGRO_EVENT_DESPAWNED) {
        drop(mirror, body);
    } else if (body) {
        body->heard_before = tick + 1;
        change(mirror, body, event);
        change_temper(mirror, body, event);
    }
}

void mirror_load(mirror_t *mirror, const agro_entity_t *entity, uint64_t next_tick, uint64_t last_batch, bool full_dump)
{
    body_t *body = mirror_find(mirror, entity->id);
    if (!body && !full_dump)
        return;
    body = body ? body : add(mirror, entity->id);
    if (!body->known && !entity->player)
        *VEC_ADD(&mirror->arrivals) = entity->id;
    if (!body->known || body->moved_in <= last_batch)
        mirror_move(mirror, body, (point_t){entity->x, entity->y, entity->z}, entity->instance);
    body->known = true;
    body->full_dump = mirror->full_dump;
    body->dumped_before = next_tick;
    body->target = entity->target;
    body->hp = (int64_t)entity->hp;
    body->max_hp = (int64_t)entity->max_hp;
    body->home = (point_t){entity->home_x, entity->home_y, entity->home_z};
    body->level = entity->level;
    body->speed = entity->speed;
    body->reach = entity->reach;
    body->leash_radius = entity->leash_radius;
    body->drop_distance = entity->drop_distance;
    body->state = entity->state;
    body->player = entity->player;
    body->combat = entity->combat;
    body->impatient = entity->impatient;
    body->changed_for_fight = entity->changed_for_fight;
    body->slow_factor = entity->slow_factor;
    body->slow_until = entity->slow_until;
    body->wanders = entity->wander_radius != 0;
    snprintf(body->template_name, sizeof body->template_name, "%s", entity->template_name);
    snprintf(body->faction, sizeof body->faction, "%s", entity->faction);
    snprintf(body->casting, sizeof body->casting, "%s", entity->casting);
    if (body->heard_before > next_tick) /* events overtook this dump */
        mirror_mark_stale(mirror, body);
}

void mirror_begin_full_dump(mirror_t *mirror)
{
    mirror->full_dump++;
}

void mirror_end_full_dump(mirror_t *mirror)
{
    for (size_t i = 0; i < mirror->buckets; i++) {
        for (body_t *body = mirror->by_id[i], *next; body; body = next) {
            next = body->next_by_id;
            if (body->full_dump != mirror->full_dump)
                drop(mirror, body);
        }
    }
}

static int by_id(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static void sort_ids(ids_t *ids)
{
    if (ids->count > 1)
        qsort(ids->at, ids->count, sizeof *ids->at, by_id);
}

void mirror_settle(mirror_t *mirror)
{
    sort_ids(&mirror->arrivals);
    for (size_t i = 0; i < mirror->arrivals.count; i++) {
        body_t *body = mirror_find(mirror, mirror->arrivals.at[i]);
        if (!body || !body->known || body->player || body->indexed)
            continue;
        /* Worlds differ in their units, and bots look about as far as NPCs keep an enemy. */
        if (mirror->npcs.count == 0)
            mirror->cell_size = MAX(body->drop_distance / 2, SMALLEST_CELL);
        body->indexed = true;
        body->npc_index = mirror->npcs.count;
        *VEC_ADD(&mirror->npcs) = body;
        enter_cell(mirror, body);
    }
    mirror->arrivals.count = 0;
}

bool mirror_has_id_between(const mirror_t *mirror, uint64_t least, uint64_t most)
{
    for (size_t i = 0; i < mirror->buckets; i++)
        for (const body_t *body = mirror->by_id[i]; body; body = body->next_by_id)
            if (body->id >= least && body->id <= most)
                return true;
    return false;
}

void mirror_list_ours(const mirror_t *mirror, ids_t *ids)
{
    for (size_t i = 0; i < mirror->buckets; i++)
        for (const body_t *body = mirror->by_id[i]; body; body = body->next_by_id)
            if (body->ours)
                *VEC_ADD(ids) = body->id;
    sort_ids(ids);
}

static void consider(body_t *npc, const search_t *search, findings_t *found)
{
    int64_t dx = (int64_t)npc->position.x - search->centre.x, dy = (int64_t)npc->position.y - search->centre.y;
    uint64_t distance_squared = (uint64_t)(dx * dx) + (uint64_t)(dy * dy);
    if (distance_squared <= (uint64_t)(search->radius * search->radius) && npc->instance == search->instance &&
        search->states >> npc->state & 1 && (!search->target || npc->target == search->target) &&
        (!search->template_name || strcasecmp(npc->template_name, search->template_name) == 0))
        *VEC_ADD(found) = (found_t){distance_squared, npc};
}

static void gather(const mirror_t *mirror, const search_t *search, findings_t *found)
{
    found->count = 0;
    if (mirror->npcs.count == 0)
        return;
    int64_t west = cell_of(mirror, search->centre.x - search->radius);
    int64_t east = cell_of(mirror, search->centre.x + search->radius);
    int64_t south = cell_of(mirror, search->centre.y - search->radius);
    int64_t north = cell_of(mirror, search->centre.y + search->radius);
    if ((east - west + 1) * (north - south + 1) > (int64_t)mirror->npcs.count) { /* more cells than NPCs */
        for (size_t i = 0; i < mirror->npcs.count; i++)
            consider(mirror->npcs.at[i], search, found);
        return;
    }
    for (int64_t row = south; row <= north; row++)
        for (int64_t column = west; column <= east; column++)
            for (body_t *npc = *cell_chain(mirror, search->instance, column, row); npc; npc = npc->next_in_cell)
                if (cell_of(mirror, npc->position.x) == column && cell_of(mirror, npc->position.y) == row)
                    consider(npc, search, found);
}

static int nearest_first(const void *left, const void *right)
{
    const found_t *a = left, *b = right;
    if (a->distance_squared != b->distance_squared)
        return a->distance_squared < b->distance_squared ? -1 : 1;
    return by_id(&a->body->id, &b->body->id);
}

void mirror_search(const mirror_t *mirror, const search_t *search, findings_t *found)
{
    gather(mirror, search, found);
    if (found->count > 1)
        qsort(found->at, found->count, sizeof *found->at, nearest_first);
}

body_t *mirror_nearest(const mirror_t *mirror, const search_t *search, findings_t *scratch)
{
    gather(mirror, search, scratch);
    const found_t *best = NULL;
    for (size_t i = 0; i < scratch->count; i++)
        if (!best || nearest_first(&scratch->at[i], best) < 0)
            best = &scratch->at[i];
    return best ? best->body : NULL;
}
