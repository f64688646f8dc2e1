/* The end of a play: once nobody can be noticed, every fight must end by itself. */
#include "tests/play/properties.h"

/* A few swings' worth, which bounds the blows that are still to come. */
enum { CLOSING_HP = 9, HOLD_TICKS = 2 * PLAY_TICKS_A_SECOND };

static void shorten(play_script_t *script, uint64_t until, const char *command, uint64_t id, const char *control)
{
    if (until > script->closing_at + HOLD_TICKS)
        play_script_add(script, script->closing_at, "%s %" PRIu64 "%s 1", command, id, control);
}

void play_add_closing(play_script_t *script, const play_scene_t *scene)
{
    tick_t tick = script->closing_at;
    for (size_t i = 0; i < scene->count; i++) {
        const agro_entity_t *is = &scene->at[i].is;
        const template_t *template = scene->at[i].template;
        /* Those who never die or never forget may rightly fight for ever, and so may those who heal or use harmless
         * abilities. */
        if (template->health == HEALTH_HOST || template->forget_after == 0 || template->ability_count ||
            scene->at[i].casting || is->changed_for_fight) {
            play_script_add(script, tick, "despawn %" PRIu64, is->id);
            continue;
        }
        if (is->state == AGRO_STATE_DEAD)
            play_script_add(script, tick, "revive %" PRIu64, is->id);
        play_script_add(script, tick, "update %" PRIu64 " faction=bystanders max_hp=%d", is->id, CLOSING_HP);
        shorten(script, is->immune_until, "immune", is->id, "");
        shorten(script, is->flee_until, "flee", is->id, "");
        shorten(script, is->stun_until, "control", is->id, " stun");
        shorten(script, is->root_until, "control", is->id, " root");
        shorten(script, is->incapacitate_until, "control", is->id, " incapacitate");
    }
}

tick_t play_rest_bound(const settings_t *settings)
{
    tick_t memory = 0, walk = 0;
    /* The built-in templates, which come first, are only bases. */
    for (uint32_t i = TEMPLATE_PLAYER + 1; i < settings->template_count; i++) {
        const template_t *template = &settings->templates[i];
        memory = MAX(memory, template->forget_after + template->retarget_every);
        walk = MAX(walk, template->player ? 0 : template->homing_timeout);
    }
    /* A hold renews entries as it ends. A call for help, and then a helper's call to its pack, take a tick each. */
    return HOLD_TICKS + 3 + memory + walk;
}

const play_actor_t *play_restless(const play_scene_t *scene)
{
    for (size_t i = 0; i < scene->count; i++)
        if (scene->at[i].is.combat || scene->at[i].is.state == AGRO_STATE_HOMING)
            return &scene->at[i];
    return NULL;
}
