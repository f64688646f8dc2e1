/* Sends the cluster in AGRO_DIR every command number with every option number, known to the release or not, and steps.
 */
#include <agro.h>
#include <stdio.h>

enum { WAIT_MS = 60000, NUMBERS = 64 };

static void add_commands(agro_client_t *client)
{
    for (unsigned op = 1; op < NUMBERS; op++) {
        for (unsigned option = 0; option < NUMBERS; option++) {
            for (int timed = 0; timed < 2 && op != AGRO_OP_DESPAWN && op != AGRO_OP_CLEAR && op != AGRO_OP_KILL;
                 timed++) {
                agro_command(client, (agro_op_t)op, 1, 2, 1, 0, 0);
                if (timed)
                    agro_with(client, AGRO_OPTION_DURATION, 0);
                if (option && option != AGRO_OPTION_TEMPLATE && option != AGRO_OPTION_FACTION)
                    agro_with(client, (agro_option_t)option, 1);
            }
        }
    }
}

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
    agro_spawn(client, 1, "npc", 0, 0);
    agro_spawn(client, 2, "player", 0, 0);
    add_commands(client);
    int status = 1;
    for (bool is_waiting = agro_step(client, 1, NULL) == AGRO_OK; is_waiting;) {
        const agro_message_t *message = agro_poll(client, WAIT_MS);
        if (message->type == AGRO_MESSAGE_ACK)
            status = message->ack->refused || !message->ack->refusal_count;
        is_waiting = message->type != AGRO_MESSAGE_ACK && message->type != AGRO_MESSAGE_NONE &&
                     message->type != AGRO_MESSAGE_FAILED;
    }
    agro_close(client);
    return status;
}
