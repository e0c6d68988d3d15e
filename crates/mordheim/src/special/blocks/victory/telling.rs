//! How victory conditions show in replays, on the map and in the reports.

use serde_json::{Value, json};
use watchsim_tabletop::{BySide, ModelId, Side};

use super::count::What;
use super::{Checked, Needs, Victory};
use crate::measures::OBJECTIVES;
use crate::names::in_words;
use crate::replay::{by_side, for_each_side, id, name, piece_and_place};
use crate::special::blocks::{Blocks, state, state_mut};
use crate::{Game, Measures, Narrator, Referee, RuleEvent, Scene};

/// Each pair is the name of an event in JSON lines, and its words.
#[derive(Clone, Debug, Default)]
pub(in crate::special::blocks) struct Words {
    /// What its zone is called on the map.
    pub label: &'static str,
    pub count: Option<(&'static str, &'static str)>,
    /// For a model that counts as in the zone for the first time.
    pub arrival: Option<(&'static str, &'static str)>,
    pub column: Option<Column>,
}

/// A preset's column in `games.csv`.
#[derive(Clone, Copy, Debug)]
pub(in crate::special::blocks) struct Column {
    /// It follows the side's.
    pub name: &'static str,
    pub for_both_sides: bool,
    pub counts_all_who_entered: bool,
}

/// Notes who has reached the zone, and tells the count if it has changed.
#[inline]
pub(super) fn note_progress(victory: &Victory, referee: &mut Referee, number: usize, side: Side) {
    let game = &referee.game;
    if let What::In(_) = victory.count.what {
        for model in victory.count.models(game, side) - state(game).victories[number].been {
            state_mut(referee).victories[number].been |= model;
            victory.words.arrival.into_iter().for_each(|words| referee.announce(Counted { words, model }));
        }
    }
    let game = &referee.game;
    let is_told = referee.is_observed() && victory.words.count.is_some();
    if is_told && victory.value(game, number, side).min(255) as u8 != state(game).victories[number].counts[side] {
        tell_count(victory, referee, number);
    }
}

pub(super) fn tell_count(victory: &Victory, referee: &mut Referee, number: usize) {
    if let Some(words) = victory.words.count.filter(|_| referee.is_observed() && !victory.count.is_nothing()) {
        let counts = BySide::from_fn(|side| victory.value(&referee.game, number, side).min(255) as u8);
        state_mut(referee).victories[number].counts = counts;
        let only =
            victory.owners().next().filter(|&side| !victory.sides[!side] && victory.needs != Needs::MoreThanEnemy);
        referee.announce(Tally { name: victory.ending.name, words, counts, only });
    }
}

pub(in crate::special::blocks) fn measures(blocks: &Blocks, measures: &mut Measures) {
    for (number, victory) in blocks.victories.iter().enumerate().filter(|(_, it)| !it.count.is_nothing()) {
        let (kind, for_both, is_been) = match victory.words.column {
            Some(it) => (it.name.to_owned(), it.for_both_sides, it.counts_all_who_entered),
            None if victory.key.is_none() => continue,
            None => (format!("victory_{}", victory.ending.name), victory.needs == Needs::MoreThanEnemy, false),
        };
        for side in Side::BOTH.into_iter().filter(|&side| for_both || victory.sides[side]) {
            measures.count(OBJECTIVES, side, &kind, move |game| {
                let standing = game.state::<Blocks>().victories[number];
                if is_been { standing.been.of(side).len() as u32 } else { standing.counts[side].into() }
            });
        }
    }
}

pub(in crate::special::blocks) fn describe(blocks: &Blocks, game: &Game, scene: &mut Scene) {
    for victory in blocks.victories.iter().filter(|it| !it.words.label.is_empty()) {
        if let What::In(region) | What::ZonesHeld { region, .. } = &victory.count.what {
            let scorer =
                victory.owners().next().filter(|&it| !victory.sides[!it] && victory.needs != Needs::MoreThanEnemy);
            scene.add_region(game, victory.words.label, scorer, region);
        }
    }
}

