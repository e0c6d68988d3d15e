//! Signs that a scenario is not working, so that its verdict does not mean what it seems to.

use crate::cell::Cell;
use crate::findings::{Findings, Warning};
use crate::table::{Row, Shape};
use crate::tally::{Histogram, PairingTally, Score, Tally};
use crate::words::{listed, percent};
use crate::{Measure, Symptom};

/// A way to win is ignored if it decides a smaller share of games.
const IGNORED: f64 = 0.02;
/// An event is as good as certain in this share of games.
const NEARLY_ALWAYS: f64 = 0.95;
/// With fewer games, a rare thing may be missed by chance, and a common one seem certain.
const FEWEST_FOR_RARE: u64 = 200;
const FEWEST_FOR_COMMON: u64 = 50;
/// The entries of a long table of results are rare by design.
const FEWEST_FOR_NEVER: u64 = 1000;

pub(crate) fn is_mostly_drawn(score: Score) -> bool {
    score.draws > score.decided()
}

pub(crate) fn add(findings: &mut Findings, cell: &Cell, tally: &Tally) {
    for (pairing, tally) in cell.played(tally) {
        let draws = mostly_draws(cell, tally).map(|text| ("mostly_draws", text));
        let ignored = objective_ignored(cell, tally).map(|text| ("objective_ignored", text));
        let measured = cell.result_schema.measures.iter().zip(&tally.measures);
        let dead = measured.filter_map(|(measure, turns)| dead_rule(measure, turns, tally.score().games()));
        for (code, text) in draws.into_iter().chain(ignored).chain(dead.map(|text| ("dead_rule", text))) {
            let subject = cell.subject(pairing);
            let row = subject.begin(Row::default()).label("code", code).with("text", &*text);
            findings.table("warnings", "Warnings", Shape::Warnings).push(row);
            findings.warnings.push(Warning { subject, code, text });
        }
    }
}

fn mostly_draws(cell: &Cell, tally: &PairingTally) -> Option<String> {
    let score = tally.score();
    let remedy = match 2 * tally.cut_off(&cell.result_schema).draws > score.draws {
        true => "Raise `turn_limit`, or say who wins then with `at_turn_limit`.",
        false => "Make a win easier to come by, or settle ties.",
    };
    let draws = percent(score.draws as f64 / score.games() as f64);
    is_mostly_drawn(score).then(|| format!("{draws} of games are drawn, and the verdict leaves them out. {remedy}"))
}

fn objective_ignored(cell: &Cell, tally: &PairingTally) -> Option<String> {
    let games = tally.score().games();
    let endings = cell.result_schema.endings.iter().zip(&tally.endings);
    let shares = endings.map(|(ending, own)| (ending, own.score.games() as f64 / games as f64));
    let ignored = shares.filter(|&(ending, share)| ending.is_objective && share < IGNORED);
    let ignored = listed(ignored.map(|(ending, share)| format!("{} by `{}`", percent(share), ending.name)));
    (games >= FEWEST_FOR_RARE && !ignored.is_empty()).then(|| {
        format!(
            "Games are hardly ever won as the scenario means them to be: only {ignored}. The verdict is about the \
             rest of it. Make that way to win easier, or make routs come later with `rout.share`."
        )
    })
}

fn dead_rule(measure: &Measure, turns: &Histogram, games: u64) -> Option<String> {
    let (symptom, sentence) = measure.dead_rule.as_ref()?;
    let is_dead = match symptom {
        Symptom::Never => games >= FEWEST_FOR_NEVER && turns.total().games() == 0,
        Symptom::InTheFirstTurn => {
            games >= FEWEST_FOR_COMMON && turns.score_up_to(1).games() as f64 >= NEARLY_ALWAYS * games as f64
        }
    };
    is_dead.then(|| sentence.clone())
}
