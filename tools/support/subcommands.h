/* The subcommands of `agro`. Each gets its own name as argv[0], and returns the exit status. */
#ifndef TOOLS_SUPPORT_SUBCOMMANDS_H
#define TOOLS_SUPPORT_SUBCOMMANDS_H

/* Beside EXIT_SUCCESS and EXIT_FAILURE: an option or a file cannot be used. */
enum { EXIT_USAGE = 2 };

#define SUBCOMMAND(name) int name##_main(int argc, char **argv)

SUBCOMMAND(run);
SUBCOMMAND(sim);
SUBCOMMAND(send);
SUBCOMMAND(step);
SUBCOMMAND(watch);
SUBCOMMAND(dump);
SUBCOMMAND(stats);
SUBCOMMAND(resize);
SUBCOMMAND(reload);
SUBCOMMAND(replay);
SUBCOMMAND(check);
SUBCOMMAND(bots);
SUBCOMMAND(demo);
SUBCOMMAND(exploits);
SUBCOMMAND(bench);
SUBCOMMAND(keygen);
SUBCOMMAND(why);
SUBCOMMAND(web);

#endif
