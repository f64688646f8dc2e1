#include "zoneworker/survey.h"

#include "zoneworker/census.h"
#include "zoneworker/dump.h"
#include "zoneworker/ground_plot.h"
#include "zoneworker/index/terrain.h"
#include "zoneworker/plan.h"

enum { PICTURE_PLAYER = 4, PICTURE_HAS_TARGET = 8 };

static bool is_inside(const survey_order_t *survey, const entity_t *entity)
{
    point_t at = entity->position;
    return at.x >= survey->min_x && at.x <= survey->max_x && at.y >= survey->min_y && at.y <= survey->max_y &&
           entity->id && entity->instance == survey->instance;
}

/* Cells per unit of length, in 32-bit fixed point, which spares a division for each entity. */
static uint64_t scale_of(int32_t min, int32_t max, uint32_t cells)
{
    return (((uint64_t)cells << 32) - 1) / (uint64_t)((int64_t)max - min + 1) + 1;
}

static uint64_t cell_of(int32_t at, int32_t min, uint64_t scale, uint32_t cells)
{
    return MIN((uint64_t)((int64_t)at - min) * scale >> 32, cells - 1);
}

static void add_entities(const tables_t *tables, const rows_t *rows, bool has_heights, Agro__Picture *picture,
                         outbox_t *outbox)
{
    size_t count = rows->count;
    picture->n_id = picture->n_x = picture->n_y = picture->n_state = picture->n_target_x = picture->n_target_y = count;
    picture->id = must_calloc(count, sizeof(uint64_t));
    picture->state = must_calloc(count, sizeof(uint32_t));
    picture->x = must_calloc(5 * count, sizeof(int32_t));
    picture->y = picture->x + count;
    picture->target_x = picture->y + count;
    picture->target_y = picture->target_x + count;
    picture->z = picture->target_y + count;
    picture->n_z = has_heights ? count : 0;
    for (size_t i = 0; i < count; i++) {
        const entity_t *entity = tables_row(tables, rows->at[i]);
        picture->id[i] = entity->id;
        picture->x[i] = entity->position.x;
        picture->y[i] = entity->position.y;
        picture->z[i] = entity->position.z;
        picture->state[i] = dump_state(entity) | (entity->flags & IS_PLAYER ? PICTURE_PLAYER : 0) |
                            (entity->target ? PICTURE_HAS_TARGET : 0);
        picture->target_x[i] = tables->zone.views[entity->target].position.x;
        picture->target_y[i] = tables->zone.views[entity->target].position.y;
    }
    outbox_add_message(outbox, BUNDLE_ANSWER + ASK_SURVEY, &picture->base);
    free(picture->id);
    free(picture->state);
    free(picture->x);
}

static void picture_entities(const tables_t *tables, const survey_order_t *survey, outbox_t *outbox)
{
    size_t cells = (size_t)survey->columns * survey->rows;
    uint32_t *density = must_calloc(2 * cells, sizeof *density);
    uint64_t x_scale = scale_of(survey->min_x, survey->max_x, survey->columns);
    uint64_t y_scale = scale_of(survey->min_y, survey->max_y, survey->rows);
    rows_t found = {0};
    Agro__Picture picture = AGRO__PICTURE__INIT;
    terrain_t terrain = terrain_of(&tables->zone, survey->instance);
    picture.map_checksum = terrain.map && tables->number == 0 ? terrain.map->checksum : 0;
    for (row_t row = 0; row < tables->row_count; row++) {
        const entity_t *entity = tables_row(tables, row);
        if (!is_inside(survey, entity))
            continue;
        size_t cell = cell_of(entity->position.y, survey->min_y, y_scale, survey->rows) * survey->columns +
                      cell_of(entity->position.x, survey->min_x, x_scale, survey->columns);
        density[cell]++;
        density[cells + cell] += (entity->flags & IS_IN_COMBAT) != 0;
        if (++picture.count <= survey->limit)
            *VEC_ADD(&found) = row;
    }
    if (picture.count <= survey->limit) {
        add_entities(tables, &found, terrain.ground && !terrain.ground->is_flat, &picture, outbox);
    } else {
        picture.n_density = picture.n_combat_density = cells;
        picture.density = density;
        picture.combat_density = density + cells;
        outbox_add_message(outbox, BUNDLE_ANSWER + ASK_SURVEY, &picture.base);
    }
    free(density);
    VEC_FREE(&found);
}

void survey_answer(const tables_t *tables, const survey_order_t *survey, outbox_t *outbox)
{
    if (survey->subject == AGRO__SUBJECT__SUBJECT_ENTITIES)
        picture_entities(tables, survey, outbox);
    else if (survey->subject == AGRO__SUBJECT__SUBJECT_CENSUS)
        census_answer(tables, outbox);
    else if (survey->subject == AGRO__SUBJECT__SUBJECT_PLAN)
        plan_answer(tables, survey->id, outbox);
    else if (tables->number == 0) /* every zone has all the maps */
        ground_plot_answer(tables, survey, outbox);
}
