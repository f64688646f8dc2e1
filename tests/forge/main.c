/* agro-forge FOLDER TICK TICK_US ATTACKERS: fills an empty data folder with a world that would take too long to reach
 * by play. It stands before TICK, and holds one idle NPC, id 1, from which ids 1,001 and up have each taken 1 health.
 */
#include "common/model/setting_keys.h"
#include "proto/records.pb-c.h"
#include "tests/support/journals.h"
#include "zoneworker/state/record.h"

#include <unistd.h>
#include <xxhash.h>

enum { WORLD_ID = 42, NPC_ID = 1, NPC_HP = 1000000, FIRST_ATTACKER = 1001 };

static settings_t *settings_at(int64_t tick_us)
{
    settings_t *settings = settings_default();
    setting_keys_reset_world(settings, tick_us);
    setting_keys_reset_template(&settings->templates[TEMPLATE_NPC], false, PRESET_PLAIN, tick_us);
    setting_keys_reset_template(&settings->templates[TEMPLATE_PLAYER], true, PRESET_PLAIN, tick_us);
    return settings;
}

static words_t npc_record(uint64_t attackers)
{
    image_t image = {.head.row = {.id = NPC_ID, .hp = NPC_HP, .max_hp = NPC_HP, .flags = IS_PRESENT}};
    image.has_rare = attackers > 0;
    for (uint64_t i = 0; i < attackers; i++)
        *VEC_ADD(&image.ledger) = (credit_t){FIRST_ATTACKER + i, 1};
    words_t words = {0};
    record_write(&image, &words);
    image_free(&image);
    return words;
}

static void add_npc(snapshot_writer_t *writer, const words_t *words)
{
    Agro__Records__Records records = AGRO__RECORDS__RECORDS__INIT;
    records.n_id = records.n_x = records.n_y = records.n_instance = records.n_length = 1;
    records.id = (uint64_t[]){NPC_ID};
    records.x = records.y = (int32_t[]){0};
    records.instance = (uint64_t[]){0};
    records.length = (uint32_t[]){(uint32_t)words->count};
    records.n_words = words->count;
    records.words = words->at;
    uint8_t *packed = must_calloc(agro__records__records__get_packed_size(&records), 1);
    snapshot_writer_add(writer, (frame_t){packed, agro__records__records__pack(&records, packed)});
    free(packed);
}

int main(int argc, char **argv)
{
    folder_t folder;
    if (argc != 5 || !folder_open(&folder, argv[1], false))
        return EXIT_FAILURE;
    tick_t tick = (tick_t)strtoull(argv[2], NULL, 10);
    head_t head = {.world_id = WORLD_ID, .settings = settings_at(strtoll(argv[3], NULL, 10))};
    words_t words = npc_record(strtoull(argv[4], NULL, 10));

    journal_t *journal = journal_open(
        &(journal_config_t){&folder, {FORMAT_JOURNAL, 0, WORLD_ID}, {.world_id = WORLD_ID}, .head = &head});
    if (!journal || !journal_add_tick(journal, &(stored_tick_t){0}) || !journal_rotate(journal, tick))
        return EXIT_FAILURE;
    snapshot_file_t file;
    snapshot_writer_t *writer = snapshot_writer_open(snapshot_file_open(&file, &folder, journal, NULL), 0, 0);
    snapshot_writer_begin(writer, &(label_t){FORMAT_SNAPSHOT, tick, WORLD_ID}, &head);
    add_npc(writer, &words);
    snapshot_writer_end(writer, XXH3_64bits(words.at, words.count * sizeof *words.at));
    snapshot_writer_wait(writer);
    bool is_written = snapshot_writer_status(writer).written == 1;
    snapshot_writer_close(writer);
    journal_close(journal);
    unlinkat(folder.fd, "journal-0000000000", 0);
    folder_close(&folder);
    VEC_FREE(&words);
    return is_written ? EXIT_SUCCESS : EXIT_FAILURE;
}
