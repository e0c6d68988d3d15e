//! Whom to charge.

use arrayvec::ArrayVec;
use watchsim_mordheim::rules::{charge, interception, leadership, movement};
use watchsim_mordheim::{Charge, Charges, Game, Reason, Way};
use watchsim_tabletop::{
    ByModel, Crowd, Inches, Level, MAX_MODELS, ModelId, ModelSet, Mover, Path, Roll, Shortfall, Stream, two_d6_at_most,
};
use watchsim_warriors::{Stat, State};

use crate::curves::one_if;
use crate::goals::Tasks;
use crate::moves;
use crate::plan::NEAR;
use crate::task::{Conduct, Task};
use crate::view::View;

/// How many standing enemies a model weighs up, nearest first, and how many targets it looks for a way to.
const LOOKS: usize = 4;
const TRIES: usize = 3;

/// About what a caster could do instead of charging.
const A_TURNS_MAGIC: f32 = 0.2;
/// What a diving charge's better blows add to its gain, as a share of the target's worth.
const DIVE: f32 = 0.15;
/// A charge that a written plan calls for is made whatever the odds.
const ORDERED: f32 = -100.0;

/// One turn's charges, as they are declared.
struct Declaring<'a, 'g> {
    view: View<'a, 'g>,
    dice: &'a mut Stream,
    on: ByModel<u8>,
    targets: ModelSet,
    /// The table as it will be once they are made, so that each charger reckons with the places that others take.
    crowd: Crowd,
    /// The enemies that one charger has found too far off, and those that no more will try for.
    doubtful: ModelSet,
    unreachable: ModelSet,
    /// The friends who may charge.
    helpers: ModelSet,
    /// For each enemy, once worked out: by how much his free friends near him outpunch the chargers near him.
    exposures: [Option<f32>; MAX_MODELS],
    /// The punch of the enemies who are being charged, and so will not charge back.
    tied_down: f32,
}

/// What a charge on `target` would cost the task; `None` if a written plan forbids it.
pub(crate) fn cost_to_task(view: View, model: ModelId, task: &Task, target: ModelId) -> Option<f32> {
    let (game, there) = (view.game, view.game.position(target));
    let is_unseen = view.now.stealth.is_some();
    let is_near = game.gap(model, target).0 <= NEAR;
    let is_called_for = match task.conduct {
        Conduct::Free => {
            let cost = moves::cost_of_leaving(view, model, task, there) - 0.3 * task.zeal;
            return Some(cost + view.now.stealth.unwrap_or(0.0));
        }
        Conduct::Hide => false,
        Conduct::Hold(at) => !is_unseen && there.at.distance(at) <= NEAR + 1.0,
        Conduct::Guard(at) => !is_unseen && (is_near || there.at.distance(at) <= 2.0 * NEAR + 1.0),
        Conduct::Run => {
            let here = game.position(model).at;
            let is_ahead = task.legs.first().is_some_and(|leg| (leg.to.at - here).dot(there.at - here) > 0.0);
            is_ahead
                && game.gap(model, target) < movement::walking_speed(game, model)
                && moves::is_blocked(game, model, task)
        }
    };
    is_called_for.then_some(ORDERED)
}

/// The nearest of `among`, if there is a way to him.
pub(crate) fn redirect(game: &Game, model: ModelId, among: ModelSet) -> Option<ModelId> {
    let reach = movement::full_speed(game, model);
    let nearest = among.max_by(|enemy| -game.gap(model, enemy).0);
    nearest.filter(|&enemy| charge::charge_route(game, model, enemy, reach, &mut Path::new()).is_some())
}

pub(crate) fn declare(view: View, tasks: &Tasks, able: ModelSet, dice: &mut Stream, charges: &mut Charges) {
    let (game, error) = (view.game, view.judge.tactics.range_error);
    let fallen = (game.on_table() - game.standing()) & game.enemies_of(view.side());
    let near = able.filter(|model| {
        let reach = movement::full_speed(game, model) + error;
        view.now.bearing(model).gap <= reach.0
            || fallen.any() && game.crowd().within(game.stand(model), reach, fallen).any()
    });
    if near.is_empty() {
        return;
    }
    Declaring::new(view, dice, near).declare(tasks, charges);
}

impl<'a, 'g> Declaring<'a, 'g> {
    fn new(view: View<'a, 'g>, dice: &'a mut Stream, helpers: ModelSet) -> Self {
        let [targets, doubtful, unreachable] = [ModelSet::EMPTY; 3];
        let (on, crowd, exposures) = (ByModel::filled(0), view.game.crowd().clone(), [None; MAX_MODELS]);
        Self { view, dice, on, targets, crowd, doubtful, unreachable, helpers, exposures, tied_down: 0.0 }
    }

    /// The nearest choose first: where they find no way, those behind need not look.
    fn declare(&mut self, tasks: &Tasks, charges: &mut Charges) {
        let mut among = self.helpers;
        while let Some(model) = among.max_by(|model| -self.view.now.bearing(model).gap) {
            among -= model;
            if let Some(charge) = self.pick(model, &tasks[model.slot()]) {
                self.count(charge, charges);
            }
        }
    }

