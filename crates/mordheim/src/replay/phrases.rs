//! The words for models, places and each kind of move, test and ending.

use watchsim_tabletop::{BySide, Inches, Kind, Level, ModelId, PieceId, Position, Side, Stand};
use watchsim_warriors::State;

use crate::{Effect, Ending, Game, MoveKind, Test, Wording};

pub(super) fn of_move(kind: MoveKind) -> &'static Wording {
    match kind {
        MoveKind::Walk => &Wording { name: "walk", phrase: "walks" },
        MoveKind::Run => &Wording { name: "run", phrase: "runs" },
        MoveKind::Charge => &Wording { name: "charge", phrase: "charges" },
        MoveKind::FailedCharge => &Wording { name: "failed_charge", phrase: "falls short, and moves" },
        MoveKind::Intercept => &Wording { name: "intercept", phrase: "steps" },
        MoveKind::Crawl => &Wording { name: "crawl", phrase: "crawls" },
        MoveKind::Flee => &Wording { name: "flee", phrase: "flees" },
        MoveKind::Climb => &Wording { name: "climb", phrase: "climbs" },
        MoveKind::Jump => &Wording { name: "jump", phrase: "jumps" },
        MoveKind::StepUp => &Wording { name: "step_up", phrase: "steps up" },
        MoveKind::Fall => &Wording { name: "fall", phrase: "falls" },
        MoveKind::Compelled => &Wording { name: "compelled", phrase: "blunders" },
        MoveKind::Magic => &Wording { name: "magic", phrase: "is carried" },
        MoveKind::Trapped => &Wording { name: "trapped", phrase: "was felled by the trap, back" },
        MoveKind::Special(wording) => wording,
    }
}

pub(super) fn of_test(kind: Test) -> &'static Wording {
    match kind {
        Test::Fear => &Wording { name: "fear", phrase: "for Fear" },
        Test::AllAlone => &Wording { name: "all_alone", phrase: "for being All Alone" },
        Test::Rally => &Wording { name: "rally", phrase: "to rally" },
        Test::Detect => &Wording { name: "detect", phrase: "to find an enemy out of sight" },
        Test::Climb => &Wording { name: "climb", phrase: "to climb" },
        Test::Jump => &Wording { name: "jump", phrase: "to land safely" },
        Test::Balance => &Wording { name: "balance", phrase: "not to fall" },
        Test::Stupidity => &Wording { name: "stupidity", phrase: "for Stupidity" },
        Test::Taunt => &Wording { name: "taunt", phrase: "to ignore a taunt" },
        Test::Spell => &Wording { name: "spell", phrase: "for a spell" },
        Test::Will => &Wording { name: "spell", phrase: "his will" },
        Test::Aptitude => &Wording { name: "aptitude", phrase: "to cast again" },
        Test::Special(wording) => wording,
    }
}

pub(super) fn effect(effect: Effect) -> &'static str {
    match effect {
        Effect::MissesTheBattle => "misses the battle with an old wound",
        Effect::Squabbles => "squabbles, and loses his turn",
        Effect::TurnsOnAFriend => "turns on a friend",
        Effect::RushesTheEnemy => "must go for the enemy",
        Effect::Shambles => "will shamble straight ahead",
        Effect::StandsIdle => "stands and drools",
        Effect::FightingDrunk => "is fighting drunk",
        Effect::RunsWild => "has no minder, and runs wild",
        Effect::RollsItsMove => "moves at random",
        Effect::TripsOnTheChain => "is throttled by his own chain",
        Effect::Crashes => "crashes into a wall",
        Effect::CutsFree => "spends the turn getting out of a net",
        Effect::Taunts => "hurls a taunt",
        Effect::Leaps => "may leap",
        Effect::BlackHunger => "gives in to the Black Hunger",
        Effect::SetsATrap => "sets a trap",
        Effect::SpringsATrap => "springs a trap",
        Effect::EscapesATrap => "gets past a trap",
        Effect::ResistsTheSpell => "is untouched by the magic",
        Effect::Dispels => "cancels the spell",
        Effect::MissedByTheSpell => "is missed",
        Effect::Enchanted => "comes under the spell",
        Effect::Healed => "is healed",
        Effect::HungerEnds => "pays for the Black Hunger",
        Effect::Favoured => "is favoured by the gods",
        Effect::SoundsAHorn => "sounds the war horn",
        Effect::StruckDown => "is struck down by the gods",
    }
}

pub(super) fn result(game: &Game, winner: Option<Side>, ending: Ending) -> String {
    let how = ending.wording(winner);
    let who =
        winner.map_or("A draw".to_owned(), |side| format!("The {side} ({}) wins", game.pairing().warbands[side].name));
    format!("{who} in turn {}: {how}.", game.turn().0)
}

