//! The rows of a table that has no header. What its first row means, and whether a row of many
//! numbers holds pairs, shows only in all of them together.

use ladders_engine::board::{Jump, Square};

use super::plain_row::PlainRow;
use super::remarks::too_many_numbers;
use super::rows::Row;
use crate::draft::Draft;
use crate::words::{self, Kind};

#[derive(Default)]
pub(super) struct Headerless {
    pub first_row: Option<FirstRow>,
    /// The column of boards' names, under a row of names that are not a jump's.
    pub board_column: Option<usize>,
    /// The column and labelling of the first jump, which labelled rows must agree with.
    pub layout: Option<(Option<usize>, bool)>,
    /// How many rows have no kind of their own.
    rows_without_kind: usize,
    /// How many pairs each row has that is under no heading either.
    widths: Vec<usize>,
    /// The place and the width of the first of those whose pairs only their order shows.
    first_flat_list: Option<(usize, usize)>,
}

/// A first row of bare numbers, which may count the jumps or give the board's sides.
pub(super) struct FirstRow {
    pub at: usize,
    /// A size before the counts, as in `100 2 3`. Without it, the row is in the draft as a jump.
    pub size: Option<Square>,
    numbers: [Square; 2],
}

impl FirstRow {
    pub fn new(row: &Row) -> Option<Self> {
        let numbers =
            row.tokens.iter().map(|token| words::number(token.text).filter(|_| !token.linked));
        let (size, numbers) = match numbers.collect::<Option<Vec<_>>>()?[..] {
            [first, second] => (None, [first, second]),
            [size, first, second] if size > first.max(second) => (Some(size), [first, second]),
            _ => return None,
        };
        Some(Self { at: row.at, size, numbers })
    }

    fn resolve(self, others_have_kinds: bool, draft: &mut Draft) {
        let Self { at, numbers: [first, second], .. } = self;
        let below = draft.jumps().get(usize::from(self.size.is_none())..).unwrap_or_default();
        let adds_up =
            !below.is_empty() && below.len() as u64 == u64::from(first) + u64::from(second);
        let highest = below.iter().map(|jump| jump.from.max(jump.to)).max();
        let fits = highest.is_some_and(|highest| highest <= first.saturating_mul(second));
        let has_both_kinds = below.windows(2).any(|two| two[0].is_ladder() != two[1].is_ladder());
        let may_be_sides = fits && !draft.has_size();
        let stands_apart = first == second || (others_have_kinds && has_both_kinds);

        if adds_up && is_split_by_kind(below, first as usize, others_have_kinds) {
            match self.size {
                Some(size) => draft.set_size(at, &size.to_string()),
                None => draft.remove_first_jump(),
            }
            let advice = "if they are a jump, add a header such as from,to";
            draft.warn(
                at,
                format!("{first} and {second} are read as counts of the jumps; {advice}"),
            );
        } else if self.size.is_some() {
            draft.fault(at, too_many_numbers(3, ""));
        } else if may_be_sides && stands_apart {
            draft.remove_first_jump();
            let message = format!(
                "this row is unlike the jumps below; if it gives the rows and columns, write \
                 `size {first}x{second}`, with squares numbered from 1, and if it is a jump, write \
                 it like the others"
            );
            draft.fault(at, message);
        } else if adds_up || (may_be_sides && others_have_kinds) {
            let advice = "if they are counts or sides, remove the row";
            draft.warn(at, format!("{first} and {second} are read as a jump; {advice}"));
        }
    }
}

/// Whether `count` jumps are of one kind and the rest of the other; in order, unless each is named.
fn is_split_by_kind(jumps: &[Jump], count: usize, are_named: bool) -> bool {
    let ladders = |jumps: &[Jump]| jumps.iter().filter(|jump| jump.is_ladder()).count();
    let (above, below) = jumps.split_at(count);
    [(above.len(), 0), (0, below.len())].contains(&(ladders(above), ladders(below)))
        || (are_named && [above.len(), below.len()].contains(&ladders(jumps)))
}

impl Headerless {
    /// Adds the row's jumps and counts them.
    pub fn read(
        &mut self,
        row: &Row,
        plain: &PlainRow,
        section: Option<Kind>,
        draft: &mut Draft,
    ) -> usize {
        let (column, has_labels) = *self.layout.get_or_insert((plain.column, plain.has_labels));
        if (has_labels || plain.has_labels) && column != plain.column {
            let message = "the numbers are not in the same columns as in the first row with two; \
                           add a header such as from,to, and start any title with #";
            draft.fault(row.at, message);
            return 1;
        }
        if plain.has_labels {
            let message = "with no header, the two numbers of a row are its jump, and its text is \
                           passed over";
            let numeric = row.cells.iter().filter(|cell| words::holds_number(cell));
            draft.note_or_warn(row.at, numeric.count() > 2, message);
        }
        if plain.pairs.iter().any(|(.., kind)| kind.is_none()) {
            self.rows_without_kind += 1;
            if section.is_none() {
                self.widths.push(plain.pairs.len());
                self.first_flat_list = self
                    .first_flat_list
                    .or(plain.is_flat_list.then_some((row.at, plain.pairs.len())));
            }
        }
        if plain.is_flat_list {
            draft.warn(row.at, "the numbers of a row are read in pairs, each a start and its end");
        }
        let name =
            self.board_column.map(|column| row.cells.get(column).copied().unwrap_or_default());
        let board = draft.board_of(row.at, name.map(|name| ("board", name)).into_iter());
        board.add_all(row.at, &plain.pairs, section);
        plain.pairs.len()
    }

    pub fn resolve(self, draft: &mut Draft) {
        if let Some((at, pairs)) =
            self.first_flat_list.filter(|_| self.may_be_columns(draft.jumps()))
        {
            draft.abort(at, too_many_numbers(2 * pairs, ""));
        }
        if let Some(row) = self.first_row {
            let others_have_kinds = self.rows_without_kind <= usize::from(row.size.is_none());
            row.resolve(others_have_kinds, draft);
        }
    }

    /// Whether rows of several pairs could as well be columns such as `id,from,to,cost`.
    fn may_be_columns(&self, jumps: &[Jump]) -> bool {
        let [first, _, ..] = self.widths[..] else { return false };
        let by_kind = jumps.chunk_by(|a, b| a.is_ladder() == b.is_ladder()).map(<[Jump]>::len);
        let is_row_a_kind =
            self.widths.len() == 2 && by_kind.eq([first, jumps.len().saturating_sub(first)]);
        !is_row_a_kind && (first == 1 || self.widths.iter().all(|&width| width == first))
    }
}
