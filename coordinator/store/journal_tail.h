/* Reads a folder's journal while another cluster writes it, from one file on to the next. */
#ifndef COORDINATOR_STORE_JOURNAL_TAIL_H
#define COORDINATOR_STORE_JOURNAL_TAIL_H

#include "coordinator/store/folder.h"
#include "coordinator/store/medium.h"

typedef struct {
    const folder_t *folder;
    int fd;             /* -1 when closed, or if the file was gone */
    label_t label;      /* of that file */
    file_place_t place; /* after the entry last read */
    tick_t next_tick;
    run_t run; /* the last */
    VEC(uint8_t) buffer;
} journal_tail_t;

/* Goes on from the end of a journal that was read by other means. */
void journal_tail_open(journal_tail_t *tail, const folder_t *folder, const parsed_journal_t *journal);
void journal_tail_close(journal_tail_t *tail);

/* Gives FOUND_ENTRY, FOUND_END or FOUND_HOLE. Whatever it does not understand is a hole, and left to a start's checks.
 */
found_t journal_tail_read(journal_tail_t *tail, chunk_t *entry);

/* The tick after the last that the folder has now. */
tick_t journal_tail_count(const journal_tail_t *tail);

/* At FOUND_END, with the folder locked: clears away what a killed leader has left, as timeline_repair does. False if
 * the folder needs more than that. */
bool journal_tail_repair(const journal_tail_t *tail);

#endif
