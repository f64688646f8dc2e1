/* Finds the files that ship with agro: in PREFIX/share/agro beside an installed program, or in a checkout's scripts. */
#ifndef TOOLS_SUPPORT_SHIPPED_H
#define TOOLS_SUPPORT_SHIPPED_H

#include <limits.h>
#include <stdbool.h>

/* `name` is such as "demo/world.ini" or "bots". False if there is no such file or folder. */
bool shipped_path(const char *name, char path[PATH_MAX]);

/* The same, saying what is missing. */
bool shipped_require(const char *name, char path[PATH_MAX]);

/* The script that a user means: a file, or else a shipped one, with or without ".lua". False, having said why. */
bool shipped_script(const char *name, char path[PATH_MAX]);

#endif
