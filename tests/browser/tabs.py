"""One small interface to a tab of either browser. Elements are named by CSS selectors."""

import time

# Seconds. Only a failing test waits this long, so it can suit a heavily loaded machine.
PATIENCE = 180


def wait_until(condition, what):
    """`what` may be a function, for words that are known only at the end."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, (
            f"gave up waiting until {what() if callable(what) else what}"
        )
        time.sleep(0.1)
    return value


class Tab:
    """A subclass has open, reload, another, script, click, press, upload and download."""

    def text(self, selector):
        """What the first such element shows. None if there is none, or if it is hidden."""
        function = """(selector) => {
            const element = document.querySelector(selector);
            if (!element?.checkVisibility()) return null;
            return element.matches("textarea, input, select") ? element.value : element.innerText;
        }"""
        return self.script(function, selector)

    def wait_for(self, selector, part=""):
        """Waits until the element shows this, and returns all its text."""
        wait_until(
            lambda: (shown := self.text(selector)) is not None and part in shown,
            lambda: f"{selector} shows {part!r}. It shows {self.text(selector)!r}",
        )
        return self.text(selector)

    def fill(self, selector, text):
        """Replaces a field's text, as pasting over it does."""
        self.wait_for(selector)
        function = """([selector, text]) => {
            const field = document.querySelector(selector);
            field.focus();
            field.value = text;
            field.dispatchEvent(new Event("input", { bubbles: true }));
        }"""
        self.script(function, [selector, text])

    def run_job(self, job):
        """Hands a job to the page's worker, with no editor, and returns the reply."""
        function = """async (job) => (await import("./runnable/engine.js")).engine
            .run(job, { signal: new AbortController().signal, tell() {} })"""
        return self.script(function, job)


class ChromiumTab(Tab):
    def __init__(self, context):
        self.context = context
        self.page = context.new_page()

    def open(self, address):
        self.page.goto(address)

    def reload(self):
        self.page.reload()

    def another(self):
        return ChromiumTab(self.context)

    def script(self, function, argument=None):
        return self.page.evaluate(function, argument)

    def click(self, selector):
        self.page.locator(selector).first.click()

    def press(self, selector, keys):
        self.page.locator(selector).first.press(keys)

    def upload(self, selector, path):
        self.page.locator(selector).set_input_files(path)

    def download(self, selector):
        """Clicks, and returns the path of the file that the page saves."""
        with self.page.expect_download() as started:
            self.click(selector)
        return started.value.path()


class Bench:
    """One editor on a page, with its buttons and its result."""

    def __init__(self, tab, selector):
        self.tab = tab
        self.selector = selector
        self.editor = f"{selector} textarea"
        self.result = f"{selector} .wb-live"

    @classmethod
    def of_exercise(cls, tab, exercise):
        return cls(tab, f'.wb-exercise:has([data-exercise="{exercise}"])')

    @classmethod
    def of_kernel(cls, tab, kernel):
        function = """(kernel) => [...document.querySelectorAll('[data-kind="cuda"]')]
            .find((cell) => cell.querySelector("code").textContent.includes(`${kernel}(`))
            .dataset.cell"""
        return cls(tab, f'[data-cell="{tab.script(function, kernel)}"]')

    def text(self):
        return self.tab.wait_for(self.editor)

    def write(self, text):
        self.tab.fill(self.editor, text)

    def change(self, old, new):
        assert old in self.text()
        self.write(self.text().replace(old, new))

    def click(self, action):
        self.tab.click(f'{self.selector} [data-action="{action}"]')

    def state(self):
        return self.tab.text(f"{self.selector} .wb-state")

    def run(self):
        self.click("run")
        return self.finish()

    def finish(self):
        """Waits for the run to end. Returns its result, or else the message about it."""
        self.tab.wait_for(f'{self.selector} [data-action="run"][aria-disabled="false"]')
        return self.tab.text(self.result) or self.tab.text(f"{self.selector} .wb-banner")

    def history(self):
        """The texts of its earlier versions, newest first."""
        if self.tab.text(f"{self.selector} .wb-history") is None:
            self.click("history")
        function = "(selector) => findAll(selector).map((version) => version.textContent)"
        return self.tab.script(function, f"{self.selector} .wb-versions pre")
