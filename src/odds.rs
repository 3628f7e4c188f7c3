//! The tables of `ladders odds`.

use std::io::{self, Write};
use std::sync::OnceLock;

use ladders_engine::board::Square;
use ladders_engine::exact::{Odds, SolveError, SquareOdds};
use ladders_engine::scenario::Scenario;

use crate::command_line::CommandLine;
use crate::output::describe;
use crate::report;
use crate::tabular::{Cell, Format, Order, Table, TableError, write_paragraph};

/// One of the tables of a scenario's [`Odds`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum OddsTable {
    /// A lone token's turns left from each square
    #[default]
    Squares,
    /// The win share of two players on each pair of squares
    Pairs,
    /// Where a lone token is after each turn
    Spread,
    /// The transition matrix of one turn
    Moves,
}

impl OddsTable {
    /// Every table.
    pub(crate) const ALL: &[Self] = &[Self::Squares, Self::Pairs, Self::Spread, Self::Moves];

    /// Its file in the folder of `ladders odds --out`.
    pub(crate) fn file_name(self) -> &'static str {
        match self {
            Self::Squares => "squares.csv",
            Self::Pairs => "pairs.csv",
            Self::Spread => "spread.csv",
            Self::Moves => "moves.csv",
        }
    }

    fn about(self) -> &'static str {
        match self {
            Self::Squares => "A lone token's exact odds from each square",
            Self::Pairs => {
                "Two players: the exact share of games won by the one about to roll, and by the \
                 same square on average over who rolls first"
            }
            Self::Spread => "Where a lone token is after each turn",
            Self::Moves => "Where one turn takes a lone token",
        }
    }

    /// The places of the columns that hold squares.
    fn square_columns(self) -> &'static [usize] {
        match self {
            Self::Squares | Self::Moves => &[0],
            Self::Pairs => &[0, 1],
            Self::Spread => &[1],
        }
    }
}

type PairRow = (Square, Square, Option<f64>);
type Solved<Row> = OnceLock<Result<Vec<Row>, SolveError>>;

/// A scenario's odds as tables. Each is solved when it is first asked for, and then kept.
///
/// ```
/// use ladders::table::{OddsTable, OddsTables};
/// use ladders::{Board, Rules, Scenario, exact::Odds, progress::Monitor};
///
/// let (scenario, monitor) = (Scenario::new(Board::classic(), Rules::default())?, Monitor::new());
/// let tables = OddsTables::new(Odds::new(&scenario, &monitor)?, Some(1));
/// assert_eq!(tables.table(OddsTable::Spread)?.into_rows().count(), 6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct OddsTables<'a> {
    odds: Odds<'a>,
    pub(crate) turns: Option<u64>,
    /// The words that name the board on the command line.
    pub(crate) board_args: Vec<String>,
    /// The files that were read for it, which saving it must spare.
    pub(crate) inputs: Vec<std::path::PathBuf>,
    squares: Solved<SquareOdds>,
    pairs: Solved<PairRow>,
    spread: Solved<(u64, Square, f64)>,
    moves: Solved<(Square, Square, f64)>,
}

impl<'a> OddsTables<'a> {
    /// The [spread](Odds::spread) ends after `turns`, if that is given.
    pub fn new(odds: Odds<'a>, turns: Option<u64>) -> Self {
        let (squares, pairs, spread, moves) = Default::default();
        let board_args = vec![odds.scenario().board().name().into()];
        Self { odds, turns, board_args, inputs: Vec::new(), squares, pairs, spread, moves }
    }

    /// The scenario.
    pub(crate) fn scenario(&self) -> &Scenario {
        self.odds.scenario()
    }

