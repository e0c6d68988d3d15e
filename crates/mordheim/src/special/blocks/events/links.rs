//! How events are tied to each other and to the other blocks, and the mistakes that only those ties show.

use watchsim_settings::{Faults, Settings};
use watchsim_tabletop::{ModelSet, Side};

use super::effects::Effect;
use super::{ScenarioEvent, Trigger, odds};
use crate::names::{in_words, kept};
use crate::special::blocks::Blocks;
use crate::special::blocks::condition::TurnOf;
use crate::special::blocks::limits::{Limit, Reached};
use crate::special::blocks::models::{self, Arrival, Who};
use crate::special::reserve;
use crate::{Ending, Registry, Scenario};

impl ScenarioEvent {
    /// The events that it can call.
    pub(super) fn calls(&self) -> impl Iterator<Item = usize> + '_ {
        self.table
            .iter()
            .flat_map(|table| &table.results)
            .filter_map(|&(_, event)| event)
            .chain(self.then.iter().copied())
    }

    pub(super) fn ending(&self) -> Ending {
        Ending::new(self.name, self.text.unwrap_or_else(|| kept(&in_words(self.name))))
    }

    fn key(&self, key: &str) -> String {
        format!("events.{}.{key}", self.name)
    }
}

/// Adds `event` to `order` after all that it calls, or gives the chain by which one calls itself.
fn visit(
    events: &[ScenarioEvent],
    event: usize,
    chain: &mut Vec<usize>,
    order: &mut Vec<usize>,
) -> Result<(), Vec<usize>> {
    if let Some(start) = chain.iter().position(|&it| it == event) {
        return Err([&chain[start..], &[event]].concat());
    } else if !order.contains(&event) {
        chain.push(event);
        events[event].calls().try_for_each(|next| visit(events, next, chain, order))?;
        chain.pop();
        order.push(event);
    }
    Ok(())
}

/// Refuses an event that calls itself or that nothing sets off, and works out how likely each is.
pub(in crate::special::blocks) fn link(events: &mut [ScenarioEvent], settings: &Settings) -> Result<(), Faults> {
    let (mut order, mut faults) = (Vec::new(), Faults::new());
    if let Err(chain) = (0..events.len()).try_for_each(|event| visit(events, event, &mut Vec::new(), &mut order)) {
        let (names, last): (Vec<&str>, _) =
            (chain.iter().map(|&it| events[it].name).collect(), &events[chain[chain.len() - 2]]);
        let key = last.key(if last.then.contains(&chain[0]) { "then" } else { "results" });
        let cause = format!("`{}` calls itself: {}", names[0], names.join(" -> "));
        return Err(settings
            .fault(&key, cause, "break the chain; an event with a `when` can happen every turn")
            .into());
    }
    for (number, event) in events.iter().enumerate() {
        let is_called = events.iter().any(|other| other.calls().any(|it| it == number));
        let table = format!("events.{}", event.name);
        if matches!(event.trigger, Trigger::Called) && !is_called {
            let remedy = "give it a `when`, or name it in another event's `then` or `results`";
            faults.push(settings.fault(&table, format!("nothing sets `{}` off", event.name), remedy));
        } else if event.effects.is_empty() && event.table.is_none() && event.then.is_empty() && event.text.is_none() {
            let remedy = "give it an effect such as `hit.strength`, or a `text` if it is only to be counted";
            faults.push(settings.fault(&table, format!("`{}` does nothing", event.name), remedy));
        }
    }
    order.reverse();
    odds::work_out(events, &order, settings.get("turn_limit"));
    faults.or(())
}

fn effects(blocks: &Blocks) -> impl Iterator<Item = &Effect> {
    blocks.events.iter().flat_map(|event| &event.effects)
}

pub(in crate::special::blocks) fn places(blocks: &Blocks, object: usize) -> bool {
    effects(blocks).any(|it| matches!(*it, Effect::Place { object: placed, .. } if placed == object))
}

/// The limits that the events could reach.
pub(in crate::special::blocks) fn limits(blocks: &Blocks) -> impl Iterator<Item = Reached> {
    let of_effects = effects(blocks).filter_map(|effect| match *effect {
        Effect::Place { object, count: Some(_), .. } => Some(Limit::Objects.of(blocks.objects[object].name)),
        Effect::Arrive(Arrival { who: who @ Who::Table(_), .. }) => Some(Limit::Models.of(who.name(blocks))),
        Effect::Arrive(Arrival { who, ref regions, .. }) if !regions.is_empty() => {
            Some(Limit::Room.of(who.name(blocks)))
        }
        _ => None,
    });
    of_effects.chain(blocks.events.first().map(|_| Reached::EVENTS))
}

pub(in crate::special::blocks) fn brings(blocks: &Blocks, table: usize) -> bool {
    effects(blocks).any(|it| matches!(it, Effect::Arrive(arrival) if arrival.who == Who::Table(table)))
}

pub(in crate::special::blocks) fn shoots_with(blocks: &Blocks, table: usize) -> bool {
    effects(blocks).any(|it| matches!(*it, Effect::Shoot { by, .. } if by == table))
}

