//! The trait that every special rule of a scenario implements, and how the core rules call it.
//!
//! The core rules name no special rule. They announce [`Moment`]s, ask which models have a [`Status`], and put a few
//! other questions to whichever rules the scenario has. The rules themselves, and their list, are in `special`.

pub(crate) mod dispatch;
pub(crate) mod list;
mod moment;
mod registry;
mod status;

use std::any::Any;
use std::fmt::Debug;

use dyn_clone::DynClone;
use serde_json::Value;
use watchsim_settings::{Faults, Schema, Section, Settings};
use watchsim_tabletop::{BySide, Inches, ModelId, ModelSet, Path, Position, Side, Stand, TerrainPlan};

pub use self::list::RuleType;
pub use self::moment::{Moment, Phase};
pub use self::registry::{Award, Extras, Gift, Gifts, Group, Registry, Signal};
pub use self::status::{RangeOf, Status};
use crate::rules::entry::Edges;
use crate::rules::exits::Exits;
use crate::rules::vision::Darkness;
use crate::{Game, Goals, Illegal, Measures, Move, MoveKind, Narrator, Pace, Pairing, Referee, Scenario, Scene};

/// A rule that a scenario may pick. A value of the type holds its knobs, and does not change during play.
///
/// Only [`Self::declare`] and [`Self::read`] are required. The other methods are called only in a scenario that has
/// the rule, and by default leave everything as it is.
#[allow(unused_variables)]
pub trait SpecialRule: Any + Debug + Send + Sync {
    /// What changes during a game: see [`Game::state`]. It is copied for play-outs, so it should be small, and not
    /// grow.
    type State: Clone + Debug + Default + Send + Sync
    where
        Self: Sized;

    // Before play.

    /// Declares the rule's knobs.
    fn declare(schema: &mut Schema)
    where
        Self: Sized;

    /// `None` if the scenario does not use the rule.
    fn read(settings: &Settings, terrain: &TerrainPlan) -> Result<Option<Self>, Faults>
    where
        Self: Sized;

    /// The state as a game begins.
    fn new_state(&self) -> Self::State
    where
        Self: Sized,
    {
        Self::State::default()
    }

    /// Adds what the rest of the game must know of beforehand, such as the rule's endings and signals.
    fn register(&self, registry: &mut Registry) {}

    /// Refuses a scenario in which the rule makes no sense.
    fn check(&self, scenario: &Scenario, settings: &Settings) -> Result<(), Faults> {
        Ok(())
    }

    /// Adds a sentence for each thing that can be played but may not be what the designer meant.
    fn notes(&self, scenario: &Scenario, notes: &mut Vec<String>) {}

    /// How many of the side's models are sure to start off the table.
    fn held_back(&self, pairing: &Pairing, side: Side) -> usize {
        0
    }

    // During play.

    /// Acts. Mark it `#[inline(always)]` and keep it to a `match`, so that a moment that it ignores costs nothing.
    fn on(&self, moment: Moment, referee: &mut Referee) {}

    /// The models to which the rule gives `status` now. Only those in `among` are looked at.
    fn affects(&self, game: &Game, status: Status, among: ModelSet) -> ModelSet {
        ModelSet::EMPTY
    }

    /// How far `model` walks, runs or charges, if it would otherwise go `speed`.
    fn speed(&self, game: &Game, model: ModelId, speed: Inches) -> Inches {
        speed
    }

    /// How far `model` may go at [`Pace::Special`], and what such a move is called.
    fn special_pace(&self, game: &Game, model: ModelId) -> Option<(Inches, MoveKind)> {
        None
    }

    /// Refuses a path. `pace` is `None` for a move that no player ordered.
    fn check_path(&self, game: &Game, model: ModelId, pace: Option<Pace>, path: &[Position]) -> Result<(), Illegal> {
        Ok(())
    }

    /// The order that is carried out in place of a player's.
    fn amend_order(&self, game: &Game, model: ModelId, order: Move, path: &mut Path) -> Move {
        order
    }

    /// Adds the ways by which `model` may leave the table.
    fn exits(&self, game: &Game, model: ModelId, exits: &mut Exits) {}

    /// How far `model` shoots or lends its Leadership, if it would otherwise do so over `range`.
    fn range(&self, game: &Game, model: ModelId, of: RangeOf, range: Inches) -> Inches {
        range
    }

    /// Whether `model` can make out `target`, terrain apart.
    fn sees(&self, game: &Game, model: ModelId, target: ModelId) -> bool {
        true
    }

    /// [`Self::sees`] for many targets at once. A rule that has one needs both.
    fn seen(&self, game: &Game, model: ModelId, among: ModelSet) -> ModelSet {
        among
    }

    /// The edges that the side's reserve may move on from this turn.
    fn entry_edges(&self, game: &Game, side: Side, edges: &mut Edges) {}

    // For the players.

    /// Adds what the rule gives either side to play for.
    fn goals(&self, game: &Game, goals: &mut Goals) {}

    /// The models that wait off the table for `signal`.
    fn awaiting(&self, game: &Game, signal: Signal) -> ModelSet {
        ModelSet::EMPTY
    }

    /// Whether a side that is unseen would be spotted were `model`, of either side, to take `path`, the dice apart.
    fn gives_away(&self, game: &Game, model: ModelId, path: &[Position]) -> bool {
        false
    }

    /// How far a model at `stand` sees on average, if not without limit, and whether a light shows it to all.
    fn darkness(&self, game: &Game, model: ModelId, stand: Stand) -> Option<Darkness> {
        None
    }

    // In reports and replays.

    /// Declares what is counted of each game. Each measure is a column of `games.csv`.
    fn measures(&self, scenario: &Scenario, measures: &mut Measures) {}

    /// Adds to the `start` event, from which the table is drawn.
    fn describe(&self, game: &Game, scene: &mut Scene) {}

    /// Adds to the opening lines of a replay.
    fn introduce(&self, game: &Game, narrator: &mut Narrator) {}
}

/// Something that happens under one special rule. [`Referee::announce`] tells it.
pub trait RuleEvent: Any + Debug + DynClone {
    /// Its name and its own fields, as JSON lines give them. Once released, they may only be added to.
    fn fields(&self, game: &Game) -> (&'static str, Value);

    fn narrate(&self, game: &Game, narrator: &mut Narrator);

    /// Whether it can come between the dice of one attack, whose line then goes on after it.
    fn interrupts_attack(&self) -> bool {
        false
    }
}

/// The knobs of `table`, if its `enabled` is true.
pub fn enabled<T: Section>(settings: &Settings, table: &str) -> Option<T> {
    settings.field::<bool>(table, "enabled").then(|| T::read(settings, table))
}

/// Declares `attacker.NAME` and `defender.NAME`.
pub(crate) fn declare_by_side<T: Section>(schema: &mut Schema, name: &str) {
    Side::BOTH.into_iter().for_each(|side| T::declare(schema, &format!("{side}.{name}")));
}

/// The knobs of `attacker.NAME` and `defender.NAME`, unless neither is enabled.
pub(crate) fn enabled_by_side<T: Section>(settings: &Settings, name: &str) -> Option<BySide<Option<T>>> {
    let sides = BySide::from_fn(|side| enabled(settings, &format!("{side}.{name}")));
    sides.0.iter().any(Option::is_some).then_some(sides)
}

/// Each side that has the rule, with its knobs.
pub(crate) fn sides_with<T>(sides: &BySide<Option<T>>) -> impl Iterator<Item = (Side, &T)> {
    Side::BOTH.into_iter().filter_map(|side| Some((side, sides[side].as_ref()?)))
}
