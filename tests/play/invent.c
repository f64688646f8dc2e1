#include "tests/play/invent.h"

#include "common/base/random.h"
#include "tests/play/pattern.h"

#include <inttypes.h>
#include <string.h>

enum { NPC_TEMPLATES = 8, PLAYER_TEMPLATES = 3, SITES_MAX = 4, SITE_SPACING = 45, ROUTES = 3, LULL_TICKS = 60 };
enum { ABILITIES = 13 }; /* a prime, so that any stride meets each once */

/* Choices are words parted by "|". Repeats make one likelier; an empty one leaves a setting at its default. */
typedef struct {
    const char *key, *core, *more; /* `more` joins `core` when every rule is in play */
} setting_choice_t;

/* No reach is above a drop_distance, and every timer is short, so that a play can run to its end. */
static const setting_choice_t npc_settings[] = {
    {"max_hp", "60|300|2000|2000|9007199254740991", ""},
    {"regen_percent", "||0.1|20", ""},
    {"respawn_after", "|0.1|1|2", ""},
    {"speed", "|0|0.05|8|15|40|1000", ""},
    {"reach", "||0|10", ""},
    {"swing_damage", "|3|10|45", ""},
    {"swing_every", "0|0.3|1", ""},
    {"movement", "|||host", ""},
    {"faction", "||beasts|town", ""},
    {"hostile_to", "||players,town|monsters,beasts", ""},
    {"aggro_radius", "||6|15|40", ""},
    {"melee_threat", "||0|0.333|1000", ""},
    {"spell_threat", "|1.5", ""},
    {"periodic_threat", "|0.5", ""},
    {"threat_mult", "||2", ""},
    {"heal_threat", "|0.5|1000", ""},
    {"heal_split", "|true", ""},
    {"overheal_counts", "|true", ""},
    {"targeting", "|||nearest", ""},
    {"retarget_every", "|0.1|0.5", ""},
    {"switch_percent", "|0|50", ""},
    {"switch_percent_ranged", "|30", ""},
    {"decay_after", "|0|1", ""},
    {"decay_percent", "|0|33.33|100", ""},
    {"forget_after", "0|1.5|3|4|4|4", ""},
    {"drop_distance", "||15|40", ""},
    {"list_limit", "||2|3|6", ""},
    {"leash_radius", "|8|20|35", ""},
    {"homing", "|immune|reengage|vulnerable", "|none"},
    {"homing_timeout", "0.1|1|3", ""},
    {"level", "|5", ""},
    {"leash_grace", "", "|1|3"},
    {"leash_limit", "", "||70"},
    {"unreachable_after", "", "|0|1"},
    {"help_radius", "", "|10|50"},
    {"aggro_per_level", "", "|2"},
    {"health", "", "||||host"},
    {"confirm_aggro", "", "||||true"},
    {"taunt_immune", "", "||||true"},
    {"pack_leader", "", "|true"},
    {"arrive_radius", "", "||0|12"},
    {"confirm_often", "", "|true"},
    {"confirm_help", "", "|||true"},
    {"patience", "", "|0|0.1|0.3|0.3|1"},
    {"patience_limit", "", "|||0|0.2|0.6"},
    {"impatient_speed", "", "||0.5|3"},
    {"last_stand", "", "|true|false"},
    {"unreachable_immune", "", "|true|false"},
    {"rooted_retargets", "", "|true|false"},
    {"spares_incapacitated", "", "|true|false"},
    {"incapacitated_heal_threat", "", "|true|false"},
    {"respawn_grace", "", "|0|0.5"},
    {"help_repeats", "", "|true|false"},
    {"alarm_on_death", "", "|true|false"},
    {"leash_grace_from", "", "|damage|fighting"},
    {"periodic_lists", "", "|true|false"},
    {"credit_for", "", "|anyone|players"},
    {"pulse_radius", "", "||8|30"},
    {"abilities", "", "|$a|$a"},
};

static const setting_choice_t player_settings[] = {
    {"base", "player", ""},
    {"max_hp", "|600|3000", ""},
    {"regen_percent", "|5", ""},
    {"threat_mult", "||3", ""},
    {"forget_after", "|1|2", ""},
    {"drop_distance", "||20", ""},
    {"list_limit", "||2|4", ""},
    {"heal_split", "|true", ""},
    {"health", "", "|||host"},
    {"lists_victims", "", "|true|false"},
    {"periodic_lists", "", "|true|false"},
};

