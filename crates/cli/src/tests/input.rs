use super::*;

#[test]
fn a_set_goes_to_the_scenarios_that_have_its_key_in_force() {
    let desk = Desk::new();
    let outcome = desk.run("run crossing plain --games 5 --set ford.depth=6 --set chance=0.4");
    assert!(
        outcome.stderr.starts_with("note: --set ford.depth=6 applies only to crossing.\nPlayed"),
        "{}",
        outcome.stderr
    );
    assert!(outcome.stdout.contains("Changed: chance=0.4, ford.depth=6\n"));
    assert!(outcome.stdout.contains("Changed: chance=0.4\n"));
    assert!(desk.refusal("run plain --set ford.depth=6").contains("does nothing in `plain`"));
    desk.run("run plain --games 5 --set ford.depth=6 --set ford.enabled=true");
}

#[test]
fn an_overlay_must_do_something_and_lies_beneath_sets() {
    let desk = Desk::new();
    assert!(desk.refusal("run plain --with flood").contains("does nothing in `plain`"));
    assert!(desk.run("run crossing plain --games 5 --with flood").stderr.contains("does nothing in `plain`"));
    assert!(desk.run("run crossing --games 5 --set ford.depth=2 --with flood").stdout.contains("ford.depth=2"));
}

#[test]
fn faults_come_all_at_once_and_nothing_is_written() {
    let desk = Desk::new();
    desk.write("bad.toml", "[ford]\ndepht = 3\n");
    let errors = desk.refusal("run crossing --with ~/bad.toml --set signal.roll=9 --set chance");
    assert_eq!(errors.lines().count(), 3, "{errors}");
    assert!(errors.starts_with("error: ~/bad.toml:2: unknown key `ford.depht`; did you mean `ford.depth`?"));
    assert_eq!(desk.names_in(""), ["bad.toml"]);
}

#[test]
fn each_bad_argument_names_its_remedy() {
    let desk = Desk::new();
    desk.write("chess.toml", "game = \"chess\"");
    for (line, remedy) in [
        ("run crosing", "did you mean `crossing`?"),
        ("run crossing.toml", "did you mean the bundled `crossing`?"),
        ("run ~", "name a file in it"),
        ("run ~/chess.toml", "choose from toy"),
        ("run crossing crossing", "name it once"),
        ("run crossing --attacker strnog", "did you mean `strong`?"),
        ("run crossing --warbands even", "write A,B"),
        ("run crossing --warbands even,weak --attacker even", "cannot be used with"),
        ("run crossing --games 0", "from 1 to"),
        ("run crossing --precision 0.5", "half a point is 0.005"),
        ("replay crossing --game 5..2", "smaller number first"),
        ("list scenaros", "did you mean `scenarios`?"),
        ("list knobs", "try `list knobs"),
        ("list knobs crossing --under frod", "did you mean `ford`?"),
    ] {
        let errors = desk.refusal(line);
        assert!(errors.contains(remedy), "{line}: {errors}");
    }
}

#[test]
fn a_path_is_relative_to_the_file_that_names_it_and_a_bare_name_is_bundled() {
    let desk = Desk::new();
    desk.write("club/crossing.toml", "extends = \"crossing\"\nattacker.force = \"lists/ours.toml\"");
    desk.write("club/lists/ours.toml", "strength = 0.5");
    desk.run("run ~/club/crossing.toml crossing --games 20 --out ~/out");
    assert!(desk.read("out/summary.csv").contains("club/crossing.toml,ours,even,20,20,0,0,1,"));
}
