//! Things that are picked up, carried and delivered, and people who are led.

mod carrying;
mod goals;
pub(super) mod knobs;
mod placing;
mod telling;
mod walking;

use watchsim_tabletop::{BySide, ModelId, ModelSet, Position, Side, Vec2};

pub(super) use self::carrying::{able_to_charge, add_exits, burdens, check_run, is_in_control, speed};
pub(super) use self::carrying::{drop_or_deliver, pick_up_at_hand};
pub(super) use self::goals::{goals, worth_of_finding};
use self::knobs::{ObjectKnobs, Start, Walking};
pub(super) use self::knobs::{check, declare, read};
pub(super) use self::placing::{place, remove, turn_up};
pub use self::telling::Carrying;
pub(super) use self::telling::{describe, introduce, measures};
use super::modifiers::Modify;
use super::selector::Selector;
use super::{BlockState, Blocks, state};
use crate::{Game, Moment, Outcome, Phase, Purpose, Referee, Region, Scenario};

/// The most objects of one table.
pub(super) const MOST_ITEMS: usize = 16;

/// An object is 1" across, so a base touches it when their centres are this much more than its radius apart.
pub(super) const RADIUS: f32 = 0.5;

/// One table of objects.
#[derive(Debug)]
pub(super) struct Object {
    pub name: &'static str,
    pub is_preset: bool,
    pub knobs: ObjectKnobs,
    /// Where they lie at the start.
    pub zone: Option<Region>,
    pub held_by: Selector,
    pub taken_by: Selector,
    pub burden: Modify,
    pub exits: BySide<Option<Region>>,
    pub deliver: BySide<Option<Region>>,
    pub walks: Option<Walking>,
    pub dice: Purpose,
}

impl Object {
    pub(super) fn plain(name: &'static str, dice: Purpose) -> Self {
        let (knobs, held_by, taken_by, burden, exits, deliver) = Default::default();
        Self { name, is_preset: false, knobs, zone: None, held_by, taken_by, burden, exits, deliver, walks: None, dice }
    }

    pub(super) fn is_guarded(&self) -> bool {
        self.knobs.guarded_by.side().is_some()
    }

    pub(super) fn starts_hidden(&self) -> bool {
        self.knobs.starts == Start::Hidden
    }
}

/// One object in a game.
#[derive(Clone, Copy, Debug)]
pub struct Item {
    /// The place of its table in the scenario.
    object: usize,
    /// Where it lies, or last lay.
    pub at: Position,
    pub now: Whereabouts,
    /// Whether it has been out of its guards' hands.
    is_freed: bool,
    /// Whether anyone has picked it up.
    is_known: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Whereabouts {
    Hidden,
    Lying,
    /// By a model that is on the table, or has left by an exit that does not deliver it.
    Carried(ModelId),
    Delivered(Side, Option<ModelId>),
    /// It was not the real one, an event took it away, or there was no room for it.
    Gone,
}

#[derive(Clone, Debug, Default)]
pub(super) struct State {
    /// An item's place here is its number in replays.
    items: Vec<Item>,
    /// The carrier whose move is being made, and whoever takes the other handle for it.
    helped: Option<(ModelId, ModelId)>,
}

impl Item {
    fn carrier(&self) -> Option<ModelId> {
        if let Whereabouts::Carried(model) = self.now { Some(model) } else { None }
    }

    /// Whoever has it, or has delivered it.
    fn bearer(&self) -> Option<ModelId> {
        if let Whereabouts::Delivered(_, by) = self.now { by } else { self.carrier() }
    }

    fn is_delivered_by(&self, side: Side) -> bool {
        matches!(self.now, Whereabouts::Delivered(by, _) if by == side)
    }

    fn is_held_by(&self, side: Side) -> bool {
        self.is_delivered_by(side) || self.carrier().is_some_and(|it| it.owner() == Some(side))
    }
}

/// Every object of the game.
pub fn items<'g>(game: &'g Game) -> &'g [Item] {
    &state(game).objects.items
}

fn of(state: &BlockState, object: usize) -> impl Iterator<Item = &Item> + Clone {
    state.objects.items.iter().filter(move |item| item.object == object)
}

/// How many of the objects at that place in the scenario the side carried or had delivered when the game ended.
pub fn held_at_the_end(outcome: &Outcome, object: usize, side: Side) -> usize {
    of(outcome.state::<Blocks>(), object).filter(|item| item.is_held_by(side)).count()
}

pub(super) fn held(game: &Game, object: usize, side: Side) -> usize {
    of(state(game), object).filter(|item| item.is_held_by(side)).count()
}

