use watchsim_tabletop::{Gait, Kind, Rect, Vec2};

use crate::{ground, terrain};

const POST: &str = r#"
[pieces.tower]
kind = "tower"
from_north = 12
clearance = 12

[pieces.wall]
kind = "wall"
anchor = "tower"
gap_y = -4
depth = 0.25
"#;

fn refusal(sets: &[&str]) -> String {
    terrain(POST, sets).unwrap_err().to_string()
}

#[test]
fn a_piece_follows_its_anchor_and_the_north_edge() {
    let terrain = terrain(POST, &["table.depth=60", "table.width=36"]).unwrap();
    let rect = |name: &str| terrain.plan().fixtures.iter().find(|it| it.name == name).unwrap().piece.rect;
    assert_eq!(rect("tower"), Rect { min: Vec2::new(16.0, 46.0), max: Vec2::new(20.0, 50.0) });
    assert_eq!(rect("wall").max, Vec2::new(20.0, 42.0));
}

#[test]
fn scenery_keeps_out_of_a_clearance_and_leaves_every_layout_passable() {
    let terrain = terrain(POST, &["terrain.density=2"]).unwrap();
    for layout in (0..terrain.layouts()).map(|number| terrain.layout(number)) {
        let tower = layout.pieces().find(|(_, piece)| piece.kind == Kind::Tower).unwrap().1.rect;
        assert!(layout.pieces().count() > 10);
        assert!(layout.pieces().skip(2).all(|(_, piece)| piece.rect.gap(tower) >= 12.0));
        assert!(layout.route_cost(ground(layout, 0.5, 0.5), ground(layout, 24.0, 36.0), Gait::default()).is_some());
    }
}

#[test]
fn the_pool_depends_on_its_seed_alone() {
    let pieces =
        |seed| -> Vec<_> { terrain(POST, &[seed]).unwrap().layout(3).pieces().map(|(_, piece)| *piece).collect() };
    assert_eq!(pieces("terrain.seed=1"), pieces("terrain.layouts=8"));
    assert_ne!(pieces("terrain.seed=1"), pieces("terrain.seed=2"));
}

#[test]
fn impossible_terrain_is_refused_with_its_cause() {
    assert!(refusal(&["pieces.tower.x=47"]).contains("off the 48\" by 48\" table"));
    assert!(refusal(&["pieces.wall.anchor=towr"]).contains("did you mean `tower`?"));
    assert!(refusal(&["pieces.wall.anchor=wall"]).contains("ring"));
    assert!(refusal(&["pieces.wall.gap_y=none"]).contains("overlaps"));
    assert!(refusal(&["pieces.tower.capacity=17"]).contains("only 16 bases"));
    assert!(refusal(&["table.width=120", "table.depth=120", "terrain.density=3"]).contains("the limit is 200"));
}
