//! A small change in a rule makes a small change in a win rate, and a choice that a side is given never costs it.

use rayon::prelude::*;
use watchsim_data::Bundled;
use watchsim_mordheim::Event;
use watchsim_settings::{Library, Unit};
use watchsim_staging::{Record, each};
use watchsim_tabletop::Side::{self, Attacker, Defender};
use watchsim_tactics::Lineup;

use crate::players::{lineup, scenario, with_files};

fn wins(lineup: &Lineup, side: Side, games: u64) -> Vec<bool> {
    (0..games).into_par_iter().map(|game| lineup.play(1, game, None).winner == Some(side)).collect()
}

/// The change in the share of games won, and its standard error. The two sets of games have the same dice.
fn change(before: &[bool], after: &[bool]) -> (f32, f32) {
    let count = |pair| before.iter().zip(after).filter(|&it| it == pair).count() as f32;
    let (gained, lost, games) = (count((&false, &true)), count((&true, &false)), before.len() as f32);
    ((gained - lost) / games, (gained + lost).sqrt() / games)
}

#[test]
fn a_hundredth_of_an_inch_moves_no_win_rate() {
    const GAMES: u64 = 150;
    for name in ["river-watch", "watchtower", "breakthrough"] {
        let (settings, before) = (scenario(name), wins(&lineup(name, ""), Attacker, GAMES));
        let mut knobs = settings.knobs();
        // Changing a piece or the table would deal the scenery anew.
        let is_scenery = |key: &str| ["pieces.", "table.", "terrain.", "gear."].iter().any(|it| key.starts_with(it));
        knobs.retain(|it| it.in_force && it.declaration.knob.unit == Unit::Inches && !is_scenery(&it.key));
        assert!(knobs.len() >= 8, "{name}");
        for knob in knobs {
            let Ok(inches) = knob.value.to_string().parse::<f32>() else { continue };
            let after = wins(&lineup(name, &format!("{}={}", knob.key, inches + 0.01)), Attacker, GAMES);
            let (change, error) = change(&before, &after);
            assert!(change.abs() <= 0.015 + 3.0 * error, "{name} {}: {change}", knob.key);
        }
    }
}

#[test]
fn a_side_loses_nothing_by_another_choice_or_an_easier_task() {
    const GAMES: u64 = 600;
    for (name, side, harder, easier) in [
        ("skirmish", Attacker, "", "attacker.escape.enabled=true attacker.escape.share=0.75"),
        ("skirmish", Attacker, "", "attacker.breakthrough.enabled=true"),
        ("skirmish", Defender, "", "defender.deploy.depth=16"),
        ("river-watch", Attacker, "attacker.escape.enabled=false", ""),
        ("river-watch", Attacker, "", "attacker.escape.share=0.1"),
        ("river-watch", Attacker, "attacker.escape.share=1", ""),
        ("river-watch", Defender, "defender.deploy.depth=12", ""),
        ("watchtower", Defender, "", "defender.deploy.range=12"),
        ("watchtower", Defender, "defender.reserve.edges=[north]", ""),
        ("watchtower", Defender, "", "sneak.leash=18"),
    ] {
        let [before, after] = [harder, easier].map(|sets| wins(&lineup(name, sets), side, GAMES));
        let (change, error) = change(&before, &after);
        assert!(change >= -0.02 - 2.5 * error, "{name} from `{harder}` to `{easier}`: {change}");
    }
}

/// Set-up takes no model's own dice, so it is the same to the last digit, and it weighs every enemy as a move does.
#[test]
fn the_order_of_a_roster_changes_no_place_in_the_set_up() {
    let reversed = |name: &str| {
        let text = Bundled.open("warbands", name, None).unwrap().text;
        let mut parts: Vec<&str> = text.split("[[warrior]]").collect();
        parts[1..].reverse();
        parts.join("\n[[warrior]]")
    };
    let [reikland, middenheim] = ["reikland", "middenheim"].map(reversed);
    let files = [["warbands", "reikland", &reikland], ["warbands", "middenheim", &middenheim]];
    for (name, game) in ["watchtower", "skirmish"].into_iter().flat_map(|name| (1..=20).map(move |game| (name, game))) {
        let [as_listed, reordered] = [&[][..], &files].map(|files| {
            let lineup = with_files(name, "turn_limit=1", files).unwrap();
            let record = Record::of(|recorder| lineup.play(1, game, Some(recorder)));
            let mut places = each!(record, Event::Deploy { at, .. } => format!("{:.2}", at.at));
            places.sort();
            places
        });
        assert_eq!(as_listed, reordered, "{name}, game {game}");
    }
}
