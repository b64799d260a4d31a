//! Jumps between blocks. PTX has no `phi`, so each one gets a register of its own, and every jump
//! into its block first copies the right value there.

use super::body::Body;
use super::word::Word;
use crate::device::code::Build;
use crate::ir::llvm::{Block, Function, Op, Typed};
use crate::sim::FREE_COPY;
use rustc_hash::{FxHashMap, FxHashSet};

/// The blocks that can be reached, each before all that it leads to, but for jumps back round a loop.
pub struct Order<'a> {
    /// By their places in the function.
    pub blocks: Vec<usize>,
    places: FxHashMap<&'a str, usize>,
    /// For each block, where it is in `blocks`.
    ranks: Vec<Option<usize>>,
    /// The blocks that a later one jumps back to.
    loop_heads: FxHashSet<&'a str>,
}

impl<'a> Order<'a> {
    pub fn of(function: &Function<'a>) -> Order<'a> {
        let places: FxHashMap<_, _> = function.blocks.iter().map(|block| block.label).zip(0..).collect();
        let mut untried: Vec<Vec<&str>> = function.blocks.iter().map(Block::targets).collect();
        // The reverse of the order in which a depth-first search finishes with them.
        let mut blocks = Vec::new();
        let mut is_seen = vec![false; untried.len()];
        let mut path: Vec<usize> = (0..untried.len()).take(1).collect();
        while let Some(&block) = path.last() {
            is_seen[block] = true;
            match untried[block].pop() {
                Some(label) => path.extend(places.get(label).filter(|&&next| !is_seen[next])),
                None => blocks.extend(path.pop()),
            }
        }
        blocks.reverse();
        let mut ranks = vec![None; untried.len()];
        for (rank, &block) in blocks.iter().enumerate() {
            ranks[block] = Some(rank);
        }
        let mut loop_heads = FxHashSet::default();
        for &from in &blocks {
            let is_earlier = |label: &&str| places.get(label).is_some_and(|&to| to <= from);
            loop_heads.extend(function.blocks[from].targets().into_iter().filter(is_earlier));
        }
        Order { blocks, places, ranks, loop_heads }
    }

    /// Whether `to` is the next block in the text, so that no jump is needed.
    fn follows(&self, from: usize, to: &str) -> bool {
        let next = (from + 1..self.ranks.len()).find(|&block| self.ranks[block].is_some());
        next == self.places.get(to).copied()
    }
}

/// The lanes that take a jump: those in which a register has this value.
#[derive(Clone, Copy)]
struct Guard<'a> {
    register: Word<'a>,
    wanted: bool,
}

/// A value on its way into a `phi`.
struct Move<'a> {
    to: Word<'a>,
    from: Word<'a>,
}

impl<'m, 'a> Body<'m, 'a> {
    pub fn reserve_phis(&mut self) {
        for instruction in self.function.instructions() {
            if let (Some(name), Op::Phi { ty, .. }) = (instruction.result, &instruction.op)
                && let Some(words) = self.fresh_for(ty)
            {
                self.values.insert(name, words);
            }
        }
    }

    pub fn leave(&mut self, from: usize, op: &'m Op<'a>, order: &Order) -> Option<()> {
        let otherwise = match *op {
            Op::Branch { ref condition, yes, no } => {
                let register = self.word(condition)?;
                let register = self.in_register(register);
                let wanted = !order.follows(from, yes);
                self.jump(from, if wanted { yes } else { no }, Some(Guard { register, wanted }), order)?;
                if wanted { no } else { yes }
            }
            Op::Switch { ref value, ref cases, default } => {
                let chosen = self.words(value)?;
                for case in cases {
                    let own = self.words_of(&case.value, &value.ty)?;
                    let register = self.compare_integers("eq", value.ty.bits(), &chosen, &own)?;
                    self.jump(from, case.block, Some(Guard { register, wanted: true }), order)?;
                }
                default
            }
            Op::Jump { to } => to,
            _ => return None,
        };
        self.jump(from, otherwise, None, order)
    }

    fn jump(&mut self, from: usize, label: &str, mut guard: Option<Guard<'a>>, order: &Order) -> Option<()> {
        let to = *order.places.get(label)?;
        let mut moves = self.moves(from, to)?;
        // The copies happen all at once, so one must not spoil what another reads.
        let targets: Vec<Word> = moves.iter().map(|each| each.to).collect();
        let reads = moves.iter_mut().map(|each| &mut each.from).chain(guard.as_mut().map(|guard| &mut guard.register));
        for word in reads.filter(|word| targets.contains(word)) {
            *word = self.compute(FREE_COPY, &[*word]);
        }
        let prefix = match guard {
            Some(Guard { register, wanted }) => format!("@{}{register} ", if wanted { "" } else { "!" }),
            None => String::new(),
        };
        // Only round a loop can the lanes that stay behind still need the old values.
        let is_backward = order.ranks[to] <= order.ranks[from];
        for Move { to, from } in moves {
            self.emit(format_args!("{}{FREE_COPY} {to}, {from}", if is_backward { &prefix } else { "" }));
        }
        // The checks tell loops apart by where each starts, so two nested ones must not start at one instruction.
        let parts_two_loops = self.context.build == Build::Debug && order.loop_heads.contains(label);
        if guard.is_some() || parts_two_loops || !order.follows(from, label) {
            self.emit(format_args!("{prefix}bra $block{to}"));
        }
        Some(())
    }

    fn moves(&mut self, from: usize, to: usize) -> Option<Vec<Move<'a>>> {
        let blocks = &self.function.blocks;
        let mut moves = Vec::new();
        for instruction in &blocks[to].instructions {
            let Op::Phi { ty, incoming } = &instruction.op else { break };
            let edge = incoming.iter().find(|edge| edge.block == blocks[from].label)?;
            let words = self.words_of(&edge.value, ty)?;
            let words = self.operands(&words);
            let targets = self.values.get(instruction.result?)?;
            moves.extend(targets.iter().zip(words).map(|(&to, from)| Move { to, from }));
        }
        moves.retain(|each| each.to != each.from);
        Some(moves)
    }

    pub fn give_back(&mut self, value: Option<&'m Typed<'a>>) -> Option<()> {
        if let Some(value) = value {
            let words = self.words(value)?;
            for (index, word) in self.operands(&words).into_iter().enumerate() {
                self.emit(format_args!("st.param.b64 [$result{index}], {word}"));
            }
        }
        self.emit("ret");
        Some(())
    }
}
