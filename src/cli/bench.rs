//! `ladders bench`.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use ladders_engine::text::did_you_mean;
use tempfile::NamedTempFile;

use super::answer::{Error, Result, Status};
use super::console::Console;
use super::flags::{self, BoardFlags, EngineFlags, FormatFlag, RuleFlags, SizeFlag, positive};
use super::terminal::{MONITOR, hide_progress, print};
use crate::bench::baseline::Baseline;
use crate::bench::cases::{Case, SUITE};
use crate::bench::report::{BenchReport, HEADING};
use crate::bench::rounds::{Measured, Rival, Rounds};
use crate::bench::sample::{Binary, Order, Setting};
use crate::bench::verdict::SpeedVerdict;
use crate::run::folder::is_input;
use crate::tabular::{Format, Table};

/// Those of `--out`.
const FILES: [&str; 4] = ["bench.csv", "bench.json", "bench.md", "bench-samples.csv"];
const LARGEST_BASELINE: u64 = 1 << 22;

/// Measure speed, and gate a CI run on it
#[derive(clap::Args)]
#[command(after_help = "\
The exit code is 1 for a regression or a wrong answer.

Examples:
  ladders bench
  ladders bench --against base/ladders --out bench-results
  ladders bench board.csv --players 4 --end bounce
  ladders bench --case plain --kernel scalar --format csv")]
pub struct Args {
    /// Time this board in place of the suite; a rule flag alone times `classic`
    #[arg(value_hint = clap::ValueHint::FilePath)]
    board: Option<OsString>,
    #[command(flatten)]
    size: SizeFlag,
    /// Cases or groups of cases, or `all`; see --list [default: suite]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    case: Vec<String>,
    /// List the cases
    #[arg(long, conflicts_with_all = ["case", "against", "save", "out"])]
    list: bool,
    /// Count detail too, as `simulate --detail` does
    #[arg(long)]
    detail: bool,
    /// Take no more samples after this many seconds
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "50")]
    max_time: Duration,
    /// Compare with another ladders binary, or with a file made by --save
    #[arg(long, value_name = "BINARY|FILE", help_heading = "Gate")]
    against: Option<PathBuf>,
    /// How much more time, in percent, is a regression
    #[arg(long, value_name = "PERCENT", value_parser = threshold, default_value = "5%", requires = "against", help_heading = "Gate")]
    threshold: f64,
    /// Exit with 0 or with 3 when the noise hides the answer
    #[arg(
        long,
        value_enum,
        default_value_t,
        ignore_case = true,
        requires = "against",
        help_heading = "Gate"
    )]
    inconclusive: OnDoubt,
    /// Keep this run as a baseline for --against, if it passes
    #[arg(long, value_name = "FILE", help_heading = "Gate")]
    save: Option<PathBuf>,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    engine: EngineFlags,
    #[command(flatten)]
    format: FormatFlag,
    /// Write bench.csv, bench.json, bench.md and bench-samples.csv
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    out: Option<PathBuf>,
    /// Name this run in bench.csv, as by its commit
    #[arg(long, value_name = "TEXT", help_heading = "Output")]
    label: Option<String>,
    /// Overwrite files that bench did not write
    #[arg(long, help_heading = "Output")]
    force: bool,
    /// Take one sample for the `bench` that asks, which may be of another release.
    #[arg(long, hide = true)]
    sample: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum OnDoubt {
    #[default]
    Pass,
    Fail,
}

fn seconds(text: &str) -> std::result::Result<Duration, String> {
    let seconds = positive(text.trim().trim_end_matches('s')).ok().filter(|&s| s <= 86_400.0);
    seconds.map(Duration::from_secs_f64).ok_or("give seconds above 0 and up to 86400".into())
}

/// A share. Other tools write 10% more time as 0.1, 1.1 or 110%, and taking one of those at its
/// word would give a gate that always fails or never does.
fn threshold(text: &str) -> std::result::Result<f64, String> {
    let number = text.trim().trim_end_matches('%').trim();
    let Some(percent) = number.parse().ok().filter(|percent| (0.0..=1_000.0).contains(percent))
    else {
        return Err("give a percentage from 0 to 1000, such as 5%".into());
    };
    let rounded = |percent: f64| (percent * 1e4).round() / 1e4;
    if percent >= 100.0 && !number.starts_with('+') {
        let (more, times) = (rounded(percent - 100.0), rounded(percent / 100.0));
        return Err(format!(
            "which do you mean? Write {more}% for {times} times the time, or +{percent}% for {} \
             times",
            rounded(times + 1.0)
        ));
    }
    if !text.contains('%') && percent > 0.0 && percent < 2.0 && percent != 1.0 {
        let other = rounded(100.0 * f64::fract(percent));
        return Err(format!("write {percent}% or {other}%, whichever you mean"));
    }
    Ok(percent / 100.0)
}

