//! No knob is for show: each changes what happens in some game.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use watchsim_data::Bundled;
use watchsim_mordheim::Event;
use watchsim_settings::{Declaration, Memory, Schema, Section, Settings, Type};
use watchsim_staging::{Record, values};
use watchsim_tactics::Lineup;
use watchsim_warriors::HouseRules;

use crate::players::{SCENARIOS, scenario};

/// How many games a change is given to show itself.
const GAMES: usize = 30;

/// The two sides share the declarations of their tactics, so these exist. They are never in force.
const RAIDERS_ONLY: [&str; 2] = ["defender.tactics.gather", "defender.tactics.harrying"];

/// These change what is reported, tuned or refused, and are tested where that is.
const BEFORE_OR_AFTER_PLAY: [&str; 4] =
    ["not_simulated", "tunable", "attacker.deploy.spacing_shrinks", "events.*.results.*.to"];

/// Nobody can be hurt, so the smugglers get through.
const A_SURE_ESCAPE: &str = "attacker.warband=witch-hunters attacker.bonus.t=7 defender.bonus.t=7 attacker.bonus.m=4";
const DEFENDERS_PICK_A_WAY: &str = "defender.escape.enabled=true attacker.escape.enabled=false sentry.enabled=false \
    defender.warband=skaven defender.bonus.t=5";
const ATTACKERS_WAIT: &str = "attacker.reserve.enabled=true attacker.reserve.called_by=start attacker.reserve.delay=3";
const DEFENDERS_BOLT: &str = "defender.escape.enabled=true defender.warband=undead sentry.enabled=false";
const ATTACKERS_TRICKLE_OFF: &str = "attacker.escape.enabled=true attacker.escape.share=0.75 attacker.bonus.m=6 \
    attacker.rout.share=0.05 attacker.rout.leadership_bonus=10 attacker.warband=skaven";
const DEFENDERS_TRICKLE_OFF: &str = "defender.escape.enabled=true defender.escape.share=0.75 defender.bonus.m=6 \
    defender.rout.share=0.05 defender.rout.leadership_bonus=10 defender.warband=skaven";
const ATTACKERS_SLIP_AWAY: &str = "attacker.exits=[edges] victory.away.side=attacker victory.away.count=escaped \
    victory.away.number=9 attacker.deploy.zone=anywhere attacker.deploy.margin=16 attacker.deploy.spacing=2 \
    attacker.rout.share=0.1 attacker.rout.leadership_bonus=10 defender.bonus.bs=3";
const DEFENDERS_SLIP_AWAY: &str = "victory.through_the_pass.share=0.7 defender.bonus.m=4 defender.rout.share=0.05 \
    defender.rout.leadership_bonus=2 attacker.bonus.bs=2";
const ATTACKERS_SURROUND: &str = "attacker.deploy.zone=piece attacker.deploy.range=20 deploys_first=attacker";

