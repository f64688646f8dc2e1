/* The page's files, which mk/web.mk puts into the program. */
#ifndef TOOLS_WEB_PAGE_H
#define TOOLS_WEB_PAGE_H

#include <stddef.h>

typedef struct {
    const char *path;
    size_t size;
    const unsigned char *bytes;
} page_file_t;

/* By the path of its URL; NULL if there is none. */
const page_file_t *page_find(const char *path);

const char *page_content_type(const page_file_t *file);

#endif
