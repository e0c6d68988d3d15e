//! Where all the models are, laid out so that a side is measured all at once.

use glam::Vec2;

use crate::sight::GIRTH;
use crate::vectors::{Floats, Mask, Simd, SimdBase, SimdMask, WIDTH, load};
use crate::{
    Base, Bases, ByModel, BySide, Inches, Level, MAX_MODELS, ModelId, ModelSet, Position, Rect, Side, Stand, vectorised,
};

/// Whether bases whose radii add up to `apart`, and which stand `up` above one another, are within `limit`.
/// The comparison is squared twice over, which is quicker than the root that it saves.
#[inline(always)]
fn is_gap_within<S: Simd>(squared_distance: Floats<S>, apart: Floats<S>, up: Floats<S>, limit: f32) -> Mask<S> {
    let (across, apart) = (limit * limit - up * up, apart * apart);
    let excess = (squared_distance - apart - across).max(0.0);
    (excess * excess).simd_le(4.0 * apart * across)
}

/// Whether each is on the level of the base at `stand`, and comes nearer than `margin` to it.
#[inline(always)]
fn crowds<S: Simd>(simd: S, bases: &Bases, stand: Stand, margin: Inches) -> Mask<S> {
    let apart = load(simd, &bases.radius) + (stand.base.radius() + (margin - Inches::HAIR).0);
    bases.squared_distances(simd, stand.position.at).simd_lt(apart * apart) & bases.are_on(simd, stand.position.level)
}

