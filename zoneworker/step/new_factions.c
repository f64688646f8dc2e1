#include "zoneworker/step/new_factions.h"

static const faction_claim_t no_claim = {.cause = UINT32_MAX};

/* Numbers the earliest name that any zone is waiting for. False if there is none, or no room. */
static bool number_next(new_factions_t *factions, faction_claim_t own)
{
    if (factions->count == factions->room)
        return false;
    const control_block_t *control = factions->shm->control;
    factions->shm->own->faction_claim = own;
    factions->barrier(factions->context);
    faction_claim_t earliest = no_claim;
    for (unsigned zone = 0; zone < control->workers; zone++) {
        if (control->zones[zone].faction_claim.cause < earliest.cause)
            earliest = control->zones[zone].faction_claim;
    }
    factions->barrier(factions->context); /* before any claim changes */
    if (earliest.cause == no_claim.cause)
        return false;
    factions->names[factions->count++] = earliest.name;
    return true;
}

int new_factions_number(new_factions_t *factions, uint32_t cause, uint32_t name)
{
    for (uint32_t i = 0; i < factions->count || number_next(factions, (faction_claim_t){cause, name}); i++) {
        if (factions->names[i] == name)
            return (int)(factions->first + i);
    }
    return NAME_UNKNOWN;
}

void new_factions_finish(new_factions_t *factions)
{
    while (number_next(factions, no_claim))
        continue;
}
