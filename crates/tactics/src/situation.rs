//! What a player makes of the table at the start of its turn.

use watchsim_mordheim::rules::{deployment, hiding, movement, vision};
use watchsim_mordheim::{Game, GoalKind, Goals, Hazards, Sniper, Status, Worth};
use watchsim_tabletop::{
    ByModel, BySide, Inches, Level, MAX_MODELS, ModelId, ModelSet, Position, Side, Sight, Stand, Vec2,
};
use watchsim_warriors::{State, Trait};

use crate::curves::{lead, one_if, ramp, sigmoid};
use crate::enemies::{Bearing, Enemies, Enemy, LADDER, NOBODY};
use crate::forces::{Force, advantage};
use crate::goals::{Contest, Feint, are_lured, guarding, quarries, rounds_to_outlast};
use crate::strategy::Strategy;
use crate::view::Judge;

/// How much further off a swimmer is reckoned to be: he can be fought only if he comes to the bank.
const AFLOAT: f32 = 15.0;
/// The shooting of about two bows. A side with less gains nothing by waiting.
pub(crate) const LITTLE_FIRE: f32 = 0.2;
/// About how near the sides are when the next turn brings charges.
const CLOSE: f32 = 11.0;
/// An enemy who must come further than this unseen cannot strike next turn.
pub(crate) const FAR: f32 = 16.0;
/// A game is pressed to a finish from this share of its turns, and sooner by a side that is slower than a man.
const LATE: f32 = 0.4;
/// A side that will lose by waiting grows impatient so many rounds before.
const DEADLINE: f32 = 7.0;
/// How much nearer one of the side's quarries is reckoned to be, in choosing whom to make for.
const QUARRY: f32 = 24.0;
/// The argument for closing when the game turns on a thing that either side could carry off.
const CONTESTED: f32 = 2.0;
/// The most that a neutral's death is worth, as a share of an enemy's. It brings no rout nearer.
const NEUTRAL: f32 = 0.6;
/// How many times more a sniper's shot is heeded than an enemy's. Taking cover from an enemy only moves his shot to a
/// friend, but a sniper's may go to the enemy.
const SNIPING: f32 = 6.0;
pub(crate) const MANS_PACE: f32 = 8.0;

/// What a model of either side counts for.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stakes {
    /// Out of action.
    pub worth: f32,
    /// Besides, for any hit or charge that interrupts his work.
    pub interrupted: f32,
    /// The share of his worth that a hit from a shot counts by, if he is an enemy.
    pub shot: f32,
    /// Besides, for holding him in close combat.
    pub held: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct Situation {
    pub enemies: Enemies,
    bearings: [Bearing; MAX_MODELS],
    pub stakes: ByModel<Stakes>,
    paces: ByModel<f32>,
    pub forces: BySide<Force>,
    /// The enemies who could charge next turn.
    pub threats: ModelSet,
    /// The enemies most worth a shot.
    pub prized: ModelSet,
    /// Those who stand between the side and a win.
    pub quarries: ModelSet,
    /// The neutrals among the enemies.
    pub neutrals: ModelSet,
    /// Those of either side who were in combat.
    pub engaged: ModelSet,
    pub hazards: Hazards,
    /// The middle of the side's fighters, where it will be after this turn, and how wide they stand.
    pub centre: Vec2,
    pub next_centre: Vec2,
    pub radius: f32,
    /// The enemy that they make for while they are still far off.
    pub focus: Option<ModelId>,
    /// From -1 to 1: how much likelier the side is to break the enemy than to be broken.
    pub advantage: f32,
    /// From 0 to 1: how much the side gains by closing now.
    pub eagerness: f32,
    /// The turns for which it has waited longer than it likes.
    pub impatience: f32,
    /// The share of the risk of being charged that it heeds.
    pub wariness: f32,
    /// What it costs to give the side away, while the enemy is unaware.
    pub stealth: Option<f32>,
    pub feint: Option<Feint>,
    pub is_unaware: bool,
    is_lured: bool,
    pub contest: Option<Contest>,
    /// Whether either side can win by a place on the table or a thing to carry, so that a lost step may lose the game.
    pub has_prize: bool,
    /// How far either side sees on average, by night.
    pub vision: Option<f32>,
    pub enemy_fire: f32,
    pub history: History,
}

