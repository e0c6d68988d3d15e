//! Finding the most direct way into base contact with a model.

use glam::Vec2;

use crate::going::Effect;
use crate::rect::Line;
use crate::{Inches, Level, ModelId, Mover, Path, Position, Stand};

const HALF_ROOT_3: f32 = 0.866_025_4;

/// Turns in steps of 30 degrees, smallest first.
pub const COMPASS: [Vec2; 12] = [
    Vec2::new(1.0, 0.0),
    Vec2::new(HALF_ROOT_3, 0.5),
    Vec2::new(HALF_ROOT_3, -0.5),
    Vec2::new(0.5, HALF_ROOT_3),
    Vec2::new(0.5, -HALF_ROOT_3),
    Vec2::new(0.0, 1.0),
    Vec2::new(0.0, -1.0),
    Vec2::new(-0.5, HALF_ROOT_3),
    Vec2::new(-0.5, -HALF_ROOT_3),
    Vec2::new(-HALF_ROOT_3, 0.5),
    Vec2::new(-HALF_ROOT_3, -0.5),
    Vec2::new(-1.0, 0.0),
];

/// The widest gap over which two models fight across a low wall: the wall, and too little room to land beyond it.
pub const OVER_THE_WALL: Inches = Inches(1.3);

/// How many free places round a target are tried before it counts as out of reach.
const PLACES_TRIED: usize = 4;

impl Mover<'_> {
    /// Fills `path` with the way into contact with `target`, and gives its cost, if that is within `reach`.
    ///
    /// A model on a ladder is fought from beside the hatch or the foot. A model on a floor that has no room,
    /// or whose hatch is held, is fought from the top of the ladder.
    pub fn close_with(&self, target: ModelId, reach: Inches, path: &mut Path) -> Option<Inches> {
        let (start, target) = (self.start(), self.crowd.stand(target));
        if !self.standing_at(start).gap(target).is_within(reach + OVER_THE_WALL) {
            return None;
        }
        match target.position.level {
            Level::Ground => self.come_beside(target, reach, path),
            Level::Ladder(id) => {
                let piece = self.layout.piece(id);
                let end = if start.level == Level::Floor(id) { piece.hatch(id) } else { piece.ladder_foot() };
                let stretch = Inches((end.z - target.position.z).abs() - 1.0).max(Inches::ZERO);
                Some(self.come_beside(Stand { position: end, ..target }, reach - stretch, path)? + stretch)
            }
            Level::Floor(id) if start.level == Level::Floor(id) => self.come_beside(target, reach, path),
            Level::Floor(id) => {
                let piece = self.layout.piece(id);
                let is_open = self.has_room_on(id)
                    && self.crowd.crowding(self.standing_at(piece.hatch(id)), Inches::ZERO, self.blockers).is_empty();
                if is_open && self.places_beside(target, Vec2::X).next().is_some() {
                    return self.come_beside(target, reach, path);
                }
                let top = piece.ladder_top(id);
                self.fits(top).then(|| self.reach_exactly(top, reach, path))?
            }
        }
    }

    /// The free places in contact with `target`, starting from the side that `approach` points to.
    pub fn places_beside(&self, target: Stand, approach: Vec2) -> impl Iterator<Item = Position> {
        let (centre, apart) = (target.position, target.base.radius() + self.gait.base.radius());
        COMPASS.iter().filter_map(move |&turn| {
            let way = approach.rotate(turn);
            let mut at = centre.at + way * apart;
            if centre.level == Level::Ground
                && let Some(wall) = self.layout.going(self.gait).obstacle_at(at)
            {
                let beyond = at + way * OVER_THE_WALL.0;
                let (_, leave) = Line::new(at, beyond).across(wall.rect.grown(0.01))?;
                (wall.effect == Effect::Vaulted && leave < 1.0).then_some(())?;
                at = at.lerp(beyond, leave);
            }
            Some(self.layout.slid(centre, at)).filter(|&place| self.fits(place))
        })
    }

    fn come_beside(&self, target: Stand, reach: Inches, path: &mut Path) -> Option<Inches> {
        let (start, centre) = (self.start(), target.position);
        let last_corner = match self.layout.route(start, centre, self.gait, path) {
            Some(cost) if cost > reach + OVER_THE_WALL + Inches(2.5) => return None,
            Some(_) => path.iter().rfind(|corner| corner.at.distance_squared(centre.at) > 0.9).unwrap_or(&start).at,
            None => start.at,
        };
        let approach = (last_corner - centre.at).normalize_or(Vec2::X);
        let mut places = self.places_beside(target, approach).take(PLACES_TRIED);
        places.find_map(|place| {
            (start.at.distance(place.at) <= (reach + Inches::HAIR).0).then(|| self.reach_exactly(place, reach, path))?
        })
    }

    /// The way to `place` and its cost, if `reach` pays for all of it.
    fn reach_exactly(&self, place: Position, reach: Inches, path: &mut Path) -> Option<Inches> {
        let mut route = Path::new();
        self.layout.route(self.start(), place, self.gait, &mut route)?;
        let cost = self.follow(&route, reach + Inches::HAIR / 2.0, path);
        (path.last() == Some(&place)).then_some(cost)
    }
}
