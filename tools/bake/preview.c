#include "tools/bake/preview.h"

#include "tools/support/text/xml_text.h"

/* In pixels. */
enum { SIDE = 1000, MARGIN = 20, TOP = 84 };

#define WALL_COLOUR "#2b2f36"
#define WATER_COLOUR "#3d85d8"

typedef struct {
    FILE *out;
    const ground_t *ground;
    double scale; /* pixels to the hundredth */
} picture_t;

typedef struct {
    int32_t top;
    uint32_t polygon;
} stacked_t;

/* A flat map's rows run down the page, as in its editor. A model seen from above has y running up. */
static void draw_point(const picture_t *picture, char command, point_t point)
{
    const bounds_t *bounds = &picture->ground->bounds;
    int32_t down = picture->ground->is_flat ? point.y - bounds->min.y : bounds->max.y - point.y;
    fprintf(picture->out, "%c%.2f %.2f", command, MARGIN + (point.x - bounds->min.x) * picture->scale,
            TOP + down * picture->scale);
}

/* Steps of the golden ratio keep any few islands' hues apart. The blues are left to water. */
static unsigned hue_of(uint32_t island)
{
    return (unsigned)(260 + fmod(0.7 + island * 0.618034, 1) * 280) % 360;
}

static void draw_polygon(const picture_t *picture, const polygon_t *polygon)
{
    const corner_t *all = ground_corners(picture->ground);
    const corner_t *corners = all + polygon->first_corner;
    if (polygon->island == GROUND_NONE)
        fputs("<path class=\"water\" fill=\"" WATER_COLOUR "\" d=\"", picture->out);
    else
        fprintf(picture->out, "<path class=\"island-%u\" fill=\"hsl(%u,60%%,68%%)\" d=\"", polygon->island,
                hue_of(polygon->island));
    for (unsigned i = 0; i < polygon->corner_count; i++)
        draw_point(picture, i ? 'L' : 'M', corners[i].at);
    fputs("z\"/>\n", picture->out);
    if (polygon->island == GROUND_NONE || polygon->ways_out == polygon->corner_count)
        return;
    fputs("<path class=\"wall\" stroke=\"#000\" stroke-opacity=\"1\" stroke-width=\"1\" d=\"", picture->out);
    for (unsigned i = 0; i < polygon->corner_count; i++) {
        if (corners[i].is_wall) {
            draw_point(picture, 'M', corners[i].at);
            draw_point(picture, 'L', all[corners[i].next].at);
        }
    }
    fputs("\"/>\n", picture->out);
}

static int by_height(const void *first, const void *second)
{
    const stacked_t *a = first;
    const stacked_t *b = second;
    RETURN_IF_DIFFERENT(a->top, b->top);
    RETURN_IF_DIFFERENT(a->polygon, b->polygon);
    return 0;
}

/* Upper floors cover lower ones. */
static void draw_polygons(const picture_t *picture)
{
    const ground_t *ground = picture->ground;
    const bounds_node_t *tree = ground_polygon_tree(ground);
    stacked_t *stack = must_calloc(ground->polygon_count, sizeof *stack);
    for (uint32_t at = 0; at < tree->after; at++) {
        if (tree[at].item != NOT_A_LEAF)
            stack[tree[at].item] = (stacked_t){tree[at].bounds.max.z, (uint32_t)tree[at].item};
    }
    qsort(stack, ground->polygon_count, sizeof *stack, by_height);
    fputs("<g stroke=\"#000\" stroke-opacity=\"0.15\" stroke-width=\"0.5\" stroke-linejoin=\"round\">\n", picture->out);
    for (uint32_t i = 0; i < ground->polygon_count; i++)
        draw_polygon(picture, &ground_polygons(ground)[stack[i].polygon]);
    fputs("</g>\n", picture->out);
    free(stack);
}

void preview_draw(FILE *out, const ground_t *ground, const char *title, const char *summary)
{
    heading_t size = heading_to(ground->bounds.min, ground->bounds.max);
    picture_t picture = {out, ground, (double)SIDE / MAX(size.x, size.y)};
    int width = SIDE + 2 * MARGIN;
    int height = (int)ceil(size.y * picture.scale) + TOP + MARGIN;
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" "
            "font-family=\"sans-serif\" font-size=\"12\" fill=\"#333b45\">\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n<text x=\"%d\" y=\"30\" font-size=\"17\">",
            width, height, width, height, MARGIN);
    xml_text_write(out, title);
    fprintf(out, "</text>\n<text x=\"%d\" y=\"52\">", MARGIN);
    xml_text_write(out, summary);
    fprintf(out,
            "</text>\n<text x=\"%d\" y=\"70\">x runs right and y %s. Each island has a colour; water is blue, and "
            "where nobody walks is dark.</text>\n",
            MARGIN, ground->is_flat ? "down" : "up");
    fprintf(out, "<rect x=\"%d\" y=\"%d\" width=\"%.2f\" height=\"%.2f\" fill=\"" WALL_COLOUR "\"/>\n", MARGIN, TOP,
            size.x * picture.scale, size.y * picture.scale);
    draw_polygons(&picture);
    fputs("</svg>\n", out);
}
