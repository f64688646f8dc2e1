#include "common/base/random.h"
#include "tests/support/unit.h"
#include "tests/support/worldfiles.h"

#include <string.h>

#define WORLD "[template.ogre_chief]\n[template.22610]\n[template.\u00e9lite]\n[world]\nspawns = spawns.csv\n"

enum { OGRE_CHIEF = 2, NUMBERED, ELITE };

static loading_t must_load(const char *ini, const char *table)
{
    loading_t loading = worldfiles_load(ini, table);
    if (!loading.loaded)
        fail_msg("%s\ngave: %s", table, loading.messages);
    return loading;
}

static void every_column_is_read_and_empty_cells_have_defaults(void **state)
{
    (void)state;
    loading_t loading = must_load(WORLD "first_spawn_id = 50",
                                  "id,template,x,y,z,hp,level,pack,instance\n"
                                  ",npc,0,0,,,,,\n"
                                  "18446744073709551615,\u00c9LITE,-10000000,0.005,3,9007199254740991,0,7,8\n"
                                  ",22610.0,0,0\n");
    const spawn_t *spawns = loading.world.spawns;
    assert_int_equal(loading.world.spawn_count, 3);
    assert_true(spawns[0].id == 50 && spawns[0].max_hp == 0 && spawns[0].level == -1 && spawns[0].pack == 0);
    assert_true(spawns[1].id == UINT64_MAX && spawns[1].template == ELITE && spawns[1].max_hp == AMOUNT_MAX);
    assert_true(spawns[1].position.x == -POSITION_MAX && spawns[1].position.y == 1 && spawns[1].position.z == 300);
    assert_true(spawns[1].level == 0 && spawns[1].pack == 7 && spawns[1].instance == 8);
    assert_true(spawns[2].id == 51 && spawns[2].template == NUMBERED);
    worldfiles_free(&loading);
}

static void every_way_of_saving_it_gives_the_same_spawns(void **state)
{
    (void)state;
    static const char *const tables[] = {
        "\xef\xbb\xbftemplate,x,y,max_hp\r\nogre_chief,1234.5,-2,1200\r\nnpc,0,7,5",
        "template\tx\ty\tmax_hp\rogre_chief\t1234.5\t-2\t1200.0\rnpc\t0\t7\t5\r",
        "sep=;\ntemplate;x;y;max_hp\nogre_chief;1234,5;-2;1200,0\nnpc;0;7;5\n",
        "template;x;y;max_hp\nogre_chief;1.234,5;\u22122;1.200\nnpc;0;7;5\n",
        "template;x;y;max_hp\nogre_chief;1\u00a0234,50;-2;1\u202f200\nnpc;0;7;5\n",
        "template,x,y,max_hp\nogre_chief,\"1,234.5\",-2,\"1,200\"\nnpc,0,7,5\n",
        "template,x,y,max_hp\nogre_chief,\"1234,5\",-2,1200\nnpc,0,7,5\n",
        "template,x,y,max_hp\nogre_chief,1.2345E+03,-2.000,1200.000\nnpc,1e-15,7.000,5.000\n",
        "The \"north; east, x\n,,,\n\ntemplate,x,y,max_hp\n,,,\nogre_chief,1234.5,-2,1200\n \n\"\",,\nnpc,0,7,5\n\n",
        "\"Max\nHP\",\" Y \",X,\"TEMPLATE\"\n\"1200\", -2 ,\"1234.5\",\"Ogre  Chief\"\n5,7,0,NPC\n",
        ",Template,x,y,MaxHP,Note,\n0,OgreChief,1234.5,-2,1200,\"a,\n\"\"b\"\"\",\n1,npc,0,7,5,6\" tall,\n",
        "Spawns,v2,2024\n#npc,1,1\ntemplate,x,y,hp\n########\nogre_chief,1234.5,-2,1200.0\n####,,,\nnpc,0,7,5\n",
        "template,x,y,max_hp\nogre-chief,1234.5,-2,1200,\nnpc,0,7,5,\n",
        "# template,x,y\ntemplate,x,y,hp\n# north\nogre_chief,1234.5,-2,1200\n#npc,1,1,1\ntemplate,x,y,hp\nnpc,0,7,5\n",
    };
    loading_t plain = must_load(WORLD, "template,x,y,max_hp\nogre_chief,1234.5,-2,1200\nnpc,0,7,5\n");
    const spawn_t *first = plain.world.spawns;
    assert_true(first->id == 1000000001 && first->template == OGRE_CHIEF && first->max_hp == 1200);
    assert_true(first->position.x == 123450 && first->position.y == -200);
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        loading_t loading = must_load(WORLD, tables[i]);
        assert_int_equal(loading.world.spawn_count, 2);
        assert_memory_equal(loading.world.spawns, plain.world.spawns, 2 * sizeof(spawn_t));
        worldfiles_free(&loading);
    }
    worldfiles_free(&plain);
}

