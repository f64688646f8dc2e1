#include "tools/web/reply.h"

#include "common/base/vec.h"

#include <string.h>

reply_t reply_text(unsigned status, const char *line)
{
    size_t bytes = strlen(line) + sizeof "\n";
    reply_t reply = {status, "text/plain; charset=utf-8", must_calloc(bytes, 1)};
    snprintf(reply.body, bytes, "%s\n", line);
    return reply;
}

reply_t reply_json(json_t *value)
{
    char *body = json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(15));
    json_decref(value);
    return body ? (reply_t){HTTP_OK, "application/json", body} : reply_text(HTTP_UNAVAILABLE, "out of memory");
}

reply_t reply_copy(const reply_t *reply)
{
    size_t bytes = strlen(reply->body) + 1;
    return (reply_t){reply->status, reply->content_type, memcpy(must_calloc(bytes, 1), reply->body, bytes)};
}
