//! The one scoring of places: harm given and taken, charges risked and offered, and keeping with friends. It works on
//! all of them at once.

use arrayvec::ArrayVec;
use watchsim_mordheim::rules::{charge, hiding, movement, vision};
use watchsim_tabletop::vectors::{Floats, Mask, Select, Simd, SimdBase, SimdFloat, SimdMask, ones, set_bits};
use watchsim_tabletop::{Between, Inches, Level, ModelId, PlaceVectors, Places, Position, Stand, Vec2};

use super::foes::{Cluster, Foes, Own};
use crate::curves::{one_if, ramps};
use crate::enemies::LADDER;
use crate::odds::Aiming;
use crate::view::View;
use crate::{casting, handlers};

/// About how often the test is passed to charge an enemy who is near but out of sight.
const DETECTS: f32 = 0.55;
/// What going round a wall or through a wood is reckoned to add to a charge, at most.
const DETOUR: f32 = 3.0;
/// Stands in for a vision of 0, which would be divided by.
const BLIND: f32 = 0.01;

/// How a model comes to each place: a bit for each that he moves to, and for each that he runs to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arrivals {
    pub moved: u64,
    pub ran: u64,
}

/// Of one place, or of all.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Score<T> {
    pub value: T,
    /// What he gains by being hidden there: 0 if he could not be.
    pub concealment: T,
    pub shot: T,
    pub danger: T,
}

/// A friend whom the model should keep near to.
#[derive(Clone, Copy)]
struct Tie {
    at: Vec2,
    range: f32,
    /// For each inch too far, and for being too far at all.
    per_inch: f32,
    flat: f32,
}

/// What is so of each place, whoever looks at it.
#[derive(Clone, Copy)]
struct Footing<S: Simd> {
    moved: Mask<S>,
    ran: Mask<S>,
    lit: Mask<S>,
    /// In the river or on a bridge.
    exposed: Mask<S>,
    /// Afloat or on a ladder, where he can neither shoot nor hide.
    wet: Mask<S>,
}

pub(crate) struct Scorer<'a, 'g> {
    view: View<'a, 'g>,
    own: Own,
    foes: Foes,
    ties: ArrayVec<Tie, 3>,
    /// The share of the risk of a charge, and of all danger, that he heeds.
    wariness: f32,
    heed: f32,
    may_shoot: bool,
    has_lantern: bool,
    /// How the dark treats him where he stands.
    darkness: Option<vision::Darkness>,
    here: Position,
    stride: f32,
    /// What being aloft is worth to him.
    perch: f32,
}

impl<'a, 'g> Scorer<'a, 'g> {
    /// For places within `stride` of `near`. It knows of no other model until it [looks round](Self::look_round): a
    /// scorer that is filled before it is returned gets copied, which is slow.
    #[inline(always)]
    pub(crate) fn new(view: View<'a, 'g>, model: ModelId, near: Position, stride: f32) -> Self {
        let (game, now, weights) = (view.game, view.now, view.judge.weights);
        let (combat_value, base) = (view.combat_value(model), game.base(model));
        let is_up = game.standing().contains(model) || !game.on_table().contains(model);
        let is_caster = game.pairing().specialists.casters.contains(model);
        let spell =
            is_caster.then(|| casting::spell_as_a_missile(view, model)).flatten().filter(|it| it.1 > combat_value.fire);
        let own = Own {
            model,
            base,
            kind: combat_value.kind.into(),
            fire: combat_value.fire,
            missile: combat_value.missile,
            aiming: if is_up { spell.map_or(combat_value.aiming, |it| it.0) } else { Aiming::default() },
            spell: spell.map(|it| it.1),
            reach: if is_up { movement::full_speed(game, model).0 } else { 0.0 },
            worth: view.worth(model),
            interrupted: now.stakes[model].interrupted,
        };
        Self {
            view,
            own,
            foes: Foes::default(),
            ties: ArrayVec::new(),
            wariness: if is_up { now.wariness } else { 1.0 },
            heed: if now.stealth.is_some() {
                weights.danger_unseen
            } else if now.is_unaware {
                weights.danger_unaware
            } else {
                1.0
            } / (1.0 + 0.25 * now.impatience),
            may_shoot: now.stealth.is_none() && !now.is_unaware && game.turn().0 > 0 && !game.engaged().contains(model),
            has_lantern: now.vision.is_some() && game.pairing().lanterns.contains(model),
            darkness: None,
            here: near,
            stride,
            perch: weights.aloft * combat_value.fire * view.judge.marksmanship(game, model) / (1.0 + now.impatience),
        }
    }

