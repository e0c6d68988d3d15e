//! Places that give cover, and places to shoot from.

use watchsim_mordheim::Game;
use watchsim_tabletop::{Base, Inches, Kind, Layout, ModelId, PieceId, Position, Rect, Vec2};

/// The nearest place within `reach` of `at` that terrain covers from an enemy at `danger`. With `to_shoot`, only
/// places that can be seen out of: the enemy's side of a wood, a ruin, or behind a low wall.
pub(crate) fn shelter_near(
    layout: &Layout,
    at: Vec2,
    reach: Inches,
    danger: Vec2,
    base: Base,
    to_shoot: bool,
) -> Option<Position> {
    let radius = base.radius();
    let places = layout.pieces_near(Rect::around(at, Vec2::splat(2.0 * reach.0))).filter_map(|(_, piece)| {
        let away = piece.rect.centre() - danger;
        match piece.kind {
            Kind::Ruin => Some(piece.rect.grown(-0.2).nearest(at)),
            Kind::Wood if to_shoot => {
                Some(piece.rect.grown(-0.4).nearest(piece.rect.nearest(at) - away.normalize_or_zero() * 9.0))
            }
            Kind::Wood => Some(piece.rect.grown(-0.2).nearest(at)),
            Kind::Wall | Kind::Building if piece.is_low_wall() || !to_shoot => {
                let across = if away.y.abs() > away.x.abs() {
                    Vec2::new(0.0, away.y.signum())
                } else {
                    Vec2::new(away.x.signum(), 0.0)
                };
                let is_broadside = piece.rect.size().dot(across.perp()).abs() > 2.0 * radius;
                is_broadside.then(|| {
                    piece.rect.grown(radius + 0.05).nearest(piece.rect.grown(-0.1).nearest(at) + across * 120.0)
                })
            }
            _ => None,
        }
    });
    let near = places.map(|place| (place, place.distance(at))).filter(|&(_, distance)| distance <= reach.0);
    near.min_by(|one, other| one.1.total_cmp(&other.1)).map(|(place, _)| layout.ground(place))
}

/// The places round the edge of a floor, those nearest to `facing` first: its corners, then the middles of its sides.
pub(crate) fn parapet(layout: &Layout, floor: PieceId, base: Base, facing: Vec2) -> [Position; 8] {
    let piece = layout.piece(floor);
    let mut corners = piece.floor_space(base).corners();
    let mut middles: [Vec2; 4] = std::array::from_fn(|side| corners[side].midpoint(corners[(side + 1) % 4]));
    for places in [&mut corners, &mut middles] {
        places.sort_unstable_by(|one, other| one.distance_squared(facing).total_cmp(&other.distance_squared(facing)));
    }
    std::array::from_fn(|number| {
        piece.on_floor(floor, if number < 4 { corners[number] } else { middles[number - 4] }, base)
    })
}

/// A free place at the edge of `floor` for `model`, if the floor has room.
pub(crate) fn place_aloft(game: &Game, model: ModelId, floor: PieceId, facing: Vec2) -> Option<Position> {
    let mover = game.mover(model);
    let places = mover.has_room_on(floor).then(|| parapet(game.layout(), floor, mover.gait.base, facing))?;
    places.into_iter().find(|&place| mover.can_rest(place))
}