/* The abilities take the picks in turn. */
static const char *const picks[] = {"target", "weakest_ally", "self",    "second",
                                    "random", "random_other", "nearest", "farthest"};

static const setting_choice_t ability_settings[] = {
    {"first", "||0.3|0..1|0.5..2", ""},
    {"every", "|0.1|0.7|1|0..0.4|1..2", ""},
    {"range", "|||4|10|10", ""},
    {"below_hp", "||||50|95", ""},
    {"cast_time", "||0.1|0.4|0.4|1.5", ""},
    {"damage", "||7|40", ""},
    {"heal", "|25", ""},
    {"become", "||||$t", ""},
    {"wipe_threat", "||||true", ""},
};

/* With the ground in play, these take the place of the rows above that have their keys. */
static const setting_choice_t ground_settings[] = {
    {"speed", "||0|3|8|8|15|40|1000", ""},
    {"swing_damage", "3|3|10|45", ""},
    {"aggro_radius", "|6|15|40", ""},
    {"leash_radius", "|8|20|35|35", ""},
    {"homing_timeout", "0.1|1|3|5", ""},
    {"movement", "||||||host", ""},
    {"flies", "|||||true", ""},
    {"path_limit", "|||6|15", ""},
    {"walk_speed", "||0|6|30", ""},
    {"wander_radius", "||3|7", ""},
    {"wander_every", "0.1|0.5|2", ""},
    {"route", "|||||route0|route1|route2", ""},
    {"flee_below", "|||50|95", ""},
    {"flee_for", "0|0.5|2", ""},
};

static const setting_choice_t route_points = {"points", "$@[ wait=0.3]{|, $@|, $@ wait=1, $@|, $@, $@, $@}", ""};

#define SECONDS PATTERN_SECONDS
#define AMOUNT "{0|1|5|10|10|20|20|35|35|80|80|250|$x}"
#define MULT "{0|0.001|0.5|1.337|3|1000}"

typedef struct {
    unsigned weight;
    bool core;
    const char *pattern; /* ";" parts the commands of one tick */
} move_t;

#define SPAWN_REST " $t $@[ z={2|-6.5}][ max_hp={1|500}][ hp={1|40|9999}][ level={1|3|9}]< owner=$o>< pack={1|1|2}>$w"

