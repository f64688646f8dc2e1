/* Tells the user of an error in a script: its file, line and cause, and the calls that led there. */
#ifndef TOOLS_BOTS_ERROR_REPORT_H
#define TOOLS_BOTS_ERROR_REPORT_H

#include <lua.h>
#include <stdint.h>

/* Says why `thread` stopped; the error is on top of its stack. `bot` is the bot that it played, from 1; or 0. */
void error_report(lua_State *thread, uint32_t bot);

#endif
