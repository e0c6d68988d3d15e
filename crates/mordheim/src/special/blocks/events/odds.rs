//! What a player can foresee of the events: how likely each is, whom it harms and where, and what it is worth.

use watchsim_tabletop::{Base, ModelSet, Side};

use super::effects::{Effect, Fate, Movement};
use super::knobs::{Once, Trial};
use super::{ScenarioEvent, Trigger};
use crate::special::blocks::condition::{TurnOf, chance_of};
use crate::special::blocks::models::{Arrival, Who};
use crate::special::blocks::{Blocks, objects, state, victory};
use crate::{Game, GoalKind, Goals, Hazard, Region, Sniper, Worth};

/// Rough harms, as shares of being put out of action: for each pip of a hit's Strength, for a lost turn, for
/// fleeing, and for rousing a neutral.
const PER_STRENGTH: f32 = 0.075;
const LOST_TURN: f32 = 0.08;
const FLEEING: f32 = 0.4;
const ROUSING: f32 = 0.02;

/// About how often a test is failed.
const FAILS: f32 = 0.5;
const FAILS_LEADERSHIP: f32 = 0.35;

/// What a forced Rout test is worth, and a flag that a victory needs, as shares of a win.
const ROUT_TEST: f32 = 0.3;
const NEEDED_FLAG: f32 = 0.7;
/// What it is worth to bring a quarry onto the table, as a share of putting him out of action.
const FLUSHING_OUT: f32 = 0.5;

/// How many calls deep a player looks.
const FORESIGHT: usize = 3;

/// `order` has each event before those that it calls.
pub(super) fn work_out(events: &mut [ScenarioEvent], order: &[usize], turn_limit: u8) {
    for event in events.iter_mut() {
        let times = match event.trigger {
            Trigger::TurnStart(TurnOf::Either)
            | Trigger::MovementEnd(TurnOf::Either)
            | Trigger::TurnEnd(TurnOf::Either) => 2.0,
            Trigger::TurnStart(_) | Trigger::MovementEnd(_) | Trigger::TurnEnd(_) | Trigger::RoundEnd => 1.0,
            _ => 0.0,
        };
        event.chances = vec![times; usize::from(turn_limit) + 1];
    }
    for (&number, turn) in order.iter().flat_map(|number| (1..=turn_limit).map(move |turn| (number, turn))) {
        let event = &events[number];
        let chance = event.chances[usize::from(turn)] * event.condition.chance(turn);
        let onward = chance * event.share_who_fail();
        let mut calls: Vec<(usize, f32)> = event.then.iter().map(|&next| (next, onward)).collect();
        for table in event.table.iter().filter(|_| chance > 0.0) {
            let added = if table.adds_turn { i32::from(turn) } else { 0 };
            for (place, &(from, next)) in table.results.iter().enumerate() {
                let to = table.results.get(place + 1).map_or(i32::MAX, |next| next.0 - 1 - added);
                calls.extend(next.map(|next| (next, onward * chance_of(table.dice, from - added..=to))));
            }
        }
        events[number].chances[usize::from(turn)] = chance;
        calls.into_iter().for_each(|(next, chance)| events[next].chances[usize::from(turn)] += chance);
    }
}

impl ScenarioEvent {
    fn share_who_fail(&self) -> f32 {
        match self.test {
            None => 1.0,
            Some(Trial::Leadership | Trial::AllAlone) => FAILS_LEADERSHIP,
            Some(_) => FAILS,
        }
    }

    /// Whether it can still happen, as the flags and the models are.
    fn is_ahead(&self, game: &Game, number: usize) -> bool {
        self.condition.is_ahead(game) && !self.is_spent(game, number)
    }

    fn is_spent(&self, game: &Game, number: usize) -> bool {
        self.condition.is_past(game) || self.once == Once::Yes && state(game).events.records[number].times > 0
    }

    /// What it does to one model that it is about, with what follows for that model.
    fn harm(&self, blocks: &Blocks, depth: usize) -> f32 {
        let own = self.effects.iter().map(|effect| match effect {
            Effect::Hit(hits) => PER_STRENGTH * (hits.strength.map_or(0.0, |it| it.mean()) * hits.count.mean()) as f32,
            Effect::State(Fate::OutOfAction) | Effect::RemoveModels => 1.0,
            Effect::State(_) | Effect::Move(Movement::Wander, _) => LOST_TURN,
            Effect::Move(Movement::Flee, _) => FLEEING,
            Effect::Modify(change, _) if change.stops_a_model() => LOST_TURN,
            Effect::Modify(change, _) if change.is_a_hindrance() => LOST_TURN / 2.0,
            Effect::Arrive(Arrival { who: Who::Table(table), .. }) if blocks.models[*table].are_neutral() => ROUSING,
            _ => 0.0,
        });
        let rolled = self.table.as_ref().map_or(1, |table| table.results.len()) as f32;
        let later = self.calls().filter(|&next| {
            depth > 0 && blocks.events[next].each.party.is_none() && blocks.events[next].each.region.is_none()
        });
        let later = later.map(|next| {
            blocks.events[next].harm(blocks, depth - 1) / if self.then.contains(&next) { 1.0 } else { rolled }
        });
        (self.share_who_fail() * own.chain(later).sum::<f32>()).min(1.0)
    }

