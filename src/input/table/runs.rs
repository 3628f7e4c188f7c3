//! Rows of several pairs with nothing to part them, such as `58 22 73 9`.

use super::remarks::too_many_numbers;
use crate::board::Jump;
use crate::input::draft::Draft;

/// The shape of the rows that name no kind, which tells pairs from columns such as `id,from,to,cost`.
#[derive(Default)]
pub(super) struct Runs {
    /// The place of the first row of several pairs, and how many it has.
    first_run: Option<(usize, usize)>,
    rows: usize,
    first_width: usize,
    is_ragged: bool,
}

impl Runs {
    pub fn add(&mut self, at: usize, pairs: usize, is_run: bool) {
        if self.rows == 0 {
            self.first_width = pairs;
        }
        self.rows += 1;
        self.is_ragged |= pairs != self.first_width;
        self.first_run = self.first_run.or(is_run.then_some((at, pairs)));
    }

    pub fn settle(&self, draft: &mut Draft) {
        let Some((at, pairs)) = self.first_run else { return };
        let by_kind = draft.jumps().chunk_by(|a, b| a.is_ladder() == b.is_ladder());
        let widths: Vec<_> = by_kind.take(3).map(<[Jump]>::len).collect();
        let is_row_a_kind = self.rows == 2 && widths.len() == 2 && widths[0] == self.first_width;
        if !(self.rows == 1 || is_row_a_kind || (self.is_ragged && self.first_width > 1)) {
            draft.refuse(at, too_many_numbers(2 * pairs, ""));
        }
    }
}
