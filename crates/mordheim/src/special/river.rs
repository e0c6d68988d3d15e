//! River Watch, "The river": swimming, drifting and drowning (Empire in Flames, "Rivers and Streams").
//!
//! The book gives the effects of being felled only for shallow water. We apply them to deep water too.

use watchsim_settings::{Faults, Knob, Schema, Section, Settings, Unit, choice, knobs};
use watchsim_tabletop::{Gait, Inches, Kind, Level, ModelId, ModelSet, Mover, Roll, Stand, TerrainPlan, Vec2, Water};
use watchsim_warriors::{Stat, State, put_down};

use crate::rules::falling::BRINK;
use crate::rules::{leadership, movement};
use crate::{
    Game, Moment, MoveKind, Phase, Purpose, Referee, Registry, Scenario, SpecialRule, Status, Test, Wording, enabled,
};

pub const DRIFT: MoveKind = MoveKind::Special(&Wording { name: "drift", phrase: "drifts" });
pub const SWIM_TEST: Test = Test::Special(&Wording { name: "swim", phrase: "not to drown" });

choice! {
    /// The book calls a deep river impassable on one page and has it swum on the next.
    pub enum Crossing {
        /// A model without body armour may swim it, but not charge or shoot while it does.
        Swim = "swim",
        /// Nobody may enter it, and a model that falls in is out of action.
        Impassable = "impassable",
    }

    /// Nobody can swim against a fast river.
    pub enum Speed { Slow = "slow", Fast = "fast" }

    /// The edge that a river flows towards.
    pub enum Flow { West = "west", East = "east" }
}

knobs! {
    /// The rules of the piece whose kind is `river`.
    pub struct River {
        /// Whether the river has water in it. If not, it is open ground.
        enabled: bool = false => Knob::rule(),
        /// Whether it can be swum.
        crossing: Crossing = Crossing::Swim => Knob::reading()
            .worded("{A model without body armour may swim the river, but not charge or shoot while it does.|Nobody \
                     may enter the river.}"),
        /// Whether it is deep. Anyone may wade a shallow river, armour or no.
        deep: bool = true => Knob::rule().only_if("crossing", &["swim"])
            .worded("The river is {deep|shallow: anyone may wade it, in armour or not}."),
        /// What an inch across or against the current costs, in inches of a move. With the current it costs half an
        /// inch.
        swim_cost: f32 = 4.0
            => Knob::reading().unit(Unit::Times).range(1.0, 12.0).explore(2.0, 4.0).step(2.0)
            .only_if("crossing", &["swim"])
            .worded("An inch across or against the current costs {} inches of a move."),
        /// How fast it flows.
        speed: Speed = Speed::Slow => Knob::reading().only_if("crossing", &["swim"]),
        /// The way that it flows.
        flow: Flow = Flow::West => Knob::rule().only_if("crossing", &["swim"])
            .worded("The river flows {}."),
        /// Whether bridges have rails. Without them, a model felled near the side may fall in.
        bridge_rails: bool = false => Knob::reading(),
    }
}

impl SpecialRule for River {
    type State = ();

    fn declare(schema: &mut Schema) {
        <Self as Section>::declare(schema, "river");
    }

    fn read(settings: &Settings, _: &TerrainPlan) -> Result<Option<Self>, Faults> {
        Ok(enabled(settings, "river"))
    }

    fn register(&self, registry: &mut Registry) {
        let upstream = if self.speed == Speed::Fast { f32::INFINITY } else { self.swim_cost };
        let (eastward, westward) = if self.flow == Flow::West { (upstream, 0.5) } else { (0.5, upstream) };
        registry.water = Some(Water { across: self.swim_cost, eastward, westward });
    }

    fn check(&self, scenario: &Scenario, settings: &Settings) -> Result<(), Faults> {
        if scenario.terrain.plan().has(Kind::River) {
            return Ok(());
        }
        Err(settings.fault("river.enabled", "there is no river", "add a piece of kind `river`").into())
    }

    fn notes(&self, scenario: &Scenario, notes: &mut Vec<String>) {
        if self.crossing == Crossing::Impassable && !scenario.terrain.plan().has(Kind::Bridge) {
            notes.push("Nobody can cross the river: it is impassable, and has no bridge.".to_owned());
        }
    }

    #[inline(always)]
    fn on(&self, moment: Moment, referee: &mut Referee) {
        match moment {
            Moment::PhaseStart(Phase::Recovery) if self.deep => test_for_drowning(referee),
            Moment::Felled { model, by, level } if referee.game.on_table().contains(model) => {
                if level == Level::Ground && !self.bridge_rails {
                    test_on_bridge(referee, model);
                }
                self.drift_or_drown(referee, model, by);
            }
            _ => {}
        }
    }

