//! The members of `run.json` and of a checkpoint, and the way between them and a [`Run`].

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::error::Error;
use std::num::NonZeroU32;
use std::path::Path;

use ladders_engine::board::{Board, Layout, Square};
use ladders_engine::exact::{Detail, Distribution, Solution};
use ladders_engine::rules::Rule;
use ladders_engine::scenario::Setup;
use ladders_engine::simulate::{Part, Plan, STREAM_VERSION};
use serde::{Deserialize, Serialize};

use super::envelope::{Envelope, FORMAT_VERSION, TOOL_VERSION, to_text};
use super::error::{Context, StoreError};
use super::manifest::Digests;
use super::names::{RECORD, checkpoint_path};
use super::own_rules::StoredValue;
use super::run::{Run, Stage};
use super::validate::{impossible, miscounted};
use super::{disk, replace};
use crate::analysis::{Request, Study, Unit};
use crate::output::OddsTables;

const RUN: &str = "ladders run";
const SOLUTION: &str = "ladders solution";
const SHARD: &str = "ladders shard";
const CHECKPOINT: &str = "ladders checkpoint";
const ODDS: &str = "ladders odds";

const IN_MEMORY: &str = "a record has only text for keys, and is written to memory";

/// Where and how fast the command that finished a run worked. Nothing reads it back.
#[derive(Serialize)]
pub struct Machine {
    pub cpu: String,
    /// The kernels that played; none for a solution or a merge.
    pub kernel: Option<String>,
    pub threads: usize,
    pub seconds: f64,
}

#[derive(Serialize, Deserialize)]
struct Record<'a> {
    stream_version: u32,
    request: StoredRequest,
    boards: Vec<StoredBoard>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    own_rules: Vec<StoredValue>,
    scenarios: Vec<StoredScenario<'a>>,
    /// For each row of a whole run that was played.
    #[serde(skip_serializing_if = "Option::is_none")]
    exact_means: Option<Vec<Option<ExactMeans>>>,
    files: Digests,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    machine: Option<Machine>,
}

#[derive(Serialize, Deserialize)]
struct ExactMeans(#[serde(with = "MeansOfSolution")] Solution);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Solution")]
struct MeansOfSolution {
    finish_share: f64,
    stuck_share: f64,
    turns_mean: Option<f64>,
    turns_sd: Option<f64>,
    turns_min: Option<u64>,
    rounds_mean: Option<f64>,
    rolls_mean: Option<f64>,
    stalls_mean: Option<f64>,
    seat_shares: Vec<f64>,
    within_share: Option<f64>,
    #[serde(skip)]
    turns: Option<Distribution>,
    #[serde(skip)]
    stalls: Option<Distribution>,
    #[serde(skip)]
    stalled_share: Option<f64>,
    #[serde(skip)]
    detail: Option<Detail>,
    #[serde(skip)]
    rolls: Option<Distribution>,
}

/// Read before the rest, whose shape may depend on it.
#[derive(Deserialize)]
struct Stream {
    stream_version: u32,
}

#[derive(Serialize, Deserialize)]
struct StoredRequest {
    board_args: Vec<String>,
    rules: BTreeMap<String, String>,
    plan: Option<Plan>,
    within: Option<u64>,
    baseline: Option<String>,
    fraction: bool,
    detail: bool,
    per_game: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    requirements: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    by: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    within_unit: Option<Unit>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    roll_seconds: Option<f64>,
}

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
    rules: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    played: Option<Cow<'a, Part>>,
}

/// The text of the `run.json` of a computed run.
pub fn finished(run: &Run, files: Digests, machine: Machine) -> String {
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
    machine: Option<Machine>,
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
        })
    });
    let means = run.study.entries().iter().map(|entry| entry.solution().cloned().map(ExactMeans));
    let record = Record {
        stream_version: STREAM_VERSION,
        request: StoredRequest::new(request, run.per_game),
        boards: request.boards.iter().map(StoredBoard::new).collect(),
        own_rules: StoredValue::all_of(&run.study),
        scenarios: scenarios.collect(),
        exact_means: (format == RUN).then(|| means.collect()),
        files,
        machine,
    };
    to_text(format, version_for(&run.study), &record).expect(IN_MEMORY)
}

/// Release 0.1.0 refuses a rule that it does not know, but would pass over these and misread.
fn version_for(study: &Study) -> u64 {
    let request = study.request();
    let is_first = request.boards.iter().all(|board| board.layout().is_plain())
        && request.within_unit == Unit::Turns
        && request.roll_seconds.is_none()
        && study.own_values.is_empty();
    if is_first { 1 } else { FORMAT_VERSION }
}

/// The text of the `run.json` beside the tables of `ladders odds`.
pub fn of_odds(tables: &OddsTables, files: Digests) -> String {
    #[derive(Serialize)]
    struct OddsRecord {
        board: StoredBoard,
        rules: BTreeMap<String, String>,
        turns: Option<u64>,
        files: Digests,
    }
    let (setup, turns) = (tables.scenario().setup(), tables.turns);
    let (board, rules) = (StoredBoard::new(setup.board()), stated_rules(setup));
    to_text(ODDS, FORMAT_VERSION, &OddsRecord { board, rules, turns, files }).expect(IN_MEMORY)
}

