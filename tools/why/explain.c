#include "tools/why/explain.h"

#include "common/base/utf8.h"
#include "tools/support/text/event_text.h"
#include "tools/why/phrases.h"
#include "tools/why/temper.h"

#include <inttypes.h>
#include <math.h>

/* With health=host only `update hp=` changes it, and a game need not send that. */
static void print_health(FILE *out, const agro_entity_t *subject)
{
    if (!subject->host_health)
        fprintf(out, ", with %" PRIu64 " of %" PRIu64 " health.\n", subject->hp, subject->max_hp);
    else if (subject->hp == subject->max_hp)
        fputs(". The game keeps its health.\n", out);
    else
        fprintf(out, ". The game keeps its health, and last reported %" PRIu64 " of %" PRIu64 ".\n", subject->hp,
                subject->max_hp);
}

static void print_state(FILE *out, const inquiry_t *inquiry)
{
    const agro_entity_t *subject = &inquiry->subject;
    char time[TIME_TEXT_BYTES];
    fprintf(out, "At %s s, ", time_format(inquiry->tick, inquiry->tick_us, time));
    print_name(out, inquiry, subject->id);
    if (subject->state == AGRO_STATE_DEAD) {
        fputs(" is dead, and on nobody's list.\n", out);
        PRINT_TIMER(out, inquiry, subject->respawn_at, "It respawns in %s s.\n");
        return;
    }
    if (subject->state == AGRO_STATE_HOMING)
        fputs(" is on its way home", out);
    else if (subject->state == AGRO_STATE_COMBAT)
        fputs(subject->player ? " is in combat" : " is fighting", out);
    else
        fputs(subject->combat ? " is not fighting, but others keep it in combat" : " is out of combat", out);
    print_health(out, subject);
    PRINT_TIMER(out, inquiry, subject->homing_until, "If it has not arrived in %s s, it is put there.\n");
}

static void print_redirect(FILE *out, const inquiry_t *inquiry, const agro_redirect_t *redirect)
{
    fprintf(out, "%s%% of its threat goes to ", hundredths(redirect->percent).text);
    print_name(out, inquiry, redirect->to);
    PRINT_TIMER(out, inquiry, redirect->until, " for %s s more.\n");
}

static void print_effects(FILE *out, const inquiry_t *inquiry)
{
    const agro_entity_t *subject = &inquiry->subject;
    PRINT_TIMER(out, inquiry, subject->sanctuary_until, "It is in sanctuary for %s s more: nobody can list it.\n");
    PRINT_TIMER(out, inquiry, subject->immune_until, "It is immune for %s s more.\n");
    PRINT_TIMER(out, inquiry, subject->stun_until, "It is stunned for %s s more.\n");
    PRINT_TIMER(out, inquiry, subject->root_until, "It is rooted for %s s more.\n");
    PRINT_TIMER(out, inquiry, subject->incapacitate_until, "It is incapacitated for %s s more.\n");
    if (subject->fade_until)
        fprintf(out, "Its threat on every list is faded by %s for %s s more.\n", hundredths(subject->fade).text,
                seconds_until(inquiry, subject->fade_until).text);
    if (subject->redirect_until)
        print_redirect(out, inquiry,
                       &(agro_redirect_t){subject->redirect_to, subject->redirect_until, subject->redirect_percent});
    for (size_t i = 0; i < inquiry->redirects.count; i++)
        print_redirect(out, inquiry, &inquiry->redirects.at[i]);
    if (subject->slow_until)
        fprintf(out, "A slow leaves it %s%% of its speed for %s s more.\n",
                hundredths((uint64_t)subject->slow_factor * PERCENT_ALL / MULT_ONE).text,
                seconds_until(inquiry, subject->slow_until).text);
    PRINT_TIMER(out, inquiry, subject->respawn_grace_until,
                "It has just come back to life, and notices nobody for %s s more.\n");
    if (subject->hidden)
        fputs("It is hidden, so nobody notices it.\n", out);
    if (subject->changed_for_fight)
        fputs("It has been changed for this fight, and changes back when it turns home or comes back to life.\n", out);
}

static void print_place(FILE *out, int32_t x, int32_t y, int32_t z)
{
    fprintf(out, "(%s, %s", hundredths((uint64_t)x).text, hundredths((uint64_t)y).text);
    if (z)
        fprintf(out, ", %s", hundredths((uint64_t)z).text);
    fputc(')', out);
}