/// What is remembered from one turn to the next.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct History {
    enemy_centre: Option<Vec2>,
    /// From 0 to 1: how fast the enemy's fighters are coming.
    enemy_coming: f32,
    /// Turns in which nobody fought or fell, the sides drew no nearer, and the side was not stealing towards a goal.
    pub quiet_turns: f32,
    /// Whether it has ended its feint, or chosen to make none.
    pub has_set_out: bool,
    closest_yet: Option<f32>,
    casualties: usize,
    /// Those who could get no further unseen last turn.
    pub halted: ModelSet,
    /// Those who stood where they counted on a shot last turn, and found none.
    pub unsighted: ModelSet,
}

impl Default for Situation {
    fn default() -> Self {
        Self {
            enemies: Enemies::default(),
            bearings: [Bearing::default(); MAX_MODELS],
            stakes: ByModel::filled(Stakes::default()),
            paces: ByModel::filled(MANS_PACE),
            forces: BySide::default(),
            threats: ModelSet::EMPTY,
            prized: ModelSet::EMPTY,
            quarries: ModelSet::EMPTY,
            neutrals: ModelSet::EMPTY,
            engaged: ModelSet::EMPTY,
            hazards: Hazards::new(),
            centre: Vec2::ZERO,
            next_centre: Vec2::ZERO,
            radius: 0.0,
            focus: None,
            advantage: 0.0,
            eagerness: 0.0,
            impatience: 0.0,
            wariness: 1.0,
            stealth: None,
            feint: None,
            is_unaware: false,
            is_lured: false,
            contest: None,
            has_prize: false,
            vision: None,
            enemy_fire: 0.0,
            history: History::default(),
        }
    }
}

pub(crate) fn centre_of(game: &Game, models: ModelSet) -> Option<Vec2> {
    models.any().then(|| models.iter().map(|model| game.position(model).at).sum::<Vec2>() / models.len() as f32)
}

/// How far `model` goes in a turn with no enemy near.
#[inline]
pub(crate) fn pace(game: &Game, model: ModelId) -> f32 {
    let is_slow = game.warrior(model).is(Trait::MayNotRun);
    if is_slow { movement::walking_speed(game, model) } else { movement::full_speed(game, model) }.0.max(0.1)
}

/// How much further off `enemy` is reckoned to be, by one who would fight him, for being aloft or afloat.
pub(crate) fn extra_distance(game: &Game, enemy: ModelId) -> f32 {
    2.0 * LADDER * one_if(game.position(enemy).level != Level::Ground)
        + AFLOAT * one_if(game.swimming().contains(enemy))
}

/// Those of `side` who are on the table, or will be set up on it.
pub(crate) fn fielded(game: &Game, side: Side) -> ModelSet {
    let starters = game.pairing().roster(side) - game.in_reserve() - game.absent();
    if game.turn().0 == 0 { starters } else { game.on_table().of(side) }
}

pub(crate) fn neutrals_against(game: &Game, side: Side) -> ModelSet {
    game.on_table() & game.enemies_of(side) & ModelSet::NEUTRALS
}

impl Situation {
    #[inline]
    pub(crate) fn bearing(&self, model: ModelId) -> &Bearing {
        &self.bearings[model.slot()]
    }

    /// The [`pace`] of a model who is fielded, in reserve or one of the enemies.
    #[inline]
    pub(crate) fn pace(&self, model: ModelId) -> f32 {
        self.paces[model]
    }

