//! The bundled club scenarios: the odds and the certainties that follow from each one's text.

use watchsim_mordheim::special::blocks::actions::Tried;
use watchsim_mordheim::special::blocks::awards::Won;
use watchsim_mordheim::special::blocks::events::{EffectApplied, Happening};
use watchsim_mordheim::special::blocks::objects::Carrying;
use watchsim_mordheim::{Ending, Event, Illegal, MoveKind, Test};
use watchsim_staging::{
    Lineup, Order, Record, Stage, a, assert_all, assert_chance, assert_mean, d, each, man, post, saw, simple_lineup,
    special,
};
use watchsim_tabletop::Side::{Attacker, Defender};
use watchsim_tabletop::{COMPASS, ModelId, ModelSet, Side};
use watchsim_warriors::CombatEvent;

fn records(name: &str, sets: &str, count: u64) -> Vec<Record> {
    let lineup = simple_lineup(name, sets);
    (1..=count).map(|game| lineup.record(game)).collect()
}

fn times(record: &Record, event: &str) -> usize {
    each!(record, Happening { name, .. } if name == event => ()).len()
}

/// Whether the model passed each test that an event set it.
fn trials(record: &Record, taker: ModelId) -> Vec<bool> {
    each!(record, Event::Test { model, test: Test::Special(_), passed, .. } if model == taker => passed)
}

#[test]
fn the_staked_out_act_on_an_initiative_test_that_a_six_always_fails() {
    for (initiative, chance) in [(3, 1.0 / 2.0), (4, 2.0 / 3.0), (5, 5.0 / 6.0), (7, 5.0 / 6.0)] {
        let defender = man(24.0, 30.0).profile(&format!("4 3 3 3 3 1 {initiative} 1 7")).leader();
        let stage = Stage::of("stake-out", [man(24.0, 2.0)], [defender]).order(1, d(0), Order::walk(24.0, 33.0));
        assert_chance((1..=400).map(|game| !stage.attempt(game).moves(d(0)).is_empty()), chance);
    }
}

#[test]
fn no_charge_lands_in_the_first_turn_of_a_stake_out() {
    for record in records("stake-out", "turn_limit=1", 60) {
        assert!(!saw!(record.opening(), Event::Engage { .. }), "{record}");
    }
}

/// The searcher stands in the cache, and then walks to his corner with all that he found.
fn finder(side: Side) -> Stage {
    let (searcher, corner) = (ModelId::new(side, 0), if side == Attacker { 4.0 } else { 44.0 });
    let actors = |its| [if its == side { man(24.0, 40.0).profile("10 3 3 3 3 1 3 1 7") } else { man(24.0, 2.0) }];
    let middle = f32::midpoint(24.0, corner);
    let stage = Stage::of("finders-keepers", actors(Attacker), actors(Defender)).set("scenery.outskirts.count=0");
    let way = [(2, 24.0, 33.0), (3, middle, 20.0), (4, corner, 7.0)];
    let stage =
        way.into_iter().fold(stage.turns(5), |stage, (turn, x, y)| stage.order(turn, searcher, Order::run(x, y)));
    stage.order(1, searcher, Order::Light).order(5, searcher, Order::leave(corner, 0.5))
}

#[test]
fn one_shard_is_half_of_the_cache_two_times_in_three() {
    let stage = finder(Attacker).set("objects.shards.limit=1");
    assert_chance(stage.games(300).map(|record| record.outcome.winner == Some(Attacker)), 2.0 / 3.0);
    for side in Side::BOTH {
        assert_all(
            finder(side).set("objects.shards.limit=2").games(20).map(|record| record.outcome.winner),
            Some(side),
        );
    }
}