/// A run as a file has it. Its checksum and its games may be wrong.
pub struct Stored {
    pub run: Run,
    pub files: Digests,
    pub envelope: Envelope,
}

impl Stored {
    /// The finished run of a folder, which is only read.
    pub fn finished_in(folder: &Path) -> Result<Self, StoreError> {
        std::fs::read_dir(folder).context("read the folder", folder)?;
        if disk::exists(&folder.join(RECORD)) {
            Self::read(&folder.join(RECORD), Stage::Played)
        } else if disk::exists(&checkpoint_path(folder)) || replace::is_half_done(folder) {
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
        let found = envelope.members::<Stream>()?.stream_version;
        if found != STREAM_VERSION && envelope.format != SOLUTION {
            let (path, tool) = (path.into(), envelope.tool_version);
            return Err(StoreError::OtherStream { path, found, known: STREAM_VERSION, tool });
        }
        let mut record: Record = envelope.members()?;
        // Another release's solver may differ in the last digits, and in what it finds cheap.
        record.exact_means.take_if(|_| envelope.tool_version != TOOL_VERSION);
        let (run, files) = record.into_run().map_err(|reason| StoreError::damaged(path, reason))?;
        let format = if stage == Stage::Played { format_of(&run) } else { CHECKPOINT };
        if envelope.format != format {
            let reason = format!("its format is {:?}, not {format:?}", envelope.format);
            return Err(StoreError::damaged(path, reason));
        }
        Ok(Self { run: Run { stage, ..run }, files, envelope })
    }
}

/// A rule that came after release 0.1.0 is left out at its default, so that 0.1.0 reads the file.
fn stated_rules(setup: &Setup) -> BTreeMap<String, String> {
    let rules = Rule::ALL.iter().map(|&rule| (rule, setup.rules().get(rule)));
    let stated =
        rules.filter(|(rule, value)| *rule <= Rule::MaxRolls || value != rule.default_value());
    stated.map(|(rule, value)| (rule.column(), value)).collect()
}

fn rule_named(name: &str) -> Result<Rule, String> {
    let is_it = |rule: &Rule| rule.flag().split('-').eq(name.split('_'));
    Rule::ALL.iter().copied().find(is_it).ok_or_else(|| format!("there is no rule {name:?}"))
}

impl Record<'_> {
    fn into_run(self) -> Result<(Run, Digests), Box<dyn Error>> {
        let boards = self.boards.into_iter().map(StoredBoard::into_board);
        let per_game = self.request.per_game;
        let request = self.request.into_request(boards.collect::<Result<_, _>>()?)?;
        request.plan.as_ref().map(Plan::check).transpose()?;
        let own = self.own_rules.into_iter().map(StoredValue::into_value);
        let study = Study::with_own_values(request, own.collect::<Result<_, _>>()?)?;
        let mut run = Run::new(study).per_game(per_game);
        for stored in self.scenarios {
            let index = stored.row.wrapping_sub(1);
            let stray = || format!("scenario {} is not in its grid", stored.row);
            let entry = run.study.entries().get(index).ok_or_else(stray)?;
            for (name, stated) in &stored.rules {
                if entry.setup().rules().get(rule_named(name)?) != *stated {
                    return Err(stray().into());
                }
            }
            run.parts[index] = stored.played.map(Cow::into_owned).unwrap_or_default();
        }
        let means = self.exact_means.filter(|means| means.len() == run.parts.len());
        run.exact_means = means.map(|all| all.into_iter().map(|means| Some(means?.0)).collect());
        Ok((run, self.files))
    }
}

impl StoredRequest {
    fn new(request: &Request, per_game: bool) -> Self {
        Self {
            board_args: request.board_args.clone(),
            rules: request.rules.iter().map(|(rule, list)| (rule.column(), list.clone())).collect(),
            plan: request.plan,
            within: request.within,
            baseline: request.baseline.clone(),
            fraction: request.fraction,
            detail: request.detail,
            per_game,
            within_unit: Some(request.within_unit).filter(|&unit| unit != Unit::Turns),
            roll_seconds: request.roll_seconds,
            requirements: request.requirements.clone(),
            by: request.by.clone(),
        }
    }

    fn into_request(self, boards: Vec<Board>) -> Result<Request, String> {
        let mut request = Request::new(boards);
        for (name, list) in self.rules {
            request.rules.insert(rule_named(&name)?, list);
        }
        request.board_args = self.board_args;
        request.plan = self.plan;
        request.within = self.within;
        request.within_unit = self.within_unit.unwrap_or_default();
        request.roll_seconds = self.roll_seconds;
        request.baseline = self.baseline;
        request.fraction = self.fraction;
        request.detail = self.detail;
        request.requirements = self.requirements;
        request.by = self.by;
        Ok(request)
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

    fn into_board(self) -> Result<Board, ladders_engine::board::BoardError> {
        let Self { goal, miss_turns, roll_again, .. } = self;
        let jumps = Layout::new(self.size, self.jumps);
        let board = Board::from_layout(Layout { goal, miss_turns, roll_again, ..jumps })?;
        let board = self
            .columns
            .into_iter()
            .fold(board, Board::with_columns)
            .with_attributes(self.attributes);
        Ok(board.named(&self.name).with_about(&self.about).with_source(&self.source))
    }
}
