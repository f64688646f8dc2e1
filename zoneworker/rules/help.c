#include "zoneworker/rules/help.h"

#include "zoneworker/rules/homing.h"
#include "zoneworker/rules/listing.h"
#include "zoneworker/tables/send.h"

/* One who was called makes no call, so that a cry travels one hop and does not pull the whole map. */
void help_call(world_t *world, const entity_t *npc)
{
    uint32_t radius = entity_template(world, npc)->help_radius;
    uint64_t pack = entity_rare(world, npc)->pack;
    if (radius && !(npc->flags & WAS_CALLED))
        send_everywhere(world, npc, (message_t){.kind = MESSAGE_HELP, .subject = npc->target, .amount = radius});
    if (pack)
        send_everywhere(world, npc, (message_t){.kind = MESSAGE_PACK, .subject = npc->target, .amount = (int64_t)pack});
}

void help_answer(world_t *world, const message_t *call)
{
    const view_t *caller = &world->views[call->from];
    bool is_pack = call->kind == MESSAGE_PACK;
    if (is_pack)
        neighbours_pack(world, caller->instance, (uint64_t)call->amount, &world->called);
    else
        neighbours_idle_near(world, caller, (uint32_t)call->amount, &world->called);
    for (size_t i = 0; i < world->called.count; i++) {
        const entity_t *npc = world_entity(world, world->called.at[i]);
        if (entity_is_idle_npc(npc) && npc->slot != call->from && (is_pack || npc->faction == caller->faction) &&
            can_get_to(world, npc, call->subject))
            listing_add(world, npc, call->subject, is_pack ? REASON_PACK : REASON_HELP, 0);
    }
}
