/* A one-line progress bar on standard error, drawn only if that is a terminal. */
#ifndef TOOLS_SUPPORT_PROGRESS_H
#define TOOLS_SUPPORT_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    bool on_terminal;
    int64_t next_draw_ns;
} progress_t;

progress_t progress_open(void);

/* Draws at most ten times a second. */
void progress_show(progress_t *progress, const char *label, unsigned done, unsigned total);
void progress_erase(const progress_t *progress);

#endif
