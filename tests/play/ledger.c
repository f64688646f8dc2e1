#include "tests/play/ledger.h"

static const char *enter_ack(play_ledger_t *ledger, const agro_ack_t *ack)
{
    if (ack->number != ledger->sent || ack->number == ledger->acknowledged)
        return "a batch is acknowledged twice, or was never sent";
    ledger->acknowledged = ack->number;
    if (ack->lost || ack->unknown)
        return "a batch is lost, or its fate is unknown";
    return ack->tick == ledger->tick ? NULL : "a batch is acknowledged for another tick than its own";
}

const char *play_ledger_enter(play_ledger_t *ledger, const agro_client_t *client, const agro_message_t *message)
{
    if (message->type == AGRO_MESSAGE_ACK)
        return enter_ack(ledger, message->ack);
    uint64_t committed = agro_world(client)->last_batch;
    if (message->type == AGRO_MESSAGE_CONNECTED && committed != ledger->acknowledged && committed != ledger->sent)
        return "the cluster and the client disagree on the last batch";
    return NULL;
}
