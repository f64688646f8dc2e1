#include "client/lib/mirror_table.h"

#include "common/base/random.h"

#include <stdlib.h>

enum { FIRST_CHAINS = 256 };

static size_t chain_of(const lib_copies_t *copies, uint64_t id)
{
    return random_mix(id) & (copies->chain_count - 1);
}

lib_copy_t *lib_copies_find(const lib_copies_t *copies, uint64_t id)
{
    lib_copy_t *copy = copies->chain_count ? copies->chains[chain_of(copies, id)] : NULL;
    while (copy && copy->shown.id != id)
        copy = copy->next;
    return copy;
}

static void enter(lib_copies_t *copies, lib_copy_t *copy)
{
    lib_copy_t **chain = &copies->chains[chain_of(copies, copy->shown.id)];
    copy->next = *chain;
    *chain = copy;
}

static bool grow(lib_copies_t *copies)
{
    lib_copies_t old = *copies;
    size_t count = MAX(old.chain_count * 2, FIRST_CHAINS);
    lib_copy_t **known = reallocarray(copies->known, count, sizeof(lib_copy_t *));
    copies->known = known ? known : copies->known;
    lib_copy_t **chains = known ? calloc(count, sizeof(lib_copy_t *)) : NULL;
    if (!chains)
        return false;
    copies->chains = chains;
    copies->chain_count = count;
    for (lib_copy_t *copy = lib_copies_next(&old, NULL), *next; copy; copy = next) {
        next = lib_copies_next(&old, copy);
        enter(copies, copy);
    }
    free(old.chains);
    return true;
}

lib_copy_t *lib_copies_add(lib_copies_t *copies, uint64_t id)
{
    lib_copy_t *copy = copies->count < copies->chain_count || grow(copies) ? calloc(1, sizeof *copy) : NULL;
    if (!copy)
        return NULL;
    copy->shown.id = id;
    enter(copies, copy);
    copies->count++;
    return copy;
}

void lib_copies_set_known(lib_copies_t *copies, lib_copy_t *copy, bool is_known)
{
    if (is_known && !copy->is_known) {
        copy->place = copies->known_count++;
        copies->known[copy->place] = copy;
    } else if (!is_known && copy->is_known) {
        lib_copy_t *last = copies->known[--copies->known_count];
        last->place = copy->place;
        copies->known[last->place] = last;
    }
    copy->is_known = is_known;
}

void lib_copies_remove(lib_copies_t *copies, lib_copy_t *copy)
{
    lib_copy_t **link = &copies->chains[chain_of(copies, copy->shown.id)];
    while (*link != copy)
        link = &(*link)->next;
    *link = copy->next;
    lib_copies_set_known(copies, copy, false);
    copies->count--;
    free(copy);
}

lib_copy_t *lib_copies_next(const lib_copies_t *copies, const lib_copy_t *copy)
{
    if (copy && copy->next)
        return copy->next;
    for (size_t chain = copy ? chain_of(copies, copy->shown.id) + 1 : 0; chain < copies->chain_count; chain++) {
        if (copies->chains[chain])
            return copies->chains[chain];
    }
    return NULL;
}

void lib_copies_free(lib_copies_t *copies)
{
    for (lib_copy_t *copy = lib_copies_next(copies, NULL), *next; copy; copy = next) {
        next = lib_copies_next(copies, copy);
        free(copy);
    }
    free(copies->chains);
    free(copies->known);
}