static void print_walk(FILE *out, const inquiry_t *inquiry)
{
    const agro_entity_t *npc = &inquiry->subject;
    bool is_idle = npc->state == AGRO_STATE_IDLE;
    PRINT_TIMER(out, inquiry, npc->flee_until,
                "It is fleeing for %s s more: it neither attacks nor checks its leash.\n");
    if (npc->has_errand) {
        fputs("The game has sent it to ", out);
        print_place(out, npc->errand_x, npc->errand_y, npc->errand_z);
        fputs(is_idle ? ", which will be its home.\n" : ", and it does not attack on the way.\n", out);
    } else if (is_idle && inquiry->route[0]) {
        fputs("It patrols the route ", out);
        utf8_print_escaped(out, inquiry->route);
        fputs(".\n", out);
    } else if (is_idle && npc->wander_radius) {
        fprintf(out, "It wanders within %s of ", hundredths(npc->wander_radius).text);
        print_place(out, npc->home_x, npc->home_y, npc->home_z);
        fputs(" while a player is near.\n", out);
    }
    if (npc->leg_speed) {
        fputs("It is walking from ", out);
        print_place(out, npc->x, npc->y, npc->z);
        fputs(" straight to ", out);
        print_place(out, npc->leg_x, npc->leg_y, npc->leg_z);
        fprintf(out, ", at %s a second.\n", hundredths(npc->leg_speed).text);
    }
}

static const char *target_cause(const agro_entity_t *npc)
{
    switch (npc->target_reason) {
    case AGRO_REASON_FIRST:
        return npc->targets_nearest ? "was its choice, by rank before distance, when the fight began"
                                    : "was its choice, by rank before threat, when the fight began";
    case AGRO_REASON_LOST:
        return npc->targets_nearest ? "was its choice, by rank before distance, when it lost its last target"
                                    : "was its choice, by rank before threat, when it lost its last target";
    case AGRO_REASON_THREAT:
        return "passed the last target's threat by the switch margin";
    case AGRO_REASON_NEAREST:
        return "attacked from nearer than the last target";
    case AGRO_REASON_TAUNT:
        return "taunted it";
    case AGRO_REASON_FIXATE:
        return "made it fixate";
    case AGRO_REASON_RANK:
        return "had a better rank than the last target";
    default:
        return "was chosen for a reason that this release does not know";
    }
}

static void print_target(FILE *out, const inquiry_t *inquiry)
{
    const agro_entity_t *npc = &inquiry->subject;
    if (!npc->target)
        return;
    fputs("Its target is ", out);
    print_name(out, inquiry, npc->target);
    fprintf(out, ", who %s.\n", target_cause(npc));
    if (!npc->targets_nearest)
        PRINT_TIMER(out, inquiry, npc->review_at, "It next reviews its list in %s s.\n");
    PRINT_TIMER(out, inquiry, npc->gives_up_at, "It can reach nobody on its list, and gives up in %s s.\n");
    if (npc->refuses_damage)
        fputs("Meanwhile their damage is refused.\n", out);
}

static void print_leash(FILE *out, const inquiry_t *inquiry)
{
    const agro_entity_t *npc = &inquiry->subject;
    if (npc->state == AGRO_STATE_IDLE || npc->state == AGRO_STATE_DEAD)
        return;
    if (!npc->leash_radius) {
        fputs("It has no leash.\n", out);
        return;
    }
    double flat = hypot((double)npc->x - npc->home_x, (double)npc->y - npc->home_y);
    uint64_t away = (uint64_t)ceil(hypot(flat, (double)npc->z - npc->home_z));
    uint64_t radius = npc->leash_radius;
    fprintf(out, "It is %s from home, %s %s its leash of %s.\n", hundredths(away).text,
            hundredths(MAX(away, radius) - MIN(away, radius)).text, away <= radius ? "inside" : "outside",
            hundredths(radius).text);
    if (npc->leash_grace_until && npc->state == AGRO_STATE_COMBAT)
        fprintf(out, "Recent fighting lets it go as far as %s for %s s more.\n", hundredths(npc->leash_limit).text,
                seconds_until(inquiry, npc->leash_grace_until).text);
}

static const char *homing_cause(agro_reason_t reason)
{
    switch (reason) {
    case AGRO_REASON_EMPTY:
        return "nobody was left on its list";
    case AGRO_REASON_LEASH:
        return "it went beyond its leash";
    case AGRO_REASON_UNREACHABLE:
        return "it could reach nobody on its list";
    case AGRO_REASON_ORDERED:
        return "the game ordered it to evade";
    case AGRO_REASON_PACK:
        return "its pack did";
    case AGRO_REASON_KITED:
        return "it was kited: hit for all of its patience_limit from where it could not answer";
    default:
        return "of something that this release does not know";
    }
}

