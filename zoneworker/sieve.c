#include "zoneworker/sieve.h"

#include "common/base/prefetch.h"

#include <xxhash.h>

enum { LOOK_AHEAD = 16 };

/* Events, and the number of the set of areas that each goes to. */
typedef struct {
    events_t *events;
    VEC(uint32_t) set_of;
} labelled_t;

typedef struct {
    const area_index_t *index;
    const area_list_t *list;
    step_t *step;
    outbox_t *outbox;
    VEC(uint64_t) sets;        /* those that this tick has met, end to end */
    instance_table_t *by_hash; /* 1 + a set's number */
} sieve_t;

void sieve_begin(area_index_t *index, step_t *step)
{
    if (!step->input->areas) {
        if (index->version)
            area_index_free(index);
        return;
    }
    area_index_build(index, input_at(step->input, step->input->areas));
    step->origins.is_kept = true;
    step->origins.notes_steps = index->x.edges.count > 0;
}

/* ---- Who gets what ---- */

static uint32_t number_of(sieve_t *sieve, const uint64_t *set)
{
    size_t words = sieve->index->words;
    for (uint64_t hash = XXH3_64bits(set, words * sizeof *set);; hash++) {
        uint64_t found = instance_table_get(sieve->by_hash, hash);
        if (!found) {
            for (size_t word = 0; word < words; word++)
                *VEC_ADD(&sieve->sets) = set[word];
            found = sieve->sets.count / words;
            instance_table_set(&sieve->by_hash, hash, found);
        }
        if (memcmp(sieve->sets.at + (found - 1) * words, set, words * sizeof *set) == 0)
            return (uint32_t)found - 1;
    }
}

/* Adds the areas that hold the id's entity as the tick ends. False if there is no such entity. */
static bool find_now(const sieve_t *sieve, uint64_t id, uint64_t *set)
{
    const tables_t *tables = &sieve->step->tables;
    const view_t *view = &tables->zone.views[directory_find(&tables->directory, id)->slot];
    if (view->flags & IS_PRESENT)
        area_index_find(sieve->index, view->instance, view->position, set);
    return view->flags & IS_PRESENT;
}

static uint32_t audience_of(sieve_t *sieve, uint64_t id)
{
    uint64_t set[AREA_WORDS_MAX];
    memset(set, 0, sieve->index->words * sizeof *set);
    find_now(sieve, id, set);
    const origin_t *origin = origins_find(&sieve->step->origins, id);
    if (origin)
        area_index_find(sieve->index, origin->instance, origin->position, set);
    return number_of(sieve, set);
}

static labelled_t label(sieve_t *sieve, events_t *events)
{
    const directory_t *directory = &sieve->step->tables.directory;
    labelled_t labelled = {.events = events};
    VEC_RESERVE(&labelled.set_of, events->count);
    for (size_t i = 0; i < events->count; i++) {
        prefetch(&directory->entries[directory_home(directory, events->id[MIN(i + LOOK_AHEAD, events->count - 1)])]);
        bool repeats = i && events->id[i] == events->id[i - 1];
        labelled.set_of.at[i] = repeats ? labelled.set_of.at[i - 1] : audience_of(sieve, events->id[i]);
        zone_shm_heartbeat(step_shm(sieve->step));
    }
    return labelled;
}

static void add_crossing(sieve_t *sieve, labelled_t *crossings, event_t event, const uint64_t *in, const uint64_t *out)
{
    uint64_t set[AREA_WORDS_MAX];
    uint64_t any = 0;
    for (size_t word = 0; word < sieve->index->words; word++)
        any |= set[word] = in[word] & ~out[word];
    if (!any)
        return;
    events_add(crossings->events, event);
    *VEC_ADD(&crossings->set_of) = number_of(sieve, set);
}

static labelled_t find_crossings(sieve_t *sieve, events_t *events)
{
    const origins_t *origins = &sieve->step->origins;
    labelled_t crossings = {.events = events};
    for (size_t i = 0; i < origins->list.count; i++) {
        const origin_t *origin = &origins->list.at[i];
        uint64_t before[AREA_WORDS_MAX] = {0};
        uint64_t after[AREA_WORDS_MAX] = {0};
        zone_shm_heartbeat(step_shm(sieve->step));
        if (!find_now(sieve, origin->id, after))
            continue;
        area_index_find(sieve->index, origin->instance, origin->position, before);
        add_crossing(sieve, &crossings, (event_t){EVENT_ENTERED, .id = origin->id}, after, before);
        add_crossing(sieve, &crossings, (event_t){EVENT_LEFT, .id = origin->id}, before, after);
    }
    return crossings;
}

/* ---- Packing ---- */

