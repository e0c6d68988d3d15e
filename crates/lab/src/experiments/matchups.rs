//! Is it fair for every pair of forces? All of them in both roles, here and in the game's control scenario.

use std::sync::Arc;

use watchsim_settings::{Faults, Settings};
use watchsim_tabletop::Side;

use super::forces::{forces, pairings};
use super::names;
use crate::budget::Budget;
use crate::cell::{Cell, Scenario};
use crate::error::Error;
use crate::figure::Figure;
use crate::findings::Findings;
use crate::lab::{Experiment, Lab};
use crate::stats::{Estimate, WeightedSum, Z, z_for};
use crate::summary::Verdict;
use crate::table::{Row, Shape};
use crate::tally::{Detail, Tally};
use crate::words::{counted, listed_up_to, percent, percent_within, points, points_within};

/// A force that does this much better or worse than in the control is worth naming.
const EDGE_WORTH_NAMING: f64 = 0.05;
const MOST_NAMED: usize = 10;

pub struct Matchups<'a> {
    forces: Vec<String>,
    /// A square of the scenario's cells, and then one of the control's if there is a control.
    cells: Vec<Cell<'a>>,
    budget: Budget,
}

/// One scenario's tallies, a row for each attacker.
#[derive(Clone, Copy)]
struct Square<'t> {
    tallies: &'t [Tally],
    side: usize,
}

/// Cells and their weights in an average.
type Terms<'t> = Vec<(f64, &'t Tally)>;

/// A sum of terms, with an interval as sure as so many standard errors.
type Blender = fn(&[(f64, &Tally)], f64) -> Option<Estimate>;

fn raw(terms: &[(f64, &Tally)], z: f64) -> Option<Estimate> {
    Some(WeightedSum::raw(terms, Figure::DecidedShare)?.within(z))
}

fn adjusted(terms: &[(f64, &Tally)], z: f64) -> Option<Estimate> {
    Some(WeightedSum::adjusted(terms, Figure::DecidedShare)?.within(z))
}

impl<'t> Square<'t> {
    /// The mean over the chosen cells that had a decided game, times `weight`.
    fn mean(self, weight: f64, chosen: impl Fn(usize, usize) -> bool) -> Terms<'t> {
        let cells = self.tallies.iter().enumerate().filter(|(place, _)| chosen(place / self.side, place % self.side));
        let cells: Vec<&Tally> = cells.map(|(_, tally)| tally).filter(|tally| tally.score().decided() > 0).collect();
        cells.iter().map(|&tally| (weight / cells.len() as f64, tally)).collect()
    }

    /// The attacker's mean share where `force` plays `role` against the others, times `weight`.
    fn as_role(self, weight: f64, force: usize, role: Side) -> Terms<'t> {
        self.mean(weight, |attacker, defender| attacker != defender && [attacker, defender][role as usize] == force)
    }

    /// How far above a half the force's share is over both roles, times `weight`.
    fn lead(self, weight: f64, force: usize) -> Option<Terms<'t>> {
        let roles =
            [self.as_role(weight / 2.0, force, Side::Attacker), self.as_role(-weight / 2.0, force, Side::Defender)];
        roles.iter().all(|terms| !terms.is_empty()).then(|| roles.concat())
    }
}

impl<'a> Matchups<'a> {
    /// The game's control scenario under this scenario's house rules, unless this is that scenario.
    pub fn control_for(scenario: &Scenario) -> Result<Option<Scenario>, Faults> {
        let (game, own) = (scenario.game, &scenario.settings.without_folded());
        let Some(name) = game.control_scenario().filter(|&name| name != scenario.name) else { return Ok(None) };
        let control = Settings::load(Arc::clone(own.schema()), Arc::clone(own.library()), name)?;
        let mut house_rules = own.knobs();
        house_rules.retain(|knob| {
            let is_core = scenario.is_core(&knob.key);
            let is_new = control.find(&knob.key).is_err();
            is_core && if is_new { own.is_set(&knob.key) } else { control.value(&knob.key) != Some(knob.value) }
        });
        let changes: Vec<_> = house_rules.iter().map(|knob| (&knob.key, knob.value)).collect();
        Ok(Some(Scenario::new(game, control.with_pairs("the control", &changes)?)))
    }

    /// `list` is `all`, or forces with commas between them.
    pub fn new(
        lab: &Lab,
        scenario: &'a Scenario,
        control: Option<&'a Scenario>,
        list: &str,
        budget: Budget,
    ) -> Result<Self, Error> {
        let forces = forces(scenario, "--warbands", list)?;
        let pairings = pairings(scenario, &forces);
        let square =
            |scenario: &'a Scenario| pairings.iter().map(move |changes| scenario.changed("--warbands", changes));
        let cells = lab.cells([scenario].into_iter().chain(control).flat_map(square).collect())?;
        Ok(Self { forces, cells, budget })
    }

