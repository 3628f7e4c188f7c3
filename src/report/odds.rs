//! The report of `odds`: the turns left on the board, the pairs, and the spread over time.

use ladders_engine::board::Square;
use ladders_engine::exact::SquareOdds;
use ladders_engine::scenario::Setup;
use ladders_engine::text::{counted, fixed, percent, printable, rounded};
use maud::{Markup, html};

use super::boards::{BoardPicture, Shading, cell_values, contents};
use super::chart::frame::{Frame, Style};
use super::chart::heat::{HeatMap, Legend, MapAxis, Shades, Steps};
use super::chart::plot::{Plot, Scale, Series, TickFormat, spread};
use super::page::{self, Claim};
use crate::analysis::first_few;
use crate::output::describe;

const MOST_SQUARES_WITH_DECIMALS: u32 = 144;
const MOST_POINTS: usize = 120;
/// The map of the spread ends when this share of the tokens that get home are there.
const MOSTLY_HOME: f64 = 0.9;

/// The rows of [`Odds`](crate::exact::Odds). A table that was refused, or not asked for, is none.
#[derive(Clone, Copy, Default)]
pub struct OddsRows<'a> {
    pub squares: Option<&'a [SquareOdds]>,
    pub pairs: Option<&'a [(Square, Square, Option<f64>)]>,
    pub spread: Option<&'a [(u64, Square, f64)]>,
}

/// The text of `report.html`. `command` is the command line that gives these tables.
pub fn odds_page(setup: &Setup, tables: OddsRows, command: &str) -> String {
    let missing = |table: &str| page::aside(&format!("The table of {table} was not worked out."));
    let squares = tables.squares.map_or_else(|| missing("squares"), |rows| boards(setup, rows));
    let pairs = tables.pairs.map_or_else(|| missing("pairs"), pairs);
    let spread = tables.spread.map_or_else(|| missing("the spread"), |rows| over_time(setup, rows));
    let body = html! {
        (page::section("findings", "Findings", page::claims(in_words(setup, tables))))
        (page::section("squares", "From each square", squares))
        (page::section("pairs", "Two players", pairs))
        (page::section("spread", "Over time", spread))
    };
    let about = format!("{}. Solved, with no sampling.", printable(&describe(setup)));
    page::whole("Snakes and Ladders: the odds", &about, body, command)
}

fn in_words(setup: &Setup, tables: OddsRows) -> Vec<Claim> {
    let (rows, starts) = (tables.squares.unwrap_or_default(), setup.rules().starting_squares());
    let from_start = rows.iter().find(|row| row.square == starts[0]).map(from_start);
    let (first, second) = (starts[0], starts.get(1).copied().unwrap_or(starts[0]));
    let opening =
        tables.pairs.unwrap_or_default().iter().find(|row| (row.0, row.1) == (first, second));
    let opening = opening.and_then(|row| row.2).map(|share| {
        Claim(
            format!("Of two players, the first to roll wins {} of finished games.", percent(share)),
            format!("That is from square {first}, with the other on {second}."),
        )
    });
    [from_start, extremes(rows), other_dice(setup, rows), opening].into_iter().flatten().collect()
}

fn from_start(row: &SquareOdds) -> Claim {
    let Some(turns) = row.turns_left else {
        return Claim(
            format!("A lone token cannot finish from square {}.", row.square),
            String::new(),
        );
    };
    Claim(
        format!(
            "From square {}, a lone token takes {} turns on average.",
            row.square,
            rounded(turns)
        ),
        match is_at_risk(row) {
            true => format!("That is if it finishes, as {} do.", percent(row.finish_share)),
            false => String::new(),
        },
    )
}

/// Whether it can fail to finish, by more than the solver's rounding.
fn is_at_risk(row: &SquareOdds) -> bool {
    row.finish_share < 1.0 - 1e-12
}

/// Means that leave out unfinished games cannot rank squares.
fn extremes(rows: &[SquareOdds]) -> Option<Claim> {
    let turns = || rows.iter().filter_map(|row| Some((row.turns_left?, row.square)));
    let least = turns().min_by(|a, b| a.0.total_cmp(&b.0))?.0;
    let most = turns().max_by(|a, b| a.0.total_cmp(&b.0))?.0;
    let on = |value: f64| {
        let ties = turns().filter(|row| (row.0 - value).abs() <= 1e-9 * value);
        first_few(ties.map(|row| row.1.to_string()), ", ")
    };
    (rounded(least) != rounded(most) && !rows.iter().any(is_at_risk)).then(|| {
        Claim(
            format!("A token has {} to {} turns left.", rounded(least), rounded(most)),
            format!("It has the fewest on {}, and the most on {}.", on(least), on(most)),
        )
    })
}

fn other_dice(setup: &Setup, rows: &[SquareOdds]) -> Option<Claim> {
    let dice = setup.rules().other_dice.as_ref()?;
    let squares: Vec<String> =
        rows.iter().filter(|row| row.other_dice).map(|row| row.square.to_string()).collect();
    let count = counted(squares.len() as u64, "square");
    let claim = format!("A turn begins with {} on {count}.", printable(&dice.to_string()));
    (!squares.is_empty()).then(|| Claim(claim, format!("They are {}.", first_few(&squares, ", "))))
}

