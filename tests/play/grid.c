#include "tests/play/grid.h"

#include "common/ground/plane.h"

#include <math.h>

enum { CORNERS = (GRID_SIZE + 1) * (GRID_SIZE + 1) };

void play_grid_invent(play_grid_t *grid, random_t *random)
{
    *grid = (play_grid_t){0};
    unsigned barred_percent = 5 + random_below(random, 20), wall = 1 + random_below(random, GRID_SIZE - 2);
    unsigned river = 1 + random_below(random, GRID_SIZE - 2), ford = random_below(random, 2 * GRID_SIZE);
    for (unsigned row = 0; row < GRID_SIZE; row++) {
        for (unsigned column = 0; column < GRID_SIZE; column++) {
            char *cell = &grid->rows[row][column];
            *cell = (random_below(random, 100) < barred_percent ? "###~" : "....")[random_below(random, 4)];
            if (row == wall && column > 1 && column < GRID_SIZE - 3)
                *cell = '#';
            if (column == river)
                *cell = row == ford ? '.' : '~';
        }
    }
    unsigned row = random_below(random, GRID_SIZE - 1), column = random_below(random, GRID_SIZE - 1);
    grid->rows[row][column] = grid->rows[row + 1][column + 1] = '#';
    grid->rows[row + 1][column] = grid->rows[row][column + 1] = '.';
}

bool play_grid_is_barred(const play_grid_t *grid, int column, int row, bool for_sight)
{
    if (column < 0 || row < 0 || column >= GRID_SIZE || row >= GRID_SIZE)
        return true;
    return for_sight ? grid->rows[row][column] == '#' : grid->rows[row][column] != '.';
}

static double to_open_cell(const play_grid_t *grid, point_t point, bool for_sight)
{
    double least = INFINITY;
    for (int i = 0; i < GRID_SIZE * GRID_SIZE; i++) {
        int column = i % GRID_SIZE, row = i / GRID_SIZE;
        double x = MAX(0, fabs(point.x - (column + 0.5) * GRID_CELL) - GRID_CELL / 2.0);
        double y = MAX(0, fabs(point.y - (row + 0.5) * GRID_CELL) - GRID_CELL / 2.0);
        if (!play_grid_is_barred(grid, column, row, for_sight))
            least = MIN(least, x * x + y * y);
    }
    return sqrt(least);
}

double play_grid_to_floor(const play_grid_t *grid, point_t point)
{
    return to_open_cell(grid, point, false);
}

/* A bit for each barred cell at a corner, in turn round it. */
static unsigned barred_around(const play_grid_t *grid, int x, int y, bool for_sight)
{
    static const int offsets[4][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    unsigned bits = 0;
    for (unsigned i = 0; i < COUNT_OF(offsets); i++)
        bits |= (unsigned)play_grid_is_barred(grid, x - offsets[i][0], y - offsets[i][1], for_sight) << i;
    return bits;
}

static bool pinches(const play_grid_t *grid, int x, int y, bool for_sight)
{
    unsigned barred = barred_around(grid, x, y, for_sight);
    return barred == 5 || barred == 10;
}

bool play_grid_is_pinch(const play_grid_t *grid, point_t point)
{
    int x = point.x / GRID_CELL, y = point.y / GRID_CELL;
    return point.x % GRID_CELL == 0 && point.y % GRID_CELL == 0 &&
           (pinches(grid, x, y, false) || pinches(grid, x, y, true));
}

/* Whether the line meets the inside of a rectangle of cells. */
static bool enters(point_t a, point_t b, int column, int row, int width, int height)
{
    point_t low = {column * GRID_CELL, row * GRID_CELL, 0};
    point_t high = {low.x + width * GRID_CELL, low.y + height * GRID_CELL, 0};
    if (MAX(a.x, b.x) <= low.x || MIN(a.x, b.x) >= high.x || MAX(a.y, b.y) <= low.y || MIN(a.y, b.y) >= high.y)
        return false;
    const point_t corners[] = {low, high, {low.x, high.y, 0}, {high.x, low.y, 0}};
    bool left = false, right = false;
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        left |= side_of(a, b, corners[i]) > 0;
        right |= side_of(a, b, corners[i]) < 0;
    }
    return left && right;
}

/* Both ends are on the map. A barred cell is taken with its neighbour, so that no line slips between the two. */
static bool passes(const play_grid_t *grid, point_t a, point_t b, bool for_sight)
{
    for (int row = MIN(a.y, b.y) / GRID_CELL - 1; row <= MAX(a.y, b.y) / GRID_CELL; row++) {
        for (int column = MIN(a.x, b.x) / GRID_CELL - 1; column <= MAX(a.x, b.x) / GRID_CELL; column++) {
            point_t corner = {column * GRID_CELL, row * GRID_CELL, 0};
            if (side_of(a, b, corner) == 0 && dot(heading_to(corner, a), heading_to(corner, b)) < 0 &&
                pinches(grid, column, row, for_sight))
                return false;
            if (play_grid_is_barred(grid, column, row, for_sight) &&
                (enters(a, b, column, row, 1 + play_grid_is_barred(grid, column + 1, row, for_sight), 1) ||
                 enters(a, b, column, row, 1, 1 + play_grid_is_barred(grid, column, row + 1, for_sight))))
                return false;
        }
    }
    return true;
}

bool play_grid_is_clear(const play_grid_t *grid, point_t a, point_t b, bool for_sight)
{
    return to_open_cell(grid, a, for_sight) == 0 && to_open_cell(grid, b, for_sight) == 0 &&
           passes(grid, a, b, for_sight);
}

static double length_of(const play_grid_t *grid, point_t a, point_t b)
{
    return hypot((double)a.x - b.x + (double)grid->shear * (a.y - b.y), (double)a.y - b.y);
}

/* Dijkstra's search over the corners that jut out and are near enough to matter. */
double play_grid_walk(const play_grid_t *grid, point_t from, point_t to, double limit)
{
    if (play_grid_to_floor(grid, from) > 0 || play_grid_to_floor(grid, to) > 0)
        return INFINITY;
    point_t nodes[2 + CORNERS] = {from, to};
    double lengths[2 + CORNERS] = {0, INFINITY};
    bool done[2 + CORNERS] = {false};
    size_t count = 2;
    for (int i = 0; i < CORNERS; i++) {
        int x = i % (GRID_SIZE + 1), y = i / (GRID_SIZE + 1);
        nodes[count] = (point_t){x * GRID_CELL, y * GRID_CELL, 0};
        if (__builtin_popcount(barred_around(grid, x, y, false)) == 1 &&
            length_of(grid, from, nodes[count]) + length_of(grid, nodes[count], to) <= limit)
            lengths[count++] = INFINITY;
    }
    for (size_t at = 0; at != 1;) {
        done[at] = true;
        size_t next = 1;
        for (size_t i = 1; i < count; i++) {
            double length = lengths[at] + length_of(grid, nodes[at], nodes[i]);
            if (!done[i] && length < MIN(lengths[i], lengths[1]) && passes(grid, nodes[at], nodes[i], false))
                lengths[i] = length;
            next = !done[i] && lengths[i] < lengths[next] ? i : next;
        }
        at = next;
    }
    return lengths[1] <= limit ? lengths[1] : INFINITY;
}
