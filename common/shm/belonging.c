#include "common/shm/belonging.h"

#include <xxhash.h>

uint64_t client_key(const char *name)
{
    size_t length = 0;
    while (length < CLIENT_NAME_BYTES && name[length] >= ' ' && name[length] <= '~')
        length++;
    if (name[length] || length == 0 || length >= CLIENT_NAME_BYTES)
        return 0;
    return XXH3_64bits(name, length) % INT64_MAX + 1;
}

static slot_t owner_in(const belonging_t *world, const view_t *pet)
{
    if (!pet->owner || pet->owner >= world->slot_count)
        return 0;
    const view_t *owner = &world->views[pet->owner];
    bool counts = owner->flags & IS_PRESENT ||
                  (world->input && owner->id &&
                   input_holder(world->input, directory_find(world->directory, owner->id), 0) == pet->owner);
    return counts && owner->born <= pet->referred_at ? pet->owner : 0;
}

uint64_t belonging_client(const belonging_t *world, slot_t slot)
{
    uint64_t key = 0;
    for (unsigned owners = 0; slot && owners <= OWNERS_FOLLOWED_MAX; owners++) {
        const view_t *view = &world->views[slot];
        if (view->flags & HAS_RARE_VIEW && world->rare_views[slot].client)
            key = world->rare_views[slot].client;
        slot = owner_in(world, view);
    }
    return key;
}
