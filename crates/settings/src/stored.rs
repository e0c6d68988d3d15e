//! Settings restored from the resolved values that a manifest stores.

use std::sync::Arc;

use serde_json::{Map, Value as Json};

use crate::layer::Layer;
use crate::settings::Header;
use crate::{Fault, Faults, Item, Library, Node, Place, Rank, Schema, Settings, fold_name};

impl Settings {
    /// The settings whose [`Self::knobs`] are `knobs`: an object of whole keys, with `null` for none and dice as text.
    /// It reads no scenario, prelude or base, so later changes to those do not reach it. Faults are placed at `file`.
    pub fn from_json(
        schema: impl Into<Arc<Schema>>,
        library: impl Library + 'static,
        file: &str,
        name: &str,
        game: &str,
        knobs: &Map<String, Json>,
    ) -> Result<Self, Faults> {
        let (schema, place, mut faults) = (schema.into(), Place::file(file), Faults::new());
        let mut own = Layer::new(Rank::Scenario, None);
        // Kept apart, so that naming another base replaces them.
        let mut bases: Vec<Layer> = schema.bases.iter().map(|_| Layer::new(Rank::Base, None)).collect();
        for (key, json) in knobs {
            let folded = fold_name(key);
            let holds = |table: &String| {
                folded.strip_prefix(table).is_some_and(|rest| rest.starts_with('.') && rest != ".base")
            };
            let layer = schema.bases.iter().position(holds).map_or(&mut own, |index| &mut bases[index]);
            let stored = item(key, json, &place).and_then(|item| layer.set(&schema, key, &item, &place));
            faults.keep(stored.map_err(|fault| fault.or_at(&place)));
        }
        let header = Header { name: name.to_owned(), game: game.to_owned(), ..Header::default() };
        let mut settings = Self::assemble(schema, Arc::new(library), header, vec![Arc::new(own)]);
        settings.bases = bases.into_iter().map(|layer| vec![Arc::new(layer)]).collect();
        settings.own_bases = settings.bases.as_slice().into();
        faults.or(settings)
    }
}

fn item(key: &str, json: &Json, place: &Place) -> Result<Item, Fault> {
    let node = |json| Ok(Node { key: key.to_owned(), place: place.clone(), item: item(key, json, place)? });
    Ok(match json {
        Json::Null => Item::Text("none".to_owned()),
        Json::Bool(on) => Item::Bool(*on),
        Json::Number(number) => Item::Number(number.to_string()),
        Json::String(text) => Item::Text(text.clone()),
        Json::Array(items) => Item::List(items.iter().map(node).collect::<Result<_, Fault>>()?),
        Json::Object(_) => return Err(Fault::unplaced(format!("`{key}` holds an object"), "give it a value")),
    })
}