/* A command or an option that none of these gives is played by the pattern that its row in the table implies. */
static const move_t written_moves[] = {
    {160, true, "damage $p $n " AMOUNT "[ kind={ranged|spell|periodic|periodic}][ threat_mult=" MULT "]"},
    {50, true, "damage $o $o " AMOUNT "[ kind=periodic][ threat_bonus={5|-40|0.01|$x}]"},
    {8, true, "damage 0 $o " AMOUNT "[ kind=periodic]"},
    {50, true, "heal {$p|$p|$p|$o|0} {$p|$p|$o} " AMOUNT "[ threat_mult=" MULT "]"},
    {15, true, "assist $o $o " AMOUNT},
    {45, true, "move $p $@[ z={0|0|4}]"},
    {15, true, "move $n $@"},
    {6, true, "move $i {-70|0|30.01|95|160} {-40|0|25}"},
    {1, true, "move $i {-10000000|10000000} {-10000000|10000000}[ z={-10000000|10000000}]"},
    {45, true, "revive $o[ hp={1|50|99999}]"},
    {4, true, "sanctuary $o " SECONDS},
    {3, true, "sanctuary $o 0"},
    {5, true, "vanish $o"},
    {8, true, "cooldown $p {0|1|2|3|4|5|6|7|8|18446744073709551615} " SECONDS},
    {12, true,
     "update $o[ hp={1|70|99999}][ max_hp={30|900}][ threat_mult=" MULT "][ level={0|7}][ speed={0|4|30}]"
     "[ faction={players|monsters|town|rebels}]< hidden={true|false}>< owner={$o|0}>"},
    {3, true, "despawn $o"},
    {22, true, "spawn $o" SPAWN_REST},
    {5, true, "despawn $o;spawn $=" SPAWN_REST},
    {1, true, "despawn $o;spawn $= $t $@;despawn $=[;spawn $= $t $@]"},
    {4, true,
     "{damage $o $o -1|heal $o $o 9007199254740992|assist 0 $o 1|damage $o $o 1 threat_mult=1001|update $o hp=0|"
     "move $o 10000001 0|sanctuary $o -1|spawn 9999 dragon 0 0|damage 9998 $o 1|despawn 9997|revive $o hp=0}"},
    {5, false, "update $o template={$t|$t|$t|npc0|player0}"},
    {4, false, "update {$p|$p|$o} client={client0|client1}"},
    {8, false, "fade $o {1|30|500|$x} " SECONDS},
    {8, false, "redirect $p $o {0|33.33|75|100} " SECONDS},
    {4, false, "immune $o " SECONDS},
    {15, false, "threat $o $n {0|15.5|300|-20|-$x|$x}"},
    {8, false, "scale_threat {$p|all} $n " MULT},
    {8, false, "join $n $o"},
    {4, false, "evade $n"},
    {18, false, "taunt {$p|$p|$o} $n " SECONDS},
    {7, false, "fixate {$p|$o} $n " SECONDS},
    {8, false, "detaunt $p $n " SECONDS},
    {12, false, "unreachable $p $n " SECONDS},
    {14, false, "control $o {stun|root|incapacitate} " SECONDS},
    {10, false, "reassign $n $t $@[ z={2|-6.5}][ max_hp={1|500}][ level={1|3|9}][ pack={1|1|2}]$w"},
    {2, false, "reassign $n $t $@[ instance={0|1}][ wander_radius={0|2|9}][ route={none|route0}]"},
    {4, false, "retire $n[;spawn $= $t $@$w]"},
    {3, false, "kill $o[ killer=$o]"},
    {2, false, "move $o $@ instance={0|1|18446744073709551615}"},
    {6, false, "move $o $@$w"},
    {8, false, "heal $p {$p|$o} " AMOUNT " kind=periodic"},
    {5, false, "forget {$p|$o} $n"},
    {8, false, "slow {$n|$n|$o} {0|0.001|0.5|0.5|3|1000} " SECONDS},
    {24, false, "{interrupt $n|interrupt $n|interrupt $o|control $n stun 0.1|sanctuary $n 0.1|vanish $n}"},
    {6, false, "control $n {stun|root|root|incapacitate} " SECONDS " stack={true|true|false}"},
    {14, false, "redirect {$p|$p|$o} {$o|$o|$o|$o|0} {0|33.33|75|100} " SECONDS " stack={true|true|true|false}"},
    {2, false, "redirect $p $o 50 2 stack=true;despawn $=;spawn $= $t $@$w"},
    {8, false,
     "update $o lasts={fight|fight|fight|life}[ template=$t][ hp=70][ max_hp={30|900}][ threat_mult=3][ level=7]"
     "[ speed={0|30}][ faction={monsters|rebels}][ hidden={true|false}]"},
    {2, false, "{taunt 0 $n 1|redirect $p $o 101 1|evade $p|scale_threat all $n -1|update $o owner=9996}"},
};

static const move_t ground_moves[] = {
    {40, false, "goto $n $@"},
    {12, false, "flee $n {0|0.3|1|2}"},
    {12, false, "evade $n"},
    {6, false, "despawn $n;spawn $= $t $@$w {wander_radius={0|2|9}|route={none|route0|route1|route2}}"},
};

enum { IMPLIED_WEIGHT = 8, MOVES_MAX = COUNT_OF(written_moves) + COUNT_OF(ground_moves) + OP_COUNT };

typedef struct {
    play_script_t *script;
    random_t random;
    bool core;
    unsigned sites, per_site; /* at each site, even places hold NPCs and odd ones players */
    unsigned site, place;     /* of the entity last named */
    unsigned maps[SITES_MAX]; /* with maps, each site is an instance, and this is the last map that it was given */
    char *implied[OP_COUNT];  /* each command's pattern_of */
    move_t moves[MOVES_MAX];  /* as weighed for this play */
    unsigned move_count, weight_sum;
    char text[4 * PLAY_LINE_BYTES];
} inventor_t;

static unsigned below(inventor_t *inventor, unsigned bound)
{
    return random_below(&inventor->random, bound);
}

#define APPEND(inventor, ...)                                                                                          \
    snprintf((inventor)->text + strlen((inventor)->text), sizeof(inventor)->text - strlen((inventor)->text),           \
             __VA_ARGS__)

/* The first of `stops` from `at` on that is outside all brackets, or the end. */
static const char *find_outside(const char *at, const char *stops)
{
    for (int depth = 0; *at && (depth || !strchr(stops, *at)); at++)
        depth += (strchr("{[<", *at) != NULL) - (strchr("}]>", *at) != NULL);
    return at;
}

