//! What the reader chooses between, and the scenarios that stand for those choices in the charts.

use ladders_engine::rules::{Rule, Rules};
use ladders_engine::text::{printable, thousands};
use maud::{Markup, html};

use super::chart::frame::Style;
use super::page;
use super::words::{name_on, term};
use crate::analysis::{Axis, Entry, Measure, Pair, Study};
use crate::output::same_dice;
use crate::requirements::{Assessment, Standing, Standings};
use crate::tabular::TableError;

/// The rows of the first page's table.
pub const MOST_CHOICES: usize = 12;
/// The rows of the later tables.
const MOST_LISTED: usize = 3 * MOST_CHOICES;

/// A choice is a row of `--by`, or else a board with its rules, over all numbers of players.
pub struct Choices<'a> {
    pub assessment: Assessment<'a>,
    /// A row for each choice, the best first.
    pub standings: Standings,
}

impl<'a> Choices<'a> {
    pub fn of(study: &'a Study) -> Result<Self, TableError> {
        let assessment = Assessment::of(study)?;
        let standings = match &assessment.standings {
            Some(standings) => standings.clone(),
            None => assessment.standings(&usual_columns(study))?,
        };
        Ok(Self { assessment, standings })
    }

    pub fn study(&self) -> &'a Study {
        self.assessment.study
    }

    /// Those of the first page's table.
    pub fn best(&self) -> &[Standing] {
        &self.standings.rows[..self.standings.rows.len().min(MOST_CHOICES)]
    }

    /// Such as `bounce, extra roll on 6`.
    pub fn name(&self, row: &Standing) -> String {
        let mut parts = Vec::new();
        for (column, value) in self.standings.by.iter().zip(&row.values) {
            parts.push(match column.rule() {
                Some(rule) => term(rule, self.rules_of(row.scenarios[0])),
                None if column.has_names() => value.in_short(),
                None => format!("{}: {}", column.name(), value.in_short()),
            });
        }
        printable(&parts.join(", "))
    }

    /// Of a scenario that was left out, too.
    pub fn rules_of(&self, scenario: usize) -> &'a Rules {
        let entries = self.study().entries();
        match entries.get(scenario) {
            Some(entry) => entry.setup().rules(),
            None => &self.study().left_out()[scenario - entries.len()].rules,
        }
    }

    /// The contrasts in which a row's scenarios are set against others on the same throws.
    pub fn same_dice(&self, row: &Standing) -> Vec<Pair<'a>> {
        let pairs = row.scenarios.iter().flat_map(|&scenario| self.study().pairs_of(scenario));
        pairs.filter(|pair| pair.winner_changed().is_some()).collect()
    }

    /// Of those of the best rows, the one whose winner changes most often.
    pub fn most_changed(&self) -> Option<Pair<'a>> {
        same_dice::most_changed(self.best().iter().flat_map(|row| self.same_dice(row)))
    }

    /// Whether each row's scenarios differ in nothing but their numbers of players.
    pub fn are_over_players(&self) -> bool {
        self.best().iter().all(|row| {
            let players = row.scenarios.iter().map(|&scenario| self.rules_of(scenario).players);
            let mut players: Vec<u32> = players.collect();
            players.sort_unstable();
            players.windows(2).all(|pair| pair[0] != pair[1])
        })
    }
}

/// All that varies but the players. They are the choices only if nothing else varies.
fn usual_columns(study: &Study) -> String {
    let (request, first) = (study.request(), study.entries()[0].setup().rules());
    let mut axes = Vec::new();
    if request.boards.len() > 1 {
        axes.push(Axis::Board);
    }
    if request.rule_sets.len() > 1 {
        axes.push(Axis::RuleSet);
    }
    for &rule in Rule::ALL.iter().filter(|&&rule| rule != Rule::Players) {
        // A value that no board can play is on no axis, but it is still a choice that fails.
        let was_left_out = request.rules.get(&rule).is_some_and(|list| list.contains([',', '-']))
            && study.left_out().iter().any(|other| other.rules.get(rule) != first.get(rule));
        if was_left_out || study.axes().contains(&Axis::Rule(rule)) {
            axes.push(Axis::Rule(rule));
        }
    }
    if axes.is_empty() {
        axes.push(study.axes().first().copied().unwrap_or(Axis::Board));
    }
    axes.iter().map(|axis| axis.name()).collect::<Vec<_>>().join(",")
}

