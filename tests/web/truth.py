"""What the page must not hide. truth_check.sh sets the scene."""
import os
import threading
import urllib.error
import urllib.request

from browser import Browser
from stage import agro, let_it_ask, play, send, texts, visit, wait_for_address, wait_for_colour

VIEWERS = 24


def puts_the_holders_that_last_longest_first(page: Browser) -> None:
    send("spawn 101 player 0 0", "spawn 699 grudge 9 0", "damage 101 699 1",
         *(f"spawn {i} wolf 5 {i}" for i in range(1, 14)), *(f"damage 101 {i} 1" for i in range(1, 14)))
    agro("step", "100")
    send("damage 101 13 1")
    visit(page, "#id=101")
    page.wait_for_text("#why", "and 2 more")
    holders = texts(page, "#why .row a")
    assert len(holders) == 12 and holders[:2] == ["699", "13"], holders
    page.click_on("#more")
    page.wait_until(lambda: len(texts(page, "#why .row a")) == 14, "the whole list")
    assert "2 more" not in page.text("#why")


def makes_ids_links_that_outlast_a_refresh(page: Browser) -> None:
    place = page.middle("#why a[href='#id=699']")
    page.mouse("mousePressed", *place, button="left", clickCount=1)
    let_it_ask(page, "entity")
    page.mouse("mouseReleased", *place, button="left", clickCount=1)
    page.wait_for_text("#name", "grudge 699")
    wait_for_address(page, id=699)


def gives_the_target_a_bar_however_low_its_threat(page: Browser) -> None:
    send("spawn 50 npc 300 0", *(f"spawn {200 + i} player 310 {i}" for i in range(20)),
         *(f"damage {200 + i} 50 {1 + 10 * i}" for i in range(20)))
    send("fixate 200 50 60")
    page.enter("#wanted", "50")
    page.wait_for_text("#bars", "player 200 · target · fixated")
    assert len(texts(page, "#bars a")) == 13
    assert "20. player 200 is the target" in page.text("#why") and "and 7 more" in page.text("#why")


def draws_a_fighting_npc_over_the_players_round_it(page: Browser) -> None:
    ring = [(1, 0), (0, 1), (-1, 0), (0, -1), (0, 0)]
    send("spawn 60 npc 0 600", *(f"spawn {300 + i} player {x} {600 + y}" for i, (x, y) in enumerate(ring)),
         "damage 300 60 1")
    visit(page, "#instance=0&x=0&y=600&zoom=1.5")
    wait_for_colour(page, "combat", 0, 600)
    wait_for_colour(page, "player", 0, 600, spread=5)


def shows_every_zone_with_the_busiest_first(page: Browser) -> None:
    assert sorted(texts(page, "#zones .label")) == sorted(f"zone {zone}" for zone in range(12))
    assert page.evaluate("(list => list.scrollHeight <= list.clientHeight)(document.getElementById('zones'))")
    # Zones that have been idle for two seconds tie on load, and then go by entities.
    send(*(f"spawn {5000 + i} npc {i * i % 997} {i * 7 % 991}" for i in range(300)))
    page.wait_for_text("#entities", "342")

    def is_sorted() -> bool:
        rows = [text.rstrip("%").split(" · ") for text in texts(page, "#zones .value")]
        loads = [(float(busy), int(entities)) for entities, busy in rows]
        return loads == sorted(loads, reverse=True) and loads[0] != loads[-1]
    page.wait_until(is_sorted, "the zones to be sorted")


def view_until(done: threading.Event, entity: int) -> None:
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    while not done.wait(0.5):
        try:
            opener.open(f"{os.environ['URL']}api/entity?id={entity}", timeout=30).close()
        except urllib.error.HTTPError as error:
            assert error.code == 429


def says_when_other_viewers_crowd_it_out_and_still_gets_a_turn(page: Browser) -> None:
    visit(page, "#id=50")
    page.wait_for_text("#bars", "target")
    done = threading.Event()
    viewers = [threading.Thread(target=view_until, args=(done, 5000 + i)) for i in range(VIEWERS)]
    for viewer in viewers:
        viewer.start()
    try:
        page.wait_for_text("#entity-age", "s old: too many viewers")
        send("damage 201 50 7000")
        page.wait_for_text("#bars", "7,011")
    finally:
        done.set()
    page.wait_until(lambda: not page.text("#entity-age"), "the panel to be fresh again")


play(puts_the_holders_that_last_longest_first, makes_ids_links_that_outlast_a_refresh,
     gives_the_target_a_bar_however_low_its_threat, draws_a_fighting_npc_over_the_players_round_it,
     shows_every_zone_with_the_busiest_first, says_when_other_viewers_crowd_it_out_and_still_gets_a_turn)
