//! Whatever is in a file is understood or reported with its line.

use watchsim_warriors::Stat;

use crate::*;

#[test]
fn what_is_not_understood_is_unread_at_its_line() {
    for (text, line) in [
        ("Undead\nVampire: sword\n\nRemember that he was cursed in the last game we played.", 4),
        ("Undead\nVampire: sword (notched)", 2),
        ("Type,Gear,Mood\nVampire,sword,sullen", 2),
        ("Type,Gear,Total\nVampire,sword,axe", 2),
        ("Type,Gear,Notes\nVampire,sword,owes a debt", 2),
        ("{\"heroes\": [{\"type\": \"Vampire\",\n\"mood\": \"sullen\"}]}", 2),
        ("heroes:\n  - type: Vampire\n    gear: sword # lost in game 2", 3),
    ] {
        assert_eq!(import(text).warband.unread, [format!("mine:{line}")], "{text}");
    }
}

#[test]
fn a_price_is_no_count() {
    for gear in ["sword 10", "sword (10)", "sword - 10 gc", "10 gc sword", "sword [10gc]", "sword @ 10"] {
        assert_eq!(models(&import(format!("Undead\nVampire\n- {gear}"))), ["Vampire: sword, dagger"], "{gear}");
    }
    assert_eq!(models(&import("Undead\n120 Vampire with sword\nGhouls x2 80")).len(), 3);
    assert_eq!(models(&import("Undead\nVampire\nDregs x2 (axe) 50"))[1..], ["Dreg: axe, dagger"; 2]);
}

#[test]
fn a_characteristic_counts_however_it_is_given() {
    for lines in [
        "M6 WS5 BS4 S4 T4 W2 I5 A2 Ld8",
        "M 6 | WS 5 | BS 4 | S 4",
        "M WS BS S T W I A Ld\n6 5 4 4 4 2 5 2 8",
        "WS5",
        "WS 4 -> 5",
        "Advances: +1 WS",
        "Sword. +1 WS.",
    ] {
        let warband = import(format!("Undead\nVampire\n{lines}")).warband;
        assert_eq!((warband.warriors[0].profile[Stat::Ws], warband.unread), (5, vec![]), "{lines}");
    }
}

#[test]
fn the_first_warrior_is_never_taken_for_the_title() {
    for text in ["[1/2/25, 20:14] Ann: Vampire w/ sword\n2 Ghouls", "vamp (sword) 120\n2 Ghouls"] {
        assert_eq!(models(&import(text)), ["Vampire: sword, dagger", "Ghoul: ", "Ghoul: "], "{text}");
    }
}

#[test]
fn a_title_or_a_heading_is_never_taken_for_a_warrior() {
    for head in [
        "---\ntags: [sisters]\n---\n# Sisters of the Bell",
        "# Ours\n## The roster now (Sisters)",
        "Player: Ann",
        "# Ours\nSisters of Sigmar, first try",
    ] {
        assert_eq!(models(&import(format!("{head}\nMatriarch\n2 Novices"))).len(), 3, "{head}");
    }
}

#[test]
fn a_label_says_what_its_value_is() {
    assert_eq!(models(&import("Undead\nGroup: The Staff   Type: Zombies   Number: 2")), ["Zombie: "; 2]);
    assert_eq!(models(&import(r#"[{"type": "Dreg", "items_each": ["axe"], "cost_each": 25}]"#)), ["Dreg: axe, dagger"]);
}

#[test]
fn every_word_of_a_roster_changes_the_warband_or_its_notes() {
    let text = "Undead\nVampire: sword, shield\n  Skills: Dodge\n  WS5\n2 Dregs: axe\n3 Zombies";
    let played = import(text).file(None);
    for (at, _) in text.match_indices(['\n', ',', ':']).chain([(text.len(), "")]).skip(1) {
        let changed = format!("{} qqq{}", &text[..at], &text[at..]);
        let file = IMPORTER.import("mine", changed.as_bytes()).map(|imported| imported.file(None));
        assert!(file.as_ref().map_or(true, |file| *file != played && file.contains("qqq")), "{changed}");
    }
}

#[test]
fn an_unknown_item_that_begins_with_a_symbol_is_reported() {
    assert!(import("Reikland\nCaptain: sword, ★ Norse charm\n2 Warriors: axe").file(None).contains("★ Norse charm"));
}
