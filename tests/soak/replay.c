#include "tests/soak/replay.h"

#include "tools/support/connection.h"
#include "tools/support/private_cluster.h"

#include <inttypes.h>

static bool compare(soak_findings_t *findings, agro_client_t *client, uint64_t next_tick, uint64_t hash)
{
    const agro_world_t *world = agro_world(client);
    /* In real time, newer snapshots may have pushed that tick out of the folder by now. */
    if (world->next_tick > next_tick)
        return true;
    if (world->next_tick < next_tick && !connection_ack(client, agro_step_until(client, next_tick, NULL)))
        return soak_fault(findings, "the replay does not reach tick %" PRIu64, next_tick);
    while (world->next_tick < next_tick)
        if (!connection_next(client))
            return soak_fault(findings, "the replay ends after tick %" PRIu64, world->next_tick);
    const agro_answer_t *answer = connection_answer(client, agro_hash(client, NULL));
    while (answer && !answer->last)
        answer = connection_answer(client, AGRO_OK);
    if (!answer || answer->hash != hash)
        return soak_fault(findings, "the replay does not give the hash %016" PRIx64 " before tick %" PRIu64, hash,
                          next_tick);
    findings->replays++;
    return true;
}

bool soak_check_replay(soak_findings_t *findings, const char *data, uint64_t next_tick, uint64_t hash, uint64_t seed)
{
    private_cluster_config_t config = {
        .workers = 2 + seed % 2, .stepped = true, .shuffle_zones = true, .shuffle_seed = seed, .replay = data};
    private_cluster_t cluster;
    if (private_cluster_start(&config, &cluster) != EXIT_SUCCESS)
        return soak_fault(findings, "the replay does not start");
    agro_config_t no_events = agro_default_config();
    no_events.events = 0;
    no_events.dir = cluster.dir;
    no_events.wait_ms = 60000;
    agro_error_t error;
    agro_client_t *client = agro_open(&no_events, &error);
    bool is_same = client ? compare(findings, client, next_tick, hash)
                          : soak_fault(findings, "cannot connect to the replay: %s", error.message);
    agro_close(client);
    return (private_cluster_stop(&cluster) == EXIT_SUCCESS || soak_fault(findings, "the replay fails")) && is_same;
}
