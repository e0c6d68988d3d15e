//! The plans of a best mix: each as arrows on the table, and a game of each to watch.

use std::collections::BTreeMap;

use askama::Template;
use serde_json::Value;
use watchsim_lab::ShownPlan;

use super::board::{Board, tidy};
use super::figure::Figure;
use super::plan::Line;
use super::viewer::Allowance;

#[derive(Template)]
#[template(path = "arrows.html")]
struct Arrows<'a> {
    plan: &'a ShownPlan,
    board: Board,
    /// Where each of the side's models went in the game.
    tracks: Vec<Arrow>,
    routes: Vec<(Line, Arrow)>,
}

/// The points of a line, and of the head at its end.
struct Arrow {
    shaft: String,
    head: String,
}

impl Arrow {
    fn along(points: &[[f64; 2]], size: f64) -> Self {
        let spelt = |points: &[[f64; 2]]| points.iter().map(|[x, y]| format!("{},{} ", tidy(*x), tidy(*y))).collect();
        let length = |[x, y]: [f64; 2]| (x * x + y * y).sqrt();
        let tip = points.last().copied().unwrap_or_default();
        let back = points.iter().rev().map(|at| [at[0] - tip[0], at[1] - tip[1]]).find(|&back| length(back) > 0.5);
        let head = back.map(|back| {
            let [x, y] = back.map(|it| it * size / length(back));
            [[tip[0] + x - y / 2.0, tip[1] + y + x / 2.0], tip, [tip[0] + x + y / 2.0, tip[1] + y - x / 2.0]]
        });
        Self { shaft: spelt(points), head: head.map_or(String::new(), |head| spelt(&head)) }
    }
}

fn arrows(plan: &ShownPlan) -> Option<Figure> {
    let events = || plan.trace.events.iter().map(|event| &event.fields);
    let start = events().find(|event| event.get("event").is_some_and(|it| it == "start"))?;
    let board = Board::of(start)?;
    let own = start.get("models")?.as_array()?.iter().filter(|model| model["side"] == plan.side.name());
    let mut tracks: BTreeMap<u64, Vec<[f64; 2]>> =
        own.filter_map(|model| Some((model["id"].as_u64()?, Vec::new()))).collect();
    for event in events() {
        let point = |at: &Value| Some([at[0].as_f64()?, board.depth - at[1].as_f64()?]);
        let path = event.get("path").and_then(Value::as_array).into_iter().flatten().filter_map(point);
        if let Some(track) = event.get("model").and_then(|model| tracks.get_mut(&model.as_u64()?)) {
            track.extend(path);
        }
    }
    let tracks = tracks.values().filter(|track| !track.is_empty()).map(|track| Arrow::along(track, 0.7)).collect();
    let routes = plan.routes.iter().map(|route| Line::of(route, &board)).map(|line| {
        let arrow = Arrow::along(&line.points, 1.5);
        (line, arrow)
    });
    let routes = routes.collect();
    let figure =
        Figure::new(&format!("The {}'s plan: {}", plan.side, plan.name), &Arrows { plan, board, tracks, routes });
    Some(figure.note(format!("{} Thin lines are where each model went in game {}.", plan.description, plan.trace.game)))
}

pub(super) fn figures(plans: &[ShownPlan]) -> Vec<Figure> {
    let traces: Vec<_> = plans.iter().map(|plan| plan.trace.clone()).collect();
    plans.iter().filter_map(arrows).chain(Allowance::shared_by(1).figure(&traces)).collect()
}
