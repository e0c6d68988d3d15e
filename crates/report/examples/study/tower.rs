//! The study's tables for the Old World's Tower.

use std::path::Path;

use crate::{Row, difference, largest_change_first, line, number, percent, read};

/// Each knob under `tower`, and the clause of `clauses.csv` that counts its uses.
const CLAUSES: [(&str, &str); 12] = [
    ("capacity", "occupied"),
    ("skirmish", "fought_as_skirmishers"),
    ("fighters", "fighters_limited"),
    ("eyrie", "charge_barred"),
    ("destroyed_on_break", "destroyed_on_breaking"),
    ("cover", "shot_in_cover"),
    ("sees_over", "saw_over_units"),
    ("seen_over", "seen_over_units"),
    ("incoming", "incoming"),
    ("huddled_together", "huddled_together"),
    ("flees_in_place", "fled_in_place"),
    ("holds_ground", "held_ground"),
];

/// The shares of the attacker's wins, the defender's and draws.
fn results(row: &Row) -> [String; 3] {
    ["attacker_wins", "defender_wins", "draws"].map(|column| percent(number(row, column) / number(row, "games")))
}

/// In points, with its interval. The baseline has none.
fn change(row: &Row) -> String {
    let [change, low, high] = difference(row).map(|share| (1000.0 * share).round() / 10.0 + 0.0);
    let bold = if row["adjusted_significant"] == "true" { "**" } else { "" };
    if row["variant"] == "baseline" {
        String::new()
    } else {
        format!("{bold}{change:+.1}{bold} ({low:+.1} to {high:+.1})")
    }
}

pub fn games(folder: &Path) -> String {
    let by_side = |file: &str, side_column: &str, column: &str| {
        let rows = read(folder, "tower", file);
        let of = |side| rows.iter().find(|row| row[side_column] == side).map_or(0.0, |row| number(row, column));
        ["attacker", "defender"].map(|side| percent(of(side))).join(", ")
    };
    let changes = read(folder, "tower", "tower_changes").into_iter().filter(|row| row["change"] == "changed_hands");
    let changes = changes.map(|row| format!("{:.2} `{}`", number(&row, "mean"), row["cause"])).collect::<Vec<_>>();
    let rows = [
        (
            "The attacker wins, the defender wins, neither does",
            results(&read(folder, "tower", "summary")[0]).join(", "),
        ),
        (
            "The attacker wins with the first turn, and without",
            by_side("first_turns", "first_turn", "attacker_win_rate"),
        ),
        ("The attacker holds the Tower at the end, the defender does", by_side("tower_holders", "holder", "share")),
        ("It changes hands, in times a game by cause", changes.join(", ")),
    ];
    rows.into_iter().map(|(what, figures)| line([what.to_owned(), figures])).collect()
}

pub fn worth(folder: &Path) -> String {
    let rows = ["tower-empire", "tower-dwarfs"].map(|command| read(folder, command, "compare"));
    let cells = |row: &Row| {
        let names = ["attacker", "variant"].map(|column| format!("`{}`", row[column]));
        line(names.into_iter().chain(results(row)).chain([change(row)]))
    };
    rows.iter().flatten().map(cells).collect()
}

/// The largest change first.
pub fn clauses(folder: &Path) -> String {
    let (counts, mut rows) = (read(folder, "tower", "clauses"), read(folder, "tower-clauses", "compare").split_off(1));
    largest_change_first(&mut rows);
    let cells = |row: &Row| {
        let clause = CLAUSES.iter().find(|(knob, _)| row["variant"].starts_with(&format!("tower.{knob}=")));
        let count = clause.and_then(|(_, clause)| counts.iter().find(|count| count["clause"] == *clause));
        let times = count.map_or(String::new(), |count| format!("{:.2}", number(count, "mean")));
        line([format!("`{}`", row["variant"]), change(row), times])
    };
    rows.iter().map(cells).collect()
}
