//! Where lanes that part at a branch meet again.
//!
//! A branch's *join* is the first instruction that every path from it to the function's end goes
//! through: its immediate post-dominator. The joins form a tree whose root is the end. We find it
//! with Cooper, Harvey and Kennedy's iteration, run backwards.
//!
//! Positions in this file count from the function's start.

use super::flow::successors;
use super::{Instruction, Op};

/// Sets each branch's `join`, for the function that runs from `start` to the end of `code`.
pub fn find_joins(code: &mut [Instruction], start: usize) {
    let mut graph: Vec<Vec<usize>> = Vec::new();
    for at in start..code.len() {
        graph.push(successors(code, at).iter().map(|to| to - start).collect());
    }
    let tree = Tree::of(&graph);
    for (at, instruction) in code[start..].iter_mut().enumerate() {
        if let Op::Branch { join, .. } | Op::Switch { join, .. } = &mut instruction.op {
            *join = (start + tree.join_of(at)) as u32;
        }
    }
}

struct Tree {
    end: usize,
    /// `None` where no path to the end is known.
    joins: Vec<Option<usize>>,
    /// Each instruction's place in [`postorder`]. A join ranks above all that it is the join of.
    ranks: Vec<usize>,
}

impl Tree {
    /// `graph` has the successors of each instruction.
    fn of(graph: &[Vec<usize>]) -> Tree {
        let end = graph.len() - 1;
        let order = postorder(graph);
        let mut tree = Tree { end, joins: vec![None; graph.len()], ranks: vec![0; graph.len()] };
        for (rank, &at) in order.iter().enumerate() {
            tree.ranks[at] = rank;
        }
        tree.joins[end] = Some(end);
        let mut changed = true;
        while changed {
            changed = false;
            for &at in order.iter().rev().filter(|&&at| at != end) {
                let known = graph[at].iter().copied().filter(|&next| tree.joins[next].is_some());
                let join = known.reduce(|a, b| tree.common_ancestor(a, b));
                if tree.joins[at] != join {
                    tree.joins[at] = join;
                    changed = true;
                }
            }
        }
        tree
    }

    fn join_of(&self, at: usize) -> usize {
        self.joins[at].unwrap_or(self.end)
    }

    fn common_ancestor(&self, mut a: usize, mut b: usize) -> usize {
        while a != b {
            if self.ranks[a] < self.ranks[b] {
                a = self.join_of(a);
            } else {
                b = self.join_of(b);
            }
        }
        a
    }
}

/// The instructions that can reach the end, in the order that a depth-first search backwards
/// from the end finishes with them.
fn postorder(graph: &[Vec<usize>]) -> Vec<usize> {
    let mut predecessors = vec![Vec::new(); graph.len()];
    for (from, targets) in graph.iter().enumerate() {
        for &to in targets {
            predecessors[to].push(from);
        }
    }
    let mut order = Vec::new();
    let mut seen = vec![false; graph.len()];
    let mut stack = vec![graph.len() - 1];
    while let Some(&at) = stack.last() {
        seen[at] = true;
        match predecessors[at].pop() {
            Some(before) if !seen[before] => stack.push(before),
            Some(_) => {}
            None => {
                order.push(at);
                stack.pop();
            }
        }
    }
    order
}
