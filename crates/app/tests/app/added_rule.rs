//! A made-up special rule, which reaches the game, the replay and the reports through the trait alone.

use serde_json::{Value, json};
use watchsim_app::Mordheim;
use watchsim_lab::{Datum, Event, Lab};
use watchsim_mordheim::{
    Ending, Game, Measures, Moment, Narrator, Purpose, Referee, Registry, RuleEvent, RuleType, Scenario, SpecialRule,
    Status, Turn, enabled,
};
use watchsim_settings::{Faults, Knob, Schema, Section, Settings, knobs};
use watchsim_tabletop::{D6, ModelSet, Roll, Side, Target, TerrainPlan};

use super::*;

const DICE: Purpose = Purpose::named("storm");
const FLOODED: Ending = Ending::new("flooded", "the LOSER is flooded out");

knobs! {
    /// A storm may break at the start of each of the attacker's turns. Nobody can shoot in it.
    struct StormKnobs {
        /// Whether there is a storm.
        enabled: bool = false => Knob::rule(),
        /// What it needs to break.
        roll: u8 = 5 => Knob::rule().range(1.0, 6.0),
        /// Whether the defender wins when it does.
        floods: bool = false => Knob::rule(),
    }
}

#[derive(Debug)]
struct Storm(StormKnobs);

impl SpecialRule for Storm {
    /// When it broke.
    type State = Option<Turn>;

    fn declare(schema: &mut Schema) {
        StormKnobs::declare(schema, "storm");
    }

    fn read(settings: &Settings, _: &TerrainPlan) -> Result<Option<Self>, Faults> {
        Ok(enabled(settings, "storm").map(Self))
    }

    fn register(&self, registry: &mut Registry) {
        registry.endings.push(FLOODED);
    }

    fn on(&self, moment: Moment, referee: &mut Referee) {
        let is_due = referee.game.active() == Side::Attacker && referee.game.state::<Self>().is_none();
        if !matches!(moment, Moment::TurnStart) || !is_due {
            return;
        }
        let roll = referee.dice.for_side(Side::Attacker, DICE).d6();
        if Target::new(self.0.roll.into()).is_met_by(roll) {
            *referee.game.state_mut::<Self>() = Some(referee.game.turn());
            referee.announce(StormBreaks(roll));
            if self.0.floods {
                referee.end(Some(Side::Defender), FLOODED);
            }
        }
    }

    fn affects(&self, game: &Game, status: Status, among: ModelSet) -> ModelSet {
        if status == Status::MayNotShoot && game.state::<Self>().is_some() { among } else { ModelSet::EMPTY }
    }

    fn measures(&self, _: &Scenario, measures: &mut Measures) {
        let turn = watchsim_lab::Measure::turn("storm_turn", "storm_turns", "Turn the storm broke");
        measures.add(turn, |game| game.state::<Self>().map(|turn| turn.0.into()));
    }
}

#[derive(Clone, Debug)]
struct StormBreaks(D6);

impl RuleEvent for StormBreaks {
    fn fields(&self, _: &Game) -> (&'static str, Value) {
        ("storm", json!({ "roll": self.0 }))
    }

    fn narrate(&self, _: &Game, narrator: &mut Narrator) {
        narrator.say(format!("The storm breaks, on a roll of {}", self.0.face()));
    }
}

static WITH_STORM: Mordheim = Mordheim { added_rules: &[RuleType::of::<Storm>()] };
static GAMES: [&dyn watchsim_lab::Game; 1] = [&WITH_STORM];

fn stormy() -> App {
    App { games: &GAMES, ..app() }
}

/// The rows of `games.csv`, the header first.
fn per_game(sets: &[&str], games: u64) -> Vec<Vec<String>> {
    let (prepared, lab) = (
        stormy().prepare(request("skirmish", sets, Question::Run { ask: Vec::new() }, games)).unwrap(),
        Lab::new(1, &()),
    );
    let mut rows = Vec::new();
    let mut sink = |row: &[Datum]| {
        rows.push(row.iter().map(Datum::to_string).collect());
        Ok(())
    };
    prepared.experiment(&lab).unwrap().run_into(&lab, Some(&mut sink)).unwrap();
    rows
}

fn column<'a>(rows: &'a [Vec<String>], name: &str) -> Vec<&'a str> {
    let place = rows[0].iter().position(|heading| heading == name).unwrap();
    rows[1..].iter().map(|row| row[place].as_str()).collect()
}

fn replay(sets: &[&str], game: u64) -> Vec<Event> {
    let prepared = stormy().prepare(request("skirmish", sets, Question::Run { ask: Vec::new() }, 1)).unwrap();
    let mut events = Vec::new();
    prepared.loaded.scenarios[0].contest().unwrap().replay(1, game, &mut |event| events.push(event));
    events
}

#[test]
fn its_measure_is_the_last_column_and_follows_its_dice() {
    let (games, chance) = (600.0, 2.0 / 6.0);
    let rows = per_game(&["storm.enabled=true", "turn_limit=2"], games as u64);
    assert_eq!(rows[0].last().unwrap(), "storm_turn");
    for (turn, expected) in [("1", chance), ("2", (1.0 - chance) * chance)] {
        let share = column(&rows, "storm_turn").iter().filter(|&&it| it == turn).count() as f64 / games;
        let standard_error = f64::sqrt(expected * (1.0 - expected) / games);
        assert!((share - expected).abs() < 4.0 * standard_error, "turn {turn}: {share}");
    }
}

#[test]
fn its_measure_gets_a_file_of_its_own() {
    let findings = stormy()
        .answer(request("skirmish", &["storm.enabled=true"], Question::Run { ask: Vec::new() }, 10), &())
        .unwrap();
    assert!(watchsim_report::files(&findings).iter().any(|(name, _)| name == "storm_turns.csv"));
}

#[test]
fn it_can_end_a_game() {
    let rows = per_game(&["storm.enabled=true", "storm.roll=1", "storm.floods=true"], 10);
    assert_eq!(column(&rows, "ending"), ["flooded"; 10]);
    assert_eq!(column(&rows, "winner"), ["defender"; 10]);
}

#[test]
fn the_referee_and_the_players_heed_its_status() {
    let count = |sets: &[&str], name: &str| {
        (1..=5).flat_map(|game| replay(sets, game)).filter(|event| event.fields["event"] == name).count()
    };
    let storm = ["storm.enabled=true", "storm.roll=1", "first_turn=attacker"];
    assert!(count(&[], "shot") > 0);
    assert_eq!((count(&storm, "shot"), count(&storm, "refused")), (0, 0));
}

#[test]
fn its_event_is_in_the_replay_as_fields_and_as_words() {
    let events = replay(&["storm.enabled=true", "storm.roll=1"], 1);
    let storm = events.iter().find(|event| event.fields["event"] == "storm").unwrap();
    assert_eq!((&storm.fields["turn"], &storm.fields["side"]), (&json!(1), &json!("attacker")));
    let words = format!("The storm breaks, on a roll of {}.", storm.fields["roll"]);
    assert_eq!(storm.text.as_deref().map(str::trim), Some(words.as_str()));
}

#[test]
fn it_changes_nothing_in_a_scenario_that_does_not_pick_it() {
    let summary = |app: App| {
        let findings = app.answer(request("skirmish", &[], Question::Run { ask: Vec::new() }, 20), &()).unwrap();
        watchsim_report::files(&findings).into_iter().filter(|(name, _)| name.ends_with(".csv")).collect::<Vec<_>>()
    };
    assert_eq!(summary(stormy()), summary(app()));
}
