//! Refusing a victory condition that nobody can meet.

use watchsim_settings::{Faults, Settings};
use watchsim_tabletop::{ModelSet, Side};

use super::count::{Count, What};
use super::{Checked, Needs, Victory};
use crate::special::blocks::{Blocks, actions, events, objects};
use crate::{Game, Scenario};

impl Count {
    /// The most that it could come to for the side in any game; or the key that makes it always 0, why, and the remedy.
    pub(in crate::special::blocks) fn most(
        &self,
        blocks: &Blocks,
        scenario: &Scenario,
        side: Side,
    ) -> Result<usize, (&'static str, String, String)> {
        let games = || scenario.pairings.iter().map(|pairing| Game::before_set_up(scenario, pairing));
        let models = games().map(|game| self.candidates(&game, side)).min_by_key(|it| it.len()).unwrap_or_default();
        let never = |key, cause: String, remedy: &str| Err((key, cause, remedy.to_owned()));
        match self.what {
            What::Nothing => Ok(0),
            What::Delivered(object) if !objects::can_be_delivered(blocks, object, side) => {
                let name = blocks.objects[object].name;
                let remedy = format!("set `objects.{name}.exits.{side}` or `objects.{name}.deliver.{side}`");
                never("of", format!("the {side} has nowhere to deliver `{name}`"), &remedy)
            }
            What::Delivered(object) | What::Held(object) => match objects::most_for(blocks, scenario, object, side) {
                0 => never(
                    "of",
                    format!("the {side} can never get hold of `{}`", blocks.objects[object].name),
                    "change its `taken_by`",
                ),
                most => Ok(most),
            },
            What::Actions(action) => match actions::most_for(blocks, scenario, action, side) {
                0 => never(
                    "of",
                    format!("nobody of the {side} can do `{}`", blocks.actions[action].name),
                    "change its `who`",
                ),
                most => Ok(most),
            },
            _ if models.is_empty() => never("who", format!("this selects no model for the {side}"), "change `who`"),
            What::Escaped => {
                let may_leave = |side: Side| {
                    blocks.ways_out[side].is_some() || blocks.objects.iter().any(|it| it.exits[side].is_some())
                };
                let leavers = Side::BOTH.into_iter().filter(|&it| may_leave(it)).map(|it| models.of(it).len()).sum();
                let remedy = format!("give it one, as in `{side}.exits = [\"north\"]`");
                if leavers == 0 {
                    never("count", format!("the {side} has no exit to leave by"), &remedy)
                } else {
                    Ok(leavers)
                }
            }
            What::ZonesHeld { ref region, .. } => Ok(region.most_sites(scenario)),
            What::WoundedBy(event) if !events::can_wound(blocks, event) => {
                never("of", "that event wounds nobody".to_owned(), "name one that has a `hit` or a `shoot`")
            }
            What::Out { .. } | What::In(_) | What::WoundedBy(_) => Ok(models.len()),
        }
    }
}

impl Victory {
    /// The key that puts it out of the side's reach, why, and the remedy.
    fn obstacle(&self, blocks: &Blocks, scenario: &Scenario, side: Side) -> Option<(&'static str, String, String)> {
        let most = match self.count.most(blocks, scenario, side) {
            Ok(most) => most,
            Err(obstacle) => return Some(obstacle),
        };
        let (limit, game) = (scenario.sequence.turn_limit, Game::before_set_up(scenario, &scenario.pairings[0]));
        let is_unstoppable = matches!(self.count.what, What::Out { .. })
            && (self.count.candidates(&game, side) & (game.enemies_of(side) | ModelSet::SIDES)).is_empty();
        let (key, cause, remedy) = match (self.needs, self.checked) {
            (Needs::Number(number), _) if number > most => {
                ("number", format!("it needs {number}, and the {side}'s count cannot pass {most}"), "ask for fewer")
            }
            (Needs::MoreThanShare(share), _) if share >= 1.0 => {
                ("share", "nothing is more than all".into(), "lower it")
            }
            (_, Checked::AfterTurns(turns)) if turns > 2 * u16::from(limit) => {
                ("turns", format!("games are stopped after turn {limit}"), "lower it, or raise `turn_limit`")
            }
            (_, Checked::NoneLeft)
                if !matches!(self.count.what, What::Delivered(_) | What::Held(_) | What::Actions(_)) =>
            {
                (
                    "checked",
                    "it counts nothing that can run out".into(),
                    "count objects or actions, or choose another time",
                )
            }
            _ if is_unstoppable => ("who", format!("the {side} may not attack its own friends"), "change `friend`"),
            _ => return None,
        };
        Some((key, cause, remedy.to_owned()))
    }
}

pub(in crate::special::blocks) fn check(
    blocks: &Blocks,
    scenario: &Scenario,
    settings: &Settings,
    faults: &mut Faults,
) {
    for victory in &blocks.victories {
        let (Some(table), before) = (&victory.key, faults.len()) else { continue };
        victory.condition.check(scenario, settings, faults);
        [&victory.count].into_iter().chain(&victory.tie).for_each(|it| it.who.check(scenario, settings, faults));
        let obstacle = victory.owners().find_map(|side| victory.obstacle(blocks, scenario, side));
        if let Some((key, cause, remedy)) = obstacle.filter(|_| faults.len() == before) {
            let cause = format!("`{}` can never be met: {cause}", victory.ending.name);
            faults.push(settings.fault(&format!("{table}.{key}"), cause, remedy));
        }
        let is_free = victory.count.is_nothing() && victory.checked == Checked::AtOnce && victory.condition.is_empty();
        if is_free {
            let cause =
                format!("`{}` counts nothing and has no `if`, so it would end every game at once", victory.ending.name);
            faults.push(settings.fault(table, cause, "give it a `count`, an `if`, or a time in `checked`"));
        }
    }
}