static void three_decimals_are_read_where_the_table_shows_its_mark(void **state)
{
    (void)state;
    static const char *const tables[] = {
        "template,x,y\nnpc,1.200,0\n",
        "template\tx\ty\nnpc\t1.200\t0\nnpc\t0.5\t0\n",
        "template;x;y\nnpc;1,201;0\nnpc;0,5;0\n",
        "template;x;y\nnpc;1,200;0,125\n",
    };
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        loading_t loading = must_load(WORLD, tables[i]);
        assert_int_equal(loading.world.spawns[0].position.x, 120);
        worldfiles_free(&loading);
    }
}

static void what_is_ambiguous_or_damaged_gets_its_line_and_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "spawns.csv:1: no header"},
        {"npc,1,2\n", "spawns.csv:1: no header"},
        {"title\ntemplate,x\n", "spawns.csv:2: the header has no column 'y'"},
        {"template,x,y,hp,Max HP\n", "spawns.csv:1: the columns 'hp' and 'Max HP' both give max_hp"},
        {"template,x,y\nnpc,\"1,200\",0.5\n", "spawns.csv:2: x '1,200' is ambiguous"},
        {"template;x;y\nnpc;1,200;0,5\n", "spawns.csv:2: x '1,200' is ambiguous"},
        {"template;x;y\nnpc;1.200;0,5\n", "spawns.csv:2: x '1.200' is ambiguous"},
        {"template\tx\ty\nnpc\t-1,234\t0\n", "spawns.csv:2: x '-1,234' is ambiguous"},
        {"template;x;y;hp\nnpc;1;0;2.000\n", "spawns.csv:2: max_hp '2.000' is ambiguous"},
        {"template,x,y\nnpc,1,200,5\n", "spawns.csv:2: the row has more cells than the header's 3"},
        {"template,x,y,z\nnpc,1,2,\nnpc,1,200,5,\n", "spawns.csv:3: the row has more cells than the header's 4"},
        {"template;x;y\nnpc;1,2,3;0\n", "spawns.csv:2: x '1,2,3' is not a number"},
        {"template;x;y\nnpc;01.02.2024;0\n", "spawns.csv:2: x '01.02.2024' is not a number"},
        {"template,x,y\nnpc,10000000.01,0\n", "is out of range; it must be a number from -10000000 to 10000000"},
        {"template,x,y\nnpc,2.5E+05,0\n", "spawns.csv:2: x '2.5E+05' has an exponent"},
        {"template,x,y\nnpc,,0\n", "spawns.csv:2: x is empty"},
        {"template,x,y,hp\nnpc,0,0,12.5\n", "spawns.csv:2: max_hp '12.5' is not a whole number"},
        {"template,x,y,hp\nnpc,0,1", "spawns.csv:2: the file ends after 3 of this row's 4 cells"},
        {"id,template,x,y\n1.8E+19,npc,0,0\n", "spawns.csv:2: id '1.8E+19' has an exponent"},
        {"id,template,x,y\n0,npc,0,0\n", "spawns.csv:2: id '0' is out of range"},
        {"id,template,x,y\n7,npc,0,0\n\n7.0,npc,0,0\n", "spawns.csv:4: id 7 is repeated from line 2"},
        {"id,template,x,y\n,npc,0,0\n1000000001,npc,0,0\n", "from line 2; rows without an id count up"},
        {"template,x,y\nogre_cheif,0,0\nogre_cheif,1,1\n",
         ":2: unknown template 'ogre_cheif' (did you mean 'ogre_chief'?)"},
        {"template,x,y\n#REF!,0,0\n", "spawns.csv:2: template '#REF!' is a spreadsheet's error"},
        {"template,x,y\n#N/A,0,0\n", "spawns.csv:2: template '#N/A' is a spreadsheet's error"},
        {"template;x;y\n#NV;0;0\n", "spawns.csv:2: template '#NV' is a spreadsheet's error"},
        {"template;x;y\n#BEZUG!;0;0\n", "spawns.csv:2: template '#BEZUG!' is a spreadsheet's error"},
        {"id,template,x,y\n########,npc,0,0\n", "spawns.csv:2: id '########' is a spreadsheet's error"},
        {"x,y,template\n#\u00a1VALOR!,0,npc\n", "is a spreadsheet's error"},
        {"id,template,x,y\n1.23456789012346E+14,npc,0,0\n", "id '1.23456789012346E+14' has an exponent"},
        {"template;x;y;pack\nnpc;0;0;1,23456789012346E+14\n", "pack '1,23456789012346E+14' has an exponent"},
        {"template,x,y,hp\nnpc,0.5,0,950\nnpc,1,1,2.000\n", "spawns.csv:3: max_hp '2.000' is ambiguous"},
        {"template,x,y,hp\nnpc,0.500,0,950\nnpc,1,1,2.000\n", "spawns.csv:3: max_hp '2.000' is ambiguous"},
        {"template;x;y;id\nnpc;0,125;0;2,000\n", "spawns.csv:2: id '2,000' is ambiguous"},
        {"npc,1,1\ntemplate,x,y\nnpc,3,4\n",
         "spawns.csv:1: this looks like a spawn, but is above the header on line 2"},
        {"a \"title\n#npc;1;1\n\n1,5;-2;npc\nx;y;template\n", "spawns.csv:4: this looks like a spawn"},
        {"template,x,y\n\"npc,0,0\nnpc,1,1\n", "spawns.csv:2: a quoted cell is not closed"},
        {"template,x,y\n\"npc,0,0\n\"npc\",1,1\nnpc,2,2\n", "spawns.csv:2: a quoted cell is not closed"},
        {"template,x,y,id\nnpc,0,0,\"1\nnpc,1,1,\" \"\n", "spawns.csv:2: a quoted cell is not closed"},
        {"template,x,y\n\"npc\" \"a\",0,0\nnpc,1,1\n", "spawns.csv:2: a quoted cell is not closed"},
        {"template,x,y\n\"npc\n\",0,0\nnpc,a,1\n", "spawns.csv:4: x 'a' is not a number"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        loading_t loading = worldfiles_load(WORLD, cases[i][0]);
        worldfiles_expect_message(&loading, cases[i][1]);
        assert_false(loading.loaded);
        assert_string_equal(strchr(loading.messages, '\n'), "\n");
        worldfiles_free(&loading);
    }
}

