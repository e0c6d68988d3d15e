//! What a scenario's figures rest on, and what a reader should be warned of.

use std::collections::HashSet;

use serde_json::json;
use watchsim_settings::{Kind, Value};
use watchsim_tabletop::{Measure, Side};

use crate::cell::Cell;
use crate::findings::{Assumptions, Setting};
use crate::result_schema::ResultSchema;
use crate::tally::Tally;
use crate::words::{counted, listed_up_to, percent};

/// Marks a note that must be shown even to a user who asked for none.
pub const WARNING: &str = "WARNING:";
/// Above this share of games, the turn limit is shaping the result.
pub const CUT_OFF_WORTH_A_NOTE: f64 = 0.02;
/// How many notes that only an experiment's later cells raise are worth reading.
const LATER_NOTES: usize = 3;

/// `cells` are those of one scenario, and `result_schema` is that of the scenario before their changes.
pub(crate) fn assumptions(cells: &[(&Cell, &Tally)], result_schema: &ResultSchema) -> Assumptions {
    let first = cells[0].0;
    let knobs = first.scenario.settings.knobs();
    let listed = |wanted: &dyn Fn(&watchsim_settings::Setting) -> bool| {
        let chosen = knobs.iter().filter(|knob| wanted(knob));
        chosen.map(|knob| Setting { key: knob.key.clone(), value: knob.value.to_string() }).collect()
    };
    Assumptions {
        scenario: first.scenario.name.clone(),
        game: first.scenario.game.name(),
        band: [first.band.low, first.band.high],
        changed: listed(&|knob| knob.changed),
        readings: listed(&|knob| {
            // Omitted keys are many, and would bury the rest.
            knob.in_force && knob.declaration.knob.kind == Kind::Reading && !knob.is_omitted()
        }),
        attacker_tactics: result_schema.tactics[Side::Attacker].clone(),
        defender_tactics: result_schema.tactics[Side::Defender].clone(),
        not_simulated: distinct(cells.iter().flat_map(|(cell, _)| &cell.result_schema.not_simulated)),
        knobs: knobs.iter().map(|knob| (knob.key.clone(), to_json(knob.value))).collect(),
        contents: result_schema.contents.clone(),
    }
}

/// One that is not true of the scenario itself begins with the changes that make it so.
pub(crate) fn notes(cells: &[(&Cell, &Tally)], result_schema: &ResultSchema) -> Vec<String> {
    let first = cells[0].0;
    let own = &result_schema.notes;
    let later = cells.iter().flat_map(|(cell, _)| cell.result_schema.notes.iter().map(move |note| (cell, note)));
    let mut seen: HashSet<&String> = own.iter().collect();
    let later = later.filter(|&(_, note)| seen.insert(note));
    let mut notes = distinct(own.iter());
    notes.extend(later.map(|(cell, note)| format!("{}{note}", cell.qualifier())));
    let most = own.len() + LATER_NOTES;
    if notes.len() > most + 1 {
        let more = notes.drain(most..).count();
        notes.push(format!(
            "Other cells have {}; `run` with a cell's settings shows its own.",
            counted(more, "more note")
        ));
    }
    let cut_off = |(cell, tally): &(&Cell, &Tally)| {
        let games: u64 = tally.pairings.iter().map(|pairing| pairing.cut_off(&cell.result_schema).games()).sum();
        games as f64 / tally.score().games() as f64
    };
    let worst = cells.iter().map(|it| (it.0, cut_off(it))).reduce(|worst, it| if it.1 > worst.1 { it } else { worst });
    if let Some((cell, worst)) = worst.filter(|&(_, worst)| worst > CUT_OFF_WORTH_A_NOTE) {
        let with = cell.qualifier();
        notes.push(format!(
            "{with}{} of games were stopped by the turn limit, not by the scenario; `replay` shows why they stall.",
            percent(worst)
        ));
    }
    let warned: Vec<String> = cells.iter().flat_map(|&(cell, tally)| warnings(cell, tally)).take(LATER_NOTES).collect();
    notes.splice(0..0, distinct(warned.iter()));
    let mut fouled = cells.iter().filter_map(|(_, tally)| tally.fouled).peekable();
    if let Some(&(_, example)) = fouled.peek() {
        let games = counted(fouled.map(|(games, _)| games as usize).sum(), "game");
        notes.insert(0, format!(
            "{WARNING} a player gave illegal orders in {games}, and lost those moves. This is a bug in watchsim that \
             may skew these figures; `replay --game {example}` with the same settings shows one."
        ));
    }
    notes.into_iter().map(|note| format!("{}: {note}", first.scenario.name)).collect()
}

impl Cell<'_> {
    /// `With KEY=VALUE: `, or nothing if it is the scenario unchanged.
    fn qualifier(&self) -> String {
        const MOST_NAMED: usize = 4;
        let knobs = self.settings.knobs();
        let changed = knobs.iter().filter(|it| it.in_force && it.differs_from(&self.scenario.settings));
        let changes = listed_up_to(MOST_NAMED, changed.map(|knob| format!("{}={}", knob.key, knob.value)));
        if changes.is_empty() { changes } else { format!("With {changes}: ") }
    }
}

/// What the measures that should always be zero say of the games in which they were not.
fn warnings(cell: &Cell, tally: &Tally) -> Vec<String> {
    let warning = |(number, measure): (usize, &Measure)| {
        let histograms = tally.pairings.iter().filter_map(|pairing| pairing.measures.get(number));
        let games: u64 = histograms.map(|it| it.games_where(|value| value > 0)).sum();
        let clause = measure.warning.filter(|_| games > 0)?;
        let (with, games) = (cell.qualifier(), counted(games as usize, "game"));
        Some(format!("{WARNING} {with}in {games} of {}, {clause}.", tally.score().games()))
    };
    cell.result_schema.measures.iter().enumerate().filter_map(warning).collect()
}

fn distinct<'a>(texts: impl Iterator<Item = &'a String>) -> Vec<String> {
    let mut seen = HashSet::new();
    texts.filter(|&text| seen.insert(text)).cloned().collect()
}

/// A knob's value as the manifest has it.
pub fn to_json(value: &Value) -> serde_json::Value {
    match value {
        Value::None => serde_json::Value::Null,
        Value::Bool(on) => json!(on),
        Value::Integer(whole) => json!(whole),
        Value::Number(number) => json!(number),
        Value::Text(_) | Value::Dice(_) => json!(value.to_string()),
        Value::List(items) => items.iter().map(to_json).collect(),
    }
}
