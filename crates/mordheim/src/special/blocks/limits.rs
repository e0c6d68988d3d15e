//! The limits on what can grow during a game. Reaching one is told in the replay, counted, and warned of.

use serde_json::{Value, json};
use watchsim_settings::choice;
use watchsim_tabletop::{Measure, Sheet};

use super::{Blocks, events, state_mut};
use crate::names::kept;
use crate::{Game, Measures, Narrator, Referee, RuleEvent};

choice! {
    pub enum Limit { Models = "models", Room = "room", Objects = "objects", Events = "events" }
}

/// A limit, and the table of models or objects that reached it. The limit on events is on all of them together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reached {
    pub limit: Limit,
    pub table: &'static str,
}

impl Reached {
    pub(super) const EVENTS: Self = Self { limit: Limit::Events, table: "all" };

    fn what_happened(self) -> String {
        let table = self.table;
        match self.limit {
            Limit::Models => format!("models did not arrive, as `{table}` had none left (raise its `most`)"),
            Limit::Room => format!("some of `{table}` found no room in their zone, and were left out (enlarge it)"),
            Limit::Objects => format!("objects were not put down, as `{table}` had none left (raise its `count`)"),
            Limit::Events => "events were cut short, as too many set each other off or were in force at once".into(),
        }
    }
}

impl Limit {
    pub(super) fn of(self, table: &'static str) -> Reached {
        Reached { limit: self, table }
    }
}

/// Counts it without announcing it, for use before the `Start` event.
pub(super) fn count(referee: &mut Referee, reached: Reached) {
    let counts = &mut state_mut(referee).limits_reached;
    match counts.iter_mut().find(|it| it.0 == reached) {
        Some((_, count)) => *count += 1,
        None => counts.push((reached, 1)),
    }
}

pub(super) fn reach(referee: &mut Referee, reached: Reached) {
    count(referee, reached);
    referee.announce(reached);
}

pub(super) fn measures(blocks: &Blocks, measures: &mut Measures) {
    let sheet = Sheet { stem: "limits", title: "Limits reached in a game", label_columns: &["limit", "table"] };
    let of_objects = blocks.objects.iter().filter(|it| !it.is_preset).map(|it| Limit::Room.of(it.name));
    let of_models = blocks.models.iter().map(|it| Limit::Room.of(it.name));
    let mut seen = Vec::new();
    for reached in of_models.chain(of_objects).chain(events::limits(blocks)) {
        if seen.contains(&reached) {
            continue;
        }
        seen.push(reached);
        let Reached { limit, table } = reached;
        let measure = Measure::amount(&format!("limit_{limit}_{table}"), sheet, &[limit.name(), table]);
        measures.add(Measure { warning: Some(kept(&reached.what_happened())), ..measure }, move |game| {
            Some(game.state::<Blocks>().limits_reached.iter().find(|it| it.0 == reached).map_or(0, |it| it.1))
        });
    }
}

impl RuleEvent for Reached {
    fn fields(&self, _: &Game) -> (&'static str, Value) {
        ("limit_reached", json!({ "limit": self.limit.name(), "table": self.table }))
    }

    fn narrate(&self, _: &Game, narrator: &mut Narrator) {
        narrator.say(format!("A limit is reached: {}", self.what_happened()));
    }
}
