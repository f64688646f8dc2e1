/* Makes up a play from a seed: a world of odd templates, and a crowd that does everything to each other. */
#ifndef TESTS_PLAY_INVENT_H
#define TESTS_PLAY_INVENT_H

#include "tests/play/script.h"

/* `core` leaves out the commands, options and settings of docs/encounters.md. */
void play_invent(play_script_t *script, uint64_t seed, bool core, tick_t input_ticks);

#endif
