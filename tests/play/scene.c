#include "tests/play/scene.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>
#include <xxhash.h>

void play_scene_add(play_scene_t *scene, const agro_entity_t *entity, const settings_t *settings)
{
    int template = settings_find_template(settings, entity->template_name);
    play_actor_t *actor = VEC_ADD(scene);
    *actor = (play_actor_t){.is = *entity, .template = template <0 ? NULL : &settings->templates[template]};
    for (size_t i = 0; i < entity->hates_count; i++)
        *VEC_ADD(&actor->hates) = *entity->hates[i];
    for (size_t i = 0; i < entity->hated_by_count; i++)
        *VEC_ADD(&actor->hated_by) = entity->hated_by[i];
    for (size_t i = 0; i < entity->credit_count; i++)
        actor->credit += entity->credit[i].damage;
    actor->rest = XXH64(entity->faction, strlen(entity->faction), 0);
    actor->rest = XXH64(entity->cooldowns, entity->cooldown_count * sizeof *entity->cooldowns, actor->rest);
    actor->rest = XXH64(entity->credit, entity->credit_count * sizeof *entity->credit, actor->rest);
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

/* Of the fields that are not printed. Field by field, since padding is not defined. */
static uint64_t digest(const play_actor_t *actor)
{
    const agro_entity_t *is = &actor->is;
    /* clang-format off */
    const uint64_t fields[] = {
        is->combat, is->hidden, is->max_hp, is->level, is->threat_mult, is->speed, (uint32_t)is->home_x,
        (uint32_t)is->home_y, (uint32_t)is->home_z, is->instance, is->owner, is->pack, is->target_reason,
        is->homing_reason, is->tap, is->review_at, is->homing_until, is->respawn_at, is->sanctuary_until,
        is->immune_until, is->stun_until, is->root_until, is->incapacitate_until, is->fade, is->fade_until,
        is->redirect_to, is->redirect_until, is->redirect_percent, is->leash_grace_until, is->gives_up_at};
    /* clang-format on */
    uint64_t sum = XXH64(fields, sizeof fields, actor->rest);
    for (size_t i = 0; i < actor->hates.count; i++)
        sum = XXH64(&actor->hates.at[i], offsetof(agro_entry_t, rank) + sizeof(agro_rank_t), sum);
    return sum;
}

void play_scene_print(const play_scene_t *scene, FILE *out)
{
    for (size_t i = 0; i < scene->count; i++) {
        const play_actor_t *actor = &scene->at[i];
        const agro_entity_t *is = &actor->is;
        fprintf(out, "entity %" PRIu64 " %s hp=%" PRIu64 " at=%d,%d,%d target=%" PRIu64 " hates=%zu rest=%" PRIx64 "\n",
                is->id, agro_state_name(is->state), is->hp, is->x, is->y, is->z, is->target, actor->hates.count,
                digest(actor));
    }
}

void play_scene_free(play_scene_t *scene)
{
    for (size_t i = 0; i < scene->count; i++) {
        VEC_FREE(&scene->at[i].hates);
        VEC_FREE(&scene->at[i].hated_by);
    }
    VEC_FREE(scene);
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