    #[inline]
    fn affects(&self, game: &Game, status: Status, among: ModelSet) -> ModelSet {
        match status {
            Status::MayNotCharge
            | Status::MayNotShoot
            | Status::MayNotHide
            | Status::MayNotIntercept
            | Status::MayNotSetTraps => game.swimming,
            // One who has fallen in may swim out, whatever he wears. We count only body armour as armour.
            Status::MayNotSwim if self.crossing == Crossing::Impassable => among - game.swimming,
            Status::MayNotSwim if self.deep => game.pairing.armoured - game.swimming,
            _ => ModelSet::EMPTY,
        }
    }
}

impl River {
    /// Knocked down in the water, a model drifts D6". Stunned, it drowns if it is armoured or fails an Initiative test.
    fn drift_or_drown(&self, referee: &mut Referee, model: ModelId, by: Option<ModelId>) {
        if !referee.game.swimming.contains(model) {
            return;
        }
        let is_stunned = referee.game.body(model).state == State::Stunned;
        let is_armoured = referee.game.pairing.armoured.contains(model);
        if self.crossing == Crossing::Impassable
            || is_stunned && (is_armoured || !leadership::passes_initiative(referee, model, SWIM_TEST))
        {
            put_down(referee, model, State::OutOfAction, by);
        } else if !is_stunned {
            drift(referee, model, if self.flow == Flow::West { Vec2::NEG_X } else { Vec2::X });
        }
    }
}

/// At the start of each of its turns, an armoured model in deep water must pass a Strength test or drown.
fn test_for_drowning(referee: &mut Referee) {
    for model in (referee.game.swimming & referee.game.pairing.armoured).of(referee.game.active) {
        if !leadership::passes_test(referee, model, SWIM_TEST, referee.game.stat(model, Stat::S), false) {
            put_down(referee, model, State::OutOfAction, None);
        }
    }
}

/// `model` as the water moves it, armoured or not.
fn afloat_mover<'g>(game: &'g Game, model: ModelId) -> Mover<'g> {
    let mover = game.mover(model);
    Mover { gait: Gait { swims: true, ..mover.gait }, ..mover }
}

/// A model felled within 1" of the side of a bridge with no rails must pass an Initiative test or go in.
fn test_on_bridge(referee: &mut Referee, model: ModelId) {
    let (game, stand) = (&referee.game, referee.game.stand(model));
    if game.swimming.contains(model) {
        return;
    }
    let (at, radius) = (stand.position.at, stand.base.radius());
    let under = game.layout.pieces().find(|(_, piece)| piece.kind == Kind::Bridge && piece.rect.contains(at));
    let Some((_, bridge)) = under.filter(|_| stand.position.level == Level::Ground) else { return };
    let outward = (at.x - bridge.rect.centre().x).signum();
    let side = if outward < 0.0 { bridge.rect.min.x } else { bridge.rect.max.x };
    let (mover, room) = (afloat_mover(game, model), Inches((side - at.x).abs() - radius));
    let places =
        (0..8).map(|further| game.layout.ground(Vec2::new(side + outward * (radius + 0.55 * further as f32), at.y)));
    let splash =
        places.into_iter().find(|&place| mover.can_rest(place) && game.layout.is_in_water(mover.standing_at(place)));
    if let Some(splash) = splash.filter(|_| room.is_within(BRINK))
        && !leadership::passes_initiative(referee, model, Test::Balance)
    {
        movement::relocate(referee, model, MoveKind::Fall, &[stand.position, splash], [Inches::ZERO; 2], None);
    }
}

/// It stops short of a bridge, the table's edge or another base.
fn drift(referee: &mut Referee, model: ModelId, downstream: Vec2) {
    let roll = referee.dice.for_model(model, Purpose::HAZARD).d6().face();
    let (game, from, mover) = (&referee.game, referee.game.position(model), afloat_mover(&referee.game, model));
    let places = (1..=4 * roll).map(|quarters| from.shifted_to(from.at + downstream * f32::from(quarters) / 4.0));
    let base = mover.gait.base;
    let is_at_a_bridge = |at: Vec2| {
        let mut bridges = game.layout.pieces().map(|(_, piece)| piece).filter(|piece| piece.kind == Kind::Bridge);
        bridges.any(|it| it.rect.distance(at) < base.radius() && (it.rect.centre() - from.at).dot(downstream) > 0.0)
    };
    let afloat = places
        .take_while(|&position| game.layout.is_in_water(Stand { position, base }) && !is_at_a_bridge(position.at));
    if let Some(to) = afloat.filter(|&place| mover.can_rest(place)).last() {
        movement::relocate(referee, model, DRIFT, &[from, to], [Inches(from.at.distance(to.at)), roll.into()], None);
    }
}
