//! Looking for a winner between Rout tests.

use watchsim_tabletop::Side;

use crate::{Ending, Moment, Referee, Status};

/// Lets the special rules end the game. If both sides have won, the active side's win stands.
#[inline]
pub(crate) fn check(referee: &mut Referee) {
    if !referee.is_over() {
        for side in [referee.game.active, !referee.game.active] {
            referee.notify(Moment::VictoryCheck(side));
        }
    }
}

/// No scenario's text ends a game in which a side has nobody left to take a Rout test. We make that a loss at once.
#[inline]
pub(crate) fn end_if_wiped_out(referee: &mut Referee) {
    let game = &referee.game;
    let is_gone = |side| {
        game.on_table().of(side).is_empty()
            && game.with_status(Status::Expected, game.in_reserve.of(side)).is_empty()
            && game.scenario.sequence.may_be_wiped_out.side() != Some(side)
    };
    let gone = Side::BOTH.map(is_gone);
    if gone != [false; 2] && !referee.is_over() {
        referee.notify(Moment::WipeOut);
    }
    match gone {
        [false, false] => {}
        [true, true] => referee.end(None, Ending::WIPED_OUT),
        [true, false] => referee.end(Some(Side::Defender), Ending::WIPED_OUT),
        [false, true] => referee.end(Some(Side::Attacker), Ending::WIPED_OUT),
    }
}
