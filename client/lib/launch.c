#include "client/lib/launch.h"

#include "client/lib/error.h"
#include "common/model/vocabulary.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ARGUMENTS_MAX = 7, EXIT_BAD_FILE = 2 };

static int start(lifeline_t *cluster, const agro_config_t *config, int why_fd)
{
    char workers[sizeof "4294967295"];
    const char *arguments[ARGUMENTS_MAX];
    size_t count = 0;
    snprintf(workers, sizeof workers, "%u", (unsigned)config->workers);
    if (config->workers) {
        arguments[count++] = "--workers";
        arguments[count++] = workers;
    }
    if (config->data) {
        arguments[count++] = "--data";
        arguments[count++] = config->data;
    }
    if (config->stepped)
        arguments[count++] = "--stepped";
    if (*config->launch) {
        arguments[count++] = "--";
        arguments[count++] = config->launch;
    }
    return lifeline_start(cluster, &(lifeline_command_t){"agro", "run", arguments, count, why_fd});
}

/* As many whole lines of it as fit. */
static agro_status_t tell_why(int why_fd, int status, agro_error_t *error)
{
    char why[sizeof error->message] = "";
    char *end = pread(why_fd, why, sizeof why - 1, 0) > 0 ? strrchr(why, '\n') : NULL;
    if (end)
        *end = '\0';
    bool is_bad_file = WIFEXITED(status) && WEXITSTATUS(status) == EXIT_BAD_FILE;
    return error_set(error, is_bad_file ? AGRO_ERROR_ARGUMENT : AGRO_ERROR_SYSTEM, "%s",
                     *why ? why : "the cluster ended as it started; its standard error says why");
}

agro_status_t lib_launch(lifeline_t *cluster, const agro_config_t *config, agro_error_t *error)
{
    if (config->workers > WORKERS_MAX)
        return error_set(error, AGRO_ERROR_ARGUMENT, "a cluster has at most %d workers", WORKERS_MAX);
    if (config->data && !*config->data)
        return error_set(error, AGRO_ERROR_ARGUMENT, "the data folder's name is empty");
    if (!lifeline_make_folder(cluster))
        return error_set(error, AGRO_ERROR_SYSTEM,
                         "cannot make a run folder in %.300s: %s; set TMPDIR to another place",
                         lifeline_parent_folder(), strerror(errno));
    int why_fd = lifeline_above_standard(memfd_create("agro-why", MFD_CLOEXEC));
    int failure = why_fd < 0 ? errno : start(cluster, config, why_fd);
    int status = failure ? lifeline_end(cluster) : 0;
    agro_status_t code = AGRO_OK;
    if (failure == LIFELINE_ENDED)
        code = tell_why(why_fd, status, error);
    else if (failure)
        code = error_set(error, AGRO_ERROR_SYSTEM, "cannot start the program agro, which must be on PATH: %s",
                         strerror(failure));
    close(why_fd);
    return code;
}
