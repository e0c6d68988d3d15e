//! An experiment: its tables, and then what they come to.

use watchsim_lab::{Findings, Shape, Table, counted};

use super::layout::{Alignment, aligned, paragraph};
use crate::columns;
use crate::line::{Line, Show, lines};

/// A longer table is better read from its file.
const MOST_ROWS: usize = 80;

const GAMES: (&str, Show) = ("games", Show::Count("games"));
const DRAWS: (&str, Show) = ("draws", Show::Count("draws"));
const DECIDED_SHARE: (&str, Show) = ("attacker's decided share", Show::Share(columns::DECIDED));
const VERDICT: (&str, Show) = ("verdict", Show::Words("verdict"));
const DIFFERENCE: (&str, Show) = ("win rate, points", Show::Points(columns::DIFFERENCE));
const CLEAR: (&str, Show) = ("clear", Show::Mark("adjusted_significant"));

pub(super) fn section(findings: &Findings) -> String {
    let mut out: String = findings.warnings.iter().map(|it| super::warning(it, 0) + "\n").collect();
    for table in &findings.tables {
        if let Some(body) = body(table) {
            let scenario = lines(table).next().map(|line| line.text("scenario")).unwrap_or_default();
            out += &format!("{}\n{body}\n", paragraph(&format!("{scenario}: {}", table.title), 0, 2));
        }
    }
    out + &findings.conclusions.iter().map(|conclusion| paragraph(&conclusion.text, 0, 2)).collect::<String>()
}

fn body(table: &Table) -> Option<String> {
    let all: Vec<Line> = lines(table).collect();
    let roles_vary = all.windows(2).any(|pair| pair[0].labels() == pair[1].labels());
    let roles = [("attacker", Show::Text("attacker")), ("defender", Show::Text("defender"))];
    let columns: Vec<(&str, Show)> = match table.shape {
        Shape::Explain => vec![("points for the attacker", Show::Points(columns::EFFECT))],
        Shape::Compare => vec![GAMES, DECIDED_SHARE, DIFFERENCE, CLEAR, VERDICT],
        Shape::Sweep => {
            roles.into_iter().filter(|_| roles_vary).chain([GAMES, DRAWS, DECIDED_SHARE, VERDICT]).collect()
        }
        Shape::Matchups => return Some(grid(&all, "estimate")),
        Shape::Forces => vec![
            ("attacking", Show::Percent("adjusted_attacking_share")),
            ("defending", Show::Percent("adjusted_defending_share")),
            ("both roles", Show::Share(columns::FORCE_SHARE)),
            ("control", Show::Percent("adjusted_control_share")),
            ("gain here, points", Show::Points(columns::EDGE)),
        ],
        Shape::Sensitivity => vec![GAMES, DIFFERENCE, CLEAR],
        Shape::Tune => vec![
            DECIDED_SHARE,
            ("with new plans", Show::Percent("replanned_share")),
            ("draws", Show::Percent("draw_share")),
            ("meets the aim", Show::Mark("accepted")),
            ("changes", Show::Text("changes")),
        ],
        Shape::Conditions => vec![("value", Show::Decimal("value")), ("met", Show::Mark("met"))],
        Shape::Solve => return Some(grid(&all, "adjusted_payoff")),
        Shape::Mix => vec![
            ("weight", Show::Percent("weight")),
            ("score against the mix", Show::Percent("against_mix")),
            ("at worst", Show::Percent("worst_case")),
            ("dominant", Show::Mark("dominant")),
        ],
        Shape::Exploit => vec![
            GAMES,
            ("score before", Show::Percent("adjusted_score_before")),
            ("after", Show::Percent("adjusted_score_after")),
            ("gain, points", Show::Points(columns::GAIN)),
            CLEAR,
        ],
        _ => return None,
    };
    let shown = listing(&all[..all.len().min(MOST_ROWS)], &columns);
    Some(match all.len().saturating_sub(MOST_ROWS) {
        0 => shown,
        more => format!("{shown}  and {} in {}.csv\n", counted(more, "more row"), table.stem),
    })
}

/// A share for each pair of labels, in whole percent. Columns are numbered where their names would not fit.
fn grid(lines: &[Line], share: &str) -> String {
    const ROOM: usize = 84;
    let [down, across] = [0, 1].map(|axis| {
        let mut names: Vec<String> = Vec::new();
        for name in lines.iter().map(|line| line.labels().swap_remove(axis)) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    });
    let numbered = down == across && across.iter().map(|name| name.len() + 2).sum::<usize>() > ROOM;
    let heading = |(name, number): (&String, usize)| if numbered { number.to_string() } else { name.clone() };
    let header = ["attacker \\ defender".to_owned()].into_iter().chain(across.iter().zip(1..).map(heading));
    let rows = down.iter().zip(1..).zip(lines.chunks(across.len())).map(|((name, number), cells)| {
        let cell = |line: &Line| line.number(share).map_or("-".to_owned(), |share| format!("{:.0}%", share * 100.0));
        let name = if numbered { format!("{number:>2} {name}") } else { name.clone() };
        [name].into_iter().chain(cells.iter().map(cell)).collect()
    });
    let alignments: Vec<_> = [Alignment::Left].into_iter().chain(across.iter().map(|_| Alignment::Right)).collect();
    aligned([header.collect()].into_iter().chain(rows), &alignments)
}

/// The lines' labels and then the chosen columns, under their headings. A column with nothing in it is left out.
fn listing(lines: &[Line], columns: &[(&str, Show)]) -> String {
    let Some(first) = lines.first() else { return String::new() };
    let filled = |(_, show): &&(&str, Show)| lines.iter().any(|line| !line.show(*show).is_empty());
    let columns: Vec<_> = columns.iter().filter(filled).collect();
    let labels = &first.table.labels;
    let headings = labels.iter().cloned().chain(columns.iter().map(|(heading, _)| (*heading).to_owned()));
    let row = |line: &Line| line.labels().into_iter().chain(columns.iter().map(|(_, it)| line.show(*it))).collect();
    let alignment = |(_, show): &&(&str, Show)| match show {
        Show::Text(_) | Show::Words(_) | Show::Mark(_) => Alignment::Left,
        _ => Alignment::Right,
    };
    let alignments: Vec<_> = labels.iter().map(|_| Alignment::Left).chain(columns.iter().map(alignment)).collect();
    aligned([headings.collect()].into_iter().chain(lines.iter().map(row)), &alignments)
}
