//! The enemies who could notice or stop a party of runners, four at a time.

use arrayvec::ArrayVec;
use watchsim_mordheim::Game;
use watchsim_tabletop::{Level, MAX_MODELS, Vec2, Vec4};

use crate::curves::ramps;
use crate::enemies::LADDER;
use crate::situation::{Situation, pace};

/// The inches over which a guard goes from too late to in time.
const DOUBT: f32 = 10.0;

#[derive(Clone, Copy)]
struct Four {
    x: Vec4,
    y: Vec4,
    pace: Vec4,
    /// How far he charges, less the way down from where he is.
    charge: Vec4,
    /// His best chance so far of stopping someone.
    chance: Vec4,
}

impl Four {
    /// Too far off to notice or stop anybody.
    const ABSENT: Self =
        Self { x: Vec4::splat(1e6), y: Vec4::ZERO, pace: Vec4::ZERO, charge: Vec4::ZERO, chance: Vec4::ZERO };
}

pub(super) struct Guards(ArrayVec<Four, { MAX_MODELS / 4 }>);

impl Guards {
    #[inline]
    pub(super) fn of(game: &Game, now: &Situation) -> Self {
        let mut fours = ArrayVec::new();
        let free = now.enemies.iter().filter(|it| !(game.fleeing() | game.absent()).contains(it.id));
        for (number, enemy) in free.enumerate() {
            if number % 4 == 0 {
                fours.push(Four::ABSENT);
            }
            let (four, lane, post) = (&mut fours[number / 4], number % 4, enemy.stand.position);
            let down = if post.level == Level::Ground { 0.0 } else { LADDER + post.z };
            let pace = pace(game, enemy.id);
            let head_start = if enemy.reach == 0.0 { -pace } else { enemy.reach };
            (four.x[lane], four.y[lane]) = post.at.into();
            (four.pace[lane], four.charge[lane]) = (pace, head_start - down);
        }
        Self(fours)
    }

    /// The chance that none notices a runner between two points. One on the line does with the chance `noticed`, and
    /// one who is `range` from it with half of that.
    #[inline]
    pub(super) fn chance_to_miss(&self, [from, to]: [Vec2; 2], range: f32, noticed: f32) -> f32 {
        let along = to - from;
        let length = along.length_squared().max(1e-9);
        let misses = self.0.iter().flat_map(|four| {
            let share = ((four.x - from.x) * along.x + (four.y - from.y) * along.y) / length;
            let share = share.clamp(Vec4::ZERO, Vec4::ONE);
            let (x, y) = (from.x + along.x * share - four.x, from.y + along.y * share - four.y);
            let remoteness = (x * x + y * y) / (range * range);
            (1.0 - noticed / (1.0 + remoteness * remoteness * remoteness)).to_array()
        });
        misses.product()
    }

    /// Adds a runner who is seen for `turns` before he halts at `halt`, and is `exposed` (0 to 1) to a charge there.
    /// Returns `others` plus the number of guards who are expected to stop one of the runners so far.
    #[inline]
    pub(super) fn add_runner(&mut self, halt: Vec2, turns: f32, exposed: f32, others: f32) -> f32 {
        self.0.iter_mut().fold(others, |stoppers, four| {
            let (x, y) = (four.x - halt.x, four.y - halt.y);
            let slack = four.pace * (turns - 1.5) + four.charge - (x * x + y * y).sqrt();
            four.chance = four.chance.max(ramps(slack / DOUBT) * exposed);
            four.chance.to_array().iter().fold(stoppers, |sum, chance| sum + chance)
        })
    }
}
