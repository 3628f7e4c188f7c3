//! Plays several scenarios on the same dice, and compares them game by game.
//!
//! Game K is lane K mod 256 of *group* K ÷ 256, and its throw J is row J of that group. So the rows
//! are thrown once for all scenarios, and the results of one game lie in the same lane of each.
//!
//! ```text
//! for each group:
//!     start its games in every scenario
//!     while some scenario has a game that goes on:
//!         throw the next rows, and play them in each such scenario
//!     compare the scenarios of each pair, lane by lane
//! ```

use std::array::from_fn;
use std::ops::{ControlFlow, Range};

use bytemuck::zeroed_box;

use super::play::{BURSTS_BETWEEN_REPORTS, GamesInPlay, OnProgress, VectorScenario, Walk};
use super::refill::Ends;
use super::tally_builder::{GameCounts, GameRecord, GameSet, TallyBuilder};
use super::throws::{GroupDice, MAX_BURST, PAIRED_ROWS, Samplers, rows_in_round};
use crate::dice::Throw;
use crate::scenario::Scenario;
use crate::simulate::simd::{
    Backend, InstructionSet, LANES, LaneSet, Row, Vector, count_lanes, has_lane, on_backend,
    set_bits,
};
use crate::tally::{Differences, PairTally, Tally, Within};

const GROUP: u64 = LANES as u64;
/// Bursts do not decide which throws a paired game gets, so they are as long as the counts of a
/// lane can stay in bytes. Most groups then end in their first.
const LONGEST_BURST: usize = 254;

/// Two scenarios of a lineup that are compared, by their places in it.
pub(in crate::simulate) struct Comparison {
    pub scenario: usize,
    pub baseline: usize,
    /// Their tally of no games, which says what is to be counted.
    pub blank: PairTally,
}

/// Scenarios that are played side by side.
pub(in crate::simulate) struct Lineup {
    members: Vec<Member>,
    /// The first so many members are tallied. The others are played only as their baselines.
    tallied: usize,
    comparisons: Vec<Comparison>,
    seed: u64,
    detail: bool,
    backend: Backend,
}

struct Member {
    scenario: VectorScenario,
    /// The first member that has the same dice and chances.
    throws_as: usize,
}

impl Lineup {
    pub fn new(
        scenarios: &[Scenario],
        tallied: usize,
        comparisons: Vec<Comparison>,
        seed: u64,
        detail: bool,
        backend: Backend,
    ) -> Self {
        let mut members: Vec<Member> = Vec::new();
        for scenario in scenarios {
            // A burst that could reach the cap on rolls would have every game counted alone.
            let below_cap = (scenario.rules().max_rolls - 1).min(LONGEST_BURST as u64) as usize;
            let most_rows = if detail { below_cap.min(MAX_BURST) } else { below_cap };
            let round = rows_in_round(scenario);
            let scenario =
                VectorScenario::new(scenario, (most_rows / round).max(1) * round, backend);
            let throws_alike =
                |other: &Member| other.scenario.samplers.throw_alike(&scenario.samplers);
            let throws_as = members.iter().position(throws_alike).unwrap_or(members.len());
            members.push(Member { scenario, throws_as });
        }
        Self { members, tallied, comparisons, seed, detail, backend }
    }

    pub fn count_landings(&mut self, are_counted: bool) {
        for member in &mut self.members {
            member.scenario.rules.counts_landings = are_counted;
        }
    }

    pub fn scenario(&self, member: usize) -> &Scenario {
        self.members[member].scenario.scenario()
    }

    /// Whether every game of every member is stuck before its first roll.
    pub fn is_unplayable(&self) -> bool {
        self.members.iter().all(|member| member.scenario.scenario().is_unplayable())
    }

    /// The tallies of these comparisons with a member, for games of which none has finished.
    pub fn blank_pairs(&self, member: usize, games: u64) -> Vec<PairTally> {
        let comparisons = self.comparisons.iter().filter(|pair| pair.scenario == member);
        comparisons.map(|pair| PairTally { games, ..pair.blank.clone() }).collect()
    }

