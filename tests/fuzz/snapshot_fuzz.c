/* A snapshot file and the entity records in it, as it is and with its checksums made right. */
#include "coordinator/store/parse.h"
#include "proto/records.pb-c.h"
#include "tests/fuzz/fuzz.h"
#include "zoneworker/state/record.h"

#include <string.h>

/* An entity that is accepted must survive the next snapshot unchanged. */
static void read_entity(const uint64_t *words, size_t count, const settings_t *settings)
{
    image_t image = {0};
    words_t once = {0};
    words_t twice = {0};
    if (record_read(words, count, settings, &image)) {
        record_write(&image, &once);
        assert(record_read(once.at, once.count, settings, &image));
        record_write(&image, &twice);
        assert(once.count == twice.count && memcmp(once.at, twice.at, once.count * sizeof *once.at) == 0);
    }
    VEC_FREE(&once);
    VEC_FREE(&twice);
    image_free(&image);
}

static void read_entities(frame_t frame, const settings_t *settings)
{
    Agro__Records__Records *records = agro__records__records__unpack(NULL, frame.bytes, frame.at);
    if (!records)
        return;
    size_t start = 0;
    for (size_t i = 0; i < records->n_length && start < records->n_words; start += records->length[i++])
        read_entity(records->words + start, MIN(records->length[i], records->n_words - start), settings);
    agro__records__records__free_unpacked(records, NULL);
}

static void read_snapshot(frame_t file)
{
    parsed_snapshot_t parsed;
    if (parse_snapshot(file, &parsed) == READ_GOOD) {
        fuzz_check_settings(parsed.head.settings);
        for (size_t i = 0; i < parsed.head.sender_count; i++)
            assert(memchr(parsed.head.senders[i].name, '\0', CLIENT_NAME_BYTES));
        for (size_t i = 0; i < parsed.frames.count; i++)
            read_entities(parsed.frames.at[i], parsed.head.settings);
    }
    parsed_snapshot_free(&parsed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_snapshot((frame_t){data, size});
    uint8_t *resealed = fuzz_reseal(data, size, FORMAT_SNAPSHOT);
    read_snapshot((frame_t){resealed, size});
    free(resealed);
    return 0;
}
