//! A staged game: a test puts models where it likes and gives their orders. A model with no order stands still.

use std::cell::OnceCell;

use watchsim_data::Bundled;
use watchsim_mordheim::{Observer, Outcome, Scenario, play};
use watchsim_settings::{Memory, Settings};
use watchsim_tabletop::{BySide, Dice, ModelId, Side};

use crate::script::{Cue, Script};
use crate::{Actor, Lineup, Order, Players, Record, SIMPLE, actor};

/// Open ground, on which nobody routs.
const FIELD: &str = "first_turn = 'attacker'\nattacker.rout.enabled = false\ndefender.rout.enabled = false";

/// A set-up that takes in the whole table, and has none of a scenario's limits.
const ANYWHERE: &str = "zone=piece piece=stage range=120 in=none together=none out_of_sight=false out_of_reach=false \
    every_edge=false leader_in=none leader_inmost=false";

/// Attacker number `slot`, in the order that the stage was given them.
pub fn a(slot: usize) -> ModelId {
    ModelId::new(Side::Attacker, slot)
}

pub fn d(slot: usize) -> ModelId {
    ModelId::new(Side::Defender, slot)
}

pub struct Stage {
    scenario: &'static str,
    sets: Vec<String>,
    keeps_zones: bool,
    cast: BySide<Vec<Actor>>,
    headers: BySide<&'static str>,
    cues: Vec<Cue>,
    improvises: BySide<bool>,
    players: Players,
    lineup: OnceCell<Box<dyn Lineup>>,
}

impl Stage {
    /// An empty 48" table with no special rules and no Rout tests.
    pub fn field(attackers: impl Into<Vec<Actor>>, defenders: impl Into<Vec<Actor>>) -> Self {
        Self::of("field", attackers, defenders)
    }

    /// One turn of a bundled scenario with no random scenery, in which models may start anywhere.
    pub fn of(scenario: &'static str, attackers: impl Into<Vec<Actor>>, defenders: impl Into<Vec<Actor>>) -> Self {
        Self {
            scenario,
            sets: Vec::new(),
            keeps_zones: false,
            cast: BySide([attackers.into(), defenders.into()]),
            headers: BySide::default(),
            cues: Vec::new(),
            improvises: BySide::default(),
            players: SIMPLE,
            lineup: OnceCell::new(),
        }
    }

    /// Changes as `--set` takes them, separated by spaces.
    pub fn set(mut self, sets: &str) -> Self {
        self.sets.extend(sets.split_whitespace().map(str::to_owned));
        self.lineup.take();
        self
    }

    pub fn turns(self, turns: u8) -> Self {
        self.set(&format!("turn_limit={turns}"))
    }

    /// Holds the models to the scenario's own deployment zones.
    pub fn within_zones(self) -> Self {
        Self { keeps_zones: true, ..self }
    }

    /// Lines for the top of a side's warband file, such as `list = "undead"`.
    pub fn header(mut self, side: Side, lines: &'static str) -> Self {
        self.headers[side] = lines;
        self
    }

    pub fn order(mut self, turn: u8, model: ModelId, order: Order) -> Self {
        self.cues.push(Cue { turn: Some(turn), model, order });
        self
    }

    /// An order for every turn, set-up included. One for a particular turn comes first.
    pub fn always(mut self, model: ModelId, order: Order) -> Self {
        self.cues.push(Cue { turn: None, model, order });
        self
    }

    /// Leaves the side's charges, moves and shots to the stage's player, wherever the test gives no order.
    pub fn improvising(mut self, side: Side) -> Self {
        self.improvises[side] = true;
        self
    }

    /// Has another kind of player do the improvising.
    pub fn with_players(self, players: Players) -> Self {
        Self { players, lineup: OnceCell::new(), ..self }
    }

    fn read_lineup(&self) -> Box<dyn Lineup> {
        let mut library = Memory::over(Bundled).with("scenarios", "field", FIELD);
        let mut sets = vec!["terrain.density=0".to_owned(), "turn_limit=1".to_owned()];
        for side in Side::BOTH {
            library = library.with("warbands", side.name(), &actor::warband(self.headers[side], &self.cast[side]));
            sets.push(format!("{side}.warband={side}"));
            if !self.keeps_zones {
                sets.extend(ANYWHERE.split(' ').map(|set| format!("{side}.deploy.{set}")));
            }
        }
        sets.extend((!self.keeps_zones).then(|| "pieces.stage.kind=area".to_owned()));
        let sets: Vec<&str> = sets.iter().chain(&self.sets).map(String::as_str).collect();
        let settings = Settings::of((self.players.schema)(), library, self.scenario, &sets);
        settings.and_then(|settings| (self.players.read)(&settings)).unwrap_or_else(|faults| panic!("{faults}"))
    }

    pub fn lineup(&self) -> &dyn Lineup {
        &**self.lineup.get_or_init(|| self.read_lineup())
    }

    pub fn scenario(&self) -> &Scenario {
        self.lineup().scenario()
    }

    pub fn watch(&self, game: u64, observer: &mut dyn Observer) -> Outcome {
        let lineup = self.lineup();
        let [mut attacker, mut defender] = Side::BOTH.map(|side| {
            Script::new(side, &self.cast[side], &self.cues, self.improvises[side].then(|| lineup.player(side)))
        });
        play(lineup.scenario(), Dice::for_game(1, game), BySide([&mut attacker, &mut defender]), Some(observer))
    }

    /// Game number `game`, in which orders may be refused.
    pub fn attempt(&self, game: u64) -> Record {
        Record::of(|recorder| self.watch(game, recorder))
    }

    /// Game number `game`, in which no order may be refused.
    #[track_caller]
    pub fn game(&self, game: u64) -> Record {
        let record = self.attempt(game);
        assert!(record.refusals().is_empty(), "an order was refused in game {game}:\n{record}");
        record
    }

    /// For a test that no die decides.
    #[track_caller]
    pub fn play(&self) -> Record {
        self.game(1)
    }

    pub fn games(&self, count: u64) -> impl Iterator<Item = Record> {
        (1..=count).map(|game| self.game(game))
    }

    /// The games among the first `count` in which the dice fell as the test needs. There must be some. Their orders
    /// may have been refused, as a script cannot know how the dice will fall.
    #[track_caller]
    pub fn games_where(&self, count: u64, wanted: impl Fn(&Record) -> bool) -> Vec<Record> {
        let games: Vec<Record> = (1..=count).map(|game| self.attempt(game)).filter(wanted).collect();
        assert!(!games.is_empty(), "none of {count} games went that way; the first:\n{}", self.attempt(1));
        games
    }
}
