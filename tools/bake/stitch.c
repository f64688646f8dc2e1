#include "tools/bake/stitch.h"

#include "common/ground/bounds.h"
#include "common/ground/plane.h"

typedef struct {
    point_t from, to;
    uint32_t patch;
} edge_t;

/* Sorted by their ends, and then by patch. */
typedef VEC(edge_t) edges_t;

/* Finds which of some points are in a box. */
typedef struct {
    bounds_node_t *tree;
    size_t nodes;
    VEC(uint32_t) found;
} finder_t;

/* A corner that an edge is to get. */
typedef struct {
    int64_t along;
    point_t at;
} stop_t;

typedef VEC(stop_t) stops_t;

static finder_t finder_of(const point_t *points, size_t count)
{
    bounds_t *boxes = must_calloc(count + 1, sizeof *boxes);
    for (size_t i = 0; i < count; i++)
        boxes[i] = (bounds_t){points[i], points[i]};
    finder_t finder = {must_calloc(2 * count + 1, sizeof *finder.tree), bounds_tree_size(count), {0}};
    bounds_tree_build(boxes, count, finder.tree);
    free(boxes);
    return finder;
}

static void finder_free(finder_t *finder)
{
    free(finder->tree);
    VEC_FREE(&finder->found);
}

static void find_near(finder_t *finder, bounds_t box, stitch_slack_t slack)
{
    finder->found.count = 0;
    for (size_t at = 0; at < finder->nodes;) {
        const bounds_node_t *node = &finder->tree[at];
        bool is_near = node->bounds.min.x <= box.max.x + slack.level && node->bounds.max.x >= box.min.x - slack.level &&
                       node->bounds.min.y <= box.max.y + slack.level && node->bounds.max.y >= box.min.y - slack.level &&
                       node->bounds.min.z <= box.max.z + slack.height && node->bounds.max.z >= box.min.z - slack.height;
        at = is_near ? at + 1 : node->after;
        if (is_near && node->item != NOT_A_LEAF)
            *VEC_ADD(&finder->found) = (uint32_t)node->item;
    }
}

/* Each corner that has not moved draws those near it to itself, so none moves further than the slack. */
static void weld(patches_t *patches, stitch_slack_t slack)
{
    point_t *corners = patches->corners.at;
    finder_t finder = finder_of(corners, patches->corners.count);
    bool *is_welded = must_calloc(patches->corners.count + 1, sizeof *is_welded);
    for (size_t i = 0; i < patches->corners.count; i++) {
        if (is_welded[i])
            continue;
        find_near(&finder, (bounds_t){corners[i], corners[i]}, slack);
        for (size_t each = 0; each < finder.found.count; each++) {
            uint32_t near = finder.found.at[each];
            if (!is_welded[near])
                corners[near] = corners[i];
            is_welded[near] = true;
        }
    }
    free(is_welded);
    finder_free(&finder);
}

/* It is no thicker than the slack, so its neighbours can close the gap if it goes. */
static bool is_sliver(const point_t *corners, size_t count, stitch_slack_t slack)
{
    bounds_t box = bounds_of(corners, count);
    box.max.z = box.min.z;
    return llabs(twice_area_of(corners, count)) <= slack.level * distance_between(box.min, box.max);
}

static void replace(patches_t *patches, patches_t *others)
{
    patches_free(patches);
    *patches = *others;
}

/* A sliver that faces against the rest was turned over by rounding, and goes. */
static void face_upward(patches_t *patches, stitch_slack_t slack)
{
    double total = 0;
    for (const patch_t *patch = patches->list.at; patch < patches->list.at + patches->list.count; patch++)
        total += (double)twice_area_of(patches->corners.at + patch->first_corner, patch->corner_count);
    patches_t faced = {0};
    for (const patch_t *patch = patches->list.at; patch < patches->list.at + patches->list.count; patch++) {
        point_t *corners = patches->corners.at + patch->first_corner;
        int64_t area = twice_area_of(corners, patch->corner_count);
        if (!area || ((area < 0) != (total < 0) && is_sliver(corners, patch->corner_count, slack)))
            continue;
        for (size_t i = 0, other = patch->corner_count - 1; area < 0 && i < other; i++, other--) {
            point_t corner = corners[i];
            corners[i] = corners[other];
            corners[other] = corner;
        }
        patches_add(&faced, corners, patch->corner_count, patch->cells);
    }
    replace(patches, &faced);
}

static int by_place(const void *first, const void *second)
{
    const point_t *a = first;
    const point_t *b = second;
    RETURN_IF_DIFFERENT(a->x, b->x);
    RETURN_IF_DIFFERENT(a->y, b->y);
    RETURN_IF_DIFFERENT(a->z, b->z);
    return 0;
}

static int by_ends(const void *first, const void *second)
{
    const edge_t *a = first;
    const edge_t *b = second;
    int order = by_place(&a->from, &b->from);
    return order ? order : by_place(&a->to, &b->to);
}

static int by_ends_and_patch(const void *first, const void *second)
{
    int order = by_ends(first, second);
    RETURN_IF_DIFFERENT(order, 0);
    RETURN_IF_DIFFERENT(((const edge_t *)first)->patch, ((const edge_t *)second)->patch);
    return 0;
}

