//! A table of up to 256 bytes, in the layouts that the instruction sets want.

use std::array::from_fn;

use super::spread;

/// The operations that AVX2 spends on a line, on a layer, and on rotating the lines.
const LINE_COST: usize = 3;
const LAYER_COST: usize = 4;
const ROTATION_COST: usize = 4;
const MOST_LAYERS: usize = 16 * LINE_COST / LAYER_COST;
pub(super) const STRAIGHT_LAYERS: usize = 3;

#[derive(Clone, Debug)]
#[repr(C, align(64))]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code, reason = "some layouts are AVX2's"))]
pub(crate) struct ByteTable {
    pub(super) bytes: [u8; 256],
    /// The lines of 16 bytes that are in use.
    pub(super) lines: usize,
    /// Whether AVX2, which chooses among 16 bytes at a time, is quicker to read the exceptions than
    /// every line. See [`spread`] for the words.
    pub(super) is_sparse: bool,
    /// By line, what to add to an index to get its column.
    pub(super) shifts: [u8; 16],
    pub(super) layers: [Layer; MOST_LAYERS],
    pub(super) layers_needed: usize,
    /// The first layers if no line is rotated, which is quicker, and how many that takes.
    pub(super) straight: [Layer; STRAIGHT_LAYERS],
    pub(super) straight_needed: usize,
    /// Each line XORed with the one before it in its half of the table.
    pub(super) differences: [[u8; 16]; 16],
}

/// For each column, an index and its byte.
#[derive(Clone, Copy, Debug)]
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
        let rotations = spread::rotations(&exceptions, 16);
        let rotated = spread::layers(&exceptions, &rotations);
        let straight = spread::layers(&exceptions, &[0; 16]);
        // A place that no exception takes repeats the first line, which is never rotated.
        let layer = |exceptions: Option<&Vec<Option<usize>>>| {
            let indexes =
                from_fn(|column| exceptions.and_then(|all| all[column]).unwrap_or(column));
            Layer { indexes: indexes.map(|i| i as u8), bytes: indexes.map(|i| bytes[i]) }
        };
        Self {
            bytes,
            lines,
            is_sparse: rotated.len() * LAYER_COST + ROTATION_COST < lines * LINE_COST,
            shifts: from_fn(|line| rotations[line].wrapping_sub(16 * line) as u8),
            layers: from_fn(|place| layer(rotated.get(place))),
            layers_needed: rotated.len(),
            straight: from_fn(|place| layer(straight.get(place))),
            straight_needed: straight.len(),
            differences,
        }
    }
}
