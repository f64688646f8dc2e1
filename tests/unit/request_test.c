/* What the coordinator makes of a client's message, before it knows who sent it. */
#include "tests/support/unit.h"

#include "common/base/random.h"
#include "common/base/vec.h"
#include "coordinator/clients/request.h"

#include <string.h>

static uint8_t memory[REQUEST_MEMORY_BYTES] __attribute__((aligned(16)));

#define REQUEST(KIND, field, message)                                                                                  \
    (&(Agro__Request){.base = PROTOBUF_C_MESSAGE_INIT(&agro__request__descriptor),                                     \
                      .body_case = AGRO__REQUEST__BODY_##KIND,                                                         \
                      .field = (message)})

static reason_t verdict(const Agro__Request *request, size_t more_frames, size_t more_bytes)
{
    uint8_t *packed = must_calloc(agro__request__get_packed_size(request), 1);
    frame_t head = {packed, agro__request__pack(request, packed)};
    request_t decoded = request_decode(head, more_frames, more_bytes, memory);
    free(packed);
    assert_non_null(decoded.body);
    assert_true((decoded.refused != REASON_NONE) == (decoded.detail[0] != '\0'));
    return decoded.refused;
}

static reason_t hello_verdict(uint32_t version, const char *name)
{
    Agro__Hello hello = AGRO__HELLO__INIT;
    hello.version = version;
    hello.name = (char *)name;
    return verdict(REQUEST(HELLO, hello, &hello), 0, 0);
}

static void a_hello_needs_version_1_and_a_printable_name(void **state)
{
    (void)state;
    char name[CLIENT_NAME_BYTES + 1] = {0};
    assert_int_equal(hello_verdict(1, memset(name, '~', CLIENT_NAME_BYTES - 1)), REASON_NONE);
    assert_int_equal(hello_verdict(1, memset(name, '~', CLIENT_NAME_BYTES)), REASON_MALFORMED);
    assert_int_equal(hello_verdict(1, ""), REASON_MALFORMED);
    assert_int_equal(hello_verdict(1, "two\nlines"), REASON_MALFORMED);
    assert_int_equal(hello_verdict(1, "caf\xc3\xa9"), REASON_MALFORMED);
    assert_int_equal(hello_verdict(0, "game"), REASON_BAD_VERSION);
    assert_int_equal(hello_verdict(2, "game"), REASON_BAD_VERSION);
}

static reason_t batch_verdict(uint64_t number, uint32_t count, size_t frames, size_t bytes)
{
    Agro__Batch batch = AGRO__BATCH__INIT;
    batch.number = number;
    batch.count = count;
    return verdict(REQUEST(BATCH, batch, &batch), frames, bytes);
}

static void a_batch_may_reach_its_limits_but_not_pass_them(void **state)
{
    (void)state;
    assert_int_equal(batch_verdict(1, BATCH_COMMANDS_MAX, 1, BATCH_BYTES_MAX), REASON_NONE);
    assert_int_equal(batch_verdict(1, BATCH_COMMANDS_MAX + 1, 1, 9), REASON_BATCH_TOO_LARGE);
    assert_int_equal(batch_verdict(1, 1, 1, BATCH_BYTES_MAX + 1), REASON_BATCH_TOO_LARGE);
    assert_int_equal(batch_verdict(0, 0, 0, 0), REASON_MALFORMED);
}

static void a_batch_has_one_frame_unless_it_is_empty(void **state)
{
    (void)state;
    assert_int_equal(batch_verdict(1, 0, 0, 0), REASON_NONE);
    assert_int_equal(batch_verdict(1, 0, 1, 0), REASON_NONE);
    assert_int_equal(batch_verdict(1, 0, 1, 9), REASON_MALFORMED);
    assert_int_equal(batch_verdict(1, 1, 0, 0), REASON_MALFORMED);
    assert_int_equal(batch_verdict(1, 1, 2, 9), REASON_MALFORMED);
}

static void questions_and_orders_are_held_to_their_limits(void **state)
{
    (void)state;
    static uint64_t ids[DUMP_IDS_MAX + 1];
    Agro__Dump dump = AGRO__DUMP__INIT;
    Agro__Survey survey = AGRO__SURVEY__INIT;
    Agro__Question question = AGRO__QUESTION__INIT;
    const Agro__Request *asked = REQUEST(QUESTION, question, &question);
    assert_int_equal(verdict(asked, 0, 0), REASON_MALFORMED);

    question.about_case = AGRO__QUESTION__ABOUT_DUMP;
    question.dump = &dump;
    dump.ids = ids;
    dump.n_ids = DUMP_IDS_MAX;
    assert_int_equal(verdict(asked, 0, 0), REASON_NONE);
    assert_int_equal(verdict(asked, 1, 0), REASON_MALFORMED);
    dump.n_ids++;
    assert_int_equal(verdict(asked, 0, 0), REASON_TOO_MANY);

    question.about_case = AGRO__QUESTION__ABOUT_SURVEY;
    question.survey = &survey;
    assert_int_equal(verdict(asked, 0, 0), REASON_OUT_OF_RANGE);
    survey.columns = survey.rows = 256;
    assert_int_equal(verdict(asked, 0, 0), REASON_NONE);
    survey.rows++;
    assert_int_equal(verdict(asked, 0, 0), REASON_OUT_OF_RANGE);
    survey.subject = AGRO__SUBJECT__SUBJECT_PLAN;
    assert_int_equal(verdict(asked, 0, 0), REASON_NONE);
    survey.subject++;
    assert_int_equal(verdict(asked, 0, 0), REASON_BAD_VALUE);
    survey.subject = AGRO__SUBJECT__SUBJECT_ENTITIES;
    survey.min_y = 1;
    assert_int_equal(verdict(asked, 0, 0), REASON_BAD_VALUE);

    Agro__Admin admin = AGRO__ADMIN__INIT;
    admin.order_case = AGRO__ADMIN__ORDER_RESIZE;
    for (admin.resize = 0; admin.resize <= WORKERS_MAX + 1; admin.resize++)
        assert_int_equal(verdict(REQUEST(ADMIN, admin, &admin), 0, 0),
                         admin.resize >= 1 && admin.resize <= WORKERS_MAX ? REASON_NONE : REASON_OUT_OF_RANGE);
}

