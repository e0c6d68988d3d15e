//! The limits on what can grow during a game. Reaching one is told in the replay, counted, and warned of.

use serde_json::{Value, json};
use watchsim_settings::choice;
use watchsim_tabletop::{Measure, Sheet};

use super::{Blocks, events, state_mut};
use crate::{Game, Measures, Narrator, Referee, RuleEvent};

choice! {
    pub enum Limit { Models = "models", Room = "room", Objects = "objects", Events = "events" }
}

impl Limit {
    fn what_happened(self) -> &'static str {
        match self {
            Self::Models => "models did not arrive, as their table had none left (raise its `most`)",
            Self::Room => "models or objects found no room in their zone, and were left out (enlarge it)",
            Self::Objects => "objects were not put down, as none were left (raise their `count`)",
            Self::Events => "events were cut short, as too many set each other off or were in force at once",
        }
    }
}

pub(super) fn reach(referee: &mut Referee, limit: Limit) {
    state_mut(referee).limits_reached[limit as usize] += 1;
    referee.announce(limit);
}

pub(super) fn measures(blocks: &Blocks, measures: &mut Measures) {
    let sheet = Sheet { stem: "limits", title: "Limits reached in a game", label_columns: &["limit"] };
    for &limit in Limit::ALL {
        let may_be_reached = match limit {
            Limit::Models => events::brings_any_models(blocks),
            Limit::Room => !blocks.models.is_empty() || blocks.objects.iter().any(|it| !it.is_preset),
            Limit::Objects => events::places_any_objects(blocks),
            Limit::Events => !blocks.events.is_empty(),
        };
        if may_be_reached {
            let measure = Measure::amount(&format!("limit_{limit}"), sheet, &[limit.name()]);
            let measure = Measure { warning: Some(limit.what_happened()), ..measure };
            measures.add(measure, move |game| Some(game.state::<Blocks>().limits_reached[limit as usize]));
        }
    }
}

impl RuleEvent for Limit {
    fn fields(&self, _: &Game) -> (&'static str, Value) {
        ("limit_reached", json!({ "limit": self.name() }))
    }

    fn narrate(&self, _: &Game, narrator: &mut Narrator) {
        narrator.say(format!("A limit is reached: {}", self.what_happened()));
    }
}
