//! River Watch, "Creeping in the dark".

use serde_json::{Value, json};
use watchsim_settings::{DiceExpr, Faults, Knob, Schema, Section, Settings, Unit, knobs};
use watchsim_tabletop::{ByModel, Inches, ModelId, ModelSet, Position, Rect, Roll, Stand, TerrainPlan};

use crate::replay::{id, inches, name, rounded};
use crate::rules::vision::Darkness;
use crate::{Game, Moment, Narrator, Purpose, Referee, RuleEvent, Scene, SpecialRule, Status, enabled};

const DICE: Purpose = Purpose::named("night");

knobs! {
    /// Darkness.
    struct NightKnobs {
        /// Whether it is night: a model must roll its vision to charge, shoot or cast at an enemy.
        enabled: bool = false => Knob::rule(),
        /// The vision roll, made once a turn by each model that needs it.
        vision: DiceExpr = DiceExpr::new(2, 6, 0) => Knob::rule().explore(3.0, 14.0)
            .worded("It is night. To charge, shoot or cast at an enemy, a model rolls {} for its vision, once a turn."),
        /// Inches seen for each pip of that roll.
        multiplier: f32 = 3.0 => Knob::rule().unit(Unit::Times).range(0.0, 120.0).explore(1.0, 5.0).step(1.0)
            .worded("In the dark it sees {} times its vision roll, in inches."),
        /// The same, for a model in a light.
        lantern_multiplier: f32 = 5.0 => Knob::rule().unit(Unit::Times).range(0.0, 120.0).explore(2.0, 8.0).step(1.0)
            .worded("In a light it sees {} times its vision roll, in inches."),
        /// How far a light reaches. A model in a light can be seen at any distance and cannot hide.
        lantern_radius: Inches = Inches(3.0) => Knob::rule().range(0.0, 120.0).explore(0.0, 8.0).step(1.0)
            .worded("A light reaches {}. A model in it can be seen at any distance, and cannot hide."),
        /// The pieces that count as lanterns.
        lights: Vec<String> = Vec::new() => Knob::harness()
            .worded("These count as lights: {}."),
    }
}

#[derive(Debug)]
pub struct Night {
    knobs: NightKnobs,
    lights: Vec<Rect>,
}

/// Those who have rolled their vision this turn, and how far each of them sees.
#[derive(Clone, Debug, Default)]
pub struct Vision {
    rolled: ModelSet,
    range: ByModel<Inches>,
}

impl SpecialRule for Night {
    type State = Vision;

    fn declare(schema: &mut Schema) {
        NightKnobs::declare(schema, "night");
    }

    fn read(settings: &Settings, terrain: &TerrainPlan) -> Result<Option<Self>, Faults> {
        let Some(knobs) = enabled::<NightKnobs>(settings, "night") else { return Ok(None) };
        let mut faults = Faults::new();
        let lit = knobs.lights.iter().filter_map(|name| faults.keep(terrain.named(settings, "night.lights", name)));
        let lights = lit.map(|fixture| fixture.piece.rect).collect();
        faults.or(Some(Self { knobs, lights }))
    }

    #[inline(always)]
    fn on(&self, moment: Moment, referee: &mut Referee) {
        match moment {
            Moment::TurnStart => referee.game.state_mut::<Self>().rolled = ModelSet::EMPTY,
            Moment::Looks(model) => self.roll_vision(referee, model),
            _ => {}
        }
    }

    #[inline]
    fn affects(&self, game: &Game, status: Status, among: ModelSet) -> ModelSet {
        match status {
            Status::YetToLook => among - game.state::<Self>().rolled,
            Status::InPlainView => among.filter(|model| is_lit(game, model)),
            _ => ModelSet::EMPTY,
        }
    }

    #[inline]
    fn sees(&self, game: &Game, model: ModelId, target: ModelId) -> bool {
        vision(game, model).is_none_or(|vision| game.gap(model, target).is_within(vision) || is_lit(game, target))
    }

    #[inline]
    fn seen(&self, game: &Game, model: ModelId, among: ModelSet) -> ModelSet {
        let Some(vision) = vision(game, model) else { return among };
        let beyond = among - game.crowd.within(game.stand(model), vision, among);
        if beyond.any() { (among - beyond) | illuminated(game, beyond) } else { among }
    }

    #[inline]
    fn darkness(&self, game: &Game, model: ModelId, stand: Stand) -> Option<Darkness> {
        let bearers = game.pairing.lanterns & game.on_table();
        let lanterns = bearers.iter().map(|it| if it == model { Inches::ZERO } else { game.stand(it).gap(stand) });
        let lights = self.lights.iter().map(|piece| Inches(piece.distance(stand.position.at) - stand.base.radius()));
        let nearest = lights.chain(lanterns).fold(Inches(f32::MAX), Inches::min);
        let is_lit = nearest.is_within(self.knobs.lantern_radius);
        let vision = self.range(self.knobs.vision.mean() as f32, is_lit);
        let to_light = if is_lit { Inches::ZERO } else { nearest - self.knobs.lantern_radius };
        Some(Darkness { vision, to_light, lantern_radius: self.knobs.lantern_radius })
    }

