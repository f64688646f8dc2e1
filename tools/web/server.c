#include "tools/web/server.h"

#include "common/base/complain.h"
#include "common/base/log.h"
#include "common/base/number.h"
#include "common/base/units.h"
#include "tools/support/interrupt.h"
#include "tools/web/host.h"
#include "tools/web/page.h"
#include "tools/web/routes.h"

#include <errno.h>
#include <netdb.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { CONNECTIONS_MAX = 256, SILENCE_SECONDS = 20, WAKE_MS = 250 };

/* The listener, a client of the cluster, and the questions to its stats socket that can be open at once. */
enum { OWN_DESCRIPTORS = 48, CONNECTIONS_MIN = 8 };

typedef struct {
    const char *allowed_hosts;
    unsigned connections_max;
    routes_t routes;
} web_t;

typedef struct {
    char host[NI_MAXHOST], port[NI_MAXSERV];
} address_t;

static const char *const fixed_headers[][2] = {
    {"Content-Security-Policy", "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
    {"X-Content-Type-Options", "nosniff"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Cache-Control", "no-store"},
    {"Allow", "GET, HEAD"},
};

/* This end of a socket; empty if that is unknown. An IPv4 address that came through an IPv6 socket is given as IPv4. */
static address_t own_address(int fd)
{
    static const char mapped[] = "::ffff:";
    address_t text = {0};
    struct sockaddr_storage address;
    socklen_t size = sizeof address;
    if (getsockname(fd, (struct sockaddr *)&address, &size) == 0)
        getnameinfo((struct sockaddr *)&address, size, text.host, sizeof text.host, text.port, sizeof text.port,
                    NI_NUMERICHOST | NI_NUMERICSERV);
    if (strncmp(text.host, mapped, strlen(mapped)) == 0)
        memmove(text.host, text.host + strlen(mapped), sizeof text.host - strlen(mapped));
    return text;
}

static enum MHD_Result send_bytes(struct MHD_Connection *request, unsigned status, const char *content_type,
                                  const void *bytes, size_t size, int64_t age_ms)
{
    char age[NUMBER_TEXT_BYTES];
    struct MHD_Response *response = MHD_create_response_from_buffer(size, (void *)bytes, MHD_RESPMEM_MUST_COPY);
    if (!response)
        return MHD_NO;
    bool whole = MHD_add_response_header(response, "Content-Type", content_type) == MHD_YES;
    whole &= MHD_add_response_header(response, "Agro-Age-Ms", number_print(age, age_ms, 0)) == MHD_YES;
    for (size_t i = 0; i < COUNT_OF(fixed_headers); i++)
        whole &= MHD_add_response_header(response, fixed_headers[i][0], fixed_headers[i][1]) == MHD_YES;
    enum MHD_Result result = whole ? MHD_queue_response(request, status, response) : MHD_NO;
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result send_reply(struct MHD_Connection *request, reply_t reply)
{
    enum MHD_Result result =
        send_bytes(request, reply.status, reply.content_type, reply.body, strlen(reply.body), reply.age_ms);
    free(reply.body);
    return result;
}

static bool is_for_us(const web_t *web, struct MHD_Connection *request)
{
    const char *host = MHD_lookup_connection_value(request, MHD_HEADER_KIND, MHD_HTTP_HEADER_HOST);
    const union MHD_ConnectionInfo *info = MHD_get_connection_info(request, MHD_CONNECTION_INFO_CONNECTION_FD);
    address_t own = own_address(info ? info->connect_fd : -1);
    if (host_is_ours(host, own.host, web->allowed_hosts))
        return true;
    log_warning("refused a request for the host '%.100s'; --allow-host admits a name", host ? host : "");
    return false;
}

/* The first call has only the headers. An answer given then closes the connection, so only refusals are. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *request, const char *path, const char *method,
                                  const char *version, const char *upload, size_t *upload_bytes, void **started)
{
    (void)version, (void)upload;
    web_t *web = context;
    if (!*started) {
        *started = web;
        if (!is_for_us(web, request))
            return send_reply(request, reply_text(HTTP_FORBIDDEN, "foreign Host header; see agro web --allow-host"));
        if (strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0)
            return send_reply(request, reply_text(HTTP_METHOD_NOT_ALLOWED, "agro web is read-only"));
        return MHD_YES;
    }
    if (*upload_bytes)
        return MHD_NO;
    const page_file_t *file = page_find(path);
    if (file)
        return send_bytes(request, HTTP_OK, page_content_type(file), file->bytes, file->size, 0);
    return send_reply(request, routes_answer(&web->routes, path, request));
}

/* The socket is made here, because the library does not say why it could not listen. Returns an exit status. */
static int listen_on(const char *host, uint64_t port, int *fd)
{
    const struct addrinfo hints = {.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    struct addrinfo *found = NULL;
    char service[NI_MAXSERV];
    snprintf(service, sizeof service, "%u", (unsigned)port);
    if (getaddrinfo(host, service, &hints, &found) != 0)
        return complain(EXIT_USAGE, "--bind takes a numeric address such as 127.0.0.1 or ::1, not '%.80s'", host);
    *fd = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    bool listens = *fd >= 0 && setsockopt(*fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
                   bind(*fd, found->ai_addr, found->ai_addrlen) == 0 && listen(*fd, CONNECTIONS_MAX) == 0;
    int cause = errno;
    freeaddrinfo(found);
    if (listens)
        return EXIT_SUCCESS;
    if (*fd >= 0)
        close(*fd);
    return complain(EXIT_FAILURE, "cannot listen on %s port %s: %s%s", host, service, strerror(cause),
                    cause == EADDRINUSE ? "; choose another with --port" : "");
}

/* The server takes the socket over. */
static int serve(web_t *web, int fd)
{
    address_t own = own_address(fd);
    struct MHD_Daemon *server = MHD_start_daemon(
        MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC, 0, NULL, NULL, on_request, web,
        MHD_OPTION_LISTEN_SOCKET, fd, MHD_OPTION_CONNECTION_LIMIT, web->connections_max, MHD_OPTION_CONNECTION_TIMEOUT,
        (unsigned)SILENCE_SECONDS, MHD_OPTION_END);
    if (!server)
        return complain(EXIT_FAILURE, "cannot start the HTTP server: %s", strerror(errno));
    bool everywhere = strcmp(own.host, "0.0.0.0") == 0 || strcmp(own.host, "::") == 0;
    const char *host = everywhere ? "localhost" : own.host;
    printf(strchr(host, ':') ? "The map is at http://[%s]:%s/\n" : "The map is at http://%s:%s/\n", host, own.port);
    fflush(stdout);
    while (!interrupt_came()) {
        poll(NULL, 0, WAKE_MS);
        shared_client_close_if_idle(&web->routes.shared);
    }
    routes_stop(&web->routes);
    MHD_stop_daemon(server);
    return EXIT_SUCCESS;
}

int server_run(const server_config_t *config)
{
    struct rlimit files = {0};
    getrlimit(RLIMIT_NOFILE, &files);
    if (files.rlim_cur < OWN_DESCRIPTORS + CONNECTIONS_MIN)
        return complain(EXIT_FAILURE, "the limit of %u open files is too low: raise `ulimit -n` to at least %d",
                        (unsigned)files.rlim_cur, OWN_DESCRIPTORS + CONNECTIONS_MIN);
    web_t web = {.allowed_hosts = config->allowed_hosts,
                 .connections_max = (unsigned)MIN(files.rlim_cur - OWN_DESCRIPTORS, (rlim_t)CONNECTIONS_MAX)};
    int fd = -1;
    int status = listen_on(config->address, config->port, &fd);
    if (status != EXIT_SUCCESS)
        return status;
    interrupt_catch();
    routes_init(&web.routes, config->dir);
    status = serve(&web, fd);
    routes_free(&web.routes);
    return status;
}
