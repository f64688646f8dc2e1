/* Turns the frames of an answer into the public structs. These point into the frames, and all lives in `scratch`. */
#ifndef CLIENT_LIB_ANSWERS_H
#define CLIENT_LIB_ANSWERS_H

#include "client/agro.h"
#include "client/lib/scratch.h"

/* What one part of an answer holds so far. A zeroed one is empty. */
typedef struct {
    const agro_entity_t **entities;
    size_t entity_count, entity_room;
    const agro_picture_t **pictures;
    size_t picture_count, picture_room;
} lib_contents_t;

/* False if the frame cannot be read, or memory ran out. */
bool lib_contents_add_entities(lib_contents_t *contents, lib_scratch_t *scratch, const void *frame, size_t bytes);
bool lib_contents_add_picture(lib_contents_t *contents, lib_scratch_t *scratch, const void *frame, size_t bytes);

#endif
