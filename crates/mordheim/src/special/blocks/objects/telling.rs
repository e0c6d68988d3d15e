//! How objects show in replays, on the map and in the reports.

use serde_json::{Value, json};
use watchsim_tabletop::{Inches, Measure, ModelId, Position, Sheet, Side};

use super::{Whereabouts, held_at_the_end, items, of};
use crate::measures::OBJECTIVES;
use crate::names::in_words;
use crate::replay::{id, inches, place, point};
use crate::special::blocks::{Blocks, exits};
use crate::{Game, Measures, Narrator, RuleEvent, Scene};

/// What one of them is called: "the chest", "token 2".
fn name(game: &Game, item: usize) -> String {
    let (blocks, object) = (game.rule::<Blocks>().expect("there are objects"), items(game)[item].object);
    let (table, number) =
        (&blocks.objects[object], items(game)[..=item].iter().filter(|it| it.object == object).count());
    let noun = in_words(table.name);
    match table.knobs.count.max() {
        1 if table.name != "tokens" => format!("the {noun}"),
        _ => format!("{} {number}", noun.strip_suffix('s').unwrap_or(&noun)),
    }
}

pub(in crate::special::blocks) fn measures(blocks: &Blocks, measures: &mut Measures) {
    let sheet = Sheet { stem: "objects", title: "Objects at the end", label_columns: &["object", "kind"] };
    for (number, side) in (0..blocks.objects.len()).flat_map(|it| Side::BOTH.map(|side| (it, side))) {
        let (name, held) = (blocks.objects[number].name, move |game: &_| held_at_the_end(game, number, side) as u32);
        if blocks.objects[number].is_preset {
            (name == "tokens").then(|| measures.count(OBJECTIVES, side, name, held));
            continue;
        }
        let measure = |column, kind| {
            Measure::amount(&format!("{side}_{column}_{name}"), sheet, &[name, &format!("{kind} by the {side}")])
        };
        measures.add(measure("holds", "held"), move |game| Some(held(game)));
        if super::can_be_delivered(blocks, number, side) {
            measures.add(measure("delivered", "delivered"), move |game| {
                Some(of(game.state::<Blocks>(), number).filter(|item| item.is_delivered_by(side)).count() as u32)
            });
        }
    }
}

pub(in crate::special::blocks) fn describe(blocks: &Blocks, game: &Game, scene: &mut Scene) {
    for (number, item) in items(game).iter().enumerate() {
        let object = &blocks.objects[item.object];
        let kind = if object.is_preset { object.name.trim_end_matches('s') } else { object.name };
        scene.add_token(kind, &name(game, number), Some(item.at).filter(|_| item.now == Whereabouts::Lying));
    }
    for (object, side) in
        blocks.objects.iter().filter(|it| !it.is_preset).flat_map(|it| Side::BOTH.map(|side| (it, side)))
    {
        object.exits[side].iter().for_each(|region| exits::draw(region, side, game, scene));
        let label = format!("{side} delivers {}", in_words(object.name));
        object.deliver[side].iter().for_each(|region| scene.add_region(game, &label, Some(side), region));
    }
}

pub(in crate::special::blocks) fn introduce(_: &Blocks, game: &Game, narrator: &mut Narrator) {
    for (number, item) in items(game).iter().enumerate().filter(|(_, it)| it.now == Whereabouts::Lying) {
        narrator.list("To collect", format!("{} at {}", name(game, number), place(game, item.at)));
    }
}

/// What happens to an object. `item` is its number in the game.
#[derive(Clone, Copy, Debug)]
pub enum Carrying {
    /// `from` is whoever had it, if it was not lying loose.
    PickUp {
        model: ModelId,
        item: usize,
        from: Option<ModelId>,
    },
    Drop {
        model: ModelId,
        item: usize,
        at: Position,
    },
    Placed {
        item: usize,
        at: Position,
    },
    /// `at` is `None` if it has left the table, and `model` if it came by itself.
    Delivered {
        item: usize,
        side: Side,
        model: Option<ModelId>,
        at: Option<Position>,
    },
    Freed {
        item: usize,
    },
    Walks {
        item: usize,
        from: Position,
        at: Position,
    },
    Gone {
        item: usize,
        is_decoy: bool,
    },
}

impl RuleEvent for Carrying {
    fn fields(&self, game: &Game) -> (&'static str, Value) {
        match *self {
            Self::PickUp { model, item, .. } => ("pick_up", json!({ "model": id(game, model), "token": item })),
            Self::Drop { model, item, at } => {
                ("drop", json!({ "model": id(game, model), "token": item, "at": point(&at) }))
            }
            Self::Placed { item, at } => ("token_placed", json!({ "token": item, "at": point(&at) })),
            Self::Delivered { item, side, model, at } => {
                let (model, at) = (model.map(|it| id(game, it)), at.as_ref().map(point));
                ("token_delivered", json!({ "token": item, "player": side, "model": model, "at": at }))
            }
            Self::Freed { item } => ("token_freed", json!({ "token": item })),
            Self::Walks { item, at, .. } => ("token_walks", json!({ "token": item, "at": point(&at) })),
            Self::Gone { item, is_decoy } => ("token_gone", json!({ "token": item, "decoy": is_decoy })),
        }
    }

    fn narrate(&self, game: &Game, narrator: &mut Narrator) {
        let named = |item| name(game, item);
        let mut say = |item, what: &str| {
            let name = named(item);
            narrator.say(format!(
                "{}{} {what}",
                name.chars().take(1).flat_map(char::to_uppercase).collect::<String>(),
                name.chars().skip(1).collect::<String>()
            ));
        };
        match *self {
            Self::PickUp { model, item, from: None } => narrator.act(game, model, format!("picks up {}", named(item))),
            Self::PickUp { model, item, from: Some(from) } => {
                narrator.act(game, model, format!("takes {} from {}", named(item), crate::replay::name(game, from)))
            }
            Self::Drop { model, item, at } => {
                narrator.act(game, model, format!("drops {} at {}", named(item), place(game, at)))
            }
            Self::Delivered { item, model: Some(model), .. } => {
                narrator.act(game, model, format!("delivers {}", named(item)))
            }
            Self::Delivered { item, side, .. } => say(item, &format!("is safe with the {side}")),
            Self::Placed { item, at } => say(item, &format!("turns up at {}", place(game, at))),
            Self::Freed { item } => say(item, "is no longer guarded"),
            Self::Walks { item, from, at } => {
                say(item, &format!("goes {} to {}", inches(Inches(from.at.distance(at.at))), place(game, at)));
            }
            Self::Gone { item, is_decoy } => say(item, if is_decoy { "is not the real one" } else { "is gone" }),
        }
    }

    fn interrupts_attack(&self) -> bool {
        matches!(self, Self::PickUp { .. })
    }
}
