//! A seed keeps its numbers for good. These values are the definition of stream version 1: if one
//! changes, mend the code, not the value.

use ladders_engine::simulate::{PlayGrid, STREAM_VERSION, replay};
use ladders_engine::{Board, Simulation};

use super::kernels::kernels;
use crate::support::{board, scenario};

/// The squares of a bare board or 0 for classic, the rules, the games, and then their summed turns
/// and the number of the longest. Together they cover each way to make dice and to shape a batch.
const PINNED: [(u32, &str, u64, u128, u64); 18] = [
    (0, "", 70_000, 3_639_531, 24_090),
    (0, "--players 1 --end finish", 70_000, 2_504_252, 68_494),
    (0, "--players 7 --end bounce --start 1", 5_000, 571_622, 3_357),
    (0, "--players 64 --chains once", 1_000, 573_212, 86),
    (0, "--positions 0:30:5 --max-rolls 50", 5_000, 79_433, 45),
    (0, "--again 6 --again-limit 3 --again-penalty home", 5_000, 224_906, 4_982),
    (0, "--players 4 --capture yes --enter 1or6 --enter-move one", 5_000, 453_273, 790),
    (0, "--dice 2d6 --again doubles --again-on-stay no", 5_000, 135_417, 4_979),
    (0, "--dice d2", 5_000, 391_129, 949),
    (0, "--dice d4", 5_000, 339_716, 4_928),
    (0, "--dice d20", 5_000, 165_271, 4_544),
    (0, "--dice d255 --end finish", 5_000, 7_842, 3_454),
    (0, "--dice faces:0:1:1:2:3:5:8", 5_000, 300_446, 4_186),
    (0, "--dice weights:1:1:1:1:1:1.001", 70_000, 3_636_807, 24_130),
    (2, "--players 1", 5_000, 29_732, 3_874),
    (10_000, "--dice 3d300 --end finish", 5_000, 214_915, 405),
    (10_000, "--players 1", 33_000, 94_448_308, 14_407),
    (70_000, "--players 1 --dice d10000 --end bounce --max-rolls 2000", 1_000, 180_103, 766),
];

#[test]
fn a_seed_keeps_its_numbers_on_every_kernel() {
    assert_eq!(STREAM_VERSION, 1);
    for (size, flags, games, turns, longest) in PINNED {
        let scenario = scenario(if size == 0 { Board::classic() } else { board(size, &[]) }, flags);
        for kernel in kernels() {
            let tally = Simulation::new(games).seed(2026).kernel(kernel).run(&scenario).unwrap();
            let found = (tally.turns.sum, tally.longest.unwrap().game);
            assert_eq!(found, (turns, longest), "{flags} on {kernel}");
        }
    }
}

#[test]
fn a_far_game_keeps_its_rolls() {
    let rolls = replay(&scenario(Board::classic(), ""), 1, 1_000_000_000_000).unwrap();
    let totals: Vec<u32> = rolls.iter().map(|roll| roll.total).take(12).collect();
    assert_eq!(totals, [6, 2, 2, 1, 5, 5, 5, 1, 4, 2, 6, 1]);
}
