"""Site files, and requests that never reach a scheduler."""

import pytest

from machines import REPO, require

OURS = 'title = "Ours"\nscheduler = "slurm"\ngpu_request = ["--gres=gpu:{gpus}"]\n'
SITES = sorted(path.stem for path in (REPO / "src/cli/cluster/sites").glob("*.toml"))
assert SITES, "with no site files, pytest would skip their tests"


def script(shell, *options, **more):
    return shell.warpbook("job", "script", *options, "--", "true", **more)


def test_a_site_is_chosen_once_with_its_account(here):
    assert "job site" in script(here, code=2).stderr
    here.warpbook("job", "site", "expanse", "--account", "abc123")
    assert "#SBATCH --account=abc123\n" in script(here).stdout
    assert "#SBATCH --account=other\n" in script(here, "--account", "other").stdout
    assert "Yours is expanse" in here.warpbook("job", "site").stdout


@pytest.mark.parametrize(
    ("options", "lines"),
    [
        ("pantarhei", ["--partition=gpu", "--ntasks=1", "--cpus-per-task=10", "--gpus-per-task=1"]),
        ("pantarhei --time 13h", ["--partition=gpu-more-time", "--time=13:00:00"]),
        ("fsu --gpus 4", ["--account=genacc_q", "--gres=gpu:4"]),
        ("expanse --account a --gpus 2", ["--gpus=2", "--cpus-per-task=20", "--mem=184G"]),
        ("expanse --account a --reservation r --qos q", ["--reservation=r", "--qos=q"]),
        ("midway1 --gpu-type K20m --gpus 2", ["--constraint=k20m", "--exclusive"]),
        ("midway2 --gpus 4", ["--partition=gpu2", "--exclusive"]),
        ("expanse --account a --cpus 3 --mem 1.5gb", ["--cpus-per-task=3", "--mem=1536M"]),
        ("slurm --gpus 0 --cpus 8 --mem 4000", ["--cpus-per-task=8", "--mem=4000M"]),
        ("sge --cpus 4 --mem 16G", ["-pe smp 4", "-l h_rss=4G"]),
        ("arc3 --gpu-type k80 --gpus 2", ["-l coproc_k80=2", "-cwd"]),
        ("arc4 --time 2h", ["-l coproc_v100=1", "-l h_rt=02:00:00"]),
    ],
)
def test_the_request_follows_the_centres_guide(here, options, lines):
    text = script(here, "--site", *options.split()).stdout
    directives = [line.partition(" ")[2] for line in text.splitlines() if line[:2] in ("#S", "#$")]
    assert set(lines) <= set(directives)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("pantarhei --gpus 2", "limit of 1 "),
        ("pantarhei --time 6d", "120:00:00"),
        ("pantarhei --partition gpu --time 13h", "12:00:00"),
        ("expanse --account a --gpus 4", "limit of 3 "),
        ("expanse --account a --time 49h", "48:00:00"),
        ("expanse", "--account"),
        ("arc3 --gpu-type k80 --gpus 3", "limit of 2 "),
        ("arc4 --gpu-type k80", "v100"),
        ("arc4 --qos high", "no QOS"),
        ("arc4 --cpus 4", "leave out --cpus"),
        ("arc4 --mem 8G", "leave out --mem"),
        ("slurm --cpus 0", "--cpus"),
        ("slurm --mem 0G", "not an amount"),
        ("slurm --mem lots", "not an amount"),
        ("slurm --mem 16", "16G"),
        ("slurm --time soon", "not a time"),
        ("slurm --account a\n#SBATCH", "cannot be the name"),
        ("nowhere", "expanse"),
    ],
)
def test_a_bad_request_is_refused_before_submission(here, options, said):
    words = ["job", "submit", "--site", *options.split(" "), "--", "true"]
    assert said in here.warpbook(*words, code=2, env={"PATH": ""}).stderr
    assert not (here.env["WARPBOOK_WORKSPACE"] / "jobs").exists()


@pytest.mark.parametrize(
    ("line", "key"),
    [('gpu_moduels = ["load cuda"]', "gpu_moduels"), ('cards = [{ nmae = "a100" }]', "nmae")],
)
def test_a_misspelt_key_is_an_error_with_its_line(here, line, key):
    error = script(here, "--site", here.write("ours.toml", OURS + line), code=2).stderr
    assert key in error and "line 4" in error and "ours.toml" in error


@pytest.mark.parametrize("text", [OURS.replace("\n", "\r\n"), "\ufeff" + OURS], ids=["CRLF", "BOM"])
def test_a_site_file_from_windows_gives_the_same_script(here, text):
    plain = script(here, "--site", here.write("plain.toml", OURS)).stdout
    assert script(here, "--site", here.write("windows.toml", text)).stdout == plain


def test_the_manuals_example_is_a_site(here):
    example = (REPO / "docs/clusters.md").read_text().split("```toml\n")[1].split("```")[0]
    here.warpbook("job", "site", here.write("ours.toml", example).name)
    here.folder = here.env["HOME"]
    text = script(here, "--time", "1d").stdout
    assert "--partition=long\n" in text and "--gres=gpu:a100:1\n" in text


@pytest.mark.parametrize("site", SITES)
def test_scripts_pass_shellcheck(here, site):
    require("shellcheck")
    here.write("add.cu", "")
    text = here.warpbook("job", "script", "--site", site, "--account", "a", "add.cu", "a b").stdout
    here.run("shellcheck", "--severity=warning", "-", stdin=text)


def test_the_lessons_picker_has_every_site_and_the_instructors_first(here):
    site = here.write("ours.toml", OURS)
    here.warpbook("book", "--out", "book", env={"WARPBOOK_SITE": site})
    page = (here.folder / "book/cluster.html").read_text()
    assert page.index(f"job site {site}") < min(page.index(f"job site {name}") for name in SITES)
    assert "qrsh -l h_rt=00:30:00 -l coproc_v100=1" in page and "{{#include" not in page


def test_another_site_for_one_job_leaves_the_remembered_one(here):
    here.warpbook("job", "site", "expanse", "--account", "abc123")
    assert "#$" in here.warpbook("job", "script", "--site", "arc4", "--", "ls").stdout
    assert "--account=abc123" in here.warpbook("job", "script", "--", "ls").stdout


def test_cpus_and_mem_replace_the_sites_own(here):
    own = 'request = ["-c 2", "--mem-per-cpu=1G", "--mem-bind=local"]'
    site = here.write("ours.toml", OURS + own)
    lines = script(here, "--site", site, "--cpus", "4", "--mem", "8 GiB").stdout.splitlines()
    starts = ("#SBATCH -c", "#SBATCH --cpus", "#SBATCH --mem")
    asked = [line for line in lines if line.startswith(starts)]
    assert asked == ["#SBATCH --mem-bind=local", "#SBATCH --cpus-per-task=4", "#SBATCH --mem=8G"]
