#include "common/files/worldfile.h"

#include "common/files/draft.h"
#include "common/files/inifile.h"
#include "common/files/resolve.h"
#include "common/files/world_warnings.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static void open_section(void *draft, file_line_t where, const char *name)
{
    draft_open(draft, where, name);
}

static void set_key(void *draft, file_line_t where, const char *key, const char *value)
{
    draft_set(draft, where, key, value, false);
}

static bool read_world_file(const char *path, draft_t *draft)
{
    textfile_t file;
    if (!textfile_read(path, WORLD_FILE_BYTES_MAX, draft->diagnostics, &file))
        return false;
    if (file.bytes == 0)
        diagnostics_warning(draft->diagnostics, (file_line_t){path, 0},
                            "the file is empty, so every setting has its default");
    inifile_visit(&file, path, draft->diagnostics, &(inifile_visitor_t){open_section, set_key, draft});
    textfile_free(&file);
    return true;
}

static void apply_overrides(const worldfile_request_t *request, draft_t *draft)
{
    file_line_t opened = {0};
    for (size_t i = 0; i < request->override_count; i++) {
        const override_t *override = &request->overrides[i];
        file_line_t where = {override->file ? override->file : "override", override->line};
        /* The keys of one line share its section, and any message about it. */
        if (i == 0 || where.line != opened.line || strcmp(where.file, opened.file) != 0 ||
            strcmp(override->section, override[-1].section) != 0)
            draft_open(draft, where, override->section);
        opened = where;
        if (override->key)
            draft_set(draft, where, override->key, override->value ? override->value : "", true);
    }
}

/* The path starts from the folder of the file that gives it, and may have Windows's backslashes. Free the result. */
static char *spawn_table_path(const given_t *spawns)
{
    const char *slash = strrchr(spawns->where.file, '/');
    size_t folder_bytes = slash && spawns->text[0] != '/' ? (size_t)(slash + 1 - spawns->where.file) : 0;
    size_t bytes = folder_bytes + strlen(spawns->text) + 1;
    char *path = must_calloc(bytes, 1);
    snprintf(path, bytes, "%.*s%s", (int)folder_bytes, spawns->where.file, spawns->text);
    if (access(path, F_OK) != 0)
        for (char *at = strchr(path + folder_bytes, '\\'); at; at = strchr(at, '\\'))
            *at = '/';
    return path;
}

static void read_spawn_table(draft_t *draft, const given_t *spawns, int fallback, worldfile_t *loaded)
{
    const given_t *first_id = draft_given(&draft->world, &world_keys, "first_spawn_id");
    int64_t first =
        first_id ? first_id->number : world_keys.at[setting_keys_find(&world_keys, "first_spawn_id")].initial;
    char *path = spawn_table_path(spawns);
    textfile_t file;
    if (access(path, R_OK) != 0) {
        diagnostics_error(draft->diagnostics, spawns->where,
                          "cannot read the spawn table '%.500s': %s; a relative path starts from this file's folder",
                          path, strerror(errno));
    } else if (textfile_read(path, SPAWN_TABLE_BYTES_MAX, draft->diagnostics, &file)) {
        spawntable_request_t request = {path, loaded->settings, (uint64_t)first, fallback, draft->diagnostics};
        spawntable_t table = spawntable_read(&file, &request);
        loaded->spawns = table.spawns;
        loaded->spawn_count = table.count;
        loaded->fallback_count = table.fallback_count;
        textfile_free(&file);
    }
    free(path);
}

/* After an error `npc` stands in, so that the one cause gets one message. */
static int find_fallback(draft_t *draft)
{
    const given_t *given = draft_given(&draft->world, &world_keys, "fallback_template");
    if (!given || !given->text)
        return NAME_UNKNOWN;
    int number = draft_find_template(draft, given);
    return number == NAME_UNKNOWN ? TEMPLATE_NPC : number;
}

bool worldfile_load(const worldfile_request_t *request, worldfile_t *loaded)
{
    *loaded = (worldfile_t){0};
    diagnostics_t diagnostics = {.stream = request->messages};
    draft_t draft;
    draft_init(&draft, &diagnostics);
    if (!request->path || read_world_file(request->path, &draft)) {
        apply_overrides(request, &draft);
        loaded->settings = resolve_draft(&draft);
        world_warnings_report(&draft, loaded->settings);
        int fallback = find_fallback(&draft);
        const given_t *spawns = draft_given(&draft.world, &world_keys, "spawns");
        if (spawns && spawns->text && !request->skip_spawns)
            read_spawn_table(&draft, spawns, fallback, loaded);
    }
    draft_free(&draft);
    loaded->warning_count = diagnostics.warnings;
    if (diagnostics_finish(&diagnostics))
        return true;
    worldfile_free(loaded);
    return false;
}

void worldfile_free(worldfile_t *loaded)
{
    free(loaded->settings);
    free(loaded->spawns);
    for (size_t i = 0; i < loaded->map_file_count; i++)
        free(loaded->map_files[i].file);
    free(loaded->map_files);
    *loaded = (worldfile_t){0};
}
