//! The accelerated queries against plain versions, on random tables. A case within rounding of a limit may go either
//! way.

use watchsim_tabletop::vectors::SimdMask;
use watchsim_tabletop::{
    Crowd, Dice, Gait, Inches, Kind, MAX_MODELS, ModelId, ModelSet, Places, Rect, Roll, Side, Sight, Stream, StreamId,
    nearest_on_line, vectorised,
};

use super::*;

const ROUNDING: f32 = 0.01;

fn anywhere(dice: &mut Stream, within: f32) -> Vec2 {
    Vec2::splat(24.0) + Vec2::new(dice.between(-within, within), dice.between(-within, within))
}

/// `found` must be those of `among` whose `margin` is negative.
#[track_caller]
fn assert_agrees(found: ModelSet, among: ModelSet, margin: impl Fn(ModelId) -> f32) -> usize {
    assert_eq!(found - among, ModelSet::EMPTY);
    for model in among.iter().filter(|&model| margin(model).abs() > ROUNDING) {
        assert_eq!(found.contains(model), margin(model) < 0.0, "{model:?} by {}", margin(model));
    }
    found.len()
}

#[test]
fn measuring_many_at_once_agrees_with_measuring_each() {
    let (terrain, mut dice) = (bare(&[TOWER]), Dice::for_game(3, 1).stream(StreamId::default()));
    let layout = terrain.layout(0);
    let stand = |dice: &mut Stream| {
        let (at, base) = (anywhere(dice, 7.0), if dice.below(5) == 0 { Base::Large } else { Base::Small });
        Stand { position: if dice.below(5) == 0 { aloft(layout, at.x, at.y) } else { layout.ground(at) }, base }
    };
    let mut found = [0; 6];
    for _ in 0..2000 {
        let (mut crowd, slots) = (Crowd::default(), 1 + dice.below(MAX_MODELS as u32));
        for _ in 0..24 {
            crowd.put(ModelId::new(Side::BOTH[dice.below(2) as usize], dice.below(slots) as usize), stand(&mut dice));
        }
        let among = crowd.present().filter(|_| dice.below(4) > 0);
        let (from, to, range) = (stand(&mut dice), anywhere(&mut dice, 7.0), dice.between(0.0, 6.0));
        let (at, area) = (|model| crowd.stand(model).position.at, Rect::spanning(from.position.at, to));
        let gap = |model| from.gap(crowd.stand(model)).0;
        let apart = |model: ModelId, point: Vec2| match crowd.stand(model).position.level == from.position.level {
            true => point.distance(at(model)) - from.base.radius() - crowd.stand(model).base.radius(),
            false => f32::INFINITY,
        };
        let abreast = |model| nearest_on_line(from.position.at, to, at(model));
        let passing =
            |model| Stand { position: from.position.shifted_to(abreast(model)), ..from }.gap(crowd.stand(model));
        let (gaps, defenders) = (crowd.gaps(from, Side::Defender), among.of(Side::Defender));
        let counts = [
            assert_agrees(crowd.within(from, Inches(range), among), among, |it| gap(it) - range),
            assert_agrees(gaps.within(Inches(range), defenders), defenders, |it| gap(it) - range),
            assert_agrees(crowd.crowding(from, Inches(range), among), among, |it| apart(it, from.position.at) - range),
            assert_agrees(crowd.in_the_way(from, to, among), among, |it| apart(it, abreast(it))),
            assert_agrees(crowd.passed_within(from, from.position.shifted_to(to), Inches(range), among), among, |it| {
                passing(it).0 - range
            }),
            assert_agrees(crowd.near_rect(area, Inches(range), among), among, |it| {
                area.distance(at(it)) - crowd.stand(it).base.radius() - range
            }),
        ];
        found.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
        let outwards: Vec<f32> = gaps.outwards(defenders).map(gap).collect();
        assert!(outwards.len() == defenders.len() && outwards.is_sorted_by(|near, far| *near <= far + ROUNDING));
    }
    assert!(found.iter().all(|&total| total > 1000), "{found:?}");
}

/// What an inch costs a small base at `at`, by looking at every piece.
fn going_at(layout: &Layout, at: Vec2, margin: f32) -> f32 {
    let cost = layout.pieces().map(|(_, piece)| match piece.kind {
        Kind::Wall | Kind::Building if !piece.is_low_wall() && piece.rect.grown(0.5 + margin).contains(at) => {
            f32::INFINITY
        }
        Kind::Wood | Kind::Ruin if piece.rect.contains(at) => 2.0,
        _ => 1.0,
    });
    cost.fold(1.0, f32::max)
}

