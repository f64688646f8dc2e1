/* What the files of libagro share: the client's state. */
#ifndef CLIENT_LIB_CLIENT_H
#define CLIENT_LIB_CLIENT_H

#include "client/lib/area.h"
#include "client/lib/batch.h"
#include "client/lib/error.h"
#include "client/lib/events.h"
#include "client/lib/mirror_state.h"
#include "client/lib/scratch.h"
#include "client/lib/unanswered.h"
#include "common/base/lifeline.h"
#include "common/model/vocabulary.h"

struct agro_client {
    lib_batch_t batch;
    lib_unanswered_t batches, questions;
    uint64_t last_number, last_tag;
    uint64_t last_applied; /* of its own batches, in this world */
    uint64_t step_until;   /* the furthest asked for */
    struct {
        uint64_t number, until;
    } begun_step; /* the furthest whose batch has been acknowledged */

    char name[CLIENT_NAME_BYTES];
    uint64_t sender_id;
    bool name_is_temporary, unordered;
    uint64_t wanted_events, heard_events; /* by the game; and by it or the mirror */
    uint64_t lease_us;
    lib_area_t area;                    /* in force; world.area shows it */
    uint64_t resume_world, resume_tick; /* until the first Welcome */

    agro_world_t world;
    Agro__Reply *welcome;   /* the latest; holds the world's names */
    Agro__Reply *abilities; /* a later list of those, or NULL */

    /* What agro_poll owes the caller before it reads on. */
    bool owes_connected, owes_new_world;
    uint64_t lost_until; /* batches up to this number were meant for an earlier world */

    /* The message that agro_poll returned last. */
    agro_message_t message;
    agro_ack_t ack;
    agro_answer_t answer;
    lib_events_t events;
    lib_scratch_t scratch;

    agro_error_t error;   /* of the last call that failed */
    agro_error_t absence; /* the last cause of a DISCONNECTED; AGRO_OK while connected */
    agro_error_t failure; /* why the client stopped for good, or AGRO_OK */
    lib_transport_t transport;
    lib_mirror_t mirror;
    lifeline_t cluster; /* with config.launch; otherwise its pid is 0 */
};

#endif
