#[test]
fn look() {
    let sets = std::env::var("SETS").unwrap_or_default();
    let sets: Vec<&str> = sets.split_whitespace().collect();
    let s = crate::Scenario::new(&watchsim_data::settings(crate::schema(), "old-world-tower", &sets)).unwrap();
    for g in 1..=2 { for e in s.replay(1, g) { println!("{}", s.narrate(&e)); } }
    let t = std::time::Instant::now();
    let o: Vec<_> = (1..=1000).map(|g| s.play(1, g)).collect();
    println!("{:?} {:?}", t.elapsed(), [Some(watchsim_tabletop::Side::Attacker), Some(watchsim_tabletop::Side::Defender), None].map(|w| (o.iter().filter(|o| o.winner == w).count(), o.iter().filter(|o| o.holder == w).count())));
    for c in crate::Clause::ALL { print!("{} {}, ", c.name(), o.iter().filter(|o| o.clauses[c as usize] > 0).count()); }
    println!("refused {}", o.iter().filter(|o| o.refused_orders > 0).count());
}
