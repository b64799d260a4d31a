"""The worker holds up: Stop, limits, a failed download, and no network."""

from tabs import Bench, wait_until

COMPILER = "runnable/tools/llvm.core.wasm.pack"
STRUCT = "struct P { char c; double d; };"


def open_square(tab, host):
    tab.open(host.root + "getting-started.html")
    return Bench.of_kernel(tab, "square")


def test_stop_ends_a_long_run_and_the_next_works_with_no_network(tab, host):
    bench = open_square(tab, host)
    bench.change(
        "const int i",
        "for (volatile long long k = 0; k >= 0; k++) y[threadIdx.x] = sinf(k);\n    const int i",
    )
    bench.click("run")
    tab.wait_for(f"{bench.selector} .wb-state", "Simulating")
    # In one task of the page's, so no work of the worker's can have come between.
    stop = """async (selector) => {
        document.querySelector(`${selector} [data-action="stop"]`).click();
        await new Promise((resolve) => setTimeout(resolve));
        return document.querySelector(`${selector} .wb-state`).textContent;
    }"""
    assert tab.script(stop, bench.selector) == "Stopped"

    wait_until(
        lambda: tab.script("() => Boolean(navigator.serviceWorker.controller)"),
        "the site is copied",
    )
    host.stop()
    bench.click("reset")
    assert "49.0]" in bench.run()
    tab.open(host.root + "vector-add.html")
    assert "block 2, thread 3: element 11" in Bench.of_kernel(tab, "roll_call").run()


def test_a_failed_download_is_tried_again(chromium, host, site):
    bench = open_square(chromium, host)
    whole = (site / COMPILER).read_bytes()
    damaged = whole[:5000] + bytes(100) + whole[5100:]
    for sent, complaint in [
        (None, "answered 503"),
        (whole[:5000], "wrong size"),
        (damaged, "damaged"),
    ]:
        host.replaced[COMPILER] = sent
        assert complaint in bench.run()
    del host.replaced[COMPILER]
    watch = """(selector) => {
        const bar = document.querySelector(selector);
        window.fractions = [];
        const note = () => bar.hidden || fractions.push(bar.value);
        new MutationObserver(note).observe(bar, { attributes: true });
    }"""
    chromium.script(watch, f"{bench.selector} progress")
    chromium.click(f"{bench.selector} .wb-banner button")
    assert "49.0]" in bench.finish()
    assert any(0 < fraction < 1 for fraction in chromium.script("() => fractions"))


def test_launches_that_go_wrong_get_clear_answers(warm):
    def launch(body, *arguments, parameters="float* x", block=1):
        launch = {"kernel": "k", "grid": [1], "block": [block], "arguments": arguments}
        source = f"{STRUCT}\n__global__ void k({parameters}) {{ {body} }}"
        reply = warm.run_job({"type": "launch", "source": source, "launch": launch})
        return f"{reply['status']}: {reply['text']}"

    assert "error[endless-loop]" in launch("while (x[0] == 0) {}", "zeros:1")
    for huge in ["zeros:1000000000", "zeros:99999999999"]:
        answer = launch("", huge)
        assert answer.startswith("limit")
        assert "out of memory" in answer
    # Sizes that are 0 in 32 bits, alone or added up.
    local = launch("float a[1 << 30]; a[0] = 1; x[0] = a[0];", "zeros:1")
    assert local.startswith("limit"), local
    arrays = "".join(f"__shared__ char {name}[1 << 30]; x[0] += {name}[0];" for name in "abcd")
    assert "of shared memory, over the limit" in launch(arrays, "zeros:1")
    assert "over the limit of 1024 threads" in launch("", "zeros:1", block=2000)
    assert "argument 1 of k, `float* x`: `ones` is not a kind of buffer" in launch("", "ones:4")
    assert "takes 1 arguments, but was given 2" in launch("", "zeros:1", "2")
    assert "limit" in launch("/*" + "x" * (2 << 20) + "*/", "zeros:1")
    assert "x = [3.5, ?]" in launch(
        "x[0] = p.c + p.d;", "empty:2", "{1, 2.5}", parameters="float* x, P p"
    )
    assert "x = [-1.0, 2.0]" in launch("x[0] = -x[0];", " [1, 2] ")
