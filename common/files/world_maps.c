#include "common/files/world_maps.h"

#include "common/files/text_grid.h"
#include "common/ground/map_file.h"

#include <string.h>
#include <strings.h>

static bool has_extension(const char *path, const char *const *extensions)
{
    const char *dot = strrchr(path, '.');
    while (dot && *extensions && strcasecmp(dot + 1, *extensions) != 0)
        extensions++;
    return dot && *extensions;
}

static bool read_baked(const textfile_t *raw, const char *path, diagnostics_t *diagnostics, shapes_t *shapes)
{
    char why[GROUND_WHY_BYTES];
    if (map_file_unpack((const uint8_t *)raw->text, raw->bytes, shapes, why))
        return true;
    diagnostics_error(diagnostics, (file_line_t){path, 0}, "cannot use the map: %s; make it again with `agro bake`",
                      why);
    return false;
}

static bool read_grid(const textfile_t *raw, const map_source_t *source, diagnostics_t *diagnostics, shapes_t *shapes)
{
    textfile_t text;
    if (has_extension(source->file, (const char *[]){"obj", "gltf", "glb", "tmx", "tmj", "json", NULL})) {
        diagnostics_error(
            diagnostics, (file_line_t){source->file, 0},
            "such a file must be baked first; run `agro bake` on it, and name the .agromap that it makes");
        return false;
    }
    if (!textfile_decode(source->file, raw->text, raw->bytes, diagnostics, &text))
        return false;
    bool is_read = text_grid_read(&text, source->file, source->cell, diagnostics, shapes);
    textfile_free(&text);
    return is_read;
}

static bool read_shapes(const section_t *section, map_source_t *source, diagnostics_t *diagnostics, shapes_t *shapes)
{
    textfile_t raw;
    if (!textfile_read_raw(source->file, MAP_FILE_BYTES_MAX, diagnostics, &raw))
        return false;
    bool is_baked = strncmp(raw.text, MAP_FILE_MAGIC, strlen(MAP_FILE_MAGIC)) == 0 ||
                    has_extension(source->file, (const char *[]){"agromap", NULL});
    const given_t *cell = draft_given(section, &map_keys, "cell");
    if (is_baked && cell)
        diagnostics_warning(diagnostics, cell->where, "cell is ignored, since it is only for a text grid");
    source->cell = is_baked ? 0 : (int32_t)draft_number(section, &map_keys, "cell");
    bool is_read =
        is_baked ? read_baked(&raw, source->file, diagnostics, shapes) : read_grid(&raw, source, diagnostics, shapes);
    textfile_free(&raw);
    return is_read;
}

/* Returns the file's checksum, and gives the source its ground. */
static uint64_t keep_shapes(const shapes_t *shapes, map_source_t *source, diagnostics_t *diagnostics,
                            worldfile_t *loaded)
{
    map_file_t packed = {0};
    packed.file = map_file_pack(shapes, &packed.bytes);
    packed.checksum = map_file_checksum(packed.file, packed.bytes);
    const map_file_t *known = map_files_find(loaded->map_files, loaded->map_file_count, packed.checksum);
    char why[GROUND_WHY_BYTES];
    ground_t *ground = known ? loaded->grounds[known - loaded->map_files] : ground_build(shapes, why);
    source->ground = ground;
    if (!ground)
        diagnostics_error(diagnostics, (file_line_t){source->file, 0}, "cannot use the map: %s", why);
    if (known || !ground) {
        free(packed.file);
    } else {
        loaded->grounds[loaded->map_file_count] = ground;
        loaded->map_files[loaded->map_file_count++] = packed;
    }
    return packed.checksum;
}

map_t world_maps_read(const draft_t *draft, uint32_t number, bool skip_file, worldfile_t *loaded)
{
    const section_t *section = &draft->maps.sections.at[number];
    const given_t *instance = draft_given(section, &map_keys, "instance");
    const given_t *file = draft_given(section, &map_keys, "file");
    map_t map = {.eye_height = (int32_t)draft_number(section, &map_keys, "eye_height")};
    memcpy(map.name, draft->maps.names.names.at[number].text, NAME_BYTES);
    map.has_instance = instance && !instance->is_none;
    map.instance = map.has_instance ? (uint64_t)instance->number : 0;
    if (!file || file->is_none) {
        diagnostics_error(draft->diagnostics, section->where,
                          "the map '%s' has no file; set file to an .agromap or a text grid", map.name);
        return map;
    }
    map_source_t *source = &loaded->map_sources[number];
    source->file = skip_file ? NULL : draft_readable_path(draft, file, "map");
    shapes_t shapes;
    if (source->file && read_shapes(section, source, draft->diagnostics, &shapes)) {
        map.checksum = keep_shapes(&shapes, source, draft->diagnostics, loaded);
        shapes_free(&shapes);
    }
    return map;
}
