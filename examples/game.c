/* A game loop that keeps its own health and movement, and leaves to agro only whom the ogre fights.
 *
 *     agro run world.ini &
 *     cc game.c $(pkg-config --cflags --libs agro) -o game
 *     ./game SAVE_FILE [FRAMES]
 *
 * Stop it in mid-fight and start it again: health and positions come from its save file, the target from the cluster.
 */
#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#endif

#include <agro.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* These are also the ids that agro knows them by. */
enum { NOBODY, OGRE, TANK, HEALER, UNIT_END };
static const char *const NAMES[UNIT_END] = {"nobody", "ogre", "tank", "healer"};

enum { FRAME_MS = 50, FRAMES_PER_BLOW = 10, REACH = 3 * AGRO_UNIT, STEP = AGRO_UNIT / 4, FULL_HP = 200 };

typedef struct {
    struct {
        long frame;
        int32_t hp[UNIT_END], x[UNIT_END];
    } saved;
    agro_client_t *agro;
    int target;   /* the ogre's */
    bool in_sync; /* false from asking for a dump until its last part */
    bool dumped[UNIT_END];
} game_t;

static void quit(const char *what, const char *why)
{
    fprintf(stderr, "game: %s: %s\n", what, why);
    exit(1);
}

static void check(const game_t *game, agro_status_t status)
{
    if (status != AGRO_OK)
        quit("agro", agro_last_error(game->agro)->message);
}

static int unit_of(uint64_t id)
{
    return id < UNIT_END ? (int)id : NOBODY;
}

/* ---- Catching up: at the start, after missed events, and when the cluster has lost its world ---- */

static void ask_for_dump(game_t *game)
{
    game->in_sync = false;
    check(game, agro_dump(game->agro, (uint64_t[]){OGRE, TANK, HEALER}, 3, NULL));
}

static void on_dump(game_t *game, const agro_answer_t *answer)
{
    if (answer->refused)
        quit("dump refused", answer->detail);
    if (answer->first)
        game->target = game->dumped[OGRE] = game->dumped[TANK] = game->dumped[HEALER] = 0;
    for (size_t i = 0; i < answer->entity_count; i++) {
        game->dumped[unit_of(answer->entities[i]->id)] = true;
        if (answer->entities[i]->id == OGRE)
            game->target = unit_of(answer->entities[i]->target);
    }
    if (!answer->last)
        return;
    for (unsigned unit = OGRE; unit < UNIT_END; unit++) {
        if (game->dumped[unit])
            agro_move(game->agro, unit, game->saved.x[unit], 0);
        else
            agro_spawn(game->agro, unit, unit == OGRE ? "ogre" : "hero", game->saved.x[unit], 0);
    }
    printf("%s: the ogre has %d health and fights %s\n", game->dumped[OGRE] ? "resumed" : "spawned",
           game->saved.hp[OGRE], NAMES[game->target]);
    game->in_sync = true;
}

/* ---- What agro decided ---- */

static void on_event(game_t *game, const agro_event_t *event)
{
    if (event->id == OGRE && event->kind == AGRO_EVENT_TARGET) {
        game->target = unit_of(event->target);
        printf("the ogre turns on the %s (%s)\n", NAMES[game->target], agro_reason_name(event->reason));
    } else if (event->id == OGRE && event->kind == AGRO_EVENT_DROPPED && unit_of(event->other) == game->target) {
        game->target = NOBODY;
    }
}

static void on_ack(const agro_ack_t *ack)
{
    if (ack->refused)
        quit("batch refused", ack->detail);
    if (ack->unknown)
        quit("batch in doubt", "start again, which resynchronises");
    for (size_t i = 0; i < ack->refusal_count; i++) {
        if (ack->refusals[i].reason == AGRO_REASON_UNKNOWN_TEMPLATE)
            quit("unknown template", "start the cluster with the world.ini beside game.c");
        fprintf(stderr, "game: a command was refused: %s\n", agro_reason_name(ack->refusals[i].reason));
    }
}

