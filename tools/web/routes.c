#include "tools/web/routes.h"

#include "common/base/clock.h"
#include "common/base/number.h"
#include "common/base/units.h"
#include "tools/support/stats_query.h"
#include "tools/web/census.h"
#include "tools/web/ground.h"
#include "tools/web/map.h"
#include "tools/web/portrait.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MONITORING_MS = 50, STATS_MS = 900, ENTITY_MS = 400, GROUND_MS = 2000, MAP_MS_MIN = 200 };

/* A survey reads every entity of the world, and each zone fills a grid. These times between surveys, for each of
 * both, keep their cost a fixed small share of a core at any size. */
enum { MAP_NS_PER_ENTITY = 12000, MAP_MS_PER_ZONE = 40 };

/* A census reads every entity too, and is less urgent. */
enum { MAPS_PER_CENSUS = 8 };

typedef struct {
    routes_t *routes;
    uint64_t id, rows;
    agro_survey_t area;
    int64_t refresh_ms;
} question_t;

static reply_t ask_stats_socket(const question_t *question, const char *request, const char *content_type)
{
    agro_error_t error;
    char *text = stats_query_text(question->routes->shared.dir, request, &error);
    return text ? reply_body(content_type, text) : reply_text(HTTP_UNAVAILABLE, error.message);
}

static reply_t ask_stats(void *question)
{
    return ask_stats_socket(question, "stats", "application/json");
}

static reply_t ask_metrics(void *question)
{
    return ask_stats_socket(question, "metrics", "text/plain; version=0.0.4; charset=utf-8");
}

static reply_t ask_health(void *question)
{
    reply_t stats = ask_stats(question);
    if (stats.status != HTTP_OK)
        return stats;
    free(stats.body);
    return reply_text(HTTP_OK, "ok");
}

static reply_t ask_map(void *context)
{
    const question_t *question = context;
    return map_survey(&question->routes->shared, question->area, question->refresh_ms);
}

static reply_t ask_entity(void *context)
{
    const question_t *question = context;
    return portrait_of(&question->routes->shared, question->id, question->rows);
}

static reply_t ask_ground(void *context)
{
    const question_t *question = context;
    return ground_survey(&question->routes->shared, question->area);
}

static reply_t ask_census(void *context)
{
    const question_t *question = context;
    return census_take(&question->routes->shared, question->refresh_ms);
}

static reply_t paced(question_t *question, paced_t kind, const char *key, int64_t interval_ms, reply_t (*ask)(void *))
{
    return pacer_answer(&question->routes->pacers[kind], &(paced_question_t){key, interval_ms * MS_NS, ask, question});
}

static reply_t answer_stats(question_t *question)
{
    return paced(question, PACED_STATS, "stats", STATS_MS, ask_stats);
}

static bool read_id(struct MHD_Connection *request, const char *name, uint64_t *id)
{
    const char *text = MHD_lookup_connection_value(request, MHD_GET_ARGUMENT_KIND, name);
    return text && number_parse_id(text, id) == NUMBER_OK;
}

static bool read_position(struct MHD_Connection *request, const char *name, int32_t *position)
{
    static const number_format_t format = {0, -POSITION_MAX, POSITION_MAX, ROUND_NEVER};
    const char *text = MHD_lookup_connection_value(request, MHD_GET_ARGUMENT_KIND, name);
    int64_t value = 0;
    bool read = text && number_parse(text, &format, &value) == NUMBER_OK;
    *position = (int32_t)value;
    return read;
}

static int64_t map_interval_ms(const char *stats_text)
{
    json_t *stats = json_loads(stats_text, 0, NULL);
    int64_t entities = json_integer_value(json_object_get(stats, "entities"));
    int64_t zones = json_integer_value(json_object_get(stats, "workers"));
    json_decref(stats);
    return MAX(MAP_MS_MIN, entities * MAP_NS_PER_ENTITY / MS_NS + zones * MAP_MS_PER_ZONE);
}

