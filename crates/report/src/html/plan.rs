//! A game's table as a drawing that stands alone.

use askama::Template;
use serde_json::{Map, Value};

use super::board::{Board, tidy};

#[derive(Template)]
#[template(path = "plan.html")]
struct Plan<'a> {
    title: String,
    board: &'a Board,
    /// Each zone's purpose, and where it is written.
    labels: Vec<(String, f64, f64)>,
    tokens: Vec<[f64; 2]>,
    ladders: Vec<[f64; 2]>,
}

/// An SVG file of the terrain, zones and tokens of a `start` event. `None` if the event has no table.
pub fn table_svg(title: &str, start: &Map<String, Value>) -> Option<String> {
    let board = Board::of(start)?;
    let list = |key| start.get(key).and_then(Value::as_array).into_iter().flatten();
    let label = |zone: &Value| {
        let purpose = zone["kind"].as_str().or(zone["side"].as_str())?;
        // A set-up zone is named just inside its north edge, clear of a scoring zone with the same centre.
        let inward = zone["depth"].as_f64().unwrap_or(0.0) / 2.0 + zone["range"].as_f64().unwrap_or(0.0) - 3.0;
        let raised = if zone["kind"].is_null() { inward.max(0.0) } else { 0.0 };
        Some((purpose.to_owned(), zone["x"].as_f64()?, tidy(board.depth - zone["y"].as_f64()? - raised + 0.4)))
    };
    let point = |at: &Value| Some([at[0].as_f64()?, board.depth - at[1].as_f64()?].map(tidy));
    let points = |things, key: &str| list(things).filter_map(|thing| point(&thing[key])).collect();
    let (labels, tokens, ladders) =
        (list("zones").filter_map(label).collect(), points("tokens", "at"), points("terrain", "ladder"));
    Plan { title: title.replace(char::is_control, " "), board: &board, labels, tokens, ladders }.render().ok()
}
