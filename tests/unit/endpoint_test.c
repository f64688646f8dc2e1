/* Which addresses may be listened on without keys. */
#include "tests/support/unit.h"

#include "coordinator/clients/endpoint.h"

static void only_loopback_addresses_go_without_keys(void **state)
{
    (void)state;
    const char *local[] = {"tcp://127.0.0.1:7700", "tcp://127.9.9.9:*", "tcp://[::1]:1",
                           "tcp://lo:1",           "tcp://localhost:1", NULL};
    const char *other[] = {"tcp://*:7700",
                           "tcp://0.0.0.0:1",
                           "tcp://[::]:1",
                           "tcp://128.0.0.1:1",
                           "tcp://eth0:1",
                           "tcp://127.0.0.1.example:1",
                           "tcp://localhost.example:1",
                           "tcp://127.0.0.1",
                           "tcp:",
                           "",
                           NULL};
    for (const char **address = local; *address; address++)
        assert_true(endpoint_address_is_loopback(*address));
    for (const char **address = other; *address; address++)
        assert_false(endpoint_address_is_loopback(*address));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_loopback_addresses_go_without_keys)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
