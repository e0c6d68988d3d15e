//! Work that a model does at a place or at another model: searching, looting, breaking a lock.

mod goals;
mod knobs;
mod telling;

use watchsim_tabletop::{Inches, ModelId, ModelSet, Rect, Roll, Side, Vec2, surprise};
use watchsim_warriors::Harm;

pub(super) use self::goals::goals;
pub use self::knobs::{ActionKnobs, Interruption, Once};
pub(super) use self::knobs::{check, declare, read};
pub use self::telling::{Interrupted, Tried, Worked};
pub(super) use self::telling::{describe, introduce, measures};
use super::condition::chance_of;
use super::events::{self, Cause, Trigger};
use super::selector::Selector;
use super::{Blocks, objects, state, state_mut};
use crate::region::{Site, Sites};
use crate::{Game, Illegal, Moment, Outcome, Phase, Purpose, Referee, Region, Registry, Scenario, Turn, Zone};

const LUCK: &str = "searches";

/// How far beyond a model's base another may be to work at it.
const ARMS_REACH: Inches = Inches(1.0);

#[derive(Debug)]
pub(super) struct Action {
    pub name: &'static str,
    pub is_preset: bool,
    pub knobs: ActionKnobs,
    /// Its zone. For work at models it only says how much of a base must be there.
    pub region: Region,
    pub at_model: Option<Selector>,
    pub who: Selector,
    pub finds: Option<usize>,
    pub dice: Purpose,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Progress {
    /// The sites that are done with.
    spent: Sites,
    workers: Vec<Worker>,
    /// Those who have tried in this turn.
    tried: ModelSet,
    /// One for each success.
    doers: Vec<ModelId>,
    first_turn: Option<Turn>,
}

#[derive(Clone, Copy, Debug)]
struct Worker {
    model: ModelId,
    site: u8,
    turns: u8,
}

pub(super) fn register(blocks: &Blocks, registry: &mut Registry) {
    registry.luck.extend(blocks.actions.iter().any(|it| it.knobs.roll.is_some()).then_some(LUCK));
}

impl Action {
    /// The places where it can still be done.
    fn open_sites<'a>(&'a self, game: &'a Game, progress: &'a Progress) -> impl Iterator<Item = Site> + 'a {
        let bodies = if self.knobs.corpse { game.out_of_action } else { game.on_table() };
        let models = self.at_model.as_ref().map_or(ModelSet::EMPTY, |it| it.select(game, ModelSet::SIDES) & bodies);
        let at_models = models.iter().map(|model| {
            let (rect, radius) = (Rect::around(game.position(model).at, Vec2::ZERO), game.base(model).radius());
            Site {
                zone: Zone::Around { rect, range: ARMS_REACH + Inches(radius) },
                piece: None,
                number: model.index() as u8,
            }
        });
        let is_over = self.knobs.once == Once::Yes && !progress.doers.is_empty();
        self.region.sites(game).chain(at_models).filter(move |site| !is_over && !progress.spent.contains(site.number))
    }

    /// The side's models who may do it, wherever they are.
    fn hands(&self, game: &Game, side: Side) -> ModelSet {
        self.who.select(game, ModelSet::SIDES).of(side) - game.pairing.summoned
    }

    /// Those of `among` who could work at the site now.
    fn able(&self, game: &Game, site: Site, side: Side, among: ModelSet) -> ModelSet {
        let is_itself = |model: ModelId| self.at_model.is_some() && model.index() == usize::from(site.number);
        let is_occupied = || self.region.at_site(game, site, game.enemies_of(side)).iter().any(|it| !is_itself(it));
        let able = self.region.at_site(game, site, among & self.hands(game, side) & game.steady());
        if able.any() && self.knobs.unoccupied && is_occupied() {
            ModelSet::EMPTY
        } else {
            able.filter(|it| !is_itself(it))
        }
    }
}

pub(super) fn doers<'g>(game: &'g Game, action: usize) -> &'g [ModelId] {
    &state(game).actions[action].doers
}

/// Who first did the action at that place in the scenario, and when.
pub fn first_done(outcome: &Outcome, action: usize) -> Option<(Turn, ModelId)> {
    let progress = &outcome.state::<Blocks>().actions[action];
    progress.first_turn.zip(progress.doers.first().copied())
}

