use watchsim_tabletop::{
    Base, Crowd, Dice, Gait, Inches, Layout, Level, ModelId, Mover, OVER_THE_WALL, Obstruction, Path, Position, Roll,
    Side, Stand, StreamId, Vec2,
};

use crate::{RIVER, TOWER, aloft, bare, ground, small, terrain};

const SWIMMER: Gait = Gait { base: Base::Small, swims: true, woodwise: false };

#[track_caller]
fn assert_near(found: Inches, expected: f32) {
    assert!((found.0 - expected).abs() < 0.12, "{found:?} is not {expected}");
}

fn cost(pieces: &[&str], gait: Gait, from: (f32, f32), to: (f32, f32)) -> Inches {
    let terrain = bare(pieces);
    let layout = terrain.layout(0);
    layout.route_cost(ground(layout, from.0, from.1), ground(layout, to.0, to.1), gait).unwrap()
}

/// One attacker at `start`, and standing defenders at `enemies`.
fn crowd(start: Position, enemies: &[Position]) -> Crowd {
    let mut crowd = Crowd::default();
    crowd.put(ModelId::new(Side::Attacker, 0), small(start));
    enemies.iter().enumerate().for_each(|(slot, &at)| crowd.put(enemy(slot), small(at)));
    crowd
}

fn enemy(slot: usize) -> ModelId {
    ModelId::new(Side::Defender, slot)
}

fn mover<'a>(layout: &'a Layout, crowd: &'a Crowd) -> Mover<'a> {
    let model = ModelId::new(Side::Attacker, 0);
    let gait = Gait { base: crowd.stand(model).base, ..Gait::default() };
    Mover { layout, crowd, model, gait, blockers: crowd.present().of(Side::Defender) }
}

