/* Recast's axes are our x, z and y. That mirrors the model, which only reverses the polygons. */
#include "tools/bake/recast.h"

extern "C" {
#define _Noreturn [[noreturn]]
#include "common/base/vec.h"
}

#include <Recast.h>
#include <RecastAlloc.h>

#include <algorithm>

struct recast_tile {
    recast_settings_t settings;
    rcContext context{false};
    rcHeightfield solid;
    rcCompactHeightfield floors;
    rcContourSet *outlines = nullptr;
    rcPolyMesh *mesh = nullptr;
};

/* Regions of fewer cells are merged with a neighbour. */
enum { SMALL_REGION_CELLS = 400 };

/* So no call of Recast's fails for want of memory. */
static void *allocate(size_t bytes, rcAllocHint)
{
    return must_realloc(nullptr, MAX(bytes, 1), 1);
}

recast_tile_t *recast_open(recast_settings_t settings)
{
    rcAllocSetCustom(allocate, free);
    auto *tile = new recast_tile;
    tile->settings = settings;
    int side = settings.side + 2 * settings.margin;
    const float min[] = {float(-settings.margin), 0, float(-settings.margin)};
    const float max[] = {float(side - settings.margin), RECAST_TOP, float(side - settings.margin)};
    rcCreateHeightfield(&tile->context, tile->solid, side, side, min, max, 1, 1);
    return tile;
}

void recast_close(recast_tile_t *tile)
{
    rcFreeContourSet(tile->outlines);
    rcFreePolyMesh(tile->mesh);
    delete tile;
}

void recast_add(recast_tile_t *tile, const float corners[3][3], bool is_walkable)
{
    float turned[3][3];
    for (int i = 0; i < 3; i++) {
        turned[i][0] = corners[i][0];
        turned[i][1] = corners[i][2];
        turned[i][2] = corners[i][1];
    }
    rcRasterizeTriangle(&tile->context, turned[0], turned[1], turned[2], is_walkable ? RC_WALKABLE_AREA : RC_NULL_AREA,
                        tile->solid, tile->settings.climb);
}

bool recast_find_floors(recast_tile_t *tile)
{
    const recast_settings_t &settings = tile->settings;
    rcCompactHeightfield &floors = tile->floors;
    rcFilterLowHangingWalkableObstacles(&tile->context, settings.climb, tile->solid);
    rcFilterLedgeSpans(&tile->context, settings.height, settings.climb, tile->solid);
    rcFilterWalkableLowHeightSpans(&tile->context, settings.height, tile->solid);
    for (int cell = 0; cell < tile->solid.width * tile->solid.height; cell++) {
        int count = 0;
        for (const rcSpan *span = tile->solid.spans[cell]; span; span = span->next)
            count += span->area != RC_NULL_AREA;
        if (count > RECAST_FLOORS_MAX)
            return false;
    }
    rcBuildCompactHeightfield(&tile->context, settings.height, settings.climb, tile->solid, floors);
    rcErodeWalkableArea(&tile->context, settings.radius, floors);
    return true;
}

static const rcCompactCell &cell_at(const recast_tile_t *tile, int x, int y)
{
    return tile->floors.cells[(y + tile->settings.margin) * tile->floors.width + x + tile->settings.margin];
}

static void paint(recast_tile_t *tile, const uint8_t *colours)
{
    int side = tile->settings.side;
    for (int at = 0; at < side * side; at++) {
        const rcCompactCell &cell = cell_at(tile, at % side, at / side);
        unsigned char *areas = tile->floors.areas + cell.index;
        std::replace_if(
            areas, areas + cell.count, [](unsigned char area) { return area != RC_NULL_AREA; }, colours[at]);
    }
}

/* Recast would drop some corners on the tile's border, by a step that can tear the mesh. */
static void keep_border_corners(rcContourSet &outlines)
{
    for (int i = 0; i < outlines.nconts; i++) {
        for (int corner = 0; corner < outlines.conts[i].nverts; corner++)
            outlines.conts[i].verts[4 * corner + 3] &= ~RC_BORDER_VERTEX;
    }
}

bool recast_outline(recast_tile_t *tile, const uint8_t *colours)
{
    rcContext *context = &tile->context;
    rcFreeContourSet(tile->outlines);
    rcFreePolyMesh(tile->mesh);
    tile->outlines = rcAllocContourSet();
    tile->mesh = rcAllocPolyMesh();
    paint(tile, colours);
    rcBuildDistanceField(context, tile->floors);
    /* With 0, as when a tile holds only a thin strip of floor, Recast would find no region at all. */
    tile->floors.maxDistance = MAX(tile->floors.maxDistance, 1);
    /* An outline may stray this far from the cells, which must not take it into a wall. */
    float stray = std::min(1.3F, float(tile->settings.radius));
    if (!rcBuildRegions(context, tile->floors, tile->settings.margin, 0, SMALL_REGION_CELLS) ||
        tile->floors.maxRegions >= RC_BORDER_REG ||
        !rcBuildContours(context, tile->floors, stray, 0, *tile->outlines, 0))
        return false;
    keep_border_corners(*tile->outlines);
    return rcBuildPolyMesh(context, *tile->outlines, RECAST_CORNERS_MAX, *tile->mesh);
}

unsigned recast_region_limit(const recast_tile_t *tile)
{
    return tile->floors.maxRegions + 1U;
}

void recast_add_region_areas(const recast_tile_t *tile, int64_t *areas)
{
    for (int i = 0; i < tile->outlines->nconts; i++) {
        const rcContour &outline = tile->outlines->conts[i];
        for (int corner = 0; corner < outline.nverts; corner++) {
            const int *from = outline.verts + 4 * corner;
            const int *to = outline.verts + 4 * ((corner + 1) % outline.nverts);
            areas[outline.reg] += to[0] * from[2] - from[0] * to[2];
        }
    }
}

bool recast_polygon(const recast_tile_t *tile, int index, recast_polygon_t *polygon)
{
    const rcPolyMesh &mesh = *tile->mesh;
    if (index >= mesh.npolys)
        return false;
    polygon->count = 0;
    polygon->region = mesh.regs[index];
    for (int i = mesh.nvp; i-- > 0;) {
        unsigned short corner = mesh.polys[2 * mesh.nvp * index + i];
        if (corner != RC_MESH_NULL_IDX)
            polygon->corners[polygon->count++] = {mesh.verts[3 * corner], mesh.verts[3 * corner + 2],
                                                  mesh.verts[3 * corner + 1]};
    }
    return true;
}

unsigned recast_spans(const recast_tile_t *tile, int x, int y, recast_span_t spans[RECAST_FLOORS_MAX])
{
    const rcCompactCell &cell = cell_at(tile, x, y);
    unsigned count = 0;
    for (unsigned i = cell.index; i < cell.index + unsigned(cell.count); i++) {
        const rcCompactSpan &own = tile->floors.spans[i];
        if (!own.reg || own.reg >= recast_region_limit(tile))
            continue;
        recast_span_t &span = spans[count++] = {own.y, own.y, own.y, own.reg, {}};
        for (int way = 0; way < 4; way++) {
            if (rcGetCon(own, way) == RC_NOT_CONNECTED)
                continue;
            const rcCompactCell &next = cell_at(tile, x + rcGetDirOffsetX(way), y + rcGetDirOffsetY(way));
            const rcCompactSpan &other = tile->floors.spans[next.index + rcGetCon(own, way)];
            int height = other.y;
            span.beside[way] = other.reg;
            span.lowest = std::min(span.lowest, height);
            span.highest = std::max(span.highest, height);
        }
    }
    return count;
}
