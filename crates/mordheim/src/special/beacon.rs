//! The Watchtower, "The Beacon".

use serde_json::{Value, json};
use watchsim_settings::{Faults, Knob, Schema, Section, Settings, Unit, choice, knobs};
use watchsim_tabletop::{
    ByModel, BySide, D6, Inches, Kind, Level, Measure, ModelId, ModelSet, PieceId, Roll, Sheet, Side, Symptom, Target,
    TerrainPlan, surprise,
};
use watchsim_warriors::{Harm, Mark, Trait};

use crate::replay::{id, name};
use crate::rules::hiding;
use crate::special::experience;
use crate::special_rule::dispatch;
use crate::{
    Award, Game, GoalKind, Goals, Illegal, Measures, Moment, Narrator, Place, Purpose, Referee, Registry, RuleEvent,
    Scenario, Scene, Signal, SpecialRule, Status, Terms, Turn, Worth, Zone, enabled,
};

const DICE: Purpose = Purpose::named("beacon");
const LUCK: &str = "beacon";
const SIGNAL: Signal = Signal("beacon");

choice! {
    /// What makes a lighter start again, besides moving or missing a turn.
    pub enum Interruption {
        /// Any hit, wounding or not.
        Hit = "hit",
        /// Only an unsaved wound.
        Wound = "wound",
    }
}

knobs! {
    /// The defenders' beacon.
    pub struct BeaconKnobs {
        /// Whether there is a beacon for the defenders to light.
        enabled: bool = false => Knob::rule(),
        /// The piece that it is on. A lighter must be on its floor or, if it has none, in or touching it.
        piece: String = "tower".to_owned() => Knob::harness()
            .worded("There is a beacon on the {}. Once the attackers are spotted, a defender who is there may try to \
                     light it at the start of each of his turns."),
        /// What the first try needs.
        first_roll: u8 = 6 => Knob::rule().only_if("lit_on_turn", &["none"]).unit(Unit::Roll).range(1.0, 12.0)
            .explore(2.0, 8.0).step(1.0)
            .worded("The first try at the beacon needs {} on a D6."),
        /// How much easier each further unbroken try is.
        step: u8 = 1 => Knob::rule().only_if("lit_on_turn", &["none"]).unit(Unit::Pips).range(0.0, 6.0)
            .explore(0.0, 2.0).step(1.0)
            .worded("Each further try gets {} more to the roll, until the lighter moves, misses a turn or is \
                     interrupted."),
        /// How many models may try each turn. Each keeps its own count.
        lighters: u8 = 1 => Knob::reading().only_if("lit_on_turn", &["none"]).unit(Unit::Models).range(1.0, 64.0)
            .explore(1.0, 4.0).step(1.0)
            .worded("{} {model/models} may try each turn."),
        /// What makes a lighter start again.
        interrupted_by: Interruption = Interruption::Hit => Knob::reading().only_if("lit_on_turn", &["none"])
            .worded("{Any hit|Only a wound} interrupts a lighter."),
        /// Whether a model may shoot in a turn that it tries.
        may_shoot: bool = true => Knob::reading().only_if("lit_on_turn", &["none"])
            .worded("He {may|may not} shoot in a turn that he tries."),
        /// Whether a model may hide while it is trying.
        may_hide: bool = false => Knob::reading().only_if("lit_on_turn", &["none"]),
        /// Whether a lighter may be shot at even when another enemy is closer.
        always_a_target: bool = false => Knob::reading().only_if("lit_on_turn", &["none"]),
        /// To learn its effect: it is lit as the defender begins this turn, and nobody tries to light it.
        lit_on_turn: Option<u8> = None => Knob::harness().unit(Unit::Turns).range(1.0, 200.0).explore(1.0, 8.0)
            .step(1.0)
            .worded("The beacon is lit at the start of the defender's turn {}."),
    }

    struct Awards {
        /// For a Hero who lights the beacon.
        lights_beacon: u8 = 1 => experience::points().only_if("/beacon.enabled", &["true"])
            .worded("A Hero who lights the beacon earns {}."),
    }
}

#[derive(Debug)]
pub struct Beacon {
    pub knobs: BeaconKnobs,
    pub piece: PieceId,
    awards: Awards,
}

#[derive(Clone, Debug, Default)]
pub struct BeaconState {
    /// When, and by whom if by anybody.
    pub lit: Option<(Turn, Option<ModelId>)>,
    /// How often a lighter had to start again.
    pub interruptions: u32,
    /// Those whose run of tries is unbroken, and how long each run is.
    lighters: ModelSet,
    tries: ByModel<u8>,
}

impl SpecialRule for Beacon {
    type State = BeaconState;

    fn declare(schema: &mut Schema) {
        BeaconKnobs::declare(schema, "beacon");
        Awards::declare(schema, "experience");
    }

