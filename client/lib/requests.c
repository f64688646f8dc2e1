/* Sending batches, questions and orders. Each is kept until answered, within limits that hold a fast caller back. */
#include "client/lib/client.h"

#include "client/lib/growth.h"
#include "client/lib/requests.h"
#include "common/base/units.h"

/* Half or less of the cluster's own limits, so that one client alone never has a request refused as queue_full. */
enum {
    UNANSWERED_COMMANDS_MAX = QUEUE_COMMANDS_MAX / 2,
    UNANSWERED_BYTES_MAX = QUEUE_BYTES_MAX / 2,
    UNANSWERED_BATCHES_MAX = QUEUE_BATCHES_MAX / 4,
    UNANSWERED_QUESTIONS_MAX = QUESTIONS_MAX / 2,
    REQUEST_BYTES_MAX = 64, /* the frame before a batch's commands */
};

static agro_status_t fail_with(agro_client_t *client, const agro_error_t *error)
{
    client->error = *error;
    return error->code;
}

static agro_status_t check_batch(agro_client_t *client, const Agro__Commands *commands)
{
    const lib_unanswered_t *waiting = &client->batches;
    size_t bytes = agro__commands__get_packed_size(commands);
    if (client->failure.code)
        return fail_with(client, &client->failure);
    if (client->batch.spoiled.code)
        return fail_with(client, &client->batch.spoiled);
    if (bytes > BATCH_BYTES_MAX - REQUEST_BYTES_MAX)
        return error_set(&client->error, AGRO_ERROR_TOO_LARGE, "a batch of %zu bytes is over the limit of 64 MiB",
                         bytes);
    if (!client->welcome)
        return error_set(&client->error, AGRO_ERROR_NOT_CONNECTED,
                         "batches cannot be numbered until the cluster has answered once");
    if (waiting->count >= UNANSWERED_BATCHES_MAX || waiting->commands + commands->n_op > UNANSWERED_COMMANDS_MAX ||
        waiting->bytes + bytes > UNANSWERED_BYTES_MAX)
        return error_set(&client->error, AGRO_ERROR_BUSY, "%zu commands in %zu batches are not yet acknowledged",
                         waiting->commands, waiting->count);
    return AGRO_OK;
}

static agro_status_t post_batch(agro_client_t *client, const Agro__Commands *commands, uint64_t step_until,
                                uint64_t step_ticks)
{
    Agro__Batch batch = AGRO__BATCH__INIT;
    batch.number = client->last_number + 1;
    batch.count = (uint32_t)commands->n_op;
    batch.step_until = step_until;
    batch.step_ticks = step_ticks;
    Agro__Request request = AGRO__REQUEST__INIT;
    request.body_case = AGRO__REQUEST__BODY_BATCH;
    request.batch = &batch;
    lib_letter_t *letter = lib_unanswered_add(&client->batches, batch.number, &request, commands);
    if (!letter)
        return error_no_memory(&client->error);
    letter->step_until = step_until;
    letter->step_ticks = step_ticks;
    client->last_number = batch.number;
    client->step_until = MAX(client->step_until, step_until);
    if (client->world.connected)
        lib_letter_send(letter, &client->transport);
    return AGRO_OK;
}

static agro_status_t send_batch(agro_client_t *client, uint64_t step_until, uint64_t step_ticks, uint64_t *number)
{
    Agro__Commands commands = lib_batch_message(&client->batch);
    agro_status_t status = check_batch(client, &commands);
    if (status == AGRO_OK)
        status = post_batch(client, &commands, step_until, step_ticks);
    if (status != AGRO_ERROR_BUSY && status != AGRO_ERROR_NOT_CONNECTED)
        lib_batch_clear(&client->batch);
    if (status == AGRO_OK && number)
        *number = client->last_number;
    return status;
}

agro_status_t agro_step_until(agro_client_t *client, uint64_t next_tick, uint64_t *number)
{
    return send_batch(client, next_tick, 0, number);
}

agro_status_t agro_send(agro_client_t *client, uint64_t *number)
{
    return agro_step_until(client, 0, number);
}

agro_status_t agro_step(agro_client_t *client, uint64_t ticks, uint64_t *number)
{
    uint64_t from = MAX(MAX(client->world.next_tick, client->world.connected_tick), client->step_until);
    return agro_step_until(client, ticks ? from + MIN(ticks, UINT64_MAX - from) : 0, number);
}

