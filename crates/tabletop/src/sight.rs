//! Line of sight and cover from terrain.
//!
//! Four rays run from the viewer's eye to the target's head, feet and shoulders. It is seen if any gets through,
//! and in cover if any does not.

use glam::{Vec2, Vec4};

use crate::rect::{Line, TINY};
use crate::{Inches, Kind, Layout, Level, Piece, PieceId, Rect, Stand, vectorised};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sight {
    Blocked,
    Cover,
    Clear,
}

/// How far sight reaches into, out of or within woods (Empire in Flames, "Woods").
pub(crate) const WOOD_SIGHT: f32 = 2.0;
pub(crate) const PARAPET: f32 = 0.6;
/// Higher than any piece.
pub(crate) const SKY: f32 = 1000.0;
pub(crate) const FEET: f32 = 0.2;
/// A model's half-width as a share of its base's radius.
pub(crate) const GIRTH: f32 = 0.6;
const ALL_RAYS: u32 = 0b1111;

struct Rays {
    eye: [Vec4; 3],
    inverse: [Vec4; 3],
}

impl Rays {
    #[inline(always)]
    fn new(viewer: Stand, target: Stand) -> Self {
        let (from, to) = (viewer.position, target.position);
        let along = to.at - from.at;
        let shoulder = along.perp() * (GIRTH * target.base.radius() / (along.length() + TINY));
        let (sideways, stature) = (Vec4::new(0.0, 0.0, 1.0, -1.0), target.base.stature());
        let eye = from.z + viewer.base.stature();
        let heights = Vec4::new(stature, FEET, 0.8 * stature, 0.8 * stature) + (to.z - eye);
        let invert = |step: Vec4| Vec4::select(step.cmpeq(Vec4::ZERO), Vec4::splat(TINY), step).recip();
        Self {
            eye: [Vec4::splat(from.at.x), Vec4::splat(from.at.y), Vec4::splat(eye)],
            inverse: [
                invert(sideways * shoulder.x + along.x),
                invert(sideways * shoulder.y + along.y),
                invert(heights),
            ],
        }
    }

    /// A bit for each ray that meets the block standing on `rect` up to `top`.
    #[inline(always)]
    fn stopped_by(&self, rect: Rect, top: f32) -> u32 {
        let reach = |axis: usize, face: f32| (Vec4::splat(face) - self.eye[axis]) * self.inverse[axis];
        let (west, east, south, north) =
            (reach(0, rect.min.x), reach(0, rect.max.x), reach(1, rect.min.y), reach(1, rect.max.y));
        let (under, over) = (reach(2, -1.0), reach(2, top));
        let enter = west.min(east).max(south.min(north)).max(under.min(over).max(Vec4::ZERO));
        let leave = west.max(east).min(south.max(north)).min(under.max(over).min(Vec4::ONE));
        enter.cmplt(leave).bitmask()
    }

    /// The same for a piece that is solid up to its top.
    #[inline(always)]
    fn stopped_by_piece(&self, piece: &Piece, hills: &[Piece]) -> u32 {
        if piece.has_floor() {
            self.stopped_by(piece.rect, piece.top() + PARAPET)
        } else if piece.is_on_slope {
            self.stopped_on_slope(piece, hills)
        } else {
            self.stopped_by(piece.rect, piece.top())
        }
    }

    #[cold]
    fn stopped_on_slope(&self, piece: &Piece, hills: &[Piece]) -> u32 {
        let beneath = hills.iter().filter(|hill| hill.rect.overlaps(piece.rect.grown(-Inches::HAIR.0)));
        let raised = beneath.map(|hill| self.stopped_by(piece.rect.clipped_to(hill.rect), hill.height + piece.height));
        raised.fold(self.stopped_by(piece.rect, piece.height), |all, more| all | more)
    }
}

/// Where a model is with respect to a tower or ruin.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Whereabouts {
    Outside,
    Inside,
    /// At the top of the ladder, where both storeys are in view.
    Hatch,
    Aloft,
}

#[inline]
fn whereabouts(stand: Stand, id: PieceId, piece: &Piece) -> Whereabouts {
    match stand.position.level {
        _ if !piece.rect.contains(stand.position.at) => Whereabouts::Outside,
        Level::Floor(_) => Whereabouts::Aloft,
        Level::Ladder(_) if stand.position == piece.ladder_top(id) => Whereabouts::Hatch,
        Level::Ladder(_) | Level::Ground => Whereabouts::Inside,
    }
}

