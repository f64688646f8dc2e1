/* The open batch, kept as the protocol's columns. Their memory serves batch after batch. */
#ifndef CLIENT_LIB_BATCH_H
#define CLIENT_LIB_BATCH_H

#include "client/agro.h"
#include "proto/agro.pb-c.h"

/* A zeroed one is empty. */
typedef struct {
    Agro__Commands columns; /* only n_op, n_option_key and n_names are kept up */
    size_t room, option_room, name_room;
    size_t name_bytes;
    void *name_tree;      /* for tsearch, of the strings in columns.names */
    agro_error_t spoiled; /* why something could not be added, or AGRO_OK */
} lib_batch_t;

/* Each makes room for one more row, or spoils the batch. */
bool lib_batch_grow(lib_batch_t *batch);
bool lib_batch_grow_options(lib_batch_t *batch);

/* The name's index among the batch's names. */
int64_t lib_batch_name(lib_batch_t *batch, const char *name);

/* A message that borrows the columns, without those that hold only zeros. */
Agro__Commands lib_batch_message(const lib_batch_t *batch);

void lib_batch_clear(lib_batch_t *batch);
void lib_batch_free(lib_batch_t *batch);

#endif
