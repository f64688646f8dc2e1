/* The CURVE keys with which a client connects over a network. */
#ifndef CLIENT_LIB_CREDENTIALS_H
#define CLIENT_LIB_CREDENTIALS_H

#include "client/agro.h"
#include "common/base/key_file.h"

/* A zeroed one means no encryption. */
typedef struct {
    char server_key[KEY_TEXT_BYTES];
    key_pair_t own;
} lib_credentials_t;

/* Leaves `credentials` as they are if the configuration names no key. */
agro_status_t lib_credentials_read(lib_credentials_t *credentials, const agro_config_t *config, agro_error_t *error);

#endif
