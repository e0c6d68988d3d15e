//! Whom to charge.

use arrayvec::ArrayVec;
use watchsim_mordheim::{Charge, Charges, Game, Reason, Way};
use watchsim_tabletop::{ByModel, Inches, Level, MAX_MODELS, ModelId, ModelSet, Path, Roll};
use watchsim_warriors::{Stat, State};

use crate::commander::Commander;
use crate::situation::Stance;

/// Each further friend on one enemy adds this share of what the last did.
const CROWDING: f32 = 0.6;

/// How much longer a charge gets for each friend who will be in contact first.
const DETOUR: Inches = Inches(0.5);

/// How many targets a model weighs up in earnest.
const TRIES: usize = 3;

/// The charges declared so far.
struct Declared {
    on: ByModel<u8>,
    targets: ModelSet,
    /// How many are going up a ladder, and whether one of them will stay at its top.
    climbers: u8,
    is_ladder_taken: bool,
}

/// The chance of 2D6 being no more than `leadership`.
pub(crate) fn leadership_chance(leadership: u8) -> f32 {
    const WAYS: [u8; 13] = [0, 0, 1, 3, 6, 10, 15, 21, 26, 30, 33, 35, 36];
    f32::from(WAYS[usize::from(leadership.min(12))]) / 36.0
}