static void print_homing(FILE *out, const agro_entity_t *npc)
{
    if (npc->homing_reason)
        fprintf(out, "It last %s because %s.\n", npc->leash_radius ? "turned home" : "gave up a fight",
                homing_cause(npc->homing_reason));
}

static bool is_too_far(const agro_entry_t *entry, uint32_t drop_distance)
{
    return entry->distance > drop_distance;
}

/* The tick in which an entry goes if nothing more happens, or 0 if it stays. `review_at` is its list's. */
static uint64_t lapse_of(const agro_entry_t *entry, uint32_t drop_distance, uint64_t review_at)
{
    return is_too_far(entry, drop_distance) ? review_at : entry->forgotten_at;
}

static void print_link(FILE *out, const inquiry_t *inquiry, const agro_entry_t *entry, uint32_t drop_distance,
                       uint64_t review_at)
{
    if (entry->distance == UINT64_MAX)
        fputs("in another instance", out);
    else
        fprintf(out, "%s away", hundredths(entry->distance).text);
    if (entry->out_of_sight)
        fputs(", behind a wall", out);
    if (entry->no_path)
        fputs(", with no path", out);
    figure_t left = seconds_until(inquiry, lapse_of(entry, drop_distance, review_at));
    figure_t limit = hundredths(drop_distance);
    if (is_too_far(entry, drop_distance))
        fprintf(out, "; lapses in %s s, being beyond %s\n", left.text, limit.text);
    else if (entry->forgotten_at)
        fprintf(out, "; lapses in %s s, or beyond %s\n", left.text, limit.text);
    else
        fprintf(out, "; lapses only beyond %s, since that list has forget_after=0\n", limit.text);
}

static void print_standing(FILE *out, const inquiry_t *inquiry, const agro_entry_t *entry)
{
    fprintf(out, "threat %s", hundredths(entry->threat).text);
    if (entry->stored_threat != entry->threat)
        fprintf(out, " (%s before its fade)", hundredths(entry->stored_threat).text);
    fprintf(out, ", rank %s", agro_rank_name(entry->rank));
    PRINT_TIMER(out, inquiry, entry->fixate_until, ", fixate ends in %s s");
    PRINT_TIMER(out, inquiry, entry->taunt_until, ", taunt ends in %s s");
    PRINT_TIMER(out, inquiry, entry->detaunt_until, ", detaunt ends in %s s");
    PRINT_TIMER(out, inquiry, entry->unreachable_until, ", unreachable for %s s");
    fputs(", ", out);
}

static bool has_enough(const agro_entry_t *entry)
{
    return entry->threat_needed && entry->threat >= entry->threat_needed && !entry->no_path;
}

/* What the dump's `threat_needed` leaves out of account. */
typedef struct {
    const agro_entry_t *target;
    size_t rivals_with_enough;
    bool target_lapses, timer_ends, path_changes; /* by the next review */
} contest_t;

static bool has_timer_ending(const inquiry_t *inquiry, const agro_entry_t *entry)
{
    const acquaintance_t *other = inquiry_other(inquiry, entry->id);
    const uint64_t ends[] = {other ? other->fade_until : 0, entry->fixate_until, entry->taunt_until,
                             entry->detaunt_until, entry->unreachable_until};
    bool ending = false;
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        ending |= ends[i] && ends[i] <= inquiry->subject.review_at;
    return ending;
}

/* A dump's `no_path` is as things stand, but a rank shows what the NPC found when it last asked. */
static bool has_outdated_rank(const inquiry_t *inquiry, const agro_entry_t *entry)
{
    const acquaintance_t *other = inquiry_other(inquiry, entry->id);
    if (entry->rank != AGRO_RANK_SUPPRESSED)
        return entry->no_path && entry->id == inquiry->subject.target;
    /* With rooted_retargets a root suppresses entries too. */
    return inquiry->map[0] && inquiry->subject.speed && !inquiry->subject.root_until && !entry->no_path &&
           !entry->unreachable_until && other && !other->is_spared;
}

