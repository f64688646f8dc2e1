/* Works out the figures of a run, and prints them as a table or as one line of JSON. */
#ifndef TOOLS_BENCH_FIGURES_H
#define TOOLS_BENCH_FIGURES_H

#include "tools/bench/baseline.h"
#include "tools/bench/trial.h"

void figures_print_trial(const trial_config_t *config, const trial_result_t *result, bool json);
void figures_print_baseline(const trial_config_t *config, const baseline_result_t *result, bool json);

#endif
