/* agro handover: has the leader pass the lead to a standby. */
#include "common/base/clock.h"
#include "tools/cli/one_request.h"
#include "tools/cli/subcommands.h"

#include <stdio.h>

enum { RETURN_MS = 3000, POLL_MS = 10 };

/* So that a script's next command finds the new leader, if that is in the same place. The old one answers nothing
 * more, and the client may have reached the new one already. */
static void await_successor(agro_client_t *client)
{
    agro_dump(client, &(uint64_t){1}, 1, NULL);
    for (int64_t end_ns = clock_now_ns() + RETURN_MS * MS_NS; clock_now_ns() < end_ns;) {
        agro_message_type_t type = agro_poll(client, POLL_MS)->type;
        if (type == AGRO_MESSAGE_ANSWER)
            return;
        if (type == AGRO_MESSAGE_FAILED)
            break;
    }
    complain(EXIT_SUCCESS, "the new leader does not answer here; if it should, see its log");
}

static bool ask_handover(agro_client_t *client, int64_t operand)
{
    (void)operand;
    const agro_answer_t *answer = connection_answer(client, agro_handover(client, NULL));
    if (!answer)
        return false;
    printf("%s\n", answer->detail);
    fflush(stdout);
    await_successor(client);
    return true;
}

int handover_main(int argc, char **argv)
{
    const usage_t usage = {
        .name = "handover",
        .about = "Has the cluster finish a tick, pass the lead to its standby, and end. Clients notice a late tick.\n"
                 "If no standby takes the lead, the cluster keeps it, and this says why and exits with 1.",
        .example = "agro handover --dir /run/agro"};
    return one_request_run((one_request_t){usage, 0, ask_handover}, argc, argv);
}
