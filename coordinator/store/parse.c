#include "coordinator/store/parse.h"

static bool take_journal_chunk(parsed_journal_t *parsed, const chunk_t *chunk)
{
    bool wants_head = parsed->label.tick == 0 && !parsed->head.at;
    if (wants_head != (chunk->kind == CHUNK_HEAD))
        return false;
    run_t run;
    switch (chunk->kind) {
    case CHUNK_HEAD:
        parsed->head = chunk->payload;
        return true;
    case CHUNK_RUN:
        if (!run_unpack(chunk->payload, &run))
            return false;
        parsed->run = run;
        return true;
    case CHUNK_TICK:
        if (parsed->next_tick == TICK_LIMIT)
            return false;
        parsed->next_tick++;
        return true;
    case CHUNK_SETTINGS:
    case CHUNK_SPAWNS:
        return true;
    default:
        return false;
    }
}

read_verdict_t parse_journal(frame_t file, parsed_journal_t *parsed)
{
    *parsed = (parsed_journal_t){0};
    file_place_t place;
    read_verdict_t verdict = label_read(file, FORMAT_JOURNAL, &parsed->label, &place);
    if (verdict != READ_GOOD)
        return verdict;
    parsed->first = parsed->end = place;
    parsed->next_tick = parsed->label.tick;
    for (chunk_t chunk; chunk_next(file, &place, &chunk); parsed->end = place)
        if (!take_journal_chunk(parsed, &chunk))
            return READ_DAMAGED;
    return chunk_judge_rest(file, place);
}

static bool take_seal(parsed_snapshot_t *parsed, frame_t payload)
{
    Agro__Store__Seal *seal = agro__store__seal__unpack(NULL, payload.bytes, payload.at);
    if (!seal)
        return false;
    parsed->state_hash = seal->state_hash;
    agro__store__seal__free_unpacked(seal, NULL);
    return true;
}

bool parse_snapshot_chunk(parsed_snapshot_t *parsed, const chunk_t *chunk)
{
    if (!parsed->head.settings) {
        parsed->packed_head = chunk->payload;
        return chunk->kind == CHUNK_HEAD && head_unpack(chunk->payload, &parsed->head);
    }
    if (chunk->kind != CHUNK_ENTITIES)
        return chunk->kind == CHUNK_SEAL && take_seal(parsed, chunk->payload);
    *VEC_ADD(&parsed->frames) = chunk->payload;
    return true;
}

read_verdict_t parse_snapshot(frame_t file, parsed_snapshot_t *parsed)
{
    *parsed = (parsed_snapshot_t){0};
    file_place_t place;
    read_verdict_t verdict = label_read(file, FORMAT_SNAPSHOT, &parsed->label, &place);
    if (verdict != READ_GOOD)
        return verdict;
    parsed->good_bytes = place.offset;
    for (chunk_t chunk; chunk_next(file, &place, &chunk) && parse_snapshot_chunk(parsed, &chunk);) {
        parsed->good_bytes = place.offset;
        if (chunk.kind == CHUNK_SEAL)
            return place.offset == file.bytes ? READ_GOOD : READ_DAMAGED;
    }
    return READ_DAMAGED;
}

void parsed_snapshot_free(parsed_snapshot_t *parsed)
{
    head_free(&parsed->head);
    VEC_FREE(&parsed->frames);
}
