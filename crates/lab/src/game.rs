//! What a game must provide to be studied.

use serde_json::{Map, Value};
use watchsim_settings::{Faults, Schema, Settings};
use watchsim_tabletop::{Side, Stream};

use crate::part::Part;
use crate::record::Record;
use crate::result_schema::ResultSchema;

/// A key and its value, as `--set` takes them.
pub type Change = (String, String);

/// A rules system. The crate `watchsim-toy` is a small, whole example.
pub trait Game: Sync {
    /// What a scenario's `game` key says.
    fn name(&self) -> &'static str;

    /// The game's own knobs. The lab adds the `verdict` table.
    fn schema(&self) -> Schema;

    /// Checks the settings and finds every fault, so that no game can fail. Files come from `settings.library()`.
    ///
    /// An experiment calls this more than once for each of its cells, on rayon's threads. So keep what is costly with
    /// [`Settings::cached`], and do not use rayon here.
    fn prepare(&self, settings: &Settings) -> Result<Box<dyn Contest>, Faults>;

    /// The key that `--attacker` or `--defender` sets. It is declared with `Knob::file`.
    fn force_key(&self, side: Side) -> String;

    /// Comments to end a new tactics file with, which explain a written plan.
    fn example_plan(&self) -> &'static str {
        ""
    }

    /// The true-or-false key that holds each force to its side. `--warbands` makes it false, so that the scenario
    /// assigns the roles; `--attacker`, `--defender` and `matchups` make it true. `None` if roles are always fixed.
    fn fixed_roles_key(&self) -> Option<&'static str> {
        None
    }

    /// The key that draws another pool of layouts when it is given another whole number.
    fn layout_seed_key(&self) -> Option<&'static str> {
        None
    }

    /// A bundled scenario that favours neither side, against which `matchups` measures the forces' own strength.
    fn control_scenario(&self) -> Option<&'static str> {
        None
    }

    /// What may favour a side in this scenario, besides the forces and their players. With all of them left out, the
    /// sides must be alike. A part that needs another comes after it.
    fn parts(&self, settings: &Settings) -> Vec<Part> {
        Part::of_switches(settings)
    }

    /// The knobs, or tables of them, that the scenario lets `tune` change. With none it may change any rule.
    fn tunable(&self, _settings: &Settings) -> Vec<String> {
        Vec::new()
    }

    /// What it takes, at the club, to change a knob.
    fn effort(&self, _settings: &Settings, _key: &str) -> Effort {
        Effort::Words
    }

    /// The top-level tables that are the game's rules rather than a scenario's, such as `rules` and `gear`.
    /// `sensitivity` and `tune` leave their knobs alone unless they are named.
    fn core_tables(&self) -> &'static [&'static str] {
        &[]
    }

    /// The top-level tables that a force's own file may add to, such as `gear`. They are folded into the settings so
    /// that options can name their keys, and [`Self::prepare`] must keep each force's additions from the other.
    fn force_tables(&self) -> &'static [&'static str] {
        &[]
    }

    /// The table whose `player` knobs `solve --exploit` searches.
    fn tactics_table(&self, side: Side) -> String {
        format!("{side}.tactics")
    }

    /// The plans that `solve` lets `side` choose from in this scenario.
    fn plans(&self, _settings: &Settings, _side: Side) -> Vec<Plan> {
        Vec::new()
    }

    /// `None` if the game's plans are a fixed list, or the scenario has faults.
    fn inventor(&self, _settings: &Settings, _side: Side) -> Option<Box<dyn Inventor>> {
        None
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    Words,
    /// `tune` counts such a change as larger.
    Scenery,
    /// Another knob must change with it, so `tune` leaves it alone unless it is named.
    Tied,
}

/// Makes plans for one side of one scenario, for a search to try. It is handed the settings that play a plan.
pub trait Inventor: Sync {
    /// A spread of plans to start from.
    fn openings(&self) -> Vec<Vec<Change>>;

    /// The changes that turn a plan into one a little unlike it.
    fn varied(&self, settings: &Settings, dice: &mut Stream) -> Result<Vec<Change>, Faults>;