impl Commander<'_> {
    /// The player's guess of whether a charge that really costs `cost` will reach.
    pub(crate) fn guesses_in_reach(&mut self, cost: Inches, reach: Inches) -> bool {
        let error = self.tactics.range_error.0;
        cost + Inches(self.hunches.between(-error, error)) <= reach
    }

    pub(crate) fn pick_charges(&mut self, game: &Game, able: ModelSet, charges: &mut Charges) {
        let error = self.tactics.range_error;
        let has_fallen_enemies = (game.on_table() - game.standing()).of(!self.side).any();
        let mut near =
            able.such_that(|model| has_fallen_enemies || self.now.bearing(model).gap <= game.full_speed(model) + error);
        if near.is_empty() {
            return;
        }
        let mut declared =
            Declared { on: ByModel::filled(0), targets: ModelSet::EMPTY, climbers: 0, is_ladder_taken: false };
        let helpers = near;
        while let Some(model) = near.best_by(|model| -self.now.bearing(model).gap.0) {
            near -= model;
            if let Some(charge) = self.pick_charge(game, model, helpers, &mut declared) {
                declared.on[charge.target] += 1;
                declared.targets |= charge.target;
                charges.push(charge);
            }
        }
        if !charges.is_empty() && self.now.stance != Stance::Press {
            self.now.stance = Stance::Commit;
        }
    }

    fn pick_charge(
        &mut self,
        game: &Game,
        model: ModelId,
        helpers: ModelSet,
        declared: &mut Declared,
    ) -> Option<Charge> {
        let (reach, error) = (game.full_speed(model), self.tactics.range_error);
        let enemies = (game.on_table() - game.hidden() - game.foes(model)).of(!self.side);
        let in_range = game.crowd().within(game.stand(model), reach + error, enemies);
        if in_range.is_empty() {
            return None;
        }
        let standing_still = self.value_of_not_charging(game, model);
        let mut options: ArrayVec<(f32, ModelId, Reason), MAX_MODELS> = ArrayVec::new();
        for target in in_range {
            let Some(distraction) = self.cost_to_aims(game, model, target) else { continue };
            let (gain, reason) = self.gain_of_charge(game, model, target, helpers, declared);
            let gain = gain + self.tactics.aggression - standing_still - distraction;
            if gain > 0.0 || self.now.stance == Stance::Press {
                // Of equal targets the nearer is the surer.
                options.push((gain - 0.004 * game.gap(model, target).0, target, reason));
            }
        }
        let mut path = Path::new();
        for _ in 0..TRIES {
            let best = (0..options.len()).max_by(|&one, &other| options[one].0.total_cmp(&options[other].0))?;
            let (_, target, reason) = options.swap_remove(best);
            if !game.may_charge(model, target) {
                continue;
            }
            if let Some(way) = self.way_to_charge(game, model, target, declared, &mut path) {
                return Some(Charge { model, target, way, reason });
            }
        }
        None
    }

    fn way_to_charge(
        &mut self,
        game: &Game,
        model: ModelId,
        target: ModelId,
        declared: &mut Declared,
        path: &mut Path,
    ) -> Option<Way> {
        let (reach, level) = (game.full_speed(model), game.position(target).level);
        let Some(cost) = game.charge_route(model, target, reach + self.tactics.range_error, path) else {
            return self.way_by_the_wall(game, model, target, path);
        };
        if !self.guesses_in_reach(cost + DETOUR * f32::from(declared.on[target]), reach) {
            return None;
        }
        // An enemy who can step in will do so when it suits him, so he must be no worse a prospect.
        let free = game.interceptors(model, target, path) - declared.targets;
        let is_daunting = |enemy| self.duel_gain(game, model, enemy) + self.tactics.aggression < -0.1;
        if self.now.stance != Stance::Press && free.iter().any(is_daunting) {
            return None;
        }
        match (level, path[path.len() - 1].level) {
            (Level::Ladder(_), _) if usize::from(declared.on[target]) + game.foes(target).len() >= 2 => return None,
            (Level::Floor(floor), end) if game.position(model).level != level => {
                let aloft = game.crowd().on_level(level, game.on_table()).len() + usize::from(declared.climbers);
                if end == level && aloft < usize::from(game.layout().piece(floor).capacity) {
                    declared.climbers += 1;
                } else if std::mem::replace(&mut declared.is_ladder_taken, true) {
                    return None;
                }
            }
            _ => {}
        }
        Some(Way::OnFoot)
    }

    /// A climb or a dive, for one who is likelier than not to manage it.
    fn way_by_the_wall(&self, game: &Game, model: ModelId, target: ModelId, path: &mut Path) -> Option<Way> {
        if game.position(model).level == game.position(target).level {
            return None;
        }
        let deftness = f32::from(game.stat(model, Stat::I).min(5)) / 6.0;
        if let Some(step) = game.climb_to_charge(model, target) {
            let on_top = game.mover(model).standing_at(step.upper).gap(game.stand(target));
            return (step.height() * 2.0 + on_top <= game.full_speed(model)).then_some(Way::Climb);
        }
        let step = game.dive_on(model, target, path)?;
        let lands = (0..(step.height().0 / 2.0) as u8).map(|_| deftness).product::<f32>();
        (lands > 0.6).then_some(Way::Jump)
    }

    /// What `model` stands to gain, less what it stands to lose, by charging `enemy` and fighting him alone.
    #[inline]
    pub(crate) fn duel_gain(&self, game: &Game, model: ModelId, enemy: ModelId) -> f32 {
        let matchup = self.matchup(game, model, enemy);
        matchup.wins * self.worth(game, enemy) - matchup.loses * self.worth(game, model)
    }

    /// The shot that a charge would cost; or the kill, for one who stands over a fallen enemy.
    fn value_of_not_charging(&self, game: &Game, model: ModelId) -> f32 {
        let finishing =
            game.foes(model).iter().map(|foe| self.chance_to_finish(game, model, foe) * self.worth(game, foe));
        let shot = if self.shooters.has(model) { 1.5 * self.merits(game, model).fire } else { 0.0 };
        finishing.reduce(f32::max).map_or(shot, |kill| kill + self.tactics.aggression)
    }

    pub(crate) fn chance_to_finish(&self, game: &Game, model: ModelId, enemy: ModelId) -> f32 {
        if game.body(enemy).state == State::Stunned { 1.0 } else { self.matchup(game, model, enemy).finishing }
    }

    fn gain_of_charge(
        &self,
        game: &Game,
        model: ModelId,
        target: ModelId,
        helpers: ModelSet,
        declared: &Declared,
    ) -> (f32, Reason) {
        let (matchup, worth) = (self.matchup(game, model, target), self.worth(game, target));
        let on_him = (game.foes(target) & game.standing()).len() + usize::from(declared.on[target]);
        let crowding = |others: usize| (0..others).map(|_| CROWDING).product::<f32>();
        let (gain, reason) = if !game.standing().has(target) {
            let left = if game.body(target).state == State::Stunned { 0.0 } else { 1.0 - matchup.finishing };
            let still_there = (0..on_him).map(|_| left).product::<f32>();
            (self.chance_to_finish(game, model, target) * worth * still_there, "to finish a fallen enemy")
        } else if game.fleeing().has(target) {
            (if on_him == 0 { 0.15 } else { 0.0 }, "to chase him off")
        } else if on_him > 0 {
            (self.tactics.ganging * matchup.charging * worth * crowding(on_him - 1), "ganging up")
        } else {
            // Charging him also stops his shooting, his own charge, and his work at the beacon.
            let his_charge = self.now.threats.has(target) && game.gap(model, target) <= game.full_speed(target);
            let forestalled = if his_charge { 0.7 * self.duel_gain(game, target, model).max(0.0) } else { 0.0 };
            let silenced = 1.5 * self.merits(game, target).fire + self.value_of_harrying(game, target);
            let reason = match () {
                () if game.lighters().has(target) => "to stop the lighter",
                () if self.shooters.has(target) => "to silence a shooter",
                () if his_charge => "to strike before he does",
                () => "the odds are good",
            };
            (self.duel_gain(game, model, target) + forestalled + silenced, reason)
        };
        let around = |among| game.crowd().within(game.stand(target), Inches(8.0), among);
        let answering =
            game.crowd().on_level(game.position(target).level, around(self.now.threats - declared.targets - target));
        let exposure =
            if answering.any() { self.punch(game, answering) - self.punch(game, around(helpers - model)) } else { 0.0 };
        let nerve = if game.fears(model, target) { leadership_chance(game.leadership(model)) } else { 1.0 };
        (gain * nerve - self.tactics.caution * exposure.clamp(0.0, 1.5), reason)
    }
}
