//! The Mordheim referee: it alone changes a game or rolls its dice, and it checks every order that a player gives.
//!
//! Internal to watchsim: its API may change in any release.
//!
//! A [`Scenario`] is fixed, a [`Game`] changes, and a [`Player`] sees the game and never the dice. Each rule is one
//! module, under [`rules`] and [`magic`] for the rulebook's and [`special`] for the scenarios'. Its functions take a
//! `&Game` to answer a question, or a `&mut Referee` to carry the rule out.

#![warn(unreachable_pub)]

mod assignments;
mod casualties;
mod dice;
mod event;
mod game;
mod goal;
mod luck;
pub mod magic;
mod measures;
mod names;
mod notes;
mod outcome;
mod pairing;
mod player;
mod race;
mod referee;
mod region;
mod released;
mod replay;
mod roles;
pub mod rules;
mod scenario;
mod sequence;
mod sightlines;
pub mod special;
mod special_rule;
mod specialists;
mod zone;

pub use dice::{DiceStreams, Purpose};
pub use event::{Event, MoveKind, Observer, Test, Wording};
pub use game::Game;
pub use goal::{Goal, GoalKind, Goals, Hazard, Hazards, Place, Sniper, Terms, Worth};
pub use luck::rough_luck;
pub use magic::casting::{Cast, Known};
pub use measures::Measures;
pub use outcome::{Ending, Outcome, Turn};
pub use pairing::{Kit, Pairing, share_of};
pub use player::{Action, Assignment, Charge, Charges, Illegal, Move, Pace, Player, Reason, Volley, Way};
pub use referee::Referee;
pub use region::Region;
pub use replay::{Narrator, Replay, ReplayEvent, Scene, start_fields};
pub use rules::effects::{Effect, OptionalAbility};
pub use rules::exits::Exit;
pub use scenario::Scenario;
pub use sequence::{play, play_out};
pub use special_rule::{
    Award, Extras, Gift, Gifts, Group, Moment, Phase, RangeOf, Registry, RuleEvent, RuleType, Signal, SpecialRule,
    Status, enabled,
};
pub use zone::Zone;
