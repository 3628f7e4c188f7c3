//! The members of `run.json` and of a checkpoint, the way between them and a [`Run`], and the
//! checks that stored games must pass.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::num::NonZeroU32;
use std::path::Path;
use std::sync::Arc;

use ladders_engine::board::{Board, BoardError, Layout, MAX_MISSED_TURNS, Square};
use ladders_engine::dice::{Dice, DiceError, DiceSet, Face};
use ladders_engine::exact::Solution;
use ladders_engine::rules::Capture;
use ladders_engine::rules::{EndRule, Rule};
use ladders_engine::scenario::{Scenario, Setup};
use ladders_engine::simulate::{
    Part, Plan, STREAM_VERSION, check_plan, games_of, was_counted_differently,
};
use ladders_engine::tally::{Histogram, Sums, Tally};
use ladders_engine::text::counted;
use serde::{Deserialize, Serialize};

use super::disk::{self, Envelope, TOOL_VERSION, to_text};
use super::error::{IoContext, StoreError};
use super::folder::{Digests, RECORD, checkpoint_path, is_half_done};
use super::state::{Run, Stage};
use crate::analysis::{Entry, Request, Study, Value};
use crate::odds::OddsTables;

const RUN: &str = "ladders run";
const SOLUTION: &str = "ladders solution";
const SHARD: &str = "ladders shard";
const CHECKPOINT: &str = "ladders checkpoint";
const ODDS: &str = "ladders odds";

const FIRST_VERSION_WITH_HOPELESS_AS_STUCK: u64 = 3;

const IN_MEMORY: &str = "a record has only text for keys, and is written to memory";

/// Where and how fast the command that finished a run worked. Nothing reads it back.
#[derive(Serialize)]
pub struct Computer {
    pub cpu: String,
    /// The kernels that played; none for a solution or a merge.
    pub kernel: Option<String>,
    pub threads: usize,
    pub seconds: f64,
}

#[derive(Serialize, Deserialize)]
struct RunRecord<'a> {
    stream_version: u32,
    request: StoredRequest,
    boards: Vec<StoredBoard>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    own_rules: Vec<StoredValue>,
    scenarios: Vec<StoredScenario<'a>>,
    /// For each row of a whole run that was played.
    #[serde(skip_serializing_if = "Option::is_none")]
    exact_means: Option<Vec<Option<Solution>>>,
    files: Digests,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    machine: Option<Computer>,
}

/// Read before the rest, whose shape may depend on it.
#[derive(Deserialize)]
struct StreamVersion {
    stream_version: u32,
}

#[derive(Serialize, Deserialize)]
struct StoredRequest {
    #[serde(flatten)]
    request: Request,
    per_game: bool,
}

/// A board as it is stored. It is judged again when it is read.
#[derive(Serialize, Deserialize)]
struct StoredBoard {
    name: String,
    about: String,
    source: String,
    size: Square,
    jumps: Vec<(Square, Square)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    goal: Option<Square>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    miss_turns: Vec<(Square, u32)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    roll_again: Vec<Square>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    columns: Option<NonZeroU32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    attributes: Vec<(String, String)>,
}

#[derive(Serialize, Deserialize)]
struct StoredScenario<'a> {
    /// Its row in `summary.csv`, from 1.
    row: usize,
    scenario: String,
    board: String,
    rules: BTreeMap<Rule, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    played: Option<Cow<'a, Part>>,
    /// Marks [outdated](Run::outdated) games that were loaded and saved again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    hopeless_as_capped: bool,
}

/// The text of the `run.json` of a computed run.
pub fn finished(run: &Run, files: Digests, machine: Computer) -> String {
    write(format_of(run), run, &run.parts, files, Some(machine))
}

/// The text of a checkpoint that has `parts` as what has been played of `run`.
pub fn checkpoint(run: &Run, parts: &[Part]) -> String {
    write(CHECKPOINT, run, parts, Digests::new(), None)
}