    /// What it is worth to `side` that it happens, when it is about a model of `theirs`.
    fn worth(&self, blocks: &Blocks, game: &Game, side: Side, theirs: Side, depth: usize) -> Option<Worth> {
        let own = self.effects.iter().filter_map(|effect| match *effect {
            Effect::End(end) => (end.winner(theirs) == Some(side)).then_some(Worth::Win(1.0)),
            Effect::Rout { side: routed, may_test } => {
                (routed.side(theirs) != side).then_some(Worth::Win(if may_test { ROUT_TEST } else { 1.0 }))
            }
            Effect::Arrive(Arrival { who: Who::Reserve(own), .. }) if own == side => {
                Some(game.in_reserve.of(side)).filter(|it| it.any()).map(Worth::Release)
            }
            Effect::Arrive(Arrival { who: Who::Table(table), .. }) => {
                let coming = game.pairing.extras[table] & game.absent();
                let help = Some(coming.of(side)).filter(|it| it.any()).map(Worth::Release);
                let quarry = worth_of_felling(blocks, game, side, coming & game.enemies_of(side), depth);
                Worth::best(help.into_iter().chain(quarry.map(|worth| worth.times(FLUSHING_OUT))))
            }
            Effect::Place { object, .. } => objects::worth_of_finding(blocks, game, object, side),
            Effect::Flag { bit, is_set } => {
                victory::turns_on_flag(blocks, game, side, bit, is_set).then_some(Worth::Win(NEEDED_FLAG))
            }
            Effect::Heal(_) if theirs == side => Some(Worth::Reward),
            Effect::Modify(ref change, _) if theirs == side && !change.is_a_hindrance() => Some(Worth::Reward),
            _ => None,
        });
        let rolled = self.table.as_ref().map_or(1, |table| table.results.len()) as f32;
        let later =
            self.calls().filter(|&next| depth > 0 && blocks.events[next].is_ahead(game, next)).filter_map(|next| {
                let worth = blocks.events[next].worth(blocks, game, side, theirs, depth - 1)?;
                Some(if self.then.contains(&next) { worth } else { worth.times(1.0 / rolled) })
            });
        Worth::best(own.chain(later))
    }
}

/// What it is worth to the side to put one of `quarries` out of action, by a victory condition or an event.
fn worth_of_felling(blocks: &Blocks, game: &Game, side: Side, quarries: ModelSet, depth: usize) -> Option<Worth> {
    let is_about_them = |&(number, event): &(usize, &ScenarioEvent)| {
        matches!(event.trigger, Trigger::Out)
            && event.who.is_particular()
            && (event.who.candidates(game.pairing, ModelSet::SIDES) & quarries).any()
            && event.is_ahead(game, number)
    };
    let events = blocks.events.iter().enumerate().filter(|_| depth > 0).filter(is_about_them);
    let follows = events.filter_map(|(_, event)| event.worth(blocks, game, side, !side, depth - 1));
    let counted = victory::stake_in_felling(blocks, game, side, quarries).map(Worth::Win);
    Worth::best(follows.filter(|worth| matches!(worth, Worth::Win(_))).chain(counted))
}

/// Whether each of the flags `bits` can still be set by some event or, without `is_set`, cleared.
pub(in crate::special::blocks) fn can_turn_flags(blocks: &Blocks, game: &Game, bits: u64, is_set: bool) -> bool {
    let events = blocks.events.iter().enumerate().filter(|&(number, it)| bits != 0 && !it.is_spent(game, number));
    let turned = events.flat_map(|(_, event)| &event.effects).map(|effect| match *effect {
        Effect::Flag { bit, is_set: sets } if sets == is_set => bit,
        _ => 0,
    });
    turned.fold(bits, |left, bit| left & !bit) == 0
}

