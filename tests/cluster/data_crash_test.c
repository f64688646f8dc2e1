/* The coordinator dies at each step of journal, snapshot and recovery, under a client that only carries on. Every run
 * must give the events and the state hash of one with no data folder and no death. */
#include "client/agro.h"
#include "common/base/clock.h"
#include "common/base/random.h"
#include "common/base/units.h"
#include "tests/support/unit.h"

#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xxhash.h>

enum { TICKS = 30, SIGNAL_TICK = 14, FIGHTS = 6, PATIENCE_S = 60 };

typedef struct {
    const char *point; /* NULL for the undisturbed run */
    const char *sync;
    unsigned skip;
    int signal; /* if not 0, the test also ends the coordinator with it, before SIGNAL_TICK */
} crash_t;

typedef struct {
    crash_t crash;
    char folder[32], run[64], data[64], order[160];
    pid_t pid;
    unsigned starts, deaths;
    int64_t deadline_ns;
    agro_client_t *client;
    uint64_t digests[TICKS], hash;
    bool missed[TICKS];
} trial_t;

static void start(trial_t *trial)
{
    char program[PATH_MAX];
    snprintf(program, sizeof program, "%s/agro-coordinator", getenv("AGRO_BIN"));
    const char *workers = trial->starts++ % 2 ? "2" : "1";
    trial->pid = fork();
    assert_true(trial->pid >= 0);
    if (trial->pid > 0)
        return;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setenv("AGRO_CRASH", trial->order, 1);
    execl(program, program, "--stepped", "--workers", workers, "--dir", trial->run,
          trial->crash.point ? "--data" : NULL, trial->data, "--sync", trial->crash.sync, "--snapshot-every", "0.4",
          NULL);
    _exit(127);
}

static void note_death(trial_t *trial, int status)
{
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
    trial->deaths++;
}

static void end_with(trial_t *trial, int signal)
{
    int status = 0;
    kill(trial->pid, signal);
    assert_int_equal(waitpid(trial->pid, &status, 0), trial->pid);
    if (signal == SIGTERM && status != 0)
        note_death(trial, status);
}

/* Starts the coordinator again whenever it has died. */
static const agro_message_t *next_message(trial_t *trial)
{
    assert_true(clock_now_ns() < trial->deadline_ns);
    int status = 0;
    if (waitpid(trial->pid, &status, WNOHANG) == trial->pid) {
        note_death(trial, status);
        start(trial);
    }
    const agro_message_t *message = agro_poll(trial->client, 5);
    assert_true(message->type != AGRO_MESSAGE_NEW_WORLD && message->type != AGRO_MESSAGE_FAILED);
    if (message->ack)
        assert_true(message->ack->refused == AGRO_REASON_NONE && !message->ack->lost);
    if (message->event_count) {
        assert_in_range(message->tick, 0, TICKS - 1);
        trial->digests[message->tick] += XXH3_64bits(message->events, message->event_count * sizeof(agro_event_t));
    }
    /* A snapshot can overtake the last events before it, which a restart then no longer has. */
    if (message->type == AGRO_MESSAGE_GAP)
        for (uint64_t tick = message->tick; tick < agro_world(trial->client)->next_tick; tick++)
            trial->missed[tick] = true;
    return message;
}

static void add_commands(agro_client_t *client, unsigned tick, random_t *random)
{
    for (uint64_t fight = 0; fight < FIGHTS; fight++) {
        uint64_t npc = 1 + fight;
        uint64_t player = 100 + fight * 2;
        int32_t x = (int32_t)fight * 30 * AGRO_UNIT;
        if (tick == 0) {
            agro_spawn(client, npc, "npc", x, 0);
            agro_with(client, AGRO_OPTION_MAX_HP, 100000);
            agro_spawn(client, player, "player", x + 20 * AGRO_UNIT, 0);
            agro_spawn(client, player + 1, "player", x, 5 * AGRO_UNIT);
            continue;
        }
        player += random_below(random, 2);
        agro_damage(client, player, npc, 1 + random_below(random, 50));
        if (random_below(random, 4) == 0)
            agro_taunt(client, player, npc, AGRO_SECOND / 2);
        if (random_below(random, 4) == 0)
            agro_cooldown(client, player, tick, AGRO_SECOND / 2);
    }
}