pub(in crate::special::blocks) fn can_wound(blocks: &Blocks, event: usize) -> bool {
    blocks.events[event].effects.iter().any(|it| matches!(it, Effect::Hit(_) | Effect::Shoot { .. }))
}

pub(in crate::special::blocks) fn register(blocks: &Blocks, registry: &mut Registry) {
    for event in &blocks.events {
        for effect in &event.effects {
            match effect {
                Effect::End(_) => registry.endings.push(event.ending()),
                Effect::Modify(change, _) => registry.changes_profiles |= change.changes_profiles(),
                Effect::Arrive(Arrival { who: Who::Reserve(side), .. }) => {
                    registry.signals.push(reserve::event_signal(*side))
                }
                _ => {}
            }
        }
    }
}

/// Whether it always has a model or a place of its own to be about.
fn has_a_subject(blocks: &Blocks, number: usize) -> bool {
    let event = &blocks.events[number];
    let mut callers = (0..blocks.events.len()).filter(|&it| blocks.events[it].calls().any(|it| it == number));
    let hands_one_on = |caller: usize| {
        blocks.events[caller].table.as_ref().is_some_and(|it| it.is_for_each)
            || blocks.events[caller].is_about_some()
            || !is_timed(&blocks.events[caller].trigger)
    };
    event.is_about_some()
        || !is_timed(&event.trigger) && (!matches!(event.trigger, Trigger::Called) || callers.all(hands_one_on))
}

fn is_timed(trigger: &Trigger) -> bool {
    use Trigger::{Freed, GameStart, MovementEnd, RoundEnd, TurnEnd, TurnStart};
    matches!(trigger, GameStart | TurnStart(_) | MovementEnd(_) | TurnEnd(_) | RoundEnd | Freed(_))
}

pub(in crate::special::blocks) fn check(
    blocks: &Blocks,
    scenario: &Scenario,
    settings: &Settings,
    faults: &mut Faults,
) {
    for (number, event) in blocks.events.iter().enumerate() {
        event.condition.check(scenario, settings, faults);
        [&event.who, &event.each].into_iter().for_each(|it| it.check(scenario, settings, faults));
        let mut refuse =
            |key: &str, cause: String, remedy: &str| faults.push(settings.fault(&event.key(key), cause, remedy));
        match event.trigger {
            Trigger::TurnStart(TurnOf::Neutrals)
            | Trigger::MovementEnd(TurnOf::Neutrals)
            | Trigger::TurnEnd(TurnOf::Neutrals)
                if !models::have_a_turn(blocks) =>
            {
                refuse("turn_of", "no neutrals have a turn of their own".into(), "add some, or name a side");
            }
            Trigger::Freed(object) if !blocks.objects[object].is_guarded() => {
                refuse("of", "nobody guards those objects".into(), "give them a `guarded_by`");
            }
            Trigger::Delivered(object)
                if Side::BOTH
                    .into_iter()
                    .all(|side| !crate::special::blocks::objects::can_be_delivered(blocks, object, side)) =>
            {
                refuse("of", "there is nowhere to deliver those objects".into(), "give them `exits` or `deliver`");
            }
            _ => {}
        }
        let nowhere = || "nothing says where, as this event is about no model or piece".to_owned();
        for effect in &event.effects {
            match *effect {
                Effect::Shoot { by, .. } => {
                    let (pairing, shooter) = (&scenario.pairings[0], scenario.pairings[0].extras[by].first());
                    let shooter = shooter.filter(|&it| {
                        ModelSet::NEUTRALS.contains(it) && !blocks.models[by].is_ever_on_table(blocks, by)
                    });
                    if shooter.is_none_or(|it| pairing.warrior(pairing.starting_kit(it)).missiles.is_empty()) {
                        let remedy =
                            "name neutrals with a missile weapon and `starts = \"off-table\"`, whom no event brings on";
                        refuse("shoot.by", "those models cannot make these shots".into(), remedy);
                    }
                }
                Effect::Place { object, .. } if !blocks.objects[object].starts_hidden() => {
                    refuse("place.objects", "those objects are not hidden".into(), "give them `starts = \"hidden\"`");
                }
                Effect::Place { region: None, .. } if !has_a_subject(blocks, number) => {
                    refuse("place.objects", nowhere(), "add `place.in`")
                }
                Effect::Arrive(Arrival { who: Who::Reserve(side), .. })
                    if !reserve::waits_for_an_event(scenario, side) =>
                {
                    let remedy =
                        format!("set `{side}.reserve.enabled = true` and `{side}.reserve.called_by = \"event\"`");
                    refuse("arrive.models", format!("the {side} has no reserve that waits for an event"), &remedy);
                }
                Effect::Arrive(Arrival { who: Who::Table(_), ref regions, .. })
                    if regions.is_empty() && !has_a_subject(blocks, number) =>
                {
                    refuse("arrive.models", nowhere(), "add `arrive.in`");
                }
                _ => {}
            }
        }
    }
}
