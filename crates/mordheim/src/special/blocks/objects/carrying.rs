//! Picking objects up, carrying them, dropping them and delivering them.

use watchsim_tabletop::{Base, Gait, Inches, Level, ModelId, ModelSet, Path, Position, Roll, Side, nearest_on_line};
use watchsim_warriors::{Stat, State};

use super::knobs::DropWhen;
use super::{Carrying, Item, Object, RADIUS, Whereabouts, items, walking};
use crate::rules::exits::Exits;
use crate::rules::{interception, movement};
use crate::special::blocks::events::{self, Cause, Trigger};
use crate::special::blocks::modifiers::{self, Modify};
use crate::special::blocks::{Blocks, exits, state, state_mut};
use crate::{Game, Illegal, MoveKind, OptionalAbility, Pace, Referee};

/// A friend this near to a carrier can take the other handle, or take the object over.
const ARMS_REACH: Inches = Inches(1.0);

/// Bases this close are in contact.
const CONTACT: Inches = Inches(0.1);

/// A model that falls or flees picks nothing up on its way.
pub(in crate::special::blocks) fn is_in_control(game: &Game, model: ModelId, kind: MoveKind) -> bool {
    game.steady().contains(model) && !matches!(kind, MoveKind::Fall | MoveKind::Flee)
}

impl Item {
    /// Whether a base that takes `path` touches it on the way.
    pub(super) fn is_touched(&self, path: &[Position], base: Base) -> bool {
        let is_passed = |step: &[Position]| {
            let nearest = nearest_on_line(step[0].at, step[1].at, self.at.at);
            step[1].level == self.at.level && nearest.distance(self.at.at) <= base.radius() + RADIUS
        };
        self.now == Whereabouts::Lying && path.windows(2).any(is_passed)
    }

    pub(super) fn touching(&self, game: &Game, among: ModelSet) -> ModelSet {
        (among & game.on_table()).filter(|model| self.is_touched(&[game.position(model); 2], game.base(model)))
    }

    pub(super) fn is_loose(&self) -> bool {
        self.now == Whereabouts::Lying && self.is_freed
    }
}

impl Object {
    /// Those who could take one, wherever they are.
    pub(super) fn takers(&self, game: &Game) -> ModelSet {
        self.taken_by.select(game, ModelSet::SIDES) - game.pairing.summoned
    }
}

pub(super) fn has_room(blocks: &Blocks, game: &Game, object: usize, model: ModelId) -> bool {
    let carried = || items(game).iter().filter(|it| it.object == object && it.carrier() == Some(model)).count();
    blocks.objects[object].knobs.limit.is_none_or(|limit| carried() < limit.into())
}

fn may_take(blocks: &Blocks, game: &Game, object: usize, model: ModelId) -> bool {
    blocks.objects[object].takers(game).contains(model) && has_room(blocks, game, object, model)
}

pub(super) fn set_off(blocks: &Blocks, referee: &mut Referee, model: Option<ModelId>, trigger: &Trigger) {
    events::set_off(blocks, referee, Cause { models: model.map(Into::into), site: None }, |other| {
        other.is_like(trigger)
    });
}

/// Of a set with one prize, each that is picked up is as likely to be it as any that has not been.
fn take(blocks: &Blocks, referee: &mut Referee, item: usize, model: ModelId) {
    let Item { object, is_known, .. } = items(&referee.game)[item];
    if blocks.objects[object].knobs.prize && !is_known {
        let is_unknown = |it: &Item| it.object == object && !it.is_known && it.now != Whereabouts::Gone;
        let unknown: Vec<usize> =
            (0..items(&referee.game).len()).filter(|&it| is_unknown(&items(&referee.game)[it])).collect();
        let is_real = referee.dice.for_model(model, blocks.objects[object].dice).below(unknown.len() as u32) == 0;
        for decoy in unknown.into_iter().filter(|&other| (other == item) != is_real) {
            state_mut(referee).objects.items[decoy].now = Whereabouts::Gone;
            referee.announce(Carrying::Gone { item: decoy, is_decoy: true });
        }
        if !is_real {
            return modifiers::refresh(blocks, referee);
        }
    }
    let taken = &mut state_mut(referee).objects.items[item];
    let from = taken.carrier();
    (taken.now, taken.is_known) = (Whereabouts::Carried(model), true);
    referee.announce(Carrying::PickUp { model, item, from });
    modifiers::refresh(blocks, referee);
    set_off(blocks, referee, Some(model), &Trigger::Taken(object));
}