static const char *choose(inventor_t *inventor, const char *choices)
{
    const char *chosen = choices;
    unsigned seen = 1;
    for (const char *at = find_outside(choices, "|}"); *at == '|'; at = find_outside(at + 1, "|}"))
        if (below(inventor, ++seen) == 0)
            chosen = at + 1;
    return chosen;
}

static void append_entity(inventor_t *inventor, char sort)
{
    if (sort == 'i' || (sort != '=' && below(inventor, 25) == 0))
        inventor->site = below(inventor, inventor->sites);
    if (sort != '=')
        inventor->place = below(inventor, inventor->per_site);
    if (sort == 'n' || sort == 'p')
        inventor->place = (inventor->place & ~1U) + (sort == 'p');
    /* Ids at both ends of the range show a comparison that is signed or cut short. */
    uint64_t id = 1 + inventor->site * PLAY_CROWD_MAX + inventor->place;
    APPEND(inventor, "%" PRIu64, inventor->place % 7 == 3 ? -id : id);
}

static void append_abilities(inventor_t *inventor)
{
    static const unsigned counts[] = {1, 2, 2, 3, 4, 8};
    unsigned first = below(inventor, ABILITIES), stride = 1 + below(inventor, ABILITIES - 1);
    for (unsigned i = 0, count = counts[below(inventor, COUNT_OF(counts))]; i < count; i++)
        APPEND(inventor, "%sability%u", i ? "," : "", (first + i * stride) % ABILITIES);
}

static void append_symbol(inventor_t *inventor, char symbol)
{
    if (symbol == 'a') {
        append_abilities(inventor);
    } else if (symbol == 't' && inventor->place % 2) {
        APPEND(inventor, "player%u", below(inventor, PLAYER_TEMPLATES));
    } else if (symbol == 't') {
        APPEND(inventor, "npc%u", below(inventor, NPC_TEMPLATES));
    } else if (symbol == '@' && inventor->script->has_maps) {
        /* Whole units are often on a cell's edge or corner. Most places are tried again until they are on a floor. */
        const play_grid_t *grid = &inventor->script->grids[inventor->maps[inventor->site]];
        unsigned x, y, side = GRID_CELL / 100;
        do {
            x = below(inventor, GRID_SIZE * side + 1);
            y = below(inventor, GRID_SIZE * side + 1);
        } while (play_grid_is_barred(grid, (int)(x / side), (int)(y / side), false) && below(inventor, 4));
        APPEND(inventor, "%u%s", x, below(inventor, 2) ? "" : ".5");
        APPEND(inventor, " %u%s", y, below(inventor, 2) ? "" : ".37");
    } else if (symbol == 'w' && inventor->script->has_maps) {
        APPEND(inventor, " instance=%u", inventor->site);
    } else if (symbol == '@') {
        /* Whole units make ties in distance. */
        int x = (int)(inventor->site * SITE_SPACING + below(inventor, 25)) - 12;
        int y = (int)below(inventor, 25) - 12;
        APPEND(inventor, "%d %d%s", x, y, below(inventor, 4) ? "" : ".37");
    } else if (symbol == 'w') {
        if (!inventor->core)
            APPEND(inventor, " instance=%d", inventor->site == 2);
    } else if (symbol == 'x') {
        APPEND(inventor, "%s", below(inventor, 4) ? "700" : "9007199254740991");
    } else {
        append_entity(inventor, symbol);
    }
}

/* Up to the end of the choice or bracket that `at` is in. */
static void expand(inventor_t *inventor, const char *at)
{
    for (; *at && !strchr("|}]>", *at); at++) {
        if (*at == '$') {
            append_symbol(inventor, *++at);
        } else if (*at == '{') {
            expand(inventor, choose(inventor, at + 1));
            at = find_outside(at + 1, "}");
        } else if (*at == '[' || *at == '<') {
            if (below(inventor, 4) == 0 && (*at == '[' || !inventor->core))
                expand(inventor, at + 1);
            at = find_outside(at + 1, "]>");
        } else {
            APPEND(inventor, "%c", *at);
        }
    }
}

