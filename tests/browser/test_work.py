"""Nothing that a reader wrote is lost: over Reset, in two tabs, or with no storage."""

import pytest

from tabs import Bench, wait_until

FILL_STORAGE = """() => {
    for (let size = 1 << 22, key = 0; size > 0; ) {
        try { localStorage.setItem(`other${key++}`, "x".repeat(size)); } catch { size >>= 1; }
    }
}"""
DENY_STORAGE = """for (const name of ["localStorage", "sessionStorage"]) {
    Object.defineProperty(window, name, {
        get() { throw Object.assign(new Error("denied"), { name: "SecurityError" }); },
    });
}"""


def open_bench(tab, host):
    tab.open(host.root + "vector-add.html")
    return Bench.of_exercise(tab, "vector-add")


def test_reset_and_restore_keep_what_they_replace(tab, host):
    bench = open_bench(tab, host)
    starter = bench.text()
    bench.write("// the first of my own ideas")
    bench.write("// pasted over it")
    bench.click("reset")
    tab.reload()
    assert bench.text() == starter
    assert bench.history() == ["// pasted over it", "// the first of my own ideas"]
    bench.write("// third")
    tab.click(f"{bench.selector} .wb-versions details:last-child summary")
    tab.click(f'{bench.selector} .wb-versions details:last-child [data-action="choose"]')
    assert bench.text() == "// the first of my own ideas"
    assert bench.history()[0] == "// third"


def test_a_version_is_deleted_only_when_confirmed(chromium, host):
    bench = open_bench(chromium, host)
    for text in ["// one", "// two"]:
        bench.write(text)
        bench.click("reset")
    assert bench.history() == ["// two", "// one"]
    bench.click("erase")
    assert bench.history() == ["// two", "// one"]
    chromium.page.once("dialog", lambda dialog: dialog.accept())
    bench.click("erase")
    assert bench.history() == ["// one"]


def test_two_tabs_follow_each_other_and_say_so(tab, host):
    first = open_bench(tab, host)
    second = open_bench(tab.another(), host)
    first.write("// one")
    second.tab.wait_for(second.editor, "// one")
    second.write("// two")
    tab.wait_for(first.editor, "// two")
    assert "another tab" in tab.text(f"{first.selector} .wb-banner")
    assert "// one" in first.history()


def test_a_tab_that_missed_a_change_keeps_it(chromium, host):
    bench = open_bench(chromium, host)
    # A tab gets no event for its own write, just as a frozen tab gets none for another's.
    unseen = """() => localStorage["warpbook:site:v1:text:exercise/vector-add"] =
        '{"text": "// theirs", "at": 1}'"""
    chromium.script(unseen)
    bench.write("// mine")
    assert "another tab" in chromium.text(f"{bench.selector} .wb-banner")
    assert bench.history() == ["// theirs"]


def test_full_storage_is_told_and_mends_itself(chromium, host):
    bench = open_bench(chromium, host)
    chromium.script(FILL_STORAGE)
    bench.write("// precious")
    assert "storage is full" in chromium.wait_for(".wb-bar .wb-banner")
    assert bench.text() == "// precious"
    chromium.script("() => localStorage.removeItem('other0')")
    bench.write("// precious!")
    wait_until(lambda: chromium.text(".wb-bar .wb-banner") is None, "the warning goes")
    chromium.reload()
    assert bench.text() == "// precious!"


def test_denied_storage_is_told_and_the_page_still_works(chromium, host):
    chromium.context.add_init_script(DENY_STORAGE)
    bench = open_bench(chromium, host)
    mine = bench.text() + "\n// mine"
    bench.write(mine)
    assert "does not let the site store" in chromium.wait_for(".wb-bar .wb-banner")
    assert "Not yet" in bench.run()
    bench.click("reset")
    assert bench.history() == [mine]


@pytest.mark.parametrize("damaged", ['{"text": "// half', "null", '{"text": 5}'])
def test_a_damaged_value_is_set_aside(chromium, host, damaged):
    bench = open_bench(chromium, host)
    starter = bench.text()
    chromium.script(
        "(text) => localStorage['warpbook:site:v1:text:exercise/vector-add'] = text", damaged
    )
    chromium.reload()
    assert bench.text() == starter
    bench.write("// new")
    assert (
        chromium.script(
            "() => JSON.parse(localStorage['warpbook:site:v1:damaged:text:exercise/vector-add'])"
        )
        == damaged
    )
