#include "client/lib/mirror.h"

#include "client/lib/client.h"
#include "client/lib/mirror_copy.h"
#include "client/lib/requests.h"
#include "common/base/clock.h"

#include <stdlib.h>

/* It leaves the game most of the questions that may be open. With more stale than that, it dumps everything. */
enum { QUESTIONS_OF_MIRROR = 32, STALE_MAX = 2 * QUESTIONS_OF_MIRROR * DUMP_IDS_MAX };

/* A quiet cluster says where it is once a second. Beyond that, NPCs stand rather than walk on by guesswork. */
#define GUESS_MAX_US (AGRO_SECOND + AGRO_SECOND / 4)

uint64_t lib_mirror_open(lib_mirror_t *mirror, const agro_config_t *config)
{
    if (!config->mirror)
        return 0;
    mirror->is_on = mirror->wants_everything = true;
    mirror->follows_legs = !(config->events & EVENT_BIT(EVENT_MOVED));
    static const event_kind_t kinds[] = {EVENT_ARRIVED, EVENT_PLAYER_MOVED, EVENT_UPDATED,
                                         EVENT_ENTERED, EVENT_LEFT,         EVENT_IMPATIENT,
                                         EVENT_CASTING, EVENT_CAST,         EVENT_INTERRUPTED};
    uint64_t needed = EVENTS_DEFAULT | (mirror->follows_legs ? EVENT_BIT(EVENT_LEG) : 0);
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        needed |= EVENT_BIT(kinds[i]);
    return needed;
}

void lib_mirror_free(lib_mirror_t *mirror)
{
    lib_copies_free(&mirror->copies);
    free(mirror->stale.at);
    free(mirror->changes.at);
}

/* The array, or a larger one, with room for one more; NULL if memory ran out. */
static void *with_one_more(void *items, size_t count, size_t *room, size_t item_bytes)
{
    void *larger = count < *room ? items : reallocarray(items, 2 * count + 64, item_bytes);
    *room = larger && count >= *room ? 2 * count + 64 : *room;
    return larger;
}

static bool mark_stale(lib_mirror_t *mirror, lib_copy_t *copy)
{
    if (copy->is_stale)
        return true;
    if (mirror->stale.count == STALE_MAX)
        return mirror->wants_everything = true;
    uint64_t *ids = with_one_more(mirror->stale.at, mirror->stale.count, &mirror->stale.room, sizeof *ids);
    if (!ids)
        return false;
    mirror->stale.at = ids;
    ids[mirror->stale.count++] = copy->shown.id;
    return copy->is_stale = true;
}

static bool note_change(lib_mirror_t *mirror, uint64_t id, agro_change_kind_t kind)
{
    agro_change_t *changes =
        with_one_more(mirror->changes.at, mirror->changes.count, &mirror->changes.room, sizeof *changes);
    if (!changes)
        return false;
    mirror->changes.at = changes;
    changes[mirror->changes.count++] = (agro_change_t){id, kind, 0};
    return true;
}

static bool is_in_round(const lib_mirror_t *mirror)
{
    return mirror->round_questions || mirror->round_unasked;
}

static void reach_tick(lib_mirror_t *mirror, uint64_t next_tick)
{
    if (next_tick <= mirror->next_tick)
        return;
    mirror->next_tick = next_tick;
    mirror->heard_ns = clock_now_ns();
}

/* A dump of everything may still bring someone whose events have come already, so meanwhile it notes every id. */
static bool hear(lib_mirror_t *mirror, const agro_event_t *event, uint64_t tick, const agro_world_t *world)
{
    bool comes = event->kind == EVENT_SPAWNED || event->kind == EVENT_ENTERED;
    bool goes = event->kind == EVENT_DESPAWNED || event->kind == EVENT_LEFT;
    lib_copy_t *copy = lib_copies_find(&mirror->copies, event->id);
    if (event->kind == EVENT_REFUSED || (!copy && !comes && !is_in_round(mirror)))
        return true;
    if (copy && tick < copy->dumped_before) {
        if (mirror->follows_legs)
            lib_copy_hear_late(copy, event, tick, world->tick_us);
        return true;
    }
    if (copy && (comes || goes)) {
        lib_copies_remove(&mirror->copies, copy);
        copy = NULL;
    }
    if (goes && !is_in_round(mirror))
        return true;
    copy = copy ? copy : lib_copies_add(&mirror->copies, event->id);
    if (!copy)
        return false;
    copy->heard_before = tick + 1;
    if (comes || goes) {
        copy->born_before = tick + 1;
        copy->round = comes ? mirror->round : 0;
    }
    /* A leg lasts until the NPC has stood for a whole tick, so it may now go on with one that its dump did not show. */
    bool may_walk_on = mirror->follows_legs && !copy->has_heard_leg && tick == copy->dumped_before &&
                       (event->kind == EVENT_TARGET || event->kind == EVENT_HOMING);
    bool needs_dump = (lib_copy_hear(copy, event, tick, world) || may_walk_on) && copy->is_known;
    return !(needs_dump || comes) || mark_stale(mirror, copy);
}

