//! Rules and scenarios in the words of a reader who has not seen the command.

use ladders_engine::board::Chains;
use ladders_engine::dice::{Chance, DiceSet, fair_sides};
use ladders_engine::rules::{
    Again, Capture, End, EndRule, Enter, EnterMove, Finishers, Penalty, Rule, Rules,
};
use ladders_engine::scenario::Setup;
use ladders_engine::text::{counted, percent, printable, thousands};

use crate::analysis::{Axis, Entry, Measure, Pair, Study, first_few};
use crate::output::same_dice::winner_in_words;

const UNKNOWN: &str = "follows a rule of the program that made this run";

/// What is compared, such as `Snakes and Ladders: 12 boards, by number of players`.
pub fn title(study: &Study) -> String {
    let mut title = match study.request().boards.len() as u64 {
        1 => format!("Snakes and Ladders on “{}”", study.entries()[0].board_name()),
        boards => format!("Snakes and Ladders on {}", counted(boards, "board")),
    };
    let mut topics = Vec::new();
    for axis in study.axes() {
        match *axis {
            Axis::Board => {}
            Axis::RuleSet => topics.push("set of rules".into()),
            Axis::Rule(rule) => topics.push(topic(rule)),
        }
    }
    if !topics.is_empty() {
        title += &format!(", by {}", listed(topics, "and"));
    }
    title
}

/// `2, 3 or 4`, or the first few of many.
pub fn listed(mut items: Vec<String>, last_word: &str) -> String {
    if items.len() == 1 || items.len() > 5 {
        return first_few(items, ", ");
    }
    let last = items.pop().unwrap_or_default();
    format!("{} {last_word} {last}", items.join(", "))
}

pub fn chart_title(measure: Measure, study: &Study) -> String {
    match measure {
        Measure::Within => format!("Games over {}", measure_name(measure, study)),
        Measure::Finish => "Games that finish".into(),
        Measure::FirstSeat => "Wins of seat 1".into(),
        _ if measure.is_share() => format!("Share of games: {}", measure.heading()),
        _ => format!("Mean {}", measure.heading()),
    }
}

/// Its heading, such as `within 20 minutes`.
pub fn measure_name(measure: Measure, study: &Study) -> String {
    match study.request().within_words() {
        Some(limit) if measure == Measure::Within => format!("within {limit}"),
        _ => measure.heading().into(),
    }
}

/// A scenario by its values on some axes, such as `4 players, bounce, extra roll on 6`.
pub fn name_on(entry: &Entry, axes: &[Axis]) -> String {
    let part = |&axis: &Axis| match axis {
        Axis::Board | Axis::RuleSet => printable(&entry.value_on(axis)),
        Axis::Rule(rule) => term(rule, entry.setup().rules()),
    };
    axes.iter().map(part).collect::<Vec<_>>().join(", ")
}

/// How often the same throws give two scenarios another winner.
pub fn winner_changed(pair: Pair) -> Option<String> {
    let mut others = pair.study.axes().to_vec();
    others.retain(|axis| !pair.axes().contains(axis));
    let name = |entry| format!("“{}”", name_on(entry, pair.axes()));
    let mut theirs = name(pair.theirs);
    if !others.is_empty() {
        theirs += &format!(" ({})", name_on(pair.ours, &others));
    }
    winner_in_words(pair, &name(pair.ours), &theirs)
}

/// What a rule is about.
pub fn topic(rule: Rule) -> String {
    match rule {
        Rule::Players => "number of players".into(),
        Rule::End => "end rule".into(),
        Rule::Again => "extra roll".into(),
        _ => rule.flag().replace('-', " "),
    }
}

/// A rule's value in a few words.
pub fn term(rule: Rule, rules: &Rules) -> String {
    let value = printable(&rules.get(rule));
    match rule {
        Rule::Players => counted(rules.players.into(), "player"),
        Rule::Dice | Rule::End => value,
        Rule::Again if rules.again == Again::None => "no extra roll".into(),
        Rule::Again => format!("extra roll on {}", value.replace("or", " or ")),
        _ => format!("{} {value}", topic(rule)),
    }
}