pub fn run(args: &Args, console: &Console) -> Result<Status> {
    if let Some(order) = &args.sample {
        let sample = serde_json::from_str::<Order>(order)?.measure()?;
        print(|out| writeln!(out, "{}", serde_json::to_string(&sample)?))?;
        return Ok(Status::Done);
    }
    let format = args.format.format;
    if args.list {
        let table = Table::of(Case::all())
            .column("case", |case| case.name.clone())
            .column("group", |case| case.group)
            .column("workload", Case::description)
            .build();
        return print(|out| table.write(format, out)).map(|()| Status::Done);
    }

    let deadline = Instant::now() + args.max_time;
    let setting =
        Setting { kernel: args.engine.kernel, threads: args.engine.threads(), detail: args.detail };
    let mut cases = chosen(&args.case)?;
    if args.board.is_some() || args.rules.are_given() {
        let board = BoardFlags::new(args.board.clone().unwrap_or("classic".into()), args.size);
        cases.push(Case::own(flags::scenario(&board, &args.rules, console)?)?);
    } else if cases.is_empty() {
        cases = Case::named(SUITE);
    }
    let rival = args.against.as_deref().map(|path| open_rival(path, setting)).transpose()?;
    let left_out = match &rival {
        Some(rival) => rival.remove_unknown(&mut cases, setting)?,
        None => Vec::new(),
    };
    for name in &left_out {
        console.warn(format!("{name} is left out: --against has no such case"));
    }
    if cases.is_empty() {
        return Err(Error::new("no case is left to compare; name others with --case"));
    }
    check_inputs_are_spared(args, matches!(rival, Some(Rival::Saved(_))), console)?;
    let baseline =
        args.save.clone().map(|path| Destination::baseline(path, args.force)).transpose()?;
    let folder = args.out.as_ref().map(|path| Destination::folder(path, args.force)).transpose()?;

    let began = SystemTime::now();
    let (path, first_words) = console.this_program()?;
    let this = Binary { path, first_words };
    let mut rounds = Rounds::new(cases, setting, this, deadline, &MONITOR)?;
    if let Some(rival) = &rival {
        rounds.against(rival, args.threshold)?;
    }
    if rival.is_none() || baseline.is_some() && rounds.cases().iter().all(Measured::passed) {
        rounds.alone(baseline.is_some())?;
    }
    hide_progress();

    let cases = rounds.cases();
    let (threshold, label) = (args.threshold, args.label.as_deref());
    let report = BenchReport { cases, left_out: &left_out, setting, threshold, began, label };
    print(|out| report.write(format, out))?;
    let status = conclude(cases, args.inconclusive, console);
    if let Some([csv, json, markdown, samples]) = folder {
        csv.write(|out| report.write(Format::Csv, out))?;
        json.write(|out| report.write(Format::Json, out))?;
        markdown.write(|out| report.write_markdown(out))?;
        samples.write(|out| report.samples().write(Format::Csv, out))?;
    }
    if let Some(file) = baseline {
        save_baseline(file, cases, setting, console)?;
    }
    Ok(status)
}

/// No file that is read may be replaced, with `--force` either. The one exception is a baseline
/// that is given to both `--against` and `--save`, which asks for just that.
fn check_inputs_are_spared(
    args: &Args,
    is_against_baseline: bool,
    console: &Console,
) -> Result<()> {
    let boards = console.inputs();
    if let Some(path) = &args.against {
        console.has_read(path);
    }
    let all = console.inputs();
    let mut results = Vec::new();
    if let Some(path) = &args.save {
        results.push((path.clone(), if is_against_baseline { &boards } else { &all }));
    }
    if let Some(folder) = &args.out {
        results.extend(FILES.map(|name| (folder.join(name), &all)));
    }
    match results.iter().find(|(path, inputs)| is_input(path, inputs)) {
        Some((path, _)) => Err(Error::new(format!(
            "this command reads {}, and a result needs that name; write elsewhere, or rename the \
             file",
            path.display()
        ))),
        None => Ok(()),
    }
}

fn open_rival(path: &Path, setting: Setting) -> Result<Rival> {
    let unreadable = |error| Error::new(format!("--against {}: {error}", path.display()));
    let mut bytes = Vec::new();
    let file = File::open(path).map_err(unreadable)?;
    file.take(LARGEST_BASELINE).read_to_end(&mut bytes).map_err(unreadable)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    if text.trim_start().starts_with(['{', '[']) {
        return Ok(Rival::Saved(Baseline::read(&text, &path.display().to_string(), setting)?));
    }
    // A bare name would be sought on the PATH.
    let path = std::path::absolute(path).map_err(unreadable)?;
    Ok(Rival::Binary(Binary { path, first_words: Vec::new() }))
}

