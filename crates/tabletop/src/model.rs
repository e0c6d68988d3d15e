//! Numbers for models, and sets of them.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Index, IndexMut, Sub, SubAssign};

use crate::Side;

/// The most models that a side may have: one machine word holds any set of them.
pub const MAX_MODELS: usize = 64;

/// Every value of a [`ModelId`]'s byte, so that a table of them needs no bounds check.
const IDS: usize = 256;

/// A side, or none for a neutral, and a slot in its roster.
///
/// A game gives its neutrals slots that neither side uses. So a table by slot can hold them beside either side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ModelId(u8);

impl ModelId {
    const FIRST_NEUTRAL: u8 = 128;

    #[inline]
    pub fn new(side: Side, slot: usize) -> Self {
        assert!(slot < MAX_MODELS, "a side has at most {MAX_MODELS} models");
        Self((side as u8) << 6 | slot as u8)
    }

    pub fn neutral(slot: usize) -> Self {
        assert!(slot < MAX_MODELS, "there are {MAX_MODELS} slots");
        Self(Self::FIRST_NEUTRAL | slot as u8)
    }

    #[inline]
    pub fn is_neutral(self) -> bool {
        self.0 >= Self::FIRST_NEUTRAL
    }

    /// For a model that is known to have one.
    #[inline]
    #[track_caller]
    pub fn side(self) -> Side {
        debug_assert!(!self.is_neutral(), "a neutral has no side");
        if self.0 < 64 { Side::Attacker } else { Side::Defender }
    }

    /// Its side, unless it is a neutral.
    #[inline]
    pub fn owner(self) -> Option<Side> {
        (!self.is_neutral()).then(|| self.side())
    }

    #[inline]
    pub fn slot(self) -> usize {
        usize::from(self.0 & 63)
    }

    /// The same whatever the size of either side: below `2 * MAX_MODELS`, or for a neutral below three times it.
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// A set of models. It iterates in roster order: attackers, defenders, and then neutrals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ModelSet([u64; 3]);

impl ModelSet {
    pub const EMPTY: Self = Self([0; 3]);
    /// Every possible model of the two sides.
    pub const SIDES: Self = Self([u64::MAX, u64::MAX, 0]);
    pub const NEUTRALS: Self = Self([0, 0, u64::MAX]);

    /// The models of `side` whose slots are the set bits of `slots`.
    #[inline]
    pub fn from_slots(side: Side, slots: u64) -> Self {
        match side {
            Side::Attacker => Self([slots, 0, 0]),
            Side::Defender => Self([0, slots, 0]),
        }
    }

    /// The first `count` slots of `side`.
    pub fn roster(side: Side, count: usize) -> Self {
        Self::from_slots(side, ((1_u128 << count.min(MAX_MODELS)) - 1) as u64)
    }

    #[inline]
    pub fn slots(self, side: Side) -> u64 {
        match side {
            Side::Attacker => self.0[0],
            Side::Defender => self.0[1],
        }
    }

    #[inline]
    pub(crate) fn words(self) -> [u64; 3] {
        self.0
    }

    #[inline]
    pub(crate) fn from_words(words: [u64; 3]) -> Self {
        Self(words)
    }

    /// Those of the set that belong to `side`.
    #[inline]
    #[must_use]
    pub fn of(self, side: Side) -> Self {
        Self::from_slots(side, self.slots(side))
    }

    /// Those of the set that are on the side of `model` or, if it is a neutral, are neutrals too.
    #[inline]
    #[must_use]
    pub fn beside(self, model: ModelId) -> Self {
        model.owner().map_or(self & Self::NEUTRALS, |side| self.of(side))
    }

    #[inline]
    pub fn contains(self, model: ModelId) -> bool {
        self.0[(model.index() / MAX_MODELS).min(2)] >> model.slot() & 1 == 1
    }

    #[inline]
    pub fn any(self) -> bool {
        self.0[0] | self.0[1] | self.0[2] != 0
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        !self.any()
    }

    #[inline]
    pub fn len(self) -> usize {
        let neutrals = if self.0[2] == 0 { 0 } else { self.0[2].count_ones() };
        (self.0[0].count_ones() + self.0[1].count_ones() + neutrals) as usize
    }

    #[inline]
    pub fn first(self) -> Option<ModelId> {
        self.iter().next()
    }

    #[inline]
    pub fn iter(self) -> Members {
        Members { slots: self.0[0], first: 0, further: [self.0[1], self.0[2]] }
    }

