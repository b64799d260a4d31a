"""`warpbook doctor`, in the three situations that puzzle newcomers."""

import json

from machines import outside


def checks(text, name):
    return [check for check in json.loads(text)["checks"] if check["name"] == name]


def test_on_a_login_node(cluster):
    report = cluster.warpbook("doctor", "--json").stdout
    [gpus] = checks(report, "GPUs")
    assert "you are on a login node" in gpus["detail"] and "job lab" in gpus["fix"]
    assert int(checks(report, "CPUs")[0]["detail"].split()[0]) <= 2
    for name in ["NVRTC", "cuBLAS", "toolchain", "scratch", "scheduler"]:
        assert checks(report, name)[0]["status"] == "ok", report


def test_in_a_job_that_asked_for_no_gpu(cluster):
    job = cluster.submit("--gpus", "0", "--", outside("WARPBOOK_BIN"), "doctor")
    assert "this job asked for no GPU" in job["printed"] and "--gpus 1" in job["printed"]
    assert "1 will be used" in job["printed"]


def test_a_job_that_asked_for_a_gpu_is_not_told_otherwise(cluster):
    job = cluster.submit("--", outside("WARPBOOK_BIN"), "doctor")
    assert "GPUs" in job["printed"], "the report has a row for them"
    assert "asked for no GPU" not in job["printed"] and "login node," not in job["printed"]


def test_an_nvrtc_that_cannot_target_the_card(here):
    env = {"WARPBOOK_NVRTC": next(outside("WARPBOOK_HOME").glob("nvrtc-12*/**/libnvrtc.so.12"))}
    here.warpbook("doctor", "--card", "v100", env=env)
    report = here.warpbook("doctor", "--json", "--card", "k80", env=env, code=2).stdout
    nvrtc = checks(report, "NVRTC")[-1]
    assert "this NVRTC cannot target this card" in nvrtc["detail"]
    assert "setup --card sm_37" in nvrtc["fix"]
