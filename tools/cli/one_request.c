#include "tools/cli/one_request.h"

#include "tools/support/text/words.h"

int one_request_run(one_request_t request, int argc, char **argv)
{
    connection_t to = {0};
    const flag_t flags[] = {CONNECTION_FLAGS(&to), {0}};
    request.usage.flags = flags;
    int64_t operand = 1;
    problem_t problem;
    if (options_parse(&request.usage, argc, argv) > 0 &&
        !word_to_number(argv[1], "the count", &(number_format_t){0, 1, request.max, ROUND_NEVER}, &operand, &problem))
        return complain(EXIT_USAGE, "%s", problem.text);

    agro_config_t config = agro_default_config();
    config.events = 0;
    agro_client_t *client;
    int status = connection_open(&to, config, &client);
    if (status == EXIT_SUCCESS && !request.ask(client, operand))
        status = EXIT_FAILURE;
    agro_close(client);
    return status;
}
