//! The whole of a large grid at a glance: lines along a rule that is swept over a number, and
//! clouds of many boards.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use ladders_engine::dice::Chance;
use ladders_engine::rules::Rule;
use ladders_engine::text::thousands;
use maud::{Markup, html};

use super::chart::frame::{Frame, Point, Style};
use super::chart::plot::{Mark, Plot, Scale, Series, TickFormat, spread};
use super::choices::{MOST_CHOICES, Shown, length_for_readers, rankable_length};
use super::page;
use super::words::{chart_title, name_on, topic};
use crate::analysis::{Axis, Entry, Estimate, Measure, Over, ScenarioColumn, Study};
use crate::requirements::Assessment;
use crate::tabular::Cell;

/// Fewer values than this make no line.
const FEWEST_VALUES: usize = 3;

/// What stands before and after a number.
type Pattern = (String, String);

/// Scenarios that differ only in the number.
#[derive(Clone)]
struct Line<'a> {
    /// Their values on the other axes.
    label: String,
    /// In rising order.
    points: Vec<(f64, &'a Entry)>,
}

/// A rule that a grid varies over a number, such as the 2 to 30 of `--dice d2-d30`.
struct Sweep<'a> {
    rule: Rule,
    lines: Vec<Line<'a>>,
    pattern: Pattern,
    values: usize,
}

impl<'a> Sweep<'a> {
    /// Those with the most values first.
    fn all(study: &'a Study) -> Vec<Self> {
        let rules = Rule::ALL.iter().filter(|&&rule| study.axes().contains(&Axis::Rule(rule)));
        let mut sweeps: Vec<Self> = rules.filter_map(|&rule| Self::over(rule, study)).collect();
        sweeps.sort_by_key(|sweep| Reverse(sweep.values));
        sweeps
    }

    fn over(rule: Rule, study: &'a Study) -> Option<Self> {
        let entries = study.entries();
        let is_by_seat = entries.iter().any(|entry| entry.setup().rules().shields.len() > 1);
        let spellings: Vec<String> =
            entries.iter().map(|e| spelling(e, rule, is_by_seat)).collect();
        let (pattern, numbers) = commonest_pattern(&spellings)?;
        let mut lines: Vec<Line> = Vec::new();
        let mut places = BTreeMap::new();
        let mut others = study.axes().to_vec();
        others.retain(|&axis| axis != Axis::Rule(rule));
        for (entry, spelling) in study.entries().iter().zip(&spellings) {
            let Some(&number) = numbers.get(spelling.as_str()) else { continue };
            let values: Vec<String> = others.iter().map(|&axis| entry.value_on(axis)).collect();
            let place = *places.entry(values).or_insert_with(|| {
                let label = name_on(entry, &others);
                lines.push(Line { label, points: Vec::new() });
                lines.len() - 1
            });
            lines[place].points.push((number, entry));
        }
        lines.iter_mut().for_each(|line| line.points.sort_by(|a, b| a.0.total_cmp(&b.0)));
        Some(Self { rule, lines, pattern, values: numbers.len() })
    }

    /// What the number counts.
    fn title(&self) -> String {
        match (self.rule, self.pattern.0.as_str(), self.pattern.1.as_str()) {
            (Rule::Dice, "1d", "") => "sides of the die".into(),
            (Rule::Dice, "", die) => format!("number of {die} dice"),
            (Rule::Dice, dice, "") if dice.ends_with('d') => {
                format!("sides of the dice in {dice}N")
            }
            (Rule::Dice, ..) => "the number that varies in the dice".into(),
            (Rule::Positions, before, _) => {
                format!("starting square of seat {}", before.matches(':').count() + 1)
            }
            (Rule::OtherDice, "1d", "") => "sides of the other die".into(),
            (Rule::OtherDiceFrom, ..) => "first square with the other dice".into(),
            (Rule::Finishers, ..) => "tokens home when the game ends".into(),
            (Rule::LadderChance, ..) => "chance that a ladder is taken".into(),
            (Rule::SnakeChance, ..) => "chance that a snake is taken".into(),
            (Rule::Shields, before, after) if !(before.is_empty() && after.is_empty()) => {
                format!("shields of seat {}", before.matches(':').count() + 1)
            }
            (rule, "", "") => topic(rule),
            (rule, ..) => format!("the number that varies in {}", topic(rule)),
        }
    }
}

