//! What the victory conditions give each side to play for.

use watchsim_tabletop::{ModelSet, Side};

use super::count::What;
use super::{Checked, Needs, Otherwise, Victory};
use crate::special::blocks::condition::{Condition, TurnOf};
use crate::special::blocks::{Blocks, exits, state};
use crate::{Game, GoalKind, Goals, Place, Terms, Worth};

/// A draw, as a share of a win.
const DRAW: f32 = 0.4;

/// What getting one ahead is worth, in a count that the enemy can still answer.
const A_LEAD: f32 = 0.3;

/// What a step towards a victory is worth while its `if` has yet to be met, and what meeting the `if` is.
const NOT_YET: f32 = 0.7;

/// With more quarries than this, any enemy will do, and no goal is needed.
const MOST_QUARRIES: usize = 8;

impl Victory {
    fn share_of_a_win(&self) -> f32 {
        if self.is_draw { DRAW } else { 1.0 }
    }

    fn is_within_reach(&self, blocks: &Blocks, game: &Game, side: Side) -> bool {
        self.sides[side] && !self.is_past(game) && self.condition.is_within_reach(blocks, game)
    }

    /// How many more the side needs, and what each is worth. `None` if it is out of the side's reach.
    fn prospect(&self, blocks: &Blocks, game: &Game, number: usize, side: Side) -> Option<(usize, f32)> {
        if !self.is_within_reach(blocks, game, side) {
            return None;
        }
        let wanted = self.needed(blocks, game, number, side).saturating_sub(self.value(game, number, side));
        let is_open_ended = self.needs == Needs::MoreThanEnemy && self.checked != Checked::AtOnce;
        let each = if is_open_ended {
            A_LEAD.max(1.0 / self.count.total(blocks, game, side).max(1) as f32)
        } else {
            1.0 / wanted.max(1) as f32
        };
        let each = if self.condition.is_ahead(game) { each } else { NOT_YET * each };
        Some((if is_open_ended { usize::MAX } else { wanted }, self.share_of_a_win() * each))
    }

    /// How many more Movement phases the side has before it is first looked at, if that is not every turn.
    fn moves_left(&self, game: &Game, side: Side) -> Option<u8> {
        match self.turns_to_go(game) {
            Some(turns) => Some(if side == game.active { turns / 2 + 1 } else { turns.div_ceil(2) } as u8),
            None => self.condition.from_turn.map(|turn| turn.saturating_sub(game.turn.0) + 1),
        }
    }

    /// How many more rounds begin before it is looked at, if it is not looked at all the time.
    fn rounds_to_go(&self, game: &Game) -> u8 {
        let waits = self.condition.from_turn.map_or(0, |turn| turn.saturating_sub(game.turn.0));
        let is_early = matches!(self.checked, Checked::AtOnce | Checked::TurnStart(TurnOf::Either | TurnOf::First));
        self.turns_to_go(game).map_or(waits.saturating_sub(is_early.into()), |turns| (turns / 2) as u8)
    }
}

/// How many more of an object or an action the side needs, and what each is worth, for the condition that is nearest.
pub(in crate::special::blocks) fn stake_in(
    blocks: &Blocks,
    game: &Game,
    side: Side,
    counts: impl Fn(&What) -> bool,
) -> Option<(usize, f32)> {
    let counting = blocks.victories.iter().enumerate().filter(|(_, it)| counts(&it.count.what));
    counting
        .filter_map(|(number, it)| it.prospect(blocks, game, number, side))
        .max_by(|one, other| one.1.total_cmp(&other.1))
}

/// What one of `quarries`, who may have yet to come, is worth out of action, for the condition that is nearest.
pub(in crate::special::blocks) fn stake_in_felling(
    blocks: &Blocks,
    game: &Game,
    side: Side,
    quarries: ModelSet,
) -> Option<f32> {
    let counts_them = |victory: &Victory| {
        matches!(victory.count.what, What::Out { .. }) && (victory.count.candidates(game, side) & quarries).any()
    };
    let counting =
        blocks.victories.iter().enumerate().filter(|(_, it)| it.count.who.is_particular() && counts_them(it));
    counting.filter_map(|(number, it)| Some(it.prospect(blocks, game, number, side)?.1)).reduce(f32::max)
}

/// Whether the side can win in a zone that lies around those objects.
pub(in crate::special::blocks) fn lies_around(blocks: &Blocks, game: &Game, side: Side, object: usize) -> bool {
    blocks.victories.iter().any(|victory| {
        matches!(&victory.count.what, What::In(region) | What::ZonesHeld { region, .. } if region.lies_around(object))
            && victory.is_within_reach(blocks, game, side)
    })
}

/// Whether setting or clearing a flag would open a way to win for the side, or close one for its enemy.
pub(in crate::special::blocks) fn turns_on_flag(
    blocks: &Blocks,
    game: &Game,
    side: Side,
    bit: u64,
    is_set: bool,
) -> bool {
    let helps = |victory: &Victory| {
        let Condition { set, clear, .. } = victory.condition;
        let (opens, closes) = if is_set { (set, clear) } else { (clear, set) };
        victory.sides[side] && opens & bit != 0 || victory.sides[!side] && closes & bit != 0
    };
    (state(game).flags & bit != 0) != is_set && blocks.victories.iter().any(helps)
}