/// What it is worth to the side that one of its own models sets off the events that have such a trigger.
pub(in crate::special::blocks) fn worth_of(
    blocks: &Blocks,
    game: &Game,
    side: Side,
    is_meant: impl Fn(&Trigger) -> bool,
) -> Option<Worth> {
    let events =
        blocks.events.iter().enumerate().filter(|&(number, it)| is_meant(&it.trigger) && it.is_ahead(game, number));
    let own = events.filter(|(_, it)| it.who.candidates(game.pairing, ModelSet::SIDES).of(side).any());
    Worth::best(own.filter_map(|(_, it)| it.worth(blocks, game, side, side, FORESIGHT)))
}

fn add_hazards(
    game: &Game,
    goals: &mut Goals,
    region: &Region,
    models: ModelSet,
    harm: f32,
    is_open: impl Fn(u8) -> bool,
) {
    // The ground outside several shapes is too intricate to tell a player of.
    if harm > 0.0 && !(region.outside && region.sites(game).count() > 1) {
        for site in region.sites(game).filter(|site| is_open(site.number)) {
            _ = goals.hazards.try_push(Hazard {
                zone: region.reach(site, Base::Small),
                outside: region.outside,
                models,
                harm,
            });
        }
    }
}

pub(in crate::special::blocks) fn goals(blocks: &Blocks, game: &Game, goals: &mut Goals) {
    for (number, event) in blocks.events.iter().enumerate().filter(|&(number, it)| it.is_ahead(game, number)) {
        let (ahead, record) = (&event.chances[usize::from(game.turn.0)..], &state(game).events.records[number]);
        let chance = ahead.iter().take(2).fold(0.0_f32, |most, &it| most.max(it)).min(2.0);
        let (about, causes) = [&event.each, &event.who].map(|it| it.candidates(game.pairing, ModelSet::SIDES)).into();
        if let Some(region) = event.each.region.as_ref().filter(|_| chance > 0.0) {
            // A model that only suffers in its own turns suffers once a round.
            let chance = if event.each.party == Some(crate::special::blocks::selector::Party::Active) {
                chance.min(1.0)
            } else {
                chance
            };
            add_hazards(game, goals, region, about, (chance * event.harm(blocks, FORESIGHT)).min(1.0), |_| true);
        }
        for effect in &event.effects {
            if let Effect::Shoot { by, from, count, .. } = effect
                && let Some(shooter) = game.pairing.extras[*by].first()
            {
                let shots = chance * count.mean() as f32 / from.sites(game).count().max(1) as f32;
                for site in from.sites(game).filter(|_| shots > 0.0) {
                    _ = goals.snipers.try_push(Sniper { shooter, zone: site.zone, shots, targets: about });
                }
            }
        }
        let is_open = |site: u8| !(event.once == Once::PerPiece && record.sites.contains(site));
        for side in Side::BOTH {
            let worth = |theirs| event.worth(blocks, game, side, theirs, FORESIGHT);
            match &event.trigger {
                Trigger::Enters(region) if causes.of(side).any() && !region.outside => {
                    for (site, worth) in region
                        .sites(game)
                        .filter(|site| is_open(site.number))
                        .filter_map(|site| Some((site, worth(side)?)))
                    {
                        let models = (event.who.select(game, ModelSet::SIDES).of(side) & game.on_table())
                            - record.models.filter(|_| event.once == Once::PerModel);
                        goals.add(side, GoalKind::Reach { place: region.place(game, site), models, needed: 1 }, worth);
                    }
                }
                Trigger::Out if event.who.is_particular() => {
                    let quarries = causes & game.enemies_of(side) & game.on_table();
                    let worth = worth(!side).filter(|worth| matches!(worth, Worth::Win(_)));
                    worth.into_iter().for_each(|worth| {
                        quarries.iter().take(4).for_each(|it| goals.add(side, GoalKind::Kill(it), worth))
                    });
                }
                _ => {}
            }
            let wins = |effect: &Effect| match *effect {
                Effect::End(end) => end.winner(side) == Some(side) && end.winner(!side) == Some(side),
                _ => false,
            };
            let mut so_far = 0.0;
            let due = ahead.iter().position(|chance| {
                so_far += chance;
                so_far >= 0.5
            });
            if let Some(rounds) = due.filter(|_| event.effects.iter().any(wins)) {
                goals.add(side, GoalKind::Outlast { rounds: rounds as u8 }, Worth::Win(1.0));
            }
        }
        if let Trigger::Enters(region) = &event.trigger {
            let harm = event.harm(blocks, FORESIGHT) * event.condition.chance(game.turn.0.max(1));
            add_hazards(game, goals, region, causes, harm, is_open);
        }
    }
}