/// A rule's value with the numbers that its usual spelling leaves out.
fn spelling(entry: &Entry, rule: Rule, is_by_seat: bool) -> String {
    let rules = entry.setup().rules();
    let decimal = |c: Chance| (c.numerator() as f64 / c.denominator() as f64).to_string();
    match (rule, rules.get(rule)) {
        (Rule::Dice | Rule::OtherDice, dice) if dice.starts_with('d') => format!("1{dice}"),
        (Rule::Positions, _) => {
            rules.starting_squares().iter().map(u32::to_string).collect::<Vec<_>>().join(":")
        }
        (Rule::Shields, shields) if is_by_seat && !shields.contains(':') => {
            vec![shields; rules.players as usize].join(":")
        }
        (Rule::Finishers, _) => rules.finisher_count().to_string(),
        (Rule::LadderChance, _) => decimal(rules.ladder_chance),
        (Rule::SnakeChance, _) => decimal(rules.snake_chance),
        (_, value) => value,
    }
}

/// The pattern that most of the spellings fit, with the number in each of those.
fn commonest_pattern(spellings: &[String]) -> Option<(Pattern, BTreeMap<&str, f64>)> {
    let mut patterns: BTreeMap<(&str, &str), BTreeMap<&str, f64>> = BTreeMap::new();
    let distinct: BTreeSet<&str> = spellings.iter().map(String::as_str).collect();
    // A long list of faces is no sweep, and would cost the square of its length.
    for spelling in distinct.into_iter().filter(|spelling| spelling.len() <= 512) {
        let mut start = 0;
        let is_numeric = |byte: &u8| byte.is_ascii_digit() || *byte == b'.';
        for run in spelling.as_bytes().chunk_by(|a, b| is_numeric(a) == is_numeric(b)) {
            let end = start + run.len();
            if let Ok(number) = spelling[start..end].parse() {
                let pattern = (&spelling[..start], &spelling[end..]);
                patterns.entry(pattern).or_default().insert(spelling, number);
            }
            start = end;
        }
    }
    let ((before, after), numbers) =
        patterns.into_iter().max_by_key(|(_, numbers)| numbers.len())?;
    (numbers.len() >= FEWEST_VALUES).then(|| ((before.into(), after.into()), numbers))
}

const MOST_SWEEPS: usize = 2;
/// A longer line keeps only its ups and downs.
const MOST_POINTS: usize = 120;
const MOST_MARKS: usize = 40;

/// A line for each choice, along each rule that is swept over a number.
pub fn sweeps(study: &Study, shown: &Shown) -> Markup {
    let body = html! {
        @for sweep in Sweep::all(study).iter().take(MOST_SWEEPS) { (sweep_charts(sweep, study, shown)) }
    };
    page::section("sweep", "Across the grid", body)
}

fn sweep_charts(sweep: &Sweep, study: &Study, shown: &Shown) -> Markup {
    let mut lines = sweep.lines.clone();
    if lines.len() > MOST_CHOICES {
        lines.retain(|line| line.points.iter().any(|point| shown.draws(point.1)));
    }
    let entries = || lines.iter().flat_map(|line| &line.points).map(|point| point.1);
    let players: BTreeSet<u32> = entries().map(|entry| entry.setup().rules().players).collect();
    let mut measures = vec![length_for_readers(study), Measure::Within];
    if entries().any(|entry| entry.has_results() && !entry.all_finish()) {
        measures.push(Measure::Finish);
    }
    // A seat's share of the wins cannot be compared between numbers of players.
    if players.len() == 1 && !players.contains(&1) {
        measures.push(Measure::FirstSeat);
    }
    let chart = |measure| sweep_chart(&chart_title(measure, study), measure, sweep, &lines);
    html! {
        (page::charts(measures.into_iter().map(chart)))
        (shown.note_omitted(entries().count()))
    }
}

/// A scenario's place on a line.
#[derive(Clone, Copy)]
struct LinePoint {
    x: f64,
    estimate: Estimate,
    is_hollow: bool,
}

