//! A batch: one section for each scenario and pairing.

use watchsim_lab::{Findings, Shape, Subject, Table, counted, percent};

use super::chart::{Axis, Mark, Plot, Point, Row, Rows, Tone, Unit};
use super::figure::{Figure, capital, grouped};
use super::viewer::Allowance;
use super::{Answer, Page, Section, maps};
use crate::columns::{Columns, KILLS, MEAN, RATE_BY_TURN, SHARE, SURVIVAL, WIN_RATE};
use crate::line::{Line, Show, lines};

/// A turn with fewer games has an interval so long that it hides the rest.
const FEWEST_GAMES: f64 = 10.0;
/// The order of a section's figures.
const ORDER: [&[Shape]; 5] = [
    &[Shape::Endings, Shape::Questions],
    &[Shape::Turns],
    &[Shape::TurnsBySide, Shape::Lengths],
    &[Shape::Categories, Shape::Amounts],
    &[Shape::Warriors],
];

pub(super) fn page(findings: &Findings, summary: &Table) -> Page {
    let title =
        findings.assumptions.iter().map(|assumptions| assumptions.scenario.as_str()).collect::<Vec<_>>().join(", ");
    let mut page = Page { kicker: "Who wins, how and when?".to_owned(), title, ..Page::default() };
    let allowance = Allowance::shared_by(summary.rows.len());
    for line in lines(summary) {
        let subject = line.subject();
        let Subject { scenario, attacker, defender } = &subject;
        let about = findings.conclusions.iter().filter(|it| it.subject.as_ref() == Some(&subject));
        let mut remarks = about.map(|conclusion| conclusion.text.clone());
        page.answers.push(Answer {
            about: format!("{scenario}: {attacker} attacks {defender}"),
            text: remarks.next().unwrap_or_default(),
            tone: Tone::named(&line.text("verdict")),
        });
        let mut figures = evidence(findings, line);
        if let Some(samples) = findings.samples.iter().find(|samples| samples.subject == subject) {
            figures.extend(samples.heat.as_ref().and_then(maps::figure));
            figures.extend(allowance.figure(&samples.traces));
        }
        page.sections.push(Section {
            heading: scenario.clone(),
            detail: format!("{attacker} attacks {defender}, {}", line.games()),
            remarks: remarks.collect(),
            figures,
        });
    }
    page
}

fn evidence(findings: &Findings, summary: Line) -> Vec<Figure> {
    let subject = summary.subject();
    let band = findings
        .assumptions
        .iter()
        .find(|it| it.scenario == subject.scenario)
        .expect("every scenario has its assumptions")
        .band;
    let mut figures = vec![who_wins(summary, band)];
    for shapes in ORDER {
        for table in findings.tables.iter().filter(|table| shapes.contains(&table.shape)) {
            let own: Vec<Line> = lines(table).filter(|&line| line.subject() == subject).collect();
            let is_always_the_same = own.iter().any(|line| line.number("share") == Some(1.0));
            match table.shape {
                _ if own.is_empty() => {}
                Shape::Lengths if is_always_the_same => {}
                Shape::Turns if is_always_the_same => figures.push(turns(table.title, &own, "Turn")),
                Shape::Endings => figures.push(endings(&own)),
                Shape::Questions => figures.push(questions(&own)),
                Shape::Turns => figures.extend([turns(table.title, &own, "Turn"), rate_by_turn(table.title, &own)]),
                Shape::TurnsBySide => figures.push(turns_by_side(table.title, &own)),
                Shape::Lengths => {
                    let mean = summary.show(Show::Decimal("mean_turns"));
                    figures.push(turns("Game length", &own, "Turns").note(format!("{mean} turns on average.")));
                }
                Shape::Categories => figures.push(categories(&own)),
                Shape::Amounts => figures.push(amounts(&own, summary.number("games").unwrap_or(0.0))),
                _ => figures.push(warriors(&own)),
            }
        }
    }
    figures
}

fn who_wins(summary: Line, band: [f64; 2]) -> Figure {
    let [attacker, defender, draws] =
        ["attacker_wins", "defender_wins", "draws"].map(|column| summary.show(Show::Count(column)));
    let mut rows = vec![summary.judged("Decided games")];
    if summary.number("draws") > Some(0.0) {
        let mark = summary.dot(Tone::PLAIN, WIN_RATE).map(|mark| mark.hollow(true));
        let row = summary.charted("All games", mark, WIN_RATE, percent);
        rows.push(Row { detail: "with the draws".to_owned(), ..row });
    }
    let chart = Rows::shares("Share won by the attacker", Some(band), rows);
    let note = format!("Attacker {attacker}, defender {defender}, drawn {draws}.");
    Figure { note, ..Figure::new("Who wins", &chart).key_band(band).key_interval() }
}