/// What the pieces met so far do to a line of sight.
#[derive(Default)]
struct Hindrance {
    rays: u32,
    cover: bool,
    woodland: f32,
}

impl Hindrance {
    #[inline(always)]
    fn add(&mut self, id: PieceId, piece: &Piece, hills: &[Piece], rays: &Rays, viewer: Stand, target: Stand) {
        let (from, to) = (viewer.position.at, target.position.at);
        let holds = [piece.rect.contains(from), piece.rect.contains(to)];
        match piece.kind {
            Kind::River | Kind::Bridge | Kind::Area | Kind::Marsh => {}
            // Nobody sees over a wood, from whatever height (Empire in Flames, "Woods").
            Kind::Wood if holds == [false; 2] => self.rays |= rays.stopped_by(piece.rect, SKY),
            // A low wall gives cover and no more, even where a hill lifts it above a viewer's eyes.
            _ if holds == [false; 2] && piece.is_low_wall() => self.cover |= rays.stopped_by_piece(piece, hills) != 0,
            _ if holds == [false; 2] => self.rays |= rays.stopped_by_piece(piece, hills),
            // A hill slopes, so it hides nothing from a model on it; and nobody stands inside a wall or shut building.
            Kind::Hill | Kind::Wall | Kind::Building => {}
            Kind::Wood => {
                let (enter, leave) = Line::new(from, to).across(piece.rect).unwrap_or_default();
                let own_bases =
                    Vec2::new(viewer.base.radius(), target.base.radius()).dot(glam::BVec2::from(holds).into());
                let between = (leave - enter) * from.distance(to) - own_bases;
                self.woodland += between.max(0.0);
                self.cover |= holds[1] || between > 0.0;
            }
            Kind::Tower | Kind::Ruin => self.add_building(id, piece, rays, viewer, target),
        }
    }

    /// Those on a floor can lean over its parapet or walls, so they see and are seen all round, in cover.
    fn add_building(&mut self, id: PieceId, piece: &Piece, rays: &Rays, viewer: Stand, target: Stand) {
        use Whereabouts::{Aloft, Hatch, Inside, Outside};
        match (whereabouts(viewer, id, piece), whereabouts(target, id, piece)) {
            (Aloft, Inside) | (Inside, Aloft) => self.rays = ALL_RAYS,
            (Outside, Inside | Hatch) | (Inside | Hatch, Outside) if piece.kind == Kind::Tower => {
                self.rays |= piece.walls().fold(0, |stopped, wall| stopped | rays.stopped_by(wall, SKY));
                if [viewer, target].iter().any(|stand| stand.position.level == Level::Ladder(id)) {
                    self.rays = ALL_RAYS;
                }
            }
            (Outside, _) => self.cover = true,
            _ => {}
        }
    }

    #[inline(always)]
    fn sight(&self) -> Sight {
        match () {
            () if self.rays == ALL_RAYS || self.woodland > WOOD_SIGHT => Sight::Blocked,
            () if self.rays != 0 || self.cover => Sight::Cover,
            () => Sight::Clear,
        }
    }
}

impl Layout {
    /// How well `viewer` sees `target`, as far as terrain goes.
    pub fn sight(&self, viewer: Stand, target: Stand) -> Sight {
        let body = Rect::around(target.position.at, Vec2::splat(2.0 * (GIRTH * target.base.radius() + Inches::HAIR.0)));
        let mut hindrance = Hindrance::default();
        vectorised!(simd => {
            let rays = Rays::new(viewer, target);
            for batch in &self.tall_pieces {
                for piece in batch.on_the_way(simd, viewer.position.at, body) {
                    hindrance.add(piece.id, self.piece(piece.id), &self.hills, &rays, viewer, target);
                    if hindrance.sight() == Sight::Blocked {
                        return Sight::Blocked;
                    }
                }
            }
            hindrance.sight()
        })
    }

    /// The plain version of [`Self::sight`], which looks at every piece. Tests hold the two to the same answers.
    pub fn sight_by_every_piece(&self, viewer: Stand, target: Stand) -> Sight {
        let (mut hindrance, rays) = (Hindrance::default(), Rays::new(viewer, target));
        self.pieces().for_each(|(id, piece)| hindrance.add(id, piece, &self.hills, &rays, viewer, target));
        hindrance.sight()
    }
}
