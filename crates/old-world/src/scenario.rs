//! A battle's fixed facts, read from the settings and known to be playable.

use watchsim_settings::{Faults, Section, Settings};
use watchsim_tabletop::{BySide, Dice, Side, Table, Vec2};

use crate::army::{Army, ArmyLists};
use crate::battle::{BERTH, Battle};
use crate::event::Entry;
use crate::orders::Player;
use crate::outcome::Outcome;
use crate::players::General;
use crate::referee::Referee;
use crate::settings::{Battlefield, Deploy, FirstTurn, Tactics, TowerRules, Victory};
use crate::troops::Regiment;
use crate::unit::{UnitId, UnitSet};

/// What the simulation leaves out of the game, for every report to name.
pub const NOT_SIMULATED: [&str; 4] = [
    "magic, challenges, champions, musicians, the Battle Standard, and psychology other than Panic",
    "terrain other than the Tower",
    "turns, changes of frontage, Marching Columns, redirected charges, and pursuit off the table or out of the Tower",
    "characters joining or leaving units after deployment",
];

#[derive(Clone, Debug)]
pub struct Scenario {
    pub armies: BySide<Army>,
    pub rounds: u8,
    pub(crate) table: Vec2,
    pub(crate) from_centre: f32,
    pub(crate) first_turn: FirstTurn,
    pub(crate) tower: TowerRules,
    pub(crate) victory: Victory,
    generals: BySide<General>,
}

impl Scenario {
    pub fn new(settings: &Settings) -> Result<Self, Faults> {
        let library = settings.library().as_ref();
        let lists = ArmyLists::open(library)?;
        let mut faults = Faults::new();
        let source = |side: Side| settings.open(&format!("{side}.army"));
        let armies = Side::BOTH.map(|side| {
            let own = faults.keep(source(side))?;
            let name = source(!side).map_or_else(|_| own.stem(), |other| own.name_beside(&other));
            Some(Army { name, ..faults.keep(Army::read(&own, &lists))? })
        });
        let [Some(attacker), Some(defender)] = armies else { return Err(faults) };
        let (Battlefield { rounds, first_turn }, table) =
            (Battlefield::read(settings, ""), Table::read(settings, "table"));
        let scenario = Self {
            armies: BySide([attacker, defender]),
            rounds,
            table: table.rect().max,
            from_centre: Deploy::read(settings, "deploy").from_centre.0,
            first_turn,
            tower: TowerRules::read(settings, "tower"),
            victory: Victory::read(settings, "victory"),
            generals: BySide::from_fn(|side| General::new(Tactics::read(settings, &format!("{side}.tactics")))),
        };
        scenario.check_room(settings, &mut faults);
        faults.or(scenario)
    }

    /// Each army must fit its zone in one line, and the Tower must stand clear of both zones.
    fn check_room(&self, settings: &Settings, faults: &mut Faults) {
        let battle = Battle::new(self);
        for side in Side::BOTH {
            let sizes = || battle.each(self.units().of(side)).map(|unit| 2.0 * unit.footprint());
            let width = sizes().map(|size| size.x + BERTH).sum::<f32>() + BERTH;
            let depth = 2.0 * (sizes().map(|size| size.y).fold(0.0, f32::max) + self.from_centre);
            for (key, has, needs, or) in [
                ("table.width", self.table.x, width, "give its units fewer files"),
                ("table.depth", self.table.y, depth, "lower `deploy.from_centre`"),
            ] {
                if has < needs {
                    let cause = format!("the {side}'s army does not fit its deployment zone");
                    faults.push(settings.fault(key, cause, format!("make `{key}` {} or more, or {or}", needs.ceil())));
                }
            }
        }
        if self.tower.width.0 / 2.0 + BERTH > self.from_centre {
            let remedy = "raise it, or lower `tower.width`";
            faults.push(settings.fault("deploy.from_centre", "the deployment zones reach the Tower", remedy));
        }
    }

    /// Plays one game. The result depends on nothing but the scenario, `seed` and `game`.
    pub fn play(&self, seed: u64, game: u64) -> Outcome {
        self.referee(seed, game).play()
    }

    /// Everything that happens in the game that [`Self::play`] plays.
    pub fn replay(&self, seed: u64, game: u64) -> Vec<Entry<'_>> {
        let mut referee = self.referee(seed, game);
        referee.log = Some(Vec::new());
        referee.play();
        referee.log.unwrap_or_default()
    }

    pub(crate) fn referee(&self, seed: u64, game: u64) -> Referee<'_> {
        let players = BySide::from_fn(|side| &self.generals[side] as &dyn Player);
        Referee::new(Battle::new(self), players, Dice::for_game(seed, game))
    }

    pub(crate) fn units(&self) -> UnitSet {
        let of = |side| (0..self.armies[side].units.len()).map(move |slot| UnitId::new(side, slot));
        Side::BOTH.into_iter().flat_map(of).collect()
    }

    pub(crate) fn regiment(&self, id: UnitId) -> &Regiment {
        &self.armies[id.side()].units[id.slot()]
    }

    /// The way that a side faces from its deployment zone: the attacker's is in the south.
    pub(crate) fn forward(side: Side) -> Vec2 {
        if side == Side::Attacker { Vec2::Y } else { Vec2::NEG_Y }
    }
}
