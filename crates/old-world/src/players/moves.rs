//! Remaining Moves: pick an aim, then the legal move that best serves it without inviting a bad charge.

use arrayvec::ArrayVec;
use watchsim_tabletop::Vec2;

use super::General;
use super::shelter::{exposure, shelters};
use crate::artillery::{GRAPESHOT, GRAPESHOT_RANGE};
use crate::battle::{Battle, greatest};
use crate::block::{Block, Face, angle_between, fan};
use crate::charge::{charge_chance, longest_charge};
use crate::movement::{destination, roams};
use crate::orders::{Manoeuvre, Move, Order};
use crate::troops::WeaponKind;
use crate::unit::{MAX_UNITS, UnitRef};

/// Where a unit wants to be.
#[derive(Clone, Copy)]
struct Aim {
    goal: Block,
    /// How near it needs to come.
    within: f32,
    /// Victory Points for each inch nearer.
    urgency: f32,
    /// What it gains by being able to charge the goal next turn.
    prize: f32,
    why: &'static str,
}

/// An enemy that may charge next turn, and what it gains from the front and from the side.
struct Threat<'b, 's> {
    enemy: UnitRef<'b, 's>,
    from_front: f32,
    from_flank: f32,
}

/// Each with the place where it would end.
type Moves = ArrayVec<(Move, Block), 96>;

impl General {
    pub(super) fn choose_move(&self, battle: &Battle, unit: UnitRef, may_march: bool) -> Option<Order<Move>> {
        if unit.is_machine() {
            return None;
        }
        let claimant = self.claimant(battle, unit.side());
        let is_claimant = claimant == Some(unit.id);
        // A claimant that has already moved, and is still outside, will not be in this turn.
        let stands_in =
            claimant.is_some_and(|id| battle.unit(id).turn.moved || !self.can_enter_now(battle, battle.unit(id)));
        if let Some(what) = (is_claimant || stands_in).then(|| self.entry(battle, unit, may_march)).flatten() {
            return Some(Order { what, why: "to take the Tower" });
        }
        let shoots = unit.missile().is_some() && !unit.turn.marched;
        let has_time = battle.turns_to_come(unit.side()) > 0;
        let aim = if is_claimant && has_time && !(shoots && Self::has_lost_the_race(battle, unit)) {
            let urgency = 2.0 + self.tower_worth(battle) / 15.0;
            Aim { goal: battle.tower, within: 0.0, urgency, prize: 0.0, why: "making for the Tower" }
        } else if shoots && battle.round > 0 && self.best_shot(battle, unit).is_some() {
            return None;
        } else {
            self.aim(battle, unit)?
        };
        let (threats, snipers) = (self.threats(battle, unit), self.snipers(battle, unit));
        let runner = claimant.filter(|_| !is_claimant).map(|id| battle.unit(id).block);
        let score = |end: &Block| {
            let bars_runner = runner.is_some_and(|runner| bars_the_way(&runner, end, &battle.tower));
            let risk = danger(battle, unit, end, &threats)
                + self.grapeshot(battle, unit, end)
                + exposure(battle, unit, end, &snipers);
            merit(unit, end, &aim, |gap| is_blocked(battle, unit, end, &aim, gap))
                - masking(battle, unit, end)
                - self.tactics.caution * risk
                - 0.4 * self.tower_worth(battle) * f32::from(bars_runner)
        };
        let may_march = may_march && (!shoots || aim.within == 0.0);
        let mut best = (score(&unit.block) + 0.5, None);
        for (order, end) in options(battle, unit, &aim, may_march) {
            // Most moves could not win even with a clear way and no danger, and those are far dearer to find out.
            if merit(unit, &end, &aim, |_| false) > best.0
                && let Ok(end) = destination(battle, unit, order)
            {
                let value = score(&end) - 0.3 * f32::from(order.march);
                if value > best.0 {
                    best = (value, Some((order, end)));
                }
            }
        }
        let (what, end) = best.1?;
        let is_no_nearer = end.gap(&aim.goal) > unit.block.gap(&aim.goal) - 0.5;
        let why = match () {
            () if matches!(what.manoeuvre, Manoeuvre::Reform { .. }) => "turning to face",
            () if !is_no_nearer => aim.why,
            () if runner.is_some_and(|runner| bars_the_way(&runner, &unit.block, &battle.tower)) => "clearing the way",
            () if danger(battle, unit, &end, &threats) < danger(battle, unit, &unit.block, &threats) => {
                "avoiding a bad fight"
            }
            () => aim.why,
        };
        Some(Order { what, why })
    }

