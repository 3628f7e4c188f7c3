//! Plays or solves a checked study.

use std::ops::ControlFlow;

use super::flags::EngineFlags;
use super::{Console, Error, Result, Status};
use crate::analysis::Study;
use crate::simulate::{Part, Shard};

#[derive(clap::Args)]
pub struct FolderFlags {}

#[derive(clap::Args)]
pub struct RunFlags {
    #[arg(skip)]
    pub shard: Option<Shard>,
    #[arg(skip)]
    pub seed_was_drawn: bool,
}

pub fn play(
    mut study: Study,
    engine: &EngineFlags,
    _: &RunFlags,
    _: &Console,
    print: impl FnOnce(&Study) -> Result<()>,
) -> Result<Status> {
    let plan = study.plan().cloned().ok_or(Error::new("there are no games to play"))?;
    let mut parts = Vec::new();
    engine.simulation(plan)?.run_grid(
        &study.setups(),
        &mut parts,
        |_| ControlFlow::Continue(()),
    )?;
    study.record(parts.into_iter().map(Part::into_tally).collect(), engine.threads());
    print(&study).map(|()| Status::Done)
}

pub fn solve(
    mut study: Study,
    threads: usize,
    _: &FolderFlags,
    _: &Console,
    print: impl FnOnce(&Study) -> Result<()>,
) -> Result<Status> {
    study.solve(threads)?;
    print(&study).map(|()| Status::Done)
}
