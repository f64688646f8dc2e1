#include "coordinator/store/standby.h"

#include "coordinator/store/random_id.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

standby_t standby_self(void)
{
    standby_t self = {.id = random_id()};
    char host[HOST_NAME_MAX + 1] = "";
    char name[sizeof self.name];
    gethostname(host, sizeof host - 1);
    snprintf(name, sizeof name, "%s:%d", host, (int)getpid());
    standby_set_names(&self, name, AGRO_VERSION);
    return self;
}

static void copy_plainly(char *to, size_t room, const char *from)
{
    snprintf(to, room, "%s", from);
    for (; *to; to++)
        if (!isalnum((unsigned char)*to) && !strchr(".:-+~", *to))
            *to = '_';
}

void standby_set_names(standby_t *standby, const char *name, const char *version)
{
    copy_plainly(standby->name, sizeof standby->name, name);
    copy_plainly(standby->version, sizeof standby->version, version);
}
