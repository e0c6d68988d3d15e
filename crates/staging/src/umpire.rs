//! A second opinion on a game, from its events, the warriors' profiles and plain geometry.

use watchsim_mordheim::magic::summoning;
use watchsim_mordheim::special::alarm::{Alarm, Spotted};
use watchsim_mordheim::special::beacon::BeaconEvent;
use watchsim_mordheim::special::blocks::events::EffectApplied;
use watchsim_mordheim::special::river::DRIFT;
use watchsim_mordheim::special::sentry::{PATROL, SentryRoll};
use watchsim_mordheim::special::sneak::{SNEAK, Sneak, SneakEvent};
use watchsim_mordheim::{Effect, Event, Game, MoveKind, Observer};
use watchsim_tabletop::{
    Base, ByModel, Edge, Kind, Level, ModelId, ModelSet, Piece, Position, Rect, Side, Sight, Stand,
};
use watchsim_warriors::{CombatEvent, Quality, State, Trait};

use crate::special;

/// Finer than any tape.
const SLACK: f32 = 0.02;

/// Panics at the first thing that no game should do.
pub struct Umpire {
    places: ByModel<Option<Position>>,
    states: ByModel<State>,
    /// Inches gone of a model's own will this turn.
    travelled: ByModel<f32>,
    hidden: ModelSet,
    gone: ModelSet,
    /// The last model to be set down. One that is leaving the table needs no room, so it is looked at a little later.
    unchecked: Option<ModelId>,
    /// The distance that the last sneak or sentry roll gave.
    rolled: f32,
    raising: Option<ModelId>,
    spotted: bool,
    pub ended: bool,
}

impl Default for Umpire {
    fn default() -> Self {
        Self {
            places: ByModel::filled(None),
            states: ByModel::filled(State::Standing),
            travelled: ByModel::filled(0.0),
            hidden: ModelSet::EMPTY,
            gone: ModelSet::EMPTY,
            unchecked: None,
            rolled: 0.0,
            raising: None,
            spotted: false,
            ended: false,
        }
    }
}

fn base(game: &Game, model: ModelId) -> Base {
    if game.warrior(model).is(Trait::Large) { Base::Large } else { Base::Small }
}

/// The parts of a piece that no base may overlap.
fn masonry(piece: &Piece) -> Vec<Rect> {
    let Some(door) = piece.door else {
        return matches!(piece.kind, Kind::Wall | Kind::Building).then_some(piece.rect).into_iter().collect();
    };
    let mut walls: Vec<Rect> =
        Edge::ALL.iter().filter(|&&side| side != door.side).map(|side| side.strip(piece.rect, 0.25)).collect();
    let front = door.side.strip(piece.rect, 0.25);
    let jamb = (front.size().max_element() - door.width) / 2.0;
    walls.extend([door.side.clockwise(), door.side.clockwise().opposite()].map(|end| end.strip(front, jamb)));
    walls
}

/// The least that a path can cost: its length, but for the half that a current may carry a swimmer.
fn least_cost(game: &Game, path: &[Position]) -> f32 {
    let cost = |step: &[Position]| {
        let along = step[1].at - step[0].at;
        let may_be_wet = game.layout().river().is_some_and(|it| it.overlaps(Rect::spanning(step[0].at, step[1].at)));
        (along.x * if may_be_wet { 0.5 } else { 1.0 }).hypot(along.y).hypot(step[1].z - step[0].z)
    };
    path.windows(2).map(cost).sum()
}

impl Umpire {
    fn stand(&self, game: &Game, model: ModelId) -> Stand {
        let position = self.places[model].unwrap_or_else(|| panic!("{model:?} is not on the table"));
        Stand { position, base: base(game, model) }
    }

    fn set_down(&mut self, game: &Game, model: ModelId, position: Position) {
        self.check_room(game);
        assert!(!self.gone.contains(model), "{model:?} has come back");
        (self.places[model], self.unchecked) = (Some(position), Some(model));
    }

    fn take_off(&mut self, model: ModelId) {
        assert!(self.places[model].take().is_some(), "{model:?} leaves twice");
        self.gone |= model;
    }

