#include "client/lib/credentials.h"

#include "client/lib/error.h"

#include <string.h>
#include <zmq.h>

static bool copy_key(char copy[KEY_TEXT_BYTES], const char *key)
{
    uint8_t decoded[KEY_BYTES];
    if (!key || strlen(key) != KEY_TEXT_BYTES - 1 || !zmq_z85_decode(decoded, key))
        return false;
    memcpy(copy, key, KEY_TEXT_BYTES);
    return true;
}

/* One half of a pair, given as text or as a file. */
static agro_status_t take_key(char key[KEY_TEXT_BYTES], const char *text, const char *path, bool secret,
                              agro_error_t *error)
{
    const char *whose = secret ? "the client's secret key" : "the cluster's public key";
    if (!text == !path)
        return error_set(error, AGRO_ERROR_ARGUMENT, "give %s once, as a file or as text", whose);
    key_pair_t pair;
    agro_status_t status = AGRO_OK;
    if (path && !key_file_read(path, secret, &pair, error->message, sizeof error->message))
        status = error->code = AGRO_ERROR_ARGUMENT;
    else if (!copy_key(key, text ? text : secret ? pair.secret_key : pair.public_key))
        status = error_set(error, AGRO_ERROR_ARGUMENT, "%s must be 40 characters of Z85", whose);
    explicit_bzero(&pair, sizeof pair);
    return status;
}

agro_status_t lib_credentials_read(lib_credentials_t *credentials, const agro_config_t *config, agro_error_t *error)
{
    if (!config->server_key && !config->secret_key && !config->server_key_file && !config->key_file)
        return AGRO_OK;
    if (!config->address)
        return error_set(error, AGRO_ERROR_ARGUMENT, "keys are for an address; a run folder needs none");
    if (take_key(credentials->server_key, config->server_key, config->server_key_file, false, error) != AGRO_OK ||
        take_key(credentials->own.secret_key, config->secret_key, config->key_file, true, error) != AGRO_OK)
        return error->code;
    if (zmq_curve_public(credentials->own.public_key, credentials->own.secret_key) != 0)
        return error_set(error, AGRO_ERROR_SYSTEM, "this libzmq was built without CURVE");
    return AGRO_OK;
}
