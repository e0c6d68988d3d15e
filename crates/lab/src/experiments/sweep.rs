//! How does balance move with it? A cell for every combination of the values of some knobs.

use watchsim_settings::{Faults, Value};

use super::{check_size, names};
use crate::budget::Budget;
use crate::cell::{Cell, Scenario, spell};
use crate::error::Error;
use crate::findings::Findings;
use crate::game::Change;
use crate::lab::{Experiment, Lab};
use crate::stats::Estimate;
use crate::swept_knob::{SweptKnob, datum};
use crate::table::{Row, Shape};
use crate::tally::{Detail, Tally};
use crate::words::{counted, listed, percent, percent_within};

/// How many crossings get a sentence each.
const MOST_TOLD: usize = 8;

pub struct Sweep<'a> {
    grid: Grid,
    cells: Vec<Cell<'a>>,
    target: f64,
    budget: Budget,
}

/// Cells are numbered with the last knob turning fastest.
struct Grid(Vec<SweptKnob>);

impl Grid {
    fn size(&self) -> usize {
        self.0.iter().map(|knob| knob.values.len()).product()
    }

    /// How far apart two cells are that differ by one place on `axis`.
    fn stride(&self, axis: usize) -> usize {
        self.0[axis + 1..].iter().map(|knob| knob.values.len()).product()
    }

    fn place(&self, cell: usize, axis: usize) -> usize {
        cell / self.stride(axis) % self.0[axis].values.len()
    }

    fn value(&self, cell: usize, axis: usize) -> &Value {
        &self.0[axis].values[self.place(cell, axis)]
    }

    fn changes(&self, cell: usize) -> Vec<Change> {
        self.0.iter().enumerate().map(|(axis, knob)| knob.change(self.value(cell, axis))).collect()
    }
}

/// Where a curve passes the target.
struct Crossing {
    axis: usize,
    /// A cell on the curve, which gives the other knobs' values.
    cell: usize,
    /// By straight lines between cells, between the nearest values that are clearly on either side.
    at: Estimate,
}

impl<'a> Sweep<'a> {
    /// `target` is the attacker's share of decided games whose crossings are reported.
    pub fn new(lab: &Lab, scenario: &'a Scenario, vary: &[String], target: f64, budget: Budget) -> Result<Self, Error> {
        let grid = Grid(SweptKnob::parse_all(&scenario.settings, vary)?);
        check_size("--vary", grid.0.iter().map(|knob| knob.values.len()))?;
        let cells =
            lab.cells((0..grid.size()).map(|cell| scenario.changed("--vary", &grid.changes(cell))).collect())?;
        let never_in_force = grid.0.iter().filter(|knob| !cells.iter().any(|cell| cell.settings.in_force(&knob.key)));
        never_in_force.filter_map(|knob| cells[0].settings.out_of_force(&knob.key)).collect::<Faults>().or(())?;
        Ok(Self { grid, cells, target, budget })
    }

    fn crossings(&self, shares: &[Option<Estimate>]) -> Vec<Crossing> {
        let mut crossings = Vec::new();
        for (axis, knob) in self.grid.0.iter().enumerate() {
            for cell in (0..shares.len()).filter(|&cell| self.grid.place(cell, axis) == 0) {
                let point = |(place, value): (usize, &Value)| {
                    Some((value.as_number()?, shares[cell + place * self.grid.stride(axis)]?))
                };
                let mut curve: Vec<(f64, Estimate)> = knob.values.iter().enumerate().filter_map(point).collect();
                curve.sort_by(|a, b| a.0.total_cmp(&b.0));
                crossings.extend(cross(&curve, self.target).into_iter().map(|at| Crossing { axis, cell, at }));
            }
        }
        crossings
    }

    fn report_crossings(&self, findings: &mut Findings, crossings: &[Crossing]) {
        for (told, &Crossing { axis, cell, at }) in crossings.iter().enumerate() {
            let (key, mut others) = (&self.grid.0[axis].key, self.grid.changes(cell));
            others.remove(axis);
            let row = Row::default().with("scenario", &*self.cells[0].scenario.name).label("key", &**key);
            let row = row.label("others", spell(&others)).with("target", self.target);
            let row = row.estimate(["crossing", "clearly_before", "clearly_after"], at);
            findings.table("crossings", "where the target is crossed", Shape::Crossings).push(row);
            if told < MOST_TOLD {
                let given = if others.is_empty() { "The".to_owned() } else { format!("With {}, the", spell(&others)) };
                let near = (at.value * 100.0).round() / 100.0;
                let (target, Estimate { low, high, .. }) = (percent(self.target), at);
                let mean = if let Value::Dice(_) = self.grid.value(cell, axis) { "a mean " } else { "" };
                findings.conclude(format!(
                    "{given} attacker's share crosses {target} at {mean}{key} of about {near}, between {low} \
                     and {high}."
                ));
            }
        }
        if crossings.len() > MOST_TOLD {
            findings.conclude(format!("crossings.csv has {}.", counted(crossings.len() - MOST_TOLD, "more crossing")));
        }
    }
}

