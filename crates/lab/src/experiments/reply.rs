//! The search for one side's best reply to a fixed enemy.
//!
//! Plans are bred: a generation varies the best so far, gives each new plan a few games, and gives more to those that
//! could still be the best. What is believed of a plan starts from its parent's score, as most changes do little.

use std::collections::HashSet;

use watchsim_tabletop::{Dice, Roll, Side, Stream, StreamId};

use super::pruning::{pruned, simpler};
use crate::cell::{Cell, Scenario, overridden};
use crate::error::Error;
use crate::figure::Figure;
use crate::game::{Change, Inventor};
use crate::lab::Lab;
use crate::luck::{ByOutcome, Fit, LuckTally};
use crate::runner::Job;
use crate::swept_knob::SweptKnob;
use crate::tally::Detail;

const FIRST_GAMES: u64 = 32;
/// The most games that a plan is given at a time, and in all.
const MOST_AT_ONCE: u64 = 400;
const ENOUGH_GAMES: u64 = 2400;
/// In each generation: the new plans, those that they are bred from, and those that get more games.
const CHILDREN: usize = 24;
const PARENTS: usize = 6;
const DEEPENED: usize = 8;
/// The shares of the budget for the first look at the known plans, at the openings, and for the last race.
const KNOWN_SHARE: f64 = 0.06;
const OPENINGS_SHARE: f64 = 0.3;
const CLOSING_SHARE: f64 = 0.2;
const FINALISTS: usize = 4;
/// In standard deviations: how much a plan gets the benefit of the doubt.
const HOPE: f64 = 1.5;
/// What each change and each letter of its value must gain, so that parts which do little are bred out.
const COST_OF_A_CHANGE: f64 = 0.003;
const COST_OF_A_LETTER: f64 = 5e-5;

/// A score that is not known exactly.
#[derive(Clone, Copy)]
struct Belief {
    mean: f64,
    deviation: f64,
}

impl Belief {
    const NONE: Self = Self { mean: 0.5, deviation: 1.0 };

    /// Of a plan that is expected to score about so much less than this one.
    fn worse_by(self, loss: f64, doubt: f64) -> Self {
        Self { mean: self.mean - loss, deviation: (self.deviation * self.deviation + doubt * doubt).sqrt() }
    }

    fn given(self, score: f64, variance: f64) -> Self {
        let prior = self.deviation * self.deviation;
        let trust = prior / (prior + variance);
        Self { mean: self.mean + trust * (score - self.mean), deviation: (trust * variance).sqrt() }
    }
}

struct Candidate {
    changes: Vec<Change>,
    prior: Belief,
    belief: Belief,
    outcomes: ByOutcome,
    luck: LuckTally,
}

impl Candidate {
    fn new(changes: Vec<Change>, prior: Belief) -> Self {
        Self { changes, prior, belief: prior, outcomes: ByOutcome::default(), luck: LuckTally::default() }
    }

    fn games(&self) -> u64 {
        self.outcomes.iter().sum::<f64>() as u64
    }

    fn merit(&self, hope: f64) -> f64 {
        let lengths = self.changes.iter().map(|(_, value)| value.len()).filter(|&letters| letters > 0);
        let cost: f64 = lengths.map(|letters| COST_OF_A_CHANGE + COST_OF_A_LETTER * letters as f64).sum();
        self.belief.mean + hope * self.belief.deviation - cost
    }

    /// With too few games for slopes of its own, its luck is taken out by `shared`, a fit of so many games.
    fn judge(&mut self, figure: Figure, shared: Option<&(Fit, f64)>) {
        let (Some(raw), luck) = (figure.raw(&self.outcomes), &self.luck) else { return };
        let (score, variance) = match (figure.fit(luck), shared) {
            (Some((_, fit)), _) => (raw.value + fit.mean, fit.variance),
            (None, Some((fit, games))) if raw.variance() * raw.trials > fit.variance * games => {
                (raw.value - luck.explained_by(fit) / raw.trials, 1.5 * fit.variance * games / raw.trials)
            }
            _ => (raw.value, raw.variance().max(0.05 / raw.trials)),
        };
        self.belief = self.prior.given(score, variance);
    }
}

pub(super) struct Reply {
    pub changes: Vec<Change>,
    /// What the search believes that it scores, which flatters it.
    pub score: f64,
}

