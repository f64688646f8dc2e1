#include "tools/web/map.h"

#include "common/base/units.h"
#include "common/base/vec.h"

#include <string.h>

typedef struct {
    uint32_t entities, in_combat;
} cell_t;

/* Each zone chooses between rows and density by itself, so both are kept until all have answered. */
typedef struct {
    agro_survey_t survey;
    uint64_t count, map_checksum;
    json_t *entities, *heights;
    cell_t *cells;
} map_t;

static int64_t length_of(int32_t min, int32_t max)
{
    return (int64_t)max - min + 1;
}

static size_t cell_count(const map_t *map)
{
    return (size_t)map->survey.columns * map->survey.rows;
}

static agro_status_t ask(void *context, agro_client_t *client)
{
    return agro_survey(client, &((map_t *)context)->survey, NULL);
}

static void add_row(map_t *map, const agro_picture_t *picture, size_t i)
{
    const agro_survey_t *area = &map->survey;
    int64_t column = ((int64_t)picture->x[i] - area->min_x) * area->columns / length_of(area->min_x, area->max_x);
    int64_t row = ((int64_t)picture->y[i] - area->min_y) * area->rows / length_of(area->min_y, area->max_y);
    cell_t *cell = &map->cells[MIN((size_t)(row * area->columns + column), cell_count(map) - 1)];
    cell->entities++;
    cell->in_combat += (picture->state[i] & AGRO_PICTURE_STATE) == AGRO_STATE_COMBAT;
    if (map->count > MAP_ENTITIES_MAX)
        return;
    json_t *entity = json_pack("[oiii]", id_json(picture->id[i]), picture->x[i], picture->y[i], (int)picture->state[i]);
    if (picture->state[i] & AGRO_PICTURE_HAS_TARGET) {
        json_array_append_new(entity, json_integer(picture->target_x[i]));
        json_array_append_new(entity, json_integer(picture->target_y[i]));
    }
    json_array_append_new(map->entities, entity);
    if (picture->z)
        json_array_append_new(map->heights, json_integer(picture->z[i]));
}

static void take(void *context, const agro_answer_t *part)
{
    map_t *map = context;
    if (part->first) {
        map->count = map->map_checksum = 0;
        json_array_clear(map->heights);
        json_array_clear(map->entities);
        memset(map->cells, 0, cell_count(map) * sizeof *map->cells);
    }
    for (size_t zone = 0; zone < part->picture_count; zone++) {
        const agro_picture_t *picture = part->pictures[zone];
        map->count += picture->count;
        map->map_checksum |= picture->map_checksum;
        for (size_t i = 0; i < picture->row_count; i++)
            add_row(map, picture, i);
        for (size_t i = 0; i < MIN(picture->cell_count, cell_count(map)); i++) {
            map->cells[i].entities += picture->density[i];
            map->cells[i].in_combat += picture->combat_density[i];
        }
    }
}

static json_t *describe(const map_t *map, int64_t refresh_ms)
{
    json_t *root = json_pack("{sIsI}", "count", (json_int_t)map->count, "refresh_ms", (json_int_t)refresh_ms);
    if (map->map_checksum)
        json_object_set_new(root, "map", id_json(map->map_checksum));
    if (map->count <= MAP_ENTITIES_MAX) {
        json_object_set(root, "heights", map->heights);
        json_object_set(root, "entities", map->entities);
        return root;
    }
    json_t *cells = json_array();
    for (size_t i = 0; i < cell_count(map); i++) {
        cell_t cell = map->cells[i];
        if (cell.entities)
            json_array_append_new(cells, json_pack("[iii]", (int)i, (int)cell.entities, (int)cell.in_combat));
    }
    json_object_set_new(root, "columns", json_integer(map->survey.columns));
    json_object_set_new(root, "rows", json_integer(map->survey.rows));
    json_object_set_new(root, "cells", cells);
    return root;
}

reply_t map_survey(shared_client_t *shared, agro_survey_t area, int64_t refresh_ms)
{
    int64_t width = length_of(area.min_x, area.max_x);
    int64_t height = length_of(area.min_y, area.max_y);
    int64_t cell_side = (MAX(width, height) + MAP_SIDE_CELLS - 1) / MAP_SIDE_CELLS;
    area.size = sizeof area;
    area.limit = MAP_ENTITIES_MAX;
    area.columns = (uint32_t)((width + cell_side - 1) / cell_side);
    area.rows = (uint32_t)((height + cell_side - 1) / cell_side);

    map_t map = {.survey = area, .entities = json_array(), .heights = json_array()};
    map.cells = must_calloc(cell_count(&map), sizeof *map.cells);
    agro_error_t error;
    bool answered = shared_client_ask(shared, &(shared_client_question_t){ask, take, &map, 0}, &error);
    reply_t reply = answered ? reply_json(describe(&map, refresh_ms)) : reply_text(HTTP_UNAVAILABLE, error.message);
    json_decref(map.entities);
    json_decref(map.heights);
    free(map.cells);
    return reply;
}
