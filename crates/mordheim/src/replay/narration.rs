//! The story of a game: a heading for each turn, and a line for each action.

use watchsim_tabletop::{Inches, ModelId, Position, Side};
use watchsim_warriors::State;

use super::blows::Attack;
use super::phrases::{self, either, inches, name, place};
use super::script::{FinishedLine, LineId, Script};
use crate::special::for_each_rule;
use crate::{Event, Game, MoveKind, Reason, Scene, SpecialRule, Test};

/// Writes the story line by line. A special rule tells its events through the public methods.
#[derive(Default)]
pub struct Narrator {
    pub(super) script: Script,
    pub(super) attack: Option<Attack>,
    /// The line of the model that is acting, which its next action may carry on.
    actor: Option<(ModelId, LineId)>,
    /// The last order, which is told as staying put unless a shot follows.
    order: Option<(ModelId, LineId, Reason)>,
    /// The model whose order, if it is the next event, goes on the line that it has.
    awaited: Option<ModelId>,
    is_over: bool,
}

impl Narrator {
    pub(super) fn lines(&self) -> Vec<FinishedLine> {
        self.script.finish()
    }

    /// Tells event number `number`.
    pub(super) fn narrate(&mut self, number: usize, game: &Game, event: Event) {
        self.script.event = number;
        let is_within_attack = match event {
            Event::Special(event) => event.interrupts_attack(),
            _ => matches!(event, Event::Combat(_) | Event::Reveal { .. }),
        };
        if !is_within_attack {
            self.attack = None;
        }
        let awaited = self.awaited.take();
        let name = |model| name(game, model);
        match event {
            Event::Start => self.introduce(game),
            Event::HeldBack { model } => self.list(format!("The {}'s reserve", model.side()), name(model)),
            Event::EdgeRoll { side, roll, edge } => {
                self.say(format!("The {side} rolls {} for his edge: the {edge}", roll.face()));
            }
            Event::InitiativeRoll { totals } => {
                self.say(format!("A D6 plus Initiative: {}", phrases::for_each_side(totals)))
            }
            Event::Deploy { model, at } => {
                let heading = model.owner().map_or("Neutrals".to_owned(), |side| format!("The {side} sets up"));
                self.list(heading, format!("{} at {}", name(model), place(game, at)));
            }
            Event::Turn if game.is_neutral_turn() => self.script.section(&format!("Turn {}, neutrals", game.turn().0)),
            Event::Turn => {
                let side = game.active();
                self.script.section(&format!(
                    "Turn {}, {side} ({})",
                    game.turn().0,
                    game.pairing().warbands[side].name
                ));
            }
            Event::Decision { model: Some(model), reason, .. } if awaited == Some(model) => {
                self.act(game, model, format!("stays put ({reason})"));
            }
            Event::Decision { model: Some(model), reason, .. } => {
                let line = self.script.list("Staying put", name(model));
                self.script.remark(line, reason);
                self.order = Some((model, line, reason));
            }
            Event::Decision { side, model: None, reason } => self.say(format!("The {side}'s plan: {reason}")),
            Event::Refused { side, model, why } => {
                self.say(format!("ILLEGAL ORDER for {}: {why}", model.map_or(format!("the {side}"), name)));
            }
            Event::Arrive { model, at } => self.act(game, model, format!("arrives at {}", place(game, at))),
            Event::Recover { model, now: State::Standing } => self.act(game, model, "gets up"),
            Event::Recover { model, now } => {
                self.act(game, model, format!("comes round, and is {}", phrases::state(now)))
            }
            Event::Test { model, test, value, roll, passed } => {
                let dice = match (test, roll) {
                    (_, None) => "no roll needed".to_owned(),
                    (Test::Will, Some(roll)) => format!("scores {value} against the caster's {roll}"),
                    (_, Some(roll)) => format!("rolls {roll} against {value}"),
                };
                self.act(
                    game,
                    model,
                    format!("tests {}: {dice}, {}", phrases::of_test(test).phrase, either(passed, "passed", "failed")),
                );
            }
            Event::ChargeDeclared { model, target, reason } => {
                self.act(game, model, format!("declares a charge at {} ({reason})", name(target)));
            }
            Event::Intercept { model, charger } => self.act(game, model, format!("intercepts {}", name(charger))),
            Event::Move { model, kind, path, reason, .. } => self.travel(game, model, kind, path, reason),
            Event::Engage { model, target } => self.act(game, model, format!("engages {}", name(target))),
            Event::Hide { model } => {
                match self.order.filter(|&(who, line, _)| who == model && self.script.is_last(line)) {
                    Some((_, line, reason)) => self.script.remark(line, &format!("hiding, {reason}")),
                    None => self.act(game, model, "hides"),
                }
            }
            Event::Reveal { model } => self.list("No longer hidden", name(model)),
            Event::StrayHit { model, by } => {
                self.begin_attack(game, by, "hits", model, ", who was in the way".to_owned())
            }
            Event::Combat(event) => self.narrate_combat(game, event),
            Event::SpellRolled { model, spell } => self.act(game, model, format!("knows {spell}")),
            Event::Cast { model, spell, target, needed, roll, cast } => {
                let at = target.filter(|&it| it != model).map_or(String::new(), |it| format!(" on {}", name(it)));
                let (why, verb) = (self.take_reason(model), either(cast, "casts", "fails to cast"));
                self.act(game, model, format!("{verb} {spell}{at}{why}: needs {needed}, rolls {roll}"));
            }
            Event::SpellEnds { model, spell } => self.say(format!("{spell}, cast by {}, ends", name(model))),
            Event::Effect { model, what, roll } => {
                let dice = roll.map_or(String::new(), |roll| format!(" (rolls {roll})"));
                self.act(game, model, format!("{}{dice}", phrases::effect(what)));
            }
            Event::Fled { model } => self.act(game, model, "is gone from the table"),
            Event::Escape { model } => self.act(game, model, "escapes!"),
            Event::RoutTest { side, losses, size, leadership, roll, passed } => {
                let dice = match leadership.zip(roll) {
                    Some((leadership, roll)) => format!("rolls {roll} against Leadership {leadership}"),
                    None => "no roll".to_owned(),
                };
                let whose = if side == game.active() { String::new() } else { format!("The {side}'s ") };
                self.say(format!(
                    "{whose}Rout test, with {losses} of {size} lost: {dice}, {}",
                    either(passed, "passed", "failed")
                ));
            }
            Event::Special(event) => event.narrate(game, self),
            Event::Survival { model, lives } => {
                self.aftermath(either(lives, "Out of action, but alive", "Dead"), name(model))
            }
            Event::End { winner, ending } => self.script.section(&phrases::result(game, winner, ending)),
        }
    }

