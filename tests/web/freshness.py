"""The page while the cluster or the connection is frozen, late or replaced. freshness_check.sh sets the scene."""
import json
import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from browser import Browser
from stage import agro, play, send, visit

CLUSTER_PID, WEB_PID = map(int, sys.argv[1:])
AGES = ("#status-age", "#map-age", "#entity-age", "#directory-age")
GREEN = "rgb(111, 174, 139)"


@contextmanager
def frozen(pid: int) -> Iterator[None]:
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(pid, signal.SIGCONT)


def lamp(page: Browser) -> str:
    return page.evaluate("getComputedStyle(document.getElementById('status'), '::before').backgroundColor")


def wait_until_live(page: Browser) -> None:
    page.wait_until(lambda: "live" in page.text("#status") and lamp(page) == GREEN and not any(map(page.text, AGES)),
                    "a live page with no age on it")


def tells_every_age_while_frozen(page: Browser, pid: int) -> None:
    wait_until_live(page)
    with frozen(pid):
        for age in AGES:
            page.wait_for_text(age, "s old")
        assert "live" not in page.text("#status") and lamp(page) != GREEN


def marks_what_is_over_three_seconds_old(page: Browser) -> None:
    agro("send", "spawn 1 npc 0 0", "spawn 101 player 2 0", "damage 101 1 5000")
    visit(page, "#id=1")
    for part, text in (("#bars", "5,000"), ("#shown", "2 here"), ("#largest", "npc 1")):
        page.wait_for_text(part, text)
    labels = page.evaluate("""import('./freshness.js').then(({ Freshness }) => {
        const label = document.body.appendChild(Object.assign(document.createElement('p'), { id: 'probe' }));
        const freshness = new Freshness('probe', label);
        performance.now = () => 100000;
        const told = [2900, 3100].map((age) => {
            freshness.note({ status: 200, data: {}, born: 100000 - age });
            return label.textContent;
        });
        delete performance.now;
        label.remove();
        return told;
    })""")
    assert labels == ["", "3 s old"], labels


def marks_a_frozen_connection(page: Browser) -> None:
    tells_every_age_while_frozen(page, WEB_PID)


def marks_a_frozen_coordinator(page: Browser) -> None:
    tells_every_age_while_frozen(page, CLUSTER_PID)


def shows_late_ticks_and_then_clears_them(page: Browser) -> None:
    page.wait_until(lambda: page.text("#late_ticks") not in ("0%", "–"), "the ticks that the freeze made late")
    page.wait_until(lambda: page.text("#late_ticks") == "0%", "them to pass")
    assert json.loads(agro("stats", "--json"))["late_ticks"] > 0


def says_how_far_behind_the_world_is(page: Browser) -> None:
    wait_until_live(page)
    snag = os.environ["SNAG"]
    os.mkfifo(f"{snag}.pipe")
    os.replace(f"{snag}.pipe", snag)
    page.wait_for_text("#status", "s behind")
    assert int(page.text("#behind_ms").replace(",", "").removesuffix(" ms")) >= 1000 and lamp(page) != GREEN
    os.remove(snag)
    wait_until_live(page)


def clears_the_charts_in_a_new_world(page: Browser) -> None:
    def caption(chart: str) -> str:
        return page.evaluate(f"document.getElementById('{chart}').getAttribute('aria-label')")
    assert "peak 5,000" in caption("threat-chart") and "highest p99 0 ms" not in caption("tick-chart")
    os.kill(CLUSTER_PID, signal.SIGTERM)
    page.wait_for_text("#alarm", "The cluster is gone")
    page.wait_until(lambda: not os.path.exists(f"/proc/{CLUSTER_PID}/fd/0"), "the cluster to end")
    with subprocess.Popen(["agro", "run", "--stepped", "--workers", "1"]) as cluster:
        try:
            page.wait_for_text("#status", "stepped")
            assert caption("threat-chart") == "nothing yet" and "highest p99 0 ms" in caption("tick-chart")
            send("spawn 1 npc 0 0", "spawn 102 player 2 0", "damage 102 1 7")
            page.wait_for_text("#bars", "player 102")
            assert "peak 7 threat" in caption("threat-chart")
        finally:
            cluster.terminate()


play(marks_what_is_over_three_seconds_old, marks_a_frozen_connection, marks_a_frozen_coordinator,
     shows_late_ticks_and_then_clears_them, says_how_far_behind_the_world_is, clears_the_charts_in_a_new_world)
