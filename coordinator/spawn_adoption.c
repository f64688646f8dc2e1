#include "coordinator/spawn_adoption.h"

#include "coordinator/spawn_report.h"

#include <string.h>

#define NO_RECORD "this world was begun by release 1.0.0, which kept no record of its spawn table"

/* The game may have moved or updated a few. A row inserted into a table without ids shifts all those below it. */
enum { NPCS_PER_MISFIT_MIN = 10 };

static bool may_have_walked(const view_t *view, const template_t *template, const spawn_t *spawn)
{
    return view->state != STATE_IDLE || template->movement == MOVEMENT_HOST || template->wander_radius ||
           template->route || spawn->wander_radius > 0 || spawn->route >= 0;
}

static bool fits(const view_t *view, const spawn_t *spawn, const name_index_t *names, const settings_t *settings)
{
    const template_t *template = &settings->templates[view->template];
    bool is_there = view->position.x == spawn->position.x && view->position.y == spawn->position.y;
    return strcmp(template->name, names->names.at[spawn->template].text) == 0 && view->instance == spawn->instance &&
           (is_there || may_have_walked(view, template, spawn));
}

bool spawn_adoption_tie(FILE *out, spawn_patch_t *patch, const engine_t *engine)
{
    spawn_sheet_t *sheet = &patch->sheet;
    size_t found = 0, misfits = 0;
    for (size_t i = 0; i < sheet->rows.count; i++) {
        spawn_row_t *row = &sheet->rows.at[i];
        const view_t *view = engine_view(engine, row->spawn.id);
        bool is_first = view && view->born == 0;
        found += is_first;
        if (!row->spawn.has_own_id)
            sheet->last_id = row->spawn.id;
        if (is_first && fits(view, &row->spawn, &sheet->names, engine_settings(engine)))
            continue;
        row->born = TICK_NEVER;
        if (is_first && misfits++ < REPORT_LINES_MAX) {
            fputs("the NPC with this row's id is another, or is elsewhere: ", out);
            spawn_report_name(out, &row->spawn, &sheet->names);
            fputc('\n', out);
        }
    }
    bool is_its_table = misfits <= found / NPCS_PER_MISFIT_MIN && (found || !sheet->rows.count);
    if (is_its_table)
        fprintf(out,
                NO_RECORD "; no NPC changes, and this table is taken as the one it was filled from\n"
                          "%zu of its %zu rows fit their NPCs, and those can be patched from now on\n",
                found - misfits, sheet->rows.count);
    else
        fprintf(out,
                NO_RECORD ", and only %zu of this one's %zu rows fit their NPCs\n"
                          "put back the table that it was filled from, run this again, and then make your changes\n",
                found - misfits, sheet->rows.count);
    return is_its_table;
}
