//! What happens in a game, as plain data. Only an observer that wants words makes them.

use watchsim_tabletop::{BySide, D6, Edge, Inches, ModelId, Position, Side};
use watchsim_warriors::{CombatEvent, State};

use crate::{Effect, Ending, Game, Illegal, Reason, RuleEvent};

/// Hears of each event just after the game has changed to match it.
pub trait Observer {
    fn see(&mut self, game: &Game, event: Event);
}

/// What a kind of move or test is called.
#[derive(Debug, PartialEq, Eq)]
pub struct Wording {
    /// In JSON lines.
    pub name: &'static str,
    /// In a replay's text: "walks" for a move, and what follows "tests" for a test.
    pub phrase: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveKind {
    Walk,
    Run,
    Charge,
    FailedCharge,
    Intercept,
    Crawl,
    Flee,
    Climb,
    Jump,
    /// From the top of a ladder onto a floor that now has room.
    StepUp,
    Fall,
    /// Not of its player's choosing: stupid, wild, enraged or whirling.
    Compelled,
    /// Carried or pushed by a spell, over whatever is between.
    Magic,
    /// Put back to where a trap felled it.
    Trapped,
    /// Under a special rule.
    Special(&'static Wording),
}

/// A test against one of a model's characteristics.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    Fear,
    AllAlone,
    Rally,
    /// To charge an enemy that is out of sight.
    Detect,
    Climb,
    Jump,
    /// Not to fall from an edge.
    Balance,
    Stupidity,
    Taunt,
    /// To resist a spell, or to keep one up.
    Spell,
    /// To resist a spell by a D6 and Leadership, which is the value, against the same of the caster.
    Will,
    /// For a second casting.
    Aptitude,
    /// Under a special rule.
    Special(&'static Wording),
}

#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// The warbands are chosen and armed, and nobody is on the table yet.
    Start,
    HeldBack {
        model: ModelId,
    },
    /// The edge that a side sets up along, or that its reserve comes on from this turn.
    EdgeRoll {
        side: Side,
        roll: D6,
        edge: Edge,
    },
    /// Each side's D6 plus its leader's Initiative.
    InitiativeRoll {
        totals: BySide<u8>,
    },
    Deploy {
        model: ModelId,
        at: Position,
    },
    /// The active side's turn begins, or the neutrals'.
    Turn,
    /// Why a player gives the order that follows or, with no model, plays the turn as it does.
    Decision {
        side: Side,
        model: Option<ModelId>,
        reason: Reason,
    },
    /// The order was not carried out.
    Refused {
        side: Side,
        model: Option<ModelId>,
        why: Illegal,
    },
    Arrive {
        model: ModelId,
        at: Position,
    },
    Recover {
        model: ModelId,
        now: State,
    },
    /// `roll` is `None` for a test that passes of itself.
    Test {
        model: ModelId,
        test: Test,
        value: u8,
        roll: Option<u8>,
        passed: bool,
    },
    ChargeDeclared {
        model: ModelId,
        target: ModelId,
        reason: Reason,
    },
    Intercept {
        model: ModelId,
        charger: ModelId,
    },
    /// `cost` is how much of the `allowed` move the path took.
    Move {
        model: ModelId,
        kind: MoveKind,
        path: &'a [Position],
        cost: Inches,
        allowed: Inches,
        reason: Option<Reason>,
    },
    Engage {
        model: ModelId,
        target: ModelId,
    },
    Hide {
        model: ModelId,
    },
    Reveal {
        model: ModelId,
    },
    /// A shot that just missed struck `model`, who was in the way.
    StrayHit {
        model: ModelId,
        by: ModelId,
    },
    Combat(CombatEvent),
    /// Rolled it as the game began.
    SpellRolled {
        model: ModelId,
        spell: &'a str,
    },
    /// `roll` includes any bonus. `target` is `None` for a spell that works on or around the caster.
    Cast {
        model: ModelId,
        spell: &'a str,
        target: Option<ModelId>,
        needed: u8,
        roll: u8,
        cast: bool,
    },
    /// `model` is the caster.
    SpellEnds {
        model: ModelId,
        spell: &'a str,
    },
    /// An ability or a spell acts on `model`, by a `roll` or by none.
    Effect {
        model: ModelId,
        what: Effect,
        roll: Option<u8>,
    },
    /// Fled off the table.
    Fled {
        model: ModelId,
    },
    /// Left the table by an exit.
    Escape {
        model: ModelId,
    },
    /// `roll` is `None` when no dice are rolled, and `leadership` too when there is nobody to test on.
    RoutTest {
        side: Side,
        losses: f32,
        size: usize,
        leadership: Option<u8>,
        roll: Option<u8>,
        passed: bool,
    },
    /// An event of a special rule, which has its own fields and wording.
    Special(&'a dyn RuleEvent),
    /// The roll after the battle for one who was put out of action.
    Survival {
        model: ModelId,
        lives: bool,
    },
    End {
        winner: Option<Side>,
        ending: Ending,
    },
}
