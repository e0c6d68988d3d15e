//! Climbing, jumping down and jumping gaps (rulebook, "Movement").

use watchsim_tabletop::{Base, Edge, Inches, Level, ModelId, Path, PieceId, Position, Vec2};
use watchsim_warriors::{Stat, Trait};

use crate::Referee;
use crate::rules::movement::check_path;
use crate::rules::{charge, falling, leadership, movement};
use crate::{Game, Illegal, MoveKind, Reason, Test};

pub(crate) const HIGHEST_JUMP: Inches = Inches(6.0);
const WIDEST_GAP: Inches = Inches(3.0);

/// A base this near to a wall or an edge is touching it.
const TOUCH: f32 = 0.25;

/// The two ends of a climb or a drop: a base at the edge of a floor, and one against the wall below it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WallStep {
    pub upper: Position,
    pub lower: Position,
}

impl WallStep {
    pub fn height(self) -> Inches {
        Inches(self.upper.z - self.lower.z)
    }
}

/// The place to climb or drop from `floor` that is nearest to `near`.
pub fn wall_step(game: &Game, floor: PieceId, near: Vec2, base: Base) -> WallStep {
    let piece = game.layout.piece(floor);
    let edge = Edge::nearest(piece.rect, near);
    let upper = piece.on_floor(floor, edge.foot(piece.rect, near), base);
    let lower = game.layout.ground(upper.at + edge.outward() * (2.0 * base.radius() + 0.05));
    WallStep { upper, lower }
}

/// The gap between two models, which for a `target` on the floor over `model` we measure from the lower one's head.
#[inline]
pub(crate) fn gap_overhead(game: &Game, model: ModelId, target: ModelId) -> Inches {
    let (mut below, above) = (game.stand(model), game.stand(target));
    if let Level::Floor(floor) = above.position.level
        && game.layout.piece(floor).rect.contains(below.position.at)
    {
        below.position.z = above.position.z.min(below.position.z + below.base.stature());
    }
    below.gap(above)
}

/// The highest wall that `model` can climb now, if it can climb at all.
pub fn climbing_reach(game: &Game, model: ModelId) -> Option<Inches> {
    let warrior = game.warrior(model);
    let reach =
        movement::allowance(game, model, crate::Pace::Walk)? * if warrior.is(Trait::ClimbsFar) { 2.0 } else { 1.0 };
    (game.standing.contains(model) && !warrior.is(Trait::Animal)).then_some(reach)
}

/// The step between two places, one on a floor and one on the ground, if both touch the wall at the same spot.
pub(crate) fn as_wall_step(game: &Game, one: Position, other: Position, base: Base) -> Option<WallStep> {
    let (upper, lower) = if one.z > other.z { (one, other) } else { (other, one) };
    let (Level::Floor(floor), Level::Ground) = (upper.level, lower.level) else { return None };
    let rect = game.layout.piece(floor).rect;
    let touches = !rect.contains(lower.at) && rect.distance(lower.at) <= base.radius() + TOUCH;
    let is_sheer = upper.at.distance(lower.at) <= 2.0 * base.radius() + 3.0 * TOUCH;
    let is_level = upper.z == game.layout.piece(floor).top() && lower == game.layout.ground(lower.at);
    (touches && is_sheer && is_level).then_some(WallStep { upper, lower })
}

/// Whether a straight step between two floors crosses a gap that can be jumped.
fn is_gap(game: &Game, from: Position, to: Position) -> bool {
    let (Level::Floor(one), Level::Floor(other)) = (from.level, to.level) else { return false };
    let (one, other) = (game.layout.piece(one), game.layout.piece(other));
    let gap = Inches(one.rect.distance(to.at) + other.rect.distance(from.at) - from.at.distance(to.at));
    one != other && to.z == other.top() && (from.z - to.z).abs() < 1.0 && gap.is_within(WIDEST_GAP)
}

/// Whether a step leaves its level other than by a ladder.
fn takes_to_the_air(step: &[Position]) -> bool {
    step[0].level != step[1].level && step[0].at != step[1].at
}

/// `path` starts with the wall, and may go on for what is left of the move.
pub(crate) fn climb(
    referee: &mut Referee,
    model: ModelId,
    kind: MoveKind,
    path: &[Position],
    allowed: Inches,
    reason: Reason,
) -> Result<(), Illegal> {
    let (game, &[from, to, ..]) = (&referee.game, path) else { return Err(Illegal::Disjointed) };
    let step = as_wall_step(game, from, to, game.base(model)).filter(|_| from == game.position(model));
    let step = step.ok_or(Illegal::Disjointed)?;
    let reach = climbing_reach(game, model).filter(|_| kind != MoveKind::Run).ok_or(Illegal::Pace)?;
    if !step.height().is_within(if matches!(kind, MoveKind::Special(_)) { allowed.min(reach) } else { reach }) {
        return Err(Illegal::TooFar);
    }
    if !game.mover(model).can_rest(to) {
        return Err(Illegal::NoRoom);
    }
    if scale(referee, model, step, reach, Some(reason)) {
        go_on(referee, model, kind, &path[1..], allowed - step.height())?;
    }
    Ok(())
}

