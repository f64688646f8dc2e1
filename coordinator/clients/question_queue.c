#include "coordinator/clients/question_queue.h"

#include "common/base/clock.h"
#include "common/base/log.h"

#include <string.h>

/* A reader that takes nothing for this long loses its questions, if they are in another's way. */
#define PATIENCE_NS (2 * SECOND_NS)
#define STALLED "replies were left unread for 2 seconds while other questions waited"

enum { LINE_OF_ORDERS = ASK_COUNT, LINE_COUNT };

typedef struct question {
    TAILQ_ENTRY(question) in_line;
    session_t *session; /* NULL once nobody waits for the answer */
    uint64_t tag;
    union {
        Agro__Dump dump;
        Agro__Survey survey;
        Agro__Admin admin;
    };
    Agro__ReloadSpawns reload_spawns; /* for `admin` */
    uint64_t ids[];
} question_t;

typedef struct {
    question_queue_t *questions;
    TAILQ_HEAD(, question) waiting;
    question_t *open;
} line_t;

struct questions {
    sessions_t *sessions;
    line_t lines[LINE_COUNT];
    size_t count;
    bool has_news;
};

question_queue_t *question_queue_new(sessions_t *sessions)
{
    question_queue_t *questions = must_calloc(1, sizeof *questions);
    questions->sessions = sessions;
    for (line_t *line = questions->lines; line < questions->lines + LINE_COUNT; line++) {
        line->questions = questions;
        TAILQ_INIT(&line->waiting);
    }
    return questions;
}

static void open_first(line_t *line)
{
    line->open = TAILQ_FIRST(&line->waiting);
    TAILQ_REMOVE(&line->waiting, line->open, in_line);
}

static void close_open(line_t *line)
{
    free(line->open);
    line->open = NULL;
    line->questions->count--;
    line->questions->has_news |= !TAILQ_EMPTY(&line->waiting);
}

void question_queue_free(question_queue_t *questions)
{
    for (line_t *line = questions->lines; line < questions->lines + LINE_COUNT; line++) {
        free(line->open);
        for (question_t *question = TAILQ_FIRST(&line->waiting), *next; question; question = next) {
            next = TAILQ_NEXT(question, in_line);
            free(question);
        }
    }
    free(questions);
}

size_t question_queue_count(const question_queue_t *questions)
{
    return questions->count;
}

bool question_queue_has_news(const question_queue_t *questions)
{
    return questions->has_news;
}

/* An answer in one part, with no frames. */
static void answer_whole(sessions_t *sessions, session_t *session, uint64_t tag, reason_t refused, const char *detail)
{
    Agro__Answer answer = AGRO__ANSWER__INIT;
    answer.tag = tag;
    answer.next_tick = sessions->history->next_tick;
    answer.first = answer.last = true;
    answer.refused = (Agro__Reason)refused;
    answer.detail = (char *)detail;
    sessions_post(sessions, session, outgoing_new(REPLY(ANSWER, answer, &answer), 0));
    if (refused)
        sessions->refusals[refused]++;
}

/* Copies field by field, since an unpacked message points into memory that the next request reuses. */
static unsigned copy_question(question_t *copy, const Agro__Question *question)
{
    if (question->about_case == AGRO__QUESTION__ABOUT_HASH)
        return ASK_HASH;
    if (question->about_case == AGRO__QUESTION__ABOUT_SURVEY) {
        copy->survey = *question->survey;
        copy->survey.base = (ProtobufCMessage)PROTOBUF_C_MESSAGE_INIT(&agro__survey__descriptor);
        return ASK_SURVEY;
    }
    copy->dump = *question->dump;
    copy->dump.base = (ProtobufCMessage)PROTOBUF_C_MESSAGE_INIT(&agro__dump__descriptor);
    if (copy->dump.n_ids == 0)
        return ASK_DUMP;
    copy->dump.ids = memcpy(copy->ids, question->dump->ids, copy->dump.n_ids * sizeof *copy->ids);
    return ASK_DUMP_IDS;
}

static void enqueue(question_queue_t *questions, session_t *session, const Agro__Request *body, uint64_t tag)
{
    bool is_order = body->body_case == AGRO__REQUEST__BODY_ADMIN;
    size_t ids =
        !is_order && body->question->about_case == AGRO__QUESTION__ABOUT_DUMP ? body->question->dump->n_ids : 0;
    question_t *question = must_calloc(1, sizeof *question + ids * sizeof *question->ids);
    question->session = session;
    question->tag = tag;
    unsigned line = LINE_OF_ORDERS;
    if (is_order) {
        question->admin = *body->admin;
        question->admin.base = (ProtobufCMessage)PROTOBUF_C_MESSAGE_INIT(&agro__admin__descriptor);
        if (body->admin->order_case == AGRO__ADMIN__ORDER_RELOAD_SPAWNS) {
            agro__reload_spawns__init(&question->reload_spawns);
            question->reload_spawns.dry_run = body->admin->reload_spawns->dry_run;
            question->admin.reload_spawns = &question->reload_spawns;
        }
    } else {
        line = copy_question(question, body->question);
    }
    TAILQ_INSERT_TAIL(&questions->lines[line].waiting, question, in_line);
    questions->count++;
    questions->has_news = true;
}

static bool is_stalled(const session_t *session, int64_t now_ns)
{
    return session->blocked_ns && now_ns - session->blocked_ns >= PATIENCE_NS;
}

static void drop_waiting(line_t *line, question_t *question)
{
    TAILQ_REMOVE(&line->waiting, question, in_line);
    line->questions->count--;
    free(question);
}

