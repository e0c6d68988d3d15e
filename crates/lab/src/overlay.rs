//! What a search found, as a file for `--with`.

use watchsim_settings::{FORMAT, dotted, literal};
use watchsim_settings::{Rank, Setting, Settings};

use crate::cell::Scenario;
use crate::game::Change;

/// An overlay with `changes` and the options that they were found under, so that it gives the same games alone.
///
/// The options that choose files, such as the forces, are only named: a path would mean another file from here.
pub(crate) fn overlay(scenario: &Scenario, changes: &[Change], remarks: &[String]) -> String {
    let settings = scenario.settings.with_pairs("--with", changes).expect("the changes have been played");
    let knobs = settings.knobs();
    let found_keys: Vec<String> = changes.iter().filter_map(|(key, _)| Some(settings.find(key).ok()?.0)).collect();
    let is_choice_of_file =
        |knob: &Setting| knob.declaration.knob.shelf.is_some() || scenario.game.fixed_roles_key() == Some(&knob.key);
    let set = knobs.iter().filter(|knob| knob.in_force && knob.origin.rank >= Rank::Overlay);
    let (found, given): (Vec<_>, Vec<_>) = set.partition(|knob| found_keys.contains(&knob.key));
    let (files, given): (Vec<_>, Vec<_>) = given.into_iter().partition(|knob| is_choice_of_file(knob));

    let comment = |text: &String| format!("# {}\n", text.replace(char::is_control, " "));
    let mut text: String = remarks.iter().map(comment).collect();
    if !files.is_empty() {
        let options: String = files.iter().map(|knob| format!(" --set {}={}", knob.key, knob.value)).collect();
        text += &comment(&format!("Found with these options, which this file does not repeat:{options}"));
    }
    text += &format!("format = {FORMAT}\ngame = \"{}\"\n\n", scenario.game.name());
    text.extend(found.iter().map(|knob| format!("{}  {}", assignment(knob), comment(&was(&scenario.settings, knob)))));
    if !given.is_empty() {
        text += "\n# Given as options, not found by the search.\n";
        text.extend(given.iter().map(|knob| assignment(knob) + "\n"));
    }
    text
}

fn was(before: &Settings, knob: &Setting) -> String {
    let value = before.value(&knob.key).expect("the knob is declared").to_string();
    format!("was {}", if value.is_empty() { "empty" } else { &value })
}

fn assignment(knob: &Setting) -> String {
    format!("{} = {}", dotted(&knob.key), literal(knob.value))
}
