//! The JSON Schema that gives an editor completion in scenario files.

use serde_json::{Value as Json, json};

use crate::document::FORMAT;
use crate::write::literal;
use crate::{Knob, Schema, Type};

impl Schema {
    /// A draft-07 schema of scenario and overlay files. It knows each key and choice only in its proper spelling.
    pub fn json_schema(&self, title: &str) -> Json {
        let text = |meaning: &str| json!({ "description": meaning, "type": "string" });
        let mut root = json!({
            "$schema": "http://json-schema.org/draft-07/schema#",
            "title": title,
            "type": "object",
            "additionalProperties": false,
            "properties": {
                "format": { "description": "The version of the file format.", "enum": [FORMAT] },
                "title": text("What reports call the scenario."),
                "description": text("The scenario in a sentence."),
                "game": text("The game whose rules are played."),
                "extends": text("The bundled name or the path of the file that this one changes."),
            },
        });
        for declaration in self.declarations() {
            let mut knob = values(&declaration.ty, &declaration.knob);
            knob["description"] = declaration.explanation().into();
            knob["default"] = serde_json::from_str(&literal(&declaration.default)).expect("a literal is JSON");
            *slot(&mut root, &declaration.key) = knob;
        }
        for table in &self.bases {
            slot(&mut root, table)["type"] = json!(["object", "string"]);
        }
        root
    }
}

/// The schema of `key`, with the tables above it made as needed.
fn slot<'a>(root: &'a mut Json, key: &str) -> &'a mut Json {
    key.split('.').fold(root, |table, part| {
        let inner = if part == "*" { &mut table["additionalProperties"] } else { &mut table["properties"][part] };
        if !inner.is_object() {
            *inner = json!({ "type": "object", "additionalProperties": false });
        }
        inner
    })
}

fn values(ty: &Type, knob: &Knob) -> Json {
    // As text, a number may have its unit: "50%", "6+".
    let number = |name: &str, (min, max): (f64, f64)| {
        let types = [name, "string"];
        json!({ "type": types, "minimum": min, "maximum": max, "pattern": "[0-9]" })
    };
    match ty {
        Type::Bool => json!({ "type": "boolean" }),
        Type::Integer { min, max } => {
            let (low, high) = knob.range.unwrap_or((f64::MIN, f64::MAX));
            number("integer", (low.max(*min as f64), high.min(*max as f64)))
        }
        Type::Number => number("number", knob.range.unwrap_or((-1e12, 1e12))),
        Type::Text if knob.is_document => json!({ "type": ["object", "array", "string"] }),
        Type::Text => json!({ "type": "string" }),
        Type::Dice => json!({ "type": ["string", "integer"], "pattern": "[0-9]" }),
        Type::Choice(choices) => json!({ "enum": choices.iter().map(|&(name, _)| name).collect::<Vec<_>>() }),
        Type::Optional(inner) => json!({ "anyOf": [values(inner, knob), { "const": "none" }] }),
        Type::List(inner) => {
            json!({ "anyOf": [{ "type": "array", "items": values(inner, knob) }, values(inner, knob)] })
        }
    }
}