    fn read(settings: &Settings, terrain: &TerrainPlan) -> Result<Option<Self>, Faults> {
        let Some(knobs) = enabled::<BeaconKnobs>(settings, "beacon") else { return Ok(None) };
        let fixture = terrain.named(settings, "beacon.piece", &knobs.piece)?;
        if fixture.piece.kind == Kind::River {
            return Err(settings
                .fault("beacon.piece", "a beacon cannot stand in a river", "name another piece")
                .into());
        }
        Ok(Some(Self { knobs, piece: fixture.id, awards: Awards::read(settings, "experience") }))
    }

    fn register(&self, registry: &mut Registry) {
        registry.luck.push(LUCK);
        registry.signals.push(SIGNAL);
        let measured = BySide::from_fn(|side| side == Side::Defender);
        registry.awards.push(Award::new("lights_beacon", self.awards.lights_beacon, measured, |game, group| {
            (group.is_hero && game.state::<Self>().lit.is_some_and(|(_, by)| by == Some(group.first))).into()
        }));
    }

    fn notes(&self, scenario: &Scenario, notes: &mut Vec<String>) {
        if !scenario.registry.awaited.contains(&SIGNAL) {
            notes.push("The beacon calls nobody: no reserve waits for it.".to_owned());
        } else if self.is_out_of_reach() && self.knobs.lit_on_turn.is_none() {
            notes.push(format!("The beacon can never be lit: every try needs {} on a D6.", self.knobs.first_roll));
        }
    }

    #[inline(always)]
    fn on(&self, moment: Moment, referee: &mut Referee) {
        match moment {
            Moment::BeforeRecovery => self.try_to_light(referee),
            Moment::Moved { model, .. } | Moment::Incapacitated(model) => interrupt(referee, model),
            Moment::Hit { model, harm, .. }
                if self.knobs.interrupted_by == Interruption::Hit || harm == Harm::Wounded =>
            {
                interrupt(referee, model);
            }
            _ => {}
        }
    }

    #[inline]
    fn affects(&self, game: &Game, status: Status, _: ModelSet) -> ModelSet {
        let applies = match status {
            Status::MayNotShoot => !self.knobs.may_shoot,
            Status::MayNotHide => !self.knobs.may_hide,
            Status::AlwaysATarget => self.knobs.always_a_target,
            Status::MayNotSetTraps => true,
            _ => false,
        };
        if applies { lighters(game) } else { ModelSet::EMPTY }
    }

    fn goals(&self, game: &Game, goals: &mut Goals) {
        if is_lit(game) || self.is_out_of_reach() || self.knobs.lit_on_turn.is_some() {
            return;
        }
        let (piece, working) = (game.layout.piece(self.piece), lighters(game));
        let touching = Place::In(Zone::Around { rect: piece.rect, range: Inches(1.2) });
        let turns = working.iter().map(|model| failed_tries(game, model)).max().unwrap_or(0);
        let hold = GoalKind::Hold {
            place: if piece.has_floor() { Place::On(self.piece) } else { touching },
            models: game.pairing.roster(Side::Defender) - game.pairing.animals,
            terms: Terms::Work { most: self.knobs.lighters.into(), working, turns },
            turns_left: None,
        };
        let called = dispatch::awaiting(game, SIGNAL).of(Side::Defender);
        goals.add(Side::Defender, hold, if called.any() { Worth::Release(called) } else { Worth::Reward });
    }

    fn measures(&self, _: &Scenario, measures: &mut Measures) {
        let mut turn =
            Measure::turn("beacon_turn", "beacon_turns", "Turn the beacon was lit").told_as("the beacon is lit");
        if self.knobs.lit_on_turn.is_none() {
            let words = "The beacon is never lit. Lower `beacon.first_roll`, or give the garrison more time.";
            turn = turn.dead_if(Symptom::Never, words);
        }
        measures.add(turn, |game| Some(game.state::<Self>().lit?.0.0.into()));
        let sheet = Sheet { stem: "beacon_interruptions", title: "Beacon interruptions", label_columns: &[] };
        measures
            .add(Measure::amount("beacon_interruptions", sheet, &[]), |game| Some(game.state::<Self>().interruptions));
    }

    fn describe(&self, _: &Game, scene: &mut Scene) {
        scene.flag_piece(self.piece, "beacon");
    }
}

impl Beacon {
    /// The text exempts no face, so we let a try that needs a 1 succeed.
    pub fn needed(&self, failed_tries: u8) -> Target {
        Target::new(self.knobs.first_roll.into()).eased_by(failed_tries.saturating_mul(self.knobs.step))
    }

    fn is_out_of_reach(&self) -> bool {
        self.knobs.first_roll > 6 && self.knobs.step == 0
    }

