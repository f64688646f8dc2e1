/* agro-mistick FOLDER: adds an empty tick with a wrong digest to a data folder's journal, as a release with other rules
 * might. It takes no lock, so that a standby goes on following a frozen leader. */
#include "coordinator/store/timeline.h"
#include "tests/support/journals.h"

int main(int argc, char **argv)
{
    folder_t folder;
    timeline_t timeline;
    if (argc != 2 || !folder_open(&folder, argv[1], false) || !timeline_open(&timeline, &folder, FROM_NEWEST))
        return EXIT_FAILURE;
    const parsed_journal_t *last = &timeline.journals.at[timeline.journals.count - 1].parsed;
    journal_t *journal = journal_open(&(journal_config_t){&folder, last->label, last->run, .end = last->end});
    bool is_added = journal && journal_add_tick(journal, &(stored_tick_t){.digest = 1});
    journal_close(journal);
    timeline_close(&timeline);
    folder_close(&folder);
    return is_added ? EXIT_SUCCESS : EXIT_FAILURE;
}
