/* The kinds of work that the coordinator asks of the workers. */
#ifndef COMMON_SHM_WORK_H
#define COMMON_SHM_WORK_H

/* The parts of a tick. */
typedef enum { PHASE_ROUTE, PHASE_ARRIVE, PHASE_ACT, PHASE_THINK, PHASE_LEAVE, PHASE_FINISH, PHASE_COUNT } phase_t;

/* Questions. The first three sweep the world a slice at a time while ticks go on, and still show it as it stood when
 * asked. The others are answered at once. */
typedef enum { ASK_SNAPSHOT, ASK_HASH, ASK_DUMP, ASK_DUMP_IDS, ASK_SURVEY, ASK_COUNT } ask_kind_t;

#endif
