#include "zoneworker/step/thoughts.h"

#include "common/base/steps.h"
#include "zoneworker/rules/rules.h"
#include "zoneworker/step/fetch.h"
#include "zoneworker/step/load.h"

/* One of these is sampled, as they cost less than other work. */
enum { PURSUITS_AT_ONCE = 2 * SAMPLE_EVERY };

/* Whether one arrives is known late and cannot be guessed, so nothing in the first loop branches on it. */
static void pursue_some(step_t *step, const rows_t *rows, size_t first, size_t end)
{
    tables_t *tables = &step->tables;
    struct {
        row_t row;
        tick_t due;
    } timers[PURSUITS_AT_ONCE];
    size_t timer_count = 0;
    for (size_t i = first; i < end; i++) {
        row_t row = rows->at[i];
        fetch_for_pursuit(tables, rows, i);
        thought_t thought = rules_pursue(&tables->zone, tables_row(tables, row));
        if (thought.pursuit == PURSUIT_NONE) {
            rowset_add(&tables->changes.awake, row);
            continue;
        }
        rowset_add_word(&step->wakeups.pursuing, row / 64, (uint64_t)(thought.pursuit - PURSUIT_STANDS) << row % 64);
        timers[timer_count].row = row;
        timers[timer_count].due = thought.next;
        timer_count += wheel_would_set(&step->thoughts, row, tables->zone.now, thought.next);
    }
    for (size_t i = 0; i < timer_count; i++)
        wheel_set(&step->thoughts, timers[i].row, tables->zone.now, timers[i].due);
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
