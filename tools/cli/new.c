/* agro new: copies the starter world that ships with agro into a folder. */
#include "common/base/options.h"
#include "common/base/units.h"
#include "common/base/utf8.h"
#include "tools/cli/subcommands.h"
#include "tools/support/shipped.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define NEXT_STEPS "next.txt"

static const char *const files[] = {"world.ini", "camp.txt", "spawns.csv", "fight.agro", NEXT_STEPS};

/* False, having said why, if the shipped file cannot be read. `to` keeps its own errors. */
static bool pour(const char *name, FILE *to)
{
    char wanted[PATH_MAX];
    char path[PATH_MAX];
    snprintf(wanted, sizeof wanted, "starter/%s", name);
    if (!shipped_require(wanted, path))
        return false;
    FILE *from = fopen(path, "re");
    char block[BUFSIZ];
    while (from && !feof(from) && !ferror(from))
        fwrite(block, 1, fread(block, 1, sizeof block, from), to);
    bool is_read = from && !ferror(from);
    if (!is_read)
        complain(EXIT_FAILURE, "cannot read %s: %s", path, strerror(errno));
    if (from)
        fclose(from);
    return is_read;
}

/* Never replaces a file, and leaves none that is incomplete. */
static bool create(int folder, const char *dir, const char *name)
{
    int fd = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    FILE *file = fd < 0 ? NULL : fdopen(fd, "w");
    bool is_poured = file && pour(name, file);
    bool is_written = file && !ferror(file);
    if (file)
        is_written &= fclose(file) == 0;
    if (!is_written)
        complain(EXIT_FAILURE, "cannot create %s/%s: %s", dir, name, strerror(errno));
    if (fd >= 0 && !file)
        close(fd);
    if (fd >= 0 && !(is_poured && is_written))
        unlinkat(folder, name, 0);
    return is_poured && is_written;
}

/* All the files or none. */
static int fill(int folder, const char *dir)
{
    struct stat status;
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (fstatat(folder, files[i], &status, AT_SYMLINK_NOFOLLOW) == 0)
            return complain(EXIT_USAGE, "%s already has a %s, so nothing was written; name another folder", dir,
                            files[i]);
    size_t made = 0;
    while (made < COUNT_OF(files) && create(folder, dir, files[made]))
        made++;
    if (made == COUNT_OF(files))
        return EXIT_SUCCESS;
    while (made > 0)
        unlinkat(folder, files[--made], 0);
    return EXIT_FAILURE;
}

/* So that the line can be pasted into a shell. */
static void print_cd(const char *dir)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./";
    const char *quote = dir[strspn(dir, plain)] ? "'" : "";
    printf("    cd %s%s", quote, *dir == '-' ? "./" : "");
    for (const char *rest = dir; *rest; rest += *rest == '\'') {
        char part[PATH_MAX];
        size_t bytes = strcspn(rest, "'");
        snprintf(part, sizeof part, "%.*s", (int)bytes, rest);
        utf8_print_escaped(stdout, part);
        rest += bytes;
        fputs(*rest ? "'\\''" : "", stdout);
    }
    printf("%s\n\n", quote);
}

int new_main(int argc, char **argv)
{
    const usage_t usage = {.name = "new",
                           .operands = "DIR",
                           .about = "Writes a small commented world into DIR: a map, a spawn table, a caster, a "
                                    "scenario and the commands\n"
                                    "to try next. It makes the folder if need be, and never overwrites a file.",
                           .example = "agro new camp",
                           .flags = (const flag_t[]){{0}},
                           .min_operands = 1,
                           .max_operands = 1};
    options_parse(&usage, argc, argv);

    const char *dir = argv[1];
    bool is_new = mkdir(dir, 0777) == 0;
    if (!is_new && errno != EEXIST)
        return complain(EXIT_USAGE, "cannot make the folder '%s': %s%s", dir, strerror(errno),
                        errno == ENOENT && *dir ? "; make the one above it first" : "");
    int folder = open(dir, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return complain(EXIT_USAGE, "cannot use '%s' as a folder: %s", dir, strerror(errno));
    int status = fill(folder, dir);
    close(folder);
    if (status != EXIT_SUCCESS) {
        if (is_new)
            rmdir(dir);
        return status;
    }
    printf("Wrote");
    for (size_t i = 0; i < COUNT_OF(files); i++)
        printf("%s %s", i == 0 ? "" : i + 1 < COUNT_OF(files) ? "," : " and", files[i]);
    printf(". The last has the steps below.\n\n");
    print_cd(dir);
    return pour(NEXT_STEPS, stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
}
