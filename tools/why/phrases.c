#include "tools/why/phrases.h"

#include "common/base/utf8.h"

#include <inttypes.h>

figure_t hundredths(uint64_t value)
{
    figure_t figure;
    number_print(figure.text, (int64_t)value, 2);
    return figure;
}

figure_t seconds_until(const inquiry_t *inquiry, uint64_t tick)
{
    figure_t figure;
    number_print(figure.text, (int64_t)((MAX(tick, inquiry->tick) - inquiry->tick) * inquiry->tick_us), 6);
    return figure;
}

void print_name(FILE *out, const inquiry_t *inquiry, uint64_t id)
{
    const acquaintance_t *other = inquiry_other(inquiry, id);
    if (other || id == inquiry->id) {
        utf8_print_escaped(out, other ? other->template_name : inquiry->template_name);
        fputc(' ', out);
    }
    const char *mark = inquiry->id_mark && id != inquiry->id ? inquiry->id_mark : "";
    fprintf(out, "%s%" PRIu64 "%s", mark, id, mark);
}
