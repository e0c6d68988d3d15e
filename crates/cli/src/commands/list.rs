//! `watchsim list`

use clap::{Args, ValueEnum};
use serde_json::{Value, json};
use watchsim_lab::Converter;
use watchsim_report::{aligned, paragraph};
use watchsim_settings::{Declaration, Faults, Library, Setting, Table, Unit, is_under, same_name, suggest};

use crate::failure::Failure;
use crate::host::Host;
use crate::options::{SetupOptions, UnitsOption};

/// What is there?
#[derive(Args)]
#[command(after_help = "Examples:\n  watchsim list warbands\n  watchsim list knobs watchtower --under terrain")]
pub struct List {
    /// scenarios, warbands, armies, tactics, house-rules, or knobs
    what: String,
    /// The scenario whose knobs to list
    scenario: Option<String>,
    /// List only the knobs in this table, such as `terrain` or `attacker.tactics` (repeats)
    #[arg(long, value_name = "TABLE", requires = "scenario")]
    under: Vec<String>,
    /// Also list the knobs that are out of force in the scenario
    #[arg(long, requires = "scenario")]
    all: bool,
    /// How to lay out the list
    #[arg(long, value_enum, default_value_t = Format::Text, ignore_case = true)]
    format: Format,
    /// Print the list as one JSON object
    #[arg(long, conflicts_with = "format")]
    json: bool,
    #[command(flatten)]
    setup: SetupOptions,
    #[command(flatten)]
    units: UnitsOption,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    /// A table for a page of documentation
    Markdown,
}

/// The first column is a name or key, and the last is prose.
pub struct Listing {
    pub stem: String,
    pub columns: &'static [&'static str],
    pub rows: Vec<Vec<String>>,
}

impl List {
    pub fn execute(&self, host: &Host) -> Result<(), Failure> {
        let listing = match (same_name(&self.what, "knobs"), &self.scenario) {
            (true, Some(scenario)) => self.knobs(host, scenario)?,
            (true, None) => Err(Failure::of_flag("list knobs", "no scenario is named", "try `list knobs watchtower`"))?,
            (false, None) => self.shelf(host)?,
            (false, Some(_)) => Err(Failure::of_flag("list", "only `list knobs` takes a scenario", "leave it out"))?,
        };
        host.print(&match self.format {
            _ if self.json => listing.json(),
            Format::Markdown => listing.markdown(),
            Format::Text => listing.text(),
        })
    }

    fn shelf(&self, host: &Host) -> Result<Listing, Failure> {
        let schemas: Vec<_> = host.app.games.iter().map(|game| game.schema()).collect();
        let named_by_knobs = schemas.iter().flat_map(|schema| schema.declarations()).filter_map(|it| it.knob.shelf);
        let mut shelves: Vec<&str> = named_by_knobs.chain(["scenarios", "house-rules", "knobs"]).collect();
        shelves.sort_unstable();
        shelves.dedup();
        let Some(&shelf) = shelves.iter().find(|shelf| same_name(shelf, &self.what)) else {
            let cause = format!("there is no list of `{}`", self.what);
            return Err(Failure::of_flag("list", cause, suggest(&self.what, shelves)));
        };
        let row = |name: String| {
            let file = Table::parse(&host.library.open(shelf, &name, None)?)?;
            let text = |key| file.read::<String>(key, &mut Faults::new());
            let title = text("title").or_else(|| text("name")).unwrap_or_default();
            Ok(vec![name, title, text("description").unwrap_or_default()])
        };
        let rows = host.library.names(shelf).into_iter().map(row).collect::<Result<_, Faults>>()?;
        Ok(Listing { stem: shelf.to_owned(), columns: &["name", "title", "description"], rows })
    }

