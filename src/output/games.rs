//! `games.csv`, written as the games are played.

use std::io::{self, Write};

use ladders_engine::simulate::GameRecord;

use super::table::csv::{field, io_error};

pub struct GamesCsv<W: Write>(csv::Writer<W>);

impl<W: Write> GamesCsv<W> {
    /// Writes the header.
    pub fn new(out: W) -> io::Result<Self> {
        let mut writer = csv::Writer::from_writer(out);
        let columns = ["scenario", "game", "outcome", "turns", "rolls", "stalls", "winner"];
        writer.write_record(columns).map_err(io_error)?;
        Ok(Self(writer))
    }

    pub fn write(&mut self, label: &str, games: &[GameRecord]) -> io::Result<()> {
        let label = field(&label.into(), &mut String::new()).to_owned();
        games.iter().try_for_each(|g| {
            let row = (&label, g.game, g.outcome.name(), g.turns, g.rolls, g.stalls, g.winner);
            self.0.serialize(row).map_err(io_error)
        })
    }

    pub fn finish(self) -> io::Result<W> {
        self.0.into_inner().map_err(csv::IntoInnerError::into_error)
    }
}