static void add_setting(inventor_t *inventor, const char *section, const setting_choice_t *choice)
{
    char choices[PLAY_LINE_BYTES];
    snprintf(choices, sizeof choices, "{%s%s}", choice->core, inventor->core ? "" : choice->more);
    inventor->text[0] = '\0';
    expand(inventor, choices);
    if (!inventor->text[0])
        return;
    play_setting_t *setting = VEC_ADD(&inventor->script->settings);
    snprintf(setting->section, sizeof setting->section, "%s", section);
    snprintf(setting->pair, sizeof setting->pair, "%.26s=%.100s", choice->key, inventor->text);
}

static void add_world(inventor_t *inventor)
{
    char capacities[32];
    snprintf(capacities, sizeof capacities, "||||%u", inventor->sites * inventor->per_site - 1);
    add_setting(inventor, "world", &(setting_choice_t){"tick", PLAY_TICK, ""});
    add_setting(inventor, "world", &(setting_choice_t){"notice_every", "|0.1|0.5", ""});
    add_setting(inventor, "world", &(setting_choice_t){"capacity", capacities, ""});
    add_setting(inventor, "world", &(setting_choice_t){"preset", "", "|plain|fair|fair"});
    add_setting(inventor, "world", &(setting_choice_t){"corrections", "", "||||false"});
    add_setting(inventor, "world", &(setting_choice_t){"seed", "", "|1|4294967295"});
    if (!inventor->script->has_maps)
        return;
    add_setting(inventor, "world", &(setting_choice_t){"wake_radius", "|6|12", ""});
    for (unsigned map = 0; map < PLAY_MAPS; map++)
        play_grid_invent(&inventor->script->grids[map], &inventor->random);
    for (unsigned route = 0; route < ROUTES; route++) {
        char section[32];
        snprintf(section, sizeof section, "route.route%u", route);
        add_setting(inventor, section, &route_points);
    }
}

static void add_abilities(inventor_t *inventor)
{
    for (unsigned number = 0; !inventor->core && number < ABILITIES; number++) {
        char section[32];
        snprintf(section, sizeof section, "ability.ability%u", number);
        add_setting(inventor, section, &(setting_choice_t){"pick", picks[number % COUNT_OF(picks)], ""});
        for (size_t i = 0; i < COUNT_OF(ability_settings); i++)
            add_setting(inventor, section, &ability_settings[i]);
    }
}

static bool is_ground_setting(const char *key)
{
    for (size_t i = 0; i < COUNT_OF(ground_settings); i++)
        if (strcmp(ground_settings[i].key, key) == 0)
            return true;
    return false;
}

static void add_templates(inventor_t *inventor, const char *sort, unsigned templates, const setting_choice_t *choices,
                          size_t count)
{
    for (unsigned number = 0; number < templates; number++) {
        char section[32];
        snprintf(section, sizeof section, "template.%s%u", sort, number);
        bool walks = inventor->script->has_maps && choices == npc_settings;
        for (size_t i = 0; i < count; i++)
            if (!walks || !is_ground_setting(choices[i].key))
                add_setting(inventor, section, &choices[i]);
        for (size_t i = 0; walks && i < COUNT_OF(ground_settings); i++)
            add_setting(inventor, section, &ground_settings[i]);
    }
}

static void add_commands(inventor_t *inventor, tick_t tick, const char *pattern)
{
    inventor->text[0] = '\0';
    expand(inventor, pattern);
    char *rest = inventor->text;
    while (rest)
        play_script_add(inventor->script, tick, "%s", strsep(&rest, ";"));
}

static void add_site(inventor_t *inventor, tick_t tick, unsigned site)
{
    for (unsigned place = 0; place < inventor->per_site; place++) {
        inventor->site = site;
        inventor->place = place;
        add_commands(inventor, tick, "spawn $= $t $@[ level={1|3|9}]< pack=1>$w");
    }
}

static void add_opening(inventor_t *inventor, tick_t tick, unsigned site, unsigned map)
{
    inventor->maps[site] = map;
    play_script_add(inventor->script, tick, "open %u map%u %d", site, map, SITES_MAX * PLAY_CROWD_MAX + 1);
}

/* One site starts afresh, with another map or with none. */
static void add_reopening(inventor_t *inventor, tick_t tick)
{
    unsigned site = 1 + below(inventor, inventor->sites - 1), map = below(inventor, PLAY_MAPS + 1);
    play_script_add(inventor->script, tick, "clear instance=%u", site);
    if (map < PLAY_MAPS)
        add_opening(inventor, tick, site, map);
    add_site(inventor, tick, site);
}

