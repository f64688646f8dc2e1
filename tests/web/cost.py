"""Times the CPU of a cluster that runs no ticks, while the page is used in several ways. cost.sh sets the scene."""
import glob
import os
import sys
import time

from browser import Browser
from stage import wait_for_colour

SECONDS = 25
FIGHTING_MS = float(sys.argv[1])
PIDS = " ".join(sys.argv[2:]).split()


def cpu_ms():
    total = 0
    for path in (path for pid in PIDS for path in glob.glob(f"/proc/{pid}/task/*/schedstat")):
        with open(path) as file:
            total += int(file.read().split()[0]) / 1e6
    return total


def measure(what, act=lambda second: None):
    start, before = time.monotonic(), cpu_ms()
    for second in range(SECONDS):
        act(second)
        time.sleep(1)
    cost = (cpu_ms() - before) / (time.monotonic() - start)
    print(f"{what}: {cost:.2f} ms per second, {100 * cost / FIGHTING_MS:.1f}% of the fight's", flush=True)


print(f"the fight: {FIGHTING_MS:.1f} ms of CPU per second")
measure("no page")
with Browser() as page:
    page.call("Page.navigate", url=os.environ["URL"])
    page.wait_for_text("#shown", "225,002 here")
    time.sleep(5)
    measure("the whole world")
    page.enter("#wanted", "300001")
    page.wait_for_text("#why", "is fighting")
    wait_for_colour(page, "wall", 8075, 8075)
    time.sleep(5)
    measure("following an NPC, with the ground drawn")
    measure("panning, with an NPC chosen", lambda second: page.drag((600, 400), (300, 400)))
    page.evaluate("location.hash = '#instance=0&x=8000&y=8000&zoom=0.08&id=300001'")
    page.wait_for_text("#shown", "as density")
    time.sleep(5)
    assert page.text("#ground-name") == "map pillars"
    measure("the same, zoomed out over much ground",
            lambda second: page.drag((400, 400), (400 + (-300, -300, 300, 300)[second % 4], 400)))
