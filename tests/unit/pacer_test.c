/* What viewers of the web page can cost the cluster. */
#include "common/base/clock.h"
#include "tests/support/unit.h"
#include "tools/web/pacer.h"

#include <stdatomic.h>
#include <stdlib.h>

#define HOUR_NS (3600 * SECOND_NS)

typedef struct {
    pacer_t pacer;
    atomic_int asked;
} rig_t;

static reply_t ask(void *context)
{
    ((rig_t *)context)->asked++;
    return reply_text(HTTP_OK, "news");
}

static unsigned status_of(rig_t *rig, int key, int64_t interval_ns)
{
    char text[PACER_KEY_BYTES];
    snprintf(text, sizeof text, "%d", key);
    reply_t reply = pacer_answer(&rig->pacer, &(paced_question_t){text, interval_ns, ask, rig});
    free(reply.body);
    return reply.status;
}

static void *view(void *rig)
{
    return status_of(rig, 1, HOUR_NS) == HTTP_OK ? rig : NULL;
}

static void viewers_of_one_thing_share_one_question(void **state)
{
    (void)state;
    rig_t rig = {0};
    pthread_t viewers[20];
    pacer_init(&rig.pacer);
    for (int i = 0; i < 20; i++)
        assert_int_equal(pthread_create(&viewers[i], NULL, view, &rig), 0);
    for (int i = 0; i < 20; i++) {
        void *answered = NULL;
        pthread_join(viewers[i], &answered);
        assert_non_null(answered);
    }
    assert_int_equal(rig.asked, 1);
    pacer_free(&rig.pacer);
}

static void different_questions_keep_the_pace(void **state)
{
    (void)state;
    rig_t rig = {0};
    pacer_init(&rig.pacer);
    int64_t start_ns = clock_now_ns();
    for (int i = 0; i < PACER_BURST + 2 * PACER_ANSWERS; i++)
        assert_int_equal(status_of(&rig, i, 3 * MS_NS), HTTP_OK);
    assert_true(clock_now_ns() - start_ns >= 3 * MS_NS * 2 * PACER_ANSWERS);
    assert_int_equal(rig.asked, PACER_BURST + 2 * PACER_ANSWERS);
    pacer_free(&rig.pacer);
}

static void a_distant_turn_is_refused_but_fresh_answers_are_not(void **state)
{
    (void)state;
    rig_t rig = {0};
    pacer_init(&rig.pacer);
    for (int i = 0; i < PACER_BURST; i++)
        assert_int_equal(status_of(&rig, i, HOUR_NS), HTTP_OK);
    assert_int_equal(status_of(&rig, PACER_BURST, HOUR_NS), HTTP_TOO_MANY_REQUESTS);
    assert_int_equal(status_of(&rig, 0, HOUR_NS), HTTP_OK);
    assert_int_equal(rig.asked, PACER_BURST);
    pacer_free(&rig.pacer);
}

static reply_t ask_at_great_cost(void *context)
{
    reply_t reply = ask(context);
    reply.rest_ms = HOUR_NS / MS_NS;
    return reply;
}

static void a_costly_answer_lasts_longer_and_holds_up_the_next(void **state)
{
    (void)state;
    rig_t rig = {0};
    pacer_init(&rig.pacer);
    reply_t costly = pacer_answer(&rig.pacer, &(paced_question_t){"1", 1, ask_at_great_cost, &rig});
    nanosleep(&(struct timespec){.tv_nsec = 20 * MS_NS}, NULL);
    reply_t shared = pacer_answer(&rig.pacer, &(paced_question_t){"1", 1, ask, &rig});
    assert_true(shared.age_ms >= 20);
    assert_int_equal(status_of(&rig, 2, 1), HTTP_TOO_MANY_REQUESTS);
    assert_int_equal(rig.asked, 1);
    free(costly.body);
    free(shared.body);
    pacer_free(&rig.pacer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(viewers_of_one_thing_share_one_question),
        cmocka_unit_test(different_questions_keep_the_pace),
        cmocka_unit_test(a_distant_turn_is_refused_but_fresh_answers_are_not),
        cmocka_unit_test(a_costly_answer_lasts_longer_and_holds_up_the_next),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
