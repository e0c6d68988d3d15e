//! The findings as plain text.

mod batch;
mod experiment;
mod layout;

use watchsim_lab::{Assumptions, Findings, Setting, Shape, WARNING, Warning};

pub use self::layout::{Alignment, aligned, paragraph};

/// A batch is told in short, unless `verbose`.
pub fn terminal(findings: &Findings, verbose: bool) -> String {
    let summary = findings.tables.iter().find(|table| table.shape == Shape::Summary);
    let is_short = summary.is_some() && !verbose;
    let mut sections: Vec<String> = match summary {
        Some(summary) => crate::line::lines(summary).map(|line| batch::section(findings, line, verbose)).collect(),
        None => vec![experiment::section(findings)],
    };
    if findings.partial {
        sections.insert(0, "PARTIAL: the run was interrupted, and this covers only the games finished.\n".to_owned());
    }
    sections.extend(findings.assumptions.iter().filter_map(|it| assumptions(it, is_short)));
    let adjustment =
        findings.adjustment.filter(|_| !is_short).map(|sentence| paragraph(sentence, 0, 0)).unwrap_or_default();
    let units =
        Some(findings.units.remark()).filter(|it| !it.is_empty()).map_or(String::new(), |it| paragraph(it, 0, 0));
    let caveat = "Brackets are 95% intervals. They cover the dice, not the players' skill.";
    sections.push(format!("{adjustment}{units}{caveat} Seed {}, watchsim {}.\n", findings.seed, findings.version));
    sections.join("\n")
}

fn warning(warning: &Warning, indent: usize) -> String {
    paragraph(&format!("{WARNING} {}", warning.text), indent, indent + 2)
}

/// In short, only what the user changed and what is left out.
fn assumptions(assumptions: &Assumptions, is_short: bool) -> Option<String> {
    let spelt = |settings: &[Setting]| settings.iter().map(|it| format!("{}={}", it.key, it.value)).collect::<Vec<_>>();
    let tactics = [("attacker", &assumptions.attacker_tactics), ("defender", &assumptions.defender_tactics)];
    let tactics = tactics.iter().filter(|(_, name)| !name.is_empty()).map(|(side, name)| format!("{side} {name}"));
    let facts = [
        ("Changed", spelt(&assumptions.changed).join(", "), false),
        ("Tactics", tactics.collect::<Vec<_>>().join(", "), true),
        ("Readings", spelt(&assumptions.readings).join(", "), true),
        ("Not simulated", assumptions.not_simulated.join("; "), false),
    ];
    let lines = facts.iter().filter(|(_, text, is_detail)| !(text.is_empty() || is_short && *is_detail));
    let lines: String = lines.map(|(heading, text, _)| paragraph(&format!("{heading}: {text}"), 2, 4)).collect();
    (!lines.is_empty()).then(|| paragraph(&format!("{} rests on", assumptions.scenario), 0, 2) + &lines)
}
