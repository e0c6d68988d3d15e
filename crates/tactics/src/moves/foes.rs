//! The enemies who bear on one model's move, boiled down to the numbers that scoring needs.

use arrayvec::ArrayVec;
use watchsim_tabletop::vectors::{Floats, Simd, SimdBase, SimdFloat, SimdMask, WIDTH, load, ones, set_bits};
use watchsim_tabletop::{Base, Level, ModelId, Position, Stand, vectorised};

use crate::curves::one_if;
use crate::enemies::{Batch, Enemy};
use crate::odds::Aiming;
use crate::view::View;

/// Enemies who stand together are reckoned to see the same things. They may be so far apart, and further by this share
/// of how far off they are.
const TOGETHER: f32 = 1.5;
const TOGETHER_AT_RANGE: f32 = 0.25;
const MOST_CLUSTERS: usize = 4;
const MOST_NEAR: usize = 12;

/// Enemies who stand together: their shooting, and the best target among them. Ranges are from the first of them.
#[derive(Clone, Copy)]
pub(super) struct Cluster {
    pub stand: Stand,
    distance: f32,
    /// What each face of the D6 that hits would cost him.
    pub harm_taken: f32,
    /// These four are sums weighted by that: the faces that hit, how many fewer do at long range, the range, and the
    /// range of their present closest target.
    pub faces: f32,
    pub long: f32,
    pub range: f32,
    pub nearest: f32,
    /// What a hit on the target gains, the faces that hit him, and how much further off he is.
    pub harm_given: f32,
    pub own_faces: f32,
    pub further: f32,
    /// A bit for each of them who is [`Near`].
    pub near: u64,
}

/// One who could charge him after his move, or be charged.
#[derive(Clone, Copy)]
pub(super) struct Near {
    pub position: Position,
    /// Both bases' radii.
    pub radii: f32,
    pub aloft: f32,
    pub reach: f32,
    pub spotting_distance: f32,
    /// What his charge would cost, and what charging him would gain.
    pub loss: f32,
    pub gain: f32,
}

/// What the model himself brings.
#[derive(Clone, Copy)]
pub(super) struct Own {
    pub model: ModelId,
    pub base: Base,
    /// His place in the book of odds.
    pub kind: usize,
    pub fire: f32,
    pub missile: usize,
    pub aiming: Aiming,
    /// The harm of a spell that he would rather cast than shoot.
    pub spell: Option<f32>,
    pub reach: f32,
    pub worth: f32,
    /// Besides, for any hit or charge that interrupts his work.
    pub interrupted: f32,
}

#[derive(Default)]
pub(super) struct Foes {
    pub clusters: ArrayVec<Cluster, MOST_CLUSTERS>,
    pub near: ArrayVec<Near, MOST_NEAR>,
}

/// A bit for each enemy of a batch who bears on the model, in each way that he can.
#[derive(Clone, Copy)]
struct Concerns {
    fires: u64,
    is_target: u64,
    is_near: u64,
}

impl Foes {
    /// Lists those who bear on any place within `stride` of `at`.
    pub(super) fn gather(&mut self, view: View, own: &Own, at: Position, stride: f32) {
        let shot = own.aiming.range + one_if(own.aiming.range > 0.0) * view.judge.weights.next_shot_reach;
        for (batch, enemies) in view.now.enemies.batches() {
            let (mut distances, mut members) = ([0.0; WIDTH], [0; MOST_CLUSTERS]);
            let concerns = vectorised!(simd => {
                let far = batch.bases.squared_distances(simd, at.at).sqrt();
                let beyond = (far - (stride + 1.5)).max(0.0);
                let concerns = Concerns {
                    fires: beyond.simd_lt(load(simd, &batch.range)).to_bitmask(),
                    is_target: beyond.simd_lt(shot).to_bitmask() & batch.targetable,
                    is_near: beyond.simd_lt(load(simd, &batch.reach).max(own.reach)).to_bitmask() & batch.listed,
                };
                distances = far.into();
                members = self.sort_into_clusters(
                    batch,
                    enemies,
                    far,
                    concerns.fires | concerns.is_target | concerns.is_near,
                );
                concerns
            });
            // If there is no room for all, the worst shots are left out.
            let mut is_near = concerns.is_near;
            while is_near.count_ones() as usize > self.near.remaining_capacity() {
                is_near ^= 1 << is_near.ilog2();
            }
            for (cluster, members) in self.clusters.iter_mut().zip(members) {
                for lane in set_bits(members & concerns.fires) {
                    cluster.add_fire(view, own, &enemies[lane], distances[lane], batch.nearest[lane]);
                }
                for lane in set_bits(members & concerns.is_target) {
                    cluster.add_target(view, own, &enemies[lane], distances[lane]);
                }
                for lane in set_bits(members & is_near) {
                    cluster.near |= 1 << self.near.len();
                    self.near.push(Near::of(view, own, &enemies[lane], batch.baits[lane]));
                }
            }
        }
    }