/// For the knobs whose keys start so, a scenario and the changes that give them something to act on. The first that
/// fits is taken, and any other knob is tried in the bundled scenarios as they stand.
const ENABLING: &[(&str, &str, &str)] = &[
    ("pieces.*.move_cost", "skirmish", "pieces.fen.kind=marsh pieces.fen.width=30 pieces.fen.depth=20"),
    ("attacker.deploy.leader_in", "skirmish", "attacker.deploy.zone=anywhere"),
    ("attacker.reserve.starters", "skirmish", "attacker.reserve.enabled=true attacker.reserve.picked_by=all-but"),
    ("attacker.rout.counts_leavers", "skirmish", ATTACKERS_SLIP_AWAY),
    ("attacker.rout.leaver_leads", "skirmish", ATTACKERS_SLIP_AWAY),
    ("defender.rout.counts_leavers", "black-fire-pass", DEFENDERS_SLIP_AWAY),
    ("defender.rout.leaver_leads", "black-fire-pass", DEFENDERS_SLIP_AWAY),
    ("attacker.exits", "skirmish", ATTACKERS_SLIP_AWAY),
    (
        "attacker.breakthrough.edge",
        "skirmish",
        "attacker.breakthrough.enabled=true attacker.deploy.zone=anywhere attacker.deploy.margin=16",
    ),
    (
        "defender.breakthrough.edge",
        "skirmish",
        "defender.breakthrough.enabled=true defender.deploy.zone=anywhere defender.deploy.margin=16",
    ),
    ("attacker.breakthrough.together", "breakthrough", "attacker.bonus.m=2"),
    (
        "defender.breakthrough.together",
        "skirmish",
        "defender.breakthrough.enabled=true defender.warband=beastmen defender.bonus.m=2",
    ),
    ("capture.enabled", "watchtower", "capture.piece=tower"),
    ("tokens.animals_carry", "wyrdstone-hunt", "attacker.warband=witch-hunters"),
    (
        "attacker.reserve.starts_on",
        "skirmish",
        "attacker.reserve.enabled=true attacker.reserve.called_by=start attacker.reserve.picked_by=roll \
         attacker.reserve.entry=rolled",
    ),
    (
        "attacker.reserve.first_edge",
        "skirmish",
        "attacker.reserve.enabled=true attacker.reserve.called_by=start attacker.reserve.picked_by=roll \
         attacker.reserve.entry=rolled",
    ),
    (
        "attacker.reserve.leader_leads",
        "skirmish",
        "attacker.reserve.enabled=true attacker.reserve.picked_by=roll attacker.rout.share=0.05",
    ),
    ("attacker.deploy.margin", "skirmish", "attacker.deploy.zone=anywhere"),
    ("attacker.escape.count_for_rout", "skirmish", ATTACKERS_TRICKLE_OFF),
    ("attacker.escape.leader_leads", "skirmish", ATTACKERS_TRICKLE_OFF),
    (
        "attacker.breakthrough.share",
        "skirmish",
        "attacker.breakthrough.enabled=true attacker.warband=witch-hunters attacker.bonus.t=7 \
         attacker.breakthrough.needs=share",
    ),
    (
        "attacker.breakthrough.",
        "skirmish",
        "attacker.breakthrough.enabled=true attacker.warband=witch-hunters attacker.bonus.t=7",
    ),
    (
        "defender.reserve.starts_on",
        "skirmish",
        "defender.reserve.enabled=true defender.reserve.called_by=start defender.reserve.picked_by=roll \
         defender.reserve.entry=rolled",
    ),
    (
        "defender.reserve.first_edge",
        "skirmish",
        "defender.reserve.enabled=true defender.reserve.called_by=start defender.reserve.picked_by=roll \
         defender.reserve.entry=rolled",
    ),
    (
        "defender.reserve.leader_leads",
        "skirmish",
        "defender.reserve.enabled=true defender.reserve.picked_by=roll defender.rout.share=0.05",
    ),
    ("defender.deploy.margin", "skirmish", "defender.deploy.zone=anywhere"),
    ("defender.escape.count_for_rout", "skirmish", DEFENDERS_TRICKLE_OFF),
    ("defender.escape.leader_leads", "skirmish", DEFENDERS_TRICKLE_OFF),
    (
        "defender.breakthrough.share",
        "skirmish",
        "defender.breakthrough.enabled=true defender.warband=witch-hunters defender.bonus.t=7 \
         defender.breakthrough.needs=share",
    ),
    (
        "defender.breakthrough.",
        "skirmish",
        "defender.breakthrough.enabled=true defender.warband=witch-hunters defender.bonus.t=7",
    ),
    ("capture.piece", "watchtower", "capture.enabled=true capture.piece=tower"),
    ("experience.breaks_through", "breakthrough", "attacker.bonus.m=2"),
    ("experience.first_out", "river-watch", A_SURE_ESCAPE),
    ("roles.rule", "skirmish", "roles.fixed=false defender.warband=undead"),
    ("at_turn_limit", "skirmish", "turn_limit=1"),
    ("attacker.tactics.playouts", "skirmish", "attacker.tactics.skill=expert attacker.tactics.playouts=4"),
    ("defender.tactics.playouts", "skirmish", "defender.tactics.skill=expert defender.tactics.playouts=4"),
    ("attacker.reserve.", "skirmish", ATTACKERS_WAIT),
    ("attacker.rout.counts", "skirmish", "attacker.reserve.enabled=true"),
    ("attacker.reward.", "skirmish", "attacker.reward.enabled=true"),
    ("attacker.deploy.piece", "watchtower", ATTACKERS_SURROUND),
    ("attacker.deploy.range", "watchtower", ATTACKERS_SURROUND),
    ("attacker.deploy.aloft", "skirmish", "attacker.deploy.depth=20 terrain.floors=1"),
    ("attacker.escape.", "river-watch", A_SURE_ESCAPE),
    ("experience.escapes", "river-watch", A_SURE_ESCAPE),
    ("experience.lights_beacon", "watchtower", "defender.extra_models=-6"),
    ("experience.underdog", "watchtower", "attacker.extra_models=12"),
    ("arsenal.halberd", "watchtower", "defender.warband=skaven-slingers"),
    ("arsenal.spear", "watchtower", "defender.warband=skaven-slingers"),
    ("arsenal.per_model", "watchtower", "defender.warband=skaven-slingers arsenal.crossbow=8 arsenal.halberd=8"),
    ("river.deep", "river-watch", "attacker.warband=witch-hunters attacker.tactics.plan=swim-flank"),
    ("defender.escape.", "river-watch", DEFENDERS_BOLT),
    ("defender.tactics.directness", "river-watch", DEFENDERS_PICK_A_WAY),
    ("attacker.tactics.spread", "river-watch", DEFENDERS_BOLT),
];

