//! Spotting: until the alarm is raised, the defenders of a scenario with a sneak or with sentries may not attack.

use serde_json::{Value, json};
use watchsim_settings::{Faults, Knob, Schema, Settings, Unit, choice};
use watchsim_tabletop::{Inches, Measure, ModelId, ModelSet, Position, Side, Sight, Stand, Symptom, TerrainPlan};

use crate::replay::{id, name};
use crate::rules::hiding;
use crate::rules::movement::{STRIDE, strides};
use crate::special::night::{self, Night};
use crate::special::sneak::{self, Sneak};
use crate::special_rule::dispatch;
use crate::{
    Game, GoalKind, Goals, Measures, Moment, Narrator, Referee, Registry, RuleEvent, Scenario, Signal, SpecialRule,
    Status, Turn, Worth,
};

const SIGNAL: Signal = Signal("alarm");

choice! {
    /// What gave the attackers away.
    pub enum Cause {
        /// The defender's die matched the sneak roll.
        SpotRoll = "spot_roll",
        /// An attacker came too near the piece that they were sneaking up on.
        TowerRange = "tower_range",
        /// An attacker was within a defender's spotting distance.
        SpottingDistance = "spotting_distance",
        /// The attackers chose to stop sneaking.
        BrokeCover = "broke_cover",
        /// An attacker was seen in the light of a lantern, a lit tower or the day.
        Light = "light",
        /// A sentry's vision roll reached an attacker.
        Lookout = "lookout",
        Charge = "charge",
        Shot = "shot",
        Spell = "spell",
        /// A defender was hit.
        Hit = "hit",
        /// The turn that `spotted_on_turn` names has come.
        Forced = "forced",
    }
}

/// It comes with the rules that leave the defenders unaware, and its knobs are in their tables.
#[derive(Debug)]
pub struct Alarm {
    forced: Option<Turn>,
}

pub(super) fn forced_turn() -> Knob {
    Knob::harness().unit(Unit::Turns).range(1.0, 200.0).explore(1.0, 8.0).step(1.0)
}

impl SpecialRule for Alarm {
    /// When and why the attackers were spotted.
    type State = Option<(Turn, Cause)>;

    fn declare(_: &mut Schema) {}

    fn read(settings: &Settings, _: &TerrainPlan) -> Result<Option<Self>, Faults> {
        let rules = || ["sneak", "sentry"].into_iter().filter(|rule| settings.field(rule, "enabled"));
        let turns: Vec<u8> = rules().filter_map(|rule| settings.field::<Option<u8>>(rule, "spotted_on_turn")).collect();
        if turns.first() != turns.last() {
            let cause = "`sneak.spotted_on_turn` names another turn";
            return Err(settings.fault("sentry.spotted_on_turn", cause, "set only one of the two").into());
        }
        Ok(rules().next().map(|_| Self { forced: turns.first().copied().map(Turn) }))
    }

    fn register(&self, registry: &mut Registry) {
        registry.signals.push(SIGNAL);
    }

    #[inline(always)]
    fn on(&self, moment: Moment, referee: &mut Referee) {
        let is_attacker = |model: ModelId| model.owner() == Some(Side::Attacker);
        match moment {
            _ if referee.game.state::<Self>().is_some() => {}
            Moment::BeforeRecovery
                if self.forced == Some(referee.game.turn) && referee.game.active == Side::Defender =>
            {
                spot(referee, Cause::Forced, None);
            }
            _ if self.forced.is_some() => {}
            // Attackers may be set up where they are spotted at once.
            Moment::BeforeRecovery if referee.game.turn.0 == 1 && referee.game.active == referee.game.first => {
                watch(referee, referee.game.on_table().of(Side::Attacker));
            }
            Moment::Arrived(models) => watch(referee, models & ModelSet::SIDES),
            Moment::Moved { model, path, .. } if !model.is_neutral() => watch_move(referee, model, path),
            Moment::Charges(model) if is_attacker(model) => raise(referee, Cause::Charge, Some(model)),
            Moment::Taunts(model) => raise(referee, Cause::BrokeCover, Some(model)),
            Moment::SpellTouches { caster, touched } if is_attacker(caster) && touched.of(Side::Defender).any() => {
                raise(referee, Cause::Spell, Some(caster));
            }
            Moment::Hit { model, by, .. } if model.owner() == Some(Side::Defender) && by.is_some_and(is_attacker) => {
                raise(referee, Cause::Hit, by);
            }
            _ => {}
        }
    }

