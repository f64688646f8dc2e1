/* Commands as text, such as `damage 101 1 50 kind=spell`, read by the table in common/model/command_table.h. */
#ifndef TOOLS_SUPPORT_TEXT_COMMAND_TEXT_H
#define TOOLS_SUPPORT_TEXT_COMMAND_TEXT_H

#include "client/agro.h"
#include "common/model/commands.h"
#include "common/model/settings.h"
#include "tools/support/text/words.h"

enum { COMMAND_NAMES_MAX = 4 }; /* arguments of one command that are names */

typedef struct {
    op_t op;
    arguments_t arguments;
    unsigned name_count;
    char names[COMMAND_NAMES_MAX][NAME_BYTES]; /* the value of an option that takes a name is an index into these */
} text_command_t;

/* One command without a comment, in any letter case but for a client's name; `line` is cut up in place. A number
 * outside its range is no problem here: it becomes a value that the cluster refuses with bad_value. */
bool command_parse(char *line, text_command_t *command, problem_t *problem);

/* Room for the name of an option that takes one. */
char *command_new_name(text_command_t *command, unsigned option);

/* The name that such an option was given. */
static inline const char *command_given_name(const text_command_t *command, unsigned option)
{
    return command->names[command->arguments.value[option]];
}

/* Adds it to the client's open batch. */
void command_add(agro_client_t *client, const text_command_t *command);

/* OP_NONE if there is no such command. */
op_t command_named(const char *name);

/* The same, with the problem. */
op_t command_find(const char *name, problem_t *problem);

/* Such as "move ID X Y [z= instance=]". */
enum { SYNOPSIS_BYTES = 256 };
const char *command_synopsis(op_t op, char text[SYNOPSIS_BYTES]);

#endif
