//! Changes to what models are and may do, for as long as an event lasts or an object is carried.

use watchsim_settings::{Knob, Schema, Section, Settings, Unit, choice, knobs};
use watchsim_tabletop::{Inches, ModelId, ModelSet};
use watchsim_warriors::{ByStat, Mark, Marks, Stat, StatChanges};

use super::limits::{self, Reached};
use super::{Blocks, events, models, objects, state, state_mut};
use crate::{Game, Moment, RangeOf, Referee, Status};

const MOST_IN_FORCE: usize = 64;

choice! {
    /// What a model can be forbidden.
    pub enum Act {
        Run = "run",
        Charge = "charge",
        /// Any move of its player's, a charge included.
        Move = "move",
        /// Shoot or cast.
        Shoot = "shoot",
        Hide = "hide",
        /// All of these. It still fights if it is in combat.
        All = "all",
    }

    /// A rule that a model can be given.
    pub enum Boon {
        /// It causes Fear.
        Fear = "fear",
        /// It takes no test for Fear or being All Alone.
        Fearless = "fearless",
        StrikesFirst = "strikes-first",
        /// It re-rolls failed rolls to hit, wound, parry and save.
        Lucky = "lucky",
        /// It re-rolls successful rolls to hit and armour saves.
        Cursed = "cursed",
        /// Spells do not affect it.
        SpellProof = "spell-proof",
        /// Nobody may charge it.
        Elusive = "elusive",
    }

    /// When a change ends.
    pub enum Duration {
        /// With the phase under way, or the next to begin.
        Phase = "phase",
        /// With the turn under way, or the next to begin.
        Turn = "turn",
        /// With the turn under way if it is the model's own side's, or else with that side's next.
        OwnTurn = "own-turn",
        /// With the next turn of the model's own side to begin.
        NextOwnTurn = "next-own-turn",
        /// With the round under way, or the next to begin.
        Round = "round",
        Game = "game",
    }
}

fn scale() -> Knob {
    Knob::rule().unit(Unit::Share).range(0.05, 4.0).explore(0.25, 1.0).step(0.25)
}

fn distance() -> Knob {
    Knob::rule().range(0.0, 200.0).explore(2.0, 24.0).step(1.0)
}

knobs! {
    struct ModifyKnobs {
        /// The share of its usual speed that a model has.
        speed: Option<f32> = None => scale()
            .worded("{role} move at {} of their usual speed."),
        /// The share of their usual range that its missile weapons have.
        weapon_range: Option<f32> = None => scale()
            .worded("{role} shoot at {} of their usual range."),
        /// How far it sees, for charges, shots and spells.
        sight: Option<Inches> = None => distance()
            .worded("{role} see {}."),
        /// How far it lends its Leadership, if it is a leader.
        leader_range: Option<Inches> = None => distance()
            .worded("{role} lend their Leadership within {}, if they are leaders."),
        /// What it may not do.
        forbid: Vec<Act> = Vec::new() => Knob::harness()
            .worded("{role} may not do these: {}."),
        /// The rules that it gains.
        grant: Vec<Boon> = Vec::new() => Knob::harness()
            .worded("{role} gain these rules: {}."),
    }
}

/// The characteristics that can change during a game. Wounds are lost and healed instead.
fn stats() -> impl Iterator<Item = Stat> {
    Stat::ALL.into_iter().filter(|&stat| stat != Stat::W)
}

