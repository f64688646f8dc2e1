#include "common/ground/ground.h"

#include "common/base/number.h"
#include "common/base/random.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const shapes_t *shapes;
    polygon_t *polygons;
    corner_t *corners;
    VEC(bend_t) bends;
    uint32_t island_count;
    bool has_forks;
} draft_ground_t;

static void lay_out(draft_ground_t *draft)
{
    uint32_t first = 0;
    for (uint32_t polygon = 0; polygon < draft->shapes->outlines.count; polygon++) {
        uint8_t count = draft->shapes->outlines.at[polygon].corner_count;
        draft->polygons[polygon] = (polygon_t){first, GROUND_NONE, count, 0, false};
        for (uint32_t i = 0; i < count; i++)
            draft->corners[first + i] = (corner_t){.at = draft->shapes->corners.at[first + i],
                                                   .polygon = polygon,
                                                   .next = first + (i + 1) % count,
                                                   .previous = first + (i + count - 1) % count,
                                                   .twin = GROUND_NONE};
        first += count;
    }
}

static uint64_t hash_point(uint64_t seed, point_t point)
{
    return random_mix(random_mix(seed + ((uint64_t)(uint32_t)point.x << 32 | (uint32_t)point.y)) + (uint32_t)point.z);
}

/* In a hash table of 1 + corners: where the edge between these points is, or would go. */
static uint32_t *find_edge(const corner_t *corners, uint32_t *table, size_t size, point_t from, point_t to)
{
    for (size_t at = hash_point(hash_point(0, from), to) % size;; at = (at + 1) % size) {
        if (!table[at] ||
            (same_point(corners[table[at] - 1].at, from) && same_point(corners[corners[table[at] - 1].next].at, to)))
            return &table[at];
    }
}

static bool is_floor(const draft_ground_t *draft, uint32_t polygon)
{
    return draft->shapes->outlines.at[polygon].surface == SURFACE_FLOOR;
}

static bool refuse(char why[GROUND_WHY_BYTES], const corner_t *first, const corner_t *second, const char *fault)
{
    char x[NUMBER_TEXT_BYTES];
    char y[NUMBER_TEXT_BYTES];
    snprintf(why, GROUND_WHY_BYTES, "polygons %u and %u %s at %s %s", first->polygon, second->polygon, fault,
             number_print(x, second->at.x, 2), number_print(y, second->at.y, 2));
    return false;
}

static bool join_edges(draft_ground_t *draft, char why[GROUND_WHY_BYTES])
{
    corner_t *corners = draft->corners;
    size_t count = draft->shapes->corners.count;
    uint32_t *table = must_calloc(2 * count, sizeof *table);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *place = find_edge(corners, table, 2 * count, corners[i].at, corners[corners[i].next].at);
        if (*place) {
            refuse(why, &corners[*place - 1], &corners[i], "lie on top of each other");
            free(table);
            return false;
        }
        *place = i + 1;
    }
    for (uint32_t i = 0; i < count; i++) {
        corner_t *edge = &corners[i];
        edge->twin = *find_edge(corners, table, 2 * count, corners[edge->next].at, edge->at) - 1;
        edge->is_wall = edge->twin == GROUND_NONE || !is_floor(draft, edge->polygon) ||
                        !is_floor(draft, corners[edge->twin].polygon);
        if (!edge->is_wall)
            draft->polygons[edge->polygon].ways_out++;
    }
    free(table);
    return true;
}

static void find_dead_ends(draft_ground_t *draft)
{
    for (corner_t *edge = draft->corners; edge < draft->corners + draft->shapes->corners.count; edge++)
        edge->is_dead_end = !edge->is_wall && draft->polygons[draft->corners[edge->twin].polygon].ways_out == 1;
}

static void find_islands(draft_ground_t *draft)
{
    VEC(uint32_t) waiting = {0};
    for (uint32_t seed = 0; seed < draft->shapes->outlines.count; seed++) {
        if (!is_floor(draft, seed) || draft->polygons[seed].island != GROUND_NONE)
            continue;
        draft->polygons[seed].island = draft->island_count++;
        for (*VEC_ADD(&waiting) = seed; waiting.count;) {
            const polygon_t *polygon = &draft->polygons[waiting.at[--waiting.count]];
            for (uint32_t i = polygon->first_corner; i < polygon->first_corner + polygon->corner_count; i++) {
                uint32_t across = draft->corners[i].is_wall ? seed : draft->corners[draft->corners[i].twin].polygon;
                if (draft->polygons[across].island == GROUND_NONE) {
                    draft->polygons[across].island = polygon->island;
                    *VEC_ADD(&waiting) = across;
                }
            }
        }
    }
    VEC_FREE(&waiting);
}

