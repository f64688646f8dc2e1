#include "tools/bots/crowd.h"

#include "common/base/geometry.h"
#include "common/base/random.h"

#include <stdio.h>
#include <strings.h>

enum { FIRST_BUCKETS = 1024, SMALLEST_CELL = AGRO_UNIT };

static body_t **id_chain(const crowd_t *crowd, uint64_t id)
{
    return &crowd->by_id[random_mix(id) & (crowd->buckets - 1)];
}

static int64_t cell_of(const crowd_t *crowd, int64_t coordinate)
{
    return (MIN(MAX(coordinate, -POSITION_MAX), POSITION_MAX) + POSITION_MAX) / crowd->cell_size;
}

static body_t **cell_chain(const crowd_t *crowd, uint64_t instance, int64_t column, int64_t row)
{
    uint64_t key = random_mix(instance) + ((uint64_t)column << 32 | (uint64_t)row);
    return &crowd->by_cell[random_mix(key) & (crowd->buckets - 1)];
}

static void enter_cell(crowd_t *crowd, body_t *body)
{
    body_t **chain =
        cell_chain(crowd, body->instance, cell_of(crowd, body->position.x), cell_of(crowd, body->position.y));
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

static void enter_id_chain(crowd_t *crowd, body_t *body)
{
    body_t **chain = id_chain(crowd, body->id);
    body->next_by_id = *chain;
    *chain = body;
}

static void grow(crowd_t *crowd)
{
    body_t **old = crowd->by_id;
    size_t old_buckets = crowd->buckets;
    free(crowd->by_cell);
    crowd->buckets = MAX(old_buckets * 2, FIRST_BUCKETS);
    crowd->by_id = must_calloc(crowd->buckets, sizeof(body_t *));
    crowd->by_cell = must_calloc(crowd->buckets, sizeof(body_t *));
    for (size_t i = 0; i < old_buckets; i++) {
        for (body_t *body = old[i], *next; body; body = next) {
            next = body->next_by_id;
            enter_id_chain(crowd, body);
            if (body->indexed)
                enter_cell(crowd, body);
        }
    }
    free(old);
}

body_t *crowd_find(const crowd_t *crowd, uint64_t id)
{
    body_t *body = crowd->buckets ? *id_chain(crowd, id) : NULL;
    while (body && body->id != id)
        body = body->next_by_id;
    return body;
}

static body_t *add(crowd_t *crowd, uint64_t id)
{
    if (crowd->count >= crowd->buckets)
        grow(crowd);
    body_t *body = must_calloc(1, sizeof *body);
    *body = (body_t){.id = id, .holders = 1};
    crowd->unknown++;
    enter_id_chain(crowd, body);
    crowd->count++;
    return body;
}

void body_release(body_t *body)
{
    if (--body->holders == 0)
        free(body);
}

static void drop(crowd_t *crowd, body_t *body)
{
    body_t **link = id_chain(crowd, body->id);
    while (*link != body)
        link = &(*link)->next_by_id;
    *link = body->next_by_id;
    crowd->count--;
    crowd->unknown -= !body->known;
    if (body->indexed) {
        leave_cell(body);
        body_t *last = crowd->npcs.at[--crowd->npcs.count];
        last->npc_index = body->npc_index;
        crowd->npcs.at[last->npc_index] = last;
    }
    body->gone = true;
    body->indexed = body->combat = body->impatient = false;
    body->casting[0] = '\0';
    body->target = 0;
    body_release(body);
}

void crowd_free(crowd_t *crowd)
{
    for (size_t i = 0; i < crowd->buckets; i++) {
        for (body_t *body = crowd->by_id[i], *next; body; body = next) {
            next = body->next_by_id;
            body_release(body);
        }
    }
    free(crowd->by_id);
    free(crowd->by_cell);
    VEC_FREE(&crowd->npcs);
    VEC_FREE(&crowd->arrivals);
}

void crowd_move(crowd_t *crowd, body_t *body, point_t position, uint64_t instance)
{
    if (body->indexed)
        leave_cell(body);
    body->position = position;
    body->instance = instance;
    if (body->indexed)
        enter_cell(crowd, body);
}

void crowd_follow(crowd_t *crowd, body_t *body, const agro_mirrored_t *entity)
{
    if (!entity || !body->known || body->gone)
        return;
    point_t position = {entity->x, entity->y, entity->z};
    bool is_ahead = body->moved_in > crowd->last_batch;
    if (!is_ahead && (!same_point(position, body->position) || entity->instance != body->instance))
        crowd_move(crowd, body, position, entity->instance);
    if (!is_ahead || entity->state != AGRO_STATE_IDLE)
        body->home = (point_t){entity->home_x, entity->home_y, entity->home_z};
    body->target = entity->target;
    body->hp = (int64_t)entity->hp;
    body->state = entity->state;
    body->combat = entity->combat;
    body->impatient = entity->impatient;
    body->slow_factor = entity->slow_factor;
    if (*body->casting || *entity->casting)
        snprintf(body->casting, sizeof body->casting, "%s", entity->casting);
}

void crowd_follow_event(crowd_t *crowd, const agro_event_t *event, const agro_mirrored_t *entity)
{
    body_t *body = crowd_find(crowd, event->id);
    if (!body && event->kind == AGRO_EVENT_SPAWNED)
        add(crowd, event->id);
    else if (body && event->kind == AGRO_EVENT_DESPAWNED)
        drop(crowd, body);
    else if (body)
        crowd_follow(crowd, body, entity);
}

void crowd_follow_change(crowd_t *crowd, uint64_t id, const agro_mirrored_t *entity)
{
    body_t *body = crowd_find(crowd, id);
    if (!entity) {
        if (body)
            drop(crowd, body);
        return;
    }
    body = body ? body : add(crowd, entity->id);
    if (!body->known && !entity->player)
        *VEC_ADD(&crowd->arrivals) = entity->id;
    crowd->unknown -= !body->known;
    body->known = true;
    body->max_hp = (int64_t)entity->max_hp;
    body->level = entity->level;
    body->speed = entity->speed;
    body->reach = entity->reach;
    body->leash_radius = entity->leash_radius;
    body->drop_distance = entity->drop_distance;
    body->player = entity->player;
    snprintf(body->template_name, sizeof body->template_name, "%s", entity->template_name);
    snprintf(body->faction, sizeof body->faction, "%s", entity->faction);
    crowd_follow(crowd, body, entity);
}

void crowd_drop_the_unknown(crowd_t *crowd)
{
    for (size_t i = 0; i < crowd->buckets && crowd->unknown; i++) {
        for (body_t *body = crowd->by_id[i], *next; body; body = next) {
            next = body->next_by_id;
            if (!body->known)
                drop(crowd, body);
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

void crowd_settle(crowd_t *crowd)
{
    sort_ids(&crowd->arrivals);
    for (size_t i = 0; i < crowd->arrivals.count; i++) {
        body_t *body = crowd_find(crowd, crowd->arrivals.at[i]);
        if (!body || !body->known || body->player || body->indexed)
            continue;
        /* Worlds differ in their units, and bots look about as far as NPCs keep an enemy. */
        if (crowd->npcs.count == 0)
            crowd->cell_size = MAX(body->drop_distance / 2, SMALLEST_CELL);
        body->indexed = true;
        body->npc_index = crowd->npcs.count;
        *VEC_ADD(&crowd->npcs) = body;
        enter_cell(crowd, body);
    }
    crowd->arrivals.count = 0;
}

bool crowd_has_id_between(const crowd_t *crowd, uint64_t least, uint64_t most)
{
    for (size_t i = 0; i < crowd->buckets; i++)
        for (const body_t *body = crowd->by_id[i]; body; body = body->next_by_id)
            if (body->id >= least && body->id <= most)
                return true;
    return false;
}

void crowd_list_ours(const crowd_t *crowd, ids_t *ids)
{
    for (size_t i = 0; i < crowd->buckets; i++)
        for (const body_t *body = crowd->by_id[i]; body; body = body->next_by_id)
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

static void gather(const crowd_t *crowd, const search_t *search, findings_t *found)
{
    found->count = 0;
    if (crowd->npcs.count == 0)
        return;
    int64_t west = cell_of(crowd, search->centre.x - search->radius);
    int64_t east = cell_of(crowd, search->centre.x + search->radius);
    int64_t south = cell_of(crowd, search->centre.y - search->radius);
    int64_t north = cell_of(crowd, search->centre.y + search->radius);
    if ((east - west + 1) * (north - south + 1) > (int64_t)crowd->npcs.count) { /* more cells than NPCs */
        for (size_t i = 0; i < crowd->npcs.count; i++)
            consider(crowd->npcs.at[i], search, found);
        return;
    }
    for (int64_t row = south; row <= north; row++)
        for (int64_t column = west; column <= east; column++)
            for (body_t *npc = *cell_chain(crowd, search->instance, column, row); npc; npc = npc->next_in_cell)
                if (cell_of(crowd, npc->position.x) == column && cell_of(crowd, npc->position.y) == row)
                    consider(npc, search, found);
}

static int nearest_first(const void *left, const void *right)
{
    const found_t *a = left, *b = right;
    if (a->distance_squared != b->distance_squared)
        return a->distance_squared < b->distance_squared ? -1 : 1;
    return by_id(&a->body->id, &b->body->id);
}

void crowd_search(const crowd_t *crowd, const search_t *search, findings_t *found)
{
    gather(crowd, search, found);
    if (found->count > 1)
        qsort(found->at, found->count, sizeof *found->at, nearest_first);
}

body_t *crowd_nearest(const crowd_t *crowd, const search_t *search, findings_t *scratch)
{
    gather(crowd, search, scratch);
    const found_t *best = NULL;
    for (size_t i = 0; i < scratch->count; i++)
        if (!best || nearest_first(&scratch->at[i], best) < 0)
            best = &scratch->at[i];
    return best ? best->body : NULL;
}
