/* Filling a new engine from a snapshot: first everyone gets a slot and a zone, so that records can name each other. */
#include "common/base/log.h"
#include "common/base/must_unpack.h"
#include "coordinator/engine/orders.h"
#include "coordinator/engine/placing.h"
#include "proto/records.pb-c.h"

#include <string.h>

/* Each transaction takes this share of the world, so that the undo log stays small beside it. */
enum { TRANSACTION_SHARE = 32, TRANSACTION_LEAST = 512 };

static fate_t enter_entities(engine_t *engine, frame_t frame, size_t *entered)
{
    Agro__Records__Records *records = agro__records__records__unpack(MUST_UNPACK, frame.bytes, frame.at);
    if (!records)
        return FATE_DAMAGED;
    size_t count = *entered = records->n_id;
    fate_t fate = FATE_DONE;
    if (records->n_x != count || records->n_y != count || records->n_instance != count ||
        engine->population.count + count > CAPACITY_MAX)
        fate = FATE_DAMAGED;
    else if (!population_reserve(&engine->population, count))
        fate = FATE_STARVED;
    for (size_t i = 0; fate == FATE_DONE && i < count; i++) {
        place_t place = place_of((point_t){records->x[i], records->y[i], 0}, records->instance[i]);
        if (!population_enter(&engine->population, records->id[i], place))
            fate = FATE_DAMAGED;
    }
    agro__records__records__free_unpacked(records, NULL);
    return fate;
}

static fate_t hand_out(engine_t *engine, frame_t frame, size_t entities)
{
    order_t *order = &engine->memory.control->order;
    if (!memory_grow(&engine->memory, SEGMENT_INPUT, frame.bytes + 1))
        return FATE_STARVED;
    memcpy(memory_input(&engine->memory), frame.at, frame.bytes);
    order->kind = ORDER_RESTORE;
    order->tick = engine->next_tick;
    order->restore_bytes = frame.bytes;
    order->restore_count = MAX(engine->population.count / TRANSACTION_SHARE, TRANSACTION_LEAST);
    for (order->restore_first = 0; order->restore_first < entities; order->restore_first += order->restore_count) {
        fate_t fate = orders_carry_out(engine);
        if (fate != FATE_DONE)
            return fate;
        orders_commit(engine);
    }
    return FATE_DONE;
}

bool engine_restore(engine_t *engine, const frame_t *frames, size_t count)
{
    size_t *entities = must_calloc(count, sizeof *entities);
    fate_t fate = FATE_DONE;
    for (size_t i = 0; fate == FATE_DONE && i < count; i++)
        fate = enter_entities(engine, frames[i], &entities[i]);
    if (fate == FATE_DONE) {
        balance_recut(&engine->balance, engine->memory.control->workers);
        place_births(&engine->population);
    }
    for (size_t i = 0; fate == FATE_DONE && i < count; i++)
        fate = entities[i] ? hand_out(engine, frames[i], entities[i]) : FATE_DONE;
    free(entities);
    return fate == FATE_DONE || orders_give_up(engine, fate, "restore the snapshot");
}

bool engine_restore_instances(engine_t *engine, const open_instances_t *open)
{
    for (size_t i = 0; i < open->count; i++) {
        const open_instance_t *each = &open->at[i];
        if (each->map >= engine_settings(engine)->map_count || instances_map(&engine->instances, each->instance)) {
            log_error("cannot restore the snapshot: its list of open instances is damaged");
            return false;
        }
        if (!instances_set(&engine->instances, each->instance, each->map + 1))
            return orders_give_up(engine, FATE_STARVED, "restore the snapshot");
    }
    return true;
}
