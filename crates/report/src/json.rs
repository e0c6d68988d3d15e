//! The findings as one JSON object, and the manifest that records how they came about.

use serde_json::{Map, Value, json};
use watchsim_lab::{Assumptions, Datum, Findings, Table};

/// The version of both objects' layout.
pub const FORMAT: u32 = 1;

/// The same command always gives the same object.
pub fn json(findings: &Findings) -> Value {
    let mut object = opening(findings);
    object.insert("conclusions".to_owned(), json!(findings.conclusions));
    object.insert("scenarios".to_owned(), by_scenario(findings, |assumptions| json!(assumptions)));
    // This key is there even when its table is not.
    object.insert("warnings".to_owned(), json!(findings.warnings));
    object.extend(findings.tables.iter().map(|table| (table.stem.to_owned(), rows(table))));
    object.into()
}

/// What `manifest.json` has of the findings. The command line adds `build`, `arguments`, `inputs` and `files`.
pub fn manifest(findings: &Findings) -> Map<String, Value> {
    let settings = |assumptions: &Assumptions| {
        let mut settings = json!(assumptions);
        settings["knobs"] = assumptions.knobs.clone().into();
        settings["contents"] = assumptions.contents.clone().into();
        settings
    };
    let mut object = opening(findings);
    object.insert("performance".to_owned(), json!(findings.performance));
    object.insert("settings".to_owned(), by_scenario(findings, settings));
    object
}

fn opening(findings: &Findings) -> Map<String, Value> {
    let fields = [
        ("format", json!(FORMAT)),
        ("program", json!("watchsim")),
        ("version", json!(findings.version)),
        ("command", json!(findings.command)),
        ("seed", json!(findings.seed)),
        ("notes", json!(findings.notes)),
        ("partial", json!(findings.partial)),
        ("engine_revision", json!(findings.engine_revision)),
        ("units", json!(findings.units)),
    ];
    fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}

fn by_scenario(findings: &Findings, describe: impl Fn(&Assumptions) -> Value) -> Value {
    findings.assumptions.iter().map(|assumptions| (assumptions.scenario.clone(), describe(assumptions))).collect()
}

fn rows(table: &Table) -> Value {
    let object =
        |row: &Vec<Datum>| table.columns.iter().cloned().zip(row.iter().map(|it| json!(it))).collect::<Value>();
    table.rows.iter().map(object).collect()
}
