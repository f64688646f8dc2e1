#include "tools/web/portrait.h"

#include "tools/why/explain.h"

/* Enough for a raid, so that the map can mark all whom its boss cannot see or reach. */
enum { LOOKED_UP_LEAST = 48 };

/* The rest that a long answer earns the cluster, in microseconds for each entity and entry that it held. */
enum { REST_US_PER_ENTITY = 2000, REST_US_PER_ENTRY = 100, REST_MS_MAX = 10000 };

/* A name never holds it, since "why" escapes control characters. */
#define ID_MARK "\x1f"

typedef struct {
    inquiry_t inquiry;
    size_t rows;
    uint64_t plan_tag;
    json_t *plan;
} portrait_t;

/* The plan goes with the first dump, so that the workers mostly wake once for both. */
static agro_status_t ask(void *context, agro_client_t *client)
{
    portrait_t *portrait = context;
    portrait->plan_tag = 0;
    return inquiry_ask(&portrait->inquiry, client);
}

static agro_status_t ask_with_plan(void *context, agro_client_t *client)
{
    portrait_t *portrait = context;
    agro_status_t status = ask(portrait, client);
    return status == AGRO_OK ? agro_survey_npc(client, portrait->inquiry.id, &portrait->plan_tag) : status;
}

static void take(void *context, const agro_answer_t *part)
{
    portrait_t *portrait = context;
    if (part->tag != portrait->plan_tag)
        inquiry_take(&portrait->inquiry, part);
    for (size_t i = 0; i < part->picture_count; i++) {
        const agro_plan_t *plan = part->pictures[i]->plan;
        if (!plan)
            continue;
        json_decref(portrait->plan);
        portrait->plan = json_pack("{sIsbsoso}", "aggro_radius", (json_int_t)plan->aggro_radius, "no_path",
                                   plan->no_path, "path", numbers_json(plan->path, 3 * plan->path_count), "route",
                                   numbers_json(plan->route, 3 * plan->route_count));
    }
}

static json_t *why_json(portrait_t *portrait, const char *id_mark)
{
    char *text = NULL;
    size_t bytes = 0;
    FILE *out = open_memstream(&text, &bytes);
    if (!out)
        return NULL;
    portrait->inquiry.id_mark = id_mark;
    explain(out, &portrait->inquiry, portrait->rows);
    json_t *why = fclose(out) == 0 ? json_string(text) : NULL;
    free(text);
    return why;
}

static json_t *list_json(const portrait_t *portrait)
{
    const inquiry_t *inquiry = &portrait->inquiry;
    json_t *list = json_array();
    for (size_t i = 0; i < inquiry->entries.count; i++) {
        const agro_entry_t *entry = &inquiry->entries.at[i];
        if (i >= portrait->rows && entry->id != inquiry->subject.target)
            continue;
        const acquaintance_t *other = inquiry_other(inquiry, entry->id);
        json_array_append_new(list, json_pack("{sosssssfsf}", "id", id_json(entry->id), "template",
                                              other ? other->template_name : "", "rank", agro_rank_name(entry->rank),
                                              "threat", (double)entry->threat / AGRO_POINT, "threat_needed",
                                              (double)entry->threat_needed / AGRO_POINT));
    }
    return list;
}

/* Those on its list whom it cannot see or cannot walk to. */
static json_t *barred_json(const inquiry_t *inquiry)
{
    json_t *list = json_array();
    for (size_t i = 0; i < inquiry->entries.count; i++) {
        const agro_entry_t *entry = &inquiry->entries.at[i];
        const acquaintance_t *other = inquiry_other(inquiry, entry->id);
        bool no_path = entry->no_path || entry->unreachable_until;
        if (other && entry->distance != UINT64_MAX && (entry->out_of_sight || no_path))
            json_array_append_new(list, json_pack("{sosisisbsb}", "id", id_json(entry->id), "x", other->x, "y",
                                                  other->y, "out_of_sight", entry->out_of_sight, "no_path", no_path));
    }
    return list;
}

static double seconds_at(const inquiry_t *inquiry, uint64_t tick)
{
    return (double)(tick * inquiry->tick_us) / (double)SECOND_US;
}

