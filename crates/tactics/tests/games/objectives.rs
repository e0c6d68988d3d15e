//! How the players pursue a scenario's objectives.

use watchsim_mordheim::special::blocks::actions::first_done;
use watchsim_mordheim::special::blocks::objects::{Carrying, held_at_the_end};
use watchsim_mordheim::special::blocks::presets::breakthrough::BREAKTHROUGH;
use watchsim_mordheim::special::blocks::presets::chest::CARRIED_HOME;
use watchsim_mordheim::special::blocks::presets::escape::ESCAPE;
use watchsim_mordheim::special::blocks::victory::final_count;
use watchsim_mordheim::{Ending, Event, Game, GoalKind, Goals, Observer, Outcome};
use watchsim_staging::{Order, Record, Stage, a, d, man, post, saw};
use watchsim_tabletop::Side::{Attacker, Defender};
use watchsim_tabletop::{Level, Position, Side};
use watchsim_warriors::CombatEvent;

use crate::players::{Improvise, lineup, share, with_files};

#[test]
fn a_player_whose_runners_cannot_be_stopped_runs_and_a_guard_in_reach_stops_one() {
    let sets = "attacker.breakthrough.enabled=true attacker.deploy.depth=45 defender.deploy.depth=48";
    let stage = |guard| {
        Stage::field([man(4.0, 30.0), man(6.0, 30.0)], [guard])
            .within_zones()
            .set(sets)
            .turns(2)
            .left_to_player(Attacker)
    };
    assert_eq!(stage(man(44.0, 5.0)).left_to_player(Defender).play().result(), (Some(Attacker), BREAKTHROUGH));
    assert_ne!(stage(man(5.0, 44.0).deadly()).left_to_player(Defender).play().outcome.winner, Some(Attacker));
}

#[test]
fn a_player_steps_off_the_table_from_its_very_edge() {
    let stage = Stage::field([man(10.0, 47.5)], [man(40.0, 5.0)]).set("attacker.escape.enabled=true");
    assert_eq!(stage.left_to_player(Attacker).play().result(), (Some(Attacker), ESCAPE));
}

#[test]
fn a_player_who_finds_the_chest_takes_it_off_the_table() {
    let stage = Stage::field([man(10.0, 11.0)], [man(40.0, 47.0)]).within_zones().set("attacker.deploy.depth=12");
    let stage = stage.set("chest.enabled=true pieces.vault.kind=ruin pieces.vault.x=10 pieces.vault.y=14");
    let record = stage.order(1, a(0), Order::walk(10.0, 12.2)).turns(6).left_to_player(Attacker).play();
    assert_eq!(record.result(), (Some(Attacker), CARRIED_HOME));
}

#[test]
fn a_smuggler_who_has_stopped_against_the_edge_steps_off() {
    let record = Stage::of("river-watch", [man(5.0, 47.5)], [man(45.0, 5.0)]).left_to_player(Attacker).play();
    assert_eq!((record.outcome.ending, record.outcome.turns.0), (ESCAPE, 1));
}

#[test]
fn players_of_either_skill_pursue_each_objective_and_finish_their_games() {
    type Deed = fn(&Outcome, Side) -> bool;
    let (both, attacker) = (&Side::BOTH[..], &[Attacker][..]);
    let pursuits: [(&str, &[Side], Deed); 6] = [
        ("defend-the-find", both, |it, side| final_count(it, 0)[side] > 1),
        ("wyrdstone-hunt", both, |it, side| held_at_the_end(it, 0, side) > 0),
        ("breakthrough", attacker, |it, side| final_count(it, 0)[side] > 0),
        ("hidden-treasure", both, |it, side| first_done(it, 0).is_some_and(|(_, by)| by.side() == side)),
        ("hidden-treasure", both, |it, side| it.ending == CARRIED_HOME && it.winner == Some(side)),
        ("occupy", both, |it, side| final_count(it, 0)[side] > 1),
    ];
    for ((name, sides, deed), skill) in pursuits.into_iter().flat_map(|it| [(it, "sound"), (it, "naive")]) {
        // A naive player gets by only where few are in his way.
        let is_hard = (name, skill) == ("breakthrough", "naive");
        let odds = if is_hard { "attacker.bonus.m=4 defender.extra_models=-9 defender.rout.enabled=false" } else { "" };
        let lineup = lineup(name, &format!("attacker.tactics.skill={skill} defender.tactics.skill={skill} {odds}"));
        let games: Vec<Outcome> = (1..=200).map(|game| lineup.play(1, game, None)).collect();
        assert!(sides.iter().all(|&side| games.iter().any(|it| deed(it, side))), "{name}, {skill}");
        assert!(games.iter().filter(|it| it.ending == Ending::TURN_LIMIT).count() < 4, "{name}, {skill}");
        assert!(games.iter().all(|it| it.illegal_orders == 0), "{name}, {skill}");
    }
}

