//! A game's table as a drawing that stands alone.

use askama::Template;
use serde_json::{Map, Value};
use watchsim_lab::{Route, Side};

use super::board::{Board, tidy};

#[derive(Template)]
#[template(path = "plan.html")]
struct Plan<'a> {
    title: String,
    board: &'a Board,
    /// Each zone's purpose, and where it is written.
    labels: Vec<(String, f64, f64)>,
    tokens: Vec<(String, [f64; 2])>,
    ladders: Vec<[f64; 2]>,
    routes: Vec<Line>,
}

/// A group's route, and the words along it.
pub(super) struct Line {
    side: Side,
    pub points: Vec<[f64; 2]>,
    /// Each with where it is written, and which end of it is there.
    pub labels: Vec<(String, f64, f64, &'static str)>,
}

impl Line {
    pub(super) fn of(route: &Route, board: &Board) -> Self {
        let points: Vec<_> = route.points.iter().map(|([x, y], _)| [*x, board.depth - y].map(tidy)).collect();
        let steps = points.iter().zip(&route.points).map(|(at, (_, step))| (at, step));
        let mut labels = Vec::new();
        let mut written: Vec<&[f64; 2]> = Vec::new();
        for (at, text) in
            points.first().map(|at| (at, &route.name)).into_iter().chain(steps).filter(|it| !it.1.is_empty())
        {
            let above = written.iter().filter(|it| (it[0] - at[0]).abs() < 4.0 && (it[1] - at[1]).abs() < 1.3).count();
            let (aside, anchor) = if at[0] < board.width / 2.0 { (0.9, "start") } else { (-0.9, "end") };
            labels.push((text.clone(), tidy(at[0] + aside), tidy(at[1] + 0.4 + 1.3 * above as f64), anchor));
            written.push(at);
        }
        Self { side: route.side, points, labels }
    }
}

/// Writes `text` so far north of the centre of `thing`, or below any labels that are there, unless one of them says it.
fn add_label(labels: &mut Vec<(String, f64, f64)>, board: &Board, text: Option<&str>, thing: &Value, north: f64) {
    const LINE: f64 = 1.3;
    const LETTER: f64 = 0.65;
    let (Some(text), Some(x), Some(y)) = (text, thing["x"].as_f64(), thing["y"].as_f64()) else { return };
    let (text, mut y) = (text.replace('_', " "), board.depth - y - north + 0.4);
    let is_above = |it: &&(String, f64, f64)| (it.1 - x).abs() < LETTER * (it.0.len() + text.len()) as f64 / 2.0;
    if labels.iter().filter(is_above).any(|it| it.0 == text && (it.2 - y).abs() < 3.0 * LINE) {
        return;
    }
    while labels.iter().filter(is_above).any(|it| (it.2 - y).abs() < 0.9 * LINE) {
        y += LINE;
    }
    labels.push((text, x, tidy(y)));
}

/// An SVG file of the terrain, zones and tokens of a `start` event, and of `routes`. `None` if the event has no table.
pub fn table_svg(title: &str, start: &Map<String, Value>, routes: &[Route]) -> Option<String> {
    let board = Board::of(start)?;
    let list = |key| start.get(key).and_then(Value::as_array).into_iter().flatten();
    let mut labels = Vec::new();
    // Random scenery has a number in its name. A label would hide a wall.
    let is_named = |name: &&str| !name.ends_with(|last: char| last.is_ascii_digit());
    for piece in list("terrain").filter(|piece| piece["kind"] != "wall" && piece["kind"] != "river") {
        let inward = if piece["kind"] == "hill" { piece["depth"].as_f64().unwrap_or(0.0) / 2.0 - 1.5 } else { 0.0 };
        add_label(&mut labels, &board, piece["name"].as_str().filter(is_named), piece, inward);
    }
    for zone in list("zones") {
        let set_up = zone["side"].as_str().map(|side| format!("{side} set up"));
        // A set-up zone is named just inside its north edge, clear of a scoring zone with the same centre.
        let inward = zone["depth"].as_f64().unwrap_or(0.0) / 2.0 + zone["range"].as_f64().unwrap_or(0.0) - 3.0;
        add_label(&mut labels, &board, set_up.as_deref(), zone, inward.max(0.0));
        for key in ["zone", "kind"] {
            add_label(&mut labels, &board, zone[key].as_str(), zone, 0.0);
        }
    }
    let point = |at: &Value| Some([at[0].as_f64()?, board.depth - at[1].as_f64()?].map(tidy));
    let token = |it: &Value| Some((it["name"].as_str().unwrap_or("token").to_owned(), point(&it["at"])?));
    let tokens = list("tokens").filter_map(token).collect();
    let ladders = list("terrain").filter_map(|piece| point(&piece["ladder"])).collect();
    let routes = routes.iter().map(|route| Line::of(route, &board)).collect();
    Plan { title: title.replace(char::is_control, " "), board: &board, labels, tokens, ladders, routes }.render().ok()
}
