#include "coordinator/clients/request.h"

#include "common/base/bump.h"
#include "common/shm/belonging.h"
#include "coordinator/tick/wire_fields.h"

enum { SURVEY_LIMIT_MAX = 65536, SURVEY_SIDE_MAX = 256 };

static void refuse(request_t *request, reason_t reason, const char *detail)
{
    request->refused = reason;
    request->detail = detail;
}

static void check_area(request_t *request, const Agro__Area *area)
{
    if (area->n_instances > AREA_INSTANCES_MAX)
        refuse(request, REASON_TOO_MANY, "an area has at most 1,024 instances");
    else if (area->has_rectangle && (area->min_x > area->max_x || area->min_y > area->max_y))
        refuse(request, REASON_BAD_VALUE, "an area's minimum is above its maximum");
}

static void check_hello(request_t *request, const Agro__Hello *hello, frame_t head)
{
    if (hello->version != PROTOCOL_VERSION)
        refuse(request, REASON_BAD_VERSION, "this cluster speaks version 1 of the protocol");
    else if (!client_key(hello->name) || wire_has_zero_in_string(&agro__request__descriptor, head))
        refuse(request, REASON_MALFORMED, "a client's name is 1 to 63 bytes of printable ASCII");
    else if (hello->lease_us > DURATION_MAX_US)
        refuse(request, REASON_OUT_OF_RANGE, "a lease lasts at most 1,000,000,000 seconds");
    else if (hello->area)
        check_area(request, hello->area);
}

static void check_batch(request_t *request, const Agro__Batch *batch, size_t frames, size_t bytes)
{
    if (batch->number == 0)
        refuse(request, REASON_MALFORMED, "a batch's number is 1 or more");
    else if (batch->count > BATCH_COMMANDS_MAX || bytes > BATCH_BYTES_MAX)
        refuse(request, REASON_BATCH_TOO_LARGE, "a batch holds at most 1,000,000 commands and 64 MiB");
    else if (frames > 1 || (batch->count > 0) != (bytes > 0))
        refuse(request, REASON_MALFORMED, "one frame of Commands follows a Batch, unless its count is 0");
}

static void check_survey(request_t *request, const Agro__Survey *survey)
{
    if (survey->min_x > survey->max_x || survey->min_y > survey->max_y)
        refuse(request, REASON_BAD_VALUE, "a survey's minimum is above its maximum");
    else if (survey->limit > SURVEY_LIMIT_MAX)
        refuse(request, REASON_OUT_OF_RANGE, "a survey's limit is at most 65,536");
    else if ((uint32_t)survey->subject > AGRO__SUBJECT__SUBJECT_PLAN)
        refuse(request, REASON_BAD_VALUE, "this cluster surveys entities, the ground, a census and a plan");
    else if (!survey->subject &&
             (MIN(survey->columns, survey->rows) < 1 || MAX(survey->columns, survey->rows) > SURVEY_SIDE_MAX))
        refuse(request, REASON_OUT_OF_RANGE, "a survey has 1 to 256 columns and rows");
}

static void check_question(request_t *request, const Agro__Question *question)
{
    if (question->about_case == AGRO__QUESTION__ABOUT__NOT_SET)
        refuse(request, REASON_MALFORMED, "this cluster answers dump, hash, survey and watch");
    else if (question->about_case == AGRO__QUESTION__ABOUT_SURVEY)
        check_survey(request, question->survey);
    else if (question->about_case == AGRO__QUESTION__ABOUT_WATCH)
        check_area(request, question->watch);
    else if (question->about_case == AGRO__QUESTION__ABOUT_DUMP && question->dump->n_ids > DUMP_IDS_MAX)
        refuse(request, REASON_TOO_MANY, "a dump names at most 4,096 ids");
}

static void check_admin(request_t *request, const Agro__Admin *admin)
{
    if (admin->order_case == AGRO__ADMIN__ORDER__NOT_SET)
        refuse(request, REASON_MALFORMED, "this cluster takes the orders resize, reload and handover");
    else if (admin->order_case == AGRO__ADMIN__ORDER_RESIZE && (admin->resize < 1 || admin->resize > WORKERS_MAX))
        refuse(request, REASON_OUT_OF_RANGE, "a cluster has 1 to 64 workers");
}

request_t request_decode(frame_t head, size_t more_frames, size_t more_bytes, uint8_t *memory)
{
    if (head.bytes > REQUEST_BYTES_MAX)
        return (request_t){NULL, REASON_MALFORMED, "a Request is at most 1 MiB"};
    bump_t bump = {memory, REQUEST_MEMORY_BYTES, 0, false};
    ProtobufCAllocator allocator = bump_allocator(&bump);
    const Agro__Request *body = agro__request__unpack(&allocator, head.bytes, head.at);
    if (!body && bump.has_run_out)
        return (request_t){NULL, REASON_MALFORMED, "a Request has too many fields; 8,192 always fit"};
    if (!body || body->body_case == AGRO__REQUEST__BODY__NOT_SET)
        return (request_t){NULL, REASON_MALFORMED, "the first frame is not a Request that this cluster knows"};

    request_t request = {body, REASON_NONE, ""};
    if (body->body_case == AGRO__REQUEST__BODY_BATCH)
        check_batch(&request, body->batch, more_frames, more_bytes);
    else if (more_frames > 0)
        refuse(&request, REASON_MALFORMED, "only a Batch is followed by a frame");
    else if (body->body_case == AGRO__REQUEST__BODY_HELLO)
        check_hello(&request, body->hello, head);
    else if (body->body_case == AGRO__REQUEST__BODY_QUESTION)
        check_question(&request, body->question);
    else if (body->body_case == AGRO__REQUEST__BODY_ADMIN)
        check_admin(&request, body->admin);
    return request;
}

void request_check_commands(request_t *request, frame_t commands)
{
    if (!request->refused && wire_has_zero_in_string(&agro__commands__descriptor, commands))
        refuse(request, REASON_MALFORMED, "one of its names holds a zero byte");
}
