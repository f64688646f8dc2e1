/* The command line of `agro bake`. */
#ifndef TOOLS_BAKE_ARGUMENTS_H
#define TOOLS_BAKE_ARGUMENTS_H

#include "tools/bake/request.h"

typedef struct {
    bake_request_t request;
    const char *output, *preview; /* the second may be NULL */
    bool has_tiled_options, has_model_options;
} arguments_t;

/* Exits, having said why, if they cannot be used. */
void arguments_parse(arguments_t *arguments, int argc, char **argv);
void arguments_free(arguments_t *arguments);

#endif
