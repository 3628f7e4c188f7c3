//! Many boards: their length against what differs between them.

use ladders_engine::text::thousands;
use maud::{Markup, html};

use super::length::Lengths;
use crate::analysis::{Entry, ScenarioColumns, Study};
use crate::report::chart::{Frame, Plot, Point, Scale, Series, Style, Unit};
use crate::report::page;
use crate::report::selection::{MOST_LISTED, spread};
use crate::tabular::Cell;

const MOST_CHARTS: usize = 8;
const MOST_DOTS: usize = 500;

/// A column of `boards.csv`, with a value for each board in the study's order.
type Feature = (String, Vec<Option<f64>>);

pub fn section(study: &Study) -> Markup {
    if study.request().boards.len() <= MOST_LISTED {
        return html! {};
    }
    let (lengths, features) = (Lengths::of(study), features(study));
    let charts = features.iter().take(MOST_CHARTS).enumerate();
    let charts = page::charts(charts.map(|(index, feature)| chart(index, feature, &lengths)));
    let body = html! {
        @if !charts.0.is_empty() {
            (charts)
            p.aside {
                "Boards differ in several things at once, so a slope need not be the effect of one. "
                @if lengths.has_worst_cases() { "A board's mean is that of its longest scenario. " }
                @if features.len() > MOST_CHARTS { "Only the first " (MOST_CHARTS) " columns of boards.csv that differ are drawn. " }
                @if let Some(note) = lengths.note_unranked() { (note) }
            }
        }
    };
    page::section("features", "What differs between the boards", body)
}

/// The columns of numbers that are not all the same, and that repeat no other.
fn features(study: &Study) -> Vec<Feature> {
    let boards = study.entries().chunk_by(|a, b| a.board_name() == b.board_name());
    let boards: Vec<&Entry> = boards.map(|entries| &entries[0]).collect();
    let mut features: Vec<Feature> = Vec::new();
    // Boards can have thousands of columns of their own. One more than is drawn shows that.
    for column in &ScenarioColumns::of(study.request()).boards[1..] {
        if features.len() > MOST_CHARTS {
            break;
        }
        let number = |entry: &&Entry| match column.cell(entry) {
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

fn chart(index: usize, (name, values): &Feature, lengths: &Lengths) -> Option<Markup> {
    let points =
        lengths.boards.iter().filter_map(|board| Some((values[board.index]?, board.longest?.1)));
    let points: Vec<Point> = points.collect();
    points.first()?;
    let mut dots = Series::new("a board", Style::DOT);
    dots.mark(spread(&points, MOST_DOTS));
    let mut middle = Series::new("median of like boards", Style::ALL[1]);
    middle.line.push(medians(points.clone()));

    let are_whole = points.iter().all(|point| point.0.fract() == 0.0);
    let x = Scale::linear(
        points.iter().map(|point| point.0),
        if are_whole { Unit::Count } else { Unit::Number },
    );
    // A few very long boards would press all the others flat.
    let is_wide = points[points.len() - 1].1 > 10.0 * points[0].1;
    let scale = if is_wide { Scale::log } else { Scale::linear };
    let y = scale(points.iter().map(|point| point.1), Unit::Number);
    let x_title = match name.as_str() {
        "climb" => "squares climbed, over all the ladders",
        "drop" => "squares dropped, over all the snakes",
        name => name,
    };
    let frame = Frame::new(&format!("feature-{}", index + 1), &format!("Mean {} by {name}", lengths.unit))
        .note_if(y.is_log(), "On a log scale.")
        .note_if(
            points.len() > MOST_DOTS,
            &format!(
                "The dots are {MOST_DOTS} of {} boards, from the shortest to the longest. The line is of them all.",
                thousands(points.len() as u64)
            ),
        );
    Some(Plot { x, x_title: x_title.into(), y, series: vec![dots, middle] }.draw(frame))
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