static bool read_area(struct MHD_Connection *request, agro_survey_t *area, char key[PACER_KEY_BYTES])
{
    if (!read_id(request, "instance", &area->instance) || !read_position(request, "min_x", &area->min_x) ||
        !read_position(request, "min_y", &area->min_y) || !read_position(request, "max_x", &area->max_x) ||
        !read_position(request, "max_y", &area->max_y) || area->min_x > area->max_x || area->min_y > area->max_y)
        return false;
    snprintf(key, PACER_KEY_BYTES, "%" PRIu64 " %d %d %d %d", area->instance, area->min_x, area->min_y, area->max_x,
             area->max_y);
    return true;
}

static reply_t refuse_area(void)
{
    return reply_text(HTTP_BAD_REQUEST, "a map needs an instance from 0 to 2^64-1, and a rectangle: min_x, min_y, "
                                        "max_x and max_y, in hundredths from -1000000000 to 1000000000");
}

/* For a question that reads the whole world, and may be asked once in the time of so many maps. */
static reply_t paced_by_size(question_t *question, paced_t kind, const char *key, int64_t maps, reply_t (*ask)(void *))
{
    reply_t stats = answer_stats(question);
    if (stats.status != HTTP_OK)
        return stats;
    question->refresh_ms = maps * map_interval_ms(stats.body);
    free(stats.body);
    return paced(question, kind, key, question->refresh_ms, ask);
}

static reply_t answer_map(question_t *question, struct MHD_Connection *request)
{
    char key[PACER_KEY_BYTES];
    return read_area(request, &question->area, key) ? paced_by_size(question, PACED_MAP, key, 1, ask_map)
                                                    : refuse_area();
}

static reply_t answer_ground(question_t *question, struct MHD_Connection *request)
{
    char key[PACER_KEY_BYTES];
    return read_area(request, &question->area, key) ? paced(question, PACED_GROUND, key, GROUND_MS, ask_ground)
                                                    : refuse_area();
}

static reply_t answer_entity(question_t *question, struct MHD_Connection *request)
{
    if (!read_id(request, "id", &question->id) || question->id == 0)
        return reply_text(HTTP_BAD_REQUEST, "an id is a whole number from 1 to 2^64-1");
    question->rows = PORTRAIT_ROWS;
    if (MHD_lookup_connection_value(request, MHD_GET_ARGUMENT_KIND, "rows") &&
        (!read_id(request, "rows", &question->rows) || question->rows < 1 || question->rows > PORTRAIT_ROWS_MAX))
        return reply_text(HTTP_BAD_REQUEST, "rows is a whole number from 1 to 4096");
    char key[PACER_KEY_BYTES];
    snprintf(key, sizeof key, "%" PRIu64 " %" PRIu64, question->id, question->rows);
    return paced(question, PACED_ENTITY, key, ENTITY_MS, ask_entity);
}

reply_t routes_answer(routes_t *routes, const char *path, struct MHD_Connection *request)
{
    question_t question = {.routes = routes};
    if (strcmp(path, "/metrics") == 0)
        return paced(&question, PACED_MONITORING, path, MONITORING_MS, ask_metrics);
    if (strcmp(path, "/healthz") == 0)
        return paced(&question, PACED_MONITORING, path, MONITORING_MS, ask_health);
    if (strcmp(path, "/api/stats") == 0)
        return answer_stats(&question);
    if (strcmp(path, "/api/map") == 0)
        return answer_map(&question, request);
    if (strcmp(path, "/api/entity") == 0)
        return answer_entity(&question, request);
    if (strcmp(path, "/api/ground") == 0)
        return answer_ground(&question, request);
    if (strcmp(path, "/api/census") == 0)
        return paced_by_size(&question, PACED_CENSUS, path, MAPS_PER_CENSUS, ask_census);
    return reply_text(HTTP_NOT_FOUND, "no such page; there are /, /metrics and /healthz");
}

void routes_init(routes_t *routes, const char *dir)
{
    shared_client_init(&routes->shared, dir);
    for (paced_t kind = 0; kind < PACED_COUNT; kind++)
        pacer_init(&routes->pacers[kind]);
}

void routes_stop(routes_t *routes)
{
    for (paced_t kind = 0; kind < PACED_COUNT; kind++)
        pacer_stop(&routes->pacers[kind]);
}

void routes_free(routes_t *routes)
{
    for (paced_t kind = 0; kind < PACED_COUNT; kind++)
        pacer_free(&routes->pacers[kind]);
    shared_client_free(&routes->shared);
}
