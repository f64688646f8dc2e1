#include "zoneworker/state/buddy.h"

#include "common/base/units.h"

#include <assert.h>

static void stock(buddy_t *buddy, uint32_t first, unsigned order)
{
    freeset_add(&buddy->free[order], first >> order);
    buddy->stocked |= 1U << order;
}

/* Takes the free run of this order that holds `unit`, if there is one. */
static bool unstock(buddy_t *buddy, uint32_t unit, unsigned order)
{
    if (!freeset_has(&buddy->free[order], unit >> order))
        return false;
    freeset_remove(&buddy->free[order], unit >> order);
    if (!buddy->free[order].count)
        buddy->stocked &= ~(1U << order);
    return true;
}

static size_t first_beyond_end(const buddy_t *buddy, unsigned order)
{
    return (buddy->end + ((size_t)1 << order) - 1) >> order << order;
}

/* `orders` is a part of `stocked`, of which this looks at the least. */
static size_t lowest_of(const buddy_t *buddy, uint32_t orders)
{
    unsigned order = (unsigned)__builtin_ctz(orders);
    return (size_t)freeset_lowest(&buddy->free[order]) << order;
}

size_t buddy_best_fit(const buddy_t *buddy, unsigned order)
{
    uint32_t orders = buddy->stocked >> order << order;
    return orders ? lowest_of(buddy, orders) : first_beyond_end(buddy, order);
}

size_t buddy_lowest_fit(const buddy_t *buddy, unsigned order)
{
    size_t lowest = first_beyond_end(buddy, order);
    for (uint32_t orders = buddy->stocked >> order << order; orders; orders &= orders - 1) {
        size_t first = lowest_of(buddy, orders);
        lowest = MIN(lowest, first);
    }
    return lowest;
}

/* The units from the end up to `first` become free runs, each as long as it can be. */
static void stock_gap(buddy_t *buddy, uint32_t first)
{
    while (buddy->end < first) {
        unsigned longest = 31 - (unsigned)__builtin_clz(first - buddy->end);
        unsigned order = (unsigned)__builtin_ctz(buddy->end | 1U << longest);
        stock(buddy, buddy->end, order);
        buddy->end += 1U << order;
    }
}

void buddy_claim(buddy_t *buddy, uint32_t first, unsigned order)
{
    buddy->used += 1U << order;
    if (first >= buddy->end) {
        stock_gap(buddy, first);
        buddy->end += 1U << order;
        return;
    }
    unsigned whole = order;
    while (whole < BUDDY_ORDERS && !unstock(buddy, first, whole))
        whole++;
    assert(whole < BUDDY_ORDERS);
    while (whole-- > order)
        stock(buddy, first ^ 1U << whole, whole);
}

/* No free run touches the end. */
static void lower_end(buddy_t *buddy, uint32_t end)
{
    for (unsigned order = 0; end && order <= (unsigned)__builtin_ctz(end);) {
        if (unstock(buddy, end - 1, order)) {
            end -= 1U << order;
            order = 0;
        } else {
            order++;
        }
    }
    buddy->end = end;
}

void buddy_release(buddy_t *buddy, uint32_t first, unsigned order)
{
    buddy->used -= 1U << order;
    if (first + (1U << order) == buddy->end) {
        lower_end(buddy, first);
        return;
    }
    while (unstock(buddy, first ^ 1U << order, order))
        order++;
    stock(buddy, first, order);
}

void buddy_free(buddy_t *buddy)
{
    for (unsigned order = 0; order < BUDDY_ORDERS; order++)
        freeset_free(&buddy->free[order]);
}
