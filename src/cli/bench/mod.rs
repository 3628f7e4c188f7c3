//! `ladders bench`.

mod files;
mod rounds;
mod tables;

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use files::Destination;
use ladders_engine::text::did_you_mean;
use rounds::{Rival, Rounds};

use super::flags::{self, BoardFlags, EngineFlags, FormatFlag, RuleFlags, SizeFlag, positive};
use super::{Console, Error, Result, Status};
use crate::bench::{Baseline, Case, Figures, Order, SUITE, Setting, Verdict, measure};
use crate::output::Table;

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
    /// Keep this run as a baseline for --against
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

/// A share. A bare number below 1 is refused, since 0.05 could mean 5% as well.
fn threshold(text: &str) -> std::result::Result<f64, String> {
    let percent = text.trim().trim_end_matches('%').trim().parse::<f64>().ok();
    match percent.filter(|percent| (0.0..=1_000.0).contains(percent)) {
        None => Err("give a percentage from 0 to 1000, such as 5%".into()),
        Some(percent) if percent > 0.0 && percent < 1.0 && !text.contains('%') => Err(format!(
            "write {percent}% or {}%, whichever you mean",
            (percent * 1e6).round() / 1e4
        )),
        Some(percent) => Ok(percent / 100.0),
    }
}

pub fn run(args: Args, console: &Console) -> Result<Status> {
    if let Some(order) = &args.sample {
        return answer(&serde_json::from_str(order)?, console);
    }
    let format = args.format.format;
    if args.list {
        let table = Table::of(Case::all())
            .column("case", |case| case.name.clone())
            .column("group", |case| case.group)
            .column("workload", Case::description)
            .build();
        return console.print(|out| table.write(format, out)).map(|()| Status::Done);
    }

    let deadline = Instant::now() + args.max_time;
    let setting =
        Setting { kernel: args.engine.kernel, threads: args.engine.threads(), detail: args.detail };
    let mut cases = chosen(&args.case)?;
    if args.board.is_some() || !args.rules.lists().is_empty() {
        let board = BoardFlags::new(args.board.unwrap_or("classic".into()), args.size);
        cases.push(Case::own(flags::scenario(&board, &args.rules, console)?)?);
    } else if cases.is_empty() {
        cases = Case::named(SUITE);
    }
    let rival = args.against.as_deref().map(|path| Rival::open(path, setting)).transpose()?;
    if let Some(rival) = &rival {
        rival.keep_shared(&mut cases, setting, console)?;
    }
    let saved = args.save.map(|path| Destination::baseline(path, args.force)).transpose()?;
    let folder = args.out.map(|path| Destination::folder(&path, args.force)).transpose()?;

    let mut rounds = Rounds::new(cases, setting, deadline, console)?;
    let judgements = rival.map(|rival| rounds.against(&rival, args.threshold)).transpose()?;
    if judgements.is_none() || saved.is_some() {
        rounds.alone(saved.is_some())?;
    }
    let figures = rounds.into_figures(judgements);

    let report = tables::Report { figures: &figures, threshold: args.threshold };
    console.print(|out| report.write(format, out))?;
    let status = conclude(&figures, args.inconclusive, console);
    if let Some(folder) = folder {
        files::write_folder(folder, &report)?;
    }
    if let Some(file) = saved.filter(|_| figures.iter().all(|case| case.is_right)) {
        let baseline = Baseline::of(&figures, setting);
        file.write(|out| writeln!(out, "{}", serde_json::to_string_pretty(&baseline)?))?;
    }
    Ok(status)
}

fn answer(order: &Order, console: &Console) -> Result<Status> {
    let sample = measure(&order.case()?, order)?;
    console.print(|out| writeln!(out, "{}", serde_json::to_string(&sample)?))?;
    Ok(Status::Done)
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

fn conclude(figures: &[Figures], on_doubt: OnDoubt, console: &Console) -> Status {
    let warn = |what: &str, applies: &dyn Fn(&Figures) -> bool| {
        let cases = figures.iter().filter(|case| applies(case));
        let names: Vec<&str> = cases.map(|case| case.runs.case.name.as_str()).collect();
        if !names.is_empty() {
            console.warn(format!("{what} {}", names.join(", ")));
        }
        !names.is_empty()
    };
    let is = |case: &Figures, verdict| case.judgement.is_some_and(|j| j.verdict == verdict);
    warn("the other binary gave a wrong answer in", &|case| !case.other_is_right);
    let is_wrong = warn("the answer is wrong in", &|case| !case.is_right);
    let is_slower = warn("there is a regression in", &|case| is(case, Verdict::Regression));
    let doubt = "could not tell from the samples taken; a longer --max-time may settle";
    let is_in_doubt = warn(doubt, &|case| is(case, Verdict::Inconclusive));
    match on_doubt {
        _ if is_wrong || is_slower => Status::No,
        OnDoubt::Fail if is_in_doubt => Status::Inconclusive,
        _ => Status::Done,
    }
}
