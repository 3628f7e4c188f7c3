//! How long games last: the distributions with their solved curves, the tail, and the stalls.

use ladders_engine::progress::Monitor;
use ladders_engine::scenario::Scenario;
use ladders_engine::tally::Histogram;
use maud::{Markup, html};

use super::chart::frame::{Frame, Point, Style};
use super::chart::plot::{Plot, Scale, Series, TickFormat};
use super::choices::Shown;
use super::page;
use crate::analysis::{Bin, Entry, Measure, Needs, Request, Study};

/// How far down a tail is followed where no games set a limit.
const SMALLEST_SHARE: f64 = 1e-6;
/// The solver's steps for one curve: about a tenth of a second.
const MOST_STEPS: u64 = 90_000_000;
/// The share of finished games that the distribution's axis leaves out at its far end.
const LEFT_OUT: f64 = 0.005;
/// Lengths that differ by more than this factor would hide each other on one axis.
const WIDE: u64 = 10;
const TURNS: &str = "turns, of all seats together";

/// Games by their turns or stalls, played or solved, in the form that charts ask about.
struct Curve {
    /// Never empty.
    bins: Vec<Bin>,
    /// The share of games that finish. The others lie past every value.
    finishing: f64,
}

impl Curve {
    fn new(bins: Vec<Bin>, finishing: f64) -> Option<Self> {
        (!bins.is_empty()).then_some(Self { bins, finishing })
    }

    fn of_turns(entry: &Entry) -> Option<Self> {
        Self::new(entry.histogram(), entry.value(Measure::Finish)?)
    }

    /// Beside games a study has only solved means, so the few curves that are drawn are solved here.
    fn solved_turns(entry: &Entry) -> Option<Self> {
        entry.solution()?;
        if entry.tally().is_none() {
            return Self::of_turns(entry);
        }
        let mut solved = Entry::new(entry.setup().clone(), &Request::default());
        let needs = Needs { turns: true, ..Needs::default() };
        let scenario = Scenario::compile(entry.setup());
        solved.solve(&scenario, needs, MOST_STEPS, &Monitor::new()).0.ok()?;
        Self::of_turns(&solved)
    }

    fn first(&self) -> u64 {
        self.bins[0].value
    }

    fn last(&self) -> u64 {
        self.bins[self.bins.len() - 1].value
    }

    /// Whether a share that would show lies past the last bin, where the solver stopped.
    fn is_cut_short(&self) -> bool {
        self.finishing - self.up_to(self.last()) > SMALLEST_SHARE
    }

    fn knows(&self, value: u64) -> bool {
        value <= self.last() || !self.is_cut_short()
    }

    fn up_to(&self, value: u64) -> f64 {
        let count = self.bins.partition_point(|bin| bin.value <= value);
        self.bins[..count].last().map_or(0.0, |bin| bin.cumulative)
    }

    /// The share above `low` and up to `high`, divided by the values between them.
    fn density(&self, low: u64, high: u64) -> f64 {
        (self.up_to(high) - self.up_to(low)) / (high - low) as f64
    }

    /// The least value with at most this share of the finished games above it, or else the last.
    fn upper_quantile(&self, share: f64) -> u64 {
        let index =
            self.bins.partition_point(|bin| bin.cumulative < (1.0 - share) * self.finishing);
        self.bins.get(index).map_or(self.last(), |bin| bin.value)
    }

    /// The share above each of these values, unfinished games included, where it is known and is
    /// at least `smallest`.
    fn tail(&self, values: impl Iterator<Item = u64>, smallest: f64) -> Vec<Point> {
        let mut points = Vec::new();
        for value in values.filter(|&value| self.knows(value)) {
            let share = 1.0 - self.up_to(value);
            // Rounding must not lose the one longest game.
            if share >= 0.99 * smallest {
                points.push((value as f64, share.max(smallest)));
            }
        }
        points
    }
}

