"""What `book --runnable` writes, and how it fails."""

import os
import shutil

import pytest

from building import REPO, warpbook
from hosting import Host

MIB = 1 << 20


def test_the_site_is_small_and_has_its_licences(site):
    sizes = [path.stat().st_size for path in site.rglob("*") if path.is_file()]
    assert sum(sizes) <= 50 * MIB
    assert max(sizes) <= 25 * MIB
    licences = (site / "runnable/licences.txt").read_text()
    for part in ["LLVM Exceptions", "The crate serde ", "The crate plotters ", "musl"]:
        assert part in licences


def test_the_plain_book_has_none_of_it(tmp_path):
    assert warpbook("book", "--out", tmp_path).returncode == 0
    assert not (tmp_path / "runnable").exists()
    assert "warpbook-runnable" not in (tmp_path / "vector-add.html").read_text()


def test_from_disk_it_is_the_plain_book(chromium, site):
    chromium.open((site / "vector-add.html").as_uri())
    assert "Read-only copy" in chromium.wait_for(".wb-read-only")


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('"square"', '"cube"', "no CUDA cell of the lesson defines cube"),
        ('"iota:8"', '"ones:8"', "`ones` is not a kind of buffer"),
        ("reference =", "referee =", "unknown field `referee`"),
        ("format = 1", "format = 2", "upgrade warpbook"),
    ],
)
def test_a_mistake_in_a_launch_file_is_named(tmp_path, old, new, complaint):
    for folder in ["book", "kernels"]:
        shutil.copytree(REPO / folder, tmp_path / folder)
    launches = tmp_path / "book/launches/getting-started.toml"
    launches.write_text(launches.read_text().replace(old, new))
    done = warpbook("book", "--runnable", "--source", tmp_path / "book", "--out", tmp_path / "site")
    assert done.returncode == 2
    assert "launches/getting-started.toml" in done.stderr
    assert complaint in done.stderr
    assert not (tmp_path / "site").exists()


def test_without_npm_the_configured_registry_is_asked_and_its_file_is_checked(tmp_path):
    tools = tmp_path / "bin"
    tools.mkdir()
    for name in ["curl", "cc", "as", "ld"]:
        os.symlink(shutil.which(name), tools / name)
    registry = Host(tmp_path)
    registry.replaced["@yowasp/clang/-/clang-22.0.0-git20695-13.tgz"] = b"another package"
    npmrc = tmp_path / "npmrc"
    npmrc.write_text(f"; ours\r\n@yowasp:registry = {registry.root}\r\n")
    try:
        environment = {
            "PATH": str(tools),
            "WARPBOOK_HOME": str(tmp_path / "home"),
            "npm_config_userconfig": str(npmrc),
        }
        done = warpbook(
            "book", "--runnable", "--out", tmp_path / "site", no_proxy="127.0.0.1", **environment
        )
    finally:
        registry.stop()
    assert done.returncode == 2
    assert "wrong checksum" in done.stderr
    assert not list(tmp_path.glob("home/clang-*/*"))
