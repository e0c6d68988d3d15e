//! Moving one model among the terrain and the other models: checking a path, and finding one.

use glam::Vec2;

use crate::{Crowd, Gait, Inches, Layout, Level, ModelId, ModelSet, Path, PieceId, Position, Stand};

/// Only a charge makes contact, so any other move ends at least this far from an enemy's base.
pub const STAND_OFF: Inches = Inches(0.1);

/// Where to try next when a move would end on another base: inches aside, and inches back.
const NUDGES: [(f32, f32); 7] =
    [(1.05, 0.1), (-1.05, 0.1), (0.55, 0.95), (-0.55, 0.95), (0.0, 1.1), (0.0, 2.1), (0.0, 3.1)];

/// How many enemies one move will sidestep before it stops short.
const MOST_SIDESTEPS: u8 = 3;

/// Why a path cannot be taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstruction {
    /// It does not begin at the model, or a corner is not at the height of what it stands on.
    Disjointed,
    Terrain,
    Enemy,
    /// There is no room for the base where it ends.
    NoRoom,
}

/// One model about to move.
#[derive(Clone, Copy, Debug)]
pub struct Mover<'a> {
    pub layout: &'a Layout,
    pub crowd: &'a Crowd,
    pub model: ModelId,
    pub gait: Gait,
    /// The models that it cannot pass through.
    pub blockers: ModelSet,
}

