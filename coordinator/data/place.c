#include "coordinator/data/place.h"

#include "common/base/complain.h"
#include "coordinator/store/folder_medium.h"
#include "coordinator/stream/address.h"
#include "coordinator/stream/stream_medium.h"

bool place_is_stream(const char *place)
{
    return place && stream_address_is_meant(place);
}

void place_check(const char *place)
{
    stream_address_t address;
    const char *why = place_is_stream(place) ? stream_address_parse(place, &address) : NULL;
    if (why)
        exit(complain(EXIT_USAGE, "%s", why));
}

medium_t *place_open(const medium_config_t *config)
{
    return place_is_stream(config->place) ? stream_medium_open(config) : folder_medium_open(config);
}
