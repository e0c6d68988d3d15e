//! What is the smallest change that balances it? A search, whose finalists are confirmed on fresh dice and layouts.

mod condition;
mod goal;
mod model;
mod replanning;
mod report;
mod search;
mod trial;

use watchsim_settings::Faults;

use self::condition::Condition;
pub use self::goal::Aim;
use self::goal::Goal;
use self::model::with_stop;
use self::search::Search;
use self::trial::{Pick, Picks, Seeds, Trial};
use super::forces::{forces, pairings};
use super::{check_size, names};
use crate::budget::Budget;
use crate::cell::{Cell, Scenario};
use crate::error::{Error, refusal};
use crate::experiments::seeds;
use crate::findings::Findings;
use crate::game::{Change, Effort};
use crate::lab::{Experiment, Lab};
use crate::swept_knob::SweptKnob;
use crate::tally::{Detail, Tally};

/// What a change adds to its size by needing new scenery.
const NEW_SCENERY: f64 = 2.0;
const FINALISTS: usize = 4;
/// How many more options are confirmed when a finalist overshoots.
const MOST_STEPS_BACK: usize = 3;
const SEARCH_GAMES: u64 = 140_000;
/// How many times more it takes across many pairings, each of which has too few games to have the luck taken out.
const ACROSS_EFFORT: usize = 4;

/// What to tune towards, and with what.
#[derive(Clone, Debug)]
pub struct TuneRequest {
    /// The attacker's share of decided games.
    pub target: f64,
    /// How near the target is near enough.
    pub tolerance: f64,
    /// The knobs to turn, as `--vary` takes them; if none, the scenario's own rules.
    pub vary: Vec<String>,
    /// `all`, or forces with commas between them, whose every pairing counts.
    pub across: Option<String>,
    pub aim: Aim,
    pub conditions: Vec<String>,
    /// The largest share of draws; by default a little more than the scenario has.
    pub most_draws: Option<f64>,
    pub most_changes: usize,
    pub search_games: Option<u64>,
}

pub struct Tune<'a> {
    scenario: &'a Scenario,
    /// The scenario as it stands, for each pairing.
    cells: Vec<Cell<'a>>,
    /// The changes that make each pairing.
    pairings: Vec<Vec<Change>>,
    knobs: Vec<SweptKnob>,
    goal: Goal,
    most_changes: usize,
    search_games: u64,
    budget: Budget,
}

impl<'a> Tune<'a> {
    pub fn new(lab: &Lab, scenario: &'a Scenario, request: &TuneRequest, budget: Budget) -> Result<Self, Error> {
        let pairings = match &request.across {
            Some(list) => pairings(scenario, &forces(scenario, "--across", list)?),
            None => vec![Vec::new()],
        };
        let cells = lab.cells(pairings.iter().map(|changes| scenario.changed("--across", changes)).collect())?;
        let mut faults = Faults::new();
        let conditions =
            request.conditions.iter().filter_map(|text| faults.keep(Condition::parse(text, &cells[0].result_schema)));
        let conditions = conditions.collect();
        let knobs = match &request.vary[..] {
            [] => SweptKnob::tunable(scenario),
            vary => faults.keep(SweptKnob::parse_alternatives(&scenario.settings, vary)).unwrap_or_default(),
        };
        for knob in knobs.iter().filter(|knob| pairings[0].iter().any(|(key, _)| *key == knob.key)) {
            faults.push(refusal("--vary", format!("--across sets `{}`", knob.key), "leave out one of the two"));
        }
        faults.or(())?;
        if knobs.is_empty() {
            let cause = format!("`{}` has no rule with values to explore", scenario.name);
            return Err(refusal("tune", cause, "name knobs and their values with --vary").into());
        }
        check_size("--vary", [knobs.iter().map(|knob| knob.values.len()).sum()])?;
        let &TuneRequest { target, tolerance, aim, most_draws, most_changes, .. } = request;
        // The worst pairing cannot borrow precision from the others, as their mean can.
        let effort = pairings.len().min(ACROSS_EFFORT) * if aim == Aim::Worst { pairings.len().isqrt() } else { 1 };
        let search_games = request.search_games.unwrap_or(SEARCH_GAMES * effort as u64);
        let goal = Goal { target, tolerance, aim, most_draws, conditions };
        Ok(Self { scenario, cells, pairings, knobs, goal, most_changes, search_games, budget: budget.without_auto() })
    }

    /// One for each knob changed, and up to two more as it moves across its range. A change of kind is half way.
    fn size(&self, picks: &[Pick]) -> f64 {
        let size = |&(knob, value): &Pick| {
            let knob = &self.knobs[knob];
            let distance =
                knob.offset(&knob.values[value]).zip(knob.span).filter(|&(offset, span)| offset * span != 0.0);
            let scenery = self.scenario.game.effort(&self.scenario.settings, &knob.key) == Effort::Scenery;
            1.0 + 2.0 * distance.map_or(0.5, |(offset, span)| (offset / span).abs()) + f64::from(scenery) * NEW_SCENERY
        };
        picks.iter().map(size).fold(0.0, |total, size| total + size)
    }

    /// The games that confirm one finalist, of which the share `decided` will be decided.
    fn confirming_games(&self, decided: f64) -> u64 {
        let games = match self.budget {
            Budget::Games(games) => games,
            _ => (self.budget.expected() as f64 / decided.max(0.1)).ceil() as u64,
        };
        games * if self.goal.aim == Aim::Worst { self.pairings.len() as u64 } else { 1 }
    }