impl Mover<'_> {
    #[inline]
    pub fn start(&self) -> Position {
        self.crowd.stand(self.model).position
    }

    #[inline]
    pub fn standing_at(&self, position: Position) -> Stand {
        Stand { position, base: self.gait.base }
    }

    #[inline]
    pub(crate) fn others(&self) -> ModelSet {
        self.crowd.present() - self.model
    }

    /// Whether the floor has room for this model as well as the others on it.
    #[inline]
    pub fn has_room_on(&self, floor: PieceId) -> bool {
        self.crowd.on_level(Level::Floor(floor), self.others()).len() < usize::from(self.layout.piece(floor).capacity)
    }

    /// Whether the base can be left there, touching others or not.
    #[inline]
    pub fn fits(&self, position: Position) -> bool {
        self.crowd.crowding(self.standing_at(position), Inches::ZERO, self.others()).is_empty()
            && self.is_borne(position)
    }

    /// Whether the base can be left there, clear of every enemy.
    #[inline(always)]
    pub fn can_rest(&self, position: Position) -> bool {
        let (stand, others) = (self.standing_at(position), self.others());
        let friends = others.beside(self.model);
        !self.crowd.is_crowded(stand, friends, STAND_OFF, others - friends) && self.is_borne(position)
    }

    #[inline]
    pub(crate) fn is_borne(&self, position: Position) -> bool {
        self.layout.has_footing(position, self.gait)
            && if let Level::Floor(floor) = position.level { self.has_room_on(floor) } else { true }
    }

    /// Those of `among` who bar one straight step. A ladder is barred by whoever is on it or where it arrives.
    #[inline]
    fn barring(&self, from: Position, to: Position, among: ModelSet) -> ModelSet {
        if among.is_empty() {
            return among;
        }
        match (from.level, to.level) {
            (Level::Ground, Level::Ground) | (Level::Floor(_), Level::Floor(_)) => {
                self.crowd.in_the_way(self.standing_at(from), to.at, among)
            }
            (Level::Floor(id) | Level::Ladder(id), _) | (_, Level::Floor(id) | Level::Ladder(id)) => {
                self.crowd.on_level(Level::Ladder(id), among)
                    | self.crowd.crowding(self.standing_at(to), Inches::ZERO, among)
            }
        }
    }

    /// What `path` costs, wherever it ends.
    pub fn measure(&self, path: &[Position]) -> Result<Inches, Obstruction> {
        if path.first() != Some(&self.start()) {
            return Err(Obstruction::Disjointed);
        }
        let mut cost = Inches::ZERO;
        for step in path.windows(2) {
            let (from, to) = (step[0], step[1]);
            let is_grounded = match to.level {
                Level::Ground => to == self.layout.ground(to.at),
                Level::Floor(id) => to.z == self.layout.piece(id).top() && self.layout.piece(id).has_floor(),
                Level::Ladder(id) => self.layout.piece(id).has_floor(),
            };
            if !is_grounded {
                return Err(Obstruction::Disjointed);
            }
            cost += self.layout.step_cost(from, to, self.gait).ok_or(Obstruction::Terrain)?;
            if self.barring(from, to, self.blockers).any() {
                return Err(Obstruction::Enemy);
            }
        }
        Ok(cost)
    }

    /// Fills `path` with a move of at most `budget` towards `goal`, ending where the model can rest.
    /// Gives false if it can get nowhere.
    pub fn head_for(&self, goal: Position, budget: Inches, path: &mut Path) -> bool {
        let mut route = Path::new();
        self.layout.route(self.start(), goal, self.gait, &mut route).is_some() && self.head_along(&route, budget, path)
    }

    /// The same, along a route that the caller chose.
    pub fn head_along(&self, route: &[Position], budget: Inches, path: &mut Path) -> bool {
        // Most moves are far from any enemy. A current can carry a swimmer twice as far as its budget.
        let reach = if self.gait.swims { budget * 2.0 } else { budget };
        let near = Self { blockers: self.crowd.within(self.standing_at(route[0]), reach, self.blockers), ..*self };
        near.follow(route, budget, path);
        near.settle(budget, path)
    }

    /// Walks `route` for as far as `budget` goes, stepping round enemies. Gives the cost.
    pub(crate) fn follow(&self, route: &[Position], budget: Inches, path: &mut Path) -> Inches {
        path.clear();
        path.push(route[0]);
        let (mut spent, mut sidesteps, mut ahead) = (Inches::ZERO, 0, &route[1..]);
        while let (Some(&aim), false) = (ahead.first(), path.is_full()) {
            let here = path[path.len() - 1];
            let (mut end, mut cost) = self.layout.step_towards(here, aim, self.gait, budget - spent);
            let mut goes_on = end == aim;
            let barring = self.barring(here, end, self.blockers);
            if barring.is_empty() {
                ahead = &ahead[1..];
            } else {
                sidesteps += 1;
                let aside = (sidesteps <= MOST_SIDESTEPS).then(|| self.sidestep(here, aim, barring)).flatten();
                let aim = aside.unwrap_or_else(|| self.short_of(here, end, barring));
                (end, cost) = self.layout.step_towards(here, aim, self.gait, budget - spent);
                goes_on = aside == Some(end);
            }
            if end != here {
                path.push(end);
                spent += cost;
            }
            if !goes_on {
                break;
            }
        }
        spent
    }

    /// A corner that takes the model past the nearest of `barring`, on whichever hand is open and shorter.
    fn sidestep(&self, from: Position, aim: Position, barring: ModelSet) -> Option<Position> {
        let enemy = self.crowd.stand(barring.max_by(|it| -self.crowd.stand(it).position.at.distance_squared(from.at))?);
        let (offset, apart) = (enemy.position.at - from.at, enemy.base.radius() + self.gait.base.radius());
        let distance = offset.length();
        if from.level != aim.level || matches!(from.level, Level::Ladder(_)) || distance < apart / 2.0 {
            return None;
        }
        // Along the tangent to the enemy's base, and on until clear of it.
        let sine = ((apart + 0.03) / distance).min(1.0);
        let cosine = (1.0 - sine * sine).sqrt();
        let hand = if offset.perp_dot(aim.at - from.at) < 0.0 { -1.0 } else { 1.0 };
        [hand, -hand].into_iter().find_map(|hand| {
            let heading = (offset / distance).rotate(Vec2::new(cosine, sine * hand));
            let corner = self.layout.slid(from, from.at + heading * (distance * cosine + apart * 0.6));
            let is_open = self.layout.step_cost(from, corner, self.gait).is_some()
                && self.barring(from, corner, self.blockers).is_empty();
            is_open.then_some(corner)
        })
    }

    /// The last point of a step before it comes up against `barring`.
    fn short_of(&self, from: Position, to: Position, barring: ModelSet) -> Position {
        if from.level != to.level || matches!(from.level, Level::Ladder(_)) {
            return match to.level {
                Level::Floor(id) if self.crowd.on_level(Level::Ladder(id), self.others()).is_empty() => {
                    self.layout.piece(id).ladder_top(id)
                }
                _ => from,
            };
        }
        let heading = (to.at - from.at).normalize_or_zero();
        let room = barring.iter().map(|enemy| {
            let enemy = self.crowd.stand(enemy);
            let (offset, apart) =
                (enemy.position.at - from.at, enemy.base.radius() + self.gait.base.radius() + 1.5 * STAND_OFF.0);
            offset.dot(heading) - (apart * apart - offset.perp_dot(heading).powi(2)).max(0.0).sqrt()
        });
        self.layout.slid(from, from.at + heading * room.fold(f32::INFINITY, f32::min).max(0.0))
    }

    /// Shifts or shortens the end of `path` until the model can rest there. Gives false if nothing is left of it.
    fn settle(&self, budget: Inches, path: &mut Path) -> bool {
        while let [.., from, end] = path[..] {
            if self.can_rest(end) {
                return true;
            }
            path.pop();
            let left = if path.len() == 1 { budget } else { budget - self.measure(path).unwrap_or(budget) };
            if let Some(end) = self.resting_place_near(from, end, left) {
                path.push(end);
                return true;
            }
            if let (Level::Ground | Level::Floor(_), true) = (end.level, from.level != end.level) {
                // The far end of the ladder is taken: step off it to one side, if the move runs to that.
                let left = left - Inches((end.z - from.z).abs());
                let beside = crate::contact::COMPASS.iter().map(|&way| self.layout.slid(end, end.at + way * 1.05));
                let beside =
                    beside.filter(|_| left >= Inches(1.05)).find(|&spot| self.can_step_to_rest(end, spot, left));
                if let (Some(spot), true) = (beside, path.remaining_capacity() >= 2) {
                    path.extend([end, spot]);
                    return true;
                }
            }
        }
        false
    }

    fn resting_place_near(&self, from: Position, end: Position, left: Inches) -> Option<Position> {
        match (from.level, end.level) {
            (Level::Ground, Level::Ground) | (Level::Floor(_), Level::Floor(_)) => {
                let length = from.at.distance(end.at);
                let heading = (end.at - from.at) / length;
                let scale = self.gait.base.radius() * 2.0;
                let cost_map = self.layout.cost_map(self.gait);
                NUDGES.iter().filter(|&&(_, back)| back * scale < length).find_map(|&(aside, back)| {
                    let wish = end.at + (heading.perp() * aside - heading * back) * scale;
                    if aside != 0.0 && from.level == Level::Ground && !self.gait.swims && cost_map.is_wet(wish) {
                        return None;
                    }
                    let spot = self.layout.slid(from, from.at + (wish - from.at).clamp_length_max(left.0));
                    self.can_step_to_rest(from, spot, left).then_some(spot)
                })
            }
            (_, Level::Floor(id)) if !self.has_room_on(id) || left < Inches(end.z - from.z + 1.05) => {
                let top = self.layout.piece(id).ladder_top(id);
                (top != from && self.can_rest(top)).then_some(top)
            }
            _ => None,
        }
    }

    #[inline]
    fn can_step_to_rest(&self, from: Position, to: Position, left: Inches) -> bool {
        self.can_rest(to)
            && self.layout.step_cost(from, to, self.gait).is_some_and(|cost| cost.is_within(left - Inches::HAIR / 2.0))
            && self.barring(from, to, self.blockers).is_empty()
    }
}
