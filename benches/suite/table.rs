//! Sight lines and routes between random places on one layout of each scenario.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use watchsim_tabletop::{Base, Dice, Gait, Layout, Path, Position, Roll, Stand, StreamId, Vec2};

use crate::{SEED, lineup};

const PAIRS: u64 = 1024;
const GAIT: Gait = Gait { base: Base::Small, swims: true, woodwise: false };

fn between_places<T>(criterion: &mut Criterion, name: &str, ask: impl Fn(&Layout, Position, Position) -> T) {
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(PAIRS));
    for scenario in ["watchtower", "river-watch"] {
        let lineup = lineup(scenario, &[]);
        let layout = lineup.scenario.terrain.layout(0);
        let (mut dice, size) = (Dice::for_game(SEED, 1).stream(StreamId::default()), layout.table().size());
        let mut place = || layout.footing_near(Vec2::new(dice.between(0.0, size.x), dice.between(0.0, size.y)), GAIT);
        let pairs: Vec<_> = (0..PAIRS).map(|_| (place(), place())).collect();
        group.bench_function(scenario, |bencher| {
            bencher.iter(|| {
                for &(from, to) in &pairs {
                    black_box(ask(layout, from, to));
                }
            });
        });
    }
}

pub fn sight(criterion: &mut Criterion) {
    let stand = |position| Stand { position, base: GAIT.base };
    between_places(criterion, "sight", |layout, from, to| layout.sight(stand(from), stand(to)));
}

pub fn routes(criterion: &mut Criterion) {
    between_places(criterion, "routes", |layout, from, to| layout.route(from, to, GAIT, &mut Path::new()));
}