    fn count(&mut self, charge: Charge, charges: &mut Charges) {
        let is_first = !self.targets.contains(charge.target) && self.view.now.threats.contains(charge.target);
        self.tied_down += one_if(is_first) * self.view.combat_value(charge.target).punch;
        self.on[charge.target] += 1;
        self.targets |= charge.target;
        charges.push(charge);
    }

    /// What the charge gains over not charging; `None` if a written plan forbids it.
    fn worth_of(&mut self, model: ModelId, task: &Task, target: ModelId) -> Option<(f32, Reason)> {
        let (now, weights, tactics) = (self.view.now, self.view.judge.weights, self.view.judge.tactics);
        let distraction = cost_to_task(self.view, model, task, target)?;
        let urge = tactics.aggression + weights.charge + weights.charge_eager * now.eagerness + 0.1 * now.impatience;
        let (gain, reason) = self.gain(model, target);
        Some((gain + urge - self.value_of_not_charging(model) - distraction, reason))
    }

    fn pick(&mut self, model: ModelId, task: &Task) -> Option<Charge> {
        let (view, game) = (self.view, self.view.game);
        let (weights, tactics) = (view.judge.weights, view.judge.tactics);
        let neutrals = view.now.neutrals.filter(|it| view.worth(it) > 0.0);
        let enemies = (game.on_table().of(!view.side()) | neutrals & game.on_table())
            - game.hidden()
            - game.foes(model)
            - self.unreachable;
        let gaps = game.crowd().gaps(game.stand(model), !view.side());
        let in_range = gaps.within(movement::full_speed(game, model) + tactics.range_error, enemies);
        if in_range.is_empty() {
            return None;
        }
        let mut options: ArrayVec<(f32, ModelId, Reason), MAX_MODELS> = ArrayVec::new();
        let prized = in_range - game.standing();
        for target in prized.iter().chain(gaps.outwards(in_range - prized).take(LOOKS)) {
            if let Some((gain, reason)) = self.worth_of(model, task, target).filter(|it| it.0 > 0.0) {
                // Of equal targets the nearer is the surer.
                options.push((gain - weights.charge_length * gaps.to(target).0, target, reason));
            }
        }
        let mut path = Path::new();
        for _ in 0..TRIES {
            let best = (0..options.len()).max_by(|&one, &other| options[one].0.total_cmp(&options[other].0))?;
            let (gain, target, reason) = options.swap_remove(best);
            if charge::may_charge(game, model, target)
                && let Some(way) = self.way(model, target, gain, &mut path)
            {
                return Some(Charge { model, target, way, reason });
            }
        }
        None
    }

    fn way(&mut self, model: ModelId, target: ModelId, gain: f32, path: &mut Path) -> Option<Way> {
        let (view, game) = (self.view, self.view.game);
        let (reach, error) = (movement::full_speed(game, model), view.judge.tactics.range_error);
        let is_on_a_ladder = matches!(game.position(target).level, Level::Ladder(_));
        if is_on_a_ladder && usize::from(self.on[target]) + game.foes(target).len() >= charge::AT_THE_LADDER {
            return None;
        }
        if self.is_worth_a_dive(model, target, gain, true, path) {
            return Some(Way::Jump);
        }
        let mover = Mover { crowd: &self.crowd, ..game.dry_mover(model) };
        let cost = match mover.try_to_close_with(target, reach + error, path) {
            Ok(cost) => cost,
            Err(shortfall) => {
                if game.position(model).level != game.position(target).level {
                    return self.way_by_the_wall(model, target, gain, path);
                }
                if shortfall == Shortfall::NoWay || self.doubtful.contains(target) {
                    self.unreachable |= target;
                }
                self.doubtful |= target;
                return None;
            }
        };
        // The rules forbid measuring first.
        if cost.0 + self.dice.between(-error.0, error.0) + view.judge.weights.charge_margin * error.0 > reach.0 {
            return None;
        }
        // An enemy who can step in will do so when it suits him, so he must be no worse a prospect.
        let free = interception::interceptors(game, model, target, path) - self.targets;
        let is_daunting = |enemy| view.duel_gain(model, enemy) - view.duel_gain(model, target) + gain < -0.1;
        if free.iter().any(is_daunting) {
            return None;
        }
        let stand = mover.standing_at(path[path.len() - 1]);
        self.crowd.put(model, stand);
        Some(Way::OnFoot)
    }

    /// Whether a diving charge gains more than a fall risks, and more than the ladder would if that is `open`.
    fn is_worth_a_dive(&self, model: ModelId, target: ModelId, gain: f32, open: bool, path: &mut Path) -> bool {
        let (view, game) = (self.view, self.view.game);
        let Some(step) = charge::dive_on(game, model, target, path) else { return false };
        let deftness = f32::from(game.stat(model, Stat::I).min(5)) / 6.0;
        let lands = (0..(step.height().0 / 2.0) as u8).map(|_| deftness).product::<f32>();
        let diving = lands * (gain.min(1.0) + DIVE * view.worth(target)) - (1.0 - lands) * 0.3 * view.worth(model);
        diving > one_if(open) * gain.min(1.0)
    }

