//! A number alone on a line, whose meaning depends on what follows it.

use crate::draft::Draft;

pub(super) struct Count {
    pub at: usize,
    pub number: usize,
    /// The column that it stands in.
    pub column: usize,
    pub may_be_size: bool,
    /// The jumps since, sound or not, and the rows that hold none.
    pub jumps: usize,
    pub text_rows: usize,
}

impl Count {
    /// `starts` is the column where jumps start. A number to the right of it is half a jump.
    pub fn resolve(self, starts: Option<usize>, draft: &mut Draft) {
        let Self { at, number, jumps, .. } = self;
        if starts.is_some_and(|starts| self.column > starts) {
            draft.jump(at, "", &number.to_string(), None);
        } else if jumps == number {
            draft.lists_jumps = true;
            draft.note(at, format!("{number} is read as the count of the jumps that follow"));
        } else if self.may_be_size && number == 1 && jumps == 0 {
            draft.note(at, "1 is read as the count of the boards that follow");
        } else if self.may_be_size {
            draft.lists_jumps |= self.text_rows == 0;
            let why = format!("as the count of the jumps that follow is {jumps}");
            draft.note(at, format!("{number} is read as the size, {why}"));
            draft.set_size(at, &number.to_string());
        } else if jumps == 0 && self.text_rows == number {
            draft.note(at, format!("{number} is read as the count of the names that follow"));
        } else {
            let message = format!(
                "the jump from {number} has no end, or this count should be {jumps}; mend it or \
                 remove it"
            );
            draft.fault(at, message);
        }
    }
}
