//! The enemies who could notice or stop a party of runners.

use arrayvec::ArrayVec;
use watchsim_mordheim::Game;
use watchsim_tabletop::vectors::{Floats, Select, SimdBase, SimdFloat, WIDTH, load};
use watchsim_tabletop::{Bases, Level, MAX_MODELS, Vec2, vectorised};

use crate::curves::ramps;
use crate::enemies::LADDER;
use crate::situation::Situation;

/// The inches over which a guard goes from too late to in time.
const DOUBT: f32 = 10.0;
/// The charge of one who can stop nobody, and notices nobody either.
const NO_GUARD: f32 = -1e6;

/// As many as a vector holds.
struct Batch<'a> {
    bases: &'a Bases,
    pace: [f32; WIDTH],
    /// How far each charges, less the way down from where he is.
    charge: [f32; WIDTH],
    /// His best chance so far of stopping someone.
    chance: [f32; WIDTH],
}

pub(super) struct Guards<'a>(ArrayVec<Batch<'a>, { MAX_MODELS / WIDTH }>);

impl<'a> Guards<'a> {
    #[inline]
    pub(super) fn of(game: &Game, now: &'a Situation) -> Self {
        let (mut batches, away) = (ArrayVec::new(), game.fleeing() | game.absent());
        for (batch, enemies) in now.enemies.batches() {
            let (mut pace, mut charge) = ([0.0; WIDTH], [NO_GUARD; WIDTH]);
            for (lane, enemy) in enemies.iter().enumerate().filter(|(_, it)| !away.contains(it.id)) {
                let post = enemy.stand.position;
                let down = if post.level == Level::Ground { 0.0 } else { LADDER + post.z };
                pace[lane] = now.pace(enemy.id);
                charge[lane] = if enemy.reach == 0.0 { -pace[lane] } else { enemy.reach } - down;
            }
            batches.push(Batch { bases: &batch.bases, pace, charge, chance: [0.0; WIDTH] });
        }
        Self(batches)
    }

    /// Forgets the runners who have been added.
    pub(super) fn reset(&mut self) {
        self.0.iter_mut().for_each(|batch| batch.chance = [0.0; WIDTH]);
    }

    /// The chance that none notices a runner between two points. One on the line does with the chance `noticed`, and
    /// one who is `range` from it with half of that.
    pub(super) fn chance_to_miss(&self, [from, to]: [Vec2; 2], range: f32, noticed: f32) -> f32 {
        let mut chance = 1.0;
        vectorised!(simd => for batch in &self.0 {
            let remoteness = batch.bases.squared_distances_from_line(simd, from, to) * (range * range).recip();
            let misses = 1.0 - noticed / (1.0 + remoteness * remoteness * remoteness);
            chance *=
                load(simd, &batch.charge).simd_eq(NO_GUARD).select(Floats::splat(simd, 1.0), misses).reduce_product();
        });
        chance
    }

    /// Adds a runner who is seen for `turns` before he halts at `halt`, and is `exposed` (0 to 1) to a charge there.
    /// Gives the number of guards who are expected to stop one of the runners so far.
    pub(super) fn add_runner(&mut self, halt: Vec2, turns: f32, exposed: f32) -> f32 {
        let mut stoppers = 0.0;
        vectorised!(simd => for batch in &mut self.0 {
            let reach = load(simd, &batch.pace) * (turns - 1.5) + load(simd, &batch.charge);
            let slack = reach - batch.bases.squared_distances(simd, halt).sqrt();
            let chance = load(simd, &batch.chance).max(ramps(slack * DOUBT.recip()) * exposed);
            batch.chance = chance.into();
            stoppers += chance.reduce_sum();
        });
        stoppers
    }
}
