/* What the library asks for itself. */
#ifndef CLIENT_LIB_REQUESTS_H
#define CLIENT_LIB_REQUESTS_H

#include "client/lib/client.h"

/* False if there is no room for it now. It leaves agro_last_error as it was. */
bool lib_requests_dump(agro_client_t *client, Agro__Dump *dump, lib_asker_t asker);

#endif
