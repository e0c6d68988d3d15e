//! The bundled scenarios, and the values that their knobs can take.

use std::sync::{Arc, LazyLock};

use watchsim_data::Bundled;
use watchsim_settings::{Declaration, Library, Schema, Settings, Type, peek_game};

use crate::SIMPLE;

/// Every bundled scenario of Mordheim, with a small pool of layouts.
pub fn bundled_scenarios(schema: Schema) -> Vec<Settings> {
    let (schema, game) = (Arc::new(schema), |name: &str| peek_game(&Bundled, name).unwrap());
    let names = Bundled.names("scenarios").into_iter().filter(|name| game(name) == game("skirmish"));
    let load = |name: String| Settings::load(schema.clone(), Bundled, &name)?.with_set("terrain.layouts", 4);
    names.map(|name| load(name).unwrap()).collect()
}

/// One of them, with no knobs for players.
pub fn scenario(name: &str) -> &'static Settings {
    static SCENARIOS: LazyLock<Vec<Settings>> = LazyLock::new(|| bundled_scenarios((SIMPLE.schema)()));
    SCENARIOS.iter().find(|settings| settings.name() == name).expect("it is bundled")
}

/// Values for a knob as `--set` takes them: each choice, or the ends and the middle of `range`.
pub fn values(declaration: &Declaration, range: Option<(f64, f64)>) -> Vec<String> {
    match declaration.knob.shelf {
        Some(shelf) => Bundled.names(shelf),
        None => values_of(&declaration.ty, range.or(declaration.knob.range).unwrap_or((0.0, 9.0))),
    }
}

fn values_of(ty: &Type, (low, high): (f64, f64)) -> Vec<String> {
    let numbers = [low, high, (low + high) / 2.0, low + (high - low) / 8.0];
    match ty {
        Type::Bool => vec!["false".into(), "true".into()],
        Type::Integer { .. } => numbers.map(|number| number.round().to_string()).into(),
        Type::Number => numbers.map(|number| number.to_string()).into(),
        Type::Dice => ["D3", "D6+1", "3D6"].map(String::from).into(),
        Type::Choice(choices) => choices.iter().map(|(name, _)| name.to_string()).collect(),
        // Text that names no file names a piece or a zone.
        Type::Text => ["tower", "hill", "bridge", "front_wall", "north", "south"].map(String::from).into(),
        Type::Optional(inner) => values_of(inner, (low, high)).into_iter().chain(["none".into()]).collect(),
        Type::List(inner) => values_of(inner, (low, high)).iter().map(|item| format!("[{item}]")).collect(),
    }
}
