#include "zoneworker/index/terrains.h"

void terrains_open(terrains_t *terrains, const tables_t *tables)
{
    segment_attach(&terrains->maps, &tables->arena.shm.control->segments[SEGMENT_MAPS], false);
    segment_attach(&terrains->instances, &tables->arena.shm.control->segments[SEGMENT_INSTANCES], false);
}

void terrains_follow(terrains_t *terrains, tables_t *tables)
{
    tables->zone.terrains = tables->zone.settings->map_count ? terrains : NULL;
    if (!tables->zone.terrains)
        return;
    segment_t *segments[] = {&terrains->maps, &terrains->instances};
    for (size_t i = 0; i < COUNT_OF(segments); i++) {
        zone_shm_follow(&tables->arena.shm, segments[i]);
        segment_drop_retired(segments[i]);
    }
    terrains->last_query.ground = NULL;
    VEC_FIT_ZEROED(&terrains->guesses, tables->arena.shm.control->slot_count);
}
