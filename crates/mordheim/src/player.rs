//! What the referee asks of a player, and the orders that a player can give.

use arrayvec::ArrayVec;
use serde::Serialize;
use watchsim_tabletop::{Inches, MAX_MODELS, ModelId, ModelSet, Obstruction, Path, Position, Side, Stream};

use crate::{Cast, Game, OptionalAbility};

/// A few words on why an order is given, for replays.
pub type Reason = &'static str;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// For a model that is knocked down, a crawl.
    Walk,
    Run,
    /// As far as a special rule allows in place of those.
    Special,
}

/// How a move changes level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Way {
    /// By ladders, if at all.
    #[default]
    OnFoot,
    /// Up or down the wall that the model starts at.
    Climb,
    /// Down from a floor, or over a gap to another. In a charge, a diving charge.
    Jump,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Stay,
    /// Along the path given.
    Go(Pace, Way),
    /// Along the path given, which ends at the model's exit, and off the table.
    Leave(Pace),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub action: Action,
    /// Hide afterwards, if the rules allow it there.
    pub hide: bool,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Charge {
    pub model: ModelId,
    pub target: ModelId,
    pub way: Way,
    pub reason: Reason,
}

pub type Charges = ArrayVec<Charge, MAX_MODELS>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Volley {
    /// Which of the shooter's missiles.
    pub missile: usize,
    /// The target of the first shot.
    pub target: ModelId,
    pub shots: u8,
    pub reason: Reason,
}

/// The part that a model has in its player's plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Assignment<'a> {
    pub group: &'a str,
    /// Counting from 1.
    pub step: usize,
    pub action: &'a str,
}

/// Why the referee refused an order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Illegal {
    #[error("that is not one of the choices offered")]
    NotOffered,
    #[error("the model may not move like that now")]
    Pace,
    #[error("the move is too long")]
    TooFar,
    #[error("the path does not start at the model, or leaves the ground")]
    Disjointed,
    #[error("terrain is in the way")]
    Terrain,
    #[error("an enemy is in the way")]
    Enemy,
    #[error("there is no room for the base there")]
    NoRoom,
    #[error("the scenario does not allow the model there")]
    OutOfBounds,
    #[error("that enemy may not be picked")]
    Target,
    #[error("the weapon cannot fire like that now")]
    Weapon,
    #[error("the spell cannot be cast like that now")]
    Spell,
}

impl From<Obstruction> for Illegal {
    fn from(obstruction: Obstruction) -> Self {
        match obstruction {
            Obstruction::Disjointed => Self::Disjointed,
            Obstruction::Terrain => Self::Terrain,
            Obstruction::Enemy => Self::Enemy,
            Obstruction::NoRoom => Self::NoRoom,
        }
    }
}

/// One side's decisions, in the order that a game asks for them. A [`Game`] holds no dice, and those that a player
/// is handed are its own, so no player can know a roll before it is made.
pub trait Player {
    /// A game is about to be set up.
    fn join(&mut self, game: &Game, side: Side, dice: Stream);

    /// Picks `count` of `among` to start in reserve.
    fn hold_back(&mut self, game: &Game, among: ModelSet, count: usize) -> ModelSet;

    /// Hands out one more of the scenario's [`Gifts`](crate::Gifts), by its place in `stock`; `None` leaves the rest.
    fn arm(&mut self, game: &Game, stock: &[u8]) -> Option<(ModelId, usize)>;

    /// Sets up one of `waiting`. With `None` the player has found no room, and the referee packs its zone.
    fn deploy(&mut self, game: &Game, waiting: ModelSet) -> Option<(ModelId, Position)>;

    /// Picks one of `among` to start with an object.
    fn choose_carrier(&mut self, _game: &Game, among: ModelSet) -> ModelId {
        among.first().expect("a player is asked only if it has a choice")
    }

    /// Asked at the start of a turn, once the side's losses allow a voluntary rout.
    fn concedes(&mut self, game: &Game) -> bool;

    /// Picks up to `most` of `able` to work at a task that a special rule sets.
    fn choose_workers(&mut self, game: &Game, able: ModelSet, most: usize) -> ModelSet;

    /// The side's Movement phase is about to begin. May give the reason for a change of plan.
    fn plan_turn(&mut self, game: &Game, dice: Stream) -> Option<Reason>;

    /// Asked only for replays, once the turn is planned.
    fn assignment(&self, _model: ModelId) -> Option<Assignment<'_>> {
        None
    }

    /// Whether a side that has not been spotted goes on keeping out of sight this turn.
    fn stays_unseen(&mut self, game: &Game) -> bool;

    /// Where a reserve moves on; see [`entry_near`](crate::rules::entry::entry_near). With `None` the referee picks.
    fn enter(&mut self, game: &Game, model: ModelId) -> Option<Position>;

    /// All the turn's charges, which are made in this order.
    fn declare_charges(&mut self, game: &Game, able: ModelSet, charges: &mut Charges);

    /// The declared target cannot be charged after all: picks another of `among`, or gives up the charge.
    fn redirect_charge(&mut self, game: &Game, model: ModelId, among: ModelSet) -> Option<ModelId>;

    /// Picks one of `able` to step in front of an enemy's charge.
    fn intercept(&mut self, game: &Game, charger: ModelId, target: ModelId, able: ModelSet) -> Option<ModelId>;

    /// Which of its grips a model takes for a combat that begins against `foe`.
    fn choose_grip(&mut self, game: &Game, model: ModelId, foe: ModelId) -> u8;

    /// Which of `waiting` moves next.
    fn next_to_move(&mut self, game: &Game, waiting: ModelSet) -> ModelId;

    fn move_model(&mut self, game: &Game, model: ModelId, path: &mut Path) -> Move;

    /// Walks a model, the player's own or the enemy's, up to the `distance` that a special rule gives.
    fn move_up_to(&mut self, game: &Game, model: ModelId, distance: Inches, path: &mut Path) -> Move;

    /// Which of `waiting` shoots next.
    fn next_to_shoot(&mut self, _game: &Game, waiting: ModelSet) -> ModelId {
        waiting.first().expect("a player is asked only while models are waiting")
    }

    /// Asked again if the model's vision then falls short of its target.
    fn shoot(&mut self, game: &Game, model: ModelId) -> Option<Volley>;

    /// The target of the next shot of a volley.
    fn shoot_again(&mut self, game: &Game, model: ModelId, volley: Volley) -> Option<ModelId>;

    /// Picks one of `legal` for attack `number` (from 0).
    fn strike_at(&mut self, game: &Game, model: ModelId, legal: ModelSet, number: u8) -> ModelId;

    /// Asked before any shot; again if the model's vision then falls short, or it may try for a second spell.
    fn cast(&mut self, _game: &Game, _model: ModelId) -> Option<Cast> {
        None
    }

    /// Whether `model` uses a rule that is its player's to choose.
    fn uses(&mut self, _game: &Game, _model: ModelId, _ability: OptionalAbility) -> bool {
        false
    }

    /// Once both sides are set up: a better place for one whose skills allow it; see
    /// [`may_redeploy_at`](crate::rules::scouting::may_redeploy_at).
    fn redeploy(&mut self, _game: &Game, _model: ModelId) -> Option<Position> {
        None
    }
}