    /// Finds the enemies and friends who bear on him. `independence`, from 0 to 1, frees him from keeping with the
    /// others.
    pub(crate) fn look_round(&mut self, independence: f32) {
        let (game, model) = (self.view.game, self.own.model);
        if game.turn().0 == 0 || !self.view.now.is_at_ease(model) {
            self.foes.gather(self.view, &self.own, self.here, self.stride);
        }
        if self.is_in_play() && self.view.now.vision.is_some() {
            self.darkness = vision::darkness(game, model, Stand { position: self.here, base: self.own.base });
        }
        if game.turn().0 > 0 && (game.standing().contains(model) || !game.on_table().contains(model)) {
            self.tie_to_friends(independence);
        }
    }

    fn tie_to_friends(&mut self, independence: f32) {
        let (game, now, weights, model) = (self.view.game, self.view.now, self.view.judge.weights, self.own.model);
        let marksmanship = self.view.judge.marksmanship(game, model);
        let share = (1.0 - independence) * (1.0 - marksmanship * (1.0 - weights.straying_shooter).max(0.0));
        if share > 0.0 {
            self.ties.push(Tie {
                at: now.next_centre,
                range: now.radius,
                per_inch: weights.straying * share / (1.0 + now.impatience),
                flat: 0.0,
            });
        }
        let leader = game.pairing().leader(model.side()).filter(|&it| it != model && game.steady().contains(it));
        if let Some(leader) = leader.filter(|_| self.is_near()) {
            self.ties.push(Tie {
                at: game.position(leader).at,
                range: game.warrior(leader).leader_range().0 + 1.0,
                per_inch: 0.0,
                flat: weights.leadership,
            });
        }
        if let Some((friend, range)) = handlers::companion(game, model) {
            self.ties.push(Tie { at: game.position(friend).at, range, per_inch: weights.keeper, flat: 0.0 });
        }
    }

    /// Whether any enemy bears on where he stands.
    pub(crate) fn is_in_play(&self) -> bool {
        !self.foes.clusters.is_empty()
    }

    /// Whether any could charge him, or he them, after his move.
    pub(crate) fn is_near(&self) -> bool {
        !self.foes.near.is_empty()
    }

    /// `places` are the vectors of `list`.
    #[inline(always)]
    pub(super) fn score<S: Simd>(
        &self,
        list: &Places,
        places: &PlaceVectors<S>,
        arrivals: Arrivals,
    ) -> Score<Floats<S>> {
        let zero = places.all(0.0);
        let mut score = match self.is_in_play() {
            true => self.weigh(places, self.footing(list, places, arrivals)),
            false => Score { value: zero, concealment: zero, shot: zero, danger: zero },
        };
        score.value += self.perch * ones(places.aloft);
        for tie in &self.ties {
            let beyond = (places.distances(tie.at) - tie.range).max(0.0);
            score.value -= tie.per_inch * beyond + tie.flat * ramps(beyond - 0.5);
        }
        score
    }

    /// A bit for each place that is in a light.
    fn lit(&self, list: &Places, among: u64) -> u64 {
        let darkness =
            |position| vision::darkness(self.view.game, self.own.model, Stand { position, base: self.own.base });
        list.which(among, |position| darkness(position).is_some_and(|it| it.is_lit()))
    }