    /// Shooters look for a target. Others go for the enemy that promises most for the time that it takes to reach.
    fn aim(&self, battle: &Battle, unit: UnitRef) -> Option<Aim> {
        let nearest = battle.nearest_enemy(unit).or_else(|| battle.army(!unit.side()).next())?;
        if let Some(weapon) = unit.missile() {
            let open = battle.army(!unit.side()).filter(|enemy| !enemy.is_engaged());
            let mark = greatest(open.map(|enemy| (-unit.block.gap(&enemy.block), enemy))).map_or(nearest, |(_, e)| e);
            let why = "looking for a shot";
            return Some(Aim { goal: mark.block, within: weapon.range * 0.6, urgency: 1.5, prize: 0.0, why });
        }
        let turns_left = f32::from(battle.turns_to_come(unit.side()));
        let open = battle.army(!unit.side()).filter(|enemy| !enemy.in_tower || battle.rules().may_be_charged_by(unit));
        let prey = open.filter_map(|enemy| {
            let beyond_a_charge = unit.block.gap(&enemy.block) - unit.speed() - 4.0;
            let turns = (beyond_a_charge / (2.0 * unit.speed())).max(0.5);
            let is_too_quick = !enemy.is_engaged() && enemy.speed() > 1.5 * unit.speed() && !enemy.in_tower;
            if turns > turns_left {
                return None;
            }
            let gain =
                self.gain_by_charging(battle, unit, enemy) * if is_too_quick || enemy.fleeing { 0.25 } else { 1.0 };
            (gain > 0.0).then_some((gain / ((1.0 + turns) * (1.0 + turns)), (enemy, gain)))
        });
        let prey = greatest(prey);
        // Infantry with no fight in sight go where the fight for the Tower will be.
        let contests = self.tactics.occupy && battle.rules().enabled && battle.garrison.is_none() && unit.is_infantry();
        let is_early = turns_left > 1.0 && !unit.block.is_within(unit.speed() + 1.0, &battle.tower);
        if contests && is_early && prey.is_none_or(|(promise, _)| promise < self.tower_worth(battle) / 6.0) {
            let (within, why) = (unit.speed(), "closing on the Tower");
            return Some(Aim { goal: battle.tower, within, urgency: 2.5, prize: 0.0, why });
        }
        Some(match prey {
            Some((_, (enemy, prize))) => {
                let why = match () {
                    () if enemy.in_tower => "closing on the Tower",
                    () if enemy.is_machine() => "hunting a war machine",
                    () => "lining up a charge",
                };
                Aim { goal: enemy.block, within: 0.0, urgency: 1.0 + prize / 40.0, prize, why }
            }
            None if turns_left == 0.0 => {
                Aim { goal: nearest.block, within: f32::MAX, urgency: 0.1, prize: 0.0, why: "facing the enemy" }
            }
            None => {
                Aim { goal: nearest.block, within: unit.speed() + 3.0, urgency: 0.7, prize: 0.0, why: "in support" }
            }
        })
    }

    fn threats<'b, 's>(&self, battle: &'b Battle<'s>, unit: UnitRef) -> ArrayVec<Threat<'b, 's>, MAX_UNITS> {
        let will_move = battle.turns_to_come(!unit.side()) > 0;
        let able = battle.army(!unit.side()).filter(|enemy| {
            let is_free = !(enemy.fleeing || enemy.is_engaged() || enemy.is_machine() || enemy.in_tower);
            will_move && is_free && enemy.block.is_within(longest_charge(*enemy) + 2.0 * unit.speed(), &unit.block)
        });
        let threat = |enemy| {
            let gain = |face| self.gain_on_face(battle, enemy, unit, face).max(0.0);
            let from_front = gain(Face::Front);
            Threat { enemy, from_front, from_flank: if unit.has_arcs() { gain(Face::Left) } else { from_front } }
        };
        able.map(threat).filter(|threat| threat.from_front + threat.from_flank > 0.0).collect()
    }

    /// What it costs to stand where a cannon can fire grapeshot, beyond what a ball would do anyway.
    fn grapeshot(&self, battle: &Battle, unit: UnitRef, end: &Block) -> f32 {
        let is_loaded = |gun: &UnitRef| {
            gun.missile().is_some_and(|weapon| weapon.kind == WeaponKind::Cannon)
                && !gun.is_engaged()
                && gun.block.is_within(GRAPESHOT_RANGE, end)
        };
        match battle.army(!unit.side()).filter(is_loaded).count() {
            guns if guns == 0 || battle.turns_to_come(!unit.side()) == 0 => 0.0,
            guns => {
                0.6 * guns as f32 * self.harm(battle, unit, 5.0 * GRAPESHOT.mean_wounds(unit.guard(unit.main_part())))
            }
        }
    }
}

/// How well standing at `end` serves the aim: nearness, facing, a clear way, and the chance of a charge.
/// `is_blocked` is given the distance to the goal.
fn merit(unit: UnitRef, end: &Block, aim: &Aim, is_blocked: impl Fn(f32) -> bool) -> f32 {
    let gap = end.gap(&aim.goal);
    let wheel = if roams(unit) { 0.0 } else { angle_between(end.facing, end.towards(aim.goal.centre)) * end.half.x };
    let is_blocked = is_blocked(gap);
    let to_go = (gap - aim.within).max(0.0) + wheel + if is_blocked { 3.0 } else { 0.0 };
    let can_charge = aim.prize > 0.0 && !is_blocked && (roams(unit) || end.has_in_front_arc(&aim.goal));
    let charge = if can_charge { 0.5 * aim.prize * charge_chance(unit, gap + wheel / 2.0) } else { 0.0 };
    charge - aim.urgency * to_go
}