    pub(crate) fn mean_pace(&self, models: ModelSet) -> f32 {
        let (sum, count) = models.iter().fold((0.0, 0.0), |(sum, count), model| (sum + self.pace(model), count + 1.0));
        sum / f32::max(count, 1.0)
    }

    /// Reads where everyone stands. An enemy who has yet to set up is supposed to have come forward from the front
    /// of his zone.
    pub(crate) fn survey(&mut self, game: &Game, judge: &Judge) {
        let (side, weights) = (judge.side, judge.weights);
        let (own, enemies) = (game.on_table().of(side), fielded(game, !side));
        self.forces = BySide::from_fn(|side| Force::of(game, judge, side));
        // Lives are dearer to the side that can spare fewer.
        let spare =
            |side: Side| self.forces[side].spare.map_or(game.on_table().of(side).len() as f32, |it| it.max(0.0));
        let own_life = (weights.own_life + weights.own_life_scarce * lead(spare(!side), spare(side), 3.0)).max(0.2);
        for model in fielded(game, side) | enemies | game.in_reserve() {
            let leads = game.pairing().leader(model.side()) == Some(model);
            let leader = judge.tactics.leader_worth
                * if model.side() == side { weights.own_leader } else { weights.enemy_leader };
            let worth =
                (judge.worth(game, model) + one_if(leads) * leader) * if model.side() == side { own_life } else { 1.0 };
            (self.stakes[model], self.paces[model]) = (Stakes { worth, ..Stakes::default() }, pace(game, model));
        }
        self.neutrals = neutrals_against(game, side);
        // One that is nearer to the enemy is better left to maul him.
        for neutral in self.neutrals {
            let gap =
                |side: Side| game.on_table().of(side).iter().map(|it| game.gap(neutral, it).0).fold(99.0, f32::min);
            let menace =
                if game.foes(neutral).of(side).any() { 1.0 } else { ramp((gap(!side) - gap(side)) / 6.0 - 0.5) };
            self.stakes[neutral] = Stakes { worth: NEUTRAL * menace * judge.worth(game, neutral), ..Stakes::default() };
            self.paces[neutral] = pace(game, neutral);
        }
        (self.prized, self.engaged) = (ModelSet::EMPTY, game.engaged());
        self.is_unaware = game.with_status(Status::Unaware, game.pairing().roster(side)).any();
        self.is_lured = are_lured(game, side);
        self.vision = enemies.first().and_then(|it| vision::darkness(game, it, Self::nowhere())).map(|it| it.vision.0);
        self.list_enemies(game, judge, enemies | self.neutrals);
        let targets = game.steady() - game.engaged() - game.hidden();
        self.enemies.take_bearings(game, own, targets, &mut self.bearings);
        // One who is shot down within a charge may be finished off, and makes no charge of his own.
        for (number, enemy) in self.enemies.iter().enumerate() {
            let nearness = ramp((CLOSE - self.enemies.nearest(number)) / 6.0);
            let (share, near) = if enemy.is_down { (weights.shot_at_fallen, 0.0) } else { (1.0, weights.shot_at_near) };
            self.stakes[enemy.id].shot = share + near * nearness;
        }
    }

    /// Out of every light.
    fn nowhere() -> Stand {
        let position = Position { at: Vec2::splat(-1000.0), z: 0.0, level: Level::Ground };
        Stand { position, base: Default::default() }
    }

