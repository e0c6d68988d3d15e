//! Events: at some moment, if a condition is met, things happen to some models, and other events may follow.
//!
//! An event that something in play sets off waits until the move or the phase under way is over.

mod effect_knobs;
mod effects;
mod knobs;
mod links;
mod odds;
mod telling;

use watchsim_settings::DiceExpr;
use watchsim_tabletop::{Base, ModelId, ModelSet, Position, Roll};
use watchsim_warriors::{Harm, Stat};

use self::effects::Effect;
use self::knobs::{Once, Trial};
pub(super) use self::knobs::{declare, read};
pub(super) use self::links::{brings, can_wound, check, limits, link, places, register, shoots_with};
pub(super) use self::odds::{can_turn_flags, goals, worth_of};
pub use self::telling::{EffectApplied, Happening};
pub(super) use self::telling::{describe, measures};
pub use super::condition::ConditionRoll;
use super::condition::{Condition, TurnOf};
use super::limits::{Reached, reach};
use super::models::{Arrival, Who};
use super::modifiers::Modify;
use super::selector::Selector;
use super::{Blocks, state, state_mut};
use crate::region::{Site, Sites};
use crate::rules::{leadership, movement};
use crate::{Game, Moment, Phase, Purpose, Referee, Region, Test, Turn, Wording};

/// The most times that events may happen in one turn, for all models together or for one each.
const MOST_IN_A_TURN: u32 = 2000;
const MOST_WAITING: usize = 256;

const EVENT_TEST: Test = Test::Special(&Wording { name: "event", phrase: "against it" });

#[derive(Clone, Debug)]
pub(super) enum Trigger {
    Called,
    GameStart,
    TurnStart(TurnOf),
    MovementEnd(TurnOf),
    TurnEnd(TurnOf),
    RoundEnd,
    Action(usize),
    Out,
    Arrives,
    Enters(Region),
    Taken(usize),
    Dropped(usize),
    Freed(usize),
    Delivered(usize),
}

impl Trigger {
    /// Whether both are the same thing happening to the same objects.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Taken(one), Self::Taken(other))
            | (Self::Dropped(one), Self::Dropped(other))
            | (Self::Freed(one), Self::Freed(other))
            | (Self::Delivered(one), Self::Delivered(other)) => one == other,
            _ => false,
        }
    }
}

#[derive(Debug)]
pub(super) struct ScenarioEvent {
    name: &'static str,
    text: Option<&'static str>,
    trigger: Trigger,
    /// Whose doing sets it off.
    who: Selector,
    condition: Condition,
    rolls_for_each: bool,
    once: Once,
    /// Whom it is about.
    each: Selector,
    pick: Option<Pick>,
    test: Option<Trial>,
    effects: Vec<Effect>,
    table: Option<RollTable>,
    then: Vec<usize>,
    dice: Purpose,
    /// For each turn, how often the clock alone makes it happen to one model, as far as dice decide that.
    chances: Vec<f32>,
}

#[derive(Debug)]
struct Pick {
    count: DiceExpr,
    nearest: Option<Region>,
}

#[derive(Debug)]
struct RollTable {
    dice: DiceExpr,
    adds_turn: bool,
    is_for_each: bool,
    /// In rising order, the lowest total of each result and its event.
    results: Vec<(i32, Option<usize>)>,
}

