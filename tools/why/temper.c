#include "tools/why/temper.h"

#include "common/base/utf8.h"
#include "tools/why/phrases.h"

/* What keeps it from starting an ability, or NULL. */
#include <inttypes.h>

static const char *what_busies(const agro_entity_t *npc)
{
    if (npc->stun_until)
        return "is stunned";
    if (npc->incapacitate_until)
        return "is incapacitated";
    if (npc->flee_until)
        return "flees";
    if (npc->cast_until)
        return "casts";
    return npc->has_errand ? "carries out a goto" : NULL;
}

static const char *what_holds_patience(const agro_entity_t *npc)
{
    const char *busy = what_busies(npc);
    return !busy && npc->root_until ? "is rooted" : busy;
}

static void print_blow(FILE *out, const inquiry_t *inquiry, uint64_t from, const char *effect)
{
    if (from > inquiry->tick + 1)
        fprintf(out, "After %s s more of that, such a blow %s.\n", seconds_until(inquiry, from).text, effect);
    else if (from)
        fprintf(out, "The next such blow %s.\n", effect);
}

void temper_print_patience(FILE *out, const inquiry_t *inquiry)
{
    const agro_entity_t *npc = &inquiry->subject;
    if (npc->swings_owed)
        fprintf(out,
                "It was kept from swinging, so no blow kills it before it has made %" PRIu64
                " more swing%s (last_stand).\n",
                npc->swings_owed, npc->swings_owed == 1 ? "" : "s");
    if (!npc->impatient && !npc->impatient_at && !npc->kited_at)
        return;
    fputs("It has been hit while it could not answer, so its patience is running out. An attack by it stops that.\n",
          out);
    if (npc->impatient)
        fputs("It is impatient: it moves at its impatient_speed, and only a better rank takes it from its target.\n",
              out);
    print_blow(out, inquiry, npc->impatient_at, "makes it impatient");
    print_blow(out, inquiry, npc->kited_at, "sends it home");
    const char *holds = what_holds_patience(npc);
    if (holds)
        fprintf(out, "Time does not count while it %s.\n", holds);
}

void temper_print_cast(FILE *out, const inquiry_t *inquiry)
{
    const agro_entity_t *npc = &inquiry->subject;
    if (!npc->cast_until)
        return;
    fputs("It is casting ", out);
    utf8_print_escaped(out, npc->casting);
    fputs(" on ", out);
    if (npc->cast_target == npc->id)
        fputs("itself", out);
    else
        print_name(out, inquiry, npc->cast_target);
    PRINT_TIMER(out, inquiry, npc->cast_until, ", which lands in %s s. Until then it neither moves nor swings.\n");
}

static void print_readiness(FILE *out, const inquiry_t *inquiry, const known_ability_t *ability)
{
    const char *busy = what_busies(&inquiry->subject);
    if (ability->spent)
        fputs(" has had its one use in this fight\n", out);
    else if (ability->ready_at > inquiry->tick)
        PRINT_TIMER(out, inquiry, ability->ready_at, " is ready in %s s\n");
    else if (busy)
        fprintf(out, " is ready, but waits while the NPC %s\n", busy);
    else
        fputs(" is ready, and waits for its turn, its below_hp, or a pick in range and sight\n", out);
}

void temper_print_abilities(FILE *out, const inquiry_t *inquiry)
{
    if (inquiry->abilities.count)
        fputs("\nIts abilities, in the order that it tries them:\n", out);
    for (size_t i = 0; i < inquiry->abilities.count; i++) {
        fputs("  ", out);
        utf8_print_escaped(out, inquiry->abilities.at[i].name);
        print_readiness(out, inquiry, &inquiry->abilities.at[i]);
    }
}