fn format_of(run: &Run) -> &'static str {
    match (run.plan(), run.shard()) {
        (None, _) => SOLUTION,
        (_, None) => RUN,
        (_, Some(_)) => SHARD,
    }
}

/// Scenarios of which nothing has been played are left out, which keeps the shards and early
/// checkpoints of a large grid small.
fn write(
    format: &str,
    run: &Run,
    parts: &[Part],
    files: Digests,
    machine: Option<Computer>,
) -> String {
    let request = run.study.request();
    let scenarios = run.study.entries().iter().enumerate().filter_map(|(index, entry)| {
        let played = parts.get(index).filter(|part| !part.games().is_empty());
        (played.is_some() || request.plan.is_none()).then(|| StoredScenario {
            row: index + 1,
            scenario: entry.label().into(),
            board: entry.board_name().into(),
            rules: stated_rules(entry.setup()),
            played: played.map(Cow::Borrowed),
            hopeless_as_capped: run.outdated.contains(&index),
        })
    });
    let means = run.study.entries().iter().map(|entry| entry.solution().cloned());
    let record = RunRecord {
        stream_version: STREAM_VERSION,
        request: StoredRequest { request: request.clone(), per_game: run.per_game },
        boards: request.boards.iter().map(StoredBoard::new).collect(),
        own_rules: StoredValue::all_of(&run.study),
        scenarios: scenarios.collect(),
        exact_means: (format == RUN).then(|| means.collect()),
        files,
        machine,
    };
    to_text(format, &record).expect(IN_MEMORY)
}

/// The `run.json` beside the tables of `ladders odds`.
#[derive(Serialize, Deserialize)]
pub struct OddsRecord {
    /// Release 0.1.1 did not store them.
    pub board_args: Option<Vec<String>>,
    board: StoredBoard,
    pub rules: BTreeMap<Rule, String>,
    pub turns: Option<u64>,
    files: Digests,
}

impl OddsRecord {
    pub fn new(tables: &OddsTables, files: Digests) -> Self {
        let setup = tables.scenario().setup();
        Self {
            board_args: Some(tables.board_args.clone()),
            board: StoredBoard::new(setup.board()),
            rules: stated_rules(setup),
            turns: tables.turns,
            files,
        }
    }

    pub fn board_name(&self) -> &str {
        &self.board.name
    }

    pub fn to_text(&self) -> String {
        to_text(ODDS, self).expect(IN_MEMORY)
    }
}

/// What was asked for, apart from the contents of the boards.
pub enum Invocation {
    Study { request: Box<Request>, per_game: bool, own_rules: Vec<String> },
    Odds(Box<OddsRecord>),
}

impl Invocation {
    pub fn of_run(run: &Run) -> Self {
        Self::Study {
            request: Box::new(run.study.request().clone()),
            per_game: run.per_game,
            own_rules: StoredValue::all_of(&run.study).iter().map(StoredValue::name).collect(),
        }
    }

    /// That of a finished run. It lays out no grid, and so is quick however large the run.
    pub fn read(envelope: &Envelope) -> Result<Self, StoreError> {
        #[derive(Deserialize)]
        struct Asked {
            request: StoredRequest,
            #[serde(default)]
            own_rules: Vec<StoredValue>,
        }
        if envelope.format == ODDS {
            return Ok(Self::Odds(envelope.members()?));
        }
        let Asked { request, own_rules } = envelope.members()?;
        let StoredRequest { mut request, per_game } = request;
        // Earlier releases stored it in the plan alone, where there was one.
        request.detail |= request.plan.is_some_and(|plan| plan.detail);
        let own_rules = own_rules.iter().map(StoredValue::name).collect();
        Ok(Self::Study { request: Box::new(request), per_game, own_rules })
    }
}

/// A run as a file has it. Its checksum and its games may be wrong.
pub struct StoredRun {
    pub run: Run,
    pub files: Digests,
    pub envelope: Envelope,
}

