/* Commands as text, such as `damage 101 1 50 kind=spell`, read by the table in common/model/commands.h. */
#ifndef TOOLS_SUPPORT_TEXT_COMMAND_TEXT_H
#define TOOLS_SUPPORT_TEXT_COMMAND_TEXT_H

#include "client/agro.h"
#include "common/model/commands.h"
#include "common/model/settings.h"
#include "tools/support/text/words.h"

typedef struct {
    op_t op;
    arguments_t arguments;
    char template_name[NAME_BYTES], faction[NAME_BYTES]; /* stand for the values of those two options */
} text_command_t;

/* One command without a comment, in any letter case; `line` is cut up in place. A number outside its range is no
 * problem here: it becomes a value that the cluster refuses with bad_value. */
bool command_parse(char *line, text_command_t *command, problem_t *problem);

/* Adds it to the client's open batch. */
void command_add(agro_client_t *client, const text_command_t *command);

/* OP_NONE if there is no such command. */
op_t command_named(const char *name);

/* The same, with the problem. */
op_t command_find(const char *name, problem_t *problem);

/* Such as "move ID X Y [z= instance=]". */
enum { SYNOPSIS_BYTES = 160 };
const char *command_synopsis(op_t op, char text[SYNOPSIS_BYTES]);

#endif