static json_t *cast_json(const inquiry_t *inquiry)
{
    const agro_entity_t *npc = &inquiry->subject;
    if (!npc->cast_until)
        return json_null();
    const acquaintance_t *pick = inquiry_other(inquiry, npc->cast_target);
    json_t *cast = json_pack("{sssosf}", "ability", npc->casting, "pick", id_json(npc->cast_target), "seconds",
                             seconds_at(inquiry, npc->cast_until - MIN(inquiry->tick, npc->cast_until)));
    if (pick)
        json_object_set_new(cast, "at", json_pack("{sisi}", "x", pick->x, "y", pick->y));
    return cast;
}

/* What keeps it from walking where it would, other than a cast or the ground. */
static const char *hindrance_of(const agro_entity_t *entity)
{
    if (entity->stun_until)
        return "stunned";
    if (entity->incapacitate_until)
        return "incapacitated";
    if (entity->root_until)
        return "rooted";
    if (entity->flee_until)
        return "fleeing";
    return !entity->player && entity->target && !entity->speed ? "has a speed of 0" : "";
}

static json_t *describe(portrait_t *portrait, int64_t refresh_ms)
{
    const inquiry_t *inquiry = &portrait->inquiry;
    const agro_entity_t *subject = &inquiry->subject;
    json_t *root =
        json_pack("{sisisisisisisi}", "x", subject->x, "y", subject->y, "z", subject->z, "home_x", subject->home_x,
                  "home_y", subject->home_y, "leash_radius", subject->player ? 0 : (int)subject->leash_radius,
                  "wander_radius", (int)subject->wander_radius);
    json_object_set_new(root, "id", id_json(subject->id));
    json_object_set_new(root, "time", json_real(seconds_at(inquiry, inquiry->tick)));
    json_object_set_new(root, "template", json_string(subject->template_name));
    json_object_set_new(root, "player", json_boolean(subject->player));
    json_object_set_new(root, "state", json_string(agro_state_name(subject->state)));
    json_object_set_new(root, "instance", id_json(subject->instance));
    json_object_set_new(root, "target", id_json(subject->target));
    json_object_set_new(root, "hates", list_json(portrait));
    json_object_set_new(root, "longest_list",
                        json_integer((json_int_t)MAX(subject->hates_count, subject->hated_by_count)));
    json_object_set_new(root, "why", why_json(portrait, NULL));
    json_object_set_new(root, "why_marked", why_json(portrait, ID_MARK));
    json_object_set(root, "plan", portrait->plan ? portrait->plan : json_null());
    json_object_set_new(root, "barred", subject->player ? json_array() : barred_json(inquiry));
    json_object_set_new(root, "cast", cast_json(inquiry));
    json_object_set_new(root, "hindrance", json_string(hindrance_of(subject)));
    json_object_set_new(root, "refresh_ms", json_integer(refresh_ms));
    return root;
}

reply_t portrait_of(shared_client_t *shared, uint64_t id, size_t rows)
{
    portrait_t portrait = {.inquiry = {.id = id, .listed_max = MAX(rows, LOOKED_UP_LEAST)}, .rows = rows};
    inquiry_t *inquiry = &portrait.inquiry;
    agro_error_t error;
    bool answered = shared_client_ask(shared, &(shared_client_question_t){ask_with_plan, take, &portrait, 1}, &error);
    while (answered && !inquiry->complete)
        answered = shared_client_ask(shared, &(shared_client_question_t){ask, take, &portrait, 0}, &error);
    int64_t rest_ms =
        (int64_t)(inquiry->entities_read * REST_US_PER_ENTITY + inquiry->entries_read * REST_US_PER_ENTRY) / 1000;
    rest_ms = MIN(rest_ms, REST_MS_MAX);
    reply_t reply = !answered        ? reply_text(HTTP_UNAVAILABLE, error.message)
                    : inquiry->found ? reply_json(describe(&portrait, rest_ms))
                                     : reply_text(HTTP_NOT_FOUND, "there is no entity with this id");
    reply.rest_ms = rest_ms;
    inquiry_free(inquiry);
    json_decref(portrait.plan);
    return reply;
}
