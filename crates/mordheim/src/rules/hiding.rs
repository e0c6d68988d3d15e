//! Hiding (rulebook, "Movement"). We take it that a model is found when an enemy can see the whole of it.

use watchsim_tabletop::{Inches, Kind, Level, ModelId, ModelSet, Position, Sight};
use watchsim_warriors::State;

use crate::special_rule::dispatch;
use crate::{Event, Game};
use crate::{Referee, Status};

/// Nobody is hidden from `model` within this.
#[inline]
pub fn spotting_distance(game: &Game, model: ModelId) -> Inches {
    game.warrior(model).spotting_distance(game.body(model))
}

/// Whether a side that is unseen would be spotted were `model`, of either side, to take `path`, the dice apart.
#[inline]
pub fn gives_away(game: &Game, model: ModelId, path: &[Position]) -> bool {
    dispatch::gives_away(game, model, path)
}

/// Whether `model` is concealed from all its enemies as they now stand.
fn is_concealed(game: &Game, model: ModelId) -> bool {
    let enemies = game.standing & game.hostile_to(model);
    game.layout.has_shelter(game.stand(model))
        && !game.has_status(model, Status::InPlainView)
        && !is_found_by(game, enemies, model)
}

fn is_found_by(game: &Game, mut seekers: ModelSet, model: ModelId) -> bool {
    let stand = game.stand(model);
    let near = game.crowd.within(stand, game.pairing.longest_spotting_distance, seekers);
    if near.iter().any(|seeker| game.stand(seeker).gap(stand).is_within(spotting_distance(game, seeker))) {
        return true;
    }
    // A wood, ruin or parapet is cover against all who are not in it too, which saves tracing their sight.
    if let Some(piece) = game.layout.enclosure(stand.position).map(|id| game.layout.piece(id))
        && (piece.kind != Kind::Tower || stand.position.level != Level::Ground)
    {
        let size = Inches(piece.rect.size().element_sum() + piece.height);
        seekers = game.crowd.within(stand, size, seekers).filter(|it| piece.rect.contains(game.position(it).at));
    }
    seekers.iter().any(|seeker| game.sight(seeker, model) == Sight::Clear)
}

/// Whether what `model` is doing lets it hide, wherever it is.
#[inline]
pub fn may_hide(game: &Game, model: ModelId) -> bool {
    !(game.actions.may_not_hide | game.engaged | game.fleeing).contains(model)
        && game.body(model).state < State::Stunned
        && !game.has_status(model, Status::MayNotHide)
}

/// Ends a model's move: it hides or stays hidden if its player wishes and it can, and otherwise comes into view.
#[inline]
pub(crate) fn hide_or_show(referee: &mut Referee, model: ModelId, wishes_to_hide: bool) {
    let game = &referee.game;
    let lies_low = game.hidden.contains(model) && !game.actions.moved.contains(model);
    if !(wishes_to_hide && may_hide(game, model) && (lies_low || is_concealed(game, model))) {
        reveal(referee, model);
    } else if !game.hidden.contains(model) {
        referee.game.hidden |= model;
        referee.tell(Event::Hide { model });
    }
}

#[inline]
pub(crate) fn reveal(referee: &mut Referee, model: ModelId) {
    if referee.game.hidden.contains(model) {
        referee.game.hidden -= model;
        referee.tell(Event::Reveal { model });
    }
}

/// Brings into view whoever `seekers` have found by moving or getting up, and whoever is now in plain view.
pub(crate) fn seek(referee: &mut Referee, seekers: ModelSet) {
    if seekers.is_empty() {
        return;
    }
    for model in referee.game.hidden {
        let game = &referee.game;
        let seekers = seekers & game.standing & game.hostile_to(model);
        if seekers.any() && is_found_by(game, seekers, model) || game.has_status(model, Status::InPlainView) {
            reveal(referee, model);
        }
    }
}
