#include "zoneworker/state/blocks.h"

#include "zoneworker/state/lists.h"
#include "zoneworker/state/rare.h"

/* `field` lies in that region. The contents stay the same, so a sweep need not preserve them. */
static void visit_field(arena_t *arena, region_t region, const block_t *field, block_visitor_t *visit)
{
    block_t block = *field ? visit(arena, *field) : 0;
    if (block == *field)
        return;
    size_t offset = (size_t)((const uint8_t *)field - arena->regions[region].at);
    *(block_t *)arena_write(arena, region, offset, sizeof block) = block;
}

void blocks_visit(tables_t *tables, const entity_t *entity, block_visitor_t *visit)
{
    arena_t *arena = &tables->arena;
    visit_field(arena, REGION_ROWS, &entity->hates, visit);
    visit_field(arena, REGION_ROWS, &entity->haters, visit);
    visit_field(arena, REGION_ROWS, &entity->rare, visit);
    hates_t hates = hates_of(&tables->zone, entity);
    for (uint32_t i = 0; i < hates.count; i++)
        visit_field(arena, REGION_POOL, &hates.entries[i].marks, visit);
    const rare_t *rare = pool_read(arena, entity->rare);
#define VISIT_LIST(name, ...)                                                                                          \
    if (RARE(&tables->zone, entity, name.block))                                                                       \
        visit_field(arena, REGION_POOL, &rare->name.block, visit);
    RARE_STATE(SKIP_ROW, SKIP_ROW, VISIT_LIST)
}

static block_t claim(arena_t *arena, block_t block)
{
    pool_claim(arena, block);
    return block;
}

void blocks_find(tables_t *tables)
{
    enum { AHEAD = 12 };
    arena_t *arena = &tables->arena;
    for (row_t row = 0; row < tables->row_count; row++) {
        prefetch(pool_read(arena, tables_row(tables, MIN(row + AHEAD, tables->row_count - 1))->hates));
        blocks_visit(tables, tables_row(tables, row), claim);
        zone_shm_heartbeat(&arena->shm);
    }
    segment_shrink(&arena->regions[REGION_POOL], pool_end_bytes(arena));
}