    /// For each part of a plan, the changes that leave that part out.
    fn simpler(&self, _settings: &Settings) -> Result<Vec<Vec<Change>>, Faults> {
        Ok(Vec::new())
    }

    /// Sentences that a player could follow.
    fn describe(&self, settings: &Settings) -> Result<String, Faults>;

    /// Each part is a plan's name, its weight and its settings.
    fn mix(&self, parts: &[(String, f64, Settings)], description: &str) -> Result<Mixed, Faults>;
}

/// Two ways to have a side draw one of several plans for each game.
pub struct Mixed {
    pub changes: Vec<Change>,
    /// The text of a tactics file.
    pub file: String,
}

/// A way to play one side, as changes to the settings: `rush` is `attacker.tactics=rush`.
#[derive(Clone, Debug)]
pub struct Plan {
    pub name: String,
    pub changes: Vec<Change>,
}

/// A scenario with its forces and players, known to be playable, and shared between threads.
pub trait Contest: Send + Sync {
    /// The same for the same settings.
    fn result_schema(&self) -> &ResultSchema;

    /// Why a knob that is in force can do nothing with these forces, as in "nobody carries `sling`".
    fn has_no_use_for(&self, _key: &str) -> Option<String> {
        None
    }

    /// What the share that `key` names comes to, as in "4 of its 11 warriors".
    fn share_in_models(&self, _key: &str) -> Option<String> {
        None
    }

    /// Plays game number `game`, counted from 1, into a cleared `record`.
    /// The result depends on nothing but the settings, `seed` and `game`.
    fn play(&self, seed: u64, game: u64, record: &mut Record);

    /// Plays the same game as [`Self::play`], and tells each of its events.
    fn replay(&self, seed: u64, game: u64, tell: &mut dyn FnMut(Event));

    /// The `start` event of the first game.
    fn first_table(&self, seed: u64) -> Map<String, Value> {
        let mut start = None;
        self.replay(seed, 1, &mut |event| start = start.take().or(Some(event.fields)));
        start.unwrap_or_default()
    }

    /// Plays the same game as [`Self::play`], and tells what its maps show. A game with no table tells nothing.
    fn marks(&self, _seed: u64, _game: u64, _tell: &mut dyn FnMut(Mark)) {}

    /// The name of the part of its [mix](Inventor::mix) that `side` plays in that game.
    fn drawn_plan(&self, _seed: u64, _game: u64, _side: Side) -> Option<String> {
        None
    }

    /// Where the sides' written plans send their groups, on the table of that game.
    fn routes(&self, _seed: u64, _game: u64) -> Vec<Route> {
        Vec::new()
    }
}

/// What a game adds to the maps. Places are in inches from the west and south edges.
pub enum Mark<'a> {
    /// Makes the fields of the `start` event, which is slow.
    Start(&'a dyn Fn() -> Map<String, Value>),
    /// One straight leg of a move.
    Walk(Side, [[f64; 2]; 2]),
    Fall(Side, [f64; 2]),
}

/// Where a written plan sends one group.
#[derive(Clone, Debug)]
pub struct Route {
    pub side: Side,
    pub name: String,
    /// In inches from the west and south edges, each with the step that begins there, if one does.
    pub points: Vec<([f64; 2], String)>,
}

/// One thing that happened in a replayed game.
#[derive(Clone, Debug)]
pub struct Event {
    /// `turn`, `side`, `event` and the event's own fields, in that order. The lab puts `game` in front.
    pub fields: Map<String, Value>,
    /// What `--format text` prints for it, if anything. It may run to several lines.
    pub text: Option<String>,
}

impl Event {
    /// # Panics
    /// If `fields` does not serialise as a JSON object.
    pub fn new(fields: impl serde::Serialize, text: Option<String>) -> Self {
        match serde_json::to_value(fields) {
            Ok(Value::Object(fields)) => Self { fields, text },
            other => panic!("an event is a JSON object, not {other:?}"),
        }
    }
}
