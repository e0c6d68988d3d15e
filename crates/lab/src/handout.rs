//! A scenario in words, for its players.

use std::sync::Arc;

use serde_json::{Map, Value as Json};
use watchsim_settings::{Faults, Kind, Setting, Settings, Value, is_under};
use watchsim_tabletop::Side;

use crate::cell::Scenario;
use crate::game::{Change, Contest};
use crate::stats::Estimate;
use crate::words::percent;

/// The file that it is written to.
pub const SHEET: &str = "sheet.html";

/// Knobs of the simulation, which mean nothing at a table.
const UNPRINTED: [&str; 7] = ["terrain", "verdict", "roles", "tunable", "not_simulated", "turn_limit", "pieces"];

/// The heading for the knobs that lie in no table of their own.
const GENERAL: &str = "the battle";

/// The sections in the order in which players need them.
const ORDER: [&str; 16] = [
    GENERAL,
    "table",
    "pieces",
    "terrain",
    "scenery",
    "zones",
    "deploy",
    ANY_OTHER,
    "actions",
    "objects",
    "events",
    "models",
    "victory",
    "rout",
    "awards",
    "experience",
];
const ANY_OTHER: &str = "*";

#[derive(Clone, Debug)]
pub struct Handout {
    pub title: String,
    pub description: String,
    /// Each heading with its rules.
    pub sections: Vec<(String, Vec<Sentence>)>,
    /// The `start` event of a game, for the map.
    pub start: Map<String, Json>,
}

#[derive(Clone, Debug)]
pub struct Sentence {
    pub text: String,
    pub is_changed: bool,
}

/// Whether it lies in a table that the designer named, and that its own words do not name.
fn is_in_a_block(knob: &Setting) -> bool {
    knob.declaration.key.contains('*') && !knob.declaration.knob.wording.is_some_and(|it| it.contains("{name}"))
}

fn heading(knob: &Setting) -> String {
    let mut tables = knob.key.split('.').take(knob.key.matches('.').count()).filter(|&it| Side::named(it).is_none());
    let table = tables.next().unwrap_or(GENERAL);
    let name = knob.key.split('.').nth(1).filter(|_| is_in_a_block(knob));
    name.map_or(table.to_owned(), |name| format!("{table}: {name}")).replace('_', " ")
}

/// A scenario with some changes, ready to be put into words.
pub(crate) struct HandoutWriter<'a> {
    scenario: &'a Scenario,
    settings: Settings,
    contest: Arc<dyn Contest>,
    /// Whether the words may count the forces' models.
    has_own_forces: bool,
    /// The keys of the knobs whose sentences tell of a change.
    changed: Vec<String>,
}

impl<'a> HandoutWriter<'a> {
    pub(crate) fn unchanged(scenario: &'a Scenario, contest: Arc<dyn Contest>) -> Self {
        Self { scenario, settings: scenario.settings.clone(), contest, has_own_forces: true, changed: Vec::new() }
    }

    pub(crate) fn new(scenario: &'a Scenario, changes: &[Change], has_own_forces: bool) -> Result<Self, Faults> {
        let settings = scenario.settings.with_pairs("tune", changes)?;
        let knobs = settings.knobs();
        let changed = knobs.iter().filter(|knob| knob.differs_from(&scenario.settings));
        let changed = changed.map(|knob| knob.teller(&knobs).key.clone()).collect();
        Ok(Self { scenario, contest: scenario.game.prepare(&settings)?.into(), settings, has_own_forces, changed })
    }

    /// `knob` is one that has a sentence of its own, and `knobs` are all of them.
    fn sentence(&self, knob: &Setting, knobs: &[Setting]) -> Sentence {
        let is_changed = self.changed.contains(&knob.key);
        let models = self.contest.share_in_models(&knob.key).filter(|_| self.has_own_forces);
        let text = knob.sentence(knobs, models.as_deref());
        // A rule that is taken away may have no words of its own.
        let text = if text.is_empty() && is_changed { format!("`{}` is {}.", knob.key, knob.value) } else { text };
        Sentence { text, is_changed }
    }

