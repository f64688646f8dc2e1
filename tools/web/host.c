#include "tools/web/host.h"

#include <string.h>
#include <strings.h>

static bool is_listed(const char *name, size_t length, const char *list)
{
    while (list && *(list += strspn(list, ", "))) {
        size_t item_length = strcspn(list, ", ");
        if (item_length == length && strncasecmp(list, name, length) == 0)
            return true;
        list += item_length;
    }
    return false;
}

bool host_is_ours(const char *header, const char *own_address, const char *allowed)
{
    if (!header)
        return false;
    bool bracketed = *header == '[';
    const char *name = header + bracketed;
    size_t length = strcspn(name, bracketed ? "]" : ":");
    if (bracketed && !name[length])
        return false;
    const char *port = name + length + bracketed;
    if (*port && (*port != ':' || port[1 + strspn(port + 1, "0123456789")]))
        return false;
    return is_listed(name, length, "localhost,127.0.0.1,::1") || is_listed(name, length, own_address) ||
           is_listed(name, length, allowed);
}