static void play(trial_t *trial)
{
    while (!agro_world(trial->client)->connected)
        next_message(trial);
    random_t random = {7};
    for (unsigned tick = 0; tick < TICKS; tick++) {
        if (trial->crash.signal && tick == SIGNAL_TICK) {
            end_with(trial, trial->crash.signal);
            start(trial);
        }
        add_commands(trial->client, tick, &random);
        assert_int_equal(agro_step_until(trial->client, tick + 1, NULL), AGRO_OK);
        while (agro_unacknowledged(trial->client) || agro_world(trial->client)->next_tick <= tick)
            next_message(trial);
    }
    while (trial->crash.point && trial->deaths == 0)
        next_message(trial);
    assert_int_equal(agro_hash(trial->client, NULL), AGRO_OK);
    const agro_answer_t *answer = NULL;
    while (!answer || !answer->last)
        answer = next_message(trial)->answer;
    assert_int_equal(answer->next_tick, TICKS);
    trial->hash = answer->hash;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

static trial_t run_trial(crash_t crash)
{
    trial_t trial = {crash, "/tmp/agro-test.XXXXXX", .deadline_ns = clock_now_ns() + PATIENCE_S * SECOND_NS};
    assert_non_null(mkdtemp(trial.folder));
    snprintf(trial.run, sizeof trial.run, "%s/run", trial.folder);
    snprintf(trial.data, sizeof trial.data, "%s/data", trial.folder);
    if (crash.point)
        snprintf(trial.order, sizeof trial.order, "%s:%u:1:%s/passes", crash.point, crash.skip, trial.folder);
    start(&trial);
    agro_config_t config = agro_default_config();
    config.dir = trial.run;
    config.name = "realm";
    trial.client = agro_open(&config, NULL);
    assert_non_null(trial.client);
    play(&trial);
    assert_int_equal(agro_world(trial.client)->last_batch, TICKS);
    agro_close(trial.client);
    end_with(&trial, SIGKILL);
    nftw(trial.folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    return trial;
}

static void dying_at_any_step_changes_nothing(void **state)
{
    (void)state;
    static const crash_t CRASHES[] = {
        {"journal_before_write", "second", 3, 0},    {"journal_mid_write", "second", 0, 0}, /* in a new world's head */
        {"journal_mid_write", "second", 13, 0},      {"journal_after_write", "second", 20, 0},
        {"journal_before_sync", "always", 5, 0},     {"journal_after_sync", "always", 12, 0},
        {"journal_created", "second", 1, 0},         {"journal_labelled", "second", 1, 0},
        {"journal_before_rename", "second", 1, 0},   {"journal_after_rename", "always", 1, 0},
        {"journal_replaying", "second", 2, SIGKILL}, {"journal_repairing", "second", 0, SIGKILL},
        {"snapshot_created", "second", 0, 0},        {"snapshot_mid_write", "second", 0, 0},
        {"snapshot_before_sync", "second", 1, 0},    {"snapshot_before_rename", "second", 1, SIGTERM},
        {"snapshot_after_rename", "second", 1, 0},   {"snapshot_pruning", "second", 0, 0},
    };
    const trial_t undisturbed = run_trial((crash_t){0});
    for (size_t i = 0; i < COUNT_OF(CRASHES); i++) {
        print_message("%s\n", CRASHES[i].point);
        trial_t trial = run_trial(CRASHES[i]);
        assert_int_equal(trial.deaths, 1);
        assert_int_equal(trial.hash, undisturbed.hash);
        unsigned missed = 0;
        for (unsigned tick = 0; tick < TICKS; tick++) {
            assert_int_not_equal(undisturbed.digests[tick], 0);
            assert_int_equal(trial.digests[tick], trial.missed[tick] ? 0 : undisturbed.digests[tick]);
            missed += trial.missed[tick];
        }
        assert_in_range(missed, 0, 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(dying_at_any_step_changes_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
