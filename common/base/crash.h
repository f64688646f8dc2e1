/* Named places where a debug build can be told to die, so that tests can show that dying there loses nothing.
 *
 * AGRO_CRASH holds a comma list of NAME:SKIP:TIMES:FILE. Every process that passes the point NAME adds a byte to FILE,
 * which so counts passes over all processes and restarts. The first SKIP passes go by; the next TIMES end in SIGKILL,
 * or in SIGABRT (a crash of the process's own) if NAME is followed by "!". */
#ifndef COMMON_BASE_CRASH_H
#define COMMON_BASE_CRASH_H

#ifdef AGRO_DEBUG
void crash_point(const char *name);
#define CRASH_POINT(name) crash_point(name)
#else
#define CRASH_POINT(name) ((void)0)
#endif

#endif