fn sweep_chart(title: &str, measure: Measure, sweep: &Sweep, lines: &[Line]) -> Option<Markup> {
    let marks = MOST_MARKS / lines.len().div_ceil(2).clamp(1, 3);
    let series = lines
        .iter()
        .enumerate()
        .map(|(index, line)| series(line, Style::nth(index), measure, marks));
    let series: Vec<Series> = series.filter(|series| !series.marks.is_empty()).collect();
    if series.is_empty() {
        return None;
    }
    let heights = Series::heights(&series);
    let y = match measure.is_share() {
        true => Scale::linear(
            heights.into_iter().map(|y| y.clamp(0.0, 1.0)).chain([0.0]),
            TickFormat::Percent,
        ),
        false => Scale::fitting(heights, TickFormat::Number),
    };
    let frame = Frame::new(&format!("sweep-{}-{}", sweep.rule.flag(), measure.column()), title)
        .note_if(y.is_log(), "On a log scale.")
        .note_if(
            series.iter().any(|s| !s.areas.is_empty()),
            "95% intervals are shaded, where wider than the line.",
        )
        .note_if(series.iter().flat_map(|s| &s.marks).any(|mark| mark.is_hollow), Style::HOLLOW);
    Some(Plot { x: across(lines), x_title: sweep.title(), y, series }.draw(frame))
}

/// Logarithmic for numbers that multiply, such as 100, 1k, 10k, 100k.
fn across(lines: &[Line]) -> Scale {
    let mut numbers: Vec<f64> = lines.iter().flat_map(|l| &l.points).map(|point| point.0).collect();
    numbers.sort_by(f64::total_cmp);
    numbers.dedup();
    let is_skewed =
        numbers[numbers.len() / 2] < numbers[numbers.len() - 1] / 8.0 && numbers[0] > 0.0;
    let scale = if is_skewed { Scale::log } else { Scale::tight };
    let are_whole = numbers.iter().all(|number| number.fract() == 0.0);
    scale(numbers, if are_whole { TickFormat::Count } else { TickFormat::Number })
}

fn series(line: &Line, style: Style, measure: Measure, most_marks: usize) -> Series {
    let counts_every_game = measure.spec().over == Over::AllGames;
    let stop = |&(number, entry): &(f64, &Entry)| {
        let is_hollow = !counts_every_game && !entry.can_be_ranked();
        let estimate = entry.estimate(measure)?;
        Some(LinePoint { x: number, estimate, is_hollow })
    };
    let stops = thinned(line.points.iter().map(stop).collect());
    let at = |stop: &LinePoint| (stop.x, stop.estimate.value);

    let mut series = Series::new(&line.label, style);
    // The line breaks at a scenario that has no such figure.
    for piece in stops.split(Option::is_none).filter(|piece| !piece.is_empty()) {
        series.line.push(piece.iter().flatten().map(at).collect());
        series.shade(piece.iter().flatten().filter_map(|s| Some((s.x, s.estimate.interval?))));
    }
    // Thinning the kinds apart keeps the warning of a rare hollow mark.
    for is_hollow in [false, true] {
        let alike = stops.iter().flatten().filter(|stop| stop.is_hollow == is_hollow);
        let marks: Vec<Mark> = alike.map(|stop| Mark { at: at(stop), is_hollow }).collect();
        series.marks.extend(spread(&marks, most_marks));
    }
    series
}

/// Of each stretch of a long line, the lowest and highest stops and a hollow one. A stretch
/// with no figure stays a gap.
fn thinned(stops: Vec<Option<LinePoint>>) -> Vec<Option<LinePoint>> {
    if stops.len() <= MOST_POINTS {
        return stops;
    }
    let mut thinned = Vec::new();
    for stretch in stops.chunks(stops.len().div_ceil(MOST_POINTS / 2)) {
        let mut known: Vec<LinePoint> = stretch.iter().flatten().copied().collect();
        if known.is_empty() {
            thinned.push(None);
            continue;
        }
        known.sort_by(|a, b| a.estimate.value.total_cmp(&b.estimate.value));
        let mut kept = vec![known[0], known[known.len() - 1]];
        kept.extend(known.iter().find(|stop| stop.is_hollow));
        kept.sort_by(|a, b| a.x.total_cmp(&b.x));
        thinned.extend(kept.into_iter().map(Some));
    }
    thinned
}

/// Fewer boards make no cloud.
const FEWEST_BOARDS: usize = 31;
const MOST_FEATURES: usize = 8;
const MOST_DOTS: usize = 500;

/// A column of `boards.csv`, with a value for each of some boards.
type Feature = (String, Vec<Option<f64>>);

