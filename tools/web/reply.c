#include "tools/web/reply.h"

#include "common/base/vec.h"

#include <inttypes.h>
#include <string.h>

reply_t reply_text(unsigned status, const char *line)
{
    size_t bytes = strlen(line) + sizeof "\n";
    reply_t reply = {.status = status, .content_type = "text/plain; charset=utf-8", .body = must_calloc(bytes, 1)};
    snprintf(reply.body, bytes, "%s\n", line);
    return reply;
}

reply_t reply_body(const char *content_type, char *text)
{
    return (reply_t){.status = HTTP_OK, .content_type = content_type, .body = text};
}

reply_t reply_json(json_t *value)
{
    char *body = json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(15));
    json_decref(value);
    return body ? reply_body("application/json", body) : reply_text(HTTP_UNAVAILABLE, "out of memory");
}

reply_t reply_copy(const reply_t *reply)
{
    size_t bytes = strlen(reply->body) + 1;
    reply_t copy = *reply;
    copy.body = memcpy(must_calloc(bytes, 1), reply->body, bytes);
    return copy;
}

json_t *id_json(uint64_t id)
{
    return json_sprintf("%" PRIu64, id);
}

json_t *numbers_json(const int32_t *numbers, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, json_integer(numbers[i]));
    return array;
}