#[test]
fn a_route_goes_round_a_building_by_its_corners() {
    // The base's centre turns 2.5" out from the middle: two legs of (2.5, 6) and one of 5.
    assert_near(cost(&[r#"kind = "building""#], Gait::default(), (24.0, 15.5), (24.0, 32.5)), 6.5 + 5.0 + 6.5);
}

#[test]
fn a_wood_costs_double_unless_going_round_is_cheaper() {
    let (wide, narrow) = (r#"kind = "wood", width = 40"#, r#"kind = "wood", width = 3, depth = 6"#);
    assert_near(cost(&[wide], Gait::default(), (24.0, 20.0), (24.0, 28.0)), 2.0 + 8.0 + 2.0);
    assert_near(cost(&[wide], Gait { woodwise: true, ..Gait::default() }, (24.0, 20.0), (24.0, 28.0)), 8.0);
    assert_near(cost(&[narrow], Gait::default(), (24.0, 19.0), (24.0, 29.0)), 2.5 + 6.0 + 2.5);
}

#[test]
fn a_move_along_the_very_edge_of_a_wood_keeps_to_its_budget() {
    let terrain = bare(&[r#"kind = "wood", x = 21, y = 15, width = 6, depth = 4"#]);
    let layout = terrain.layout(0);
    for drift in [-1e-3, -1e-5, -2e-6, 0.0, 2e-6, 1e-5, 1e-3] {
        for north in 20..40 {
            let (from, to) = (ground(layout, 24.0, 15.5), ground(layout, 24.0 + drift, north as f32));
            let (end, _) = layout.step_towards(from, to, Gait::default(), Inches(4.0));
            let cost = layout.step_cost(from, end, Gait::default()).unwrap();
            assert!(cost.is_within(Inches(4.0)) && end.at.y > 17.9, "{drift} to {north}: {cost} to {end:?}");
        }
    }
}

#[test]
fn a_low_wall_costs_nothing_but_cannot_be_stood_on() {
    let wall = r#"kind = "wall", width = 20, depth = 0.25"#;
    assert_near(cost(&[wall], Gait::default(), (24.0, 20.0), (24.0, 28.0)), 8.0);
    let terrain = bare(&[wall]);
    assert!(!terrain.layout(0).has_footing(ground(terrain.layout(0), 24.0, 24.5), Gait::default()));
}

#[test]
fn the_river_is_swum_at_a_quarter_speed_or_crossed_by_the_bridge() {
    assert_near(cost(&RIVER[..1], SWIMMER, (5.0, 23.0), (5.0, 31.0)), 1.0 + 24.0 + 1.0);
    assert_near(cost(&RIVER, Gait::default(), (19.5, 21.0), (19.5, 33.0)), 5.0 + 6.0 + 5.0);
    assert_near(cost(&RIVER, SWIMMER, (15.0, 27.0), (7.0, 27.0)), 4.0);
    let terrain = bare(&RIVER[..1]);
    let layout = terrain.layout(0);
    assert_eq!(layout.route_cost(ground(layout, 5.0, 23.0), ground(layout, 5.0, 31.0), Gait::default()), None);
}

#[test]
fn the_platform_is_reached_by_the_door_and_the_ladder() {
    let terrain = bare(&[TOWER]);
    let layout = terrain.layout(0);
    for base in [Base::Small, Base::Large] {
        let gait = Gait { base, ..Gait::default() };
        assert_near(
            layout.route_cost(ground(layout, 24.0, 30.0), aloft(layout, 24.0, 23.0), gait).unwrap(),
            6.0 + 4.0 + 1.0,
        );
        assert!(layout.route_cost(ground(layout, 24.0, 18.0), aloft(layout, 24.0, 23.0), gait).unwrap() > Inches(18.0));
    }
}

#[test]
fn a_move_that_runs_out_on_the_ladder_stops_on_it() {
    let terrain = bare(&[TOWER]);
    let layout = terrain.layout(0);
    let (crowd, mut path) = (crowd(ground(layout, 24.0, 26.0), &[]), Path::new());
    assert!(mover(layout, &crowd).head_for(aloft(layout, 23.0, 23.0), Inches(4.0), &mut path));
    let end = path[path.len() - 1];
    assert!(matches!(end.level, Level::Ladder(_)));
    assert_near(Inches(end.z), 2.0);
}

#[test]
fn two_bases_pass_abreast_on_the_bridge_and_one_in_the_middle_bars_it() {
    let terrain = bare(&RIVER);
    let layout = terrain.layout(0);
    let path = [ground(layout, 23.5, 23.0), ground(layout, 23.5, 31.0)];
    let measure = |x| mover(layout, &crowd(path[0], &[ground(layout, x, 27.0)])).measure(&path);
    assert_eq!(measure(24.5), Ok(Inches(8.0)));
    assert_eq!(measure(24.0), Err(Obstruction::Enemy));
}

#[test]
fn a_model_steps_round_a_standing_enemy() {
    let terrain = bare(&[]);
    let layout = terrain.layout(0);
    let (crowd, mut path) = (crowd(ground(layout, 10.0, 10.0), &[ground(layout, 10.0, 13.0)]), Path::new());
    assert!(mover(layout, &crowd).head_for(ground(layout, 10.0, 16.0), Inches(8.0), &mut path));
    assert_eq!(path.last(), Some(&ground(layout, 10.0, 16.0)));
    assert!((6.2..6.6).contains(&mover(layout, &crowd).measure(&path).unwrap().0));
}

#[test]
fn a_charge_reaches_exactly_as_far_as_the_gap_between_bases() {
    let terrain = bare(&[]);
    let layout = terrain.layout(0);
    let reach = |y| {
        let crowd = crowd(ground(layout, 10.0, 10.0), &[ground(layout, 10.0, y)]);
        mover(layout, &crowd).close_with(enemy(0), Inches(8.0), &mut Path::new())
    };
    assert_near(reach(19.0).unwrap(), 8.0);
    assert_eq!(reach(19.05), None);
}

#[test]
fn models_on_either_side_of_a_low_wall_are_in_contact() {
    let terrain = bare(&[r#"kind = "wall", width = 20, depth = 0.25"#]);
    let layout = terrain.layout(0);
    let (crowd, mut path) = (crowd(ground(layout, 24.0, 18.0), &[ground(layout, 24.0, 24.7)]), Path::new());
    assert_near(mover(layout, &crowd).close_with(enemy(0), Inches(8.0), &mut path).unwrap(), 5.375);
}

#[test]
fn a_full_platform_is_charged_from_the_top_of_the_ladder() {
    let terrain = bare(&[TOWER]);
    let layout = terrain.layout(0);
    let garrison = [(22.0, 22.0), (26.0, 22.0), (22.0, 26.0), (26.0, 26.0)].map(|(x, y)| aloft(layout, x, y));
    let ends_on = |defenders: usize| {
        let (crowd, mut path) = (crowd(ground(layout, 24.0, 25.0), &garrison[..defenders]), Path::new());
        mover(layout, &crowd).close_with(enemy(0), Inches(8.0), &mut path).unwrap();
        path[path.len() - 1].level
    };
    assert!(matches!(ends_on(3), Level::Floor(_)));
    assert!(matches!(ends_on(4), Level::Ladder(_)));
}

/// Whatever the steering proposes must pass the check that the referee applies.
#[test]
fn every_move_and_charge_found_is_legal() {
    let file = format!(
        "pieces.tower = {{ kind = \"tower\", x = 30, y = 34, door = \"west\" }}\npieces.river = {{ {} }}\n\
         pieces.bridge = {{ {} }}",
        RIVER[0], RIVER[1]
    );
    let terrain = terrain(&file, &["terrain.density=2", "terrain.floors=0.5", "terrain.layouts=16"]).unwrap();
    let mut dice = Dice::for_game(2, 1).stream(StreamId::default());
    let (mut moves, mut charges, mut path) = (0, 0, Path::new());
    for trial in 0..30_000 {
        let layout = terrain.layout(trial % 16);
        let hub = if trial % 2 == 0 {
            Vec2::new(27.0, 31.0)
        } else {
            Vec2::new(dice.between(6.0, 42.0), dice.between(6.0, 42.0))
        };
        let mut anywhere = |base| {
            let at = hub + Vec2::new(dice.between(-6.0, 6.0), dice.between(-6.0, 6.0));
            let floor = layout.pieces().find(|(_, piece)| piece.has_floor() && piece.rect.contains(at) && dice.heads());
            Stand { position: floor.map_or(layout.ground(at), |(id, piece)| piece.on_floor(id, at, base)), base }
        };
        let mut crowd = Crowd::default();
        for slot in 0..12 {
            let model = ModelId::new(Side::BOTH[slot % 2], slot / 2);
            let stand = anywhere(if (slot + trial) % 7 == 0 { Base::Large } else { Base::Small });
            let gait = Gait { base: stand.base, ..Gait::default() };
            if (Mover { layout, crowd: &crowd, model, gait, blockers: crowd.present() }).fits(stand.position) {
                crowd.put(model, stand);
            }
        }
        let (goal, mover) = (anywhere(Base::Large).position, mover(layout, &crowd));
        if !crowd.present().contains(mover.model) {
            continue;
        }
        let budget = Inches(dice.between(1.0, 12.0));
        let swimmer = Mover { gait: Gait { swims: trial % 3 == 0, ..mover.gait }, ..mover };
        if swimmer.head_for(goal, budget, &mut path) {
            moves += 1;
            assert!(
                swimmer.measure(&path).is_ok_and(|cost| cost.is_within(budget)),
                "{trial}: {:?} {budget} {path:?}",
                swimmer.measure(&path)
            );
            assert!(swimmer.can_rest(path[path.len() - 1]), "{trial}: {path:?}");
        }
        if crowd.present().contains(enemy(0)) && mover.close_with(enemy(0), budget, &mut path).is_some() {
            charges += 1;
            let end = path[path.len() - 1];
            assert!(
                mover.measure(&path).is_ok_and(|cost| cost.is_within(budget)),
                "{trial}: {:?} {budget} {path:?}",
                mover.measure(&path)
            );
            assert!(mover.fits(end), "{trial}: {path:?}");
            let gap = mover.standing_at(end.shifted_to(end.at)).gap(crowd.stand(enemy(0)));
            assert!(matches!(end.level, Level::Ladder(_)) || gap <= OVER_THE_WALL + Inches(0.4), "{trial}: {gap}");
        }
    }
    assert!(moves > 10_000 && charges > 2_000, "only {moves} moves and {charges} charges were tried");
}