static void the_worlds_settings_bound_the_table(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {WORLD "capacity = 1", "spawns.csv:3: more spawns than the world's capacity of 1"},
        {WORLD "first_spawn_id = 18446744073709551615", "spawns.csv:3: no id is left"},
        {WORLD "[template.ogre-chief]", "spawns.csv:3: 'ogrechief' could be several templates"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        loading_t loading = worldfiles_load(cases[i][0], "template,x,y\nogre_chief,0,0\nOgreChief,0,0\n");
        assert_false(loading.loaded);
        worldfiles_expect_message(&loading, cases[i][1]);
        worldfiles_free(&loading);
    }
}

static void a_fallback_stands_in_and_a_likely_slip_is_pointed_out(void **state)
{
    (void)state;
    loading_t loading = must_load(WORLD "fallback_template = \u00c9lite",
                                  "template,x,y,levl\nwolf,0,0,1\n22611,0,0,1\nogre_cheif,0,0,1\nnpc,0,0,1\n");
    assert_int_equal(loading.world.fallback_count, 3);
    assert_int_equal(loading.world.spawns[0].template, ELITE);
    assert_int_equal(loading.world.warning_count, 2);
    worldfiles_expect_message(&loading, "spawns.csv:1: warning: the column 'levl' is ignored (did you mean 'level'?)");
    worldfiles_expect_message(&loading, "spawns.csv:4: warning: unknown template 'ogre_cheif' (did you mean");
    worldfiles_free(&loading);
}

static void damage(random_t *random, char *text)
{
    static const char marks[] = "\n\r\t ,;.\"'#=[]-e019\xff\xc3";
    for (uint32_t count = random_below(random, 3); count > 0; count--) {
        uint32_t at = random_below(random, (uint32_t)strlen(text));
        text[at] = marks[random_below(random, sizeof marks - 1)];
    }
}

static void random_damage_gives_a_message_or_a_valid_world(void **state)
{
    (void)state;
    random_t random = {7};
    for (int i = 0; i < 1000; i++) {
        char ini[] = WORLD "[template.a]\nbase = \"player\" ; note\nhostile_to = players, monsters\nspeed = 1.5\n";
        char table[] = "title\nid;template;x;y;hp;note\n1;a;1,5;1.234,5;1.200;\"a\n\"\"b\"\n;\u00e9lite;-3;4,125;;c\n";
        damage(&random, i % 2 ? ini : table);
        loading_t loading = worldfiles_load(ini, table);
        assert_true(loading.loaded || *loading.messages);
        for (size_t row = 0; row < loading.world.spawn_count; row++) {
            assert_int_not_equal(loading.world.spawns[row].id, 0);
            assert_in_range(loading.world.spawns[row].template, 0, loading.world.settings->template_count - 1);
        }
        worldfiles_free(&loading);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_column_is_read_and_empty_cells_have_defaults),
        cmocka_unit_test(every_way_of_saving_it_gives_the_same_spawns),
        cmocka_unit_test(three_decimals_are_read_where_the_table_shows_its_mark),
        cmocka_unit_test(what_is_ambiguous_or_damaged_gets_its_line_and_cause),
        cmocka_unit_test(the_worlds_settings_bound_the_table),
        cmocka_unit_test(a_fallback_stands_in_and_a_likely_slip_is_pointed_out),
        cmocka_unit_test(random_damage_gives_a_message_or_a_valid_world),
    };
    return cmocka_run_group_tests(tests, worldfiles_enter, worldfiles_leave);
}
