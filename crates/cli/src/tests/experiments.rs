use super::*;

pub const LINES: [&str; 7] = [
    "compare crossing --variant ford.depth=4 --variant flag.height=4 --readings --games 2000",
    "sweep crossing --vary ford.depth=3..7:2 --vary attacker.force=even,weak --games 2000",
    "matchups crossing --set ford.depth=4 --games 2000",
    "sensitivity crossing --games 2000",
    "tune crossing --set chance=0.62 --attacker strong --require share(turns<=2)>=60% --search-games 200000",
    "solve crossing --games 2000",
    "solve crossing --exploit --search-games 50000",
];

#[test]
fn each_experiment_reads_well() {
    let desk = Desk::new();
    let findings = |line| desk.run(line).stdout.split("\ncrossing rests on").next().unwrap().to_owned();
    insta::assert_snapshot!(LINES.map(|line| format!("$ watchsim {line}\n{}", findings(line))).join("\n"));
}

#[test]
fn threads_change_no_experiment() {
    let desk = Desk::new();
    for line in LINES {
        let [one, three] = [1, 3].map(|threads| desk.run(&format!("{line} --json --threads {threads}")).stdout);
        assert_eq!(one, three, "{line}");
    }
}

#[test]
fn no_experiment_stumbles_on_one_game_or_on_nothing_but_draws() {
    let desk = Desk::new();
    for options in ["--games 1", "--games 20 --set stall=1", "--precision 0.25 --set chance=1"] {
        for line in
            ["run", "compare --readings", "sweep --vary truce", "matchups", "sensitivity", "solve"].into_iter().chain([
                "tune --search-games 1",
                "tune --across --aim worst --search-games 1",
                "solve --search-games 1 --exploit both",
            ])
        {
            let told = desk.run(&format!("{line} crossing {options}")).stdout;
            assert!(!told.contains("NaN") && !told.contains("inf"), "{line} {options}: {told}");
        }
    }
}

#[test]
fn a_tuned_file_balances_a_run_on_another_seed() {
    let desk = Desk::new();
    desk.run("tune crossing --set chance=0.62 --attacker strong --search-games 200000 --out ~/out");
    assert!(desk.read("out/tuned.toml").contains("does not repeat: --set attacker.force=strong\n"));
    let result =
        desk.run("run crossing --with ~/out/tuned.toml --attacker strong --seed 77 --games 40000 --json").stdout;
    let result: serde_json::Value = serde_json::from_str(&result).unwrap();
    assert!((result["summary"][0]["decided_share"].as_f64().unwrap() - 0.5).abs() < 0.02, "{result}");
}

#[test]
fn an_option_that_would_do_nothing_is_refused() {
    let desk = Desk::new();
    for (line, remedy) in [
        ("compare crossing", "--variant"),
        ("matchups crossing --attacker even", "both roles"),
        ("tune crossing --aim worst", "--across"),
        ("tune crossing --target 50", "such as 0.5 or 50%"),
        ("solve crossing --vary truce", "--exploit"),
        ("solve crossing --exploit attacker --vary truce", "name knobs in attacker.tactics"),
    ] {
        let errors = desk.refusal(line);
        assert!(errors.contains(remedy), "{line}: {errors}");
    }
}