pub(in crate::special::blocks) fn introduce(blocks: &Blocks, game: &Game, narrator: &mut Narrator) {
    for (number, victory) in blocks.victories.iter().enumerate() {
        let side = victory.owners().next().unwrap_or(Side::Attacker);
        let who = if victory.sides[!side] { "Either side".to_owned() } else { format!("The {side}") };
        let much = match victory.needs {
            Needs::MoreThanEnemy => "more".to_owned(),
            Needs::AllRemaining => "all remaining".to_owned(),
            _ => victory.needed(blocks, game, number, side).to_string(),
        };
        let who_counts = victory.count.present(game, side).iter().map(|model| name(game, model));
        let which = match victory.count.who.is_particular() {
            true => format!("of {} ", who_counts.collect::<Vec<_>>().join(", ")),
            false => String::new(),
        };
        let aim = match &victory.count.what {
            What::Nothing => String::new(),
            What::Delivered(object) => format!(" with {much} of {} delivered", in_words(blocks.objects[*object].name)),
            What::Held(object) => format!(" with {much} of {} held", in_words(blocks.objects[*object].name)),
            What::Out { .. } => format!(" with {much} {which}out of action"),
            What::Escaped => format!(" with {much} {which}off the table"),
            What::In(region) => format!(" with {much} {which}in {}", in_words(region.name)),
            What::Actions(action) => format!(" with {much} of {} done", in_words(blocks.actions[*action].name)),
            What::ZonesHeld { region, .. } => format!(" with {much} of {} held", in_words(region.name)),
            What::WoundedBy(_) => format!(" with {much} wounded"),
        };
        let time = match (victory.checked, victory.condition.from_turn) {
            (Checked::AfterTurns(turns), _) => format!(" after turn {}", turns.div_ceil(2)),
            (Checked::GameEnd, _) => " when the game ends".to_owned(),
            (Checked::NoneLeft, _) => " when none are left".to_owned(),
            (_, turn) => turn.map_or(String::new(), |turn| format!(" from turn {turn}")),
        };
        let result = if victory.is_draw { "would draw" } else { "would win" };
        let proviso = if victory.condition.is_only_a_time() { "" } else { ", if its condition is met" };
        narrator.say(format!("{who} {result}{aim}{time}{proviso} ({})", in_words(victory.ending.name)));
        if let What::ZonesHeld { region, .. } = &victory.count.what {
            let pieces = region.sites(game).filter_map(|site| site.piece);
            pieces.for_each(|piece| narrator.list("To occupy", piece_and_place(game, piece)));
        }
    }
}

/// Each side's count for a victory condition.
#[derive(Clone, Copy, Debug)]
pub struct Tally {
    pub name: &'static str,
    words: (&'static str, &'static str),
    pub counts: BySide<u8>,
    /// The only side whose count matters, if there is one.
    only: Option<Side>,
}

impl Tally {
    pub(super) fn tie_break(name: &'static str, counts: BySide<u8>) -> Self {
        Self { name, words: ("tie_break", "The sides are level, and the tie is broken by"), counts, only: None }
    }
}

impl RuleEvent for Tally {
    fn fields(&self, _: &Game) -> (&'static str, Value) {
        let mut fields = by_side(self.counts);
        fields["name"] = self.name.into();
        (self.words.0, fields)
    }

    fn narrate(&self, _: &Game, narrator: &mut Narrator) {
        let counts = self.only.map_or_else(|| for_each_side(self.counts), |side| self.counts[side].to_string());
        narrator.say(format!("{}: {counts}", self.words.1));
    }
}

/// A model counts as in a victory condition's zone for the first time.
#[derive(Clone, Copy, Debug)]
pub struct Counted {
    words: (&'static str, &'static str),
    pub model: ModelId,
}

impl RuleEvent for Counted {
    fn fields(&self, game: &Game) -> (&'static str, Value) {
        (self.words.0, json!({ "model": id(game, self.model) }))
    }

    fn narrate(&self, game: &Game, narrator: &mut Narrator) {
        narrator.act(game, self.model, self.words.1);
    }
}
