#include "tools/bake/tiled_object.h"

#include "tools/bake/tiled_data.h"

#include <math.h>

/* NULL after a failure. Good until the next call. */
static const tiled_template_t *find_template(tiled_object_reader_t *reader, const char *name)
{
    const json_t *index = json_object_get(reader->template_indexes, name);
    if (index)
        return &reader->templates.at[json_integer_value(index)];
    if (!reader->template_indexes)
        reader->template_indexes = json_object();
    json_object_set_new(reader->template_indexes, name, json_integer((json_int_t)reader->templates.count));
    tiled_template_t *template = VEC_ADD(&reader->templates);
    *template = (tiled_template_t){0};
    tiled_file_t file;
    if (tiled_file_open_from(&file, name, "template", reader->file)) {
        template->object = json_incref(json_object_get(file.root, "object"));
        if (!json_is_object(template->object))
            tiled_fail(&file, "the template holds no object");
        json_t *list = json_pack("[O*]", json_object_get(file.root, "tileset"));
        tiled_tilesets_read(&file, list, &template->tilesets);
        json_decref(list);
    }
    tiled_file_close(&file);
    return tiled_is_good(reader->file) ? template : NULL;
}

static void add_corner(tiled_object_t *object, double x, double y)
{
    *VEC_ADD(&object->corners) = (tiled_point_t){x, y};
}

static void add_points(const tiled_file_t *file, const json_t *points, tiled_object_t *object)
{
    for (size_t i = 0; i < json_array_size(points); i++) {
        const json_t *point = json_array_get(points, i);
        add_corner(object, tiled_number(file, point, "x"), tiled_number(file, point, "y"));
    }
}

static void add_box(tiled_object_t *object, tiled_point_t at, tiled_point_t size)
{
    add_corner(object, at.x, at.y);
    add_corner(object, at.x + size.x, at.y);
    add_corner(object, at.x + size.x, at.y + size.y);
    add_corner(object, at.x, at.y + size.y);
}

/* A box whose corners are quarters of an ellipse. The chords stray about a hundredth of a tile from the curve. */
static void add_rounded(tiled_object_t *object, tiled_point_t size, tiled_point_t radius, tiled_point_t tile_pixels)
{
    double radius_tiles = fmax(fabs(radius.x), fabs(radius.y)) / fmin(tile_pixels.x, tile_pixels.y);
    int chords = (int)fmin(2 + 6 * sqrt(radius_tiles), 512);
    for (int quarter = 0; quarter < 4; quarter++) {
        tiled_point_t centre = {quarter == 0 || quarter == 3 ? size.x - radius.x : radius.x,
                                quarter < 2 ? size.y - radius.y : radius.y};
        for (int i = 0; i <= chords; i++) {
            double angle = M_PI_2 * (quarter + (double)i / chords);
            add_corner(object, centre.x + radius.x * cos(angle), centre.y + radius.y * sin(angle));
        }
    }
}

static void add_picture(tiled_object_t *object, const tiled_tile_t *tile, tiled_point_t size)
{
    size = (tiled_point_t){size.x != 0 ? size.x : tile->size.x, size.y != 0 ? size.y : tile->size.y};
    tiled_point_t at = {size.x * (tile->offset.x / fmax(tile->size.x, 1) - tile->anchor.x),
                        size.y * (tile->offset.y / fmax(tile->size.y, 1) - tile->anchor.y)};
    add_box(object, at, size);
}

static bool has(const json_t *node, const char *key)
{
    return tiled_is_set(json_object_get(node, key));
}

/* In pixels, from the object's position, before it is turned. */
static void add_outline(const tiled_object_reader_t *reader, const json_t *node, const tiled_tile_t *tile,
                        tiled_object_t *object)
{
    const tiled_file_t *file = reader->file;
    tiled_point_t size = {tiled_number(file, node, "width"), tiled_number(file, node, "height")};
    double half_side = fmin(size.x, size.y) / 2;
    object->is_filled = !has(node, "polyline");
    if (tile)
        add_picture(object, tile, size);
    else if (has(node, "polygon") || has(node, "polyline"))
        add_points(file, tiled_list(file, node, object->is_filled ? "polygon" : "polyline"), object);
    else if (has(node, "point") || has(node, "text") || (size.x == 0 && size.y == 0))
        return;
    else if (has(node, "ellipse"))
        add_rounded(object, size, (tiled_point_t){size.x / 2, size.y / 2}, reader->tile_pixels);
    else if (has(node, "capsule"))
        add_rounded(object, size, (tiled_point_t){half_side, half_side}, reader->tile_pixels);
    else
        add_box(object, (tiled_point_t){0, 0}, size);
}

static void place(const tiled_object_reader_t *reader, const json_t *node, tiled_point_t offset, tiled_object_t *object)
{
    const tiled_file_t *file = reader->file;
    tiled_point_t at = {offset.x + tiled_number(file, node, "x"), offset.y + tiled_number(file, node, "y")};
    double angle = tiled_number(file, node, "rotation") * M_PI / 180, cosine = cos(angle), sine = sin(angle);
    for (size_t i = 0; i < object->corners.count; i++) {
        tiled_point_t *corner = &object->corners.at[i];
        *corner = (tiled_point_t){(at.x + corner->x * cosine - corner->y * sine) / reader->tile_pixels.x,
                                  (at.y + corner->x * sine + corner->y * cosine) / reader->tile_pixels.y};
    }
}

bool tiled_object_read(tiled_object_reader_t *reader, json_t *node, tiled_point_t offset, tiled_object_t *object)
{
    const tiled_file_t *file = reader->file;
    *object = (tiled_object_t){.properties = json_object()};
    const char *name = tiled_text(file, node, "template");
    const tiled_template_t *template = *name ? find_template(reader, name) : NULL;
    json_t *whole = template ? json_copy(template->object) : json_object();
    json_object_update(whole, node);

    /* A template numbers its tile by a tileset of its own. */
    const tiled_tilesets_t *tilesets = template && !has(node, "gid") ? &template->tilesets : reader->tilesets;
    uint32_t gid = (uint32_t)tiled_whole(file, whole, "gid", 0, UINT32_MAX) & TILED_GID_MASK;
    const tiled_tile_t *tile = tiled_tilesets_find(tilesets, gid);
    if (gid && !tile)
        tiled_fail(file, "no tileset has its tile, %u", gid);
    if (tile)
        json_object_update(object->properties, tile->properties);
    if (template)
        tiled_properties_add(file, template->object, object->properties);
    tiled_properties_add(file, node, object->properties);

    add_outline(reader, whole, tile, object);
    place(reader, whole, offset, object);
    json_decref(whole);
    reader->corner_count += object->corners.count;
    if (reader->corner_count > TILED_CORNERS_MAX)
        tiled_fail(file, "the map's objects have more than %d corners in all", TILED_CORNERS_MAX);
    return tiled_is_good(file);
}

void tiled_object_free(tiled_object_t *object)
{
    VEC_FREE(&object->corners);
    json_decref(object->properties);
}

void tiled_object_reader_free(tiled_object_reader_t *reader)
{
    for (size_t i = 0; i < reader->templates.count; i++) {
        json_decref(reader->templates.at[i].object);
        tiled_tilesets_free(&reader->templates.at[i].tilesets);
    }
    VEC_FREE(&reader->templates);
    json_decref(reader->template_indexes);
}
