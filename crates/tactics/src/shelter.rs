//! Places that give cover, and places to shoot from.

use watchsim_mordheim::Game;
use watchsim_tabletop::{Base, Kind, Layout, ModelId, PieceId, Position, Rect, Vec2};

/// For each piece within `reach` of `at`, the nearest place that it covers from an enemy at `danger`.
pub(crate) fn shelters(
    layout: &Layout,
    at: Vec2,
    reach: f32,
    danger: Vec2,
    base: Base,
) -> impl Iterator<Item = Position> {
    let radius = base.radius();
    let places = layout.pieces_near(Rect::around(at, Vec2::splat(2.0 * reach))).filter_map(move |(_, piece)| {
        let away = piece.rect.centre() - danger;
        match piece.kind {
            Kind::Ruin | Kind::Wood => Some(piece.rect.grown(-0.2).nearest(at)),
            Kind::Wall | Kind::Building | Kind::Tower => {
                let size = piece.rect.size();
                let is_across_y = away.y.abs() * size.x > away.x.abs() * size.y;
                let across =
                    if is_across_y { Vec2::new(0.0, away.y.signum()) } else { Vec2::new(away.x.signum(), 0.0) };
                let behind = piece.rect.grown(-0.1).nearest(at) + across * 120.0;
                (size.dot(across.perp()).abs() > 2.0 * radius).then(|| piece.rect.grown(radius + 0.05).nearest(behind))
            }
            _ => None,
        }
    });
    places.filter(move |place| place.distance_squared(at) <= reach * reach).map(|place| layout.ground(place))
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
