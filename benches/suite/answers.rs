//! What a designer waits for, from the request to the findings, on all cores and with nothing built beforehand.

use std::sync::Arc;

use criterion::{Criterion, SamplingMode};
use watchsim_app::{App, Question, Request, Setup};
use watchsim_data::Bundled;
use watchsim_lab::Budget;

use crate::SEED;

pub fn answers(criterion: &mut Criterion) {
    let compare = Question::Compare { variants: vec!["beacon.first_roll=5".to_owned()], readings: false };
    let matchups = Question::Matchups { forces: "reikland,undead,skaven".to_owned(), with_control: true };
    let cells = Question::Sweep { vary: vec!["turn_limit=1..100".to_owned()], target: 0.5 };
    let mut group = criterion.benchmark_group("answer");
    group.sampling_mode(SamplingMode::Flat).sample_size(10);
    for (name, scenario, question, budget) in [
        ("watchtower-to-a-point", "watchtower", Question::Run { ask: Vec::new() }, Budget::Margin(0.01)),
        ("river-watch-to-a-point", "river-watch", Question::Run { ask: Vec::new() }, Budget::Margin(0.01)),
        ("compare", "watchtower", compare, Budget::Auto),
        ("matchups-of-three", "watchtower", matchups, Budget::Auto),
        ("100-cells-of-one-game", "watchtower", cells, Budget::Games(1)),
    ] {
        let scenarios = vec![scenario.to_owned()];
        let request = Request { scenarios, setup: Setup::default(), question, budget, seed: SEED };
        let answer = || App::new(Arc::new(Bundled)).answer(request.clone(), &()).expect("the request is sound");
        group.bench_function(name, |bencher| bencher.iter(answer));
    }
}
