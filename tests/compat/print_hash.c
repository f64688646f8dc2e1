/* Prints the next tick and the state hash of the cluster in AGRO_DIR. */
#include <agro.h>
#include <inttypes.h>
#include <stdio.h>

enum { WAIT_MS = 60000 };

int main(void)
{
    agro_config_t config = agro_default_config();
    config.wait_ms = WAIT_MS;
    agro_error_t error;
    agro_client_t *client = agro_open(&config, &error);
    if (!client) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    int status = 1;
    bool is_waiting = agro_hash(client, NULL) == AGRO_OK;
    while (is_waiting) {
        const agro_message_t *message = agro_poll(client, WAIT_MS);
        if (message->type == AGRO_MESSAGE_ANSWER && message->answer->last && !message->answer->refused) {
            printf("tick %" PRIu64 " hash %016" PRIx64 "\n", message->answer->next_tick, message->answer->hash);
            status = 0;
        }
        is_waiting = status && message->type != AGRO_MESSAGE_NONE && message->type != AGRO_MESSAGE_FAILED;
    }
    agro_close(client);
    return status;
}