/// What happens in a game, without the reasons given, which are only words.
fn events(lineup: &Lineup, game: usize) -> String {
    let record = Record::of(|recorder| lineup.play(1, game as u64, Some(recorder)));
    format!("{:?}", record.events().filter(|event| !matches!(event, Event::Decision { .. })).collect::<Vec<_>>())
}

/// Settings to change one knob of, and how their games go unchanged.
struct Baseline {
    settings: Settings,
    /// The keys in force, each with that of its declaration.
    keys: Vec<(String, String)>,
    lineup: Lineup,
    games: [OnceCell<String>; GAMES],
}

impl Baseline {
    fn new(settings: Settings) -> Self {
        let in_force = settings.knobs().into_iter().filter(|knob| knob.in_force);
        let keys = in_force.map(|knob| (knob.key, knob.declaration.key.clone())).collect();
        let lineup = Lineup::read(&settings).unwrap_or_else(|faults| panic!("{faults}"));
        Self { settings, keys, lineup, games: Default::default() }
    }

    fn is_changed_by(&self, declaration: &Declaration, games: usize) -> bool {
        // Thousands of play-outs or layouts would only be slow.
        let few = declaration.knob.range.map(|(low, high)| (low, high.min(low + 16.0)));
        let tries = values(declaration, declaration.knob.explore.or(few));
        let keys = self.keys.iter().filter(|(_, declared)| *declared == declaration.key);
        keys.flat_map(|(key, _)| tries.iter().map(move |value| (key, value))).any(|(key, value)| {
            let changed = self.settings.with_set(key, value).ok();
            let changed = changed.filter(|changed| changed.value(key) != self.settings.value(key));
            changed.and_then(|changed| Lineup::read(&changed).ok()).is_some_and(|lineup| {
                (0..games)
                    .any(|game| events(&lineup, game) != *self.games[game].get_or_init(|| events(&self.lineup, game)))
            })
        })
    }
}

#[test]
fn every_knob_changes_some_game() {
    let bundled: Vec<Baseline> = SCENARIOS.iter().cloned().map(Baseline::new).collect();
    // Gear and the combat rules are tested with the warriors, and written plans in `plans`.
    let mut combat = Schema::new();
    HouseRules::declare(&mut combat, "rules");
    let is_ours = |it: &&Declaration| {
        !RAIDERS_ONLY.contains(&it.key.as_str())
            && !it.key.starts_with("gear.")
            && !is_of_a_block(it)
            && !BEFORE_OR_AFTER_PLAY.contains(&it.key.as_str())
            && !["groups", "lure_to", "mix"].iter().any(|key| it.key.ends_with(&format!(".tactics.{key}")))
            && combat.declaration(&it.key).is_none()
    };
    let acts = |it: &Declaration| match ENABLING.iter().find(|(start, ..)| it.key.starts_with(start)) {
        Some((_, name, sets)) => {
            let settings = scenario(name).with_sets(&sets.split(' ').collect::<Vec<_>>()).unwrap();
            Baseline::new(settings).is_changed_by(it, GAMES)
        }
        None => {
            [3, GAMES].into_iter().any(|games| bundled.iter().rev().any(|baseline| baseline.is_changed_by(it, games)))
        }
    };
    let schema = Lineup::schema();
    let idle: Vec<&str> =
        schema.declarations().iter().filter(is_ours).filter(|it| !acts(it)).map(|it| it.key.as_str()).collect();
    assert!(idle.is_empty(), "these change nothing; mend them, or add to ENABLING what they need: {idle:#?}");
}

