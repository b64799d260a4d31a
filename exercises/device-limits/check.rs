struct Imaginary {
    warp_size: u32,
    block_threads: u32,
    block_kib: usize,
    sm_threads: u32,
    sm_blocks: u32,
    sm_kib: usize,
}

const CARDS: [Imaginary; 5] = [
    Imaginary { warp_size: 32, block_threads: 1024, block_kib: 48, sm_threads: 2048, sm_blocks: 32, sm_kib: 164 },
    Imaginary { warp_size: 32, block_threads: 1024, block_kib: 48, sm_threads: 1536, sm_blocks: 16, sm_kib: 100 },
    Imaginary { warp_size: 32, block_threads: 512, block_kib: 16, sm_threads: 768, sm_blocks: 8, sm_kib: 16 },
    Imaginary { warp_size: 32, block_threads: 2048, block_kib: 64, sm_threads: 4096, sm_blocks: 48, sm_kib: 256 },
    Imaginary { warp_size: 64, block_threads: 1024, block_kib: 64, sm_threads: 2560, sm_blocks: 40, sm_kib: 64 },
];

/// One rule of the task, and the blocks that test it, as threads and shared bytes.
struct Rule {
    code: &'static str,
    advice: &'static str,
    blocks: &'static [(u32, usize)],
}

// In this order, the first failure names the rule that is missing.
const RULES: [Rule; 5] = [
    Rule {
        code: "thread-limit",
        advice: "Divide the SM's thread slots among the blocks, rounding down.",
        blocks: &[(256, 4), (96, 4), (640, 4), (1024, 4)],
    },
    Rule {
        code: "block-limit",
        advice: "However small the blocks, an SM holds at most max_blocks_per_sm of them.",
        blocks: &[(32, 4), (1, 4), (31, 4)],
    },
    Rule {
        code: "partial-warp",
        advice: "A block takes whole warps, so round its threads up to a multiple of warp_size.",
        blocks: &[(65, 4), (129, 4), (200, 4), (33, 4)],
    },
    Rule {
        code: "shared-limit",
        advice: "The blocks must also fit in shared_bytes_per_sm, to the byte. A block with none is not limited by it.",
        blocks: &[
            (128, 16_384), (64, 10_000), (32, 49_152), (512, 5_000), (256, 0), (32, 0), (65, 0), (1024, 40_000),
            // The most with which 16 blocks fit on the first card, and one byte more.
            (32, 10_496), (32, 10_497),
        ],
    },
    Rule {
        code: "block-too-big",
        advice: "A block with too many threads, or too much shared memory, cannot run at all.",
        blocks: &[(1025, 0), (1025, 4), (513, 0), (2048, 0), (2049, 0), (32, 49_153), (32, 16_385), (32, 65_537)],
    },
];

fn expected(limits: &Limits, threads: u32, shared_bytes: usize) -> u32 {
    if threads > limits.max_threads_per_block || shared_bytes > limits.shared_bytes_per_block {
        return 0;
    }
    let fits = |&blocks: &u32| {
        blocks * threads.next_multiple_of(limits.warp_size) <= limits.max_threads_per_sm
            && blocks as usize * shared_bytes <= limits.shared_bytes_per_sm
    };
    (0..=limits.max_blocks_per_sm).rfind(fits).unwrap_or(0)
}

fn limits_of(card: &Imaginary, gpu: &Gpu) -> Limits {
    let mut limits = gpu.limits();
    limits.warp_size = card.warp_size;
    limits.max_threads_per_block = card.block_threads;
    limits.shared_bytes_per_block = card.block_kib * 1024;
    limits.max_threads_per_sm = card.sm_threads;
    limits.max_blocks_per_sm = card.sm_blocks;
    limits.shared_bytes_per_sm = card.sm_kib * 1024;
    limits.shared_bytes_per_block_opt_in = limits.shared_bytes_per_sm;
    limits.reserved_shared_bytes = 0;
    limits
}

fn try_rule(limits: &Limits, rule: &Rule) -> Result<()> {
    for &(threads, shared_bytes) in rule.blocks {
        let got = answer::blocks_per_sm(limits, threads, shared_bytes);
        let want = expected(limits, threads, shared_bytes);
        let message = format!(
            "With threads = {threads} and shared_bytes = {shared_bytes} you returned {got}, \
             but the answer is {want}. {}\n\
             This card has warps of {}. It allows a block {} threads and {} bytes, \
             and an SM {} threads, {} blocks and {} bytes.",
            rule.advice,
            limits.warp_size,
            limits.max_threads_per_block,
            limits.shared_bytes_per_block,
            limits.max_threads_per_sm,
            limits.max_blocks_per_sm,
            limits.shared_bytes_per_sm,
        );
        require(got == want, rule.code, message)?;
    }
    Ok(())
}

fn check(gpu: &Gpu) -> Result<()> {
    for rule in &RULES {
        try_rule(&limits_of(&CARDS[0], gpu), rule)?;
    }
    let advice = "It was right for another card. Read every limit from `limits`, and the warp size too.";
    for card in &CARDS[1..] {
        for rule in RULES {
            try_rule(&limits_of(card, gpu), &Rule { code: "fixed-limits", advice, ..rule })?;
        }
    }
    Ok(())
}