fn endings(lines: &[Line]) -> Figure {
    let row = |line: &Line| {
        let wording = line.text("wording");
        let (result, how) = wording.split_once(": ").unwrap_or_default();
        let row = line.charted(result, line.bar(Tone::named(&line.text("winner")), SHARE), SHARE, percent);
        let detail = how.to_owned();
        Row { detail, tip: line.exact(&row.tip, &["example_game"]), ..row }
    };
    Figure::new("How games end", &Rows::fitted("Share of games", Unit::Share, lines.iter().map(row).collect()))
}

fn questions(lines: &[Line]) -> Figure {
    let row = |line: &Line| {
        let row = line.charted(&line.text("question"), line.dot(Tone::ATTACKER, RATE_BY_TURN), RATE_BY_TURN, percent);
        let otherwise = line.number("otherwise_win_rate").map(|it| Mark::dot(Tone::PLAIN, it, None).hollow(true));
        Row {
            detail: format!("in {} of games", line.show(Show::Percent("share"))),
            marks: otherwise.into_iter().chain(row.marks).collect(),
            tip: line.exact(&row.tip, &["otherwise_win_rate", "example_game"]),
            ..row
        }
    };
    let chart = Rows::shares("Attacker's win rate in those games", None, lines.iter().map(row).collect());
    let note = "The ring is the win rate in the other games. A link, not proof of a cause.";
    Figure::new("Your questions", &chart).note(note).key_interval()
}

/// An axis for the lines' turns, and the place on it of each line, "never" included.
fn turn_axis(title: &str, lines: &[Line]) -> (Axis, Vec<f64>) {
    let turns = || lines.iter().map(|line| line.number("turn"));
    let mut axis = Axis::around(title, Unit::Whole, turns().flatten(), 0.5);
    let never = turns().any(|turn| turn.is_none()).then(|| axis.append("never"));
    (axis, turns().filter_map(|turn| turn.or(never)).collect())
}

fn turn_name(line: Line) -> String {
    line.number("turn").map_or("Never".to_owned(), |turn| format!("Turn {turn}"))
}

fn columns(lines: &[Line], unit: &str, shape: impl Fn(Line, Point) -> Point) -> Plot {
    let (x, places) = turn_axis(unit, lines);
    let column = |(&line, x): (&Line, f64)| {
        let tone = if line.number("turn").is_some() { Tone::PLAIN } else { Tone::NEITHER };
        let tip = line.exact(&turn_name(line), &["side", "games", "share", "cumulative_share"]);
        shape(line, Point { tone, x, y: line.number("share").unwrap_or(0.0), width: 0.8, interval: None, tip })
    };
    let columns: Vec<Point> = lines.iter().zip(places).map(column).collect();
    let y = Axis::holding("Share of games", Unit::Share, columns.iter().map(|column| column.y));
    Plot { columns, ..Plot::new(x, y) }
}

fn turns(title: &str, lines: &[Line], unit: &str) -> Figure {
    let never = lines.iter().find(|line| line.number("turn").is_none());
    let note = never.map(|line| match line.number("games") > Some(0.0) {
        true => format!("It never happens in {} of games.", line.show(Show::Percent("share"))),
        false => "It happens in every game.".to_owned(),
    });
    Figure::new(title, &columns(lines, unit, |_, column| column)).note(note.unwrap_or_default())
}

fn turns_by_side(title: &str, lines: &[Line]) -> Figure {
    let beside = |line: Line, column: Point| {
        let tone = Tone::named(&line.text("side"));
        Point { tone, x: column.x + if tone == Tone::ATTACKER { -0.2 } else { 0.2 }, width: 0.4, ..column }
    };
    let key = |figure: Figure, (side, own): (String, Vec<Line>)| {
        let ever = own.last().and_then(|line| line.number("cumulative_share")).unwrap_or(0.0);
        figure.key(
            Tone::named(&side),
            format!("the {side}, in {} of games (never in {})", percent(ever), percent(1.0 - ever)),
        )
    };
    let figure = Figure::new(title, &columns(lines, "Turn", beside));
    grouped(lines, |line| line.text("side")).into_iter().fold(figure, key)
}