pub(super) fn pick_up_on_the_way(
    blocks: &Blocks,
    referee: &mut Referee,
    model: ModelId,
    kind: MoveKind,
    path: &[Position],
) {
    if !is_in_control(&referee.game, model, kind) {
        return;
    }
    let is_charging = matches!(kind, MoveKind::Charge | MoveKind::FailedCharge | MoveKind::Intercept);
    for number in 0..items(&referee.game).len() {
        let (game, item) = (&referee.game, &items(&referee.game)[number]);
        let (knobs, end) = (&blocks.objects[item.object].knobs, [game.position(model); 2]);
        if item.is_loose()
            && item.is_touched(if knobs.taker_stops { &end } else { path }, game.base(model))
            && (knobs.taken_in_a_charge || !is_charging)
            && may_take(blocks, game, item.object, model)
        {
            take(blocks, referee, number, model);
        }
    }
}

pub(in crate::special::blocks) fn pick_up_at_hand(blocks: &Blocks, referee: &mut Referee, model: ModelId) {
    pick_up_on_the_way(blocks, referee, model, MoveKind::Walk, &[referee.game.position(model); 2]);
}

pub(super) fn pass_on(blocks: &Blocks, referee: &mut Referee) {
    for number in 0..items(&referee.game).len() {
        let (game, item) = (&referee.game, items(&referee.game)[number]);
        let carrier = item.carrier().filter(|&it| (game.on_table() & game.acting() & ModelSet::SIDES).contains(it));
        let Some(carrier) = carrier.filter(|_| blocks.objects[item.object].knobs.passed_on) else { continue };
        let near = game.crowd.within(
            game.stand(carrier),
            ARMS_REACH,
            (game.steady() - game.engaged).beside(carrier) - carrier,
        );
        let able = near.filter(|friend| may_take(blocks, game, item.object, friend));
        let wishes = |friend: &ModelId| {
            referee.players[friend.side()].uses(&referee.game, *friend, OptionalAbility::TakeOver(carrier))
        };
        if let Some(friend) = able.iter().find(wishes) {
            take(blocks, referee, number, friend);
        }
    }
}

pub(super) fn give_to_the_victor(blocks: &Blocks, referee: &mut Referee, fallen: ModelId, victor: ModelId) {
    for number in 0..items(&referee.game).len() {
        let (game, item) = (&referee.game, items(&referee.game)[number]);
        let is_by_blows = game.on_table().contains(victor) && game.gap(victor, fallen).is_within(CONTACT);
        if item.carrier() == Some(fallen)
            && blocks.objects[item.object].knobs.to_victor
            && game.out_of_action.contains(fallen)
            && is_by_blows
            && may_take(blocks, game, item.object, victor)
        {
            take(blocks, referee, number, victor);
        }
    }
}

pub(super) fn deliver(blocks: &Blocks, referee: &mut Referee, item: usize, side: Side, at: Option<Position>) {
    let delivered = &mut state_mut(referee).objects.items[item];
    let (object, model) = (delivered.object, delivered.carrier());
    (delivered.now, delivered.at) = (Whereabouts::Delivered(side, model), at.unwrap_or(delivered.at));
    referee.announce(Carrying::Delivered { item, side, model, at });
    modifiers::refresh(blocks, referee);
    set_off(blocks, referee, model, &Trigger::Delivered(object));
}