/* Each two bytes of an unknown field cost protobuf-c some fifty. */
static void a_message_that_swells_when_unpacked_is_refused(void **state)
{
    (void)state;
    uint8_t *bytes = must_calloc(REQUEST_BYTES_MAX, 1);
    const uint8_t goodbye[] = {5 << 3 | 2, 0};
    for (size_t i = 0; i < REQUEST_BYTES_MAX; i += 2)
        bytes[i] = 15 << 3;
    memcpy(bytes, goodbye, sizeof goodbye);
    assert_int_equal(request_decode((frame_t){bytes, 2 * 8192}, 0, 0, memory).refused, REASON_NONE);
    request_t request = request_decode((frame_t){bytes, REQUEST_BYTES_MAX}, 0, 0, memory);
    assert_null(request.body);
    assert_non_null(strstr(request.detail, "too many fields"));
    assert_int_equal(request.refused, REASON_MALFORMED);
    free(bytes);
}

static void a_dump_may_give_its_ids_unpacked(void **state)
{
    (void)state;
    enum { ID_BYTES = 9, DUMP_BYTES = DUMP_IDS_MAX * ID_BYTES, QUESTION_BYTES = DUMP_BYTES + 4 };
    static uint8_t bytes[QUESTION_BYTES + 4] = {
        3 << 3 | 2, QUESTION_BYTES % 128 + 128, QUESTION_BYTES / 128 % 128 + 128, QUESTION_BYTES / 128 / 128,
        2 << 3 | 2, DUMP_BYTES % 128 + 128,     DUMP_BYTES / 128 % 128 + 128,     DUMP_BYTES / 128 / 128};
    for (size_t i = sizeof bytes - DUMP_BYTES; i < sizeof bytes; i += ID_BYTES)
        bytes[i] = 1 << 3 | 1;
    request_t request = request_decode((frame_t){bytes, sizeof bytes}, 0, 0, memory);
    assert_int_equal(request.refused, REASON_NONE);
    assert_int_equal(request.body->question->dump->n_ids, DUMP_IDS_MAX);
}

static void a_name_with_a_zero_byte_is_refused(void **state)
{
    (void)state;
    for (unsigned has_zero = 0; has_zero <= 1; has_zero++) {
        uint8_t middle = has_zero ? 0 : '-';
        reason_t expected = has_zero ? REASON_MALFORMED : REASON_NONE;
        const uint8_t hello[] = {1 << 3 | 2, 7, 1 << 3, 1, 2 << 3 | 2, 3, 'a', middle, 'b'};
        assert_int_equal(request_decode((frame_t){hello, sizeof hello}, 0, 0, memory).refused, expected);
        const uint8_t commands[] = {1 << 3 | 2, 4, 1, 0, 0, 0, 10 << 3 | 2, 3, 'a', middle, 'b'};
        request_t batch = {0};
        request_check_commands(&batch, (frame_t){commands, sizeof commands});
        assert_int_equal(batch.refused, expected);
    }
}

static void random_bytes_are_a_request_or_are_refused_with_a_cause(void **state)
{
    (void)state;
    random_t random = {1};
    unsigned readable = 0;
    for (unsigned round = 0; round < 100000; round++) {
        uint8_t bytes[12];
        size_t count = 2 + random_below(&random, sizeof bytes - 1);
        bytes[0] = (uint8_t)(random_below(&random, 7) << 3 | 2);
        bytes[1] = (uint8_t)(count - 2);
        for (size_t i = 2; i < count; i++)
            bytes[i] = (uint8_t)random_below(&random, 36);
        request_t request = request_decode((frame_t){bytes, count}, 0, 0, memory);
        assert_true(request.refused ? request.detail[0] != '\0' : request.body != NULL);
        readable += request.body != NULL;
    }
    assert_in_range(readable, 1000, 99000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hello_needs_version_1_and_a_printable_name),
        cmocka_unit_test(a_batch_may_reach_its_limits_but_not_pass_them),
        cmocka_unit_test(a_batch_has_one_frame_unless_it_is_empty),
        cmocka_unit_test(questions_and_orders_are_held_to_their_limits),
        cmocka_unit_test(a_message_that_swells_when_unpacked_is_refused),
        cmocka_unit_test(a_dump_may_give_its_ids_unpacked),
        cmocka_unit_test(a_name_with_a_zero_byte_is_refused),
        cmocka_unit_test(random_bytes_are_a_request_or_are_refused_with_a_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
