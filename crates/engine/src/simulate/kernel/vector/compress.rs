//! Lists a set of lanes with no loop over its bits, which would mispredict its end. Where
//! `compress` is not one instruction, a table for eight lanes at a time is several times quicker.

use fearless_simd::prelude::*;
use fearless_simd::{mask16x32, u8x16, u8x64, u16x8, u16x32};

use crate::simulate::kernel::short_games::{List, ROOM};
use crate::simulate::simd::{InstructionSet, set_bits};

/// By set of eight lanes, the bytes of its members' words, in order.
static GATHERING: [[u8; 16]; 256] = {
    let (mut table, mut entry) = ([[0; 16]; 256], 0_usize);
    while entry < 256 * 8 {
        let (set, lane) = (entry / 8, entry % 8);
        // A lane that is no member is overwritten by the next that is.
        let rank = (set % (1 << lane)).count_ones() as usize;
        (table[set][2 * rank], table[set][2 * rank + 1]) = (2 * lane as u8, 2 * lane as u8 + 1);
        entry += 1;
    }
    table
};

/// For each of these lanes, writes a word of its two bytes to the list from place `next`. It spoils
/// up to 32 places after them.
#[inline(always)]
pub(super) fn list<S: InstructionSet>(
    simd: S,
    [low, high]: [&[u8; 64]; 2],
    lanes: u64,
    list: &mut List,
    mut next: usize,
) {
    if S::IS_PLAIN || cfg!(target_endian = "big") {
        for (word, lane) in list[next..].iter_mut().zip(set_bits([lanes])) {
            *word = u16::from_le_bytes([low[lane], high[lane]]);
        }
        return;
    }
    let (first, second) = u8x64::load_array_ref(simd, low).interleave(*high);
    let words: [u16; 64] = bytemuck::cast([*first, *second]);
    if S::PERMUTES {
        for (half, words) in words.as_chunks::<32>().0.iter().enumerate() {
            let set = (lanes >> (32 * half)) as u32;
            let members = u16x32::load_array_ref(simd, words)
                .compress(mask16x32::from_bitmask(simd, set.into()));
            members.store_slice(&mut list[next % ROOM..][..32]);
            next += set.count_ones() as usize;
        }
        return;
    }
    for (words, set) in words.as_chunks::<8>().0.iter().zip(lanes.to_le_bytes()) {
        let bytes: u8x16<S> = u16x8::load_array_ref(simd, words).bitcast();
        let members = bytes.swizzle_dyn(u8x16::load_array_ref(simd, &GATHERING[usize::from(set)]));
        members.bitcast::<u16x8<S>>().store_slice(&mut list[next % ROOM..][..8]);
        next += set.count_ones() as usize;
    }
}