pub(super) fn state(state: State) -> &'static str {
    match state {
        State::Standing => "standing",
        State::KnockedDown => "knocked down",
        State::Stunned => "stunned",
        State::OutOfAction => "out of action",
    }
}

/// Whether the two warbands have a name in common, so that every name needs its side's letter.
fn are_namesakes(game: &Game) -> bool {
    let [attackers, defenders] = Side::BOTH.map(|side| &game.pairing().warbands[side].warriors);
    attackers.iter().any(|attacker| defenders.iter().any(|defender| defender.name() == attacker.name()))
}

pub(crate) fn name(game: &Game, model: ModelId) -> String {
    let mut name = game.warrior(model).name().replace(char::is_control, " ");
    if let Some(place) = game.pairing().summoned.beside(model).iter().position(|it| it == model) {
        name += &format!(" {}", place + 1);
    }
    match model.owner() {
        None => name + " (N)",
        _ if !are_namesakes(game) => name,
        Some(Side::Attacker) => name + " (A)",
        Some(Side::Defender) => name + " (D)",
    }
}

/// "a sword", "an axe", "claws".
pub(crate) fn with_article(noun: &str) -> String {
    let head = noun.split(" with ").next().unwrap_or(noun);
    if head.ends_with('s') && !head.ends_with("ss") || head.ends_with("water") {
        return noun.to_owned();
    }
    format!("{} {noun}", if noun.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" })
}

/// To a tenth of an inch.
pub(crate) fn inches(length: Inches) -> String {
    format!("{}\"", (length.0 * 10.0).round() / 10.0 + 0.0)
}

/// The scenario's name for a piece that it places, or else the piece's kind and number.
pub(crate) fn piece_name(game: &Game, id: PieceId) -> String {
    let fixtures = &game.scenario().terrain.plan().fixtures;
    if let Some(fixture) = fixtures.iter().find(|fixture| fixture.id == id) {
        return fixture.name.clone();
    }
    let kind: Kind = game.layout().piece(id).kind;
    let alike = game.layout().pieces().take(id.index() + 1).filter(|(_, piece)| piece.kind == kind);
    format!("{kind} {}", alike.count())
}

pub(crate) fn piece_and_place(game: &Game, id: PieceId) -> String {
    let centre = game.layout().piece(id).rect.centre();
    format!("{} at ({:.0}, {:.0})", piece_name(game, id), centre.x, centre.y)
}

pub(crate) fn for_each_side(BySide([attacker, defender]): BySide<u8>) -> String {
    format!("attacker {attacker}, defender {defender}")
}

/// Whole inches from the west and south edges, and the terrain there.
pub(crate) fn place(game: &Game, position: Position) -> String {
    let standing_in = || {
        let is_swimming =
            game.scenario.has_water() && game.layout().is_in_water(Stand { position, base: Default::default() });
        let rank = |kind| match kind {
            Kind::Tower | Kind::Ruin | Kind::Wood => Some((2, "in")),
            // Whoever is over its side with a part of his base is still in the water.
            Kind::Bridge if is_swimming => None,
            Kind::Bridge => Some((2, "on")),
            Kind::River | Kind::Marsh => Some((1, "in")),
            Kind::Hill | Kind::Wall | Kind::Building | Kind::Area => None,
        };
        let under = game.layout().pieces().filter(|(_, piece)| piece.rect.contains(position.at));
        let ranked = under.filter_map(|(id, piece)| Some((rank(piece.kind)?, id)));
        ranked.max_by_key(|&(rank, _)| rank).map(|((_, word), id)| (word, id))
    };
    let terrain = match position.level {
        Level::Floor(id) => Some(("atop", id)),
        Level::Ladder(id) => Some(("on the ladder of", id)),
        Level::Ground => standing_in(),
    };
    let terrain = terrain.map_or(String::new(), |(word, id)| {
        let name = piece_name(game, id).replace('_', " ");
        format!(" {word} {}{name}", if name.ends_with(|last: char| last.is_ascii_digit()) { "" } else { "the " })
    });
    format!("({:.0}, {:.0}){terrain}", position.at.x.abs(), position.at.y.abs())
}

pub(super) fn either<'a>(success: bool, yes: &'a str, no: &'a str) -> &'a str {
    if success { yes } else { no }
}

#[cfg(test)]
mod tests {
    use super::with_article;

    #[test]
    fn a_weapon_takes_its_article_whatever_it_is_coated_with() {
        let weapons = ["axe", "cutlass", "sword with black lotus", "claws with dark venom"];
        assert_eq!(
            weapons.map(with_article),
            ["an axe", "a cutlass", "a sword with black lotus", "claws with dark venom"]
        );
    }
}