/// The models and the place that an event is about, if whatever set it off has any.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cause {
    pub models: Option<ModelSet>,
    pub site: Option<Site>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct State {
    records: Vec<Record>,
    waiting: Vec<(usize, Cause)>,
    happened_this_turn: u32,
    /// The event whose hits are being dealt.
    harming: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Record {
    times: u32,
    first_turn: Option<Turn>,
    sites: Sites,
    models: ModelSet,
    wounded: ModelSet,
}

impl State {
    pub(super) fn new(events: usize) -> Self {
        Self { records: vec![Record::default(); events], ..Self::default() }
    }
}

pub(super) fn wounded_by(game: &Game, event: usize) -> ModelSet {
    state(game).events.records[event].wounded
}

pub(super) fn change_of(blocks: &Blocks, event: usize) -> Option<&Modify> {
    blocks.events[event]
        .effects
        .iter()
        .find_map(|it| if let Effect::Modify(change, _) = it { Some(change) } else { None })
}

/// Queues each event that has such a trigger, if the cause is one of its `who`.
pub(super) fn set_off(blocks: &Blocks, referee: &mut Referee, cause: Cause, is_meant: impl Fn(&Trigger) -> bool) {
    for (number, event) in blocks.events.iter().enumerate().filter(|(_, it)| is_meant(&it.trigger)) {
        let selected = || match event.trigger {
            Trigger::Out | Trigger::Dropped(_) | Trigger::Delivered(_) => {
                event.who.candidates(referee.game.pairing, ModelSet::SIDES)
            }
            _ => event.who.select(&referee.game, ModelSet::SIDES),
        };
        if cause.models.map_or(event.who.key.is_none(), |models| (models & selected()).any()) {
            queue(referee, number, cause);
        }
    }
}

fn queue(referee: &mut Referee, event: usize, cause: Cause) {
    let waiting = &mut state_mut(referee).events.waiting;
    if waiting.len() < MOST_WAITING { waiting.push((event, cause)) } else { reach(referee, Reached::EVENTS) }
}

/// `path` is empty for a model that has just been put on the table.
fn note_entries(blocks: &Blocks, referee: &mut Referee, model: ModelId, path: &[Position]) {
    for (number, event) in blocks.events.iter().enumerate() {
        let (Trigger::Enters(region), game) = (&event.trigger, &referee.game) else { continue };
        if !(event.who.select(game, ModelSet::SIDES) & game.on_table()).contains(model) {
            continue;
        }
        let (base, end) = (game.base(model), game.position(model));
        let enters = |holds: &dyn Fn(Position) -> bool| {
            !path.first().is_some_and(|&start| holds(start))
                && movement::strides(path, movement::STRIDE).chain([end]).any(holds)
        };
        let spent =
            if event.once == Once::PerPiece { state(game).events.records[number].sites } else { Sites::default() };
        let sites = region.sites(game).filter(|site| !region.outside && !spent.contains(site.number));
        let entered: Vec<_> =
            sites.filter(|&site| enters(&|it| region.reach(site, base).holds(it.at, base))).map(Some).collect();
        let leaves_them_all = region.outside && enters(&|it| region.holds(game, it.at, base));
        for site in entered.into_iter().chain(leaves_them_all.then_some(None)) {
            queue(referee, number, Cause { models: Some(model.into()), site });
        }
    }
}

pub(super) fn on(blocks: &Blocks, moment: Moment, referee: &mut Referee) {
    if blocks.events.is_empty() {
        return;
    }
    match moment {
        Moment::GameStart => {
            referee.game.on_table().iter().for_each(|model| note_entries(blocks, referee, model, &[]));
            happen_now(blocks, referee, |it, _| matches!(it, Trigger::GameStart));
        }
        Moment::TurnStart => state_mut(referee).events.happened_this_turn = 0,
        Moment::PhaseEnd(Phase::Recovery) => start_turn(blocks, referee),
        Moment::PhaseEnd(Phase::Movement) => end_movement(blocks, referee),
        Moment::TurnEnd => end_turn(blocks, referee),
        Moment::RoundEnd => happen_now(blocks, referee, |it, _| matches!(it, Trigger::RoundEnd)),
        Moment::Moved { model, path, .. } => note_entries(blocks, referee, model, path),
        Moment::Arrived(models) => models.iter().for_each(|model| {
            set_off(blocks, referee, Cause { models: Some(model.into()), site: None }, |it| {
                matches!(it, Trigger::Arrives)
            });
            note_entries(blocks, referee, model, &[]);
        }),
        Moment::Felled { model, .. } if referee.game.out_of_action.contains(model) => {
            set_off(blocks, referee, Cause { models: Some(model.into()), site: None }, |it| matches!(it, Trigger::Out));
        }
        Moment::Hit { model, harm: Harm::Wounded, .. } => {
            let events = &mut state_mut(referee).events;
            events.harming.into_iter().for_each(|event| events.records[event].wounded |= model);
        }
        Moment::VictoryCheck(side) if side == referee.game.active => happen_in_turn(blocks, referee),
        _ => {}
    }
}

pub(super) fn start_turn(blocks: &Blocks, referee: &mut Referee) {
    happen_now(blocks, referee, |it, game| matches!(it, Trigger::TurnStart(whose) if whose.is_now(game)));
}

pub(super) fn end_movement(blocks: &Blocks, referee: &mut Referee) {
    happen_now(blocks, referee, |it, game| matches!(it, Trigger::MovementEnd(whose) if whose.is_now(game)));
}

pub(super) fn end_turn(blocks: &Blocks, referee: &mut Referee) {
    happen_now(blocks, referee, |it, game| matches!(it, Trigger::TurnEnd(whose) if whose.is_now(game)));
}

/// Those that are due happen in the order of the file.
fn happen_now(blocks: &Blocks, referee: &mut Referee, is_due: impl Fn(&Trigger, &Game) -> bool) {
    happen_in_turn(blocks, referee);
    for number in 0..blocks.events.len() {
        if is_due(&blocks.events[number].trigger, &referee.game) {
            happen(blocks, referee, number, Cause::default());
            happen_in_turn(blocks, referee);
        }
    }
}

fn happen_in_turn(blocks: &Blocks, referee: &mut Referee) {
    while !state(&referee.game).events.waiting.is_empty() {
        let (event, cause) = state_mut(referee).events.waiting.remove(0);
        happen(blocks, referee, event, cause);
    }
}

impl ScenarioEvent {
    /// Whether it singles out models, so that it does not happen unless there are some.
    fn is_about_some(&self) -> bool {
        self.each.key.is_some() || self.pick.is_some() || self.test.is_some() || self.rolls_for_each
    }

    /// Whether all that it does is to bring on a reserve, of which nobody is left.
    fn has_nobody_to_call(&self, game: &Game) -> bool {
        matches!(self.effects[..], [Effect::Arrive(Arrival { who: Who::Reserve(side), .. })]
            if game.in_reserve.of(side).is_empty())
            && self.calls().next().is_none()
    }

    fn pick_among(&self, referee: &mut Referee, mut among: ModelSet) -> ModelSet {
        let Some(pick) = &self.pick else { return among };
        let (mut dice, game) = (referee.dice.for_side(referee.game.active, self.dice), &referee.game);
        let count = dice.throw(pick.count);
        let next = |_| {
            let model = match &pick.nearest {
                Some(region) => among.max_by(|model| {
                    let at = game.position(model).at;
                    -region
                        .sites(game)
                        .map(|site| site.zone.nearest(at, Base::Small).distance(at))
                        .fold(f32::MAX, f32::min)
                }),
                None => among.iter().nth(dice.below(among.len() as u32) as usize),
            };
            model.inspect(|&model| among -= model)
        };
        (0..count).map_while(next).collect()
    }

    fn is_spared(&self, referee: &mut Referee, model: ModelId) -> bool {
        let stat = match self.test {
            None => return false,
            Some(Trial::AllAlone) if !leadership::minds_being_alone(&referee.game, model) => return true,
            Some(Trial::AllAlone) => return leadership::passes_leadership(referee, model, Test::AllAlone),
            Some(Trial::Leadership) => return leadership::passes_leadership(referee, model, EVENT_TEST),
            Some(Trial::WeaponSkill) => Stat::Ws,
            Some(Trial::BallisticSkill) => Stat::Bs,
            Some(Trial::Strength) => Stat::S,
            Some(Trial::Toughness) => Stat::T,
            Some(Trial::Initiative) => Stat::I,
        };
        leadership::passes_test(referee, model, EVENT_TEST, referee.game.stat(model, stat), false)
    }
}

fn happen(blocks: &Blocks, referee: &mut Referee, number: usize, cause: Cause) {
    let (event, game) = (&blocks.events[number], &referee.game);
    let record = state(game).events.records[number];
    let is_spent = match event.once {
        Once::Yes => record.times > 0,
        Once::PerPiece => cause.site.map_or(record.times > 0, |site| record.sites.contains(site.number)),
        Once::No | Once::PerModel => false,
    };
    if referee.is_over() || is_spent || event.has_nobody_to_call(game) || !event.condition.is_open(game) {
        return;
    }
    let count = &mut state_mut(referee).events.happened_this_turn;
    *count += 1;
    if *count > MOST_IN_A_TURN {
        return if *count == MOST_IN_A_TURN + 1 {
            reach(referee, Reached::EVENTS)
        };
    } else if !event.rolls_for_each && !event.condition.passes_roll(referee, event.name, event.dice, None) {
        return;
    }
    let game = &referee.game;
    let mut models = match cause.models {
        Some(models) if event.each.key.is_none() => models,
        usual => event.each.select(game, usual.unwrap_or(ModelSet::SIDES)) & game.on_table(),
    };
    models = event.pick_among(referee, if event.once == Once::PerModel { models - record.models } else { models });
    if event.rolls_for_each {
        models = models.filter(|model| event.condition.passes_roll(referee, event.name, event.dice, Some(model)));
    }
    if models.is_empty() && (event.is_about_some() || event.once == Once::PerModel) {
        return;
    }
    let (turn, record) = (referee.game.turn, &mut state_mut(referee).events.records[number]);
    (record.times, record.models) = (record.times + 1, record.models | models);
    record.first_turn.get_or_insert(turn);
    cause.site.into_iter().for_each(|site| record.sites.insert(site.number));
    let is_about_them = event.is_about_some() || cause.models.is_some();
    referee.announce(Happening { name: event.name, text: event.text, models: Some(models).filter(|_| is_about_them) });
    if event.test.is_some() {
        models = (models & referee.game.on_table()).filter(|model| !event.is_spared(referee, model));
        if models.is_empty() {
            return;
        }
    }
    let cause = Cause { models: Some(models).filter(|_| is_about_them), ..cause };
    let (last, first): (Vec<&Effect>, _) = event.effects.iter().partition(|it| it.ends_the_game());
    first.into_iter().for_each(|effect| effect.apply(blocks, referee, number, models, cause));
    match &event.table {
        Some(table) if table.is_for_each => {
            let each = |model: ModelId| Cause { models: Some(model.into()), ..cause };
            models.iter().for_each(|model| table.roll(blocks, referee, event, each(model)));
        }
        table => table.iter().for_each(|table| table.roll(blocks, referee, event, cause)),
    }
    event.then.iter().for_each(|&next| happen(blocks, referee, next, cause));
    last.into_iter().for_each(|effect| effect.apply(blocks, referee, number, models, cause));
}

impl RollTable {
    fn roll(&self, blocks: &Blocks, referee: &mut Referee, event: &ScenarioEvent, cause: Cause) {
        let roll = referee.dice.for_side(referee.game.active, event.dice).throw(self.dice);
        let total = roll + if self.adds_turn { referee.game.turn.0.max(1).into() } else { 0 };
        let result = self.results.iter().rev().find(|&&(from, _)| from <= total).and_then(|&(_, event)| event);
        referee.announce(EffectApplied::Table {
            event: event.name,
            total,
            result: result.map(|it| blocks.events[it].name),
        });
        result.into_iter().for_each(|next| happen(blocks, referee, next, cause));
    }
}
