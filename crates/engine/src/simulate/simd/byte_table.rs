//! A table of up to 256 bytes, in the layouts that the instruction sets want.
//!
//! A table's *exceptions* are the entries that differ from their index. In a table of where tokens
//! rest they are few, so they fit registers even where the table does not.
//!
//! The indexes are cut into *lines* of 16. One instruction chooses among some *columns*, and an
//! index's column is its place in its line plus the line's rotation. Exceptions that share a
//! column go into different *layers*, each of which is read in turn.

use std::array::from_fn;

/// The operations that AVX2 spends on a line, on a layer, and on rotating the lines.
const LINE_COST: usize = 3;
const LAYER_COST: usize = 4;
const ROTATION_COST: usize = 4;
const MOST_LAYERS: usize = 16 * LINE_COST / LAYER_COST;

#[derive(Clone, Debug)]
#[repr(C, align(64))]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code, reason = "some layouts are AVX2's"))]
pub struct ByteTable {
    pub(super) bytes: [u8; 256],
    /// The lines of 16 bytes that are in use.
    pub(super) lines: usize,
    /// Whether AVX2, which chooses among 16 bytes at a time, is quicker to read the exceptions than
    /// every line.
    pub(super) is_sparse: bool,
    /// By line, what to add to an index to get its column.
    pub(super) shifts: [u8; 16],
    pub(super) layers: [Layer; MOST_LAYERS],
    pub(super) layers_needed: usize,
    /// For a short table whose entries differ from their indexes in the lowest bit alone: by column,
    /// a bit for each line where they do.
    pub(super) flips: Option<[u8; 16]>,
    /// Quicker forms for a short table, in two layers and in three.
    pub(super) small: [SmallForm; 2],
    /// Each line XORed with the one before it in its half of the table.
    pub(super) differences: [[u8; 16]; 16],
}

/// Layers whose columns take an instruction or two to work out. In the last of two layers, an
/// index's column is about three quarters of it, and in the last of three about a half. That parts
/// the indexes which share a column in the other layers, where it is the index itself.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code, reason = "it is AVX2's"))]
pub(super) struct SmallForm {
    /// Whether every exception has a place.
    pub fits: bool,
    pub layers: [Layer; 3],
    /// The number that an index is first averaged with.
    pub offset: [u8; 16],
}

/// For each column, an index and its byte.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code, reason = "it is AVX2's"))]
pub(super) struct Layer {
    pub indexes: [u8; 16],
    pub bytes: [u8; 16],
}

impl ByteTable {
    pub fn new(values: impl IntoIterator<Item = u8>) -> Self {
        let mut bytes = [0; 256];
        let length = bytes.iter_mut().zip(values).map(|(byte, value)| *byte = value).count();
        let difference = |i: usize| bytes[i] ^ if i % 128 < 16 { 0 } else { bytes[i - 16] };
        let differences = from_fn(|line| from_fn(|column| difference(16 * line + column)));
        let lines = length.div_ceil(16);

        let exceptions: Vec<usize> = (0..length).filter(|&i| usize::from(bytes[i]) != i).collect();
        let rotations = find_rotations(&exceptions, 16);
        let rotated = find_layers(&exceptions, &rotations);
        let average = |a: usize, b: usize| (a + b).div_ceil(2);
        let in_two = |by| find_matching(&exceptions, |i| [i, average(average(i, by), i)]);
        let in_three = |by| find_matching(&exceptions, |i| [i, i, average(i, by)]);
        // A place that no exception takes repeats the first line, which is never rotated.
        let layer = |exceptions: Option<&Vec<Option<usize>>>| {
            let indexes =
                from_fn(|column| exceptions.and_then(|all| all[column]).unwrap_or(column));
            Layer { indexes: indexes.map(|i| i as u8), bytes: indexes.map(|i| bytes[i]) }
        };
        let small = |matching: &dyn Fn(usize) -> Option<Vec<Vec<Option<usize>>>>| {
            let found =
                (0..4).filter(|_| lines <= 8).find_map(|by| Some((matching(by)?, by as u8)));
            let (fits, (places, by)) = (found.is_some(), found.unwrap_or_default());
            SmallForm { fits, layers: from_fn(|place| layer(places.get(place))), offset: [by; 16] }
        };
        let only_flips = lines <= 8 && exceptions.iter().all(|&i| usize::from(bytes[i]) == i ^ 1);
        let flips =
            |column| exceptions.iter().filter(|&i| i % 16 == column).map(|i| 1 << (i / 16)).sum();
        Self {
            bytes,
            flips: only_flips.then(|| from_fn(flips)),
            lines,
            is_sparse: rotated.len() * LAYER_COST + ROTATION_COST < lines * LINE_COST,
            shifts: from_fn(|line| rotations[line].wrapping_sub(16 * line) as u8),
            layers: from_fn(|place| layer(rotated.get(place))),
            layers_needed: rotated.len(),
            small: [small(&in_two), small(&in_three)],
            differences,
        }
    }
}

/// By line, modulo the columns, a rotation. Each is moved to where the columns are emptiest, but
/// that of the first line stays 0.
pub(super) fn find_rotations(exceptions: &[usize], columns: usize) -> Vec<usize> {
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
pub(super) fn find_layers(exceptions: &[usize], rotations: &[usize]) -> Vec<Vec<Option<usize>>> {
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
fn find_matching<const LAYERS: usize>(
    exceptions: &[usize],
    columns: impl Fn(usize) -> [usize; LAYERS],
) -> Option<Vec<Vec<Option<usize>>>> {
    /// Moves others to their other places to make room, if need be.
    fn place<const LAYERS: usize>(
        index: usize,
        places_of: &dyn Fn(usize) -> [usize; LAYERS],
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
    let places_of = |index| -> [usize; LAYERS] {
        let columns = columns(index);
        from_fn(|layer| 16 * layer + columns[layer] % 16)
    };
    let mut taken = vec![None; 16 * LAYERS];
    let all_fit = exceptions.iter().all(|&index| place(index, &places_of, &mut taken, &mut 0));
    all_fit.then(|| taken.chunks(16).map(Vec::from).collect())
}