    /// A tally for each cell. [`Budget::Auto`] plays each pair of forces in the control one way round, as it favours
    /// neither side, and needs no verdict of it.
    fn play(&self, lab: &Lab) -> Result<Vec<Tally>, Error> {
        let (side, square) = (self.forces.len(), self.forces.len().pow(2));
        let mirror = |place: usize| {
            let (attacker, defender) = (place.checked_sub(square)? / side, place % side);
            (self.budget == Budget::Auto && attacker > defender).then_some(square + defender * side + attacker)
        };
        let played = self.cells.iter().enumerate().filter(|&(place, _)| mirror(place).is_none());
        let judged = played.map(|(place, cell)| if place < square { cell.judged() } else { (cell, Vec::new()) });
        let mut played = lab.play_each(&judged.collect::<Vec<_>>(), self.budget, Detail::Paired, None)?.into_iter();
        let mut tallies: Vec<Tally> = Vec::new();
        for place in 0..self.cells.len() {
            tallies.extend(mirror(place).map_or_else(|| played.next(), |it| Some(tallies[it].with_sides_swapped())));
        }
        Ok(tallies)
    }

    fn pairing_name(&self, place: usize) -> String {
        format!("{} attacking {}", self.forces[place / self.forces.len()], self.forces[place % self.forces.len()])
    }

    fn report_pairings(&self, findings: &mut Findings, here: Square, control: Option<Square>) {
        let shares: Vec<Option<Estimate>> = here.tallies.iter().map(Tally::estimate).collect();
        let mut ranked: Vec<(usize, Estimate)> =
            shares.iter().enumerate().filter_map(|(at, it)| Some((at, (*it)?))).collect();
        ranked.sort_by(|(_, a), (_, b)| a.value.total_cmp(&b.value));
        let outliers = outliers(&ranked);
        let title = "the attacker's share of decided games in each pairing";
        let table = findings.table("matchups", title, Shape::Matchups);
        for (place, (cell, tally)) in self.cells.iter().zip(here.tallies).enumerate() {
            let [attacker, defender] = Side::BOTH.map(|side| cell.scenario.game.force_key(side));
            let row = Row::default().label(&attacker, &*self.forces[place / here.side]);
            let row = cell.summarise_pooled(row.label(&defender, &*self.forces[place % here.side]), tally);
            let plain = control.map(|control| &control.tallies[place]);
            let bias = plain.map(|plain| [(1.0, tally), (-1.0, plain)]);
            let row = row.estimate(
                ["control_share", "control_low", "control_high"],
                plain.and_then(|it| it.score().decided_share()),
            );
            let row = row.estimate(["bias", "bias_low", "bias_high"], bias.and_then(|terms| raw(&terms, Z)));
            let row = row.with("outlier", outliers.contains(&place));
            table.push(row.estimate(
                ["adjusted_bias", "adjusted_bias_low", "adjusted_bias_high"],
                bias.and_then(|terms| adjusted(&terms, Z)),
            ));
        }

        let count = |verdict| shares.iter().filter(|&&share| self.cells[0].band.judge(share) == verdict).count();
        findings.conclude(format!(
            "Of {}: {} balanced, {} for the attacker, {} for the defender, {} undecided.",
            counted(shares.len(), "pairing"),
            count(Verdict::Balanced),
            count(Verdict::Favours(Side::Attacker)),
            count(Verdict::Favours(Side::Defender)),
            count(Verdict::Undecided),
        ));
        let told =
            |&(place, share): &(usize, Estimate)| format!("{} ({})", self.pairing_name(place), percent(share.value));
        if let [lowest, .., highest] = &ranked[..] {
            findings.conclude(format!("The attacker's share runs from {} to {}.", told(lowest), told(highest)));
        }
        findings.conclude(
            match listed_up_to(MOST_NAMED, ranked.iter().filter(|it| outliers.contains(&it.0)).map(told)) {
                none if none.is_empty() => "No pairing stands apart from the rest.".to_owned(),
                outliers => format!("Outliers: {outliers}."),
            },
        );
    }

