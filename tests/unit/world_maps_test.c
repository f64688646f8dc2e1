#include "common/ground/map_file.h"
#include "common/model/geography.h"
#include "tests/support/unit.h"
#include "tests/support/worldfiles.h"

#include <string.h>
#include <unistd.h>

#define GRID "####\n#.~#\n#..#\n"
#define MAP "[map.a]\nfile = grid.map\n"
#define TABLE "[world]\nspawns = spawns.csv\n"

static loading_t load(const char *ini, const char *grid, const char *table)
{
    worldfiles_write("grid.map", grid, strlen(grid));
    loading_t loading = worldfiles_load(ini, table);
    unlink("grid.map");
    return loading;
}

static loading_t must_load(const char *ini, const char *grid, const char *table)
{
    loading_t loading = load(ini, grid, table);
    if (!loading.loaded)
        fail_msg("%s\n%s\ngave: %s", ini, grid, loading.messages);
    return loading;
}

static settings_t *settings_from(const char *ini, const char *grid, const char *table)
{
    loading_t loading = must_load(ini, grid, table);
    settings_t *settings = loading.world.settings;
    loading.world.settings = NULL;
    worldfiles_free(&loading);
    return settings;
}

static void expect_refusal(const char *ini, const char *grid, const char *table, const char *message)
{
    loading_t loading = load(ini, grid, table);
    worldfiles_expect_message(&loading, message);
    assert_false(loading.loaded);
    worldfiles_free(&loading);
}

static void a_route_may_be_written_over_several_lines(void **state)
{
    (void)state;
    static const char *const spellings[] = {
        "[Route.Gate]\nPoints = 0 0,\n  10 -2.5 WAIT = 2, ; the door\n\n  1 2 3,\n",
        "[route.gate]\npoints =\n0 0\n10\t-2.5 0 wait=2\n+1 2 3\n",
        "[route.gate]\npoints = \"0 0,\"\npoints = 10 -2.5 wait=1.99,1 2 3\n",
    };
    settings_t *plain = settings_from("[route.gate]\npoints = 0 0, 10 -2.5 wait=2, 1 2 3", "", NULL);
    const route_point_t points[] = {{{0, 0, 0}, 0}, {{1000, -250, 0}, 40}, {{100, 200, 300}, 0}};
    assert_int_equal(plain->route_point_count, COUNT_OF(points));
    assert_memory_equal(settings_route_points(plain), points, sizeof points);
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        assert_same_then_free(plain, settings_from(spellings[i], "", NULL));

    static const override_t overrides[] = {{"a.agro", 1, "route.gate", "points", "0 0, 10 -2.5 wait=2,"},
                                           {"a.agro", 2, "route.gate", "points", "1 2 3"}};
    static const char replaced[] = "[route.gate]\npoints = 7 7,";
    worldfiles_write("world.ini", replaced, strlen(replaced));
    loading_t loading = worldfiles_request((worldfile_request_t){"world.ini", overrides, .override_count = 2});
    assert_memory_equal(loading.world.settings, plain, settings_bytes(plain));
    worldfiles_free(&loading);
    free(plain);
}

static void a_route_is_inherited_until_none_ends_it(void **state)
{
    (void)state;
    settings_t *settings = settings_from("[template.a]\nroute = South Gate\n[template.b]\nbase = a\n"
                                         "[template.c]\nbase = b\nroute = None\n"
                                         "[route.north]\npoints = 0 0\n[route.south_gate]\npoints = 1 1",
                                         "", NULL);
    const uint32_t routes[] = {0, 0, 2, 2, 0};
    for (size_t i = 0; i < COUNT_OF(routes); i++)
        assert_int_equal(settings->templates[i].route, routes[i]);
    free(settings);
}

