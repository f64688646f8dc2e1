#include "zoneworker/census.h"

#include "common/shm/instance_table.h"

enum { LISTED_MAX = 256 };

/* The greater `score` comes first, and then the lower `key`, so that rows and zones decide nothing. */
typedef struct {
    uint64_t score, second_score, key;
    uint32_t item;
} candidate_t;

/* The best of any number. Once it is full it is a heap with the worst on top, so most cost one comparison. */
typedef struct {
    candidate_t at[LISTED_MAX];
    size_t count;
} shortlist_t;

typedef struct {
    instance_table_t *places; /* 1 + an instance's index */
    VEC(Agro__Occupancy) instances;
    shortlist_t busiest, largest, longest;
} tally_t;

static int best_first(const void *first, const void *second)
{
    const candidate_t *a = first;
    const candidate_t *b = second;
    RETURN_IF_DIFFERENT(b->score, a->score);
    RETURN_IF_DIFFERENT(b->second_score, a->second_score);
    RETURN_IF_DIFFERENT(a->key, b->key);
    return 0;
}

static int worst_first(const void *first, const void *second)
{
    return -best_first(first, second);
}

static void replace_worst(shortlist_t *list, candidate_t candidate)
{
    size_t place = 0;
    for (size_t child = 1; child < LISTED_MAX; child = 2 * place + 1) {
        child += child + 1 < LISTED_MAX && best_first(&list->at[child + 1], &list->at[child]) > 0;
        if (best_first(&list->at[child], &candidate) < 0)
            break;
        list->at[place] = list->at[child];
        place = child;
    }
    list->at[place] = candidate;
}

static inline void consider(shortlist_t *list, candidate_t candidate)
{
    if (list->count == LISTED_MAX) {
        if (best_first(&candidate, &list->at[0]) < 0)
            replace_worst(list, candidate);
        return;
    }
    list->at[list->count++] = candidate;
    if (list->count == LISTED_MAX)
        qsort(list->at, list->count, sizeof *list->at, worst_first);
}

static void close_shortlist(shortlist_t *list)
{
    qsort(list->at, list->count, sizeof *list->at, best_first);
}

/* Good until the next call. */
static Agro__Occupancy *occupancy_of(tally_t *tally, uint64_t instance)
{
    uint64_t place = instance_table_get(tally->places, instance);
    if (place)
        return &tally->instances.at[place - 1];
    Agro__Occupancy *added = VEC_ADD(&tally->instances);
    agro__occupancy__init(added);
    added->instance = instance;
    instance_table_set(&tally->places, instance, tally->instances.count);
    return added;
}

static uint32_t enemies_of(const entity_t *entity)
{
    return MAX(entity->hate_count, entity->hater_count);
}

static void count_rows(tally_t *tally, const tables_t *tables)
{
    Agro__Occupancy *here = NULL;
    for (row_t row = 0; row < tables->row_count; row++) {
        const entity_t *entity = tables_row(tables, row);
        if (!entity->id)
            continue;
        if (!here || here->instance != entity->instance)
            here = occupancy_of(tally, entity->instance);
        bool is_npc = !(entity->flags & IS_PLAYER);
        here->entities++;
        here->players += !is_npc;
        if (!(entity->flags & IS_IN_COMBAT))
            continue;
        here->in_combat++;
        consider(&tally->largest, (candidate_t){enemies_of(entity), is_npc, entity->id, row});
        if (is_npc && entity->hate_count)
            consider(&tally->longest, (candidate_t){TICK_NEVER - entity->since, enemies_of(entity), entity->id, row});
    }
}

/* Each of these two returns how many it has listed. */
static size_t list_instances(tally_t *tally, Agro__Occupancy *listed[LISTED_MAX])
{
    for (uint32_t i = 0; i < tally->instances.count; i++) {
        const Agro__Occupancy *each = &tally->instances.at[i];
        consider(&tally->busiest,
                 (candidate_t){each->in_combat, (uint64_t)each->players << 32 | each->entities, each->instance, i});
    }
    close_shortlist(&tally->busiest);
    for (size_t i = 0; i < tally->busiest.count; i++)
        listed[i] = &tally->instances.at[tally->busiest.at[i].item];
    return tally->busiest.count;
}

typedef struct {
    Agro__Fight fights[LISTED_MAX], *pointers[LISTED_MAX];
} fight_list_t;

static size_t list_fights(shortlist_t *best, const tables_t *tables, fight_list_t *list)
{
    close_shortlist(best);
    for (size_t i = 0; i < best->count; i++) {
        const entity_t *entity = tables_row(tables, best->at[i].item);
        Agro__Fight *fight = list->pointers[i] = &list->fights[i];
        agro__fight__init(fight);
        fight->id = entity->id;
        fight->template_name = (char *)entity_template(&tables->zone, entity)->name;
        fight->instance = entity->instance;
        fight->x = entity->position.x;
        fight->y = entity->position.y;
        fight->enemies = enemies_of(entity);
        fight->since = entity->hate_count ? entity->since : 0;
        fight->player = (entity->flags & IS_PLAYER) != 0;
    }
    return best->count;
}

void census_answer(const tables_t *tables, outbox_t *outbox)
{
    tally_t tally = {0};
    Agro__Occupancy *instances[LISTED_MAX];
    fight_list_t largest, longest;
    count_rows(&tally, tables);

    Agro__Census census = AGRO__CENSUS__INIT;
    census.instance_count = tally.instances.count;
    census.n_instances = list_instances(&tally, instances);
    census.instances = instances;
    census.n_largest = list_fights(&tally.largest, tables, &largest);
    census.largest = largest.pointers;
    census.n_longest = list_fights(&tally.longest, tables, &longest);
    census.longest = longest.pointers;
    Agro__Picture picture = AGRO__PICTURE__INIT;
    picture.census = &census;
    outbox_add_message(outbox, BUNDLE_ANSWER + ASK_SURVEY, &picture.base);
    free(tally.places);
    VEC_FREE(&tally.instances);
}
