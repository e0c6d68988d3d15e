//! The one scoring of places: harm given and taken, charges risked and offered, and keeping with friends. It works on
//! four places at a time.

use arrayvec::ArrayVec;
use watchsim_mordheim::rules::{charge, hiding, movement, vision};
use watchsim_tabletop::{Between, FOURS, FourPlaces, Inches, Level, ModelId, Places, Position, Stand, Vec2, Vec4};

use super::foes::{Cluster, Foes, MOST_CLUSTERS, Own};
use crate::curves::{one_if, ones, ramps};
use crate::enemies::LADDER;
use crate::goals::Barrier;
use crate::odds::Aiming;
use crate::view::View;
use crate::{casting, handlers};

/// The most places that are scored together.
pub(crate) const MOST_PLACES: usize = 4 * FOURS;
/// About how often the test is passed to charge an enemy who is near but out of sight.
const DETECTS: f32 = 0.55;
/// What going round a wall or through a wood is reckoned to add to a charge, at most.
const DETOUR: f32 = 3.0;

/// How a model comes to a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arrival {
    Stays,
    Walks,
    Runs,
}

/// Of four places, or with `f32` of one.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Score<T = Vec4> {
    pub value: T,
    /// What he gains by being hidden there: 0 if he could not be.
    pub concealment: T,
    pub shot: T,
    pub danger: T,
}

