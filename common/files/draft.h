/* A world as its file and overrides give it: each value checked, but nothing inherited or turned into ticks yet. */
#ifndef COMMON_FILES_DRAFT_H
#define COMMON_FILES_DRAFT_H

#include "common/files/diagnostics.h"
#include "common/files/route_points.h"
#include "common/model/setting_keys.h"
#include "common/model/settings.h"

typedef struct {
    file_line_t where; /* no file: the key was not given */
    bool is_override, valid, is_none;
    bool inherited;       /* a base gives it; set by resolve_draft */
    int64_t number, most; /* a span runs from one to the other */
    char *text;           /* a folded name, a path or a list of abilities; NULL for none */
} given_t;

typedef struct {
    given_t *keys; /* one for each key of its table, in that order */
    uint64_t hostile_to[FACTIONS_MAX / 64];
    file_line_t where; /* of a named section: where it was first opened */
    given_points_t points;
    bool points_go_on; /* they end in a comma so far */
} section_t;

/* The abilities, the routes or the maps. */
typedef struct {
    VEC(section_t) sections;
    name_index_t names; /* in the same order */
} named_sections_t;

typedef struct {
    diagnostics_t *diagnostics;
    settings_t *settings; /* the built-in ones, with each faction that was named */
    section_t world;
    VEC(section_t) templates;
    name_index_t names; /* of the templates, in the same order */
    named_sections_t abilities, routes, maps;
    const setting_keys_t *table; /* of the open section; NULL if there is none, or it was refused */
    section_t *open;
    bool opened_any;
} draft_t;

void draft_init(draft_t *draft, diagnostics_t *diagnostics);
void draft_free(draft_t *draft);

/* Makes this the section that keys go to. After a bad name, or NULL, they go nowhere. */
void draft_open(draft_t *draft, file_line_t where, const char *section);
void draft_set(draft_t *draft, file_line_t where, const char *key, const char *value, bool is_override);

/* Takes a line of a world file if it holds more of the open route's points. */
bool draft_take_more(draft_t *draft, file_line_t where, char *line);

/* A key by its exact name, or NULL unless it was given a valid value. */
const given_t *draft_given(const section_t *section, const setting_keys_t *table, const char *key);

/* Its value as read, or else its default. */
int64_t draft_number(const section_t *section, const setting_keys_t *table, const char *key);

/* The path that a key gives, which starts from the folder of the file that gives it and may have Windows's backslashes.
 * Reports it and returns NULL if no such file can be read. `what` is for that message. Free the result. */
char *draft_readable_path(const draft_t *draft, const given_t *given, const char *what);

/* The number of the template that a key names. Reports it and returns NAME_UNKNOWN if there is none. */
int draft_find_template(draft_t *draft, const given_t *given);

#endif
