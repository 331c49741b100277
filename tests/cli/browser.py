"""Drives headless Chromium over its DevTools pipe, with nothing but the standard library."""
import json
import os
import select
import shutil
import subprocess
import tempfile

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or ""

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--remote-debugging-pipe", "--disable-extensions",
         "--disable-features=BackForwardCache,WebUIOmniboxPopup,WebUIOmniboxAimPopup"]
KEY_CODES = {"Tab": 9, "Enter": 13, "PageDown": 34, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}


class Browser:
    def __init__(self):
        self.profile = tempfile.TemporaryDirectory(prefix="assay-test-", ignore_cleanup_errors=True)
        flags = FLAGS + ["--user-data-dir=" + self.profile.name] + (["--no-sandbox"] if os.geteuid() == 0 else [])
        # Chromium takes commands on descriptor 3 and answers on 4.
        command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", CHROMIUM, *flags]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        assert self.process.stdin and self.process.stdout
        self.commands, self.answers = self.process.stdin, self.process.stdout
        self.unread, self.events, self.calls, self.session = b"", [], 0, {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.call(domain + ".enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def close(self):
        self.process.terminate()
        self.process.communicate()
        self.profile.cleanup()

    def receive(self):
        while b"\0" not in self.unread:
            ready = select.select([self.answers], [], [], 60)[0]
            more = self.answers.read(1 << 20) if ready else b""
            if not more:
                raise RuntimeError("Chromium does not answer")
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method, **parameters):
        self.calls += 1
        command = {"id": self.calls, "method": method, "params": parameters, **self.session}
        self.commands.write(json.dumps(command).encode() + b"\0")
        while (answer := self.receive()).get("id") != self.calls:
            pass
        if "error" in answer:
            raise RuntimeError(answer["error"])
        return answer["result"]

    def seen(self, *methods):
        """The parameters of these events since the page was opened."""
        return [event["params"] for event in self.events if event.get("method") in methods]

    def open(self, path, theme="light", width=1240):
        self.resize(width)
        self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": theme}])
        self.load("Page.navigate", url=path.as_uri())

    def resize(self, width):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=800, deviceScaleFactor=1, mobile=False)

    def go_back(self):
        """The page is loaded anew, as one from a file is, and the browser refills its controls."""
        history = self.call("Page.getNavigationHistory")
        self.load("Page.navigateToHistoryEntry", entryId=history["entries"][history["currentIndex"] - 1]["id"])

    def load(self, method, **parameters):
        self.events.clear()
        self.call(method, **parameters)
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def evaluate(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(answer["result"])
        return answer["result"].get("value")

    def texts(self, selector):
        return self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map(each => each.textContent)")

    def click_at(self, x, y):
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def click(self, selector, index=0):
        self.click_at(*self.evaluate(f"""{{
            const element = document.querySelectorAll({json.dumps(selector)})[{index}];
            element.scrollIntoView({{block: "center"}});
            const box = element.getBoundingClientRect();
            [box.left + box.width / 2, box.top + box.height / 2]}}"""))

    def search(self, text):
        """Types over what the search box holds."""
        self.press("/")
        self.evaluate("document.activeElement.select()")
        self.call("Input.insertText", text=text)

    def press(self, *keys, shift=False):
        """Each key is a character, or a name in KEY_CODES."""
        for key in keys:
            text = "\r" if key == "Enter" else key if len(key) == 1 else ""
            for kind in ("keyDown", "keyUp"):
                self.call("Input.dispatchKeyEvent", type=kind, key=key, text=text if kind == "keyDown" else "",
                          modifiers=8 if shift else 0,
                          windowsVirtualKeyCode=KEY_CODES.get(key, 32 if key == " " else 0))

    def tab_to(self, text):
        """Presses Tab until the control with this text or label has the focus."""
        for _ in range(80):
            self.press("Tab")
            focused = self.evaluate("(document.activeElement.labels?.[0] ?? document.activeElement).textContent")
            if focused.strip() == text:
                return
        raise AssertionError(f"Tab does not reach {text!r}")
