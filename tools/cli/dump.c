/* agro dump: entities by rising id. They come in any order and an answer can start again, so their text waits in a
 * temporary file until all is there. */
#include "common/base/vec.h"
#include "tools/cli/subcommands.h"
#include "tools/support/connection.h"
#include "tools/support/text/entity_text.h"
#include "tools/support/text/event_text.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>

typedef struct {
    uint64_t id;
    size_t start, end; /* of its text in the file */
} spooled_t;

typedef struct {
    bool json, all, one_instance;
    uint64_t instance;
    VEC(uint64_t) ids;
    FILE *spool;
    VEC(spooled_t) entities;
    uint64_t next_tick;
} dump_t;

static int read_operands(dump_t *dump, int count, char **operands)
{
    static const char prefix[] = "instance=";
    problem_t problem;
    dump->all = count == 1 && strcasecmp(operands[0], "all") == 0;
    dump->one_instance = count == 1 && strncasecmp(operands[0], prefix, strlen(prefix)) == 0;
    if (dump->one_instance && !word_to_id(operands[0] + strlen(prefix), "the instance", &dump->instance, &problem))
        return complain(EXIT_USAGE, "%s", problem.text);
    for (int i = 0; i < count && !dump->all && !dump->one_instance; i++) {
        uint64_t id = 0;
        if (number_parse_id(operands[i], &id) != NUMBER_OK || id == 0)
            return complain(EXIT_USAGE, "cannot dump '%.80s'; give ids from 1 to 2^64-1, or instance=N, or all",
                            operands[i]);
        *VEC_ADD(&dump->ids) = id;
    }
    return EXIT_SUCCESS;
}

static bool collect(dump_t *dump, agro_client_t *client)
{
    agro_status_t asked = dump->all            ? agro_dump_all(client, NULL)
                          : dump->one_instance ? agro_dump_instance(client, dump->instance, NULL)
                                               : agro_dump(client, dump->ids.at, dump->ids.count, NULL);
    size_t end = 0;
    for (const agro_answer_t *answer; (answer = connection_answer(client, asked));) {
        if (answer->first) {
            rewind(dump->spool);
            dump->entities.count = end = 0;
        }
        for (size_t i = 0; i < answer->entity_count; i++) {
            size_t start = end;
            (dump->json ? entity_print_json : entity_print_text)(dump->spool, answer->entities[i],
                                                                 agro_world(client)->tick_us);
            end = (size_t)ftello(dump->spool);
            *VEC_ADD(&dump->entities) = (spooled_t){answer->entities[i]->id, start, end};
        }
        dump->next_tick = answer->next_tick;
        if (answer->last)
            return true;
    }
    return false;
}

static int compare_ids(const void *a, const void *b)
{
    uint64_t first = ((const spooled_t *)a)->id;
    uint64_t second = ((const spooled_t *)b)->id;
    return (first > second) - (first < second);
}

static int print_sorted(dump_t *dump)
{
    if (dump->entities.count == 0)
        return EXIT_SUCCESS;
    size_t bytes = dump->entities.at[dump->entities.count - 1].end;
    bool written = fflush(dump->spool) == 0 && !ferror(dump->spool);
    char *text = written ? mmap(NULL, bytes, PROT_READ, MAP_PRIVATE, fileno(dump->spool), 0) : MAP_FAILED;
    if (text == MAP_FAILED)
        return complain(EXIT_FAILURE, "cannot keep the dump in a temporary file: %s", strerror(errno));
    qsort(dump->entities.at, dump->entities.count, sizeof *dump->entities.at, compare_ids);
    for (size_t i = 0; i < dump->entities.count; i++) {
        const spooled_t *entity = &dump->entities.at[i];
        if (i == 0 || entity->id != entity[-1].id)
            fwrite(text + entity->start, 1, entity->end - entity->start, stdout);
    }
    munmap(text, bytes);
    return EXIT_SUCCESS;
}

static int show(dump_t *dump, agro_client_t *client)
{
    dump->spool = tmpfile();
    if (!dump->spool)
        return complain(EXIT_FAILURE, "cannot make a temporary file: %s", strerror(errno));
    int status = collect(dump, client) ? print_sorted(dump) : EXIT_FAILURE;
    fclose(dump->spool);
    if (status != EXIT_SUCCESS)
        return status;
    for (size_t i = 0; i < dump->ids.count; i++) {
        spooled_t wanted = {.id = dump->ids.at[i]};
        if (!dump->entities.count ||
            !bsearch(&wanted, dump->entities.at, dump->entities.count, sizeof wanted, compare_ids))
            status = complain(EXIT_FAILURE, "unknown_id: there is no entity %" PRIu64, wanted.id);
    }
    char time[TIME_TEXT_BYTES];
    if (!dump->json && status == EXIT_SUCCESS)
        complain(status, "%zu shown, as of the start of tick %" PRIu64 ", at %s", dump->entities.count, dump->next_tick,
                 time_format(dump->next_tick, agro_world(client)->tick_us, time));
    return status;
}

int dump_main(int argc, char **argv)
{
    connection_t to = {0};
    dump_t dump = {0};
    const flag_t flags[] = {
        {"json", NULL, "one JSON object a line, with ids as strings", .given = &dump.json},
        CONNECTION_FLAGS(&to),
        {0},
    };
    const usage_t usage = {.name = "dump",
                           .operands = "ID...|instance=N|all",
                           .about =
                               "Shows entities by rising id, all as of one tick. Exits with 1 if an id is unknown.",
                           .example = "agro dump 1 101 --json",
                           .flags = flags,
                           .min_operands = 1,
                           .max_operands = AGRO_DUMP_IDS_MAX};
    int count = options_parse(&usage, argc, argv);

    agro_config_t config = agro_default_config();
    config.events = 0;
    agro_client_t *client = NULL;
    int status = read_operands(&dump, count, argv + 1);
    if (status == EXIT_SUCCESS)
        status = connection_open(&to, config, &client);
    if (status == EXIT_SUCCESS)
        status = show(&dump, client);
    agro_close(client);
    VEC_FREE(&dump.ids);
    VEC_FREE(&dump.entities);
    return status;
}
