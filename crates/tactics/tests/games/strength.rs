//! The standard player takes what a bad enemy leaves, and leaves nothing that a simple plan could take.

use watchsim_mordheim::Ending;
use watchsim_mordheim::special::blocks::presets::breakthrough::BREAKTHROUGH;
use watchsim_mordheim::special::blocks::presets::escape::ESCAPE;
use watchsim_tabletop::Side::{Attacker, Defender};

use crate::players::{lineup, share, with_files};

#[test]
fn it_takes_the_objective_from_a_defender_who_hides_in_a_corner() {
    let goals: [(&str, Ending); 2] = [("river-watch", ESCAPE), ("breakthrough", BREAKTHROUGH)];
    for ((name, ending), x) in goals.into_iter().flat_map(|goal| [(goal, 2), (goal, 46)]) {
        let corner = format!("[groups.all]\nmodels = 'rest'\nsteps = [{{ do = 'hide', at = [{x}, 46] }}]");
        let lineup = with_files(name, "defender.tactics=corner", &[["tactics", "corner", &corner]]).unwrap();
        assert!(share(&lineup, 200, |it| it.ending == ending) >= 0.9, "{name}, {x}");
    }
}

#[test]
fn those_who_cannot_escape_do_not_keep_the_others_from_the_edge() {
    let plan = "[groups.all]\nmodels = 'rest'\ndeploy = [12, 41]\nsteps = [{ do = 'hide', at = [1, 31] }]";
    let sets = "attacker.warband=undead defender.warband=middenheim defender.tactics=plan";
    let lineup = with_files("river-watch", sets, &[["tactics", "plan", plan]]).unwrap();
    assert!(share(&lineup, 100, |it| it.ending == ESCAPE) >= 0.9);
}

#[test]
fn it_swims_round_a_watch_that_keeps_to_the_bridge() {
    let plan = include_str!("../../opponents/river-watch.defender.bridge-only.toml");
    let lineup = with_files("river-watch", "defender.tactics=plan", &[["tactics", "plan", plan]]).unwrap();
    assert!(share(&lineup, 200, |it| it.ending == ESCAPE) >= 0.75);
}

#[test]
fn the_watch_stops_a_feint_and_a_long_wait() {
    let attacker_wins = |lineup| share(&lineup, 400, |it| it.winner == Some(Attacker));
    let usual = attacker_wins(lineup("river-watch", ""));
    for plan in [
        include_str!("../../opponents/river-watch.attacker.bait.toml"),
        include_str!("../../opponents/river-watch.attacker.long-wait.toml"),
    ] {
        let lineup = with_files("river-watch", "attacker.tactics=plan", &[["tactics", "plan", plan]]).unwrap();
        assert!(attacker_wins(lineup) <= usual + 0.08, "{plan}");
    }
}

#[test]
fn plans_that_a_search_once_found_in_river_watch_gain_little() {
    let usual = share(&lineup("river-watch", ""), 600, |it| it.winner == Some(Attacker));
    for (side, plan) in [
        (Attacker, include_str!("../../opponents/river-watch.attacker.show-and-storm.toml")),
        (Defender, include_str!("../../opponents/river-watch.defender.swimming-scouts.toml")),
    ] {
        let lineup = with_files("river-watch", &format!("{side}.tactics=plan"), &[["tactics", "plan", plan]]).unwrap();
        let gain = share(&lineup, 600, |it| it.winner == Some(Attacker)) - usual;
        assert!(if side == Attacker { gain } else { -gain } <= 0.08, "{plan}");
    }
}

#[test]
fn it_beats_the_naive_player() {
    // Six standard errors above an even chance.
    let lineup = lineup("skirmish", "attacker.warband=reikland defender.warband=reikland attacker.tactics=naive");
    assert!(share(&lineup, 1000, |it| it.winner == Some(Defender)) > 0.6);
}