static edges_t edges_of(const patches_t *patches)
{
    edges_t edges = {0};
    for (uint32_t patch = 0; patch < patches->list.count; patch++) {
        const point_t *corners = patches->corners.at + patches->list.at[patch].first_corner;
        size_t count = patches->list.at[patch].corner_count;
        for (size_t i = 0; i < count; i++)
            *VEC_ADD(&edges) = (edge_t){corners[i], corners[(i + 1) % count], patch};
    }
    if (edges.count)
        qsort(edges.at, edges.count, sizeof *edges.at, by_ends_and_patch);
    return edges;
}

static bool is_open(const edges_t *edges, point_t from, point_t to)
{
    return !edges->count || !bsearch(&(edge_t){to, from, 0}, edges->at, edges->count, sizeof *edges->at, by_ends);
}

/* Of those that have one edge in the same direction, the first stays. Returns how many went. */
static size_t drop_doubles(patches_t *patches)
{
    edges_t edges = edges_of(patches);
    bool *is_double = must_calloc(patches->list.count + 1, sizeof *is_double);
    for (size_t i = 1; i < edges.count; i++)
        is_double[edges.at[i].patch] |= by_ends(&edges.at[i - 1], &edges.at[i]) == 0;
    size_t dropped = patches_drop(patches, is_double);
    free(is_double);
    VEC_FREE(&edges);
    return dropped;
}

/* A corner that is near one side of a sliver is near the other too, so one with an open edge cannot be mended. */
static void drop_open_slivers(patches_t *patches, stitch_slack_t slack)
{
    edges_t edges = edges_of(patches);
    bool *is_dropped = must_calloc(patches->list.count + 1, sizeof *is_dropped);
    for (size_t i = 0; i < edges.count; i++) {
        edge_t edge = edges.at[i];
        patch_t patch = patches->list.at[edge.patch];
        is_dropped[edge.patch] |= is_sliver(patches->corners.at + patch.first_corner, patch.corner_count, slack) &&
                                  is_open(&edges, edge.from, edge.to);
    }
    patches_drop(patches, is_dropped);
    free(is_dropped);
    VEC_FREE(&edges);
}

static int by_along(const void *first, const void *second)
{
    const stop_t *a = first;
    const stop_t *b = second;
    RETURN_IF_DIFFERENT(a->along, b->along);
    return by_place(&a->at, &b->at);
}

static void offer_stop(stops_t *stops, edge_t edge, point_t point, stitch_slack_t slack)
{
    heading_t way = heading_to(edge.from, edge.to);
    int64_t along = dot(way, heading_to(edge.from, point));
    if (along <= 0 || along >= dot(way, way) ||
        llabs(side_of(edge.from, edge.to, point)) > slack.level * root_of((uint64_t)dot(way, way)))
        return;
    int32_t height = edge.from.z + part_of(edge.to.z - edge.from.z, along, dot(way, way));
    if (abs(point.z - height) <= slack.height)
        *VEC_ADD(stops) = (stop_t){along, point};
}

static bool is_among(const point_t *corners, size_t count, point_t point)
{
    for (size_t i = 0; i < count; i++) {
        if (same_point(corners[i], point))
            return true;
    }
    return false;
}

/* Gives each open edge the ends of the others that lie along it. */
static void mend_junctions(patches_t *patches, stitch_slack_t slack)
{
    edges_t edges = edges_of(patches);
    VEC(point_t) ends = {0};
    for (size_t i = 0; i < edges.count; i++) {
        if (is_open(&edges, edges.at[i].from, edges.at[i].to))
            *VEC_ADD(&ends) = edges.at[i].from;
    }
    finder_t finder = finder_of(ends.at, ends.count);
    patches_t mended = {0};
    stops_t stops = {0};
    VEC(point_t) outline = {0};
    for (const patch_t *patch = patches->list.at; patch < patches->list.at + patches->list.count; patch++) {
        const point_t *corners = patches->corners.at + patch->first_corner;
        outline.count = 0;
        for (size_t i = 0; i < patch->corner_count; i++) {
            edge_t edge = {corners[i], corners[(i + 1) % patch->corner_count], 0};
            *VEC_ADD(&outline) = edge.from;
            if (!is_open(&edges, edge.from, edge.to))
                continue;
            find_near(&finder, bounds_of((point_t[]){edge.from, edge.to}, 2), slack);
            stops.count = 0;
            for (size_t each = 0; each < finder.found.count; each++) {
                if (!is_among(corners, patch->corner_count, ends.at[finder.found.at[each]]))
                    offer_stop(&stops, edge, ends.at[finder.found.at[each]], slack);
            }
            if (stops.count)
                qsort(stops.at, stops.count, sizeof *stops.at, by_along);
            for (size_t each = 0; each < stops.count; each++) {
                if (!each || stops.at[each].along != stops.at[each - 1].along)
                    *VEC_ADD(&outline) = stops.at[each].at;
            }
        }
        patches_add_convex(&mended, outline.at, outline.count, patch->cells);
    }
    replace(patches, &mended);
    finder_free(&finder);
    VEC_FREE(&outline);
    VEC_FREE(&stops);
    VEC_FREE(&ends);
    VEC_FREE(&edges);
}

size_t stitch(patches_t *patches, stitch_slack_t slack)
{
    weld(patches, slack);
    face_upward(patches, slack);
    drop_open_slivers(patches, slack);
    size_t dropped = drop_doubles(patches);
    mend_junctions(patches, slack);
    return dropped + drop_doubles(patches);
}
