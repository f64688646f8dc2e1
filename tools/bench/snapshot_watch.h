/* Counts the snapshots that a cluster finishes in its data folder. */
#ifndef TOOLS_BENCH_SNAPSHOT_WATCH_H
#define TOOLS_BENCH_SNAPSHOT_WATCH_H

/* A descriptor, or -1 having said why. */
int snapshot_watch_open(const char *folder);

/* Returns the count since it was opened. */
unsigned snapshot_watch_close(int watch);

#endif
