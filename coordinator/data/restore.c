/* agro restore: makes a world from a backup, in a folder or a stream that has none. In both, what makes it a world is
 * written last. */
#include "common/base/log.h"
#include "common/base/options.h"
#include "coordinator/data/backup_file.h"
#include "coordinator/data/chunk_file.h"
#include "coordinator/data/commands.h"
#include "coordinator/data/place.h"
#include "coordinator/store/map_copies.h"
#include "coordinator/store/random_id.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define UNFINISHED_JOURNAL "journal.tmp"

static bool refuse(const char *name)
{
    log_error("%s holds a world already, and is left alone; restore to another, or remove that one first", name);
    return false;
}

/* ---- To a folder ---- */

static bool is_empty(const folder_t *folder)
{
    files_t files;
    if (!folder_list(folder, &files))
        return false;
    bool has_world = false;
    for (size_t i = 0; i < files.count; i++)
        has_world |= files.at[i].kind != FILE_MAP && files.at[i].kind != FILE_POISONED;
    files_free(&files);
    return !has_world || refuse(folder->path);
}

static bool write_maps(const folder_t *folder, const backup_t *backup)
{
    map_copies_t copies;
    map_copies_open(&copies, folder);
    int error = 0;
    for (size_t i = 0; i < backup->maps.count && !error; i++)
        error = map_copies_write(&copies, &backup->maps.at[i]);
    map_copies_close(&copies);
    return !error;
}

/* Both return 0 or an errno. */
static int write_snapshot(const folder_t *folder, const backup_t *backup)
{
    label_t label = {FORMAT_SNAPSHOT, backup->start.label.tick, backup->start.label.origin};
    chunk_file_t file = chunk_file_begin(folder_create(folder, UNFINISHED_SNAPSHOT), label);
    chunk_file_add_snapshot(&file, &backup->start);
    return chunk_file_end(&file);
}

static int write_journal(const folder_t *folder, const backup_t *backup, const envelope_t *run)
{
    label_t label = {FORMAT_JOURNAL, backup->start.label.tick, backup->start.label.origin};
    chunk_file_t file = chunk_file_begin(folder_create(folder, UNFINISHED_JOURNAL), label);
    if (label.tick == 0)
        chunk_file_add(&file, CHUNK_HEAD, backup->start.packed_head);
    for (size_t i = 0; i < backup->entries.count; i++)
        chunk_file_add(&file, backup->entries.at[i].kind, backup->entries.at[i].payload);
    chunk_file_add(&file, CHUNK_RUN, envelope_payload(run));
    return chunk_file_end(&file);
}

static bool write_files(const folder_t *folder, const backup_t *backup, const envelope_t *run)
{
    tick_t tick = backup->start.label.tick;
    int error = tick ? write_snapshot(folder, backup) : 0;
    error = error ? error : write_journal(folder, backup, run);
    if (!error && tick)
        error = folder_rename(folder, UNFINISHED_SNAPSHOT, file_name(FILE_SNAPSHOT, tick).text);
    error = error ? error : folder_rename(folder, UNFINISHED_JOURNAL, file_name(FILE_JOURNAL, tick).text);
    if (!error)
        return true;
    log_error("cannot write to %s: %s; it is left without a world", folder->path, strerror(error));
    unlinkat(folder->fd, file_name(FILE_JOURNAL, tick).text, 0);
    unlinkat(folder->fd, file_name(FILE_SNAPSHOT, tick).text, 0);
    unlinkat(folder->fd, UNFINISHED_JOURNAL, 0);
    folder_drop_unfinished(folder);
    return false;
}

static bool restore_to_folder(const char *path, const backup_t *backup, const envelope_t *run)
{
    folder_t folder;
    bool is_done = folder_open(&folder, path, true) && is_empty(&folder) && write_maps(&folder, backup) &&
                   write_files(&folder, backup, run);
    folder_close(&folder);
    return is_done;
}

/* ---- To a stream ---- */

static bool take_lead(medium_t *medium, waits_t *waits)
{
    chunk_t entry;
    found_t found = medium->world_id ? FOUND_HOLE : FOUND_END;
    while (found == FOUND_END && (found = medium->calls->read(medium, &entry)) == FOUND_END)
        waits_sleep(waits, medium->poll_ns);
    return found == FOUND_LEAD || (found != FOUND_FAULT && refuse(medium->name));
}

static bool send_world(medium_t *medium, const backup_t *backup, envelope_t *run)
{
    const parsed_snapshot_t *start = &backup->start;
    snapshot_sink_t *sink = medium->sink;
    envelope_t envelope = {0};
    for (size_t i = 0; i < backup->maps.count; i++)
        medium->calls->keep_map(medium, &backup->maps.at[i], backup->next_tick, false);
    bool is_sent = medium->calls->rotate(medium, start->label.tick);
    sink->begin(sink, &start->label);
    envelope_bytes(&envelope, CHUNK_HEAD, start->packed_head);
    sink->add(sink, &envelope);
    for (size_t i = 0; i < start->frames.count; i++) {
        envelope_bytes(&envelope, CHUNK_ENTITIES, start->frames.at[i]);
        sink->add(sink, &envelope);
    }
    for (size_t i = 0; i < backup->entries.count && is_sent; i++) {
        envelope_bytes(&envelope, backup->entries.at[i].kind, backup->entries.at[i].payload);
        is_sent = medium->calls->write(medium, &envelope);
    }
    seal_pack(start->state_hash, &envelope);
    is_sent = is_sent && medium->calls->write(medium, run) && sink->end(sink, &envelope, 0) > 0;
    envelope_free(&envelope);
    return is_sent && medium->calls->finish(medium);
}

static bool restore_to_stream(const char *address, const backup_t *backup, envelope_t *run)
{
    waits_t waits;
    waits_open(&waits, NULL, NULL);
    waits.limit_ns = SERVERS_WAIT_NS;
    medium_t *medium = place_open(&(medium_config_t){address, USE_LEAD, false, &waits});
    bool is_done = medium && take_lead(medium, &waits) && send_world(medium, backup, run);
    if (medium)
        medium->calls->close(medium);
    waits_close(&waits);
    return is_done;
}

int restore_command(int argc, char **argv)
{
    const usage_t usage = {
        .name = "restore",
        .operands = "FILE DATA_DIR",
        .about = "Makes a world from a file of `agro backup`, for `agro run --data DATA_DIR`. It gets a new id, which\n"
                 "tells clients to resynchronise. DATA_DIR may be a stream's nats:// address, and must hold no world.",
        .example = "agro restore realm.backup /var/lib/agro",
        .min_operands = 2,
        .max_operands = 2};
    options_parse(&usage, argc, argv);
    place_check(argv[2]);
    if (place_is_stream(argv[1]))
        return complain(EXIT_USAGE, "a restore reads a file; `agro backup` makes one from a stream");
    log_open("restore", false, LOG_WARNING);
    backup_t backup;
    envelope_t run = {0};
    uint64_t world_id = random_id();
    run_pack(&(run_t){.world_id = world_id}, &run);
    bool is_done = backup_open(&backup, argv[1], argv[1]) &&
                   (place_is_stream(argv[2]) ? restore_to_stream(argv[2], &backup, &run)
                                             : restore_to_folder(argv[2], &backup, &run));
    if (is_done)
        printf("restored %" PRIu32 " ticks; the world's new id is %" PRIu64 "\n", backup.next_tick, world_id);
    envelope_free(&run);
    backup_close(&backup);
    return is_done ? EXIT_SUCCESS : EXIT_FAILURE;
}
