#include "tests/soak/camps.h"

#include "common/base/units.h"

#include <stdio.h>

/* A note is a camp's index plus one, or 0 for none. Ambushes are few because each costs time in every later tick. */
enum { IDS_PER_CAMP = 10000, AMBUSHES_MAX = 10, FIGHT_SIDE = 20 * AGRO_UNIT, ACTIONS_MAX = 50 };

static uint32_t between(camps_t *camps, uint32_t least, uint32_t most)
{
    return least + random_below(&camps->random, most - least + 1);
}

static unsigned zero_or(camps_t *camps, uint32_t least, uint32_t most)
{
    return between(camps, 0, 1) ? between(camps, least, most) : 0;
}

uint64_t camps_write_world(camps_t *camps, const char *path, unsigned tick_ms)
{
    static const char *const abilities[] = {"none", "bolt", "mend, bolt", "molt, mend"};
    FILE *file = fopen(path, "we");
    if (!file)
        return 0;
    unsigned max_hp = between(camps, 1000, 100000);
    fprintf(file, "[world]\ntick = 0.%03u\n", tick_ms);
    fputs("[template.witness]\nbase = player\nfaction = witnesses\n", file);
    fprintf(file, "[template.player]\nforget_after = 0\nmax_hp = %u\n", between(camps, 1000, 100000));
    fprintf(file, "[ability.bolt]\npick = random\nevery = 0.1..1\ndamage = %u\n", zero_or(camps, 1, 9));
    fprintf(file, "cast_time = 0.%u\n", zero_or(camps, 1, 5));
    fprintf(file, "[ability.mend]\npick = weakest_ally\nevery = 5\nheal = 1\nrange = %u\n", between(camps, 1, 5));
    fprintf(file, "[ability.molt]\npick = self\nfirst = 0..%u\nbecome = shade\n", between(camps, 1, 9));
    fprintf(file, "[template.grunt]\nmax_hp = %u\nlevel = %u\n", max_hp, between(camps, 1, 60));
    fprintf(file, "[template.brute]\nbase = grunt\nforget_after = 0\nswing_damage = %u\n", zero_or(camps, 1, 9));
    fprintf(file, "help_radius = %u\n", zero_or(camps, 3, 12));
    fprintf(file, "list_limit = %u\n", between(camps, 30, 300));
    fprintf(file, "abilities = %s\n", abilities[between(camps, 0, COUNT_OF(abilities) - 1)]);
    fprintf(file, "[template.shade]\nbase = brute\nabilities = %s\n", between(camps, 0, 1) ? "bolt" : "none");
    fprintf(file, "[template.sentry]\nbase = grunt\naggro_radius = %u\n", zero_or(camps, 5, 40));
    fprintf(file, "confirm_aggro = %u\n", between(camps, 0, 1));
    return fclose(file) == 0 ? max_hp : 0;
}

static uint64_t first_id(size_t note)
{
    return note * IDS_PER_CAMP;
}

static camp_t invent(camps_t *camps, camps_work_t work)
{
    camp_t camp = {.is_busy = true};
    camp.x = (int32_t)between(camps, 0, CAMPS_FIELD_SIDE);
    camp.y = (int32_t)between(camps, 0, CAMPS_FIELD_SIDE);
    if (work == WORK_HERDS) {
        camp.npcs = between(camps, 100, 700);
        return camp;
    }
    unsigned ambushes = 0;
    for (size_t i = 0; i < camps->all.count; i++)
        ambushes += camps->all.at[i].is_ambush && (camps->all.at[i].is_there || camps->all.at[i].is_busy);
    camp.is_ambush = ambushes < AMBUSHES_MAX && between(camps, 0, 2) == 0;
    camp.npcs = camp.is_ambush ? between(camps, 60, 140) : between(camps, 10, 40);
    camp.players = between(camps, 10, 40);
    return camp;
}

static size_t add_spawns(camps_t *camps, agro_client_t *client, camps_work_t work)
{
    camp_t camp = invent(camps, work);
    *VEC_ADD(&camps->all) = camp;
    const char *npc = camp.is_ambush ? "sentry" : camp.players ? "brute" : "grunt";
    uint32_t side = camp.players ? FIGHT_SIDE : CAMPS_FIELD_SIDE / 4;
    for (uint32_t i = 0; i < camp.npcs + camp.players; i++) {
        int32_t x = camp.x + (int32_t)between(camps, 0, side), y = camp.y + (int32_t)between(camps, 0, side);
        agro_spawn(client, first_id(camps->all.count) + i, i < camp.npcs ? npc : "player", x, y);
    }
    return camps->all.count;
}

/* A random one that is there and not busy. */
static size_t pick(camps_t *camps)
{
    size_t count = camps->all.count, start = random_below(&camps->random, (uint32_t)count);
    for (size_t i = 0; i < count; i++) {
        size_t at = (start + i) % count;
        if (camps->all.at[at].is_there && !camps->all.at[at].is_busy)
            return at + 1;
    }
    return 0;
}

size_t camps_add_change(camps_t *camps, agro_client_t *client, camps_work_t work)
{
    if (work == WORK_HERDS || work == WORK_FIGHTS)
        return add_spawns(camps, client, work);
    size_t note = work == WORK_LEAVE ? pick(camps) : 0;
    if (!note)
        return 0;
    camp_t *camp = &camps->all.at[note - 1];
    camp->is_busy = true;
    for (uint32_t i = 0; i < camp->npcs + camp->players; i++)
        agro_despawn(client, first_id(note) + i);
    return note;
}

static void add_brawl(const camp_t *camp, agro_client_t *client, uint64_t first)
{
    for (uint32_t npc = 0; npc < camp->npcs; npc++)
        for (uint32_t player = 0; player < camp->players; player++)
            agro_damage(client, first + camp->npcs + player, first + npc, 1);
}

void camps_add_action(camps_t *camps, agro_client_t *client, size_t note)
{
    const camp_t *camp = note ? &camps->all.at[note - 1] : NULL;
    if (camp && !camp->is_there && !camp->is_ambush)
        add_brawl(camp, client, first_id(note));
    note = pick(camps);
    if (!note)
        return;
    camp = &camps->all.at[note - 1];
    for (uint32_t left = between(camps, 0, ACTIONS_MAX); left > 0; left--) {
        uint64_t npc = first_id(note) + between(camps, 0, camp->npcs - 1);
        if (camp->players) {
            agro_damage(client, first_id(note) + camp->npcs + between(camps, 0, camp->players - 1), npc, left);
        } else {
            int32_t x = (int32_t)between(camps, 0, CAMPS_FIELD_SIDE);
            agro_move(client, npc, x, (int32_t)between(camps, 0, CAMPS_FIELD_SIDE));
        }
    }
}

void camps_settle(camps_t *camps, size_t note, bool has_applied)
{
    if (!note)
        return;
    camp_t *camp = &camps->all.at[note - 1];
    camp->is_busy = false;
    if (!has_applied)
        return;
    uint64_t size = camp->npcs + camp->players;
    camp->is_there = !camp->is_there;
    camps->entities = camp->is_there ? camps->entities + size : camps->entities - size;
}