    /// Counts these games for each member that is tallied; none if cancelled.
    pub(super) fn tally(
        &self,
        builders: &mut Vec<TallyBuilder>,
        games: Range<u64>,
        on_progress: OnProgress<'_>,
    ) -> Option<Vec<Tally>> {
        self.open(builders, &games, false);
        let roles =
            builders.iter().enumerate().take(self.members.len()).map(|(member, builder)| {
                let has_detail = self.detail && member < self.tallied;
                Role::Plays(has_detail.then(|| builder.left_out()))
            });
        let roles = roles.collect();
        let blank =
            |pair: &Comparison| PairTally { games: games.end - games.start, ..pair.blank.clone() };
        let mut pairs: Vec<PairTally> = self.comparisons.iter().map(blank).collect();
        let mut tallies = self.play(builders, roles, &games, &mut pairs, on_progress)?;

        // Detail was counted in the hope that all games finish. Where some did not, it is counted
        // again without them.
        let roles: Vec<Role> = (0..self.members.len())
            .map(|member| match &tallies[member] {
                Some(tally) if tally.detail.is_some() && tally.finished < tally.games() => {
                    Role::Plays(Some(builders[member].left_out()))
                }
                _ => Role::SitsOut,
            })
            .collect();
        if roles.iter().any(|role| matches!(role, Role::Plays(_))) {
            self.open(builders, &games, false);
            let again = self.play(builders, roles, &games, &mut [], on_progress)?;
            tallies = again.into_iter().zip(tallies).map(|(new, old)| new.or(old)).collect();
        }

        let mut tallies: Vec<Tally> = (tallies.into_iter().take(self.tallied).enumerate())
            .map(|(member, tally)| {
                let all_stuck = || {
                    Tally::all_stuck(self.scenario(member), games.end - games.start, self.detail)
                };
                tally.unwrap_or_else(all_stuck)
            })
            .collect();
        for (comparison, pair) in self.comparisons.iter().zip(pairs) {
            tallies[comparison.scenario].pairs.push(pair);
        }
        Some(tallies)
    }

    /// A record of each of these games of the first member, in order; none if cancelled.
    pub(super) fn records(
        &self,
        builders: &mut Vec<TallyBuilder>,
        games: Range<u64>,
        on_progress: OnProgress<'_>,
    ) -> Option<Vec<GameRecord>> {
        self.open(builders, &games, true);
        self.play(builders, vec![Role::Plays(None)], &games, &mut [], on_progress)?;
        builders[0].records.take()
    }

    fn open(&self, builders: &mut Vec<TallyBuilder>, games: &Range<u64>, keeps_records: bool) {
        builders.resize_with(builders.len().max(self.members.len()), TallyBuilder::new);
        for (member, builder) in self.members.iter().zip(builders) {
            builder.open(&member.scenario.rules, games, games.start % GROUP, keeps_records);
        }
    }