    fn list_enemies(&mut self, game: &Game, judge: &Judge, enemies: ModelSet) {
        let (zone, held) = (deployment::zone(game, !judge.side), movement::held(game));
        (self.threats, self.enemy_fire) = (ModelSet::EMPTY, 0.0);
        self.enemies.clear();
        let has_shooters = self.forces[judge.side].fire > 0.0;
        for (number, id) in judge.by_merit(game, enemies).enumerate() {
            let is_there = game.on_table().contains(id);
            let stand = if is_there {
                game.stand(id)
            } else {
                let ours = deployment::zone(game, judge.side).bounds().centre();
                let across = (ours - zone.bounds().centre()).normalize_or(Vec2::Y).perp();
                let aside = 1.5 * (number as f32 - enemies.len() as f32 / 2.0 + 0.5);
                let at = zone.nearest(zone.nearest(ours, game.base(id)) + across * aside, game.base(id));
                let at = at.move_towards(ours, (at.distance(ours) - judge.weights.start_foresight).max(0.0));
                Stand { position: game.layout().ground(at), base: game.base(id) }
            };
            let is_free = !is_there || (game.steady() - held - game.swimming()).contains(id);
            // One who is knocked down gets up and may shoot, but not charge.
            let gets_up = game.body(id).state == State::KnockedDown && !game.engaged().contains(id);
            let shoots = if is_free && !game.engaged().contains(id) { 1.0 } else { 0.5 * one_if(gets_up) };
            let is_free = is_free && !(id.is_neutral() && game.with_status(Status::MayNotCharge, id.into()).any());
            if is_free {
                self.threats |= id;
            }
            let combat_value = judge.combat_value(game, id);
            self.enemy_fire += shoots * combat_value.fire;
            let enemy = Enemy {
                id,
                stand,
                reach: if is_free { movement::full_speed(game, id).0 } else { 0.0 },
                kind: combat_value.kind.into(),
                fire: combat_value.fire,
                missile: combat_value.missile,
                shots: shoots * combat_value.aiming.shots / 6.0,
                faces: combat_value.aiming.faces,
                long: combat_value.aiming.long,
                range: one_if(shoots > 0.0) * combat_value.aiming.range,
                is_down: is_there && !game.standing().contains(id),
                is_targetable: !(game.hidden() | game.engaged()).contains(id),
                is_sheltered: has_shooters && is_there && game.layout().has_shelter(stand),
                spotting_distance: hiding::spotting_distance(game, id).0,
            };
            self.enemies.push(enemy, is_there, NOBODY);
        }
    }

    /// Each is reckoned to be an enemy who stands at the window that faces the side, and whom it gains nothing to hit.
    fn list_snipers(&mut self, game: &Game, judge: &Judge, goals: &Goals) {
        let home = || deployment::zone(game, judge.side).bounds().centre();
        for sniper in goals.snipers.iter().filter(|it| it.targets.of(judge.side).any()) {
            let middle = centre_of(game, game.on_table().of(judge.side)).unwrap_or_else(home);
            let (combat_value, window) =
                (judge.combat_value(game, sniper.shooter), |at| Sniper::window(game.layout(), sniper.zone, at).1);
            let ranges = ((sniper.targets & game.on_table()) - game.hidden()).iter().filter_map(|model| {
                let (from, to) = (window(game.position(model).at), game.stand(model));
                (game.layout().sight(from, to) != Sight::Blocked).then(|| from.gap(to).0)
            });
            let enemy = Enemy {
                id: sniper.shooter,
                stand: window(middle),
                reach: 0.0,
                kind: combat_value.kind.into(),
                fire: 0.0,
                missile: combat_value.missile,
                shots: SNIPING * sniper.shots / 6.0,
                faces: combat_value.aiming.faces,
                long: combat_value.aiming.long,
                range: combat_value.aiming.range,
                is_down: false,
                is_targetable: true,
                is_sheltered: false,
                spotting_distance: 0.0,
            };
            self.paces[sniper.shooter] = pace(game, sniper.shooter);
            self.enemies.push(enemy, false, ranges.fold(NOBODY, f32::min) + MANS_PACE);
        }
    }

