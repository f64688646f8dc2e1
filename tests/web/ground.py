"""The ground, and what the map shows of the chosen NPC. ground_check.sh sets the scene."""
import sys
from pathlib import Path

from browser import Browser
from stage import (Colour, agro, colours_at, let_it_ask, play, send, shows, texts, visit, wait_for_address,
                   wait_for_colour)

LAKE = "#instance=0&x=40&y=20&zoom=9"
LAKE_FILE = Path(sys.argv[1])


def ground_at(page: Browser, x: float, y: float) -> Colour:
    """The darkest pixel there, which is not on a line of the grid."""
    return min(page.wait_until(lambda: colours_at(page, x, y, 2), f"ground at {x}, {y}"))


def draws_walls_water_and_islands(page: Browser) -> None:
    visit(page, LAKE)
    wait_for_colour(page, "wall", 26, 21)
    wait_for_colour(page, "water", 52, 21)
    assert page.text("#ground-name") == "map lake"
    assert ground_at(page, 12, 22) == ground_at(page, 42, 22) != ground_at(page, 62, 22)
    let_it_ask(page, "map", 4)
    assert sum("api/ground" in url for url in page.requests) == 1


def names_the_right_one_of_two_maps_with_the_same_ground(page: Browser) -> None:
    page.enter("#instance", "3")
    page.wait_for_text("#ground-name", "map <b>twin</b>")
    page.enter("#instance", "0")
    page.wait_for_text("#ground-name", "map lake")
    assert sum("api/ground" in url and "max_x=1000000000" in url for url in page.requests) == 1


def draws_the_path_round_a_wall(page: Browser) -> None:
    send("spawn 1 npc 12 16", "spawn 101 player 40 16", "damage 101 1 5")
    visit(page, LAKE + "&id=1")
    page.wait_for_text("#troubles", "cannot see its target")
    for place in ((18, 12), (26, 8), (34, 12)):
        wait_for_colour(page, "path", *place, spread=2)
    wait_for_colour(page, "unseen", 32, 16, spread=5)
    assert not shows(page, "path", 32, 16, spread=5)


def shows_why_a_monster_is_stuck(page: Browser) -> None:
    send("move 101 62 20", "move 1 36 20")
    page.wait_for_text("#troubles", "no path to its target")
    wait_for_colour(page, "no-path", 52, 20, spread=8)
    send("spawn 2 npc 62 20", "spawn 102 player 64 20", "damage 102 2 5", "spawn 103 player 36 4", "damage 103 2 1")
    send("control 2 root 5")
    visit(page, LAKE + "&id=2")
    page.wait_for_text("#troubles", "rooted · no path to 1 other")
    send("move 2 44 20")
    send("evade 2")
    page.wait_for_text("#troubles", "no path home")
    wait_for_colour(page, "no-path", 53, 20, spread=8)


def draws_a_route_and_the_circles(page: Browser) -> None:
    send("clear all")
    send("spawn 3 guard 4 4", "spawn 4 grazer 12 24")
    visit(page, LAKE + "&id=3")
    wait_for_colour(page, "route", 40, 20, spread=8)
    visit(page, LAKE + "&id=4")
    wait_for_colour(page, "aggro", 21, 24, spread=2)
    wait_for_colour(page, "wander", 7, 24, spread=5)


def does_not_close_a_route_that_is_cut_short(page: Browser) -> None:
    with (LAKE_FILE.parent / "world.ini").open("a") as world:
        world.write("[route.long]\npoints = 4 4, 4 36,\n" + "  40 36,\n" * 4094 + "  40 4\n")
    agro("reload")
    send("spawn 10 npc 4 4 route=long")
    visit(page, LAKE + "&id=10")
    wait_for_colour(page, "route", 22, 36, spread=8)
    assert not shows(page, "route", 22, 20, spread=8)


def draws_a_cast(page: Browser) -> None:
    send("spawn 5 mage 40 12", "spawn 105 player 40 32", "damage 105 5 5")
    agro("step", "20")
    visit(page, LAKE + "&id=5")
    page.wait_for_text("#troubles", "casts fireball, 9")
    wait_for_colour(page, "cast", 40, 24)


def choose_floor(page: Browser, steps_down: int) -> None:
    page.evaluate(f"""(select => {{
        select.selectedIndex = {steps_down};
        select.dispatchEvent(new Event('change'));
    }})(document.getElementById('floor'))""")


def offers_floors_where_they_overlap(page: Browser) -> None:
    assert not page.text("#floors")
    send("spawn 6 npc 5 15 z=0 instance=1", "spawn 7 npc 5 10 z=4 instance=1", "spawn 8 npc 5 5 z=8 instance=1")
    visit(page, "#instance=1&x=20&y=10&zoom=15")
    wait_for_colour(page, "idle", 5, 5)
    page.wait_for_text("#floors", "Floor")
    assert texts(page, "#floor option") == ["top", "below 6", "below 2"]
    roof, deck, yard = (ground_at(page, x, 2) for x in (2, 12, 32))
    assert len({roof, deck, yard}) == 3 and not shows(page, "idle", 5, 10) and not shows(page, "idle", 5, 15)
    choose_floor(page, 1)
    wait_for_colour(page, "idle", 5, 10)
    assert ground_at(page, 2, 2) == deck and not shows(page, "idle", 5, 5)
    choose_floor(page, 2)
    wait_for_colour(page, "idle", 5, 15)
    assert ground_at(page, 2, 2) == yard
    wait_for_address(page, floor=2)
    page.enter("#wanted", "7")
    wait_for_address(page, floor=6, id=7)
    visit(page, "#instance=1&x=20&y=10&zoom=15&floor=2")
    page.wait_for_text("#floors", "Floor")
    assert ground_at(page, 2, 2) == yard


def opens_on_the_floor_with_the_most_entities(page: Browser) -> None:
    send("spawn 9 npc 6 10 z=4 instance=1")
    visit(page, "#instance=1")
    wait_for_address(page, floor=6)


def draws_a_vast_map_piece_by_piece(page: Browser) -> None:
    visit(page, "#instance=2")
    page.wait_for_text("#ground-name", "map vast: zoom in to see its ground")
    for middle in (100, 900):
        page.evaluate(f"location.hash = '#instance=2&x={middle}&y={middle}&zoom=10'")
        wait_for_colour(page, "wall", middle + 2, middle + 2)
        assert not shows(page, "wall", middle + 6, middle + 6) and page.text("#ground-name") == "map vast"


def takes_up_a_reloaded_map(page: Browser) -> None:
    visit(page, LAKE)
    wait_for_colour(page, "wall", 26, 21)
    LAKE_FILE.write_text(LAKE_FILE.read_text().replace("#", "~"))
    agro("reload")
    agro("step", "1")
    wait_for_colour(page, "water", 26, 21)


play(draws_walls_water_and_islands, names_the_right_one_of_two_maps_with_the_same_ground, draws_the_path_round_a_wall,
     shows_why_a_monster_is_stuck, draws_a_route_and_the_circles, does_not_close_a_route_that_is_cut_short,
     draws_a_cast, offers_floors_where_they_overlap, opens_on_the_floor_with_the_most_entities,
     draws_a_vast_map_piece_by_piece, takes_up_a_reloaded_map)
