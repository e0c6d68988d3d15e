//! Whom to shoot, and with what.

use watchsim_mordheim::Volley;
use watchsim_mordheim::rules::shooting;
use watchsim_tabletop::{Gaps, Inches, ModelId, ModelSet};
use watchsim_warriors::{Aim, Fighter, Quality, hit_chance, most_shots, shot_needed};

use crate::view::View;

/// How many enemies besides the closest a shooter looks at, and as many again of those that his side most wants hit.
const SECOND_LOOKS: usize = 2;

/// Hitting a friend counts for this many times hitting an enemy.
pub(crate) const FRIENDLY_FIRE: f32 = 1.5;

#[derive(Clone, Copy)]
struct Prospect {
    gain: f32,
    volley: Volley,
}

/// One model with one weapon, looking for a target.
struct Sighting<'a, 'g> {
    view: View<'a, 'g>,
    model: ModelId,
    shooter: Fighter<'g>,
    missile: usize,
    gaps: &'a Gaps,
    exposed: ModelSet,
    /// For a later shot of a volley: how many it has.
    shots: Option<u8>,
}

impl Sighting<'_, '_> {
    fn need(&self, target: ModelId, aim: Aim) -> u8 {
        shot_needed(&self.shooter, self.view.game.warrior(target), aim).map_or(u8::MAX, |needed| needed.need())
    }

    fn weigh(&self, target: ModelId, aim: Aim) -> Option<Prospect> {
        let (view, game, model) = (self.view, self.view.game, self.model);
        let weapon = &self.shooter.warrior.missiles[self.missile];
        let chance = |shots| {
            let needed = shot_needed(&self.shooter, game.warrior(target), Aim { shots, ..aim });
            needed.map_or(0.0, |needed| hit_chance(needed, &game.scenario().house_rules))
        };
        let hits = |shots: u8| f32::from(shots) * chance(shots);
        let shots = match self.shots {
            Some(shots) if shots > weapon.shots && weapon.weapon.is(Quality::FiresTwiceClose) => {
                Some(shots).filter(|_| aim.range.is_within(weapon.range / 2.0))?
            }
            Some(shots) => shots,
            None => {
                let most = most_shots(&self.shooter, self.missile, aim.range, aim.moved);
                if most <= weapon.shots || hits(weapon.shots) >= hits(most) { most.min(weapon.shots) } else { most }
            }
        };
        let harm = |victim: ModelId| view.matchup(model, victim).per_hit[self.missile] * view.worth(victim);
        let (added, reason) = match (game.standing().contains(target), view.now.stakes[target].interrupted) {
            (false, _) => (0.0, "at a fallen enemy"),
            (true, 0.0) => (0.0, "the best target"),
            (true, harrying) => (harrying, "to interrupt his work"),
        };
        let mut gain = view.now.stakes[target].shot * harm(target) + added;
        if weapon.weapon.is(Quality::Strip) {
            let signed = |victim: ModelId| {
                if victim.owner() == Some(view.side()) { -FRIENDLY_FIRE * harm(victim) } else { harm(victim) }
            };
            gain = shooting::caught_in_blast(game, model, self.missile, target).iter().map(signed).sum();
        }
        gain *= hits(shots);
        if aim.cover && gain > 0.0 {
            let friend =
                shooting::stray_victim(game, model, target).filter(|victim| victim.owner() == Some(view.side()));
            gain -= friend.map_or(0.0, |friend| f32::from(shots) * FRIENDLY_FIRE * harm(friend) / 6.0);
        }
        (gain > 0.0).then_some(Prospect { gain, volley: Volley { missile: self.missile, target, shots, reason } })
    }

