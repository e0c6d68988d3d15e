//! A few places near to each other, looked at four at a time. Players use it to compare the places that a model could
//! move to. Its sight is one ray, and so only rough: the referee uses [`Layout::sight`].

use arrayvec::ArrayVec;
use glam::{BVec4A, Vec2, Vec4};

use crate::layout::SHELTER_REACH;
use crate::rect::TINY;
use crate::sight::{FEET, PARAPET, WOOD_SIGHT};
use crate::{Base, Kind, Layout, Level, Position, Rect, Stand};

/// The most fours of places.
pub const FOURS: usize = 4;

#[derive(Clone, Copy, Debug)]
pub struct FourPlaces {
    pub x: Vec4,
    pub y: Vec4,
    pub z: Vec4,
    /// 1 off the ground, or else 0.
    pub aloft: Vec4,
}

impl FourPlaces {
    #[inline]
    pub fn all_at(position: Position) -> Self {
        let parts = [position.at.x, position.at.y, position.z, f32::from(u8::from(position.level != Level::Ground))];
        let [x, y, z, aloft] = parts.map(Vec4::splat);
        Self { x, y, z, aloft }
    }

    /// From above.
    #[inline]
    pub fn distances(&self, at: Vec2) -> Vec4 {
        let (x, y) = (self.x - at.x, self.y - at.y);
        (x * x + y * y).sqrt()
    }

    /// Along the tape.
    #[inline]
    pub fn ranges(&self, position: Position) -> Vec4 {
        let (x, y, z) = (self.x - position.at.x, self.y - position.at.y, self.z - position.z);
        (x * x + y * y + z * z).sqrt()
    }

    #[inline]
    pub fn are_in(&self, rect: Rect) -> BVec4A {
        let within =
            |values: Vec4, low: f32, high: f32| values.cmpge(Vec4::splat(low)) & values.cmple(Vec4::splat(high));
        within(self.x, rect.min.x, rect.max.x) & within(self.y, rect.min.y, rect.max.y)
    }
}

#[derive(Clone, Debug)]
pub struct Places {
    /// The last is filled up with copies.
    pub fours: ArrayVec<FourPlaces, FOURS>,
    base: Base,
    bounds: Rect,
}

impl Places {
    /// # Panics
    /// With no position, or more than four times [`FOURS`].
    #[inline]
    pub fn new(positions: &[Position], base: Base) -> Self {
        let four = |some: &[Position]| {
            let all: [&Position; 4] = std::array::from_fn(|lane| &some[lane.min(some.len() - 1)]);
            let lanes = |part: fn(&Position) -> f32| Vec4::from_array(all.map(part));
            let aloft = lanes(|it| f32::from(u8::from(it.level != Level::Ground)));
            FourPlaces { x: lanes(|it| it.at.x), y: lanes(|it| it.at.y), z: lanes(|it| it.z), aloft }
        };
        let fours: ArrayVec<FourPlaces, FOURS> = positions.chunks(4).map(four).collect();
        let spans = |part: fn(&FourPlaces) -> Vec4| {
            let (low, high) =
                fours.iter().map(part).fold((Vec4::MAX, Vec4::MIN), |all, it| (all.0.min(it), all.1.max(it)));
            [low.min_element(), high.max_element()]
        };
        let ([west, east], [south, north]) = (spans(|it| it.x), spans(|it| it.y));
        Self { fours, base, bounds: Rect { min: Vec2::new(west, south), max: Vec2::new(east, north) } }
    }
}

/// What lies between a viewer and each of four places.
#[derive(Clone, Copy, Debug, Default)]
pub struct Between {
    /// 1 or 0. What blocks sight also covers.
    pub blocked: Vec4,
    pub covered: Vec4,
    /// The inches of difficult ground, and more than any move for a piece that must be gone round.
    pub extra_cost: Vec4,
}

const IMPASSABLE: f32 = 100.0;

/// 1 or 0 in each lane.
#[inline]
pub fn ones(mask: BVec4A) -> Vec4 {
    Vec4::select(mask, Vec4::ONE, Vec4::ZERO)
}

