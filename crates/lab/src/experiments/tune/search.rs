//! The search: probe each knob alone, guess at combinations, and race the promising ones.

use std::collections::{BTreeMap, BTreeSet};

use super::goal::draw_share;
use super::model::{Model, Stop, stop_of, with_stop};
use super::trial::{Pick, Picks, Seeds, Trial};
use super::{FINALISTS, Tune};
use crate::error::Error;
use crate::lab::Lab;

/// The shares of the budget for probing the knobs' ends, and then the middles of those that matter.
const ENDS_SHARE: f64 = 0.25;
const MIDDLES_SHARE: f64 = 0.12;
/// The fewest and the most games in a candidate's first trial.
const FIRST_GAMES: (u64, u64) = (200, 4000);
/// Beyond this many games of a pairing, a candidate is known well enough.
const ENOUGH_GAMES: u64 = 30_000;
const ROUNDS: u64 = 10;
/// The last rounds propose nothing new but what lies short of an overshoot.
const CLOSING_ROUNDS: u64 = 2;
/// The rounds before which the knobs are probed again, around the leader, if it is still far off.
const SECOND_LOOKS: [u64; 2] = [3, 6];
const MOST_PROPOSED: u64 = 16;
const ANCHORS: usize = 6;
/// How many of the leaders are followed up in a round, if they overshoot.
const OVERSHOOTS: usize = 2;
/// The most games that show whether a change is needed, and the most candidates that are tried so.
const PADDING_GAMES: u64 = 2000;
const MOST_TRIED_FOR_PADDING: usize = 16;
const RACED: usize = 6;
/// Two knobs are turned at once only among this many of the strongest.
const STRONGEST: usize = 10;
/// The most stops of one knob that are guessed at in pairs.
const MOST_STOPS: usize = 24;
/// In standard errors: how much a candidate gets the benefit of the doubt while it is raced.
const HOPE: f64 = -1.0;

pub(super) struct Search<'a> {
    tune: &'a Tune<'a>,
    lab: &'a Lab<'a>,
    fresh: Seeds,
    trials: BTreeMap<Picks, Trial>,
    /// Candidates with a change that they do not need, or may not.
    padded: BTreeSet<Picks>,
    /// Games left to play.
    budget: u64,
    /// Games that will be played after the search.
    afterwards: u64,
    first_games: u64,
}

impl<'a> Search<'a> {
    pub(super) fn run(tune: &'a Tune<'a>, lab: &'a Lab<'a>, afterwards: u64) -> Result<Self, Error> {
        let fresh = Seeds { seed: lab.seed(), layouts: None };
        let budget = tune.search_games;
        let (trials, padded) = Default::default();
        let mut search = Self { tune, lab, fresh, trials, padded, budget, afterwards, first_games: 0 };
        let probes = search.ends(&Picks::new()).len() as f64 + 1.0;
        let most = FIRST_GAMES.1 * search.shares_aimed_at();
        search.first_games = ((budget as f64 * ENDS_SHARE / probes) as u64).clamp(FIRST_GAMES.0, most);

        lab.stage("measuring the scenario");
        search.play(&[Picks::new()], (budget / 50).clamp(search.first_games, 4 * most))?;
        if search.shortfall(&search.trials[&Picks::new()], 0.0) == 0.0 {
            return Ok(search);
        }
        let mut model = search.probe(&Picks::new(), budget)?;
        for round in 0..ROUNDS {
            let leader = search.ranked(0.0)[0].clone();
            if SECOND_LOOKS.contains(&round)
                && !leader.is_empty()
                && search.shortfall(&search.trials[&leader], HOPE) > 0.0
            {
                model = search.probe(&leader, search.budget)?;
            }
            lab.stage("racing candidates");
            let mut allowance = search.budget / (ROUNDS - round);
            let mut proposed = search.short_of_overshoots();
            if round < ROUNDS - CLOSING_ROUNDS {
                proposed.extend(
                    search.propose(&model, (allowance / 2 / search.first_games).clamp(1, MOST_PROPOSED) as usize),
                );
            }
            proposed.sort();
            proposed.dedup();
            allowance = allowance.saturating_sub(proposed.len() as u64 * search.first_games);
            search.play(&proposed, search.first_games)?;
            search.deepen(allowance)?;
        }
        search.drop_padding()?;
        Ok(search)
    }

