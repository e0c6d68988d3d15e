//! Whole games and duels. Criterion's warm-up builds the layouts, which a long run pays for only once.

use std::hint::black_box;
use std::thread::available_parallelism;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode, Throughput};
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;
use watchsim_tactics::Lineup;
use watchsim_warriors::{Duel, Outfitter};

use crate::{SEED, lineup};

/// Enough to meet most of a pool's layouts, as a run does.
const GAMES: u64 = 512;
const DUELS: u64 = 250_000;

fn long_group<'c>(criterion: &'c mut Criterion, name: &str) -> BenchmarkGroup<'c, WallTime> {
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat).sample_size(20);
    group
}

fn model_turns(lineup: &Lineup, game: u64) -> u64 {
    black_box(lineup.play(SEED, game, None)).model_turns.into()
}

fn play_all(lineup: &Lineup) -> u64 {
    (1..=GAMES).map(|game| model_turns(lineup, game)).sum()
}

/// Games a second, on one thread.
pub fn scenarios(criterion: &mut Criterion) {
    let mut group = long_group(criterion, "games");
    group.throughput(Throughput::Elements(GAMES));
    for scenario in ["watchtower", "river-watch", "skirmish"] {
        let lineup = lineup(scenario, &[]);
        group.bench_function(scenario, |bencher| bencher.iter(|| play_all(&lineup)));
    }
    let settings = watchsim_data::settings(watchsim_old_world::schema(), "old-world-tower", &[]);
    let battle = watchsim_old_world::Scenario::new(&settings).unwrap_or_else(|faults| panic!("{faults}"));
    let play_battles = || (1..=GAMES).for_each(|game| _ = black_box(battle.play(SEED, game)));
    group.bench_function("old-world-tower", |bencher| bencher.iter(play_battles));
}

/// Duels a second, on one thread.
pub fn duel(criterion: &mut Criterion) {
    let settings = watchsim_data::settings(Lineup::schema(), "skirmish", &[]);
    let outfitter = Outfitter::read(&settings).expect("the bundled gear is sound");
    let warrior = outfitter.warrior("WS3: mace").expect("a mace is bundled");
    let duel = Duel::new(&warrior, &warrior, &outfitter.rules);
    let mut group = criterion.benchmark_group("duel");
    group.throughput(Throughput::Elements(DUELS));
    group.bench_function("mace-against-mace", |bencher| bencher.iter(|| duel.fight(black_box(SEED), 0..DUELS)));
}

/// Games of The Watchtower a second, on one thread, two, four and so on up to all cores.
pub fn threads(criterion: &mut Criterion) {
    let (lineup, cores) = (lineup("watchtower", &[]), available_parallelism().map_or(1, usize::from));
    let mut group = long_group(criterion, "threads");
    for threads in (1..=cores).filter(|&threads| threads.is_power_of_two() || threads == cores) {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().expect("threads can be started");
        let games = GAMES * threads as u64;
        let play = || (1..=games).into_par_iter().map(|game| model_turns(&lineup, game)).sum::<u64>();
        group.throughput(Throughput::Elements(games));
        group.bench_function(threads.to_string(), |bencher| bencher.iter(|| pool.install(play)));
    }
}

/// Model-turns of a skirmish a second, because games of different sizes also differ in length.
fn growth(group: &mut BenchmarkGroup<WallTime>, name: &str, sets: &[&str]) {
    let lineup = lineup("skirmish", sets);
    group.throughput(Throughput::Elements(play_all(&lineup)));
    group.bench_function(name, |bencher| bencher.iter(|| play_all(&lineup)));
}

/// By the number of models a side.
pub fn models(criterion: &mut Criterion) {
    let usual = lineup("skirmish", &[]).scenario.pairings[0].everyone().len() as i32 / 2;
    let mut group = long_group(criterion, "models");
    for models in [12, 24, 60] {
        let [attacker, defender] =
            ["attacker", "defender"].map(|side| format!("{side}.extra_models={}", models - usual));
        growth(&mut group, &models.to_string(), &[&attacker, &defender]);
    }
}

/// By the number of pieces to a square foot.
pub fn terrain(criterion: &mut Criterion) {
    let mut group = long_group(criterion, "terrain");
    for density in ["0", "1", "2", "3"] {
        growth(&mut group, density, &[&format!("terrain.density={density}")]);
    }
}
