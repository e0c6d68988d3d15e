//! The findings, or some games, as one self-contained page.
//!
//! Only a template makes markup, and it escapes every value that is not itself a template's work.

mod batch;
mod best_plans;
mod board;
mod chart;
mod experiment;
mod figure;
pub(crate) mod handout;
mod maps;
mod plan;
mod sweep;
mod viewer;
mod warbands;
mod waterfall;

use askama::Template;
use watchsim_lab::{Findings, GameTrace, ResultSchema, Shape, Subject, Warning};

use self::chart::Tone;
use self::figure::{Figure, markup};
pub use self::plan::table_svg;

pub const REPORT: &str = "report.html";
/// How many games one replay page can hold and still open quickly.
pub const MOST_REPLAYS: u64 = 100;

const STYLES: [&str; 4] = [
    include_str!("assets/page.css"),
    include_str!("assets/charts.css"),
    include_str!("assets/board.css"),
    handout::STYLE,
];
const SCRIPTS: [&str; 6] = [
    include_str!("assets/tips.js"),
    include_str!("assets/game.js"),
    include_str!("assets/labels.js"),
    include_str!("assets/spacing.js"),
    include_str!("assets/drawing.js"),
    include_str!("assets/viewer.js"),
];

#[derive(Template, Default)]
#[template(path = "page.html")]
struct Page {
    /// Small words above the title.
    kicker: String,
    title: String,
    /// Words under the title.
    subtitle: String,
    warnings: Vec<String>,
    answers: Vec<Answer>,
    notes: Vec<String>,
    sections: Vec<Section>,
    footer: String,
}

struct Answer {
    /// The scenario and pairing that it is about; empty for an experiment.
    about: String,
    text: String,
    tone: Tone,
}

#[derive(Default)]
struct Section {
    heading: String,
    detail: String,
    remarks: Vec<String>,
    figures: Vec<Figure>,
}

#[derive(Template)]
#[template(path = "assumptions.html")]
struct AssumptionsFooter<'a> {
    findings: &'a Findings,
}

#[derive(Template)]
#[template(path = "provenance.html")]
struct Provenance<'a> {
    command: &'a str,
    seed: u64,
    result_schema: &'a ResultSchema,
}

pub(crate) fn report_page(findings: &Findings) -> String {
    let page = match findings.tables.iter().find(|table| table.shape == Shape::Summary) {
        Some(summary) => batch::page(findings, summary),
        None => experiment::page(findings),
    };
    let footer = markup(&AssumptionsFooter { findings });
    let warning = |Warning { subject: Subject { scenario, attacker, defender }, text, .. }: &Warning| {
        format!("{scenario}, {attacker} against {defender}: {text}")
    };
    let warnings = findings.warnings.iter().map(warning).collect();
    markup(&Page { warnings, notes: findings.notes.clone(), footer, ..page })
}

/// A viewer for games of one scenario, which `command` tells again.
pub fn replay_page(
    scenario: &str,
    result_schema: &ResultSchema,
    traces: &[GameTrace],
    seed: u64,
    command: &str,
) -> String {
    let figures = vec![viewer::figure("", traces.iter().map(viewer::EmbeddedGame::of).collect())];
    markup(&Page {
        kicker: "What happened in that game?".to_owned(),
        title: scenario.to_owned(),
        notes: result_schema.notes.clone(),
        sections: vec![Section { figures, ..Section::default() }],
        footer: markup(&Provenance { command, seed, result_schema }),
        ..Page::default()
    })
}