#[test]
fn shooters_set_up_on_upper_floors_and_climb_to_them() {
    let is_aloft = |place: Position| matches!(place.level, Level::Floor(_));
    let games = |name| {
        let lineup = lineup(name, "");
        (1..=30).map(move |game| Record::of(|recorder| lineup.play(1, game, Some(recorder))))
    };
    assert!(games("occupy").any(|it| saw!(it, Event::Deploy { at, .. } if is_aloft(at))));
    let climbs = |path: &[Position]| !is_aloft(path[0]) && is_aloft(path[path.len() - 1]);
    assert!(
        games("watchtower")
            .any(|it| saw!(it, Event::Move { model, path, .. } if model.side() == Attacker && climbs(path)))
    );
}

#[test]
fn a_prize_whose_nearest_part_is_under_water_is_still_fought_for() {
    let lineup = lineup("river-watch", "attacker.escape.enabled=false capture.enabled=true capture.piece=tower");
    assert!(share(&lineup, 300, |outcome| outcome.ending == Ending::TURN_LIMIT) < 0.04);
}

#[test]
fn in_each_club_scenario_it_takes_the_objective_from_an_enemy_who_hides_in_a_corner() {
    for (name, hider, corner, ending) in [
        ("stake-out", Attacker, "[47, 1]", "leader_away"),
        ("stake-out", Defender, "[1, 47]", "leader_slain"),
        ("finders-keepers", Defender, "[47, 1]", "carried_home"),
        ("black-fire-pass", Attacker, "[47, 1]", "through_the_pass"),
        ("hunt-the-heretic", Defender, "[1, 47]", "heretic_slain"),
        ("lost-prince", Defender, "[1, 47]", "led_to_safety"),
        ("kidnapped", Defender, "[1, 47]", "rescued"),
        ("burn-the-witches", Attacker, "[35, 1]", "relics_saved"),
    ] {
        let plan =
            format!("[groups.all]\nmodels = 'rest'\ndeploy = {corner}\nsteps = [{{ do = 'hide', at = {corner} }}]");
        // Fifty games on four layouts are too few for the one that is nearest to the mark.
        let (games, layouts) = if name == "finders-keepers" { (200, 64) } else { (50, 4) };
        let sets = format!("{hider}.tactics=corner terrain.layouts={layouts}");
        let lineup = with_files(name, &sets, &[["tactics", "corner", &plan]]).unwrap();
        let taken = share(&lineup, games, |it| it.ending.name == ending && it.winner == Some(!hider));
        assert!(taken >= 0.8, "{name}: {taken}");
    }
}

#[test]
fn equal_warbands_win_finders_keepers_equally() {
    const GAMES: u64 = 600;
    let error = 0.5 / (GAMES as f32).sqrt();
    let attacker = share(&lineup("finders-keepers", ""), GAMES, |it| it.winner == Some(Attacker));
    assert!((attacker - 0.5).abs() < 2.5 * error, "{attacker}");
}

