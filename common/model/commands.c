#include "common/model/commands.h"

#include "common/model/settings.h"

static const char *const kinds[] = {"melee", "ranged", "spell", "periodic", NULL};
static const char *const controls[] = {"stun", "root", "incapacitate", NULL};

static const value_spec_t entity = {.type = VALUE_ENTITY};
static const value_spec_t entity_or_none = {.type = VALUE_ENTITY_OR_NONE};
static const value_spec_t entity_or_all = {.type = VALUE_ENTITY_OR_ALL};
static const value_spec_t key = {.type = VALUE_KEY};
static const value_spec_t position = {VALUE_NUMBER, 2, -POSITION_MAX, POSITION_MAX, NULL};
static const value_spec_t speed = {VALUE_NUMBER, 2, 0, POSITION_MAX, NULL};
static const value_spec_t health = {VALUE_NUMBER, 0, 1, AMOUNT_MAX, NULL};
static const value_spec_t amount = {VALUE_NUMBER, 0, 0, AMOUNT_MAX, NULL};
static const value_spec_t level = {VALUE_NUMBER, 0, 0, LEVEL_MAX, NULL};
static const value_spec_t seconds = {VALUE_NUMBER, 6, 0, DURATION_MAX_US, NULL};
static const value_spec_t multiplier = {VALUE_NUMBER, 3, 0, MULT_MAX, NULL};
static const value_spec_t percent = {VALUE_NUMBER, 2, 0, PERCENT_ALL, NULL};
static const value_spec_t threat = {VALUE_NUMBER, 2, 0, AMOUNT_MAX * 100, NULL};
static const value_spec_t signed_threat = {VALUE_NUMBER, 2, -AMOUNT_MAX * 100, AMOUNT_MAX * 100, NULL};
static const value_spec_t kind = {VALUE_CHOICE, 0, 0, DAMAGE_PERIODIC, kinds};
static const value_spec_t control = {VALUE_CHOICE, 0, 0, CONTROL_INCAPACITATE, controls};
static const value_spec_t flag = {VALUE_FLAG, 0, 0, 1, NULL};
static const value_spec_t name = {VALUE_NAME, 0, 0, TEMPLATES_MAX, NULL};
static const value_spec_t scope = {VALUE_SCOPE, 0, 0, SCOPE_INSTANCE, NULL};

/* clang-format off */
#define ID {"id", FIELD_ID, &entity}
#define NPC {"npc", FIELD_ID, &entity}
#define TARGET {"target", FIELD_ID, &entity}
#define SOURCE {"source", FIELD_OTHER, &entity}
#define ANY_SOURCE {"source", FIELD_OTHER, &entity_or_none}
#define X_Y {"x", FIELD_X, &position}, {"y", FIELD_Y, &position}
#define Z {"z", OPTION_Z, &position}
#define SECONDS {"seconds", OPTION_DURATION, &seconds}
#define HP {"hp", OPTION_HP, &health}
#define MAX_HP {"max_hp", OPTION_MAX_HP, &health}
#define LEVEL {"level", OPTION_LEVEL, &level}
#define OWNER {"owner", OPTION_OWNER, &entity_or_none}
#define INSTANCE {"instance", OPTION_INSTANCE, &key}
#define TEMPLATE {"template", OPTION_TEMPLATE, &name}
#define THREAT_MULT {"threat_mult", OPTION_THREAT_MULT, &multiplier}

