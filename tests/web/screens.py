"""The page on a phone, by keyboard, and with the longest ids. screens_check.sh sets the scene."""
import os
import signal
import sys

from browser import Browser
from stage import address, let_it_ask, on_screen, pixels, play, send, visit, wait_for_address, wait_for_colour

LONG = 2**64 - 1
VIEW = "#instance=0&x=0&y=0&zoom=4"


def resize(page: Browser, width: int, height: int) -> None:
    page.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=width < 500)
    page.call("Emulation.setTouchEmulationEnabled", enabled=width < 500)


def is_in_view(page: Browser, selector: str) -> bool:
    x, y = page.middle(selector)
    return page.evaluate(f"document.querySelector('{selector}').contains(document.elementFromPoint({x}, {y}))")


def tab_to(page: Browser, selector: str) -> None:
    """Every stop on the way must show that it has the focus."""
    for _ in range(40):
        page.press("Tab")
        assert page.evaluate("""(node => node === document.body || getComputedStyle(node).outlineStyle === 'solid')
                                (document.activeElement)"""), page.evaluate("document.activeElement.outerHTML")
        if page.evaluate(f'document.activeElement.matches("{selector}")'):
            return
    raise AssertionError(f"Tab never reaches {selector}")


def chooses_entities_and_bars_by_keyboard(page: Browser) -> None:
    send("spawn 1 npc 2 0", "spawn 101 player 20 10", "spawn 102 player -20 -10", "damage 101 1 50", "damage 102 1 20")
    visit(page, VIEW)
    page.wait_for_text("#shown", "3 here")
    tab_to(page, "#map")
    assert "N and P" in page.text("#keys")
    for key, chosen in (("n", 1), ("n", 101), ("n", 102), ("p", 101), ("Enter", 1)):
        page.press(key)
        wait_for_address(page, id=chosen)
    page.wait_for_text("#name", "npc 1")
    tab_to(page, "#bars a[href='#id=102']")
    send("damage 102 1 100")
    page.wait_for_text("#bars", "120")
    page.press("Enter")
    page.wait_for_text("#name", "player 102")
    assert page.evaluate("document.activeElement.id") == "name"
    page.press("Escape")
    page.wait_for_text("#hint", "Click an entity")
    assert page.evaluate("document.activeElement.id") == "map"


def fits_long_ids_in_their_boxes(page: Browser) -> None:
    send(f"spawn {LONG} ancient_warden_of_the_deep 0 0 instance={LONG}", f"spawn {LONG - 1} player 3 0 instance={LONG}",
         f"damage {LONG - 1} {LONG} 12345", f"fixate {LONG - 1} {LONG} 60")
    for width, height in ((1400, 900), (1024, 700), (390, 780)):
        resize(page, width, height)
        visit(page)
        page.enter("#wanted", str(LONG))
        page.wait_for_text("#bars", f"player {LONG - 1} · target · fixated")
        page.wait_for_text("#largest", str(LONG))
        cut_off = page.evaluate("""[...document.querySelectorAll('html, header, footer, aside, input, h2, .label')]
            .filter((node) => node.scrollWidth > node.clientWidth).map((node) => node.outerHTML.slice(0, 80))""")
        assert not cut_off and page.evaluate("innerWidth") == width, (width, cut_off)


def fits_the_longest_name_on_the_map(page: Browser) -> None:
    send(f"spawn {LONG - 2} {'w' * 63} 0 0 instance=5")
    visit(page, f"#id={LONG - 2}")
    wait_for_colour(page, "idle", 0, 0)
    top = page.middle("#map")[1] - 14
    lit = page.wait_until(lambda: [x for x, y in pixels(page, "map", "r > 100 && a > 200") if top - 20 < y < top],
                          "its name")
    assert 380 < max(lit) < 389, max(lit)


def zooms_by_pinch_and_by_buttons(page: Browser) -> None:
    visit(page, VIEW)
    x, y = page.middle("#map")
    page.touch("touchStart", (x - 40, y), (x + 40, y))
    page.touch("touchMove", (x - 80, y), (x + 80, y))
    page.touch("touchEnd")
    view = wait_for_address(page, zoom=8)
    assert abs(float(view["x"])) < 0.1 and "id" not in view, view
    page.tap(*page.middle("#zoom-in"))
    wait_for_address(page, zoom=12)
    page.tap(*page.middle("#zoom-out"))
    wait_for_address(page, zoom=8)
    wait_for_colour(page, "combat", 2, 0)
    page.tap(*on_screen(page, 2, 2))
    page.wait_for_text("#name", "npc 1")
    page.touch("touchStart", (x - 80, y), (x + 80, y))
    page.touch("touchMove", (x - 30, y + 20), (x + 50, y + 20))
    page.touch("touchEnd")
    wait_for_address(page, zoom=4)
    let_it_ask(page, "entity")
    assert address(page)["follow"] == "1"


def brings_answers_and_the_alarm_into_view_on_a_phone(page: Browser) -> None:
    def find(entity: str) -> None:
        page.evaluate("document.getElementById('zones').scrollIntoView()")
        page.evaluate(f"document.getElementById('wanted').value = '{entity}'")
        assert is_in_view(page, "#find button") and page.text("#find button") == "Find"
        page.tap(*page.middle("#find button"))
    find("101")
    page.wait_for_text("#name", "player 101")
    assert is_in_view(page, "#name") and is_in_view(page, "#why p") and is_in_view(page, "#map")
    find("5")
    page.wait_for_text("#notice", "There is no entity")
    assert is_in_view(page, "#notice")
    page.evaluate("document.getElementById('zones').scrollIntoView()")
    os.kill(int(sys.argv[1]), signal.SIGTERM)
    page.wait_for_text("#alarm", "The cluster is gone")
    assert is_in_view(page, "#alarm")


play(chooses_entities_and_bars_by_keyboard, fits_long_ids_in_their_boxes, fits_the_longest_name_on_the_map,
     zooms_by_pinch_and_by_buttons, brings_answers_and_the_alarm_into_view_on_a_phone)
