//! Boards, dice and rules that are refused, and rules that are reset.

use ladders_engine::board::Problem;
use ladders_engine::{Board, DiceError, DiceSet, Roll, Rule, Rules, Setup, SetupError};
use ladders_engine::{Position, Scenario};

use crate::support::{board, scenario};

fn setup(board: Board, flags: &str) -> Result<Setup, SetupError> {
    Setup::new(board, flags.parse().unwrap())
}

/// Where the first roll of a game takes its token.
fn first_move(scenario: &Scenario, total: u32) -> u32 {
    Position::new(scenario).apply(scenario, total).unwrap().to
}

#[test]
fn every_invalid_board_is_refused_with_its_jump_named() {
    type Pairs = &'static [(u32, u32)];
    let cases: [(u32, Pairs, &str); 8] = [
        (1, &[], "2 to 1000000 squares, not 1"),
        (1_000_001, &[], "not 1000001"),
        (10, &[(0, 5)], "from 0 to 5 starts on square 0"),
        (10, &[(11, 5)], "11 is past square 10"),
        (10, &[(5, u32::MAX)], "4294967295 is past square 10"),
        (10, &[(10, 5)], "no jump may start on the last square; remove the jump from 10 to 5"),
        (10, &[(5, 5)], "from 5 ends where it starts"),
        (10, &[(5, 2), (5, 7)], "two jumps start on 5, to 2 and to 7"),
    ];
    for (size, jumps, words) in cases {
        let message = Board::new(size, jumps.iter().copied()).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    assert!(Board::new(10, [(2, 10), (3, 10)]).is_ok());
}

#[test]
fn all_problems_are_listed_up_to_twenty() {
    let error = Board::new(100, (1..=25).map(|square| (square, square))).unwrap_err();
    assert!(error.problems().iter().map(Problem::index).eq((0..20).map(Some)));
    assert_eq!(error.unlisted(), 5);
}

#[test]
fn each_chain_policy_does_what_it_says() {
    let chain = board(30, &[(2, 10), (10, 20)]);
    assert_eq!(first_move(&scenario(chain.clone(), "--chains follow"), 2), 20);
    assert_eq!(first_move(&scenario(chain.clone(), "--chains once"), 2), 10);
    let refusal = setup(chain, "--chains refuse").unwrap_err().to_string();
    assert!(refusal.contains("from 2 ends on 10, where another starts"), "{refusal}");

    let cycle = board(30, &[(3, 5), (5, 20), (20, 12), (12, 5)]);
    let refusal = setup(cycle.clone(), "").unwrap_err().to_string();
    assert!(refusal.contains("from 5 and 20 and 12 form a cycle"), "{refusal}");
    assert_eq!(first_move(&scenario(cycle, "--chains once"), 5), 20);
}

#[test]
fn a_chain_of_half_a_million_jumps_is_followed_to_its_end() {
    let board = Board::new(1_000_000, (1..=500_000).map(|from| (from, from + 1))).unwrap();
    assert_eq!(first_move(&scenario(board, ""), 1), 500_001);
}

#[test]
fn dice_are_read_exactly_or_refused() {
    let dice = |text: &str| text.parse::<DiceSet>();
    assert_eq!(dice("weights:1:1:1:1:1:2.5"), dice("weights:2:2:2:2:2:5"));
    assert_eq!(dice("weights:0.1:0:0.3"), dice("faces:3:1:3:3"));
    assert_eq!(dice("1D6").unwrap().to_string(), "d6");
    for (text, error) in [
        ("6", DiceError::Syntax),
        ("d", DiceError::Syntax),
        ("faces:1:-2", DiceError::Syntax),
        ("weights:1:NaN", DiceError::Syntax),
        ("d0", DiceError::NoFaces),
        ("weights:0:0", DiceError::NoFaces),
        ("0d6", DiceError::Count),
        ("21d6", DiceError::Count),
        ("2d5001", DiceError::TotalTooHigh),
        ("d99999999999", DiceError::TotalTooHigh),
        ("weights:1:1e-30", DiceError::WeightsTooFine),
    ] {
        assert_eq!(dice(text), Err(error), "{text}");
    }
}

#[test]
fn three_coins_have_the_chances_of_the_binomial() {
    let chances = "3d2".parse::<DiceSet>().unwrap().chances();
    let rolls = [&[1, 1, 1], &[1, 1, 2], &[1, 2, 2], &[2, 2, 2]].map(|dice| Roll::of(dice));
    assert!(chances.into_iter().eq(rolls.into_iter().zip([0.125, 0.375, 0.375, 0.125])));
}

#[test]
fn a_combination_that_cannot_be_names_its_flag() {
    for (flags, start) in [
        ("--again doubles", "--again doubles:"),
        ("--again 6 --again-penalty home", "--again-penalty home:"),
        ("--enter 6 --start 1", "--enter 6:"),
        ("--positions 0:100", "--positions 0:100:"),
        ("--positions 0:5 --players 3", "--positions 0:5:"),
    ] {
        let message = setup(Board::classic(), flags).unwrap_err().to_string();
        assert!(message.starts_with(start), "{message}");
    }
}

#[test]
fn a_rule_without_effect_is_reset_and_leaves_the_stream_alone() {
    for (base, idle, rule) in [
        ("", "--again-limit 3", Rule::AgainLimit),
        ("", "--again 7", Rule::Again),
        ("", "--enter-move one", Rule::EnterMove),
        ("", "--chains once", Rule::Chains),
        ("--players 1", "--capture yes", Rule::Capture),
        ("--again 6 --end bounce", "--again-on-stay no", Rule::AgainOnStay),
    ] {
        let reset = setup(Board::classic(), &format!("{base} {idle}")).unwrap();
        assert!(reset.resets().iter().map(|reset| reset.rule).eq([rule]));
        assert_eq!(reset.fingerprint(), setup(Board::classic(), base).unwrap().fingerprint());
    }
}

#[test]
fn other_names_of_the_end_rules_are_read_and_a_slip_gets_a_hint() {
    let mut rules = Rules::default();
    for (word, rule) in
        [("stay", "exact"), ("Forfeit", "exact"), ("overshoot", "finish"), ("nearest", "finish")]
    {
        rules.set(Rule::End, word).unwrap();
        assert_eq!(rules.get(Rule::End), rule);
    }
    assert!(
        rules.set(Rule::End, "bonce").unwrap_err().to_string().contains("did you mean bounce?")
    );
}
