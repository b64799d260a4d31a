// Searches for the crossing, by bisection.
fn break_even(cpu_ns: f64, gpu_ns: f64, bytes: f64, link_gb_per_s: f64, fixed_ns: f64) -> Option<usize> {
    let gpu_wins = |n: usize| {
        let n = n as f64;
        fixed_ns + n * gpu_ns + n * bytes / link_gb_per_s < n * cpu_ns
    };
    let mut loses = 0;
    let mut wins = 1 << 40;
    if !gpu_wins(wins) {
        return None;
    }
    while wins - loses > 1 {
        let middle = (loses + wins) / 2;
        if gpu_wins(middle) {
            wins = middle;
        } else {
            loses = middle;
        }
    }
    Some(wins)
}
