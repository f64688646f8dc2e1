#include "common/base/nearest.h"

#include "common/base/units.h"

#include <stdbool.h>
#include <string.h>

enum { NEAREST_BYTES_MAX = 64 };

static bool same_letter(char a, char b)
{
    return a == b || ((a ^ b) == 'a' - 'A' && (a | b) >= 'a' && (a | b) <= 'z');
}

/* The fewest insertions, deletions, replacements and swaps of neighbours that turn one into the other. */
static size_t edit_distance(const char *a, size_t a_bytes, const char *b, size_t b_bytes)
{
    size_t rows[3][NEAREST_BYTES_MAX + 1] = {0};
    for (size_t j = 0; j <= b_bytes; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_bytes; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        const size_t *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_bytes; j++) {
            size_t replaced = above[j - 1] + !same_letter(a[i - 1], b[j - 1]);
            size_t gapped = MIN(above[j], row[j - 1]) + 1;
            row[j] = MIN(replaced, gapped);
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_bytes % 3][b_bytes];
}

void nearest_offer(nearest_t *nearest, const char *name)
{
    size_t word_bytes = strnlen(nearest->word, NEAREST_BYTES_MAX + 1);
    size_t name_bytes = strnlen(name, NEAREST_BYTES_MAX + 1);
    size_t longer = MAX(word_bytes, name_bytes);
    size_t shorter = MIN(word_bytes, name_bytes);
    if (longer > NEAREST_BYTES_MAX)
        return;
    size_t distance = edit_distance(nearest->word, word_bytes, name, name_bytes);
    bool misspelt = distance <= (longer + 1) / 3;
    bool part = shorter >= 2 && (strcasestr(name, nearest->word) || strcasestr(nearest->word, name));
    if ((misspelt || part) && (!nearest->name || distance < nearest->distance)) {
        nearest->name = name;
        nearest->distance = distance;
    }
}