    /// Plays into the open builders and into `pairs`. A member that sits out or cannot be played
    /// has no tally.
    fn play(
        &self,
        builders: &mut [TallyBuilder],
        roles: Vec<Role>,
        games: &Range<u64>,
        pairs: &mut [PairTally],
        on_progress: OnProgress<'_>,
    ) -> Option<Vec<Option<Tally>>> {
        let mut runners = Vec::new();
        for ((member, builder), role) in self.members.iter().zip(builders).zip(roles) {
            let in_play = match role {
                Role::Plays(detail_without) if !member.scenario.scenario().is_unplayable() => {
                    Some(GamesInPlay::new(&member.scenario, 0, builder, detail_without))
                }
                _ => None,
            };
            let players = member.scenario.scenario().rules().players;
            runners.push(Runner { in_play, needs_rows: false, results: Results::new(players) });
        }
        let played = self.play_groups(&mut runners, games, pairs, on_progress);
        let close = |runner: Runner<'_>| {
            let mut in_play = runner.in_play?;
            in_play.refill();
            Some(in_play.into_tally())
        };
        let tallies = runners.into_iter().map(close).collect();
        played.is_continue().then_some(tallies)
    }

    fn play_groups(
        &self,
        runners: &mut [Runner<'_>],
        games: &Range<u64>,
        pairs: &mut [PairTally],
        on_progress: OnProgress<'_>,
    ) -> ControlFlow<()> {
        let mut all_dice = self.dice();
        let mut throws_since_report = 0;
        for group in games.start / GROUP..games.end.div_ceil(GROUP) {
            let first_game = group * GROUP;
            for runner in runners.iter_mut() {
                runner.start_group((games.end - first_game).min(GROUP) as u32);
            }
            for (dice, sharers) in &mut all_dice {
                dice.start_group(group);
                while sharers.iter().any(|&member| runners[member].needs_rows) {
                    dice.throw();
                    for &member in sharers.iter() {
                        let Runner { in_play, needs_rows, results } = &mut runners[member];
                        if let Some(in_play) = in_play.as_mut().filter(|_| *needs_rows) {
                            *needs_rows = in_play.play_throws(&dice.throws, &mut results.ends);
                            throws_since_report += 1;
                        }
                    }
                    if throws_since_report >= BURSTS_BETWEEN_REPORTS {
                        throws_since_report = 0;
                        let tallied = runners.iter().take(self.tallied);
                        let capped =
                            tallied.flat_map(|runner| &runner.in_play).map(GamesInPlay::capped);
                        on_progress(first_game.saturating_sub(games.start) as u32, capped.sum())?;
                    }
                }
            }
            if !pairs.is_empty() {
                let counted_earlier = games.start.saturating_sub(first_game) as usize;
                on_backend!(self.backend,
                    simd => self.compare(simd, runners, first_game, counted_earlier, pairs),
                    plain => self.compare(plain, runners, first_game, counted_earlier, pairs)
                );
            }
        }
        ControlFlow::Continue(())
    }

    /// Each different set of dice and chances, with the members that share it.
    fn dice(&self) -> Vec<(GroupDice<'_>, Vec<usize>)> {
        let mut all_dice = Vec::new();
        for (first, member) in self.members.iter().enumerate() {
            if member.throws_as == first {
                let mut sharers: Vec<usize> = (first..self.members.len()).collect();
                sharers.retain(|&other| self.members[other].throws_as == first);
                let marks_alike =
                    sharers.iter().any(|&other| self.members[other].scenario.rules.needs_alike());
                let samplers = &member.scenario.samplers;
                all_dice.push((
                    GroupDice::new(samplers, self.backend, self.seed, marks_alike),
                    sharers,
                ));
            }
        }
        all_dice
    }

    /// Adds a group that has ended to the pairs, but for its first lanes if they were counted
    /// earlier.
    fn compare<S: InstructionSet>(
        &self,
        simd: S,
        runners: &mut [Runner<'_>],
        first_game: u64,
        counted_earlier: usize,
        pairs: &mut [PairTally],
    ) {
        simd.enable(
            #[inline(always)]
            || {
                for runner in runners.iter_mut() {
                    runner.results.complete(simd, counted_earlier);
                }
                for (comparison, pair) in self.comparisons.iter().zip(pairs) {
                    let ours = &runners[comparison.scenario].results;
                    let theirs = &runners[comparison.baseline].results;
                    add_group(simd, ours, theirs, first_game, pair);
                }
            },
        );
    }
}

/// What a member does in one pass over the games.
enum Role {
    SitsOut,
    /// Given a set of games, it counts the detail of all others.
    Plays(Option<GameSet>),
}

/// A member while it is played.
struct Runner<'a> {
    in_play: Option<GamesInPlay<'a>>,
    needs_rows: bool,
    results: Results,
}

impl Runner<'_> {
    fn start_group(&mut self, games: u32) {
        if let Some(in_play) = &mut self.in_play {
            in_play.start_group(games);
            self.needs_rows = true;
            self.results.ends.is_short = [0; LANES];
            self.results.ends.long = LaneSet::default();
        }
    }
}

/// How the games of one group went in one scenario.
struct Results {
    ends: Box<Ends>,
    players: u32,
    /// The rest follows from `ends`, once the results are complete.
    short: LaneSet,
    rounds: Row<u8>,
}

impl Results {
    fn new(players: u32) -> Self {
        Self { ends: zeroed_box(), players, short: LaneSet::default(), rounds: [0; LANES] }
    }

