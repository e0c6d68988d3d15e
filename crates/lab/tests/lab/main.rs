//! The lab on a toy game whose odds are known exactly.

mod batch;
mod compare;
mod explain;
mod fouls;
mod luck;
mod matchups;
mod properties;
mod questions;
mod solve;
mod sweep;
mod tune;
mod wide;

use watchsim_lab::{Datum, Error, Experiment, Findings, Lab};

fn findings<E: Experiment>(seed: u64, check: impl FnOnce(&Lab) -> Result<E, Error>) -> Findings {
    let lab = Lab::new(seed, &());
    let experiment = check(&lab).unwrap();
    let findings = experiment.run(&lab).unwrap();
    let tables = findings.tables.iter().map(|table| format!("{}.csv", table.stem));
    for file in tables.chain(findings.attachments.iter().map(|(name, _)| (*name).to_owned())) {
        assert!(experiment.files().contains(&file), "{file} was not announced");
    }
    findings
}

fn refusal<E>(check: impl FnOnce(&Lab) -> Result<E, Error>) -> String {
    check(&Lab::new(1, &())).err().expect("it is refused").to_string()
}

fn column(findings: &Findings, stem: &str, name: &str) -> Vec<Datum> {
    let table = findings.find(stem).unwrap_or_else(|| panic!("there is no {stem}"));
    assert!(table.columns.iter().any(|column| column == name), "{stem} has no {name}");
    table.rows.iter().map(|row| table.get(row, name).clone()).collect()
}

fn numbers(findings: &Findings, stem: &str, name: &str) -> Vec<f64> {
    column(findings, stem, name).iter().map(|datum| datum.number().unwrap_or(f64::NAN)).collect()
}

fn texts(findings: &Findings, stem: &str, name: &str) -> Vec<String> {
    column(findings, stem, name).iter().map(Datum::to_string).collect()
}

fn conclusions(findings: &Findings) -> String {
    findings.conclusions.iter().map(|conclusion| conclusion.text.as_str()).collect::<Vec<_>>().join("\n")
}

/// Asserts that shares of `games` are each within four standard errors of their true values.
#[track_caller]
fn assert_shares(found: &[f64], expected: &[f64], games: u64) {
    let near =
        |(found, share): (&f64, &f64)| (found - share).abs() <= 4.0 * (share * (1.0 - share) / games as f64).sqrt();
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(near), "{found:?} is not {expected:?}");
}

/// Asserts that a row's interval holds `truth` for 95% of seeds, within three standard errors.
#[track_caller]
fn assert_covers(truth: f64, columns: [&str; 3], row: usize, experiment: impl Fn(u64) -> Findings) {
    assert_covers_at(0.95, truth, columns, row, experiment);
}

fn assert_covers_at(
    stated: f64,
    truth: f64,
    [stem, low, high]: [&str; 3],
    row: usize,
    experiment: impl Fn(u64) -> Findings,
) {
    const SEEDS: u64 = 600;
    let covers = |found: &Findings| (numbers(found, stem, low)[row]..=numbers(found, stem, high)[row]).contains(&truth);
    let rate = (1..=SEEDS).map(experiment).filter(covers).count() as f64 / SEEDS as f64;
    assert!(
        (rate - stated).abs() < 3.0 * (stated * (1.0 - stated) / SEEDS as f64).sqrt(),
        "{stem}.{low} covers {rate}"
    );
}

fn owned(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|&text| text.to_owned()).collect()
}