static void add_everyone(inventor_t *inventor, tick_t tick)
{
    for (unsigned site = 0; site < inventor->sites; site++)
        add_site(inventor, tick, site);
    for (unsigned i = 0; !inventor->core && i < inventor->sites * inventor->per_site / 5; i++)
        add_commands(inventor, tick, "update $i owner=$o");
}

/* Each play does without some moves and overdoes others, which reaches states that an even mix would keep undoing. */
static void add_move(inventor_t *inventor, move_t move)
{
    static const unsigned factors[] = {0, 1, 1, 1, 1, 3};
    unsigned factor = move.weight > 20 ? 1 : factors[below(inventor, COUNT_OF(factors))];
    move.weight = move.core || !inventor->core ? move.weight * factor : 0;
    inventor->moves[inventor->move_count++] = move;
    inventor->weight_sum += move.weight;
}

static bool is_written(const command_spec_t *command, const argument_t *option)
{
    for (size_t i = 0; i < COUNT_OF(written_moves); i++)
        if (pattern_gives(written_moves[i].pattern, command, option))
            return true;
    return false;
}

static void add_moves(inventor_t *inventor)
{
    for (size_t i = 0; i < COUNT_OF(written_moves); i++)
        add_move(inventor, written_moves[i]);
    for (size_t i = 0; inventor->script->has_maps && i < COUNT_OF(ground_moves); i++)
        add_move(inventor, ground_moves[i]);
    for (unsigned op = OP_NONE + 1; op < OP_COUNT; op++) {
        const command_spec_t *command = command_spec(op);
        inventor->implied[op] = pattern_of(command);
        bool is_covered = is_written(command, NULL);
        for (const argument_t *option = &command->arguments[command->positional]; option->name; option++)
            is_covered &= is_written(command, option);
        /* A `clear` empties the stage, so add_tick keeps it rare and brings everyone back. */
        if (!is_covered && op != OP_CLEAR)
            add_move(inventor, (move_t){IMPLIED_WEIGHT, false, inventor->implied[op]});
    }
}

static void add_tick(inventor_t *inventor, tick_t tick, unsigned commands)
{
    if (inventor->script->has_maps && below(inventor, 60) == 0)
        add_reopening(inventor, tick);
    for (unsigned i = 0; i < commands; i++) {
        const move_t *move = inventor->moves;
        for (unsigned left = below(inventor, inventor->weight_sum); left >= move->weight; move++)
            left -= move->weight;
        inventor->site = below(inventor, inventor->sites);
        add_commands(inventor, tick, move->pattern);
        if (!inventor->core && below(inventor, 1500) == 0) {
            add_commands(inventor, tick, inventor->implied[OP_CLEAR]);
            add_everyone(inventor, tick);
        }
    }
}

void play_invent(play_script_t *script, uint64_t seed, play_kind_t kind, tick_t input_ticks, unsigned crowd)
{
    static const unsigned crowds[] = {4, 6, 10, 10, 14, 40};
    bool core = kind == PLAY_CORE;
    *script = (play_script_t){
        .has_maps = kind == PLAY_GROUND, .lull_at = input_ticks, .closing_at = input_ticks + LULL_TICKS};
    inventor_t inventor = {.script = script, .random = {random_mix(seed) + core}, .core = core};
    inventor.sites = script->has_maps ? SITES_MAX : 1 + below(&inventor, SITES_MAX);
    inventor.per_site = crowds[below(&inventor, COUNT_OF(crowds))];
    if (crowd)
        inventor.per_site = crowd + crowd % 2;
    add_world(&inventor);
    add_abilities(&inventor);
    add_templates(&inventor, "npc", NPC_TEMPLATES, npc_settings, COUNT_OF(npc_settings));
    add_templates(&inventor, "player", PLAYER_TEMPLATES, player_settings, COUNT_OF(player_settings));
    add_moves(&inventor);
    for (unsigned map = 1; script->has_maps && map < PLAY_MAPS; map++)
        add_opening(&inventor, 0, map, map);
    add_everyone(&inventor, 0);
    unsigned pace = 0;
    for (tick_t tick = 0; tick < input_ticks; tick++) {
        if (tick % 20 == 0)
            pace = 2 + inventor.sites * inventor.per_site * below(&inventor, 4) / (script->has_maps ? 9 : 3);
        add_tick(&inventor, tick, below(&inventor, pace));
    }
    for (unsigned op = 0; op < OP_COUNT; op++)
        free(inventor.implied[op]);
}
