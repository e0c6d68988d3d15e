//! A batch: one section for each scenario and pairing.

use watchsim_lab::{Findings, Shape, Subject, percent};

use super::cells::{Line, Show, WIN_RATE, lines, listing};
use super::layout::{Alignment, aligned, paragraph};

/// Later turns share one bar.
const MOST_BARS: usize = 9;
const LONGEST_BAR: f64 = 40.0;
/// A histogram's first and last bars are those with at least this share of the games; rarer turns join them.
const THINNEST_END: f64 = 0.005;

pub(super) fn section(findings: &Findings, summary: Line) -> String {
    let about = |line: Line| {
        let [scenario, attacker, defender] = ["scenario", "attacker", "defender"].map(|column| line.text(column));
        Subject { scenario, attacker, defender }
    };
    let subject = about(summary);
    let Subject { scenario, attacker, defender } = &subject;
    let games = summary.show(Show::Count("games"));
    let mut out = paragraph(&format!("{scenario}: {attacker} attacks {defender}, {games} games"), 0, 2) + "\n";
    for conclusion in findings.conclusions.iter().filter(|it| it.subject.as_ref() == Some(&subject)) {
        out += &paragraph(&conclusion.text, 2, 2);
    }
    out += &format!(
        "\n  The attacker wins {} of all games. A game lasts {} turns on average.\n",
        summary.show(WIN_RATE),
        summary.show(Show::Decimal("mean_turns")),
    );
    let mut digests = String::new();
    for table in &findings.tables {
        let own: Vec<Line> = lines(table).filter(|&line| about(line) == subject).collect();
        let digest = |what: &str, show| {
            let item = |line: &Line| format!("{} {}", line.labels().join(" ").replace('_', " "), line.show(show));
            let occurred =
                own.iter().filter(|line| table.shape != Shape::Categories || line.number("games") != Some(0.0));
            let items: Vec<String> = occurred.map(|line| item(line).trim().to_owned()).collect();
            paragraph(
                &format!(
                    "{}{what}: {}",
                    table.title,
                    if items.is_empty() { "none".to_owned() } else { items.join(", ") }
                ),
                2,
                4,
            )
        };
        match table.shape {
            _ if own.is_empty() => {}
            Shape::Endings => {
                let share = Show::Share(["share", "ci_low", "ci_high"]);
                let columns =
                    [("games", Show::Count("games")), ("share", share), ("example", Show::Text("example_game"))];
                out += &format!("\n{}", listing(&own, &columns));
            }
            Shape::Turns => out += &histogram(table.title, &own),
            Shape::TurnsBySide => {
                for side in own.chunk_by(|a, b| a.text("side") == b.text("side")) {
                    out += &histogram(&format!("{}: {}", table.title, side[0].text("side")), side);
                }
            }
            Shape::Categories => digests += &digest("", Show::Percent("share")),
            Shape::Amounts => digests += &digest(" (mean)", Show::Decimal("mean")),
            _ => {}
        }
    }
    if digests.is_empty() { out } else { format!("{out}\n{digests}") }
}

fn histogram(title: &str, lines: &[Line]) -> String {
    let share = |line: &Line| line.number("share").unwrap_or(0.0);
    let (turns, never) = lines.split_at(lines.iter().take_while(|line| line.number("turn").is_some()).count());
    let Some(first) = turns.iter().position(|line| share(line) > 0.0) else { return format!("\n  {title}: never\n") };
    let turns = &turns[first..];
    let last_thick = turns.iter().rposition(|line| share(line) >= THINNEST_END).unwrap_or(0);
    let first_thick = turns.iter().position(|line| share(line) >= THINNEST_END).unwrap_or(0);
    let cuts = (first_thick + 1..=(last_thick + 1).min(turns.len() - 1)).take(MOST_BARS - 1);
    let edges: Vec<usize> = [0].into_iter().chain(cuts).chain([turns.len()]).collect();
    let groups = edges.windows(2).map(|edge| &turns[edge[0]..edge[1]]).chain(never.chunks(1));
    let bars = groups.map(|group| {
        let label = match group {
            [first, .., last] => format!("{}-{}", first.text("turn"), last.text("turn")),
            _ => group[0].text("turn"),
        };
        let total = group.iter().map(share).sum::<f64>().min(1.0);
        vec![format!("{label:>7}"), percent(total), "#".repeat((total * LONGEST_BAR).round() as usize)]
    });
    format!("\n  {title}\n{}", aligned(bars, &[Alignment::Right, Alignment::Right]))
}
