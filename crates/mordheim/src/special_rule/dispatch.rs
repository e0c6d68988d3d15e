//! The core rules' questions to the special rules. Each asks every rule that the scenario has, and combines the
//! answers.

use watchsim_tabletop::{Inches, ModelId, ModelSet, Path, Position, Side, Stand};

use super::{Moment, RangeOf, Signal, SpecialRule, Status};
use crate::rules::entry::Edges;
use crate::rules::exits::Exits;
use crate::rules::vision::Darkness;
use crate::special::for_each_rule;
use crate::{Game, Illegal, Move, MoveKind, Pace, Referee};

#[inline(always)]
pub(crate) fn notify(referee: &mut Referee, moment: Moment) {
    let scenario = referee.game.scenario;
    for_each_rule!(scenario.rules, rule => rule.on(moment, referee));
}

/// Those of `among` who have `status`.
#[inline(always)]
pub(crate) fn with_status(game: &Game, status: Status, among: ModelSet) -> ModelSet {
    let mut affected = ModelSet::EMPTY;
    for_each_rule!(game.scenario.rules, rule => affected |= rule.affects(game, status, among));
    affected & among
}

#[inline]
pub(crate) fn speed(game: &Game, model: ModelId, mut speed: Inches) -> Inches {
    for_each_rule!(game.scenario.rules, rule => speed = rule.speed(game, model, speed));
    speed
}

#[inline]
pub(crate) fn special_pace(game: &Game, model: ModelId) -> Option<(Inches, MoveKind)> {
    let mut pace = None;
    for_each_rule!(game.scenario.rules, rule => pace = pace.or_else(|| rule.special_pace(game, model)));
    pace
}

#[inline]
pub(crate) fn check_path(game: &Game, model: ModelId, pace: Option<Pace>, path: &[Position]) -> Result<(), Illegal> {
    for_each_rule!(game.scenario.rules, rule => rule.check_path(game, model, pace, path)?);
    Ok(())
}

#[inline]
pub(crate) fn amend_order(game: &Game, model: ModelId, mut order: Move, path: &mut Path) -> Move {
    for_each_rule!(game.scenario.rules, rule => order = rule.amend_order(game, model, order, path));
    order
}

#[inline]
pub(crate) fn exits(game: &Game, model: ModelId) -> Exits {
    let mut exits = Exits::new();
    for_each_rule!(game.scenario.rules, rule => rule.exits(game, model, &mut exits));
    exits
}

#[inline]
pub(crate) fn range(game: &Game, model: ModelId, of: RangeOf, mut range: Inches) -> Inches {
    for_each_rule!(game.scenario.rules, rule => range = rule.range(game, model, of, range));
    range
}

#[inline]
pub(crate) fn sees(game: &Game, model: ModelId, target: ModelId) -> bool {
    let mut sees = true;
    for_each_rule!(game.scenario.rules, rule => sees &= rule.sees(game, model, target));
    sees
}

#[inline]
pub(crate) fn seen(game: &Game, model: ModelId, mut among: ModelSet) -> ModelSet {
    for_each_rule!(game.scenario.rules, rule => among = rule.seen(game, model, among));
    among
}

pub(crate) fn entry_edges(game: &Game, side: Side) -> Edges {
    let mut edges = Edges::new();
    for_each_rule!(game.scenario.rules, rule => rule.entry_edges(game, side, &mut edges));
    edges
}

pub(crate) fn awaiting(game: &Game, signal: Signal) -> ModelSet {
    let mut models = ModelSet::EMPTY;
    for_each_rule!(game.scenario.rules, rule => models |= rule.awaiting(game, signal));
    models
}

#[inline]
pub(crate) fn gives_away(game: &Game, model: ModelId, path: &[Position]) -> bool {
    let mut is_seen = false;
    for_each_rule!(game.scenario.rules, rule => is_seen = is_seen || rule.gives_away(game, model, path));
    is_seen
}

#[inline]
pub(crate) fn darkness(game: &Game, model: ModelId, stand: Stand) -> Option<Darkness> {
    let mut darkness = None;
    for_each_rule!(game.scenario.rules, rule => darkness = darkness.or_else(|| rule.darkness(game, model, stand)));
    darkness
}
