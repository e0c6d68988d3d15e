//! Why does it come out as it does? Each part's Shapley value: what adding it does to the attacker's share, averaged
//! over every order in which the parts could be added to an even fight.
//!
//! Every set of the parts is played, on the same dice. A set is a number with a bit for each part in it.

use watchsim_settings::{Faults, Settings};
use watchsim_tabletop::Side;

use super::names;
use crate::budget::Budget;
use crate::cell::{Cell, Scenario};
use crate::error::Error;
use crate::figure::Figure;
use crate::findings::Findings;
use crate::game::Change;
use crate::lab::{Experiment, Lab, Variation};
use crate::part::Part;
use crate::stages::empty_tallies;
use crate::stats::{Estimate, WeightedSum, Z};
use crate::table::{Row, Shape};
use crate::tally::{Detail, Tally};
use crate::words::{listed, percent_within, points, points_within};

/// Each part doubles the sets. Any beyond these are left out together.
const MOST_PARTS: usize = 8;
const EVEN: f64 = 0.5;
/// The standard errors that it takes to call the fight with no part in it uneven, or a part dependent on others.
const SURE: f64 = 3.5;
const FAR: f64 = 0.08;
/// A set's games, as a share of the whole scenario's, if it weighs as much. All of the latter's error is in the sum.
const SHARE_OF_GAMES: f64 = 0.45;
const FEWEST_GAMES: u64 = 32;

/// A weight for each cell.
type Weights = Vec<f64>;

pub struct Explain<'a> {
    parts: Vec<Part>,
    /// The whole scenario first.
    cells: Vec<Cell<'a>>,
    /// For each set, the cells whose mean is its share.
    sets: Vec<Vec<usize>>,
    games: u64,
}

impl<'a> Explain<'a> {
    pub fn new(lab: &Lab, scenario: &'a Scenario, budget: Budget) -> Result<Self, Error> {
        let mut cells = lab.cells(vec![scenario.unchanged()])?;
        let roles = both_roles(scenario)?;
        let parts = parts_of(scenario, !roles.is_empty());
        let whole = (1 << parts.len()) - 1;
        // With the forces left out, a set is the mean of their two roles. One of those may be the set with them.
        let is_fixed = scenario.game.fixed_roles_key().is_none_or(|key| scenario.settings.get(key));
        let roles_in = |set: usize| if set & 1 == 0 { &roles[usize::from(is_fixed).min(roles.len())..] } else { &[] };
        let variations = |set: usize| -> Vec<Variation<'a>> {
            let settings = leaving_out(&scenario.settings, &parts, set);
            let in_roles =
                |changes: &Vec<Change>| (scenario, settings.clone().and_then(|it| it.with_pairs("explain", changes)));
            if roles_in(set).is_empty() {
                vec![(scenario, settings)]
            } else {
                roles_in(set).iter().map(in_roles).collect()
            }
        };
        let mut tried = lab.try_cells((0..whole).flat_map(variations).collect()).into_iter();
        let mut own: Vec<Result<Vec<usize>, Faults>> = Vec::new();
        for set in 0..whole {
            let found: Vec<_> = tried.by_ref().take(roles_in(set).len().max(1)).collect();
            own.push(found.into_iter().collect::<Result<Vec<_>, _>>().map(|found| {
                let first = cells.len();
                cells.extend(found);
                (first..cells.len()).collect()
            }));
        }
        own.push(Ok(vec![0]));
        for set in (0..whole).filter(|&set| is_fixed && !roles_in(set).is_empty()) {
            own[set] = own[set].clone().and_then(|swapped| Ok([swapped, own[set | 1].clone()?].concat()));
        }
        let sets = stand_ins(lab, &parts, own)?;
        Ok(Self { parts, cells, sets, games: budget.expected() })
    }

    fn weights_of_set(&self, set: usize, weight: f64, weights: &mut Weights) {
        self.sets[set].iter().for_each(|&cell| weights[cell] += weight / self.sets[set].len() as f64);
    }

    /// A part's Shapley value, as a sum of cells' shares. The empty set is among them only if `with_empty`.
    fn weights_of_part(&self, part: usize, with_empty: bool) -> Weights {
        let (count, mut weights) = (self.parts.len() as u32, vec![0.0; self.cells.len()]);
        let factorial = |number: u32| (1..=number).map(f64::from).product::<f64>();
        for set in (0..self.sets.len()).filter(|set| set >> part & 1 == 0) {
            let before = set.count_ones();
            let weight = factorial(before) * factorial(count - before - 1) / factorial(count);
            self.weights_of_set(set | 1 << part, weight, &mut weights);
            if with_empty || set > 0 {
                self.weights_of_set(set, -weight, &mut weights);
            }
        }
        weights
    }

    /// Games go to each cell as it weighs in the parts' values, which makes their errors least.
    fn stops(&self) -> Vec<Option<u64>> {
        let weights: Vec<Weights> = (0..self.parts.len()).map(|part| self.weights_of_part(part, true)).collect();
        let stop = |cell: usize| {
            let weight = (weights.len() as f64 * weights.iter().map(|it| it[cell] * it[cell]).sum::<f64>()).sqrt();
            let games = (SHARE_OF_GAMES * weight * self.games as f64) as u64;
            (cell == 0).then_some(self.games).or((weight > 0.0).then_some(games.max(FEWEST_GAMES).min(self.games)))
        };
        (0..self.cells.len()).map(stop).collect()
    }

    /// Each row's name, words and effect. `None` if some set had no decided game.
    fn ledger(&self, tallies: &[Tally]) -> Option<Vec<(&str, &str, Estimate)>> {
        let blend = |weights| blend(weights, tallies);
        let mut empty = vec![0.0; self.cells.len()];
        self.weights_of_set(0, 1.0, &mut empty);
        let [empty, surely] = blend(empty)?;
        // An empty set that is even within its error is taken to be exactly so.
        let is_even = surely.contains(EVEN) && !self.parts.is_empty();
        let known = if is_even { EVEN / self.parts.len() as f64 } else { 0.0 };
        let mut ledger = Vec::new();
        for (number, part) in self.parts.iter().enumerate() {
            let [effect, _] = blend(self.weights_of_part(number, !is_even))?;
            ledger.push((&*part.name, &*part.words, effect.map(|it| it - known)));
        }
        ledger.extend((!is_even).then(|| ("other", "what belongs to no part", empty.map(|it| it - EVEN))));
        Some(ledger)
    }

    /// Names each part whose effect, with all the others there, is far from its mean effect.
    fn interactions(&self, ledger: &[(&str, &str, Estimate)], tallies: &[Tally]) -> Option<String> {
        let whole = self.sets.len() - 1;
        let differing = ledger.iter().zip(0..self.parts.len()).filter_map(|(&(_, words, mean), part)| {
            let mut weights = vec![0.0; self.cells.len()];
            self.weights_of_set(whole, 1.0, &mut weights);
            self.weights_of_set(whole ^ 1 << part, -1.0, &mut weights);
            let [last, surely] = blend(weights, tallies)?;
            let differs = (last.value - mean.value).abs() > FAR && !surely.contains(mean.value);
            differs.then(|| format!("{words} is worth {}", points_within(last)))
        });
        let differing = listed(differing);
        (!differing.is_empty()).then(|| format!("Some parts depend on each other. Added last, {differing}."))
    }
}

