/* agro backup: copies a world's newest snapshot and the journal after it into one file. */
#include "common/base/log.h"
#include "common/base/options.h"
#include "coordinator/data/backup_file.h"
#include "coordinator/data/chunk_file.h"
#include "coordinator/data/commands.h"
#include "coordinator/data/place.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* Where the cores are all busy, a running world's ticks come first. */
enum { NICENESS = 19 };

typedef struct {
    medium_t *medium;
    chunk_file_t file;
    VEC(uint64_t) maps; /* the checksums of those written */
} copy_t;

static bool copy_map(copy_t *copy, const map_t *map)
{
    for (size_t i = 0; i < copy->maps.count; i++)
        if (copy->maps.at[i] == map->checksum)
            return true;
    medium_t *medium = copy->medium;
    frame_t file;
    const char *why = medium->calls->read_map(medium, map->checksum, &file);
    built_maps_t built = {0};
    char flaw[GROUND_WHY_BYTES];
    if (!why && !built_maps_add(&built, map->checksum, file.at, file.bytes, flaw))
        why = flaw;
    built_maps_free(&built);
    if (why) {
        log_error("cannot use %s, the copy of map '%s': %s",
                  medium->calls->locate(medium, CHUNK_MAP, map->checksum).text, map->name, why);
        return false;
    }
    chunk_file_add(&copy->file, CHUNK_MAP, file);
    *VEC_ADD(&copy->maps) = map->checksum;
    return true;
}

static bool copy_maps(copy_t *copy, const settings_t *settings)
{
    for (uint32_t i = 0; settings && i < settings->map_count; i++)
        if (!copy_map(copy, &settings_maps(settings)[i]))
            return false;
    return true;
}

static bool copy_entry(copy_t *copy, const chunk_t *entry)
{
    settings_t *settings = NULL;
    if (!backup_settings_of(entry, &settings)) {
        log_error("%s has an entry that is not valid, or is of a later release",
                  copy->medium->calls->locate(copy->medium, CHUNK_TICK, 0).text);
        return false;
    }
    bool has_maps = copy_maps(copy, settings);
    free(settings);
    chunk_file_add(&copy->file, entry->kind, entry->payload);
    return has_maps;
}

static bool copy_world(copy_t *copy)
{
    medium_t *medium = copy->medium;
    if (!copy_maps(copy, medium->start->head.settings))
        return false;
    chunk_file_add_snapshot(&copy->file, medium->start);
    chunk_t entry;
    found_t found = FOUND_END;
    while (!copy->file.error && (found = medium->calls->read(medium, &entry)) == FOUND_ENTRY)
        if (!copy_entry(copy, &entry))
            return false;
    if (found == FOUND_HOLE)
        log_error("%s was pruned faster than it could be read; try again, or take snapshots less often", medium->name);
    chunk_file_add(&copy->file, CHUNK_END, (frame_t){0});
    return found == FOUND_END || copy->file.error;
}

/* Returns 0 or an errno. */
static int give_name(char *unfinished, const char *path)
{
    if (rename(unfinished, path) != 0)
        return errno;
    int folder = open(dirname(unfinished), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    int error = folder >= 0 && fsync(folder) != 0 ? errno : 0;
    if (folder >= 0)
        close(folder);
    return error;
}

/* An earlier backup at that path stays until the new one has been read back. */
static bool write_backup(medium_t *medium, const char *path)
{
    char unfinished[PATH_MAX];
    errno = ENAMETOOLONG;
    bool fits = snprintf(unfinished, sizeof unfinished, "%s.XXXXXX", path) < PATH_MAX;
    label_t label = {FORMAT_BACKUP, medium->start->label.tick, medium->origin};
    copy_t copy = {medium, chunk_file_begin(fits ? mkostemp(unfinished, O_CLOEXEC) : -1, label), {0}};
    bool is_made = copy.file.fd >= 0;
    bool is_copied = is_made && copy_world(&copy);
    int error = chunk_file_end(&copy.file);
    VEC_FREE(&copy.maps);
    backup_t backup = {0};
    bool is_good = is_copied && !error && backup_open(&backup, unfinished, path);
    error = is_good ? give_name(unfinished, path) : error;
    if (error)
        log_error("cannot write the backup %s: %s", path, strerror(error));
    if (is_good && !error)
        printf("backed up %" PRIu32 " ticks of %s in %zu bytes\n", backup.next_tick, medium->name, backup.bytes.bytes);
    else if (is_made)
        unlink(unfinished);
    backup_close(&backup);
    return is_good && !error;
}

static bool may_replace(const char *path)
{
    struct stat status;
    return stat(path, &status) != 0 || (S_ISREG(status.st_mode) && (status.st_size == 0 || backup_has_label(path)));
}

int backup_command(int argc, char **argv)
{
    const usage_t usage = {
        .name = "backup",
        .operands = "DATA_DIR FILE",
        .about = "Writes the world that `agro run --data DATA_DIR` keeps to one checked file, whether it runs or not.\n"
                 "DATA_DIR may be a stream's nats:// address. FILE is replaced only if it is a backup.",
        .example = "agro backup /var/lib/agro realm.backup",
        .min_operands = 2,
        .max_operands = 2};
    options_parse(&usage, argc, argv);
    place_check(argv[1]);
    if (place_is_stream(argv[2]))
        return complain(EXIT_USAGE, "a backup goes to a file; `agro restore` then puts it in a stream");
    if (!may_replace(argv[2]))
        return complain(EXIT_USAGE, "%s is there already and is not a backup, so it is left alone", argv[2]);
    log_open("backup", false, LOG_WARNING);
    setpriority(PRIO_PROCESS, 0, NICENESS);
    waits_t waits;
    waits_open(&waits, NULL, NULL);
    waits.limit_ns = SERVERS_WAIT_NS;
    medium_t *medium = place_open(&(medium_config_t){argv[1], USE_COPY, false, &waits});
    if (medium && !medium->world_id)
        log_error("%s holds no world; give what `agro run --data` has used", medium->name);
    bool is_written = medium && medium->world_id && write_backup(medium, argv[2]);
    if (medium)
        medium->calls->close(medium);
    waits_close(&waits);
    return is_written ? EXIT_SUCCESS : EXIT_FAILURE;
}
