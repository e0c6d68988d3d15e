//! Two warriors fight to the finish, by the combat code of the game itself.

use watchsim_tabletop::{BySide, Dice, ModelId, ModelSet, Roll, Side, Stream, StreamId};

use crate::{Arena, Body, DiceFor, Fighter, HouseRules, Mark, Stat, Trait, Traits, Warrior, best_grip, fight_combat};

/// After so many rounds a duel is a draw, as it must be between two who cannot hurt each other.
const MOST_DUEL_ROUNDS: u16 = 400;

/// A duel in which the attacker has charged. The turns alternate from his, and nobody is near to lend Leadership.
#[derive(Clone, Debug)]
pub struct Duel<'w> {
    warriors: BySide<&'w Warrior>,
    /// What each fights with: his best against the other.
    pub grips: BySide<u8>,
    rules: &'w HouseRules,
}

/// The sum of some duels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DuelTally {
    pub fights: u64,
    pub wins: BySide<u64>,
    pub rounds: u64,
}

impl DuelTally {
    #[must_use]
    pub fn plus(self, more: Self) -> Self {
        let wins = BySide::from_fn(|side| self.wins[side] + more.wins[side]);
        Self { fights: self.fights + more.fights, wins, rounds: self.rounds + more.rounds }
    }
}

impl<'w> Duel<'w> {
    pub fn new(charger: &'w Warrior, charged: &'w Warrior, rules: &'w HouseRules) -> Self {
        let first = Fighter::fresh(charger).marked(Mark::Charged);
        let second = Fighter::fresh(charged).marked(Mark::WasCharged);
        let own = best_grip(&first, &second, rules);
        let grips = BySide([own, best_grip(&second, &first.gripping(own), rules)]);
        Self { warriors: BySide([charger, charged]), grips, rules }
    }

    /// Fights the duels with these numbers. Each depends only on the seed and its number.
    pub fn fight(&self, seed: u64, numbers: std::ops::Range<u64>) -> DuelTally {
        let mut tally = DuelTally::default();
        for number in numbers {
            let (winner, rounds) = self.fight_one(Dice::for_game(seed, number));
            tally.fights += 1;
            tally.rounds += u64::from(rounds);
            if let Some(winner) = winner {
                tally.wins[winner] += 1;
            }
        }
        tally
    }

    fn fight_one(&self, dice: Dice) -> (Option<Side>, u16) {
        let mut nerves = dice.stream(StreamId { purpose: 1, ..StreamId::default() });
        let bodies = BySide::from_fn(|side| {
            let mut body = Body::enter_battle(self.warriors[side], &mut nerves);
            body.engage(self.grips[side]);
            body.set(if side == Side::Attacker { Mark::Charged } else { Mark::WasCharged }, true);
            body
        });
        let mut ring = Ring { duel: self, bodies, relic_used: BySide([false; 2]), dice, draws: 0 };
        ring.face_the_charge(&mut nerves);
        let both = ModelSet::from(model(Side::Attacker)) | model(Side::Defender);
        let mut active = Side::Attacker;
        for round in 1..=MOST_DUEL_ROUNDS {
            fight_combat(&mut ring, both);
            match ring.bodies.0.map(|body| body.is_out()) {
                [false, false] => {}
                [true, true] => return (None, round),
                [_, won] => return (Some(if won { Side::Attacker } else { Side::Defender }), round),
            }
            active = !active;
            ring.bodies[active].recover();
            if self.warriors[active].traits.has_any(Traits::of(&[Trait::Stupidity, Trait::Drunken])) {
                ring.test_wits(active, &mut nerves);
            }
        }
        (None, MOST_DUEL_ROUNDS)
    }
}

#[inline]
fn model(side: Side) -> ModelId {
    ModelId::new(side, 0)
}

struct Ring<'d, 'w> {
    duel: &'d Duel<'w>,
    bodies: BySide<Body>,
    relic_used: BySide<bool>,
    dice: Dice,
    draws: u16,
}

impl Ring<'_, '_> {
    fn passes_leadership(&mut self, side: Side, dice: &mut Stream) -> bool {
        let warrior = self.duel.warriors[side];
        warrior.traits.has_any(Traits::of(&[Trait::PassesLeadership, Trait::ImmuneToPsychology]))
            || warrior.is(Trait::Relic) && !std::mem::replace(&mut self.relic_used[side], true)
            || dice.two_d6() <= warrior.stat(Stat::Ld, &self.bodies[side])
    }

    /// Fear: one who is charged by what he fears must pass a test, or hit only on sixes that round.
    #[inline]
    fn face_the_charge(&mut self, dice: &mut Stream) {
        let ([charger, charged], [chargers_body, body]) = (self.duel.warriors.0, &self.bodies.0);
        if charged.fears(body, charger, chargers_body) {
            let tries = 1 + u8::from(charged.is(Trait::RerollsFear));
            let failed = (0..tries).all(|_| !self.passes_leadership(Side::Defender, dice));
            self.bodies[Side::Defender].set(Mark::FailedFear, failed);
        }
    }

    /// Stupidity, and a Centigor's drink, at the start of his own turn.
    #[cold]
    fn test_wits(&mut self, side: Side, dice: &mut Stream) {
        let warrior = self.duel.warriors[side];
        let drink = warrior.is(Trait::Drunken).then(|| dice.d6().face());
        if drink.is_some() && !warrior.is(Trait::Frenzy) {
            self.bodies[side].set(Mark::Frenzied, drink == Some(6));
        }
        let must_test = (warrior.is(Trait::Stupidity) || drink == Some(1)) && !self.bodies[side].is(Mark::Frenzied);
        let stupid = must_test && !self.passes_leadership(side, dice);
        self.bodies[side].set(Mark::Stupid, stupid);
    }
}

impl<'w> Arena<'w> for Ring<'_, 'w> {
    type Dice = Stream;

    #[inline]
    fn rules(&self) -> &'w HouseRules {
        self.duel.rules
    }

    #[inline]
    fn warrior(&self, model: ModelId) -> &'w Warrior {
        self.duel.warriors[model.side()]
    }

    #[inline]
    fn body(&self, model: ModelId) -> &Body {
        &self.bodies[model.side()]
    }

    #[inline]
    fn body_mut(&mut self, model: ModelId) -> &mut Body {
        &mut self.bodies[model.side()]
    }

    #[inline]
    fn opponents(&self, of: ModelId) -> ModelSet {
        ModelSet::from_slots(!of.side(), u64::from(!self.bodies[!of.side()].is_out()))
    }

    #[inline]
    fn dice(&mut self, _: ModelId, _: DiceFor) -> Stream {
        self.draws += 1;
        self.dice.stream(StreamId { draw: self.draws, ..StreamId::default() })
    }

    fn choose_target(&mut self, of: ModelId, _: ModelSet, _: u8, _: u8) -> ModelId {
        model(!of.side())
    }
}
