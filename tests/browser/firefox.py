"""Drives a stock Firefox, which Playwright cannot, through its own Marionette protocol."""

import json
import os
import socket
import subprocess

from tabs import PATIENCE, Tab, wait_until

ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
KEYS = {"Shift": "\ue008", "Enter": "\ue007", "Tab": "\ue004", "Escape": "\ue00c"}


class Firefox:
    def __init__(self, program, folder):
        self.downloads = folder / "downloads"
        self.downloads.mkdir()
        preferences = {
            "marionette.port": 0,
            "browser.download.folderList": 2,
            "browser.download.dir": str(self.downloads),
            "browser.download.alwaysOpenPanel": False,
        }
        lines = [
            f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
            for name, value in preferences.items()
        ]
        (folder / "user.js").write_text("".join(lines))
        self._process = subprocess.Popen(
            [program, "--headless", "--marionette", "--no-remote", "--profile", folder],
            env={**os.environ, "HOME": str(folder)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            port_file = folder / "MarionetteActivePort"
            port = wait_until(
                lambda: port_file.exists() and port_file.read_text(), "Firefox listens"
            )
            self._stream = socket.create_connection(("127.0.0.1", int(port)), PATIENCE).makefile(
                "rwb"
            )
            self._read()
            self.ask("NewSession", timeouts={"script": PATIENCE * 1000})
            self.ask("SetWindowRect", width=1280, height=900)
            self.first_tab = self.ask("GetWindowHandle")
        except BaseException:
            self.close()
            raise

    def ask(self, command, **parameters):
        """A message is its length, a colon, and a JSON list."""
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%b" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._read()
        assert not error, f"{command}: {error['error']}: {error['message']}"
        return result.get("value", result) if isinstance(result, dict) else result

    def _read(self):
        length = b""
        while (byte := self._stream.read(1)) != b":":
            assert byte, "Firefox has gone"
            length += byte
        return json.loads(self._stream.read(int(length)))

    def close_tabs(self):
        for handle in self.ask("GetWindowHandles"):
            if handle != self.first_tab:
                self.ask("SwitchToWindow", handle=handle)
                self.ask("CloseWindow")

    def close(self):
        self._process.terminate()
        self._process.wait(PATIENCE)


class FirefoxTab(Tab):
    def __init__(self, firefox):
        self._firefox = firefox
        firefox.ask("SwitchToWindow", handle=firefox.first_tab)
        self._handle = firefox.ask("NewWindow", type="tab")["handle"]

    def _ask(self, command, **parameters):
        self._firefox.ask("SwitchToWindow", handle=self._handle)
        return self._firefox.ask(command, **parameters)

    def _element(self, selector):
        self.wait_for(selector)
        self.script(
            "(selector) => document.querySelector(selector).scrollIntoView({ block: 'center' })",
            selector,
        )
        return self._ask("FindElement", using="css selector", value=selector)[ELEMENT]

    def open(self, address):
        self._ask("Navigate", url=address)

    def reload(self):
        self._ask("Refresh")

    def another(self):
        return FirefoxTab(self._firefox)

    def script(self, function, argument=None):
        return self._ask(
            "ExecuteScript", script=f"return ({function})(arguments[0])", args=[argument]
        )

    def click(self, selector):
        self._ask("ElementClick", id=self._element(selector))

    def press(self, selector, keys):
        text = "".join(KEYS.get(key, key) for key in keys.split("+"))
        self._ask("ElementSendKeys", id=self._element(selector), text=text)

    def upload(self, selector, path):
        found = self._ask("FindElement", using="css selector", value=selector)
        self._ask("ElementSendKeys", id=found[ELEMENT], text=str(path))

    def download(self, selector):
        folder = self._firefox.downloads
        before = set(folder.iterdir())
        self.click(selector)

        def finished():
            new = set(folder.iterdir()) - before
            return all(path.suffix != ".part" and path.stat().st_size for path in new) and new

        return wait_until(finished, "the download ends").pop()