#[test]
fn a_step_costs_what_pacing_it_out_does_and_a_route_little_more_than_the_best_dog_leg() {
    const PACES: usize = 400;
    let terrain = terrain("", &["terrain.density=2", "terrain.hills=0", "terrain.layouts=8"]).unwrap();
    let (gait, mut dice) = (Gait::default(), Dice::for_game(4, 1).stream(StreamId::default()));
    let (mut barred, mut slowed, mut routes, mut poor, mut excess) = (0, 0, 0, 0, 0.0);
    for trial in 0..1500 {
        let layout = terrain.layout(trial % 8);
        let [from, to] = [(); 2].map(|()| layout.ground(anywhere(&mut dice, 12.0)));
        if !layout.has_footing(from, gait) || !layout.has_footing(to, gait) {
            continue;
        }
        let length = from.at.distance(to.at);
        let paced = |margin: f32| {
            let points = (0..PACES).map(|pace| from.at.lerp(to.at, (pace as f32 + 0.5) / PACES as f32));
            points.map(|at| going_at(layout, at, margin)).sum::<f32>() * length / PACES as f32
        };
        match layout.step_cost(from, to, gait) {
            Some(cost) => assert!((cost.0 - paced(-ROUNDING)).abs() < 0.02 * length, "{from:?} to {to:?}: {cost}"),
            None => assert!(paced(0.1).is_infinite(), "{from:?} to {to:?}"),
        }
        barred += usize::from(paced(0.0).is_infinite());
        slowed += usize::from(paced(0.0) > length + 1.0);

        let corners = layout.pieces().flat_map(|(_, piece)| piece.rect.grown(0.55).corners());
        let by = |at| {
            Some(layout.step_cost(from, layout.ground(at), gait)? + layout.step_cost(layout.ground(at), to, gait)?)
        };
        let Some(dog_leg) = corners.filter_map(by).reduce(Inches::min) else { continue };
        let route = layout.route_cost(from, to, gait).expect("a way is found where there is one");
        poor += usize::from(route.0 > dog_leg.0 * 1.1 + 1.0);
        (routes, excess) = (routes + 1, excess + (route.0 - dog_leg.0).max(0.0));
    }
    assert!(barred > 100 && slowed > 300, "{barred} barred and {slowed} slowed");
    // The search looks only round the pieces that are in the way, so now and then it misses a better line.
    assert!(100 * poor < routes && excess < 0.25 * routes as f32, "{poor} poor and {excess} inches lost in {routes}");
}

#[test]
fn looking_at_many_places_at_once_agrees_with_looking_at_each() {
    let (terrain, mut dice) =
        (terrain("", &["terrain.density=2"]).unwrap(), Dice::for_game(3, 9).stream(StreamId::default()));
    let (mut lines, mut blocked, mut differing, mut sheltered) = (0, 0, 0, 0);
    for number in 0..2000 {
        let layout = terrain.layout(number % 8);
        let (viewer, middle) = (small(layout.ground(anywhere(&mut dice, 22.0))), anywhere(&mut dice, 16.0) - 24.0);
        let positions: [Position; 6] = std::array::from_fn(|_| layout.ground(middle + anywhere(&mut dice, 6.0)));
        let mut places = Places::new(positions[0], Base::Small);
        positions[1..].iter().for_each(|&position| _ = places.add(position));
        let (hidden, shelter) = vectorised!(simd => {
            let places = places.vectors(simd);
            (layout.between(viewer, &places).blocked.to_bitmask(), layout.shelter_at(&places).to_bitmask())
        });
        for (place, stand) in positions.map(small).into_iter().enumerate() {
            let is_blocked = layout.sight(viewer, stand) == Sight::Blocked;
            assert_eq!(shelter >> place & 1 == 1, layout.has_shelter(stand));
            lines += 1;
            blocked += u32::from(is_blocked);
            sheltered += u32::from(layout.has_shelter(stand));
            differing += u32::from((hidden >> place & 1 == 1) != is_blocked);
        }
    }
    // One ray is stopped where the referee's other three may get by.
    assert!(
        blocked > lines / 4 && sheltered > lines / 10 && differing < lines / 10,
        "{blocked} {sheltered} {differing}"
    );
}
