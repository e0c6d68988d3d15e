//! Prints the balance study, from the tables in the folder that `reports/regenerate` fills.
//!
//!     cargo run -p watchsim-report --example study -- FOLDER > docs/balance.md

mod tower;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

type Row = HashMap<String, String>;

const TEXT: &str = include_str!("study.md");
const SCENARIOS: [(&str, &str); 2] = [("watchtower", "The Watchtower"), ("river-watch", "River Watch")];
/// How many changes each table of them lists.
const LARGEST: usize = 7;
/// The endings that any scenario has.
const USUAL: [&str; 4] = ["rout", "voluntary_rout", "wiped_out", "turn_limit"];

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap_or(0.0)
}

fn percent(share: f64) -> String {
    if share > 0.0 && share < 0.005 { "under 1%".to_owned() } else { format!("{:.0}%", 100.0 * share) }
}

/// A variant's change, and the ends of its interval.
fn difference(row: &Row) -> [f64; 3] {
    ["", "_low", "_high"].map(|end| number(row, &format!("adjusted_difference{end}")))
}

fn largest_change_first(rows: &mut [Row]) {
    rows.sort_by(|a, b| number(b, "adjusted_difference").abs().total_cmp(&number(a, "adjusted_difference").abs()));
}

fn line(cells: impl IntoIterator<Item = String>) -> String {
    format!("| {} |\n", cells.into_iter().collect::<Vec<_>>().join(" | "))
}