/// About `count` values at even steps, from `offset` of a step in. Series with different offsets do
/// not hide each other's marks.
fn even_steps(start: u64, end: u64, count: u64, offset: f64) -> impl Iterator<Item = u64> {
    let step = (end - start).div_ceil(count).max(1);
    (start + (step as f64 * offset) as u64..=end).step_by(step as usize)
}

/// The curves of one scenario.
struct Lengths<'a> {
    entry: &'a Entry,
    name: &'a str,
    style: Style,
    played: Option<Curve>,
    solved: Option<Curve>,
}

impl Lengths<'_> {
    fn curves(&self) -> impl Iterator<Item = &Curve> {
        self.played.iter().chain(&self.solved)
    }

    fn series(&self) -> Series {
        Series::new(self.name, self.style)
    }

    /// Where the bulk of the games ends.
    fn reach(&self) -> u64 {
        self.curves().map(|curve| curve.upper_quantile(LEFT_OUT)).max().unwrap_or(0)
    }

    fn first(&self) -> u64 {
        self.curves().map(|curve| curve.upper_quantile(1.0 - SMALLEST_SHARE)).min().unwrap_or(0)
    }
}

pub fn section(study: &Study, shown: &Shown) -> Markup {
    let all = shown.drawn.iter().map(|drawn| Lengths {
        entry: drawn.entry,
        name: &drawn.name,
        style: drawn.style,
        played: drawn.entry.tally().and_then(|_| Curve::of_turns(drawn.entry)),
        solved: Curve::solved_turns(drawn.entry),
    });
    let (all, missing): (Vec<_>, Vec<_>) = all.partition(|lengths| match study.plan() {
        Some(_) => lengths.played.is_some(),
        None => lengths.solved.is_some(),
    });
    let has_mean = |lengths: &&Lengths| lengths.entry.value(Measure::Turns).is_some();
    let asides = [
        remark(missing.iter().filter(|l| !has_mean(l)), "There is no finished game to draw for"),
        remark(missing.iter().filter(has_mean), "The distribution was not solved for"),
        remark(
            all.iter().filter(|lengths| lengths.solved.is_some() && lengths.entry.was_capped()),
            "Solved curves know no cap on rolls, which cut games short in",
        ),
        remark(
            all.iter().filter(|lengths| study.plan().is_some() && lengths.solved.is_none()),
            "A solved curve would cost too much beside these games for",
        ),
        remark(
            all.iter().filter(|lengths| lengths.solved.as_ref().is_some_and(Curve::is_cut_short)),
            "The solved curve ends where the solver stopped following the game for",
        ),
    ];
    let groups = of_like_length(all);
    let charts = groups.iter().enumerate().flat_map(|(index, group)| {
        let suffix = if index == 0 { String::new() } else { format!("-{}", index + 1) };
        [
            distribution(&format!("distribution{suffix}"), group),
            tail(&format!("tail{suffix}"), group),
        ]
    });
    let body = html! {
        (page::charts(charts.map(Some).chain([stalls(shown)])))
        @for aside in asides.iter().flatten() { (page::aside(aside)) }
        (shown.note_drawn())
    };
    page::section("lengths", "Length of a game", body)
}

fn remark<'a>(concerned: impl Iterator<Item = &'a Lengths<'a>>, opening: &str) -> Option<String> {
    let labels: Vec<&str> = concerned.map(|lengths| lengths.name).collect();
    (!labels.is_empty()).then(|| format!("{opening} {}.", labels.join("; ")))
}

/// Groups that can share an axis, the shortest first.
fn of_like_length<'a>(all: Vec<Lengths<'a>>) -> Vec<Vec<Lengths<'a>>> {
    let (mut left, mut groups) = (all, Vec::new());
    while let Some(least) = left.iter().map(Lengths::reach).min() {
        groups.push(left.extract_if(.., |lengths| lengths.reach() / WIDE <= least).collect());
    }
    groups
}

