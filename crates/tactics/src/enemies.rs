//! The enemies as they bear on where to stand, listed so that four are measured at once.

use std::ops::Deref;

use arrayvec::ArrayVec;
use watchsim_tabletop::{MAX_MODELS, ModelId, Stand, Vec2, Vec4};

use crate::curves::{one_if, ones};

/// How much further off a model is, for a charge, for being up a ladder.
pub(crate) const LADDER: f32 = 3.0;
/// The gap to nobody.
pub(crate) const NOBODY: f32 = 99.0;
/// Added to a gap, it puts the fallen after all who stand, and the absent after those.
const FALLEN: f32 = 200.0;
const ABSENT: f32 = 1e6;

/// One enemy, as he bears on where to stand.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Enemy {
    pub id: ModelId,
    pub stand: Stand,
    /// How far he could charge next turn: 0 if he could not.
    pub reach: f32,
    /// His place in the book of odds.
    pub kind: usize,
    /// The harm of his shooting, and which missile does it.
    pub fire: f32,
    pub missile: usize,
    /// The hits that he may be expected to score next turn for each face of the D6 that hits.
    pub shots: f32,
    /// How many faces do, and how many fewer at long range.
    pub faces: f32,
    pub long: f32,
    /// How far he would then shoot: 0 if he would not.
    pub range: f32,
    pub is_down: bool,
    pub is_sheltered: bool,
    pub spotting_distance: f32,
}

/// One model's nearest enemy.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bearing {
    pub enemy: Option<ModelId>,
    pub gap: f32,
    /// How far it is outside the charge reach of every enemy who is free to charge; negative if inside.
    pub slack: f32,
    /// The enemy whose reach that is.
    pub threat: Option<ModelId>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Four {
    x: Vec4,
    y: Vec4,
    z: Vec4,
    radius: Vec4,
    level: Vec4,
    reach: Vec4,
    /// What each is ranked by besides his gap: nothing, [`FALLEN`] or [`ABSENT`].
    remoteness: Vec4,
    /// The gap to the nearest of the side, and how many of it are in his reach.
    nearest: Vec4,
    baits: Vec4,
}

impl Four {
    /// From base to base, and that with what a ladder adds to a charge.
    #[inline]
    fn gaps(&self, stand: Stand) -> [Vec4; 2] {
        let across = (self.distances(stand.position.at) - self.radius - stand.base.radius()).max(Vec4::ZERO);
        let up = self.z - stand.position.z;
        let gaps = (across * across + up * up).sqrt();
        [gaps, gaps + LADDER * ones(self.level.cmpne(Vec4::splat(stand.position.level.number())))]
    }

    #[inline]
    fn distances(&self, at: Vec2) -> Vec4 {
        let (x, y) = (self.x - at.x, self.y - at.y);
        (x * x + y * y).sqrt()
    }
}

/// The least value so far in each lane, and the number of the enemy who has it.
struct Least {
    values: Vec4,
    numbers: Vec4,
}

impl Least {
    fn under(limit: f32) -> Self {
        Self { values: Vec4::splat(limit), numbers: Vec4::splat(MAX_MODELS as f32) }
    }

    #[inline]
    fn see(&mut self, values: Vec4, numbers: Vec4) {
        self.numbers = Vec4::select(values.cmplt(self.values), numbers, self.numbers);
        self.values = self.values.min(values);
    }

    /// The first of equals. The number is past the end of any list if no value was under the limit.
    #[inline]
    fn found(&self) -> (f32, usize) {
        let least = self.values.min_element();
        let numbers = Vec4::select(self.values.cmpeq(Vec4::splat(least)), self.numbers, Vec4::splat(MAX_MODELS as f32));
        (least, numbers.min_element() as usize)
    }
}

/// The best shots first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Enemies {
    list: ArrayVec<Enemy, MAX_MODELS>,
    fours: ArrayVec<Four, { MAX_MODELS / 4 }>,
}

impl Deref for Enemies {
    type Target = [Enemy];

    #[inline]
    fn deref(&self) -> &[Enemy] {
        &self.list
    }
}

impl Enemies {
    pub(crate) fn clear(&mut self) {
        self.list.clear();
        self.fours.clear();
    }

    /// One for whom there is no room is left out. `nearest` is his gap to the nearest of the side.
    #[inline]
    pub(crate) fn push(&mut self, enemy: Enemy, is_on_table: bool, nearest: f32) {
        let (number, position) = (self.list.len(), enemy.stand.position);
        if self.list.try_push(enemy).is_err() {
            return;
        }
        if number % 4 == 0 {
            self.fours.push(Four { remoteness: Vec4::splat(ABSENT), ..Four::default() });
        }
        let (four, lane) = (&mut self.fours[number / 4], number % 4);
        (four.x[lane], four.y[lane], four.z[lane]) = (position.at.x, position.at.y, position.z);
        (four.radius[lane], four.level[lane]) = (enemy.stand.base.radius(), position.level.number());
        (four.reach[lane], four.nearest[lane]) = (enemy.reach, nearest);
        four.remoteness[lane] = if is_on_table { FALLEN * one_if(enemy.is_down) } else { ABSENT };
    }

    /// The gap from an enemy to the nearest of the side.
    #[inline]
    pub(crate) fn nearest(&self, number: usize) -> f32 {
        self.fours[number / 4].nearest[number % 4]
    }

    /// How many of the side are in his reach.
    #[inline]
    pub(crate) fn baits(&self, number: usize) -> f32 {
        self.fours[number / 4].baits[number % 4]
    }

    /// Of a model at `stand`, to those who are on the table. If he `is_target`, they count him as one.
    pub(crate) fn take_bearing(&mut self, stand: Stand, is_target: bool) -> Bearing {
        let (mut nearest, mut threat) = (Least::under(ABSENT), Least::under(NOBODY));
        let mut numbers = Vec4::new(0.0, 1.0, 2.0, 3.0);
        for four in &mut self.fours {
            let ([gaps, charges], is_there) = (four.gaps(stand), four.remoteness.cmplt(Vec4::splat(ABSENT)));
            let slack =
                Vec4::select(is_there & four.reach.cmpgt(Vec4::ZERO), charges - four.reach, Vec4::splat(NOBODY));
            nearest.see(gaps + four.remoteness, numbers);
            threat.see(slack, numbers);
            if is_target {
                four.nearest = Vec4::select(is_there, four.nearest.min(gaps), four.nearest);
                four.baits += ones(slack.cmplt(Vec4::ZERO));
            }
            numbers += 4.0;
        }
        let (enemy, (slack, threat)) = (self.list.get(nearest.found().1), threat.found());
        Bearing {
            enemy: enemy.map(|it| it.id),
            gap: enemy.map_or(NOBODY, |it| it.stand.gap(stand).0),
            slack,
            threat: self.list.get(threat).map(|it| it.id),
        }
    }

    /// Counts a model at `stand` among those whom each enemy could charge or shoot, `times` over.
    #[inline]
    pub(crate) fn count_as_target(&mut self, stand: Stand, times: f32) {
        for four in &mut self.fours {
            let [gaps, charges] = four.gaps(stand);
            four.baits = (four.baits + times * ones(charges.cmplt(four.reach))).max(Vec4::ZERO);
            if times > 0.0 {
                four.nearest = four.nearest.min(gaps);
            }
        }
    }
}
