"""What the tests of the page share: commands to the cluster, and reading the page's address and pixels."""
import json
import os
import subprocess
from collections.abc import Callable, Iterable
from urllib.parse import parse_qsl

from browser import Browser

Colour = tuple[int, int, int]
Place = tuple[float, float]


def agro(*arguments: str, lines: Iterable[str] = ()) -> str:
    return subprocess.run(["agro", *arguments], input="\n".join(lines), stdout=subprocess.PIPE, text=True,
                          check=True).stdout


def send(*commands: str) -> None:
    agro("send", "--step", lines=commands)


def play(*tests: Callable[[Browser], None], width: int = 1200, height: int = 800) -> None:
    with Browser(width, height) as page:
        for test in tests:
            print(test.__name__, flush=True)
            test(page)
            assert not page.errors, page.errors


def visit(page: Browser, fragment: str = "") -> None:
    """Loads the page afresh, as a colleague would."""
    page.call("Page.navigate", url="about:blank")
    page.call("Page.navigate", url=os.environ["URL"] + fragment)
    page.wait_for_text("#status", "tick")


def address(page: Browser) -> dict[str, str]:
    return dict(parse_qsl(page.evaluate("location.hash")[1:]))


def wait_for_address(page: Browser, **wanted: object) -> dict[str, str]:
    """None stands for a name that must be missing, and True for one that must be there."""
    def look() -> dict[str, str] | None:
        view = address(page)
        fits = all(name in view if value is True else view.get(name) == (value if value is None else str(value))
                   for name, value in wanted.items())
        return view if fits else None
    return page.wait_until(look, f"the address to have {wanted}")


def texts(page: Browser, selector: str) -> list[str]:
    return page.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map((node) => node.textContent)")


def let_it_ask(page: Browser, path: str, times: int = 2) -> None:
    """Waits for more requests, so that what should not happen has had its chance, on a machine of any speed."""
    def count() -> int:
        page.evaluate("0")
        return sum(f"/api/{path}" in url for url in page.requests)
    wanted = count() + times
    page.wait_until(lambda: count() >= wanted, f"{times} requests for {path}")


def pixels(page: Browser, canvas: str, condition: str) -> list[Place]:
    """The places on the page where a canvas has a pixel whose r, g, b and a meet the condition."""
    return page.evaluate(f"""(() => {{
        const canvas = document.getElementById('{canvas}'), box = canvas.getBoundingClientRect(), found = [];
        const data = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data;
        for (let i = 0; i < data.length / 4; i++) {{
            const r = data[4 * i], g = data[4 * i + 1], b = data[4 * i + 2], a = data[4 * i + 3];
            if ({condition}) found.push([box.left + i % canvas.width, box.top + Math.floor(i / canvas.width)]);
        }}
        return found;
    }})()""")


def exactly(colour: Colour) -> str:
    return "r === %d && g === %d && b === %d && a === 255" % colour


def theme(page: Browser, name: str) -> Colour:
    text = page.evaluate(f"getComputedStyle(document.documentElement).getPropertyValue('--{name}')").strip()
    red, green, blue = bytes.fromhex(text[1:])
    return red, green, blue


def on_screen(page: Browser, x: float, y: float) -> Place:
    """Where on the page the address says that a place of the world is."""
    view, (middle_x, middle_y) = wait_for_address(page, zoom=True), page.middle("#map")
    zoom = float(view["zoom"])
    return middle_x + (x - float(view["x"])) * zoom, middle_y - (y - float(view["y"])) * zoom


def colours_at(page: Browser, x: float, y: float, spread: int = 1) -> list[Colour]:
    """The opaque pixels of the map within `spread` of a place of the world."""
    box, (left, top) = page.box("#map"), on_screen(page, x, y)
    square = [round(left - box["x"]) - spread, round(top - box["y"]) - spread, 2 * spread + 1, 2 * spread + 1]
    data = page.evaluate(f"[...document.getElementById('map').getContext('2d').getImageData(...{square}).data]")
    return [(data[i], data[i + 1], data[i + 2]) for i in range(0, len(data), 4) if data[i + 3] == 255]


def shows(page: Browser, name: str, x: float, y: float, spread: int = 1) -> bool:
    wanted = theme(page, name)
    return any(max(abs(a - b) for a, b in zip(colour, wanted)) < 12 for colour in colours_at(page, x, y, spread))


def wait_for_colour(page: Browser, name: str, x: float, y: float, spread: int = 1) -> None:
    page.wait_until(lambda: shows(page, name, x, y, spread), f"the colour of --{name} at {x}, {y}")
