//! River Watch, "Sentry duty".

use serde_json::{Value, json};
use watchsim_settings::{Faults, Knob, Schema, Section, Settings, choice, knobs};
use watchsim_tabletop::{D6, Inches, ModelId, ModelSet, Path, Position, Roll, Side, Sight, TerrainPlan, surprise};

use crate::replay::{id, inches, rounded};
use crate::rules::{hiding, movement, shooting, traps, vision};
use crate::special::alarm::{self, Cause};
use crate::special_rule::dispatch;
use crate::{
    Action, Event, Game, Illegal, Moment, Move, MoveKind, Narrator, Pace, Phase, Purpose, Referee, Registry, RuleEvent,
    SpecialRule, Status, Way, Wording, enabled,
};

const DICE: Purpose = Purpose::named("sentry");
const LUCK: &str = "sentries";

pub const PATROL: MoveKind = MoveKind::Special(&Wording { name: "sentry", phrase: "wanders" });

choice! {
    /// How sentries notice attackers.
    pub enum Lookout {
        /// Only in a light or within spotting distance.
        CloseOnly = "close-only",
        /// Each also rolls its vision at the end of the defender's Movement phase.
        VisionRoll = "vision-roll",
    }

    /// How far a sentry moves.
    pub enum SentryDistance {
        /// Up to the die that won control of it.
        WinningDie = "winning-die",
        /// Up to a D6 of its own.
        Separate = "separate",
    }
}

knobs! {
    /// Defenders who do not yet know of the attack.
    pub struct Sentry {
        /// Whether the defenders are on sentry duty until an attacker is spotted, or one of them is hit or charged.
        enabled: bool = false => Knob::rule()
            .worded("The defenders are sentries, and may not attack, until an attacker is spotted or one of them is \
                     hit or charged."),
        /// Whether the players roll for control of each sentry. The higher die moves it, and the defender wins ties.
        contested: bool = true => Knob::rule()
            .worded("{For each sentry both players roll a D6, and the higher moves him; the defender wins ties.|The \
                     defender alone moves the sentries.}"),
        /// How far a sentry moves.
        distance: SentryDistance = SentryDistance::WinningDie => Knob::reading().only_if("contested", &["true"])
            .worded("He moves up to {the winning die|a further D6} in inches."),
        /// Added to the distance rolled.
        bonus_inches: Inches = Inches::ZERO => Knob::rule().range(-5.0, 24.0).explore(-2.0, 4.0).step(1.0)
            .worded("Add {} to the distance that a sentry moves."),
        /// How sentries notice attackers in the dark.
        lookout: Lookout = Lookout::CloseOnly => Knob::reading().only_if("/night.enabled", &["true"]),
        /// To learn its effect: the attackers are spotted as the defender begins this turn. Until then nothing gives
        /// them away, and they may not attack.
        spotted_on_turn: Option<u8> = None => alarm::forced_turn()
            .worded("The attackers are spotted at the start of the defender's turn {}, and may not attack before."),
    }
}

impl SpecialRule for Sentry {
    type State = ();

    fn declare(schema: &mut Schema) {
        <Self as Section>::declare(schema, "sentry");
    }

    fn read(settings: &Settings, _: &TerrainPlan) -> Result<Option<Self>, Faults> {
        // By day there is no vision to roll.
        let lookout = |it: &Self| if settings.in_force("sentry.lookout") { it.lookout } else { Lookout::CloseOnly };
        Ok(enabled::<Self>(settings, "sentry").map(|it| Self { lookout: lookout(&it), ..it }))
    }

    fn register(&self, registry: &mut Registry) {
        registry.luck.push(LUCK);
        registry.moves_enemies[Side::Attacker] |= self.contested;
    }

    #[inline(always)]
    fn on(&self, moment: Moment, referee: &mut Referee) {
        match moment {
            Moment::MoveByRule { model } if on_duty(&referee.game).contains(model) => self.patrol(referee, model),
            Moment::PhaseEnd(Phase::Movement) if self.lookout == Lookout::VisionRoll => look_out(referee),
            _ => {}
        }
    }