/* Only dumps can pile up behind a reader. */
static bool make_room(question_queue_t *questions, int64_t now_ns)
{
    if (questions->count < QUESTIONS_MAX)
        return true;
    line_t *line = &questions->lines[ASK_DUMP];
    question_t *question = TAILQ_FIRST(&line->waiting);
    while (question && !is_stalled(question->session, now_ns))
        question = TAILQ_NEXT(question, in_line);
    if (!question)
        return false;
    answer_whole(questions->sessions, question->session, question->tag, REASON_TOO_SLOW, STALLED);
    drop_waiting(line, question);
    return true;
}

void question_queue_receive(question_queue_t *questions, session_t *session, const request_t *request, int64_t now_ns)
{
    const Agro__Request *body = request->body;
    bool is_order = body->body_case == AGRO__REQUEST__BODY_ADMIN;
    uint64_t tag = is_order ? body->admin->tag : body->question->tag;
    request_t verdict = *request;
    if (is_order && session->read_only)
        verdict = (request_t){NULL, REASON_READ_ONLY, "this client's key is read-only"};
    else if (!verdict.refused && !make_room(questions, now_ns))
        verdict = (request_t){NULL, REASON_QUEUE_FULL, "256 questions and orders already wait"};

    if (!verdict.refused) {
        enqueue(questions, session, body, tag);
        return;
    }
    log_warning("refused %s of client \"%s\": %s: %s", is_order ? "an order" : "a question", session->name,
                reason_name(verdict.refused), verdict.detail);
    answer_whole(questions->sessions, session, tag, verdict.refused, verdict.detail);
}

void question_queue_drop(question_queue_t *questions, const session_t *session)
{
    for (line_t *line = questions->lines; line < questions->lines + LINE_COUNT; line++) {
        if (line->open && line->open->session == session) {
            line->open->session = NULL;
            questions->has_news = true;
        }
        for (question_t *question = TAILQ_FIRST(&line->waiting), *next; question; question = next) {
            next = TAILQ_NEXT(question, in_line);
            if (question->session == session)
                drop_waiting(line, question);
        }
    }
}

static void forward_part(void *context, const engine_part_t *part)
{
    line_t *line = context;
    if (part->first || part->last || part->frame_count > 0) {
        Agro__Answer answer = AGRO__ANSWER__INIT;
        answer.tag = line->open->tag;
        answer.next_tick = part->next_tick;
        answer.first = part->first;
        answer.last = part->last;
        answer.hash = part->hash;
        if (part->refused) {
            answer.refused = (Agro__Reason)part->refused;
            answer.detail = (char *)part->detail;
            line->questions->sessions->refusals[part->refused]++;
        }
        outgoing_t *outgoing = outgoing_new(REPLY(ANSWER, answer, &answer), part->frame_count);
        outgoing_add_copies(outgoing, part->frames, part->frame_count, NULL);
        sessions_post(line->questions->sessions, line->open->session, outgoing);
    }
    if (part->last)
        close_open(line);
}

static bool holds_up_others(const line_t *line, int64_t now_ns)
{
    const session_t *reader = line->open->session;
    if (!is_stalled(reader, now_ns))
        return false;
    const question_t *question = TAILQ_FIRST(&line->waiting);
    while (question && question->session == reader)
        question = TAILQ_NEXT(question, in_line);
    return question != NULL;
}

static void ask_next(line_t *line, ask_kind_t kind, engine_t *engine, int64_t now_ns)
{
    if (line->open && (!line->open->session || holds_up_others(line, now_ns))) {
        if (line->open->session)
            answer_whole(line->questions->sessions, line->open->session, line->open->tag, REASON_TOO_SLOW, STALLED);
        engine_cancel(engine, kind);
        close_open(line);
    }
    question_t *first = TAILQ_FIRST(&line->waiting);
    if (line->open || !first)
        return;
    engine_question_t question = {
        .kind = kind,
        .dump = kind == ASK_DUMP || kind == ASK_DUMP_IDS ? &first->dump : NULL,
        .survey = kind == ASK_SURVEY ? &first->survey : NULL,
        .answer = forward_part,
        .context = line,
    };
    if (engine_ask(engine, &question))
        open_first(line);
}

unsigned question_queue_ask(question_queue_t *questions, engine_t *engine, int64_t now_ns)
{
    for (unsigned kind = 0; kind < ASK_COUNT; kind++)
        ask_next(&questions->lines[kind], kind, engine, now_ns);
    questions->has_news =
        !questions->lines[LINE_OF_ORDERS].open && !TAILQ_EMPTY(&questions->lines[LINE_OF_ORDERS].waiting);

    /* Only a dump's answer grows with the world. A slice may be large, so the reader's outbox holds one at a time. */
    const question_t *dump = questions->lines[ASK_DUMP].open;
    return dump && dump->session->blocked_ns ? 1U << ASK_DUMP : 0;
}

const Agro__Admin *question_queue_take_order(question_queue_t *questions)
{
    line_t *line = &questions->lines[LINE_OF_ORDERS];
    if (TAILQ_EMPTY(&line->waiting))
        return NULL;
    open_first(line);
    return &line->open->admin;
}

void question_queue_answer_order(question_queue_t *questions, reason_t refused, const char *detail)
{
    line_t *line = &questions->lines[LINE_OF_ORDERS];
    if (line->open->session)
        answer_whole(questions->sessions, line->open->session, line->open->tag, refused, detail);
    close_open(line);
}
