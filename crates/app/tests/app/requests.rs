use watchsim_app::ENGINE_REVISION;

use super::*;

#[test]
fn each_game_answers_a_request_with_findings() {
    for scenario in ["watchtower", "old-world-tower"] {
        let findings = app().answer(request(scenario, &[], Question::Run { ask: Vec::new() }, 20), &()).unwrap();
        assert_eq!((findings.performance.games, findings.engine_revision), (20, ENGINE_REVISION));
        assert!(findings.find("summary").is_some());
    }
}

#[test]
fn a_sweep_plays_each_value() {
    let question = Question::Sweep { vary: vec!["turn_limit=2..4".to_owned()], target: 0.5 };
    let findings = app().answer(request("skirmish", &[], question, 10), &()).unwrap();
    assert_eq!(findings.performance.games, 3 * 10);
}

#[test]
fn a_mistake_comes_back_as_a_fault() {
    let refusal =
        app().answer(request("watchtower", &["turn_limt=3"], Question::Run { ask: Vec::new() }, 10), &()).unwrap_err();
    assert!(refusal.to_string().contains("did you mean `turn_limit`?"), "{refusal}");
}

#[test]
fn only_a_run_takes_several_scenarios() {
    let mut request = request("watchtower", &[], Question::Sensitivity { vary: Vec::new() }, 10);
    request.scenarios.push("skirmish".to_owned());
    assert!(app().answer(request, &()).unwrap_err().to_string().contains("2 scenarios are named"));
}
