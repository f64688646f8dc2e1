#include "zoneworker/rules/forms.h"

#include "zoneworker/rules/references.h"
#include "zoneworker/rules/rules.h"

/* Sets of the options of `update`. */
enum {
    SET_BY_TEMPLATE = 1 << OPTION_TEMPLATE | 1 << OPTION_MAX_HP | 1 << OPTION_LEVEL | 1 << OPTION_FACTION |
                      1 << OPTION_SPEED | 1 << OPTION_THREAT_MULT,
    CAN_BE_PUT_BACK = SET_BY_TEMPLATE | 1 << OPTION_HIDDEN,
};

/* As `originals` holds it. Where a template gives the value, that is 0 for the template's own, so that it follows a
 * reload, and otherwise 1 more than the entity's; or just the entity's for max_hp, which is never 0. */
static int64_t original_of(const zone_t *zone, const entity_t *entity, const template_t *template, unsigned option)
{
    switch (option) {
    case OPTION_TEMPLATE:
        return entity->template;
    case OPTION_MAX_HP:
        return entity->max_hp == template->max_hp ? 0 : entity->max_hp;
    case OPTION_LEVEL:
        return entity->level == template->level ? 0 : entity->level + 1;
    case OPTION_FACTION:
        return entity->faction == template->faction ? 0 : entity->faction + 1;
    case OPTION_SPEED:
        return entity->flags & HAS_OWN_SPEED ? RARE(zone, entity, speed) + 1 : 0;
    case OPTION_THREAT_MULT:
        return entity->flags & HAS_OWN_THREAT_MULT ? RARE(zone, entity, threat_mult) + 1 : 0;
    default:
        return (entity->flags & IS_HIDDEN) != 0;
    }
}

static void put_original(zone_t *zone, const entity_t *entity, original_t original)
{
    const template_t *template = entity_template(zone, entity);
    entity_t *edited = entity_edit(zone, entity);
    int64_t own = MAX(original.value - 1, 0);
    if (original.option == OPTION_MAX_HP) {
        edited->max_hp = original.value ? original.value : template->max_hp;
    } else if (original.option == OPTION_LEVEL) {
        edited->level = (uint16_t)(original.value ? MIN(own, LEVEL_MAX) : template->level);
    } else if (original.option == OPTION_FACTION) {
        edited->faction = (uint8_t)(original.value ? own : template->faction);
    } else if (original.option == OPTION_SPEED) {
        SET_RARE(zone, entity, speed, (uint32_t)MIN(own, POSITION_MAX));
        entity_set_flags(zone, entity, HAS_OWN_SPEED, original.value);
    } else if (original.option == OPTION_THREAT_MULT) {
        SET_RARE(zone, entity, threat_mult, (uint32_t)MIN(own, MULT_MAX));
        entity_set_flags(zone, entity, HAS_OWN_THREAT_MULT, original.value);
    } else if (original.option == OPTION_HIDDEN) {
        entity_set_flags(zone, entity, IS_HIDDEN, original.value);
    }
}

static uint16_t original_template(const zone_t *zone, const entity_t *entity)
{
    for (uint32_t i = 0; i < originals_count(zone, entity); i++) {
        if (originals_of(zone, entity)[i].option == OPTION_TEMPLATE)
            return (uint16_t)originals_of(zone, entity)[i].value;
    }
    return entity->template;
}

/* Before these options change. A change for the fight keeps the oldest original, and one for life drops it. */
static void note_originals(zone_t *zone, const entity_t *entity, unsigned options, lasts_t lasts)
{
    const template_t *template = &zone->settings->templates[original_template(zone, entity)];
    original_t kept[ORIGINALS_MAX];
    uint32_t count = 0;
    unsigned missing = lasts == LASTS_FIGHT ? options : 0;
    for (uint32_t i = 0; i < originals_count(zone, entity); i++) {
        original_t original = originals_of(zone, entity)[i];
        missing &= ~(1U << original.option);
        if (lasts == LASTS_FIGHT || !(options >> original.option & 1))
            kept[count++] = original;
    }
    for (; missing && count < ORIGINALS_MAX; missing &= missing - 1) {
        unsigned option = (unsigned)__builtin_ctz(missing);
        kept[count++] = (original_t){option, original_of(zone, entity, template, option)};
    }
    originals_set(zone, entity, kept, count);
}

void forms_put_back(zone_t *zone, const entity_t *entity)
{
    uint32_t count = originals_count(zone, entity);
    if (!count)
        return;
    entity_edit(zone, entity)->template = original_template(zone, entity);
    for (uint32_t i = 0; i < count; i++)
        put_original(zone, entity, originals_of(zone, entity)[i]);
    entity_edit(zone, entity)->hp = MIN(entity->hp, entity->max_hp);
    originals_resize(zone, entity, 0);
    send_event(zone, (event_t){EVENT_UPDATED, .id = entity->id});
}

