/* The subcommands of `agro`. Each starts in the file of its name in this folder, gets that name as argv[0], and
 * returns the exit status. */
#ifndef TOOLS_CLI_SUBCOMMANDS_H
#define TOOLS_CLI_SUBCOMMANDS_H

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
SUBCOMMAND(backup);
SUBCOMMAND(restore);
SUBCOMMAND(handover);
SUBCOMMAND(new);
SUBCOMMAND(check);
SUBCOMMAND(path);
SUBCOMMAND(bake);
SUBCOMMAND(bots);
SUBCOMMAND(demo);
SUBCOMMAND(exploits);
SUBCOMMAND(bench);
SUBCOMMAND(keygen);
SUBCOMMAND(why);
SUBCOMMAND(web);

#endif