    #[inline]
    fn affects(&self, game: &Game, status: Status, _: ModelSet) -> ModelSet {
        if matches!(status, Status::MovedByRule | Status::MayNotSetTraps) { on_duty(game) } else { ModelSet::EMPTY }
    }
}

impl Sentry {
    fn patrol(&self, referee: &mut Referee, model: ModelId) {
        let mut dice = referee.dice.for_model(model, DICE);
        let (defender_roll, attacker_roll) = (dice.d6(), Some(dice.d6()).filter(|_| self.contested));
        let winning_roll = attacker_roll.map_or(defender_roll, |roll| roll.max(defender_roll));
        let moved_by = if winning_roll > defender_roll { Side::Attacker } else { Side::Defender };
        // Of the 36 ways for two dice to fall, the attacker's is the higher in 15.
        let chance = if self.contested { 15.0 / 36.0 } else { 0.0 };
        referee.note_rules_luck(LUCK, Side::Attacker, 0.03 * surprise(moved_by == Side::Attacker, chance));
        let roll = if self.contested && self.distance == SentryDistance::Separate { dice.d6() } else { winning_roll };
        let distance = (Inches::from(roll.face()) + self.bonus_inches).max(Inches::ZERO);
        referee.announce(SentryRoll { model, attacker_roll, defender_roll, moved_by, distance });
        let mut path = Path::new();
        let order = referee.players[moved_by].move_up_to(&referee.game, model, distance, &mut path);
        if let Err(why) = carry_out(referee, model, moved_by, order, &path, distance) {
            referee.refuse(moved_by, Some(model), why);
        }
    }
}

/// A sentry who has been felled crawls as any model does.
#[inline]
fn on_duty(game: &Game) -> ModelSet {
    if alarm::is_unaware(game) { game.standing.of(Side::Defender) } else { ModelSet::EMPTY }
}

fn carry_out(
    referee: &mut Referee,
    model: ModelId,
    side: Side,
    order: Move,
    path: &[Position],
    distance: Inches,
) -> Result<(), Illegal> {
    match order.action {
        Action::Stay => referee.tell(Event::Decision { side, model: Some(model), reason: order.reason }),
        Action::Go(Pace::Walk, Way::OnFoot) if dispatch::check_path(&referee.game, model, None, path).is_ok() => {
            let cost = movement::check_path(&movement::mover_for(&referee.game, model, side), path, distance)?;
            movement::relocate(referee, model, PATROL, path, [cost, distance], Some(order.reason));
            if traps::is_caught_in_trap(referee, model, path) {
                return Ok(());
            }
        }
        _ => return Err(Illegal::Pace),
    }
    hiding::hide_or_show(referee, model, order.hide && side == Side::Defender);
    Ok(())
}

/// Each sentry spots any unhidden attacker in its sight and vision.
fn look_out(referee: &mut Referee) {
    for model in on_duty(&referee.game).of(referee.game.active) {
        vision::look(referee, model);
        let game = &referee.game;
        let is_in_sight = |&enemy: &ModelId| game.sight(model, enemy) != Sight::Blocked;
        if let Some(seen) = shooting::exposed_to(game, model).iter().find(is_in_sight) {
            return alarm::raise(referee, Cause::Lookout, Some(seen));
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct SentryRoll {
    pub model: ModelId,
    pub attacker_roll: Option<D6>,
    pub defender_roll: D6,
    pub moved_by: Side,
    pub distance: Inches,
}

impl RuleEvent for SentryRoll {
    fn fields(&self, game: &Game) -> (&'static str, Value) {
        let fields = json!({
            "model": id(game, self.model), "attacker_roll": self.attacker_roll, "defender_roll": self.defender_roll,
            "moved_by": self.moved_by, "distance": rounded(self.distance.0),
        });
        ("sentry_roll", fields)
    }

    fn narrate(&self, game: &Game, narrator: &mut Narrator) {
        let against =
            self.attacker_roll.map_or(String::new(), |roll| format!(" against the attacker's {}", roll.face()));
        let mover = format!("the {} may move him {}", self.moved_by, inches(self.distance));
        narrator.act(
            game,
            self.model,
            format!("on sentry duty rolls {}{against}, so {mover}", self.defender_roll.face()),
        );
        narrator.await_order(self.model);
    }
}