pub(super) fn declare(schema: &mut Schema, table: &str, role: &'static str) {
    for stat in stats() {
        let knob = Knob::rule().unit(Unit::Pips).range(-10.0, 10.0).explore(-2.0, 2.0).step(1.0);
        schema.knob(
            &format!("{table}.add"),
            stat.key(),
            &format!("Added to its {}.", stat.heading()),
            None::<i8>,
            knob.worded("{role} have {} {FIELD}."),
        );
    }
    for stat in stats() {
        let knob = Knob::rule().unit(Unit::Pips).range(0.0, 20.0).explore(1.0, 5.0).step(1.0);
        let knob = knob.worded("{role} have {FIELD} {plain}.");
        schema.knob(&format!("{table}.set"), stat.key(), &format!("Its {} is this.", stat.heading()), None::<u8>, knob);
    }
    ModifyKnobs::declare(schema, table);
    schema.role(table, role);
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Modify {
    add: StatChanges,
    set: ByStat<Option<u8>>,
    knobs: ModifyKnobs,
}

impl Modify {
    pub(super) fn read(settings: &Settings, table: &str) -> Self {
        let mut modify = Self { knobs: ModifyKnobs::read(settings, table), ..Self::default() };
        for stat in stats() {
            modify.add[stat] = settings.get::<Option<i8>>(&format!("{table}.add.{}", stat.key())).unwrap_or(0);
            modify.set[stat] = settings.get(&format!("{table}.set.{}", stat.key()));
        }
        modify
    }

    pub(super) fn slowing_to(share: f32) -> Self {
        Self { knobs: ModifyKnobs { speed: Some(share), ..ModifyKnobs::default() }, ..Self::default() }
    }

    pub(super) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub(super) fn changes_profiles(&self) -> bool {
        self.add != StatChanges::default() || self.set != ByStat::default()
    }

    /// Whether it grants and adds nothing. Any `set` or `leader_range` counts as a hindrance.
    pub(super) fn is_a_hindrance(&self) -> bool {
        self.knobs.grant.is_empty()
            && stats().all(|stat| self.add[stat] <= 0)
            && [self.knobs.speed, self.knobs.weapon_range].into_iter().flatten().all(|share| share < 1.0)
    }

    pub(super) fn stops_a_model(&self) -> bool {
        self.knobs.forbid.iter().any(|act| matches!(act, Act::Move | Act::All))
    }

    fn forbids(&self, status: Status) -> bool {
        self.knobs.forbid.iter().any(|act| match act {
            Act::Run => status == Status::MayNotRun,
            Act::Charge => status == Status::MayNotCharge,
            Act::Move => matches!(status, Status::MayNotMove | Status::MayNotCharge),
            Act::Shoot => status == Status::MayNotShoot,
            Act::Hide => status == Status::MayNotHide,
            Act::All => true,
        })
    }

    /// The change in a few words.
    pub(super) fn words(&self) -> String {
        let knobs = &self.knobs;
        let added = stats().filter(|&it| self.add[it] != 0).map(|it| format!("{:+} {}", self.add[it], it.heading()));
        let set = stats().filter_map(|stat| Some(format!("{}{}", stat.heading(), self.set[stat]?)));
        let others = [
            knobs.speed.map(|share| format!("speed x{share}")),
            knobs.weapon_range.map(|share| format!("ranges x{share}")),
            knobs.sight.map(|it| format!("sight {}\"", it.0)),
            knobs.leader_range.map(|it| format!("a leader's range {}\"", it.0)),
        ];
        let forbidden =
            knobs.forbid.iter().map(|&act| format!("may not {}", if act == Act::All { "act" } else { act.name() }));
        let granted = knobs.grant.iter().map(ToString::to_string);
        added
            .chain(set)
            .chain(others.into_iter().flatten())
            .chain(forbidden)
            .chain(granted)
            .collect::<Vec<_>>()
            .join(", ")
    }
}

impl Duration {
    pub(super) fn words(self) -> &'static str {
        match self {
            Self::Phase => "for the phase",
            Self::Turn => "for the turn",
            Self::OwnTurn => "until a turn of their side ends",
            Self::NextOwnTurn => "until the end of their side's next turn",
            Self::Round => "for the round",
            Self::Game => "for the game",
        }
    }
}

impl Boon {
    fn mark(self) -> Mark {
        match self {
            Self::Fear => Mark::Fearsome,
            Self::Fearless => Mark::Steadfast,
            Self::StrikesFirst => Mark::Hastened,
            Self::Lucky => Mark::Fortunate,
            Self::Cursed => Mark::Cursed,
            Self::SpellProof => Mark::SpellProof,
            Self::Elusive => Mark::Elusive,
        }
    }
}