static contest_t contest_of(const inquiry_t *inquiry)
{
    const agro_entity_t *npc = &inquiry->subject;
    contest_t contest = {0};
    for (size_t i = 0; i < npc->hates_count; i++) {
        const agro_entry_t *entry = npc->hates[i];
        contest.rivals_with_enough += has_enough(entry);
        contest.timer_ends |= has_timer_ending(inquiry, entry);
        contest.path_changes |= has_outdated_rank(inquiry, entry);
        if (entry->id == npc->target) {
            contest.target = entry;
            contest.target_lapses = lapse_of(entry, npc->drop_distance, npc->review_at) == npc->review_at;
        }
    }
    return contest;
}

static void print_caveats(FILE *out, const agro_entity_t *npc, const contest_t *contest)
{
    if (!contest->target || npc->hates_count < 2)
        return;
    if (contest->target_lapses)
        fputs("As things stand the next review drops the target, and the best of the rest then needs no margin.\n",
              out);
    if (contest->timer_ends)
        fputs("A fade or a rank on this list ends by the next review, which may change who takes over.\n", out);
    if (contest->path_changes)
        fputs("A path has opened or closed since it last asked, which may change who takes over.\n", out);
    if (contest->rivals_with_enough && npc->hates_count > 2)
        fputs("Of the rivals who have enough at the review, the highest takes over.\n", out);
}

/* A fade larger than the stored threat swallows the first of any gain, and only its bearer's dump shows how much. */
static void print_shortfall(FILE *out, const inquiry_t *inquiry, const agro_entry_t *entry)
{
    const acquaintance_t *other = inquiry_other(inquiry, entry->id);
    uint64_t swallowed = other && other->fade > entry->stored_threat ? other->fade - entry->stored_threat : 0;
    fprintf(out, "needs %s%s more threat (%s in all%s, %s reach) to take over",
            other || entry->threat ? "" : "at least ",
            hundredths(entry->threat_needed - entry->threat + swallowed).text, hundredths(entry->threat_needed).text,
            swallowed ? " after its fade" : "", entry->distance <= inquiry->subject.reach ? "within" : "out of");
}

static void print_prospect(FILE *out, const inquiry_t *inquiry, const agro_entry_t *entry, const contest_t *contest)
{
    const agro_entity_t *npc = &inquiry->subject;
    const agro_entry_t *target = contest->target;
    bool certain =
        contest->rivals_with_enough == 1 && !contest->timer_ends && !contest->target_lapses && !contest->path_changes;
    if (entry == target)
        fputs("is the target", out);
    else if (entry->no_path && (target->no_path || target->rank == AGRO_RANK_SUPPRESSED))
        fputs("counts only while nobody can be fought, since there is no path to it", out);
    else if (entry->no_path)
        fputs("cannot take over while there is no path to it", out);
    else if (has_enough(entry))
        fprintf(out, "has the %s threat needed to %s", hundredths(entry->threat_needed).text,
                certain ? "take over at the next review" : "pass the target");
    else if (entry->threat_needed)
        print_shortfall(out, inquiry, entry);
    else if (entry->rank < target->rank)
        fputs("outranks the target", out);
    else if (entry->rank > target->rank)
        fputs("cannot take over while the target outranks it", out);
    else if (entry->rank < AGRO_RANK_NORMAL)
        fputs("cannot take over, since the newest of its rank wins", out);
    else if (npc->impatient)
        fputs("cannot take over while the NPC is impatient", out);
    else if (npc->targets_nearest)
        fprintf(out, "takes over by attacking from nearer than %s",
                target->distance == UINT64_MAX ? "the target" : hundredths(target->distance).text);
    else if (lapse_of(entry, npc->drop_distance, npc->review_at) == npc->review_at)
        fputs("cannot take over, since the next review drops it first", out);
    else
        fputs("cannot take over, since no threat would be enough at the next review", out);
}

static void print_rest(FILE *out, size_t count, size_t shown)
{
    if (count > shown)
        fprintf(out, "  and %zu more\n", count - shown);
}

static void print_own_list(FILE *out, const inquiry_t *inquiry, size_t rows_max)
{
    const agro_entity_t *subject = &inquiry->subject;
    const contest_t contest = contest_of(inquiry);
    if (subject->hates_count)
        fputs("\nIts own list keeps it in combat. By threat:\n", out);
    size_t shown = 0;
    for (size_t i = 0; i < subject->hates_count; i++) {
        const agro_entry_t *entry = subject->hates[i];
        if (i >= rows_max && entry != contest.target)
            continue;
        shown++;
        fprintf(out, "  %zu. ", i + 1);
        print_name(out, inquiry, entry->id);
        if (contest.target) {
            fputc(' ', out);
            print_prospect(out, inquiry, entry, &contest);
        }
        fputs(contest.target ? "\n     " : ": ", out);
        print_standing(out, inquiry, entry);
        print_link(out, inquiry, entry, subject->drop_distance, subject->review_at);
    }
    print_rest(out, subject->hates_count, shown);
    print_caveats(out, subject, &contest);
}