    fn knobs(&self, host: &Host, scenario: &str) -> Result<Listing, Failure> {
        let loaded = self.setup.setup().load(&host.app, &[scenario])?;
        let settings = &loaded.scenarios[0].settings;
        let mut knobs = settings.knobs();
        // A kind of named table that the scenario has none of is shown as it would be with a name.
        let mut unused = Vec::new();
        for table in self.under.iter().filter(|table| !knobs.iter().any(|knob| is_under(&knob.key, table))) {
            let declared = settings.schema().declarations();
            let before = unused.len();
            unused.extend(declared.iter().filter(|it| is_under(&it.key, table)).map(unused_row));
            if unused.len() == before {
                let mut tables: Vec<_> = declared.iter().filter_map(|it| Some(it.key.split_once('.')?.0)).collect();
                tables.sort_unstable();
                tables.dedup();
                return Err(Failure::of_flag(
                    "--under",
                    format!("there is no table `{table}`"),
                    suggest(table, tables),
                ));
            }
        }
        knobs.retain(|knob| self.all || knob.in_force);
        knobs.retain(|knob| self.under.is_empty() || self.under.iter().any(|table| is_under(&knob.key, table)));
        let columns = &["key", "value", "kind", "values", "meaning"];
        let converter = self.units.converter(&loaded.scenarios);
        let rows = knobs.iter().map(|knob| knob_row(knob, &converter)).chain(unused).collect();
        Ok(Listing { stem: "knobs".to_owned(), columns, rows })
    }
}

fn unused_row(declared: &Declaration) -> Vec<String> {
    let (values, meaning) = values_and_meaning(declared, declared.knob.unit);
    let kind = format!("{}, out of force", declared.knob.kind);
    vec![declared.key.replace('*', "NAME"), declared.default.to_string(), kind, values, meaning]
}

fn knob_row(knob: &Setting, converter: &Converter) -> Vec<String> {
    // A converted number carries its own unit.
    let unit = if converter.converts(&knob.key) { Unit::None } else { knob.declaration.knob.unit };
    let (values, meaning) = values_and_meaning(knob.declaration, unit);
    let values = converter.value(&knob.key, &values);
    let kind = format!("{}{}", knob.declaration.knob.kind, if knob.in_force { "" } else { ", out of force" });
    vec![knob.key.clone(), converter.value(&knob.key, &knob.value.to_string()), kind, values, meaning]
}

pub fn values_and_meaning(declared: &Declaration, unit: Unit) -> (String, String) {
    let mut values = declared.legal_values();
    if unit != Unit::None {
        values += &format!(" ({unit})");
    }
    if let Some((low, high)) = declared.knob.explore {
        values += &format!("; experiments try {low} to {high}");
    }
    let needed = if declared.knob.creates { " A new table must have this key." } else { "" };
    (values, declared.meaning_with_choices() + needed)
}

impl Listing {
    fn text(&self) -> String {
        let knob = |row: &Vec<String>| match &row[..] {
            [key, value, kind, values, meaning] => {
                Some(paragraph(&format!("{key} = {value} [{kind}: {values}]"), 0, 8) + &paragraph(meaning, 4, 4))
            }
            _ => None,
        };
        self.rows.iter().map(knob).collect::<Option<String>>().unwrap_or_else(|| {
            let headings = aligned(self.rows.iter().map(|row| row[..2].to_vec()), &[]);
            let prose = |row: &Vec<String>| if row[2].is_empty() { String::new() } else { paragraph(&row[2], 4, 4) };
            headings.lines().zip(&self.rows).map(|(line, row)| format!("{}\n{}", line.trim(), prose(row))).collect()
        })
    }

    pub fn markdown(&self) -> String {
        let mut page = format!("| {} |\n|{}\n", self.columns.join(" | "), "---|".repeat(self.columns.len()));
        for row in &self.rows {
            let cell = |text: &String| text.split_whitespace().collect::<Vec<_>>().join(" ").replace('|', "\\|");
            page += &format!("| `{}` | {} |\n", row[0], row[1..].iter().map(cell).collect::<Vec<_>>().join(" | "));
        }
        page
    }

    fn json(&self) -> String {
        let object = |row: &Vec<String>| self.columns.iter().copied().zip(row.iter().cloned()).collect::<Value>();
        let rows: Value = self.rows.iter().map(object).collect();
        format!("{}\n", json!({ "format": watchsim_report::FORMAT, &self.stem: rows }))
    }
}
