#include "coordinator/store/chunk.h"

#include <assert.h>
#include <endian.h>
#include <string.h>
#include <xxhash.h>

enum { MAGIC_BYTES = 8, LABEL_VERSION_AT = 8, LABEL_TICK_AT = 12, LABEL_ORIGIN_AT = 16, LABEL_CHECK_AT = 24 };
enum { HEADER_KIND_AT = 4, HEADER_CHECK_AT = 8, CHECKSUM_BYTES = 8, SECTOR_BYTES = 512 };

static const char MAGIC[][MAGIC_BYTES + 1] = {
    [FORMAT_JOURNAL] = "agrojrnl", [FORMAT_SNAPSHOT] = "agrosnap", [FORMAT_BACKUP] = "agrobkup"};

static void put32(uint8_t *at, uint32_t value)
{
    value = htole32(value);
    memcpy(at, &value, sizeof value);
}

static void put64(uint8_t *at, uint64_t value)
{
    value = htole64(value);
    memcpy(at, &value, sizeof value);
}

static uint32_t get32(const uint8_t *at)
{
    uint32_t value = 0;
    memcpy(&value, at, sizeof value);
    return le32toh(value);
}

static uint64_t get64(const uint8_t *at)
{
    uint64_t value = 0;
    memcpy(&value, at, sizeof value);
    return le64toh(value);
}

static uint64_t checksum(file_place_t place, const uint8_t *at, size_t bytes)
{
    return XXH3_64bits_withSeed(at, bytes, place.salt + place.offset);
}

static bool is_zero(const uint8_t *at, size_t bytes)
{
    return bytes == 0 || (at[0] == 0 && memcmp(at, at + 1, bytes - 1) == 0);
}

file_place_t label_write(const label_t *label, uint8_t out[LABEL_BYTES])
{
    memcpy(out, MAGIC[label->format], MAGIC_BYTES);
    put32(out + LABEL_VERSION_AT, FORMAT_VERSION);
    put32(out + LABEL_TICK_AT, label->tick);
    put64(out + LABEL_ORIGIN_AT, label->origin);
    file_place_t first = {XXH3_64bits(out, LABEL_CHECK_AT), LABEL_BYTES};
    put64(out + LABEL_CHECK_AT, first.salt);
    return first;
}

read_verdict_t label_read(frame_t file, format_t format, label_t *label, file_place_t *first)
{
    if (file.bytes < LABEL_BYTES || is_zero(file.at, LABEL_BYTES))
        return READ_TORN;
    *first = (file_place_t){XXH3_64bits(file.at, LABEL_CHECK_AT), LABEL_BYTES};
    if (memcmp(file.at, MAGIC[format], MAGIC_BYTES) != 0 || get64(file.at + LABEL_CHECK_AT) != first->salt)
        return READ_DAMAGED;
    if (get32(file.at + LABEL_VERSION_AT) > FORMAT_VERSION)
        return READ_TOO_NEW;
    *label = (label_t){format, get32(file.at + LABEL_TICK_AT), get64(file.at + LABEL_ORIGIN_AT)};
    return label->tick <= TICK_LIMIT ? READ_GOOD : READ_DAMAGED;
}

size_t chunk_seal(file_place_t *place, uint32_t kind, uint8_t *out, size_t payload_bytes)
{
    assert(payload_bytes <= CHUNK_BYTES_MAX);
    uint8_t *payload = out + CHUNK_HEADER_BYTES;
    put32(out, (uint32_t)payload_bytes);
    put32(out + HEADER_KIND_AT, kind);
    put32(out + HEADER_CHECK_AT, (uint32_t)checksum(*place, out, HEADER_CHECK_AT));
    put64(payload + payload_bytes, checksum(*place, payload, payload_bytes));
    place->offset += payload_bytes + CHUNK_OVERHEAD_BYTES;
    return payload_bytes + CHUNK_OVERHEAD_BYTES;
}

bool chunk_peek(const uint8_t header[CHUNK_HEADER_BYTES], file_place_t place, chunk_t *chunk)
{
    *chunk = (chunk_t){get32(header + HEADER_KIND_AT), {NULL, get32(header)}};
    return get32(header + HEADER_CHECK_AT) == (uint32_t)checksum(place, header, HEADER_CHECK_AT);
}

static bool has_header(frame_t file, file_place_t place)
{
    return file.bytes - place.offset >= CHUNK_HEADER_BYTES && chunk_peek(file.at + place.offset, place, &(chunk_t){0});
}

static bool has_payload(frame_t file, file_place_t place, size_t bytes)
{
    if (file.bytes - place.offset < (uint64_t)bytes + CHUNK_OVERHEAD_BYTES)
        return false;
    const uint8_t *payload = file.at + place.offset + CHUNK_HEADER_BYTES;
    return get64(payload + bytes) == checksum(place, payload, bytes);
}

bool chunk_next(frame_t file, file_place_t *place, chunk_t *chunk)
{
    const uint8_t *at = file.at + place->offset;
    if (!has_header(file, *place) || !has_payload(file, *place, get32(at)))
        return false;
    *chunk = (chunk_t){get32(at + HEADER_KIND_AT), {at + CHUNK_HEADER_BYTES, get32(at)}};
    place->offset += chunk->payload.bytes + CHUNK_OVERHEAD_BYTES;
    return true;
}

static bool has_later_chunk(frame_t file, file_place_t place)
{
    chunk_t chunk;
    while (++place.offset < file.bytes)
        if (chunk_next(file, &place, &chunk))
            return true;
    return false;
}

/* After a power cut, a file can have its new length while its last sectors were never written, and read as zeros. */
static bool ends_unwritten(frame_t file, size_t chunk_end)
{
    size_t from = MAX((chunk_end - 1) / SECTOR_BYTES * SECTOR_BYTES, chunk_end - CHECKSUM_BYTES);
    return is_zero(file.at + from, file.bytes - from);
}

read_verdict_t chunk_judge_rest(frame_t file, file_place_t place)
{
    size_t rest = file.bytes - place.offset;
    if (rest < CHUNK_OVERHEAD_BYTES)
        return rest == 0 ? READ_GOOD : READ_TORN;
    if (has_header(file, place)) {
        size_t bytes = get32(file.at + place.offset);
        /* A chunk that is all there was written in full, and so may have been acknowledged. */
        if (bytes > rest - CHUNK_OVERHEAD_BYTES || ends_unwritten(file, place.offset + bytes + CHUNK_OVERHEAD_BYTES))
            return READ_TORN;
        return READ_DAMAGED;
    }
    bool is_last_chunk = has_payload(file, place, rest - CHUNK_OVERHEAD_BYTES);
    return is_last_chunk || has_later_chunk(file, place) ? READ_DAMAGED : READ_TORN;
}

torn_t chunk_measure_torn(frame_t file, file_place_t place)
{
    size_t rest = file.bytes - place.offset;
    if (rest < CHUNK_OVERHEAD_BYTES)
        return TORN_NONE;
    size_t payload_room = rest - CHUNK_OVERHEAD_BYTES;
    if (!has_header(file, place))
        return payload_room < CHUNK_OVERHEAD_BYTES ? TORN_ONE : TORN_MANY;
    size_t bytes = get32(file.at + place.offset);
    if (bytes > payload_room)
        return TORN_NONE;
    return bytes == payload_room ? TORN_ONE : TORN_MANY;
}