/// A weighted sum of the cells' shares, with its usual interval and a surer one.
fn blend(weights: Weights, tallies: &[Tally]) -> Option<[Estimate; 2]> {
    match weights.into_iter().zip(tallies).filter(|&(weight, _)| weight != 0.0).collect::<Vec<_>>() {
        terms if terms.is_empty() => Some([Estimate::around(0.0, 0.0); 2]),
        terms => WeightedSum::adjusted(&terms, Figure::DecidedShare).map(|it| [Z, SURE].map(|z| it.within(z))),
    }
}

/// The changes that hold the forces to their own sides, and those that swap them. None if they are the same force.
fn both_roles(scenario: &Scenario) -> Result<Vec<Vec<Change>>, Faults> {
    let (game, settings) = (scenario.game, &scenario.settings);
    let keys = Side::BOTH.map(|side| game.force_key(side));
    let mut forces = Vec::new();
    for key in &keys {
        let source = settings.open(key)?;
        forces.push(if source.bundled { source.stem() } else { source.name });
    }
    let fixed = game.fixed_roles_key().map(|key| (key.to_owned(), true.to_string()));
    let roles = |order: [usize; 2]| keys.iter().cloned().zip(order.map(|it| forces[it].clone())).chain(fixed.clone());
    Ok(if forces[0] == forces[1] { Vec::new() } else { vec![roles([0, 1]).collect(), roles([1, 0]).collect()] })
}

/// The forces come first, if they differ.
fn parts_of(scenario: &Scenario, forces_differ: bool) -> Vec<Part> {
    let (game, settings) = (scenario.game, &scenario.settings);
    let key = game.force_key(Side::Attacker);
    let name = format!("{}s", key.rsplit('.').next().unwrap_or_default()).replace("ys", "ies");
    let forces = forces_differ.then(|| Part::dropping(&name, &format!("the choice of {name}"), [""; 0]));
    let mut parts: Vec<Part> = forces.into_iter().chain(game.parts(settings)).collect();
    parts.extend(Part::if_unequal(settings, "tactics", "the difference in tactics", &["tactics"]));
    if parts.len() > MOST_PARTS {
        let rest = parts.split_off(MOST_PARTS - 1);
        parts.push(Part {
            name: rest.iter().map(|part| &*part.name).collect::<Vec<_>>().join("+"),
            words: listed(rest.iter().map(|part| &part.words)) + " together",
            dropped: rest.iter().flat_map(|part| part.dropped.clone()).collect(),
            changes: rest.iter().flat_map(|part| part.changes.clone()).collect(),
        });
    }
    parts
}

