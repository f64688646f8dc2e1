#include "tests/play/scene.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>
#include <xxhash.h>

static uint64_t ability_number(const settings_t *settings, const char *name)
{
    uint64_t number = 0;
    while (number + 1 < settings->ability_count && strcmp(settings_abilities(settings)[number].name, name) != 0)
        number++;
    return number;
}

static void copy_abilities_and_redirects(play_actor_t *actor, const agro_entity_t *entity, const settings_t *settings)
{
    if (entity->casting[0])
        actor->casting = &settings_abilities(settings)[ability_number(settings, entity->casting)];
    for (size_t i = 0; i < entity->ability_count; i++) {
        const agro_ability_timer_t *timer = entity->abilities[i];
        actor->timers[i] =
            (play_timer_t){ability_number(settings, timer->name), timer->spent ? UINT64_MAX : timer->ready_at};
    }
    actor->rest = XXH64(entity->casting, strlen(entity->casting), actor->rest);
    actor->rest = XXH64(actor->timers, sizeof actor->timers, actor->rest);
    for (size_t i = 0; i < entity->redirect_count; i++) {
        actor->redirects[i] = *entity->redirects[i];
        const uint64_t words[] = {actor->redirects[i].to, actor->redirects[i].until, actor->redirects[i].percent};
        actor->rest = XXH64(words, sizeof words, actor->rest);
    }
    actor->is.casting = NULL;
    actor->is.abilities = NULL;
    actor->is.redirects = NULL;
}

void play_scene_add(play_scene_t *scene, const agro_entity_t *entity, const settings_t *settings,
                    const play_grid_t *grids)
{
    int template = settings_find_template(settings, entity->template_name);
    play_actor_t *actor = VEC_ADD(scene);
    *actor = (play_actor_t){.is = *entity, .template = template <0 ? NULL : &settings->templates[template]};
    actor->faction = NAME_UNKNOWN;
    for (uint32_t i = 0; i < settings->faction_count; i++)
        if (strcmp(settings->factions[i], entity->faction) == 0)
            actor->faction = (int)i;
    for (size_t i = 0; i < entity->hates_count; i++)
        *VEC_ADD(&actor->hates) = *entity->hates[i];
    for (size_t i = 0; i < entity->hated_by_count; i++)
        *VEC_ADD(&actor->hated_by) = entity->hated_by[i];
    for (size_t i = 0; i < entity->credit_count; i++)
        actor->credit += entity->credit[i].damage;
    actor->rest = XXH64(entity->faction, strlen(entity->faction), 0);
    actor->rest = XXH64(entity->cooldowns, entity->cooldown_count * sizeof *entity->cooldowns, actor->rest);
    actor->rest = XXH64(entity->credit, entity->credit_count * sizeof *entity->credit, actor->rest);
    actor->rest = XXH64(entity->map, strlen(entity->map), actor->rest);
    actor->rest = XXH64(entity->route, strlen(entity->route), actor->rest);
    copy_abilities_and_redirects(actor, entity, settings);
    actor->is_on_map = entity->map[0];
    if (actor->is_on_map && entity->map[strlen("map")] - '0' != PLAY_HILLS)
        actor->grid = &grids[entity->map[strlen("map")] - '0'];
    actor->is.map = actor->is.route = NULL;
    actor->is.template_name = actor->is.faction = NULL;
    actor->is.hates = NULL;
    actor->is.hated_by = NULL;
    actor->is.cooldowns = NULL;
    actor->is.credit = NULL;
}

static int by_id(const void *left, const void *right)
{
    uint64_t a = ((const play_actor_t *)left)->is.id, b = ((const play_actor_t *)right)->is.id;
    return (a > b) - (a < b);
}

void play_scene_sort(play_scene_t *scene)
{
    if (scene->count)
        qsort(scene->at, scene->count, sizeof *scene->at, by_id);
}

play_actor_t *play_scene_find(const play_scene_t *scene, uint64_t id)
{
    play_actor_t key;
    key.is.id = id;
    return scene->count ? bsearch(&key, scene->at, scene->count, sizeof key, by_id) : NULL;
}

