//! A table of up to 256 bytes, in the layouts that the instruction sets want.

use std::array::from_fn;

use super::spread;

/// The operations that AVX2 spends on a line, on a layer, and on rotating the lines.
const LINE_COST: usize = 3;
const LAYER_COST: usize = 4;
const ROTATION_COST: usize = 4;
const MOST_LAYERS: usize = 16 * LINE_COST / LAYER_COST;

#[derive(Clone, Debug)]
#[repr(C, align(64))]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code, reason = "some layouts are AVX2's"))]
pub(crate) struct ByteTable {
    pub(super) bytes: [u8; 256],
    /// The lines of 16 bytes that are in use.
    pub(super) lines: usize,
    pub(super) reading: Reading,
    pub(super) unrolled: u8,
    /// By line, what to add to an index to get its column.
    pub(super) shifts: [u8; 16],
    pub(super) layers: [Layer; MOST_LAYERS],
    /// Each line XORed with the one before it in its half of the table.
    pub(super) differences: [[u8; 16]; 16],
}

/// The quickest way for AVX2, which chooses among 16 bytes at a time. See [`spread`] for the words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reading {
    Lines,
    /// So many layers of exceptions, with no line rotated.
    Layers(u8),
    RotatedLayers(u8),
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
        let [straight, rotated] =
            [&[0; 16], &rotations[..]].map(|by| spread::layers(&exceptions, by));
        // A shuffle reads the top bit of an index as "none", so a long table must be rotated.
        let straight_cost = if length > 128 { usize::MAX } else { straight.len() * LAYER_COST };
        let rotated_cost = rotated.len() * LAYER_COST + ROTATION_COST;
        let (reading, layers) = if lines * LINE_COST <= straight_cost.min(rotated_cost) {
            (Reading::Lines, Vec::new())
        } else if straight_cost < rotated_cost || straight_cost <= 2 * LAYER_COST {
            (Reading::Layers(straight.len().max(2) as u8), straight)
        } else {
            (Reading::RotatedLayers(rotated.len().max(1) as u8), rotated)
        };
        // A place that no exception takes repeats the first line, which is never rotated.
        let layers = from_fn(|layer| {
            let indexes = from_fn(|i| layers.get(layer).and_then(|layer| layer[i]).unwrap_or(i));
            Layer { indexes: indexes.map(|i| i as u8), bytes: indexes.map(|i| bytes[i]) }
        });
        let shifts = from_fn(|line| rotations[line].wrapping_sub(16 * line) as u8);
        let unrolled = match reading {
            Reading::RotatedLayers(2) => 1,
            Reading::Layers(2) => 2,
            _ => 0,
        };
        Self { unrolled, bytes, lines, reading, shifts, layers, differences }
    }
}
