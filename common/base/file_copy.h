/* Copying between open files, which may be on different file systems. */
#ifndef COMMON_BASE_FILE_COPY_H
#define COMMON_BASE_FILE_COPY_H

#include <stdbool.h>
#include <stddef.h>

/* Writes the first `bytes` of `from` at the position of `to`. Sets errno if it fails. */
bool file_copy(int from, int to, size_t bytes);

#endif
