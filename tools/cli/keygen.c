/* agro keygen: makes a CURVE key pair, in the form that common/base/key_file.h reads. */
#include "common/base/key_file.h"
#include "common/base/options.h"
#include "tools/cli/subcommands.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zmq.h>

/* Never replaces a file, and leaves none that is incomplete. */
static bool create(const char *path, const char *text)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    bool written = fd >= 0 && dprintf(fd, "%s", text) >= 0 && fsync(fd) == 0;
    if (!written)
        complain(EXIT_FAILURE, "cannot create %s: %s", path, strerror(errno));
    if (fd >= 0)
        close(fd);
    if (fd >= 0 && !written)
        unlink(path);
    return written;
}

int keygen_main(int argc, char **argv)
{
    bool read_only = false;
    const flag_t flags[] = {
        {"read-only", NULL, "mark FILE.pub so that its holder may watch and ask, but not send", .given = &read_only},
        {0},
    };
    const usage_t usage = {.name = "keygen",
                           .operands = "FILE",
                           .about = "Makes a key pair for a cluster or a client that talks over TCP. FILE gets the "
                                    "secret key, and FILE.pub the\n"
                                    "public one. A cluster's --allow file is its clients' .pub files, joined.",
                           .example = "agro keygen game.key && cat game.key.pub >> allow.keys",
                           .flags = flags,
                           .min_operands = 1,
                           .max_operands = 1};
    options_parse(&usage, argc, argv);

    char public_path[PATH_MAX];
    char text[256];
    key_pair_t keys;
    if (snprintf(public_path, sizeof public_path, "%s.pub", argv[1]) >= PATH_MAX)
        return complain(EXIT_USAGE, "the file's name is too long");
    if (zmq_curve_keypair(keys.public_key, keys.secret_key) != 0)
        return complain(EXIT_FAILURE, "this libzmq cannot make keys: %s", zmq_strerror(errno));

    snprintf(text, sizeof text, "# A secret agro key. Hand out only the .pub file.\npublic %s\nsecret %s\n",
             keys.public_key, keys.secret_key);
    if (!create(argv[1], text))
        return EXIT_FAILURE;
    snprintf(text, sizeof text, "public %s%s\n", keys.public_key, read_only ? " read-only" : "");
    if (!create(public_path, text)) {
        unlink(argv[1]);
        return EXIT_FAILURE;
    }
    puts(keys.public_key);
    return EXIT_SUCCESS;
}
