#include "coordinator/reload.h"

#include "common/base/log.h"

#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

/* Strings in the protocol must be UTF-8, which a quoted file, or a cut through it, may not be. */
static void make_presentable(char *text)
{
    size_t length = strlen(text);
    if (length > 0 && text[length - 1] == '\n')
        text[length - 1] = '\0';
    json_t *valid = json_string(text);
    for (char *letter = text; !valid && *letter; letter++)
        if (*letter & 0x80)
            *letter = '?';
    json_decref(valid);
}

static settings_t *read_and_merge(worldfile_request_t request, const engine_t *engine, built_maps_t *maps,
                                  char why[RELOAD_WHY_BYTES])
{
    memset(why, 0, RELOAD_WHY_BYTES);
    request.skip_spawns = true;
    request.messages = request.path ? fmemopen(why, RELOAD_WHY_BYTES - 1, "w") : NULL;
    if (!request.messages) {
        snprintf(why, RELOAD_WHY_BYTES, "%s", request.path ? strerror(errno) : "this cluster has no world file");
        return NULL;
    }
    worldfile_t loaded;
    bool valid = worldfile_load(&request, &loaded);
    fclose(request.messages);
    if (!valid)
        return NULL;

    char conflict[RELOAD_WHY_BYTES / 2];
    settings_t *merged = settings_merge(engine_settings(engine), loaded.settings, conflict, sizeof conflict);
    if (merged && !map_supply_build(&(map_supply_t){&loaded, NULL}, merged, engine, maps)) {
        snprintf(conflict, sizeof conflict, "a map cannot be used; the cluster's log says why");
        built_maps_free(maps);
        free(merged);
        merged = NULL;
    }
    if (!merged)
        snprintf(why, RELOAD_WHY_BYTES, "%s: %s", request.path, conflict);
    worldfile_free(&loaded);
    return merged;
}

settings_t *reload_settings(const worldfile_request_t *source, const engine_t *engine, built_maps_t *maps,
                            char why[RELOAD_WHY_BYTES])
{
    settings_t *merged = read_and_merge(*source, engine, maps, why);
    make_presentable(why);
    for (const char *line = why; *line;) {
        int length = (int)strcspn(line, "\n");
        if (merged)
            log_warning("reload: %.*s", length, line);
        else
            log_error("reload changed nothing: %.*s", length, line);
        line += length + (line[length] == '\n');
    }
    return merged;
}
