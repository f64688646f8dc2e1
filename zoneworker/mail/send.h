/* Sending messages to other entities, and events to clients. A message's sender and cause are filled in here. */
#ifndef ZONEWORKER_MAIL_SEND_H
#define ZONEWORKER_MAIL_SEND_H

#include "zoneworker/mail/events.h"
#include "zoneworker/mail/message.h"
#include "zoneworker/state/zone.h"

void send_to(zone_t *zone, const entity_t *sender, slot_t to, message_t message);
/* A long list travels once in a round, however many messages it gets, so it must not change between them. */
void send_to_haters(zone_t *zone, const entity_t *sender, message_t message);
/* The same, for a round in which the list may change. */
void send_to_each_hater(zone_t *zone, const entity_t *sender, message_t message);
/* For BROADCASTS. */
void send_everywhere(zone_t *zone, const entity_t *sender, message_t message);

void send_event(zone_t *zone, event_t event);
/* False for a kind that is made only on request, if nobody has asked. Only the events may depend on this. */
bool event_is_wanted(const zone_t *zone, event_kind_t kind);

#endif
