//! The one value that every report is drawn from.

use serde::Serialize;
use serde_json::{Map, Value};
use watchsim_tabletop::Side;

use crate::game::Route;
use crate::handout::Handout;
use crate::samples::{GameTrace, Samples};
use crate::table::{Shape, Table};
use crate::units::Units;

/// What a command found, and all that it rests on.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// The answer in plain sentences, most important first.
    pub conclusions: Vec<Conclusion>,
    /// Why the answer may not mean what it seems to. Reports put them above it.
    pub warnings: Vec<Warning>,
    pub tables: Vec<Table>,
    /// Files that are not tables, such as `tuned.toml`, by name.
    pub attachments: Vec<(&'static str, String)>,
    /// A batch's maps and games to watch, for each row of its summary.
    pub samples: Vec<Samples>,
    /// The plans of the sides' best mixes.
    pub plans: Vec<ShownPlan>,
    /// The scenario as `tune` would have it printed.
    pub handout: Option<Handout>,
    /// One for each scenario played.
    pub assumptions: Vec<Assumptions>,
    /// Says that figures have had the luck taken out, if any has.
    pub adjustment: Option<&'static str>,
    /// Remarks on the inputs and the play, as whole sentences.
    pub notes: Vec<String>,
    /// Play was interrupted, and these are the findings of the games finished.
    pub partial: bool,
    /// Those of the distances in the texts and tables.
    pub units: Units,
    pub version: &'static str,
    /// The revision of the engine that played the games.
    pub engine_revision: u32,
    pub seed: u64,
    /// The command line that gives these findings again.
    pub command: String,
    pub performance: Performance,
}

#[derive(Clone, Debug)]
pub struct ShownPlan {
    pub side: Side,
    pub name: String,
    pub description: String,
    /// On the table of the game to watch.
    pub routes: Vec<Route>,
    pub trace: GameTrace,
}

#[derive(Clone, Debug, Serialize)]
pub struct Conclusion {
    /// The rows that it speaks of; `None` if it speaks of the whole experiment.
    #[serde(flatten)]
    pub subject: Option<Subject>,
    pub text: String,
    /// Whether a short report leaves it out.
    #[serde(skip)]
    pub is_detail: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Warning {
    #[serde(flatten)]
    pub subject: Subject,
    pub code: &'static str,
    /// With the remedy.
    pub text: String,
}

/// A scenario and one pairing: the first three columns of a batch's tables.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Subject {
    pub scenario: String,
    pub attacker: String,
    pub defender: String,
}

/// What a scenario's figures rest on, before any change that an experiment makes cell by cell.
#[derive(Clone, Debug, Serialize)]
pub struct Assumptions {
    #[serde(skip)]
    pub scenario: String,
    pub game: &'static str,
    /// The attacker's share of decided games that counts as balanced: its low and high ends.
    pub band: [f64; 2],
    /// The settings that overlays and options changed, as they would be typed after `--set`.
    pub changed: Vec<Setting>,
    /// How each unclear passage in force was read.
    pub readings: Vec<Setting>,
    pub attacker_tactics: String,
    pub defender_tactics: String,
    /// Over all cells.
    pub not_simulated: Vec<String>,
    /// Every knob's value, by key.
    #[serde(skip)]
    pub knobs: Map<String, Value>,
    /// The forces and whatever else the settings only name.
    #[serde(skip)]
    pub contents: Map<String, Value>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Setting {
    pub key: String,
    pub value: String,
}

/// The only part of the findings that differs between two runs of one command.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Performance {
    pub seconds: f64,
    pub threads: usize,
    pub games: u64,
    pub model_turns: u64,
}

impl Findings {
    pub fn find(&self, stem: &str) -> Option<&Table> {
        self.tables.iter().find(|table| table.stem == stem)
    }

    /// The table with this stem, begun if there is none yet.
    pub(crate) fn table(&mut self, stem: &'static str, title: &'static str, shape: Shape) -> &mut Table {
        let place = self.tables.iter().position(|table| table.stem == stem).unwrap_or_else(|| {
            self.tables.push(Table::new(stem, title, shape));
            self.tables.len() - 1
        });
        &mut self.tables[place]
    }

    pub(crate) fn conclude(&mut self, text: impl Into<String>) {
        self.conclusions.push(Conclusion { subject: None, text: text.into(), is_detail: false });
    }
}
