//! An experiment: its answer, and the natural picture of each of its tables.

use watchsim_lab::{Findings, Shape, Table, percent, points};

use super::chart::{Grid, Mark, Row, Rows, Square, Tone, Unit};
use super::figure::{DECIDED_AXIS, Figure, balance, capital, grouped};
use super::{Answer, Page, Section, best_plans, sweep, warbands};
use crate::columns::{Columns, DECIDED, DIFFERENCE, EDGE, FORCE_SHARE, GAIN, PAYOFF, VALUE};
use crate::line::{Line, Show, lines};

/// A table with more rows is drawn only in part, to keep the page small.
const MOST_ROWS: usize = 250;
const MOST_SQUARES: usize = 3000;
const CHANGE_AXIS: &str = "Change in the attacker's win rate, in percentage points";

pub(super) fn page(findings: &Findings) -> Page {
    let assumptions = findings.assumptions.first().expect("an experiment has a scenario");
    let mut remarks: Vec<String> = findings.conclusions.iter().map(|it| it.text.clone()).collect();
    let answer = |text| Answer { about: String::new(), text, tone: Tone::PLAIN };
    let answers = remarks.drain(..remarks.len().min(1)).map(answer).collect();
    let mut tables: Vec<&Table> = findings.tables.iter().collect();
    tables.sort_by_key(|table| table.shape != Shape::Value);
    let mut figures = Vec::new();
    for table in tables {
        let is_grid = matches!(table.shape, Shape::Sweep | Shape::Matchups | Shape::Solve);
        let shown: Vec<Line> = lines(table).take(if is_grid { MOST_SQUARES } else { MOST_ROWS }).collect();
        let drawn = pictures(table.shape, &shown, assumptions.band);
        if shown.len() < table.rows.len() && !drawn.is_empty() {
            remarks.push(format!("Only the first {} rows of {}.csv are drawn here.", shown.len(), table.stem));
        }
        figures.extend(drawn);
    }
    figures.extend(best_plans::figures(&findings.plans));
    figures.extend(findings.handout.as_ref().map(super::handout::figure));
    let kicker = findings.tables.iter().find_map(|table| question(table.shape)).unwrap_or_default().to_owned();
    let sections = vec![Section { remarks, figures, ..Section::default() }];
    let subtitle = warbands::named(&findings.tables, assumptions);
    Page { kicker, title: assumptions.scenario.clone(), subtitle, answers, sections, ..Page::default() }
}

fn question(shape: Shape) -> Option<&'static str> {
    Some(match shape {
        Shape::Explain => "Why does it come out as it does?",
        Shape::Compare => "Did my change help?",
        Shape::Sweep => "How does balance move with it?",
        Shape::Matchups => "Is it fair for every pair of forces?",
        Shape::Sensitivity => "Which rules matter?",
        Shape::Tune => "What is the smallest change that balances it?",
        Shape::Solve => "Is it fair when both sides pick their best plan?",
        Shape::Exploit => "How much could better tactics gain?",
        _ => return None,
    })
}

fn pictures(shape: Shape, lines: &[Line], band: [f64; 2]) -> Vec<Figure> {
    match shape {
        Shape::Compare => {
            let rows = lines.iter().map(|line| line.judged(&line.text("variant"))).collect();
            vec![forest(&lines[1..]), balance("Balance with each variant", band, rows).wide()]
        }
        Shape::Explain => vec![super::waterfall::figure(lines, band)],
        Shape::Sweep => sweep::figures(lines, band),
        Shape::Matchups => {
            let chart = grid(lines, ["Attacker", "Defender"], DECIDED, band, |line, axis| line.labels().remove(axis));
            vec![Figure::new(&format!("{DECIDED_AXIS}, in percent"), &chart).key_shades(band).wide()]
        }
        Shape::Forces => forces(lines),
        Shape::Sensitivity => vec![tornado(lines[0], &lines[1..])],
        Shape::Tune => vec![before_and_after(lines, band)],
        Shape::Conditions => grouped(lines, |line| line.text("condition")).iter().map(condition).collect(),
        Shape::TunePairings => {
            let picture = |(option, own): &(String, Vec<Line>)| {
                let sides = ["Attacker", "Defender"];
                let chart = grid(own, sides, DECIDED, band, |line, axis| line.text(&sides[axis].to_lowercase()));
                let figure = Figure::new(&format!("{}: each pairing", option_name(option)), &chart);
                figure.note(format!("{DECIDED_AXIS}, in percent.")).key_shades(band)
            };
            grouped(lines, |line| line.text("option")).iter().map(picture).collect()
        }
        Shape::Value => vec![value(lines[0], band)],
        Shape::Solve => {
            let titles = ["Attacker's plan", "Defender's plan"];
            let chart = grid(lines, titles, PAYOFF, band, |line, axis| line.labels().remove(axis));
            vec![Figure::new("Attacker's score with each pair of plans, in percent", &chart).key_shades(band).wide()]
        }
        Shape::Mix => grouped(lines, |line| line.text("side")).iter().map(mix).collect(),
        Shape::Exploit => vec![exploit(lines)],
        _ => Vec::new(),
    }
}

