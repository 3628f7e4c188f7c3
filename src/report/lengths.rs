//! How long games last: the distributions with their exact curves, and the tail.

use ladders_engine::tally::Histogram;
use maud::{Markup, html};

use super::chart::{Frame, Plot, Point, Scale, Series, Style, Unit};
use super::curve::{Curve, SMALLEST_SHARE, sample_points};
use super::page;
use super::selection::Selection;
use crate::analysis::{Entry, Measure, Study};

/// The share of finished games that the distribution's axis leaves out at its far end.
const LEFT_OUT: f64 = 0.005;
/// Lengths that differ by more than this factor would hide each other on one axis.
const WIDE: u64 = 10;
const TURNS: &str = "turns, of all seats together";

struct Lengths<'a> {
    entry: &'a Entry,
    series: (&'a str, Style),
    played: Option<Curve>,
    exact: Option<Curve>,
}

impl Lengths<'_> {
    fn curves(&self) -> impl Iterator<Item = &Curve> {
        self.played.iter().chain(&self.exact)
    }

    fn series(&self) -> Series {
        Series::new(self.series.0, self.series.1)
    }

    /// Where the bulk of the games ends.
    fn reach(&self) -> u64 {
        self.curves().map(|curve| curve.upper_quantile(LEFT_OUT)).max().unwrap_or(0)
    }

    fn first(&self) -> u64 {
        self.curves().map(|curve| curve.upper_quantile(1.0 - SMALLEST_SHARE)).min().unwrap_or(0)
    }
}

pub fn section(study: &Study, selection: &Selection) -> Markup {
    let all = selection.drawn.iter().map(|&(entry, style)| Lengths {
        entry,
        series: (selection.key(entry), style),
        played: Curve::played_turns(entry),
        exact: Curve::exact_turns(entry),
    });
    let (all, missing): (Vec<_>, Vec<_>) = all.partition(|lengths| match study.plan() {
        Some(_) => lengths.played.is_some(),
        None => lengths.exact.is_some(),
    });
    let has_mean = |lengths: &&Lengths| lengths.entry.value(Measure::Turns).is_some();
    let asides = [
        remark(missing.iter().filter(|l| !has_mean(l)), "There is no finished game to draw for"),
        remark(missing.iter().filter(has_mean), "The distribution was not solved for"),
        remark(
            all.iter().filter(|lengths| lengths.exact.is_some() && lengths.entry.was_capped()),
            "Exact curves know no cap on rolls, which cut games short in",
        ),
        remark(
            all.iter().filter(|lengths| study.plan().is_some() && lengths.exact.is_none()),
            "An exact curve would cost too much beside these games for",
        ),
        remark(
            all.iter().filter(|lengths| lengths.exact.as_ref().is_some_and(Curve::is_cut_short)),
            "The exact curve ends where the solver stopped following the game for",
        ),
    ];
    let groups = of_like_length(&all);
    let charts = groups.iter().enumerate().flat_map(|(index, group)| {
        let suffix = if index == 0 { String::new() } else { format!("-{}", index + 1) };
        [
            distribution(&format!("distribution{suffix}"), group),
            tail(&format!("tail{suffix}"), group),
        ]
    });
    let together = (groups.len() > 1).then(|| cumulative(&all.iter().collect::<Vec<_>>()));
    let body = html! {
        (page::charts(charts.map(Some).chain([together])))
        @for aside in asides.iter().flatten() { (page::aside(aside)) }
        (selection.note_omitted(selection.drawn.len(), "histogram.csv"))
    };
    page::section("lengths", "Length of a game", body)
}

fn remark<'a>(concerned: impl Iterator<Item = &'a Lengths<'a>>, opening: &str) -> Option<String> {
    let labels: Vec<&str> = concerned.map(|lengths| lengths.entry.label()).collect();
    (!labels.is_empty()).then(|| format!("{opening} {}.", labels.join(", ")))
}

/// Groups that can share an axis, the shortest first.
fn of_like_length<'a>(all: &'a [Lengths<'a>]) -> Vec<Vec<&'a Lengths<'a>>> {
    let (mut left, mut groups): (Vec<&Lengths>, _) = (all.iter().collect(), Vec::new());
    while let Some(least) = left.iter().map(|lengths| lengths.reach()).min() {
        groups.push(left.extract_if(.., |lengths| lengths.reach() / WIDE <= least).collect());
    }
    groups
}

/// Where the axis of turns begins: at 0, unless that would waste half of it.
fn start(all: &[&Lengths], end: u64) -> u64 {
    let first = all.iter().map(|lengths| lengths.first()).min().unwrap_or(0);
    // The margin is wider than a histogram's bucket.
    let margin = end.saturating_sub(first) / 20 + first / 4000 + 2;
    if first > end / 2 && end > 50 { first.saturating_sub(margin) } else { 0 }
}