impl Layout {
    /// As [`Self::has_shelter`], in ones and zeros.
    #[inline]
    pub fn shelter_at(&self, places: &Places) -> [Vec4; FOURS] {
        let (reach, mut sheltered) = (places.base.radius() + SHELTER_REACH, [Vec4::ZERO; FOURS]);
        for (_, piece) in self.pieces_near(places.bounds.grown(reach)).filter(|(_, piece)| piece.gives_shelter()) {
            let beyond = |values: Vec4, low: f32, high: f32| (low - values).max(values - high).max(Vec4::ZERO);
            for (four, sheltered) in places.fours.iter().zip(&mut sheltered) {
                let (x, y) = (
                    beyond(four.x, piece.rect.min.x, piece.rect.max.x),
                    beyond(four.y, piece.rect.min.y, piece.rect.max.y),
                );
                *sheltered = sheltered.max(ones((x * x + y * y).cmple(Vec4::splat(reach * reach))));
            }
        }
        sheltered
    }

    /// Roughly how well `viewer` would see a model at each place, and what a straight way there would cross. It is
    /// added to `all`, which saves a copy.
    pub fn add_between(&self, viewer: Stand, places: &Places, all: &mut [Between; FOURS]) {
        let from = viewer.position.at;
        let (eye, head) = (viewer.position.z + viewer.base.stature(), places.base.stature());
        let across = (places.bounds.centre() - from).perp();
        let width = across.abs().dot(places.bounds.size());
        for number in self.sight_index.near(Rect::spanning(from.min(places.bounds.min), from.max(places.bounds.max))) {
            let piece = self.numbered(number).1;
            let holds_viewer = piece.rect.contains(from);
            let is_aside =
                2.0 * across.dot(piece.rect.centre() - from).abs() > across.abs().dot(piece.rect.size()) + width;
            if is_aside || holds_viewer && piece.kind == Kind::Hill {
                continue;
            }
            let (low, high) = (piece.rect.min - from, piece.rect.max - from);
            let top = Vec4::splat(piece.top() + if piece.has_floor() { PARAPET } else { 0.0 } - eye);
            for (four, between) in places.fours.iter().zip(&mut *all) {
                let (x, y) = (four.x - from.x + TINY, four.y - from.y + TINY);
                let (per_x, per_y) = (x.recip(), y.recip());
                let (west, east, south, north) = (per_x * low.x, per_x * high.x, per_y * low.y, per_y * high.y);
                let enter = west.min(east).max(south.min(north)).max(Vec4::ZERO);
                let beyond = west.max(east).min(south.max(north));
                let leave = beyond.min(Vec4::ONE);
                let crosses = enter.cmplt(leave);
                if !crosses.any() {
                    continue;
                }
                let holds = crosses & beyond.cmpge(Vec4::ONE);
                let stops = |height: f32| {
                    let rise = four.z + (height - eye);
                    crosses & !holds & (rise * enter).min(rise * leave).cmplt(top)
                };
                let inside = || (leave - enter).max(Vec4::ZERO) * (x * x + y * y).sqrt();
                let (none, is_down) = (BVec4A::FALSE, four.aloft.cmpeq(Vec4::ZERO));
                let (blocked, covered, extra_cost) = match piece.kind {
                    Kind::Wood => {
                        let is_deep = inside().cmpgt(Vec4::splat(WOOD_SIGHT + places.base.radius()));
                        (if holds_viewer { is_deep } else { is_deep | crosses & !holds }, crosses, inside())
                    }
                    Kind::Ruin | Kind::Tower => {
                        let (is_tower, is_aloft) = (piece.kind == Kind::Tower, viewer.position.level != Level::Ground);
                        let blocked = match (holds_viewer, is_aloft) {
                            (true, true) => holds & is_down,
                            (true, false) => holds & !is_down | if is_tower { !holds } else { none },
                            (false, _) => stops(head) | if is_tower { holds & is_down } else { none },
                        };
                        let covered = if holds_viewer { none } else { holds | stops(FEET) };
                        (blocked, covered, if is_tower { ones(crosses) * IMPASSABLE } else { inside() })
                    }
                    Kind::Hill => (stops(head), stops(FEET), Vec4::ZERO),
                    _ if piece.is_low_wall() => (none, stops(FEET), Vec4::ZERO),
                    _ => (stops(head), stops(FEET), ones(crosses) * IMPASSABLE),
                };
                between.blocked = between.blocked.max(ones(blocked));
                between.covered = between.covered.max(ones(blocked | covered));
                between.extra_cost += extra_cost;
            }
        }
    }
}
