//! A batch: one section for each scenario and pairing.

use watchsim_lab::{Findings, Shape, Subject, percent};

use super::layout::{Alignment, aligned, paragraph};
use crate::columns;
use crate::line::{Line, Show, lines};

/// With more turns than this to show, each bar takes two or more.
const MOST_BARS: usize = 12;
const LONGEST_BAR: f64 = 40.0;
/// The earliest and the latest turns, up to this share of the games each, join the bar next to them.
const THIN_END: f64 = 0.005;
/// In a short report.
const MOST_ENDINGS: usize = 5;

pub(super) fn section(findings: &Findings, summary: Line, verbose: bool) -> String {
    let subject = summary.subject();
    let Subject { scenario, attacker, defender } = &subject;
    let games = summary.games();
    let mut out = paragraph(&format!("{scenario}: {attacker} attacks {defender}, {games}"), 0, 2) + "\n";
    out.extend(findings.warnings.iter().filter(|it| it.subject == subject).map(|it| super::warning(it, 2)));
    let conclusions = findings.conclusions.iter().filter(|it| it.subject.as_ref() == Some(&subject));
    for conclusion in conclusions.filter(|it| verbose || !it.is_detail) {
        out += &paragraph(&conclusion.text, 2, 2);
    }
    out += &format!(
        "  The attacker wins {} of all games. A game lasts {} turns on average.\n",
        summary.show(Show::Share(columns::WIN_RATE)),
        summary.show(Show::Decimal("mean_turns")),
    );
    let mut digests = String::new();
    for table in &findings.tables {
        let own: Vec<Line> = lines(table).filter(|&line| line.subject() == subject).collect();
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
            Shape::Endings => out += &endings(own.clone(), if verbose { own.len() } else { MOST_ENDINGS }),
            Shape::Questions => out.extend(["\n".to_owned()].into_iter().chain(own.iter().map(answer))),
            _ if !verbose => {}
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

/// The commonest first.
fn endings(mut lines: Vec<Line>, most: usize) -> String {
    let share = |line: &Line| line.number("share").unwrap_or(0.0);
    lines.sort_by(|one, other| share(other).total_cmp(&share(one)));
    let (shown, rest) = lines.split_at(if lines.len() > most { most - 1 } else { lines.len() });
    let row = |line: &Line| {
        let share = line.show(Show::Share(columns::SHARE));
        vec![line.text("wording"), share, format!("game {}", line.text("example_game"))]
    };
    let rest = (!rest.is_empty())
        .then(|| vec![format!("{} rarer endings", rest.len()), percent(rest.iter().map(share).sum()), String::new()]);
    "\n".to_owned() + &aligned(shown.iter().map(row).chain(rest), &[Alignment::Left, Alignment::Right, Alignment::Left])
}

fn answer(line: &Line) -> String {
    let [share, otherwise] = ["share", "otherwise_win_rate"].map(|column| line.show(Show::Percent(column)));
    let wins = line.show(Show::Share(columns::RATE_BY_TURN));
    let found = match line.number("example_game") {
        None => "in no game".to_owned(),
        Some(_) if otherwise.is_empty() => "in every game".to_owned(),
        Some(example) => format!(
            "in {share} of games, such as game {example}. The attacker wins {wins} of those, and {otherwise} of \
             the rest"
        ),
    };
    paragraph(&format!("{}: {found}.", line.text("question")), 2, 4)
}

fn histogram(title: &str, lines: &[Line]) -> String {
    let share = |line: &Line| line.number("share").unwrap_or(0.0);
    let (turns, never) = lines.split_at(lines.iter().take_while(|line| line.number("turn").is_some()).count());
    let Some(first) = turns.iter().position(|line| share(line) > 0.0) else { return format!("\n  {title}: never\n") };
    let turns = &turns[first..];
    let thin = |ends: &mut dyn Iterator<Item = &Line>| {
        let sums = ends.scan(0.0, |sum, line| {
            *sum += share(line);
            Some(*sum)
        });
        sums.take_while(|&sum| sum < THIN_END).count()
    };
    let (start, end) = (thin(&mut turns.iter()), turns.len() - thin(&mut turns.iter().rev()));
    let width = end.saturating_sub(start).div_ceil(MOST_BARS).max(1);
    let cuts = (start + width..end).step_by(width);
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