/* Follows the floor round one point, from the wall that starts at `first` to the wall that ends there. */
static void note_if_bend(draft_ground_t *draft, uint32_t first)
{
    corner_t *corners = draft->corners;
    heading_t start = heading_to(corners[first].at, corners[corners[first].next].at);
    heading_t end = start;
    bool is_past_half = false;
    bool is_past_whole = false;
    for (uint32_t at = first; at != GROUND_NONE; at = corner_round(corners, at, true, false)) {
        bool was_at_half = cross(start, end) == 0 && dot(start, end) < 0;
        end = heading_to(corners[at].at, corners[corners[at].previous].at);
        is_past_whole |= (is_past_half || was_at_half) && cross(start, end) >= 0;
        is_past_half |= was_at_half || cross(start, end) < 0;
    }
    if (!is_past_half)
        return;
    draft->has_forks |= is_past_whole;
    *VEC_ADD(&draft->bends) = is_past_whole ? (bend_t){0} : (bend_t){{start, end}};
    for (uint32_t at = first; at != GROUND_NONE; at = corner_round(corners, at, true, false))
        corners[at].bend = draft->bends.count & (INT32_MAX >> 1);
}

/* Of the corners round one point, this holds for one in each full turn. */
static bool faces_east(const corner_t *corners, uint32_t corner)
{
    const corner_t *own = &corners[corner];
    return corners[own->next].at.y <= own->at.y && corners[own->previous].at.y > own->at.y;
}

/* Where the floor goes round a point more than once and meets no wall, it must pass through itself. */
static bool find_bends(draft_ground_t *draft, char why[GROUND_WHY_BYTES])
{
    const corner_t *corners = draft->corners;
    for (uint32_t i = 0; i < draft->shapes->corners.count; i++) {
        if (corners[i].is_wall)
            note_if_bend(draft, i);
    }
    for (uint32_t i = 0; i < draft->shapes->corners.count; i++) {
        if (corners[i].bend || !faces_east(corners, i))
            continue;
        uint32_t next = corner_round(corners, i, true, false);
        while (next != GROUND_NONE && !faces_east(corners, next))
            next = corner_round(corners, next, true, false);
        if (next != GROUND_NONE && next != i)
            return refuse(why, &corners[i], &corners[next], "are on a floor that passes through itself");
    }
    return true;
}

/* Returns the array's offset. */
static uint64_t reserve(ground_t *head, size_t count, size_t item_bytes)
{
    uint64_t offset = (head->bytes + 63) / 64 * 64;
    head->bytes = offset + count * item_bytes;
    return offset;
}

static void plant_trees(ground_t *ground, const shapes_t *shapes)
{
    bounds_t *items = must_calloc(MAX(ground->polygon_count, ground->triangle_count), sizeof *items);
    for (uint32_t i = 0; i < ground->polygon_count; i++)
        items[i] = bounds_of(shapes->corners.at + ground_polygons(ground)[i].first_corner,
                             shapes->outlines.at[i].corner_count);
    bounds_tree_build(items, ground->polygon_count, (bounds_node_t *)ground_polygon_tree(ground));
    for (uint32_t i = 0; i < ground->triangle_count; i++)
        items[i] = bounds_of(shapes->triangles.at[i].corners, 3);
    bounds_tree_build(items, ground->triangle_count, (bounds_node_t *)ground_triangle_tree(ground));
    ground->bounds = ground_polygon_tree(ground)->bounds;
    free(items);
}

/* Whether some edge of the first has all of the second on its outside, or on it. */
static bool is_beside(const corner_t *corners, const polygon_t *first, const polygon_t *second)
{
    for (uint32_t edge = first->first_corner; edge < first->first_corner + first->corner_count; edge++) {
        uint32_t i = 0;
        while (i < second->corner_count &&
               side_of(corners[edge].at, corners[corners[edge].next].at, corners[second->first_corner + i].at) <= 0)
            i++;
        if (i == second->corner_count)
            return true;
    }
    return false;
}

