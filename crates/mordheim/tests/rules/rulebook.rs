//! The rulebook's scenarios as they are bundled: how they are set up, how they end, and what is refused.

use watchsim_mordheim::special::blocks::objects;
use watchsim_mordheim::special::reserve::ReserveRoll;
use watchsim_mordheim::{Event, Game, Observer, Scenario};
use watchsim_staging::{
    Lineup, Record, SIMPLE, Stage, assert_chance, assert_mean, bundled_scenarios, each, man, saw, scenario,
    simple_lineup,
};
use watchsim_tabletop::Side::{Attacker, Defender};
use watchsim_tabletop::{Edge, ModelId, Side};

fn records(name: &str, sets: &str, count: u64) -> Vec<Record> {
    let lineup = simple_lineup(name, sets);
    (1..=count).map(|game| lineup.record(game)).collect()
}

struct AtFirstTurn<F>(F);

impl<F: FnMut(&Game)> Observer for AtFirstTurn<F> {
    fn see(&mut self, game: &Game, event: Event) {
        if matches!(event, Event::Turn) && game.turn().0 == 1 && game.active() == game.first() {
            self.0(game);
        }
    }
}

/// Looks at each of 200 tables as play begins.
fn inspect(name: &str, sets: &str, look: impl FnMut(&Game)) {
    let (lineup, mut observer) = (simple_lineup(name, &format!("turn_limit=1 {sets}")), AtFirstTurn(look));
    (1..=200).for_each(|game| assert_eq!(lineup.watch(game, Some(&mut observer)).illegal_orders, 0));
}

fn inset(game: &Game, model: ModelId) -> f32 {
    let at = game.position(model).at;
    at.min(48.0 - at).min_element()
}

fn least_gap(game: &Game, one: Side, other: Side) -> f32 {
    let gaps = |model| (game.on_table().of(other) - model).iter().map(move |it| game.gap(model, it).0);
    game.on_table().of(one).iter().flat_map(gaps).fold(f32::MAX, f32::min)
}

#[test]
fn the_find_is_attacked_from_within_six_inches_of_any_edge() {
    let mut edges = Vec::new();
    inspect("defend-the-find", "", |game| {
        let attackers = game.on_table().of(Attacker);
        assert!(attackers.iter().all(|model| inset(game, model) <= 5.51));
        edges.extend(attackers.first().map(|it| Edge::nearest(game.layout().table(), game.position(it).at)));
    });
    assert!(Edge::ALL.iter().all(|edge| edges.contains(edge)));
}

#[test]
fn enemies_set_up_fourteen_inches_apart() {
    for name in ["breakthrough", "chance-encounter"] {
        inspect(name, "", |game| assert!(least_gap(game, Attacker, Defender) >= 14.0));
    }
}

#[test]
fn a_chance_encounter_starts_in_opposite_quarters() {
    inspect("chance-encounter", "", |game| {
        let sign = |model: ModelId| {
            (game.position(model).at - 24.0).signum() * if model.side() == Attacker { 1.0 } else { -1.0 }
        };
        assert!(game.on_table().iter().all(|model| Some(sign(model)) == game.on_table().first().map(sign)));
    });
}

#[test]
fn the_quicker_leader_more_often_goes_first() {
    let stage = Stage::field([man(5.0, 5.0).profile("I4")], [man(40.0, 40.0)]).set("first_turn=initiative");
    // A pip ahead, he wins 21 rolls of 36 and ties 5.
    let goes_first =
        |it: Record| it.entries.iter().find(|entry| matches!(entry.event, Event::Turn)).unwrap().side == Attacker;
    assert_chance(stage.games(2000).map(goes_first), 21.0 / 31.0);
}

#[test]
fn there_are_d3_plus_one_tokens_away_from_the_edges_and_each_other() {
    let mut counts = Vec::new();
    inspect("wyrdstone-hunt", "", |game| {
        let places: Vec<_> = objects::items(game).iter().map(|token| token.at.at).collect();
        for (number, &at) in places.iter().enumerate() {
            assert!(at.min(48.0 - at).min_element() > 10.0 && places[..number].iter().all(|it| it.distance(at) >= 6.0));
        }
        counts.push(places.len() as f64);
    });
    assert_mean(counts, 3.0);
}

#[test]
fn the_surprised_stand_eight_inches_from_each_other_and_the_edges() {
    // Twenty would not fit, so some wait with the reserve.
    for sets in ["", "defender.reserve.starts_on=1 defender.extra_models=8"] {
        inspect("surprise-attack", sets, |game| {
            assert!(game.on_table().of(Defender).iter().all(|model| inset(game, model) >= 8.49));
            assert!(least_gap(game, Defender, Defender) >= 8.0);
            assert_eq!((game.on_table() | game.in_reserve()).of(Defender), game.pairing().roster(Defender));
        });
    }
}

#[test]
fn each_group_starts_on_a_four_or_else_the_leader_does() {
    let mut present = Vec::new();
    inspect("surprise-attack", "", |game| {
        let (roster, held) = (game.pairing().roster(Defender), game.in_reserve());
        for model in roster - game.pairing().heroes {
            let group =
                (roster - game.pairing().heroes).filter(|it| game.warrior(it).group == game.warrior(model).group);
            assert!((group & held).is_empty() || (group - held).is_empty());
        }
        present.push(!held.contains(roster.iter().last().unwrap()));
    });
    assert_chance(present, 0.5);
    inspect("surprise-attack", "defender.reserve.starts_on=7", |game| {
        assert!(game.on_table().of(Defender).iter().eq(game.pairing().leader(Defender)));
    });
}