fn boards(setup: &Setup, rows: &[SquareOdds]) -> Markup {
    let (board, start) = (setup.board(), setup.rules().start);
    let traps: Vec<Square> =
        rows.iter().filter(|row| row.turns_left.is_none()).map(|row| row.square).collect();
    let picture = |frame: Frame, legend, value: fn(&SquareOdds) -> Option<f64>| {
        let mut values = vec![None; board.size() as usize + 1];
        rows.iter().for_each(|row| values[row.square as usize] = value(row));
        let cells = cell_values(board, &values);
        let shading =
            Shades::new(&cells, legend).map(|shades| Shading { cells, shades, is_written: true });
        BoardPicture { board, start, uses: None, traps: &traps, shading }.draw(frame)
    };
    let whole = |turns: f64| rounded(turns.round()).trim_end_matches(".0").into();
    let show = if board.size() > MOST_SQUARES_WITH_DECIMALS { whole } else { rounded };
    let turns = picture(
        Frame::new("turns-left", "Turns left")
            .note("A lone token's mean turns from each square on which it can begin a turn.")
            .note_if(rows.iter().any(is_at_risk), "They leave out games that it does not finish."),
        Legend { caption: "mean turns left", show, steps: Steps::Even },
        |row| row.turns_left,
    );
    let visits = rows.iter().any(|row| row.visit_share.is_some()).then(|| {
        picture(
            Frame::new("visits", "Squares that are visited")
                .note("The chance that a token from the start ever begins a turn on each square."),
            Legend { caption: "chance of a visit", show: whole_percent, steps: Steps::Even },
            |row| row.visit_share,
        )
    });
    html! { (page::charts([Some(turns), visits])) (page::aside(&contents(board))) }
}

/// Short enough for a cell, and never rounded to none or all.
fn whole_percent(share: f64) -> String {
    match share {
        0.005..0.995 => fixed(100.0 * share, 0) + "%",
        ..=0.0 | 1.0.. => percent(share),
        ..0.005 => "<1%".into(),
        _ => ">99%".into(),
    }
}

fn pairs(rows: &[(Square, Square, Option<f64>)]) -> Markup {
    let map = HeatMap {
        x: MapAxis::new("square of the player about to roll", rows.iter().map(|row| row.0.into())),
        y: MapAxis::new("square of the other", rows.iter().map(|row| row.1.into())),
        legend: Legend {
            caption: "wins of the player about to roll",
            show: percent,
            steps: Steps::FromEven,
        },
        is_sparse: false,
    };
    let frame = Frame::new("win-shares", "Who wins from where")
        .note("Shares of finished games; grey is about even.")
        .note("The axes skip squares on which no turn begins.")
        .note_if(rows.iter().any(|row| row.2.is_none()), "Where it is blank, no game finishes.");
    let points =
        rows.iter().filter_map(|&(mover, other, share)| Some((mover.into(), other.into(), share?)));
    map.draw(points, frame)
        .map_or_else(|| page::aside("No game finishes."), |chart| page::charts([Some(chart)]))
}

fn over_time(setup: &Setup, rows: &[(u64, Square, f64)]) -> Markup {
    let goal = setup.board().goal();
    let is_home = |row: &&(u64, Square, f64)| row.1 == goal;
    let turns = rows.chunk_by(|a, b| a.0 == b.0);
    let home: Vec<(f64, f64)> = turns
        .map(|turn| (turn[0].0 as f64, turn.iter().find(is_home).map_or(0.0, |row| row.2)))
        .collect();
    let Some(&(last, all_home)) = home.last() else { return html! {} };
    let end = home.iter().find(|at| at.1 > MOSTLY_HOME * all_home).map_or(last, |at| at.0) as u64;

    let playing = || rows.iter().filter(|row| row.0 <= end && !is_home(row));
    let map = HeatMap {
        x: MapAxis::new("turns of a lone token", 1..=end),
        y: MapAxis::new("square", playing().map(|row| row.1.into())),
        legend: Legend { caption: "chance of being there", show: percent, steps: Steps::Ratios },
        is_sparse: true,
    };
    let frame = Frame::new("whereabouts", "Where a token is")
        .note("After each turn, if it is not yet home. Shades go by ratios.")
        .note("The axis skips squares on which it never rests.");
    let map = map.draw(playing().map(|&(turn, square, share)| (turn, square.into(), share)), frame);

    let mut series = Series::new("", Style::ALL[0]);
    series.line.push([(0.0, 0.0)].into_iter().chain(spread(&home, MOST_POINTS)).collect());
    let plot = Plot {
        x: Scale::tight([0.0, last], TickFormat::Count),
        x_title: "turns of a lone token".into(),
        y: Scale::linear([0.0, 1.0], TickFormat::Percent),
        series: vec![series],
    };
    let frame =
        Frame::new("home", "Tokens that are home").note("The chance of being home by each turn.");
    page::charts([map, Some(plot.draw(frame))])
}
