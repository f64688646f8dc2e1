/* Who is near whom: the trees that follow the rows. Each is kept only while some entity can use it, so a template that
 * no entity has costs nothing.
 *
 * A hunter that has found nobody is calm, and costs nothing until it changes or some prey within its sight does. */
#ifndef ZONEWORKER_INDEX_NEIGHBOURS_H
#define ZONEWORKER_INDEX_NEIGHBOURS_H

#include "zoneworker/index/roster.h"

/* The rules' answer to how far away an idle NPC could start a fight; -1 if it could start none. */
typedef int32_t range_rule_t(const zone_t *zone, const entity_t *npc);

typedef struct neighbours {
    tables_t *tables;
    range_rule_t *range_of;
    needs_t needs; /* of all zones, as they stood at the last chance to notice */
    bool hunting;  /* whether those have any faction hunted */
    bool keeps_living;

    tree_t prey;     /* those who can be noticed, by instance and faction. Every zone reads every zone's. */
    tree_t hunters;  /* idle ones, by instance; the weight is the furthest that each could notice */
    tree_t helpers;  /* idle NPCs, by instance and faction; the weight is their range */
    tree_t packs;    /* likewise, by instance and pack */
    tree_t fighters; /* the members of packs that are fighting, by instance and pack, all on one spot */
    tree_t sleepers; /* wanderers that wait for a player, by instance, as they stood at the last tick's end */
    tree_t living;   /* all who are alive, by instance and faction, as their views show them */
    roster_t roster;
    segment_t prey_of[WORKERS_MAX], moved_of[WORKERS_MAX];
    peak_t moved_peak;
    rowset_t stale_prey; /* of slots */
    rowset_t stale_living, restless;

    /* Scratch. */
    rows_t rows;
    slots_t found;
    entities_t called;
} neighbours_t;

void neighbours_open(neighbours_t *near, tables_t *tables, range_rule_t *range_of);
void neighbours_fit(neighbours_t *near, size_t rows);
/* After the number of slots may have risen. */
void neighbours_follow(neighbours_t *near);

/* Empties the indexes and takes up new settings. Every entity must then be entered again. */
void neighbours_reset(neighbours_t *near);

/* After an entity has come, or its instance or template has changed; and before it goes. Not during Think. */
void neighbours_enter(neighbours_t *near, const entity_t *entity);
void neighbours_leave(neighbours_t *near, const entity_t *entity);

static inline bool neighbours_are_hunting(const neighbours_t *near, unsigned faction)
{
    return near->needs.hunted[faction / 64] >> faction % 64 & 1;
}

/* The view of one who has or had that faction has changed. */
static inline void neighbours_note_view(neighbours_t *near, row_t row, slot_t slot, unsigned faction)
{
    if (near->keeps_living)
        rowset_add(&near->stale_living, row);
    if (neighbours_are_hunting(near, faction))
        rowset_add(&near->stale_prey, slot);
}

void neighbours_add_sleeper(neighbours_t *near, const entity_t *npc);

/* As Think begins: starts the indexes that other zones have come to need. */
void neighbours_learn_needs(neighbours_t *near);
void neighbours_start_helping(neighbours_t *near);

/* Starts the tree of the living, or brings it up to date with the views. */
void neighbours_refresh_living(neighbours_t *near);

/* Brings the trees of NPCs up to date, for these rows or for all. */
void neighbours_refile(neighbours_t *near, const rows_t *rows);
void neighbours_refresh(neighbours_t *near);
/* The same for a call in a round of messages, but a later call in that round pays only for what has changed. */
void neighbours_refresh_in_round(neighbours_t *near);

static inline void neighbours_end_round(neighbours_t *near)
{
    near->tables->changes.notes_states = false;
    near->tables->changes.restated.count = 0;
}

/* From a level to a weight among the prey, and back. The lowest level is seen from furthest. */
static inline int32_t prey_weight(int32_t level)
{
    return LEVEL_MAX - level;
}

static inline const tree_table_t *neighbours_prey_of(const neighbours_t *near, unsigned zone)
{
    return (const tree_table_t *)near->prey_of[zone].at;
}

#endif
