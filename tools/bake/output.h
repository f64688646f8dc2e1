/* Writing a file so that a failure leaves the old one, and a cluster that reloads never reads half of the new. */
#ifndef TOOLS_BAKE_OUTPUT_H
#define TOOLS_BAKE_OUTPUT_H

#include <stdbool.h>
#include <stddef.h>

/* False after saying why. A device or a pipe is written to as it is. */
bool output_write(const char *path, const void *data, size_t bytes);

/* Whether the two name one regular file, or would once it is made. */
bool output_would_replace(const char *path, const char *other);

#endif
