//! The enemies who bear on one model's move, boiled down to the numbers that scoring needs.

use arrayvec::ArrayVec;
use watchsim_tabletop::{Base, Level, ModelId, Position, Stand};

use crate::curves::one_if;
use crate::enemies::Enemy;
use crate::odds::Aiming;
use crate::view::View;

/// Enemies who stand together are reckoned to see the same things. They may be so far apart, and further by this share
/// of how far off they are.
const TOGETHER: f32 = 1.5;
const TOGETHER_AT_RANGE: f32 = 0.25;
pub(super) const MOST_CLUSTERS: usize = 5;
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
    pub has_near: bool,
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
    pub cluster: usize,
}

/// What the model himself brings.
#[derive(Clone, Copy)]
pub(super) struct Own {
    pub model: ModelId,
    pub base: Base,
    pub aiming: Aiming,
    /// The harm of a spell that he would rather cast than shoot.
    pub spell: Option<f32>,
    pub reach: f32,
    pub worth: f32,
}

#[derive(Default)]
pub(super) struct Foes {
    pub clusters: ArrayVec<Cluster, MOST_CLUSTERS>,
    pub near: ArrayVec<Near, MOST_NEAR>,
}

impl Foes {
    /// Lists those who bear on any place within `stride` of `at`.
    #[inline]
    pub(super) fn gather(&mut self, view: View, own: &Own, at: Position, stride: f32) {
        let (game, weights, combat_value) = (view.game, view.judge.weights, view.combat_value(own.model));
        let (untargetable, interrupted) = (game.hidden() | game.engaged(), view.now.stakes[own.model].interrupted);
        let (book, kind) = (view.judge.book, view.judge.book.kind(game.kit(own.model)));
        let enemies = &view.now.enemies;
        for (place, enemy) in enemies.iter().enumerate() {
            let distance = enemy.stand.position.at.distance(at.at);
            let is_within = |range: f32| range > 0.0 && distance < range + stride + 1.5;
            let is_near = is_within(enemy.reach.max(own.reach)) && !self.near.is_full();
            let (fires, is_target) = (
                is_within(enemy.range),
                is_within(own.aiming.range + one_if(own.aiming.range > 0.0) * weights.next_shot_reach)
                    && !untargetable.contains(enemy.id),
            );
            if !(is_near || fires || is_target) {
                continue;
            }
            let number = self.cluster_of(enemy, distance);
            let (cluster, stakes) = (&mut self.clusters[number], &view.now.stakes[enemy.id]);
            let (attack, answer, further) =
                (book.between(kind, enemy.kind), book.between(enemy.kind, kind), distance - cluster.distance);
            if fires {
                let harm = enemy.shots * (answer.per_hit[enemy.missile] * own.worth + interrupted);
                cluster.harm_taken += harm;
                cluster.faces += harm * (enemy.faces + one_if(own.base == Base::Large));
                cluster.long += harm * enemy.long;
                cluster.range += harm * (enemy.range - further);
                cluster.nearest += harm * (enemies.nearest(place) - further);
            }
            if is_target {
                let harm = own.spell.unwrap_or(attack.per_hit[combat_value.missile] * stakes.worth);
                let harm = harm * stakes.shot + stakes.interrupted;
                let faces = own.aiming.faces + one_if(enemy.stand.base == Base::Large)
                    - own.aiming.cover * one_if(enemy.is_sheltered);
                // Of equal targets the nearer comes into range first.
                if harm * (faces - 0.1 * further) > cluster.harm_given * (cluster.own_faces - 0.1 * cluster.further) {
                    (cluster.harm_given, cluster.own_faces, cluster.further) = (harm, faces, further);
                }
            }
            if is_near {
                let loss = match own.reach == 0.0 {
                    true => view.chance_to_finish(enemy.id, own.model) * own.worth,
                    false => {
                        weights.charged * answer.gain(own.worth, stakes.worth).max(0.0)
                            + weights.charged_blows * answer.charging * own.worth
                            + weights.charged_shooter * combat_value.fire
                            + interrupted
                    }
                };
                let gain = match game.engaged().contains(enemy.id) || enemy.is_down {
                    true => weights.charge_offered_help + attack.charging * stakes.worth,
                    false => {
                        attack.gain(stakes.worth, own.worth)
                            + weights.charge_offered_base
                            + weights.silencing * enemy.fire
                    }
                };
                cluster.has_near = true;
                self.near.push(Near {
                    position: enemy.stand.position,
                    radii: enemy.stand.base.radius() + own.base.radius(),
                    aloft: one_if(enemy.stand.position.level != Level::Ground),
                    reach: enemy.reach + weights.reach_margin,
                    spotting_distance: enemy.spotting_distance,
                    loss: one_if(enemy.reach > 0.0) * loss / (1.0 + weights.shared_risk * enemies.baits(place)),
                    gain: (gain + stakes.held + stakes.interrupted).max(0.0),
                    cluster: number,
                });
            }
        }
    }

    /// The cluster that `enemy` joins or begins. With no room for another, it is the nearest to him.
    #[inline]
    fn cluster_of(&mut self, enemy: &Enemy, distance: f32) -> usize {
        let (position, mut nearest, mut least) = (enemy.stand.position, 0, f32::MAX);
        for (number, cluster) in self.clusters.iter().enumerate() {
            let apart = cluster.stand.position.at.distance_squared(position.at)
                + 400.0 * one_if(cluster.stand.position.level != position.level);
            if apart < least {
                (nearest, least) = (number, apart);
            }
        }
        let together = TOGETHER + TOGETHER_AT_RANGE * distance;
        if least < together * together || self.clusters.is_full() {
            return nearest;
        }
        let [harm_taken, faces, long, range, nearest, harm_given, own_faces, further] = [0.0; 8];
        let stand = enemy.stand;
        self.clusters.push(Cluster {
            stand,
            distance,
            harm_taken,
            faces,
            long,
            range,
            nearest,
            harm_given,
            own_faces,
            further,
            has_near: false,
        });
        self.clusters.len() - 1
    }
}
