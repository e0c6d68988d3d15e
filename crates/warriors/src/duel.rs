//! Two warriors fight to the finish, by the combat code of the game itself.

use watchsim_tabletop::{BySide, Dice, ModelId, ModelSet, Roll, Side, StreamId};

use crate::round_cache::{RoundCache, Tape};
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

    /// Fights the duels with these numbers. Each depends only on the seed and its number. Long ranges are the quickest,
    /// as rounds are remembered within one.
    pub fn fight(&self, seed: u64, numbers: std::ops::Range<u64>) -> DuelTally {
        let (mut tally, mut round_cache) = (DuelTally::default(), RoundCache::new());
        let bodies = BySide::from_fn(|side| Body::fresh(self.warriors[side]));
        let start = round_cache.meet(Bout { bodies, relic_used: BySide([false; 2]), active: None });
        for number in numbers {
            let (mut bout, mut dice) = (start, Dice::for_game(seed, number).stream(StreamId::default()));
            for _ in 0..MOST_DUEL_ROUNDS {
                round_cache.step(&mut bout, &mut dice, |bout, dice| Ring { duel: self, bout, dice }.fight_round());
                tally.rounds += 1;
                if bout.state.bodies.0.iter().any(Body::is_out) {
                    break;
                }
            }
            tally.fights += 1;
            for side in Side::BOTH {
                tally.wins[side] += u64::from(bout.state.bodies[!side].is_out() && !bout.state.bodies[side].is_out());
            }
        }
        tally
    }
}

#[inline]
fn model(side: Side) -> ModelId {
    ModelId::new(side, 0)
}

/// All that one round hands on to the next.
#[derive(Clone, Copy, PartialEq)]
struct Bout {
    bodies: BySide<Body>,
    relic_used: BySide<bool>,
    /// Whose turn the last round was in; `None` before the charge.
    active: Option<Side>,
}

struct Ring<'d, 'w> {
    duel: &'d Duel<'w>,
    bout: Bout,
    dice: Tape<'d>,
}

impl Ring<'_, '_> {
    fn fight_round(mut self) -> Bout {
        let (active, mut dice) = (self.bout.active.map_or(Side::Attacker, |last| !last), self.dice);
        if self.bout.active.replace(active).is_none() {
            self.bout.bodies = BySide::from_fn(|side| {
                let mut body = Body::enter_battle(self.duel.warriors[side], &mut dice);
                body.engage(self.duel.grips[side]);
                body.set(if side == Side::Attacker { Mark::Charged } else { Mark::WasCharged }, true);
                body
            });
            self.face_the_charge(&mut dice);
            if self.duel.warriors[active].is(Trait::Drunken) {
                self.drink(active, &mut dice);
            }
        } else {
            self.bout.bodies[active].recover();
            if self.duel.warriors[active].traits.intersects(Traits::of(&[Trait::Stupidity, Trait::Drunken])) {
                self.test_wits(active, &mut dice);
            }
        }
        fight_combat(&mut self, ModelSet::from(model(Side::Attacker)) | model(Side::Defender));
        if self.duel.warriors[active].is(Trait::Drunken) && !self.duel.warriors[active].is(Trait::Frenzy) {
            self.bout.bodies[active].set(Mark::Frenzied, false);
        }
        self.bout
    }

    fn passes_leadership(&mut self, side: Side, dice: &mut Tape) -> bool {
        let warrior = self.duel.warriors[side];
        warrior.traits.intersects(Traits::of(&[Trait::PassesLeadership, Trait::ImmuneToPsychology]))
            || warrior.is(Trait::Relic) && !std::mem::replace(&mut self.bout.relic_used[side], true)
            || dice.two_d6() <= warrior.stat(Stat::Ld, &self.bout.bodies[side])
    }

    /// Fear: one who is charged by what he fears must pass a test, or hit only on sixes that round.
    #[inline]
    fn face_the_charge(&mut self, dice: &mut Tape) {
        let ([charger, charged], [chargers_body, body]) = (self.duel.warriors.0, &self.bout.bodies.0);
        if charged.fears(body, charger, chargers_body) {
            let tries = 1 + u8::from(charged.is(Trait::RerollsFear));
            let failed = (0..tries).all(|_| !self.passes_leadership(Side::Defender, dice));
            self.bout.bodies[Side::Defender].set(Mark::FailedFear, failed);
        }
    }

    /// Drunken: the die of his own turn, on a 6 of which he is frenzied until that turn ends.
    #[cold]
    fn drink(&mut self, side: Side, dice: &mut Tape) -> u8 {
        let face = dice.d6().face();
        if face == 6 {
            self.bout.bodies[side].set(Mark::Frenzied, true);
        }
        face
    }

    /// Stupidity, and a Centigor's drink, at the start of his own turn.
    #[cold]
    fn test_wits(&mut self, side: Side, dice: &mut Tape) {
        let warrior = self.duel.warriors[side];
        let drink =
            (warrior.is(Trait::Drunken) && self.bout.bodies[side].is_standing()).then(|| self.drink(side, dice));
        let must_test =
            (warrior.is(Trait::Stupidity) || drink == Some(1)) && !self.bout.bodies[side].is(Mark::Frenzied);
        let stupid = must_test && !self.passes_leadership(side, dice);
        self.bout.bodies[side].set(Mark::Stupid, stupid);
    }
}

impl<'d, 'w> Arena<'w> for Ring<'d, 'w> {
    type Dice = Tape<'d>;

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
        &self.bout.bodies[model.side()]
    }

    #[inline]
    fn body_mut(&mut self, model: ModelId) -> &mut Body {
        &mut self.bout.bodies[model.side()]
    }

    #[inline]
    fn opponents(&self, of: ModelId) -> ModelSet {
        ModelSet::from_slots(!of.side(), u64::from(!self.bout.bodies[!of.side()].is_out()))
    }

    #[inline]
    fn dice(&mut self, _: ModelId, _: DiceFor) -> Tape<'d> {
        self.dice
    }

    fn choose_target(&mut self, of: ModelId, _: ModelSet, _: u8) -> ModelId {
        model(!of.side())
    }
}