pub(super) fn still_to_do(blocks: &Blocks, game: &Game, number: usize) -> usize {
    let (action, open) =
        (&blocks.actions[number], blocks.actions[number].open_sites(game, &state(game).actions[number]));
    if action.knobs.once == Once::Yes { open.count().min(1) } else { open.count() }
}

pub(super) fn most_times(blocks: &Blocks, game: &Game, action: usize) -> usize {
    doers(game, action).len() + still_to_do(blocks, game, action)
}

/// The most times that the side could do it in any game.
pub(super) fn most_for(blocks: &Blocks, scenario: &Scenario, action: usize, side: Side) -> usize {
    let action = &blocks.actions[action];
    let most = |selector: &Selector, side: Option<Side>| {
        let sets = scenario.pairings.iter().map(|pairing| selector.candidates(pairing, ModelSet::SIDES));
        sets.map(|set| side.map_or(set, |side| set.of(side)).len()).max().unwrap_or(0)
    };
    let sites = action.at_model.as_ref().map_or_else(|| action.region.most_sites(scenario), |it| most(it, None));
    match action.knobs.once {
        _ if sites == 0 || most(&action.who, Some(side)) == 0 => 0,
        Once::PerPiece => sites,
        Once::Yes => 1,
        Once::No => sites * usize::from(scenario.sequence.turn_limit),
    }
}

/// Those who are at work, and so do not shoot.
#[inline]
pub(super) fn workers(game: &Game) -> ModelSet {
    state(game).actions.iter().flat_map(|it| &it.workers).map(|worker| worker.model).collect()
}

pub(super) fn on(blocks: &Blocks, moment: Moment, referee: &mut Referee) {
    for (number, action) in blocks.actions.iter().enumerate() {
        let broken_by = action.knobs.broken_by;
        match moment {
            Moment::TurnStart => state_mut(referee).actions[number].tried = ModelSet::EMPTY,
            Moment::Moved { model, kind, .. }
                if action.knobs.turns == 0 && objects::is_in_control(&referee.game, model, kind) =>
            {
                try_on_arrival(blocks, referee, number, model);
            }
            Moment::AfterOrder { model } if action.knobs.turns == 0 => try_on_arrival(blocks, referee, number, model),
            Moment::PhaseEnd(Phase::Recovery) if action.knobs.turns > 0 => set_to_work(action, referee, number),
            Moment::TurnEnd => finish_the_turn(blocks, referee, number),
            Moment::Moved { model, .. } | Moment::Incapacitated(model) => {
                interrupt(action, referee, number, model.into())
            }
            Moment::PhaseStart(Phase::Combat) => interrupt(action, referee, number, referee.game.engaged),
            Moment::ShotAt(model) if broken_by == Interruption::Attack => {
                interrupt(action, referee, number, model.into())
            }
            Moment::Hit { model, harm, .. }
                if broken_by >= if harm == Harm::Wounded { Interruption::Wound } else { Interruption::Hit } =>
            {
                interrupt(action, referee, number, model.into());
            }
            _ => {}
        }
    }
}

fn interrupt(action: &Action, referee: &mut Referee, number: usize, models: ModelSet) {
    while let Some(place) = state(&referee.game).actions[number].workers.iter().position(|it| models.contains(it.model))
    {
        let Worker { model, turns, .. } = state_mut(referee).actions[number].workers.remove(place);
        if turns > 0 {
            referee.announce(Interrupted { action: action.name, model });
        }
    }
}

/// We have a warrior do it in the place that he stops in, and not in those that he runs through.
fn try_on_arrival(blocks: &Blocks, referee: &mut Referee, number: usize, model: ModelId) {
    let (action, game) = (&blocks.actions[number], &referee.game);
    let (Some(side), progress) = (model.owner(), &state(game).actions[number]) else { return };
    let untried = ModelSet::from(model) - progress.tried;
    let site = action.open_sites(game, progress).find(|&site| action.able(game, site, side, untried).any());
    if let Some(site) = site {
        state_mut(referee).actions[number].tried |= model;
        attempt(blocks, referee, number, site, model, 0);
    }
}

