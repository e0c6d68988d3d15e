use watchsim_lab::{Batch, Budget};
use watchsim_toy::crossing;

use super::*;

/// A row of `games.csv`, as a way to look up its cells.
type Cells<'a> = &'a dyn Fn(&str) -> Datum;
type Holds = fn(Cells) -> bool;

#[test]
fn answers_agree_exactly_with_the_rows_of_the_games() {
    let asked: [(&str, Holds); 7] = [
        ("signal_turn<=2", |cell| cell("signal_turn").number().is_some_and(|turn| turn <= 2.0)),
        ("signal_turn = never", |cell| cell("signal_turn") == Datum::Empty),
        ("Signal_Turn != 1", |cell| cell("signal_turn") != Datum::Integer(1)),
        ("weather==wet AND turns>1", |cell| cell("weather") == "wet".into() && cell("turns").number() > Some(1.0)),
        ("loot=2..3 and layout<3", |cell| {
            matches!(cell("loot"), Datum::Integer(2..=3)) && cell("layout").number() < Some(3.0)
        }),
        ("winner=draw and ending=turn_limit", |cell| cell("ending") == "turn_limit".into()),
        ("signal_turn", |cell| cell("signal_turn") != Datum::Empty),
    ];
    let (scenarios, lab, mut rows) = ([crossing(&["stall=0.2"])], Lab::new(1, &()), Vec::new());
    let batch = Batch::new(&lab, &scenarios, Budget::Games(1000)).unwrap();
    let mut keep = |row: &[Datum]| {
        rows.push(row.to_vec());
        Ok(())
    };
    let found = batch.asking(&lab, &owned(&asked.map(|it| it.0))).unwrap().run_into(&lab, Some(&mut keep)).unwrap();
    let cell = |row: &[Datum], name: &str| row[rows[0].iter().position(|it| *it == name.into()).unwrap()].clone();
    let rate = |rows: &[&Vec<Datum>]| {
        Datum::from(
            rows.iter().filter(|row| cell(row, "winner") == "attacker".into()).count() as f64 / rows.len() as f64,
        )
    };
    for (number, (text, holds)) in asked.into_iter().enumerate() {
        let (with, without): (Vec<_>, Vec<_>) = rows[1..].iter().partition(|row| holds(&|name| cell(row, name)));
        let answer = ["games", "attacker_win_rate", "otherwise_win_rate", "example_game"];
        let answer = answer.map(|name| column(&found, "questions", name).remove(number));
        assert_eq!(answer, [with.len().into(), rate(&with), rate(&without), cell(with[0], "game")], "{text}");
    }
}

#[test]
fn a_question_that_cannot_be_answered_is_refused_with_its_remedy() {
    let scenarios = [crossing(&[])];
    for (question, remedy) in [
        ("signl_turn<=2", "`signal_turn`"),
        ("weather=wett", "`wet`"),
        ("turns<2 or turns>2", "its own --ask"),
        ("turns<=soon", "MEASURE<=N"),
        ("weather>1", "MEASURE=NAME"),
        ("turns>1 and", "joined by `and`"),
        ("", "joined by `and`"),
    ] {
        let faults = refusal(|lab| Batch::new(lab, &scenarios, Budget::Games(1))?.asking(lab, &owned(&[question])));
        assert!(faults.contains(remedy), "{faults}");
    }
}

#[test]
fn a_verdict_on_a_minority_of_games_comes_with_a_warning() {
    let codes = |set| batch::run(1, &[set], Budget::Games(1000)).warnings.iter().map(|it| it.code).collect::<Vec<_>>();
    assert_eq!([codes("stall=0.3"), codes("stall=0.7")], [vec![], vec!["mostly_draws"]]);
}
