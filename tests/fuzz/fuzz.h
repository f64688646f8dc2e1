/* What the fuzz targets share. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "common/settings.h"

#include <assert.h>
#include <stdint.h>
#include <stdio.h>

/* Each target defines it, and libFuzzer calls it. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Takes messages, so that the code that writes them runs too. Close it with fclose. */
FILE *fuzz_messages(void);

/* Settings that any reader has accepted must come back from a data folder as they were. */
void fuzz_check_settings(const settings_t *settings);

/* A copy of a journal or snapshot with all checksums made right, since no mutation would get past them. Free it. */
uint8_t *fuzz_reseal(const uint8_t *data, size_t size, bool is_snapshot);

#endif
