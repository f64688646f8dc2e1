/* Baking Tiled maps: every way of saving one, what each kind of layer and object covers, and what is refused. */
#include "common/ground/map_file.h"
#include "common/ground/path.h"
#include "common/ground/sight.h"
#include "tests/support/unit.h"
#include "tests/support/worldfiles.h"
#include "tools/bake/tiled.h"

#include <endian.h>
#include <sodium.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

enum { TEXT_BYTES = 8192, COLUMNS = 4, ROWS = 3, TILES = COLUMNS * ROWS };

#define NAMES(...)                                                                                                     \
    {                                                                                                                  \
        (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})), 0                                    \
    }
#define WALLS ((tiled_options_t){.walls = NAMES("W")})
#define SOLID ((tiled_options_t){.wall_properties = NAMES("solid")})

/* Tiles are 20 by 10 pixels, so that a mix-up of the axes shows. */
#define TMX(attributes, body)                                                                                          \
    "<?xml version='1.0' encoding='UTF-8'?>\n<map orientation='orthogonal' width='4' height='3' tilewidth='20' "       \
    "tileheight='10' " attributes ">\n" body "</map>\n"
#define TMJ(members)                                                                                                   \
    "{'type':'map','orientation':'orthogonal','width':4,'height':3,'tilewidth':20,'tileheight':10," members "}"
#define LAYER(name, csv) "<layer name='" name "' width='4' height='3'><data encoding='csv'>" csv "</data></layer>"
#define OBJECTS(objects) "<objectgroup name='W'>" objects "</objectgroup>"
#define TILESET_BODY                                                                                                   \
    "<tile id='1'><properties><property name='solid' type='bool' value='true'/></properties></tile>"                   \
    "<tile id='2'><properties><property name='solid' type='bool' value='false'/></properties></tile></tileset>"

/* Tile 2 is solid, however it is flipped. */
static const uint32_t GIDS[TILES] = {1, 2, 1, 3, 3, 0x80000002, 0xe0000001, 0x10000002, 1, 1, 0x40000003, 0x60000002};
static const char PICTURE[] = ".#../.#.#/...#";

typedef struct {
    ground_t *ground; /* NULL if refused */
    uint8_t *file;
    size_t file_bytes;
    char *messages;
} baked_t;

/* Single quotes stand for double ones. */
static void write_file(const char *path, const char *text)
{
    char *copy = strdup(text);
    for (char *quote = copy; (quote = strchr(quote, '\''));)
        *quote = '"';
    worldfiles_write(path, copy, strlen(copy));
    free(copy);
}

static baked_t bake(const char *text, tiled_options_t options)
{
    write_file("map", text);
    baked_t baked = {0};
    size_t bytes = 0;
    diagnostics_t diagnostics = {.stream = open_memstream(&baked.messages, &bytes)};
    shapes_t shapes = {0};
    if (tiled_read(&(bake_request_t){.source = "map", .tiled = options}, &diagnostics, &shapes)) {
        char why[GROUND_WHY_BYTES];
        assert_true(shapes_check(&shapes, why));
        baked.ground = ground_build(&shapes, why);
        baked.file = map_file_pack(&shapes, &baked.file_bytes);
    }
    fclose(diagnostics.stream);
    shapes_free(&shapes);
    assert_int_equal(diagnostics.errors == 0, baked.ground != NULL);
    return baked;
}

static baked_t must_bake(const char *text, tiled_options_t options)
{
    baked_t baked = bake(text, options);
    if (!baked.ground)
        fail_msg("%s\n%s", text, baked.messages);
    return baked;
}

static void baked_free(baked_t baked)
{
    free(baked.ground);
    free(baked.file);
    free(baked.messages);
}

/* As in a text grid. The position is in hundredths. */
static char cell_at(baked_t baked, int32_t x, int32_t y)
{
    footing_t footing = footing_under(baked.ground, (point_t){x, y, 0});
    return footing.polygon == GROUND_NONE ? '#' : footing_island(baked.ground, footing) == GROUND_NONE ? '~' : '.';
}