fn is_of_a_block(declaration: &Declaration) -> bool {
    let tables = ["zones", "scenery", "victory", "objects", "events", "actions", "models", "awards"];
    declaration.key.split_once(".*.").is_some_and(|(table, _)| tables.contains(&table))
}

/// Several blocks have a selector, a condition, a count or a change, and the same code reads each wherever it is.
fn family(key: &str) -> String {
    let shared = [
        ("selector", &["who", "each", "held_by", "taken_by", "at_model", "models"][..]),
        ("condition", &["if"]),
        ("change", &["modify", "burden"]),
        ("characteristic", &["add", "set", "bonus"]),
    ];
    let parts: Vec<&str> = key.split('.').collect();
    let [.., table, last] = parts[..] else { unreachable!("a block's key has a table") };
    match shared.iter().find(|(_, tables)| tables.contains(&table)) {
        Some(("characteristic", _)) => table.to_owned(),
        Some((kind, _)) => format!("{kind} {last}"),
        None if ["count", "of", "zone", "fled_count", "fallen_deny"].contains(&last)
            && ["victory", "awards"].contains(&parts[0]) =>
        {
            format!("count {last}")
        }
        None => key.to_owned(),
    }
}

/// A key that takes a name is refused unless it names something, and has no values to try.
#[test]
fn every_switch_and_number_of_the_blocks_changes_some_game() {
    let parts = include_str!("../../../staging/blocks.toml").split("\n# ").skip(1);
    let of_part = |part: &str| {
        let library = Memory::over(Bundled).with(
            "scenarios",
            "part",
            &format!("extends = 'skirmish'\nturn_limit = 12\n# {part}"),
        );
        Settings::of(Lineup::schema(), library, "part", &["terrain.layouts=2"]).unwrap()
    };
    let baselines: Vec<Baseline> = parts.map(of_part).chain(SCENARIOS.iter().cloned()).map(Baseline::new).collect();
    let schema = Lineup::schema();
    let mut idle = BTreeMap::<String, Vec<&Declaration>>::new();
    let is_name =
        |ty: &Type| matches!(ty, Type::Text) || matches!(ty, Type::List(item) if matches!(**item, Type::Text));
    let is_tried = |it: &Declaration| !is_name(it.ty.required()) && !BEFORE_OR_AFTER_PLAY.contains(&it.key.as_str());
    for declaration in schema.declarations().iter().filter(|it| is_of_a_block(it) && is_tried(it)) {
        idle.entry(family(&declaration.key)).or_default().push(declaration);
    }
    for games in [2, GAMES] {
        idle.retain(|_, family| {
            !family.iter().any(|it| baselines.iter().any(|baseline| baseline.is_changed_by(it, games)))
        });
    }
    assert!(idle.is_empty(), "these change nothing; mend them, or give them work in blocks.toml: {:#?}", idle.keys());
}

#[test]
fn the_schema_is_sound() {
    Lineup::schema().check().unwrap();
}

#[test]
fn a_knob_that_cannot_act_is_out_of_force() {
    for key in RAIDERS_ONLY.into_iter().chain(["attacker.tactics.spread", "defender.tactics.directness"]) {
        assert!(!scenario("watchtower").in_force(key) && !scenario("river-watch").in_force(key), "{key}");
    }
    for (switch, key) in [
        ("attacker.rout.automatic=true", "attacker.rout.leadership_bonus"),
        ("terrain.density=0", "terrain.woods"),
        ("terrain.density=0", "terrain.seed"),
        ("terrain.ruins=0", "terrain.floors"),
    ] {
        let settings = scenario("skirmish");
        assert!(settings.in_force(key) && !settings.with_sets(&[switch]).unwrap().in_force(key), "{key}");
    }
}

#[test]
fn what_follows_from_a_rule_is_in_force_whichever_side_has_it() {
    for (rule, key) in [
        ("escape", "experience.escapes"),
        ("escape", "experience.first_out"),
        ("escape", "attacker.tactics.haste"),
        ("escape", "defender.tactics.haste"),
        ("breakthrough", "experience.breaks_through"),
    ] {
        let with = |side| scenario("skirmish").with_set(&format!("{side}.{rule}.enabled"), true).unwrap().in_force(key);
        assert!(!scenario("skirmish").in_force(key) && with("attacker") && with("defender"), "{key}");
    }
}
