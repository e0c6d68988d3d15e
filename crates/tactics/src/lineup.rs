//! A scenario with a player for each side, ready to play any of its games.

use std::sync::{Arc, Weak};

use watchsim_mordheim::{Event, Game, Observer, Outcome, Pairing, Player, Scenario, play};
use watchsim_settings::{Cached, Faults, Schema, Section, Settings};
use watchsim_tabletop::{BySide, Dice, Roll, Side, StreamId};

use crate::expert::Expert;
use crate::naive::Naive;
use crate::odds::OddsBook;
use crate::plan::{Mix, Plan, Route, decoy};
use crate::standard::Standard;
use crate::view::Judge;
use crate::{Skill, Tactics, Weights};

#[derive(Debug)]
pub struct Lineup {
    pub scenario: Scenario,
    mixes: BySide<Mix>,
    /// How an expert supposes that its enemy will play.
    supposed: Plan,
    own_plans: BySide<Vec<Plan>>,
    books: Arc<Books>,
}

/// One for each of some pairings.
#[derive(Debug)]
struct Books {
    each: Vec<OddsBook>,
    /// It keeps the address that these are cached by from being given to other pairings.
    _pairings: Weak<[Pairing]>,
}

impl Cached for Books {
    const CAPACITY: usize = 32;
}

impl Lineup {
    /// Every knob of Mordheim.
    pub fn schema() -> Schema {
        let mut schema = Schema::new();
        Scenario::declare(&mut schema);
        for table in Side::BOTH.map(|side| format!("{side}.tactics")) {
            schema.base(&table, "tactics", "standard");
            Tactics::declare(&mut schema, &table);
        }
        let mut restrict = |key: &str, on: &str, values: &[&str]| {
            schema.amend(key, |it| it.knob = it.knob.clone().only_if(on, values));
        };
        restrict("attacker.tactics.spread", "/defender.escape.enabled", &["true"]);
        restrict("defender.tactics.spread", "/attacker.escape.enabled", &["true"]);
        // Only raiders gather and harry, and the defender is refused their plans.
        for key in ["defender.tactics.gather", "defender.tactics.harrying"] {
            restrict(key, "plan", &["sneak", "rush", "snipe"]);
        }
        schema
    }

    pub fn read(settings: &Settings) -> Result<Self, Faults> {
        Self::new(Scenario::read(settings)?, settings)
    }

    /// `scenario` is the one that `settings` describe.
    pub fn new(scenario: Scenario, settings: &Settings) -> Result<Self, Faults> {
        let tactics = BySide::from_fn(|side| Tactics::read(settings, &format!("{side}.tactics")));
        let mut faults: Faults =
            Side::BOTH.into_iter().filter_map(|side| tactics[side].check(settings, &scenario, side).err()).collect();
        let books = settings.cached(&[], &format!("{:p}", scenario.pairings), || {
            let each = scenario.pairings.iter().map(|pairing| OddsBook::new(pairing, &scenario.house_rules)).collect();
            Ok::<_, Faults>(Books { each, _pairings: Arc::downgrade(&scenario.pairings) })
        })?;
        let mixes = BySide::from_fn(|side| faults.keep(Mix::read(settings, &scenario, side)).unwrap_or_default());
        let own_plans = BySide::from_fn(|side| decoy::plans(&scenario, side));
        faults.or(Self { scenario, mixes, own_plans, supposed: Default::default(), books })
    }

    /// The routes of all the written plans that each side draws from, on the table of game number `game`.
    pub fn routes(&self, seed: u64, game: u64) -> BySide<Vec<Route>> {
        struct Reader<'l>(&'l BySide<Mix>, Option<BySide<Vec<Route>>>);
        impl Observer for Reader<'_> {
            fn see(&mut self, game: &Game, _: Event) {
                let routes = |side: Side| self.0[side].0.iter().flat_map(|plan| plan.routes(game)).collect();
                self.1.get_or_insert_with(|| BySide::from_fn(routes));
            }
        }
        let mut reader = Reader(&self.mixes, None);
        self.play(seed, game, Some(&mut reader));
        reader.1.unwrap_or_default()
    }

    /// The plan that `side` draws for the game that has these dice.
    fn plan(&self, side: Side, dice: Dice) -> &Plan {
        let lots = StreamId { turn: u16::MAX, slot: side as u16, ..StreamId::default() };
        self.mixes[side].draw(dice.stream(lots).between(0.0, 1.0))
    }

    /// Its name, which is empty unless it is one of a mix.
    pub fn plan_name(&self, side: Side, dice: Dice) -> &str {
        &self.plan(side, dice).name
    }

    /// The player of `side`, for the game that has these dice.
    pub fn player(&self, side: Side, dice: Dice) -> Box<dyn Player + '_> {
        self.player_with(side, dice, &Weights::FITTED)
    }

    pub fn player_with<'l>(&'l self, side: Side, dice: Dice, weights: &'l Weights) -> Box<dyn Player + 'l> {
        let (books, plan) = (&self.books.each, self.plan(side, dice));
        let tactics = &plan.tactics;
        let judge = Judge { side, tactics, weights, book: &books[0] };
        match tactics.skill {
            Skill::Naive => Box::new(Naive { judge, books, dice: Dice::for_game(0, 0).stream(StreamId::default()) }),
            Skill::Sound => Box::new(Standard::new(judge, books, plan, &self.own_plans[side])),
            Skill::Expert => Box::new(Expert {
                own: Standard::new(judge, books, plan, &self.own_plans[side]),
                enemy: Standard::new(
                    Judge { side: !side, tactics: &self.supposed.tactics, ..judge },
                    books,
                    &self.supposed,
                    &self.own_plans[!side],
                ),
            }),
        }
    }

    /// Plays game number `game`.
    pub fn play(&self, seed: u64, game: u64, observer: Option<&mut dyn Observer>) -> Outcome {
        let dice = Dice::for_game(seed, game);
        let [mut attacker, mut defender] = Side::BOTH.map(|side| self.player(side, dice));
        let observer = observer.map(|observer| observer as &mut dyn Observer);
        play(&self.scenario, dice, BySide([&mut *attacker, &mut *defender]), observer)
    }
}