const BARS: [Status; 5] =
    [Status::MayNotMove, Status::MayNotRun, Status::MayNotCharge, Status::MayNotShoot, Status::MayNotHide];

#[derive(Clone, Debug, Default)]
pub(super) struct State {
    in_force: Vec<InForce>,
    /// The models that any change is on, and the sum of them for each, in the same order.
    changed: ModelSet,
    sums: Vec<Sum>,
    /// For each of [`BARS`].
    barred: [ModelSet; BARS.len()],
}

/// One event's change.
#[derive(Clone, Copy, Debug)]
struct InForce {
    event: usize,
    lasts: Duration,
    models: ModelSet,
    /// Those for whom it lasts into a turn of their own that has not begun.
    awaiting_turn: ModelSet,
}

#[derive(Clone, Copy, Debug)]
struct Sum {
    model: ModelId,
    /// What has been put on its body, and must be taken off again.
    stats: StatChanges,
    marks: Marks,
    speed: f32,
    weapon_range: f32,
    sight: Option<Inches>,
    leader_range: Option<Inches>,
}

/// Lays an event's change on `models`. One that is on a model already does not count twice.
pub(super) fn impose(blocks: &Blocks, referee: &mut Referee, event: usize, lasts: Duration, models: ModelSet) {
    let in_force = &mut state_mut(referee).modifiers.in_force;
    let awaiting_turn = if lasts == Duration::NextOwnTurn { models } else { ModelSet::EMPTY };
    match in_force.iter().position(|it| it.event == event) {
        Some(place) => {
            in_force[place].models |= models;
            in_force[place].awaiting_turn |= awaiting_turn;
        }
        None if in_force.len() == MOST_IN_FORCE => return limits::reach(referee, Reached::EVENTS),
        None => in_force.push(InForce { event, lasts, models, awaiting_turn }),
    }
    refresh(blocks, referee);
}

/// It comes before the events of the same moment, so a change that is made as something ends is for what comes next.
pub(super) fn on(blocks: &Blocks, moment: Moment, referee: &mut Referee) {
    let acting = |game: &Game| game.acting() | models::act_in_each_turn(blocks, game);
    let (ends, own_turns) = match moment {
        Moment::TurnStart => return begin_own_turn(referee, acting(&referee.game)),
        Moment::PhaseEnd(_) => (Duration::Phase, ModelSet::EMPTY),
        Moment::TurnEnd => (Duration::Turn, acting(&referee.game)),
        Moment::RoundEnd => (Duration::Round, ModelSet::EMPTY),
        _ => return,
    };
    expire(blocks, referee, Some(ends), own_turns);
}

/// What was to last for the next turn of those who are `acting` lasts for this one.
pub(super) fn begin_own_turn(referee: &mut Referee, acting: ModelSet) {
    state_mut(referee).modifiers.in_force.iter_mut().for_each(|it| it.awaiting_turn -= acting);
}

/// For the neutrals' turn.
pub(super) fn end_own_turn(blocks: &Blocks, referee: &mut Referee, acting: ModelSet) {
    expire(blocks, referee, None, acting);
}

fn expire(blocks: &Blocks, referee: &mut Referee, ends: Option<Duration>, whose_turn_ends: ModelSet) {
    let in_force = &mut state_mut(referee).modifiers.in_force;
    if in_force.is_empty() {
        return;
    }
    for change in in_force.iter_mut().filter(|it| matches!(it.lasts, Duration::OwnTurn | Duration::NextOwnTurn)) {
        change.models -= whose_turn_ends - change.awaiting_turn;
    }
    in_force.retain(|it| Some(it.lasts) != ends && it.models.any());
    refresh(blocks, referee);
}