void forms_take_template(zone_t *zone, const entity_t *entity, uint16_t number)
{
    const template_t *template = &zone->settings->templates[number];
    entity_t *edited = entity_edit(zone, entity);
    edited->template = number;
    edited->max_hp = template->max_hp;
    edited->level = (uint16_t) template->level;
    edited->faction = template->faction;
    SET_RARE(zone, entity, speed, 0);
    SET_RARE(zone, entity, threat_mult, 0);
    entity_set_flags(zone, entity, HAS_OWN_SPEED | HAS_OWN_THREAT_MULT, false);
}

void forms_become(zone_t *zone, const entity_t *npc, uint16_t number)
{
    note_originals(zone, npc, SET_BY_TEMPLATE, LASTS_FIGHT);
    forms_take_template(zone, npc, number);
    entity_edit(zone, npc)->hp = MIN(npc->hp, npc->max_hp);
    send_event(zone, (event_t){EVENT_UPDATED, .id = npc->id});
}

/* A value that differs from the old template's was set on purpose, and stays. One that was at full health stays so. */
void rules_retune(zone_t *zone, const entity_t *entity, const inherited_t *was)
{
    const template_t *template = entity_template(zone, entity);
    int64_t max_hp = entity->max_hp == was->max_hp ? template->max_hp : entity->max_hp;
    uint16_t level = entity->level == was->level ? (uint16_t) template->level : entity->level;
    uint8_t faction = entity->faction == was->faction ? template->faction : entity->faction;
    if (max_hp == entity->max_hp && level == entity->level && faction == entity->faction)
        return;
    entity_t *edited = entity_edit(zone, entity);
    edited->hp = entity->hp == entity->max_hp ? max_hp : MIN(entity->hp, max_hp);
    edited->max_hp = max_hp;
    edited->level = level;
    edited->faction = faction;
    send_event(zone, (event_t){EVENT_UPDATED, .id = entity->id});
}

static void update_rare_state(zone_t *zone, const entity_t *entity, const command_t *command)
{
    if (command_has(command, OPTION_SPEED)) {
        SET_RARE(zone, entity, speed, (uint32_t)command_option(command, OPTION_SPEED, 0));
        entity_set_flags(zone, entity, HAS_OWN_SPEED, true);
    }
    if (command_has(command, OPTION_THREAT_MULT)) {
        SET_RARE(zone, entity, threat_mult, (uint32_t)command_option(command, OPTION_THREAT_MULT, 0));
        entity_set_flags(zone, entity, HAS_OWN_THREAT_MULT, true);
    }
    if (command_has(command, OPTION_CLIENT))
        SET_RARE(zone, entity, client, (uint64_t)command_option(command, OPTION_CLIENT, 0));
    if (command_has(command, OPTION_OWNER))
        references_set_owner(zone, entity, command->other, command->other_id);
}

static unsigned options_changed_by(const command_t *command)
{
    unsigned options = command_has(command, OPTION_TEMPLATE) ? SET_BY_TEMPLATE : 0;
    for (unsigned i = 0; i < command->option_count; i++)
        options |= 1U << command->options[i].key;
    return options & CAN_BE_PUT_BACK;
}

reason_t command_update(zone_t *zone, const entity_t *entity, const command_t *command)
{
    uint16_t template = (uint16_t)command_option(command, OPTION_TEMPLATE, entity->template);
    if (entity->state == STATE_DEAD)
        return REASON_DEAD;
    if (zone->settings->templates[template].player != entity_template(zone, entity)->player ||
        command->other == entity->slot || (command_has(command, OPTION_CLIENT) && !(entity->flags & IS_PLAYER)))
        return REASON_BAD_VALUE;
    if (command_option(command, OPTION_FACTION, 0) >= FACTIONS_MAX)
        return REASON_TOO_MANY; /* last of the refusals: it is called again if the faction can be given a number */
    note_originals(zone, entity, options_changed_by(command),
                   (lasts_t)command_option(command, OPTION_LASTS, LASTS_LIFE));
    if (command_has(command, OPTION_TEMPLATE))
        forms_take_template(zone, entity, template);
    entity_t *edited = entity_edit(zone, entity);
    edited->max_hp = command_option(command, OPTION_MAX_HP, entity->max_hp);
    int64_t hp = command_option(command, OPTION_HP, entity->hp);
    edited->hp = MIN(hp, entity->max_hp);
    edited->level = (uint16_t)command_option(command, OPTION_LEVEL, entity->level);
    edited->faction = (uint8_t)command_option(command, OPTION_FACTION, entity->faction);
    entity_set_flags(zone, entity, IS_HIDDEN, command_option(command, OPTION_HIDDEN, entity->flags & IS_HIDDEN));
    update_rare_state(zone, entity, command);
    send_event(zone, (event_t){EVENT_UPDATED, .id = entity->id});
    return REASON_NONE;
}
