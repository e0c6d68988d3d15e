//! Settings of gear, which count only where somebody has the item.

use super::*;

#[test]
fn a_setting_of_gear_that_nobody_has_is_refused() {
    let folder = Folder::empty();
    for line in [
        "run skirmish --set gear.warplock_pistol.range=20",
        "compare skirmish --variant gear.warplock_pistol.range=20",
        "sweep skirmish --vary gear.warplock_pistol.range=10,20",
        "run watchtower --set arsenal.hunting_rifle=0 --set gear.hunting_rifle.range=20",
    ] {
        let (_, errors) = folder.expect(2, &format!("{line} --attacker undead --defender sisters --games 1"));
        assert!(errors.contains("does nothing here, because no warrior carries"), "{line}: {errors}");
    }
    folder.run("run watchtower --attacker undead --defender sisters --set gear.hunting_rifle.range=20 --games 1");
    folder.write("gun.toml", "list = 'reikland'\n[[warrior]]\ntype = 'captain'\ngear = ['warplock pistol']");
    folder.run("sweep skirmish --set gear.warplock_pistol.range=20 --vary attacker.warband=undead,gun.toml --games 1");
}

#[test]
fn gear_that_a_warband_defines_can_be_set_and_stays_its_own() {
    let folder = Folder::empty();
    let warband = |range: u8| {
        let gear =
            format!("[gear.thunderer]\nkind = 'missile'\nstrength = 5\nrange = {range}\n[gear.dagger]\nto_hit = 2");
        format!("list = 'reikland'\n[[warrior]]\ntype = 'captain'\ngear = ['thunderer']\n{gear}")
    };
    let events = |options: &str| folder.events(&format!("skirmish --game 1..3{options}"));
    folder.write("mine.toml", &warband(60));
    let far = events(" --attacker mine.toml");
    folder.write("mine.toml", &warband(2));
    assert!(events(" --attacker mine.toml") != far);
    assert!(events(" --attacker mine.toml --set gear.thunderer.range=60") == far);
    assert!(events(" --set gear.thunderer.range=60 --set attacker.warband=mine.toml") == far);
    folder.run("sweep skirmish --attacker mine.toml --vary gear.thunderer.range=6,60 --games 1");
    folder.run("run skirmish --attacker mine.toml --set gear.thunderer.range=60 --games 1 --out first");
    assert_eq!(folder.expect(0, "run --manifest first --quiet").1, "");
    folder.write("other.toml", "list = 'reikland'\n[[warrior]]\ntype = 'captain'\ngear = ['thunderer']");
    assert!(folder.expect(2, "run skirmish --attacker mine.toml --defender other.toml").1.contains("other.toml"));
}
