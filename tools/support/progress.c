/* Draws the progress bar. */
#include "tools/support/progress.h"

#include "common/base/clock.h"

#include <stdio.h>
#include <unistd.h>

#define FULL_BAR "##############################"

progress_t progress_open(void)
{
    return (progress_t){.on_terminal = isatty(STDERR_FILENO)};
}

/* The cursor is left at the start of the line, so that an error message covers the bar. */
void progress_show(progress_t *progress, const char *label, unsigned done, unsigned total)
{
    if (!progress->on_terminal || clock_now_ns() < progress->next_draw_ns)
        return;
    progress->next_draw_ns = clock_now_ns() + SECOND_NS / 10;
    unsigned width = sizeof FULL_BAR - 1;
    fprintf(stderr, "%-12s [%-*.*s] %3u%%\r", label, (int)width, (int)(width * done / total), FULL_BAR,
            100 * done / total);
}

void progress_erase(const progress_t *progress)
{
    if (progress->on_terminal)
        fputs("\033[K", stderr);
}
