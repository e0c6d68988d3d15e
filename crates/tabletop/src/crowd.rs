//! Where all the models are, laid out so that four are measured at once.

use glam::{BVec4A, Vec2, Vec4};

use crate::rect::TINY;
use crate::sight::GIRTH;
use crate::{Base, ByModel, BySide, Inches, Level, MAX_MODELS, ModelId, ModelSet, Position, Rect, Side, Stand};

#[derive(Clone, Copy, Debug, Default)]
struct Four {
    x: Vec4,
    y: Vec4,
    z: Vec4,
    radius: Vec4,
    level: Vec4,
}

impl Four {
    #[inline]
    fn squared_distances(&self, at: Vec2) -> Vec4 {
        let (east, north) = (self.x - at.x, self.y - at.y);
        east * east + north * north
    }

    #[inline]
    fn squared_gaps(&self, stand: Stand) -> Vec4 {
        let centres = self.squared_distances(stand.position.at).sqrt();
        let (across, up) = ((centres - self.radius - stand.base.radius()).max(Vec4::ZERO), self.z - stand.position.z);
        across * across + up * up
    }

    /// For the line between two points: the share of the way to its nearest point, and the squared distance from it.
    #[inline]
    fn abreast(&self, from: Vec2, to: Vec2) -> (Vec4, Vec4) {
        let along = to - from;
        let step = along / (along.length_squared() + TINY);
        let (east, north) = (self.x - from.x, self.y - from.y);
        let share = (east * step.x + north * step.y).max(Vec4::ZERO).min(Vec4::ONE);
        let (east, north) = (east - share * along.x, north - share * along.y);
        (share, east * east + north * north)
    }
}

/// Whether bases whose radii add up to `apart`, and which stand `up` above one another, are within `limit`.
/// The comparison is squared twice over, which is quicker than the root that it saves.
#[inline(always)]
fn is_gap_within(squared_distance: Vec4, apart: Vec4, up: Vec4, limit: f32) -> BVec4A {
    let (across, apart) = (limit * limit - up * up, apart * apart);
    let excess = (squared_distance - apart - across).max(Vec4::ZERO);
    (excess * excess).cmple(4.0 * apart * across)
}

/// Every query is about `among`, a set of models that are on the table.
#[derive(Clone, Debug)]
pub struct Crowd {
    /// A neutral is in both sides' fours.
    fours: BySide<[Four; MAX_MODELS / 4]>,
    /// How many of each side's fours have been used.
    used: BySide<usize>,
    stands: ByModel<Stand>,
    present: ModelSet,
}

impl Default for Crowd {
    fn default() -> Self {
        Self {
            fours: BySide::default(),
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
            Some(side) => self.put_in_four(side, model.slot(), stand),
            None => Side::BOTH.into_iter().for_each(|side| self.put_in_four(side, model.slot(), stand)),
        }
    }

    #[inline]
    fn put_in_four(&mut self, side: Side, slot: usize, stand: Stand) {
        self.used[side] = self.used[side].max(slot / 4 + 1);
        let (four, lane) = (&mut self.fours[side][slot / 4], slot % 4);
        four.x[lane] = stand.position.at.x;
        four.y[lane] = stand.position.at.y;
        four.z[lane] = stand.position.z;
        four.radius[lane] = stand.base.radius();
        four.level[lane] = stand.position.level.number();
    }

    #[inline]
    pub fn remove(&mut self, model: ModelId) {
        self.present -= model;
    }

    #[inline(always)]
    fn select(&self, among: ModelSet, test: impl Fn(&Four) -> BVec4A) -> ModelSet {
        let [attackers, defenders, neutrals] = among.words();
        let others = self.slots_where(Side::Defender, defenders | neutrals, &test);
        ModelSet::from_words([
            self.slots_where(Side::Attacker, attackers, &test),
            others & defenders,
            others & neutrals,
        ])
    }

    #[inline(always)]
    fn slots_where(&self, side: Side, wanted: u64, test: impl Fn(&Four) -> BVec4A) -> u64 {
        if wanted == 0 {
            return 0;
        }
        let mut slots = 0;
        for four in self.fours[side][..self.used[side]].iter().rev() {
            slots = slots << 4 | u64::from(test(four).bitmask());
        }
        slots & wanted
    }

    /// Those whose bases are within `range` of the base at `stand`.
    #[inline]
    pub fn within(&self, stand: Stand, range: Inches, among: ModelSet) -> ModelSet {
        let limit = (range + Inches::HAIR).0;
        self.select(among, |four| {
            let (apart, up) = (four.radius + stand.base.radius(), four.z - stand.position.z);
            is_gap_within(four.squared_distances(stand.position.at), apart, up, limit)
        })
    }