    /// Tries each finalist without each of its changes. One that does as well without one is no longer a candidate.
    fn drop_padding(&mut self) -> Result<(), Error> {
        self.lab.stage("seeing which changes are needed");
        let mut tried = BTreeSet::new();
        while let Some(picks) = self.finalists(FINALISTS).into_iter().find(|it| it.len() > 1 && !tried.contains(it)) {
            let lesser: Vec<Picks> = picks.iter().map(|&(knob, _)| with_stop(&picks, knob, None)).collect();
            let games = self.trials[&picks].games().min(PADDING_GAMES * self.shares_aimed_at());
            for picks in &lesser {
                let played = self.trials.get(picks).map_or(0, Trial::games);
                if played < games {
                    self.play(std::slice::from_ref(picks), games - played)?;
                }
            }
            let (goal, whole) = (&self.tune.goal, &self.trials[&picks]);
            let limit = goal.draw_limit(self.baseline());
            // It was picked for its figure, so a change that does nothing may seem to do a little.
            let doubt = if goal.accepts(whole, limit) { 0.5 } else { 1.5 };
            let does_as_well = |other: &Trial| {
                goal.accepts(other, limit) || self.shortfall(other, -doubt) <= self.shortfall(whole, doubt)
            };
            if lesser.iter().map(|it| &self.trials[it]).any(|it| it.fault.is_none() && does_as_well(it)) {
                self.padded.insert(picks.clone());
            }
            tried.insert(picks);
            if tried.len() == MOST_TRIED_FOR_PADDING {
                let untried = self.trials.keys().filter(|it| it.len() > 1 && !tried.contains(*it));
                self.padded.extend(untried.cloned());
            }
        }
        Ok(())
    }

    fn shares_aimed_at(&self) -> u64 {
        if self.tune.goal.aim == super::Aim::Worst { self.tune.pairings.len() as u64 } else { 1 }
    }

    pub(super) fn baseline(&self) -> &Trial {
        &self.trials[&Picks::new()]
    }

    pub(super) fn trials(&self) -> impl Iterator<Item = &Trial> {
        self.trials.values().filter(|trial| trial.fault.is_none())
    }

    /// The best few candidates that have no change in common and do not lean on draws, the best first.
    pub(crate) fn finalists(&self, count: usize) -> Vec<Picks> {
        let (goal, limit) = (&self.tune.goal, self.tune.goal.draw_limit(self.baseline()));
        let mut ranked = self.ranked(1.0);
        ranked.retain(|picks| !self.padded.contains(picks));
        ranked.retain(|picks| picks.is_empty() || draw_share(&self.trials[picks]) <= limit);
        // The cost of size may have put a near miss ahead of a larger change that hits.
        ranked.sort_by_key(|picks| !goal.accepts(&self.trials[picks], limit));
        let mut finalists: Vec<Picks> = Vec::new();
        for picks in varied(ranked, 1, usize::MAX, |_| true) {
            if finalists.len() < count && !finalists.iter().flatten().any(|pick| picks.contains(pick)) {
                finalists.push(picks);
            }
        }
        let good = finalists.iter().take_while(|picks| goal.accepts(&self.trials[*picks], limit)).count();
        finalists.truncate(if good == 0 { 2 } else { good });
        finalists
    }

    fn play(&mut self, candidates: &[Picks], games: u64) -> Result<(), Error> {
        let take = |picks: &Picks| self.trials.remove(picks).unwrap_or_else(|| self.tune.trial(picks.clone()));
        let mut trials: Vec<Trial> = candidates.iter().map(take).collect();
        self.spend(&mut trials, games)?;
        self.trials.extend(trials.into_iter().map(|trial| (trial.picks.clone(), trial)));
        Ok(())
    }

    fn spend(&mut self, trials: &mut [Trial], games: u64) -> Result<(), Error> {
        self.lab.expect(self.budget + self.afterwards);
        let played = |trials: &[Trial]| trials.iter().map(Trial::games).sum::<u64>();
        let before = played(trials);
        self.tune.play_on(self.lab, &self.fresh, trials.iter_mut().collect(), games)?;
        self.budget = self.budget.saturating_sub(played(trials) - before);
        Ok(())
    }