/// One that has no exits or delivery zone of its own for the side is delivered by any exit.
pub(super) fn take_off_the_table(blocks: &Blocks, referee: &mut Referee, model: ModelId) {
    for number in 0..items(&referee.game).len() {
        let (game, item, side) = (&referee.game, items(&referee.game)[number], model.side());
        let object = &blocks.objects[item.object];
        let is_at = |exit: &crate::Exit| exit.is_reached(game.layout.table(), game.position(model), game.base(model));
        let by_own_exit = object.exits[side].as_ref().map(|region| exits::of(region, game).iter().any(is_at));
        if item.carrier() == Some(model) && by_own_exit.unwrap_or(object.deliver[side].is_none()) {
            deliver(blocks, referee, number, side, None);
        }
    }
}

pub(in crate::special::blocks) fn drop_or_deliver(blocks: &Blocks, referee: &mut Referee) {
    for number in 0..items(&referee.game).len() {
        let (game, item) = (&referee.game, items(&referee.game)[number]);
        let Some(model) = item.carrier().filter(|&it| !game.escaped.contains(it)) else { continue };
        let (object, state) = (&blocks.objects[item.object], game.body(model).state);
        let befalls = |mishap: &DropWhen| match mishap {
            DropWhen::Fleeing => game.fleeing.contains(model),
            DropWhen::Stunned => state == State::Stunned,
            DropWhen::KnockedDown => state != State::Standing,
        };
        let home = model.owner().and_then(|side| Some((side, object.deliver[side].as_ref()?)));
        if !game.on_table().contains(model) || object.knobs.dropped.iter().any(befalls) {
            let at = match game.position(model) {
                on_a_floor @ Position { level: Level::Floor(_), .. } => on_a_floor,
                below => game.layout.footing_near(below.at, Gait::default()),
            };
            state_mut(referee).objects.items[number] = Item { at, now: Whereabouts::Lying, ..item };
            referee.announce(Carrying::Drop { model, item: number, at });
            modifiers::refresh(blocks, referee);
            set_off(blocks, referee, Some(model), &Trigger::Dropped(item.object));
            walking::bolt(blocks, referee, number);
        } else if let Some((side, _)) = home.filter(|(_, zone)| zone.among(game, game.steady() & model).any()) {
            deliver(blocks, referee, number, side, Some(game.position(model)));
        }
    }
}

pub(in crate::special::blocks) fn add_exits(blocks: &Blocks, game: &Game, model: ModelId, exits: &mut Exits) {
    for item in items(game).iter().filter(|item| item.carrier() == Some(model)) {
        let region = model.owner().and_then(|side| blocks.objects[item.object].exits[side].as_ref());
        region.into_iter().for_each(|region| region.add_exits(game, exits));
    }
}

/// Each table's burden, and those who bear it. Several of one table weigh no more than one.
pub(in crate::special::blocks) fn burdens<'a>(
    blocks: &'a Blocks,
    game: &'a Game,
) -> impl Iterator<Item = (&'a Modify, ModelSet)> {
    blocks.objects.iter().enumerate().filter(|(_, object)| !object.burden.is_empty()).map(|(number, object)| {
        let helped = state(game).objects.helped.filter(|_| object.knobs.second_carrier).map(|(carrier, _)| carrier);
        (&object.burden, super::carriers(game, number) - ModelSet::from_iter(helped))
    })
}