static void mistakes_in_sections_are_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"[route.a]", "world.ini:1: the route 'a' has no points"},
        {"[route.a]\npoints = ,", "world.ini:1: the route 'a' has no points"},
        {"[route.None]", "'none' cannot name a route"},
        {"[route.a]\npoints = 1,5 2,5", "world.ini:2: the point '1' has no y"},
        {"[route.a]\npoints = 0 0,\n1 1 2 2", "world.ini:3: the point '1 1 2 2' goes on after its z"},
        {"[route.a]\npoints = 0 0; 1 1", "y '0;' is not a number"},
        {"[route.a]\npoints = 0 0 wait 2", "has no = after wait"},
        {"[route.a]\npoints = 0 0 wait=-1", "wait '-1' is out of range"},
        {"[route.a]\npoints = 0 1e9", "y '1e9' is out of range"},
        {"[route.a]\npoints = 0 0\n[route.a]\npoints = 1 1", "world.ini:4: the key 'points' is repeated"},
        {"[route.gate]\npoints = 0 0\n[template.a]\nroute = gatr",
         "world.ini:4: unknown route 'gatr' (did you mean 'gate'?)"},
        {"[template.a]\npoints = 0 0", "it belongs in [route.NAME]"},
        {"[map.a]", "world.ini:1: the map 'a' has no file"},
        {"[map.a]\nfile = gone.map", "world.ini:2: cannot read the map 'gone.map'"},
        {MAP "cell = 0", "cell '0' is out of range"},
        {MAP "instance = -1", "instance '-1' is not an instance's number"},
        {MAP "instance = 0\n[map.b]\nfile = grid.map\ninstance = 0", "world.ini:6: instance 0 already has the map 'a'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_refusal(cases[i][0], GRID, NULL, cases[i][1]);
}

static void every_way_of_saving_a_grid_gives_the_same_map(void **state)
{
    (void)state;
    static const char *const grids[] = {
        "\xef\xbb\xbf####\r\n#.~#\r\n#..#",
        "\n  #### \n\n  #.~#\t\n  #..#\n\n\n",
        "type octile\nheight 3\nwidth 4\nmap\n@OT@\n@GW@\n@S.@\n",
        "Type octile\rWidth  4\rHeight 3\rMap\r####\r#.~#\r#..#\r",
    };
    settings_t *plain = settings_from(MAP, GRID, NULL);
    for (size_t i = 0; i < COUNT_OF(grids); i++)
        assert_same_then_free(plain, settings_from(MAP, grids[i], NULL));
    free(plain);
}

static void mistakes_in_a_grid_are_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "grid.map: the grid has no floor"},
        {"#~\n", "grid.map: the grid has no floor"},
        {"\n...\n..\n", "grid.map:3: the row has 2 cells, but the one on line 2 has 3"},
        {"...\n.\u2026\n", "grid.map:2: unknown character '\u2026' in column 2"},
        {"...\n. .\n", "grid.map:2: unknown character ' ' in column 2"},
        {"...\n ...\n", "grid.map:2: the row is not indented as the one on line 1 is"},
        {"type octile\nheight 2\nwidth 2\nmap\n..\n", "the grid has 1 rows, but the header's height is 2"},
        {"type octile\nheight 1\nwidth 3\nmap\n..\n", "grid.map:5: the row has 2 cells, but the header's width is 3"},
        {"type octile\nheight 1\nwidth x\nmap\n..\n", "grid.map:3: the header goes wrong at 'width x'"},
        {"agro-map\n", "grid.map: cannot use the map: it is damaged"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_refusal(MAP, cases[i][0], NULL, cases[i][1]);
    char wide[700] = {0};
    expect_refusal(MAP "cell = 1000", memset(wide, '.', 672), NULL, "more than 671088 units across");
}

static void a_grid_and_its_packed_file_are_one_map(void **state)
{
    (void)state;
    loading_t grid = must_load(MAP "cell = 2.5", GRID, NULL);
    const map_file_t *packed = grid.world.map_files;
    shapes_t shapes;
    char why[GROUND_WHY_BYTES];
    assert_true(map_file_unpack(packed->file, packed->bytes, &shapes, why));
    bounds_t bounds = bounds_of(shapes.corners.at, shapes.corners.count);
    assert_memory_equal(&bounds, (&(bounds_t){{250, 250, 0}, {750, 750, 0}}), sizeof bounds);
    assert_memory_equal(&packed->checksum, packed->file + packed->bytes - sizeof(uint64_t), sizeof(uint64_t));
    shapes_free(&shapes);

    worldfiles_write("baked", packed->file, packed->bytes);
    loading_t all = must_load(MAP "cell = 2.5\n[map.b]\nfile = baked\n[map.c]\nfile = grid.map", GRID, NULL);
    unlink("baked");
    const map_t *maps = settings_maps(all.world.settings);
    assert_int_equal(all.world.map_file_count, 2);
    assert_true(maps[0].checksum == packed->checksum && maps[1].checksum == packed->checksum);
    assert_int_equal(maps[2].checksum, all.world.map_files[1].checksum);
    worldfiles_free(&all);
    worldfiles_free(&grid);
}