    fn best(&self) -> Option<Prospect> {
        let (game, model, gaps) = (self.view.game, self.model, self.gaps);
        let range = self.shooter.warrior.missiles[self.missile].range;
        let mut in_range = gaps.within(range, self.exposed);
        if shooting::is_elevated(game, model) && in_range.any() {
            in_range &= shooting::free_picks(game, model, self.missile, self.exposed);
        }
        let steady = in_range & game.steady();
        let closest = gaps.outwards(steady).find_map(|enemy| {
            in_range -= enemy;
            Some((enemy, shooting::aim(game, model, self.missile, enemy, gaps.to(enemy))?))
        });
        let mut best = closest.and_then(|(enemy, aim)| self.weigh(enemy, aim));
        if in_range.is_empty() {
            return best;
        }
        // Another may be shot if he is a free pick, or nearer, or easier to hit, as one in the open may be.
        let free = shooting::free_picks(game, model, self.missile, self.exposed) & in_range;
        let to_beat = closest.map_or(u8::MAX, |(enemy, aim)| self.need(enemy, aim));
        let others = match closest {
            Some((_, aim)) if aim.cover => in_range,
            Some(_) => free,
            None => in_range,
        };
        let moved = game.moved().contains(model);
        let prized = free & self.view.now.prized;
        for enemy in gaps.outwards(prized).take(SECOND_LOOKS).chain(gaps.outwards(others - prized).take(SECOND_LOOKS)) {
            // Sight is traced only to one who would be a legal and better target if he were in the open.
            let is_legal = |aim: Aim| {
                free.contains(enemy)
                    || closest.is_none_or(|(_, closest)| aim.range < closest.range)
                    || self.need(enemy, aim) < to_beat
            };
            let in_the_open = Aim { missile: self.missile, range: gaps.to(enemy), cover: false, moved, shots: 1 };
            let is_promising =
                || self.weigh(enemy, in_the_open).is_some_and(|it| best.is_none_or(|best| it.gain > 1.1 * best.gain));
            if is_legal(in_the_open)
                && is_promising()
                && let Some(aim) =
                    shooting::aim(game, model, self.missile, enemy, gaps.to(enemy)).filter(|&aim| is_legal(aim))
            {
                best = better(best, self.weigh(enemy, aim));
            }
        }
        best
    }
}

fn better(one: Option<Prospect>, other: Option<Prospect>) -> Option<Prospect> {
    if other.is_some_and(|other| one.is_none_or(|one| other.gain > one.gain)) { other } else { one }
}

/// The best shot, if it gains more than `cost`.
pub(crate) fn volley(view: View, model: ModelId, cost: f32) -> Option<Volley> {
    let (game, exposed) = (view.game, shooting::exposed_to(view.game, model));
    if exposed.is_empty() {
        return None;
    }
    let (shooter, moved) = (game.fighter(model), game.moved().contains(model));
    let gaps = game.crowd().gaps(game.stand(model), !view.side());
    let loaded =
        (0..shooter.warrior.missiles.len()).filter(|&missile| most_shots(&shooter, missile, Inches::ZERO, moved) > 0);
    let sighting = |missile| Sighting { view, model, shooter, missile, gaps: &gaps, exposed, shots: None };
    Some(loaded.map(|missile| sighting(missile).best()).fold(None, better).filter(|it| it.gain > cost)?.volley)
}

pub(crate) fn next_shot(view: View, model: ModelId, volley: Volley) -> Option<ModelId> {
    let (game, missile) = (view.game, volley.missile);
    let (shooter, gaps) = (game.fighter(model), game.crowd().gaps(game.stand(model), !view.side()));
    let exposed = shooting::exposed_to(game, model);
    Some(
        Sighting { view, model, shooter, missile, gaps: &gaps, exposed, shots: Some(volley.shots) }
            .best()?
            .volley
            .target,
    )
}

pub(crate) fn has_a_shot(view: View, model: ModelId) -> bool {
    let is_free = !(view.game.engaged() | view.game.swimming()).contains(model);
    is_free && view.now.bearing(model).gap < view.combat_value(model).aiming.range && volley(view, model, 0.0).is_some()
}
