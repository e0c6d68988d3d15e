//! A scenario's own tables, in any combination.

use proptest::prelude::*;
use watchsim_mordheim::special::blocks::Limit;
use watchsim_mordheim::special::blocks::objects::{Carrying, Whereabouts, items};
use watchsim_mordheim::{Event, Game, Observer};
use watchsim_staging::{Lineup, Umpire, each, saw};
use watchsim_tabletop::{ModelSet, Side};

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
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_game_ends_and_nothing_is_lost_or_doubled(chosen in prop::sample::subsequence(parts(), 1..7).prop_shuffle(), first in 0..1000_u64) {
        let scenario = read(&format!("turn_limit = 12\n{}", chosen.join("\n"))).unwrap_or_else(|faults| panic!("{faults}"));
        for game in first..first + 4 {
            let mut auditor = Auditor::default();
            scenario.watch(game, Some(&mut auditor));
            prop_assert!(auditor.umpire.ended);
        }
    }
}

#[test]
fn arrivals_without_end_stop_at_their_limit_and_say_so() {
    let rats = "[models.rats]\nside = 'neutral'\nprofile = '1 1 0 1 9 9 1 1 4'\nstarts = 'off-table'\nidle = 'stand'\npassive = true";
    let plague = "[events.plague]\nwhen = 'turn-start'\narrive = { models = 'rats', in = ['east'] }";
    let record = read(&format!(
        "turn_limit = 3\nattacker.rout.enabled = false\ndefender.rout.enabled = false\n{rats}\n{plague}"
    ))
    .unwrap()
    .record(1);
    assert_eq!(each!(record, Event::Arrive { .. } => ()).len(), 4);
    assert!(saw!(record, Limit::Models));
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