impl StoredRun {
    /// The finished run of a folder, which is only read.
    pub fn finished_in(folder: &Path) -> Result<Self, StoreError> {
        std::fs::read_dir(folder).context("read the folder", folder)?;
        if disk::exists(&folder.join(RECORD)) {
            Self::read(&folder.join(RECORD), Stage::Played)
        } else if disk::exists(&checkpoint_path(folder)) || is_half_done(folder) {
            Err(StoreError::Unfinished(folder.into()))
        } else {
            Err(StoreError::NoRun(folder.into()))
        }
    }

    pub fn checkpoint_in(folder: &Path) -> Result<Self, StoreError> {
        Self::read(&checkpoint_path(folder), Stage::Planned)
    }

    /// The run, if its tallies can be built on.
    pub fn trusted(self) -> Result<Run, StoreError> {
        self.envelope.check()?;
        let run = self.run;
        match miscounted(&run, run.stage == Stage::Played).or_else(|| impossible(&run)) {
            Some(reason) => Err(StoreError::damaged(&self.envelope.path, reason)),
            None => Ok(run),
        }
    }

    fn read(path: &Path, stage: Stage) -> Result<Self, StoreError> {
        let envelope = Envelope::read(path)?;
        if envelope.format == ODDS {
            return Err(StoreError::Odds(path.into()));
        }
        let found = envelope.members::<StreamVersion>()?.stream_version;
        if found != STREAM_VERSION && envelope.format != SOLUTION {
            let (path, tool) = (path.into(), envelope.tool_version);
            return Err(StoreError::OtherStream { path, found, known: STREAM_VERSION, tool });
        }
        let mut record: RunRecord = envelope.members()?;
        // Another release's solver may differ in the last digits, and in what it finds cheap.
        if envelope.tool_version != TOOL_VERSION {
            record.exact_means = None;
        }
        let (mut run, files) =
            record.into_run().map_err(|reason| StoreError::damaged(path, reason))?;
        let format = if stage == Stage::Played { format_of(&run) } else { CHECKPOINT };
        if envelope.format != format {
            let reason = format!("its format is {:?}, not {format:?}", envelope.format);
            return Err(StoreError::damaged(path, reason));
        }
        if envelope.format_version < FIRST_VERSION_WITH_HOPELESS_AS_STUCK {
            run.outdated = counted_differently(&run);
        }
        run.stage = stage;
        Ok(Self { run, files, envelope })
    }
}

/// The scenarios of an earlier release's run for which today's release may play other games.
fn counted_differently(run: &Run) -> BTreeSet<usize> {
    // A shard that had none of a scenario's games may have some today, so it is asked about too.
    let one_game = Tally { finished: 1, ..Tally::default() };
    let mut found = BTreeSet::new();
    for (index, (entry, part)) in run.scenarios().enumerate() {
        let is_empty_shard = run.shard().is_some() && part.games().is_empty();
        let tally = if is_empty_shard { &one_game } else { part.tally() };
        // Only captures make a game go round in circles, and compiling a large grid is slow.
        if entry.setup().rules().capture != Capture::No
            && tally.games() > 0
            && was_counted_differently(&Scenario::compile(entry.setup()), tally)
        {
            found.insert(index);
        }
    }
    found
}

fn stated_rules(setup: &Setup) -> BTreeMap<Rule, String> {
    Rule::ALL.iter().map(|&rule| (rule, setup.rules().get(rule))).collect()
}

impl RunRecord<'_> {
    fn into_run(self) -> Result<(Run, Digests), Box<dyn Error>> {
        let boards = self.boards.into_iter().map(StoredBoard::into_board);
        let StoredRequest { mut request, per_game } = self.request;
        request.boards = boards.collect::<Result<_, _>>()?;
        request.plan.as_ref().map(check_plan).transpose()?;
        let own = self.own_rules.into_iter().map(StoredValue::into_value);
        let study = Study::with_own_values(request, own.collect::<Result<_, _>>()?)?;
        let mut run = Run::new(study).per_game(per_game);
        for stored in self.scenarios {
            let index = stored.row.wrapping_sub(1);
            let stray = || format!("scenario {} is not in its grid", stored.row);
            let entry = run.study.entries().get(index).ok_or_else(stray)?;
            for (&rule, stated) in &stored.rules {
                if entry.setup().rules().get(rule) != *stated {
                    return Err(stray().into());
                }
            }
            run.parts[index] = stored.played.map(Cow::into_owned).unwrap_or_default();
            if stored.hopeless_as_capped {
                run.outdated.insert(index);
            }
        }
        run.exact_means = self.exact_means.filter(|means| means.len() == run.parts.len());
        Ok((run, self.files))
    }
}