fn is_blocked(battle: &Battle, unit: UnitRef, end: &Block, aim: &Aim, gap: f32) -> bool {
    let way = end.towards(aim.goal.centre);
    let leader = Block::behind(end.centre + way * end.reach(way), way, Vec2::new(end.half.x * 0.8, 0.1));
    !unit.flies() && battle.first_in_the_way(unit.id, &leader, way).0 < (gap - 1.5).min(10.0)
}

/// Whether a unit at `end` stands between a friend and the Tower.
fn bars_the_way(runner: &Block, end: &Block, tower: &Block) -> bool {
    let way = runner.towards(tower.centre);
    runner.slide_to(way, end).zip(runner.slide_to(way, tower)).is_some_and(|(to_unit, to_tower)| to_unit < to_tower)
}

/// The cost of standing right in front of one's own guns or shooters.
fn masking(battle: &Battle, unit: UnitRef, end: &Block) -> f32 {
    let shooters = battle.army(unit.side()).filter(|other| other.id != unit.id && !other.in_tower);
    let masks = |other: &UnitRef| {
        other.missile().is_some_and(|weapon| weapon.blast == 0.0)
            && end.is_crossed_by(other.block.centre, other.block.centre + other.block.facing * 8.0)
    };
    2.0 * shooters.filter(masks).count() as f32
}

/// What the enemy can expect from charging the unit at `end`.
fn danger(battle: &Battle, unit: UnitRef, end: &Block, threats: &[Threat]) -> f32 {
    let from = |&Threat { enemy, from_front, from_flank }: &Threat| {
        let chance = charge_chance(enemy, enemy.block.gap(end));
        if chance == 0.0 || enemy.has_arcs() && !enemy.block.has_in_front_arc(end) {
            return 0.0;
        }
        let is_screened = battle.tower.is_crossed_by(enemy.block.front(), end.centre);
        let on_the_front = !unit.has_arcs() || end.arc_of(enemy.block.front()) == Face::Front;
        chance * if on_the_front { from_front } else { from_flank } * if is_screened { 0.3 } else { 1.0 }
    };
    threats.iter().map(from).sum()
}

/// The moves worth a look. Some will prove illegal.
fn options(battle: &Battle, unit: UnitRef, aim: &Aim, may_march: bool) -> Moves {
    let (start, speed) = (unit.block, unit.speed());
    let (direct, gap) = (start.towards(aim.goal.centre), start.gap(&aim.goal));
    let most = if may_march { 2.0 * speed } else { speed };
    let mut moves = Moves::new();
    let mut offer = |manoeuvre, cost: f32, end| moves.push((Move { manoeuvre, march: cost > speed + 0.01 }, end));
    if roams(unit) {
        for way in fan(direct, 12).step_by(2).chain(fan(direct, 11).skip(3).step_by(4)) {
            let short_of_goal = (gap - if unit.flies() { GRAPESHOT_RANGE + 1.0 } else { 0.6 * speed }).clamp(1.0, most);
            for inches in [most, 0.5 * most, short_of_goal] {
                offer(Manoeuvre::Roam { by: way * inches }, inches, start.shifted(way * inches));
            }
        }
        for by in shelters(battle, unit).map(|spot| spot - start.centre).filter(|by| by.length() <= most) {
            offer(Manoeuvre::Roam { by }, by.length(), start.shifted(by));
        }
        return moves;
    }
    for heading in fan(start.facing, 4).chain([direct]).filter(|heading| heading.dot(start.facing) >= 0.0) {
        let (wheeled, wheel) = start.wheeled(heading);
        let room = battle.first_in_the_way(unit.id, &wheeled.leading_edge(), heading).0 - 1.05;
        let farthest = (most - wheel).min(room.max(0.0));
        let outside_grapeshot = (gap - GRAPESHOT_RANGE - 0.5).min(farthest);
        let shorter = if unit.is_infantry() || outside_grapeshot < 1.0 { 0.5 * farthest } else { outside_grapeshot };
        for inches in [farthest, shorter].into_iter().filter(|&inches| inches >= 0.0) {
            let there = wheeled.shifted(heading * inches);
            offer(Manoeuvre::Advance { heading, inches, then_face: None }, wheel + inches, there);
            let facing = there.towards(aim.goal.centre);
            let turn = there.wheeled(facing).1;
            let inches = inches.min(most - wheel - turn);
            if turn > 0.5 && inches > 0.0 {
                let (end, _) = wheeled.shifted(heading * inches).wheeled(facing);
                offer(Manoeuvre::Advance { heading, inches, then_face: Some(facing) }, wheel + inches + turn, end);
            }
        }
    }
    for towards in [Face::Left, Face::Right, Face::Rear] {
        offer(
            Manoeuvre::Sidle { towards, inches: speed / 2.0 },
            speed,
            start.shifted(start.outward(towards) * speed / 2.0),
        );
    }
    let nearest = battle.nearest_enemy(unit).map(|enemy| start.towards(enemy.block.centre));
    nearest
        .into_iter()
        .chain([direct])
        .for_each(|facing| offer(Manoeuvre::Reform { facing }, 0.0, start.turned(facing)));
    moves
}