const agro_entry_t *play_entry(const play_actor_t *actor, uint64_t id)
{
    for (size_t i = 0; actor && i < actor->hates.count; i++)
        if (actor->hates.at[i].id == id)
            return &actor->hates.at[i];
    return NULL;
}

typedef struct {
    const char *name;
    uint64_t value;
} field_t;

#define FIELD(name)                                                                                                    \
    {                                                                                                                  \
#name, (uint64_t)is->name                                                                                      \
    }

/* Zeros are left out. */
static void print_fields(const field_t *fields, size_t count, FILE *out)
{
    for (size_t i = 0; i < count; i++)
        if (fields[i].value)
            fprintf(out, " %s=%" PRId64, fields[i].name, (int64_t)fields[i].value);
    fputc('\n', out);
}

/* clang-format off */
static void print_entry(uint64_t id, const agro_entry_t *is, FILE *out)
{
    const field_t fields[] = {
        FIELD(threat), FIELD(stored_threat), FIELD(rank), FIELD(distance), FIELD(listed_at), FIELD(renewed_at),
        FIELD(forgotten_at), FIELD(threat_needed), FIELD(fixate_until), FIELD(taunt_until), FIELD(detaunt_until),
        FIELD(unreachable_until), FIELD(out_of_sight), FIELD(no_path)};
    fprintf(out, "entry %" PRIu64 " %" PRIu64, id, is->id);
    print_fields(fields, COUNT_OF(fields), out);
}

static void print_actor(const play_actor_t *actor, FILE *out)
{
    const agro_entity_t *is = &actor->is;
    const field_t fields[] = {
        FIELD(combat), FIELD(hp), FIELD(max_hp), FIELD(x), FIELD(y), FIELD(z), FIELD(instance), FIELD(target),
        FIELD(hated_by_count), FIELD(hidden), FIELD(level), FIELD(threat_mult), FIELD(speed), FIELD(home_x),
        FIELD(home_y), FIELD(home_z), FIELD(owner), FIELD(pack), FIELD(target_reason), FIELD(homing_reason), FIELD(tap),
        FIELD(review_at), FIELD(homing_until), FIELD(respawn_at), FIELD(sanctuary_until), FIELD(immune_until),
        FIELD(stun_until), FIELD(root_until), FIELD(incapacitate_until), FIELD(fade), FIELD(fade_until),
        FIELD(redirect_to), FIELD(redirect_until), FIELD(redirect_percent), FIELD(leash_grace_until),
        FIELD(gives_up_at), FIELD(flee_until), FIELD(wander_radius), FIELD(leg_speed), FIELD(leg_x), FIELD(leg_y),
        FIELD(leg_z), FIELD(has_errand), FIELD(errand_x), FIELD(errand_y), FIELD(errand_z),
        FIELD(changed_for_fight), FIELD(impatient), FIELD(impatient_at), FIELD(kited_at), FIELD(slow_factor),
        FIELD(slow_until), FIELD(respawn_grace_until), FIELD(cast_target), FIELD(cast_until), FIELD(swings_owed),
        {"rest", actor->rest}};
    fprintf(out, "entity %" PRIu64 " %s", is->id, agro_state_name(is->state));
    print_fields(fields, COUNT_OF(fields), out);
}
/* clang-format on */

void play_scene_print(const play_scene_t *scene, FILE *out)
{
    for (size_t i = 0; i < scene->count; i++) {
        const play_actor_t *actor = &scene->at[i];
        print_actor(actor, out);
        for (size_t k = 0; k < actor->hates.count; k++)
            print_entry(actor->is.id, &actor->hates.at[k], out);
    }
}

void play_scene_free(play_scene_t *scene)
{
    for (size_t i = 0; i < scene->count; i++) {
        VEC_FREE(&scene->at[i].hates);
        VEC_FREE(&scene->at[i].hated_by);
        VEC_FREE(&scene->at[i].owners);
    }
    VEC_FREE(scene);
}

