//! Events as JSON. Their names and fields are promised for ever: add to them, and change none.

use serde_json::{Map, Value, json};
use watchsim_tabletop::{BySide, ModelId, Position, Side};
use watchsim_warriors::CombatEvent;

use super::{phrases, scene};
use crate::{Event, Game};

/// To a thousandth of an inch.
pub(crate) fn rounded(length: f32) -> f64 {
    // Adding zero turns a negative zero into a plain one.
    (f64::from(length) * 1000.0).round() / 1000.0 + 0.0
}

pub(crate) fn point(position: &Position) -> [f64; 3] {
    [position.at.x, position.at.y, position.z].map(rounded)
}

/// A model's number in events.
pub(crate) fn id(game: &Game, model: ModelId) -> usize {
    game.pairing.number_of(model)
}

/// What events call a side, or the neutrals.
pub(crate) fn party(side: Option<Side>) -> &'static str {
    side.map_or("neutral", Side::name)
}

pub(crate) fn by_side(BySide([attacker, defender]): BySide<u8>) -> Value {
    json!({ "attacker": attacker, "defender": defender })
}

pub(super) fn of(game: &Game, event: Event) -> Map<String, Value> {
    let (name, own) = name_and_fields(game, event);
    let common = [
        ("turn", json!(game.turn())),
        ("side", json!(party((!game.is_neutral_turn()).then_some(game.active)))),
        ("event", json!(name)),
    ];
    let Value::Object(own) = own else { unreachable!("an event's fields are an object") };
    common.into_iter().map(|(key, value)| (key.to_owned(), value)).chain(own).collect()
}

fn name_and_fields(game: &Game, event: Event) -> (&'static str, Value) {
    let id = |model: ModelId| id(game, model);
    let only = |model| json!({ "model": id(model) });
    match event {
        Event::Start => ("start", scene::fields(game)),
        Event::HeldBack { model } => ("held_back", only(model)),
        Event::EdgeRoll { side, roll, edge } => {
            ("edge_roll", json!({ "player": side, "roll": roll, "edge": edge.name() }))
        }
        Event::InitiativeRoll { totals } => ("initiative_roll", by_side(totals)),
        Event::Deploy { model, at } => ("deploy", json!({ "model": id(model), "at": point(&at) })),
        Event::Turn => ("turn", json!({})),
        Event::Decision { side, model, reason } => {
            ("decision", json!({ "player": side, "model": model.map(id), "reason": reason }))
        }
        Event::Refused { side, model, why } => {
            ("refused", json!({ "player": side, "model": model.map(id), "why": why }))
        }
        Event::Arrive { model, at } => ("arrive", json!({ "model": id(model), "at": point(&at) })),
        Event::Recover { model, now } => ("recover", json!({ "model": id(model), "state": now })),
        Event::Test { model, test, value, roll, passed } => (
            "test",
            json!({
                "model": id(model), "test": phrases::of_test(test).name, "value": value, "roll": roll, "passed": passed,
            }),
        ),
        Event::ChargeDeclared { model, target, reason } => {
            ("charge_declared", json!({ "model": id(model), "target": id(target), "reason": reason }))
        }
        Event::Intercept { model, charger } => ("intercept", json!({ "model": id(model), "charger": id(charger) })),
        Event::Move { model, kind, path, cost, allowed, reason } => {
            let path: Vec<_> = path.iter().map(point).collect();
            let (cost, allowed) = (rounded(cost.0), rounded(allowed.0));
            let fields = json!({
                "model": id(model), "kind": phrases::of_move(kind).name, "path": path, "cost": cost,
                "allowed": allowed, "reason": reason,
            });
            ("move", fields)
        }
        Event::Engage { model, target } => ("engage", json!({ "model": id(model), "target": id(target) })),
        Event::Hide { model } => ("hide", only(model)),
        Event::Reveal { model } => ("reveal", only(model)),
        Event::StrayHit { model, by } => ("stray_hit", json!({ "model": id(model), "by": id(by) })),
        Event::Combat(event) => of_combat(game, event),
        Event::SpellRolled { model, spell } => ("spell_rolled", json!({ "model": id(model), "spell": spell })),
        Event::Cast { model, spell, target, needed, roll, cast } => {
            let fields = json!({
                "model": id(model), "spell": spell, "target": target.map(id), "needed": needed, "roll": roll,
                "cast": cast,
            });
            ("cast", fields)
        }
        Event::SpellEnds { model, spell } => ("spell_ends", json!({ "model": id(model), "spell": spell })),
        Event::Effect { model, what, roll } => {
            ("effect", json!({ "model": id(model), "effect": what.name(), "roll": roll }))
        }
        Event::Fled { model } => ("fled", only(model)),
        Event::Escape { model } => ("escape", only(model)),
        Event::RoutTest { side, losses, size, leadership, roll, passed } => {
            // Some warriors count as half a loss.
            let losses = if losses.fract() == 0.0 { json!(losses as u32) } else { json!(losses) };
            (
                "rout_test",
                json!({
                    "losses": losses, "size": size, "leadership": leadership, "roll": roll, "passed": passed,
                    "player": side,
                }),
            )
        }
        Event::Special(event) => event.fields(game),
        Event::Survival { model, lives } => ("survival", json!({ "model": id(model), "lives": lives })),
        Event::End { winner, ending } => {
            ("end", json!({ "winner": winner.map_or("none", Side::name), "ending": ending.name }))
        }
    }
}