    /// Those whose bases are within `range` of `rect`, seen from above.
    #[inline]
    pub fn near_rect(&self, rect: Rect, range: Inches, among: ModelSet) -> ModelSet {
        let (centre, half) = (rect.centre(), rect.size() / 2.0);
        self.select(among, |four| {
            let east = ((four.x - centre.x).abs() - half.x).max(Vec4::ZERO);
            let north = ((four.y - centre.y).abs() - half.y).max(Vec4::ZERO);
            let limit = four.radius + (range + Inches::HAIR).0;
            (east * east + north * north).cmple(limit * limit)
        })
    }

    /// The gaps from `stand` to each of one side's models, and to each neutral.
    #[inline]
    pub fn gaps(&self, stand: Stand, side: Side) -> Gaps {
        let mut gaps = Gaps { by_slot: [0.0; MAX_MODELS], fours: self.used[side] };
        let fours = &self.fours[side][..gaps.fours];
        for (four, gaps) in fours.iter().zip(gaps.by_slot.chunks_exact_mut(4)) {
            four.squared_gaps(stand).sqrt().write_to_slice(gaps);
        }
        gaps
    }

    /// Those on the same level whose bases come nearer than `margin` to the base at `stand`.
    #[inline]
    pub fn crowding(&self, stand: Stand, margin: Inches, among: ModelSet) -> ModelSet {
        let reach = stand.base.radius() + (margin - Inches::HAIR).0;
        let level = Vec4::splat(stand.position.level.number());
        self.select(among, |four| {
            let apart = four.radius + reach;
            four.squared_distances(stand.position.at).cmplt(apart * apart) & four.level.cmpeq(level)
        })
    }

    #[inline]
    pub fn on_level(&self, level: Level, among: ModelSet) -> ModelSet {
        let level = Vec4::splat(level.number());
        self.select(among, |four| four.level.cmpeq(level))
    }

    /// Those that a base would run into in sliding from `from` to `to` on one level.
    #[inline]
    pub fn in_the_way(&self, from: Stand, to: Vec2, among: ModelSet) -> ModelSet {
        let reach = from.base.radius() - 2.0 * Inches::HAIR.0;
        let level = Vec4::splat(from.position.level.number());
        self.select(among, |four| {
            let apart = four.radius + reach;
            four.abreast(from.position.at, to).1.cmplt(apart * apart) & four.level.cmpeq(level)
        })
    }

    /// Those whose bases come within `range` of a base at any point of its step from `from` to `to`.
    #[inline]
    pub fn passed_within(&self, from: Stand, to: Position, range: Inches, among: ModelSet) -> ModelSet {
        let limit = (range + Inches::HAIR).0;
        let (low, high) = (Vec4::splat(from.position.z.min(to.z)), Vec4::splat(from.position.z.max(to.z)));
        self.select(among, |four| {
            let (apart, up) = (four.radius + from.base.radius(), four.z - four.z.max(low).min(high));
            is_gap_within(four.abreast(from.position.at, to.at).1, apart, up, limit)
        })
    }

    /// Those whose bodies hide a part of `target` from `viewer`. Leave those two out of `among`.
    #[inline]
    pub fn screening(&self, viewer: Stand, target: Stand, among: ModelSet) -> ModelSet {
        let (from, to) = (viewer.position, target.position);
        let (eye, along) = (from.z + viewer.base.stature(), to.at - from.at);
        // Few are anywhere near the line, and finding those takes less work than the whole test.
        let (across, margin) = (along.perp(), along.length() * 2.0 * Base::Large.radius() * GIRTH);
        let offset = across.dot(from.at);
        let (start, length) = (along.dot(from.at), along.length_squared());
        let near = self.select(among, |four| {
            let is_abreast =
                (four.x * along.x + four.y * along.y - (start + length / 2.0)).abs().cmplt(Vec4::splat(0.51 * length));
            (four.x * across.x + four.y * across.y - offset).abs().cmplt(Vec4::splat(margin)) & is_abreast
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
    fours: usize,
}

impl Gaps {
    #[inline]
    pub fn to(&self, model: ModelId) -> Inches {
        Inches(self.by_slot[model.slot()])
    }

    /// Those of `among`, which must all have been measured, who are within `range`.
    #[inline]
    pub fn within(&self, range: Inches, among: ModelSet) -> ModelSet {
        if among.is_empty() {
            return among;
        }
        let (mut slots, limit) = (0, Vec4::splat((range + Inches::HAIR).0));
        for gaps in self.by_slot[..4 * self.fours].chunks_exact(4).rev() {
            slots = slots << 4 | u64::from(Vec4::from_slice(gaps).cmple(limit).bitmask());
        }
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
