#include "zoneworker/index/area_index.h"

#include <string.h>

static uint64_t key_of(int32_t coordinate)
{
    return (uint64_t)((int64_t)coordinate - INT32_MIN);
}

static area_mark_t mark_of(uint64_t key, size_t area)
{
    return (area_mark_t){key, UINT64_C(1) << area % 64, area / 64};
}

static int compare_marks(const void *first, const void *second)
{
    const area_mark_t *a = first;
    const area_mark_t *b = second;
    RETURN_IF_DIFFERENT(a->key, b->key);
    RETURN_IF_DIFFERENT(a->word, b->word);
    return 0;
}

/* Also joins those with one key and word. */
static void sort_marks(area_marks_t *marks)
{
    if (marks->count)
        qsort(marks->at, marks->count, sizeof *marks->at, compare_marks);
    size_t kept = 0;
    for (size_t i = 0; i < marks->count; i++) {
        if (kept && compare_marks(&marks->at[kept - 1], &marks->at[i]) == 0)
            marks->at[kept - 1].bits |= marks->at[i].bits;
        else
            marks->at[kept++] = marks->at[i];
    }
    marks->count = kept;
}

static size_t count_up_to(const area_marks_t *marks, uint64_t key)
{
    size_t low = 0;
    for (size_t high = marks->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (marks->at[middle].key <= key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_span(area_axis_t *axis, size_t area, int32_t min, int32_t max)
{
    *VEC_ADD(&axis->edges) = mark_of(key_of(min), area);
    *VEC_ADD(&axis->edges) = mark_of(key_of(max) + 1, area);
}

static void finish_axis(area_axis_t *axis, const uint64_t *everywhere, size_t words)
{
    sort_marks(&axis->edges);
    uint64_t *set = axis->sets = must_calloc((axis->edges.count + 1) * words, sizeof *set);
    memcpy(set, everywhere, words * sizeof *set);
    for (size_t i = 0; i < axis->edges.count; i++, set += words) {
        memcpy(set + words, set, words * sizeof *set);
        set[words + axis->edges.at[i].word] ^= axis->edges.at[i].bits;
    }
}

void area_index_build(area_index_t *index, const area_list_t *list)
{
    if (index->version == list->version)
        return;
    area_index_free(index);
    index->version = list->version;
    index->words = (list->count + 63) / 64;
    uint64_t everywhere[AREA_WORDS_MAX] = {0};
    const uint64_t *instance = area_list_instances(list);
    for (size_t i = 0; i < list->count; i++) {
        const area_spec_t *area = &list->at[i];
        if (area->has_rectangle) {
            add_span(&index->x, i, area->min_x, area->max_x);
            add_span(&index->y, i, area->min_y, area->max_y);
        }
        everywhere[i / 64] |= (uint64_t)!area->has_rectangle << i % 64;
        index->in_any_instance[i / 64] |= (uint64_t)!area->instance_count << i % 64;
        for (uint32_t k = 0; k < area->instance_count; k++)
            *VEC_ADD(&index->instances) = mark_of(*instance++, i);
    }
    sort_marks(&index->instances);
    finish_axis(&index->x, everywhere, index->words);
    finish_axis(&index->y, everywhere, index->words);
}

void area_index_free(area_index_t *index)
{
    VEC_FREE(&index->x.edges);
    VEC_FREE(&index->y.edges);
    VEC_FREE(&index->instances);
    free(index->x.sets);
    free(index->y.sets);
    memset(index, 0, sizeof *index);
}

void area_index_find(const area_index_t *index, uint64_t instance, point_t position, uint64_t *set)
{
    const uint64_t *by_x = index->x.sets + count_up_to(&index->x.edges, key_of(position.x)) * index->words;
    const uint64_t *by_y = index->y.sets + count_up_to(&index->y.edges, key_of(position.y)) * index->words;
    for (size_t word = 0; word < index->words; word++)
        set[word] |= index->in_any_instance[word] & by_x[word] & by_y[word];
    for (size_t i = count_up_to(&index->instances, instance); i && index->instances.at[i - 1].key == instance; i--) {
        const area_mark_t *mark = &index->instances.at[i - 1];
        set[mark->word] |= mark->bits & by_x[mark->word] & by_y[mark->word];
    }
}