impl Score {
    pub(crate) fn lane(&self, lane: usize) -> Score<f32> {
        Score {
            value: self.value[lane],
            concealment: self.concealment[lane],
            shot: self.shot[lane],
            danger: self.danger[lane],
        }
    }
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

/// What is so of four places, whoever looks at them.
#[derive(Clone, Copy, Default)]
struct Footing {
    /// Ones and zeros.
    moved: Vec4,
    ran: Vec4,
    sheltered: Vec4,
    lit: Vec4,
    /// In the river or on a bridge.
    exposed: Vec4,
    /// Afloat or on a ladder, where he can neither shoot nor hide.
    wet: Vec4,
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
    may_hide: bool,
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
            aiming: if is_up { spell.map_or(combat_value.aiming, |it| it.0) } else { Aiming::default() },
            spell: spell.map(|it| it.1),
            reach: if is_up { movement::full_speed(game, model).0 } else { 0.0 },
            worth: view.worth(model),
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
            may_hide: hiding::may_hide(game, model),
            has_lantern: now.vision.is_some() && game.pairing().lanterns.contains(model),
            darkness: now.vision.and_then(|_| vision::darkness(game, model, Stand { position: near, base })),
            here: near,
            stride,
            perch: weights.aloft * combat_value.fire * view.judge.marksmanship(game, model) / (1.0 + now.impatience),
        }
    }

    /// Finds the enemies and friends who bear on him. `independence`, from 0 to 1, frees him from keeping with the others.
    pub(crate) fn look_round(&mut self, independence: f32) {
        let (game, model) = (self.view.game, self.own.model);
        if game.turn().0 == 0 || !self.view.now.is_at_ease(model) {
            self.foes.gather(self.view, &self.own, self.here, self.stride);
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

    /// `places` is made of `positions`, which he comes to as `arrivals` say.
    pub(crate) fn score(&self, places: &Places, positions: &[Position], arrivals: &[Arrival]) -> [Score; FOURS] {
        let (layout, mut scores) = (self.view.game.layout(), [Score::default(); FOURS]);
        if self.is_in_play() {
            let mut between: ArrayVec<[Between; FOURS], MOST_CLUSTERS> = ArrayVec::new();
            for (number, cluster) in self.foes.clusters.iter().enumerate() {
                between.push(Default::default());
                layout.add_between(cluster.stand, places, &mut between[number]);
            }
            let sheltered = if self.may_hide { layout.shelter_at(places) } else { [Vec4::ZERO; FOURS] };
            for (number, (four, (positions, arrivals))) in
                places.fours.iter().zip(positions.chunks(4).zip(arrivals.chunks(4))).enumerate()
            {
                let footing = Footing { sheltered: sheltered[number], ..self.footing(four, positions, arrivals) };
                scores[number] = self.weigh(four, &footing, |cluster| &between[cluster][number]);
            }
        }
        for (four, score) in places.fours.iter().zip(&mut scores) {
            score.value += self.perch * four.aloft;
        }
        for tie in &self.ties {
            for (four, score) in places.fours.iter().zip(&mut scores) {
                let beyond = (four.distances(tie.at) - tie.range).max(Vec4::ZERO);
                score.value -= tie.per_inch * beyond + tie.flat * ramps(beyond - 0.5);
            }
        }
        scores
    }

    /// A quick test, which no lit place fails: the nearest light is no further from where he stands than the place is.
    #[inline]
    fn may_be_lit(&self, place: Position) -> bool {
        let way = place.at.distance(self.here.at) + (place.z - self.here.z).abs();
        self.darkness.is_some_and(|it| it.to_light.0 <= way + Inches::HAIR.0)
    }

    #[inline]
    fn footing(&self, four: &FourPlaces, positions: &[Position], arrivals: &[Arrival]) -> Footing {
        let (game, base) = (self.view.game, self.own.base);
        let lanes = |test: &dyn Fn(Stand) -> bool| {
            Vec4::from_array(std::array::from_fn(|lane| {
                one_if(positions.get(lane).is_some_and(|&position| test(Stand { position, base })))
            }))
        };
        let arrival =
            Vec4::from_array(std::array::from_fn(|lane| f32::from(arrivals[lane.min(arrivals.len() - 1)] as u8)));
        let mut footing =
            Footing { moved: arrival.min(Vec4::ONE), ran: (arrival - 1.0).max(Vec4::ZERO), ..Footing::default() };
        if self.darkness.is_some_and(|it| it.to_light.0 < self.stride) {
            let is_lit = |stand| vision::darkness(game, self.own.model, stand).is_some_and(|it| it.is_lit());
            footing.lit = lanes(&|stand| self.may_be_lit(stand.position) && is_lit(stand));
        }
        let exposed = game.layout().river().filter(|_| game.scenario().has_water()).map(|river| four.are_in(river));
        if let Some(exposed) = exposed.filter(|it| it.any()) {
            (footing.exposed, footing.wet) = (ones(exposed), lanes(&|stand| game.layout().is_in_water(stand)));
        }
        if four.aloft != Vec4::ZERO {
            footing.wet += lanes(&|stand| matches!(stand.position.level, Level::Ladder(_)));
        }
        footing
    }

    /// How much longer than the crow's flight a charge from the cluster would be.
    #[inline]
    fn detour(&self, cluster: &Cluster, four: &FourPlaces, between: &Between) -> Vec4 {
        let (game, from) = (self.view.game, cluster.stand.position);
        let detour =
            between.extra_cost.min(Vec4::splat(DETOUR)) * (1.0 - four.aloft) * one_if(from.level == Level::Ground);
        let Some(river) = game.layout().river().filter(|_| game.scenario().has_water()) else { return detour };
        let (start, ends) = (
            from.at.y.clamp(river.min.y, river.max.y),
            four.y.clamp(Vec4::splat(river.min.y), Vec4::splat(river.max.y)),
        );
        let is_parted = ends.cmpne(Vec4::splat(start));
        if !is_parted.any() {
            return detour;
        }
        let by_bridge = |x: f32| {
            let (aside, inland) = (four.x - x, four.y - ends);
            from.at.distance(Vec2::new(x, start)) + (ends - start).abs() + (aside * aside + inland * inland).sqrt()
        };
        let shortest = Barrier::bridges(game).map(by_bridge).fold(Vec4::splat(99.0), Vec4::min);
        Vec4::select(is_parted, detour + shortest - four.distances(from.at), detour)
    }

    /// Sight is taken to be blocked both ways or neither.
    #[inline]
    fn weigh<'b>(&self, four: &FourPlaces, footing: &Footing, between: impl Fn(usize) -> &'b Between) -> Score {
        let (weights, own, aiming) = (self.view.judge.weights, &self.own, &self.own.aiming);
        // The chance of being seen falls from 1 at half of the mean vision to 0 at one and a half times it.
        let dimness = self.view.now.vision.map_or(0.0, f32::recip) * (1.0 - footing.lit);
        let own_dimness = self.darkness.map_or(0.0, |it| it.vision.0.recip());
        let [mut risk, mut fire, mut offered, mut shot, mut next_shot, mut found, mut shown] = [Vec4::ZERO; 7];
        let mut detours = [Vec4::ZERO; MOST_CLUSTERS];
        for (number, cluster) in self.foes.clusters.iter().enumerate() {
            let (gaps, &Between { blocked, covered, .. }) =
                (four.ranges(cluster.stand.position) - 1.0, between(number));
            found = found.max(1.0 - covered);
            if cluster.harm_taken > 0.0 {
                let mean = cluster.harm_taken.recip();
                let (range, nearest) = (cluster.range * mean, cluster.nearest * mean);
                let harm = (cluster.faces - cluster.long * ramps(gaps - range * 0.5) - cluster.harm_taken * covered)
                    .max(Vec4::ZERO);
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
                shot = shot.max(harm * (faces - aiming.moving * footing.moved) * ramps(spare));
            }
            if cluster.has_near {
                detours[number] = self.detour(cluster, four, between(number));
            }
        }
        let sureness = weights.reach_doubt.recip();
        for near in &self.foes.near {
            let gaps = four.ranges(near.position) - near.radii;
            let length = gaps + detours[near.cluster] + (four.aloft - near.aloft).abs() * LADDER;
            let finds =
                1.0 - between(near.cluster).blocked * (1.0 - DETECTS * ramps(charge::UNSEEN_CHARGE_RANGE.0 - gaps));
            found = found.max(ones(gaps.cmple(Vec4::splat(near.spotting_distance))));
            risk += near.loss * ramps((near.reach - length) * sureness) * finds * ramps(1.0 - gaps * dimness);
            offered = offered.max(near.gain * finds * ramps((own.reach - 1.0 - length) * 0.5));
            if let Some(darkness) = self.darkness.filter(|_| self.has_lantern) {
                shown += ramps(darkness.lantern_radius.0 - gaps);
            }
        }
        let dry = 1.0 - footing.wet;
        let has_view = if self.view.now.history.unsighted.contains(own.model) { footing.moved } else { Vec4::ONE };
        let (risk, per_face) = (dry * risk, dry * has_view * (aiming.shots / 6.0));
        let risk = self.wariness * own.worth * risk / (own.worth + weights.risk_overlap * risk);
        let danger = self.heed
            * (risk
                + fire
                    * (1.0
                        + weights.footing * footing.exposed
                        + weights.fired_on_waiting * (1.0 - self.view.now.eagerness)));
        let can_shoot = 1.0
            - (footing.moved - footing.ran) * (1.0 - aiming.after_moving)
            - footing.ran * one_if(!aiming.after_running);
        let shot = weights.shot * one_if(self.may_shoot) * can_shoot * per_face * shot;
        let hides = footing.sheltered * (1.0 - footing.ran) * (1.0 - footing.lit) * dry * (1.0 - found);
        let concealment = hides * (danger * (1.0 - weights.fired_on_unseen).max(0.0) + weights.hidden);
        let value = shot.max(concealment) - danger
            + per_face
                * next_shot
                * (weights.next_shot
                    + weights.next_shot_waiting * (1.0 - self.view.now.eagerness)
                    + weights.height * four.aloft)
            + weights.charge_offered * dry * offered
            + weights.lantern * shown;
        Score { value, concealment, shot, danger }
    }
}
