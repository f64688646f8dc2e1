/* An HTTP answer, before it meets the server. */
#ifndef TOOLS_WEB_REPLY_H
#define TOOLS_WEB_REPLY_H

#include <jansson.h>
#include <stdint.h>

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
    int64_t rest_ms;          /* for one that cost the cluster much: the least time before it is asked again */
    int64_t age_ms;           /* since the cluster was asked; the pacer sets it */
} reply_t;

/* One line of plain text. */
reply_t reply_text(unsigned status, const char *line);

/* Takes the text over. */
reply_t reply_body(const char *content_type, char *text);

/* Takes the value over. */
reply_t reply_json(json_t *value);

reply_t reply_copy(const reply_t *reply);

/* As text, since JavaScript keeps only 53 bits of a number. */
json_t *id_json(uint64_t id);

json_t *numbers_json(const int32_t *numbers, size_t count);

#endif