    fn way_by_the_wall(&self, model: ModelId, target: ModelId, gain: f32, path: &mut Path) -> Option<Way> {
        let game = self.view.game;
        if let Some(step) = charge::climb_to_charge(game, model, target) {
            let on_top = game.mover(model).standing_at(step.upper).gap(game.stand(target));
            return (step.height() * 2.0 + on_top <= movement::full_speed(game, model)).then_some(Way::Climb);
        }
        self.is_worth_a_dive(model, target, gain, false, path).then_some(Way::Jump)
    }

    /// The shot that a charge would cost; or the kill, for one who stands over a fallen enemy.
    fn value_of_not_charging(&self, model: ModelId) -> f32 {
        let (view, game, weights) = (self.view, self.view.game, self.view.judge.weights);
        let finishing = game.foes(model).iter().map(|foe| view.chance_to_finish(model, foe) * view.worth(foe));
        let shot = weights.shot_forgone * view.combat_value(model).fire * view.judge.marksmanship(game, model)
            + one_if(game.warrior(model).magic.is_some()) * A_TURNS_MAGIC;
        finishing.reduce(f32::max).map_or(shot, |kill| weights.staying_to_finish * kill + view.judge.tactics.aggression)
    }

    fn gain(&mut self, model: ModelId, target: ModelId) -> (f32, Reason) {
        let (view, game, now) = (self.view, self.view.game, self.view.now);
        let (weights, tactics, stakes) = (view.judge.weights, view.judge.tactics, now.stakes[target]);
        let (matchup, worth) = (view.matchup(model, target), stakes.worth);
        let on_him = (game.foes(target) & game.standing()).len() + usize::from(self.on[target]);
        let (gain, reason) = if !game.standing().contains(target) {
            let left = if game.body(target).state == State::Stunned { 0.0 } else { 1.0 - matchup.finishing };
            let still_there = (0..on_him).map(|_| left).product::<f32>();
            (weights.finishing * view.chance_to_finish(model, target) * worth * still_there, "to finish a fallen enemy")
        } else if game.fleeing().contains(target) {
            (if on_him == 0 { 0.15 } else { 0.0 }, "to chase him off")
        } else if on_him > 0 {
            let crowding = (1..on_him).map(|_| weights.crowding).product::<f32>();
            let relief = weights.relief * view.combat_value(target).punch * one_if(self.on[target] == 0);
            (
                weights.ganging * tactics.ganging * matchup.charging * (worth + relief) * crowding
                    + weights.ganging_base,
                "ganging up",
            )
        } else {
            // Charging him also stops his shooting, his own charge, and whatever he is about.
            let his_charge =
                now.threats.contains(target) && game.gap(model, target) <= movement::full_speed(game, target);
            let forestalled = one_if(his_charge) * weights.forestalling * view.duel_gain(target, model).max(0.0);
            let silenced = weights.silencing * view.combat_value(target).fire;
            // He may not strike at the fallen while he fights one who stands.
            let at_his_mercy =
                game.foes(target).iter().map(|friend| view.chance_to_finish(target, friend) * view.worth(friend));
            let rescued = weights.rescue * at_his_mercy.fold(0.0, f32::max);
            let reason = match () {
                () if rescued > 0.0 => "to save a fallen friend",
                () if stakes.interrupted > 0.0 => "to interrupt his work",
                () if stakes.held > 0.1 => "to hold him up",
                () if view.judge.marksmanship(game, target) > 0.5 => "to silence a shooter",
                () if his_charge => "to strike before he does",
                () => "the odds are good",
            };
            (
                view.duel_gain(model, target)
                    + weights.first_blows * matchup.charging * worth
                    + rescued
                    + forestalled
                    + silenced
                    + stakes.interrupted
                    + stakes.held,
                reason,
            )
        };
        let others = now.threats - target;
        let exposure = *self.exposures[target.slot()].get_or_insert_with(|| {
            let around = game.crowd().within(game.stand(target), Inches(8.0), others | self.helpers);
            let answering = game.crowd().on_level(game.position(target).level, around & others);
            weights.answering * view.judge.punch(game, answering) - view.judge.punch(game, around - others)
        }) + view.combat_value(model).punch
            - weights.tied_down * self.tied_down;
        let nerve = if leadership::fears(game, model, target) {
            two_d6_at_most(leadership::value(game, model).into())
        } else {
            1.0
        };
        // Holding back spares him less if he can be charged where he is.
        let caution = weights.exposure * tactics.caution * if now.is_trapped(game, model) { 0.8 } else { 1.0 };
        let backing = weights.backing * one_if(on_him == 0) * (-exposure).clamp(0.0, 1.0);
        let opening = weights.charge_opening * one_if(self.targets.is_empty() && game.engaged().is_empty());
        let drop = weights.charge_footing * one_if(game.position(target).level != Level::Ground);
        (gain * nerve + backing + opening + drop - caution * exposure.clamp(0.0, 1.5), reason)
    }
}
