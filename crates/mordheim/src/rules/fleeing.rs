//! Fleeing and rallying (rulebook, "All Alone" and "Recovery Phase").

use watchsim_settings::{Knob, knobs};
use watchsim_tabletop::{Edge, Inches, Level, ModelId, ModelSet, Path, Roll, Vec2};

use crate::rules::{exits, leadership, movement};
use crate::{Event, Game, MoveKind, Test};
use crate::{Purpose, Referee};

knobs! {
    /// What the table's edges are.
    pub struct TableEdges {
        /// Whether nobody can flee off the table but by an exit. One who is stopped there cowers until he rallies.
        closed: bool = false => Knob::harness()
            .worded("{Nobody can flee off the table but by an exit.|}"),
    }
}

/// Runs 2D6" straight away from `enemies`. One who has nowhere to go stays and fights on.
pub(crate) fn break_from(referee: &mut Referee, model: ModelId, enemies: ModelSet) {
    if !referee.game.standing.contains(model) {
        return;
    }
    let at = referee.game.position(model).at;
    let away = enemies.iter().map(|enemy| (at - referee.game.position(enemy).at).normalize_or_zero()).sum::<Vec2>();
    let table = referee.game.layout.table();
    let away = away.normalize_or(Edge::nearest(table, at).outward());
    let distance = roll_distance(referee, model);
    flee_towards(referee, model, at + away * 12.0, distance);
}

/// Runs 2D6" for the nearest table edge.
pub(crate) fn keep_fleeing(referee: &mut Referee, model: ModelId) {
    let distance = roll_distance(referee, model);
    flee_for_the_edge(referee, model, distance);
}

fn flee_towards(referee: &mut Referee, model: ModelId, at: Vec2, distance: Inches) {
    let (mover, mut path) = (referee.game.mover(model), Path::new());
    if mover.head_for(referee.game.layout.footing_near(at, mover.gait), distance, &mut path) {
        let cost = mover.measure(&path).unwrap_or(distance);
        referee.game.fleeing |= model;
        referee.game.actions.may_not_hide |= model;
        movement::relocate(referee, model, MoveKind::Flee, &path, [cost, distance], None);
    }
    let game = &referee.game;
    if !game.on_table().contains(model) || !is_at_the_edge(game, model) {
        return;
    }
    if game.scenario.table.closed && exits::exit_at(game, model, game.position(model)).is_none() {
        referee.game.fleeing |= model;
    } else {
        referee.game.take_off(model);
        referee.game.fled |= model;
        referee.tell(Event::Fled { model });
    }
}

pub(crate) fn is_at_the_edge(game: &Game, model: ModelId) -> bool {
    let (table, stand) = (game.layout.table(), game.stand(model));
    let inset = Edge::nearest(table, stand.position.at).inset(table, stand.position.at);
    stand.position.level == Level::Ground && inset <= stand.base.radius() + 0.05
}

/// Runs so far for the nearest table edge.
pub(crate) fn flee_for_the_edge(referee: &mut Referee, model: ModelId, distance: Inches) {
    let (table, at) = (referee.game.layout.table(), referee.game.position(model).at);
    flee_towards(referee, model, Edge::nearest(table, at).foot(table, at), distance);
}

fn roll_distance(referee: &mut Referee, model: ModelId) -> Inches {
    referee.dice.for_model(model, Purpose::DISTANCE).two_d6().into()
}

/// Nobody rallies while the nearest model is an enemy. One who rallies neither moves nor shoots this turn.
pub(crate) fn try_to_rally(referee: &mut Referee, model: ModelId) {
    let game = &referee.game;
    let nearest = (game.steady() - game.hidden).max_by(|other| -game.gap(model, other).0);
    if nearest.is_none_or(|other| !game.hostile_to(model).contains(other))
        && leadership::passes_leadership(referee, model, Test::Rally)
    {
        referee.game.fleeing -= model;
        referee.game.actions.done |= model;
        referee.game.actions.may_not_shoot |= model;
    }
}