/// A run that failed, or may have, is not saved: a retry would be held to it, and pass.
fn save_baseline(
    file: Destination,
    cases: &[Measured],
    setting: Setting,
    console: &Console,
) -> Result<()> {
    let path = file.0.display();
    if !cases.iter().all(Measured::passed) {
        console.warn(format!("{path} is not saved, as this run did not pass"));
        return Ok(());
    }
    let mut ratios = BTreeMap::new();
    for case in cases {
        if case.speed().is_some() {
            ratios.insert(case.case.name.clone(), case.times_textbook());
        } else {
            console.warn(format!("{} is not saved in {path}, as it has no time", case.case.name));
        }
    }
    if ratios.is_empty() {
        return Ok(());
    }
    let baseline = Baseline::new(setting, ratios);
    file.write(|out| writeln!(out, "{}", serde_json::to_string_pretty(&baseline)?))
}

fn chosen(names: &[String]) -> Result<Vec<Case>> {
    let (mut cases, mut seen) = (Vec::new(), HashSet::new());
    for name in names {
        let named = Case::named(name);
        if named.is_empty() {
            let all = Case::all();
            let known = all.iter().flat_map(|case| [&case.name, case.group]);
            let advice = did_you_mean(name, known, "--list shows the cases");
            return Err(Error::new(format!("--case {name} is unknown; {advice}")));
        }
        cases.extend(named.into_iter().filter(|case| seen.insert(case.name.clone())));
    }
    Ok(cases)
}

/// Warns of what is amiss, and gives the status.
fn conclude(cases: &[Measured], on_doubt: OnDoubt, console: &Console) -> Status {
    let warn = |what: &str, applies: fn(&Measured) -> bool| {
        let cases = cases.iter().filter(|case| applies(case));
        let names: Vec<&str> = cases.map(|case| case.case.name.as_str()).collect();
        if !names.is_empty() {
            console.warn(format!("{what} {}", names.join(", ")));
        }
        !names.is_empty()
    };
    warn("the machine was too busy to time", |case| case.speed().is_none());
    warn("the other binary gave a wrong answer in", |case| !case.rival_is_right());
    let is_wrong = warn("the answer is wrong in", |case| !case.is_right());
    let is_slower =
        warn("there is a regression in", |case| case.verdict() == Some(SpeedVerdict::Regression));
    let is_in_doubt = warn(
        "could not tell from the samples taken; a longer --max-time or a quieter machine may settle",
        |case| case.verdict() == Some(SpeedVerdict::Inconclusive),
    );
    if is_wrong || is_slower {
        Status::No
    } else if is_in_doubt && on_doubt == OnDoubt::Fail {
        Status::Inconclusive
    } else {
        Status::Done
    }
}

/// A file of `bench`. It is checked before the first sample, and replaced whole.
struct Destination(PathBuf);

impl Destination {
    fn baseline(path: PathBuf, force: bool) -> Result<Self> {
        Self::new(path, "\"ladders-bench\"", force)
    }

    /// The files of `--out`.
    fn folder(path: &Path, force: bool) -> Result<[Self; 4]> {
        let new = |name, mark| Self::new(path.join(name), mark, force);
        let [csv, json, markdown, samples] = FILES;
        Ok([
            new(csv, "case,group,")?,
            new(json, "\"unit\"")?,
            new(markdown, HEADING)?,
            new(samples, "case,binary,")?,
        ])
    }

    /// A file that is there already must show `mark` near its start to be ours.
    fn new(path: PathBuf, mark: &str, force: bool) -> Result<Self> {
        let file = Self(path);
        if let Ok(metadata) = fs::metadata(&file.0) {
            if !metadata.is_file() {
                return Err(file.failure(io::Error::other("it is not a file")));
            }
            let mut start = Vec::new();
            let read = File::open(&file.0).and_then(|old| old.take(200).read_to_end(&mut start));
            let start = String::from_utf8_lossy(&start);
            // A run that could time no case leaves an empty list in bench.json.
            let is_empty = read.is_ok() && start.trim_matches(['[', ']', '\n']).is_empty();
            if !(force || is_empty || start.contains(mark)) {
                let path = file.0.display();
                return Err(Error::new(format!(
                    "{path} was not written by bench; move it, or overwrite it with --force"
                )));
            }
        }
        file.draft().map_err(|error| file.failure(error))?;
        Ok(file)
    }

    fn draft(&self) -> io::Result<NamedTempFile> {
        let folder = std::path::absolute(&self.0)?.with_file_name("");
        fs::create_dir_all(&folder)?;
        // Made as any other file is, so that it gets the usual permissions.
        tempfile::Builder::new().make_in(folder, |path| File::create_new(path))
    }

    fn write(self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let written = self.draft().and_then(|draft| {
            let mut out = BufWriter::new(draft);
            write(&mut out)?;
            Ok(out.into_inner()?.persist(&self.0)?)
        });
        written.map(drop).map_err(|error| self.failure(error))
    }

    fn failure(&self, error: io::Error) -> Error {
        Error::new(format!("cannot write {}: {error}", self.0.display()))
    }
}