fn rate_by_turn(title: &str, lines: &[Line]) -> Figure {
    let (x, places) = turn_axis(title, lines);
    let dot = |(line, x): (&Line, f64)| {
        let y = line.number(RATE_BY_TURN[0]).filter(|_| line.number("games") >= Some(FEWEST_GAMES))?;
        let tip = line.exact(&turn_name(*line), &[&RATE_BY_TURN[..], &["games"]].concat());
        Some(Point { tone: Tone::ATTACKER, x, y, width: 0.0, interval: line.interval(RATE_BY_TURN), tip })
    };
    let dots = lines.iter().zip(places).filter_map(dot).collect();
    let note = format!("A link, not proof of a cause. Turns with fewer than {FEWEST_GAMES} games are left out.");
    let chart = Plot { dots, ..Plot::new(x, Axis::share("Attacker's win rate")) };
    Figure::new(&format!("Win rate by the {}", title.replacen("Turn", "turn", 1)), &chart).note(note).key_interval()
}

fn named(line: Line) -> String {
    let labels: Vec<String> = line.labels().into_iter().filter(|label| !label.is_empty()).collect();
    let name = if labels.is_empty() { line.text("measure") } else { labels.join(": ") };
    name.replace('_', " ")
}

/// Bars for the lines that are not `is_absent`. Those are only named.
fn bars(lines: &[Line], is_absent: fn(&Line) -> bool, axis: (&str, Unit), row: impl Fn(&Line) -> Row) -> Figure {
    let (absent, present): (Vec<Line>, Vec<Line>) = lines.iter().partition(|line| is_absent(line));
    let shown = if present.is_empty() { &absent } else { &present };
    let figure = Figure::new(lines[0].table.title, &Rows::fitted(axis.0, axis.1, shown.iter().map(row).collect()));
    if present.is_empty() || absent.is_empty() {
        return figure;
    }
    let names: Vec<String> = absent.into_iter().map(|line| format!("“{}”", capital(&named(line)))).collect();
    figure.note(format!("No game had {}.", names.join(" or ")))
}

fn categories(lines: &[Line]) -> Figure {
    let row = |line: &Line| {
        let name = named(*line);
        let row = line.charted(&capital(&name), line.bar(Tone::named(&name), SHARE), SHARE, percent);
        let wins = line.number("attacker_win_rate").map(|rate| format!("attacker wins {}", percent(rate)));
        Row { detail: wins.unwrap_or_default(), ..row }
    };
    bars(lines, |line| line.number("games") == Some(0.0), ("Share of games", Unit::Share), row)
}

fn decimal(number: f64) -> String {
    format!("{:.2}", (number * 100.0).round() / 100.0 + 0.0)
}

/// A mean in its side's colour. The interval of a rare count can reach below zero, where the axis does not follow it.
fn mean_bar(line: Line, columns: Columns) -> Option<Mark> {
    let about = format!("{}_{}", line.text("side"), line.text("measure"));
    let mark = line.bar(Tone::named(about.split('_').find(|word| !word.is_empty())?), columns)?;
    let floor = if line.number("min").is_some_and(|min| min < 0.0) { f64::MIN } else { 0.0 };
    Some(Mark { interval: mark.interval.map(|[low, high]| [low.max(floor), high]), ..mark })
}

/// A line says how many games it is the mean of, if that is not all those `played`.
fn amounts(lines: &[Line], played: f64) -> Figure {
    let row = |&line: &Line| {
        let row = line.charted(&capital(&named(line)), mean_bar(line, MEAN), MEAN, decimal);
        let games = line.number("games").filter(|&games| games < played);
        let detail = games.map(|games| format!("in {}", counted(games as usize, "game"))).unwrap_or_default();
        Row { detail, tip: line.exact(&row.tip, &["min", "max", "share_above_zero"]), ..row }
    };
    let is_nothing = |line: &Line| ["min", "max"].iter().all(|end| line.number(end).is_none_or(|it| it == 0.0));
    bars(lines, is_nothing, ("Mean per game", Unit::Number), row)
}

fn warriors(lines: &[Line]) -> Figure {
    let chart = |columns: Columns, word| {
        let row = |line: &Line| {
            let mark = mean_bar(*line, columns);
            Row { remark: String::new(), ..line.charted(&line.text("warrior"), mark, columns, word) }
        };
        lines.iter().map(row).collect()
    };
    let records = Records {
        kills: Rows::fitted("Enemies put out of action, per game", Unit::Number, chart(KILLS, decimal)),
        survival: Rows::shares("Share of games survived", None, chart(SURVIVAL, percent)),
    };
    let figure = Figure::new(lines[0].table.title, &records).wide();
    figure.key(Tone::ATTACKER, "attacker").key(Tone::DEFENDER, "defender").key_interval()
}

#[derive(askama::Template)]
#[template(path = "records.html")]
struct Records {
    kills: Rows,
    survival: Rows,
}
