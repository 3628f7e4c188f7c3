//! The one result type that every exporter reads.

use ladders_engine::rules::Rules;
use ladders_engine::scenario::Setup;
use ladders_engine::simulate::Plan;
use ladders_engine::text::did_you_mean;

use super::grid::Grid;
use super::lists::spelt_out;
use super::notes::first_few;
use super::own_rules::{Value, add_values};
use super::{Axis, Contrast, Difference, Entry, GridError, Measure, Request, contrast};

/// A grid of scenarios with their results. It follows from its [`Request`] and the tallies of
/// its games alone, so a stored run gives the same study on any machine.
///
/// ```
/// use ladders::analysis::{Measure, Request, Study};
/// use ladders::{Board, Rule};
///
/// let mut request = Request::new(vec![Board::classic()]);
/// request.rules.insert(Rule::End, "exact,finish".into());
/// let mut study = Study::new(request)?;
/// study.solve(1)?;
///
/// let turns = study.difference(&study.contrasts()[0], Measure::Turns).unwrap();
/// assert_eq!(format!("{:.3}", turns.difference), "-4.726");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Study {
    request: Request,
    pub(super) entries: Vec<Entry>,
    axes: Vec<Axis>,
    contrasts: Vec<Contrast>,
    notes: Vec<String>,
    /// The boards that have no scenario.
    pub(super) unplayable: Vec<String>,
    /// The user's own dice and end rules, which follow the values in the request's lists.
    pub(crate) own_values: Vec<Value>,
    /// Of all its dice, in combinations that were left out too.
    pub(crate) highest_roll: u32,
    /// The threads that its results were worked out on, which writing them may use too.
    pub(crate) threads: usize,
    /// Whether to solve the distribution of stalls, which can cost more than all the rest.
    pub(crate) wants_stalls: bool,
    /// The same for that of rolls. It is solved anyway where `within` needs it.
    pub(crate) wants_rolls: bool,
}

impl Study {
    /// Checks and lays out the grid. Results come from [`record`](Self::record) or
    /// [`solve`](Self::solve).
    pub fn new(request: Request) -> Result<Self, GridError> {
        Self::with_own_values(request, Vec::new())
    }

    /// The same with typed rules, whose end rules and dice may be your own. Their values join the
    /// request's lists, your own last, and the grid is every combination: rules that differ in two
    /// things make four scenarios. A rule that all leave at its default adds no value.
    pub fn with_rules(mut request: Request, rules: &[Rules]) -> Result<Self, GridError> {
        let own_values = add_values(&mut request, rules);
        Self::with_own_values(request, own_values)
    }

    pub(crate) fn with_own_values(
        mut request: Request,
        own_values: Vec<Value>,
    ) -> Result<Self, GridError> {
        request.check_minutes()?;
        // A later release may have more end rules, and must still read this run.
        request.rules.iter_mut().for_each(|(&rule, list)| *list = spelt_out(rule, list));
        let mut grid = Grid::new(&request.boards, &request.rules, &own_values)?;
        grid.entries.iter_mut().for_each(|entry| entry.asked = request.asked_of(entry));
        let contrasts = match &request.baseline {
            Some(label) => contrast::against(&grid, find(&grid.entries, label)?),
            None => contrast::along_axes(&grid),
        };
        let Grid { entries, axes, notes, unplayable, highest_roll, .. } = grid;
        Ok(Self {
            request,
            entries,
            axes,
            contrasts,
            notes,
            unplayable,
            own_values,
            highest_roll,
            threads: 1,
            wants_stalls: true,
            wants_rolls: true,
        })
    }

    /// What was asked for.
    pub fn request(&self) -> &Request {
        &self.request
    }

    /// The games that were asked for; none if the figures are exact.
    pub fn plan(&self) -> Option<&Plan> {
        self.request.plan.as_ref()
    }

    /// Nothing of a grid's layout depends on the plan.
    pub(crate) fn plan_mut(&mut self) -> Option<&mut Plan> {
        self.request.plan.as_mut()
    }

    /// The command line that reproduces the results. No flag can give your own end rule or dice,
    /// so with those it is the one that replays the saved run.
    pub fn command(&self) -> String {
        if self.own_values.is_empty() {
            self.request.command(self.entries.len() == 1)
        } else {
            "ladders verify DIR".into()
        }
    }

    /// The scenarios: by board, then by each rule in the order of the result columns.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The setup of each entry, for [`Simulation::run_grid`](crate::simulate::Simulation).
    pub fn setups(&self) -> Vec<Setup> {
        self.entries.iter().map(|entry| entry.setup().clone()).collect()
    }

    /// The axes on which the scenarios differ.
    pub fn axes(&self) -> &[Axis] {
        &self.axes
    }

    /// What was reset, left out or found twice when the grid was laid out.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Each scenario against the named baseline, or else against the one that differs from it
    /// only in having some axis's first value.
    pub fn contrasts(&self) -> &[Contrast] {
        &self.contrasts
    }

    /// The contrasts in which the entry with this index is set against another.
    pub(crate) fn contrasts_of(&self, scenario: usize) -> &[Contrast] {
        let from = |scenario| self.contrasts.partition_point(|c| c.scenario < scenario);
        &self.contrasts[from(scenario)..from(scenario + 1)]
    }

    /// One measure of a contrast, if both of its scenarios have it.
    pub fn difference(&self, contrast: &Contrast, measure: Measure) -> Option<Difference> {
        let entry = |index: usize| self.entries.get(index);
        Difference::between(entry(contrast.scenario)?, entry(contrast.baseline)?, measure)
    }
}

fn find(entries: &[Entry], label: &str) -> Result<usize, GridError> {
    let labels = || entries.iter().map(Entry::label);
    labels().position(|known| known == label).ok_or_else(|| {
        let known = format!("the scenarios are {}", first_few(labels(), ", "));
        let advice = did_you_mean(label, labels(), &known);
        GridError::Baseline { label: label.chars().take(60).collect(), advice }
    })
}
