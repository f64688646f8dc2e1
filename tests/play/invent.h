/* Makes up a play from a seed: a world of odd templates, and a crowd that does everything to each other. */
#ifndef TESTS_PLAY_INVENT_H
#define TESTS_PLAY_INVENT_H

#include "tests/play/script.h"

enum { PLAY_CROWD_MAX = 1000 };

/* `crowd` is the number of entities at each of a few sites, or 0 to leave it to the seed. */
void play_invent(play_script_t *script, uint64_t seed, play_kind_t kind, tick_t input_ticks, unsigned crowd);

#endif
