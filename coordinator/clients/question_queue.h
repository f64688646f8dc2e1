/* Clients' questions and orders. They wait here until the time between two ticks, and take turns within each kind. */
#ifndef COORDINATOR_CLIENTS_QUESTION_QUEUE_H
#define COORDINATOR_CLIENTS_QUESTION_QUEUE_H

#include "coordinator/clients/request.h"
#include "coordinator/clients/sessions.h"
#include "coordinator/engine/engine.h"

typedef struct questions question_queue_t;

question_queue_t *question_queue_new(sessions_t *sessions);
void question_queue_free(question_queue_t *questions);

/* Queues a Question or Admin request, or refuses it at once. */
void question_queue_receive(question_queue_t *questions, session_t *session, const request_t *request, int64_t now_ns);

/* For a session that ends. */
void question_queue_drop(question_queue_t *questions, const session_t *session);

/* Between ticks: hands the engine the next question of each kind. Returns the kinds whose reader is behind. */
unsigned question_queue_ask(question_queue_t *questions, engine_t *engine, int64_t now_ns);

/* Whether anything has happened since question_queue_ask that calls for another. */
bool question_queue_has_news(const question_queue_t *questions);

/* The oldest order, or NULL. Valid until question_queue_answer_order, which must follow. */
const Agro__Admin *question_queue_take_order(question_queue_t *questions);
void question_queue_answer_order(question_queue_t *questions, reason_t refused, const char *detail);

size_t question_queue_count(const question_queue_t *questions);

#endif