/// `name` says what a line is in the rows (axis 0) or the columns (axis 1).
pub(super) fn grid(
    lines: &[Line],
    titles: [&str; 2],
    columns: Columns,
    band: [f64; 2],
    name: impl Fn(Line, usize) -> String,
) -> Grid {
    let across: Vec<String> = grouped(lines, |line| name(line, 1)).into_iter().map(|(name, _)| name).collect();
    let row = |(down, own): (String, Vec<Line>)| {
        let own: Vec<(String, Line)> = own.into_iter().map(|line| (name(line, 1), line)).collect();
        let square = |column: &String| {
            let line = own.iter().find(|(name, _)| name == column).map(|&(_, line)| line);
            let heading = format!("{}: {down}\n{}: {column}", titles[0], titles[1]);
            let tip = line.map(|line| line.exact(&heading, &[&columns[..], &["games", "draws", "verdict"]].concat()));
            Square { share: line.and_then(|line| line.number(columns[0])), tip: tip.unwrap_or(heading) }
        };
        let squares = across.iter().map(square).collect();
        (down, squares)
    };
    let rows = grouped(lines, |line| name(line, 0)).into_iter().map(row).collect();
    Grid { titles: titles.map(str::to_owned), across, rows, band }
}

/// The colour of the side that a change helps.
fn helped(line: Line) -> Tone {
    if line.number(DIFFERENCE[0]) < Some(0.0) { Tone::DEFENDER } else { Tone::ATTACKER }
}

fn changes(title: &str, rows: Vec<Row>) -> Figure {
    let figure = Figure::new(title, &Rows::fitted(CHANGE_AXIS, Unit::Points, rows)).wide();
    let figure = figure.key(Tone::DEFENDER, "helps the defender").key(Tone::ATTACKER, "helps the attacker");
    figure.key("neither hollow", "could be chance, given how many were tried").key_interval()
}

fn change(line: Line, label: &str, mark: Option<Mark>) -> Row {
    let unclear = |mark: Mark| Mark { tone: Tone::NEITHER, ..mark.hollow(true) };
    let mark = mark.map(|mark| if line.is("adjusted_significant") { mark } else { unclear(mark) });
    let row = line.charted(label, mark, DIFFERENCE, points);
    Row { tip: line.exact(&row.tip, &["estimate", "adjusted_p_holm"]), ..row }
}

fn forest(variants: &[Line]) -> Figure {
    let row = |&line: &Line| change(line, &line.text("variant"), line.dot(helped(line), DIFFERENCE));
    changes("Each variant against the baseline", variants.iter().map(row).collect())
        .note("The variants play the same games, on the same dice.")
}

fn tornado(baseline: Line, steps: &[Line]) -> Figure {
    let row = |&line: &Line| {
        let row = change(line, &line.text("key"), line.bar(helped(line), DIFFERENCE));
        Row { detail: format!("from {} to {}", line.text("from"), line.text("to")), ..row }
    };
    let rate = baseline.show(Show::Percent("estimate"));
    changes("A step each way on each rule, largest effect first", steps.iter().map(row).collect())
        .note(format!("With no change the attacker wins {rate} of decided games."))
}

fn forces(lines: &[Line]) -> Vec<Figure> {
    let share = |line: &Line| {
        let mut row = line.charted(&line.text("force"), None, FORCE_SHARE, percent);
        let role = |(tone, column)| Some(Mark::dot(tone, line.number(column)?, None).hollow(true));
        let roles = [(Tone::ATTACKER, "adjusted_attacking_share"), (Tone::DEFENDER, "adjusted_defending_share")];
        row.marks.extend(roles.into_iter().filter_map(role).chain(line.dot(Tone::PLAIN, FORCE_SHARE)));
        Row {
            tip: line
                .exact(&row.tip, &["adjusted_attacking_share", "adjusted_defending_share", "adjusted_control_share"]),
            ..row
        }
    };
    let chart = Rows::shares("Share of decided games won", None, lines.iter().map(share).collect());
    let shares = Figure::new("Each force against the others", &Rows { reference: Some(0.5), ..chart });
    let shares = shares.key(Tone::PLAIN, "both roles").key("attacker hollow", "attacking");
    let edge = |line: &Line| {
        let mark = line.bar(Tone::PLAIN, EDGE).map(|mark| mark.hollow(!line.is("outlier")));
        line.charted(&line.text("force"), mark, EDGE, points)
    };
    let edges = lines.iter().any(|line| line.number(EDGE[0]).is_some()).then(|| {
        let chart = Rows::fitted("Gain, in percentage points", Unit::Points, lines.iter().map(edge).collect());
        let figure = Figure::new("Who gains and who loses by the scenario", &chart);
        let figure = figure.note("Each force's share here, less its share in a plain fight.");
        figure.key("plain hollow", "small, or could be chance").key_interval()
    });
    [shares.key("defender hollow", "defending")].into_iter().chain(edges).collect()
}

