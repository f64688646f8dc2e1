#include "zoneworker/step/thoughts.h"

#include "common/base/steps.h"
#include "zoneworker/rules/rules.h"
#include "zoneworker/state/moves.h"
#include "zoneworker/step/fetch.h"
#include "zoneworker/step/load.h"

/* One of these is sampled, as they cost less than other work. */
enum { PURSUITS_AT_ONCE = 2 * SAMPLE_EVERY };
_Static_assert((int)PURSUITS_AT_ONCE <= MOVES_AT_ONCE, "their moves are made together");

/* One that has arrived, or must think. */
typedef struct {
    row_t row;
    tick_t swing_at;
} stop_t;

/* The first loop only works out the steps. Whether one arrives is known late and cannot be guessed, so nothing there
 * branches on it. */
static void pursue_some(step_t *step, const rows_t *rows, size_t first, size_t end)
{
    tables_t *tables = &step->tables;
    move_t *moves = moves_reserve(tables, end - first);
    stop_t stops[PURSUITS_AT_ONCE];
    size_t move_count = 0, stop_count = 0;
    pace_t pace = {0};
    for (size_t i = first; i < end; i++) {
        row_t row = rows->at[i];
        const entity_t *npc = tables_row(tables, row);
        chase_step_t chase;
        fetch_for_pursuit(tables, rows, i);
        if (!rules_pursue(&tables->zone, npc, &pace, &chase)) {
            rowset_add(&tables->changes.awake, row);
            stops[stop_count++] = (stop_t){row, TICK_NEVER};
            continue;
        }
        moves[move_count] = move_of(npc, row, chase.to);
        move_count +=
            ((chase.to.x ^ npc->position.x) | (chase.to.y ^ npc->position.y) | (chase.to.z ^ npc->position.z)) != 0;
        stops[stop_count] = (stop_t){row, chase.swing_at};
        stop_count += chase.is_there;
        prefetch(&step->thoughts.due.at[row]);
    }
    moves_make(tables, move_count);
    for (const stop_t *stop = stops; stop < stops + stop_count; stop++) {
        rowset_remove(&step->wakeups.pursuing, stop->row);
        wheel_set(&step->thoughts, stop->row, tables->zone.now, stop->swing_at);
    }
}

void thoughts_pursue(step_t *step, const rows_t *rows)
{
    COUNT_STEPS(rows->count);
    for (size_t first = 0; first < rows->count; first += PURSUITS_AT_ONCE) {
        size_t sampled = first + sample_shift(&step->tables) % PURSUITS_AT_ONCE;
        pursue_some(step, rows, first, MIN(first + PURSUITS_AT_ONCE, rows->count));
        if (sampled < rows->count)
            note_load(&step->tables, tables_row(&step->tables, rows->at[sampled]));
    }
}

void thoughts_think(step_t *step, const rows_t *rows)
{
    tables_t *tables = &step->tables;
    uint32_t with_list = 0;
    COUNT_STEPS(rows->count);
    for (size_t i = 0; i < rows->count; i++) {
        row_t row = rows->at[i];
        const entity_t *entity = tables_row(tables, row);
        tables_prefetch_row(tables, rows, i);
        fetch_for_thought(step, rows->at + i, rows->count - i, &with_list);
        thought_t thought = rules_think(&tables->zone, entity);
        wheel_set(&step->thoughts, row, tables->zone.now, thought.next);
        wakeups_set_pursuit(&step->wakeups, row, thought.pursuit != PURSUIT_NONE, thought.pursuit == PURSUIT_WALKS);
        wakeups_watch(&step->wakeups, row, entity->target);
        if (is_sampled(tables, i))
            note_load(tables, entity);
    }
}