/// Whoever leads a person keeps to that person's pace.
#[inline]
pub(in crate::special::blocks) fn speed(blocks: &Blocks, game: &Game, model: ModelId, speed: Inches) -> Inches {
    let led = items(game).iter().filter(|item| item.carrier() == Some(model));
    let paces = led.filter_map(|item| blocks.objects[item.object].walks.as_ref()?.r#move);
    paces.fold(speed, |speed, pace| (speed * (pace.0 / f32::from(game.stat(model, Stat::M))).min(1.0)).min(pace * 2.0))
}

/// The loose objects that `model` may charge.
fn to_charge<'a>(blocks: &'a Blocks, game: &'a Game, model: ModelId) -> impl Iterator<Item = &'a Item> {
    let is_open = move |item: &&Item| {
        blocks.objects[item.object].knobs.may_be_charged
            && item.is_loose()
            && may_take(blocks, game, item.object, model)
    };
    items(game).iter().filter(is_open)
}

pub(in crate::special::blocks) fn able_to_charge(blocks: &Blocks, game: &Game, among: ModelSet) -> ModelSet {
    among.filter(|model| {
        let reach = || movement::full_speed(game, model).0 + game.base(model).radius() + RADIUS;
        to_charge(blocks, game, model).any(|item| item.at.at.distance(game.position(model).at) <= reach())
    })
}

/// A run with enemies near is a charge at an object. We take it that an enemy who could intercept it would.
pub(in crate::special::blocks) fn check_run(
    blocks: &Blocks,
    game: &Game,
    model: ModelId,
    path: &[Position],
) -> Result<(), Illegal> {
    if to_charge(blocks, game, model).next().is_none() || !movement::has_enemies_near(game, model) {
        return Ok(());
    }
    let arrives = path
        .last()
        .is_some_and(|&end| to_charge(blocks, game, model).any(|it| it.is_touched(&[end; 2], game.base(model))));
    let free = (game.steady() - game.engaged) & game.hostile_to(model) & ModelSet::SIDES;
    if arrives && interception::in_the_way(game, model, path, free).is_empty() { Ok(()) } else { Err(Illegal::Pace) }
}

/// If `model` carries a thing with two handles, a friend beside it who is still `waiting` and can keep up takes one.
pub(super) fn find_a_helper(blocks: &Blocks, referee: &mut Referee, model: ModelId, waiting: ModelSet) {
    let is_shared = |item: &&Item| item.carrier() == Some(model) && blocks.objects[item.object].knobs.second_carrier;
    let Some(object) = items(&referee.game).iter().find(is_shared).map(|item| &blocks.objects[item.object]) else {
        return;
    };
    // For a moment he counts as helped, so that friends are compared with his full speed.
    state_mut(referee).objects.helped = Some((model, model));
    modifiers::refresh(blocks, referee);
    let game = &referee.game;
    let free = waiting & object.takers(game) & (game.steady() - game.engaged - model);
    let keeps_up = |&friend: &ModelId| {
        let speed = |model, pace| movement::allowance(game, model, pace);
        [Pace::Walk, Pace::Run].into_iter().all(|pace| speed(friend, pace) >= speed(model, pace))
    };
    let helper = game.crowd.within(game.stand(model), ARMS_REACH, free).iter().find(keeps_up);
    state_mut(referee).objects.helped = helper.map(|helper| (model, helper));
    modifiers::refresh(blocks, referee);
}

/// Whoever helped `model` goes the same way.
pub(super) fn move_the_helper(blocks: &Blocks, referee: &mut Referee, model: ModelId, route: &[Position]) {
    let Some((_, helper)) = state_mut(referee).objects.helped.take() else { return };
    modifiers::refresh(blocks, referee);
    let game = &referee.game;
    let has_moved = route.first().is_some_and(|&start| start != game.position(model));
    if !has_moved || referee.is_over() || !(game.steady() - game.engaged - game.actions.done).contains(helper) {
        return;
    }
    let cost = Inches(route.windows(2).map(|step| step[0].at.distance(step[1].at)).sum());
    let walk = movement::allowance(game, helper, Pace::Walk).unwrap_or_default();
    let run = movement::allowance(game, helper, Pace::Run)
        .filter(|_| !cost.is_within(walk) || game.actions.may_not_hide.contains(model));
    let (mover, allowed, mut path) = (game.mover(helper), run.unwrap_or(walk), Path::new());
    if mover.head_for(game.position(model), allowed, &mut path) {
        let (cost, kind) = (mover.measure(&path).unwrap_or(allowed), run.map_or(MoveKind::Walk, |_| MoveKind::Run));
        referee.game.actions.may_not_hide |= helper;
        movement::relocate(referee, helper, kind, &path, [cost, allowed], Some("helping to carry it"));
    }
    referee.game.actions.done |= helper;
    referee.game.actions.may_not_shoot |= helper;
}
