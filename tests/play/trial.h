/* A play on trial: performed once on one undisturbed worker, and then in other ways that must change nothing. */
#ifndef TESTS_PLAY_TRIAL_H
#define TESTS_PLAY_TRIAL_H

#include "tests/play/performance.h"

typedef struct {
    uint64_t seed;
    play_kind_t kind;
    tick_t input_ticks;
    unsigned crowd;
    bool wants_all_events, has_partner;
    bool shrinks;         /* a failed play is cut down to the lines that it needs to fail */
    const char *save_dir; /* for the scenario file of a failed play */
    play_tally_t *tally;
    play_script_t script;
    play_record_t record;
} play_trial_t;

/* Invents the play and checks its properties. Both report a fault on standard error, and save the play. */
bool play_trial_open(play_trial_t *trial);
bool play_trial_repeat(play_trial_t *trial, play_staging_t staging);

void play_trial_close(play_trial_t *trial);

#endif
