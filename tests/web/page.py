"""Uses the page as a person would, and judges the map by its pixels. web_page_test.sh sets the scene."""
import json
import os
import signal
import sys

from browser import Browser
from stage import agro, exactly, pixels, send

URL, HOSTILE_NAME = os.environ["URL"], os.environ["HOSTILE_NAME"]
NPC = str(2**64 - 1)
FIGHTING, PLAYER = (255, 107, 87), (76, 194, 255)


def find_npc(page, wanted=lambda x, y: True):
    def look():
        found = pixels(page, "map", exactly(FIGHTING))
        middle = found and [sum(axis) / len(found) for axis in zip(*found)]
        return middle if middle and wanted(*middle) else None
    return page.wait_until(look, "the fighting NPC")


def shows_the_fight_and_the_zones(page):
    page.wait_for_text("#shown", "3 here")
    x, y = find_npc(page)
    assert pixels(page, "map", exactly(PLAYER))
    line = pixels(page, "map", "r > 200 && g < 130 && b < 120 && a > 40 && a < 250")
    assert any(at[0] > x + 100 and abs(at[1] - y) < 3 for at in line), "no line to the target"
    page.wait_for_text("#zones", "zone 1")
    page.wait_for_text("#tick-time", "p99")
    page.wait_for_text("#tick-note", "percentile of the last 1,200 ticks")
    label = page.evaluate("document.getElementById('tick-chart').getAttribute('aria-label')")
    assert label.startswith("p50 · p99 · ") and "highest p99" in label, label


def pans_and_zooms(page):
    x, y = find_npc(page)
    page.drag((x, y + 80), (x - 30, y + 100))
    x, y = find_npc(page, lambda new_x, new_y: abs(new_x - (x - 30)) < 2 and abs(new_y - (y + 20)) < 2)
    page.mouse("mouseWheel", x + 100, y, deltaX=0, deltaY=200)
    find_npc(page, lambda new_x, new_y: x + 20 < new_x < x + 100 and abs(new_y - y) < 2)


def explains_what_is_clicked_as_text(page):
    page.click(*find_npc(page))
    page.wait_for_text("#why", f"{HOSTILE_NAME} {NPC} is fighting")
    assert page.text("#name") == f"{HOSTILE_NAME} {NPC}"
    assert page.text("#bars").split("\n") == ["player 101 · target", "100", "player 102", "40"], page.text("#bars")
    send(f"damage 102 {NPC} 25")
    agro("step", "10")
    page.wait_for_text("#bars", "65")
    assert pixels(page, "threat-chart", "r > 240 && g > 150 && g < 190 && b < 100"), "no line for the second attacker"
    send(f"damage {NPC} 101 1")
    page.enter("#wanted", "101")
    page.wait_for_text("#why", f"{HOSTILE_NAME} {NPC} targets it")
    page.wait_for_text("#bars", HOSTILE_NAME)
    assert page.evaluate("[document.images.length, document.title]") == [0, "agro"]


def shows_a_crowded_instance_as_density(page):
    send(*(f"spawn {1000 + i} npc {50000 + i % 100} {i // 100} instance=7" for i in range(6500)))
    page.enter("#instance", "7")
    page.wait_for_text("#shown", "6,500 here, as density")
    page.wait_until(lambda: len(pixels(page, "map", "i % 100 === 0 && g > r + 40 && g > b + 20 && a > 60")) > 50,
                    "the crowd to fill the map")


def counts_recoveries(page):
    assert page.text("#recoveries") == "0"
    os.kill(json.loads(agro("stats", "--json"))["zones"][0]["pid"], signal.SIGKILL)
    send(f"damage 101 {NPC} 1")
    page.wait_for_text("#recoveries", "1")


def says_when_the_cluster_is_gone(page):
    assert not page.text("#alarm")
    os.kill(int(sys.argv[1]), signal.SIGTERM)
    page.wait_for_text("#alarm", "The cluster is gone")


send("spawn 101 player 20 0", "spawn 102 player -20 10", f"damage 101 {NPC} 100", f"damage 102 {NPC} 40")
with Browser(1000, 700) as browser:
    browser.call("Page.navigate", url=URL)
    shows_the_fight_and_the_zones(browser)
    pans_and_zooms(browser)
    explains_what_is_clicked_as_text(browser)
    shows_a_crowded_instance_as_density(browser)
    counts_recoveries(browser)
    says_when_the_cluster_is_gone(browser)
    assert not browser.errors, browser.errors
    assert all(url.startswith(URL) for url in browser.requests), browser.requests