static void a_table_gives_routes_and_wandering(void **state)
{
    (void)state;
    loading_t loading = must_load(TABLE "[route.north_gate]\npoints = 0 0\n[route.12]\npoints = 1 1", "",
                                  "template;x;y;Wander Radius;Route\nnpc;0;0;;\nnpc;0;0;2,5;North-Gate\n"
                                  "npc;0;0;0;none\nnpc;0;0;;12.0\n");
    const int32_t expected[][2] = {{-1, -1}, {250, 1}, {0, 0}, {-1, 2}};
    assert_string_equal(loading.messages, "");
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_int_equal(loading.world.spawns[i].wander_radius, expected[i][0]);
        assert_int_equal(loading.world.spawns[i].route, expected[i][1]);
    }
    worldfiles_free(&loading);
    expect_refusal(TABLE "[route.gate]\npoints = 0 0", "", "template,x,y,route\nnpc,0,0,gat\n",
                   "spawns.csv:2: unknown route 'gat' (did you mean 'gate'?)");
}

static void a_table_that_uses_those_headings_for_something_else_still_loads(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"route,template,x,y\n#66,npc,1.200,0\n", "the column 'route' is ignored, since the world has no [route.NAME]"},
        {"wander_radius,template,x,y\n#far,npc,1.200,0\n", "so the template's is used"},
        {"template,x,y,wander_radius\nnpc,1.200,0,\"-0,5\"\n", "so the template's is used"},
        {"template,x,y,wander_radius,WanderRadius\nnpc,1.200,0,1,2\n", "both give wander_radius, and are ignored"},
        {"template,x,y,wander_radius\ntemplate,x,y,note\nnpc,1.200,0,5\n", "is ignored from here on"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        loading_t loading = must_load(TABLE, "", cases[i][0]);
        const spawn_t *spawn = loading.world.spawns;
        worldfiles_expect_message(&loading, cases[i][1]);
        assert_int_equal(loading.world.spawn_count, 1);
        assert_true(spawn->position.x == 120 && spawn->wander_radius == -1 && spawn->route == -1);
        worldfiles_free(&loading);
    }
}

static void the_spawns_of_a_map_have_no_id_or_instance(void **state)
{
    (void)state;
    loading_t loading =
        must_load(MAP "spawns = spawns.csv", GRID, "id,template,x,y,instance\n5,npc,1,2,7\n5,npc,2,2,7\n");
    const spawn_t *spawn = settings_map_spawns(loading.world.settings);
    worldfiles_expect_message(&loading, "the column 'id' is ignored, since `open` gives");
    assert_int_equal(settings_maps(loading.world.settings)->spawn_count, 2);
    assert_true(spawn->id == 0 && spawn->instance == 0 && spawn->position.y == 200 && loading.world.spawn_count == 0);
    worldfiles_free(&loading);
}

#define FIRST_WORLD                                                                                                    \
    "[route.old]\npoints = 0 0 wait=1\n[route.both]\npoints = 1 1\n[template.ogre]\nroute = both\n"                    \
    "[map.old]\nfile = grid.map\ninstance = 3\nspawns = spawns.csv\n[map.both]\nfile = grid.map\ninstance = 4\n"
#define FIRST_TABLE "template,x,y,z,pack,hp,level,route,wander_radius\nogre,-1,2,3,18446744073709551615,9,0,old,4\n"