/* The true leg may differ from the guess, and no event would say so. */
static bool check_guesses(lib_mirror_t *mirror, uint64_t next_tick, uint64_t tick_us)
{
    if (next_tick < mirror->guess_ends)
        return true;
    mirror->guess_ends = UINT64_MAX;
    for (size_t i = 0; i < mirror->copies.known_count; i++) {
        uint64_t ends = lib_copy_guess_ends(mirror->copies.known[i], tick_us);
        if (ends > next_tick)
            mirror->guess_ends = MIN(mirror->guess_ends, ends);
        else if (!mark_stale(mirror, mirror->copies.known[i]))
            return false;
    }
    return true;
}

bool lib_mirror_hear(agro_client_t *client, uint64_t tick, const agro_event_t *events, size_t count)
{
    lib_mirror_t *mirror = &client->mirror;
    if (!mirror->is_on)
        return true;
    mirror->is_resting = false;
    reach_tick(mirror, tick + 1);
    for (size_t i = 0; i < count; i++) {
        if (!hear(mirror, &events[i], tick, &client->world))
            return false;
    }
    return check_guesses(mirror, tick + 1, client->world.tick_us);
}

/* Outside a dump of everything, an id that the mirror lacks has left since it was asked for. */
static bool load(agro_client_t *client, const agro_entity_t *entity, uint64_t next_tick, bool of_round)
{
    lib_mirror_t *mirror = &client->mirror;
    lib_copy_t *copy = lib_copies_find(&mirror->copies, entity->id);
    if ((copy ? next_tick < copy->born_before : !of_round) ||
        !lib_area_holds(&client->area, entity->instance, entity->x, entity->y))
        return true;
    copy = copy ? copy : lib_copies_add(&mirror->copies, entity->id);
    if (!copy)
        return false;
    copy->round = mirror->round;
    bool is_overtaken = copy->heard_before > next_tick;
    if (is_overtaken && !mark_stale(mirror, copy))
        return false;
    if (copy->is_known && (is_overtaken || next_tick < copy->dumped_before))
        return true;
    bool is_new = !copy->is_known;
    bool has_changed = lib_copy_load(copy, entity, next_tick, client->world.tick_us, mirror->follows_legs);
    lib_copies_set_known(&mirror->copies, copy, true);
    uint64_t guess_ends = lib_copy_guess_ends(copy, client->world.tick_us);
    mirror->guess_ends = MIN(mirror->guess_ends, guess_ends);
    return !(is_new || has_changed) ||
           note_change(mirror, entity->id, is_new ? AGRO_CHANGE_ADDED : AGRO_CHANGE_CHANGED);
}

static bool remove_the_missing(lib_mirror_t *mirror)
{
    for (lib_copy_t *copy = lib_copies_next(&mirror->copies, NULL), *next; copy; copy = next) {
        next = lib_copies_next(&mirror->copies, copy);
        if (copy->round == mirror->round)
            continue;
        if (copy->is_known && !note_change(mirror, copy->shown.id, AGRO_CHANGE_REMOVED))
            return false;
        lib_copies_remove(&mirror->copies, copy);
    }
    return true;
}

static int by_id(const void *left, const void *right)
{
    uint64_t a = ((const agro_change_t *)left)->id;
    uint64_t b = ((const agro_change_t *)right)->id;
    return (a > b) - (a < b);
}

bool lib_mirror_load(agro_client_t *client, const agro_answer_t *answer, bool of_round)
{
    lib_mirror_t *mirror = &client->mirror;
    mirror->changes.count = 0;
    mirror->questions -= answer->last;
    mirror->round_questions -= answer->last && of_round;
    if (answer->refused)
        return mirror->wants_everything = mirror->is_resting = true;
    reach_tick(mirror, answer->next_tick);
    for (size_t i = 0; i < answer->entity_count; i++) {
        if (!load(client, answer->entities[i], answer->next_tick, of_round))
            return false;
    }
    /* A round that something has spoilt proves nobody's absence. */
    if (answer->last && of_round && !is_in_round(mirror) && !mirror->wants_everything && !remove_the_missing(mirror))
        return false;
    if (mirror->changes.count > 1)
        qsort(mirror->changes.at, mirror->changes.count, sizeof(agro_change_t), by_id);
    return true;
}

void lib_mirror_dump_again(lib_mirror_t *mirror)
{
    mirror->wants_everything = mirror->is_on;
    mirror->is_resting = false;
}

