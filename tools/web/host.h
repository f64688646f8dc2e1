/* Which Host headers are ours. A web page elsewhere can point its own name at this machine, and would then be allowed
 * to read the map; its requests still carry that name. */
#ifndef TOOLS_WEB_HOST_H
#define TOOLS_WEB_HOST_H

#include <stdbool.h>

/* True for localhost, 127.0.0.1, [::1], the numeric address that the request came to, and the names in `allowed`,
 * a comma list that may be NULL. Any port will do, since a tunnel may change it. */
bool host_is_ours(const char *header, const char *own_address, const char *allowed);

#endif