    fn check_room(&mut self, game: &Game) {
        let Some((model, place)) = self.unchecked.take().and_then(|model| Some((model, self.places[model]?))) else {
            return;
        };
        let (layout, radius) = (game.layout(), base(game, model).radius());
        assert!(layout.table().grown(SLACK - radius).contains(place.at), "{model:?} is off the table at {place:?}");
        let beside = ((game.pairing().everyone() | summoning::summoned(game) | game.pairing().neutrals) - model)
            .filter(|other| self.places[other].is_some_and(|it| it.level == place.level));
        for other in beside {
            let other = self.stand(game, other);
            let apart = other.position.at.distance(place.at);
            assert!(apart + SLACK >= radius + other.base.radius(), "{model:?} at {place:?} overlaps {other:?}");
        }
        match place.level {
            Level::Ground => {
                for wall in layout.pieces().flat_map(|(_, piece)| masonry(piece)) {
                    assert!(wall.distance(place.at) + SLACK >= radius, "{model:?} at {place:?} is in {wall:?}");
                }
            }
            Level::Floor(id) => {
                let piece = layout.piece(id);
                assert!(piece.rect.contains(place.at) && beside.len() < piece.capacity.into(), "no room at {place:?}");
            }
            Level::Ladder(_) => {}
        }
    }

    fn check_move(&mut self, game: &Game, model: ModelId, kind: MoveKind, path: &[Position]) {
        assert_eq!(self.stand(game, model).position, path[0], "{model:?} moves from where it is not");
        let warrior = game.warrior(model);
        let pace = f32::from(warrior.profile.m) + f32::from(game.body(model).boost.stats.m.max(0));
        let pace = pace.max(1.0);
        let dash = pace * if warrior.is(Trait::Sprint) { 3.0 } else { 2.0 };
        let (limit, is_willed) = match kind {
            MoveKind::Walk | MoveKind::FailedCharge => (pace, true),
            MoveKind::Run | MoveKind::StepUp => (dash, true),
            MoveKind::Charge => (dash + if warrior.is(Trait::LongCharge) { 3.0 } else { 0.0 }, true),
            MoveKind::Climb => (pace * if warrior.is(Trait::ClimbsFar) { 2.0 } else { 1.0 }, true),
            SNEAK | PATROL => (self.rolled, true),
            MoveKind::Intercept => (3.5, true),
            MoveKind::Crawl => (2.0, false),
            MoveKind::Flee => (12.0, false),
            DRIFT => (6.0, false),
            _ => return,
        };
        let mut length = if kind == MoveKind::Climb { (path[1].z - path[0].z).abs() } else { least_cost(game, path) };
        // Neutrals may charge in a turn in which the interceptor has already moved.
        if is_willed && !(kind == MoveKind::Intercept && game.is_neutral_turn()) {
            assert_eq!(self.states[model], State::Standing, "{model:?} moves while down");
            self.travelled[model] += length;
            length = self.travelled[model];
        }
        assert!(length <= limit + SLACK, "{model:?} went {length}\" of {limit}\" in a {kind:?}: {path:?}");
        let walls = game.layout().pieces().filter(|(_, piece)| !piece.is_low_wall()).flat_map(|(_, it)| masonry(it));
        for wall in walls {
            for step in path.windows(2).filter(|step| step.iter().all(|end| end.level == Level::Ground)) {
                assert!(
                    wall.distance_to_line(step[0].at, step[1].at) > 0.4,
                    "{model:?} went through {wall:?}: {path:?}"
                );
            }
        }
    }

    fn see_special(&mut self, game: &Game, event: Event) {
        if let Some(SneakEvent::SneakRoll { roll, .. }) = special(event) {
            let bonus = game.rule::<Sneak>().expect("only sneaks roll").knobs.bonus_inches;
            self.rolled = (f32::from(roll.face()) + bonus.0).max(0.0);
        } else if let Some(SentryRoll { distance, .. }) = special(event) {
            self.rolled = distance.0;
        } else if let Some(BeaconEvent::Roll { model, .. }) = special(event) {
            assert!(self.places[model].is_some() && self.states[model] == State::Standing, "{event:?}");
        }
        if let Some(EffectApplied::Removed { model }) = special(event) {
            self.take_off(model);
        }
        self.spotted |= special::<Spotted>(event).is_some();
    }

