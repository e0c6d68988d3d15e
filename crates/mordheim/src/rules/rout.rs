//! The Rout test (rulebook, "Leadership and Psychology").

use watchsim_settings::{Knob, Unit, choice, knobs};
use watchsim_tabletop::{ModelId, ModelSet, Roll, Side, surprise, two_d6_at_most};
use watchsim_warriors::{Rank, Stat, State, Trait};

use crate::magic::enchantments;
use crate::rules::leadership;
use crate::rules::readings::RoutRetest;
use crate::{Ending, Event, Game};
use crate::{Purpose, Referee, Status};

choice! {
    /// The models that a side's losses are a share of.
    pub enum Counts {
        /// The whole warband, reserves and escapers included.
        Whole = "whole",
        /// Only the models that have been on the table.
        Arrived = "arrived",
    }
}

knobs! {
    /// When and how a side routs.
    pub struct Rout {
        /// Whether the side can rout at all.
        enabled: bool = true => Knob::rule()
            .worded("The {side} {loses if he routs|never routs}."),
        /// The share of the warband that must be out of action for Rout tests to begin.
        share: f32 = 0.25 => Knob::rule().unit(Unit::Share).range(0.01, 1.0).explore(0.15, 0.75).step(0.05)
            .worded("The {side} takes Rout tests once {models} are out of action."),
        /// What that is a share of.
        counts: Counts = Counts::Whole => Knob::reading().only_if("../reserve.enabled", &["true"])
            .worded("{|Only models that have been on the table count towards that.}"),
        /// Added to the Leadership that the test is taken on.
        leadership_bonus: i8 = 0 => Knob::rule().unit(Unit::Pips).range(-10.0, 10.0).explore(-2.0, 2.0).step(1.0)
            .unless("automatic", &["true"])
            .worded("The {side} takes Rout tests at {} Leadership."),
        /// Whether the side routs without a test once it has reached its share, as its next turn begins.
        automatic: bool = false => Knob::rule()
            .worded("{The warband then routs without a test.|}"),
    }
}

/// A warband may always choose to rout once it has lost this much, whatever its own threshold.
const VOLUNTARY_SHARE: f32 = 0.25;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RoutRecord {
    losses_when_last_tested: f32,
    has_rerolled: bool,
}

/// Whether `losses` are at least `share` of `size`, with no regard to how a decimal share is rounded.
fn reaches(losses: f32, share: f32, size: usize) -> bool {
    losses > 0.0 && losses + 1e-4 >= share * size as f32
}

/// Goblins and Squigs count as half.
#[inline]
pub fn losses(game: &Game, side: Side) -> f32 {
    let lost = game.without_status(Status::NotCountedForRout, game.lost().of(side));
    lost.len() as f32 - (lost & game.pairing.half_casualties).len() as f32 / 2.0
}

#[inline]
pub fn rout_size(game: &Game, side: Side) -> usize {
    let roster = game.without_status(Status::NotCountedForRout, game.pairing.roster(side) - game.absent());
    match game.scenario.sides[side].rout.counts {
        Counts::Whole => roster.len(),
        Counts::Arrived => (roster - game.in_reserve).len(),
    }
}

/// How many more losses the side can take before Rout tests begin: 0 or less once they have. `None` if it never routs.
#[inline]
pub fn losses_to_spare(game: &Game, side: Side) -> Option<f32> {
    let rule = &game.scenario.sides[side].rout;
    rule.enabled.then(|| (rule.share * rout_size(game, side) as f32 - losses(game, side) - 1e-4).ceil())
}

/// Whose Leadership the test is taken on: the leader's unless he is stunned or gone, and then the best left.
/// Only models on the table lend it, unless the scenario is read to let an absent leader do so.
pub(crate) fn rout_leader(game: &Game, side: Side) -> Option<ModelId> {
    let able = game
        .on_table()
        .of(side)
        .filter(|model| game.body(model).state != State::Stunned && game.warrior(model).rank != Rank::HiredSword);
    let leads_from_afar = |leader| game.has_status(leader, Status::LeadsFromOffTable);
    let leader = game.pairing.leader(side).filter(|&leader| able.contains(leader) || leads_from_afar(leader));
    leader.or_else(|| able.max_by(|model| game.stat(model, Stat::Ld).into()))
}

fn anyone_with(game: &Game, among: ModelSet, wanted: Trait) -> bool {
    among.iter().any(|model| game.warrior(model).is(wanted))
}

pub(crate) fn test_for_rout(referee: &mut Referee) {
    let (game, side) = (&referee.game, referee.game.active);
    let rule = &game.scenario.sides[side].rout;
    let (losses, size) = (losses(game, side), rout_size(game, side));
    let is_due = rule.enabled && reaches(losses, rule.share, size);
    if (is_due || reaches(losses, VOLUNTARY_SHARE, size)) && referee.players[side].concedes(game) {
        return referee.end(Some(!side), Ending::VOLUNTARY_ROUT);
    }
    let is_excused = game.scenario.readings.rout_retest == RoutRetest::AfterNewLoss
        && game.rout[side].losses_when_last_tested == losses;
    if !is_due || is_excused {
        return;
    }
    referee.game.rout[side].losses_when_last_tested = losses;
    take_test(referee, side);
}

/// A Rout test, whatever the side's losses.
pub(crate) fn take_test(referee: &mut Referee, side: Side) {
    let rule = &referee.game.scenario.sides[side].rout;
    let (losses, size) = (losses(&referee.game, side), rout_size(&referee.game, side));
    let Some(leader) = rout_leader(&referee.game, side).filter(|_| !rule.automatic) else {
        referee.tell(Event::RoutTest { side, losses, size, leadership: None, roll: None, passed: false });
        return referee.end(Some(!side), Ending::ROUT);
    };
    let is_leader = Some(leader) == referee.game.pairing.leader(side);
    let is_sure = is_leader && leadership::spend_relic(referee, leader);
    if !is_sure && side == referee.game.active {
        leadership::sound_horn(referee);
    }
    let leadership = referee.game.stat(leader, Stat::Ld).saturating_add_signed(rule.leadership_bonus)
        + enchantments::rout_bonus(&referee.game, side)
        + leadership::horn_bonus(&referee.game, side);
    let test = |referee: &mut Referee, roll: Option<u8>| {
        let passed = roll.is_none_or(|roll| roll <= leadership);
        referee.note_rout_test(side, roll.map_or(0.0, |_| surprise(passed, two_d6_at_most(leadership.into()))));
        referee.tell(Event::RoutTest { side, losses, size, leadership: Some(leadership), roll, passed });
        passed
    };
    let mut dice = referee.dice.for_side(side, Purpose::ROUT);
    let first_roll = (!is_sure).then(|| dice.two_d6());
    if !(test(referee, first_roll) || take_rout_reroll(referee, side) && test(referee, Some(dice.two_d6()))) {
        referee.end(Some(!side), Ending::ROUT);
    }
}

fn take_rout_reroll(referee: &mut Referee, side: Side) -> bool {
    let game = &mut referee.game;
    let leader = game.on_table() & game.pairing.leader(side).map_or(ModelSet::EMPTY, ModelSet::from);
    anyone_with(game, game.on_table().of(side), Trait::RerollsRout)
        || anyone_with(game, leader, Trait::RerollsOneRout)
            && !std::mem::replace(&mut game.rout[side].has_rerolled, true)
}