    /// Starts a line, which gets its full stop at the end.
    pub fn say(&mut self, text: impl AsRef<str>) {
        self.script.say(text);
    }

    /// Adds an item to this turn's one line with that heading.
    pub fn list(&mut self, heading: impl Into<String>, item: String) {
        self.script.list(heading, item);
    }

    /// Tells an action of `model`, on the same line as his last if nothing has come between.
    pub fn act(&mut self, game: &Game, model: ModelId, action: impl AsRef<str>) {
        match self.actor.filter(|&(actor, line)| actor == model && self.script.is_last(line)) {
            Some((_, line)) => self.script.add(line, format!("; {}", action.as_ref())),
            None => self.actor = Some((model, self.script.say(format!("{} {}", name(game, model), action.as_ref())))),
        }
    }

    /// If the next event has `model` stay put, that is told as its own action and not listed with the rest.
    pub(crate) fn await_order(&mut self, model: ModelId) {
        self.awaited = Some(model);
    }

    /// The reason for a shot, in brackets, if one was given.
    pub(super) fn take_reason(&mut self, shooter: ModelId) -> String {
        let Some((_, line, reason)) = self.order.take_if(|order| order.0 == shooter) else { return String::new() };
        self.script.strike_out(line);
        format!(" ({reason})")
    }

    fn travel(&mut self, game: &Game, model: ModelId, kind: MoveKind, path: &[Position], reason: Option<Reason>) {
        let step = |step: &[Position]| step[0].at.extend(step[0].z).distance(step[1].at.extend(step[1].z));
        let length = inches(Inches(path.windows(2).map(step).sum()));
        let end = path.last().copied().unwrap_or(game.position(model));
        // A charge gave its reason when it was declared.
        let why = reason.filter(|_| kind != MoveKind::Charge).map_or(String::new(), |reason| format!(" ({reason})"));
        self.act(game, model, format!("{} {length} to {}{why}", phrases::of_move(kind).phrase, place(game, end)));
    }

    fn introduce(&mut self, game: &Game) {
        let size = game.layout().table().size();
        self.script.section("Set-up");
        let table = format!("{}\" by {}\"", size.x, size.y);
        let light = either(Scene::of(game).light_radius.is_some(), ", by night", "");
        let layout = game.layout_number() + 1;
        self.say(format!(
            "Layout {layout} of a {table} table{light}. Places are in inches from the west and south edges"
        ));
        for_each_rule!(game.scenario.rules, rule => rule.introduce(game, self));
        for side in Side::BOTH {
            let warband = &game.pairing().warbands[side];
            let size = warband.warriors.len();
            self.say(format!("The {side} is {}, with {size} {}:", warband.name, either(size == 1, "model", "models")));
            let models: Vec<ModelId> = game.pairing().roster(side).iter().collect();
            let gear = |model: &ModelId| &game.warrior(*model).labels.gear;
            for alike in models.chunk_by(|one, other| gear(one) == gear(other)) {
                let names: Vec<String> = alike.iter().map(|&model| name(game, model)).collect();
                let gear = gear(&alike[0]).join(", ");
                self.say(format!("  {}: {}", names.join(", "), either(gear.is_empty(), "no gear", &gear)));
            }
        }
    }

    /// As [`Self::list`], after the battle.
    pub fn aftermath(&mut self, heading: &str, item: String) {
        if !std::mem::replace(&mut self.is_over, true) {
            self.script.section("After the battle");
        }
        self.list(heading, item);
    }
}