    #[inline]
    fn affects(&self, game: &Game, status: Status, among: ModelSet) -> ModelSet {
        let applies =
            matches!(status, Status::Unaware | Status::MayNotCharge | Status::MayNotShoot | Status::MayNotFight);
        match applies && game.state::<Self>().is_none() {
            true if self.forced.is_some() && status != Status::Unaware => among & ModelSet::SIDES,
            true => among.of(Side::Defender),
            false => ModelSet::EMPTY,
        }
    }

    fn goals(&self, game: &Game, goals: &mut Goals) {
        if is_unaware(game) {
            goals.add(Side::Attacker, GoalKind::StayUnseen, Worth::Release(dispatch::awaiting(game, SIGNAL)));
        }
    }

    #[inline]
    fn gives_away(&self, game: &Game, model: ModelId, path: &[Position]) -> bool {
        may_be_raised(game) && would_be_spotted(game, model, path).is_some()
    }

    fn measures(&self, _: &Scenario, measures: &mut Measures) {
        let mut turn = Measure::turn("spotted_turn", "spotted_turns", "Turn the attackers were spotted")
            .told_as("the attackers are spotted");
        if self.forced.is_none() {
            let words = "The attackers are nearly always spotted in turn 1, so sneaking up on the defenders does \
                         nothing. Start the sides further apart, or on a larger table.";
            turn = turn.dead_if(Symptom::InTheFirstTurn, words);
        }
        measures.add(turn, |game| game.state::<Self>().map(|(turn, _)| turn.0.into()));
        // Stored tallies name their categories, so the last is there only when it can come about.
        let causes = Cause::ALL.iter().filter(|&&cause| cause != Cause::Forced || self.forced.is_some());
        let causes: Vec<&str> = causes.map(|cause| cause.name()).collect();
        let cause = Measure::category("spotted_cause", "spotted_causes", "What gave the attackers away", &causes);
        measures.add(cause, |game| game.state::<Self>().map(|(_, cause)| cause as u32));
    }
}

/// Whether the defenders have yet to spot the attackers.
#[inline]
pub fn is_unaware(game: &Game) -> bool {
    game.rule::<Alarm>().is_some() && game.state::<Alarm>().is_none()
}

/// Whether play can still give the attackers away.
#[inline]
pub(super) fn may_be_raised(game: &Game) -> bool {
    is_unaware(game) && game.rule::<Alarm>().is_some_and(|alarm| alarm.forced.is_none())
}

/// `model` is the attacker who gave the game away, if one did.
pub(crate) fn raise(referee: &mut Referee, cause: Cause, model: Option<ModelId>) {
    if may_be_raised(&referee.game) {
        spot(referee, cause, model);
    }
}

fn spot(referee: &mut Referee, cause: Cause, model: Option<ModelId>) {
    *referee.game.state_mut::<Alarm>() = Some((referee.game.turn, cause));
    referee.announce(Spotted { cause, model });
    referee.signal(SIGNAL);
}

/// Checks a move that has just been made, all along its path.
fn watch_move(referee: &mut Referee, model: ModelId, path: &[Position]) {
    if let Some((cause, attacker)) = would_be_spotted(&referee.game, model, path) {
        raise(referee, cause, Some(attacker));
    }
}

/// Checks models that have appeared on the table.
fn watch(referee: &mut Referee, models: ModelSet) {
    for model in models {
        if is_unaware(&referee.game) {
            watch_move(referee, model, &[referee.game.position(model); 2]);
        }
    }
}

#[inline]
fn watchers(game: &Game) -> ModelSet {
    game.standing.of(Side::Defender)
}

