#include "tests/play/script.h"

#include "tests/play/hills.h"

#include <limits.h>
#include <stdarg.h>
#include <string.h>

void play_script_add(play_script_t *script, tick_t tick, const char *format, ...)
{
    play_line_t *line = VEC_ADD(&script->lines);
    line->tick = tick;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line->text, sizeof line->text, format, arguments);
    va_end(arguments);
}

void play_script_reopen(play_script_t *script)
{
    while (script->lines.count && script->lines.at[script->lines.count - 1].tick >= script->closing_at)
        script->lines.count--;
    script->ticks = 0;
}

static bool opens_section(const play_script_t *script, size_t i)
{
    return i == 0 || strcmp(script->settings.at[i].section, script->settings.at[i - 1].section) != 0;
}

static bool write_maps(const play_script_t *script, const char *path, FILE *out, bool is_scenario)
{
    const char *gap = is_scenario ? " " : "\n";
    for (unsigned map = 0; script->has_maps && map < PLAY_MAPS; map++) {
        char name[PATH_MAX];
        snprintf(name, sizeof name, "%s.%u.%s", path, map, map == PLAY_HILLS ? "agromap" : "txt");
        FILE *file = fopen(name, "we");
        if (!file)
            return false;
        if (map == PLAY_HILLS)
            play_hills_write(&script->grids[map], file);
        for (unsigned row = 0; map != PLAY_HILLS && row < GRID_SIZE; row++)
            fprintf(file, "%s\n", script->grids[map].rows[row]);
        if (fclose(file) != 0)
            return false;
        fprintf(out, is_scenario ? "\nset map.map%u" : "\n[map.map%u]", map);
        fprintf(out, "%sfile=%s", gap, basename(name));
        if (map != PLAY_HILLS)
            fprintf(out, "%scell=%d", gap, GRID_CELL / 100);
        if (map == 0)
            fprintf(out, "%sinstance=0", gap);
    }
    return true;
}

bool play_script_write_world(const play_script_t *script, const char *path)
{
    FILE *file = fopen(path, "we");
    if (!file)
        return false;
    for (size_t i = 0; i < script->settings.count; i++) {
        if (opens_section(script, i))
            fprintf(file, "[%s]\n", script->settings.at[i].section);
        fprintf(file, "%s\n", script->settings.at[i].pair);
    }
    bool has_maps = write_maps(script, path, file, false);
    return fclose(file) == 0 && has_maps;
}

static void write_line(FILE *file, tick_t tick, const char *text)
{
    fprintf(file, "\n%u.%u %s", tick / PLAY_TICKS_A_SECOND, tick % PLAY_TICKS_A_SECOND, text);
}

bool play_script_write(const play_script_t *script, tick_t last, const char *note, const char *path)
{
    FILE *file = fopen(path, "we");
    if (!file)
        return false;
    fprintf(file, "# %.*s", (int)strcspn(note, "\n"), note);
    for (size_t i = 0; i < script->settings.count; i++) {
        if (opens_section(script, i))
            fprintf(file, "\nset %s", script->settings.at[i].section);
        const char *pair = script->settings.at[i].pair, *value = strchr(pair, '=') + 1;
        fprintf(file, strchr(value, ' ') ? " %.*s\"%s\"" : " %.*s%s", (int)(value - pair), pair, value);
    }
    bool has_maps = write_maps(script, path, file, true);
    for (size_t i = 0; i < script->lines.count && script->lines.at[i].tick <= last; i++)
        write_line(file, script->lines.at[i].tick, script->lines.at[i].text);
    write_line(file, last, "end\n");
    return fclose(file) == 0 && has_maps;
}

void play_script_free(play_script_t *script)
{
    VEC_FREE(&script->settings);
    VEC_FREE(&script->lines);
}
