#include "client/lib/outbox.h"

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

lib_letter_t *lib_outbox_add(lib_outbox_t *outbox, uint64_t key, const Agro__Request *request,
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
    *(outbox->last ? &outbox->last->next : &outbox->first) = letter;
    outbox->last = letter;
    outbox->count++;
    outbox->commands += letter->commands;
    outbox->bytes += zmq_msg_size(&letter->body);
    return letter;
}

const lib_letter_t *lib_outbox_find(const lib_outbox_t *outbox, uint64_t key)
{
    const lib_letter_t *letter = outbox->first;
    while (letter && letter->key != key)
        letter = letter->next;
    return letter;
}

bool lib_outbox_remove(lib_outbox_t *outbox, uint64_t key)
{
    lib_letter_t *before = NULL;
    lib_letter_t *letter = outbox->first;
    for (; letter && letter->key < key; letter = letter->next)
        before = letter;
    if (!letter || letter->key != key)
        return false;
    *(before ? &before->next : &outbox->first) = letter->next;
    if (outbox->last == letter)
        outbox->last = before;
    outbox->count--;
    outbox->commands -= letter->commands;
    outbox->bytes -= zmq_msg_size(&letter->body);
    letter_free(letter);
    return true;
}

void lib_outbox_free(lib_outbox_t *outbox)
{
    for (lib_letter_t *letter = outbox->first, *next; letter; letter = next) {
        next = letter->next;
        letter_free(letter);
    }
    *outbox = (lib_outbox_t){0};
}

void lib_letter_send(lib_letter_t *letter, lib_link_t *link)
{
    lib_link_send(link, &letter->request, letter->commands != 0);
    if (letter->commands)
        lib_link_send(link, &letter->body, false);
}

bool lib_request_send(const Agro__Request *request, lib_link_t *link)
{
    zmq_msg_t frame;
    bool packed = pack(&request->base, &frame);
    if (packed)
        lib_link_send(link, &frame, false);
    zmq_msg_close(&frame);
    return packed;
}