    /// A bit for each place that is in the water or on a ladder.
    fn wet(&self, list: &Places, among: u64) -> u64 {
        let is_in_water = |position| self.view.game.layout().is_in_water(Stand { position, base: self.own.base });
        list.which(among, |it| {
            if it.level == Level::Ground { is_in_water(it) } else { matches!(it.level, Level::Ladder(_)) }
        })
    }

    #[inline(always)]
    fn footing<S: Simd>(&self, list: &Places, places: &PlaceVectors<S>, arrivals: Arrivals) -> Footing<S> {
        let (game, simd) = (self.view.game, places.x.simd);
        let mut lit = 0;
        if let Some(darkness) = self.darkness.filter(|it| it.to_light.0 < self.stride) {
            // The nearest light is no further from where he stands than a lit place is.
            let ways = places.distances(self.here.at) + (places.z - self.here.z).abs();
            lit = self.lit(list, ways.simd_ge(darkness.to_light.0 - Inches::HAIR.0).to_bitmask());
        }
        let exposed = match game.layout().river() {
            Some(river) if game.scenario().has_water() => places.are_in(river),
            _ => Mask::splat(simd, false),
        };
        let doubtful = (exposed | places.aloft).to_bitmask();
        Footing {
            moved: Mask::from_bitmask(simd, arrivals.moved),
            ran: Mask::from_bitmask(simd, arrivals.ran),
            lit: Mask::from_bitmask(simd, lit),
            exposed,
            wet: Mask::from_bitmask(simd, if doubtful == 0 { 0 } else { self.wet(list, doubtful) }),
        }
    }

    /// How much longer than the crow's flight a charge from the cluster would be.
    #[inline(always)]
    fn detour<S: Simd>(&self, cluster: &Cluster, places: &PlaceVectors<S>, between: &Between<S>) -> Floats<S> {
        let (game, from) = (self.view.game, cluster.stand.position);
        let detour = between.extra_cost.min(DETOUR) * ones(!places.aloft) * one_if(from.level == Level::Ground);
        let Some(river) = game.layout().river().filter(|_| game.scenario().has_water()) else { return detour };
        let (start, ends) = (from.at.y.clamp(river.min.y, river.max.y), places.y.max(river.min.y).min(river.max.y));
        let is_parted = ends.simd_ne(start);
        if is_parted.all_false() {
            return detour;
        }
        let mut shortest = places.all(99.0);
        for x in game.layout().bridges() {
            let (aside, inland) = (places.x - x, places.y - ends);
            let from_bridge = (aside * aside + inland * inland).sqrt();
            shortest = shortest.min(from.at.distance(Vec2::new(x, start)) + (ends - start).abs() + from_bridge);
        }
        is_parted.select(detour + shortest - places.distances(from.at), detour)
    }