/// What would give the attackers away, if anything, were `model` of either side to take `path`, the dice apart.
/// The model must be at one end of the path.
pub fn would_be_spotted(game: &Game, model: ModelId, path: &[Position]) -> Option<(Cause, ModelId)> {
    if model.owner() == Some(Side::Attacker) && sneak::comes_too_near(game, model, path) {
        return Some((Cause::TowerRange, model));
    }
    let by_distance = within_spotting_distance(game, model, path).map(|attacker| (Cause::SpottingDistance, attacker));
    by_distance.or_else(|| seen_in_the_light(game, model, path).map(|attacker| (Cause::Light, attacker)))
}

fn within_spotting_distance(game: &Game, model: ModelId, path: &[Position]) -> Option<ModelId> {
    let base = game.base(model);
    let passed = |range: Inches, among: ModelSet| {
        let near =
            |step: &[Position]| game.crowd.passed_within(Stand { position: step[0], base }, step[1], range, among);
        path.windows(2).fold(ModelSet::EMPTY, |all, step| all | near(step))
    };
    if model.owner() == Some(Side::Defender) {
        let attackers = game.on_table().of(Side::Attacker);
        return passed(hiding::spotting_distance(game, model), attackers)
            .first()
            .filter(|_| watchers(game).contains(model));
    }
    let near = passed(game.pairing.longest_spotting_distance, watchers(game));
    near.iter().any(|watcher| passed(hiding::spotting_distance(game, watcher), watcher.into()).any()).then_some(model)
}

/// By night, an attacker in a light and in sight. By day a sentry sees any who is not hidden, unless they sneak.
fn seen_in_the_light(game: &Game, model: ModelId, path: &[Position]) -> Option<ModelId> {
    if game.rule::<Night>().is_none() && game.rule::<Sneak>().is_some() {
        return None;
    }
    let base = game.base(model);
    let sees = |watcher: Stand, attacker: ModelId, stand: Stand| match game.layout.sight(watcher, stand) {
        Sight::Cover => game.rule::<Night>().is_some() || !game.hidden.contains(attacker),
        sight => sight == Sight::Clear,
    };
    let anyone_sees = |attacker, stand| watchers(game).iter().any(|watcher| sees(game.stand(watcher), attacker, stand));
    let along = || strides(path, STRIDE).map(|position| Stand { position, base });
    let others = game.on_table().of(Side::Attacker) - model;
    let lit_in_passing = night::lit_in_passing(game, model, path, others);
    if let Some(attacker) = lit_in_passing.iter().find(|&attacker| anyone_sees(attacker, game.stand(attacker))) {
        return Some(attacker);
    }
    if model.owner() == Some(Side::Attacker) {
        let is_seen = |stand| night::is_illuminated(game, model, stand) && anyone_sees(model, stand);
        return (night::may_pass_a_light(game, model, path) && along().any(is_seen)).then_some(model);
    }
    let mut illuminated = night::illuminated(game, others).iter().filter(|_| watchers(game).contains(model));
    illuminated.find(|&attacker| along().any(|watcher| sees(watcher, attacker, game.stand(attacker))))
}

#[derive(Clone, Copy, Debug)]
pub struct Spotted {
    pub cause: Cause,
    pub model: Option<ModelId>,
}

impl RuleEvent for Spotted {
    fn fields(&self, game: &Game) -> (&'static str, Value) {
        ("spotted", json!({ "cause": self.cause.name(), "model": self.model.map(|model| id(game, model)) }))
    }

    fn narrate(&self, game: &Game, narrator: &mut Narrator) {
        let who = self.model.map_or("an attacker".to_owned(), |model| name(game, model));
        let why = match self.cause {
            Cause::SpotRoll => "the dice match".to_owned(),
            Cause::TowerRange => format!("{who} has come too near"),
            Cause::SpottingDistance => format!("{who} is within a defender's spotting distance"),
            Cause::BrokeCover => "they break cover".to_owned(),
            Cause::Light => format!("{who} is seen in the light"),
            Cause::Lookout => format!("a sentry makes out {who}"),
            Cause::Charge => format!("{who} charges"),
            Cause::Shot => format!("{who} shoots"),
            Cause::Spell => format!("{who} casts a spell"),
            Cause::Hit => "a defender is hit".to_owned(),
            Cause::Forced => "the turn has come that `spotted_on_turn` names".to_owned(),
        };
        narrator.say(format!("The attackers are spotted: {why}!"));
    }

    fn interrupts_attack(&self) -> bool {
        true
    }
}
