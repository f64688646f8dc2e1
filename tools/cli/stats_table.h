/* The stats socket's answer as a table for people. */
#ifndef TOOLS_CLI_STATS_TABLE_H
#define TOOLS_CLI_STATS_TABLE_H

#include "tools/support/stats_query.h"

/* Asks the cluster in `dir`, and prints `before` and the table. Returns an exit status, having said what is wrong. */
int stats_table_show(const char *dir, stats_source_t source, const char *before);

#endif
