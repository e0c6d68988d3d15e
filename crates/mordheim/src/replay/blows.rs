//! Shots and blows, each told on one line with all the dice that follow from it.

use watchsim_tabletop::{D6, ModelId, Target};
use watchsim_warriors::{CombatEvent, Critical, SaveKind, State};

use super::narration::Narrator;
use super::phrases::{either, inches, name, state, with_article};
use super::script::LineId;
use crate::Game;

/// The attack or mishap whose dice are being rolled.
#[derive(Clone, Copy)]
pub(super) struct Attack {
    line: LineId,
    by: Option<ModelId>,
    /// The victim that the line last named.
    target: ModelId,
    /// The worst of the injury rolls just made, so that it is not said twice.
    injury: Option<State>,
}

fn to_hit(needed: Option<Target>, roll: Option<D6>, hit: bool) -> String {
    match needed.zip(roll) {
        Some((needed, roll)) => {
            format!("needs {}, rolls {}, {}", needed.need(), roll.face(), either(hit, "hit", "miss"))
        }
        None => either(hit, "hits automatically", "cannot hit").to_owned(),
    }
}

impl Narrator {
    pub(super) fn narrate_combat(&mut self, game: &Game, event: CombatEvent) {
        match event {
            CombatEvent::Strike { model, target, weapon, needed, roll, hit }
            | CombatEvent::Shot { model, target, weapon, needed, roll, hit } => {
                let is_shot = matches!(event, CombatEvent::Shot { .. });
                let weapon = format!("with {}", with_article(game.warrior(model).weapon_name(weapon)));
                let dice = to_hit(needed, roll, hit);
                match self.attack.filter(|attack| attack.by == Some(model) && attack.target == target && !is_shot) {
                    Some(attack) => self.script.add(attack.line, format!("; {weapon}: {dice}")),
                    None if is_shot => {
                        let (range, why) = (inches(game.gap(model, target)), self.take_reason(model));
                        self.begin_attack(game, model, "shoots", target, format!(" {weapon} at {range}{why}: {dice}"));
                    }
                    None => self.begin_attack(game, model, "strikes", target, format!(" {weapon}: {dice}")),
                }
            }
            CombatEvent::BearHug { model, target, won } => {
                let outcome = either(won, ", and crushes him", ", who breaks free");
                self.begin_attack(game, model, "hugs", target, outcome.to_owned());
            }
            CombatEvent::Frenzied { model } => {
                self.script.say(format!("{} goes into a frenzy", name(game, model)));
            }
            CombatEvent::Parry { model, needed, roll, parried } => {
                let result = either(parried, "parried", "fails");
                self.befall(game, model, format!("parry needs {}, rolls {}, {result}", needed.need(), roll.face()));
            }
            CombatEvent::Wound { model, strength, needed, roll, wounded } => {
                let dice = match needed.zip(roll) {
                    Some((needed, roll)) => {
                        format!(
                            "wounds on {}, rolls {}{}",
                            needed.need(),
                            roll.face(),
                            either(wounded, "", ", no wound")
                        )
                    }
                    None => either(wounded, "wounds automatically", "cannot wound").to_owned(),
                };
                self.befall(game, model, format!("S{strength} {dice}"));
            }
            CombatEvent::Critical { model, result, .. } => {
                let result = match result {
                    Critical::VitalPart => "a vital part",
                    Critical::ExposedSpot => "an exposed spot",
                    Critical::MasterStrike => "a master strike",
                };
                self.befall(game, model, format!("critical hit, {result}"));
            }
            CombatEvent::Save { model, kind, needed, roll, saved } => {
                let kind = match kind {
                    SaveKind::Armour => "armour",
                    SaveKind::Dodge => "dodge",
                    SaveKind::Charm => "lucky charm",
                    SaveKind::StepAside => "step aside",
                    SaveKind::Regeneration => "regeneration",
                    SaveKind::Helmet => "helmet",
                };
                let result = either(saved, "saved", "fails");
                self.befall(game, model, format!("{kind} needs {}, rolls {}, {result}", needed.need(), roll.face()));
            }
            CombatEvent::WoundsLost { left: 0, .. } => {}
            CombatEvent::WoundsLost { model, left, .. } => {
                self.befall(game, model, format!("{left} {} left", either(left == 1, "Wound", "Wounds")));
            }
            CombatEvent::Injury { model, roll, bonus, result } => {
                let earlier = self.attack.filter(|attack| attack.target == model).and_then(|attack| attack.injury);
                let bonus = if bonus == 0 { String::new() } else { format!("{bonus:+}") };
                self.befall(game, model, format!("injury {}{bonus}, {}", roll.face(), state(result))).injury =
                    earlier.max(Some(result));
            }
            CombatEvent::Net { model, roll, caught } => {
                let result = either(caught, "caught in the net", "slips the net");
                self.befall(game, model, format!("rolls {} against Strength, {result}", roll.face()));
            }
            CombatEvent::KnockedDown { model, .. } => self.put_down(game, model, State::KnockedDown),
            CombatEvent::Stunned { model, .. } => self.put_down(game, model, State::Stunned),
            CombatEvent::OutOfAction { model, .. } => self.put_down(game, model, State::OutOfAction),
        }
    }

    pub(super) fn begin_attack(&mut self, game: &Game, by: ModelId, verb: &str, target: ModelId, rest: String) {
        let line = self.script.say(format!("{} {verb} {}{rest}", name(game, by), name(game, target)));
        self.attack = Some(Attack { line, by: Some(by), target, injury: None });
    }

    /// Adds what happens to `model` to the attack under way or, if there is none, starts a line for it.
    fn befall(&mut self, game: &Game, model: ModelId, what: String) -> &mut Attack {
        let victim = name(game, model);
        let mut attack = self.attack.unwrap_or_else(|| Attack {
            line: self.script.say(&victim),
            by: None,
            target: model,
            injury: None,
        });
        let text = match self.attack {
            None => format!(": {what}"),
            Some(_) if attack.target == model => format!("; {what}"),
            Some(_) => format!("; on {victim}, {what}"),
        };
        self.script.add(attack.line, text);
        (attack.target, attack.injury) = (model, None);
        self.attack.insert(attack)
    }

    fn put_down(&mut self, game: &Game, model: ModelId, now: State) {
        if !self.attack.is_some_and(|attack| attack.target == model && attack.injury == Some(now)) {
            self.befall(game, model, state(now).to_owned());
        }
    }
}