/// Where the axis of turns begins: at 0, unless that would waste half of it.
fn start(all: &[Lengths], end: u64) -> u64 {
    let first = all.iter().map(|lengths| lengths.first()).min().unwrap_or(0);
    // The margin is wider than a histogram's bucket.
    let margin = end.saturating_sub(first) / 20 + first / 4000 + 2;
    if first > end / 2 && end > 50 { first.saturating_sub(margin) } else { 0 }
}

fn frame(id: &str, title: &str, what: &str, all: &[Lengths]) -> Frame {
    let how = match (all.iter().any(|l| l.played.is_some()), all.iter().any(|l| l.solved.is_some()))
    {
        (true, true) => "Marks are the games played, and lines are solved.",
        (true, false) => "Marks are the games played.",
        (false, _) => "Lines are solved.",
    };
    Frame::new(id, title).note(what).note(how)
}

fn distribution(id: &str, all: &[Lengths]) -> Markup {
    let end = all.iter().map(|lengths| lengths.reach()).max().unwrap_or(0).saturating_add(1);
    let start = start(all, end);
    let edges: Vec<Vec<u64>> = all.iter().map(|lengths| edges(lengths, start, end)).collect();
    let series =
        all.iter().zip(&edges).map(|(lengths, edges)| densities(lengths, edges, all.len() == 1));
    let series: Vec<Series> = series.collect();
    let y = Scale::linear(Series::heights(&series).into_iter().chain([0.0]), TickFormat::Percent);
    let ends = edges.iter().filter_map(|edges| Some(*edges.last()? as f64 + 0.5));
    let x = Scale::tight(ends.chain([start as f64]), TickFormat::Count);
    let frame =
        frame(id, "How long games last", "The share of all games that ends on each turn.", all);
    Plot { x, x_title: TURNS.into(), y, series }.draw(frame)
}

/// A bin has the lengths above one edge and up to the next.
fn edges(lengths: &Lengths, start: u64, end: u64) -> Vec<u64> {
    let bins = lengths.entry.tally().map_or(50, |tally| tally.finished.isqrt().clamp(8, 50));
    let bulk = lengths.reach().saturating_sub(lengths.first());
    let rough = (bulk / bins).max((end - start).div_ceil(150)).max(1);
    // Seats win at different rates, so a bin holds whole rounds where it can.
    let players = u64::from(lengths.entry.setup().rules().players);
    let width =
        if rough > 1 && rough * 2 >= players { rough.next_multiple_of(players) } else { rough };
    let edges = (0..=(end - start).div_ceil(width)).map(|bin| start.saturating_add(bin * width));
    let mut edges: Vec<u64> = edges.map(Histogram::bucket).collect();
    edges.dedup();
    edges
}

/// Both curves over the same bins, so that they differ by chance alone.
fn densities(lengths: &Lengths, edges: &[u64], is_alone: bool) -> Series {
    let bins = || edges.windows(2).map(|bin| (bin[0], bin[1]));
    let point = |curve: &Curve, (low, high): (u64, u64)| {
        ((low as f64 + high as f64 + 1.0) / 2.0, curve.density(low, high))
    };
    let mut series = lengths.series();
    if let Some(curve) = &lengths.solved {
        series
            .line
            .push(bins().filter(|bin| curve.knows(bin.1)).map(|bin| point(curve, bin)).collect());
    }
    if let Some(curve) = &lengths.played {
        let seen = bins().filter(|bin| bin.1 >= curve.first() && bin.0 < curve.last());
        let marks: Vec<Point> =
            seen.clone().map(|bin| point(curve, bin)).filter(|at| at.1 > 0.0).collect();
        series.mark(marks.iter().copied().step_by(marks.len().div_ceil(70).max(1)));
        // Shaded bars would only muddy several solved curves.
        if is_alone || lengths.solved.is_none() {
            let step = |(low, high)| {
                [low, high].map(|edge: u64| (edge as f64 + 0.5, curve.density(low, high)))
            };
            let top: Vec<Point> = seen.flat_map(step).collect();
            let floor = [top.last(), top.first()].into_iter().flatten().map(|&(x, _)| (x, 0.0));
            series.areas.push(top.iter().copied().chain(floor).collect());
        }
    }
    series
}

