#include "coordinator/clients/watched_areas.h"

#include <string.h>
#include <xxhash.h>

void watched_areas_free(watched_areas_t *areas)
{
    for (size_t i = 0; i < areas->all.count; i++)
        free(areas->all.at[i].instances);
    VEC_FREE(&areas->all);
    free(areas->list);
}

static int compare_instances(const void *first, const void *second)
{
    RETURN_IF_DIFFERENT(*(const uint64_t *)first, *(const uint64_t *)second);
    return 0;
}

static size_t instance_bytes(const watched_area_t *area)
{
    return area->spec.instance_count * sizeof *area->instances;
}

static watched_area_t area_from(const Agro__Area *message)
{
    watched_area_t area = {.instances = must_calloc(message->n_instances + 1, sizeof *area.instances)};
    if (message->has_rectangle)
        area.spec = (area_spec_t){0, 0, true, message->min_x, message->min_y, message->max_x, message->max_y};
    for (size_t i = 0; i < message->n_instances; i++)
        area.instances[area.spec.instance_count++] = message->instances[i];
    qsort(area.instances, area.spec.instance_count, sizeof *area.instances, compare_instances);
    area.hash = XXH3_64bits_withSeed(area.instances, instance_bytes(&area), XXH3_64bits(&area.spec, sizeof area.spec));
    return area;
}

static bool is_same(const watched_area_t *known, const watched_area_t *asked)
{
    area_spec_t spec = known->spec;
    spec.serial = asked->spec.serial;
    return known->hash == asked->hash && memcmp(&spec, &asked->spec, sizeof spec) == 0 &&
           memcmp(known->instances, asked->instances, instance_bytes(known)) == 0;
}

/* Clients hold at most half of them. */
static void drop_least_needed(watched_areas_t *areas)
{
    watched_area_t *end = areas->all.at + areas->all.count;
    watched_area_t *least = areas->all.at;
    for (watched_area_t *area = least; area < end; area++)
        if (!area->holders && (least->holders || area->kept_until_ns < least->kept_until_ns))
            least = area;
    free(least->instances);
    memmove(least, least + 1, (size_t)(end - least - 1) * sizeof *least);
    areas->all.count--;
}

const watched_area_t *watched_areas_hold(watched_areas_t *areas, const Agro__Area *message, tick_t tick)
{
    if (!message || (!message->n_instances && !message->has_rectangle))
        return NULL;
    watched_area_t asked = area_from(message);
    for (size_t i = 0; i < areas->all.count; i++) {
        if (is_same(&areas->all.at[i], &asked)) {
            free(asked.instances);
            areas->all.at[i].holders++;
            return &areas->all.at[i];
        }
    }
    if (areas->all.count == AREAS_MAX)
        drop_least_needed(areas);
    asked.spec.serial = ++areas->last_serial;
    asked.from = tick;
    asked.holders = 1;
    areas->has_changed = true;
    watched_area_t *added = VEC_ADD(&areas->all);
    *added = asked;
    return added;
}

void watched_areas_release(watched_areas_t *areas, uint64_t serial, int64_t kept_until_ns)
{
    for (size_t i = 0; serial && i < areas->all.count; i++) {
        watched_area_t *area = &areas->all.at[i];
        if (area->spec.serial == serial) {
            area->holders--;
            area->kept_until_ns = MAX(area->kept_until_ns, kept_until_ns);
        }
    }
}

void watched_areas_release_all(watched_areas_t *areas, int64_t kept_until_ns)
{
    for (size_t i = 0; i < areas->all.count; i++) {
        areas->all.at[i].holders = 0;
        areas->all.at[i].kept_until_ns = kept_until_ns;
    }
}

static void make_list(watched_areas_t *areas)
{
    size_t count = areas->all.count;
    areas->list_bytes = sizeof(area_list_t) + count * sizeof(area_spec_t);
    for (size_t i = 0; i < count; i++)
        areas->list_bytes += instance_bytes(&areas->all.at[i]);
    area_list_t *list = areas->list = must_realloc(areas->list, areas->list_bytes, 1);
    list->version = ++areas->version;
    list->count = count;
    uint8_t *instances = (uint8_t *)(list->at + count);
    for (size_t i = 0; i < count; i++) {
        list->at[i] = areas->all.at[i].spec;
        instances = mempcpy(instances, areas->all.at[i].instances, instance_bytes(&areas->all.at[i]));
    }
    areas->has_changed = false;
}

frame_t watched_areas_list(watched_areas_t *areas, int64_t now_ns)
{
    size_t kept = 0;
    for (size_t i = 0; i < areas->all.count; i++) {
        watched_area_t area = areas->all.at[i];
        if (area.holders || area.kept_until_ns > now_ns)
            areas->all.at[kept++] = area;
        else
            free(area.instances);
    }
    areas->has_changed |= kept != areas->all.count;
    areas->all.count = kept;
    if (areas->has_changed)
        make_list(areas);
    return kept ? (frame_t){(const uint8_t *)areas->list, areas->list_bytes} : (frame_t){0};
}