fn frame(id: &str, title: &str, what: &str, all: &[&Lengths]) -> Frame {
    let how = match (all.iter().any(|l| l.played.is_some()), all.iter().any(|l| l.exact.is_some()))
    {
        (true, true) => "Marks are the games played, lines the exact solution.",
        (true, false) => "Marks are the games played.",
        (false, _) => "Lines are the exact solution.",
    };
    Frame::new(id, title).note(what).note(how)
}

fn distribution(id: &str, all: &[&Lengths]) -> Markup {
    let end = all.iter().map(|lengths| lengths.reach()).max().unwrap_or(0).saturating_add(1);
    let start = start(all, end);
    let edges: Vec<Vec<u64>> = all.iter().map(|lengths| edges(lengths, start, end)).collect();
    let series =
        all.iter().zip(&edges).map(|(lengths, edges)| densities(lengths, edges, all.len() == 1));
    let series: Vec<Series> = series.collect();
    let y = Scale::linear(Series::heights(&series).into_iter().chain([0.0]), Unit::Percent);
    let ends = edges.iter().filter_map(|edges| Some(*edges.last()? as f64 + 0.5));
    let x = Scale::tight(ends.chain([start as f64]), Unit::Count);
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
    if let Some(curve) = &lengths.exact {
        series
            .line
            .push(bins().filter(|bin| curve.knows(bin.1)).map(|bin| point(curve, bin)).collect());
    }
    if let Some(curve) = &lengths.played {
        let seen = bins().filter(|bin| bin.1 >= curve.first() && bin.0 < curve.last());
        let marks: Vec<Point> =
            seen.clone().map(|bin| point(curve, bin)).filter(|at| at.1 > 0.0).collect();
        series.mark(marks.iter().copied().step_by(marks.len().div_ceil(70).max(1)));
        // Shaded bars would only muddy several exact curves.
        if is_alone || lengths.exact.is_none() {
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

fn tail(id: &str, all: &[&Lengths]) -> Markup {
    let games = all.iter().filter_map(|lengths| Some(lengths.entry.tally()?.games())).max();
    let smallest = games.map_or(SMALLEST_SHARE, |games| 1.0 / games.max(100) as f64);
    let ends = all.iter().flat_map(|lengths| {
        let exact = lengths.exact.iter().map(|curve| curve.upper_quantile(smallest));
        exact.chain(lengths.played.iter().map(Curve::last))
    });
    let end = ends.max().unwrap_or(0);
    let start = start(all, end);
    let read = |curve: &Curve, count, offset| -> Vec<Point> {
        let known = sample_points(start..=end, count, offset).filter(|&turns| curve.knows(turns));
        let points = known.map(|turns| (turns as f64, curve.above(turns)));
        points.filter(|point| point.1 >= smallest).collect()
    };
    let series = all.iter().enumerate().map(|(index, lengths)| {
        let mut series = lengths.series();
        series.line.extend(lengths.exact.iter().map(|curve| read(curve, 120, 0.0)));
        let offset = index as f64 / all.len() as f64;
        series.mark(lengths.played.iter().flat_map(|curve| read(curve, 30, offset)));
        series
    });
    let series: Vec<Series> = series.collect();
    let x = Scale::tight([start as f64, end as f64], Unit::Count);
    let y = Scale::log(Series::heights(&series).into_iter().chain([1.0]), Unit::Odds);
    let has_unfinished = all.iter().any(|lengths| !lengths.entry.all_finish());
    let frame = frame(id, "The tail", "Games not yet over after each turn, on a log scale.", all)
        .note_if(has_unfinished, "A curve levels off at its share of unfinished games.");
    Plot { x, x_title: TURNS.into(), y, series }.draw(frame)
}

/// Keeps short games in sight beside far longer ones.
fn cumulative(all: &[&Lengths]) -> Markup {
    let read = |curve: &Curve, steps: u32| -> Vec<Point> {
        let shares = (0..=steps).map(|step| 1.0 - f64::from(step) / f64::from(steps));
        let turns = shares.map(|share| curve.upper_quantile(share.clamp(LEFT_OUT, 1.0 - LEFT_OUT)));
        turns.map(|turns| (turns as f64, 1.0 - curve.above(turns))).collect()
    };
    let series = all.iter().map(|lengths| {
        let mut series = lengths.series();
        series.line.extend(lengths.exact.iter().map(|curve| read(curve, 60)));
        series.mark(lengths.played.iter().flat_map(|curve| read(curve, 15)));
        series
    });
    let x = Scale::log(all.iter().flat_map(|l| [l.first() as f64, l.reach() as f64]), Unit::Count);
    let y = Scale::linear([0.0, 1.0], Unit::Percent);
    let frame = frame(
        "cumulative",
        "Games that are over",
        "The share of all games over by each turn.",
        all,
    );
    Plot { x, x_title: TURNS.into(), y, series: series.collect() }.draw(frame)
}
