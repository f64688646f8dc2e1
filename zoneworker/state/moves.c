#include "zoneworker/state/moves.h"

move_t *moves_reserve(tables_t *tables, size_t most)
{
    VEC_RESERVE(&tables->changes.moves, tables->changes.moves.count + most);
    return tables->changes.moves.at + tables->changes.moves.count;
}

void moves_make(tables_t *tables, size_t count)
{
    const move_t *moves = tables->changes.moves.at + tables->changes.moves.count;
    size_t offsets[MOVES_AT_ONCE];
    if (!count)
        return;
    for (size_t i = 0; tables->before_edit.preserve && i < count; i++)
        tables_preserve(tables, tables_row(tables, moves[i].row));
    for (size_t i = 0; i < count; i++)
        offsets[i] = moves[i].row * sizeof(entity_t) + offsetof(entity_t, position);
    uint8_t *rows = arena_write_pieces(&tables->arena, REGION_ROWS, offsets, count);
    for (size_t i = 0; i < count; i++)
        *(point_t *)(rows + offsets[i]) = moves[i].to;
    tables->changes.moves.count += count;
}
