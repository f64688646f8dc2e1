/* What the fuzz targets share. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "common/model/settings.h"
#include "coordinator/store/chunk.h"

#undef NDEBUG /* the targets do their work inside assertions */
#include <assert.h>
#include <stdint.h>
#include <stdio.h>

/* Each target defines it, and libFuzzer calls it. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Takes messages, so that the code that writes them runs too. Close it with fclose. */
FILE *fuzz_messages(void);

/* Makes a scratch folder the working one, and returns its path. Leave it before returning to libFuzzer, whose paths may
 * be relative. The folder and its files are removed at exit. */
const char *fuzz_enter_folder(void);
void fuzz_leave_folder(void);

/* Settings that any reader has accepted must come back from a data folder as they were. */
void fuzz_check_settings(const settings_t *settings);

/* A copy of a file of chunks with all checksums made right, since no mutation would get past them. Free it. */
uint8_t *fuzz_reseal(const uint8_t *data, size_t size, format_t format);

#endif