static const command_spec_t specs[OP_COUNT] = {
    [OP_SPAWN] = {"spawn", STAGE_ARRIVE, 4, "bring an entity into the world",
        {ID, TEMPLATE, X_Y, Z, MAX_HP, HP, LEVEL, OWNER, {"pack", OPTION_PACK, &key}, INSTANCE}},
    [OP_MOVE] = {"move", STAGE_ARRIVE, 3, "put an entity somewhere else", {ID, X_Y, Z, INSTANCE}},
    [OP_REVIVE] = {"revive", STAGE_ARRIVE, 1, "bring the dead back to life where they lie", {ID, HP}},
    [OP_SANCTUARY] = {"sanctuary", STAGE_ARRIVE, 2, "leave every fight and stay out for a time", {ID, SECONDS}},
    [OP_COOLDOWN] = {"cooldown", STAGE_ARRIVE, 3, "start a timer that runs only out of combat",
        {ID, {"item", FIELD_AMOUNT, &key}, SECONDS}},
    [OP_UPDATE] = {"update", STAGE_ARRIVE, 1, "change a living entity",
        {ID, HP, MAX_HP, THREAT_MULT, LEVEL, {"speed", OPTION_SPEED, &speed}, {"faction", OPTION_FACTION, &name},
         TEMPLATE, {"hidden", OPTION_HIDDEN, &flag}, OWNER}},
    [OP_FADE] = {"fade", STAGE_ARRIVE, 3, "count that much less on every list for a time",
        {ID, {"amount", FIELD_AMOUNT, &threat}, SECONDS}},
    [OP_REDIRECT] = {"redirect", STAGE_ARRIVE, 4, "pass a share of damage threat to another for a time",
        {ID, {"to", FIELD_OTHER, &entity}, {"percent", FIELD_AMOUNT, &percent}, SECONDS}},
    [OP_IMMUNE] = {"immune", STAGE_ARRIVE, 2, "refuse damage for a time, and keep both lists", {ID, SECONDS}},
    [OP_DAMAGE] = {"damage", STAGE_ACT, 3, "take health and earn threat; source 0 is the environment",
        {ANY_SOURCE, TARGET, {"amount", FIELD_AMOUNT, &amount}, {"kind", OPTION_KIND, &kind}, THREAT_MULT,
         {"threat_bonus", OPTION_THREAT_BONUS, &signed_threat}}},
    [OP_HEAL] = {"heal", STAGE_ACT, 3, "restore health and earn threat from the target's enemies",
        {ANY_SOURCE, TARGET, {"amount", FIELD_AMOUNT, &amount}, THREAT_MULT}},
    [OP_ASSIST] = {"assist", STAGE_ACT, 3, "earn threat as for a heal of that value",
        {SOURCE, TARGET, {"value", FIELD_AMOUNT, &amount}}},
    [OP_VANISH] = {"vanish", STAGE_ACT, 1, "leave every list", {ID}},
    [OP_THREAT] = {"threat", STAGE_ACT, 3, "add flat threat, or take it away",
        {SOURCE, NPC, {"amount", FIELD_AMOUNT, &signed_threat}}},
    [OP_SCALE_THREAT] = {"scale_threat", STAGE_ACT, 3, "multiply one entry, or all",
        {{"source", FIELD_OTHER, &entity_or_all}, NPC, {"factor", FIELD_AMOUNT, &multiplier}}},
    [OP_JOIN] = {"join", STAGE_ACT, 2, "list everyone on another's list", {NPC, {"other", FIELD_OTHER, &entity}}},
    [OP_EVADE] = {"evade", STAGE_ACT, 1, "send an NPC home", {NPC}},
    [OP_TAUNT] = {"taunt", STAGE_ACT, 3, "match the top threat and be the target for a time", {SOURCE, NPC, SECONDS}},
    [OP_FIXATE] = {"fixate", STAGE_ACT, 3, "be the target for a time, even against taunts", {SOURCE, NPC, SECONDS}},
    [OP_DETAUNT] = {"detaunt", STAGE_ACT, 3, "be chosen after the others for a time", {SOURCE, NPC, SECONDS}},
    [OP_UNREACHABLE] = {"unreachable", STAGE_ACT, 3, "say that the NPC has no path to the source",
        {SOURCE, NPC, SECONDS}},
    [OP_CONTROL] = {"control", STAGE_ACT, 3, "stop an entity from moving or swinging for a time",
        {ID, {"control", FIELD_AMOUNT, &control}, SECONDS}},
    [OP_KILL] = {"kill", STAGE_ACT, 1, "kill any living entity", {ID, {"killer", FIELD_OTHER, &entity_or_none}}},
    [OP_DESPAWN] = {"despawn", STAGE_LEAVE, 1, "take an entity out of the world", {ID}},
    [OP_CLEAR] = {"clear", STAGE_LEAVE, 1, "despawn all players, everything, or one instance",
        {{"scope", FIELD_AMOUNT, &scope}, INSTANCE}},
};
/* clang-format on */

const command_spec_t *command_spec(unsigned op)
{
    return op != OP_NONE && op < OP_COUNT ? &specs[op] : NULL;
}

static bool in_range(const value_spec_t *spec, int64_t value)
{
    if (spec->type < VALUE_NUMBER)
        return spec->type != VALUE_ENTITY || value != 0;
    return value >= spec->min && value <= spec->max;
}

reason_t command_check(unsigned op, const arguments_t *arguments)
{
    const command_spec_t *spec = command_spec(op);
    if (!spec)
        return REASON_UNKNOWN_COMMAND;
    uint32_t unchecked = arguments->given;
    for (unsigned i = 0; spec->arguments[i].name && (unchecked || i <= spec->positional); i++) {
        const argument_t *argument = &spec->arguments[i];
        if (argument->field < OPTION_COUNT && !arguments_have(arguments, argument->field)) {
            if (i < spec->positional)
                return REASON_BAD_VALUE;
            continue;
        }
        unchecked &= ~(UINT32_C(1) << argument->field);
        if (!in_range(argument->value, arguments->value[argument->field]))
            return argument->field == OPTION_TEMPLATE ? REASON_UNKNOWN_TEMPLATE : REASON_BAD_VALUE;
    }
    if (op == OP_CLEAR &&
        (arguments->value[FIELD_AMOUNT] == SCOPE_INSTANCE) != arguments_have(arguments, OPTION_INSTANCE))
        return REASON_BAD_VALUE;
    return unchecked ? REASON_BAD_VALUE : REASON_NONE;
}
