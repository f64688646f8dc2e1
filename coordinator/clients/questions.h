/* Clients' questions and orders. They wait here until the time between two ticks, and take turns within each kind. */
#ifndef COORDINATOR_CLIENTS_QUESTIONS_H
#define COORDINATOR_CLIENTS_QUESTIONS_H

#include "coordinator/clients/request.h"
#include "coordinator/clients/sessions.h"

typedef struct questions questions_t;

questions_t *questions_new(sessions_t *sessions);
void questions_free(questions_t *questions);

/* Queues a Question or Admin request, or refuses it at once. */
void questions_receive(questions_t *questions, session_t *session, const request_t *request, int64_t now_ns);

/* For a session that ends. */
void questions_drop(questions_t *questions, const session_t *session);

/* Between ticks: hands the engine the next question of each kind. Returns the kinds whose reader is behind. */
unsigned questions_ask(questions_t *questions, engine_t *engine, int64_t now_ns);

/* Whether anything has happened since questions_ask that calls for another. */
bool questions_are_fresh(const questions_t *questions);

/* The oldest order, or NULL. Valid until questions_answer_order, which must follow. */
const Agro__Admin *questions_take_order(questions_t *questions);
void questions_answer_order(questions_t *questions, reason_t refused, const char *detail);

size_t questions_count(const questions_t *questions);

#endif
