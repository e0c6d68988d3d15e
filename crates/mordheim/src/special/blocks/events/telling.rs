//! How events show in replays, on the map and in the reports.

use serde_json::{Value, json};
use watchsim_tabletop::{Measure, ModelId, ModelSet, Sheet, Symptom};

use super::Trigger;
use super::effects::Effect;
use crate::names::in_words;
use crate::replay::{id, name};
use crate::special::blocks::Blocks;
use crate::special::blocks::modifiers::Duration;
use crate::{Game, Measures, Narrator, RuleEvent, Scene};

/// With more models than this, a line gives only their number.
const MOST_NAMED: usize = 6;

pub(in crate::special::blocks) fn measures(blocks: &Blocks, measures: &mut Measures) {
    let sheet = Sheet { stem: "events", title: "Events", label_columns: &["event", "kind"] };
    for (number, event) in blocks.events.iter().enumerate() {
        let measure =
            |column, kind| Measure::amount(&format!("event_{column}_{}", event.name), sheet, &[event.name, kind]);
        measures.add(measure("times", "times"), move |game| Some(game.state::<Blocks>().events.records[number].times));
        let name = event.name;
        let dead = format!("The event `{name}` never happens. Ease its `when` and `if`, or leave it out.");
        let turn = measure("turn", "first turn").told_as(format!("the event `{name}` happens"));
        measures.add(turn.dead_if(Symptom::Never, dead), move |game| {
            game.state::<Blocks>().events.records[number].first_turn.map(|turn| turn.0.into())
        });
    }
}

pub(in crate::special::blocks) fn describe(blocks: &Blocks, game: &Game, scene: &mut Scene) {
    for event in &blocks.events {
        let entered = if let Trigger::Enters(region) = &event.trigger { Some(region) } else { None };
        let of_effects = event.effects.iter().flat_map(|effect| match effect {
            Effect::Arrive(arrival) => &arrival.regions[..],
            Effect::Place { region, .. } => region.as_slice(),
            Effect::Shoot { from, .. } => std::slice::from_ref(from),
            _ => &[],
        });
        for region in entered.into_iter().chain(&event.each.region).chain(of_effects) {
            scene.add_region(game, &in_words(event.name), None, region);
        }
    }
}

fn ids(game: &Game, models: Option<ModelSet>) -> Option<Vec<usize>> {
    models.map(|models| models.iter().map(|model| id(game, model)).collect())
}

fn names(game: &Game, models: ModelSet) -> String {
    if models.len() > MOST_NAMED {
        return format!("{} models", models.len());
    }
    models.iter().map(|model| name(game, model)).collect::<Vec<_>>().join(", ")
}

/// An event of the scenario happens. `models` are those that it is about, unless that is everyone.
#[derive(Clone, Copy, Debug)]
pub struct Happening {
    pub name: &'static str,
    pub text: Option<&'static str>,
    pub models: Option<ModelSet>,
}

impl RuleEvent for Happening {
    fn fields(&self, game: &Game) -> (&'static str, Value) {
        ("scenario_event", json!({ "name": self.name, "models": ids(game, self.models) }))
    }

    fn narrate(&self, game: &Game, narrator: &mut Narrator) {
        let words = self.text.map_or_else(|| format!("Event: {}", in_words(self.name)), str::to_owned);
        narrator.say(words + &self.models.map_or(String::new(), |models| format!(" ({})", names(game, models))));
    }
}

/// What comes of an event, where no event of the core rules tells it.
#[derive(Clone, Copy, Debug)]
pub enum EffectApplied {
    Table { event: &'static str, total: i32, result: Option<&'static str> },
    Flag { flag: &'static str, is_set: bool },
    Changed { event: usize, lasts: Duration, models: Option<ModelSet> },
    Healed { model: ModelId, wounds: u8 },
    Removed { model: ModelId },
}

impl RuleEvent for EffectApplied {
    fn fields(&self, game: &Game) -> (&'static str, Value) {
        match *self {
            Self::Table { event, total, result } => {
                ("table_roll", json!({ "name": event, "roll": total, "result": result }))
            }
            Self::Flag { flag, is_set } => ("flag", json!({ "name": flag, "set": is_set })),
            Self::Changed { event, lasts, models } => {
                let name = game.rule::<Blocks>().map(|blocks| blocks.events[event].name);
                ("modified", json!({ "name": name, "lasts": lasts.name(), "models": ids(game, models) }))
            }
            Self::Healed { model, wounds } => ("healed", json!({ "model": id(game, model), "wounds": wounds })),
            Self::Removed { model } => ("removed", json!({ "model": id(game, model) })),
        }
    }

    fn narrate(&self, game: &Game, narrator: &mut Narrator) {
        match *self {
            Self::Table { event, total, result } => {
                narrator.say(format!(
                    "The table of {}: {total}, {}",
                    in_words(event),
                    in_words(result.unwrap_or("nothing"))
                ));
            }
            Self::Flag { flag, is_set } => {
                narrator.say(format!("The flag `{flag}` is {}", if is_set { "set" } else { "cleared" }))
            }
            Self::Changed { event, lasts, models } => {
                let change =
                    game.rule::<Blocks>().and_then(|blocks| super::change_of(blocks, event)).map(|it| it.words());
                let whom = models.map_or("everyone".to_owned(), |models| names(game, models));
                narrator.say(format!("For {whom}, {}: {}", lasts.words(), change.unwrap_or_default()));
            }
            Self::Healed { model, wounds } => narrator.act(game, model, format!("heals, and has {wounds} Wounds")),
            Self::Removed { model } => narrator.act(game, model, "is taken away"),
        }
    }
}