/* Unlike client->step_until, this leaves out steps that were refused as out of range. */
agro_status_t agro_step_by(agro_client_t *client, uint64_t ticks, uint64_t *number)
{
    if (!ticks)
        return agro_send(client, number);
    uint64_t from = MAX(MAX(client->world.next_tick, client->world.connected_tick), client->begun_step.until);
    for (const lib_letter_t *batch = client->batches.first; batch; batch = batch->next)
        from = batch->key > client->lost_until ? MAX(from, batch->step_until) : from;
    return send_batch(client, from + MIN(ticks, UINT64_MAX - from), ticks, number);
}

size_t agro_unacknowledged(const agro_client_t *client)
{
    return client->batches.count;
}

/* `own_tag` is the tag's place inside `request`. */
static agro_status_t post_tagged(agro_client_t *client, const Agro__Request *request, uint64_t *own_tag, uint64_t *tag)
{
    if (client->failure.code)
        return fail_with(client, &client->failure);
    if (client->questions.count >= UNANSWERED_QUESTIONS_MAX)
        return error_set(&client->error, AGRO_ERROR_BUSY, "%zu questions are not yet answered",
                         client->questions.count);
    *own_tag = ++client->last_tag;
    lib_letter_t *letter = lib_unanswered_add(&client->questions, *own_tag, request, NULL);
    if (!letter)
        return error_no_memory(&client->error);
    letter->survey = request->body_case == AGRO__REQUEST__BODY_QUESTION &&
                     request->question->about_case == AGRO__QUESTION__ABOUT_SURVEY;
    letter->watch = request->body_case == AGRO__REQUEST__BODY_QUESTION &&
                    request->question->about_case == AGRO__QUESTION__ABOUT_WATCH;
    if (client->world.connected)
        lib_letter_send(letter, &client->transport);
    if (tag)
        *tag = *own_tag;
    return AGRO_OK;
}

static agro_status_t ask(agro_client_t *client, Agro__Question *question, uint64_t *tag)
{
    Agro__Request request = AGRO__REQUEST__INIT;
    request.body_case = AGRO__REQUEST__BODY_QUESTION;
    request.question = question;
    return post_tagged(client, &request, &question->tag, tag);
}

static agro_status_t ask_dump(agro_client_t *client, Agro__Dump *dump, uint64_t *tag)
{
    Agro__Question question = AGRO__QUESTION__INIT;
    question.about_case = AGRO__QUESTION__ABOUT_DUMP;
    question.dump = dump;
    return ask(client, &question, tag);
}

bool lib_requests_dump(agro_client_t *client, Agro__Dump *dump, lib_asker_t asker)
{
    agro_error_t games_error = client->error;
    bool asked = ask_dump(client, dump, NULL) == AGRO_OK;
    client->error = games_error;
    if (asked)
        client->questions.last->asker = asker;
    return asked;
}

agro_status_t agro_dump(agro_client_t *client, const uint64_t *ids, size_t count, uint64_t *tag)
{
    if (!ids || count == 0 || count > DUMP_IDS_MAX)
        return error_set(&client->error, AGRO_ERROR_ARGUMENT, "a dump names 1 to %d ids", DUMP_IDS_MAX);
    Agro__Dump dump = AGRO__DUMP__INIT;
    dump.ids = (uint64_t *)ids;
    dump.n_ids = count;
    return ask_dump(client, &dump, tag);
}

agro_status_t agro_dump_instance(agro_client_t *client, uint64_t instance, uint64_t *tag)
{
    Agro__Dump dump = AGRO__DUMP__INIT;
    dump.one_instance = true;
    dump.instance = instance;
    return ask_dump(client, &dump, tag);
}

agro_status_t agro_dump_all(agro_client_t *client, uint64_t *tag)
{
    Agro__Dump dump = AGRO__DUMP__INIT;
    return ask_dump(client, &dump, tag);
}

agro_status_t agro_hash(agro_client_t *client, uint64_t *tag)
{
    Agro__Hash hash = AGRO__HASH__INIT;
    Agro__Question question = AGRO__QUESTION__INIT;
    question.about_case = AGRO__QUESTION__ABOUT_HASH;
    question.hash = &hash;
    return ask(client, &question, tag);
}

agro_status_t agro_watch(agro_client_t *client, const agro_area_t *area, uint64_t *tag)
{
    Agro__Area packed;
    if (lib_area_pack(area, &packed, &client->error) != AGRO_OK)
        return client->error.code;
    Agro__Question question = AGRO__QUESTION__INIT;
    question.about_case = AGRO__QUESTION__ABOUT_WATCH;
    question.watch = &packed;
    return ask(client, &question, tag);
}

