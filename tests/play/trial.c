#include "tests/play/trial.h"

#include "common/base/clock.h"
#include "tests/play/invent.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

enum { SHRINK_SECONDS = 90 };

static play_staging_t plain_staging(const play_trial_t *trial)
{
    return (play_staging_t){
        .workers = 1, .wants_all_events = trial->wants_all_events, .has_partner = trial->has_partner};
}

/* Whether the script breaks the same property as `fault`, which is then brought up to date. */
static bool fails_alike(play_trial_t *trial, const play_staging_t *staging, play_fault_t *fault)
{
    play_staging_t first = plain_staging(trial), second = staging ? *staging : first;
    first.is_quiet = second.is_quiet = true;
    play_tally_t tally = {0};
    play_fault_t found;
    play_script_reopen(&trial->script);
    play_record_free(&trial->record);
    if (play_perform(&trial->script, &first, &trial->record, &tally, &found) &&
        (!staging || play_perform(&trial->script, &second, &trial->record, &tally, &found)))
        return false;
    if (strncmp(found.text, fault->text, strcspn(fault->text, ":")) != 0)
        return false;
    *fault = found;
    return true;
}

/* Tries leaving out ever shorter runs of lines. */
static void shrink(play_trial_t *trial, const play_staging_t *staging, play_fault_t *fault)
{
    play_script_t *script = &trial->script;
    int64_t deadline_ns = clock_now_ns() + SHRINK_SECONDS * SECOND_NS;
    play_script_reopen(script);
    while (script->lines.count && script->lines.at[script->lines.count - 1].tick > fault->tick)
        script->lines.count--;
    if (fault->tick < script->lull_at)
        script->lull_at = script->closing_at = fault->tick + 1;
    size_t count = script->lines.count;
    play_line_t *kept = must_calloc(count + 1, sizeof *kept);
    memcpy(kept, script->lines.at, count * sizeof *kept);
    for (size_t run = count / 2; run > 0; run /= 2) {
        for (size_t end = count; end > 0 && clock_now_ns() < deadline_ns; end -= MIN(end, run)) {
            size_t start = end - MIN(end, run);
            memcpy(script->lines.at, kept, start * sizeof *kept);
            memcpy(script->lines.at + start, kept + end, (count - end) * sizeof *kept);
            script->lines.count = count - (end - start);
            if (!fails_alike(trial, staging, fault))
                continue;
            memmove(kept + start, kept + end, (count - end) * sizeof *kept);
            count -= end - start;
        }
    }
    memcpy(script->lines.at, kept, count * sizeof *kept);
    script->lines.count = count;
    free(kept);
    fails_alike(trial, staging, fault);
}

/* `staging` is NULL for the first performance. */
static bool report(play_trial_t *trial, const play_staging_t *staging, play_fault_t *fault)
{
    static const char *const suffixes[] = {[PLAY_CORE] = "-core", [PLAY_ENCOUNTERS] = "", [PLAY_GROUND] = "-ground"};
    char how[PATH_MAX] = "--workers 1", note[sizeof how + 2 * PLAY_FAULT_BYTES], path[PATH_MAX];
    if (staging) {
        int length = snprintf(how, sizeof how, "--workers %u", staging->workers);
        if (staging->shuffle_seed)
            length += snprintf(how + length, 48, " --shuffle-zones %" PRIu64, staging->shuffle_seed);
        snprintf(how + length, sizeof how - (size_t)length, ", %u worker and %u coordinator kills, %u stops%s%s%s",
                 staging->worker_kills, staging->coordinator_kills, staging->worker_stops,
                 staging->has_standby ? ", a standby" : "", staging->crash ? ", AGRO_CRASH=" : "",
                 staging->crash ? staging->crash : "");
    }
    if (trial->shrinks)
        shrink(trial, staging, fault);
    snprintf(note, sizeof note, "Seed %" PRIu64 "%s (%s), tick %u: %s", trial->seed, suffixes[trial->kind], how,
             fault->tick, fault->text);
    snprintf(path, sizeof path, "%s/play-%" PRIu64 "%s.agro", trial->save_dir, trial->seed, suffixes[trial->kind]);
    bool is_saved = play_script_write(&trial->script, fault->tick, note, path);
    fprintf(stderr, "FAILED: %s\n  %s %s\n", note, is_saved ? "The play is in" : "Cannot write", path);
    return false;
}

bool play_trial_open(play_trial_t *trial)
{
    play_invent(&trial->script, trial->seed, trial->kind, trial->input_ticks, trial->crowd);
    play_staging_t staging = plain_staging(trial);
    play_fault_t fault;
    return play_perform(&trial->script, &staging, &trial->record, trial->tally, &fault) || report(trial, NULL, &fault);
}

bool play_trial_repeat(play_trial_t *trial, play_staging_t staging)
{
    play_fault_t fault;
    staging.wants_all_events = trial->wants_all_events;
    staging.has_partner = trial->has_partner;
    return play_perform(&trial->script, &staging, &trial->record, trial->tally, &fault) ||
           report(trial, &staging, &fault);
}

void play_trial_close(play_trial_t *trial)
{
    play_script_free(&trial->script);
    play_record_free(&trial->record);
}