typedef struct {
    uint64_t id;
    uint64_t lapse; /* UINT64_MAX for never, and 0 if it is not known */
} holder_t;

static int longest_first(const void *first, const void *second)
{
    const holder_t *a = first;
    const holder_t *b = second;
    RETURN_IF_DIFFERENT(b->lapse, a->lapse);
    RETURN_IF_DIFFERENT(a->id, b->id);
    return 0;
}

/* Free it. */
static holder_t *sorted_holders(const inquiry_t *inquiry)
{
    const agro_entity_t *subject = &inquiry->subject;
    holder_t *holders = must_calloc(subject->hated_by_count, sizeof *holders);
    for (size_t i = 0; i < subject->hated_by_count; i++) {
        const acquaintance_t *other = inquiry_other(inquiry, subject->hated_by[i]);
        holders[i].id = subject->hated_by[i];
        if (other && other->lists_subject) {
            uint64_t lapse = lapse_of(&other->entry, other->drop_distance, other->review_at);
            holders[i].lapse = lapse ? lapse : UINT64_MAX;
        }
    }
    qsort(holders, subject->hated_by_count, sizeof *holders, longest_first);
    return holders;
}

static void print_haters(FILE *out, const inquiry_t *inquiry, size_t rows_max)
{
    const agro_entity_t *subject = &inquiry->subject;
    if (!subject->hated_by_count)
        return;
    holder_t *holders = sorted_holders(inquiry);
    fputs("\nThese hold it in combat, by having it on their lists:\n", out);
    for (size_t i = 0; i < MIN(subject->hated_by_count, rows_max); i++) {
        const acquaintance_t *other = inquiry_other(inquiry, holders[i].id);
        fputs("  ", out);
        print_name(out, inquiry, holders[i].id);
        if (!other || !other->lists_subject) {
            fputc('\n', out);
            continue;
        }
        fprintf(out, "%s has it in place %zu of %zu\n     ", other->targets_subject ? " targets it, and" : "",
                other->place, other->list_count);
        print_standing(out, inquiry, &other->entry);
        print_link(out, inquiry, &other->entry, other->drop_distance, other->review_at);
    }
    print_rest(out, subject->hated_by_count, rows_max);
    free(holders);
}

/* Says nothing unless it knows every link, or one that time does not end. */
static void print_outlook(FILE *out, const inquiry_t *inquiry)
{
    const agro_entity_t *subject = &inquiry->subject;
    bool knows_all = true;
    bool endless = false;
    uint64_t last = 0;
    for (size_t i = 0; i < subject->hates_count; i++) {
        uint64_t lapse = lapse_of(subject->hates[i], subject->drop_distance, subject->review_at);
        endless |= !lapse;
        last = MAX(last, lapse);
    }
    for (size_t i = 0; i < subject->hated_by_count; i++) {
        const acquaintance_t *other = inquiry_other(inquiry, subject->hated_by[i]);
        knows_all &= other != NULL;
        uint64_t lapse = other ? lapse_of(&other->entry, other->drop_distance, other->review_at) : 0;
        endless |= other && !lapse;
        last = MAX(last, lapse);
    }
    if (endless)
        fputs("\nTime alone does not end this: a list with forget_after=0 forgets nobody.\n", out);
    else if (knows_all)
        PRINT_TIMER(out, inquiry, last, "\nUnless an act or a swing renews them, all these links lapse within %s s.\n");
}

void explain(FILE *out, const inquiry_t *inquiry, size_t rows_max)
{
    print_state(out, inquiry);
    print_effects(out, inquiry);
    if (!inquiry->subject.player) {
        print_target(out, inquiry);
        temper_print_patience(out, inquiry);
        temper_print_cast(out, inquiry);
        print_walk(out, inquiry);
        print_leash(out, inquiry);
        print_homing(out, &inquiry->subject);
        temper_print_abilities(out, inquiry);
    }
    /* Of a player one asks who holds it, and of an NPC whom it fights. */
    (inquiry->subject.player ? print_haters : print_own_list)(out, inquiry, rows_max);
    (inquiry->subject.player ? print_own_list : print_haters)(out, inquiry, rows_max);
    print_outlook(out, inquiry);
}
