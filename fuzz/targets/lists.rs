//! Rosters in plain text and Markdown.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    watchsim_roster::is_roster("mine", bytes);
    watchsim_fuzz::import(bytes);
});