fn of_combat(game: &Game, event: CombatEvent) -> (&'static str, Value) {
    let id = |model: ModelId| id(game, model);
    let downed = |model, by: Option<ModelId>| json!({ "model": id(model), "by": by.map(id) });
    match event {
        CombatEvent::Strike { model, target, weapon, needed, roll, hit }
        | CombatEvent::Shot { model, target, weapon, needed, roll, hit } => {
            let fields = json!({
                "model": id(model), "target": id(target), "weapon": game.warrior(model).weapon_name(weapon),
                "needed": needed, "roll": roll, "hit": hit,
            });
            (if matches!(event, CombatEvent::Shot { .. }) { "shot" } else { "strike" }, fields)
        }
        CombatEvent::BearHug { model, target, won } => {
            ("bear_hug", json!({ "model": id(model), "target": id(target), "won": won }))
        }
        CombatEvent::Frenzied { model } => ("frenzied", json!({ "model": id(model) })),
        CombatEvent::Parry { model, needed, roll, parried } => {
            ("parry", json!({ "model": id(model), "needed": needed, "roll": roll, "parried": parried }))
        }
        CombatEvent::Wound { model, strength, needed, roll, wounded } => (
            "wound",
            json!({ "model": id(model), "strength": strength, "needed": needed, "roll": roll, "wounded": wounded }),
        ),
        CombatEvent::Critical { model, roll, result } => {
            ("critical", json!({ "model": id(model), "roll": roll, "result": result }))
        }
        CombatEvent::Save { model, kind, needed, roll, saved } => {
            ("save", json!({ "model": id(model), "kind": kind, "needed": needed, "roll": roll, "saved": saved }))
        }
        CombatEvent::WoundsLost { model, lost, left } => {
            ("wounds_lost", json!({ "model": id(model), "lost": lost, "left": left }))
        }
        CombatEvent::Injury { model, roll, bonus, result } => {
            ("injury", json!({ "model": id(model), "roll": roll, "bonus": bonus, "result": result }))
        }
        CombatEvent::Net { model, roll, caught } => {
            ("net", json!({ "model": id(model), "roll": roll, "caught": caught }))
        }
        CombatEvent::KnockedDown { model, by } => ("knocked_down", downed(model, by)),
        CombatEvent::Stunned { model, by } => ("stunned", downed(model, by)),
        CombatEvent::OutOfAction { model, by } => ("out_of_action", downed(model, by)),
    }
}
