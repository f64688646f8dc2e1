#include "coordinator/spawn_match.h"

#include "common/base/geometry.h"

/* Beyond this many on both sides, looking for the nearest would cost more than in proportion. */
enum { NEAREST_AMONG_MAX = 256 };

/* Rows that have no partner yet. One that gets a partner becomes NULL, until the list is closed up. */
typedef VEC(const spawn_row_t *) singles_t;

typedef struct {
    const spawn_row_t *old_rows, *new_rows;
    singles_t old, new;
    uint32_t *partners;
} matching_t;

typedef int likeness_t(const spawn_t *a, const spawn_t *b);

static int by_id(const spawn_t *a, const spawn_t *b)
{
    RETURN_IF_DIFFERENT(a->id, b->id);
    return 0;
}

static int by_place(const spawn_t *a, const spawn_t *b)
{
    RETURN_IF_DIFFERENT(a->instance, b->instance);
    RETURN_IF_DIFFERENT(a->position.x, b->position.x);
    RETURN_IF_DIFFERENT(a->position.y, b->position.y);
    RETURN_IF_DIFFERENT(a->position.z, b->position.z);
    return 0;
}

/* All but the position. */
static int by_kind(const spawn_t *a, const spawn_t *b)
{
    RETURN_IF_DIFFERENT(a->template, b->template);
    RETURN_IF_DIFFERENT(a->instance, b->instance);
    RETURN_IF_DIFFERENT(a->max_hp, b->max_hp);
    RETURN_IF_DIFFERENT(a->level, b->level);
    RETURN_IF_DIFFERENT(a->pack, b->pack);
    RETURN_IF_DIFFERENT(a->wander_radius, b->wander_radius);
    RETURN_IF_DIFFERENT(a->route, b->route);
    return 0;
}

static int by_place_and_template(const spawn_t *a, const spawn_t *b)
{
    int order = by_place(a, b);
    if (order)
        return order;
    RETURN_IF_DIFFERENT(a->template, b->template);
    return 0;
}

static int by_everything(const spawn_t *a, const spawn_t *b)
{
    int order = by_place(a, b);
    return order ? order : by_kind(a, b);
}

bool spawn_is_same(const spawn_t *a, const spawn_t *b)
{
    return by_everything(a, b) == 0;
}

/* Among equal rows, one that is on its way out comes last, and so is the last to find a partner. */
static int compare(const void *first, const void *second, void *likeness)
{
    const spawn_row_t *a = *(const spawn_row_t *const *)first;
    const spawn_row_t *b = *(const spawn_row_t *const *)second;
    int order = (*(likeness_t **)likeness)(&a->spawn, &b->spawn);
    if (!order)
        order = by_everything(&a->spawn, &b->spawn);
    if (order)
        return order;
    RETURN_IF_DIFFERENT(a->owes & OWES_RETIRE, b->owes & OWES_RETIRE);
    return by_id(&a->spawn, &b->spawn);
}

static void sort_both(matching_t *matching, likeness_t *likeness)
{
    if (!matching->old.count || !matching->new.count)
        return;
    qsort_r((void *)matching->old.at, matching->old.count, sizeof(void *), compare, (void *)&likeness);
    qsort_r((void *)matching->new.at, matching->new.count, sizeof(void *), compare, (void *)&likeness);
}

static void close_up(singles_t *singles, unsigned unless_owes)
{
    size_t kept = 0;
    for (size_t i = 0; i < singles->count; i++) {
        if (singles->at[i] && !(singles->at[i]->owes & unless_owes))
            singles->at[kept++] = singles->at[i];
    }
    singles->count = kept;
}

static void pair(matching_t *matching, const spawn_row_t **old, const spawn_row_t **new)
{
    matching->partners[*new - matching->new_rows] = (uint32_t)(*old - matching->old_rows);
    *old = *new = NULL;
}

/* Both lists must be in an order that keeps the alike together. */
static void pair_alike(matching_t *matching, likeness_t *likeness)
{
    for (size_t old = 0, new = 0; old < matching->old.count &&new < matching->new.count;) {
        int order = likeness(&matching->old.at[old]->spawn, &matching->new.at[new]->spawn);
        if (order == 0)
            pair(matching, &matching->old.at[old], &matching->new.at[new]);
        old += order <= 0;
        new += order >= 0;
    }
    close_up(&matching->old, 0);
    close_up(&matching->new, 0);
}

/* The old or the new rows of one kind, by rising x. */
typedef struct {
    const spawn_row_t **rows;
    point_t *places; /* also of those that have become NULL */
    size_t count;
} side_t;

static side_t make_side(const spawn_row_t **rows, size_t count)
{
    side_t side = {rows, must_calloc(count, sizeof(point_t)), count};
    for (size_t i = 0; i < count; i++)
        side.places[i] = rows[i]->spawn.position;
    return side;
}

