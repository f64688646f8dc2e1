/* Reading the address of a world in NATS. */
#include "tests/support/unit.h"

#include "coordinator/stream/address.h"

#include <stdio.h>
#include <string.h>

static stream_address_t parsed(const char *place)
{
    stream_address_t address;
    assert_true(stream_address_is_meant(place));
    assert_null(stream_address_parse(place, &address));
    return address;
}

static void assert_refused(const char *place, const char *words)
{
    stream_address_t address;
    assert_true(stream_address_is_meant(place));
    const char *why = stream_address_parse(place, &address);
    if (!why || !strstr(why, words) || strstr(why, "secret"))
        fail_msg("'%s' gives: %s", place, why ? why : "no error");
}

static void servers_and_the_world_are_read(void **state)
{
    (void)state;
    stream_address_t address = parsed("nats://n1,n-2.example:4333,nats://10.0.0.3:65535,[fd00::4],[::1]:1/Realm_1-a");
    const char *urls[] = {"nats://n1", "nats://n-2.example:4333", "nats://10.0.0.3:65535", "nats://[fd00::4]",
                          "nats://[::1]:1"};
    assert_int_equal(address.server_count, 5);
    for (int i = 0; i < address.server_count; i++)
        assert_string_equal(address.urls[i], urls[i]);
    assert_string_equal(address.world, "Realm_1-a");
    assert_string_equal(address.user, "");
    assert_false(address.needs_tls);

    address = parsed("tls://a,tls://b/w");
    assert_true(address.needs_tls);
    assert_string_equal(address.urls[1], "tls://b");
}

static void credentials_stay_out_of_the_name_and_the_urls(void **state)
{
    (void)state;
    stream_address_t address = parsed("nats://ann:secret:@/,%41@a,b/w");
    assert_string_equal(address.user, "ann");
    assert_string_equal(address.password, "secret:@/,%41");
    assert_string_equal(address.name, "nats://a,b/w");
    assert_string_equal(address.urls[0], "nats://a");

    address = parsed("tls://secret@a/w");
    assert_string_equal(address.user, "secret");
    assert_string_equal(address.password, "");
    assert_string_equal(address.name, "tls://a/w");
}

static void a_mistake_is_explained_without_being_repeated(void **state)
{
    (void)state;
    const char *cases[][2] = {
        {"http://ann:secret@a/w", "starts with"},
        {"nats:/ann:secret@a/w", "starts with"},
        {"tls:ann:secret@a/w", "starts with"},
        {"nats://", "world's name"},
        {"nats://ann:secret@a", "world's name"},
        {"nats://a/", "world's name"},
        {"nats://a/w/", "world's name"},
        {"nats://a/w.x", "world's name"},
        {"nats://a/>", "world's name"},
        {"nats://a/w x", "world's name"},
        {"nats:///w", "not a host"},
        {"nats://ann:secret/w", "not a host"},
        {"nats://a,/w", "not a host"},
        {"nats://,a/w", "not a host"},
        {"nats://a, b/w", "not a host"},
        {"nats://a/b/w", "not a host"},
        {"nats://a:/w", "not a host"},
        {"nats://a:0/w", "not a host"},
        {"nats://a:65536/w", "not a host"},
        {"nats://a:+1/w", "not a host"},
        {"nats://[::1/w", "not a host"},
        {"nats://[]/w", "not a host"},
        {"nats://::1/w", "not a host"},
        {"nats://a,tls://b/w", "not a host"},
        {"nats://a,b,nats://a/w", "twice"},
        {"nats://a,b,c,d,e,f/w", "at most 5"},
        {"nats://ann:secret@a,nats://ann:secret@b/w", "credentials once"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(cases[i][0], cases[i][1]);
}

static void each_part_has_a_limit(void **state)
{
    (void)state;
    const struct {
        const char *before, *after, *words;
        int bytes_max;
    } parts[] = {
        {"nats://a/", "", "1 to 64", 64}, {"nats://", ":4222/w", "not a host", 255}, {"nats://", "@a/w", "511", 511}};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        char place[1024];
        snprintf(place, sizeof place, "%s%0*d%s", parts[i].before, parts[i].bytes_max, 0, parts[i].after);
        parsed(place);
        snprintf(place, sizeof place, "%s%0*d%s", parts[i].before, parts[i].bytes_max + 1, 0, parts[i].after);
        assert_refused(place, parts[i].words);
    }
}

static void a_path_is_no_address(void **state)
{
    (void)state;
    const char *paths[] = {"/var/lib/agro", "nats", "nats/realm", "./nats:1", "", NULL};
    for (const char **path = paths; *path; path++)
        assert_false(stream_address_is_meant(*path));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(servers_and_the_world_are_read),
        cmocka_unit_test(credentials_stay_out_of_the_name_and_the_urls),
        cmocka_unit_test(a_mistake_is_explained_without_being_repeated),
        cmocka_unit_test(each_part_has_a_limit),
        cmocka_unit_test(a_path_is_no_address),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
