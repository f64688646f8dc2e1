#include "tools/web/portrait.h"

#include "tools/why/explain.h"

#include <inttypes.h>

enum { ROWS_MAX = 12 };

static agro_status_t ask(void *inquiry, agro_client_t *client)
{
    return inquiry_ask(inquiry, client);
}

static void take(void *inquiry, const agro_answer_t *part)
{
    inquiry_take(inquiry, part);
}

static json_t *id_json(uint64_t id)
{
    return json_sprintf("%" PRIu64, id);
}

static json_t *why_json(const inquiry_t *inquiry)
{
    char *text = NULL;
    size_t bytes = 0;
    FILE *out = open_memstream(&text, &bytes);
    if (!out)
        return NULL;
    explain(out, inquiry, ROWS_MAX);
    json_t *why = fclose(out) == 0 ? json_string(text) : NULL;
    free(text);
    return why;
}

static json_t *list_json(const inquiry_t *inquiry)
{
    json_t *list = json_array();
    for (size_t i = 0; i < MIN(inquiry->entries.count, ROWS_MAX); i++) {
        const agro_entry_t *entry = &inquiry->entries.at[i];
        const acquaintance_t *other = inquiry_other(inquiry, entry->id);
        json_array_append_new(list, json_pack("{sosssssfsf}", "id", id_json(entry->id), "template",
                                              other ? other->template_name : "", "rank", agro_rank_name(entry->rank),
                                              "threat", (double)entry->threat / AGRO_POINT, "threat_needed",
                                              (double)entry->threat_needed / AGRO_POINT));
    }
    return list;
}

static json_t *describe(const inquiry_t *inquiry)
{
    const agro_entity_t *subject = &inquiry->subject;
    json_t *root = json_pack("{sisisisisi}", "x", subject->x, "y", subject->y, "home_x", subject->home_x, "home_y",
                             subject->home_y, "leash_radius", subject->player ? 0 : (int)subject->leash_radius);
    json_object_set_new(root, "id", id_json(subject->id));
    json_object_set_new(root, "time", json_real((double)(inquiry->tick * inquiry->tick_us) / (double)SECOND_US));
    json_object_set_new(root, "template", json_string(subject->template_name));
    json_object_set_new(root, "state", json_string(agro_state_name(subject->state)));
    json_object_set_new(root, "instance", id_json(subject->instance));
    json_object_set_new(root, "target", id_json(subject->target));
    json_object_set_new(root, "hates", list_json(inquiry));
    json_object_set_new(root, "why", why_json(inquiry));
    return root;
}

reply_t portrait_of(shared_client_t *shared, uint64_t id)
{
    inquiry_t inquiry = {.id = id, .others_max = 2 * ROWS_MAX};
    agro_error_t error;
    bool answered = true;
    while (answered && !inquiry.complete)
        answered = shared_client_ask(shared, &(shared_client_question_t){ask, take, &inquiry}, &error);
    reply_t reply = !answered       ? reply_text(HTTP_UNAVAILABLE, error.message)
                    : inquiry.found ? reply_json(describe(&inquiry))
                                    : reply_text(HTTP_NOT_FOUND, "there is no entity with this id");
    inquiry_free(&inquiry);
    return reply;
}