/// As a side's turn begins, its player picks a worker for each place where it has one.
fn set_to_work(action: &Action, referee: &mut Referee, number: usize) {
    let (game, side) = (&referee.game, referee.game.active);
    let before = state(game).actions[number].workers.clone();
    let mut busy =
        (workers(game) - before.iter().map(|it| it.model).collect::<ModelSet>()) | game.engaged | game.actions.stood_up;
    busy |= game.actions.done | game.with_status(crate::Status::MayNotMove, game.on_table().of(side));
    let mut chosen = ModelSet::EMPTY;
    for site in action.open_sites(game, &state(game).actions[number]).collect::<Vec<_>>() {
        let able = action.able(&referee.game, site, side, ModelSet::SIDES - busy - chosen);
        let choice = if able.any() { referee.players[side].choose_workers(&referee.game, able, 1) } else { able };
        if (choice - able).any() || choice.len() > 1 {
            referee.refuse(side, None, Illegal::NotOffered);
        } else if let Some(model) = choice.first() {
            chosen |= model;
            let workers = &mut state_mut(referee).actions[number].workers;
            if !workers.iter().any(|it| (it.model, it.site) == (model, site.number)) {
                workers.retain(|it| it.model != model);
                workers.push(Worker { model, site: site.number, turns: 0 });
            }
        }
    }
    interrupt(action, referee, number, ModelSet::SIDES.of(side) - chosen);
}

fn finish_the_turn(blocks: &Blocks, referee: &mut Referee, number: usize) {
    let (action, side) = (&blocks.actions[number], referee.game.active);
    let own: ModelSet = state(&referee.game).actions[number].workers.iter().map(|it| it.model).collect();
    for model in own.of(side) {
        let (game, progress) = (&referee.game, &state(&referee.game).actions[number]);
        let Some(place) = progress.workers.iter().position(|it| it.model == model) else { continue };
        let site = action.open_sites(game, progress).find(|site| site.number == progress.workers[place].site);
        let Some(site) = site.filter(|&site| action.able(game, site, side, model.into()).any()) else {
            interrupt(action, referee, number, model.into());
            continue;
        };
        let turns = progress.workers[place].turns.saturating_add(1);
        state_mut(referee).actions[number].workers[place].turns = turns;
        match turns.checked_sub(action.knobs.turns) {
            Some(failed_tries) => attempt(blocks, referee, number, site, model, failed_tries),
            None => referee.announce(Worked { action: action.name, model, turns }),
        }
    }
}

fn attempt(blocks: &Blocks, referee: &mut Referee, number: usize, site: Site, model: ModelId, failed_tries: u8) {
    let (action, game) = (&blocks.actions[number], &referee.game);
    let knobs = &action.knobs;
    let is_sure =
        knobs.one_try && knobs.last_is_sure && action.open_sites(game, &state(game).actions[number]).count() == 1;
    let needed =
        i32::from(knobs.at_least) - if knobs.one_try { 0 } else { i32::from(knobs.eases) * i32::from(failed_tries) };
    let dice = knobs.roll.filter(|_| !is_sure);
    let roll = dice.map(|dice| referee.dice.for_model(model, action.dice).throw(dice));
    let done = roll.is_none_or(|roll| roll >= needed);
    if let Some(dice) = dice {
        referee.note_rules_luck(LUCK, model.side(), surprise(done, chance_of(dice, needed..=i32::MAX)));
    }
    let (turn, progress) = (referee.game.turn, &mut state_mut(referee).actions[number]);
    if if done { knobs.once != Once::No } else { knobs.one_try } {
        progress.spent.insert(site.number);
    }
    if done || knobs.one_try {
        progress.workers.retain(|worker| worker.site != site.number && !(done && knobs.once == Once::Yes));
    }
    if done {
        progress.doers.push(model);
        progress.first_turn.get_or_insert(turn);
    }
    let token = action.finds.filter(|_| done).and_then(|object| objects::first_hidden(&referee.game, object));
    referee.announce(Tried {
        action: action.name,
        is_search: action.is_preset,
        model,
        piece: site.piece,
        roll,
        done,
        token,
    });
    if done {
        action.finds.into_iter().for_each(|object| objects::turn_up(blocks, referee, object, model));
        let cause = Cause { models: Some(model.into()), site: Some(site) };
        events::set_off(blocks, referee, cause, |trigger| matches!(*trigger, Trigger::Action(it) if it == number));
    }
}