static void a_merge_keeps_the_numbers_of_routes_and_maps(void **state)
{
    (void)state;
    char why[200];
    settings_t *current = settings_from(FIRST_WORLD, GRID, FIRST_TABLE);
    settings_t *wanted = settings_from("[route.new]\npoints = 5 5\n[route.both]\npoints = 2 2, 3 3\n"
                                       "[template.imp]\nroute = new\n[map.new]\nfile = grid.map\ninstance = 3\n"
                                       "[map.both]\nfile = grid.map\nspawns = spawns.csv\n",
                                       "..\n", "template,x,y,route\nimp,0,0,new\n");
    settings_t *merged = settings_merge(current, wanted, why, sizeof why);
    const patrol_route_t routes[] = {{"old", 0, 1}, {"both", 1, 2}, {"new", 3, 1}};
    const route_point_t points[] = {{{0, 0, 0}, 20}, {{200, 200, 0}, 0}, {{300, 300, 0}, 0}, {{500, 500, 0}, 0}};
    uint64_t was = settings_maps(current)->checksum;
    uint64_t is = settings_maps(wanted)->checksum;
    const map_t maps[] = {{"old", was, 0, 0, 160, 0, 1}, {"both", is, 0, 0, 160, 1, 1}, {"new", is, 3, 1, 160, 2, 0}};
    assert_true(merged->route_count == 3 && merged->map_count == 3 && was != is);
    assert_memory_equal(settings_routes(merged), routes, sizeof routes);
    assert_memory_equal(settings_route_points(merged), points, sizeof points);
    assert_memory_equal(settings_maps(merged), maps, sizeof maps);
    assert_true(merged->templates[2].route == 2 && merged->templates[3].route == 3);
    const spawn_t *spawns = settings_map_spawns(merged);
    assert_memory_equal(spawns, settings_map_spawns(current), sizeof *spawns);
    assert_true(spawns[1].template == 3 && spawns[1].route == 3);
    assert_same_then_free(merged, settings_merge(merged, wanted, why, sizeof why));
    assert_same_then_free(merged, settings_merge(merged, merged, why, sizeof why));
    free(merged);
    free(wanted);
    free(current);
}

static void a_merge_refuses_more_maps_than_a_world_holds(void **state)
{
    (void)state;
    geography_t geography = {0};
    for (int i = 0; i < MAPS_MAX; i++) {
        map_t map = {0};
        number_print(map.name, i, 0);
        geography_add_map(&geography, &map);
    }
    settings_t *full = geography_put(&geography, settings_default());
    settings_t *wanted = settings_from(MAP, GRID, NULL);
    char why[200];
    assert_null(settings_merge(full, wanted, why, sizeof why));
    assert_non_null(strstr(why, "no room for map 'a'"));
    geography_free(&geography);
    free(wanted);
    free(full);
}

static void spoil(settings_t *settings, int fault)
{
    map_t *maps = (map_t *)settings_maps(settings);
    spawn_t *spawn = (spawn_t *)settings_map_spawns(settings);
    patrol_route_t *routes = (patrol_route_t *)settings_routes(settings);
    route_point_t *point = (route_point_t *)settings_route_points(settings);
    settings->templates[2].route += fault == 1;
    maps[1].instance -= fault == 2;
    maps[1].eye_height = fault == 3 ? -1 : 0;
    spawn->template += fault == 4;
    spawn->route += fault == 5 ? 2 : 0;
    spawn->wander_radius = fault == 6 ? -2 : POSITION_MAX;
    point->at.z = POSITION_MAX + (fault == 7);
    routes[1].point_count -= fault == 8;
    if (fault >= 9)
        snprintf(fault == 9 ? maps[1].name : routes[1].name, NAME_BYTES, "%s", fault == 11 ? NO_ROUTE_NAME : "old");
}

static void stored_maps_and_routes_come_back_whole_or_not_at_all(void **state)
{
    (void)state;
    for (int fault = 0; fault <= 11; fault++) {
        settings_t *settings = settings_from(FIRST_WORLD, GRID, FIRST_TABLE);
        spoil(settings, fault);
        size_t bytes = 0;
        uint8_t *packed = settings_pack(settings, &bytes);
        if (fault == 0)
            assert_same_then_free(settings, settings_unpack(packed, bytes));
        else
            assert_null(settings_unpack(packed, bytes));
        free(packed);
        free(settings);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_route_may_be_written_over_several_lines),
        cmocka_unit_test(a_route_is_inherited_until_none_ends_it),
        cmocka_unit_test(mistakes_in_sections_are_named),
        cmocka_unit_test(every_way_of_saving_a_grid_gives_the_same_map),
        cmocka_unit_test(mistakes_in_a_grid_are_named),
        cmocka_unit_test(a_grid_and_its_packed_file_are_one_map),
        cmocka_unit_test(a_table_gives_routes_and_wandering),
        cmocka_unit_test(a_table_that_uses_those_headings_for_something_else_still_loads),
        cmocka_unit_test(the_spawns_of_a_map_have_no_id_or_instance),
        cmocka_unit_test(a_merge_keeps_the_numbers_of_routes_and_maps),
        cmocka_unit_test(a_merge_refuses_more_maps_than_a_world_holds),
        cmocka_unit_test(stored_maps_and_routes_come_back_whole_or_not_at_all),
    };
    return cmocka_run_group_tests(tests, worldfiles_enter, worldfiles_leave);
}
