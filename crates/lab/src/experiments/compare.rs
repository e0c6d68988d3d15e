//! Did my change help? Variants against the baseline, on the same dice.

use watchsim_settings::{Faults, Kind, Place, Rank, Settings, split_assignments};

use super::{check_size, names};
use crate::budget::Budget;
use crate::cell::{Cell, Scenario, spell};
use crate::contrast::Contrast;
use crate::error::{Error, refusal};
use crate::findings::Findings;
use crate::game::Change;
use crate::lab::{Experiment, Lab};
use crate::swept_knob::SweptKnob;
use crate::table::{Row, Shape};
use crate::words::{listed, listed_up_to, points, points_within};

const MOST_NAMED: usize = 40;

pub struct Compare<'a> {
    /// The baseline first.
    cells: Vec<Cell<'a>>,
    variants: Vec<String>,
    budget: Budget,
}

impl<'a> Compare<'a> {
    /// A variant is `KEY=VALUE[,KEY=VALUE]` or an overlay. With `readings`, each other reading is a variant too.
    pub fn new(
        lab: &Lab,
        scenario: &'a Scenario,
        variants: &[String],
        readings: bool,
        budget: Budget,
    ) -> Result<Self, Error> {
        check_size("--variant", [variants.len() + 1])?;
        let varied = variants.iter().map(|variant| (scenario, apply(lab, scenario, variant)));
        let mut cells = lab.cells([scenario.unchanged()].into_iter().chain(varied).collect())?;
        let mut variants = variants.to_vec();
        if readings {
            let changes =
                other_readings(lab, scenario).into_iter().map(|change| (spell(std::slice::from_ref(&change)), change));
            for (name, cell) in lab.playable(scenario, changes.collect()) {
                variants.push(name);
                cells.push(cell);
            }
        }
        if variants.is_empty() {
            let cause = format!("`{}` has no other reading to compare", scenario.name);
            return Err(refusal("--readings", cause, "name a change with --variant").into());
        }
        Ok(Self { cells, variants, budget })
    }
}

fn apply(lab: &Lab, scenario: &Scenario, variant: &str) -> Result<Settings, Faults> {
    let baseline = &scenario.settings;
    let flag = Place::flag(&format!("--variant {variant}"));
    if variant.contains('=') {
        let changes = split_assignments(variant).map_err(|fault| fault.or_at(&flag))?;
        return scenario.changed_in_force("--variant", &changes).1;
    }
    let source = baseline.library().open("house-rules", variant, None).map_err(|fault| fault.or_at(&flag))?;
    if let Ok(alone) = baseline.as_written().with_overlay_source(source.clone()) {
        for knob in alone.knobs().iter().filter(|knob| knob.origin.rank == Rank::Overlay) {
            if baseline.origin(&knob.key).rank == Rank::Set && baseline.value(&knob.key) != Some(knob.value) {
                lab.note(format!("`{}` in {variant} is overruled by an option that sets it.", knob.key));
            }
        }
    }
    let settings = baseline.with_overlay_source(source)?;
    settings.idle_since(baseline).or(settings)
}

/// Each other choice of each reading in force; for a number, the two ends of its range to explore.
fn other_readings(lab: &Lab, scenario: &Scenario) -> Vec<Change> {
    let (mut changes, mut untried) = (Vec::new(), Vec::new());
    for knob in scenario.settings.knobs().iter().filter(|it| it.in_force && it.declaration.knob.kind == Kind::Reading) {
        let knob = SweptKnob::declared(knob);
        let [below, above, unordered] = knob.arms();
        changes.extend(below.last().into_iter().chain(above.last()).chain(&unordered).map(|value| knob.change(value)));
        untried.extend(knob.values.is_empty().then(|| knob.key.clone()));
    }
    if !untried.is_empty() {
        lab.note(format!("No other reading is declared for {}; try one with --variant.", listed(untried)));
    }
    changes
}