    /// Those of the set that pass `test`.
    #[inline]
    #[must_use]
    pub fn filter(mut self, mut test: impl FnMut(ModelId) -> bool) -> Self {
        for model in self {
            self.0[(model.index() / MAX_MODELS).min(2)] ^= u64::from(!test(model)) << model.slot();
        }
        self
    }

    /// Up to `count` members, the highest `score` first.
    #[inline]
    pub fn best(mut self, count: usize, mut score: impl FnMut(ModelId) -> f32) -> impl Iterator<Item = ModelId> {
        (0..count).map_while(move |_| self.max_by(&mut score).inspect(|&model| self -= model))
    }

    /// The member with the highest `score`; the first of equals.
    #[inline]
    pub fn max_by(self, mut score: impl FnMut(ModelId) -> f32) -> Option<ModelId> {
        let mut best = None;
        let mut highest = f32::NEG_INFINITY;
        for model in self {
            let score = score(model);
            if best.is_none() || score > highest {
                (best, highest) = (Some(model), score);
            }
        }
        best
    }
}

/// The members of a [`ModelSet`].
#[derive(Clone, Debug)]
pub struct Members {
    slots: u64,
    /// The number of the model in slot 0 of `slots`.
    first: u8,
    further: [u64; 2],
}

impl Iterator for Members {
    type Item = ModelId;

    #[inline]
    fn next(&mut self) -> Option<ModelId> {
        while self.slots == 0 {
            if self.further[0] | self.further[1] == 0 {
                return None;
            }
            *self = Self { slots: self.further[0], first: self.first + 64, further: [self.further[1], 0] };
        }
        let slot = self.slots.trailing_zeros() as u8;
        self.slots &= self.slots - 1;
        Some(ModelId(self.first + slot))
    }
}

impl IntoIterator for ModelSet {
    type Item = ModelId;
    type IntoIter = Members;
    #[inline]
    fn into_iter(self) -> Members {
        self.iter()
    }
}

/// The set of each model alone. Looking one up is quicker than making it.
static ALONE: [ModelSet; IDS] = {
    let (mut sets, mut index) = ([ModelSet::EMPTY; IDS], 0);
    while index < 3 * MAX_MODELS {
        sets[index].0[index / MAX_MODELS] = 1 << (index % MAX_MODELS);
        index += 1;
    }
    sets
};

impl From<ModelId> for ModelSet {
    #[inline]
    fn from(model: ModelId) -> Self {
        ALONE[model.index()]
    }
}

impl FromIterator<ModelId> for ModelSet {
    #[inline]
    fn from_iter<I: IntoIterator<Item = ModelId>>(models: I) -> Self {
        models.into_iter().fold(Self::EMPTY, |set, model| set | model)
    }
}

macro_rules! set_operator {
    ($operator:ident $method:ident, $assigning:ident $assign:ident, $word:expr) => {
        impl<T: Into<ModelSet>> $operator<T> for ModelSet {
            type Output = Self;
            #[inline]
            fn $method(self, other: T) -> Self {
                let (other, word): (Self, fn(u64, u64) -> u64) = (other.into(), $word);
                Self([word(self.0[0], other.0[0]), word(self.0[1], other.0[1]), word(self.0[2], other.0[2])])
            }
        }

        impl<T: Into<ModelSet>> $assigning<T> for ModelSet {
            #[inline]
            fn $assign(&mut self, other: T) {
                *self = self.$method(other);
            }
        }
    };
}

set_operator!(BitAnd bitand, BitAndAssign bitand_assign, |left, right| left & right);
set_operator!(BitOr bitor, BitOrAssign bitor_assign, |left, right| left | right);
set_operator!(Sub sub, SubAssign sub_assign, |left, right| left & !right);

/// One value for each possible model, with no allocation.
#[derive(Clone, Copy, Debug)]
pub struct ByModel<T>([T; IDS]);

impl<T: Copy> ByModel<T> {
    pub fn filled(value: T) -> Self {
        Self([value; IDS])
    }
}

impl<T: Copy + Default> Default for ByModel<T> {
    fn default() -> Self {
        Self::filled(T::default())
    }
}

impl<T> Index<ModelId> for ByModel<T> {
    type Output = T;
    #[inline]
    fn index(&self, model: ModelId) -> &T {
        &self.0[model.index()]
    }
}

impl<T> IndexMut<ModelId> for ByModel<T> {
    #[inline]
    fn index_mut(&mut self, model: ModelId) -> &mut T {
        &mut self.0[model.index()]
    }
}
