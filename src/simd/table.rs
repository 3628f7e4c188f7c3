//! A table of up to 256 bytes, in the layouts that the instruction sets want.

use fearless_simd::u8x64;

use super::Vectors;

/// In place of a number of rows: read a table of up to 128 by three layers of exceptions.
pub(crate) const SPARSE: usize = 0;
/// The same for a longer table, by all the layers.
pub(crate) const SPARSE_LONG: usize = 17;

/// With many more layers than these, reading whole rows is as quick.
pub(super) const SHORT_LAYERS: usize = 3;
const LAYERS: usize = 5;

/// For each column of 16, an index and its byte.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layer {
    pub indexes: [u8; 16],
    pub bytes: [u8; 16],
}

#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code, reason = "some layouts are AVX2's"))]
pub(crate) struct ByteTable {
    pub(super) bytes: [u8; 256],
    /// Each 16-byte row XORed with the one two before it in its half of the table.
    pub(super) differences: [u8; 256],
    /// The bytes that differ from their index, if the table is sparse.
    pub(super) exceptions: [Layer; LAYERS],
    sparse_form: Option<usize>,
    length: usize,
}

impl ByteTable {
    pub fn new(values: impl IntoIterator<Item = u8>) -> Self {
        let mut bytes = [0; 256];
        let length = bytes.iter_mut().zip(values).map(|(byte, value)| *byte = value).count();
        let differences = std::array::from_fn(|index| {
            bytes[index] ^ if index % 128 < 32 { 0 } else { bytes[index - 32] }
        });
        // A place that no exception takes repeats the first row, which is always right.
        let indexes = std::array::from_fn(|index| index as u8);
        let mut exceptions = [Layer { indexes, bytes: bytes.as_chunks().0[0] }; LAYERS];
        let mut in_column = [0; 16];
        for index in (0..length).filter(|&index| usize::from(bytes[index]) != index) {
            let column = index % 16;
            if let Some(layer) = exceptions.get_mut(in_column[column]) {
                (layer.indexes[column], layer.bytes[column]) = (index as u8, bytes[index]);
            }
            in_column[column] += 1;
        }
        let sparse_form = match (length, in_column.into_iter().fold(0, usize::max)) {
            (..=128, ..=SHORT_LAYERS) => Some(SPARSE),
            (129.., ..=LAYERS) => Some(SPARSE_LONG),
            _ => None,
        };
        Self { bytes, differences, exceptions, sparse_form, length }
    }

    /// How to read it if nearly every byte is its own index, as most squares are where a token
    /// rests.
    pub fn sparse_form(&self) -> Option<usize> {
        self.sparse_form
    }

    /// For a table of any length, and quicker if it is short.
    #[inline(always)]
    pub fn look_up_in_any<S: Vectors>(&self, simd: S, index: u8x64<S>) -> u8x64<S> {
        match self.length {
            ..=16 => simd.look_up::<1>(self, index),
            17..=128 => simd.look_up::<8>(self, index),
            _ => simd.look_up::<16>(self, index),
        }
    }
}
