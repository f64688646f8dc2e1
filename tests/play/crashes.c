#include "tests/play/crashes.h"

#include "tests/play/rig.h"

#include <string.h>
#include <sys/stat.h>

enum { ALONGSIDE_SKIP = 12 };

typedef struct {
    play_trial_t *trial;
    char *const *names;
    const char *alongside;
    long *skips, *passes; /* by name */
} campaign_t;

/* Arms the points from `first` up to `end`, and notes how often they were passed. */
static bool perform(campaign_t *campaign, size_t first, size_t end)
{
    play_rig_t counters = {0}; /* only for its scratch folder */
    char *orders = NULL;
    size_t bytes = 0;
    if (!play_rig_open(&counters))
        return false;
    FILE *out = open_memstream(&orders, &bytes);
    if (!out)
        abort();
    for (size_t i = first; i < end; i++)
        fprintf(out, "%s:%ld:1:%s/%zu,", campaign->names[i], campaign->skips[i], counters.scratch, i);
    for (const char *name = campaign->alongside; *name; name += *name == ',') {
        int length = (int)strcspn(name, ",");
        fprintf(out, "%.*s:%d:1:%s/%.*s,", length, name, ALONGSIDE_SKIP, counters.scratch, length, name);
        name += length;
    }
    fclose(out);
    play_staging_t staging = {.workers = 2, .shuffle_seed = 1, .clean_stops = 1, .keeps_data = true, .crash = orders};
    staging.seed = campaign->trial->seed;
    /* A successor that died as it took over would have no standby yet. */
    staging.has_standby = campaign->trial->has_partner;
    staging.clean_stops -= staging.has_standby;
    bool is_same = play_trial_repeat(campaign->trial, staging);
    for (size_t i = first; i < end; i++) {
        char path[RIG_PATH_BYTES];
        struct stat status;
        snprintf(path, sizeof path, "%s/%zu", counters.scratch, i);
        campaign->passes[i] = stat(path, &status) == 0 ? status.st_size : 0;
    }
    free(orders);
    play_rig_close(&counters);
    return is_same;
}

static bool perform_all(campaign_t *campaign, size_t count, size_t together)
{
    for (size_t first = 0; first < count; first += together)
        if (!perform(campaign, first, MIN(first + together, count)))
            return false;
    return true;
}

bool play_crash_everywhere(play_trial_t *trial, char *const *names, size_t count, size_t together,
                           const char *alongside)
{
    campaign_t campaign = {trial, names, alongside, must_calloc(count, sizeof(long)), must_calloc(count, sizeof(long))};
    bool passed = perform_all(&campaign, count, together);
    size_t unreached = 0;
    for (size_t i = 0; passed && i < count; i++) {
        /* One point's death can keep another of its group from being passed. */
        if (!campaign.passes[i])
            passed = perform(&campaign, i, i + 1);
        if (!campaign.passes[i]) {
            fprintf(stderr, "FAILED: the crash point %s was never reached\n", names[i]);
            unreached++;
        }
        campaign.skips[i] = campaign.passes[i] / 2;
    }
    passed = passed && !unreached && perform_all(&campaign, count, together);
    free(campaign.skips);
    free(campaign.passes);
    return passed;
}
