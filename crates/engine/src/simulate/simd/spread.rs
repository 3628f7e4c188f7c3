//! Finds places for the *exceptions* of a table, the entries that differ from their index. In a
//! table of where tokens rest they are few, so they fit registers even where the table does not.
//!
//! The indexes are cut into *lines* of 16. One instruction chooses among some *columns*, and an
//! index's column is its place in its line plus the line's rotation. Exceptions that share a
//! column go into different *layers*, each of which is read in turn.

/// By line, modulo the columns, a rotation. Each is moved to where the columns are emptiest, but
/// that of the first line stays 0.
pub(super) fn rotations(exceptions: &[usize], columns: usize) -> Vec<usize> {
    let (mut lines, mut in_column) = (vec![Vec::new(); columns], vec![0_u32; columns]);
    exceptions.iter().for_each(|index| lines[index / 16 % columns].push(index % 16));
    exceptions.iter().for_each(|index| in_column[index % 16] += 1);
    let mut rotations = vec![0; columns];
    let mut order: Vec<usize> = (1..columns).filter(|&line| !lines[line].is_empty()).collect();
    order.sort_by_key(|&line| !lines[line].len());
    for &line in order.iter().cycle().take(3 * order.len()) {
        let taken = |by: usize| lines[line].iter().map(move |place| (place + by) & (columns - 1));
        taken(rotations[line]).for_each(|column| in_column[column] -= 1);
        let crowding = |&by: &usize| taken(by).map(|column| in_column[column].pow(3)).sum::<u32>();
        rotations[line] = (0..columns).min_by_key(crowding).unwrap_or(0);
        taken(rotations[line]).for_each(|column| in_column[column] += 1);
    }
    rotations
}

/// Layer by layer, the exception in each column. There are as many columns as rotations.
pub(super) fn layers(exceptions: &[usize], rotations: &[usize]) -> Vec<Vec<Option<usize>>> {
    let columns = rotations.len();
    let (mut layers, mut in_column) = (Vec::new(), vec![0; columns]);
    for &index in exceptions {
        let column = (index % 16 + rotations[index / 16 % columns]) % columns;
        layers.resize_with(layers.len().max(in_column[column] + 1), || vec![None; columns]);
        layers[in_column[column]][column] = Some(index);
        in_column[column] += 1;
    }
    layers
}

/// Another way, for a table of up to 128 entries. Each layer has a rule for an index's column, and
/// an exception may take its place in any one layer. Gives the exception in each place, if all fit.
pub(super) fn matching<const LAYERS: usize>(
    exceptions: &[usize],
    columns: impl Fn(usize) -> [usize; LAYERS],
) -> Option<Vec<Vec<Option<usize>>>> {
    /// Moves others to their other places to make room, if need be.
    fn place(
        index: usize,
        places_of: &dyn Fn(usize) -> Vec<usize>,
        taken: &mut [Option<usize>],
        tried: &mut u64,
    ) -> bool {
        places_of(index).into_iter().any(|at| {
            let is_new = std::mem::replace(tried, *tried | 1 << at) >> at & 1 == 0;
            let is_free =
                is_new && taken[at].is_none_or(|other| place(other, places_of, taken, tried));
            if is_free {
                taken[at] = Some(index);
            }
            is_free
        })
    }
    let places_of =
        |index| (0..).zip(columns(index)).map(|(layer, column)| 16 * layer + column % 16).collect();
    let mut taken = vec![None; 16 * LAYERS];
    let all_fit = exceptions.iter().all(|&index| place(index, &places_of, &mut taken, &mut 0));
    all_fit.then(|| taken.chunks(16).map(Vec::from).collect())
}