fn read(folder: &Path, command: &str, file: &str) -> Vec<Row> {
    let path = folder.join(command).join(format!("{file}.csv"));
    let reader = csv::Reader::from_path(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    reader.into_deserialize().map(|row| row.expect("watchsim wrote it")).collect()
}

/// Each scenario with its own pair, and with the same warband on both sides.
fn every_scenario(folder: &Path) -> String {
    let endings = read(folder, "all", "endings");
    let mirrors = ["all-reikland", "all-middenheim"].map(|command| read(folder, command, "summary"));
    let cells = |(place, row): (usize, Row)| {
        let own = endings.iter().filter(|it| it["scenario"] == row["scenario"] && !USUAL.contains(&&*it["ending"]));
        let own = own.map(|it| number(it, "share")).reduce(|a, b| a + b).map_or(String::new(), percent);
        let pair = format!("`{}` attacks `{}`", row["attacker"], row["defender"]);
        let shares = [&row, &mirrors[0][place], &mirrors[1][place]].map(|it| percent(number(it, "estimate")));
        line([format!("`{}`", row["scenario"]), pair, own].into_iter().chain(shares))
    };
    read(folder, "all", "summary").into_iter().enumerate().map(cells).collect()
}

fn rebalancings(folder: &Path) -> String {
    let rows = ["rebalanced-find", "rebalanced-breakthrough"].map(|command| read(folder, command, "compare"));
    let cells = |row: &Row| {
        let [change, low, high] = difference(row).map(|share| (100.0 * share).round() + 0.0);
        let (name, change) = match &*row["variant"] {
            "baseline" => (&*row["scenario"], String::new()),
            overlay => (overlay, format!("{change:+.0} ({low:+.0} to {high:+.0})")),
        };
        line([format!("`{name}`"), percent(number(row, "estimate")), change])
    };
    rows.iter().flatten().map(cells).collect()
}

/// The reports on one scenario.
struct Reports {
    folder: PathBuf,
    name: &'static str,
    title: &'static str,
}

impl Reports {
    /// `command` names a folder, with the scenario's name after it unless it is `run`.
    fn rows(&self, command: &str, file: &str) -> Vec<Row> {
        let folder = if command == "run" { command.to_owned() } else { format!("{command}-{}", self.name) };
        read(&self.folder, &folder, file).into_iter().filter(|row| row["scenario"] == self.name).collect()
    }

    fn headline(&self) -> Vec<(&'static str, String)> {
        let (run, value) = (&self.rows("run", "summary")[0], &self.rows("solve", "value")[0]);
        let (pairings, endings) = (self.rows("matchups", "matchups"), self.rows("run", "endings"));
        let mean = |column| pairings.iter().map(|row| number(row, column)).sum::<f64>() / pairings.len() as f64;
        let count = |verdict: &str| pairings.iter().filter(|row| row["verdict"] == verdict).count();
        let escapes = endings.iter().filter(|row| row["ending"] == "escape").map(|row| number(row, "share"));
        let [value, floor, ceiling] = ["value", "floor", "ceiling"].map(|column| percent(number(value, column)));
        vec![
            ("Default pair", format!("`{}` attacks `{}`", run["attacker"], run["defender"])),
            ("With `standard` players", percent(number(run, "estimate"))),
            ("With both sides' best plans", value),
            ("If either then finds its best reply", format!("{floor} to {ceiling}")),
            ("Games that end by escape", escapes.reduce(|a, b| a + b).map_or(String::new(), percent)),
            ("Over all pairings of the bundled warbands", percent(mean("estimate"))),
            ("The same pairings in a plain skirmish", percent(mean("estimate") - mean("adjusted_bias"))),
            (
                "Pairings that clearly favour the defender, and the attacker",
                format!("{} and {} of {}", count("favours_defender"), count("favours_attacker"), pairings.len()),
            ),
        ]
    }

    fn parts(&self) -> String {
        let part = |row: Row| format!("`{}` {:+.0}", row["part"], 100.0 * number(&row, "effect"));
        line([
            self.title.to_owned(),
            self.rows("explain", "explain").into_iter().map(part).collect::<Vec<_>>().join(", "),
        ])
    }

    fn plans(&self) -> String {
        let used = self.rows("solve", "mix").into_iter().filter(|row| number(row, "weight") > 0.0);
        let cells = |row: Row| {
            [self.title.to_owned(), row["side"].clone(), percent(number(&row, "weight")), row["description"].clone()]
        };
        used.map(|row| line(cells(row))).collect()
    }

    /// The changes that move the attacker's share most, each knob once.
    fn largest(&self, command: &str, file: &str, change: fn(&Row) -> String) -> Vec<String> {
        let (mut rows, mut knobs) = (self.rows(command, file), HashSet::new());
        largest_change_first(&mut rows);
        let rows = rows.iter().filter(|row| knobs.insert(change(row).split('=').next().map(str::to_owned)));
        let cells = |row: &Row| format!("`{}` | {:+.0}", change(row), 100.0 * number(row, "adjusted_difference"));
        rows.take(LARGEST).map(cells).collect()
    }

    fn advice(&self) -> String {
        let chosen = self.rows("tune", "tune").into_iter().filter(|row| row["chosen"] == "true");
        let cells = |row: Row| {
            let [share, replanned] = ["estimate", "replanned_share"].map(|column| percent(number(&row, column)));
            [self.title.to_owned(), format!("`{}`", row["changes"].replace(',', "` and `")), share, replanned]
        };
        chosen.map(|row| line(cells(row))).collect()
    }
}

fn main() {
    let folder = PathBuf::from(std::env::args().nth(1).expect("the folder of the reports is the one argument"));
    let both = SCENARIOS.map(|(name, title)| Reports { folder: folder.clone(), name, title });
    let [left, right] = both.each_ref().map(Reports::headline);
    let headline = left.into_iter().zip(right).map(|((label, one), (_, other))| line([label.to_owned(), one, other]));
    let side_by_side = |command: &str, file: &str, change: fn(&Row) -> String| {
        let [left, right] = both.each_ref().map(|reports| reports.largest(command, file, change));
        left.into_iter().zip(right).map(|(one, other)| line([one, other])).collect::<String>()
    };
    let tables = [
        ("HEADLINE", headline.collect()),
        ("PARTS", both.iter().map(Reports::parts).collect()),
        ("PLANS", both.iter().map(Reports::plans).collect()),
        ("RULES", side_by_side("sensitivity", "sensitivity", |row| format!("{}={}", row["key"], row["to"]))),
        ("READINGS", side_by_side("readings", "compare", |row| row["variant"].clone())),
        ("SCENARIOS", every_scenario(&folder)),
        ("REBALANCINGS", rebalancings(&folder)),
        ("ADVICE", both.iter().map(Reports::advice).collect()),
        ("TOWER_GAMES", tower::games(&folder)),
        ("TOWER_WORTH", tower::worth(&folder)),
        ("TOWER_CLAUSES", tower::clauses(&folder)),
    ];
    print!("{}", tables.iter().fold(TEXT.to_owned(), |text, (name, rows)| text.replace(&format!("{name}\n"), rows)));
}