    /// `origin` with one knob turned: to each of its ends, to each value that has no order, or back.
    fn ends(&self, origin: &Picks) -> Vec<Picks> {
        let mut probes = Vec::new();
        for (place, knob) in self.tune.knobs.iter().enumerate() {
            let [below, above, unordered] = knob.arms();
            let ends = below.last().into_iter().chain(above.last()).chain(&unordered);
            let stops = ends.map(|&end| knob.values.iter().position(|value| value == end)).chain([None]);
            probes.extend(stops.map(|stop| with_stop(origin, place, stop)).filter(|probe| probe != origin));
        }
        probes
    }

    /// Measures the knobs' effects around `origin`, all on the same games, with a part of `budget`.
    fn probe(&mut self, origin: &Picks, budget: u64) -> Result<Model<'a>, Error> {
        self.lab.stage("trying each knob");
        let tune = self.tune;
        let mut probes: Vec<Trial> =
            [origin.clone()].into_iter().chain(self.ends(origin)).map(|it| tune.trial(it)).collect();
        let games = ((budget as f64 * ENDS_SHARE) as u64 / probes.len() as u64).clamp(FIRST_GAMES.0, self.first_games);
        self.spend(&mut probes, games)?;
        let fit =
            |probes: &[Trial]| Model::fit(&tune.goal, &tune.knobs, &probes[0], &probes[1..].iter().collect::<Vec<_>>());

        // An end that cannot be played, or did nothing, says little of the way there; so those come after the levers.
        let levers: Vec<usize> = fit(&probes).levers.iter().map(|lever| lever.knob).collect();
        let is_blocked = |&knob: &usize| {
            let turned = probes.iter().filter(|probe| stop_of(&probe.picks, knob) != stop_of(origin, knob));
            !levers.contains(&knob) && turned.into_iter().any(|probe| probe.fault.is_some())
        };
        let knobs = levers.iter().copied().chain((0..tune.knobs.len()).filter(is_blocked));
        let mut middles: Vec<Trial> = knobs
            .flat_map(|knob| self.middles(knob).into_iter().map(move |stop| with_stop(origin, knob, stop)))
            .filter(|picks| !probes.iter().any(|probe| probe.picks == *picks))
            .take((budget as f64 * MIDDLES_SHARE) as usize / games as usize)
            .map(|picks| tune.trial(picks))
            .collect();
        self.spend(&mut middles, games)?;
        probes.extend(middles);

