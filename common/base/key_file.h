/* CURVE key files, as `agro keygen` writes them. A key is 40 characters of Z85. A file has the line `public KEY` and,
 * unless it is the half to hand out, the line `secret KEY`. Lines that start with # are comments. */
#ifndef COMMON_BASE_KEY_FILE_H
#define COMMON_BASE_KEY_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { KEY_BYTES = 32, KEY_TEXT_BYTES = 41 /* with the terminator */ };

typedef struct {
    char public_key[KEY_TEXT_BYTES];
    char secret_key[KEY_TEXT_BYTES]; /* empty in a public file */
} key_pair_t;

/* With `need_secret`, the file must hold a secret key that matches its public one, and be closed to other users. */
bool key_file_read(const char *path, bool need_secret, key_pair_t *keys, char *why, size_t why_bytes);

typedef struct {
    uint8_t key[KEY_BYTES];
    bool read_only;
} allowed_key_t;

typedef struct {
    allowed_key_t *at; /* free it with free() */
    size_t count, room;
} allow_list_t;

/* An allow-list has one line `public KEY` or `public KEY read-only` for each client, so public files can be joined to
 * make one. A comment may follow. */
bool key_file_read_allowed(const char *path, allow_list_t *list, char *why, size_t why_bytes);

#endif
