//! When to use the skills that are a player's choice: Black Hunger, traps, taunts, and setting up out ahead.

use watchsim_mordheim::rules::{hiding, movement, scouting, traps};
use watchsim_mordheim::{OptionalAbility, Place};
use watchsim_tabletop::{Inches, Level, ModelId, Position, Vec2};

use crate::shots;
use crate::task::Task;
use crate::view::View;

/// How far apart the places are that a scout considers.
const GRID: f32 = 1.5;

/// A trap is set no nearer than this to a friend or another trap.
const ELBOW_ROOM: Inches = Inches(3.0);

pub(crate) fn is_worth_using(view: View, model: ModelId, task: &Task, ability: OptionalAbility) -> bool {
    let (game, now, stand) = (view.game, view.now, view.game.stand(model));
    match ability {
        // Black Hunger hurts its user, so it is for models with 3 Wounds, and for a last dash off the table.
        OptionalAbility::BlackHunger if (game.foes(model) & game.standing()).any() => game.body(model).wounds >= 3,
        OptionalAbility::BlackHunger => {
            let to_go =
                task.place.and_then(Place::edge).map(|edge| edge.inset(game.layout().table(), stand.position.at));
            let short = to_go.map(|to_go| to_go - movement::full_speed(game, model).0);
            short.is_some_and(|short| (0.0..1.0).contains(&short)) && now.bearing(model).gap > 8.0
        }
        OptionalAbility::TakeOver(carrier) => game.warrior(model).profile.m > game.warrior(carrier).profile.m,
        OptionalAbility::Trap => {
            let is_clear = |&(trap, _): &(Position, ModelId)| trap.at.distance(stand.position.at) > ELBOW_ROOM.0;
            (now.eagerness < 0.5 || now.is_unaware)
                && task.legs.is_empty()
                && stand.position.level == Level::Ground
                && game.crowd().within(stand, ELBOW_ROOM, game.on_table() - model).is_empty()
                && traps::traps(game).iter().all(is_clear)
                && (now.is_unaware || !shots::has_a_shot(view, model))
        }
        OptionalAbility::Taunt(enemy) => {
            let is_better_off_there = view.judge.marksmanship(game, enemy) > 0.5 || now.stakes[enemy].held > 0.0;
            now.stealth.is_none()
                && (now.stakes[enemy].interrupted > 0.0 || is_better_off_there && !shots::has_a_shot(view, model))
        }
    }
}

/// As near as his skills allow to `goal`, without being spotted.
pub(crate) fn scout_ahead(view: View, model: ModelId, goal: Vec2) -> Option<Position> {
    let (game, layout, here) = (view.game, view.game.layout(), view.game.position(model));
    if here.level != Level::Ground {
        return None;
    }
    // Of places that are as good, the nearest to his own.
    let remoteness = |at: Vec2| at.distance(goal) + 0.3 * at.distance(here.at);
    let [columns, rows] = (layout.table().size() / GRID).to_array().map(|count| count as usize);
    let (mut best, mut least) = (None, remoteness(here.at) - 1.0);
    for (column, row) in (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row))) {
        let at = layout.table().min + Vec2::new(column as f32 + 0.5, row as f32 + 0.5) * GRID;
        if remoteness(at) < least {
            let place = layout.ground(at);
            if scouting::may_redeploy_at(game, model, place) && !hiding::gives_away(game, model, &[place; 2]) {
                (best, least) = (Some(place), remoteness(at));
            }
        }
    }
    best
}