fn option_name(option: &str) -> String {
    if option == "baseline" { "Before".to_owned() } else { format!("Option {option}") }
}

fn before_and_after(options: &[Line], band: [f64; 2]) -> Figure {
    let row = |(place, line): (usize, &Line)| {
        let tone = if line.is("accepted") { Tone::BALANCED } else { Tone::PLAIN };
        let is_after = place > 0 && line.is("chosen");
        let mut marks = Vec::from_iter(options[0].number(DECIDED[0]).map(|it| Mark::dot(Tone::NEITHER, it, None)));
        marks.iter_mut().for_each(|before| before.hollow = true);
        marks.extend(line.dot(tone, DECIDED));
        let name = option_name(&line.text("option"));
        let label = if is_after { format!("After ({})", name.to_lowercase()) } else { name };
        let row = line.charted(&label, None, DECIDED, percent);
        let tip = line.exact(&row.tip, &["draw_share", "replanned_share"]);
        Row { detail: line.text("changes").replace(',', ", "), marks, tip, ..row }
    };
    let chart = Rows::shares(DECIDED_AXIS, Some(band), options.iter().enumerate().map(row).collect());
    let figure = Figure::new("Before and after", &Rows { reference: options[0].number("target"), ..chart });
    let figure = figure.key("neither hollow", "before").key(Tone::BALANCED, "meets the aim");
    figure.key(Tone::PLAIN, "misses it").key("reference", "target").key_band(band).key_interval().wide()
}

fn condition((text, options): &(String, Vec<Line>)) -> Figure {
    let row = |line: &Line| {
        let (tone, detail) = if line.is("met") { (Tone::BALANCED, "met") } else { (Tone::PLAIN, "not met") };
        let row =
            line.charted(&option_name(&line.text("option")), line.dot(tone, VALUE), VALUE, |it| format!("{it:.3}"));
        Row { detail: detail.to_owned(), ..row }
    };
    let chart = Rows::fitted("The figure that the condition tests", Unit::Number, options.iter().map(row).collect());
    Figure::new(&format!("Condition: {text}"), &chart).key_interval()
}

fn value(line: Line, band: [f64; 2]) -> Figure {
    let row = line.charted("Best play", line.dot(Tone::named(&line.text("verdict")), VALUE), VALUE, percent);
    let reply = |(label, column): (&str, &'static str)| {
        let mark = Mark::dot(Tone::PLAIN, line.number(column)?, None).hollow(true);
        Some(line.charted(label, Some(mark), [column, "", ""], percent))
    };
    let replies =
        [("Defender's best reply", "floor"), ("Attacker's best reply", "ceiling")].into_iter().filter_map(reply);
    let chart = Rows::shares("Attacker's score", Some(band), [row].into_iter().chain(replies).collect());
    Figure::new(line.table.title, &chart).key_band(band).key_interval().wide()
}

fn mix((side, plans): &(String, Vec<Line>)) -> Figure {
    let row = |line: &Line| {
        let (plan, weight) = (line.text("plan"), line.number("weight").unwrap_or(0.0));
        Row {
            detail: format!("scores {}", line.show(Show::Percent("against_mix"))),
            marks: vec![Mark::bar(Tone::named(side), weight, None)],
            value: percent(weight),
            remark: if line.is("dominant") { "always best" } else { "" }.to_owned(),
            tip: line.exact(&plan, &["weight", "against_mix", "worst_case"]),
            label: plan,
        }
    };
    let chart = Rows::shares("How often to choose the plan", None, plans.iter().map(row).collect());
    Figure::new(&format!("The {side}'s best mix"), &chart).note("Scores are against the other side's best mix.")
}

fn exploit(sides: &[Line]) -> Figure {
    let row = |line: &Line| {
        let mark =
            line.bar(Tone::named(&line.text("side")), GAIN).map(|mark| mark.hollow(!line.is("adjusted_significant")));
        let row = line.charted(&capital(&line.text("side")), mark, GAIN, points);
        let [before, after] =
            ["adjusted_score_before", "adjusted_score_after"].map(|column| line.show(Show::Percent(column)));
        Row { detail: format!("from {before} to {after}"), tip: line.exact(&row.tip, &["changes"]), ..row }
    };
    let chart = Rows::fitted("Gain in score, in percentage points", Unit::Points, sides.iter().map(row).collect());
    Figure::new(sides[0].table.title, &chart).key("neither hollow", "could be chance").key_interval().wide()
}
