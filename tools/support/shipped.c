#include "tools/support/shipped.h"

#include "common/base/complain.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A checkout builds into build/bin or build/MODE/bin. */
enum { LEVELS_UP_MAX = 3 };

static bool exists(char path[PATH_MAX], const char *folder, const char *middle, const char *name)
{
    return snprintf(path, PATH_MAX, "%s%s%s", folder, middle, name) < PATH_MAX && access(path, R_OK) == 0;
}

static bool go_up(char *folder)
{
    char *slash = strrchr(folder, '/');
    if (slash)
        *slash = '\0';
    return slash != NULL;
}

bool shipped_path(const char *name, char path[PATH_MAX])
{
    char folder[PATH_MAX] = "";
    if (readlink("/proc/self/exe", folder, sizeof folder - 1) < 0 || !go_up(folder) || !go_up(folder))
        return false;
    if (exists(path, folder, "/share/agro/", name))
        return true;
    for (int level = 0; level < LEVELS_UP_MAX && go_up(folder); level++)
        if (exists(path, folder, "/proto/", "agro.proto"))
            return exists(path, folder, "/scripts/", name);
    return false;
}

bool shipped_require(const char *name, char path[PATH_MAX])
{
    if (shipped_path(name, path))
        return true;
    complain(1, "cannot find %s: it belongs in PREFIX/share/agro, or in the checkout's scripts folder", name);
    return false;
}

static bool is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

static void list_scripts(const char *folder, char *list, size_t bytes)
{
    char pattern[PATH_MAX + 8];
    snprintf(pattern, sizeof pattern, "%s/*.lua", folder);
    glob_t found = {0};
    for (size_t i = 0; (i > 0 || glob(pattern, 0, NULL, &found) == 0) && i < found.gl_pathc; i++) {
        size_t used = strlen(list);
        snprintf(list + used, bytes - used, "%s%s", i ? ", " : "; those that ship with agro are ",
                 strrchr(found.gl_pathv[i], '/') + 1);
    }
    globfree(&found);
}

bool shipped_script(const char *name, char path[PATH_MAX])
{
    if (exists(path, "", "", name) && is_file(path))
        return true;
    char folder[PATH_MAX], with_suffix[PATH_MAX], list[256] = "";
    snprintf(with_suffix, sizeof with_suffix, "%s.lua", name);
    if (name[0] != '/' && name[0] != '.' && shipped_path("bots", folder)) {
        if ((exists(path, folder, "/", name) && is_file(path)) || exists(path, folder, "/", with_suffix))
            return true;
        list_scripts(folder, list, sizeof list);
    }
    complain(1, "%s: there is no such script, or it cannot be read%s", name, list);
    return false;
}
