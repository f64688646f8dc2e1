/* What step and resize share: one request to the cluster, and silence when it is done. */
#ifndef TOOLS_CLI_ONE_REQUEST_H
#define TOOLS_CLI_ONE_REQUEST_H

#include "tools/support/connection.h"

typedef struct {
    usage_t usage;
    int64_t max; /* of its one operand, which is 1 if left out */
    bool (*ask)(agro_client_t *client, int64_t operand);
} one_request_t;

/* Reads the command line, connects and asks. Returns an exit status, having said what is wrong. */
int one_request_run(one_request_t request, int argc, char **argv);

#endif