/// A curve crosses where it goes from clearly on one side of the target to clearly on the other. A flat curve that
/// only wavers about the target does not.
fn cross(curve: &[(f64, Estimate)], target: f64) -> Vec<Estimate> {
    let is_above = |place: usize| curve[place].1.value > target;
    let clear: Vec<usize> = (0..curve.len()).filter(|&place| !curve[place].1.contains(target)).collect();
    let between = |ends: &[usize]| {
        let passes = (ends[0]..ends[1]).filter(|&place| is_above(place) != is_above(place + 1)).map(|place| {
            let ((x, before), (next_x, after)) = (curve[place], curve[place + 1]);
            x + (next_x - x) * (target - before.value) / (after.value - before.value)
        });
        let passes: Vec<f64> = passes.collect();
        Estimate { value: passes[passes.len() / 2], low: curve[ends[0]].0, high: curve[ends[1]].0 }
    };
    clear.windows(2).filter(|ends| is_above(ends[0]) != is_above(ends[1])).map(between).collect()
}

impl Experiment for Sweep<'_> {
    fn files(&self) -> Vec<String> {
        names(&["sweep.csv", "crossings.csv"])
    }

    fn run(&self, lab: &Lab) -> Result<Findings, Error> {
        let judged = self.cells.iter().map(|cell| (cell, vec![cell.band.low, cell.band.high, self.target]));
        let tallies = lab.play_each(&judged.collect::<Vec<_>>(), self.budget, Detail::Outcomes, None)?;
        let mut findings = Findings::default();
        let table = findings.table("sweep", "balance at each value", Shape::Sweep);
        for (place, (cell, tally)) in self.cells.iter().zip(&tallies).enumerate() {
            let label =
                |row: Row, (axis, knob): (usize, &SweptKnob)| row.label(&knob.key, datum(self.grid.value(place, axis)));
            let labels = self.grid.0.iter().enumerate().fold(Row::default(), label);
            cell.played(tally).for_each(|(pairing, tally)| table.push(cell.summarise(labels.clone(), pairing, tally)));
        }
        if lab.is_cut_short() {
            return lab.finish(findings, self.cells.iter().zip(&tallies));
        }

        let shares: Vec<_> = tallies.iter().map(Tally::estimate).collect();
        self.report_crossings(&mut findings, &self.crossings(&shares));
        let decided = || shares.iter().enumerate().filter_map(|(cell, share)| Some((cell, (*share)?)));
        let target = percent(self.target);
        for (side, all) in [
            ("below", decided().all(|(_, it)| it.high < self.target)),
            ("above", decided().all(|(_, it)| it.low > self.target)),
        ] {
            if all && decided().next().is_some() {
                findings.conclude(format!("The attacker's share of decided games is {side} {target} in every cell."));
            }
        }
        let miss = |share: &Estimate| (share.value - self.target).abs();
        findings.conclude(match decided().min_by(|(_, a), (_, b)| miss(a).total_cmp(&miss(b))) {
            Some((cell, share)) => {
                format!("Nearest to {target} is {}, at {}.", spell(&self.grid.changes(cell)), percent_within(share))
            }
            None => "Every game was drawn.".to_owned(),
        });
        let is_idle = |&(axis, knob): &(usize, &SweptKnob)| {
            let first = |cell| -> &Tally { &tallies[cell - self.grid.place(cell, axis) * self.grid.stride(axis)] };
            knob.values.len() > 1 && tallies.iter().enumerate().all(|(cell, tally)| tally.counts_as(first(cell)))
        };
        let idle: Vec<_> = self.grid.0.iter().enumerate().filter(is_idle).map(|(_, knob)| &knob.key).collect();
        if !idle.is_empty() {
            findings.conclude(format!("No effect on any result: {}.", listed(idle)));
        }
        lab.finish(findings, self.cells.iter().zip(&tallies))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_clear_passage_is_a_crossing() {
        let curve = |shares: &[f64]| -> Vec<_> {
            shares.iter().zip(0..).map(|(&share, x)| (f64::from(x), Estimate::around(share, 0.02))).collect()
        };
        assert_eq!(cross(&curve(&[0.49, 0.51, 0.49, 0.51]), 0.5), []);
        let found = cross(&curve(&[0.2, 0.4, 0.49, 0.53, 0.6, 0.4]), 0.5);
        let rounded: Vec<_> = found.iter().map(|it| ((it.value * 100.0).round(), it.low, it.high)).collect();
        assert_eq!(rounded, [(225.0, 1.0, 3.0), (450.0, 4.0, 5.0)]);
    }
}
