#include "common/model/names.h"

#include "common/base/nearest.h"
#include "common/base/units.h"
#include "common/base/utf8.h"

#include <stdio.h>
#include <string.h>
#include <utf8proc.h>
#include <xxhash.h>

enum { FIRST_SLOTS = 16, COMPARISONS_MAX = 1000000, FINAL_SIGMA = 0x3c2, SIGMA = 0x3c3 };

/* These ranges are part of the stored format: a wider one would join names that a stored world keeps apart, and change
 * what its journal's commands mean. Every character in them is assigned, and Unicode never changes such a one's case
 * pair, so the library's version does not matter. Each lower case has as many bytes as its capital. */
static uint32_t lower_case(uint32_t character)
{
    static const struct {
        uint32_t first, last;
    } folded[] = {
        {'A', 'Z'},     {0xc0, 0x12f},  {0x132, 0x17e}, {0x218, 0x21b}, /* Latin */
        {0x386, 0x38a}, {0x38c, 0x38c}, {0x38e, 0x3a1}, {0x3a3, 0x3ab}, /* Greek */
        {0x400, 0x42f}, {0x490, 0x4bf},                                 /* Cyrillic */
    };
    for (size_t i = 0; i < COUNT_OF(folded) && character >= folded[i].first; i++)
        if (character <= folded[i].last)
            return (uint32_t)utf8proc_tolower((int32_t)character);
    return character == FINAL_SIGMA ? SIGMA : character;
}

bool name_fold(const char *text, char name[NAME_BYTES])
{
    memset(name, 0, NAME_BYTES);
    size_t used = 0;
    while (*text) {
        size_t spaces = strspn(text, " \t\n");
        text += spaces;
        if (!*text)
            break;
        uint32_t character = 0;
        size_t bytes = utf8_read(text, &character);
        bool gap = spaces != 0 && used != 0;
        if (bytes == 0 || utf8_is_control(character) || used + gap + bytes >= NAME_BYTES)
            return false;
        if (gap)
            name[used++] = '_';
        used += utf8_write(name + used, lower_case(character));
        text += bytes;
    }
    return used != 0;
}

bool name_fold_faction(const char *text, char name[NAME_BYTES])
{
    return name_fold(text, name) && !strpbrk(name, ",;#");
}

bool name_squash(const char *text, char name[NAME_BYTES])
{
    if (!name_fold(text, name))
        return false;
    char *out = name;
    for (const char *in = name; *in; in++)
        if (*in != '_' && *in != '-')
            *out++ = *in;
    *out = '\0';
    return true;
}

const char *name_suggest(char text[SUGGESTION_BYTES], const nearest_t *nearest)
{
    text[0] = '\0';
    if (nearest->name)
        snprintf(text, SUGGESTION_BYTES, " (did you mean '%s'?)", nearest->name);
    return text;
}

/* The slot that holds the name's number, or the empty one where it belongs. */
static int *slot_of(const name_index_t *index, const char *name)
{
    size_t mask = index->slot_count - 1;
    size_t at = XXH3_64bits(name, strlen(name)) & mask;
    while (index->slots[at] != NAME_UNKNOWN && strcmp(index->names.at[index->slots[at]].text, name) != 0)
        at = (at + 1) & mask;
    return &index->slots[at];
}

static void grow(name_index_t *index)
{
    index->slot_count = MAX(index->slot_count * 2, FIRST_SLOTS);
    index->slots = must_realloc(index->slots, index->slot_count, sizeof *index->slots);
    for (size_t i = 0; i < index->slot_count; i++)
        index->slots[i] = NAME_UNKNOWN;
    for (size_t i = 0; i < index->names.count; i++)
        *slot_of(index, index->names.at[i].text) = (int)i;
}

int name_index_find(const name_index_t *index, const char *name)
{
    return index->slots ? *slot_of(index, name) : NAME_UNKNOWN;
}

int name_index_add(name_index_t *index, const char *name)
{
    if (index->names.count * 2 >= index->slot_count)
        grow(index);
    int *slot = slot_of(index, name);
    if (*slot == NAME_UNKNOWN) {
        *slot = (int)index->names.count;
        name_t *added = VEC_ADD(&index->names);
        *added = (name_t){0};
        memcpy(added->text, name, strnlen(name, NAME_BYTES - 1));
    }
    return *slot;
}

nearest_t name_index_nearest(name_index_t *index, const char *word)
{
    nearest_t nearest = {.word = word};
    if (index->comparisons >= COMPARISONS_MAX)
        return nearest;
    index->comparisons += index->names.count;
    for (size_t i = 0; i < index->names.count; i++)
        nearest_offer(&nearest, index->names.at[i].text);
    return nearest;
}

void name_index_free(name_index_t *index)
{
    VEC_FREE(&index->names);
    free(index->slots);
    *index = (name_index_t){0};
}
