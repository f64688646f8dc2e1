#include "tools/web/ground.h"

/* The rest that a large answer earns the cluster. */
enum { POLYGONS_PER_MS_OF_REST = 2 };

typedef struct {
    agro_survey_t survey;
    json_t *json;
} plot_t;

static agro_status_t ask(void *context, agro_client_t *client)
{
    return agro_survey_ground(client, &((plot_t *)context)->survey, NULL);
}

static json_t *polygons_json(const agro_ground_t *ground)
{
    json_t *polygons = json_array();
    size_t corner = 0;
    for (size_t i = 0; i < ground->polygon_count; i++) {
        json_t *polygon = json_pack("[I]", (json_int_t)ground->islands[i]);
        for (size_t end = corner + ground->corner_counts[i]; corner < end; corner++) {
            for (size_t axis = 0; axis < 3; axis++)
                json_array_append_new(polygon, json_integer(ground->corners[3 * corner + axis]));
            json_array_append_new(polygon, json_integer(ground->walls[corner]));
        }
        json_array_append_new(polygons, polygon);
    }
    return polygons;
}

static void take(void *context, const agro_answer_t *part)
{
    plot_t *plot = context;
    for (size_t i = 0; i < part->picture_count; i++) {
        const agro_ground_t *ground = part->pictures[i]->ground;
        if (!ground)
            continue;
        json_decref(plot->json);
        plot->json =
            json_pack("{sosssbsbs{sisisisi}so}", "map", id_json(part->pictures[i]->map_checksum), "name", ground->map,
                      "flat", ground->flat, "too_many", ground->too_many, "bounds", "min_x", ground->min_x, "min_y",
                      ground->min_y, "max_x", ground->max_x, "max_y", ground->max_y, "polygons", polygons_json(ground));
    }
}

reply_t ground_survey(shared_client_t *shared, agro_survey_t area)
{
    plot_t plot = {.survey = area};
    plot.survey.size = sizeof area;
    plot.survey.limit = GROUND_POLYGONS_SHOWN_MAX;
    agro_error_t error;
    if (!shared_client_ask(shared, &(shared_client_question_t){ask, take, &plot, 0}, &error)) {
        json_decref(plot.json);
        return reply_text(HTTP_UNAVAILABLE, error.message);
    }
    if (!plot.json)
        return reply_text(HTTP_NOT_FOUND, "this instance has no map");
    size_t polygons = json_array_size(json_object_get(plot.json, "polygons"));
    reply_t reply = reply_json(plot.json);
    reply.rest_ms = (int64_t)polygons / POLYGONS_PER_MS_OF_REST;
    return reply;
}
