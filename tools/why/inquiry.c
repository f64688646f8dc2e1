#include "tools/why/inquiry.h"

#include <stdio.h>

/* The first question finds the lists, and the second those on them. A third catches up with newcomers. */
enum { DUMPS_PER_INQUIRY = 3 };

static size_t wanted_count(const inquiry_t *inquiry)
{
    size_t count = inquiry->hated_by.count + MIN(inquiry->entries.count, inquiry->listed_max);
    return inquiry->found ? MIN(count + (inquiry->subject.target != 0), INQUIRY_OTHERS_MAX) : 0;
}

static uint64_t wanted_id(const inquiry_t *inquiry, size_t index)
{
    size_t haters = inquiry->hated_by.count;
    if (inquiry->subject.target && index == 0)
        return inquiry->subject.target;
    index -= inquiry->subject.target != 0;
    return index < haters ? inquiry->hated_by.at[index] : inquiry->entries.at[index - haters].id;
}

agro_status_t inquiry_ask(inquiry_t *inquiry, agro_client_t *client)
{
    uint64_t ids[AGRO_DUMP_IDS_MAX] = {inquiry->id};
    size_t count = wanted_count(inquiry);
    for (size_t i = 0; i < count; i++)
        ids[1 + i] = wanted_id(inquiry, i);
    inquiry->questions++;
    inquiry->tick_us = agro_world(client)->tick_us;
    return agro_dump(client, ids, 1 + count, NULL);
}

static void keep_abilities_and_redirects(inquiry_t *inquiry, const agro_entity_t *entity)
{
    inquiry->abilities.count = inquiry->redirects.count = 0;
    for (size_t i = 0; i < entity->ability_count; i++) {
        known_ability_t *ability = VEC_ADD(&inquiry->abilities);
        *ability = (known_ability_t){.ready_at = entity->abilities[i]->ready_at, .spent = entity->abilities[i]->spent};
        snprintf(ability->name, sizeof ability->name, "%s", entity->abilities[i]->name);
    }
    for (size_t i = 0; i < entity->redirect_count; i++)
        *VEC_ADD(&inquiry->redirects) = *entity->redirects[i];
}

static void keep_subject(inquiry_t *inquiry, const agro_entity_t *entity)
{
    inquiry->entries.count = inquiry->hates.count = inquiry->hated_by.count = 0;
    for (size_t i = 0; i < entity->hates_count; i++)
        *VEC_ADD(&inquiry->entries) = *entity->hates[i];
    for (size_t i = 0; i < entity->hates_count; i++)
        *VEC_ADD(&inquiry->hates) = &inquiry->entries.at[i];
    for (size_t i = 0; i < entity->hated_by_count; i++)
        *VEC_ADD(&inquiry->hated_by) = entity->hated_by[i];
    snprintf(inquiry->template_name, sizeof inquiry->template_name, "%s", entity->template_name);
    snprintf(inquiry->route, sizeof inquiry->route, "%s", entity->route);
    snprintf(inquiry->map, sizeof inquiry->map, "%s", entity->map);
    snprintf(inquiry->casting, sizeof inquiry->casting, "%s", entity->casting);
    keep_abilities_and_redirects(inquiry, entity);

    agro_entity_t *subject = &inquiry->subject;
    *subject = *entity;
    subject->template_name = inquiry->template_name;
    subject->route = inquiry->route;
    subject->map = inquiry->map;
    subject->casting = inquiry->casting;
    subject->hates = inquiry->hates.at;
    subject->hated_by = inquiry->hated_by.at;
    subject->faction = NULL;
    subject->cooldowns = NULL;
    subject->credit = NULL;
    subject->abilities = NULL;
    subject->redirects = NULL;
    inquiry->found = true;
}

static void keep_other(inquiry_t *inquiry, const agro_entity_t *entity)
{
    acquaintance_t *other = VEC_ADD(&inquiry->others);
    *other = (acquaintance_t){.id = entity->id,
                              .targets_subject = entity->target == inquiry->id,
                              .is_spared = entity->immune_until || entity->incapacitate_until,
                              .list_count = entity->hates_count,
                              .review_at = entity->review_at,
                              .fade = entity->fade,
                              .fade_until = entity->fade_until,
                              .drop_distance = entity->drop_distance,
                              .x = entity->x,
                              .y = entity->y};
    snprintf(other->template_name, sizeof other->template_name, "%s", entity->template_name);
    for (size_t i = 0; i < entity->hates_count && !other->lists_subject; i++) {
        if (entity->hates[i]->id == inquiry->id) {
            other->lists_subject = true;
            other->entry = *entity->hates[i];
            other->place = i + 1;
        }
    }
}

static int by_id(const void *first, const void *second)
{
    RETURN_IF_DIFFERENT(((const acquaintance_t *)first)->id, ((const acquaintance_t *)second)->id);
    return 0;
}

static bool knows_everyone(const inquiry_t *inquiry)
{
    for (size_t i = 0; i < wanted_count(inquiry); i++) {
        if (!inquiry_other(inquiry, wanted_id(inquiry, i)))
            return false;
    }
    return true;
}

void inquiry_take(inquiry_t *inquiry, const agro_answer_t *answer)
{
    if (answer->first) {
        inquiry->found = false;
        inquiry->others.count = 0;
    }
    for (size_t i = 0; i < answer->entity_count; i++) {
        (answer->entities[i]->id == inquiry->id ? keep_subject : keep_other)(inquiry, answer->entities[i]);
        inquiry->entities_read++;
        inquiry->entries_read += answer->entities[i]->hates_count;
    }
    if (!answer->last)
        return;
    if (inquiry->others.count)
        qsort(inquiry->others.at, inquiry->others.count, sizeof *inquiry->others.at, by_id);
    inquiry->tick = MAX(answer->next_tick, 1) - 1;
    inquiry->complete = inquiry->questions >= DUMPS_PER_INQUIRY || knows_everyone(inquiry);
}

const acquaintance_t *inquiry_other(const inquiry_t *inquiry, uint64_t id)
{
    acquaintance_t wanted = {.id = id};
    if (!inquiry->others.count)
        return NULL;
    return bsearch(&wanted, inquiry->others.at, inquiry->others.count, sizeof wanted, by_id);
}

void inquiry_free(inquiry_t *inquiry)
{
    VEC_FREE(&inquiry->entries);
    VEC_FREE(&inquiry->hates);
    VEC_FREE(&inquiry->hated_by);
    VEC_FREE(&inquiry->abilities);
    VEC_FREE(&inquiry->redirects);
    VEC_FREE(&inquiry->others);
}
