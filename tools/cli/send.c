/* agro send: commands from arguments or standard input, all checked before any is sent. */
#include "common/base/vec.h"
#include "common/files/textfile.h"
#include "tools/cli/subcommands.h"
#include "tools/support/connection.h"
#include "tools/support/text/command_text.h"
#include "tools/support/text/event_text.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum {
    INPUT_BYTES_MAX = 256 << 20,
    COMMAND_BYTES = 36, /* on the wire, at most */
    OPTION_BYTES = 16,
    NAMES_BYTES_MAX = BATCH_NAMES_MAX * (NAME_BYTES + 1),
};

typedef struct {
    const char *text;
    unsigned number;
} input_line_t;

typedef struct {
    const char *name; /* for messages */
    textfile_t file;
    VEC(input_line_t) lines;
    VEC(char) copy;
    diagnostics_t report;
} input_t;

/* Each argument is a line, unless the shell has already split one command into words. */
static void copy_arguments(input_t *input, int count, char **arguments)
{
    char between = strpbrk(arguments[0], " \t") ? '\n' : ' ';
    for (int i = 0; i < count; i++) {
        for (const char *at = arguments[i]; *at; at++)
            *VEC_ADD(&input->copy) = *at;
        *VEC_ADD(&input->copy) = between;
    }
}

/* Not by way of /dev/stdin, which cannot be opened if it is a socket or another user's pipe. */
static void copy_standard_input(input_t *input)
{
    while (!feof(stdin) && !ferror(stdin) && input->copy.count <= INPUT_BYTES_MAX) {
        VEC_RESERVE(&input->copy, input->copy.count + BUFSIZ);
        input->copy.count += fread(input->copy.at + input->copy.count, 1, BUFSIZ, stdin);
    }
    if (ferror(stdin))
        diagnostics_error(&input->report, (file_line_t){input->name, 0}, "cannot read it: %s", strerror(errno));
    else if (input->copy.count > INPUT_BYTES_MAX)
        diagnostics_error(&input->report, (file_line_t){input->name, 0}, "too much at once; the limit is 256 MiB");
}

/* The line itself is kept for a second reading, as that takes a tenth of the memory of keeping the command. */
static bool parse_line(input_t *input, input_line_t line, text_command_t *command)
{
    problem_t problem;
    size_t bytes = strlen(line.text) + 1;
    VEC_RESERVE(&input->copy, bytes);
    bool parsed = command_parse(memcpy(input->copy.at, line.text, bytes), command, &problem);
    if (!parsed)
        diagnostics_error(&input->report, (file_line_t){input->name, line.number}, "%s", problem.text);
    return parsed;
}

static bool read_input(input_t *input, int count, char **arguments)
{
    input->name = count ? "command" : "stdin";
    if (count)
        copy_arguments(input, count, arguments);
    else
        copy_standard_input(input);
    if (input->report.errors ||
        !textfile_decode(input->name, input->copy.at, input->copy.count, &input->report, &input->file))
        return false;
    VEC_FREE(&input->copy);
    for (char *text; (text = textfile_next_line(&input->file));) {
        input_line_t line = {words_tidy(text), input->file.line};
        text_command_t command;
        if (*line.text && parse_line(input, line, &command))
            *VEC_ADD(&input->lines) = line;
    }
    return diagnostics_finish(&input->report);
}

/* Returns the first line that did not fit. */
static size_t fill_batch(input_t *input, size_t next, agro_client_t *client)
{
    size_t bytes = NAMES_BYTES_MAX;
    for (; next < input->lines.count && agro_batch_size(client) < BATCH_COMMANDS_MAX; next++) {
        text_command_t command;
        parse_line(input, input->lines.at[next], &command);
        bytes += COMMAND_BYTES + OPTION_BYTES * (size_t)__builtin_popcountll(command.arguments.given);
        if (bytes >= BATCH_BYTES_MAX)
            break;
        command_add(client, &command);
    }
    return next;
}

static void report_refusal(input_t *input, input_line_t line, agro_reason_t reason)
{
    text_command_t command;
    parse_line(input, line, &command);
    agro_event_t event = {.kind = AGRO_EVENT_REFUSED,
                          .reason = (uint16_t)reason,
                          .id = (uint64_t)command.arguments.value[FIELD_ID],
                          .op = command.op};
    char text[EVENT_TEXT_BYTES];
    event_format(&event, NULL, text);
    diagnostics_error(&input->report, (file_line_t){input->name, line.number}, "%s", text);
}

static int send_input(input_t *input, agro_client_t *client, bool step)
{
    if (agro_world(client)->stepped && !step && isatty(STDERR_FILENO))
        complain(EXIT_SUCCESS, "waiting for another client to step the cluster; --step would run the tick");
    size_t next = 0;
    do {
        size_t first = next;
        next = fill_batch(input, first, client);
        const agro_ack_t *ack = connection_ack(client, agro_step(client, step, NULL));
        if (!ack && first > 0)
            complain(EXIT_FAILURE, "the lines before line %u have applied", input->lines.at[first].number);
        if (!ack)
            return EXIT_FAILURE;
        for (size_t i = 0; i < ack->refusal_count; i++)
            if (ack->refusals[i].row < next - first)
                report_refusal(input, input->lines.at[first + ack->refusals[i].row], ack->refusals[i].reason);
    } while (next < input->lines.count);
    return diagnostics_finish(&input->report) ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int list_commands(void)
{
    for (unsigned op = OP_NONE + 1; op < OP_COUNT; op++) {
        char synopsis[SYNOPSIS_BYTES];
        printf("%s\n    %s\n", command_synopsis((op_t)op, synopsis), command_spec(op)->help);
    }
    return EXIT_SUCCESS;
}

int send_main(int argc, char **argv)
{
    connection_t to = {0};
    bool step = false;
    bool list = false;
    agro_config_t config = agro_default_config();
    const flag_t flags[] = {
        {"step", NULL, "on a stepped cluster, also run the tick", .given = &step},
        {"list", NULL, "show every command and its arguments, and send nothing", .given = &list},
        {"name", "NAME", "this client's name, which pushes out any other that has it", .text = &config.name},
        {"lease", "SECONDS", "the players that it spawns despawn once the name has been away so long",
         .duration_us = &config.lease_us},
        CONNECTION_FLAGS(&to),
        {0},
    };
    const usage_t usage = {
        .name = "send",
        .operands = "[COMMAND...]",
        .about = "Sends the commands, or else the lines of standard input, as one batch, and returns once its tick\n"
                 "has committed. Exits with 1 if any was refused, and with 2, sending nothing, if any is unreadable.",
        .example = "agro send 'spawn 1 npc 0 0' 'spawn 101 player 1 0' 'damage 101 1 50'",
        .flags = flags,
        .max_operands = -1};
    int count = options_parse(&usage, argc, argv);
    if (list)
        return list_commands();

    input_t input = {.report.stream = stderr};
    config.events = 0;
    agro_client_t *client = NULL;
    int status = read_input(&input, count, argv + 1) ? connection_open(&to, config, &client) : EXIT_USAGE;
    if (status == EXIT_SUCCESS)
        status = send_input(&input, client, step);
    agro_close(client);
    textfile_free(&input.file);
    VEC_FREE(&input.lines);
    VEC_FREE(&input.copy);
    return status;
}
