//! A user's own dice and end rules as tables, so that a run needs none of the user's code again.

use std::collections::BTreeMap;
use std::sync::Arc;

use ladders_engine::board::Square;
use ladders_engine::dice::{Dice, DiceError, DiceSet, Face};
use ladders_engine::rules::EndRule;
use serde::{Deserialize, Serialize};

use crate::analysis::{Study, Value};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StoredValue {
    Dice(StoredDice),
    OtherDice(StoredDice),
    End(StoredEnd),
}

#[derive(Serialize, Deserialize)]
pub struct StoredDice {
    name: String,
    count: u32,
    /// Each value with its weight.
    faces: Vec<(u32, u64)>,
}

#[derive(Serialize, Deserialize)]
pub struct StoredEnd {
    name: String,
    /// For each size of board, the landing of each surplus from 1.
    landings: BTreeMap<Square, Vec<Option<Square>>>,
    /// The opposite of [`EndRule::takes_jump`].
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_safe: bool,
}

impl StoredValue {
    pub fn all_of(study: &Study) -> Vec<Self> {
        let stored = study.own_values.iter().filter_map(|value| match value {
            Value::Spelt(..) => None,
            Value::Dice(dice) => Some(Self::Dice(StoredDice::new(dice))),
            Value::OtherDice(dice) => Some(Self::OtherDice(StoredDice::new(dice))),
            Value::End(end) => {
                let landings =
                    |size| (1..=study.highest_roll).map(|by| end.landing(size, by)).collect();
                let sizes = study.request().boards.iter().map(|board| board.size());
                let landings = sizes.map(|size| (size, landings(size))).collect();
                Some(Self::End(StoredEnd {
                    name: end.name().into(),
                    landings,
                    is_safe: !end.takes_jump(),
                }))
            }
        });
        stored.collect()
    }

    pub fn into_value(self) -> Result<Value, DiceError> {
        match self {
            Self::Dice(dice) => DiceSet::new(&dice).map(Value::Dice),
            Self::OtherDice(dice) => DiceSet::new(&dice).map(Value::OtherDice),
            Self::End(end) => Ok(Value::End(Arc::new(end))),
        }
    }
}

impl StoredDice {
    fn new(dice: &DiceSet) -> Self {
        let faces = dice.faces().iter().map(|face| (face.value, face.weight)).collect();
        Self { name: dice.to_string(), count: dice.count(), faces }
    }
}

impl Dice for StoredDice {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn faces(&self) -> Vec<Face> {
        self.faces.iter().map(|&(value, weight)| Face { value, weight }).collect()
    }

    fn count(&self) -> u32 {
        self.count
    }
}

impl EndRule for StoredEnd {
    fn name(&self) -> &str {
        &self.name
    }

    fn landing(&self, last: Square, surplus: u32) -> Option<Square> {
        *self.landings.get(&last)?.get(surplus.checked_sub(1)? as usize)?
    }

    fn takes_jump(&self) -> bool {
        !self.is_safe
    }
}
