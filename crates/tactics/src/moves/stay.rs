//! Staying put without looking for a better place, when little has changed since the turn before.
//! A model looks at least every other turn.

use watchsim_mordheim::Reason;
use watchsim_tabletop::{ModelId, Vec2};

use super::Decision;
use crate::task::Task;
use crate::view::View;

/// How far outside every charge he must be.
const LEAST_SLACK: f32 = 1.0;
/// How much the gap to the nearest enemy, the end of his way and the side's eagerness may change.
const MOST_GAP_CHANGE: f32 = 4.0;
const MOST_GOAL_SHIFT: f32 = 1.0;
const MOST_EAGERNESS_CHANGE: f32 = 0.15;

/// What a model went by, when he chose to stay where he was.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stay {
    decision: Decision,
    turn: u8,
    gap: f32,
    eagerness: f32,
    is_unaware: bool,
    task: (Reason, Option<Vec2>),
}

impl Stay {
    /// `None` unless he is content, and nothing presses him: an enemy near, a runner, a prize, or a side about
    /// to break cover.
    pub(crate) fn of(view: View, model: ModelId, task: &Task, decision: Decision) -> Option<Self> {
        let (game, now) = (view.game, view.now);
        let is_calm = now.bearing(model).slack > LEAST_SLACK
            && (game.standing() - game.engaged()).contains(model)
            && now.impatience == 0.0
            && now.stealth.is_none()
            && !now.has_prize
            && now.hazards.is_empty()
            && task.mark.is_none();
        (decision.is_content && is_calm).then(|| Self {
            decision,
            turn: game.turn().0,
            gap: now.bearing(model).gap,
            eagerness: now.eagerness + task.zeal,
            is_unaware: now.is_unaware,
            task: (task.reason, task.legs.first().map(|leg| leg.to.at)),
        })
    }

    /// The same decision, if it still holds.
    pub(crate) fn again(&self, view: View, model: ModelId, task: &Task) -> Option<Decision> {
        let (game, decision) = (view.game, self.decision);
        let today = Self::of(view, model, task, decision)?;
        let is_found = decision.order.hide && !decision.counts_on_a_shot && !game.hidden().contains(model);
        let is_the_same = today.turn == self.turn + 1
            && game.position(model) == decision.end
            && (today.gap - self.gap).abs() < MOST_GAP_CHANGE
            && (today.eagerness - self.eagerness).abs() < MOST_EAGERNESS_CHANGE
            && today.is_unaware == self.is_unaware
            && today.task.1.zip(self.task.1).is_none_or(|(one, other)| one.distance(other) < MOST_GOAL_SHIFT)
            && today.task.0 == self.task.0;
        (is_the_same && !is_found && !view.now.history.unsighted.contains(model)).then_some(decision)
    }
}
