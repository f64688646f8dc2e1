"""Drives headless Chromium through its DevTools pipe, with the standard library alone."""
import fcntl
import json
import os
import select
import shutil
import signal
import tempfile
import time

WAIT_SECONDS = 60  # only a failing test waits this long
FLAGS = [
    "--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--remote-debugging-pipe",
    "--log-level=3", "--no-first-run", "--no-proxy-server", "--disable-background-networking",
    "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class Browser:
    """One tab, for a `with` block. `errors` gathers uncaught exceptions, and `requests` every URL asked for."""

    def __init__(self, width=1280, height=800):
        self.errors, self.requests = [], []
        self._profile = tempfile.mkdtemp(prefix="agro-browser.")
        self._unread, self._number, self._session = b"", 0, None
        commands, self._commands = os.pipe()
        self._replies, replies = os.pipe()
        # Chromium wants them as 3 and 4, which the pipes may be using.
        ends = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 10) for end in (commands, replies)]
        self._pid = os.posix_spawnp(
            "chromium", ["chromium", *FLAGS, f"--user-data-dir={self._profile}", "about:blank"],
            {**os.environ, "HOME": self._profile, "TMPDIR": self._profile}, setpgroup=0,
            file_actions=[(os.POSIX_SPAWN_DUP2, ends[0], 3), (os.POSIX_SPAWN_DUP2, ends[1], 4)])
        for end in (commands, replies, *ends):
            os.close(end)
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self._session = self.call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)
        self.call("Runtime.enable")
        self.call("Network.enable")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        os.killpg(self._pid, signal.SIGKILL)
        os.waitpid(self._pid, 0)
        shutil.rmtree(self._profile, ignore_errors=True)

    def _receive(self):
        while b"\0" not in self._unread:
            assert select.select([self._replies], [], [], WAIT_SECONDS)[0], "Chromium does not answer"
            more = os.read(self._replies, 1 << 20)
            assert more, "Chromium has ended"
            self._unread += more
        message, self._unread = self._unread.split(b"\0", 1)
        return json.loads(message)

    def call(self, method, **params):
        self._number += 1
        command = {"id": self._number, "method": method, "params": params}
        if self._session:
            command["sessionId"] = self._session
        os.write(self._commands, json.dumps(command).encode() + b"\0")
        while (message := self._receive()).get("id") != self._number:
            if message.get("method") == "Runtime.exceptionThrown":
                self.errors.append(message["params"]["exceptionDetails"])
            if message.get("method") == "Network.requestWillBeSent":
                self.requests.append(message["params"]["request"]["url"])
        assert "result" in message, message
        return message["result"]

    def evaluate(self, script):
        reply = self.call("Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def text(self, selector):
        """What can be seen of an element."""
        return self.evaluate(f"(e => e?.checkVisibility() ? e.innerText : '')(document.querySelector('{selector}'))")

    def wait_until(self, condition, what):
        deadline = time.monotonic() + WAIT_SECONDS
        while not (result := condition()):
            assert not self.errors, self.errors
            assert time.monotonic() < deadline, f"waited in vain for {what}; the page says:\n{self.text('body')}"
            time.sleep(0.03)
        return result

    def wait_for_text(self, selector, part):
        self.wait_until(lambda: part in self.text(selector), f"'{part}' in {selector}")

    def mouse(self, kind, x, y, **more):
        self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, **more)

    def drag(self, start, end):
        self.mouse("mousePressed", *start, button="left", clickCount=1)
        self.mouse("mouseMoved", *end, button="left")
        self.mouse("mouseReleased", *end, button="left", clickCount=1)

    def click(self, x, y):
        self.drag((x, y), (x, y))

    def enter(self, selector, text):
        """Types over a field's text, and presses Enter."""
        self.evaluate(f"(e => {{ e.focus(); e.select(); }})(document.querySelector('{selector}'))")
        self.call("Input.insertText", text=text)
        self.press("Enter")

    def press(self, key: str) -> None:
        code = {"Enter": 13, "Tab": 9, "Escape": 27}.get(key, 0)
        self.call("Input.dispatchKeyEvent", type="keyDown", key=key, text="\r" if key == "Enter" else "",
                  windowsVirtualKeyCode=code)

    def box(self, selector: str) -> dict[str, float]:
        return self.evaluate(f"document.querySelector({json.dumps(selector)}).getBoundingClientRect().toJSON()")

    def middle(self, selector: str) -> tuple[float, float]:
        box = self.box(selector)
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def click_on(self, selector: str) -> None:
        self.evaluate(f"document.querySelector({json.dumps(selector)}).scrollIntoView({{block: 'nearest'}})")
        self.click(*self.middle(selector))

    def touch(self, kind: str, *fingers: tuple[float, float]) -> None:
        self.call("Input.dispatchTouchEvent", type=kind,
                  touchPoints=[{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(fingers)])

    def tap(self, x: float, y: float) -> None:
        self.touch("touchStart", (x, y))
        self.touch("touchEnd")
