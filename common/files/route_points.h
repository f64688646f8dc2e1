/* Reads the points of a route: "X Y [Z] [wait=S]", with commas between. */
#ifndef COMMON_FILES_ROUTE_POINTS_H
#define COMMON_FILES_ROUTE_POINTS_H

#include "common/base/units.h"
#include "common/base/vec.h"
#include "common/files/diagnostics.h"

#define POINTS_RULE "write X Y [Z] [wait=SECONDS] for each point, with commas between points"

typedef struct {
    point_t at;
    int64_t wait_us;
    file_line_t where;
} given_point_t;

typedef VEC(given_point_t) given_points_t;

/* Adds those of one line, and changes its text. Reports the first that is wrong, and returns false there. */
bool route_points_read(char *text, file_line_t where, diagnostics_t *diagnostics, given_points_t *points);

#endif
