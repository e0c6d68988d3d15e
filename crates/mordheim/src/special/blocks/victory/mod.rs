//! Victory conditions: a count, how much of it a side needs, and when it is looked at. Routs end a game as well.

pub(super) mod count;
mod goals;
pub(super) mod knobs;
mod reach;
mod telling;

use watchsim_settings::choice;
use watchsim_tabletop::{BySide, ModelSet, Side};

use self::count::{Count, What};
pub(super) use self::goals::{goals, lies_around, stake_in, stake_in_felling, turns_on_flag};
pub(super) use self::knobs::{declare, read};
pub(super) use self::reach::check;
pub(super) use self::telling::{Column, Words, describe, introduce, measures};
pub use self::telling::{Counted, Tally};
use super::condition::{Condition, TurnOf};
use super::selector::Party;
use super::{Blocks, actions, objects, state, state_mut};
use crate::pairing::share_of;
use crate::{Ending, Game, Moment, Outcome, Purpose, Referee, Registry};

choice! {
    /// What happens when nobody meets a victory condition.
    pub enum Otherwise {
        PlayOn = "play-on",
        Draw = "draw",
        /// The side whose condition it is loses.
        Loss = "loss",
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Needs {
    Number(usize),
    Share(f32),
    MoreThanShare(f32),
    AllRemaining,
    MoreThanEnemy,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Checked {
    AtOnce,
    TurnStart(TurnOf),
    TurnEnd(TurnOf),
    RoundEnd,
    /// Counting both sides' turns.
    AfterTurns(u16),
    GameEnd,
    NoneLeft,
}

#[derive(Debug)]
pub(super) struct Victory {
    pub ending: Ending,
    /// Its table, unless it is a preset's.
    pub key: Option<String>,
    pub sides: BySide<bool>,
    pub count: Count,
    pub needs: Needs,
    /// Without it, a model that has been in the zone counts from then on.
    pub together: bool,
    pub checked: Checked,
    pub condition: Condition,
    pub is_draw: bool,
    pub on_wipe_out: bool,
    pub otherwise: Otherwise,
    pub tie: Option<Count>,
    pub dice: Purpose,
    pub words: Words,
}

/// How one victory condition stands.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Standing {
    /// The models that have been in its zone.
    pub been: ModelSet,
    /// As last told; when the game is over, the final count.
    pub counts: BySide<u8>,
}

impl Victory {
    pub(super) fn new(ending: Ending, sides: BySide<bool>, count: Count, needs: Needs, checked: Checked) -> Self {
        Self {
            ending,
            key: None,
            sides,
            count,
            needs,
            together: true,
            checked,
            condition: Condition::default(),
            is_draw: false,
            on_wipe_out: false,
            otherwise: Otherwise::PlayOn,
            tie: None,
            dice: Purpose::named("victory"),
            words: Words::default(),
        }
    }

    pub(super) fn awaits_a_leaver(&self) -> bool {
        matches!(self.count.what, What::Escaped) && self.tie.is_none() && self.otherwise == Otherwise::PlayOn
    }

    fn owners(&self) -> impl Iterator<Item = Side> + '_ {
        Side::BOTH.into_iter().filter(|&side| self.sides[side])
    }

    /// The models that count for the side although they have moved on.
    #[inline]
    fn banked(&self, game: &Game, number: usize, side: Side) -> ModelSet {
        if self.together {
            ModelSet::EMPTY
        } else {
            state(game).victories[number].been & self.count.candidates(game, side)
        }
    }

    #[inline]
    fn value(&self, game: &Game, number: usize, side: Side) -> usize {
        match self.count.what {
            What::In(_) => (self.count.models(game, side) | self.banked(game, number, side)).len(),
            _ => self.count.value(game, side),
        }
    }

    /// What the side's count must come to, as things stand.
    #[inline]
    fn needed(&self, blocks: &Blocks, game: &Game, number: usize, side: Side) -> usize {
        let total = || self.count.total(blocks, game, side);
        match self.needs {
            Needs::Number(number) => number,
            Needs::Share(share) => share_of(total(), share).max(1),
            Needs::MoreThanShare(share) => (share * total() as f32 + 1e-4) as usize + 1,
            Needs::AllRemaining => self.count.remaining(blocks, game, side).max(1),
            Needs::MoreThanEnemy => self.value(game, number, !side) + 1,
        }
    }

    #[inline]
    fn is_met(&self, blocks: &Blocks, game: &Game, number: usize, side: Side) -> bool {
        let (value, needed) = (self.value(game, number, side), self.needed(blocks, game, number, side));
        let wins_the_tie = |tie: &Count| value + 1 == needed && tie.value(game, side) > tie.value(game, !side);
        value >= needed || self.tie.as_ref().is_some_and(wins_the_tie)
    }

    /// How many turns of either side follow this one before it is looked at for the only time.
    fn turns_to_go(&self, game: &Game) -> Option<u16> {
        let played = turns_played(game);
        match self.checked {
            Checked::AfterTurns(turns) => Some(turns.saturating_sub(played)),
            Checked::GameEnd => Some((2 * u16::from(game.scenario.sequence.turn_limit)).saturating_sub(played)),
            _ => None,
        }
    }

    fn is_past(&self, game: &Game) -> bool {
        matches!(self.checked, Checked::AfterTurns(turns) if turns_played(game) > turns)
    }

    fn is_none_left(&self, blocks: &Blocks, game: &Game) -> bool {
        match self.count.what {
            What::Delivered(object) | What::Held(object) => objects::undelivered(game, object) == 0,
            What::Actions(action) => actions::still_to_do(blocks, game, action) == 0,
            _ => false,
        }
    }

    /// Looks at it for each of `sides`, and ends the game if it is met or must be.
    fn decide(&self, blocks: &Blocks, referee: &mut Referee, number: usize, sides: &[Side]) {
        if !self.condition.is_open(&referee.game) {
            return;
        }
        let mut sides = sides.iter().copied().filter(|&side| self.sides[side]);
        let winner = sides.find(|&side| self.is_met(blocks, &referee.game, number, side));
        let result = match (winner, self.otherwise) {
            (Some(side), _) => Some(side).filter(|_| !self.is_draw),
            (None, Otherwise::PlayOn) => return,
            (None, Otherwise::Draw) => None,
            (None, Otherwise::Loss) => self.owners().next().map(|side| !side),
        };
        if self.condition.passes_roll(referee, self.ending.name, self.dice, None) {
            let is_level = |&side: &Side| {
                self.value(&referee.game, number, side) < self.needed(blocks, &referee.game, number, side)
            };
            if let Some((tie, _)) = self.tie.as_ref().zip(winner.filter(is_level)) {
                let counts = BySide::from_fn(|side| tie.value(&referee.game, side).min(255) as u8);
                referee.announce(Tally::tie_break(self.ending.name, counts));
            }
            referee.end(result, self.ending);
        }
    }
}

/// The turns that both sides have begun, the current one included.
fn turns_played(game: &Game) -> u16 {
    2 * u16::from(game.turn.0) - u16::from(game.turn.0 > 0 && game.active == game.first)
}

pub(super) fn register(blocks: &Blocks, registry: &mut Registry) {
    registry.endings.extend(blocks.victories.iter().map(|it| it.ending));
}

/// If both sides meet a condition at the same time, the side whose turn it is wins.
pub(super) fn judge(blocks: &Blocks, referee: &mut Referee, moment: Moment) {
    for (number, victory) in blocks.victories.iter().enumerate() {
        let game = &referee.game;
        let both = [game.active, !game.active];
        let is_due = match (victory.checked, moment) {
            _ if referee.is_over() => return,
            (Checked::AtOnce, Moment::VictoryCheck(side)) => {
                if victory.sides[side] {
                    telling::note_progress(victory, referee, number, side);
                    victory.decide(blocks, referee, number, &[side]);
                }
                continue;
            }
            (_, Moment::VictoryCheck(side)) if !victory.together => {
                telling::note_progress(victory, referee, number, side);
                continue;
            }
            (_, Moment::WipeOut) => victory.on_wipe_out,
            (Checked::NoneLeft, Moment::VictoryCheck(_)) => victory.is_none_left(blocks, game),
            (Checked::TurnStart(whose), Moment::RoutTested) | (Checked::TurnEnd(whose), Moment::TurnEnd) => {
                whose.is_now(game)
            }
            (Checked::RoundEnd, Moment::RoundEnd) | (Checked::GameEnd, Moment::TurnLimit) => true,
            (Checked::AfterTurns(_), Moment::TurnEnd) if !victory.is_past(game) => {
                // It is counted every turn for the replay.
                let is_last = victory.turns_to_go(game) == Some(0);
                if !is_last {
                    telling::tell_count(victory, referee, number);
                }
                is_last
            }
            _ => false,
        };
        if is_due {
            if victory.checked != Checked::NoneLeft || victory.otherwise != Otherwise::PlayOn {
                telling::tell_count(victory, referee, number);
            }
            victory.decide(blocks, referee, number, &both);
        }
    }
}

pub(super) fn take_final_counts(blocks: &Blocks, referee: &mut Referee) {
    for (number, victory) in blocks.victories.iter().enumerate() {
        let counts = BySide::from_fn(|side| victory.value(&referee.game, number, side).min(255) as u8);
        state_mut(referee).victories[number].counts = counts;
    }
}

/// Each side's count when the game ended, for the victory condition at that place in the scenario.
pub fn final_count(outcome: &Outcome, number: usize) -> BySide<u8> {
    outcome.state::<Blocks>().victories[number].counts
}
