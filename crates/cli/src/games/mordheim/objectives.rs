//! What is counted of a scenario's objectives.

use watchsim_lab::{Sheet, Side};
use watchsim_mordheim::{Scenario, Score, Source};

use super::measures::Count;

const OBJECTIVES: Sheet =
    Sheet { stem: "objectives", title: "Objectives at the end", label_columns: &["side", "kind"] };
const LOOT: Sheet = Sheet { stem: "loot", title: "Loot", label_columns: &["side", "kind"] };

type Reading = fn(&Score, Side) -> u32;

/// Each measure's name, sheet and labels, and how it is read from a game.
pub fn amounts(scenario: &Scenario) -> Vec<(String, Sheet, [&'static str; 2], Count)> {
    let Some(rules) = &scenario.objectives else { return Vec::new() };
    let loot = rules.loot.as_ref().map(|loot| loot.from);
    let of_side = |side: Side| {
        let kinds: [(bool, Sheet, &'static str, Reading); 6] = [
            (rules.capture.is_some(), OBJECTIVES, "at_the_prize", |score, side| score.at_the_prize[side].into()),
            (rules.breakthrough[side].is_some(), OBJECTIVES, "broke_through", |score, side| {
                score.broke_through[side].into()
            }),
            (rules.tokens.is_some(), OBJECTIVES, "tokens", |score, side| score.tokens[side].into()),
            (rules.occupy.is_some(), OBJECTIVES, "buildings", |score, side| score.buildings[side].into()),
            (loot.is_some(), LOOT, "shards", |score, side| score.haul[side].shards),
            (loot == Some(Source::Chest), LOOT, "gold", |score, side| score.haul[side].gold),
        ];
        kinds.into_iter().filter(|kind| kind.0).map(move |(_, sheet, kind, read)| {
            let count: Count = Box::new(move |game| Some(read(&game.score, side)));
            (format!("{side}_{kind}"), sheet, [side.name(), kind], count)
        })
    };
    Side::BOTH.into_iter().flat_map(of_side).collect()
}