impl StoredBoard {
    fn new(board: &Board) -> Self {
        Self {
            name: board.name().into(),
            about: board.about().into(),
            source: board.source().into(),
            size: board.size(),
            jumps: board.jumps().iter().map(|jump| (jump.from, jump.to)).collect(),
            goal: board.layout().goal,
            miss_turns: board.layout().miss_turns.clone(),
            roll_again: board.layout().roll_again.clone(),
            columns: board.columns(),
            attributes: board.attributes().to_vec(),
        }
    }

    fn into_board(self) -> Result<Board, BoardError> {
        let Self { goal, miss_turns, roll_again, .. } = self;
        let jumps = Layout::new(self.size, self.jumps);
        let mut board = Board::from_layout(Layout { goal, miss_turns, roll_again, ..jumps })?;
        if let Some(columns) = self.columns {
            board = board.with_columns(columns);
        }
        let board = board.with_attributes(self.attributes);
        Ok(board.named(&self.name).with_about(&self.about).with_source(&self.source))
    }
}

/// A user's own dice or end rule as a table, so that a run needs none of the user's code again.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredValue {
    Dice(StoredDice),
    OtherDice(StoredDice),
    End(StoredEnd),
}

#[derive(Serialize, Deserialize)]
struct StoredDice {
    name: String,
    count: u32,
    /// Each value with its weight.
    faces: Vec<(u32, u64)>,
}

#[derive(Serialize, Deserialize)]
struct StoredEnd {
    name: String,
    /// For each size of board, the landing of each surplus from 1.
    landings: BTreeMap<Square, Vec<Option<Square>>>,
    /// The opposite of [`EndRule::takes_jump`].
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_safe: bool,
}

impl StoredValue {
    fn all_of(study: &Study) -> Vec<Self> {
        let stored = study.own_values.iter().filter_map(|value| match value {
            Value::Spelt(..) => None,
            Value::Dice(dice) => Some(Self::Dice(StoredDice::new(dice))),
            Value::OtherDice(dice) => Some(Self::OtherDice(StoredDice::new(dice))),
            Value::End(end) => {
                let landings =
                    |size| (1..=study.highest_roll()).map(|by| end.landing(size, by)).collect();
                let sizes = study.request().boards.iter().map(|board| board.size());
                let landings = sizes.map(|size| (size, landings(size))).collect();
                Some(Self::End(StoredEnd {
                    name: end.name().into(),
                    landings,
                    is_safe: !end.takes_jump(),
                }))
            }
        });
        stored.collect()
    }

    fn name(&self) -> String {
        match self {
            Self::Dice(dice) => format!("dice {}", dice.name),
            Self::OtherDice(dice) => format!("other dice {}", dice.name),
            Self::End(end) => format!("end {}", end.name),
        }
    }

    fn into_value(self) -> Result<Value, DiceError> {
        match self {
            Self::Dice(dice) => DiceSet::new(&dice).map(Value::Dice),
            Self::OtherDice(dice) => DiceSet::new(&dice).map(Value::OtherDice),
            Self::End(end) => Ok(Value::End(Arc::new(end))),
        }
    }
}

impl StoredDice {
    fn new(dice: &DiceSet) -> Self {
        let faces = dice.faces().iter().map(|face| (face.value, face.weight)).collect();
        Self { name: dice.to_string(), count: dice.count(), faces }
    }
}