/* `picture` has the middle of each tile from `column` and `row` on, with slashes between rows. Frees the map. */
static void expect_picture_at(baked_t baked, int32_t column, int32_t row, const char *picture)
{
    char *found = strdup(picture);
    for (int32_t i = 0, x = column; found[i]; i++)
        if (found[i] == '/')
            x = column, row++;
        else
            found[i] = cell_at(baked, 100 * x++ + 52, 100 * row + 53);
    assert_string_equal(found, picture);
    free(found);
    baked_free(baked);
}

static void expect_picture(const char *text, tiled_options_t options, const char *picture)
{
    expect_picture_at(must_bake(text, options), 0, 0, picture);
}

static void expect_same(baked_t expected, const char *text, tiled_options_t options)
{
    baked_t baked = must_bake(text, options);
    assert_int_equal(baked.file_bytes, expected.file_bytes);
    assert_memory_equal(baked.file, expected.file, expected.file_bytes);
    baked_free(baked);
}

static void expect_refusal(const char *text, tiled_options_t options, const char *part)
{
    baked_t baked = bake(text, options);
    if (baked.ground || !strstr(baked.messages, part))
        fail_msg("%s\nexpected: %s\nfound: %s", text, part, baked.messages);
    baked_free(baked);
}

/* `count` tiles: GIDS, and then empty ones. The last `lost_bytes` are cut off after packing. */
static const char *in_base64(char text[TEXT_BYTES], const char *compression, size_t count, size_t lost_bytes)
{
    uint32_t *plain = must_calloc(MAX(count, TILES), sizeof *plain);
    for (size_t i = 0; i < TILES; i++)
        plain[i] = htole32(GIDS[i]);
    uint8_t packed[TEXT_BYTES / 2];
    size_t bytes = count * sizeof *plain;
    if (!*compression) {
        memcpy(packed, plain, bytes);
    } else if (!strcmp(compression, "zstd")) {
        bytes = ZSTD_compress(packed, sizeof packed, plain, bytes, 1);
    } else {
        z_stream stream = {
            .next_in = (Bytef *)plain, .avail_in = (uInt)bytes, .next_out = packed, .avail_out = sizeof packed};
        deflateInit2(&stream, 6, Z_DEFLATED, MAX_WBITS + (strcmp(compression, "gzip") ? 0 : 16), 8, Z_DEFAULT_STRATEGY);
        assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
        bytes = stream.total_out;
        deflateEnd(&stream);
    }
    free(plain);
    return sodium_bin2base64(text, TEXT_BYTES, packed, bytes - lost_bytes, sodium_base64_VARIANT_ORIGINAL);
}

static const char *in_list(char text[TEXT_BYTES], const char *before, const char *after, const char *between)
{
    for (size_t i = 0, at = 0; i < TILES; i++)
        at += (size_t)snprintf(text + at, TEXT_BYTES - at, "%s%s%u%s", i ? between : "", before, GIDS[i], after);
    return text;
}

static const char *as_tmx(char text[TEXT_BYTES], const char *tileset, const char *encoding, const char *compression,
                          const char *data, bool is_infinite)
{
    snprintf(text, TEXT_BYTES,
             TMX("infinite='%d'", "%s<layer name='W' width='4' height='3'><data encoding='%s' compression='%s'>%s\n  "
                                  "%.6000s\n%s</data></layer>"),
             is_infinite, tileset, encoding, compression, is_infinite ? "<chunk x='0' y='0' width='4' height='3'>" : "",
             data, is_infinite ? "</chunk>" : "");
    return text;
}

static const char *as_tmj(char text[TEXT_BYTES], const char *tileset, const char *encoding, const char *compression,
                          const char *data, bool is_infinite)
{
    bool is_list = !strcmp(encoding, "csv");
    snprintf(text, TEXT_BYTES,
             TMJ("'infinite':%s,'tilesets':[%s],'layers':[{'type':'tilelayer','name':'W','encoding':'%s',"
                 "'compression':'%s',%s'x':0,'y':0,'width':4,'height':3,'data':%c%.6000s%c%s}]"),
             is_infinite ? "true" : "false", tileset, encoding, compression, is_infinite ? "'chunks':[{" : "",
             is_list ? '[' : '"', data, is_list ? ']' : '"', is_infinite ? "}]" : "");
    return text;
}