    fn check_attack(&self, game: &Game, model: ModelId, target: ModelId) {
        assert!(
            self.places[model].is_some() && self.places[target].is_some(),
            "{model:?} attacks {target:?} in absence"
        );
        let is_barred = model.owner() == Some(Side::Defender) && game.rule::<Alarm>().is_some() && !self.spotted;
        assert!(!is_barred || target.owner() != Some(Side::Attacker), "{model:?} attacks before the alarm");
    }

    fn check_shot(&self, game: &Game, model: ModelId, target: ModelId) {
        // An event's shots come from a piece, and borrow only the skill of a model that is never on the table.
        if game.absent().contains(model) {
            return assert!(
                self.places[target].is_some() && !self.hidden.contains(target),
                "{target:?} cannot be shot"
            );
        }
        self.check_attack(game, model, target);
        assert_eq!(self.states[model], State::Standing, "{model:?} shoots while down");
        let has = |quality| game.warrior(model).missiles.iter().any(|missile| missile.weapon.is(quality));
        let sight = game.layout().sight_by_every_piece(self.stand(game, model), self.stand(game, target));
        assert!(sight != Sight::Blocked || has(Quality::OpeningShot), "{model:?} shoots {target:?} unseen");
        // Animosity turns a shooter on a friend, who is hidden only from the enemy.
        let is_hidden = self.hidden.contains(target) && target.owner() != model.owner();
        assert!(!is_hidden || has(Quality::Strip), "{model:?} shoots {target:?}, who is hidden");
    }
}

impl Observer for Umpire {
    fn see(&mut self, game: &Game, event: Event) {
        assert!(!self.ended, "{event:?} follows the end");
        match event {
            Event::Refused { .. } => panic!("in turn {:?}: {event:?}", game.turn()),
            Event::Turn => {
                self.check_room(game);
                self.travelled = ByModel::filled(0.0);
                assert!(game.turn().0 <= game.scenario().sequence.turn_limit);
            }
            Event::Arrive { model, at } if self.raising == Some(model) => {
                self.gone -= model;
                self.states[model] = State::Standing;
                self.set_down(game, model, at);
            }
            // A spell may give its target another move, or bring it back.
            Event::Cast { target: Some(target), cast: true, .. } => {
                self.travelled[target] = 0.0;
                self.raising = Some(target).filter(|&target| game.warrior(target).is(Trait::Zombie));
            }
            Event::Effect {
                model,
                what: Effect::RollsItsMove | Effect::Leaps | Effect::BlackHunger,
                roll: Some(roll),
            } => {
                self.travelled[model] -= f32::from(roll);
            }
            Event::Deploy { model, at } | Event::Arrive { model, at } => self.set_down(game, model, at),
            Event::Move { model, kind, path, .. } => {
                self.check_move(game, model, kind, path);
                self.set_down(game, model, path[path.len() - 1]);
            }
            Event::Special(_) => self.see_special(game, event),
            Event::Hide { model } => self.hidden |= model,
            Event::Reveal { model } => self.hidden -= model,
            Event::Recover { model, now } => {
                assert!(now < self.states[model] && !self.gone.contains(model), "{event:?}");
                self.states[model] = now;
            }
            Event::ChargeDeclared { model, target, .. } | Event::Combat(CombatEvent::Strike { model, target, .. }) => {
                self.check_attack(game, model, target);
            }
            Event::Combat(CombatEvent::Shot { model, target, .. }) => self.check_shot(game, model, target),
            Event::Combat(CombatEvent::KnockedDown { model, .. }) => self.states[model] = State::KnockedDown,
            Event::Combat(CombatEvent::Stunned { model, .. }) => self.states[model] = State::Stunned,
            Event::Combat(CombatEvent::OutOfAction { model, .. }) | Event::Fled { model } | Event::Escape { model } => {
                self.take_off(model);
            }
            Event::End { .. } => {
                self.check_room(game);
                self.ended = true;
            }
            _ => {}
        }
    }
}