    /// At the start of the defender's turn, once the attackers are spotted. A turn without a try breaks a run.
    fn try_to_light(&self, referee: &mut Referee) {
        let (game, side) = (&referee.game, Side::Defender);
        if let Some(turn) = self.knobs.lit_on_turn {
            if game.active == side && game.turn == Turn(turn) {
                self.light(referee, None);
            }
            return;
        }
        if game.active != side || game.with_status(Status::Unaware, game.pairing.roster(side)).any() || is_lit(game) {
            return;
        }
        let (able, most) = (at_the_beacon(game), usize::from(self.knobs.lighters));
        let mut trying = if able.any() { referee.players[side].choose_workers(game, able, most) } else { able };
        if (trying - able).any() || trying.len() > most {
            referee.refuse(side, None, Illegal::NotOffered);
            trying = ModelSet::EMPTY;
        }
        (lighters(&referee.game) - trying).iter().for_each(|model| interrupt(referee, model));
        for model in trying {
            let failed_tries = failed_tries(&referee.game, model);
            let (needed, roll) = (self.needed(failed_tries), referee.dice.for_model(model, DICE).d6());
            // Success saves the turns that the later tries would have taken.
            let turns_saved = f32::from(needed.need()).sqrt();
            referee.note_rules_luck(LUCK, side, 0.2 * turns_saved * surprise(needed.is_met_by(roll), needed.chance()));
            let state = referee.game.state_mut::<Self>();
            state.tries[model] = failed_tries.saturating_add(1);
            state.lighters |= model;
            if !self.knobs.may_hide {
                hiding::reveal(referee, model);
            }
            referee.announce(BeaconEvent::Roll { model, needed, roll });
            if needed.is_met_by(roll) {
                return self.light(referee, Some(model));
            }
        }
    }

    fn light(&self, referee: &mut Referee, model: Option<ModelId>) {
        let (turn, game) = (referee.game.turn, &mut referee.game);
        if !self.knobs.may_shoot {
            game.actions.may_not_shoot |= lighters(game);
        }
        let state = game.state_mut::<Self>();
        (state.lighters, state.lit) = (ModelSet::EMPTY, Some((turn, model)));
        referee.announce(BeaconEvent::Lit { model });
        referee.signal(SIGNAL);
    }
}

#[inline]
fn interrupt(referee: &mut Referee, model: ModelId) {
    if lighters(&referee.game).contains(model) {
        let state = referee.game.state_mut::<Beacon>();
        state.lighters -= model;
        state.interruptions += 1;
        referee.announce(BeaconEvent::Interrupted { model });
    }
}

#[inline]
pub fn is_lit(game: &Game) -> bool {
    game.state::<Beacon>().lit.is_some()
}

/// Those whose run of tries at the beacon is unbroken.
#[inline]
pub fn lighters(game: &Game) -> ModelSet {
    game.state::<Beacon>().lighters & game.on_table()
}

#[inline]
pub fn failed_tries(game: &Game, model: ModelId) -> u8 {
    if lighters(game).contains(model) { game.state::<Beacon>().tries[model] } else { 0 }
}

/// The defenders who are placed and fit to try the beacon: beside it, standing, unengaged, and not animals.
pub fn at_the_beacon(game: &Game) -> ModelSet {
    let Some(&Beacon { piece, .. }) = game.rule() else { return ModelSet::EMPTY };
    let free = (game.steady() - game.engaged).of(Side::Defender);
    let beside = if game.layout.piece(piece).has_floor() {
        game.crowd.on_level(Level::Floor(piece), free)
    } else {
        free.filter(|model| game.layout.gap_to(piece, game.position(model).at, game.base(model)) < Inches(0.25))
    };
    beside.filter(|model| !game.warrior(model).is(Trait::Animal) && !game.body(model).is(Mark::Stupid))
}

#[derive(Clone, Copy, Debug)]
pub enum BeaconEvent {
    Roll { model: ModelId, needed: Target, roll: D6 },
    Interrupted { model: ModelId },
    Lit { model: Option<ModelId> },
}

impl RuleEvent for BeaconEvent {
    fn fields(&self, game: &Game) -> (&'static str, Value) {
        match *self {
            Self::Roll { model, needed, roll } => {
                ("beacon_roll", json!({ "model": id(game, model), "needed": needed, "roll": roll }))
            }
            Self::Interrupted { model } => ("beacon_interrupted", json!({ "model": id(game, model) })),
            Self::Lit { model } => ("beacon_lit", json!({ "model": model.map(|model| id(game, model)) })),
        }
    }

    fn narrate(&self, game: &Game, narrator: &mut Narrator) {
        match *self {
            Self::Roll { model, needed, roll } => {
                narrator.act(
                    game,
                    model,
                    format!("tries to light the beacon: needs {}, rolls {}", needed.need(), roll.face()),
                );
            }
            Self::Interrupted { model } => narrator.say(format!("{} is interrupted at the beacon", name(game, model))),
            Self::Lit { .. } => narrator.say("The beacon is lit!"),
        }
    }

    fn interrupts_attack(&self) -> bool {
        matches!(self, Self::Interrupted { .. })
    }
}