    fn describe(&self, game: &Game, scene: &mut Scene) {
        scene.light_radius = Some(self.knobs.lantern_radius);
        for (piece, _) in game.layout.pieces().filter(|(_, piece)| self.lights.contains(&piece.rect)) {
            scene.flag_piece(piece, "lit");
        }
    }
}

impl Night {
    /// How far a model sees with that roll for its vision.
    #[inline]
    fn range(&self, roll: f32, is_lit: bool) -> Inches {
        Inches(roll * if is_lit { self.knobs.lantern_multiplier } else { self.knobs.multiplier })
    }

    fn roll_vision(&self, referee: &mut Referee, model: ModelId) {
        let roll = referee.dice.for_model(model, DICE).throw(self.knobs.vision);
        let range = self.range(roll.max(0) as f32, is_lit(&referee.game, model));
        let state = referee.game.state_mut::<Self>();
        state.range[model] = range;
        state.rolled |= model;
        referee.announce(VisionRoll { model, roll, range });
    }
}

/// How far `model` sees this turn, once it has rolled.
#[inline]
fn vision(game: &Game, model: ModelId) -> Option<Inches> {
    let state = game.state::<Night>();
    state.rolled.contains(model).then_some(state.range[model])
}

/// Whether `model` would be in a light at `stand`, by night: its own, another model's, or a lit piece's.
#[inline]
fn is_lit_at(game: &Game, model: ModelId, stand: Stand) -> bool {
    let Some(night) = game.rule::<Night>() else { return false };
    let (radius, lanterns) = (night.knobs.lantern_radius, game.pairing.lanterns & game.on_table());
    let shines = |piece: &Rect| Inches(piece.distance(stand.position.at) - stand.base.radius()).is_within(radius);
    lanterns.contains(model)
        || night.lights.iter().any(shines)
        || lanterns.any() && game.crowd.within(stand, radius, lanterns).any()
}

#[inline]
fn is_lit(game: &Game, model: ModelId) -> bool {
    is_lit_at(game, model, game.stand(model))
}

/// In a light, or in daylight.
#[inline]
pub(crate) fn is_illuminated(game: &Game, model: ModelId, stand: Stand) -> bool {
    game.rule::<Night>().is_none() || is_lit_at(game, model, stand)
}

/// Those of `among` who are in a light, or in daylight.
pub(crate) fn illuminated(game: &Game, among: ModelSet) -> ModelSet {
    let Some(night) = game.rule::<Night>() else { return among };
    let (radius, lanterns) = (night.knobs.lantern_radius, game.pairing.lanterns & game.on_table());
    let by_lanterns = lanterns.iter().map(|bearer| game.crowd.within(game.stand(bearer), radius, among));
    let by_pieces = night.lights.iter().map(|&piece| game.crowd.near_rect(piece, radius, among));
    by_lanterns.chain(by_pieces).fold(ModelSet::EMPTY, |all, lit| all | lit)
}

/// Whether any part of `path` could be in a light. It may say yes when none is.
pub(crate) fn may_pass_a_light(game: &Game, model: ModelId, path: &[Position]) -> bool {
    let Some(night) = game.rule::<Night>() else { return true };
    let (radius, base) = (night.knobs.lantern_radius, game.base(model));
    let lanterns = game.pairing.lanterns & game.on_table();
    path.windows(2).any(|step| {
        let swath = Rect::spanning(step[0].at, step[1].at).grown(radius.0 + base.radius() + 0.01);
        night.lights.iter().any(|piece| piece.overlaps(swath))
            || game.crowd.passed_within(Stand { position: step[0], base }, step[1], radius, lanterns).any()
    })
}

/// Those of `among` on whom the light that `model` carries falls as it takes `path`.
pub(crate) fn lit_in_passing(game: &Game, model: ModelId, path: &[Position], among: ModelSet) -> ModelSet {
    let Some(night) = game.rule::<Night>().filter(|_| game.pairing.lanterns.contains(model)) else {
        return ModelSet::EMPTY;
    };
    let lit = |step: &[Position]| {
        game.crowd.passed_within(
            Stand { position: step[0], base: game.base(model) },
            step[1],
            night.knobs.lantern_radius,
            among,
        )
    };
    path.windows(2).fold(ModelSet::EMPTY, |all, step| all | lit(step))
}

#[derive(Clone, Copy, Debug)]
pub struct VisionRoll {
    pub model: ModelId,
    pub roll: i32,
    pub range: Inches,
}

impl RuleEvent for VisionRoll {
    fn fields(&self, game: &Game) -> (&'static str, Value) {
        ("vision_roll", json!({ "model": id(game, self.model), "roll": self.roll, "range": rounded(self.range.0) }))
    }

    fn narrate(&self, game: &Game, narrator: &mut Narrator) {
        narrator.list("Sight in the dark", format!("{} {}", name(game, self.model), inches(self.range)));
    }
}
