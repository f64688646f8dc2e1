/* The stats socket's answer as a table for people. */
#ifndef TOOLS_CLI_STATS_TABLE_H
#define TOOLS_CLI_STATS_TABLE_H

/* Asks the cluster in `dir`, and prints `before` and the table. Returns an exit status, having said what is wrong. */
int stats_table_show(const char *dir, const char *before);

#endif