static void receive(game_t *game, int wait_ms)
{
    const agro_message_t *message = agro_poll(game->agro, wait_ms);
    for (size_t i = 0; i < message->event_count; i++)
        on_event(game, &message->events[i]);
    if (message->type == AGRO_MESSAGE_ACK)
        on_ack(message->ack);
    else if (message->type == AGRO_MESSAGE_ANSWER)
        on_dump(game, message->answer);
    else if (message->type == AGRO_MESSAGE_GAP || message->type == AGRO_MESSAGE_NEW_WORLD)
        ask_for_dump(game);
    else if (message->type == AGRO_MESSAGE_FAILED)
        quit("agro", message->error->message);
}

/* ---- The game's own rules ---- */

/* Returns whether it is within reach. */
static bool chase(game_t *game, int unit, int quarry)
{
    int32_t *x = game->saved.x;
    if (abs(x[quarry] - x[unit]) <= REACH)
        return true;
    x[unit] += x[quarry] > x[unit] ? STEP : -STEP;
    agro_move(game->agro, (uint64_t)unit, x[unit], 0);
    return false;
}

static void hit(game_t *game, int source, int target, int32_t amount)
{
    game->saved.hp[target] -= amount;
    agro_damage(game->agro, (uint64_t)source, (uint64_t)target, amount);
}

static void play_frame(game_t *game)
{
    bool blow = game->saved.frame++ % FRAMES_PER_BLOW == 0;
    if (game->target && chase(game, OGRE, game->target) && blow) {
        hit(game, OGRE, game->target, 30);
        game->saved.hp[game->target] += 30;
        agro_heal(game->agro, HEALER, (uint64_t)game->target, 30);
    }
    if (chase(game, TANK, OGRE) && blow)
        hit(game, TANK, OGRE, 20);
    if (game->saved.hp[OGRE] > 0)
        return;
    printf("the ogre dies\n");
    agro_kill(game->agro, OGRE, TANK);
    for (unsigned unit = OGRE; unit < UNIT_END; unit++)
        agro_despawn(game->agro, unit);
}

static void load(game_t *game, const char *path)
{
    FILE *file = fopen(path, "rb");
    if (file && (fread(&game->saved, sizeof game->saved, 1, file) != 1 || fclose(file) != 0))
        quit(path, "not a save file");
}

/* Written in place, so that being killed never leaves it empty. */
static void save(const game_t *game, const char *path)
{
    FILE *file = fopen(path, "r+b");
    if (!file)
        file = fopen(path, "wb");
    if (!file || fwrite(&game->saved, sizeof game->saved, 1, file) != 1 || fclose(file) != 0)
        quit(path, "cannot save");
}

/* ---- The loop ---- */

static int64_t now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* One batch a frame. A cluster started with --stepped runs in lockstep; any other never holds the frame up. */
static void end_frame(game_t *game)
{
    if (agro_world(game->agro)->stepped) {
        check(game, agro_step(game->agro, 1, NULL));
        while (agro_unacknowledged(game->agro))
            receive(game, -1);
        return;
    }
    check(game, agro_send(game->agro, NULL));
    for (int64_t end_ms = now_ms() + FRAME_MS, at_ms; (at_ms = now_ms()) < end_ms;)
        receive(game, (int)(end_ms - at_ms));
}

int main(int argc, char **argv)
{
    long frames = argc == 3 ? strtol(argv[2], NULL, 10) : 1000000;
    if (argc < 2 || argc > 3 || frames < 1)
        quit("usage", "game SAVE_FILE [FRAMES]");
    setvbuf(stdout, NULL, _IOLBF, 0);
    game_t game = {.saved = {.hp = {0, FULL_HP, FULL_HP, FULL_HP}, .x = {0, 0, 2 * AGRO_UNIT, 12 * AGRO_UNIT}}};
    load(&game, argv[1]);

    agro_error_t error;
    agro_config_t config = agro_default_config();
    config.name = "example-game"; /* the same after a restart, so that batch numbers carry on */
    config.wait_ms = 10000;
    game.agro = agro_open(&config, &error);
    if (!game.agro)
        quit("agro", error.message);

    ask_for_dump(&game);
    for (; frames > 0 && game.saved.hp[OGRE] > 0; frames--) {
        while (!game.in_sync)
            receive(&game, -1);
        play_frame(&game);
        save(&game, argv[1]);
        end_frame(&game);
    }
    while (agro_unacknowledged(game.agro))
        receive(&game, -1);
    agro_close(game.agro);
    return game.saved.hp[OGRE] <= 0 && remove(argv[1]) != 0;
}