const text_command_t *play_find_command(const play_turn_t *turn, op_t op, uint64_t id, uint64_t other)
{
    for (size_t i = 0; i < turn->commands.count; i++) {
        const text_command_t *command = &turn->commands.at[i];
        const int64_t *value = command->arguments.value;
        if (command->op == op && (id == ANYONE || (uint64_t)value[FIELD_ID] == id) &&
            (other == ANYONE || (uint64_t)value[FIELD_OTHER] == other))
            return command;
    }
    return NULL;
}

bool play_has_event(const play_turn_t *turn, agro_event_kind_t kind, uint64_t id)
{
    for (size_t i = 0; i < turn->events.count; i++)
        if (turn->events.at[i].kind == kind && turn->events.at[i].id == id)
            return true;
    return false;
}

bool play_was_reset(const play_turn_t *turn, uint64_t id)
{
    const play_actor_t *was = play_scene_find(&turn->before, id), *is = play_scene_find(&turn->after, id);
    for (size_t i = 0; i < turn->events.count; i++) {
        const agro_event_t *event = &turn->events.at[i];
        if (event->id == id &&
            (event->kind == AGRO_EVENT_HOMING || event->kind == AGRO_EVENT_DIED || event->kind == AGRO_EVENT_SPAWNED ||
             (event->kind == AGRO_EVENT_DROPPED && event->reason == AGRO_REASON_RESET) ||
             (event->kind == AGRO_EVENT_TARGET && event->reason == AGRO_REASON_FIRST && was && was->is.target)))
            return true;
    }
    bool has_fought = (was && was->hates.count) || play_has_event(turn, AGRO_EVENT_LISTED, id);
    return play_find_command(turn, OP_EVADE, id, ANYONE) || !is || (has_fought && !is->is.player && !is->hates.count);
}

static unsigned count_becomings(const play_turn_t *turn, uint64_t id)
{
    unsigned count = 0;
    for (size_t i = 0; i < turn->events.count; i++) {
        const agro_event_t *event = &turn->events.at[i];
        count += event->kind == AGRO_EVENT_CAST && event->id == id && play_ability(turn, event)->become;
    }
    return count;
}

bool play_has_become(const play_turn_t *turn, uint64_t id)
{
    return count_becomings(turn, id) > 0;
}

unsigned play_template_changes(const play_turn_t *turn, uint64_t id)
{
    const play_actor_t *was = play_scene_find(&turn->before, id);
    bool is_put_back =
        was && was->is.changed_for_fight && (play_was_reset(turn, id) || play_has_event(turn, AGRO_EVENT_REVIVED, id));
    unsigned changes = count_becomings(turn, id) + is_put_back;
    for (size_t i = 0; i < turn->commands.count; i++) {
        const text_command_t *command = &turn->commands.at[i];
        changes += (command->op == OP_UPDATE || command->op == OP_REASSIGN) &&
                   (uint64_t)command->arguments.value[FIELD_ID] == id &&
                   arguments_have(&command->arguments, OPTION_TEMPLATE);
    }
    return changes;
}

const ability_t *play_ability(const play_turn_t *turn, const agro_event_t *event)
{
    bool has_one =
        event->kind == AGRO_EVENT_CASTING || event->kind == AGRO_EVENT_CAST || event->kind == AGRO_EVENT_INTERRUPTED;
    return has_one ? &settings_abilities(turn->settings)[event->ability] : NULL;
}

double play_travel(const play_turn_t *turn, const play_actor_t *was, uint32_t speed)
{
    double slow = was->is.slow_until > turn->tick ? (double)was->is.slow_factor / MULT_ONE : 1;
    return speed * slow / PLAY_TICKS_A_SECOND;
}

bool play_fault(play_turn_t *turn, const char *format, ...)
{
    if (turn->fault[0])
        return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(turn->fault, sizeof turn->fault, format, arguments);
    va_end(arguments);
    return false;
}