#[test]
fn a_player_gets_out_of_the_sight_of_shots_from_a_piece() {
    // Out of sight behind the wall, or else in the open.
    let wall = "pieces.wall.kind=building pieces.wall.x=24 pieces.wall.y=9 pieces.wall.width=3 pieces.wall.depth=2";
    let stage = Stage::of("bounty-hunting", [man(28.0, 6.0)], [man(24.0, 47.0)]).set(wall).left_to_player(Attacker);
    let shot_at = |record: Record| saw!(record, Event::Combat(CombatEvent::Shot { target, .. }) if target == a(0));
    assert!(!stage.games(20).any(shot_at));
}

#[test]
fn one_who_has_a_part_of_the_prize_takes_it_home_while_the_rest_is_out_of_reach() {
    let stage = Stage::of("burn-the-witches", [man(2.0, 34.0)], [man(30.0, 9.0), post(10.0, 20.0), post(20.0, 20.0)]);
    let record = stage.turns(8).left_to_player(Defender).play();
    assert!(saw!(record, Carrying::Delivered { model: Some(model), .. } if model == d(0)), "{record}");
}

/// The goals of the attacker, once the sides are set up.
fn first_goals(text: &str) -> Vec<GoalKind> {
    struct Reader(Option<Vec<GoalKind>>);
    impl Observer for Reader {
        fn see(&mut self, game: &Game, event: Event) {
            if matches!(event, Event::Turn) {
                self.0.get_or_insert_with(|| Goals::of(game).of_side(Attacker).map(|it| it.kind).collect());
            }
        }
    }
    let (text, mut reader) = (format!("extends = 'skirmish'\nturn_limit = 3\n{text}"), Reader(None));
    with_files("own", "", &[["scenarios", "own", &text]]).unwrap().play(1, 1, Some(&mut reader));
    reader.0.unwrap()
}

#[test]
fn what_a_victory_needs_is_a_goal_before_its_condition_is_met() {
    let monster = |start| format!("[models.wight]\nside = 'neutral'\nprofile = '3 4 0 5 5 3 3 3 8'\n{start}\n");
    let (abroad, buried) = (monster("in = 'centre'"), monster("starts = 'off-table'"));
    let dig = "[actions.dig]\nat = 'centre'\n";
    let rouse = format!("{dig}[events.woken]\nwhen = 'action'\nof = 'dig'\narrive = {{ models = 'wight' }}\n");
    let find = format!("{dig}finds = 'hoard'\n[objects.hoard]\nstarts = 'hidden'\n");
    let slain = "[events.slain]\nwhen = 'out-of-action'\nwho = { name = 'wight' }\nset_flag = 'slain'\n";
    let victory = |keys| format!("[victory.won]\nside = 'attacker'\n{keys}");
    let digs = |text: String| first_goals(&text).iter().any(|it| matches!(it, GoalKind::Hold { .. }));

    assert!(digs(format!("{abroad}{find}{slain}") + &victory("count = 'held'\nof = 'hoard'\nif.flag = 'slain'")));
    assert!(digs(format!("{buried}{rouse}") + &victory("count = 'out-of-action'\nwho.name = 'wight'")));
    assert!(digs(format!("{buried}{rouse}{slain}") + &victory("if.flag = 'slain'")));
    assert!(!digs(format!("{buried}{rouse}")));
    let near = "[zones.near]\nshape = 'objects'\naround = 'hoard'\nrange = 6\n";
    assert!(digs(format!("{find}{near}") + &victory("count = 'in-zone'\nzone = 'near'")));
    let goals = first_goals(&(abroad + &victory("if.models = { name = 'wight', at_most = 0 }")));
    assert!(matches!(goals[..], [GoalKind::Kill(model)] if model.is_neutral()), "{goals:?}");
}

#[test]
fn one_who_carries_the_win_does_not_stop_for_a_shot() {
    let stage = Stage::of("burn-the-witches", [post(30.0, 28.0)], [man(18.0, 28.0).gear("crossbow")]).turns(2);
    let record = stage.left_to_player(Defender).play();
    assert!(saw!(record, Event::Move { model, cost, .. } if model == d(0) && cost.0 > 7.5), "{record}");
    assert!(!saw!(record, Event::Combat(CombatEvent::Shot { .. })), "{record}");
}
