#include "tools/plot/svg.h"

#include "tools/support/text/event_text.h"
#include "tools/support/text/xml_text.h"

#include <inttypes.h>
#include <math.h>

/* In pixels. Switches are labelled in rows between the title and the frame. */
enum { WIDTH = 960, HEIGHT = 500, LEFT = 84, RIGHT = 760, TOP = 104, BOTTOM = 448 };
enum { LABEL_ROWS = 3, ROW_HEIGHT = 15, LETTER_WIDTH = 7, LEGEND_STEP = 22 };
enum { LINES_MAX = 100, GRID_LINES = 6 };

static const char *const colours[] = {"#1f6fd0", "#e07b00", "#18935a", "#cf3030", "#8850c8",
                                      "#00949f", "#c93d91", "#7d8a00", "#8a5a3c", "#37474f"};
static const char grey[] = "#b4bac2";

typedef struct {
    FILE *out;
    const trace_t *trace;
    uint64_t tick_us;
    double seconds, points;        /* the lengths of the axes */
    VEC(const attacker_t *) drawn; /* by falling peak */
} chart_t;

static double seconds_of(const chart_t *chart, uint64_t tick)
{
    return (double)tick * (double)chart->tick_us / (double)SECOND_US;
}

static double x_of(const chart_t *chart, double seconds)
{
    return LEFT + (RIGHT - LEFT) * seconds / chart->seconds;
}

static double y_of(const chart_t *chart, double points)
{
    return BOTTOM - (BOTTOM - TOP) * points / chart->points;
}

/* 1, 2 or 5 times a power of ten. */
static double grid_step(double length)
{
    double power = pow(10, floor(log10(length / GRID_LINES)));
    double factor = length / GRID_LINES / power;
    return power * (factor < 1.5 ? 1 : factor < 3.5 ? 2 : factor < 7.5 ? 5 : 10);
}

