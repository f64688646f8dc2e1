/* Loads a world from text, through real files named world.ini and spawns.csv in a scratch folder. */
#ifndef TESTS_SUPPORT_WORLDFILES_H
#define TESTS_SUPPORT_WORLDFILES_H

#include "common/files/worldfile.h"

typedef struct {
    bool loaded;
    worldfile_t world;
    char *messages;
} loading_t;

/* As cmocka's set-up and tear-down of a group: the scratch folder is the working one in between. */
int worldfiles_enter(void **state);
int worldfiles_leave(void **state);

void worldfiles_write(const char *path, const void *bytes, size_t count);

/* `table` may be NULL to leave spawns.csv as it is. */
loading_t worldfiles_load(const char *ini, const char *table);
loading_t worldfiles_request(worldfile_request_t request);
void worldfiles_free(loading_t *loading);

/* Fails the test unless the messages hold `part`. */
void worldfiles_expect_message(const loading_t *loading, const char *part);

void assert_same_then_free(const settings_t *expected, settings_t *found);

#endif
