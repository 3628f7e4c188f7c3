//! A first row of bare numbers, which may count the jumps or give the board's sides.

use crate::board::{Jump, Square};
use crate::input::draft::Draft;

pub(super) struct Opening {
    pub at: usize,
    /// A size before the counts, as in `100 2 3`. Without it, the row is in the draft as a jump.
    pub size: Option<Square>,
    pub numbers: [Square; 2],
    /// Whether every later row names its own kind.
    pub others_have_kinds: bool,
}

impl Opening {
    pub fn settle(self, draft: &mut Draft) {
        let Self { at, numbers: [first, second], .. } = self;
        let below = draft.jumps().get(usize::from(self.size.is_none())..).unwrap_or_default();
        let adds_up =
            !below.is_empty() && below.len() as u64 == u64::from(first) + u64::from(second);
        let highest = below.iter().map(|jump| jump.from.max(jump.to)).max();
        let fits = highest.is_some_and(|highest| highest <= first.saturating_mul(second));
        let has_both_kinds = below.windows(2).any(|two| two[0].is_ladder() != two[1].is_ladder());
        let may_be_sides = fits && !draft.has_size();
        let stands_apart = first == second || (self.others_have_kinds && has_both_kinds);

        if adds_up && self.is_borne_out(below) {
            match self.size {
                Some(size) => draft.set_size(at, &size.to_string()),
                None => draft.remove_first_jump(),
            }
            let mend = "if they are a jump, add a header such as from,to";
            draft.warn(at, format!("{first} and {second} are read as counts of the jumps; {mend}"));
        } else if self.size.is_some() {
            draft.fault(at, super::remarks::too_many_numbers(3, ""));
        } else if may_be_sides && stands_apart {
            draft.remove_first_jump();
            let message = format!(
                "this row is unlike the jumps below; if it gives the rows and columns, write \
                 `size {first}x{second}`, with squares numbered from 1, and if it is a jump, write \
                 it like the others"
            );
            draft.fault(at, message);
        } else if adds_up || (may_be_sides && self.others_have_kinds) {
            let mend = "if they are counts or sides, remove the row";
            draft.warn(at, format!("{first} and {second} are read as a jump; {mend}"));
        }
    }

    /// Whether the jumps are so many of one kind, and then so many of the other.
    fn is_borne_out(&self, jumps: &[Jump]) -> bool {
        let ladders = |jumps: &[Jump]| jumps.iter().filter(|jump| jump.is_ladder()).count();
        let (above, below) = jumps.split_at(self.numbers[0] as usize);
        let counted = (ladders(above), ladders(below));
        counted == (above.len(), 0)
            || counted == (0, below.len())
            || (self.others_have_kinds && [above.len(), below.len()].contains(&ladders(jumps)))
    }
}