    /// Works out the rounds and the winners, and takes the first so many lanes as unfinished.
    #[inline(always)]
    fn complete<S: InstructionSet>(&mut self, simd: S, left_out: usize) {
        let ends = &mut *self.ends;
        for lane in 0..left_out {
            ends.is_short[lane] = 0;
            ends.long[lane / 64] &= !(1 << (lane % 64));
        }
        self.short = nonzero(simd, &ends.is_short);

        // Vectors cannot divide. For a byte, this product gives the same quotient.
        let (players, reciprocal) = (self.players as u16, 32_768_u32.div_ceil(self.players) as u16);
        for lane in 0..LANES {
            let turns_before = u16::from(ends.turns[lane].wrapping_sub(1));
            let rounds_before =
                ((u32::from(turns_before << 1) * u32::from(reciprocal)) >> 16) as u16;
            let last_seat = turns_before.wrapping_sub(rounds_before.wrapping_mul(players)) as u8;
            self.rounds[lane] = (rounds_before as u8).wrapping_add(1);
            let noted = ends.winner[lane];
            ends.winner[lane] = if noted == 0 { last_seat.wrapping_add(1) } else { noted };
        }
        for lane in set_bits(ends.long) {
            let game = &mut ends.long_games[lane];
            if game.winner == 0 {
                game.winner = ((game.turns - 1) % u64::from(self.players)) as u32 + 1;
            }
        }
    }

    #[inline(always)]
    fn finished(&self) -> LaneSet {
        from_fn(|block| self.short[block] | self.ends.long[block])
    }

    /// The counts of a game that has finished.
    #[inline(always)]
    fn game(&self, lane: usize) -> GameCounts {
        let ends = &*self.ends;
        if has_lane(&ends.long, lane) {
            return ends.long_games[lane];
        }
        GameCounts {
            number: 0,
            winner: ends.winner[lane].into(),
            turns: ends.turns[lane].into(),
            rolls: ends.rolls[lane].into(),
            stalls: ends.stalls[lane].into(),
        }
    }

    /// The games that finished within a length.
    #[inline(always)]
    fn within<S: InstructionSet>(&self, simd: S, limit: Within) -> LaneSet {
        let (lengths, most) = match limit {
            Within::Turns(turns) => (&self.ends.turns, turns),
            Within::Rolls(rolls) => (&self.ends.rolls, rolls),
        };
        let too_long = exceeding(simd, lengths, &[most.min(255) as u8; LANES]);
        let mut lanes = without(self.short, too_long);
        for lane in set_bits(self.ends.long) {
            let game = self.ends.long_games[lane];
            let length = if matches!(limit, Within::Turns(_)) { game.turns } else { game.rolls };
            lanes[lane / 64] |= u64::from(length <= most) << (lane % 64);
        }
        lanes
    }
}

/// Adds the games of one group to the tally of a pair.
#[inline(always)]
fn add_group<S: InstructionSet>(
    simd: S,
    ours: &Results,
    theirs: &Results,
    first_game: u64,
    pair: &mut PairTally,
) {
    add_shares(ours.finished(), theirs.finished(), &mut pair.finish);
    if let Some([our_limit, their_limit]) = pair.within {
        add_shares(
            ours.within(simd, our_limit),
            theirs.within(simd, their_limit),
            &mut pair.in_time,
        );
    }
    let finished = both(ours.finished(), theirs.finished());
    pair.finished += u64::from(count_lanes(finished));

    // The games that are short in both scenarios are compared in vectors.
    let (a, b, short) = (&*ours.ends, &*theirs.ends, both(ours.short, theirs.short));
    let is_short: Row<u8> = from_fn(|lane| a.is_short[lane] & b.is_short[lane]);
    add_bytes(&a.turns, &b.turns, &is_short, &mut pair.turns);
    add_bytes(&ours.rounds, &theirs.rounds, &is_short, &mut pair.rounds);
    add_bytes(&a.rolls, &b.rolls, &is_short, &mut pair.rolls);
    add_bytes(&a.stalls, &b.stalls, &is_short, &mut pair.stalls);
    pair.shorter += u64::from(count_lanes(both(short, exceeding(simd, &b.rolls, &a.rolls))));
    pair.longer += u64::from(count_lanes(both(short, exceeding(simd, &a.rolls, &b.rolls))));
    let we_win_first = without(short, exceeding(simd, &a.winner, &[1; LANES]));
    let they_win_first = without(short, exceeding(simd, &b.winner, &[1; LANES]));
    add_shares(we_win_first, they_win_first, &mut pair.first_seat);
    let winners_differ: Row<u8> = from_fn(|lane| a.winner[lane] ^ b.winner[lane]);
    let mut changed = both(short, nonzero(simd, &winners_differ));

    for lane in set_bits(without(finished, short)) {
        let (a, b) = (ours.game(lane), theirs.game(lane));
        pair.turns.record(a.turns, b.turns);
        let (our_players, their_players) = (ours.players.into(), theirs.players.into());
        pair.rounds.record(a.turns.div_ceil(our_players), b.turns.div_ceil(their_players));
        pair.rolls.record(a.rolls, b.rolls);
        pair.stalls.record(a.stalls, b.stalls);
        pair.shorter += u64::from(a.rolls < b.rolls);
        pair.longer += u64::from(a.rolls > b.rolls);
        pair.first_seat.record((a.winner == 1).into(), (b.winner == 1).into());
        changed[lane / 64] |= u64::from(a.winner != b.winner) << (lane % 64);
    }

    if let Some(winner_changed) = &mut pair.winner_changed {
        *winner_changed += u64::from(count_lanes(changed));
        if pair.example_game.is_none() {
            pair.example_game = set_bits(changed).next().map(|lane| first_game + lane as u64 + 1);
        }
    }
}