/// What a rule's value means at the table, as a sentence without its first capital.
///
/// The compiler asks for the words of a new rule or value. Where a match must have a catch-all, a
/// test fails if a built-in value reaches it.
pub fn sentence(rule: Rule, setup: &Setup) -> String {
    let rules = setup.rules();
    let either = |is_on: bool, on: &str, off: &str| String::from(if is_on { on } else { off });
    let numbers =
        |all: &[u32], last_word| listed(all.iter().map(u32::to_string).collect(), last_word);
    let words = match rule {
        Rule::Players => format!("the game is for {}", term(rule, rules)),
        Rule::Start => {
            either(rules.start == 0, "tokens begin off the board", "tokens begin on square 1")
        }
        Rule::Positions => match &rules.positions {
            None => "every token begins at the start".into(),
            Some(squares) => {
                format!("the seats begin on {}, and take no jump there", numbers(squares, "and"))
            }
        },
        Rule::Dice => format!("a roll is of {}", dice(&rules.dice)),
        Rule::End => format!("a roll past the last square {}", end(setup)),
        Rule::Again => match &rules.again {
            Again::None => "no number on the dice earns another roll".into(),
            Again::Totals(totals) => format!("a roll of {} earns another", numbers(totals, "or")),
            Again::Max => "the highest possible roll earns another".into(),
            Again::Doubles => "a roll with all dice alike earns another".into(),
        },
        Rule::AgainOnStay => either(
            rules.again_on_stay,
            "a roll can earn another even if the token could not move",
            "a roll earns no other if the token could not move",
        ),
        Rule::AgainLimit => match rules.again_limit {
            None => "a turn may have any number of rolls".into(),
            Some(limit) => format!("a turn has at most {}", counted(limit.into(), "roll")),
        },
        Rule::AgainPenalty => {
            let effect = match rules.again_penalty {
                Penalty::None => "it is played, and the turn ends",
                Penalty::Void => "it is not played",
                Penalty::Miss => "it is not played, and the player misses the next turn",
                Penalty::Undo => "the token goes back to where its turn began",
                Penalty::Home => "the token goes back to the start",
            };
            format!("if the last roll that a turn allows would earn another, {effect}")
        }
        Rule::Enter => match &rules.enter {
            Enter::Any => "any roll takes a token onto the board".into(),
            Enter::Totals(totals) => {
                format!("a token needs a {} to get onto the board", numbers(totals, "or"))
            }
        },
        Rule::EnterMove => match rules.enter_move {
            EnterMove::Roll => "a token moves onto the board by its whole roll".into(),
            EnterMove::One => "a token that gets onto the board stops on square 1".into(),
        },
        Rule::Capture => match rules.capture {
            Capture::No => "tokens may share a square".into(),
            Capture::Yes => "landing on another token sends it back to the start".into(),
            Capture::Swap => "landing on another token sends it to where the mover was".into(),
        },
        Rule::Chains => match rules.chains {
            Chains::Follow => "where one snake or ladder ends on another, both are taken".into(),
            Chains::Once => "a roll takes at most one snake or ladder".into(),
            Chains::Refuse => "no snake or ladder may end where another begins".into(),
            _ => format!("a snake or ladder that ends on another {UNKNOWN}"),
        },
        Rule::MaxRolls => format!("a game is given up after {}", counted(rules.max_rolls, "roll")),
        Rule::AgainOnLadder => either(
            rules.again_on_ladder,
            "climbing a ladder earns another roll",
            "climbing a ladder earns no other roll",
        ),
        Rule::Finishers => match rules.finishers {
            Finishers::Count(1) => "the game ends when the first token is home".into(),
            Finishers::Count(count) => {
                format!("the first home wins, and play goes on until {count} are")
            }
            Finishers::AllButOne => {
                "the first home wins, and play goes on until one is left".into()
            }
            Finishers::All => "the first home wins, and play goes on until all are".into(),
        },
        Rule::OtherDice => match &rules.other_dice {
            None => "every roll is of the same dice".into(),
            Some(other) => format!("some rolls are of {} instead", dice(other)),
        },
        Rule::OtherDiceFrom => match rules.other_dice_from {
            None => "a player takes the other dice wherever they are quicker".into(),
            Some(square) => format!("the other dice are rolled from square {square} on"),
        },
        Rule::LadderChance => {
            format!("a token at the foot of a ladder climbs it {}", how_often(rules.ladder_chance))
        }
        Rule::SnakeChance => {
            format!("a token on a snake's head slides down {}", how_often(rules.snake_chance))
        }
        Rule::Shields => match rules.shields[..] {
            [] | [0] => "no token is safe from snakes".into(),
            [count] => format!("each token ignores its first {}", counted(count.into(), "snake")),
            _ => format!(
                "seat by seat, tokens ignore their first {} snakes",
                numbers(&rules.shields, "and")
            ),
        },
    };
    words + "."
}

/// The name is not enough, as a program's own rule may share one with a built-in rule.
fn end(setup: &Setup) -> &'static str {
    let (rules, last) = (setup.rules(), setup.board().size());
    let is_in_use = |end: &End| {
        end.name() == rules.end.name()
            && end.takes_jump() == rules.end.takes_jump()
            && (1..rules.max_total()).all(|by| end.landing(last, by) == rules.end.landing(last, by))
    };
    let built_in = [End::Exact, End::Finish, End::Bounce, End::Wrap, End::SafeBounce];
    match built_in.into_iter().find(is_in_use) {
        Some(End::Exact) => "does not count, and the token stays where it is",
        Some(End::Finish) => "stops on it, so no exact roll is needed",
        Some(End::Bounce) => "walks back by the surplus",
        Some(End::Wrap) => "carries on from square 1",
        Some(End::SafeBounce) => "walks back by the surplus, and takes no snake or ladder there",
        _ => UNKNOWN,
    }
}

fn dice(dice: &DiceSet) -> String {
    match (dice.count(), fair_sides(dice)) {
        (1, Some(sides)) => format!("one die with {}", counted(sides.into(), "side")),
        (count, Some(sides)) => format!("{count} dice with {sides} sides, added up"),
        (_, None) => format!("special dice that move up to {}", thousands(dice.max_total())),
    }
}

fn how_often(chance: Chance) -> String {
    format!("{} of the time", percent(chance.numerator() as f64 / chance.denominator() as f64))
}
