//! What happens when a jump ends where another starts.

use super::{Jump, Square};

/// The policy for a jump that ends where another starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Chains {
    /// Keep jumping until a square has no jump. A cycle is refused.
    #[default]
    Follow,
    /// Take one jump and rest there.
    Once,
    /// Refuse the board.
    Refuse,
}

pub(super) struct Resolved {
    pub rest: Vec<Square>,
    /// The squares of each cycle, in the order that a token would visit them.
    pub cycles: Vec<Vec<Square>>,
}

/// Follows each jump once, so that a long chain costs no more than its length.
pub(super) fn resolve(size: Square, jumps: &[Jump], chains: Chains) -> Resolved {
    #[derive(Clone, Copy, PartialEq)]
    enum Visit {
        Waiting,
        OnPath,
        Done,
    }

    let mut rest: Vec<Square> = (0..=size).collect();
    let mut visits = vec![Visit::Done; rest.len()];
    for jump in jumps {
        rest[jump.from as usize] = jump.to;
        if chains == Chains::Follow {
            visits[jump.from as usize] = Visit::Waiting;
        }
    }
    let mut cycles = Vec::new();
    let mut path = Vec::new();
    for jump in jumps {
        let mut square = jump.from;
        while visits[square as usize] == Visit::Waiting {
            visits[square as usize] = Visit::OnPath;
            path.push(square);
            square = rest[square as usize];
        }
        if visits[square as usize] == Visit::OnPath {
            cycles.push(path.iter().copied().skip_while(|&s| s != square).collect());
        }
        let end = rest[square as usize];
        for square in path.drain(..) {
            rest[square as usize] = end;
            visits[square as usize] = Visit::Done;
        }
    }
    Resolved { rest, cycles }
}

impl super::Board {
    /// How often each jump is taken, given the landings on each square from 0. Chains that are
    /// followed must have no cycle.
    pub fn jump_uses<T>(&self, mut arrivals: Vec<T>, follow: bool) -> Vec<T>
    where
        T: Copy + std::ops::AddAssign,
    {
        if follow && self.has_chains() {
            // A jump passes its uses on once every jump that feeds it has.
            let mut feeders = vec![0_u32; arrivals.len()];
            self.jumps().iter().for_each(|jump| feeders[jump.to as usize] += 1);
            let mut ready = self.jumps().to_vec();
            ready.retain(|jump| feeders[jump.from as usize] == 0);
            while let Some(jump) = ready.pop() {
                let uses = arrivals[jump.from as usize];
                arrivals[jump.to as usize] += uses;
                feeders[jump.to as usize] -= 1;
                ready.extend(self.jump_from(jump.to).filter(|_| feeders[jump.to as usize] == 0));
            }
        }
        self.jumps().iter().map(|jump| arrivals[jump.from as usize]).collect()
    }
}
