//! Which rules matter? A step each way on every rule, on the same dice.

use watchsim_settings::Value;

use super::compare::{conclude_no_change, conclude_no_effect};
use super::{check_size, names};
use crate::budget::Budget;
use crate::cell::{Cell, Scenario};
use crate::contrast::Contrast;
use crate::error::{Error, refusal};
use crate::findings::Findings;
use crate::lab::{Experiment, Lab};
use crate::swept_knob::{SweptKnob, datum};
use crate::table::{Datum, Row, Shape};
use crate::words::{listed, listed_up_to, points, points_within};

/// How many of the rules that matter get a sentence each.
const MOST_TOLD: usize = 5;

pub struct Sensitivity<'a> {
    /// The baseline, and then one for each step.
    cells: Vec<Cell<'a>>,
    steps: Vec<Step>,
    budget: Budget,
}

struct Step {
    key: String,
    from: Value,
    to: Value,
}

impl<'a> Sensitivity<'a> {
    /// Steps the knobs that `vary` names, or else the scenario's own rules. Values listed in `vary` are all tried.
    pub fn new(lab: &Lab, scenario: &'a Scenario, vary: &[String], budget: Budget) -> Result<Self, Error> {
        let knobs = match vary {
            [] => SweptKnob::of_rules(scenario),
            _ => SweptKnob::parse_alternatives(&scenario.settings, vary)?,
        };
        let mut cells = lab.cells(vec![scenario.unchanged()])?;
        let mut changes = Vec::new();
        for (place, knob) in knobs.iter().enumerate() {
            let [below, above, unordered] = knob.arms();
            let reach = if vary.get(place).is_some_and(|text| text.contains('=')) { usize::MAX } else { 1 };
            for value in below.into_iter().take(reach).rev().chain(above.into_iter().take(reach)).chain(unordered) {
                let step = Step { key: knob.key.clone(), from: knob.current.clone(), to: value.clone() };
                changes.push((step, knob.change(value)));
            }
        }
        check_size("--vary", [changes.len()])?;
        let stepless: Vec<_> = knobs.iter().filter(|knob| knob.values.is_empty()).map(|knob| &knob.key).collect();
        if !stepless.is_empty() {
            lab.note(format!("No step is declared for {}; give values with --vary KEY=A,B.", listed(stepless)));
        }
        let (steps, stepped): (Vec<_>, Vec<_>) = lab.playable(scenario, changes).into_iter().unzip();
        if steps.is_empty() {
            let cause = format!("there is no step that can be played in `{}`", scenario.name);
            return Err(refusal("sensitivity", cause, "name other knobs or values with --vary").into());
        }
        cells.extend(stepped);
        Ok(Self { cells, steps, budget })
    }
}

impl Experiment for Sensitivity<'_> {
    fn files(&self) -> Vec<String> {
        names(&["sensitivity.csv"])
    }

    fn run(&self, lab: &Lab) -> Result<Findings, Error> {
        let (tallies, contrasts) = lab.contrast(&self.cells, self.budget)?;
        let places: Vec<usize> = (0..contrasts.len()).collect();
        let size = |step: usize| contrasts[step].wins.size.value.abs();
        let largest = |steps: &[usize]| {
            steps.iter().copied().max_by(|&a, &b| size(a).total_cmp(&size(b))).expect("a knob has a step")
        };
        let mut knobs: Vec<&[usize]> = places.chunk_by(|&a, &b| self.steps[a].key == self.steps[b].key).collect();
        knobs.sort_by(|a, b| size(largest(b)).total_cmp(&size(largest(a))));

        let mut findings = Findings::default();
        let table = findings.table("sensitivity", "the effect of a step each way, largest first", Shape::Sensitivity);
        let labels = |rank: Datum, key: &str, from: Datum, to: Datum| {
            Row::default().label("rank", rank).label("key", key).label("from", from).label("to", to)
        };
        let baseline = labels(Datum::Empty, "baseline", Datum::Empty, Datum::Empty);
        table.push(Contrast::columns(None, self.cells[0].summarise_pooled(baseline, &tallies[0])));
        for (steps, rank) in knobs.iter().zip(1..) {
            for &place in *steps {
                let Step { key, from, to } = &self.steps[place];
                let row = labels(Datum::Integer(rank), key, datum(from), datum(to));
                let row = self.cells[place + 1].summarise_pooled(row, &tallies[place + 1]);
                table.push(Contrast::columns(Some(&contrasts[place]), row));
            }
        }

        let clear_step = |steps: &&[usize]| {
            steps
                .iter()
                .copied()
                .filter(|&step| contrasts[step].moves_wins())
                .max_by(|&a, &b| size(a).total_cmp(&size(b)))
        };
        let clear: Vec<usize> = knobs.iter().filter_map(clear_step).collect();
        for &place in clear.iter().take(MOST_TOLD) {
            let (Step { key, from, to }, moved) = (&self.steps[place], points_within(contrasts[place].wins.size));
            findings.conclude(format!("{key} from {from} to {to} moves the attacker's win rate by {moved}."));
        }
        if let Some(lesser) = clear.get(MOST_TOLD..).filter(|lesser| !lesser.is_empty()) {
            let keys = listed_up_to(20, lesser.iter().map(|&place| &self.steps[place].key));
            findings.conclude(format!("Smaller but clear effects: {keys}."));
        }
        for (step, contrast) in self.steps.iter().zip(&contrasts).filter(|(_, it)| it.moves_draws && !it.moves_wins()) {
            let (Step { key, from, to }, moved) = (step, points(contrast.draws));
            findings.conclude(format!("{key} from {from} to {to} moves the share of draws by {moved} points."));
        }
        let by_knob = |steps: &&[usize]| (&*self.steps[steps[0]].key, steps.iter().map(|&it| &contrasts[it]).collect());
        conclude_no_effect(&mut findings, knobs.iter().map(by_knob));
        let named = self.steps.iter().map(|Step { key, to, .. }| format!("{key}={to}"));
        conclude_no_change(&mut findings, named.zip(&contrasts));
        findings.conclude(format!("The baseline. {}", self.cells[0].band.explain(tallies[0].estimate())));
        lab.finish(findings, self.cells.iter().zip(&tallies))
    }
}