    /// One table, with the rows and columns of its file.
    pub fn table(&self, table: OddsTable) -> Result<Table<'_>, SolveError> {
        Ok(match table {
            OddsTable::Squares => self.of_squares(self.squares()?),
            OddsTable::Pairs => self.of_pairs(self.pairs()?),
            OddsTable::Spread => of_spread(self.spread()?),
            OddsTable::Moves => of_moves(rows(&self.moves, || self.odds.moves())?),
        })
    }

    /// Only its rows about these squares; of `moves`, those from them.
    pub(crate) fn table_on(
        &self,
        table: OddsTable,
        squares: &[Square],
    ) -> Result<Table<'_>, SolveError> {
        let cells: Vec<_> = squares.iter().map(|&square| square.into()).collect();
        let places = table.square_columns();
        let is_kept =
            move |row: &Vec<Cell>| places.iter().all(|&place| cells.contains(&row[place]));
        Ok(self.table(table)?.with_rows(|rows| rows.filter(is_kept)))
    }

    /// The text of `report.html`, with the tables that can be solved.
    pub fn report(&self) -> String {
        let (squares, pairs, spread) = (self.squares().ok(), self.pairs().ok(), self.spread().ok());
        let rows = report::OddsRows { squares, pairs, spread };
        report::odds_page(self.scenario().setup(), rows, &self.command())
    }

    fn command(&self) -> String {
        let mut line = CommandLine::new("odds");
        line.words(&self.board_args);
        line.rules(self.scenario().rules());
        line.flag_if_given("turns", self.turns);
        line.to_string()
    }

    fn squares(&self) -> Result<&[SquareOdds], SolveError> {
        rows(&self.squares, || self.odds.squares())
    }

    fn pairs(&self) -> Result<&[PairRow], SolveError> {
        rows(&self.pairs, || self.odds.pairs())
    }

    fn spread(&self) -> Result<&[(u64, Square, f64)], SolveError> {
        rows(&self.spread, || self.odds.spread(self.turns))
    }

    /// Solves nothing, so that a wrong `--sort` is refused at once.
    pub(crate) fn order(
        &self,
        table: OddsTable,
        sort: Option<&str>,
        top: Option<u64>,
    ) -> Result<Order, TableError> {
        let empty = match table {
            OddsTable::Squares => self.of_squares(&[]),
            OddsTable::Pairs => self.of_pairs(&[]),
            OddsTable::Spread => of_spread(&[]),
            OddsTable::Moves => of_moves(&[]),
        };
        Order::new(&empty, sort, top)
    }

    /// Writes the `rows` of a table, on the screen under its heading.
    pub(crate) fn write(
        &self,
        table: OddsTable,
        rows: Table,
        format: Format,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        if format == Format::Table {
            write_paragraph(&describe(self.scenario().setup()), out)?;
            write_paragraph(table.about(), out)?;
            writeln!(out)?;
        }
        rows.write(format, out)
    }

    fn of_squares<'t>(&'t self, rows: &'t [SquareOdds]) -> Table<'t> {
        let rules = self.scenario().rules();
        let dice = |row: &&SquareOdds| match &rules.other_dice {
            Some(other) if row.other_dice => other.to_string(),
            _ => rules.dice.to_string(),
        };
        Table::of(rows)
            .column("square", |row| row.square)
            .column("turns_left", |row| row.turns_left)
            .column("finish_share", |row| row.finish_share)
            .column("visit_share", |row| row.visit_share)
            .column("dice", dice)
            .only_if(rules.other_dice.is_some())
            .build()
    }

    fn of_pairs<'t>(&self, rows: &'t [PairRow]) -> Table<'t> {
        // With other shields in each seat, the reversed pair is of other tokens.
        let rules = self.scenario().rules();
        let are_alike = rules.shields.get(1).is_none_or(|&second| second == rules.shields[0]);
        let average = move |&&(mover, other, first): &&PairRow| {
            let reversed = rows.binary_search_by_key(&(other, mover), |row| (row.0, row.1)).ok()?;
            are_alike.then_some(0.5 + (first? - rows[reversed].2?) / 2.0)
        };
        Table::of(rows)
            .column("mover", |row| row.0)
            .column("other", |row| row.1)
            .column("win_share", |row| row.2)
            .column("average_share", average)
            .build()
    }
}

fn rows<Row>(
    kept: &Solved<Row>,
    solve: impl FnOnce() -> Result<Vec<Row>, SolveError>,
) -> Result<&[Row], SolveError> {
    kept.get_or_init(solve).as_deref().map_err(Clone::clone)
}

fn of_spread(rows: &[(u64, Square, f64)]) -> Table<'_> {
    Table::of(rows)
        .column("turn", |row| row.0)
        .column("square", |row| row.1)
        .column("share", |row| row.2)
        .build()
}

fn of_moves(rows: &[(Square, Square, f64)]) -> Table<'_> {
    Table::of(rows)
        .column("from", |row| row.0)
        .column("to", |row| row.1)
        .column("share", |row| row.2)
        .build()
}