    /// Sight is taken to be blocked both ways or neither.
    #[inline(always)]
    fn weigh<S: Simd>(&self, places: &PlaceVectors<S>, footing: Footing<S>) -> Score<Floats<S>> {
        let (weights, own, aiming) = (self.view.judge.weights, &self.own, &self.own.aiming);
        let (layout, zero) = (self.view.game.layout(), places.all(0.0));
        let (moved, ran, aloft) = (ones(footing.moved), ones(footing.ran), ones(places.aloft));
        // The chance of being seen falls from 1 at half of the mean vision to 0 at one and a half times it.
        let dimness = self.view.now.vision.map_or(0.0, |it| it.max(BLIND).recip()) * ones(!footing.lit);
        let own_dimness = self.darkness.map_or(0.0, |it| it.vision.0.max(BLIND).recip());
        let sureness = weights.reach_doubt.recip();
        let [mut risk, mut fire, mut offered, mut shot, mut next_shot, mut shown] = [zero; 6];
        let mut unfound = !(footing.ran | footing.lit | footing.wet);
        for cluster in &self.foes.clusters {
            let between = layout.between(cluster.stand, places);
            let (gaps, blocked) = (places.ranges(cluster.stand.position) - 1.0, ones(between.blocked));
            unfound &= between.covered;
            if cluster.harm_taken > 0.0 {
                let mean = cluster.harm_taken.recip();
                let (range, nearest) = (cluster.range * mean, cluster.nearest * mean);
                let in_the_open = cluster.faces - cluster.long * ramps(gaps - range * 0.5);
                let harm = (in_the_open - cluster.harm_taken * ones(between.covered)).max(0.0);
                let share = weights.fired_on + weights.fired_on_first * ramps((nearest - gaps) * (1.0 / 3.0));
                let seen = ramps(1.0 - gaps * dimness) * (1.0 - blocked * (1.0 - weights.fired_on_unseen));
                fire += harm * ramps((range - gaps) * 0.5) * share * seen;
            }
            if cluster.harm_given > 0.0 {
                let gaps = gaps + cluster.further;
                let harm = cluster.harm_given * (1.0 - blocked) * ramps(1.0 - gaps * own_dimness);
                let faces = cluster.own_faces - aiming.long * ramps(gaps - aiming.range * 0.5);
                let spare = aiming.range - 0.5 - gaps;
                next_shot = next_shot.max(harm * faces * ramps((spare + weights.next_shot_reach) * 0.25));
                shot = shot.max(harm * (faces - aiming.moving * moved) * ramps(spare));
            }
            if cluster.near == 0 {
                continue;
            }
            let detour = self.detour(cluster, places, &between);
            for near in set_bits(cluster.near).map(|number| &self.foes.near[number]) {
                let gaps = places.ranges(near.position) - near.radii;
                let length = gaps + detour + (aloft - near.aloft).abs() * LADDER;
                let finds = 1.0 - blocked * (1.0 - DETECTS * ramps(charge::UNSEEN_CHARGE_RANGE.0 - gaps));
                unfound &= gaps.simd_gt(near.spotting_distance);
                risk += near.loss * ramps((near.reach - length) * sureness) * finds * ramps(1.0 - gaps * dimness);
                offered = offered.max(near.gain * finds * ramps((own.reach - 1.0 - length) * 0.5));
                if let Some(darkness) = self.darkness.filter(|_| self.has_lantern) {
                    shown += ramps(darkness.lantern_radius.0 - gaps);
                }
            }
        }
        let (dry, waiting) = (ones(!footing.wet), 1.0 - self.view.now.eagerness);
        let has_view = if self.view.now.history.unsighted.contains(own.model) { moved } else { places.all(1.0) };
        let (risk, per_face) = (dry * risk, dry * has_view * (aiming.shots / 6.0));
        let risk = self.wariness * own.worth * risk / (own.worth + weights.risk_overlap * risk);
        let openness = 1.0 + weights.footing * ones(footing.exposed) + weights.fired_on_waiting * waiting;
        let danger = self.heed * (risk + fire * openness);
        let can_shoot = 1.0 - (moved - ran) * (1.0 - aiming.after_moving) - ran * one_if(!aiming.after_running);
        let shot = weights.shot * one_if(self.may_shoot) * can_shoot * per_face * shot;
        let hides = if unfound.any_true() && hiding::may_hide(self.view.game, own.model) {
            ones(unfound & layout.shelter_at(places))
        } else {
            zero
        };
        let concealment = hides * (danger * (1.0 - weights.fired_on_unseen).max(0.0) + weights.hidden);
        let next_shot_worth = weights.next_shot + weights.next_shot_waiting * waiting + weights.height * aloft;
        let value = shot.max(concealment) - danger
            + per_face * next_shot * next_shot_worth
            + weights.charge_offered * dry * offered
            + weights.lantern * shown;
        Score { value, concealment, shot, danger }
    }
}