    /// The sentences that differ from the scenario's own.
    pub(crate) fn wording(&self) -> String {
        let knobs = self.settings.knobs();
        let placed = |knob: &Setting| match self.sentence(knob, &knobs).text {
            text if is_in_a_block(knob) => format!("({}) {text}", heading(knob)),
            text => text,
        };
        let changed = self.changed.iter().filter_map(|key| knobs.iter().find(|knob| knob.key == *key));
        let mut sentences: Vec<String> = changed.map(placed).collect();
        sentences.dedup();
        sentences.join(" ")
    }

    /// `knobs` are all of them.
    fn is_printed(&self, knob: &Setting, knobs: &[Setting]) -> bool {
        let (declared, is_default) = (&knob.declaration.knob, knob.is_default());
        let is_nothing =
            [Value::None, Value::List(Vec::new())].contains(knob.value) || knob.value.as_number() == Some(0.0);
        let is_in = |tables: &[&str]| tables.iter().any(|table| is_under(&knob.key, table));
        let has_words =
            |table| knobs.iter().any(|it| is_under(&it.key, table) && it.declaration.knob.wording.is_some());
        let is_in_an_unused_table = || {
            let table = knob.key.rsplit_once('.').map_or("", |(table, _)| table);
            is_in_a_block(knob)
                && table.matches('.').count() > 1
                && knobs.iter().filter(|it| is_under(&it.key, table)).all(Setting::is_default)
        };
        knob.in_force
            && declared.told_by.is_none()
            && match (knob.key.strip_suffix(".enabled"), declared.wording) {
                _ if knob.differs_from(&self.scenario.settings) => true,
                (Some(_), Some(_)) => !is_default || *knob.value == Value::Bool(true),
                (Some(table), None) => !is_default && !has_words(table),
                (None, Some(_)) => !(is_default && (is_nothing || is_in_an_unused_table())),
                _ if declared.shelf.is_some() || is_in(&UNPRINTED) || knob.key.contains(".tactics.") => false,
                _ if self.scenario.is_core(&knob.key) => knob.changed,
                _ if knob.declaration.key.contains('*') => !is_default,
                _ if declared.kind == Kind::Rule || declared.kind == Kind::Reading && !knob.key.contains('.') => {
                    !(is_default && (is_nothing || *knob.value == Value::Bool(false)))
                }
                _ => !is_default,
            }
    }

    pub(crate) fn first_table(&self, seed: u64) -> Map<String, Json> {
        self.contest.first_table(seed)
    }

    /// `start` is the `start` event of a game, and `share` the attacker's share of decided games under these rules.
    pub(crate) fn handout(&self, start: Map<String, Json>, share: Option<Estimate>) -> Handout {
        let knobs = self.settings.knobs();
        let forces = match (&self.contest.result_schema().pairings[..], self.has_own_forces) {
            ([pairing], true) => format!(" with {} attacking {}", pairing.forces.0[0], pairing.forces.0[1]),
            _ => String::new(),
        };
        let played =
            share.map(|it| format!("Simulated{forces}, the attacker wins {} of decided games.", percent(it.value)));
        let general = played.into_iter().chain(["The rulebook applies wherever this sheet is silent.".to_owned()]);
        let mut sections =
            vec![(GENERAL.to_owned(), general.map(|text| Sentence { text, is_changed: false }).collect::<Vec<_>>())];
        let mut last_role = (0, "");
        for knob in knobs.iter().filter(|knob| self.is_printed(knob, &knobs)) {
            let (heading, role, mut sentence) =
                (heading(knob), knob.declaration.knob.role, self.sentence(knob, &knobs));
            let place = sections.iter().position(|(known, _)| *known == heading).unwrap_or(sections.len());
            sections.extend((place == sections.len()).then(|| (heading, Vec::new())));
            if sentence.text.is_empty() {
                continue;
            }
            if !role.is_empty() && std::mem::replace(&mut last_role, (place, role)) == (place, role) {
                sentence.text = sentence.text.replacen(role, "They", 1);
            }
            sections[place].1.push(sentence);
        }
        let rank = |heading: &str| {
            let place = |table| ORDER.iter().position(|&it| it == table);
            place(heading.split(':').next().unwrap_or_default()).or(place(ANY_OTHER))
        };
        sections.sort_by_key(|(heading, _)| rank(heading));
        sections.retain(|(_, sentences)| !sentences.is_empty());
        Handout {
            title: self.settings.title().to_owned(),
            description: self.settings.description().to_owned(),
            sections,
            start,
        }
    }
}
