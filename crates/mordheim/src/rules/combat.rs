//! The Combat phase, and what the table makes of the blows and wounds that the warriors' rules deal.

use watchsim_tabletop::{Kind, ModelId, ModelSet, Roll, Stream};
use watchsim_warriors::{
    Arena, AttackStep, Body, CombatEvent, DiceFor, Harm, Hit, HouseRules, Mark, State, Trait, Warrior, fight_phase,
};

use crate::rules::charge::TOUCHING;
use crate::rules::{falling, hiding, leadership};
use crate::{Event, Illegal};
use crate::{Moment, Purpose, Referee};

pub(crate) fn play_phase(referee: &mut Referee) {
    let game = &referee.game;
    // A combat is fought only in the turns of those who are in it.
    let fighting = if game.pairing.neutrals.any() {
        game.engaged & (game.acting() | game.actions.also_fighting)
    } else {
        game.engaged
    };
    for model in game.engaged {
        if referee.game.warrior(model).is(Trait::PitFighter) {
            let enclosure = referee.game.layout.enclosure(referee.game.position(model));
            let is_indoors = enclosure.is_some_and(|id| referee.game.layout.piece(id).kind != Kind::Wood);
            referee.game.models[model].body.set(Mark::Indoors, is_indoors);
        }
    }
    let (before, turn) = (referee.game.out_of_action, referee.game.turn);
    if referee.game.engaged.any() {
        referee.casualties.first_melee.get_or_insert(turn);
    }
    fight_phase(referee, fighting);
    referee.casualties.struck |= referee.game.out_of_action - before;
    leadership::test_the_outnumbered(referee);
    for model in referee.game.on_table() {
        referee.game.models[model].body.end_turn();
    }
}

impl<'s> Arena<'s> for Referee<'s, '_> {
    type Dice = Stream;

    #[inline]
    fn rules(&self) -> &'s HouseRules {
        &self.game.scenario.house_rules
    }

    #[inline]
    fn warrior(&self, model: ModelId) -> &'s Warrior {
        self.game.warrior(model)
    }

    #[inline]
    fn body(&self, model: ModelId) -> &Body {
        self.game.body(model)
    }

    #[inline]
    fn body_mut(&mut self, model: ModelId) -> &mut Body {
        &mut self.game.models[model].body
    }

    #[inline]
    fn opponents(&self, model: ModelId) -> ModelSet {
        self.game.foes(model)
    }

    #[inline]
    fn dice(&mut self, model: ModelId, purpose: DiceFor) -> Stream {
        let purpose = match purpose {
            DiceFor::StrikeOrder => Purpose::STRIKE_ORDER,
            DiceFor::Blows => Purpose::BLOWS,
            DiceFor::Shot => Purpose::SHOT,
        };
        self.dice.for_model(model, purpose)
    }

    fn choose_target(&mut self, model: ModelId, legal: ModelSet, number: u8) -> ModelId {
        match self.ask(model, |player, game| player.strike_at(game, model, legal, number)) {
            Some(choice) if legal.contains(choice) => return choice,
            Some(_) => self.refuse(model.side(), Some(model), Illegal::Target),
            None => {}
        }
        let place = self.dice.for_model(model, Purpose::PLAYER_CHOICE).below(legal.len() as u32);
        legal.iter().nth(place as usize).expect("a choice is offered only among several targets")
    }

    fn touching(&self, model: ModelId) -> ModelSet {
        let game = &self.game;
        game.foes(model) | game.crowd.crowding(game.stand(model), TOUCHING, game.on_table() - model)
    }

    #[inline]
    fn after_hit(&mut self, target: ModelId, hit: &Hit, harm: Harm) {
        self.notify(Moment::Hit { model: target, by: hit.by, harm });
    }

    fn after_downed(&mut self, model: ModelId, state: State, by: Option<ModelId>) {
        self.notify(Moment::Incapacitated(model));
        let level = self.game.position(model).level;
        if state == State::OutOfAction {
            self.casualties.add(&self.game, model);
            self.game.take_off(model);
            self.game.out_of_action |= model;
            if let Some(by) = by.filter(|by| by.owner() != model.owner()) {
                self.game.models[model].felled_by = Some(by);
                self.game.models[by].kills = self.game.models[by].kills.saturating_add(1);
            }
        } else {
            self.game.note_state(model);
            if state == State::Stunned {
                hiding::reveal(self, model);
            }
            falling::test_at_edge(self, model, by);
        }
        self.race = None;
        self.notify(Moment::Felled { model, by, level });
    }

    #[inline]
    fn see(&mut self, event: CombatEvent) {
        self.tell(Event::Combat(event));
    }

    #[inline]
    fn note_luck(&mut self, step: AttackStep, target: ModelId, harm: impl FnOnce(&HouseRules) -> f32) {
        self.note_harm(step, target, harm(self.rules()));
    }
}