/// Takes every change off the models' bodies, and puts on those that are now in force.
pub(super) fn refresh(blocks: &Blocks, referee: &mut Referee) {
    let mut state = std::mem::take(&mut state_mut(referee).modifiers);
    let game = &mut referee.game;
    for sum in state.sums.drain(..) {
        let body = &mut game.models[sum.model].body;
        stats().for_each(|stat| body.boost.stats[stat] -= sum.stats[stat]);
        body.marks = body.marks.without(sum.marks);
    }
    let changes = || {
        let of_events = state.in_force.iter().filter_map(|it| Some((events::change_of(blocks, it.event)?, it.models)));
        of_events.chain(objects::burdens(blocks, game))
    };
    state.changed = changes().fold(ModelSet::EMPTY, |all, (_, models)| all | models);
    state.barred =
        BARS.map(|bar| changes().filter(|(change, _)| change.forbids(bar)).fold(ModelSet::EMPTY, |all, it| all | it.1));
    for model in state.changed {
        let own = changes().filter(|(_, models)| models.contains(model)).map(|(change, _)| change);
        state.sums.push(Sum::of(game, model, own));
    }
    for sum in &state.sums {
        let body = &mut game.models[sum.model].body;
        stats().for_each(|stat| body.boost.stats[stat] += sum.stats[stat]);
        body.marks = body.marks.and(sum.marks);
    }
    state_mut(referee).modifiers = state;
}

impl Sum {
    /// A characteristic that is set is that, whatever is added to it.
    fn of<'a>(game: &Game, model: ModelId, changes: impl Iterator<Item = &'a Modify>) -> Self {
        let (stats_before, mut set) = (StatChanges::default(), ByStat::<Option<u8>>::default());
        let mut sum = Self {
            model,
            stats: stats_before,
            marks: Marks::NONE,
            speed: 1.0,
            weapon_range: 1.0,
            sight: None,
            leader_range: None,
        };
        let least = |one: Option<Inches>, other: Option<Inches>| one.into_iter().chain(other).reduce(Inches::min);
        for Modify { add, set: setting, knobs } in changes {
            for stat in stats() {
                sum.stats[stat] = (sum.stats[stat] + add[stat]).clamp(-20, 20);
                set[stat] = setting[stat].or(set[stat]);
            }
            sum.marks = sum.marks.and(knobs.grant.iter().map(|boon| boon.mark()).collect());
            sum.speed *= knobs.speed.unwrap_or(1.0);
            sum.weapon_range *= knobs.weapon_range.unwrap_or(1.0);
            (sum.sight, sum.leader_range) =
                (least(sum.sight, knobs.sight), least(sum.leader_range, knobs.leader_range));
        }
        for (stat, value) in stats().filter_map(|stat| Some((stat, set[stat]?))) {
            sum.stats[stat] = value as i8 - game.stat(model, stat) as i8;
        }
        Self { marks: sum.marks.without(game.body(model).marks), ..sum }
    }
}

#[inline]
fn sum_for<'g>(game: &'g Game, model: ModelId) -> Option<&'g Sum> {
    let state = &state(game).modifiers;
    state.changed.contains(model).then(|| state.sums.iter().find(|it| it.model == model)).flatten()
}

#[inline]
pub(super) fn barred(game: &Game, status: Status) -> ModelSet {
    BARS.iter().position(|&it| it == status).map_or(ModelSet::EMPTY, |place| state(game).modifiers.barred[place])
}

#[inline]
pub(super) fn speed(game: &Game, model: ModelId, speed: Inches) -> Inches {
    sum_for(game, model).map_or(speed, |sum| speed * sum.speed)
}

#[inline]
pub(super) fn sight(game: &Game, model: ModelId) -> Option<Inches> {
    sum_for(game, model)?.sight
}

#[inline]
pub(super) fn range(game: &Game, model: ModelId, of: RangeOf, range: Inches) -> Inches {
    sum_for(game, model).map_or(range, |sum| match of {
        RangeOf::Missiles => range * sum.weapon_range,
        RangeOf::Leadership => sum.leader_range.unwrap_or(range),
    })
}