impl Experiment for Compare<'_> {
    fn files(&self) -> Vec<String> {
        names(&["compare.csv"])
    }

    fn run(&self, lab: &Lab) -> Result<Findings, Error> {
        let (tallies, contrasts) = lab.contrast(&self.cells, self.budget)?;
        let mut findings = Findings::default();
        let table = findings.table("compare", "each variant against the baseline, on the same dice", Shape::Compare);
        for (place, (cell, tally)) in self.cells.iter().zip(&tallies).enumerate() {
            let variant = place.checked_sub(1);
            let row = Row::default().label("variant", variant.map_or("baseline", |variant| &self.variants[variant]));
            table
                .push(Contrast::columns(variant.map(|variant| &contrasts[variant]), cell.summarise_pooled(row, tally)));
        }

        let mut ranked: Vec<(&String, &Contrast)> = self.variants.iter().zip(&contrasts).collect();
        ranked.sort_by(|(_, a), (_, b)| b.wins.size.value.abs().total_cmp(&a.wins.size.value.abs()));
        for (variant, contrast) in &ranked {
            let draws = format!("the share of draws by {} points", points(contrast.draws));
            let wins = format!("the attacker's win rate by {}", points_within(contrast.wins.size));
            match (contrast.moves_wins(), contrast.moves_draws) {
                (true, true) => findings.conclude(format!("{variant} moves {wins}, and {draws}.")),
                (true, false) => findings.conclude(format!("{variant} moves {wins}.")),
                (false, true) => {
                    findings.conclude(format!("{variant} moves {draws}, but not clearly the attacker's wins."))
                }
                (false, false) => {}
            }
        }
        conclude_no_effect(&mut findings, ranked.iter().map(|&(variant, contrast)| (variant.as_str(), vec![contrast])));
        conclude_no_change(&mut findings, ranked.iter().map(|&(variant, contrast)| (variant.clone(), contrast)));
        findings.conclude(format!("The baseline. {}", self.cells[0].band.explain(tallies[0].estimate())));
        lab.finish(findings, self.cells.iter().zip(&tallies))
    }
}

/// Names the things none of whose contrasts shows an effect, and says how large an effect could have been missed.
pub(super) fn conclude_no_effect<'c>(
    findings: &mut Findings,
    things: impl Iterator<Item = (&'c str, Vec<&'c Contrast>)>,
) {
    let quiet = things.filter(|(_, contrasts)| !contrasts.iter().any(|it| it.moves_wins() || it.moves_draws));
    let quiet = quiet.filter(|(_, contrasts)| !contrasts.iter().all(|it| it.same_games));
    let (idle, faint): (Vec<_>, Vec<_>) = quiet.partition(|(_, contrasts)| contrasts.iter().all(|it| it.same_winners));
    let reaches = faint.iter().flat_map(|(_, contrasts)| contrasts).map(|it| it.wins.size.high.max(-it.wins.size.low));
    if let Some(reach) = reaches.reduce(f64::max) {
        findings.conclude(format!(
            "No measurable effect: {}. An effect of up to {:.1} points could have been missed; more --games would \
             show it.",
            listed_up_to(MOST_NAMED, faint.iter().map(|(name, _)| name)),
            reach * 100.0,
        ));
    }
    if !idle.is_empty() {
        let names = listed_up_to(MOST_NAMED, idle.iter().map(|(name, _)| name));
        findings.conclude(format!("Games went differently, but each had the same winner: {names}."));
    }
}

/// Names the changes with which every game went as it does without them.
pub(super) fn conclude_no_change<'c>(findings: &mut Findings, changes: impl Iterator<Item = (String, &'c Contrast)>) {
    let names = listed_up_to(MOST_NAMED, changes.filter(|(_, contrast)| contrast.same_games).map(|(name, _)| name));
    if !names.is_empty() {
        findings.conclude(format!("No effect on who won any game: {names}. No game that was played changed at all."));
    }
}
