#include "zoneworker/index/grid.h"

#include "common/base/prefetch.h"

#include <string.h>

static uint32_t *head_of(const grid_table_t *table, uint32_t key)
{
    return (uint32_t *)&table->nodes[table->room] + ((uint64_t)key * table->room >> 32);
}

static void link_node(grid_table_t *table, row_t row)
{
    grid_node_t *node = &table->nodes[row];
    uint32_t *head = head_of(table, node->key);
    node->previous = 0;
    node->next = *head;
    if (*head)
        table->nodes[*head - 1].previous = row + 1;
    *head = row + 1;
}

static void unlink_node(grid_table_t *table, const grid_node_t *node)
{
    *(node->previous ? &table->nodes[node->previous - 1].next : head_of(table, node->key)) = node->next;
    if (node->next)
        table->nodes[node->next - 1].previous = node->previous;
}

static size_t table_bytes(uint32_t room)
{
    return sizeof(grid_table_t) + room * (sizeof(grid_node_t) + sizeof(uint32_t));
}

static grid_table_t *allocate(grid_t *grid, uint32_t room)
{
    if (!grid->segment)
        return grid->table = must_realloc(grid->table, table_bytes(room), 1);
    zone_shm_grow(&grid->shm, grid->segment, table_bytes(room));
    segment_drop_retired(grid->segment);
    return grid->table = (grid_table_t *)grid->segment->at;
}

static void grow(grid_t *grid, uint32_t room)
{
    grid_table_t *table = allocate(grid, room);
    uint32_t had = table->room;
    memset(&table->nodes[had], 0, table_bytes(room) - sizeof *table - had * sizeof(grid_node_t));
    table->room = room;
    for (row_t row = 0; row < had; row++) {
        if (table->nodes[row].slot)
            link_node(table, row);
    }
}

void grid_open(grid_t *grid, segment_t *segment, zone_shm_t shm)
{
    *grid = (grid_t){.segment = segment, .shm = shm};
    if (segment)
        segment_shrink(segment, table_bytes(0));
    *allocate(grid, 0) = (grid_table_t){.box = box_empty()};
    grow(grid, 64);
}

void grid_close(grid_t *grid)
{
    if (!grid->segment)
        free(grid->table);
    grid->table = NULL;
}

void grid_put(grid_t *grid, row_t row, slot_t slot, uint32_t key, place_t place)
{
    if (row >= grid->table->room)
        grow(grid, row + row / 2);
    grid_table_t *table = grid->table;
    grid_node_t *node = &table->nodes[row];
    box_include(&table->box, place);
    table->changes++;
    if (node->slot == slot && node->key == key)
        return;
    if (node->slot)
        unlink_node(table, node);
    else
        table->members++;
    node->slot = slot;
    node->key = key;
    link_node(table, row);
}

void grid_prefetch(const grid_t *grid, row_t row, uint32_t key)
{
    prefetch(&grid->table->nodes[MIN(row, grid->table->room)]);
    prefetch(head_of(grid->table, key));
}

void grid_remove(grid_t *grid, row_t row)
{
    grid_table_t *table = grid->table;
    if (row >= table->room || !table->nodes[row].slot)
        return;
    unlink_node(table, &table->nodes[row]);
    table->nodes[row].slot = 0;
    table->members--;
    table->changes++;
}

void grid_tighten(grid_t *grid, const view_t *views)
{
    grid_table_t *table = grid->table;
    if (table->changes < 4 * (uint64_t)table->room)
        return;
    table->changes = 0;
    table->box = box_empty();
    for (row_t row = 0; row < table->room; row++) {
        slot_t slot = table->nodes[row].slot;
        if (slot)
            box_include(&table->box, place_of(views[slot].position, views[slot].instance));
    }
}

/* The chains are walked side by side, so that their cache misses overlap. */
void grid_collect(const grid_table_t *table, const uint32_t *keys, size_t count, slots_t *slots)
{
    uint32_t links[GRID_KEYS_MAX];
    for (size_t i = 0; i < count; i++)
        links[i] = *head_of(table, keys[i]);
    for (bool walking = true; walking;) {
        walking = false;
        for (size_t i = 0; i < count; i++)
            prefetch(&table->nodes[links[i] - (links[i] > 0)]);
        for (size_t i = 0; i < count; i++) {
            if (!links[i])
                continue;
            const grid_node_t *node = &table->nodes[links[i] - 1];
            if (node->key == keys[i])
                *VEC_ADD(slots) = node->slot;
            links[i] = node->next;
            walking |= links[i] != 0;
        }
    }
}
