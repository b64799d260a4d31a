// expect: fixed-limits
// Takes a warp to be 32 threads on every card.
fn blocks_per_sm(limits: &Limits, threads: u32, shared_bytes: usize) -> u32 {
    if threads > limits.max_threads_per_block || shared_bytes > limits.shared_bytes_per_block {
        return 0;
    }
    let slots = threads.div_ceil(32) * 32;
    let mut blocks = (limits.max_threads_per_sm / slots).min(limits.max_blocks_per_sm);
    if shared_bytes > 0 {
        blocks = blocks.min((limits.shared_bytes_per_sm / shared_bytes) as u32);
    }
    blocks
}