/// Minutes, or else rolls: a reader need not learn what counts as a turn.
pub fn length_for_readers(study: &Study) -> Measure {
    if study.request().roll_seconds.is_some() { Measure::Minutes } else { Measure::Rolls }
}

/// The index of the scenario that stands for a row. One whose games never finish is the longest.
fn longest(study: &Study, row: &Standing) -> Option<usize> {
    let entries = study.entries();
    let length = |index: usize| entries[index].value(Measure::Rolls).unwrap_or(f64::INFINITY);
    let has_results = |&index: &usize| entries.get(index).is_some_and(Entry::has_results);
    row.scenarios
        .iter()
        .copied()
        .filter(has_results)
        .max_by(|&a, &b| length(a).total_cmp(&length(b)))
}

/// The same with its mean; none if any scenario of the row has no mean that can rank it.
pub fn rankable_length(study: &Study, row: &Standing) -> Option<(usize, f64)> {
    let can_rank = |&index: &usize| study.entries().get(index).is_some_and(Entry::can_be_ranked);
    if !row.scenarios.iter().all(can_rank) {
        return None;
    }
    let index = longest(study, row)?;
    Some((index, study.entries()[index].value(length_for_readers(study))?))
}

/// A scenario in the charts.
pub struct Drawn<'a> {
    pub entry: &'a Entry,
    pub name: String,
    pub style: Style,
}

/// The scenarios of the sections after the first page. A page's size has a bound, so a large grid
/// is shown by its best choices.
pub struct Shown<'a> {
    /// Those of the charts: one for each choice of the first page, or all of a small grid.
    pub drawn: Vec<Drawn<'a>>,
    /// Those of the tables, in the grid's order.
    pub listed: Vec<&'a Entry>,
    all: usize,
}

impl<'a> Shown<'a> {
    pub fn of(choices: &Choices<'a>) -> Self {
        let study = choices.study();
        let all = study.entries();
        let mut entries: Vec<&Entry> =
            choices.best().iter().filter_map(|row| Some(&all[longest(study, row)?])).collect();
        if study.request().baseline.is_some() {
            entries.extend(study.contrasts().first().map(|contrast| &all[contrast.baseline]));
        }
        if all.len() <= Style::ALL.len() {
            entries.extend(all);
        }
        let axes = if study.axes().is_empty() { &[Axis::Board] } else { study.axes() };
        let mut shown = Self { drawn: Vec::new(), listed: Vec::new(), all: all.len() };
        for entry in entries {
            if entry.has_results() && !shown.draws(entry) {
                let style = Style::nth(shown.drawn.len());
                shown.drawn.push(Drawn { entry, name: name_on(entry, axes), style });
            }
        }

        let of_the_best = choices.best().iter().flat_map(|row| &row.scenarios);
        let of_the_best: Vec<usize> = of_the_best.copied().take(MOST_LISTED).collect();
        for (index, entry) in all.iter().enumerate() {
            if all.len() <= MOST_LISTED || of_the_best.contains(&index) || shown.draws(entry) {
                shown.listed.push(entry);
            }
        }
        shown
    }

    /// The scenario of the best choice.
    pub fn leader(&self) -> Option<&Drawn<'a>> {
        self.drawn.first()
    }

    pub fn draws(&self, entry: &Entry) -> bool {
        self.drawn.iter().any(|drawn| std::ptr::eq(drawn.entry, entry))
    }

    pub fn note_drawn(&self) -> Markup {
        let text = "Each choice of the first page is drawn in its longest scenario.";
        html! { @if (1..self.all).contains(&self.drawn.len()) { (page::aside(text)) } }
    }

    /// Says so if only `count` of the scenarios are shown.
    pub fn note_omitted(&self, count: usize) -> Markup {
        let (some, all) = (thousands(count as u64), thousands(self.all as u64));
        let text = format!("{some} of the {all} scenarios are shown. The CSV files have them all.");
        html! { @if count < self.all { (page::aside(&text)) } }
    }
}