static void every_way_of_saving_a_map_gives_the_same_bytes(void **state)
{
    (void)state;
    write_file("set.tsx", "<tileset tilewidth='20' tileheight='10'>" TILESET_BODY);
    write_file("set.tsj", "{'type':'tileset','tiles':[{'id':1,'properties':[{'name':'solid','value':true}]}]}");
    const char *in_xml[] = {"<tileset firstgid='1'>" TILESET_BODY, "<tileset firstgid='1' source='set.tsx'/>",
                            "<tileset firstgid='1' source='set.tsj'/>"};
    const char *in_json[] = {"{'firstgid':1,'tileproperties':{'1':{'solid':'true'},'2':{'solid':'0'}}}",
                             "{'firstgid':1,'source':'set.tsx'}", "{'firstgid':1,'source':'set.tsj'}"};
    const char *compressions[] = {"", "gzip", "zlib", "zstd"};
    char text[TEXT_BYTES], data[TEXT_BYTES];
    baked_t first = must_bake(as_tmx(text, in_xml[0], "csv", "", in_list(data, "", "", ","), false), SOLID);
    for (size_t set = 0; set < COUNT_OF(in_xml); set++)
        for (int infinite = 0; infinite < 2; infinite++) {
            expect_same(first, as_tmx(text, in_xml[set], "", "", in_list(data, "<tile gid='", "'/>", ""), infinite),
                        SOLID);
            expect_same(first, as_tmx(text, in_xml[set], "csv", "", in_list(data, "", "", ",\r\n"), infinite), SOLID);
            expect_same(first, as_tmj(text, in_json[set], "csv", "", data, infinite), SOLID);
            for (size_t i = 0; i < COUNT_OF(compressions); i++) {
                in_base64(data, compressions[i], TILES, 0);
                expect_same(first, as_tmx(text, in_xml[set], "base64", compressions[i], data, infinite), SOLID);
                expect_same(first, as_tmj(text, in_json[set], "base64", compressions[i], data, infinite), SOLID);
            }
        }
    expect_picture_at(first, 0, 0, PICTURE);
}

static void a_property_belongs_to_the_tile_of_its_own_tileset(void **state)
{
    (void)state;
    expect_picture(TMX("", "<tileset firstgid='1'>" TILESET_BODY
                           "<tileset firstgid='2'>" TILESET_BODY LAYER("A", "1,2,3,4, 0,0,0,0, 0,0,0,0")),
                   SOLID, "..#./..../....");
}

static void walls_cover_water_and_a_higher_floor_bridges_it(void **state)
{
    (void)state;
    const char *text =
        TMX("", LAYER("Grass", "1,1,1,1, 1,1,1,1, 1,1,1,0") LAYER("R &amp; W", "1,1,0,0, 0,0,0,0, 0,0,0,0")
                    LAYER("River", "0,1,0,0, 0,1,0,0, 0,1,0,0") LAYER("Bridge", "1,0,0,0, 0,1,0,0, 0,0,0,0"));
    tiled_options_t options = {.walls = NAMES("R & W"), .water = NAMES("River")};
    baked_t baked = must_bake(text, options);
    assert_non_null(strstr(baked.messages, "1 of its squares have no tile in any layer"));
    expect_picture_at(baked, 0, 0, "##../.~../.~..");
    const char *floors[] = {"Bridge", "Grass"};
    options.floor = (name_list_t){floors, COUNT_OF(floors), 0};
    expect_picture(text, options, "##../..../.~.#");
}

static void groups_pass_on_their_role_and_their_offset(void **state)
{
    (void)state;
    const char *text = TMX(
        "", "<group name='G' offsetx='20' visible='0'><group name='H' offsety='10'>" LAYER(
                "W",
                "1,0,0,1, 0,0,0,0, 0,0,0,0") "</group>" LAYER("X",
                                                              "0,0,1,0, 0,0,0,0, 0,0,0,0") "</group>" LAYER("W",
                                                                                                            "0,0,0,0, "
                                                                                                            "0,0,0,0, "
                                                                                                            "1,0,0,0"));
    expect_picture(text, WALLS, "..../.#../#...");
    expect_picture(text, (tiled_options_t){.walls = NAMES("G/H/W")}, "..../.#../....");
    expect_picture(text, (tiled_options_t){.walls = NAMES("G"), .water = NAMES("X")}, "...~/.#../....");
}