    /// Gives, for each cluster, a bit for each of `among` who is nearest to it. While there is room, one who is near to
    /// none begins another.
    #[inline(always)]
    fn sort_into_clusters<S: Simd>(
        &mut self,
        batch: &Batch,
        enemies: &[Enemy],
        distances: Floats<S>,
        among: u64,
    ) -> [u64; MOST_CLUSTERS] {
        let (simd, together) = (distances.simd, TOGETHER + TOGETHER_AT_RANGE * distances);
        let (mut members, mut least, mut left) = ([0; MOST_CLUSTERS], Floats::splat(simd, f32::MAX), among);
        for number in 0..MOST_CLUSTERS {
            if number == self.clusters.len() {
                let Some(lane) = set_bits(left).next() else { break };
                self.clusters.push(Cluster::at(enemies[lane].stand, distances[lane]));
            }
            let position = self.clusters[number].stand.position;
            let apart = batch.bases.squared_distances(simd, position.at)
                + 400.0 * ones(!batch.bases.are_on(simd, position.level));
            let nearer = apart.simd_lt(least).to_bitmask() & among;
            members.iter_mut().for_each(|members| *members &= !nearer);
            (members[number], least) = (nearer, least.min(apart));
            left &= least.simd_ge(together * together).to_bitmask();
        }
        members
    }
}

impl Cluster {
    #[inline(always)]
    fn at(stand: Stand, distance: f32) -> Self {
        let [harm_taken, faces, long, range, nearest, harm_given, own_faces, further] = [0.0; 8];
        Self { stand, distance, harm_taken, faces, long, range, nearest, harm_given, own_faces, further, near: 0 }
    }

    #[inline(always)]
    fn add_fire(&mut self, view: View, own: &Own, enemy: &Enemy, distance: f32, nearest: f32) {
        let per_hit = view.judge.book.between(enemy.kind, own.kind).per_hit[enemy.missile];
        let (harm, further) = (enemy.shots * (per_hit * own.worth + own.interrupted), distance - self.distance);
        self.harm_taken += harm;
        self.faces += harm * (enemy.faces + one_if(own.base == Base::Large));
        self.long += harm * enemy.long;
        self.range += harm * (enemy.range - further);
        self.nearest += harm * (nearest - further);
    }

    #[inline(always)]
    fn add_target(&mut self, view: View, own: &Own, enemy: &Enemy, distance: f32) {
        let (stakes, further) = (&view.now.stakes[enemy.id], distance - self.distance);
        let per_hit = view.judge.book.between(own.kind, enemy.kind).per_hit[own.missile];
        let harm = own.spell.unwrap_or(per_hit * stakes.worth) * stakes.shot + stakes.interrupted;
        let faces =
            own.aiming.faces + one_if(enemy.stand.base == Base::Large) - own.aiming.cover * one_if(enemy.is_sheltered);
        // Of equal targets the nearer comes into range first.
        if harm * (faces - 0.1 * further) > self.harm_given * (self.own_faces - 0.1 * self.further) {
            (self.harm_given, self.own_faces, self.further) = (harm, faces, further);
        }
    }
}

impl Near {
    /// `baits` is how many of the side are in his reach.
    #[inline(always)]
    fn of(view: View, own: &Own, enemy: &Enemy, baits: f32) -> Self {
        let (weights, stakes) = (view.judge.weights, &view.now.stakes[enemy.id]);
        let (attack, answer) =
            (view.judge.book.between(own.kind, enemy.kind), view.judge.book.between(enemy.kind, own.kind));
        let loss = match own.reach == 0.0 {
            true => view.chance_to_finish(enemy.id, own.model) * own.worth,
            false => {
                weights.charged * answer.gain(own.worth, stakes.worth).max(0.0)
                    + weights.charged_blows * answer.charging * own.worth
                    + weights.charged_shooter * own.fire
                    + own.interrupted
            }
        };
        let gain = match view.game.engaged().contains(enemy.id) || enemy.is_down {
            true => weights.charge_offered_help + attack.charging * stakes.worth,
            false => {
                attack.gain(stakes.worth, own.worth) + weights.charge_offered_base + weights.silencing * enemy.fire
            }
        };
        Self {
            position: enemy.stand.position,
            radii: enemy.stand.base.radius() + own.base.radius(),
            aloft: one_if(enemy.stand.position.level != Level::Ground),
            reach: enemy.reach + weights.reach_margin,
            spotting_distance: enemy.spotting_distance,
            loss: one_if(enemy.reach > 0.0) * loss / (1.0 + weights.shared_risk * baits),
            gain: (gain + stakes.held + stakes.interrupted).max(0.0),
        }
    }
}
