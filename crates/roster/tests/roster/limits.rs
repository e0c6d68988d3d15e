use crate::*;

#[test]
fn sixty_four_models_are_the_most() {
    assert_eq!(models(&import("Undead\n64 Zombies")).len(), 64);
    for list in ["Undead\n65 Zombies".to_owned(), "Zombie\n".repeat(1000), "18446744073709551615 Zombies\n".repeat(2)] {
        assert!(refusal(list).contains("limit of 64 models"));
    }
}

#[test]
fn eight_megabytes_are_the_most_zipped_or_not() {
    let large = vec![b' '; 8 * 1024 * 1024 + 1];
    assert!(refusal(&large).contains("limit of 8 MB"));
    assert!(refusal(zipped(&[("large.ros", &large)])).contains("limit of 8 MB"));
}

#[test]
fn deep_nesting_is_refused() {
    for depth in [40, 10_000] {
        let nest = "[".repeat(depth) + &"]".repeat(depth);
        for text in
            [format!("{{\"a\": {nest}}}"), format!("{YAML}notes:\n  {}a", "- ".repeat(depth)), "<a>".repeat(depth)]
        {
            assert!(refusal(text).contains("limit of 32"));
        }
    }
}
