//! A game's events in words, for programs and for people.
//!
//! A new [`Event`] needs one arm in `fields.rs`, one in `narration.rs`, and a row in the page on replays. A new kind of
//! move or test needs one arm in `phrases.rs`. A special rule words its own.

mod blows;
mod fields;
mod narration;
mod phrases;
mod scene;
mod script;

use serde_json::{Map, Value};

pub(crate) use self::fields::{by_side, id, party, point, rounded};
pub use self::narration::Narrator;
pub(crate) use self::phrases::{for_each_side, inches, name, piece_and_place, piece_name, place, with_article};
pub use self::scene::Scene;
use crate::{Event, Game, Observer};

/// One event of a replayed game.
#[derive(Clone, Debug)]
pub struct ReplayEvent {
    /// `turn`, `side`, `event`, and then the event's own.
    pub fields: Map<String, Value>,
    /// The lines of the story that begin with this event. A line also tells the events that follow from it,
    /// except those whose field `told_with` is the number of another event.
    pub text: Option<String>,
}

/// Listens to one game.
#[derive(Default)]
pub struct Replay {
    events: Vec<ReplayEvent>,
    narrator: Narrator,
}

impl Observer for Replay {
    fn see(&mut self, game: &Game, event: Event) {
        self.narrator.narrate(self.events.len(), game, event);
        self.events.push(ReplayEvent { fields: fields::of(game, event), text: None });
    }
}

impl Replay {
    pub fn finish(mut self) -> Vec<ReplayEvent> {
        let mut told_with = vec![None; self.events.len()];
        for line in self.narrator.lines() {
            line.told.iter().for_each(|&event| told_with[event] = Some(line.event));
            let text = &mut self.events[line.event].text;
            *text = Some(text.take().map_or(String::new(), |earlier| earlier + "\n") + &line.text);
        }
        let mut last_with_text = 0;
        for (number, (event, told_with)) in self.events.iter_mut().zip(told_with).enumerate() {
            if event.text.is_some() {
                last_with_text = number;
            } else if let Some(other) = told_with.filter(|&other| other != last_with_text) {
                event.fields.insert("told_with".to_owned(), other.into());
            }
        }
        self.events
    }
}

/// The fields of a game's `start` event.
pub fn start_fields(game: &Game) -> Map<String, Value> {
    fields::of(game, Event::Start)
}
