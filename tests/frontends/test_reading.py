"""The book as something to read: on a phone, and through its search."""

import os

import pytest
from playwright.sync_api import expect

from harness import REPO, exercise_text, warpbook

PHONE = {"width": 320, "height": 740}

# What is wrong with the page's plots, and whatever scrolls sideways without being code or a table.
FAULTS = """() => {
  const faults = [];
  for (const text of document.querySelectorAll(".wb-figure text")) {
    const plot = text.ownerSVGElement;
    const pixels = parseFloat(getComputedStyle(text).fontSize) * plot.getScreenCTM().a;
    if (pixels < 11) faults.push(`${text.textContent} is ${pixels} pixels high`);
    const box = text.getBoundingClientRect();
    const frame = plot.getBoundingClientRect();
    const isCut = box.left < frame.left - 1 || box.right > frame.right + 1;
    if (isCut) faults.push(`${text.textContent} is cut`);
  }
  for (const box of document.querySelectorAll("html, main, main *:not(svg *, textarea)")) {
    const mayScroll = box.matches("pre, code, .wb-scroller, :has(> table)");
    const isOpen = getComputedStyle(box).overflowX === "visible" && !box.matches("html, main");
    const isTooWide = box.scrollWidth > box.clientWidth + 1;
    if (isTooWide && !mayScroll && !isOpen) faults.push(box.outerHTML.slice(0, 200));
  }
  return faults;
}"""

INDEXED_TEXT = "Object.values(search.index.documentStore.docs).map((part) => part.body).join()"

PLOTS = """# Plots

```rust
let gpu = Gpu::open()?;
let long = "a label that is far too long for one line of a phone's screen";
show(&Picture::bars(long, "GFLOP/s", &[(long, 123456.0), ("short", 1.0)])?);
show(&Picture::lines("Lines", "size", "ms", &[(long, vec![(1e3, 0.002), (3e8, 40.0)])])?);
let strided = gpu.compile("__global__ void k(float* x) {
    __shared__ float tile[1024];
    tile[threadIdx.x * 32] = x[threadIdx.x * 32];
    __syncthreads();
    x[threadIdx.x] = tile[threadIdx.x / 2 * 32];
}")?.analyse(1, 32, (&mut gpu.zeros::<f32>(1024)?,))?;
show(&strided.sectors(3)?);
show(&strided.sectors(5)?);
strided.banks(3)?
```
"""


@pytest.fixture(scope="module")
def site(sandbox, tmp_path_factory):
    folder = tmp_path_factory.mktemp("reading") / "site"
    warpbook("book", "--out", folder)
    return folder


@pytest.mark.parametrize(("scheme", "theme"), [("light", "light"), ("dark", "navy")])
def test_every_page_can_be_read_on_a_phone(page, site, scheme, theme):
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme=scheme)
    figures = 0
    for lesson in sorted((REPO / "book/src").glob("[a-z]*.md")):
        page.goto((site / f"{lesson.stem}.html").as_uri())
        assert theme in page.locator("html").get_attribute("class").split()
        assert page.evaluate(FAULTS) == [], lesson.stem
        figures += page.locator(".wb-figure").count()
    assert figures > 20


def test_every_kind_of_plot_follows_the_width_of_the_page(page, tmp_path):
    (tmp_path / "plots.md").write_text(PLOTS)
    warpbook("run", tmp_path / "plots.md", "--out", tmp_path / "out")
    page.goto((tmp_path / "out/plots.html").as_uri())
    for width, narrow in [(1280, 0), (PHONE["width"], 5), (600, 5), (720, 0)]:
        page.set_viewport_size({**PHONE, "width": width})
        expect(page.locator(".wb-narrow svg")).to_have_count(narrow)
        expect(page.locator(".wb-figure svg")).to_have_count(5)
        assert page.evaluate(FAULTS) == [], width


def test_a_plot_with_no_narrow_form_gives_its_figures_as_text(page, tmp_path):
    old = {"WARPBOOK_RECORDINGS": str(REPO / "tests/released/7b73451/course/book/recordings")}
    warpbook("book", "--out", tmp_path / "site", env={**os.environ, **old})
    page.goto((tmp_path / "site/vector-add.html").as_uri())
    figure = page.locator(".wb-figure").first
    expect(figure.locator("svg")).to_be_visible()
    page.set_viewport_size(PHONE)
    expect(figure.locator("pre")).to_contain_text("GB/s")
    assert page.evaluate(FAULTS) == []


def test_search_finds_a_task_but_not_its_hints_or_solution(page, site):
    page.goto((site / "vector-add.html").as_uri())
    exercise = page.locator(".wb-exercise", has=page.locator('[data-exercise="grid-stride"]'))
    hints = exercise.locator(".wb-hint p").all_text_contents()
    explanation = exercise.locator(".wb-solution p").all_text_contents()
    solution = exercise.locator(".wb-solution pre").text_content()
    assert hints and explanation
    assert solution.strip() == exercise_text("grid-stride", "solution.cu").strip()

    page.keyboard.press("s")
    page.locator("#mdbook-searchbar").press_sequentially("grid-stride")
    expect(page.locator("#mdbook-searchresults")).to_contain_text("Exercise")
    indexed = squeezed(page.evaluate(INDEXED_TEXT))
    assert squeezed(exercise.locator("> p").nth(1).text_content()) in indexed
    for secret in [*hints, *explanation, solution]:
        assert squeezed(secret) not in indexed


def squeezed(text):
    return "".join(text.split())
