//! Leaving the table by an exit that a special rule opens.

use arrayvec::ArrayVec;
use watchsim_tabletop::{Base, Edge, Inches, Level, ModelId, Path, Position, Rect, Vec2};

use crate::rules::movement;
use crate::special_rule::dispatch;
use crate::{Event, Game, Illegal, Moment, MoveKind, Reason, Referee};

/// A base this near to an edge is at it.
const SLACK: f32 = 0.05;

/// A stretch of a table edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exit {
    pub edge: Edge,
    /// Its two ends: values of x on the north or south edge, and of y on the others.
    pub span: [f32; 2],
}

/// Any more are ignored, so a scenario that has more is refused.
pub const MOST_EXITS: usize = 16;

pub type Exits = ArrayVec<Exit, MOST_EXITS>;

impl Exit {
    pub fn whole(edge: Edge) -> Self {
        Self { edge, span: [f32::MIN, f32::MAX] }
    }

    /// Which coordinate runs along `edge`.
    pub(crate) fn axis(edge: Edge) -> usize {
        usize::from(matches!(edge, Edge::East | Edge::West))
    }

    /// The nearest point to `at` from which such a base steps off.
    #[inline]
    pub fn nearest(self, table: Rect, mut at: Vec2, base: Base) -> Vec2 {
        at[Self::axis(self.edge)] = at[Self::axis(self.edge)].clamp(self.span[0], self.span[1]);
        self.edge.foot(table.grown(-base.radius()), at)
    }

    pub(crate) fn is_reached(self, table: Rect, place: Position, base: Base) -> bool {
        place.level == Level::Ground
            && self.edge.inset(table, place.at) <= base.radius() + SLACK
            && (self.span[0] - SLACK..=self.span[1] + SLACK).contains(&place.at[Self::axis(self.edge)])
    }

    /// For drawing.
    pub(crate) fn outline(self, table: Rect) -> Rect {
        let (mut rect, axis) = (self.edge.strip(table, 1.0), Self::axis(self.edge));
        (rect.min[axis], rect.max[axis]) = (rect.min[axis].max(self.span[0]), rect.max[axis].min(self.span[1]));
        rect
    }
}

/// The ways by which `model` may leave.
#[inline]
pub fn open_to(game: &Game, model: ModelId) -> Exits {
    dispatch::exits(game, model)
}

/// The one of them that it would be at in `place`.
pub(crate) fn exit_at(game: &Game, model: ModelId, place: Position) -> Option<Exit> {
    open_to(game, model).into_iter().find(|exit| exit.is_reached(game.layout.table(), place, game.base(model)))
}

/// What it costs `model` to take `path` to an exit and step off: it is gone when its centre crosses the edge.
pub fn cost_to_leave(game: &Game, model: ModelId, path: &[Position]) -> Result<Inches, Illegal> {
    if open_to(game, model).is_empty() || !game.steady().contains(model) {
        return Err(Illegal::Pace);
    }
    let (cost, end) = (game.mover(model).measure(path)?, path[path.len() - 1]);
    let exit = exit_at(game, model, end).ok_or(Illegal::OutOfBounds)?;
    Ok(cost + Inches(exit.edge.inset(game.layout.table(), end.at)))
}

pub(crate) fn leave(
    referee: &mut Referee,
    model: ModelId,
    kind: MoveKind,
    path: &[Position],
    allowed: Inches,
    reason: Reason,
) -> Result<(), Illegal> {
    let game = &referee.game;
    let cost = Some(cost_to_leave(game, model, path)?).filter(|cost| cost.is_within(allowed)).ok_or(Illegal::TooFar)?;
    let end = path[path.len() - 1];
    let edge = exit_at(game, model, end).ok_or(Illegal::Pace)?.edge;
    let mut way_out: Path = path.iter().copied().collect();
    way_out.try_push(end.shifted_to(edge.foot(game.layout.table(), end.at))).map_err(|_| Illegal::TooFar)?;
    movement::relocate(referee, model, kind, &way_out, [cost, allowed], Some(reason));
    referee.game.take_off(model);
    referee.game.escaped |= model;
    referee.tell(Event::Escape { model });
    referee.notify(Moment::Left(model));
    Ok(())
}
