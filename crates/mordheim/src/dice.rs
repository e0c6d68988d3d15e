//! Hands out a game's dice, a fresh stream for each use.

use watchsim_tabletop::{ByModel, BySide, Dice, ModelId, ModelSet, Side, Stream, StreamId};

use crate::released::PURPOSES;

/// What dice are wanted for. Each purpose has its own streams, so one more roll for one shifts no other's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Purpose(u16);

impl Purpose {
    pub(crate) const LAYOUT: Self = Self::named("layout");
    pub(crate) const ROLES: Self = Self::named("roles");
    pub(crate) const EDGES: Self = Self::named("edges");
    pub(crate) const DEPLOYMENT_ORDER: Self = Self::named("deployment order");
    pub(crate) const FIRST_TURN: Self = Self::named("first turn");
    /// A player's own random choices.
    pub(crate) const PLAYER_CHOICE: Self = Self::named("player choice");
    pub(crate) const MUSTER: Self = Self::named("muster");
    pub(crate) const ROUT: Self = Self::named("rout");
    pub(crate) const LEADERSHIP: Self = Self::named("leadership");
    pub(crate) const CHARACTERISTIC: Self = Self::named("characteristic");
    pub(crate) const DISTANCE: Self = Self::named("distance");
    /// Falls, traps, currents and other harm that no enemy deals.
    pub(crate) const HAZARD: Self = Self::named("hazard");
    pub(crate) const STRIKE_ORDER: Self = Self::named("strike order");
    pub(crate) const BLOWS: Self = Self::named("blows");
    pub(crate) const SHOT: Self = Self::named("shot");
    pub(crate) const SURVIVAL: Self = Self::named("survival");
    /// Which spells a caster knows.
    pub(crate) const LORE: Self = Self::named("lore");
    pub(crate) const CASTING: Self = Self::named("casting");
    /// What a spell does, and how long it lasts.
    pub(crate) const SPELL: Self = Self::named("spell");
    pub(crate) const ABILITY: Self = Self::named("ability");
    /// Which pieces a zone is made of.
    pub(crate) const ZONES: Self = Self::named("zones");
    /// Whether and where models come onto the table.
    pub(crate) const ARRIVAL: Self = Self::named("arrival");

    /// A special rule uses its own name. Two names that hash alike still get independent dice.
    pub const fn named(name: &str) -> Self {
        let (hash, mut number) = (fnv1a(name), 0);
        while number < PURPOSES.len() {
            if fnv1a(PURPOSES[number]) == hash {
                return Self(number as u16);
            }
            number += 1;
        }
        Self(1 << 15 | (hash ^ hash >> 16) as u16)
    }
}

const fn fnv1a(text: &str) -> u64 {
    let (mut hash, mut bytes) = (0xCBF2_9CE4_8422_2325_u64, text.as_bytes());
    while let [byte, rest @ ..] = bytes {
        (hash, bytes) = ((hash ^ *byte as u64).wrapping_mul(0x100_0000_01B3), rest);
    }
    hash
}

/// For each numbered purpose, how many streams a model or side has drawn this turn.
type Draws = [u8; PURPOSES.len()];

const SIDE_SLOTS: u16 = 128;
const GAME_SLOT: u16 = 130;
const FIRST_NEUTRAL_SLOT: u16 = 192;

#[derive(Debug)]
pub struct DiceStreams {
    dice: Dice,
    turn: u16,
    by_model: ByModel<Draws>,
    by_side: BySide<Draws>,
    used: ModelSet,
    /// The same for hashed purposes: the last stream of each slot and purpose.
    hashed: Vec<StreamId>,
}

impl DiceStreams {
    pub(crate) fn new(dice: Dice) -> Self {
        let (by_side, hashed) = Default::default();
        Self { dice, turn: 0, by_model: ByModel::filled(Draws::default()), by_side, used: ModelSet::EMPTY, hashed }
    }

    pub(crate) fn begin_turn(&mut self, turn: u8, side: Side) {
        self.turn = u16::from(turn) << 1 | side as u16;
        for model in std::mem::take(&mut self.used) {
            self.by_model[model] = Draws::default();
        }
        self.by_side = BySide::default();
        self.hashed.clear();
    }

    #[inline]
    pub(crate) fn for_model(&mut self, model: ModelId, purpose: Purpose) -> Stream {
        self.used |= model;
        let first = StreamId { turn: self.turn, slot: slot_of(model), purpose: purpose.0, draw: 0 };
        self.dice.stream(next_draw(first, &mut self.by_model[model], &mut self.hashed))
    }

    #[inline]
    pub fn for_side(&mut self, side: Side, purpose: Purpose) -> Stream {
        let first = StreamId { turn: self.turn, slot: SIDE_SLOTS + side as u16, purpose: purpose.0, draw: 0 };
        self.dice.stream(next_draw(first, &mut self.by_side[side], &mut self.hashed))
    }

    /// For what is drawn once in a game: every call gives the same dice.
    pub fn for_game(&self, purpose: Purpose) -> Stream {
        self.dice.stream(StreamId { turn: 0, slot: GAME_SLOT, purpose: purpose.0, draw: 0 })
    }
}

#[inline]
fn slot_of(model: ModelId) -> u16 {
    if model.is_neutral() { FIRST_NEUTRAL_SLOT + model.slot() as u16 } else { model.index() as u16 }
}

#[inline]
fn next_draw(first: StreamId, draws: &mut Draws, hashed: &mut Vec<StreamId>) -> StreamId {
    let Some(count) = draws.get_mut(usize::from(first.purpose)) else { return next_hashed_draw(first, hashed) };
    let draw = std::mem::replace(count, count.wrapping_add(1));
    StreamId { draw: draw.into(), ..first }
}

fn next_hashed_draw(first: StreamId, drawn: &mut Vec<StreamId>) -> StreamId {
    let Some(last) = drawn.iter_mut().find(|last| (last.slot, last.purpose) == (first.slot, first.purpose)) else {
        drawn.push(first);
        return first;
    };
    last.draw = last.draw.wrapping_add(1);
    *last
}

#[cfg(test)]
mod tests {
    use watchsim_tabletop::Roll;

    use super::*;

    #[test]
    fn each_draw_is_fresh_and_shifts_no_other_purposes_however_many_there_are() {
        let model = ModelId::new(Side::Attacker, 0);
        let purposes: Vec<Purpose> = (0..100).map(|number| Purpose::named(&format!("rule {number}"))).collect();
        let purposes = [&purposes[..], &[Purpose::SHOT, Purpose::BLOWS]].concat();
        let draw = |streams: &mut DiceStreams, purpose| streams.for_model(model, purpose).below(u32::MAX);
        let mut together = DiceStreams::new(Dice::for_game(1, 1));
        let mut all = Vec::new();
        for &purpose in &purposes {
            let mut alone = DiceStreams::new(Dice::for_game(1, 1));
            for _ in 0..3 {
                all.push(draw(&mut together, purpose));
                assert_eq!(all.last(), Some(&draw(&mut alone, purpose)));
            }
        }
        all.sort_unstable();
        all.dedup();
        assert_eq!(all.len(), 3 * purposes.len());
    }
}