/* The events of one id keep their order. Returns where each set's events end; free it. */
static size_t *sort_by_set(const labelled_t *labelled, size_t set_count, events_t *sorted)
{
    const events_t *events = labelled->events;
    size_t *next = must_calloc(set_count + 1, sizeof *next);
    for (size_t i = 0; i < events->count; i++)
        next[labelled->set_of.at[i] + 1]++;
    for (size_t set = 1; set < set_count; set++)
        next[set] += next[set - 1];
    events_resize(sorted, events->count);
    sorted->count = events->count;
    for (size_t i = 0; i < events->count; i++) {
        size_t to = next[labelled->set_of.at[i]]++;
        sorted->kind[to] = events->kind[i];
        sorted->id[to] = events->id[i];
        sorted->other[to] = events->other[i];
        sorted->amount[to] = events->amount[i];
        sorted->value[to] = events->value[i];
    }
    return next;
}

typedef struct {
    VEC(uint8_t) bytes;
    VEC(piece_t) pieces;
    size_t event_count;
} frame_draft_t;

static void add_piece(const sieve_t *sieve, frame_draft_t *frame, size_t set, const Agro__Events *events)
{
    size_t offset = frame->bytes.count;
    size_t bytes = agro__events__get_packed_size(events);
    VEC_RESERVE(&frame->bytes, offset + bytes);
    frame->bytes.count += agro__events__pack(events, frame->bytes.at + offset);
    frame->event_count += events->n_kind;
    uint64_t kinds = 0;
    for (size_t i = 0; i < events->n_kind; i++)
        kinds |= EVENT_BIT((uint16_t)events->kind[i]);
    for (size_t word = 0; word < sieve->index->words; word++) {
        for (uint64_t bits = sieve->sets.at[set * sieve->index->words + word]; bits; bits &= bits - 1) {
            uint64_t area = sieve->list->at[word * 64 + (size_t)__builtin_ctzll(bits)].serial;
            *VEC_ADD(&frame->pieces) = (piece_t){area, (uint32_t)offset, (uint32_t)bytes, kinds};
        }
    }
}

static int compare_pieces(const void *first, const void *second)
{
    const piece_t *a = first;
    const piece_t *b = second;
    RETURN_IF_DIFFERENT(a->area, b->area);
    RETURN_IF_DIFFERENT(a->offset, b->offset);
    return 0;
}

static void send_frame(const sieve_t *sieve, frame_draft_t *frame, unsigned kind)
{
    piece_t *pieces = frame->pieces.at;
    size_t kept = 0;
    if (frame->pieces.count)
        qsort(pieces, frame->pieces.count, sizeof *pieces, compare_pieces);
    for (size_t i = 0; i < frame->pieces.count; i++) {
        piece_t *last = kept ? &pieces[kept - 1] : NULL;
        if (last && last->area == pieces[i].area && last->offset + last->bytes == pieces[i].offset) {
            last->bytes += pieces[i].bytes;
            last->kinds |= pieces[i].kinds;
        } else {
            pieces[kept++] = pieces[i];
        }
    }
    if (!kept)
        *VEC_ADD(&frame->pieces) = (piece_t){0}; /* of no area, since an empty bundle is left out */
    outbox_add(sieve->outbox, kind, frame->bytes.at, frame->bytes.count);
    outbox_add(sieve->outbox, kind + BUNDLE_EVENT_PIECES, frame->pieces.at, MAX(kept, 1) * sizeof *pieces);
    frame->bytes.count = frame->pieces.count = frame->event_count = 0;
}

/* Frees the labels, and empties the events. */
static void send_sorted(const sieve_t *sieve, labelled_t labelled, unsigned kind)
{
    size_t count = labelled.events->count;
    events_t sorted = {0};
    frame_draft_t frame = {0};
    size_t *ends = count ? sort_by_set(&labelled, sieve->sets.count / sieve->index->words, &sorted) : NULL;
    for (size_t first = 0, set = 0; first < count;) {
        while (ends[set] <= first)
            set++;
        Agro__Events events =
            events_message(&sorted, first, MIN(ends[set] - first, FRAME_EVENTS_MAX - frame.event_count));
        add_piece(sieve, &frame, set, &events);
        first += events.n_kind;
        if (first == count || frame.event_count == FRAME_EVENTS_MAX)
            send_frame(sieve, &frame, kind);
    }
    free(ends);
    VEC_FREE(&frame.bytes);
    VEC_FREE(&frame.pieces);
    VEC_FREE(&labelled.set_of);
    events_free(&sorted);
    labelled.events->count = 0;
}

void sieve_hand_in(const area_index_t *index, step_t *step, outbox_t *outbox)
{
    sieve_t sieve = {index, input_at(step->input, step->input->areas), step, .outbox = outbox};
    VEC_RESERVE(&sieve.sets, AREA_WORDS_MAX);
    events_t crossings = {0};
    send_sorted(&sieve, label(&sieve, &step->post.events), BUNDLE_EVENTS);
    send_sorted(&sieve, label(&sieve, &step->post.requested), BUNDLE_REQUESTED);
    send_sorted(&sieve, find_crossings(&sieve, &crossings), BUNDLE_CROSSINGS);
    events_free(&crossings);
    VEC_FREE(&sieve.sets);
    free(sieve.by_hash);
    origins_free(&step->origins);
}
