#include "tools/why/why.h"

#include "tools/support/connection.h"
#include "tools/support/text/event_text.h"
#include "tools/why/explain.h"

#include <inttypes.h>

static bool inquire(inquiry_t *inquiry, agro_client_t *client)
{
    while (!inquiry->complete) {
        agro_status_t asked = inquiry_ask(inquiry, client);
        const agro_answer_t *answer;
        do {
            answer = connection_answer(client, asked);
            if (!answer)
                return false;
            inquiry_take(inquiry, answer);
        } while (!answer->last);
    }
    return true;
}

int why_print(agro_client_t *client, uint64_t id)
{
    inquiry_t inquiry = {.id = id, .listed_max = INQUIRY_OTHERS_MAX};
    char time[TIME_TEXT_BYTES];
    bool answered = inquire(&inquiry, client);
    if (answered && inquiry.found)
        explain(stdout, &inquiry, AGRO_DUMP_IDS_MAX);
    else if (answered)
        complain(EXIT_FAILURE, "unknown_id: there is no entity %" PRIu64 " at %s s", id,
                 time_format(inquiry.tick, inquiry.tick_us, time));
    inquiry_free(&inquiry);
    return answered && inquiry.found ? EXIT_SUCCESS : EXIT_FAILURE;
}
