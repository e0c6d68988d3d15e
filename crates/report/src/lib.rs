//! Results as text, CSV, JSON and HTML. It formats [`Findings`], and computes nothing.
//!
//! Internal to watchsim: its API may change in any release.

#![warn(unreachable_pub)]

mod columns;
mod csv_file;
mod html;
mod json;
mod line;
mod terminal;

use watchsim_lab::Findings;

pub use csv_file::CsvWriter;
pub use html::{MOST_REPLAYS, REPORT, replay_page, table_svg};
pub use json::{FORMAT, json, manifest};
pub use terminal::{Alignment, aligned, paragraph, terminal};

/// The name and bytes of each file that reports the findings, apart from the manifest.
pub fn files(findings: &Findings) -> Vec<(String, Vec<u8>)> {
    let tables = findings.tables.iter().map(|table| (format!("{}.csv", table.stem), csv_file::whole(table)));
    let attachments = findings
        .attachments
        .iter()
        .map(|(name, text)| ((*name).to_owned(), watchsim_settings::printable(text).as_bytes().to_vec()));
    let sheet =
        findings.handout.as_ref().map(|it| (watchsim_lab::SHEET.to_owned(), html::handout::page(it).into_bytes()));
    tables
        .chain(attachments)
        .chain(sheet)
        .chain([(REPORT.to_owned(), html::report_page(findings).into_bytes())])
        .collect()
}