static void a_layer_is_found_however_its_accents_are_composed(void **state)
{
    (void)state;
    expect_picture(TMX("", LAYER("Wa\u0308nde", "1,0,0,0, 0,0,0,0, 0,0,0,0")),
                   (tiled_options_t){.walls = NAMES("W\u00e4nde")}, "#.");
}

static void an_infinite_map_is_the_rectangle_round_what_is_painted(void **state)
{
    (void)state;
    const char *text = TMX("infinite='1'", "<layer name='Empty' width='4' height='3'><data encoding='csv'/></layer>"
                                           "<layer name='W'><data encoding='csv'>"
                                           "<chunk x='-2' y='-2' width='2' height='2'>0,0,0,1</chunk>"
                                           "<chunk x='0' y='0' width='2' height='2'>0,1,0,0</chunk></data></layer>");
    expect_picture_at(must_bake(text, WALLS), -2, -2, "#####/##..#/#..##/#####");
    expect_refusal(TMX("infinite='1'", OBJECTS("")), WALLS, "nothing is painted");
}

static void objects_cover_their_shapes_in_either_format(void **state)
{
    (void)state;
    static const struct {
        const char *xml, *json, *picture;
    } CASES[] = {
        {"x='20' y='10' width='40' height='10'>", "'x':20,'y':10,'width':40,'height':10", "..../.##./...."},
        {"x='40' width='20' height='20' rotation='90'>", "'x':40,'width':20,'height':20,'rotation':90",
         ".#../.#../...."},
        {"x='-56' y='-28' width='112' height='56'><ellipse/>", "'x':-56,'y':-28,'width':112,'height':56,'ellipse':true",
         "###./##../#..."},
        {"x='20'><polygon points='0,0 60,0 60,30 40,30 40,10 0,10'/>",
         "'x':20,'polygon':[{},{'x':60},{'x':60,'y':30},{'x':40,'y':30},{'x':40,'y':10},{'y':10}]", ".###/...#/...#"},
        {"x='10' y='5'><polyline points='0,0 60,0 60,25'/>", "'x':10,'y':5,'polyline':[{},{'x':60},{'x':60,'y':25}]",
         "####/...#/...#"},
        {"x='-40' width='100' height='30'><capsule/>", "'x':-40,'width':100,'height':30,'capsule':true",
         "###./###./###."},
        {"width='80' height='30'><text>Inn</text>", "'width':80,'height':30,'text':{}", "..../..../...."},
        {"x='10' y='5'><point/>", "'x':10,'y':5,'point':true", "..../..../...."},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        char text[TEXT_BYTES];
        snprintf(text, sizeof text, TMX("", OBJECTS("<object %s</object>")), CASES[i].xml);
        baked_t baked = must_bake(text, WALLS);
        snprintf(text, sizeof text, TMJ("'layers':[{'type':'objectgroup','name':'W','objects':[{%s}]}]"),
                 CASES[i].json);
        expect_same(baked, text, WALLS);
        expect_picture_at(baked, 0, 0, CASES[i].picture);
    }
}

static void a_tile_object_stands_on_its_position_unless_its_tileset_says_otherwise(void **state)
{
    (void)state;
    expect_picture(TMX("",
                       "<tileset firstgid='1' tilewidth='20' tileheight='10'/>"
                       "<tileset firstgid='5' tilewidth='20' tileheight='10' objectalignment='topright'>"
                       "<tileoffset x='0' y='10'/></tileset>" OBJECTS(
                           "<object gid='2147483649' y='20' width='20' height='20'/><object gid='5' x='80' y='10'/>")),
                   WALLS, "#.../#.../...#");
}

static void an_object_overrides_its_template_and_that_its_tile(void **state)
{
    (void)state;
    write_file("set.tsx", "<tileset tilewidth='20' tileheight='10'>" TILESET_BODY);
    write_file("rock.tx",
               "<template><tileset firstgid='1' source='set.tsx'/><object gid='2' width='20' height='10'/></template>");
    write_file("box.tj",
               "{'type':'template','object':{'width':20,'height':10,'properties':[{'name':'solid','value':1}]}}");
    expect_picture(
        TMX("", "<tileset firstgid='1'/><tileset firstgid='9' source='set.tsx'/>" OBJECTS(
                    "<object template='rock.tx' y='10'/><object template='rock.tx' x='40' y='10' width='40'/>"
                    "<object template='rock.tx' y='20' gid='9'/><object template='box.tj' x='20' y='20'/>"
                    "<object template='rock.tx' x='60' y='30'><properties>"
                    "<property name='solid' value='false'/></properties></object>")),
        SOLID, "#.##/..../.#..");
}

