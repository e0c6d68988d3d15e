//! The enemies as they bear on where to stand, listed so that many are measured at once.

use std::ops::Deref;

use arrayvec::ArrayVec;
use watchsim_mordheim::Game;
use watchsim_tabletop::vectors::{Floats, Select, Simd, SimdBase, WIDTH, least, load, ones};
use watchsim_tabletop::{Bases, MAX_MODELS, ModelId, ModelSet, Stand, vectorised};

use crate::curves::one_if;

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
    /// Whether he is neither hidden nor in combat.
    pub is_targetable: bool,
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

/// As many enemies as a vector holds.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Batch {
    pub bases: Bases,
    pub reach: [f32; WIDTH],
    pub range: [f32; WIDTH],
    /// What each is ranked by besides his gap: nothing, [`FALLEN`] or [`ABSENT`].
    remoteness: [f32; WIDTH],
    /// The gap to the nearest of the side, and how many of it are in his reach.
    pub nearest: [f32; WIDTH],
    pub baits: [f32; WIDTH],
    /// A bit for each enemy, and for each who may be shot at.
    pub listed: u64,
    pub targetable: u64,
}

impl Batch {
    /// From base to base, and that with what a ladder adds to a charge.
    #[inline(always)]
    fn gaps<S: Simd>(&self, simd: S, stand: Stand) -> [Floats<S>; 2] {
        let gaps = self.bases.gaps(simd, stand);
        [gaps, self.bases.are_on(simd, stand.position.level).select(gaps, gaps + LADDER)]
    }
}

/// The best shots first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Enemies {
    list: ArrayVec<Enemy, MAX_MODELS>,
    batches: ArrayVec<Batch, { MAX_MODELS / WIDTH }>,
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
        self.batches.clear();
    }

    /// One for whom there is no room is left out. `nearest` is his gap to the nearest of the side.
    #[inline(always)]
    pub(crate) fn push(&mut self, enemy: Enemy, is_on_table: bool, nearest: f32) {
        let number = self.list.len();
        if self.list.try_push(enemy).is_err() {
            return;
        }
        if number % WIDTH == 0 {
            self.batches.push(Batch { remoteness: [ABSENT; WIDTH], ..Batch::default() });
        }
        let (batch, lane) = (&mut self.batches[number / WIDTH], number % WIDTH);
        batch.bases.put(lane, enemy.stand);
        (batch.reach[lane], batch.range[lane], batch.nearest[lane]) = (enemy.reach, enemy.range, nearest);
        batch.remoteness[lane] = if is_on_table { FALLEN * one_if(enemy.is_down) } else { ABSENT };
        batch.listed |= 1 << lane;
        batch.targetable |= u64::from(enemy.is_targetable) << lane;
    }

    /// Each batch with its enemies.
    #[inline(always)]
    pub(crate) fn batches(&self) -> impl Iterator<Item = (&Batch, &[Enemy])> {
        self.batches.iter().zip(self.list.chunks(WIDTH))
    }

    /// The gap from an enemy to the nearest of the side.
    #[inline]
    pub(crate) fn nearest(&self, number: usize) -> f32 {
        self.batches[number / WIDTH].nearest[number % WIDTH]
    }

    /// Fills in the bearing of each of `models`, and counts `targets` in each enemy's `nearest` and `baits`.
    pub(crate) fn take_bearings(
        &mut self,
        game: &Game,
        models: ModelSet,
        targets: ModelSet,
        bearings: &mut [Bearing; MAX_MODELS],
    ) {
        vectorised!(simd => for model in models {
            bearings[model.slot()] = self.take_bearing(simd, game.stand(model), targets.contains(model));
        });
    }

    #[inline(always)]
    fn take_bearing<S: Simd>(&mut self, simd: S, stand: Stand, is_target: bool) -> Bearing {
        let (mut bearing, mut remoteness) = (Bearing { enemy: None, gap: NOBODY, slack: NOBODY, threat: None }, ABSENT);
        for (batch, enemies) in self.batches.iter_mut().zip(self.list.chunks(WIDTH)) {
            let ([gaps, charges], reach) = (batch.gaps(simd, stand), load(simd, &batch.reach));
            let is_there = load(simd, &batch.remoteness).simd_lt(ABSENT);
            let slack = (is_there & reach.simd_gt(0.0)).select(charges - reach, Floats::splat(simd, NOBODY));
            let (nearest, threat) = (least(gaps + load(simd, &batch.remoteness)), least(slack));
            if nearest.0 < remoteness {
                (remoteness, bearing.enemy, bearing.gap) = (nearest.0, Some(enemies[nearest.1].id), gaps[nearest.1]);
            }
            if threat.0 < bearing.slack {
                (bearing.slack, bearing.threat) = (threat.0, Some(enemies[threat.1].id));
            }
            if is_target {
                let nearest = load(simd, &batch.nearest);
                batch.nearest = is_there.select(nearest.min(gaps), nearest).into();
                batch.baits = (load(simd, &batch.baits) + ones(slack.simd_lt(0.0))).into();
            }
        }
        bearing
    }

    /// Counts a model at `stand` among those whom each enemy could charge or shoot, `times` over.
    pub(crate) fn count_as_target(&mut self, stand: Stand, times: f32) {
        vectorised!(simd => for batch in &mut self.batches {
            let [gaps, charges] = batch.gaps(simd, stand);
            let baits = load(simd, &batch.baits) + times * ones(charges.simd_lt(load(simd, &batch.reach)));
            batch.baits = baits.max(0.0).into();
            if times > 0.0 {
                batch.nearest = gaps.min(load(simd, &batch.nearest)).into();
            }
        });
    }
}
