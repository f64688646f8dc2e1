"""Usage: judge_wolf.py GRID OUTPUT. Checks that the wolf went round the wall, turned home at its leash, and arrived."""
import math
import re
import sys
from pathlib import Path

LEG_ERROR = 0.5  # how far the mirror may be from the truth


def places(lines: list[str]) -> list[tuple[float, float]]:
    matches = (re.fullmatch(r'wolf at (\S+) (\S+)', line) for line in lines)
    return [(float(match[1]), float(match[2])) for match in matches if match]


def main(grid_path: str, output_path: str) -> None:
    grid = Path(grid_path).read_text().split()
    lines = Path(output_path).read_text().splitlines()
    turned = lines.index('homing leash')
    arrived = [line.split()[0] for line in lines].index('home')
    out, back, rest = places(lines[:turned]), places(lines[turned:arrived]), places(lines[arrived:])
    wall_x = grid[1].index('#', 1)
    wall_end = next(y for y, row in enumerate(grid) if row[wall_x] != '#')

    home = rest[-1]
    assert set(rest) == {home} and math.dist(home, out[0]) <= LEG_ERROR, 'it must end where it began'
    assert home[0] < wall_x and home[1] < wall_end - 1, 'its home must be behind the wall'
    assert out[-1][0] > wall_x + 1 and out[-1][1] < wall_end - 1, 'it must turn on the far side of the wall'
    for way in out, back:
        beside_the_wall = [y for x, y in way if wall_x <= x <= wall_x + 1]
        assert beside_the_wall and min(beside_the_wall) >= wall_end - LEG_ERROR, 'it must go round the wall'
    walk = out + back + rest
    assert max(map(math.dist, walk, walk[1:])) < 1, 'it must not jump'


if __name__ == '__main__':
    main(*sys.argv[1:])