/* In a thicket of others it says no, rather than compare them all. */
static bool is_alone(const ground_t *ground, const bounds_node_t *leaf)
{
    enum { NODES_MAX = 1024 };
    const bounds_node_t *tree = ground_polygon_tree(ground);
    const polygon_t *own = &ground_polygons(ground)[leaf->item];
    for (uint32_t at = 0, seen = 0; at < tree->after; seen++) {
        const bounds_node_t *node = &tree[at];
        bool overlaps = node->bounds.min.x < leaf->bounds.max.x && node->bounds.max.x > leaf->bounds.min.x &&
                        node->bounds.min.y < leaf->bounds.max.y && node->bounds.max.y > leaf->bounds.min.y;
        at = overlaps ? at + 1 : node->after;
        const polygon_t *other = overlaps && node->item != NOT_A_LEAF ? &ground_polygons(ground)[node->item] : own;
        if (seen == NODES_MAX || (other != own && !is_beside(ground_corners(ground), own, other) &&
                                  !is_beside(ground_corners(ground), other, own)))
            return false;
    }
    return true;
}

static void find_those_alone(ground_t *ground)
{
    const bounds_node_t *tree = ground_polygon_tree(ground);
    for (uint32_t at = 0; at < tree->after; at++) {
        if (tree[at].item != NOT_A_LEAF)
            ((polygon_t *)ground_polygons(ground))[tree[at].item].is_alone = is_alone(ground, &tree[at]);
    }
}

static ground_t *finish(const draft_ground_t *draft)
{
    const shapes_t *shapes = draft->shapes;
    ground_t head = {.bytes = sizeof head,
                     .is_flat = shapes->is_flat,
                     .has_forks = draft->has_forks,
                     .polygon_count = (uint32_t)shapes->outlines.count,
                     .corner_count = (uint32_t)shapes->corners.count,
                     .bend_count = (uint32_t)draft->bends.count,
                     .triangle_count = (uint32_t)shapes->triangles.count,
                     .island_count = draft->island_count};
    for (uint32_t i = 0; i < head.polygon_count; i++)
        head.has_water |= draft->polygons[i].island == GROUND_NONE;
    head.polygons = reserve(&head, head.polygon_count, sizeof(polygon_t));
    head.corners = reserve(&head, head.corner_count, sizeof(corner_t));
    head.bends = reserve(&head, head.bend_count, sizeof(bend_t));
    head.triangles = reserve(&head, head.triangle_count, sizeof(triangle_t));
    head.polygon_tree = reserve(&head, bounds_tree_size(head.polygon_count), sizeof(bounds_node_t));
    head.triangle_tree = reserve(&head, bounds_tree_size(head.triangle_count), sizeof(bounds_node_t));

    char *block = must_calloc(head.bytes, 1);
    memcpy(block, &head, sizeof head);
    memcpy(block + head.polygons, draft->polygons, head.polygon_count * sizeof(polygon_t));
    memcpy(block + head.corners, draft->corners, head.corner_count * sizeof(corner_t));
    if (head.bend_count)
        memcpy(block + head.bends, draft->bends.at, head.bend_count * sizeof(bend_t));
    if (head.triangle_count)
        memcpy(block + head.triangles, shapes->triangles.at, head.triangle_count * sizeof(triangle_t));
    plant_trees((ground_t *)block, shapes);
    find_those_alone((ground_t *)block);
    return (ground_t *)block;
}

ground_t *ground_build(const shapes_t *shapes, char why[GROUND_WHY_BYTES])
{
    draft_ground_t draft = {.shapes = shapes,
                            .polygons = must_calloc(shapes->outlines.count, sizeof(polygon_t)),
                            .corners = must_calloc(shapes->corners.count, sizeof(corner_t))};
    ground_t *ground = NULL;
    lay_out(&draft);
    if (join_edges(&draft, why) && find_bends(&draft, why)) {
        find_dead_ends(&draft);
        find_islands(&draft);
        ground = finish(&draft);
    }
    free(draft.polygons);
    free(draft.corners);
    VEC_FREE(&draft.bends);
    return ground;
}
