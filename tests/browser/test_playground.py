"""The playground: its examples, its form and its links."""

import base64
import json
import zlib

import pytest

from tabs import Bench, wait_until
from test_work import DENY_STORAGE

FINDINGS = {
    "Overrun": "out-of-bounds",
    "Missing barrier": "race",
    "Lost update": "race",
    "Split barrier": "divergent-barrier",
    "Unset memory": "uninitialised",
}
PASTED = """__global__ void scale(const float* x, float* y, float by, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = by * x[i];
}
template <int BY> __global__ void shift(int* x) { x[threadIdx.x] += BY; }"""
MARKUP = "<img src=x onerror='window.hacked=1'>"


def open_playground(tab, host):
    tab.open(host.root + "playground.html")
    return Bench(tab, "#wb-playground")


def field(name):
    return f'#wb-playground [name="{name}"]'


def choose(tab, name, value):
    function = """([selector, value]) => {
        const menu = document.querySelector(selector);
        menu.value = value;
        menu.dispatchEvent(new Event("change"));
    }"""
    tab.script(function, [field(name), value])


def pick_example(tab, title):
    titles = tab.script("() => findAll('.wb-examples button').map((each) => each.textContent)")
    tab.click(f".wb-examples button:nth-of-type({titles.index(title) + 1})")


def declarations(tab):
    return tab.script("() => findAll('.wb-arguments code').map((each) => each.textContent)")


def fragment(contents):
    return "#v1=" + base64.urlsafe_b64encode(zlib.compress(contents.encode())).decode().rstrip("=")


def test_each_example_shows_its_bug(chromium, host):
    bench = open_playground(chromium, host)
    assert "c = [0.0, 2.0, 4.0" in bench.run()
    for title, kind in FINDINGS.items():
        pick_example(chromium, title)
        assert chromium.text(bench.result) is None
        assert f"[{kind}]" in bench.run(), title
        assert chromium.text(f"{bench.selector} .wb-marks").startswith("Line"), title
    for title, picture in {"Scattered reads": "Sectors", "Bank conflict": "Banks"}.items():
        pick_example(chromium, title)
        result = bench.run()
        assert "No fault" in result and "The cost of each line" in result and picture in result
        assert chromium.text(f"{bench.result} .wb-figure") is not None


def test_the_form_is_made_from_a_pasted_signature(tab, host):
    bench = open_playground(tab, host)
    bench.write(PASTED)
    tab.press(bench.editor, "Shift+Enter")
    assert "No fault" in bench.finish()
    assert declarations(tab) == ["const float* x", "float* y", "float by", "int n"]
    assert "guesses" in tab.text(".wb-launch-form")

    choose(tab, "fill-0", "list")
    for index, text in enumerate(["1, 2, 3", "3", "1.5", "3"]):
        tab.fill(field(f"argument-{index}"), text)
    assert bench.state() == "Out of date"
    tab.press(field("argument-3"), "Enter")
    assert "y = [1.5, 3.0, 4.5]" in bench.finish()

    for name, wrong, words, right in [
        ("block", "many", "whole numbers", "32"),
        ("block", "2048", "1024", "32"),
        ("argument-2", "1,5", "float by", "1.5"),
        ("argument-1", "99999999999", "out of memory", "3"),
    ]:
        tab.fill(field(name), wrong)
        assert words in bench.run()
        tab.fill(field(name), right)

    bench.change("float by,", "float by, float plus,")
    wait_until(lambda: "float plus" in declarations(tab), "the form follows the typing")
    assert tab.text(field("argument-0")) == "1, 2, 3"

    choose(tab, "kernel", "shift")
    wait_until(lambda: not declarations(tab), "the form waits for the template's arguments")
    tab.fill(field("templateArguments"), "5")
    assert "shift<5><<<" in bench.run()
    assert declarations(tab) == ["int* x"]

    bench.change("+= BY;", "+= BY")
    assert "error" in bench.run()
    assert "expected ';'" in tab.text(f"{bench.result} .wb-error")
    assert "Line 5" in tab.text(f"{bench.selector} .wb-marks")
    tab.reload()
    assert tab.wait_for(field("templateArguments")) == "5"
    pick_example(tab, "Overrun")
    assert "void scale" in bench.history()[0]


def test_a_link_carries_text_and_runs_nothing(tab, host):
    bench = open_playground(tab, host)
    pick_example(tab, "Overrun")
    shared = f"// {MARKUP} é 線\n{bench.text()}"
    bench.write(shared)
    tab.fill(field("grid"), "3")
    bench.click("share")
    link = tab.wait_for(".wb-link")
    bench.write("// my own")
    tab.fill(field("grid"), "7")

    tab.open(host.root)
    tab.open(link)
    tab.wait_for(f"{bench.selector} .wb-banner", "Nothing runs until")
    assert bench.text() == shared
    assert tab.text(field("grid")) == "3"
    assert tab.script("() => window.hacked") is None
    assert not host.downloads()
    assert "No fault" in bench.run()

    tab.open(host.root + "playground.html")
    tab.wait_for(bench.editor, "// my own")
    assert tab.text(field("grid")) == "7"
    tab.open(link)
    tab.wait_for(bench.editor, MARKUP)
    bench.write(shared + "// more")
    tab.reload()
    assert bench.text().endswith("// more")
    assert "// my own" in bench.history()


def test_a_links_launch_stays_text(chromium, host):
    names = ["kernel", "templateArguments", "grid", "block", "shared"]
    argument = {"declaration": MARKUP, "fill": "list", "text": MARKUP}
    settings = {**dict.fromkeys(names, MARKUP), "arguments": [argument]}
    chromium.open(
        host.root + "playground.html" + fragment(json.dumps({"source": "", "settings": settings}))
    )
    chromium.wait_for(".wb-arguments", MARKUP)
    assert chromium.script("() => findAll('#wb-playground img').length") == 0


@pytest.mark.parametrize(
    "ending, words",
    [
        (fragment('{"source": "// theirs"}')[:-6], "damaged"),
        (fragment('{"source": "// theirs", "settings": {"arguments": [null]}}'), "damaged"),
        (fragment(" " * 50_000_000), "at most 64 KiB"),
        ("#v2=abc", "later version"),
    ],
    ids=["cut", "unsound", "huge", "later"],
)
def test_a_bad_link_says_so_and_changes_nothing(chromium, host, ending, words):
    bench = open_playground(chromium, host)
    bench.write("// my own")
    chromium.open(host.root + "playground.html" + ending)
    chromium.wait_for(f"{bench.selector} .wb-banner", words)
    assert bench.text() == "// my own"


def test_it_works_on_a_phone_with_no_storage(chromium, host):
    chromium.context.add_init_script(DENY_STORAGE)
    chromium.page.set_viewport_size({"width": 360, "height": 740})
    bench = open_playground(chromium, host)
    bench.write("// mine")
    pick_example(chromium, "Bank conflict")
    assert "does not let the site store" in chromium.wait_for(".wb-bar .wb-banner")
    assert "Banks" in bench.run()
    assert "// mine" in bench.history()
    outside = """() => findAll("main :is(button, input, select)")
        .filter((each) => each.getBoundingClientRect().right > innerWidth).length"""
    assert chromium.script(outside) == 0
    assert chromium.script("() => document.documentElement.scrollWidth") == 360
