//! Deployment: the would-be garrison opposite the Tower, the fighting blocks beside it, and guns and horse on the
//! wings.

use arrayvec::ArrayVec;
use watchsim_tabletop::{Roll, Stream, Vec2};

use super::General;
use super::garrison::suits_the_tower;
use crate::battle::{BERTH, Battle, least};
use crate::referee::deployment_order;
use crate::scenario::Scenario;
use crate::shooting::escorts;
use crate::troops::WeaponKind;
use crate::unit::{MAX_UNITS, UnitRef};

/// The free stretches of a deployment line, from west to east.
type Gaps = ArrayVec<(f32, f32), { MAX_UNITS + 1 }>;

/// A unit's width with its elbow room.
fn frontage(unit: UnitRef) -> f32 {
    2.0 * unit.footprint().x + BERTH
}

fn take(gaps: &mut Gaps, middle: f32, width: f32) {
    if let Some(gap) = gaps.iter().position(|&(west, east)| (west..=east).contains(&middle)) {
        let east = std::mem::replace(&mut gaps[gap].1, middle - width / 2.0);
        gaps.insert(gap + 1, (middle + width / 2.0, east));
    }
}

/// Whether the units go in, each at the west end of the first gap wide enough.
fn all_fit(mut gaps: Gaps, widths: &[f32]) -> bool {
    widths
        .iter()
        .all(|&width| gaps.iter_mut().find(|gap| gap.1 - gap.0 >= width - 1e-3).map(|gap| gap.0 += width).is_some())
}

impl General {
    pub(super) fn choose_ground(&self, battle: &Battle, unit: UnitRef, dice: &mut Stream) -> Vec2 {
        let (scenario, forward, centre) = (battle.scenario, Scenario::forward(unit.side()), battle.tower.centre);
        let mut gaps = Gaps::from_iter([(BERTH / 2.0, scenario.table.x - BERTH / 2.0)]);
        battle.army(unit.side()).for_each(|placed| take(&mut gaps, placed.block.centre.x, frontage(placed)));
        let order = deployment_order(battle, unit.side());
        let waiting = order.into_iter().flatten().filter(|&id| id != unit.id && !battle.on_table.contains(id));
        let widths: ArrayVec<f32, MAX_UNITS> = waiting.map(|id| frontage(battle.unit(id))).collect();

        let army = || battle.each(scenario.units().of(unit.side()));
        let fit = army().filter(|&other| self.tactics.occupy && suits_the_tower(battle, other) && !other.has_general());
        let runner =
            least(fit.map(|other| (-other.speed() - if other.missile().is_some() { 10.0 } else { 0.0 }, other)));
        let lane = runner.map_or(0.0, |(_, runner)| frontage(runner) / 2.0).max(battle.tower.half.x + BERTH / 2.0);
        let width = frontage(unit);
        let from_centre = match () {
            () if runner.is_some_and(|(_, runner)| runner.id == unit.id) => dice.between(0.0, 1.0),
            () if unit.is_machine() => dice.between(14.0, 22.0),
            () if unit.is_infantry() && unit.missile().is_none() => lane + width / 2.0 + dice.between(0.0, 1.5),
            () => dice.between(10.0, 18.0),
        };
        let is_raider = !unit.is_infantry() && !unit.is_machine();
        let guns = battle.army(!unit.side()).filter(|enemy| is_raider && enemy.is_machine());
        let guns_wing: f32 = guns.map(|gun| gun.block.centre.x - centre.x).sum();
        let (wing, keenness) = match () {
            () if guns_wing != 0.0 => (guns_wing, 8.0),
            () => (if dice.heads() { 1.0 } else { -1.0 }, 1.0),
        };

        // A character on foot starts beside the dearest unit that can shelter him. A rider is better off on a wing.
        let escort = escorts(battle, unit).filter(|_| unit.is_infantry()).max_by_key(|escort| escort.list.points());
        let (from_centre, wing, keenness) = escort.map_or((from_centre, wing, keenness), |escort| {
            let off_centre = escort.block.centre.x - centre.x;
            (off_centre.abs(), off_centre, 100.0)
        });

        let spots = gaps.iter().filter(|gap| gap.1 - gap.0 >= width - 1e-3).flat_map(|&(west, east)| {
            let (first, last) = (west + width / 2.0, (east - width / 2.0).max(west + width / 2.0));
            [(centre.x + from_centre).clamp(first, last), (centre.x - from_centre).clamp(first, last), first, last]
        });
        let leaves_room = |&x: &f32| {
            let mut gaps = gaps.clone();
            take(&mut gaps, x, width);
            all_fit(gaps, &widths)
        };
        let regret =
            |x: f32| ((x - centre.x).abs() - from_centre).abs() + keenness * f32::from((x - centre.x) * wing < 0.0);
        let (_, x) =
            least(spots.filter(leaves_room).map(|x| (regret(x), x))).expect("the army fits its zone in a line");

        let spare_depth = centre.y - scenario.from_centre - 2.0 * unit.footprint().y;
        let lobs = unit.missile().is_some_and(|weapon| weapon.kind == WeaponKind::Bombardment);
        let held_back = (spare_depth / 2.0).min(if lobs { 3.0 } else { 1.5 * f32::from(escort.is_some()) });
        Vec2::new(x, centre.y - forward.y * (scenario.from_centre + held_back))
    }
}
