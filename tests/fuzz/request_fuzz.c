/* The first frame of a client's message. The input's first byte says what frames follow it. */
#include "common/base/vec.h"
#include "coordinator/clients/request.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

static void check_accepted(const Agro__Request *body, size_t more_frames, size_t more_bytes)
{
    assert(more_frames <= (body->body_case == AGRO__REQUEST__BODY_BATCH));
    if (body->body_case == AGRO__REQUEST__BODY_HELLO)
        assert(body->hello->name[0] && strlen(body->hello->name) < CLIENT_NAME_BYTES);
    if (body->body_case == AGRO__REQUEST__BODY_BATCH)
        assert(body->batch->number && body->batch->count <= BATCH_COMMANDS_MAX && more_bytes <= BATCH_BYTES_MAX);
    if (body->body_case == AGRO__REQUEST__BODY_QUESTION && body->question->about_case == AGRO__QUESTION__ABOUT_DUMP)
        assert(body->question->dump->n_ids <= DUMP_IDS_MAX);
    if (body->body_case == AGRO__REQUEST__BODY_ADMIN && body->admin->order_case == AGRO__ADMIN__ORDER_RESIZE)
        assert(body->admin->resize >= 1 && body->admin->resize <= WORKERS_MAX);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static uint8_t *memory;
    if (size == 0)
        return 0;
    if (!memory)
        memory = must_calloc(REQUEST_MEMORY_BYTES, 1);
    size_t more_frames = data[0] % 4;
    size_t more_bytes = more_frames ? ((size_t)1 << data[0] / 8) - 1 : 0;
    request_t request = request_decode((frame_t){data + 1, size - 1}, more_frames, more_bytes, memory);
    if (request.refused == REASON_NONE)
        check_accepted(request.body, more_frames, more_bytes);
    else
        assert(request.detail[0]);
    return 0;
}
