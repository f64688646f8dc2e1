#include "coordinator/spawn_report.h"

#include "common/base/geometry.h"
#include "coordinator/spawn_match.h"

#include <inttypes.h>

typedef enum { SORT_ADD, SORT_MOVE, SORT_CHANGE, SORT_REMOVE, SORT_WAIT, SORT_SKIP, SORT_VOID, SORT_COUNT } sort_t;

static const char *const verbs[] = {"add", "move", "change", "remove"};
static const char *const totals[SORT_COUNT] = {"added",   "moved",   "changed",   "removed",
                                               "waiting", "skipped", "taken back"};
static const char *const remarks[] = {
    [CHANGE_IS_DUE] = "",
    [CHANGE_WAITS] = " (waits: in a fight)",
    [CHANGE_IS_VOID] = " (taken back)",
    [CHANGE_LACKS_NPC] = " (skipped: the world no longer has this NPC)",
    [CHANGE_LACKS_ID] = " (skipped: the id is in use)",
};

static void write_place(FILE *out, const spawn_t *spawn)
{
    char x[NUMBER_TEXT_BYTES], y[NUMBER_TEXT_BYTES], z[NUMBER_TEXT_BYTES];
    fprintf(out, "%s,%s", number_print(x, spawn->position.x, 2), number_print(y, spawn->position.y, 2));
    if (spawn->position.z)
        fprintf(out, ",%s", number_print(z, spawn->position.z, 2));
    if (spawn->instance)
        fprintf(out, " in instance %" PRIu64, spawn->instance);
}

void spawn_report_name(FILE *out, const spawn_t *spawn, const name_index_t *names)
{
    fprintf(out, "%" PRIu64 " %s at ", spawn->id, names->names.at[spawn->template].text);
    write_place(out, spawn);
}

static bool has_moved(const spawn_t *was, const spawn_t *is)
{
    return !same_point(was->position, is->position) || was->instance != is->instance;
}

static void write_number(FILE *out, const char *column, int64_t was, int64_t is, int64_t if_empty, int decimals)
{
    char text[NUMBER_TEXT_BYTES];
    if (was != is)
        fprintf(out, " %s=%s", column, is == if_empty ? "default" : number_print(text, is, decimals));
}

static void write_differences(FILE *out, const spawn_t *was, const spawn_t *is, const name_index_t *names)
{
    if (has_moved(was, is)) {
        fputs(" to ", out);
        write_place(out, is);
    }
    if (was->template != is->template)
        fprintf(out, " template=%s", names->names.at[is->template].text);
    write_number(out, "level", was->level, is->level, -1, 0);
    write_number(out, "max_hp", was->max_hp, is->max_hp, 0, 0);
    if (was->pack != is->pack)
        fprintf(out, " pack=%" PRIu64, is->pack);
    write_number(out, "wander_radius", was->wander_radius, is->wander_radius, -1, 2);
    if (was->route != is->route)
        fprintf(out, " route=%s", is->route < 0 ? "default" : names->names.at[is->route].text);
}

static sort_t deed_of(const spawn_row_t *change, const spawn_t *was)
{
    if (change->owes & OWES_SPAWN)
        return SORT_ADD;
    if (change->owes & OWES_RETIRE || !change->owes)
        return SORT_REMOVE;
    return has_moved(was, &change->spawn) ? SORT_MOVE : SORT_CHANGE;
}

static sort_t sort_of(sort_t deed, change_prospect_t prospect)
{
    if (prospect == CHANGE_IS_DUE)
        return deed;
    if (prospect == CHANGE_WAITS)
        return SORT_WAIT;
    return prospect == CHANGE_IS_VOID ? SORT_VOID : SORT_SKIP;
}

static void write_line(FILE *out, sort_t deed, const spawn_t *was, const spawn_t *is, const name_index_t *names)
{
    fprintf(out, "%s ", verbs[deed]);
    spawn_report_name(out, deed == SORT_ADD ? is : was, names);
    if (deed != SORT_MOVE && deed != SORT_CHANGE)
        return;
    write_differences(out, was, is, names);
    if (spawn_is_same(was, is))
        fputs(", as an earlier table said", out);
}

int64_t spawn_report_growth(const spawn_patch_t *patch, const engine_t *engine)
{
    int64_t growth = 0;
    for (size_t i = 0; i < patch->sheet.changes.count; i++) {
        const spawn_row_t *change = &patch->sheet.changes.at[i];
        if (!(change->owes & (OWES_SPAWN | OWES_RETIRE)))
            continue;
        change_prospect_t prospect = spawn_record_prospect(change, engine);
        if (prospect == CHANGE_IS_DUE || prospect == CHANGE_WAITS)
            growth += change->owes & OWES_SPAWN ? 1 : -1;
    }
    return growth;
}

void spawn_report_write(FILE *out, const spawn_patch_t *patch, const engine_t *engine,
                        char summary[REPORT_SUMMARY_BYTES])
{
    size_t counts[SORT_COUNT] = {0};
    for (size_t i = 0; i < patch->sheet.changes.count; i++) {
        const spawn_row_t *change = &patch->sheet.changes.at[i];
        change_prospect_t prospect = spawn_record_prospect(change, engine);
        sort_t deed = deed_of(change, &patch->were.at[i]);
        if (counts[sort_of(deed, prospect)]++ >= REPORT_LINES_MAX)
            continue;
        write_line(out, deed, &patch->were.at[i], &change->spawn, &patch->sheet.names);
        fprintf(out, "%s\n", remarks[prospect]);
    }
    int used = 0;
    for (sort_t sort = 0; sort < SORT_COUNT; sort++) {
        if (counts[sort] > REPORT_LINES_MAX)
            fprintf(out, "... and %zu more %s\n", counts[sort] - REPORT_LINES_MAX, totals[sort]);
        if (counts[sort])
            used +=
                snprintf(summary + used, REPORT_SUMMARY_BYTES - (size_t)used, "%zu %s, ", counts[sort], totals[sort]);
    }
    snprintf(summary + used, REPORT_SUMMARY_BYTES - (size_t)used, "%zu unchanged", patch->unchanged_count);
}
