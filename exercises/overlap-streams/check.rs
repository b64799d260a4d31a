use std::collections::{BTreeMap, BTreeSet};

const CHANGE: &str = "
__global__ void change(float* x, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) x[i] = 3.0f * x[i] + 1.0f;
}";

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Upload,
    Launch,
    Download,
}

/// One of a chunk's three steps.
#[derive(Clone, Copy)]
struct Step {
    kind: Kind,
    stream: usize,
    /// In the trace.
    position: usize,
}

fn step(position: usize, op: &Op) -> Option<Step> {
    match *op {
        Op::Upload { stream, .. } => Some(Step { kind: Kind::Upload, stream, position }),
        Op::Launch { stream, .. } => Some(Step { kind: Kind::Launch, stream, position }),
        Op::Download { stream, .. } => Some(Step { kind: Kind::Download, stream, position }),
        _ => None,
    }
}

/// Where an event was recorded.
struct Mark {
    stream: usize,
    position: usize,
}

/// Counts the launches that were in a queue together with a copy in another stream.
fn overlapped_launches(trace: &[Op]) -> usize {
    let mut queued: Vec<Step> = Vec::new();
    let mut marks = BTreeMap::new();
    let mut overlapped = BTreeSet::new();
    for (position, op) in trace.iter().enumerate() {
        match *op {
            Op::Record { event, stream, .. } => {
                marks.insert(event, Mark { stream, position });
            }
            Op::Wait { event: Some(event), .. } if marks.contains_key(&event) => {
                let mark = &marks[&event];
                queued.retain(|step| step.stream != mark.stream || step.position > mark.position);
            }
            Op::Wait { stream: Some(stream), .. } => queued.retain(|step| step.stream != stream),
            Op::Wait { .. } => queued.clear(),
            _ => queued.extend(step(position, op)),
        }
        for launch in queued.iter().filter(|step| step.kind == Kind::Launch) {
            if queued.iter().any(|other| other.kind != Kind::Launch && other.stream != launch.stream) {
                overlapped.insert(launch.position);
            }
        }
    }
    overlapped.len()
}

/// How many steps of each kind a stream has been given.
#[derive(Default)]
struct Counts {
    uploads: usize,
    launches: usize,
    downloads: usize,
}

fn check_order(trace: &[Op], chunks: usize) -> Result<()> {
    let steps: Vec<Step> = trace.iter().enumerate().filter_map(|(position, op)| step(position, op)).collect();
    require(
        steps.iter().all(|step| step.stream != 0),
        "blocking-call",
        "gpu.upload, kernel.launch and buffer.download make the host wait. \
         Use stream.upload, stream.launch and stream.download.",
    )?;
    let mut counts: BTreeMap<usize, Counts> = BTreeMap::new();
    for step in &steps {
        let count = counts.entry(step.stream).or_default();
        match step.kind {
            Kind::Upload => count.uploads += 1,
            Kind::Launch => count.launches += 1,
            Kind::Download => count.downloads += 1,
        }
        require(
            count.uploads >= count.launches && count.launches >= count.downloads,
            "out-of-order",
            "A step was queued in a stream that does not hold the step before it. Put a chunk's upload, \
             launch and download in one stream, in that order. Then they need no events to order them.",
        )?;
    }
    require(
        counts.values().map(|count| count.downloads).sum::<usize>() >= chunks,
        "missing-step",
        format!("There are {chunks} chunks, and every one needs its own upload, launch and download."),
    )?;
    if steps.len() > 3 * chunks {
        remark("extra-copies", "One upload, one launch and one download are enough for each chunk.");
    }
    if chunks == 1 {
        return Ok(());
    }
    require(
        counts.len() > 1,
        "one-stream",
        "Everything is in one stream, which runs one step at a time. Give the chunks different streams.",
    )?;
    let overlapped = overlapped_launches(trace);
    require(
        2 * overlapped >= chunks,
        "no-overlap",
        &format!(
            "Only {overlapped} of the {chunks} launches could overlap a copy, because the host waits \
             before it queues more. Queue first, and wait afterwards. Dropping a Transfer waits too."
        ),
    )
}

fn check(gpu: &Gpu) -> Result<()> {
    let kernel = gpu.compile(CHANGE)?;
    // More chunks than an answer is likely to make streams for, if it fixes their number.
    let many: Vec<usize> = (40..75).collect();
    for lengths in [&[1000, 33, 700, 257, 1][..], &[31], &[512, 300], &[5003, 20, 1025], &many] {
        let inputs: Vec<Vec<f32>> = lengths.iter().map(|&n| random(n, n as u64)).collect();
        let mut chunks = Vec::new();
        for input in &inputs {
            chunks.push((gpu.pinned_from(input)?, gpu.pinned_from(&vec![f32::NAN; input.len()])?));
        }
        gpu.clear_trace();
        let outputs = answer::process(gpu, &kernel, chunks)?;
        check_order(&gpu.trace(), inputs.len())?;

        require(
            outputs.iter().map(|output| output.len()).eq(lengths.iter().copied()),
            "wrong-chunks",
            "Return one output for each chunk, in the order in which they came.",
        )?;
        for (input, output) in inputs.iter().zip(&outputs) {
            Expected::within(input.iter().map(|x| 3.0 * x + 1.0).collect(), 1e-6).check(output)?;
        }
    }
    Ok(())
}
