/* A scenario's `expect` and `expect-event` lines: reading them, and holding them against the world. */
#ifndef TOOLS_SUPPORT_TEXT_EXPECTATION_H
#define TOOLS_SUPPORT_TEXT_EXPECTATION_H

#include "common/base/vec.h"
#include "common/files/diagnostics.h"
#include "common/model/names.h"
#include "tools/support/text/event_text.h"

typedef struct {
    unsigned key;   /* in expect_entity.c's table */
    uint64_t other; /* of threat.ID */
    char *wanted;   /* spelt as the entity's own value would be */
} entity_check_t;

typedef struct {
    uint64_t id;
    VEC(entity_check_t) checks;
} entity_expectation_t;

/* `words` is what follows `expect`, and is cut up. Free the result either way. */
bool entity_expectation_parse(char *words, entity_expectation_t *expectation, problem_t *problem);
void entity_expectation_free(entity_expectation_t *expectation);

/* Reports each check that fails. `entity` is NULL if it is absent. */
void entity_expectation_check(const entity_expectation_t *expectation, const agro_entity_t *entity,
                              diagnostics_t *report, file_line_t place);

typedef struct {
    agro_event_kind_t kind;
    unsigned given; /* a bit per field of that kind */
    uint64_t values[EVENT_FIELDS_MAX];
    char ability[NAME_BYTES]; /* its number is known only once the world runs */
    int64_t count;            /* -1 for one or more */
    int64_t seen;
} event_expectation_t;

/* `words` is what follows `expect-event`, and is cut up. */
bool event_expectation_parse(char *words, event_expectation_t *expectation, problem_t *problem);

/* Counts the tick's events that match. */
void event_expectation_observe(event_expectation_t *expectation, const agro_message_t *tick, const agro_world_t *world);

/* Reports it if the count so far is wrong. `text` is the line as written. */
void event_expectation_check(const event_expectation_t *expectation, const char *text, const agro_world_t *world,
                             diagnostics_t *report, file_line_t place);

#endif
