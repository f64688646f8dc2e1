#include "zoneworker/ground_plot.h"

#include "zoneworker/index/terrain.h"

enum { CORNERS_PER_POLYGON = 8 /* on average, at most */ };

typedef struct {
    VEC(uint32_t) corner_counts, islands;
    VEC(point_t) corners;
    VEC(uint8_t) walls;
} plot_t;

_Static_assert(sizeof(point_t) == 3 * sizeof(int32_t), "points are sent as they lie");

static bool touches(const bounds_t *box, const survey_order_t *area)
{
    return box->min.x <= area->max_x && box->max.x >= area->min_x && box->min.y <= area->max_y &&
           box->max.y >= area->min_y;
}

static bool lies_within(const bounds_t *box, const survey_order_t *area)
{
    return box->min.x >= area->min_x && box->max.x <= area->max_x && box->min.y >= area->min_y &&
           box->max.y <= area->max_y;
}

/* It counts whole branches by their size, so that a view of all of a vast map costs next to nothing. */
static bool has_too_many(const ground_t *ground, const survey_order_t *area)
{
    const bounds_node_t *tree = ground_polygon_tree(ground);
    size_t count = 0;
    for (uint32_t at = 0; at < tree->after && count <= area->limit;) {
        const bounds_node_t *node = &tree[at];
        bool is_near = touches(&node->bounds, area);
        bool is_whole = is_near && (node->item != NOT_A_LEAF || lies_within(&node->bounds, area));
        count += is_whole ? (node->after - at + 1) / 2 : 0;
        at = is_near && !is_whole ? at + 1 : node->after;
    }
    return count > area->limit;
}

static void add_polygon(plot_t *plot, const ground_t *ground, const polygon_t *polygon)
{
    const corner_t *corners = ground_corners(ground) + polygon->first_corner;
    *VEC_ADD(&plot->corner_counts) = polygon->corner_count;
    *VEC_ADD(&plot->islands) = polygon->island == GROUND_NONE ? 0 : polygon->island + 1;
    for (unsigned i = 0; i < polygon->corner_count; i++) {
        *VEC_ADD(&plot->corners) = corners[i].at;
        *VEC_ADD(&plot->walls) = corners[i].is_wall;
    }
}

/* False if they have too many corners. */
static bool gather(plot_t *plot, const ground_t *ground, const survey_order_t *area)
{
    const bounds_node_t *tree = ground_polygon_tree(ground);
    for (uint32_t at = 0; at < tree->after;) {
        const bounds_node_t *node = &tree[at];
        bool is_near = touches(&node->bounds, area);
        if (is_near && node->item != NOT_A_LEAF)
            add_polygon(plot, ground, &ground_polygons(ground)[node->item]);
        if (plot->corners.count > (size_t)area->limit * CORNERS_PER_POLYGON)
            return false;
        at = is_near ? at + 1 : node->after;
    }
    return true;
}

static Agro__Ground describe(terrain_t terrain, const plot_t *plot)
{
    Agro__Ground out = AGRO__GROUND__INIT;
    out.map = (char *)terrain.map->name;
    out.flat = terrain.ground->is_flat;
    out.min_x = terrain.ground->bounds.min.x;
    out.min_y = terrain.ground->bounds.min.y;
    out.max_x = terrain.ground->bounds.max.x;
    out.max_y = terrain.ground->bounds.max.y;
    out.too_many = !plot;
    if (!plot)
        return out;
    out.n_corner_count = out.n_island = plot->islands.count;
    out.corner_count = plot->corner_counts.at;
    out.island = plot->islands.at;
    out.n_corners = 3 * plot->corners.count;
    out.corners = (int32_t *)plot->corners.at;
    out.walls = (ProtobufCBinaryData){plot->walls.count, plot->walls.at};
    return out;
}

void ground_plot_answer(const tables_t *tables, const survey_order_t *survey, outbox_t *outbox)
{
    terrain_t terrain = terrain_of(&tables->zone, survey->instance);
    if (!terrain.ground)
        return;
    plot_t plot = {0};
    bool fits = !has_too_many(terrain.ground, survey) && gather(&plot, terrain.ground, survey);
    Agro__Ground ground = describe(terrain, fits ? &plot : NULL);
    Agro__Picture picture = AGRO__PICTURE__INIT;
    picture.map_checksum = terrain.map->checksum;
    picture.ground = &ground;
    outbox_add_message(outbox, BUNDLE_ANSWER + ASK_SURVEY, &picture.base);
    VEC_FREE(&plot.corner_counts);
    VEC_FREE(&plot.islands);
    VEC_FREE(&plot.corners);
    VEC_FREE(&plot.walls);
}
