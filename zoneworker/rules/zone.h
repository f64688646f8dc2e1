/* All that a rule may use of its zone. It reads any entity of its own zone that it is handed, and everyone's views. It
 * changes only the entity that it was called for, and sends messages to the others. */
#ifndef ZONEWORKER_RULES_ZONE_H
#define ZONEWORKER_RULES_ZONE_H

#include "zoneworker/index/hunt.h"    /* looking for prey */
#include "zoneworker/index/nearby.h"  /* finding whom a call reaches */
#include "zoneworker/index/terrain.h" /* maps, which only reach.h and walk.h ask */
#include "zoneworker/mail/send.h"     /* messages and events */
#include "zoneworker/state/edit.h"    /* changing the row */
#include "zoneworker/state/haters.h"  /* the hated-by list */
#include "zoneworker/state/lists.h"   /* the threat list */
#include "zoneworker/state/others.h"  /* owners and recipients */
#include "zoneworker/state/rare.h"    /* rare state */
#include "zoneworker/state/zone.h"    /* the tick, the settings and the views */

#endif