/// `select!(crowd, among, |simd, bases| mask)` gives those of `among` whom the mask picks.
macro_rules! select {
    ($crowd:expr, $among:expr, |$simd:ident, $bases:ident| $mask:expr) => {
        vectorised!($simd => $crowd.select($among, #[inline(always)] |$bases| $mask))
    };
}

/// Every query is about `among`, a set of models that are on the table.
#[derive(Clone, Debug)]
pub struct Crowd {
    /// By slot. A neutral is in both sides'.
    bases: BySide<[Bases; MAX_MODELS / WIDTH]>,
    /// How many of each side's vectors have been used.
    used: BySide<usize>,
    stands: ByModel<Stand>,
    present: ModelSet,
}

impl Default for Crowd {
    fn default() -> Self {
        Self {
            bases: BySide::default(),
            used: BySide::default(),
            stands: ByModel::filled(Stand { position: Position::ORIGIN, base: Base::Small }),
            present: ModelSet::EMPTY,
        }
    }
}

impl Crowd {
    /// The models on the table.
    #[inline]
    pub fn present(&self) -> ModelSet {
        self.present
    }

    /// Where `model` is, or last was.
    #[inline]
    pub fn stand(&self, model: ModelId) -> Stand {
        self.stands[model]
    }

    #[inline]
    pub fn put(&mut self, model: ModelId, stand: Stand) {
        self.stands[model] = stand;
        self.present |= model;
        match model.owner() {
            Some(side) => self.put_in_slot(side, model.slot(), stand),
            None => Side::BOTH.into_iter().for_each(|side| self.put_in_slot(side, model.slot(), stand)),
        }
    }

    #[inline]
    fn put_in_slot(&mut self, side: Side, slot: usize, stand: Stand) {
        self.used[side] = self.used[side].max(slot / WIDTH + 1);
        self.bases[side][slot / WIDTH].put(slot % WIDTH, stand);
    }

    #[inline]
    pub fn remove(&mut self, model: ModelId) {
        self.present -= model;
    }

    #[inline(always)]
    fn select<S: Simd>(&self, among: ModelSet, test: impl Fn(&Bases) -> Mask<S>) -> ModelSet {
        let [attackers, defenders, neutrals] = among.words();
        let others = self.slots_where(Side::Defender, defenders | neutrals, &test);
        ModelSet::from_words([
            self.slots_where(Side::Attacker, attackers, &test),
            others & defenders,
            others & neutrals,
        ])
    }

    #[inline(always)]
    fn slots_where<S: Simd>(&self, side: Side, wanted: u64, test: &impl Fn(&Bases) -> Mask<S>) -> u64 {
        let mut slots = 0;
        for (number, bases) in self.bases[side].iter().enumerate() {
            if wanted >> (number * WIDTH) == 0 {
                break;
            }
            slots |= test(bases).to_bitmask() << (number * WIDTH);
        }
        slots & wanted
    }

    /// Those whose bases are within `range` of the base at `stand`.
    pub fn within(&self, stand: Stand, range: Inches, among: ModelSet) -> ModelSet {
        select!(self, among, |simd, bases| {
            let (apart, up) =
                (load(simd, &bases.radius) + stand.base.radius(), load(simd, &bases.z) - stand.position.z);
            is_gap_within(bases.squared_distances(simd, stand.position.at), apart, up, (range + Inches::HAIR).0)
        })
    }

    /// Those whose bases are within `range` of `rect`, seen from above.
    pub fn near_rect(&self, rect: Rect, range: Inches, among: ModelSet) -> ModelSet {
        select!(self, among, |simd, bases| {
            let ((east, north), half) = (bases.offsets(simd, rect.centre()), rect.size() / 2.0);
            let (east, north) = ((east.abs() - half.x).max(0.0), (north.abs() - half.y).max(0.0));
            let limit = load(simd, &bases.radius) + (range + Inches::HAIR).0;
            (east * east + north * north).simd_le(limit * limit)
        })
    }

    /// The gaps from `stand` to each of one side's models, and to each neutral.
    #[inline(always)]
    pub fn gaps(&self, stand: Stand, side: Side) -> Gaps {
        let mut gaps = Gaps { by_slot: [0.0; MAX_MODELS], used: self.used[side] };
        self.measure_gaps(stand, side, &mut gaps);
        gaps
    }

    /// Apart from [`Self::gaps`], so that its result is not copied.
    fn measure_gaps(&self, stand: Stand, side: Side, gaps: &mut Gaps) {
        let batches = self.bases[side][..gaps.used].iter().zip(gaps.by_slot.as_chunks_mut().0);
        vectorised!(simd => for (bases, gaps) in batches {
            bases.gaps(simd, stand).store_array(gaps);
        });
    }

    /// Those on the same level whose bases come nearer than `margin` to the base at `stand`.
    pub fn crowding(&self, stand: Stand, margin: Inches, among: ModelSet) -> ModelSet {
        select!(self, among, |simd, bases| crowds(simd, bases, stand, margin))
    }

    /// Whether a base at `stand` would overlap any of `friends`, or come nearer than `margin` to any of `others`.
    pub(crate) fn is_crowded(&self, stand: Stand, friends: ModelSet, margin: Inches, others: ModelSet) -> bool {
        vectorised!(simd => {
            self.select(friends, #[inline(always)] |bases| crowds(simd, bases, stand, Inches::ZERO)).any()
                || self.select(others, #[inline(always)] |bases| crowds(simd, bases, stand, margin)).any()
        })
    }

    pub fn on_level(&self, level: Level, among: ModelSet) -> ModelSet {
        select!(self, among, |simd, bases| bases.are_on(simd, level))
    }

    /// Those that a base would run into in sliding from `from` to `to` on one level.
    pub fn in_the_way(&self, from: Stand, to: Vec2, among: ModelSet) -> ModelSet {
        select!(self, among, |simd, bases| {
            let apart = load(simd, &bases.radius) + (from.base.radius() - 2.0 * Inches::HAIR.0);
            bases.squared_distances_from_line(simd, from.position.at, to).simd_lt(apart * apart)
                & bases.are_on(simd, from.position.level)
        })
    }

    /// Those whose bases come within `range` of a base at any point of its step from `from` to `to`.
    pub fn passed_within(&self, from: Stand, to: Position, range: Inches, among: ModelSet) -> ModelSet {
        let (low, high) = (from.position.z.min(to.z), from.position.z.max(to.z));
        select!(self, among, |simd, bases| {
            let (apart, z) = (load(simd, &bases.radius) + from.base.radius(), load(simd, &bases.z));
            let squared = bases.squared_distances_from_line(simd, from.position.at, to.at);
            is_gap_within(squared, apart, z - z.max(low).min(high), (range + Inches::HAIR).0)
        })
    }

    /// Those whose bodies hide a part of `target` from `viewer`. Leave those two out of `among`.
    pub fn screening(&self, viewer: Stand, target: Stand, among: ModelSet) -> ModelSet {
        let (from, to) = (viewer.position, target.position);
        let (eye, along) = (from.z + viewer.base.stature(), to.at - from.at);
        // Few are anywhere near the line, and finding those takes less work than the whole test.
        let margin = 2.0 * Base::Large.radius() * GIRTH + Inches::HAIR.0;
        let near = select!(self, among, |simd, bases| {
            bases.squared_distances_from_line(simd, from.at, to.at).simd_lt(margin * margin)
        });
        near.filter(|model| {
            let Stand { position, base } = self.stand(model);
            let share = (position.at - from.at).dot(along) / along.length_squared();
            let width = (base.radius() + share * target.base.radius()) * GIRTH;
            let (to_feet, to_head) = (eye + share * (to.z - eye), eye + share * (to.z + target.base.stature() - eye));
            (0.0 < share && share < 1.0)
                && (from.at + along * share).distance_squared(position.at) < width * width
                && to_feet < position.z + base.stature()
                && to_head > position.z
        })
    }
}

/// The gaps from one base to each model of one side, and to each neutral.
#[derive(Clone, Debug)]
pub struct Gaps {
    by_slot: [f32; MAX_MODELS],
    /// How many vectors of them have been measured.
    used: usize,
}

impl Gaps {
    #[inline]
    pub fn to(&self, model: ModelId) -> Inches {
        Inches(self.by_slot[model.slot()])
    }

    /// Those of `among`, which must all have been measured, who are within `range`.
    pub fn within(&self, range: Inches, among: ModelSet) -> ModelSet {
        if among.is_empty() {
            return among;
        }
        let mut slots = 0;
        vectorised!(simd => for gaps in self.by_slot.as_chunks().0[..self.used].iter().rev() {
            slots = slots << WIDTH | load(simd, gaps).simd_le((range + Inches::HAIR).0).to_bitmask();
        });
        among & ModelSet::from_words([slots; 3])
    }

    /// The nearest of `among`, which must all have been measured.
    #[inline]
    pub fn nearest(&self, among: ModelSet) -> Option<ModelId> {
        let [attackers, defenders, neutrals] = among.words();
        let (mut slots, mut least) = (attackers | defenders | neutrals, u32::MAX);
        // Gaps are never negative, so their bits sort as they do; the slot rides in the bits that no tape could show.
        while slots != 0 {
            let slot = slots.trailing_zeros() % 64;
            least = least.min(self.by_slot[slot as usize].to_bits() & !63 | slot);
            slots &= slots - 1;
        }
        (among & ModelSet::from_words([1 << (least & 63); 3])).first()
    }

    /// `among` from the nearest outwards.
    #[inline]
    pub fn outwards(&self, mut among: ModelSet) -> impl Iterator<Item = ModelId> {
        std::iter::from_fn(move || self.nearest(among).inspect(|&model| among -= model))
    }
}
