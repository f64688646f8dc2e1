#include "coordinator/stats/answer.h"

#include "coordinator/stats/json.h"
#include "coordinator/stats/metrics.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static void write_help(const cluster_stats_t *stats, FILE *out);

static const struct {
    const char *word, *help;
    void (*write)(const cluster_stats_t *stats, FILE *out);
} requests[] = {
    {"stats", "the cluster's figures as one line of JSON", stats_write_json},
    {"metrics", "the same in Prometheus text format", stats_write_metrics},
    {"help", "this list", write_help},
};

static void write_help(const cluster_stats_t *stats, FILE *out)
{
    (void)stats;
    fputs("Send one line. The answer follows, and then the connection closes.\n", out);
    for (size_t i = 0; i < COUNT_OF(requests); i++)
        fprintf(out, "  %-8s %s\n", requests[i].word, requests[i].help);
}

static void write_answer(const cluster_stats_t *stats, const char *word, size_t bytes, FILE *out)
{
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        if (bytes == strlen(requests[i].word) && strncasecmp(word, requests[i].word, bytes) == 0) {
            requests[i].write(stats, out);
            return;
        }
    }
    fputs("{\"error\":\"unknown request; send stats, metrics or help\"}\n", out);
}

char *stats_answer(const cluster_stats_t *stats, const char *line, size_t line_bytes, size_t *answer_bytes)
{
    while (line_bytes > 0 && isspace((unsigned char)line[line_bytes - 1]))
        line_bytes--;
    for (; line_bytes > 0 && isspace((unsigned char)line[0]); line_bytes--)
        line++;
    char *answer = NULL;
    *answer_bytes = 0;
    FILE *out = open_memstream(&answer, answer_bytes);
    if (!out)
        return must_calloc(1, 1);
    write_answer(stats, line, line_bytes, out);
    fclose(out);
    return answer;
}
