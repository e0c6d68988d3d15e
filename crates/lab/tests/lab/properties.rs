//! Whatever follows `--vary` or `--require` is taken, or refused in words that name it.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use watchsim_lab::{Budget, Sweep, Tune, TuneRequest};
use watchsim_toy::crossing;

use super::*;

fn scraps(scraps: &'static str) -> impl Strategy<Value = String> {
    let scraps: Vec<&str> = scraps.split(' ').chain([" "]).collect();
    prop::collection::vec(prop::sample::select(scraps), 0..7).prop_map(|it| it.concat())
}

proptest! {
    #![proptest_config(Config {
        cases: 500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn any_values_to_vary(
        key in prop::sample::select(vec!["ford.depth", "chance", "volley"]),
        values in scraps("0 1 2 6 1..3 D6 D6..3D6 .. .. : : , ; . - + % \" [ ] \u{2212} 1e30 1e-30 nan none"),
    ) {
        let (scenario, vary) = (crossing(&[]), [format!("{key}={values}")]);
        if let Err(refusal) = Sweep::new(&Lab::new(1, &()), &scenario, &vary, 0.5, Budget::Games(1)) {
            prop_assert!(refusal.to_string().starts_with("--vary"), "{refusal}");
        }
    }

    #[test]
    fn any_condition_to_require(
        start in prop::sample::select(vec!["", "share(", "mean(turns)", "share(turns", "share(winner"]),
        rest in scraps("( ) ) < > = <= >= .. 0 1 50% - , \u{130} nan inf turns attacker"),
    ) {
        let request = TuneRequest { conditions: vec![format!("{start}{rest}")], ..tune::request() };
        if let Err(refusal) = Tune::new(&Lab::new(1, &()), &crossing(&[]), &request, Budget::Games(100)) {
            prop_assert!(refusal.to_string().starts_with("--require"), "{refusal}");
        }
    }
}