/// One side's search. It remembers its best plans from one enemy to the next.
pub(super) struct Replies<'a> {
    scenario: &'a Scenario,
    side: Side,
    inventor: &'a dyn Inventor,
    /// The side's own knobs, which are varied along with its plan.
    knobs: Vec<SweptKnob>,
    dice: Stream,
    /// Each look at a plan has games of its own, so that no plan is bred for the quirks of a few.
    seed: u64,
    next_game: u64,
    candidates: Vec<Candidate>,
    tried: HashSet<Vec<Change>>,
}

impl<'a> Replies<'a> {
    pub(super) fn new(lab: &Lab, scenario: &'a Scenario, side: Side, inventor: &'a dyn Inventor) -> Self {
        let seed = lab.fresh_seed(super::seeds::REPLY_SEARCH[side as usize]);
        let (knobs, dice) =
            (SweptKnob::of_tactics(scenario, side), Dice::for_game(seed, 0).stream(StreamId::default()));
        Self {
            scenario,
            side,
            inventor,
            knobs,
            dice,
            seed,
            next_game: 1,
            candidates: Vec::new(),
            tried: HashSet::new(),
        }
    }

    /// The best plan against `enemy` after about `budget` games. It may be one of those `known`, which must be
    /// playable.
    pub(super) fn search(
        &mut self,
        lab: &Lab,
        known: &[Vec<Change>],
        enemy: &[Change],
        budget: u64,
    ) -> Result<Reply, Error> {
        let (start, share) = (self.next_game, |share: f64| (budget as f64 * share) as u64);
        let remembered = self.leaders(0.0, 2 * PARENTS).into_iter().map(|place| &self.candidates[place]);
        let remembered: Vec<_> = remembered.map(|it| (it.changes.clone(), it.belief.worse_by(0.0, 0.05))).collect();
        (self.candidates, self.tried) = Default::default();
        let first = self.add(known.iter().map(|changes| (changes.clone(), Belief::NONE)).chain(remembered));
        let games = (share(KNOWN_SHARE) / first.len() as u64).clamp(FIRST_GAMES.min(budget / 8).max(1), MOST_AT_ONCE);
        self.play(lab, enemy, first.iter().map(|&place| (place, games)).collect())?;

        let (best, mut openings) = (self.leaders(0.0, 1)[0], self.inventor.openings());
        while openings.len() as u64 * FIRST_GAMES > share(OPENINGS_SHARE) {
            openings.remove(self.dice.below(openings.len() as u32) as usize);
        }
        let prior = self.candidates[best].belief.worse_by(0.1, 0.2);
        let mut new = self.add(openings.into_iter().map(|changes| (changes, prior)));
        while self.next_game - start < share(1.0 - CLOSING_SHARE) {
            let left = share(1.0 - CLOSING_SHARE) - (self.next_game - start);
            let fresh = new.iter().take(left.div_ceil(FIRST_GAMES) as usize).map(|&place| (place, FIRST_GAMES));
            let hopeful = self.leaders(HOPE, DEEPENED).into_iter().map(|place| (place, self.candidates[place].games()));
            let more = |games: u64| games.min(MOST_AT_ONCE).min(left / DEEPENED as u64 + 1);
            let hopeful = hopeful.filter(|&(_, games)| games < ENOUGH_GAMES).map(|(place, games)| (place, more(games)));
            let (before, looks) = (self.next_game, fresh.chain(hopeful).collect());
            self.play(lab, enemy, looks)?;
            if self.next_game == before {
                break;
            }
            let children = self.breed();
            new = self.add(children);
        }
        for finalists in [FINALISTS, FINALISTS / 2] {
            let games = share(CLOSING_SHARE) / 2 / finalists as u64;
            self.play(lab, enemy, self.leaders(0.0, finalists).into_iter().map(|place| (place, games)).collect())?;
        }
        let best = &self.candidates[self.leaders(-0.5, 1)[0]];
        let mut changes = best.changes.clone();
        if !known.contains(&changes) {
            changes = pruned(lab, (self.scenario, self.inventor), changes, enemy, self.seed)?;
            // What is left of it may be a known plan under another spelling.
            let plans = known.iter().chain([&changes]).map(|plan| self.scenario.changed("trying", plan));
            let prints: Vec<_> =
                lab.try_cells(plans.collect()).iter().map(|cell| cell.as_ref().ok().map(Cell::fingerprint)).collect();
            let twin = known.iter().zip(&prints).find(|(_, print)| Some(*print) == prints.last());
            changes = twin.map_or(changes, |(plan, _)| plan.clone());
        }
        Ok(Reply { changes, score: best.belief.mean })
    }