static size_t first_from(const side_t *side, int32_t x)
{
    size_t low = 0;
    for (size_t high = side->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (side->places[middle].x < x)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The first of the nearest rows that are left. There must be one. */
static size_t nearest(point_t to, const side_t *side)
{
    size_t start = first_from(side, to.x);
    size_t best = 0;
    uint64_t least = UINT64_MAX;
    for (size_t i = start; i < side->count && squared((int64_t)side->places[i].x - to.x) < least; i++) {
        if (side->rows[i] && distance_squared(to, side->places[i]) < least) {
            least = distance_squared(to, side->places[i]);
            best = i;
        }
    }
    for (size_t i = start; i-- > 0 && squared((int64_t)side->places[i].x - to.x) <= least;) {
        if (side->rows[i] && distance_squared(to, side->places[i]) <= least) {
            least = distance_squared(to, side->places[i]);
            best = i;
        }
    }
    return best;
}

/* Two rows that are each other's nearest would also be paired by taking the shortest move first, then the shortest that
 * is left, and so on. A chain from a row to its nearest, and on to that one's, ends in two such. Its rows come from
 * each side in turn, starting with the smaller, and it takes at most three searches for each pair. */
static void pair_nearest(matching_t *matching, const side_t *old, const side_t *new)
{
    const side_t *sides[2] = {old->count <= new->count ? old : new, old->count <= new->count ? new : old};
    size_t chain[2 * NEAREST_AMONG_MAX];
    for (size_t first = 0; first < sides[0]->count; first++) {
        chain[0] = first;
        for (size_t length = sides[0]->rows[first] != NULL; length > 0;) {
            const side_t *own = sides[(length - 1) % 2];
            size_t last = chain[length - 1];
            size_t next = nearest(own->places[last], sides[length % 2]);
            if (length < 2 || next != chain[length - 2]) {
                chain[length++] = next;
                continue;
            }
            pair(matching, &old->rows[own == old ? last : next], &new->rows[own == old ? next : last]);
            length -= 2;
        }
    }
}

static void pair_one_kind(matching_t *matching, const spawn_row_t **old, size_t old_count, const spawn_row_t **new,
                          size_t new_count)
{
    size_t pairs = MIN(old_count, new_count);
    if (pairs == 0 || pairs > NEAREST_AMONG_MAX) {
        for (size_t i = 0; i < pairs; i++)
            pair(matching, &old[i], &new[i]);
        return;
    }
    side_t old_side = make_side(old, old_count);
    side_t new_side = make_side(new, new_count);
    pair_nearest(matching, &old_side, &new_side);
    free(old_side.places);
    free(new_side.places);
}

static size_t count_of_kind(const singles_t *singles, size_t first, const spawn_t *kind)
{
    size_t end = first;
    while (end < singles->count && by_kind(&singles->at[end]->spawn, kind) == 0)
        end++;
    return end - first;
}

/* A new row should not wait for the fight of an NPC that an earlier table has already given up. */
static void pair_moved(matching_t *matching)
{
    close_up(&matching->old, OWES_RETIRE);
    sort_both(matching, by_kind);
    for (size_t old = 0, new = 0; old < matching->old.count &&new < matching->new.count;) {
        const spawn_t *was = &matching->old.at[old]->spawn, *is = &matching->new.at[new]->spawn;
        const spawn_t *kind = by_kind(was, is) < 0 ? was : is;
        size_t old_count = count_of_kind(&matching->old, old, kind);
        size_t new_count = count_of_kind(&matching->new, new, kind);
        pair_one_kind(matching, matching->old.at + old, old_count, matching->new.at + new, new_count);
        old += old_count;
        new += new_count;
    }
}

static void choose_new(matching_t *matching, size_t count, bool with_own_id)
{
    matching->new.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (matching->new_rows[i].spawn.has_own_id == with_own_id)
            *VEC_ADD(&matching->new) = &matching->new_rows[i];
    }
}

uint32_t *spawn_match(const spawn_rows_t *old, const spawn_rows_t *new)
{
    matching_t matching = {old->at, new->at, .partners = must_calloc(new->count, sizeof(uint32_t))};
    for (size_t i = 0; i < new->count; i++)
        matching.partners[i] = NO_PARTNER;
    for (size_t i = 0; i < old->count; i++)
        *VEC_ADD(&matching.old) = &old->at[i];

    choose_new(&matching, new->count, true);
    sort_both(&matching, by_id);
    pair_alike(&matching, by_id);

    choose_new(&matching, new->count, false);
    sort_both(&matching, by_everything);
    pair_alike(&matching, by_everything);
    pair_alike(&matching, by_place_and_template);
    pair_alike(&matching, by_place);
    pair_moved(&matching);

    VEC_FREE(&matching.old);
    VEC_FREE(&matching.new);
    return matching.partners;
}
