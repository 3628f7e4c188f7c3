//! A table of 16-bit words. It is too long for registers, but its exceptions may fit: see
//! [`spread`].

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x32};

use super::{Block, InstructionSet, spread};

/// The number of a line must fit a byte.
const MOST_ENTRIES: usize = 16 * 256;

/// A byte for each of an instruction set's columns.
pub(super) type Columns = [Block; 2];

pub struct WordTable {
    pub(super) words: Box<[u16; 65_536]>,
    /// None if it is quicker to fetch each lane's word.
    pub(super) exceptions: Option<Exceptions>,
}

pub(super) struct Exceptions {
    rotations: Columns,
    /// At least one.
    layers: Vec<Layer>,
}

/// For each column: the line of its exception, and the two bytes of the word XORed with its index.
#[derive(Clone, Copy, Zeroable)]
struct Layer {
    lines: Columns,
    changes: [Columns; 2],
}

impl WordTable {
    pub fn new<S: InstructionSet>(values: &[u32]) -> Self {
        let mut words: Box<[u16; 65_536]> = bytemuck::zeroed_box();
        words.iter_mut().zip(values).for_each(|(word, &value)| *word = value as u16);
        let exceptions = Exceptions::new(&words[..values.len()], S::COLUMNS, S::MOST_LAYERS);
        Self { words, exceptions }
    }
}

impl Exceptions {
    fn new(words: &[u16], columns: usize, most_layers: usize) -> Option<Self> {
        if words.len() > MOST_ENTRIES || most_layers == 0 {
            return None;
        }
        let indexes: Vec<usize> =
            (0..words.len()).filter(|&i| usize::from(words[i]) != i).collect();
        let rotations = spread::rotations(&indexes, columns);
        let set = |row: &mut Columns, column: usize, byte| row[column / 64].0[column % 64] = byte;
        // A place that no exception takes repeats the layer before it.
        let mut layer = Layer::zeroed();
        let mut table = Self { rotations: Columns::zeroed(), layers: Vec::new() };
        for exceptions in spread::layers(&indexes, &rotations) {
            for (column, index) in (0..).zip(exceptions).filter_map(|(c, index)| Some((c, index?)))
            {
                let [first, second] = (words[index] ^ index as u16).to_ne_bytes();
                set(&mut layer.lines, column, (index / 16) as u8);
                set(&mut layer.changes[0], column, first);
                set(&mut layer.changes[1], column, second);
            }
            table.layers.push(layer);
        }
        table.layers.resize(table.layers.len().max(1), layer);
        (0..).zip(rotations).for_each(|(line, by)| set(&mut table.rotations, line, by as u8));
        (table.layers.len() <= most_layers).then_some(table)
    }

    #[inline(always)]
    pub fn look_up<S: InstructionSet>(&self, [a, b]: [u16x32<S>; 2]) -> [u16x32<S>; 2] {
        let simd = a.simd;
        let line = simd.pack(a >> 4, b >> 4);
        let rotation = simd.choose(&self.rotations, line & (S::COLUMNS - 1) as u8);
        let column = simd.pack(a & 15, b & 15) + rotation;
        let (mut first, mut second) = (u8x64::splat(simd, 0), u8x64::splat(simd, 0));
        for layer in &self.layers {
            let is_listed = simd.choose(&layer.lines, column).simd_eq(line);
            first = is_listed.select(simd.choose(&layer.changes[0], column), first);
            second = is_listed.select(simd.choose(&layer.changes[1], column), second);
        }
        let [change_a, change_b] = simd.unpack(first, second);
        [a ^ change_a, b ^ change_b]
    }
}