#[test]
fn no_shard_moves_before_a_search_ends() {
    let record = finder(Attacker).play();
    let first = |wanted: &dyn Fn(Event<'static>) -> bool| record.events().position(wanted).unwrap();
    assert!(
        first(&|it| special::<Tried>(it).is_some_and(|it| it.done)) < first(&|it| special::<Carrying>(it).is_some())
    );
    let unfinished = finder(Attacker).turns(1).set("actions.search.turns=2");
    assert!(!saw!(unfinished.play(), Carrying::Placed { .. } | Carrying::PickUp { .. }));
}

#[test]
fn the_hazards_of_black_fire_pass_come_by_their_table() {
    let stage = Stage::of("black-fire-pass", [man(2.0, 2.0)], [man(46.0, 24.0)]);
    let games: Vec<Record> = stage.games(4000).collect();
    for (event, chance) in [("rockfall", 1.0 / 18.0), ("wind", 1.0 / 18.0), ("orcs", 1.0 / 36.0), ("troll", 1.0 / 36.0)]
    {
        assert_chance(games.iter().map(|record| times(record, event) == 1), chance);
    }
    let falls = games.iter().filter(|record| times(record, "rockfall") == 1);
    assert_chance(falls.flat_map(|record| [a(0), d(0)].map(|model| trials(record, model) == [false])), 0.5);
}

#[test]
fn the_heretics_help_comes_by_the_fifth_turn() {
    let sets = "turn_limit=5 attacker.rout.enabled=false defender.rout.enabled=false models.warlock.bonus.t=7 \
        attacker.extra_models=-9";
    let turn_of_help = |record: &Record| (2..=5).find(|&turn| times(&record.during(turn, Defender), "help") == 1);
    let lasting = records("hunt-the-heretic", &format!("{sets} attacker.bonus.m=-3"), 400);
    let turns: Vec<_> = lasting.iter().filter(|it| it.outcome.ending == Ending::TURN_LIMIT).map(turn_of_help).collect();
    assert!(turns.iter().all(Option::is_some), "{turns:?}");
    for (turn, chance) in [(2, 1.0 / 2.0), (3, 1.0 / 3.0), (4, 5.0 / 36.0), (5, 1.0 / 36.0)] {
        assert_chance(turns.iter().map(|&it| it == Some(turn)), chance);
    }
}

#[test]
fn the_bandits_shoot_a_d6_of_bolts_at_the_usual_odds() {
    // The lair's south wall is at 20, and the low wall at 12.
    let cover = "pieces.wall.kind=wall pieces.wall.width=8 pieces.wall.depth=0.5";
    for (y, sets, chance) in [
        (10.0, String::new(), 1.0 / 2.0),
        (2.0, String::new(), 1.0 / 3.0),
        (10.0, format!("{cover} pieces.wall.y=11"), 1.0 / 3.0),
        (2.0, format!("{cover} pieces.wall.y=3"), 1.0 / 6.0),
    ] {
        let target = post(24.0, y);
        let stage = Stage::of("bounty-hunting", [target], [man(2.0, 70.0)])
            .set(&format!("edges_by_lot=false table.depth=72 pieces.lair.y=24 {sets}"));
        let volleys: Vec<_> =
            stage.games(300).map(|it| each!(it, Event::Combat(CombatEvent::Shot { hit, .. }) => hit)).collect();
        assert_mean(volleys.iter().map(|volley| volley.len() as f64), 3.5);
        assert_chance(volleys.into_iter().flatten(), chance);
    }
}

#[test]
fn eight_bandits_are_worth_68_gold_on_average() {
    let stage = Stage::of("bounty-hunting", [man(2.0, 2.0)], [man(46.0, 46.0)]).set("at_turn_limit=attacker");
    let bounty =
        |record: Record| each!(record, Won { name: "bounty", amount, .. } => f64::from(amount)).iter().sum::<f64>();
    assert_mean(stage.games(300).map(bounty), 68.0);
}

#[test]
fn the_woods_put_a_man_of_leadership_seven_to_flight_five_times_in_twelve() {
    let wood =
        "scenery.forest.count=0 models.things.count=0 pieces.wood.kind=wood pieces.wood.width=10 pieces.wood.depth=10";
    let stage = Stage::of("thing-in-the-woods", [man(24.0, 24.0), man(25.5, 24.0)], [man(2.0, 46.0)])
        .set(wood)
        .set("first_turn=attacker");
    let flees = |record: Record| record.opening().moves(a(0)).iter().any(|it| it.0 == MoveKind::Flee);
    assert_chance(stage.games(500).map(flees), 5.0 / 12.0);
}

#[test]
fn a_hurt_thing_heals_one_turn_in_three_and_never_above_three_wounds() {
    use watchsim_mordheim::special::blocks::events::ConditionRoll;
    let games = records("thing-in-the-woods", "", 150);
    let healings = |record: &Record| each!(record, EffectApplied::Healed { wounds, .. } => wounds);
    assert_chance(
        games.iter().flat_map(|it| each!(it, ConditionRoll { of: "healing", passed, .. } => passed)),
        1.0 / 3.0,
    );
    assert!(games.iter().flat_map(healings).all(|wounds| wounds <= 3));
    let unhurt = records(
        "thing-in-the-woods",
        "turn_limit=1 attacker.bonus.bs=-9 defender.bonus.bs=-9 models.things.passive=true",
        30,
    );
    assert!(unhurt.iter().all(|it| !saw!(it, ConditionRoll { .. })));
}

#[test]
fn each_building_turns_out_two_to_four_villagers() {
    // From the middle of the hamlet, every building is within earshot.
    let stage = Stage::of("frenzied-mob", [man(24.0, 12.0).hero()], [man(24.0, 47.0)])
        .set("zones.earshot.range=60 first_turn=attacker");
    let stage = stage.order(1, a(0), Order::walk(24.0, 11.0));
    let roused = |record: &Record| each!(record, Event::Arrive { model, .. } if model.is_neutral() => ()).len();
    let mobs: Vec<usize> = (1..=600).map(|game| roused(&stage.attempt(game))).collect();
    assert!(mobs.iter().all(|size| (4..=16).contains(size)), "{mobs:?}");
    let one = stage.set("scenery.homes.count=1");
    let sizes: Vec<usize> = (1..=300).map(|game| roused(&one.attempt(game))).collect();
    (2..=4).for_each(|size| assert_chance(sizes.iter().map(|&it| it == size), 1.0 / 3.0));
}

#[test]
fn the_whole_mob_is_nine_strong_on_average() {
    // Each layout rolls its own number of buildings.
    let sets = "terrain.layouts=300 terrain.density=0 turn_limit=1 zones.earshot.range=60";
    let roused = |record: Record| {
        record.outcome.extras[0].filter(|it| saw!(record, Event::Arrive { model, .. } if model == it)).len() as f64
    };
    assert_mean(records("frenzied-mob", sets, 120).into_iter().map(roused), 9.0);
}

#[test]
fn the_lost_prince_wanders_a_d6_each_round() {
    let stage = Stage::of("lost-prince", [man(2.0, 2.0)], [man(46.0, 46.0)]);
    let wanders =
        stage.games(400).map(|it| each!(it, Carrying::Walks { from, at, .. } => f64::from(from.at.distance(at.at))));
    assert_mean(wanders.map(|lengths| <[f64; 1]>::try_from(lengths).unwrap()[0]), 3.5);
}

#[test]
fn the_prince_keeps_to_one_guide_until_that_one_falls_or_flees() {
    let mut changes = 0;
    for record in records("lost-prince", "attacker.rout.enabled=false defender.rout.enabled=false", 60) {
        let (mut guide, mut shaken) = (None, ModelSet::EMPTY);
        for event in record.events() {
            match (event, special(event)) {
                (
                    Event::Combat(CombatEvent::OutOfAction { model, .. })
                    | Event::Move { model, kind: MoveKind::Flee, .. },
                    _,
                ) => shaken |= model,
                (Event::Test { model, test: Test::AllAlone, passed: false, .. }, _) => shaken |= model,
                (_, Some(Carrying::PickUp { model, .. })) => assert_eq!(guide.replace(model), None, "{record}"),
                (_, Some(Carrying::Drop { model, .. })) => {
                    assert!(guide.take() == Some(model) && shaken.contains(model), "{record}");
                    changes += 1;
                }
                _ => {}
            }
        }
    }
    assert!(changes > 0);
}

#[test]
fn a_victim_who_is_never_freed_dies_after_six_rounds_and_nobody_routs() {
    let guarded = Stage::of("kidnapped", [man(2.0, 2.0)], [man(24.0, 24.9)]).turns(30).play();
    assert_eq!(
        (guarded.outcome.winner, guarded.outcome.ending.name, guarded.outcome.turns.0),
        (Some(Defender), "sacrificed", 6)
    );
    assert!(
        records("kidnapped", "", 40)
            .iter()
            .all(|it| !saw!(it, Event::RoutTest { .. }) && it.outcome.ending != Ending::ROUT)
    );
}

#[test]
fn the_temple_fire_grows_by_its_table_and_ends_every_game_by_round_17() {
    let sturdy = |x| post(x, 3.0);
    let stage = Stage::of("burn-the-witches", [sturdy(3.0)], [sturdy(33.0)]).turns(30);
    let games: Vec<Record> = stage.games(500).collect();
    let results = |round| {
        games.iter().flat_map(move |game| {
            Side::BOTH.map(|side| each!(game.during(round, side), EffectApplied::Table { result, .. } => result))
        })
    };
    assert!(results(1).all(|rolls| rolls.is_empty()));
    for (result, in_36) in
        [(None, 15.0), (Some("smoke"), 11.0), (Some("thick_smoke"), 9.0), (Some("falling_beams"), 1.0)]
    {
        assert_chance(results(2).map(|rolls| rolls == [result]), in_36 / 36.0);
    }
    assert_chance(results(7).flatten().map(|result| result == Some("roof_falls")), 1.0 / 36.0);
    assert!(games.iter().all(|it| (7..=17).contains(&it.outcome.turns.0) && it.outcome.winner == Some(Attacker)));
}

#[test]
fn one_in_six_goes_astray_in_the_mists() {
    let stage = Stage::of("death-in-the-mists", [man(10.0, 10.0)], [man(40.0, 40.0)]);
    assert_chance(stage.games(600).map(|record| !record.moves(a(0)).is_empty()), 1.0 / 6.0);
}

#[test]
fn one_who_goes_astray_passes_his_friends() {
    let ring = COMPASS.map(|way| man(10.0 + 2.2 * way.x, 10.0 + 2.2 * way.y));
    let stage = Stage::of("death-in-the-mists", [&[man(10.0, 10.0)][..], &ring].concat(), [man(40.0, 40.0)]);
    let is_beyond = |record: Record| {
        saw!(record, Event::Move { model, path, .. } if model == a(0)
        && path[1].at.distance(path[0].at) > 4.0)
    };
    assert!(stage.games(100).any(is_beyond));
}

#[test]
fn the_mists_hide_a_model_8_inches_off_seven_times_in_twelve_and_one_beyond_12_always() {
    let shots = |gap: f32| {
        let stage = Stage::of("death-in-the-mists", [man(10.0, 10.0).gear("bow")], [post(10.0, 11.0 + gap)]);
        let stage = stage.set("deployment_gap=0").order(1, a(0), Order::shoot(d(0)));
        let steady = (1..=600).map(|game| stage.attempt(game).opening()).filter(|it| it.moves(a(0)).is_empty());
        steady.map(|it| saw!(it, Event::Combat(CombatEvent::Shot { .. }))).collect::<Vec<_>>()
    };
    assert_chance(shots(7.95), 5.0 / 12.0);
    assert_all(shots(12.1), false);
}

#[test]
fn a_man_walks_two_inches_in_marsh_and_one_in_bog() {
    for (move_cost, inches) in [(2, 2.0), (4, 1.0)] {
        let mire = format!(
            "scenery.marshes.count=0 scenery.bogs.count=0 zones.mire.shape=rectangle zones.mire.move_cost={move_cost}"
        );
        let walk = |by: f32| {
            let stage = Stage::of("lost-in-the-bogs", [man(24.0, 24.0)], [man(2.0, 46.0)]).set(&mire);
            stage.order(1, a(0), Order::walk(24.0, 24.0 + by)).attempt(1).refusals()
        };
        assert_eq!((walk(inches), walk(inches + 0.1)), (vec![], vec![Illegal::TooFar]));
    }
    let lineup = simple_lineup("lost-in-the-bogs", "");
    let wet = lineup.terrain.layout(0).pieces().filter(|(_, it)| it.kind == watchsim_tabletop::Kind::Marsh);
    let costs: Vec<f32> = wet.map(|(_, piece)| piece.move_cost).collect();
    assert_eq!([2.0, 4.0].map(|cost| costs.iter().filter(|&&it| it == cost).count()), [4, 4]);
}

#[test]
fn the_lost_warband_never_moves_first() {
    for record in records("lost-in-the-bogs", "turn_limit=1 roles.fixed=false attacker.warband=skaven", 20) {
        assert_eq!(record.entries.iter().find(|it| matches!(it.event, Event::Turn)).map(|it| it.side), Some(Attacker));
    }
}
