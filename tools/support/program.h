/* The programs that are installed beside `agro`. */
#ifndef TOOLS_SUPPORT_PROGRAM_H
#define TOOLS_SUPPORT_PROGRAM_H

#include <limits.h>
#include <stdbool.h>

/* The path of a program in the folder `programs`, or in this one's if NULL. False, having said why, if there is none.
 */
bool program_path(const char *programs, const char *name, char path[PATH_MAX]);

/* Runs the program of that name beside agro in this process's place. Returns an exit status only if it cannot. */
int program_become(const char *name, char **argv);

/* The same, with a first argument that tells the program which of its jobs to do. */
int program_become_as(const char *name, const char *job, int argc, char **argv);

#endif
