//! Actions in measures, drawings and replays.

use serde_json::{Value, json};
use watchsim_tabletop::{Measure, ModelId, PieceId, Sheet, Side};

use super::first_done;
use crate::names::in_words;
use crate::replay::{id, piece_and_place, piece_name, point};
use crate::special::blocks::Blocks;
use crate::{Game, Measures, Narrator, RuleEvent, Scene};

pub(in crate::special::blocks) fn measures(blocks: &Blocks, measures: &mut Measures) {
    let sheet = Sheet { stem: "actions", title: "Actions", label_columns: &["action", "kind"] };
    for (number, action) in blocks.actions.iter().enumerate() {
        if action.is_preset {
            measures.turn_by_side("chest_turn", "chest_turns", "Turn the chest was found", move |game, side| {
                first_done(game, number).filter(|(_, finder)| finder.side() == side).map(|(turn, _)| turn)
            });
            continue;
        }
        for side in Side::BOTH {
            let measure = Measure::amount(
                &format!("{side}_did_{}", action.name),
                sheet,
                &[action.name, &format!("times by the {side}")],
            );
            measures.add(measure, move |game| {
                Some(game.state::<Blocks>().actions[number].doers.iter().filter(|it| it.side() == side).count() as u32)
            });
        }
        let measure = Measure::amount(&format!("action_turn_{}", action.name), sheet, &[action.name, "first turn"]);
        measures.add(measure, move |game| first_done(game, number).map(|(turn, _)| turn.0.into()));
    }
}

pub(in crate::special::blocks) fn describe(blocks: &Blocks, game: &Game, scene: &mut Scene) {
    blocks.actions.iter().for_each(|action| scene.add_region(game, &in_words(action.name), None, &action.region));
}

pub(in crate::special::blocks) fn introduce(blocks: &Blocks, game: &Game, narrator: &mut Narrator) {
    for action in &blocks.actions {
        let pieces = action.region.sites(game).filter_map(|site| site.piece);
        pieces.for_each(|piece| narrator.list(format!("To {}", in_words(action.name)), piece_and_place(game, piece)));
    }
}

/// `roll` is `None` when none is needed. `token` is the first of the objects that it turns up.
#[derive(Clone, Copy, Debug)]
pub struct Tried {
    pub action: &'static str,
    /// Whether it is the search for the rulebook's chest, which has an event of its own.
    pub(super) is_search: bool,
    pub model: ModelId,
    pub piece: Option<PieceId>,
    pub roll: Option<i32>,
    pub done: bool,
    pub(super) token: Option<usize>,
}

impl RuleEvent for Tried {
    fn fields(&self, game: &Game) -> (&'static str, Value) {
        let Self { action, roll, done, token, .. } = *self;
        let (model, piece) = (id(game, self.model), self.piece.map(|piece| piece_name(game, piece)));
        if self.is_search {
            let at = done.then(|| point(&game.position(self.model)));
            return (
                "search",
                json!({ "model": model, "piece": piece, "roll": roll, "found": done, "token": token, "at": at }),
            );
        }
        ("action", json!({ "name": action, "model": model, "piece": piece, "roll": roll, "done": done }))
    }

    fn narrate(&self, game: &Game, narrator: &mut Narrator) {
        let dice = self.roll.map_or(String::new(), |roll| format!(", and rolls {roll}"));
        let result = if self.done { "done" } else { "nothing" };
        narrator.act(game, self.model, format!("tries `{}`{dice}: {result}", in_words(self.action)));
    }
}

/// A turn's work that is not yet enough.
#[derive(Clone, Copy, Debug)]
pub struct Worked {
    pub action: &'static str,
    pub model: ModelId,
    pub turns: u8,
}

impl RuleEvent for Worked {
    fn fields(&self, game: &Game) -> (&'static str, Value) {
        ("action_work", json!({ "name": self.action, "model": id(game, self.model), "turns": self.turns }))
    }

    fn narrate(&self, game: &Game, narrator: &mut Narrator) {
        narrator.act(game, self.model, format!("has spent {} of his turns on `{}`", self.turns, in_words(self.action)));
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Interrupted {
    pub action: &'static str,
    pub model: ModelId,
}

impl RuleEvent for Interrupted {
    fn fields(&self, game: &Game) -> (&'static str, Value) {
        ("action_interrupted", json!({ "name": self.action, "model": id(game, self.model) }))
    }

    fn narrate(&self, game: &Game, narrator: &mut Narrator) {
        narrator.list(format!("Broken off from `{}`", in_words(self.action)), crate::replay::name(game, self.model));
    }

    fn interrupts_attack(&self) -> bool {
        true
    }
}
