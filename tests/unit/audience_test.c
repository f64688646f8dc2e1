/* The journal's account of areas and events on request keeps a standby's equal to the leader's. */
#include "common/base/random.h"
#include "coordinator/clients/audience.h"
#include "tests/support/unit.h"

enum { PLACES = 6, TICKS = 3000, NOW_NS = 1 };

typedef struct {
    uint64_t kinds;
    watched_areas_t areas;
} side_t;

static const watched_area_t *hold(side_t *side, unsigned place, tick_t tick)
{
    Agro__Area area = AGRO__AREA__INIT;
    area.instances = (uint64_t[]){place, 7};
    area.n_instances = 1 + place % 2;
    area.has_rectangle = place % 3 != 0;
    area.min_x = -(int32_t)place;
    area.max_y = (int32_t)place;
    return watched_areas_hold(&side->areas, &area, tick);
}

static void follow(side_t *standby, frame_t packed, tick_t tick)
{
    if (packed.bytes)
        audience_apply(packed, &standby->kinds, &standby->areas, tick);
    watched_areas_list(&standby->areas, NOW_NS);
}

/* An area that is known from a later tick than at the leader would give its client a gap. */
static void assert_alike(const side_t *leader, const side_t *standby, tick_t since)
{
    assert_int_equal(standby->kinds, leader->kinds);
    assert_int_equal(standby->areas.all.count, leader->areas.all.count);
    for (size_t i = 0; i < leader->areas.all.count; i++) {
        assert_int_equal(standby->areas.all.at[i].hash, leader->areas.all.at[i].hash);
        assert_int_equal(standby->areas.all.at[i].from, MAX(leader->areas.all.at[i].from, since));
    }
}

static void a_standby_keeps_up_from_any_whole_account(void **state)
{
    (void)state;
    random_t random = {1};
    side_t leader = {0}, first = {0}, latest = {0};
    audience_t told = {0};
    uint64_t held[PLACES] = {0};
    tick_t since = 0;
    for (tick_t tick = 0; tick < TICKS; tick++) {
        unsigned changes = random_below(&random, 4);
        for (unsigned i = 0; i < changes; i++) {
            unsigned place = random_below(&random, PLACES);
            watched_areas_release(&leader.areas, held[place], 0);
            held[place] = random_below(&random, 3) ? 0 : hold(&leader, place, tick)->spec.serial;
            leader.kinds = random_below(&random, 2) ? 0 : EVENTS_ON_REQUEST;
        }
        bool is_whole = random_below(&random, 10) == 0;
        if (is_whole) {
            watched_areas_free(&latest.areas);
            latest = (side_t){0};
            since = tick;
        }
        watched_areas_list(&leader.areas, NOW_NS);
        frame_t packed = audience_pack(&told, leader.kinds, &leader.areas, is_whole);
        assert_true(changes || is_whole || !packed.bytes);
        follow(&first, packed, tick);
        follow(&latest, packed, tick);
        assert_alike(&leader, &first, 0);
        assert_alike(&leader, &latest, since);
    }
    audience_free(&told);
    watched_areas_free(&leader.areas);
    watched_areas_free(&first.areas);
    watched_areas_free(&latest.areas);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_standby_keeps_up_from_any_whole_account)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
