//! The buildings that can be entered, and who is in them.

use watchsim_tabletop::{Kind, Layout, ModelSet, PieceId};

use crate::Game;

pub(crate) const KINDS: [Kind; 2] = [Kind::Ruin, Kind::Tower];

pub(crate) fn of(layout: &Layout) -> impl Iterator<Item = PieceId> {
    layout.pieces().filter(|(_, piece)| KINDS.contains(&piece.kind)).map(|(id, _)| id)
}

/// Those of `among` whose base has its centre in or over the piece.
pub fn inside(game: &Game, piece: PieceId, among: ModelSet) -> ModelSet {
    let rect = game.layout.piece(piece).rect;
    among.filter(|model| rect.contains(game.position(model).at))
}
