//! Leadership and characteristic tests: leaders, Fear and All Alone (rulebook, "Leadership and Psychology").

use watchsim_tabletop::{Inches, ModelId, ModelSet, Roll, Side, surprise, two_d6_at_most};
use watchsim_warriors::{Mark, Stat, Trait, Traits, free_hit};

use crate::rules::readings::AllAloneTurns;
use crate::rules::{beasts, fleeing};
use crate::special_rule::dispatch;
use crate::{Effect, Event, Game, Test};
use crate::{Purpose, RangeOf, Referee, Status};

/// A friend this near spares a model the All Alone test.
pub(crate) const ALL_ALONE_RANGE: Inches = Inches(6.0);

/// What `model` tests on.
pub fn value(game: &Game, model: ModelId) -> u8 {
    best_at_hand(game, model) + model.owner().map_or(0, |side| horn_bonus(game, side))
}

/// War horn (Annual 2002): +1 Leadership for the warband, in the turn in which it is sounded.
pub(crate) fn horn_bonus(game: &Game, side: Side) -> u8 {
    (game.actions.horn_sounded && side == game.active).into()
}

/// It is sounded once a battle, at the start of a turn. Whoever is standing with one does so before a Rout test.
pub(crate) fn sound_horn(referee: &mut Referee) {
    let game = &mut referee.game;
    let able = game.steady().of(game.active) - game.abilities.horns_spent;
    if let Some(bearer) = able.iter().find(|&model| game.warrior(model).is(Trait::WarHorn)) {
        game.abilities.horns_spent |= bearer;
        game.actions.horn_sounded = true;
        referee.report(bearer, Effect::SoundsAHorn, None);
    }
}

/// The model's own Leadership, or its leader's if he is near and on his feet.
fn best_at_hand(game: &Game, model: ModelId) -> u8 {
    if game.warrior(model).is(Trait::Trained) {
        return beasts::minders_near(game, model)
            .iter()
            .chain([model])
            .map(|lender| game.stat(lender, Stat::Ld))
            .fold(0, u8::max);
    }
    let (friends, leader) = (game.steady().beside(model), model.owner().and_then(|side| game.pairing.leader(side)));
    let leaders = game.with_status(Status::LendsLeadership, friends) | friends & ModelSet::from_iter(leader);
    let range = |leader| dispatch::range(game, leader, RangeOf::Leadership, game.warrior(leader).leader_range());
    let near = leaders.iter().filter(|&leader| game.gap(model, leader).is_within(range(leader)));
    near.chain([model]).map(|lender| game.stat(lender, Stat::Ld)).fold(0, u8::max)
}

#[inline]
pub fn fears(game: &Game, model: ModelId, enemy: ModelId) -> bool {
    game.warrior(model).fears(game.body(model), game.warrior(enemy), game.body(enemy))
}

/// Whether `model` has no steady friend near.
#[inline]
fn is_friendless(game: &Game, model: ModelId) -> bool {
    game.crowd.within(game.stand(model), ALL_ALONE_RANGE, game.steady().beside(model) - model).is_empty()
}

/// Whether `model` is one who takes All Alone tests.
pub(crate) fn minds_being_alone(game: &Game, model: ModelId) -> bool {
    const NEVER: Traits = Traits::of(&[Trait::ImmuneToPsychology, Trait::NeverAllAlone]);
    let body = game.body(model);
    !game.warrior(model).traits.intersects(NEVER) && !body.is(Mark::Frenzied) && !body.is(Mark::Steadfast)
}

/// We count only standing enemies, and test only a standing model.
fn is_all_alone(game: &Game, model: ModelId) -> bool {
    (game.foes(model) & game.standing).len() >= 2
        && game.standing.contains(model)
        && minds_being_alone(game, model)
        && is_friendless(game, model)
}

pub(crate) fn passes_leadership(referee: &mut Referee, model: ModelId, test: Test) -> bool {
    let value = self::value(&referee.game, model);
    let is_sure = referee.game.warrior(model).is(Trait::PassesLeadership) || spend_relic(referee, model);
    (0..=u8::from(referee.game.body(model).is(Mark::Fortunate))).any(|_| {
        let roll = (!is_sure).then(|| referee.dice.for_model(model, Purpose::LEADERSHIP).two_d6());
        let passed = roll.is_none_or(|roll| roll <= value);
        referee.note_test(model, roll.map_or(0.0, |_| surprise(passed, two_d6_at_most(value.into()))));
        referee.tell(Event::Test { model, test, value, roll, passed });
        passed
    })
}

/// Holy relic: its bearer's first Leadership test of the game passes.
pub(crate) fn spend_relic(referee: &mut Referee, model: ModelId) -> bool {
    let has_one = referee.game.warrior(model).is(Trait::Relic) && !referee.game.relics_spent.contains(model);
    referee.game.relics_spent |= model;
    has_one
}

/// A D6 no higher than `value`; a 6 always fails. No die is re-rolled twice.
pub(crate) fn passes_test(referee: &mut Referee, model: ModelId, test: Test, value: u8, may_reroll: bool) -> bool {
    let may_reroll = may_reroll
        || referee.game.warrior(model).is(Trait::BlessedSight)
        || referee.game.body(model).is(Mark::Fortunate);
    let mut dice = referee.dice.for_model(model, Purpose::CHARACTERISTIC);
    (0..=u8::from(may_reroll)).any(|_| {
        let roll = dice.d6().face();
        let passed = roll <= value.min(5);
        referee.note_test(model, surprise(passed, f32::from(value.min(5)) / 6.0));
        referee.tell(Event::Test { model, test, value, roll: Some(roll), passed });
        passed
    })
}

pub(crate) fn passes_initiative(referee: &mut Referee, model: ModelId, test: Test) -> bool {
    passes_test(referee, model, test, referee.game.stat(model, Stat::I), false)
}

/// True also if `model` does not fear `enemy`.
pub(crate) fn masters_fear(referee: &mut Referee, model: ModelId, enemy: ModelId) -> bool {
    !fears(&referee.game, model, enemy)
        || passes_leadership(referee, model, Test::Fear)
        || referee.game.warrior(model).is(Trait::RerollsFear) && passes_leadership(referee, model, Test::Fear)
}

/// Fear, on being charged: a failure leaves him hitting only on sixes this round.
pub(crate) fn face_charge(referee: &mut Referee, model: ModelId, charger: ModelId) {
    let may_test = referee.game.standing.contains(model) && !referee.game.body(model).is(Mark::FailedFear);
    if may_test && !masters_fear(referee, model, charger) {
        referee.game.models[model].body.set(Mark::FailedFear, true);
    }
}

pub(crate) fn test_the_outnumbered(referee: &mut Referee) {
    let testing: ModelSet = match referee.game.scenario.readings.all_alone {
        AllAloneTurns::Own => referee.game.engaged & referee.game.acting(),
        AllAloneTurns::Both => referee.game.engaged,
    };
    for model in testing {
        if is_all_alone(&referee.game, model) && !passes_leadership(referee, model, Test::AllAlone) {
            let foes = referee.game.foes(model) & referee.game.standing;
            foes.iter().for_each(|foe| free_hit(referee, foe, model));
            fleeing::break_from(referee, model, foes);
        }
    }
}