static agro_status_t ask_survey(agro_client_t *client, const agro_survey_t *survey, Agro__Subject subject, uint64_t id,
                                uint64_t *tag)
{
    if (!survey || survey->size < offsetof(agro_survey_t, reserved) || survey->size > GROWN_BYTES_MAX)
        return error_set(&client->error, AGRO_ERROR_ARGUMENT, "a survey's size must be sizeof(agro_survey_t)");
    if (!lib_rest_is_zero(survey, offsetof(agro_survey_t, reserved), survey->size))
        return error_set(&client->error, AGRO_ERROR_ARGUMENT,
                         "the survey sets a field that libagro " AGRO_VERSION " lacks; start from a zeroed one");
    Agro__Survey packed = AGRO__SURVEY__INIT;
    packed.instance = survey->instance;
    packed.min_x = survey->min_x;
    packed.min_y = survey->min_y;
    packed.max_x = survey->max_x;
    packed.max_y = survey->max_y;
    packed.limit = survey->limit;
    packed.columns = survey->columns;
    packed.rows = survey->rows;
    packed.subject = subject;
    packed.id = id;
    Agro__Question question = AGRO__QUESTION__INIT;
    question.about_case = AGRO__QUESTION__ABOUT_SURVEY;
    question.survey = &packed;
    return ask(client, &question, tag);
}

agro_status_t agro_survey(agro_client_t *client, const agro_survey_t *survey, uint64_t *tag)
{
    return ask_survey(client, survey, AGRO__SUBJECT__SUBJECT_ENTITIES, 0, tag);
}

agro_status_t agro_survey_ground(agro_client_t *client, const agro_survey_t *survey, uint64_t *tag)
{
    return ask_survey(client, survey, AGRO__SUBJECT__SUBJECT_GROUND, 0, tag);
}

/* It has a grid so that a cluster of release 1.0.0 answers it, if with nothing of use. */
static const agro_survey_t no_area = {.size = sizeof no_area, .columns = 1, .rows = 1};

agro_status_t agro_survey_world(agro_client_t *client, uint64_t *tag)
{
    return ask_survey(client, &no_area, AGRO__SUBJECT__SUBJECT_CENSUS, 0, tag);
}

agro_status_t agro_survey_npc(agro_client_t *client, uint64_t id, uint64_t *tag)
{
    return ask_survey(client, &no_area, AGRO__SUBJECT__SUBJECT_PLAN, id, tag);
}

static agro_status_t order(agro_client_t *client, Agro__Admin *admin, uint64_t *tag)
{
    Agro__Request request = AGRO__REQUEST__INIT;
    request.body_case = AGRO__REQUEST__BODY_ADMIN;
    request.admin = admin;
    return post_tagged(client, &request, &admin->tag, tag);
}

agro_status_t agro_resize(agro_client_t *client, uint32_t workers, uint64_t *tag)
{
    Agro__Admin admin = AGRO__ADMIN__INIT;
    admin.order_case = AGRO__ADMIN__ORDER_RESIZE;
    admin.resize = workers;
    return order(client, &admin, tag);
}

agro_status_t agro_reload(agro_client_t *client, uint64_t *tag)
{
    Agro__Admin admin = AGRO__ADMIN__INIT;
    admin.order_case = AGRO__ADMIN__ORDER_RELOAD;
    admin.reload = true;
    return order(client, &admin, tag);
}

agro_status_t agro_reload_spawns(agro_client_t *client, bool dry_run, uint64_t *tag)
{
    Agro__ReloadSpawns spawns = AGRO__RELOAD_SPAWNS__INIT;
    spawns.dry_run = dry_run;
    Agro__Admin admin = AGRO__ADMIN__INIT;
    admin.order_case = AGRO__ADMIN__ORDER_RELOAD_SPAWNS;
    admin.reload_spawns = &spawns;
    return order(client, &admin, tag);
}

agro_status_t agro_handover(agro_client_t *client, uint64_t *tag)
{
    const Agro__Welcome *welcome = client->welcome ? client->welcome->welcome : NULL;
    Agro__Admin admin = AGRO__ADMIN__INIT;
    admin.order_case = AGRO__ADMIN__ORDER_HANDOVER;
    admin.handover = welcome && welcome->n_starts ? welcome->starts[0] : 0;
    return order(client, &admin, tag);
}