/// Many boards: their length against what differs between them.
pub fn of_boards(assessment: &Assessment) -> Markup {
    let study = assessment.study;
    if study.request().boards.len() < FEWEST_BOARDS {
        return html! {};
    }
    let measure = length_for_readers(study);
    // Each board's longest scenario with its mean, the shortest first.
    let mut boards: Vec<(&Entry, f64)> = Vec::new();
    for row in assessment.standings("board").iter().flat_map(|standings| &standings.rows) {
        boards.extend(
            rankable_length(study, row).map(|(index, mean)| (&study.entries()[index], mean)),
        );
    }
    boards.sort_by(|a, b| a.1.total_cmp(&b.1));
    let features = features(&assessment.columns.boards[1..], &boards);
    let charts = features.iter().take(MOST_FEATURES).enumerate();
    let charts =
        page::charts(charts.map(|(index, feature)| cloud(index, feature, &boards, measure)));
    let body = html! {
        @if !charts.0.is_empty() {
            (charts)
            p.aside {
                "Boards differ in several things at once, so a slope need not be the effect of one. \
                 A board's mean is that of its longest scenario. "
                @if features.len() > MOST_FEATURES { "Only the first " (MOST_FEATURES) " columns of boards.csv that differ are drawn. " }
                @if boards.len() < study.request().boards.len() { "Boards whose games may not finish are left out." }
            }
        }
    };
    page::section("features", "What differs between the boards", body)
}

/// The columns of numbers that are not all the same, and that repeat no other.
fn features(columns: &[ScenarioColumn], boards: &[(&Entry, f64)]) -> Vec<Feature> {
    let mut features: Vec<Feature> = Vec::new();
    // Boards can have thousands of columns of their own. One more than is drawn shows that.
    for column in columns {
        if features.len() > MOST_FEATURES {
            break;
        }
        let number = |board: &(&Entry, f64)| match column.cell(board.0) {
            Cell::Empty => Some(None),
            cell => cell.number().filter(|number| number.abs() < 1e15).map(Some),
        };
        let Some(values) = boards.iter().map(number).collect::<Option<Vec<_>>>() else { continue };
        let first = values.iter().flatten().next();
        let differs = values.iter().flatten().any(|value| Some(value) != first);
        if differs && features.iter().all(|known| known.1 != values) {
            features.push((column.name().into(), values));
        }
    }
    features
}

fn cloud(
    index: usize,
    (name, values): &Feature,
    boards: &[(&Entry, f64)],
    measure: Measure,
) -> Option<Markup> {
    let points = values.iter().zip(boards).filter_map(|(value, board)| Some(((*value)?, board.1)));
    let points: Vec<Point> = points.collect();
    points.first()?;
    let mut dots = Series::new("a board", Style::DOT);
    dots.mark(spread(&points, MOST_DOTS));
    let mut middle = Series::new("median of like boards", Style::ALL[1]);
    middle.line.push(medians(points.clone()));

    let are_whole = points.iter().all(|point| point.0.fract() == 0.0);
    let x = Scale::linear(
        points.iter().map(|point| point.0),
        if are_whole { TickFormat::Count } else { TickFormat::Number },
    );
    // A few very long boards would press all the others flat.
    let is_wide = points[points.len() - 1].1 > 10.0 * points[0].1;
    let scale = if is_wide { Scale::log } else { Scale::linear };
    let y = scale(points.iter().map(|point| point.1), TickFormat::Number);
    let frame = Frame::new(&format!("feature-{}", index + 1), &format!("Mean {} by {name}", measure.heading()))
        .note_if(y.is_log(), "On a log scale.")
        .note_if(
            points.len() > MOST_DOTS,
            &format!(
                "The dots are {MOST_DOTS} of {} boards, from the shortest to the longest. The line is of them all.",
                thousands(points.len() as u64)
            ),
        );
    Some(
        Plot { x, x_title: format!("{name}, as in boards.csv"), y, series: vec![dots, middle] }
            .draw(frame),
    )
}

/// Of groups of neighbours. Boards with one value are never parted.
fn medians(mut points: Vec<Point>) -> Vec<Point> {
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    // With more boards the line gets both finer and steadier.
    let least = 2 * points.len().isqrt();
    let mut groups: Vec<Vec<Point>> = Vec::new();
    for alike in points.chunk_by(|a, b| a.0 == b.0) {
        match groups.last_mut() {
            Some(group) if group.len() < least => group.extend(alike),
            _ => groups.push(alike.to_vec()),
        }
    }
    let centre = |group: Vec<Point>| {
        let (across, up) = group.into_iter().unzip();
        (median(across), median(up))
    };
    groups.into_iter().map(centre).collect()
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2].midpoint(values[(values.len() - 1) / 2])
}