    /// Once a turn, after the survey.
    pub(crate) fn remember(&mut self, game: &Game, judge: &Judge) {
        let own = game.standing().of(judge.side);
        let mean_gap = own.iter().map(|model| self.bearing(model).gap).sum::<f32>() / own.len().max(1) as f32;
        let (history, middle) = (&mut self.history, centre_of(game, own).unwrap_or_default());
        let before = std::mem::replace(&mut history.enemy_centre, centre_of(game, self.threats - self.neutrals));
        let closed = before.zip(history.enemy_centre).map_or(0.0, |it| it.0.distance(middle) - it.1.distance(middle));
        history.enemy_coming = (closed / 4.0).clamp(0.0, 1.0);
        let casualties = game.lost().len() + game.escaped().len();
        let closest_yet = history.closest_yet.unwrap_or(f32::MAX);
        if casualties != history.casualties || game.engaged().any() {
            (history.quiet_turns, history.closest_yet) = (0.0, Some(mean_gap));
        } else {
            history.quiet_turns += 1.0 - ((closest_yet - mean_gap) / 3.0).clamp(0.0, 1.0);
            history.closest_yet = Some(closest_yet.min(mean_gap));
        }
        history.casualties = casualties;
    }

    /// Weighs waiting against closing.
    pub(crate) fn weigh(&mut self, game: &Game, judge: &Judge, goals: &Goals, strategy: &Strategy) {
        let [guarding, is_awaited] = [judge.side, !judge.side].map(|side| guarding(game, goals, side));
        let (side, weights, tactics) = (judge.side, judge.weights, judge.tactics);
        let (own, [ours, theirs]) = (fielded(game, side), [side, !side].map(|side| self.forces[side]));
        let unseen = goals.of_side(side).find(|goal| goal.kind == GoalKind::StayUnseen);
        let limit = f32::from(game.scenario().sequence.turn_limit).max(20.0);
        let own_pace = self.mean_pace(own);
        let slowness = (own_pace / MANS_PACE).min(1.0);
        let lateness = 1.5 * (f32::from(game.turn().0) - LATE * limit * slowness).max(0.0);
        let lateness = lateness
            + rounds_to_outlast(goals, !side).map_or(0.0, |rounds| 0.5 * (DEADLINE - f32::from(rounds)).max(0.0));
        self.quarries = quarries(game, goals, side);
        self.hazards.clone_from(&goals.hazards);
        self.list_snipers(game, judge, goals);
        self.contest = Contest::of(game, goals, side);
        self.has_prize = goals.own_first(side).any(|goal| match (goal.kind, goal.worth) {
            (GoalKind::Hold { .. } | GoalKind::Carry { .. }, Worth::Win(_)) => true,
            (GoalKind::Reach { place, .. }, Worth::Win(_)) => place.edge().is_none(),
            _ => false,
        });
        // A side that is fetching its win in peace has no need to force a fight.
        if self.contest.is_some_and(|it| it.heat == 0.0) {
            self.history.quiet_turns = 0.0;
        }
        let patience = f32::from(tactics.patience) + 2.0 * one_if(unseen.is_some());
        self.impatience = ((self.history.quiet_turns - patience).max(0.0) + lateness) * (1.0 - guarding);

        let wavers = |force: Force| one_if(force.spare.is_some_and(|spare| spare <= 0.0));
        let to_come = |side: Side| game.in_reserve().of(side).len() as f32 / game.pairing().roster(side).len() as f32;
        self.advantage = advantage(ours, theirs);
        let argument = weights.eager
            + (weights.eager_outshot
                + weights.eager_outshot_waiting * is_awaited / (1.0 + self.impatience * self.impatience))
                * lead(tactics.hold_ratio * theirs.free_fire, ours.free_fire, LITTLE_FIRE)
            + weights.eager_stronger * lead(ours.punch, theirs.punch, 0.1)
            + weights.eager_faster * lead(own_pace, self.mean_pace(fielded(game, !side)), 0.1)
            + weights.eager_sheltered * self.enemies.iter().map(|it| one_if(it.is_sheltered) * it.fire).sum::<f32>()
                / (self.enemy_fire + LITTLE_FIRE)
            + weights.eager_dark * one_if(self.vision.is_some())
            + weights.eager_wavering * (wavers(ours) - wavers(theirs))
            + weights.eager_engaged * (game.engaged().of(side).len() as f32 / 2.0).min(1.0)
            + weights.eager_reserves * to_come(!side)
            - weights.eager_awaiting * to_come(side)
            - weights.eager_met * self.history.enemy_coming
            - weights.eager_guarding * guarding
            + weights.eager_unseen * one_if(unseen.is_some())
            + weights.eager_impatient * self.impatience
            + CONTESTED * self.contest.map_or(0.0, |it| it.heat)
            + strategy.eagerness;
        self.eagerness = ramp((sigmoid(argument) - 0.5) * weights.eager_firmness);
        self.locate_main_group(game, judge);
        self.stealth = unseen.map(|goal| {
            let called = if let Worth::Release(models) = goal.worth { models.of(!side).len() as f32 } else { 0.0 };
            let halted = (self.history.halted & own).len() as f32 / own.len().max(1) as f32;
            let unready = 1.0 - ramp((halted - tactics.muster) / 0.4);
            one_if(!strategy.scorns_stealth) * (weights.stealth + 0.2 * weights.release * called) * unready
        });
    }

