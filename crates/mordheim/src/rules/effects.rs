//! The state and events of warriors' special abilities, and when they act: tests after Recovery, compulsory moves after
//! the charges, and what wears off at the end of a turn.

use arrayvec::ArrayVec;
use watchsim_settings::choice;
use watchsim_tabletop::{ByModel, D6, ModelId, ModelSet, Position, Roll};
use watchsim_warriors::{Mark, Marks, Trait, Traits};

use crate::rules::{animosity, beasts, skills, stupidity};
use crate::{Purpose, Referee, Status};

choice! {
    /// What an ability or a spell does to a model.
    pub enum Effect {
        MissesTheBattle = "misses_the_battle",
        Squabbles = "squabbles",
        TurnsOnAFriend = "turns_on_a_friend",
        RushesTheEnemy = "rushes_the_enemy",
        Shambles = "shambles",
        StandsIdle = "stands_idle",
        FightingDrunk = "fighting_drunk",
        RunsWild = "runs_wild",
        RollsItsMove = "rolls_its_move",
        TripsOnTheChain = "trips_on_the_chain",
        Crashes = "crashes",
        CutsFree = "cuts_free",
        Taunts = "taunts",
        Leaps = "leaps",
        BlackHunger = "black_hunger",
        SetsATrap = "sets_a_trap",
        SpringsATrap = "springs_a_trap",
        EscapesATrap = "escapes_a_trap",
        ResistsTheSpell = "resists_the_spell",
        Dispels = "dispels",
        MissedByTheSpell = "missed_by_the_spell",
        Enchanted = "enchanted",
        Healed = "healed",
        HungerEnds = "hunger_ends",
        Favoured = "favoured",
        StruckDown = "struck_down",
        SoundsAHorn = "sounds_a_horn",
    }
}

/// A rule that a player may use or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OptionalAbility {
    BlackHunger,
    /// Spend the turn setting a trap.
    Trap,
    /// Taunt this enemy, and do not shoot.
    Taunt(ModelId),
    /// Take over what this friend carries.
    TakeOver(ModelId),
}

/// With more on the table, no more can be set.
const MOST_TRAPS: usize = 12;

#[derive(Clone, Debug)]
pub(crate) struct AbilityState {
    /// Those who miss the battle.
    pub absent: ModelSet,
    pub wild: ModelSet,
    pub horns_spent: ModelSet,
    /// Those whose ball and chain is swinging.
    pub whirling: ModelSet,
    /// Those who are frenzied, or in the Black Hunger, for this turn only.
    pub drunk: ModelSet,
    pub hungry: ModelSet,
    /// Those whom drink has made proof against Fear and being All Alone, for this turn only.
    pub steadied_by_drink: ModelSet,
    /// The inches rolled for each model's move this turn: all of a Squig's, and extra for anyone else.
    pub rolled_inches: ByModel<u8>,
    /// Each taunted model, and whom it must go for.
    pub taunted: ArrayVec<(ModelId, ModelId), 8>,
    /// Each trap, and who set it.
    pub traps: ArrayVec<(Position, ModelId), MOST_TRAPS>,
}

impl Default for AbilityState {
    fn default() -> Self {
        Self {
            absent: ModelSet::EMPTY,
            wild: ModelSet::EMPTY,
            horns_spent: ModelSet::EMPTY,
            whirling: ModelSet::EMPTY,
            drunk: ModelSet::EMPTY,
            hungry: ModelSet::EMPTY,
            steadied_by_drink: ModelSet::EMPTY,
            rolled_inches: ByModel::filled(0),
            taunted: ArrayVec::new(),
            traps: ArrayVec::new(),
        }
    }
}

pub(crate) fn effect_die(referee: &mut Referee, model: ModelId) -> D6 {
    referee.dice.for_model(model, Purpose::ABILITY).d6()
}

/// The book does not order these tests. We take them after Recovery, and spare those who are down or fleeing.
#[inline]
pub(crate) fn test_for_compulsions(referee: &mut Referee) {
    const COMPULSIONS: Traits =
        Traits::of(&[Trait::Stupidity, Trait::RunsWild, Trait::Animosity, Trait::Drunken, Trait::Whirling]);
    const HINDRANCES: Marks = Marks::of(&[Mark::Entangled, Mark::Enthralled]);
    let game = &referee.game;
    for model in (game.pairing.specialists.may_be_compelled & game.on_table()).of(game.active) {
        if referee.game.warrior(model).traits.intersects(COMPULSIONS)
            || referee.game.body(model).marks.intersects(HINDRANCES)
        {
            test_for_compulsion(referee, model);
        }
    }
    if !referee.game.abilities.taunted.is_empty() {
        skills::react_to_taunts(referee);
    }
}

fn test_for_compulsion(referee: &mut Referee, model: ModelId) {
    let (warrior, body) = (referee.game.warrior(model), &mut referee.game.models[model].body);
    let (is_netted, is_thrall) = (body.is(Mark::Entangled), body.is(Mark::Enthralled));
    body.set(Mark::Entangled, false);
    body.set(Mark::Stupid, is_thrall);
    if warrior.is(Trait::RunsWild) {
        beasts::look_for_minder(referee, model);
    }
    if is_netted {
        referee.game.forbid_orders(model);
        referee.report(model, Effect::CutsFree, None);
    }
    if !referee.game.steady().contains(model) {
        return;
    }
    if is_thrall && !is_netted {
        referee.game.forbid_orders(model);
        referee.game.actions.quarrelling |= model;
    } else if warrior.is(Trait::Whirling) {
        if !is_netted && !referee.game.has_status(model, Status::MayNotFight) {
            referee.game.forbid_orders(model);
            referee.game.actions.enraged |= model;
        }
    } else {
        stupidity::test_for_stupidity(referee, model);
        if warrior.is(Trait::Animosity) && !(referee.game.actions.done | referee.game.engaged).contains(model) {
            animosity::test_animosity(referee, model);
        }
    }
}

#[inline]
pub(crate) fn make_compulsory_moves(referee: &mut Referee) {
    let actions = referee.game.actions;
    for model in actions.shambling | actions.enraged | actions.quarrelling {
        if !referee.game.steady().contains(model) {
            continue;
        }
        if actions.quarrelling.contains(model) {
            animosity::pick_a_fight(referee, model);
        } else if actions.shambling.contains(model) {
            stupidity::shamble(referee, model);
        } else if referee.game.warrior(model).is(Trait::Whirling) {
            beasts::whirl(referee, model);
        } else if referee.game.abilities.wild.contains(model) {
            beasts::run_wild(referee, model);
        } else {
            animosity::rush_the_enemy(referee, model);
        }
    }
}

/// The end of a turn.
#[inline]
pub(crate) fn end_turn(referee: &mut Referee) {
    for model in std::mem::take(&mut referee.game.abilities.drunk) {
        referee.game.models[model].body.set(Mark::Frenzied, false);
    }
    for model in std::mem::take(&mut referee.game.abilities.steadied_by_drink) {
        referee.game.models[model].body.set(Mark::Steadfast, false);
    }
    for model in std::mem::take(&mut referee.game.abilities.hungry) {
        skills::end_black_hunger(referee, model);
    }
    let (side, abilities) = (referee.game.active, &mut referee.game.abilities);
    for model in referee.game.pairing.specialists.with_unusual_speed {
        abilities.rolled_inches[model] = 0;
    }
    if !abilities.taunted.is_empty() {
        abilities.taunted.retain(|(model, _)| model.side() != side);
    }
}