pub(in crate::special::blocks) fn goals(blocks: &Blocks, game: &Game, goals: &mut Goals) {
    for (number, victory) in blocks.victories.iter().enumerate() {
        for side in victory.owners() {
            let Some((wanted, each)) = victory.prospect(blocks, game, number, side) else { continue };
            if !victory.condition.is_ahead(game) {
                prepare(blocks, game, (number, victory), side, (wanted, each), goals);
                continue;
            }
            publish(blocks, game, (number, victory), side, (wanted, each), goals);
            let is_fixed = victory.needs != Needs::MoreThanEnemy && !victory.is_draw;
            if is_fixed && wanted == 0 && !matches!(victory.count.what, What::In(_)) {
                goals.add(side, GoalKind::Outlast { rounds: victory.rounds_to_go(game) }, Worth::Win(1.0));
            } else if victory.otherwise == Otherwise::Loss && victory.checked != Checked::NoneLeft {
                goals.add(!side, GoalKind::Outlast { rounds: victory.rounds_to_go(game) }, Worth::Win(1.0));
            }
        }
    }
}

/// While its `if` is unmet, the side hunts those who stand in the way of that, and those whose loss will count.
fn prepare(
    blocks: &Blocks,
    game: &Game,
    (number, victory): (usize, &Victory),
    side: Side,
    prospect: (usize, f32),
    goals: &mut Goals,
) {
    if let Some((models, surplus)) = victory.condition.surplus(game) {
        let worth = Worth::Win(NOT_YET * victory.share_of_a_win() / surplus as f32);
        let quarries = (models & game.enemies_of(side)).iter().take(MOST_QUARRIES);
        quarries.for_each(|model| goals.add(side, GoalKind::Kill(model), worth));
    }
    if matches!(victory.count.what, What::Out { .. }) {
        publish(blocks, game, (number, victory), side, prospect, goals);
    }
}

fn publish(
    blocks: &Blocks,
    game: &Game,
    (number, victory): (usize, &Victory),
    side: Side,
    (wanted, each): (usize, f32),
    goals: &mut Goals,
) {
    let banked = victory.banked(game, number, side);
    let able = victory.count.present(game, side) - game.gone() - banked;
    let (own, whole) = (able.of(side), Worth::Win(victory.share_of_a_win()));
    let turns_left = victory.moves_left(game, side);
    match &victory.count.what {
        What::Escaped => {
            for exit in blocks.ways_out[side].iter().flat_map(|way_out| exits::of(&way_out.region, game)) {
                let place = Place::Off(exit);
                if wanted == usize::MAX {
                    goals.add(side, GoalKind::Reach { place, models: own, needed: 1 }, Worth::Win(each));
                } else if own.len() >= wanted {
                    goals.add(side, GoalKind::Reach { place, models: own, needed: wanted }, whole);
                }
            }
        }
        // Neutrals go there by themselves, and the enemy must stop them.
        What::In(_) if own.is_empty() => {
            let share = 1.0 / (able.len() + 1).saturating_sub(wanted.min(able.len())) as f32;
            (able & game.on_table())
                .iter()
                .take(MOST_QUARRIES)
                .for_each(|model| goals.add(!side, GoalKind::Kill(model), Worth::Win(share)));
        }
        What::In(region) => {
            let needed = victory.needed(blocks, game, number, side).saturating_sub(banked.len());
            for place in region.sites(game).map(|site| region.place(game, site)) {
                if victory.needs == Needs::MoreThanEnemy || turns_left.is_some_and(|it| it > 1) {
                    goals.add(side, GoalKind::Hold { place, models: own, terms: Terms::Outnumber, turns_left }, whole);
                } else if own.len() >= needed {
                    goals.add(side, GoalKind::Reach { place, models: own, needed }, whole);
                }
            }
        }
        What::ZonesHeld { region, .. } => {
            let places = region.sites(game).count();
            let each = if wanted == usize::MAX { victory.share_of_a_win() / places as f32 } else { each };
            for place in region.sites(game).map(|site| region.place(game, site)) {
                goals.add(
                    side,
                    GoalKind::Hold { place, models: own, terms: Terms::Alone, turns_left },
                    Worth::Win(each),
                );
                if !victory.sides[!side] {
                    let models = ModelSet::SIDES.of(!side) & game.on_table();
                    goals.add(
                        !side,
                        GoalKind::Hold { place, models, terms: Terms::Alone, turns_left },
                        Worth::Win(each / 2.0),
                    );
                }
            }
        }
        What::Out { .. } => {
            let quarries = able & game.enemies_of(side) & (game.on_table() | ModelSet::SIDES);
            let is_particular = victory.count.who.is_particular() || (quarries & ModelSet::NEUTRALS).any();
            if is_particular && quarries.len() <= MOST_QUARRIES {
                quarries.iter().for_each(|model| goals.add(side, GoalKind::Kill(model), Worth::Win(each)));
            }
        }
        What::Nothing | What::Delivered(_) | What::Held(_) | What::Actions(_) | What::WoundedBy(_) => {}
    }
}
