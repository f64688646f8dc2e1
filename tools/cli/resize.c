/* agro resize: changes the number of workers. */
#include "common/model/vocabulary.h"
#include "tools/cli/one_request.h"
#include "tools/cli/subcommands.h"

static bool ask_resize(agro_client_t *client, int64_t workers)
{
    return connection_answer(client, agro_resize(client, (uint32_t)workers, NULL)) != NULL;
}

int resize_main(int argc, char **argv)
{
    const usage_t usage = {
        .name = "resize",
        .operands = "WORKERS",
        .about = "Changes the number of zone workers, 1 to 64, while the world runs on. No result changes.",
        .example = "agro resize 8",
        .min_operands = 1,
        .max_operands = 1};
    return one_request_run((one_request_t){usage, WORKERS_MAX, ask_resize}, argc, argv);
}