/// Adds the differences in the lanes that are `counted`. It is a plain loop, which the compiler
/// turns into vectors.
#[inline(always)]
fn add_bytes(ours: &Row<u8>, theirs: &Row<u8>, counted: &Row<u8>, differences: &mut Differences) {
    let (mut sum, mut squares) = (0_i32, 0_i32);
    for lane in 0..LANES {
        let (a, b) = (ours[lane] & counted[lane], theirs[lane] & counted[lane]);
        let difference = i32::from(i16::from(a).wrapping_sub(b.into()));
        sum = sum.wrapping_add(difference);
        squares = squares.wrapping_add(difference.wrapping_mul(difference));
    }
    differences.sum += i128::from(sum);
    differences.squares += u128::from(squares.unsigned_abs());
}

/// The same for a measure that is 1 in these lanes, and 0 in the others.
#[inline(always)]
fn add_shares(ours: LaneSet, theirs: LaneSet, differences: &mut Differences) {
    let (gained, lost) = (count_lanes(without(ours, theirs)), count_lanes(without(theirs, ours)));
    differences.sum += i128::from(gained) - i128::from(lost);
    differences.squares += u128::from(gained + lost);
}

/// The lanes in which `a` is greater than `b`.
#[inline(always)]
fn exceeding<S: InstructionSet>(simd: S, a: &Row<u8>, b: &Row<u8>) -> LaneSet {
    let mut lanes = LaneSet::default();
    for first in (0..LANES).step_by(S::Bytes::LEN) {
        let is_greater = S::Bytes::load(simd, a, first).exceeds(S::Bytes::load(simd, b, first));
        is_greater.store_bits(&mut lanes, first);
    }
    lanes
}

#[inline(always)]
fn nonzero<S: InstructionSet>(simd: S, row: &Row<u8>) -> LaneSet {
    exceeding(simd, row, &[0; LANES])
}

#[inline(always)]
fn both(a: LaneSet, b: LaneSet) -> LaneSet {
    from_fn(|block| a[block] & b[block])
}

#[inline(always)]
fn without(a: LaneSet, b: LaneSet) -> LaneSet {
    from_fn(|block| a[block] & !b[block])
}

/// The throws of the paired game with this index. No other game has to be played to find them.
pub(in crate::simulate) fn throws_of_paired_game(
    scenario: &Scenario,
    seed: u64,
    game: u64,
) -> Vec<Throw> {
    let samplers = Samplers::new(scenario);
    let mut dice = GroupDice::new(&samplers, Backend::best(), seed, true);
    dice.start_group(game / GROUP);
    let mut walk = Walk::new(scenario, &samplers);
    while !walk.has_ended() {
        dice.throw();
        walk.play(&dice.throws, 0..PAIRED_ROWS, (game % GROUP) as usize);
    }
    walk.throws
}
