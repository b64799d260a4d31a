"""Every committed notebook, as Jupyter would open and run it."""

import re

import nbformat
import pytest
from nbclient import NotebookClient

from harness import PATIENCE, REPO, warpbook

NOTEBOOKS = sorted((REPO / "notebooks").glob("*.ipynb"))
every_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)

CELLS = [
    "%%cuda\n#define TWICE(x) \\\n    (2 * (x))\n"
    '__global__ void k(int n) { printf("%d\\n", TWICE(n)); }',
    'Gpu::open()?.kernel("k")?.launch(1, 1, (21,))?;\nprintln!("{:?}", "é\n");',
]


def read(path):
    return nbformat.read(path, as_version=4)


def cells_in_lesson(notebook):
    """The kind of each, from the lesson's own Markdown."""
    lesson = (REPO / "book/src" / f"{notebook.stem}.md").read_text()
    return re.findall(r"^```(rust|cuda|program|exercise)(?:,explain)?$", lesson, flags=re.MULTILINE)


WITH_CELLS = [path for path in NOTEBOOKS if cells_in_lesson(path)]


def test_the_core_lessons_have_notebooks():
    assert {"device-query", "vector-add", "matmul", "reductions"} <= {n.stem for n in WITH_CELLS}


@every_notebook
def test_it_is_valid_and_its_links_lead_somewhere(path):
    notebook = read(path)
    nbformat.validate(notebook)
    assert notebook.metadata.kernelspec.name == "warpbook"
    for cell in notebook.cells:
        if cell.cell_type == "code":
            is_exercise = cell.source.startswith("%%exercise")
            assert ("raises-exception" in cell.metadata.get("tags", [])) == is_exercise
            continue
        prose = re.sub(r"```.*?```|`[^`]*`", "", cell.source, flags=re.DOTALL)
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
            attached = target.removeprefix("attachment:") in cell.get("attachments", {})
            assert attached or (path.parent / target).is_file(), target


@every_notebook
def test_it_has_every_cell_of_its_lesson(path):
    sources = [cell.source for cell in read(path).cells if cell.cell_type == "code"]
    assert all(source.strip() for source in sources)
    magics = [re.match(r"%%(\w+)", source) for source in sources]
    assert [magic[1] if magic else "rust" for magic in magics] == cells_in_lesson(path)


@pytest.mark.parametrize("path", WITH_CELLS, ids=lambda path: path.stem)
def test_it_runs_from_top_to_bottom(path, kernelspec, tmp_path, monkeypatch):
    # A starter checks the saved answer instead, and other tests have saved some.
    monkeypatch.setenv("WARPBOOK_WORKSPACE", str(tmp_path / "workspace"))
    notebook = read(path)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    resources = {"metadata": {"path": tmp_path}}
    NotebookClient(
        notebook, timeout=PATIENCE, startup_timeout=PATIENCE, resources=resources
    ).execute()
    nbformat.validate(notebook)
    assert code
    for cell in code:
        assert cell.execution_count
        failed = any(output.output_type == "error" for output in cell.outputs)
        assert failed == cell.source.startswith("%%exercise"), "only the starters fail"


@pytest.mark.parametrize("suffix", ["md", "ipynb"])
def test_crlf_and_a_byte_order_mark_change_nothing(suffix, tmp_path):
    if suffix == "md":
        cuda = CELLS[0].removeprefix("%%cuda\n")
        text = f"# From Windows\n\n```cuda\n{cuda}\n```\n\n```rust\n{CELLS[1]}\n```\n"
    else:
        cells = [nbformat.v4.new_code_cell(cell.replace("\n", "\r\n")) for cell in CELLS]
        text = nbformat.writes(nbformat.v4.new_notebook(cells=cells))
    lesson = tmp_path / f"ma leçon.{suffix}"
    lesson.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))

    warpbook("run", lesson, "--out", tmp_path / "mes résultats")
    outputs = read(tmp_path / "mes résultats/ma leçon.ipynb").cells[-1].outputs
    assert "".join(output.get("text", "") for output in outputs) == '42\n"é\\n"\n'
