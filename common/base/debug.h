/* Checks that would cost too much in a release. */
#ifndef COMMON_BASE_DEBUG_H
#define COMMON_BASE_DEBUG_H

#include <assert.h>

#ifdef AGRO_DEBUG
#define DEBUG_ASSERT(condition) assert(condition)
#else
#define DEBUG_ASSERT(condition) ((void)0)
#endif

#endif
