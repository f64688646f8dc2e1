/* The stats socket's answer as a table for people. */
#ifndef TOOLS_CLI_STATS_TABLE_H
#define TOOLS_CLI_STATS_TABLE_H

#include <jansson.h>
#include <stdio.h>

void stats_table_print(FILE *out, json_t *stats);

#endif
