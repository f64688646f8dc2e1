#include "tools/web/page.h"

#include "common/base/units.h"

#include <string.h>

static const page_file_t files[] = {
#include "web_files.inc"
};

const page_file_t *page_find(const char *path)
{
    if (strcmp(path, "/") == 0)
        path = "/index.html";
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if (strcmp(files[i].path, path) == 0)
            return &files[i];
    }
    return NULL;
}

const char *page_content_type(const page_file_t *file)
{
    if (strstr(file->path, ".html"))
        return "text/html; charset=utf-8";
    if (strstr(file->path, ".css"))
        return "text/css; charset=utf-8";
    return strstr(file->path, ".svg") ? "image/svg+xml" : "text/javascript; charset=utf-8";
}