#[test]
fn the_surprise_comes_from_a_rolled_edge_and_so_do_the_stragglers() {
    let records = records("surprise-attack", "turn_limit=2", 400);
    let edges = |record: &Record| each!(record, Event::EdgeRoll { edge, .. } => edge);
    for (edge, sixths) in [(Edge::South, 1.0), (Edge::West, 2.0), (Edge::East, 2.0), (Edge::North, 1.0)] {
        assert_chance(records.iter().map(|it| edges(it)[0] == edge), sixths / 6.0);
    }
    let mut rolls = Vec::new();
    for record in &records {
        assert!(!saw!(record.during(1, Defender), Event::Arrive { .. }));
        let second = record.during(2, Defender);
        let arrivals = each!(second, Event::Arrive { model, at } => (model, at.at));
        assert!(arrivals.iter().all(|(_, at)| (*at - 24.0).dot(edges(&second)[0].outward()) > 23.0));
        let rolled = each!(second, ReserveRoll { model, .. } => model);
        rolls.extend(rolled.into_iter().map(|model| arrivals.iter().any(|it| it.0 == model)));
    }
    assert_chance(rolls, 0.5);
}

#[test]
fn a_combination_that_makes_no_sense_is_refused_with_the_reason() {
    for (name, sets, reason) in [
        ("skirmish", "capture.enabled=true", "no piece is named `find`"),
        ("defend-the-find", "pieces.find.kind=building capture.range=0", "cannot be entered"),
        ("defend-the-find", "capture.held_from=31", "that turn never comes"),
        ("defend-the-find", "chest.enabled=true", "has no table edge of its own"),
        ("breakthrough", "attacker.breakthrough.edge=south", "would have broken through already"),
        ("breakthrough", "attacker.breakthrough.edge=west", "would have broken through already"),
        ("defend-the-find", "attacker.breakthrough.enabled=true", "would have broken through already"),
        ("river-watch", "attacker.escape.edge=south", "has only to step off it"),
        ("river-beacon", "beacon.piece=river", "cannot stand in a river"),
        ("watchtower", "roles.rule=roll-off", "because `roles.fixed` is true"),
        ("breakthrough", "attacker.breakthrough.models=40", "must get 40 through"),
        ("breakthrough", "deployment_gap=90", "do not fit"),
        ("street-fight", "chest.enabled=true", "two reasons to leave"),
        ("hidden-treasure", "terrain.ruins=0", "no building to search"),
        ("occupy", "terrain.ruins=0", "no building that can be entered"),
        ("occupy", "turn_limit=7", "would never be counted"),
        ("wyrdstone-hunt", "tokens.count=3D6", "the limits are 1 and 16"),
        ("wyrdstone-hunt", "tokens.edge_gap=24", "no part of the table"),
        ("wyrdstone-hunt", "tokens.enabled=false", "the loot comes from `tokens`"),
    ] {
        let settings = scenario(name).with_sets(&sets.split(' ').collect::<Vec<_>>()).unwrap();
        let faults = Scenario::read(&settings).err().map(|faults| faults.to_string()).unwrap_or_default();
        assert!(faults.contains(reason), "{name} {sets}: {faults}");
    }
}

#[test]
fn a_combination_that_is_only_odd_is_noted() {
    for (name, sets, note) in [
        ("watchtower", "beacon.enabled=false", "waits for a beacon, and there is none"),
        ("watchtower", "defender.reserve.enabled=false", "calls nobody"),
        ("watchtower", "defender.reserve.delay=30", "outlasts `turn_limit`"),
        ("watchtower", "attacker.reserve.enabled=true", "called by the defender's beacon"),
        ("watchtower", "beacon.first_roll=7 beacon.step=0", "can never be lit"),
        ("watchtower", "edges_by_lot=true", "`tower` stays where it is"),
        ("surprise-attack", "defender.reserve.called_by=alarm", "there is no alarm"),
        ("skirmish", "attacker.deploy.edge=north", "Both sides set up along the north edge"),
        ("river-watch", "river.enabled=false", "open ground"),
        ("river-watch", "river.crossing=impassable pieces.bridge.kind=area pieces.bridge.y=30", "Nobody can cross"),
    ] {
        let notes = simple_lineup(name, sets).notes;
        assert!(notes.iter().any(|it| it.contains(note)), "{name} {sets}: {notes:?}");
    }
    for settings in &bundled_scenarios((SIMPLE.schema)()) {
        assert_eq!(Scenario::read(settings).unwrap().notes, [""; 0], "{}", settings.name());
    }
}

#[test]
fn a_replay_tells_the_roll_for_the_edge_after_the_surprised_have_set_up() {
    let record = records("surprise-attack", "turn_limit=1", 1).remove(0);
    let mut later = record.events().skip_while(|it| !matches!(it, Event::EdgeRoll { .. }));
    assert!(matches!(later.nth(1), Some(Event::Deploy { model, .. }) if model.side() == Attacker));
}