    fn report_forces(&self, findings: &mut Findings, here: Square, control: Option<Square>) {
        let mut suited = Vec::new();
        for (force, name) in self.forces.iter().enumerate() {
            let gain = control.and_then(|control| Some([here.lead(1.0, force)?, control.lead(-1.0, force)?].concat()));
            let clear = gain.as_ref().and_then(|terms| adjusted(terms, z_for(self.forces.len())));
            let clear = clear.filter(|it| !it.contains(0.0) && it.value.abs() >= EDGE_WORTH_NAMING);
            suited.extend(clear.map(|edge| (name, edge.value)));
            let columns = |row: Row, prefix: &str, ends: &str, blend: Blender| {
                let role = |role| blend(&here.as_role(1.0, force, role), Z).map(|share| share.value);
                let share = |square: Square| {
                    Some(blend(&square.lead(1.0, force)?, Z)?.map(|lead| (0.5 + lead).clamp(0.0, 1.0)))
                };
                let named = |column: &str| format!("{prefix}{column}");
                let row = row.with(&named("attacking_share"), role(Side::Attacker));
                let row = row.with(&named("defending_share"), role(Side::Defender).map(|attackers| 1.0 - attackers));
                let row = row.estimate([&named("share"), &format!("{ends}_low"), &format!("{ends}_high")], share(here));
                let row = row.with(&named("control_share"), control.and_then(share).map(|share| share.value));
                let edge = gain.as_ref().and_then(|terms| blend(terms, Z));
                row.estimate([&named("edge"), &named("edge_low"), &named("edge_high")], edge)
            };
            let row = Row::default().with("scenario", &*self.cells[0].scenario.name).label("force", &**name);
            let row = columns(row, "", "ci", raw).with("outlier", clear.is_some());
            let row = columns(row, "adjusted_", "adjusted_share", adjusted);
            findings.table("forces", "each force's share of decided games against the others", Shape::Forces).push(row);
        }
        suited.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        if !suited.is_empty() {
            let told = listed_up_to(MOST_NAMED, suited.iter().map(|(name, edge)| format!("{name} {}", points(*edge))));
            findings.conclude(format!("Against the control, some forces gain or lose here, in points: {told}."));
        }
    }
}

/// The cells whose whole interval lies beyond Tukey's fences: 1.5 interquartile ranges outside the quartiles.
fn outliers(ranked: &[(usize, Estimate)]) -> Vec<usize> {
    let Some(last) = ranked.len().checked_sub(1) else { return Vec::new() };
    let (lower, upper) = (ranked[last / 4].1.value, ranked[last - last / 4].1.value);
    let reach = 1.5 * (upper - lower);
    ranked.iter().filter(|(_, it)| it.high < lower - reach || it.low > upper + reach).map(|&(place, _)| place).collect()
}

impl Experiment for Matchups<'_> {
    fn files(&self) -> Vec<String> {
        names(&["matchups.csv", "forces.csv"])
    }

    fn run(&self, lab: &Lab) -> Result<Findings, Error> {
        let tallies = self.play(lab)?;
        let side = self.forces.len();
        let mut squares = tallies.chunks(side * side).map(|tallies| Square { tallies, side });
        let (here, control) = (squares.next().expect("the scenario has been played"), squares.next());

        let mut findings = Findings::default();
        if lab.is_cut_short() {
            // A mean over some of the pairings would mislead, so only their own rows are given.
            let begun = here.tallies.iter().take_while(|tally| tally.score().games() > 0).count();
            self.report_pairings(&mut findings, Square { tallies: &here.tallies[..begun], side }, None);
            findings.conclusions.clear();
            return lab.finish(findings, self.cells.iter().zip(here.tallies));
        }
        let mean = |terms: Terms| adjusted(&terms, Z).map(|share| share.map(|it| it.clamp(0.0, 1.0)));
        if let Some(share) = mean(here.mean(1.0, |_, _| true)) {
            findings
                .conclude(format!("Over all pairings the attacker wins {} of decided games.", percent_within(share)));
        }
        if let Some(share) = mean(here.mean(1.0, |attacker, defender| attacker == defender)) {
            findings
                .conclude(format!("Where a force meets itself, it wins {} as the attacker.", percent_within(share)));
        }
        let halves = control.map(|control| [here.mean(1.0, |_, _| true), control.mean(-1.0, |_, _| true)]);
        if let Some(bias) =
            halves.filter(|it| it.iter().all(|half| !half.is_empty())).and_then(|it| adjusted(&it.concat(), Z))
        {
            let (control, bias) = (&self.cells[side * side].scenario.name, points_within(bias));
            findings
                .conclude(format!("Against the same pairings in {control}, the scenario gives the attacker {bias}."));
        }
        self.report_pairings(&mut findings, here, control);
        self.report_forces(&mut findings, here, control);
        lab.finish(findings, self.cells.iter().zip(&tallies))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outlier_is_clearly_beyond_the_fences() {
        // The quartiles are 0.45 and 0.55, so the fences are at 0.30 and 0.70.
        let shares = [0.1, 0.29, 0.45, 0.5, 0.5, 0.5, 0.55, 0.71, 0.9];
        let ranked: Vec<_> = shares.iter().map(|&share| Estimate::around(share, 0.02)).enumerate().collect();
        assert_eq!(outliers(&ranked), [0, 8]);
    }
}
