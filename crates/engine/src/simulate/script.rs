//! A game's throws, written out by hand.

use crate::dice::{DiceSet, Roll, Throw};
use crate::game::{Event, Position};
use crate::rules::Again;
use crate::scenario::Scenario;
use crate::text::{counted, excerpt};

/// A roll of a script that cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("--rolls: roll {number}, {text:?}: {reason}")]
pub struct ScriptError {
    number: usize,
    text: String,
    reason: String,
}

/// Reads rolls as `ladders play --rolls` does, such as `3,4,6` or `3+3,2+5`. Each must be one of
/// the dice that its player has to roll. After a roll, `:no` says that a jump which works by chance
/// is not taken.
pub fn read_script(scenario: &Scenario, script: &str) -> Result<Vec<Throw>, ScriptError> {
    let mut position = Position::new(scenario);
    let throws = script.split(',').zip(1..).map(|(text, number)| {
        play(scenario, &mut position, text).map_err(|reason| ScriptError {
            number,
            text: excerpt(text),
            reason,
        })
    });
    throws.collect()
}

fn play(scenario: &Scenario, position: &mut Position, text: &str) -> Result<Throw, String> {
    let (roll, chance) = text.split_once(':').unwrap_or((text, "yes"));
    let takes_jump = match chance.trim().to_ascii_lowercase().as_str() {
        "yes" => true,
        "no" => false,
        _ => return Err("after the colon, say whether chance takes the jump: yes or no".into()),
    };
    let rules = scenario.rules();
    let read = |dice| read_roll(roll, dice, rules.again == Again::Doubles);
    // Past the end of the game, nothing says whose roll it is.
    let any_dice = || rules.dice_sets().find_map(|dice| read(dice).ok());
    let roll = read(position.dice(scenario))
        .or_else(|reason| any_dice().filter(|_| position.is_finished()).ok_or(reason))?;
    let throw = Throw::new(roll, takes_jump);
    match position.apply(scenario, throw) {
        Some(played) if !takes_jump && played.event != Event::NoJump => {
            Err("it lands on no jump that works by chance, so leave out :no".into())
        }
        _ => Ok(throw),
    }
}

/// Each die's face, or the total alone where no rule asks whether the dice are alike.
fn read_roll(text: &str, dice: &DiceSet, doubles_matter: bool) -> Result<Roll, String> {
    let values: Option<Vec<u32>> = text.split('+').map(|die| die.trim().parse().ok()).collect();
    let values = values.ok_or("write rolls like 3,4,6, or 3+3,2+5 for two dice")?;
    if let [total] = values[..] {
        let mut rolls = dice.rolls().into_iter().filter(|roll| roll.total == total);
        let roll = rolls.next().ok_or(format!("{dice} cannot make {total}"))?;
        if rolls.next().is_some() && doubles_matter {
            return Err("that may or may not be doubles; give each die, as in 3+3".into());
        }
        return Ok(roll);
    }
    if values.len() != dice.count() as usize {
        return Err(format!("{dice} takes {} a roll", counted(dice.count().into(), "value")));
    }
    match values.iter().find(|&&value| dice.faces().iter().all(|face| face.value != value)) {
        Some(value) => Err(format!("no die of {dice} shows {value}")),
        None => Ok(Roll::of(&values)),
    }
}
