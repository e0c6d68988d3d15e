//! Games cut down to what the viewer's script draws and tells.

use askama::Template;
use serde_json::{Map, Value, json};
use watchsim_lab::{Event, GameTrace};

use super::board::{Board, tidy};
use super::figure::{Figure, capital, markup};

/// The bytes of games in a report, which keep the whole of a default one under 2 MB.
const MOST_BYTES: usize = 1_400_000;
/// The fields of an event that the script reads. Its text tells the rest.
const DRAWN: &str = "event model target token player at path kind facing width depth size radius hit state fleeing \
    test passed roll attacker_roll defender_roll needed winner";

#[derive(Template)]
#[template(path = "viewer.html")]
struct Viewer {
    reels: Vec<EmbeddedGame>,
    /// The kinds of terrain on any of their tables.
    kinds: Vec<&'static str>,
    has_zones: bool,
}

/// One game, ready to embed.
pub(super) struct EmbeddedGame {
    name: String,
    board: Option<Board>,
    /// JSON: the `start` event, and the steps.
    data: String,
}

impl EmbeddedGame {
    pub(super) fn of(trace: &GameTrace) -> Self {
        let named = |name: &str| trace.events.iter().find(|it| it.fields.get("event").is_some_and(|it| it == name));
        let start = named("start").map(|start| start.fields.clone()).unwrap_or_default();
        let result = named("end").and_then(|end| end.fields.get("winner")?.as_str()).map(|winner| match winner {
            "none" => "a draw".to_owned(),
            side => format!("the {side} wins"),
        });
        let name = match &trace.why[..] {
            [] => format!("Game {}: {}", trace.game, result.unwrap_or_default()),
            why => format!("{} (game {})", capital(&why.join(", ")), trace.game),
        };
        // With no `<` in it, no text can end the script element that holds it.
        let data = json!({ "start": start, "steps": steps(trace) }).to_string().replace('<', "\\u003c");
        Self { name, board: Board::of(&start), data }
    }
}

/// A step is `[turn, side, text, events]`: an event with text, and those without that come next. An event that the
/// text of another step tells has that `step`.
fn steps(trace: &GameTrace) -> Vec<(Value, Value, &str, Vec<Value>)> {
    let mut steps: Vec<(Value, Value, &str, Vec<Value>)> = Vec::new();
    let begins_step = |(number, event): (usize, &Event)| number == 0 || !text(event).is_empty();
    let starts: Vec<usize> = trace.events.iter().enumerate().filter(|&it| begins_step(it)).map(|it| it.0).collect();
    for (number, event) in trace.events.iter().enumerate() {
        let field = |key| event.fields.get(key).cloned().unwrap_or_default();
        if begins_step((number, event)) {
            steps.push((field("turn"), field("side"), text(event), Vec::new()));
        }
        let known = DRAWN.split(' ').filter_map(|key| Some((key.to_owned(), rounded(event.fields.get(key)?))));
        let mut drawn: Map<String, Value> = known.filter(|(_, value)| !value.is_null()).collect();
        let step = field("told_with").as_u64().and_then(|other| starts.binary_search(&(other as usize)).ok());
        drawn.extend(step.map(|step| ("step".to_owned(), step.into())));
        steps.last_mut().expect("a step has begun").3.push(drawn.into());
    }
    steps
}

fn text(event: &Event) -> &str {
    event.text.as_deref().unwrap_or_default().trim_matches('\n')
}

fn rounded(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(rounded).collect(),
        Value::Number(number) if number.is_f64() => json!(number.as_f64().map(tidy)),
        other => other.clone(),
    }
}

pub(super) fn figure(title: &str, reels: Vec<EmbeddedGame>) -> Figure {
    let mut kinds: Vec<_> = reels.iter().flat_map(|reel| &reel.board).flat_map(Board::kinds).collect();
    kinds.sort_unstable();
    kinds.dedup();
    let has_zones = reels.iter().flat_map(|reel| &reel.board).any(Board::has_zones);
    Figure::new(title, &Viewer { reels, kinds, has_zones }).wide()
}

/// The bytes that one section of a report may spend on games.
pub(super) struct Allowance(usize);

impl Allowance {
    pub(crate) fn shared_by(sections: usize) -> Self {
        Self(MOST_BYTES / sections.max(1))
    }

    /// A viewer for the games that fit, with the others named.
    pub(super) fn figure(&self, traces: &[GameTrace]) -> Option<Figure> {
        let mut left = self.0;
        let fits = |reel: &EmbeddedGame| {
            let bytes = reel.data.len() + reel.board.as_ref().map_or(0, |board| markup(board).len());
            left.checked_sub(bytes).map(|rest| left = rest).is_some()
        };
        let (reels, too_long): (Vec<EmbeddedGame>, Vec<EmbeddedGame>) =
            traces.iter().map(EmbeddedGame::of).partition(fits);
        let names: Vec<&str> = too_long.iter().map(|reel| reel.name.as_str()).collect();
        let note = match names.join("; ") {
            none if none.is_empty() => none,
            names => format!("Too long for this page, but shown by watchsim replay --format html: {names}."),
        };
        (!traces.is_empty()).then(|| figure("Games to watch", reels).note(note))
    }
}