impl Dice for StoredDice {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn faces(&self) -> Vec<Face> {
        self.faces.iter().map(|&(value, weight)| Face { value, weight }).collect()
    }

    fn count(&self) -> u32 {
        self.count
    }
}

impl EndRule for StoredEnd {
    fn name(&self) -> &str {
        &self.name
    }

    fn landing(&self, last: Square, surplus: u32) -> Option<Square> {
        *self.landings.get(&last)?.get(surplus.checked_sub(1)? as usize)?
    }

    fn takes_jump(&self) -> bool {
        !self.is_safe
    }
}

/// Names the first scenario that has other games than its plan asks for.
pub fn miscounted(run: &Run, is_finished: bool) -> Option<String> {
    let plan = run.plan()?;
    let (_, (entry, part)) = run.scenarios().enumerate().find(|&(place, (entry, part))| {
        // The edges of shards moved with the games, and such games are never built on.
        let had_other_edges = plan.shard.is_some() && run.outdated.contains(&place);
        !had_other_edges && !has_planned_games(plan, place, entry, part, is_finished)
    })?;
    let (label, games) = (entry.label(), part.games());
    let count = counted(games.end - games.start, "game");
    Some(format!(
        "scenario {label} has {count} from index {}, which its plan does not ask for",
        games.start
    ))
}

/// Names the first scenario whose counts no games could give. A checksum finds accidents; this
/// keeps a file that was made by hand from upsetting the arithmetic.
fn impossible(run: &Run) -> Option<String> {
    let plan = run.plan()?;
    let (entry, _) =
        run.scenarios().find(|(entry, part)| !has_possible_counts(plan, entry, part))?;
    Some(format!("the counts of scenario {} do not fit its rules or each other", entry.label()))
}

/// Whether `part` has the games that `plan` asks of the scenario at `place`, or in an unfinished
/// run the first of them.
fn has_planned_games(
    plan: &Plan,
    place: usize,
    entry: &Entry,
    part: &Part,
    is_finished: bool,
) -> bool {
    let games = part.games();
    if games.is_empty() && !is_finished {
        return true;
    }
    let planned = match plan.shard {
        Some(_) => games_of(plan, place, &Scenario::compile(entry.setup())),
        None => 0..plan.games,
    };
    if games.is_empty() {
        return planned.is_empty();
    }
    let may_stop_short = !is_finished || plan.precision.is_some();
    games.start == planned.start
        && (games.end == planned.end || may_stop_short && games.end < planned.end)
}

/// Whether a tally has the shape and the bounds that its scenario gives it.
fn has_possible_counts(plan: &Plan, entry: &Entry, part: &Part) -> bool {
    let (tally, board, rules) = (part.tally(), entry.setup().board(), entry.setup().rules());
    // Between two rolls, every seat may have turns to miss.
    let turns_a_roll =
        if entry.rolls_are_turns() { 1 } else { rules.players * (MAX_MISSED_TURNS + 1) };
    let longest = Histogram::bucket(rules.max_rolls * u64::from(turns_a_roll));
    let most = u128::from(tally.finished) * u128::from(longest);
    let is_bounded = |sums: &Sums| sums.sum <= most && sums.sum <= sums.squares;
    let rows = [&tally.turns_histogram, &tally.stalls_histogram]
        .into_iter()
        .chain(&tally.rolls_histogram)
        .flat_map(Histogram::rows);
    let extremes = [tally.shortest, tally.longest].into_iter().flatten();
    let mut lengths = rows.map(|row| row.0).chain(extremes.map(|extreme| extreme.turns));
    let detail_sizes =
        tally.detail.as_ref().map(|detail| (detail.rests.len(), detail.jump_uses.len()));
    *part == Part::default()
        || part.is_consistent()
            && tally.wins.len() == rules.players as usize
            && [tally.turns, tally.rounds, tally.rolls, tally.stalls].iter().all(is_bounded)
            && lengths.all(|length| length <= longest)
            && detail_sizes == plan.detail.then(|| (board.size() as usize + 1, board.jumps().len()))
}