        let model = fit(&probes);
        for probe in probes.into_iter().filter(|probe| probe.picks.len() <= tune.most_changes) {
            self.trials.entry(probe.picks.clone()).or_insert(probe);
        }
        Ok(model)
    }

    /// The stops a third and two thirds of the way to each end of a knob.
    fn middles(&self, knob: usize) -> Vec<Stop> {
        let knob = &self.tune.knobs[knob];
        let [below, above, _] = knob.arms();
        let thirds = [below, above]
            .into_iter()
            .filter(|arm| arm.len() > 1)
            .flat_map(|arm| [1, 2].map(|it| arm[(arm.len() - 1) * it / 3]));
        let mut stops: Vec<Stop> = thirds.map(|middle| knob.values.iter().position(|value| value == middle)).collect();
        stops.dedup();
        stops
    }

    fn shortfall(&self, trial: &Trial, caution: f64) -> f64 {
        let goal = &self.tune.goal;
        goal.shortfall(&goal.gauges(trial), goal.draw_limit(self.baseline()), caution)
    }

    /// Each playable candidate with its size plus its shortfall, the cheapest first.
    fn costs(&self, caution: f64) -> Vec<(f64, Picks)> {
        let cost = |trial: &Trial| (self.tune.size(&trial.picks) + self.shortfall(trial, caution), trial.picks.clone());
        cheapest_first(self.trials().map(cost).collect())
    }

    fn ranked(&self, caution: f64) -> Vec<Picks> {
        self.costs(caution).into_iter().map(|(_, picks)| picks).collect()
    }

    /// The untried candidates, one or two turns of a knob from a good one, that the model likes best.
    fn propose(&self, model: &Model, count: usize) -> Vec<Picks> {
        let mut anchors = varied(self.ranked(0.0), 1, ANCHORS, |_| true);
        anchors.extend((!anchors.contains(&Picks::new())).then(Picks::new));
        let mut guesses = BTreeMap::new();
        for anchor in anchors.iter().rev() {
            guesses.extend(self.neighbours(model, &self.trials[anchor]));
        }
        let untried = guesses.into_iter().filter(|(picks, _)| !self.trials.contains_key(picks));
        let field = cheapest_first(untried.map(|(picks, cost)| (cost, picks)).chain(self.costs(1.0)).collect());
        varied(field.into_iter().map(|(_, picks)| picks), 2, count, |picks| !self.trials.contains_key(picks))
    }

    /// What lies short of the leaders that carry the share past the target.
    fn short_of_overshoots(&self) -> Vec<Picks> {
        let is_new = |picks: &Picks| !self.trials.contains_key(picks);
        let leaders = varied(self.ranked(0.0), 1, OVERSHOOTS, |_| true);
        leaders.iter().flat_map(|picks| self.tune.short_of(self.baseline(), &self.trials[picks], is_new)).collect()
    }

    fn neighbours(&self, model: &Model, anchor: &Trial) -> Vec<(Picks, f64)> {
        let (goal, start) = (&self.tune.goal, model.linked(anchor));
        let limit = goal.draw_limit(self.baseline());
        let mut turns: Vec<(usize, Stop, Vec<f64>, bool)> = Vec::new();
        for (rank, lever) in model.levers.iter().enumerate() {
            let own = stop_of(&anchor.picks, lever.knob);
            let Some((_, here)) = lever.effects.iter().find(|(stop, _)| *stop == own) else { continue };
            let stride = lever.effects.len().div_ceil(MOST_STOPS);
            for (place, (stop, there)) in lever.effects.iter().enumerate().filter(|(_, (stop, _))| *stop != own) {
                let in_pairs = (rank < STRONGEST || own.is_some()) && place % stride == 0;
                turns.push((lever.knob, *stop, there.iter().zip(here).map(|(to, from)| to - from).collect(), in_pairs));
            }
        }
        let mut guesses = Vec::new();
        let mut guess = |turns: &[&(usize, Stop, Vec<f64>, bool)]| {
            let picks = turns.iter().fold(anchor.picks.clone(), |picks, turn| with_stop(&picks, turn.0, turn.1));
            let linked = (0..start.len()).map(|at| start[at] + turns.iter().map(|turn| turn.2[at]).sum::<f64>());
            let cost = self.tune.size(&picks) + goal.shortfall(&model.unlinked(linked), limit, 0.0);
            if picks.len() <= self.tune.most_changes && cost.is_finite() {
                guesses.push((picks, cost));
            }
        };
        for (place, first) in turns.iter().enumerate() {
            guess(&[first]);
            let partners = turns[..place].iter().filter(|second| first.3 && second.3 && second.0 != first.0);
            partners.for_each(|second| guess(&[first, second]));
        }
        guesses
    }

    /// Shares `allowance` among the candidates that could yet prove best.
    fn deepen(&mut self, allowance: u64) -> Result<(), Error> {
        let enough = ENOUGH_GAMES * self.shares_aimed_at();
        let mut raced = varied(self.ranked(HOPE), 2, RACED, |_| true);
        raced.retain(|picks| self.trials[picks].games() < enough);
        match allowance / raced.len().max(1) as u64 {
            0 => Ok(()),
            games => self.play(&raced, games.min(enough / 3)),
        }
    }
}

fn cheapest_first(mut costs: Vec<(f64, Picks)>) -> Vec<(f64, Picks)> {
    costs.sort_by(|a, b| a.0.total_cmp(&b.0).then_with(|| a.1.cmp(&b.1)));
    costs
}

/// The first `count` wanted candidates of a ranking. A candidate is passed over if `alike` better ones turn the same
/// knobs, or if a better one turns only some of its knobs.
fn varied(
    ranked: impl IntoIterator<Item = Picks>,
    alike: usize,
    count: usize,
    wanted: impl Fn(&Picks) -> bool,
) -> Vec<Picks> {
    let turns_all = |picks: &[Pick], of: &[Pick]| of.iter().all(|(knob, _)| picks.iter().any(|pick| pick.0 == *knob));
    let (mut better, mut chosen) = (Vec::<Picks>::new(), Vec::new());
    for picks in ranked {
        let within: Vec<&Picks> = better.iter().filter(|other| turns_all(&picks, other)).collect();
        if within.len() < alike && within.iter().all(|other| other.len() == picks.len()) {
            chosen.extend(wanted(&picks).then(|| picks.clone()));
            better.push(picks);
        }
        if chosen.len() == count {
            break;
        }
    }
    chosen
}
