#include "client/lib/unanswered.h"

#include <stdlib.h>

/* On failure, `frame` is left empty. */
static bool pack(const ProtobufCMessage *message, zmq_msg_t *frame)
{
    if (zmq_msg_init_size(frame, message ? protobuf_c_message_get_packed_size(message) : 0) != 0) {
        zmq_msg_init(frame);
        return false;
    }
    if (message)
        protobuf_c_message_pack(message, zmq_msg_data(frame));
    return true;
}

static void letter_free(lib_letter_t *letter)
{
    zmq_msg_close(&letter->request);
    zmq_msg_close(&letter->body);
    free(letter);
}

lib_letter_t *lib_unanswered_add(lib_unanswered_t *unanswered, uint64_t key, const Agro__Request *request,
                                 const Agro__Commands *commands)
{
    lib_letter_t *letter = malloc(sizeof *letter);
    if (!letter)
        return NULL;
    *letter = (lib_letter_t){.key = key, .commands = commands ? commands->n_op : 0};
    bool packed = pack(&request->base, &letter->request);
    if (!pack(letter->commands ? &commands->base : NULL, &letter->body) || !packed) {
        letter_free(letter);
        return NULL;
    }
    *(unanswered->last ? &unanswered->last->next : &unanswered->first) = letter;
    unanswered->last = letter;
    unanswered->count++;
    unanswered->commands += letter->commands;
    unanswered->bytes += zmq_msg_size(&letter->body);
    return letter;
}

const lib_letter_t *lib_unanswered_find(const lib_unanswered_t *unanswered, uint64_t key)
{
    const lib_letter_t *letter = unanswered->first;
    while (letter && letter->key != key)
        letter = letter->next;
    return letter;
}

bool lib_unanswered_remove(lib_unanswered_t *unanswered, uint64_t key)
{
    lib_letter_t *before = NULL;
    lib_letter_t *letter = unanswered->first;
    for (; letter && letter->key < key; letter = letter->next)
        before = letter;
    if (!letter || letter->key != key)
        return false;
    *(before ? &before->next : &unanswered->first) = letter->next;
    if (unanswered->last == letter)
        unanswered->last = before;
    unanswered->count--;
    unanswered->commands -= letter->commands;
    unanswered->bytes -= zmq_msg_size(&letter->body);
    letter_free(letter);
    return true;
}

void lib_unanswered_free(lib_unanswered_t *unanswered)
{
    for (lib_letter_t *letter = unanswered->first, *next; letter; letter = next) {
        next = letter->next;
        letter_free(letter);
    }
    *unanswered = (lib_unanswered_t){0};
}

void lib_letter_send(lib_letter_t *letter, lib_transport_t *transport)
{
    lib_transport_send(transport, &letter->request, letter->commands != 0);
    if (letter->commands)
        lib_transport_send(transport, &letter->body, false);
}

bool lib_request_send(const Agro__Request *request, lib_transport_t *transport)
{
    zmq_msg_t frame;
    bool packed = pack(&request->base, &frame);
    if (packed)
        lib_transport_send(transport, &frame, false);
    zmq_msg_close(&frame);
    return packed;
}
