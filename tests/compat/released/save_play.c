/* Saves a random play as a scenario and a world file. It is compiled in a release's tree, not in today's. */
#include "tests/play/invent.h"

#include <stdlib.h>
#include <string.h>

/* The quiet ticks after the input let timers, leashes and respawns run out. */
enum { INPUT_TICKS = 200, QUIET_TICKS = 200 };

int main(int argc, char **argv)
{
    if (argc != 5) {
        fputs("Usage: save-play SEED core|every FILE.agro WORLD.ini\n", stderr);
        return 2;
    }
    play_script_t script;
    play_invent(&script, strtoull(argv[1], NULL, 10), strcmp(argv[2], "core") == 0, INPUT_TICKS, 0);
    bool is_saved = play_script_write(&script, INPUT_TICKS + QUIET_TICKS, argv[1], argv[3]) &&
                    play_script_write_world(&script, argv[4]);
    play_script_free(&script);
    return is_saved ? EXIT_SUCCESS : EXIT_FAILURE;
}