    /// Where the fighters are as a body, and how ready they are to go in together.
    fn locate_main_group(&mut self, game: &Game, judge: &Judge) {
        let (weights, tactics) = (judge.weights, judge.tactics);
        let (mut sum, mut mass, mut ready, mut stride, mut room) = (Vec2::ZERO, 1e-4, 0.0, 0.0, 0.0);
        let own = game.standing().of(judge.side);
        for model in own {
            let (share, bearing) =
                (1.05 - weights.body_fighters.min(1.0) * judge.marksmanship(game, model), self.bearing(model));
            let pace = self.pace(model);
            sum += game.position(model).at * share;
            mass += share;
            stride += share * pace;
            room += share * bearing.slack.clamp(0.0, pace);
            ready += share * ramp((movement::full_speed(game, model).0 + tactics.close_to.0 - bearing.gap) / 3.0);
        }
        self.centre = sum / mass;
        let remoteness = |it: &Enemy| {
            it.stand.position.at.distance(self.centre) + extra_distance(game, it.id)
                - QUARRY * one_if(self.quarries.contains(it.id))
        };
        let prey = self.enemies.iter().filter(|it| !it.id.is_neutral() || self.quarries.contains(it.id));
        let focus = prey.map(|it| (remoteness(it), it)).min_by(|one, other| one.0.total_cmp(&other.0)).map(|it| it.1);
        self.focus = focus.map(|enemy| enemy.id);
        let commitment = self.eagerness * ramp((ready / mass - tactics.muster) / 0.5);
        self.wariness = (1.0 - weights.commit * commitment).max(0.0) / (1.0 + 0.5 * self.impatience);
        let advance = (room + (stride - room) * commitment) / mass * weights.body_advance * self.eagerness;
        self.next_centre = focus.map_or(self.centre, |it| self.centre.move_towards(it.stand.position.at, advance));
        self.radius = tactics.cohesion.0 + weights.body_radius * (own.len() as f32).sqrt();
    }

    /// Whether the enemy has no bearing on where `model` stands: he is feinting, or is a guard who will be lured
    /// elsewhere before the enemy can reach him.
    pub(crate) fn is_at_ease(&self, model: ModelId) -> bool {
        self.feint.is_some() || self.is_lured && self.bearing(model).gap > FAR
    }

    /// Whether `model` could be charged next turn whatever it does now.
    pub(crate) fn is_trapped(&self, game: &Game, model: ModelId) -> bool {
        let slack = Inches(self.bearing(model).slack);
        slack < -movement::walking_speed(game, model) || slack < Inches::ZERO && game.engaged().any()
    }
}
