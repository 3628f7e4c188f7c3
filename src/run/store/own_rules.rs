//! A user's own dice and end rules as tables, so that a run needs none of the user's code again.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::analysis::{Study, Value};
use crate::board::Square;
use crate::dice::{Dice, DiceError, DiceSet, Face};
use crate::rules::EndRule;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StoredValue {
    Dice(StoredDice),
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
}

impl StoredValue {
    pub fn all_of(study: &Study) -> Vec<Self> {
        let stored = study.own_values.iter().filter_map(|value| match value {
            Value::Spelt(..) => None,
            Value::Dice(dice) => Some(Self::Dice(StoredDice {
                name: dice.to_string(),
                count: dice.count(),
                faces: dice.faces().iter().map(|face| (face.value, face.weight)).collect(),
            })),
            Value::End(end) => {
                let landings =
                    |size| (1..study.highest_roll).map(|by| end.landing(size, by)).collect();
                let sizes = study.request().boards.iter().map(|board| board.size());
                let landings = sizes.map(|size| (size, landings(size))).collect();
                Some(Self::End(StoredEnd { name: end.name().into(), landings }))
            }
        });
        stored.collect()
    }

    pub fn into_value(self) -> Result<Value, DiceError> {
        match self {
            Self::Dice(dice) => DiceSet::new(&dice).map(Value::Dice),
            Self::End(end) => Ok(Value::End(Arc::new(end))),
        }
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
}
