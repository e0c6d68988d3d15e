//! Sending shooters to upper floors.

use arrayvec::ArrayVec;
use watchsim_tabletop::{Level, Rect, Sight, Stand, Vec2};

use super::Planner;
use crate::shelter::place_aloft;
use crate::task::Task;

/// Sends a shooter who is not in danger to an upper floor nearby, from which he could shoot at the enemy.
pub(super) fn perch(planner: &mut Planner) {
    let (game, judge, layout) = (planner.game, planner.judge, planner.game.layout());
    let dearest = planner.now.prized.max_by(|it| planner.now.stakes[it].worth + planner.now.stakes[it].interrupted);
    let prey = dearest.or(planner.now.focus).filter(|&it| game.on_table().contains(it));
    let Some(prey) = prey.map(|it| game.stand(it)) else { return };
    let mut sent: ArrayVec<Level, 8> = ArrayVec::new();
    for model in planner.free.filter(|model| game.position(model).level == Level::Ground) {
        let (combat_value, at) = (judge.combat_value(game, model), game.position(model).at);
        let pull = judge.weights.perch * combat_value.fire * judge.marksmanship(game, model);
        let reach = (planner.now.bearing(model).slack - 4.0).min(10.0);
        let is_shooting = || {
            planner.now.bearing(model).enemy.is_some_and(|it| {
                game.gap(model, it).0 < combat_value.aiming.range && game.sight(model, it) != Sight::Blocked
            })
        };
        if pull < 0.004
            || reach < 0.0
            || sent.is_full()
            || planner.now.impatience > 0.0
            || planner.now.stealth.is_none() && is_shooting()
        {
            continue;
        }
        // No roll for vision comes to twice its mean.
        let range =
            planner.now.vision.map_or(combat_value.aiming.range, |vision| combat_value.aiming.range.min(2.0 * vision));
        let floors = layout.pieces_near(Rect::around(at, Vec2::splat(2.0 * reach))).filter(|(id, piece)| {
            let taken = sent.iter().filter(|it| **it == Level::Floor(*id)).count();
            piece.has_floor() && piece.rect.distance(at) < reach && taken < usize::from(piece.capacity) / 2
        });
        let perches =
            floors.filter_map(|(floor, _)| place_aloft(game, model, floor, prey.position.at)).filter(|&position| {
                let stand = Stand { position, base: game.base(model) };
                (10.0..range).contains(&stand.gap(prey).0) && layout.sight(stand, prey) != Sight::Blocked
            });
        if let Some(perch) = perches.min_by(|one, other| one.at.distance(at).total_cmp(&other.at.distance(at))) {
            sent.push(perch.level);
            planner
                .give(model, Task { independence: 1.0, ..Task::to(perch, pull, "to an upper floor, to shoot from") });
        }
    }
}