    /// Plays the scenario as it stands, and then the finalists, where the search has never been.
    fn confirm(&self, lab: &Lab, search: &Search) -> Result<(Seeds, Vec<Trial>), Error> {
        let layouts = lab.fresh_layouts(self.scenario, seeds::TUNE_LAYOUTS);
        let fresh = Seeds { seed: lab.fresh_seed(seeds::TUNE_DICE), layouts };
        let finalists = search.finalists(FINALISTS).into_iter().filter(|picks| !picks.is_empty());
        let mut trials: Vec<Trial> =
            [Picks::new()].into_iter().chain(finalists).map(|picks| self.trial(picks)).collect();
        let games = self.confirming_games(1.0 - self.goal.draw_limit(search.baseline()));
        lab.stage("confirming the finalists");
        lab.expect(games * trials.len() as u64);
        self.play_to_confirm(lab, &fresh, &mut trials, games)?;
        for _ in 0..MOST_STEPS_BACK {
            let Some(mut between) = self.step_back(&trials).map(|picks| self.trial(picks)) else { break };
            lab.expect(games);
            self.play_to_confirm(lab, &fresh, std::slice::from_mut(&mut between), trials[0].games())?;
            trials.push(between);
        }
        Ok((fresh, trials))
    }

    /// Plays `games` of each trial, and then as many more as a margin needs.
    fn play_to_confirm(&self, lab: &Lab, fresh: &Seeds, trials: &mut [Trial], games: u64) -> Result<(), Error> {
        self.play_on(lab, fresh, trials.iter_mut().collect(), games)?;
        let Budget::Margin(margin) = self.budget else { return Ok(()) };
        let is_known = |trial: &Trial| self.goal.share(trial).is_none_or(|share| share.half_width() <= margin);
        let mut played = games;
        while let Some(stop) = self.budget.next_stop(played, || trials.iter().all(is_known)) {
            self.play_on(lab, fresh, trials.iter_mut().collect(), stop - played)?;
            played = stop;
        }
        Ok(())
    }

    /// If no confirmed trial will do, a smaller change than the nearest one that overshoots. The first is the baseline.
    fn step_back(&self, trials: &[Trial]) -> Option<Picks> {
        let limit = self.goal.draw_limit(&trials[0]);
        let mut played: Vec<&Trial> = trials.iter().filter(|trial| trial.fault.is_none()).collect();
        if played.iter().any(|trial| self.goal.accepts(trial, limit)) {
            return None;
        }
        played.sort_by(|a, b| self.goal.excess(a).abs().total_cmp(&self.goal.excess(b).abs()));
        let is_new = |picks: &Picks| trials.iter().all(|trial| trial.picks != *picks);
        let missing = played.into_iter().filter(|trial| !self.goal.is_on_target(trial));
        missing.flat_map(|trial| self.short_of(&trials[0], trial, is_new)).next()
    }

    /// If `trial` carries the share past the target: for each of its knobs, the new value on the way there that a
    /// straight line from the baseline puts nearest to the target.
    fn short_of(&self, baseline: &Trial, trial: &Trial, is_new: impl Fn(&Picks) -> bool) -> Vec<Picks> {
        let (before, after) = (self.goal.excess(baseline), self.goal.excess(trial));
        let between = |&(place, stop): &Pick| {
            let knob = &self.knobs[place];
            let (whole, wanted) = (knob.offset(&knob.values[stop])?, before / (before - after));
            let parts =
                knob.values.iter().enumerate().filter_map(|(at, value)| Some((knob.offset(value)? / whole, at)));
            let steps = parts.filter(|&(part, _)| part > 0.0 && part < 1.0);
            let steps = steps.map(|(part, at)| ((part - wanted).abs(), with_stop(&trial.picks, place, Some(at))));
            steps.filter(|(_, picks)| is_new(picks)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, picks)| picks)
        };
        trial.picks.iter().filter(|_| before * after < 0.0).filter_map(between).collect()
    }
}

impl Experiment for Tune<'_> {
    fn files(&self) -> Vec<String> {
        names(&["tune.csv", "conditions.csv", "tune_pairings.csv", "tuned.toml", crate::SHEET])
    }

    fn run(&self, lab: &Lab) -> Result<Findings, Error> {
        let each_option = self.confirming_games(1.0) + self.replanning_games();
        let search = Search::run(self, lab, each_option * (FINALISTS as u64 + 1))?;
        let (fresh, mut trials) = self.confirm(lab, &search)?;
        let is_baseline_an_option = self.goal.is_on_target(&trials[0]);
        lab.expect(self.replanning_games() * trials.len() as u64);
        for trial in trials.iter_mut().skip(usize::from(!is_baseline_an_option)).filter(|it| it.fault.is_none()) {
            (trial.replanned, trial.replanned_margin) = self.replanned_share(lab, trial)?;
        }
        let findings = self.report(lab, &search, &fresh, &trials)?;
        // The report gives each option's draws itself, so there are no games here to warn about.
        let tallies: Vec<Tally> =
            self.cells.iter().map(|cell| Tally::new(&cell.result_schema, Detail::Outcomes)).collect();
        lab.finish(findings, self.cells.iter().zip(&tallies))
    }
}