/// One Initiative test. A failure on the way up ends the model's move, and on the way down it falls.
pub(crate) fn scale(
    referee: &mut Referee,
    model: ModelId,
    step: WallStep,
    allowed: Inches,
    reason: Option<Reason>,
) -> bool {
    let (warrior, from) = (referee.game.warrior(model), referee.game.position(model));
    let initiative = referee.game.stat(model, Stat::I).saturating_add_signed(warrior.numbers.climbing_bonus);
    let passed = warrior.is(Trait::ClimbsWithoutTest)
        || leadership::passes_test(referee, model, Test::Climb, initiative, warrior.is(Trait::RerollsClimbing));
    if passed {
        let to = if from == step.lower { step.upper } else { step.lower };
        movement::relocate(referee, model, MoveKind::Climb, &[from, to], [step.height(), allowed], reason);
    } else if from == step.upper {
        falling::fall(referee, model, step.lower, None);
    }
    passed
}

/// `path` has one step off a floor, down to the ground at no cost or over a gap to another floor.
pub(crate) fn jump(
    referee: &mut Referee,
    model: ModelId,
    kind: MoveKind,
    path: &[Position],
    allowed: Inches,
    reason: Reason,
) -> Result<(), Illegal> {
    let brink = path.windows(2).position(takes_to_the_air).ok_or(Illegal::Disjointed)?;
    let (run_up, from, to) = (&path[..=brink], path[brink], path[brink + 1]);
    let (game, mover) = (&referee.game, referee.game.mover(model));
    let drop = as_wall_step(game, from, to, mover.gait.base).filter(|step| step.upper == from);
    if kind == MoveKind::Crawl || !drop.map_or(is_gap(game, from, to), |step| step.height().is_within(HIGHEST_JUMP)) {
        return Err(Illegal::Terrain);
    }
    let cost = if brink == 0 { mover.measure(run_up)? } else { check_path(&mover, run_up, allowed)? };
    if !mover.can_rest(to) {
        return Err(Illegal::NoRoom);
    }
    if brink > 0 {
        movement::relocate(referee, model, kind, run_up, [cost, allowed], Some(reason));
    }
    let across = if drop.is_some() { Inches::ZERO } else { Inches(from.at.distance(to.at)) };
    let has_landed = match drop {
        Some(step) => leap_down(referee, model, step, false, Some(reason)),
        None => leap_across(referee, model, to, across.is_within(allowed - cost), reason),
    };
    if has_landed { go_on(referee, model, kind, &path[brink + 1..], allowed - cost - across) } else { Ok(()) }
}

/// One Initiative test for each full 2". Any failure is a fall from the top.
pub(crate) fn leap_down(
    referee: &mut Referee,
    model: ModelId,
    step: WallStep,
    is_diving: bool,
    reason: Option<Reason>,
) -> bool {
    let is_acrobat = referee.game.warrior(model).is(Trait::Acrobat);
    let (tests, initiative) = (((step.height() + Inches::HAIR).0 / 2.0) as u8, referee.game.stat(model, Stat::I));
    let passed =
        (0..tests).all(|_| leadership::passes_test(referee, model, Test::Jump, initiative, is_diving && is_acrobat));
    if passed {
        movement::relocate(
            referee,
            model,
            MoveKind::Jump,
            &[step.upper, step.lower],
            [step.height(), HIGHEST_JUMP],
            reason,
        );
    } else {
        falling::fall(referee, model, step.lower, None);
    }
    passed
}

fn leap_across(referee: &mut Referee, model: ModelId, to: Position, has_the_move: bool, reason: Reason) -> bool {
    let from = referee.game.position(model);
    let passed = has_the_move && leadership::passes_initiative(referee, model, Test::Jump);
    if passed {
        movement::relocate(
            referee,
            model,
            MoveKind::Jump,
            &[from, to],
            [Inches(from.at.distance(to.at)); 2],
            Some(reason),
        );
    } else {
        falling::fall(referee, model, referee.game.layout.ground(from.at.midpoint(to.at)), None);
    }
    passed
}

fn go_on(
    referee: &mut Referee,
    model: ModelId,
    kind: MoveKind,
    rest: &[Position],
    left: Inches,
) -> Result<(), Illegal> {
    if rest.len() > 1 {
        let cost = check_path(&referee.game.mover(model), rest, left)?;
        movement::relocate(referee, model, kind, rest, [cost, left], None);
    }
    Ok(())
}

/// A model that fights from the top of a ladder steps up beside a foe as soon as the floor has room.
pub(crate) fn step_up_from_ladders(referee: &mut Referee) {
    let game = &referee.game;
    for model in (game.engaged & game.standing).of(game.active) - game.actions.done {
        let (game, from) = (&referee.game, referee.game.position(model));
        let Level::Ladder(floor) = from.level else { continue };
        let (mover, mut path) = (game.mover(model), Path::new());
        let foes = game.crowd.on_level(Level::Floor(floor), game.foes(model));
        let foe = foes.max_by(|foe| f32::from(u8::from(game.standing.contains(foe))));
        let Some((foe, cost)) =
            foe.and_then(|foe| Some((foe, mover.close_with(foe, movement::full_speed(game, model), &mut path)?)))
        else {
            continue;
        };
        if path[path.len() - 1].level == Level::Floor(floor) {
            movement::relocate(
                referee,
                model,
                MoveKind::StepUp,
                &path,
                [cost, movement::full_speed(game, model)],
                None,
            );
            referee.game.join_in_combat(model, foe);
            charge::engage_the_touching(referee, model);
            referee.game.actions.done |= model;
        }
    }
}