/// For a rule that knows the objects only by name.
pub(crate) fn held_of(game: &Game, name: &str, side: Side) -> usize {
    let object = game.rule::<Blocks>().and_then(|blocks| blocks.objects.iter().rposition(|it| it.name == name));
    object.map_or(0, |object| held(game, object, side))
}

pub(super) fn delivered(game: &Game, object: usize, side: Side) -> usize {
    of(state(game), object).filter(|item| item.is_delivered_by(side)).count()
}

/// Those that could still be delivered.
pub(super) fn undelivered(game: &Game, object: usize) -> usize {
    let is_open = |item: &&Item| match item.now {
        Whereabouts::Hidden | Whereabouts::Lying => true,
        Whereabouts::Carried(model) => !game.escaped.contains(model),
        Whereabouts::Delivered(..) | Whereabouts::Gone => false,
    };
    of(state(game), object).filter(is_open).count()
}

/// How many there are that count: of a set with one prize, only that one.
pub(super) fn in_play(blocks: &Blocks, game: &Game, object: usize) -> usize {
    let count = of(state(game), object).filter(|item| item.now != Whereabouts::Gone).count();
    if blocks.objects[object].knobs.prize { count.min(1) } else { count }
}

pub(super) fn borne_by(game: &Game, object: usize, model: ModelId, only_delivered: bool) -> usize {
    let borne = of(state(game), object).filter(|item| item.bearer() == Some(model));
    borne.filter(|item| !only_delivered || item.carrier().is_none()).count()
}

pub(super) fn carriers(game: &Game, object: usize) -> ModelSet {
    of(state(game), object).filter_map(Item::carrier).collect()
}

/// Where each of those objects is that lies on the table or is carried there, with its number among them.
pub(crate) fn whereabouts<'g>(game: &'g Game, object: usize) -> impl Iterator<Item = (usize, Vec2)> + 'g {
    of(state(game), object).enumerate().filter_map(|(number, item)| match item.now {
        Whereabouts::Lying => Some((number, item.at.at)),
        Whereabouts::Carried(model) if game.on_table().contains(model) => Some((number, game.position(model).at)),
        _ => None,
    })
}

pub(super) fn first_hidden(game: &Game, object: usize) -> Option<usize> {
    items(game).iter().position(|item| item.object == object && item.now == Whereabouts::Hidden)
}

pub(super) fn can_be_delivered(blocks: &Blocks, object: usize, side: Side) -> bool {
    let object = &blocks.objects[object];
    object.exits[side].is_some() || object.deliver[side].is_some() || blocks.ways_out[side].is_some()
}

/// The most that the side could get in any game.
pub(super) fn most_for(blocks: &Blocks, scenario: &Scenario, object: usize, side: Side) -> usize {
    let object = &blocks.objects[object];
    let has = |selector: &Selector| {
        scenario.pairings.iter().any(|it| selector.candidates(it, ModelSet::SIDES).of(side).any())
    };
    let comes_by_itself = object.walks.as_ref().is_some_and(|it| it.loose.side() == Some(side));
    match () {
        () if !(has(&object.taken_by)
            || object.knobs.starts == Start::Held && has(&object.held_by)
            || comes_by_itself) =>
        {
            0
        }
        () if object.knobs.prize => 1,
        () => object.knobs.count.max() as usize,
    }
}

pub(super) fn on(blocks: &Blocks, moment: Moment, referee: &mut Referee) {
    if blocks.objects.is_empty() {
        return;
    }
    match moment {
        Moment::TableLaid => placing::lay_out(blocks, referee),
        Moment::GameStart => placing::hand_out(blocks, referee),
        Moment::TurnStart if referee.game.active == referee.game.first => walking::wander(blocks, referee),
        Moment::PhaseEnd(Phase::Recovery) => carrying::pass_on(blocks, referee),
        Moment::PhaseEnd(Phase::Movement) => walking::run_for_it(blocks, referee),
        Moment::Moved { model, kind, path } => carrying::pick_up_on_the_way(blocks, referee, model, kind, path),
        Moment::BeforeOrder { model, waiting } => carrying::find_a_helper(blocks, referee, model, waiting),
        Moment::AfterOrder { model } => carrying::pick_up_at_hand(blocks, referee, model),
        Moment::BeforeNextOrder { model, path } => carrying::move_the_helper(blocks, referee, model, path),
        Moment::Left(model) => carrying::take_off_the_table(blocks, referee, model),
        Moment::Felled { model, by: Some(by), .. } => carrying::give_to_the_victor(blocks, referee, model, by),
        Moment::VictoryCheck(side) if side == referee.game.active => {
            carrying::drop_or_deliver(blocks, referee);
            walking::free_the_unguarded(blocks, referee);
        }
        _ => {}
    }
}
