/* An HTTP answer, before it meets the server. */
#ifndef TOOLS_WEB_REPLY_H
#define TOOLS_WEB_REPLY_H

#include <jansson.h>

enum {
    HTTP_OK = 200,
    HTTP_BAD_REQUEST = 400,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_METHOD_NOT_ALLOWED = 405,
    HTTP_TOO_MANY_REQUESTS = 429,
    HTTP_UNAVAILABLE = 503,
};

typedef struct {
    unsigned status;
    const char *content_type; /* static */
    char *body;               /* terminated; its holder frees it */
} reply_t;

/* One line of plain text. */
reply_t reply_text(unsigned status, const char *line);

/* Takes the value over. */
reply_t reply_json(json_t *value);

reply_t reply_copy(const reply_t *reply);

#endif