static void a_path_turns_at_corners_that_lie_between_tiles(void **state)
{
    (void)state;
    baked_t baked = must_bake(TMX("", OBJECTS("<object x='35' y='-5' width='10' height='22.5'/>")), WALLS);
    path_t path = {0};
    footing_t from = footing_under(baked.ground, (point_t){100, 75, 0}),
              to = footing_under(baked.ground, (point_t){300, 75, 0});
    assert_int_equal(path_find(baked.ground, from, to, 1000, &path), PATH_FOUND);
    assert_int_equal(path.length, 125 + 50 + 125);
    path_free(&path);
    baked_free(baked);
}

static void a_wall_of_no_width_divides_the_map_at_any_angle(void **state)
{
    (void)state;
    const char *shapes[] = {"width='400'>", "width='400' height='0.01'>", "><polyline points='0,0 400,0'/>",
                            "><polygon points='0,0 400,0 0,0 0,1 -1,0'/>"};
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        for (int degrees = 0; degrees < 180; degrees += 15) {
            char text[TEXT_BYTES];
            snprintf(text, sizeof text,
                     TMX("", OBJECTS("<object x='40' y='10' rotation='%d' %s</object><object x='40' y='10' "
                                     "rotation='%d' %s</object>")),
                     degrees, shapes[i], degrees + 180, shapes[i]);
            baked_t baked = must_bake(text, WALLS);
            assert_int_equal(baked.ground->island_count, 2);
            point_t a = degrees ? (point_t){5, 105, 0} : (point_t){200, 5, 0};
            point_t b = degrees ? (point_t){395, 105, 0} : (point_t){200, 295, 0};
            assert_false(sight_is_clear(baked.ground, a, b, 0));
            baked_free(baked);
        }
}

static void it_lists_what_can_be_chosen_and_suggests_a_name(void **state)
{
    (void)state;
    const char *text = TMX("", "<tileset firstgid='1'>" TILESET_BODY LAYER("Hedges", "1,2,3,0, 0,0,0,0, 0,0,0,0")
                                   OBJECTS("<object/>") "<imagelayer name='Sky'/>");
    expect_refusal(text, (tiled_options_t){0},
                   "--wall-property NAME\nmap:   layer 'Hedges': 3 tiles\nmap:   layer 'W': 1 object\n"
                   "map:   property 'solid': set on 1 of");
    expect_refusal(text, (tiled_options_t){.water = NAMES("hedge")}, "no layer 'hedge'; did you mean 'Hedges'?");
    expect_refusal(text, (tiled_options_t){.wall_properties = NAMES("soild")}, "did you mean 'solid'?");
    expect_refusal(text, (tiled_options_t){.walls = NAMES("Sky")}, "'Sky' is an image layer");
    expect_refusal(text, (tiled_options_t){.walls = NAMES("W"), .water = NAMES("W")}, "both --walls and --water");
}

