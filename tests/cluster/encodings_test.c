/* Frames that libagro never sends, through a real cluster. */
#include "tests/support/unit.h"

#include "tests/cluster/raw_client.h"

#include <string.h>

enum { OP_TAG = 1 << 3 | 5, ID_TAG = 2 << 3 | 1, NAME_TAG = 10 << 3 | 2, ROW_BYTES = 14, ROWS = 200000 };

static void a_large_batch_may_be_unpacked_but_no_name_may_hold_a_zero_byte(void **state)
{
    (void)state;
    raw_cluster_t cluster = raw_cluster_start(true);
    raw_client_t client = raw_join(&cluster, "game", 0);
    uint8_t *frame = must_calloc(ROWS, ROW_BYTES);
    for (size_t row = 0; row < ROWS; row++)
        memcpy(frame + row * ROW_BYTES, (uint8_t[]){OP_TAG, OP_EVADE, 0, 0, 0, ID_TAG, 1}, 7);
    raw_send_batch(&client, 1, ROWS, 1);
    raw_send_bytes(&client, frame, (size_t)ROWS * ROW_BYTES, false);
    const Agro__Ack *ack = raw_expect_ack(&client, 1, REASON_NONE);
    assert_int_equal(ack->n_refused_reason, ROWS);
    assert_int_equal(ack->refused_reason[ROWS - 1], REASON_UNKNOWN_ID);

    const uint8_t name[] = {NAME_TAG, 3, 'a', 0, 'b'};
    memcpy(frame + ROW_BYTES, name, sizeof name);
    raw_send_batch(&client, 2, 1, 2);
    raw_send_bytes(&client, frame, ROW_BYTES + sizeof name, false);
    assert_non_null(strstr(raw_expect_ack(&client, 2, REASON_MALFORMED)->detail, "zero byte"));
    free(frame);
    raw_close(&client);
    raw_cluster_stop(&cluster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_large_batch_may_be_unpacked_but_no_name_may_hold_a_zero_byte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