fn leaving_out(settings: &Settings, parts: &[Part], set: usize) -> Result<Settings, Faults> {
    let left_out = || parts.iter().enumerate().filter(|(number, _)| set >> number & 1 == 0).map(|(_, part)| part);
    let dropped: Vec<&String> = left_out().flat_map(|part| &part.dropped).collect();
    settings.without(&dropped)?.with_pairs("explain", &left_out().flat_map(|it| it.changes.clone()).collect::<Vec<_>>())
}

/// A set that cannot be played has a part that needs another. It counts as the set without that part.
fn stand_ins(lab: &Lab, parts: &[Part], own: Vec<Result<Vec<usize>, Faults>>) -> Result<Vec<Vec<usize>>, Faults> {
    let (mut sets, mut needy) = (vec![own[0].clone()?], 0);
    for (set, cells) in own.iter().enumerate().skip(1) {
        let last_first = || (0..parts.len()).rev().map(|part| 1 << part).filter(|bit| set & bit != 0);
        let culprit = last_first().find(|bit| own[set ^ bit].is_ok()).filter(|_| cells.is_err());
        needy |= culprit.unwrap_or(0);
        let lesser = set ^ culprit.or(last_first().next()).unwrap_or(set);
        sets.push(cells.clone().unwrap_or_else(|_| sets[lesser].clone()));
    }
    for (_, part) in parts.iter().enumerate().filter(|(number, _)| needy >> number & 1 == 1) {
        lab.note(format!("`{}` cannot be played without certain other parts, so they share its effect.", part.name));
    }
    Ok(sets)
}

impl Experiment for Explain<'_> {
    fn files(&self) -> Vec<String> {
        names(&["explain.csv"])
    }

    fn run(&self, lab: &Lab) -> Result<Findings, Error> {
        let (cells, stops): (Vec<&Cell>, _) = (self.cells.iter().collect(), self.stops());
        let mut tallies = empty_tallies(&cells, Detail::Paired);
        lab.expect(stops.iter().flatten().sum());
        lab.play_up_to(&cells, &mut tallies, &stops, lab.seed(), None)?;
        let (mut findings, scenario) = (Findings::default(), &self.cells[0].scenario.name);
        let table = findings.table("explain", "what each part adds to an even fight", Shape::Explain);
        let ledger = self.ledger(&tallies);
        for &(name, _, effect) in ledger.iter().flatten() {
            let row = Row::default().with("scenario", &**scenario).label("part", name);
            table.push(row.estimate(["effect", "effect_low", "effect_high"], effect));
        }
        match ledger.zip(tallies[0].estimate()) {
            Some((ledger, share)) => {
                let interactions = self.interactions(&ledger, &tallies);
                conclude(&mut findings, ledger, share);
                interactions.into_iter().for_each(|text| findings.conclude(text));
            }
            None => {
                findings.tables.clear();
                findings.conclude(
                    "Nothing can be explained: with some of its parts, every game was drawn. Allow more turns, or play \
                     more --games.",
                );
            }
        }
        findings.conclude(self.cells[0].band.explain(tallies[0].estimate()));
        lab.finish(findings, [(cells[0], &tallies[0])])
    }
}

fn conclude(findings: &mut Findings, mut ledger: Vec<(&str, &str, Estimate)>, share: Estimate) {
    ledger.sort_by(|one, other| other.2.value.abs().total_cmp(&one.2.value.abs()));
    let gains = |side: Side| {
        let sign = if side == Side::Attacker { 1.0 } else { -1.0 };
        let own = ledger.iter().filter(|it| !it.2.contains(0.0) && sign * it.2.value > 0.0);
        let own = listed(own.map(|(_, words, effect)| format!("{words} ({})", points(effect.value))));
        (!own.is_empty()).then(|| format!(" The {side} is helped by {own}."))
    };
    let ahead = if share.value > EVEN { Side::Attacker } else { Side::Defender };
    let gains: String = [ahead, !ahead].into_iter().filter_map(gains).collect();
    findings.conclude(format!("From an even fight, the attacker's share comes to {}.{gains}", percent_within(share)));
    let unclear = listed(ledger.iter().filter(|it| it.2.contains(0.0)).map(|it| it.1));
    if !unclear.is_empty() {
        findings.conclude(format!("No clear effect: {unclear}."));
    }
    findings.conclude(
        "Each figure is the part's mean effect with and without the others. To see what one change would do to the \
         scenario as it stands, use `compare`.",
    );
}
