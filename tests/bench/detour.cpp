/* A chase's path, by agro and by Detour, on one mesh and the same pairs of points 5 to 40 units apart. Recast makes the
 * mesh from a seeded town of houses. Prints the CPU time of each as JSON, and fails if agro's path is ever the longer.
 */
extern "C" {
#include "common/base/clock.h"
#include "common/base/random.h"
#include "common/ground/path.h"
}

#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <Recast.h>

#include <cstdio>
#include <vector>

namespace
{

constexpr int CELLS = 1000, CELL = 30 /* hundredths */, HOUSES = 420, CORNERS = 6, PAIRS = 20000,
              PATH_MAX_POLYGONS = 256;

struct pair_t {
    footing_t ends[2];
    float places[2][3];
    dtPolyRef polygons[2];
};

/* Houses are 3 to 12 units a side, at any angle. */
std::vector<bool> invent_town(random_t *random)
{
    std::vector<bool> is_house(CELLS * CELLS);
    for (int house = 0; house < HOUSES; house++) {
        int x = (int)random_below(random, CELLS);
        int y = (int)random_below(random, CELLS);
        double angle = random_below(random, 157) / 100.0;
        double width = 5 + random_below(random, 15);
        double depth = 5 + random_below(random, 15);
        for (int row = MAX(y - 30, 0); row < MIN(y + 30, CELLS); row++) {
            for (int column = MAX(x - 30, 0); column < MIN(x + 30, CELLS); column++) {
                if (fabs((column - x) * cos(angle) + (row - y) * sin(angle)) < width &&
                    fabs((row - y) * cos(angle) - (column - x) * sin(angle)) < depth)
                    is_house[(size_t)(row * CELLS + column)] = true;
            }
        }
    }
    return is_house;
}

bool bake(const std::vector<bool> &is_house, rcPolyMesh &mesh)
{
    const float low[] = {0, 0, 0};
    const float high[] = {CELLS * CELL / 100.0F, 10, CELLS * CELL / 100.0F};
    rcContext context(false);
    rcHeightfield field;
    rcCompactHeightfield compact;
    rcContourSet contours;
    bool is_made = rcCreateHeightfield(&context, field, CELLS, CELLS, low, high, CELL / 100.0F, 0.2F);
    for (int i = 0; is_made && i < CELLS * CELLS; i++)
        is_made = is_house[(size_t)i] || rcAddSpan(&context, field, i % CELLS, i / CELLS, 0, 1, RC_WALKABLE_AREA, 1);
    return is_made && rcBuildCompactHeightfield(&context, 10, 4, field, compact) &&
           rcErodeWalkableArea(&context, 2, compact) && rcBuildDistanceField(&context, compact) &&
           rcBuildRegions(&context, compact, 0, 64, 400) && rcBuildContours(&context, compact, 1.3F, 40, contours) &&
           rcBuildPolyMesh(&context, contours, CORNERS, mesh);
}

/* Polygons keep their numbers. Recast's go clockwise in x and z. */
ground_t *ground_from(const rcPolyMesh &mesh)
{
    std::vector<outline_t> outlines;
    std::vector<point_t> corners;
    for (int polygon = 0; polygon < mesh.npolys; polygon++) {
        outlines.push_back({0, SURFACE_FLOOR});
        for (int i = CORNERS; i-- > 0;) {
            int vertex = mesh.polys[2 * CORNERS * polygon + i];
            if (vertex == RC_MESH_NULL_IDX)
                continue;
            corners.push_back({mesh.verts[3 * vertex] * CELL, mesh.verts[3 * vertex + 2] * CELL, 0});
            outlines.back().corner_count++;
        }
    }
    char why[GROUND_WHY_BYTES];
    shapes_t shapes = {true, {outlines.data(), outlines.size(), 0}, {corners.data(), corners.size(), 0}, {}};
    ground_t *ground = shapes_check(&shapes, why) ? ground_build(&shapes, why) : nullptr;
    if (!ground)
        fprintf(stderr, "the mesh is no map: %s\n", why);
    return ground;
}

bool open_in_detour(const rcPolyMesh &mesh, dtNavMesh &navigation)
{
    std::vector<unsigned short> flags((size_t)mesh.npolys, 1);
    dtNavMeshCreateParams wanted = {};
    wanted.verts = mesh.verts;
    wanted.vertCount = mesh.nverts;
    wanted.polys = mesh.polys;
    wanted.polyAreas = mesh.areas;
    wanted.polyFlags = flags.data();
    wanted.polyCount = mesh.npolys;
    wanted.nvp = mesh.nvp;
    wanted.cs = mesh.cs;
    wanted.ch = mesh.ch;
    rcVcopy(wanted.bmin, mesh.bmin);
    rcVcopy(wanted.bmax, mesh.bmax);
    unsigned char *data = nullptr;
    int bytes = 0;
    return dtCreateNavMeshData(&wanted, &data, &bytes) &&
           dtStatusSucceed(navigation.init(data, bytes, DT_TILE_FREE_DATA));
}

std::vector<pair_t> invent_pairs(random_t *random, const ground_t *ground, const dtNavMesh &navigation)
{
    std::vector<pair_t> pairs;
    while (pairs.size() < PAIRS) {
        point_t from = {(int32_t)random_below(random, CELLS * CELL), (int32_t)random_below(random, CELLS * CELL), 0};
        point_t to = {from.x + (int32_t)random_below(random, 8000) - 4000,
                      from.y + (int32_t)random_below(random, 8000) - 4000, 0};
        pair_t pair = {{footing_under(ground, from), footing_under(ground, to)}, {}, {}};
        uint32_t island = footing_island(ground, pair.ends[0]);
        if (island == GROUND_NONE || island != footing_island(ground, pair.ends[1]) || within(from, to, 500) ||
            !within(from, to, 4000))
            continue;
        for (int i = 0; i < 2; i++) {
            pair.places[i][0] = (float)pair.ends[i].at.x / 100;
            pair.places[i][1] = 0.2F;
            pair.places[i][2] = (float)pair.ends[i].at.y / 100;
            pair.polygons[i] = navigation.getPolyRefBase(navigation.getTile(0)) | pair.ends[i].polygon;
        }
        pairs.push_back(pair);
    }
    return pairs;
}

double detour_length(const dtNavMeshQuery &query, const pair_t &pair)
{
    static const dtQueryFilter filter;
    dtPolyRef polygons[PATH_MAX_POLYGONS];
    float turns[3 * PATH_MAX_POLYGONS];
    int polygon_count = 0;
    int turn_count = 0;
    query.findPath(pair.polygons[0], pair.polygons[1], pair.places[0], pair.places[1], &filter, polygons,
                   &polygon_count, PATH_MAX_POLYGONS);
    query.findStraightPath(pair.places[0], pair.places[1], polygons, polygon_count, turns, nullptr, nullptr,
                           &turn_count, PATH_MAX_POLYGONS);
    double length = 0;
    for (int i = 1; i < turn_count; i++)
        length += rcVdist(&turns[3 * (i - 1)], &turns[3 * i]);
    return length;
}

} // namespace

