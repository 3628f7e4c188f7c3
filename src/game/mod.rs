//! One game, roll by roll.