static void draw_axes(const chart_t *chart)
{
    FILE *out = chart->out;
    double step = grid_step(chart->points);
    for (int i = 0; i * step <= chart->points; i++) {
        double y = y_of(chart, i * step);
        fprintf(out, "<path d=\"M%d %.1fH%d\" stroke=\"#e6e9ed\"/>", LEFT, y, RIGHT);
        fprintf(out, "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%.7g</text>\n", LEFT - 8, y + 4, i * step);
    }
    step = grid_step(chart->seconds);
    for (int i = 0; i * step <= chart->seconds; i++) {
        double x = x_of(chart, i * step);
        fprintf(out, "<path d=\"M%.1f %dv5\" stroke=\"#667\"/>", x, BOTTOM);
        fprintf(out, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%.7g</text>\n", x, BOTTOM + 19, i * step);
    }
    fprintf(out, "<path d=\"M%d %dV%dH%d\" stroke=\"#667\" fill=\"none\"/>\n", LEFT, TOP, BOTTOM, RIGHT);
    fprintf(out, "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">seconds</text>\n", (LEFT + RIGHT) / 2, HEIGHT - 12);
    fprintf(out, "<text transform=\"translate(18 %d) rotate(-90)\" text-anchor=\"middle\">threat</text>\n",
            (TOP + BOTTOM) / 2);
}

static const char *colour_of(const chart_t *chart, uint64_t id)
{
    for (size_t i = 0; i < MIN(chart->drawn.count, COUNT_OF(colours)); i++) {
        if (chart->drawn.at[i]->id == id)
            return colours[i];
    }
    return grey;
}

/* Threat moves in steps, and the line breaks while the attacker is off the list. */
static void draw_attacker(const chart_t *chart, const attacker_t *attacker)
{
    FILE *out = chart->out;
    bool listed = false;
    fprintf(out, "<path class=\"threat\" id=\"attacker-%" PRIu64 "\" stroke=\"%s\" d=\"", attacker->id,
            colour_of(chart, attacker->id));
    for (size_t i = 0; i < attacker->changes.count; i++) {
        change_t change = attacker->changes.at[i];
        fprintf(out, listed ? "H%.1f" : "M%.1f ", x_of(chart, seconds_of(chart, change.tick)));
        if (change.threat != NOT_LISTED)
            fprintf(out, listed ? "V%.1f" : "%.1f", y_of(chart, (double)change.threat / AGRO_POINT));
        listed = change.threat != NOT_LISTED;
    }
    if (listed)
        fprintf(out, "H%d", RIGHT);
    fputs("\"/>\n", out);
}

/* A label goes in the lowest row that has room, or is left to the tooltip. One that would reach the legend
 * goes to the left of its mark. */
static void draw_switches(const chart_t *chart)
{
    FILE *out = chart->out;
    double row_ends[LABEL_ROWS] = {0};
    for (size_t i = 0; i < chart->trace->switches.count; i++) {
        switch_t change = chart->trace->switches.at[i];
        char label[EVENT_TEXT_BYTES];
        char time[TIME_TEXT_BYTES];
        int letters = snprintf(label, sizeof label, "%" PRIu64 " (%s)", change.target, agro_reason_name(change.reason));
        const char *colour = colour_of(chart, change.target);
        double x = x_of(chart, seconds_of(chart, change.tick));
        int width = (letters + 2) * LETTER_WIDTH;
        bool leftwards = x + width > RIGHT;
        double start = leftwards ? x - width : x;
        int row = 0;
        while (row < LABEL_ROWS && row_ends[row] > start)
            row++;
        int y = TOP - 8 - row % LABEL_ROWS * ROW_HEIGHT;
        fprintf(out, "<g class=\"switch\" fill=\"%s\"><title>%s s: target %s</title>", colour,
                time_format(change.tick, chart->tick_us, time), label);
        fprintf(out, "<path d=\"M%.1f %dV%d\" stroke=\"%s\" stroke-dasharray=\"3 4\"/>", x, y, BOTTOM, colour);
        fprintf(out, "<path d=\"M%.1f %dl-4 -8h8z\"/>", x, y);
        if (row < LABEL_ROWS) {
            fprintf(out, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"%s\">%s</text>", leftwards ? x - 7 : x + 7, y,
                    leftwards ? "end" : "start", label);
            row_ends[row] = start + width;
        }
        fputs("</g>\n", out);
    }
}

static void draw_legend(const chart_t *chart)
{
    FILE *out = chart->out;
    size_t named = MIN(chart->drawn.count, COUNT_OF(colours));
    int y = TOP;
    fprintf(out, "<text x=\"%d\" y=\"%d\">%s</text>\n", RIGHT + 20, y, named ? "Attacker: peak" : "No attackers");
    for (size_t i = 0; i < named; i++) {
        char peak[NUMBER_TEXT_BYTES];
        y += LEGEND_STEP;
        fprintf(out, "<path d=\"M%d %dh16\" stroke=\"%s\" stroke-width=\"3\"/>", RIGHT + 20, y - 4, colours[i]);
        fprintf(out, "<text x=\"%d\" y=\"%d\">%" PRIu64 ": %s</text>\n", RIGHT + 42, y, chart->drawn.at[i]->id,
                number_print(peak, chart->drawn.at[i]->peak, 2));
    }
    if (chart->drawn.count > named)
        fprintf(out, "<text x=\"%d\" y=\"%d\">%zu more in grey</text>\n", RIGHT + 20, y + LEGEND_STEP,
                MIN(chart->drawn.count, LINES_MAX) - named);
    if (chart->drawn.count > LINES_MAX || chart->trace->overflowed)
        fprintf(out, "<text x=\"%d\" y=\"%d\">Too many to draw all</text>\n", RIGHT + 20, y + 2 * LEGEND_STEP);
}

static int by_falling_peak(const void *first, const void *second)
{
    const attacker_t *a = *(const attacker_t *const *)first;
    const attacker_t *b = *(const attacker_t *const *)second;
    RETURN_IF_DIFFERENT(b->peak, a->peak);
    RETURN_IF_DIFFERENT(a->id, b->id);
    return 0;
}

void svg_draw(FILE *out, const trace_t *trace, uint64_t tick_us)
{
    chart_t chart = {.out = out, .trace = trace, .tick_us = tick_us, .points = 1};
    chart.seconds = seconds_of(&chart, trace->last_tick + 1);
    for (size_t i = 0; i < trace->attackers.count; i++) {
        *VEC_ADD(&chart.drawn) = &trace->attackers.at[i];
        chart.points = MAX(chart.points, 1.05 * (double)trace->attackers.at[i].peak / AGRO_POINT);
    }
    if (chart.drawn.count)
        qsort(chart.drawn.at, chart.drawn.count, sizeof *chart.drawn.at, by_falling_peak);

    fprintf(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" "
        "font-family=\"sans-serif\" font-size=\"12\" fill=\"#333b45\">\n"
        "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n<text x=\"%d\" y=\"32\" font-size=\"17\">Threat on ",
        WIDTH, HEIGHT, WIDTH, HEIGHT, LEFT);
    xml_text_write(out, trace->template_name);
    fprintf(out, " %" PRIu64 ", and its targets</text>\n", trace->id);
    draw_axes(&chart);
    draw_switches(&chart);
    fputs("<g fill=\"none\" stroke-width=\"2\" stroke-linejoin=\"round\" stroke-linecap=\"round\">\n", out);
    for (size_t i = MIN(chart.drawn.count, LINES_MAX); i-- > 0;)
        draw_attacker(&chart, chart.drawn.at[i]);
    fputs("</g>\n", out);
    draw_legend(&chart);
    fputs("</svg>\n", out);
    VEC_FREE(&chart.drawn);
}
