//! A scenario's own tables, in any combination.

use proptest::prelude::*;
use watchsim_mordheim::special::blocks::events::Happening;
use watchsim_mordheim::special::blocks::objects::{Carrying, Whereabouts, items};
use watchsim_mordheim::special::blocks::victory::Tally;
use watchsim_mordheim::special::blocks::{Limit, Reached};
use watchsim_mordheim::{Event, Game, Observer};
use watchsim_staging::{Lineup, Umpire, each, saw};
use watchsim_tabletop::{ModelId, ModelSet, Side};
use watchsim_warriors::Trait;

use crate::mistakes::read;

/// Each is a few tables that need no others. No two have a name in common.
fn parts() -> Vec<&'static str> {
    include_str!("../../../staging/blocks.toml")
        .split("\n# ")
        .skip(1)
        .map(|part| part.split_once('\n').unwrap().1)
        .collect()
}

/// Besides all that an umpire sees to, it counts the models and the objects as each turn begins.
#[derive(Default)]
struct Auditor {
    umpire: Umpire,
    objects: Option<usize>,
}

impl Observer for Auditor {
    fn see(&mut self, game: &Game, event: Event) {
        self.umpire.see(game, event);
        if !matches!(event, Event::Turn | Event::End { .. }) {
            return;
        }
        let all = game.pairing().everyone() | game.pairing().neutrals;
        let places = [game.on_table(), game.in_reserve(), game.absent(), game.gone()].map(|models| models & all);
        assert_eq!(places.into_iter().fold(ModelSet::EMPTY, |all, some| all | some), all, "a model is lost");
        assert_eq!(places.map(ModelSet::len).iter().sum::<usize>(), all.len(), "a model is in two places: {places:?}");
        assert_eq!(*self.objects.get_or_insert(items(game).len()), items(game).len());
        for item in items(game) {
            match item.now {
                Whereabouts::Carried(model) => assert!((game.on_table() | game.escaped()).contains(model), "{item:?}"),
                Whereabouts::Lying => assert!(game.layout().table().contains(item.at.at), "{item:?}"),
                _ => {}
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 60,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_game_ends_and_nothing_is_lost_or_doubled(
        chosen in prop::sample::subsequence(parts(), 1..7).prop_shuffle(),
        first in 0..1000_u64,
    ) {
        let scenario =
            read(&format!("turn_limit = 12\n{}", chosen.join("\n"))).unwrap_or_else(|faults| panic!("{faults}"));
        for game in first..first + 4 {
            let mut auditor = Auditor::default();
            scenario.watch(game, Some(&mut auditor));
            prop_assert!(auditor.umpire.ended);
        }
    }
}

#[test]
fn arrivals_without_end_stop_at_their_limit_and_say_so() {
    let rats = "[models.rats]\nside = 'neutral'\nprofile = '1 1 0 1 9 9 1 1 4'\nstarts = 'off-table'\n\
        idle = 'stand'\npassive = true";
    let plague = "[events.plague]\nwhen = 'turn-start'\narrive = { models = 'rats', in = ['east'] }";
    let record = read(&format!(
        "turn_limit = 3\nattacker.rout.enabled = false\ndefender.rout.enabled = false\n{rats}\n{plague}"
    ))
    .unwrap()
    .record(1);
    assert_eq!(each!(record, Event::Arrive { .. } => ()).len(), 4);
    assert!(saw!(record, Reached { limit: Limit::Models, table: "rats" }));
}

#[test]
fn every_recipe_in_the_manual_is_a_whole_scenario() {
    let recipes: Vec<_> = include_str!("../../../../docs/scenarios.md").split("```toml").skip(1).collect();
    assert!(recipes.len() > 5);
    for recipe in recipes.into_iter().map(|it| it.split_once("```").unwrap().0) {
        read(recipe).unwrap_or_else(|faults| panic!("{faults}")).watch(1, Some(&mut Auditor::default()));
    }
}

#[test]
fn a_count_can_decide_a_game_in_which_a_side_is_wiped_out() {
    let doom = "[events.doom]\nwhen = 'game-start'\neach = { side = 'attacker' }\nstate = 'out-of-action'";
    let winner = |on_wipe_out: bool| {
        let martyrs =
            format!("[victory.martyrs]\nside = 'attacker'\nchecked = 'game-end'\non_wipe_out = {on_wipe_out}");
        read(&format!("{doom}\n{martyrs}")).unwrap().record(1).outcome.winner
    };
    assert_eq!([false, true].map(winner), [Some(Side::Defender), Some(Side::Attacker)]);
}

#[test]
fn an_event_takes_away_the_objects_that_it_names_and_hands_over_those_that_it_places() {
    let gift = "[objects.coins]\ncount = 3\nstarts = 'hidden'\n[events.gift]\nwhen = 'game-start'\n\
        each = { side = 'attacker', leader = true }\nplace = { objects = 'coins', count = 1 }\nthen = ['theft']";
    for (which, gone) in [("all", 3), ("carried", 1), ("loose", 2), ("hidden", 2)] {
        let theft = format!("[events.theft]\nremove = {{ objects = 'coins', which = '{which}' }}");
        let record = read(&format!("turn_limit = 1\n{gift}\n{theft}")).unwrap().record(1);
        assert!(saw!(record, Carrying::PickUp { item: 0, .. }));
        assert_eq!(each!(record, Carrying::Gone { .. } => ()).len(), gone, "{which}");
    }
}

#[test]
fn each_who_arrives_sets_off_an_event_and_a_spent_reserve_is_not_called_again() {
    let text = "turn_limit = 3\n[defender.reserve]\nenabled = true\npicked_by = 'all-but'\nstarters = 9\n\
        called_by = 'event'\n\
        [events.muster]\nwhen = 'round-end'\narrive = { models = 'defender-reserve', in = ['north'] }\n\
        [events.greeting]\nwhen = 'arrives'\ntext = 'Hail'";
    let record = read(text).unwrap().record(1);
    let times = |event| each!(record, Happening { name, .. } if name == event => ()).len();
    assert_eq!((times("muster"), times("greeting"), record.outcome.turns.0), (1, 12 - 9, 3));
}

#[test]
fn a_tie_break_is_told() {
    let text = "[events.doom]\nwhen = 'game-start'\neach = { side = 'defender', leader = true }\n\
        state = 'out-of-action'\n\
        [zones.well]\nshape = 'disc'\nrange = 1\n\
        [victory.well]\nside = 'either'\ncount = 'in-zone'\nzone = 'well'\nneeds = 'more-than-enemy'\n\
        checked = 'turn-start'\ntie = { count = 'out-of-action' }";
    let record = read(text).unwrap().record(1);
    assert_eq!(each!(record, Tally { counts, .. } => counts.0), [[0, 0], [1, 0]]);
    assert_eq!(record.outcome.winner, Some(Side::Attacker));
}

#[test]
fn a_piece_that_a_block_names_and_that_the_lot_does_not_turn_is_noted() {
    let notes = |text: &str| {
        let pump = "[pieces.pump]\nkind = 'ruin'\n[actions.wreck]\nat = 'pump'\n[victory.wrecked]\nside = 'either'\n\
            count = 'actions'\nof = 'wreck'";
        read(&pump.replace("'ruin'", text)).unwrap().notes.concat()
    };
    assert!(notes("'ruin'\nfrom_north = 14").contains("`pump` stays where it is"));
    assert_eq!(notes("'ruin'"), "");
}

#[test]
fn a_change_for_the_next_own_turn_outlasts_the_one_under_way() {
    let turns_with_a_move = |lasts: &str| {
        let text = format!(
            "turn_limit = 3\n[events.cramp]\nwhen = 'movement-end'\nturn_of = 'attacker'\nonce = 'yes'\n\
            each = {{ side = 'attacker' }}\nmodify = {{ forbid = ['all'], lasts = '{lasts}' }}"
        );
        let mut moves = TurnsWithAMove(|model| model.owner() == Some(Side::Attacker), Vec::new());
        read(&text).unwrap().watch(1, Some(&mut moves));
        moves.1.contains(&2)
    };
    assert_eq!(["own-turn", "next-own-turn"].map(turns_with_a_move), [true, false]);
}

#[test]
fn a_table_that_adds_the_turn_may_have_rows_that_only_a_longer_game_reaches() {
    let text = |add_turn: bool| {
        format!(
            "turn_limit = 1\n[events.weather]\nwhen = 'turn-start'\nroll = 'D6'\nadd_turn = {add_turn}\n\
            results.nothing.from = 1\nresults.storm.from = 9\n[events.storm]\nrout_test = 'attacker'"
        )
    };
    assert_eq!([true, false].map(|it| read(&text(it)).is_ok()), [true, false]);
}

#[test]
fn each_turn_is_an_own_turn_of_neutrals_who_act_in_each() {
    let text = "turn_limit = 2\n[models.rat]\nside = 'neutral'\nprofile = '1 1 0 1 9 9 1 1 4'\nin = 'centre'\n\
        acts = 'each-turn'\npassive = true\n[events.asleep]\nwhen = 'game-start'\neach = { name = 'rat' }\n\
        modify = { forbid = ['all'], lasts = 'own-turn' }";
    let mut moves = TurnsWithAMove(ModelId::is_neutral, Vec::new());
    read(text).unwrap().watch(1, Some(&mut moves));
    // It sleeps through the first side's turn only.
    assert_eq!(moves.1[..1], [1]);
    assert_eq!(moves.1.iter().filter(|&&turn| turn == 1).count(), 1);
}

/// The turn of each move by a model that passes the test.
struct TurnsWithAMove(fn(ModelId) -> bool, Vec<u8>);

impl Observer for TurnsWithAMove {
    fn see(&mut self, game: &Game, event: Event) {
        if matches!(event, Event::Move { model, .. } if self.0(model)) {
            self.1.push(game.turn().0);
        }
    }
}

#[test]
fn a_zone_around_an_object_goes_with_its_carrier_and_is_nowhere_while_it_is_hidden() {
    let winner = |start: &str| {
        let text = format!(
            "turn_limit = 1\n[objects.idol]\n{start}\n[zones.by_it]\nshape = 'objects'\naround = 'idol'\nrange = 1\n\
            [victory.blessed]\nside = 'either'\ncount = 'in-zone'\nzone = 'by_it'\nchecked = 'game-end'"
        );
        read(&text).unwrap().record(1).outcome.winner
    };
    for side in Side::BOTH {
        assert_eq!(winner(&format!("starts = 'held'\nheld_by = {{ side = '{side}' }}")), Some(side));
    }
    let buried = "starts = 'hidden'\n[actions.dig]\nat = 'centre'\nturns = 3\nfinds = 'idol'";
    assert_eq!(winner(buried), None);
}

#[test]
fn a_creature_with_only_a_missile_strikes_at_its_own_strength_and_has_the_traits_given() {
    let text = "[models.imp]\nside = 'neutral'\nprofile = '4 3 3 3 3 1 3 1 7'\nin = 'centre'\ngear = 'bow'\n\
        traits = ['hard_to_kill']";
    let lineup = read(text).unwrap();
    let pairing = &lineup.scenario().pairings[0];
    let imp = pairing.warrior(pairing.starting_kit(pairing.neutrals.first().unwrap()));
    assert!(imp.is(Trait::HardToKill));
    assert_eq!(imp.grips[0].later.main.strength_bonus, 0);
}