void lib_mirror_lose_track(lib_mirror_t *mirror, bool is_new_world)
{
    lib_mirror_dump_again(mirror);
    mirror->round_unasked = 0;
    for (lib_copy_t *copy = lib_copies_next(&mirror->copies, NULL); copy;
         copy = lib_copies_next(&mirror->copies, copy)) {
        copy->has_heard_leg = false;
        if (!is_new_world)
            continue;
        copy->from = copy->is_known ? (point_t){copy->shown.x, copy->shown.y, copy->shown.z} : copy->from;
        copy->leg_speed = 0;
        copy->is_leg_guessed = false;
        copy->dumped_before = copy->heard_before = copy->born_before = copy->hp_before = 0;
    }
    mirror->next_tick = is_new_world ? 0 : mirror->next_tick;
}

static void forget_stale(lib_mirror_t *mirror, size_t count)
{
    for (; count; count--) {
        lib_copy_t *copy = lib_copies_find(&mirror->copies, mirror->stale.at[--mirror->stale.count]);
        if (copy)
            copy->is_stale = false;
    }
}

static bool ask(agro_client_t *client, Agro__Dump *dump, lib_asker_t asker)
{
    bool asked = client->mirror.questions < QUESTIONS_OF_MIRROR && lib_requests_dump(client, dump, asker);
    client->mirror.questions += asked;
    client->mirror.round_questions += asked && asker == ASKED_FOR_ROUND;
    return asked;
}

static void go_on_with_round(agro_client_t *client)
{
    lib_mirror_t *mirror = &client->mirror;
    const agro_area_t *area = &client->area.shown;
    if (mirror->wants_everything && !is_in_round(mirror)) {
        mirror->wants_everything = false;
        mirror->round++;
        mirror->round_unasked = MAX(area->instance_count, 1);
        forget_stale(mirror, mirror->stale.count);
    }
    for (; mirror->round_unasked; mirror->round_unasked--) {
        Agro__Dump dump = AGRO__DUMP__INIT;
        dump.one_instance = area->instance_count != 0;
        dump.instance = dump.one_instance ? area->instances[mirror->round_unasked - 1] : 0;
        if (!ask(client, &dump, ASKED_FOR_ROUND))
            return;
    }
}

void lib_mirror_ask(agro_client_t *client)
{
    lib_mirror_t *mirror = &client->mirror;
    if (!mirror->is_on || mirror->is_resting || !client->world.connected)
        return;
    go_on_with_round(client);
    while (mirror->stale.count && !mirror->wants_everything) {
        Agro__Dump dump = AGRO__DUMP__INIT;
        dump.n_ids = MIN(mirror->stale.count, DUMP_IDS_MAX);
        dump.ids = mirror->stale.at + mirror->stale.count - dump.n_ids;
        if (!ask(client, &dump, ASKED_FOR_MIRROR))
            break;
        forget_stale(mirror, dump.n_ids);
    }
}

/* In real time it plays the last tick's steps as they would have been seen, so NPCs move smoothly between ticks. */
static const agro_mirrored_t *show(const agro_client_t *client, lib_copy_t *copy)
{
    const lib_mirror_t *mirror = &client->mirror;
    lib_moment_t now = {mirror->next_tick - (mirror->next_tick > 0), client->world.tick_us, client->world.tick_us};
    if (copy->leg_speed && !client->world.stepped)
        now.into_us =
            MIN((uint64_t)(clock_now_ns() - mirror->heard_ns) / 1000, MAX((uint64_t)GUESS_MAX_US, now.tick_us));
    return lib_copy_show(copy, now);
}

/* No leg is missed of those who are in both areas. */
void lib_mirror_change_area(agro_client_t *client)
{
    lib_mirror_t *mirror = &client->mirror;
    lib_mirror_dump_again(mirror);
    mirror->round_unasked = 0;
    for (lib_copy_t *copy = lib_copies_next(&mirror->copies, NULL); copy;
         copy = lib_copies_next(&mirror->copies, copy)) {
        const agro_mirrored_t *shown = copy->is_known ? show(client, copy) : NULL;
        if (!shown || !lib_area_holds(&client->area, shown->instance, shown->x, shown->y))
            copy->has_heard_leg = false;
    }
}

const agro_mirrored_t *agro_mirror_find(agro_client_t *client, uint64_t id)
{
    lib_copy_t *copy = lib_copies_find(&client->mirror.copies, id);
    return copy && copy->is_known ? show(client, copy) : NULL;
}

size_t agro_mirror_count(const agro_client_t *client)
{
    return client->mirror.copies.known_count;
}

const agro_mirrored_t *agro_mirror_at(agro_client_t *client, size_t index)
{
    return index < agro_mirror_count(client) ? show(client, client->mirror.copies.known[index]) : NULL;
}

bool agro_mirror_is_current(const agro_client_t *client)
{
    const lib_mirror_t *mirror = &client->mirror;
    return !mirror->wants_everything && !mirror->questions && !mirror->round_unasked && !mirror->stale.count;
}