fn tail(id: &str, all: &[Lengths]) -> Markup {
    let games = all.iter().filter_map(|lengths| Some(lengths.entry.tally()?.games())).max();
    let smallest = games.map_or(SMALLEST_SHARE, |games| 1.0 / games.max(100) as f64);
    let ends = all.iter().flat_map(|lengths| {
        let solved = lengths.solved.iter().map(|curve| curve.upper_quantile(smallest));
        solved.chain(lengths.played.iter().map(Curve::last))
    });
    let end = ends.max().unwrap_or(0);
    let start = start(all, end);
    let read =
        |curve: &Curve, count, offset| curve.tail(even_steps(start, end, count, offset), smallest);
    let series = all.iter().enumerate().map(|(index, lengths)| {
        let mut series = lengths.series();
        series.line.extend(lengths.solved.iter().map(|curve| read(curve, 120, 0.0)));
        let offset = index as f64 / all.len() as f64;
        series.mark(lengths.played.iter().flat_map(|curve| read(curve, 30, offset)));
        series
    });
    let series: Vec<Series> = series.collect();
    let x = Scale::tight([start as f64, end as f64], TickFormat::Count);
    let y = Scale::log(Series::heights(&series).into_iter().chain([1.0]), TickFormat::Odds);
    let has_unfinished = all.iter().any(|lengths| !lengths.entry.all_finish());
    let frame = frame(id, "The tail", "Games not yet over after each turn, on a log scale.", all)
        .note_if(has_unfinished, "A curve levels off at its share of unfinished games.");
    Plot { x, x_title: TURNS.into(), y, series }.draw(frame)
}

fn stalls(shown: &Shown) -> Option<Markup> {
    let mut curves = Vec::new();
    for drawn in &shown.drawn {
        let curve = Curve::new(drawn.entry.stalls_histogram(), 1.0);
        curves.extend(curve.filter(|curve| curve.last() > 0).map(|curve| (drawn, curve)));
    }
    let most = curves.iter().map(|(_, curve)| curve.upper_quantile(SMALLEST_SHARE)).max()?;
    let mut all = Vec::new();
    for (index, (drawn, curve)) in curves.iter().enumerate() {
        let read = |count, offset| curve.tail(even_steps(0, most, count, offset), SMALLEST_SHARE);
        let mut series = Series::new(&drawn.name, drawn.style);
        series.line.push(read(120, 0.0));
        series.mark(read(12, index as f64 / curves.len() as f64));
        all.push(series);
    }
    let x = Scale::tight([0.0, most.max(1) as f64], TickFormat::Count);
    let y = Scale::log(Series::heights(&all).into_iter().chain([1.0]), TickFormat::Odds);
    let frame = Frame::new("stalls", "Stalls at the last square")
        .note("Finished games with more than so many, on a log scale.")
        .note(Measure::Stalls.spec().meaning);
    Some(Plot { x, x_title: "stalls in a game".into(), y, series: all }.draw(frame))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unfinished_games_stay_in_the_tail_and_out_of_the_density() {
        let bin = |(value, share, cumulative)| Bin { value, games: None, share, cumulative };
        let bins = [(2, 0.5, 0.5), (3, 0.125, 0.625), (6, 0.125, 0.75)].map(bin);
        let curve = Curve::new(bins.to_vec(), 0.75).unwrap();
        let tail = curve.tail([0, 2, 5, 99].into_iter(), 0.01);
        assert_eq!(tail, [(0.0, 1.0), (2.0, 0.5), (5.0, 0.375), (99.0, 0.25)]);
        assert_eq!([curve.density(1, 3), curve.density(6, 9)], [0.3125, 0.0]);
        assert_eq!([0.5, 0.2, 0.0].map(|share| curve.upper_quantile(share)), [2, 3, 6]);
    }
}
