/* Dying at the named crash points of a debug build (common/base/crash.h). */
#ifndef TESTS_PLAY_CRASHES_H
#define TESTS_PLAY_CRASHES_H

#include "tests/play/trial.h"

/* Repeats an open trial, dying at each point the first time that it is passed and again in mid-play, `together` points
 * in one performance. False if any output changes, or if a point is never reached.
 * Points in recovery are reached only after another death: `alongside` is a comma list of points at which every
 * performance also dies. */
bool play_crash_everywhere(play_trial_t *trial, char *const *names, size_t count, size_t together,
                           const char *alongside);

#endif