    /// The places of the best plans that have been played, the best first.
    fn leaders(&self, hope: f64, count: usize) -> Vec<usize> {
        let mut places: Vec<usize> = (0..self.candidates.len()).filter(|&it| self.candidates[it].games() > 0).collect();
        places.sort_by(|&a, &b| self.candidates[b].merit(hope).total_cmp(&self.candidates[a].merit(hope)));
        places.truncate(count);
        places
    }

    /// Adds those that are new, and gives their places.
    fn add(&mut self, plans: impl IntoIterator<Item = (Vec<Change>, Belief)>) -> Vec<usize> {
        let first = self.candidates.len();
        let new = plans.into_iter().filter(|(changes, _)| self.tried.insert(changes.clone()));
        self.candidates.extend(new.map(|(changes, prior)| Candidate::new(changes, prior)));
        (first..self.candidates.len()).collect()
    }

    fn breed(&mut self) -> Vec<(Vec<Change>, Belief)> {
        let parents = self.leaders(0.0, PARENTS);
        let child = |_| {
            let [one, other] = [(); 2].map(|()| self.dice.below(parents.len() as u32) as usize);
            let parent = &self.candidates[parents[one.min(other)]];
            let change = match self.dice.below(5) {
                4 => {
                    let mut simpler = simpler(self.scenario, self.inventor, &parent.changes);
                    let chosen = (!simpler.is_empty()).then(|| self.dice.below(simpler.len() as u32) as usize)?;
                    return Some((simpler.swap_remove(chosen), parent.belief.worse_by(0.01, 0.05)));
                }
                0 if !self.knobs.is_empty() => {
                    let knob = &self.knobs[self.dice.below(self.knobs.len() as u32) as usize];
                    vec![knob.change(&knob.values[self.dice.below(knob.values.len() as u32) as usize])]
                }
                _ => self
                    .inventor
                    .varied(&self.scenario.changed("trying", &parent.changes).1.ok()?, &mut self.dice)
                    .ok()?,
            };
            Some((overridden(&parent.changes, &change), parent.belief.worse_by(0.03, 0.07)))
        };
        (0..CHILDREN).filter_map(child).collect()
    }

    /// Plays so many more games of the plan at each place. One that cannot be played is left with none.
    fn play(&mut self, lab: &Lab, enemy: &[Change], looks: Vec<(usize, u64)>) -> Result<(), Error> {
        let against = |&(place, _): &(usize, u64)| {
            self.scenario.changed("trying", &[&self.candidates[place].changes, enemy].concat())
        };
        let cells = lab.try_cells(looks.iter().map(against).collect());
        let playable: Vec<(&(usize, u64), &Cell)> =
            looks.iter().zip(&cells).filter_map(|(look, cell)| Some((look, cell.as_ref().ok()?))).collect();
        let job = |&(&(_, games), cell): &(&(usize, u64), _)| {
            self.next_game += games;
            Job { cell, seed: self.seed, games: self.next_game - games..self.next_game, detail: Detail::Outcomes }
        };
        let jobs: Vec<Job> = playable.iter().map(job).collect();
        for ((&(place, _), cell), tally) in playable.into_iter().zip(lab.play(&jobs, None)?) {
            let (candidate, pooled) = (&mut self.candidates[place], tally.pooled());
            candidate.luck.extend(candidate.games(), &pooled.luck);
            candidate
                .outcomes
                .iter_mut()
                .zip(pooled.by_outcome(&cell.result_schema))
                .for_each(|(own, more)| *own += more);
        }
        let figure = Figure::Payoff(self.side);
        let most_played = self.candidates.iter().max_by_key(|it| it.games()).map(|it| &it.luck);
        let shared = most_played.and_then(|luck| figure.fit(luck)).map(|(raw, fit)| (fit, raw.trials));
        self.candidates.iter_mut().for_each(|candidate| candidate.judge(figure, shared.as_ref()));
        Ok(())
    }
}