int main()
{
    random_t random = {1};
    rcPolyMesh mesh;
    dtNavMesh navigation;
    dtNavMeshQuery query;
    ground_t *ground = bake(invent_town(&random), mesh) ? ground_from(mesh) : nullptr;
    if (!ground || !open_in_detour(mesh, navigation) || dtStatusFailed(query.init(&navigation, 2048)))
        return 1;
    std::vector<pair_t> pairs = invent_pairs(&random, ground, navigation);
    std::vector<double> lengths(PAIRS);
    path_t path = {};
    int64_t detour_ns = 0;
    int64_t ours_ns = 0;
    int bent = 0;
    int longer = 0;
    /* In turns, so that a slow spell falls on both. */
    for (size_t first = 0; first < PAIRS; first += PAIRS / 20) {
        int64_t start_ns = clock_thread_cpu_ns();
        for (size_t i = first; i < first + PAIRS / 20; i++)
            lengths[i] = detour_length(query, pairs[i]);
        int64_t middle_ns = clock_thread_cpu_ns();
        for (size_t i = first; i < first + PAIRS / 20; i++) {
            path_result_t result = path_find(ground, pairs[i].ends[0], pairs[i].ends[1], UINT64_MAX, &path);
            bent += path.turns.count > 1;
            longer += result != PATH_FOUND || (double)path.length / 100 > lengths[i] + 0.02;
        }
        ours_ns += clock_thread_cpu_ns() - middle_ns;
        detour_ns += middle_ns - start_ns;
    }
    printf("{\"polygons\": %d, \"bent_percent\": %d, \"ours_us\": %.3f, \"detour_us\": %.3f}\n", mesh.npolys,
           100 * bent / PAIRS, (double)ours_ns / 1000 / PAIRS, (double)detour_ns / 1000 / PAIRS);
    if (longer)
        fprintf(stderr, "%d of agro's paths were longer than Detour's\n", longer);
    path_free(&path);
    free(ground);
    return longer != 0;
}