static void a_faulty_map_is_refused_with_its_cause(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"<map orientation='isometric'/>", "orientation is isometric"},
        {"\n", "the file is empty"},
        {"{'width':1,}", "neither XML nor valid JSON"},
        {"<tileset/>", "this is a 'tileset', not a Tiled map"},
        {"{'name':'package'}", "not a Tiled map"},
        {"<map>\n<layer></map>\n\n", "map:2: not valid XML"},
        {"<!DOCTYPE map [<!ENTITY a SYSTEM 'set.tsx'>]><map>&a;</map>", "declares an XML entity"},
        {"<map orientation='orthogonal' width='4' height='3'/>", "'tilewidth' is missing"},
        {TMX("", "<tileset firstgid='1' source='gone.tsx'/>"), "needs the tileset 'gone.tsx'"},
        {TMX("", OBJECTS("<object id='7' template='gone.tx'/>")), "object 7: it needs the template 'gone.tx'"},
        {TMX("", OBJECTS("<object><polygon points='0,0 1,nan'/></object>")), "'y' is \"nan\""},
        {TMX("", OBJECTS("<object gid='4'/>")), "no tileset has its tile, 4"},
        {TMX("", OBJECTS("<object width='80' height='30'/>")), "no floor is left"},
        {TMX("", OBJECTS("<object width='1e8' height='1'/>")), "more than 4000000 tiles long"},
        {TMX("", LAYER("W", "1,2,3")), "layer 'W': it holds 3 tiles, but its width and height make 12"},
        {TMX("", LAYER("W", "1,-2,3")), "tile 2 is not a whole number"},
        {TMX("", "<layer width='100000' height='100000'/>"), "more than 134217728 tiles"},
        {TMX("infinite='1'", OBJECTS("<object width='1'/><object x='1e5' y='1e5' width='1'/>")), "spans 5001 by 10000"},
        {TMX("infinite='1'", OBJECTS("<object x='1e9' width='1' height='1'/>")), "more than 10000000 tiles from"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        expect_refusal(CASES[i][0], WALLS, CASES[i][1]);
}

static void packed_tiles_must_be_whole_and_fit_their_layer(void **state)
{
    (void)state;
    const char *compressions[] = {"gzip", "zlib", "zstd"};
    char text[TEXT_BYTES], data[TEXT_BYTES];
    for (size_t i = 0; i < COUNT_OF(compressions); i++) {
        const char *name = compressions[i];
        expect_refusal(as_tmx(text, "", "base64", name, in_base64(data, name, 500000, 0), false), WALLS,
                       "more than the 12");
        expect_refusal(as_tmx(text, "", "base64", name, in_base64(data, name, 11, 0), false), WALLS, "holds 11 tiles");
        expect_refusal(as_tmx(text, "", "base64", name, in_base64(data, name, TILES, 2), false), WALLS, "is damaged");
    }
    expect_refusal(as_tmx(text, "", "base64", "lz4", data, false), WALLS, "compression 'lz4' is unknown");
    expect_refusal(as_tmx(text, "", "base64", "", "AA!A", false), WALLS, "not valid base64");
}

static void a_file_cut_anywhere_is_refused(void **state)
{
    (void)state;
    char texts[2][TEXT_BYTES], data[TEXT_BYTES];
    as_tmx(texts[0], "", "csv", "", in_list(data, "", "", ","), true);
    as_tmj(texts[1], "", "csv", "", data, true);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        for (size_t bytes = strlen(texts[i]) - 2; bytes > 0; bytes--) {
            texts[i][bytes] = '\0';
            expect_refusal(texts[i], WALLS, "cut short");
        }
}

static int leave(void **state)
{
    const char *files[] = {"map", "set.tsx", "set.tsj", "rock.tx", "box.tj"};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        remove(files[i]);
    return worldfiles_leave(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_saving_a_map_gives_the_same_bytes),
        cmocka_unit_test(a_property_belongs_to_the_tile_of_its_own_tileset),
        cmocka_unit_test(walls_cover_water_and_a_higher_floor_bridges_it),
        cmocka_unit_test(groups_pass_on_their_role_and_their_offset),
        cmocka_unit_test(a_layer_is_found_however_its_accents_are_composed),
        cmocka_unit_test(an_infinite_map_is_the_rectangle_round_what_is_painted),
        cmocka_unit_test(objects_cover_their_shapes_in_either_format),
        cmocka_unit_test(a_tile_object_stands_on_its_position_unless_its_tileset_says_otherwise),
        cmocka_unit_test(an_object_overrides_its_template_and_that_its_tile),
        cmocka_unit_test(a_path_turns_at_corners_that_lie_between_tiles),
        cmocka_unit_test(a_wall_of_no_width_divides_the_map_at_any_angle),
        cmocka_unit_test(it_lists_what_can_be_chosen_and_suggests_a_name),
        cmocka_unit_test(a_faulty_map_is_refused_with_its_cause),
        cmocka_unit_test(packed_tiles_must_be_whole_and_fit_their_layer),
        cmocka_unit_test(a_file_cut_anywhere_is_refused),
    };
    return cmocka_run_group_tests(tests, worldfiles_enter, leave);
}
