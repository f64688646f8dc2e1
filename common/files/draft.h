/* A world as its file and overrides give it: each value checked, but nothing inherited or turned into ticks yet. */
#ifndef COMMON_FILES_DRAFT_H
#define COMMON_FILES_DRAFT_H

#include "common/files/diagnostics.h"
#include "common/model/setting_keys.h"
#include "common/model/settings.h"

typedef struct {
    file_line_t where; /* no file: the key was not given */
    bool is_override, valid;
    bool inherited; /* a base gives it; set by resolve_draft */
    int64_t number;
    char *text; /* a template's folded name or a path; NULL for none */
} given_t;

typedef struct {
    given_t *keys; /* one for each key of its table, in that order */
    uint64_t hostile_to[FACTIONS_MAX / 64];
} section_t;

typedef struct {
    diagnostics_t *diagnostics;
    settings_t *settings; /* the built-in ones, with each faction that was named */
    section_t world;
    VEC(section_t) templates;
    name_index_t names;          /* of the templates, in the same order */
    const setting_keys_t *table; /* of the open section; NULL if there is none, or it was refused */
    section_t *open;
    bool opened_any;
} draft_t;

void draft_init(draft_t *draft, diagnostics_t *diagnostics);
void draft_free(draft_t *draft);

/* Makes this the section that keys go to. After a bad name, or NULL, they go nowhere. */
void draft_open(draft_t *draft, file_line_t where, const char *section);
void draft_set(draft_t *draft, file_line_t where, const char *key, const char *value, bool is_override);

/* A key by its exact name, or NULL unless it was given a valid value. */
const given_t *draft_given(const section_t *section, const setting_keys_t *table, const char *key);

/* The number of the template that a key names. Reports it and returns NAME_UNKNOWN if there is none. */
int draft_find_template(draft_t *draft, const given_t *given);

#endif
