//! A scenario that is known to be playable, with every name resolved.

use std::sync::Arc;

use watchsim_settings::{Faults, Knob, KnobType, Schema, Section, Settings, Unit, choice, is_under, knobs, printable};
use watchsim_tabletop::{BySide, Edge, Inches, Side, Terrain, TerrainPlan};
use watchsim_warriors::HouseRules;

use crate::roles::Roles;
use crate::rules::deployment::{Corner, Deploy, Deployment};
use crate::rules::fleeing::TableEdges;
use crate::rules::packing;
use crate::rules::precedence::Precedence;
use crate::rules::readings::Readings;
use crate::rules::rout::Rout;
use crate::rules::set_up_limits::SetUpLimits;
use crate::special::blocks::Blocks;
use crate::special::{Rules, for_each_rule};
use crate::{Ending, Pairing, Registry, RuleType, SpecialRule, notes, region, released};

choice! {
    /// The result of a game that is stopped.
    pub enum Stoppage { Draw = "draw", Attacker = "attacker", Defender = "defender" }
}

impl Stoppage {
    pub fn winner(self) -> Option<Side> {
        Side::named(self.name())
    }
}

choice! {
    /// One side, or neither in particular.
    pub enum Which { Neither = "none", Attacker = "attacker", Defender = "defender" }
}

impl Which {
    pub(crate) fn side(self) -> Option<Side> {
        Side::named(self.name())
    }
}

knobs! {
    /// How a game starts and stops.
    pub struct Sequence {
        /// Whether the sides draw lots for their two table edges.
        edges_by_lot: bool = false => Knob::harness()
            .worded("{The sides draw lots for their table edges.|}"),
        /// Who sets up first.
        deploys_first: Precedence = Precedence::Defender => Knob::rule()
            .worded("{The attacker|The defender|The winner of a roll-off|Whoever rolls higher on a D6 plus his \
                leader's Initiative} sets up first."),
        /// No model may be set up this near to an enemy.
        deployment_gap: Inches = Inches::ZERO => Knob::rule().range(0.0, 120.0).explore(0.0, 24.0).step(2.0)
            .worded("No model may be set up within {} of an enemy."),
        /// Who has the first turn.
        first_turn: Precedence = Precedence::Attacker => Knob::reading()
            .worded("{The attacker|The defender|The winner of a roll-off|Whoever rolls higher on a D6 plus his \
                leader's Initiative} has the first turn."),
        /// A game is stopped when both sides have had this many turns.
        turn_limit: u8 = 30 => Knob::harness().unit(Unit::Turns).range(1.0, 200.0).explore(4.0, 30.0).step(1.0),
        /// Who wins a game that is stopped.
        at_turn_limit: Stoppage = Stoppage::Draw => Knob::harness()
            .worded("After {.turn_limit} turns each, the {-|attacker|defender} wins."),
        /// A side that does not lose by having nobody left on the table. The game goes on without it.
        may_be_wiped_out: Which = Which::Neither => Knob::harness()
            .worded("{|The attacker does not lose by having nobody left on the table.|The defender does not lose by \
                having nobody left on the table.}"),
        /// The rules of the scenario's text that this file leaves out. Every report names them.
        not_simulated: Vec<String> = Vec::new() => Knob::harness(),
        /// The knobs, or tables of them, that `tune` may change. With none it may change any rule.
        tunable: Vec<String> = Vec::new() => Knob::harness(),
    }
}

/// The core rules that each side has its own knobs for.
#[derive(Clone, Debug)]
pub struct SideRules {
    pub deployment: Deployment,
    pub rout: Rout,
}

#[derive(Debug)]
pub struct Scenario {
    pub terrain: Arc<Terrain>,
    pub sequence: Sequence,
    pub(crate) table: TableEdges,
    pub sides: BySide<SideRules>,
    pub(crate) rules: Rules,
    pub registry: Registry,
    pub(crate) readings: Readings,
    pub house_rules: HouseRules,
    /// The ways that the roles can fall: one, or two that are equally likely.
    pub pairings: Arc<[Pairing]>,
    /// What a designer should know about these settings.
    pub notes: Vec<String>,
}

impl Scenario {
    /// Declares every knob of the game but the players'.
    pub fn declare(schema: &mut Schema) {
        Sequence::declare(schema, "");
        Roles::declare(schema, "roles");
        TerrainPlan::declare(schema);
        TableEdges::declare(schema, "table");
        region::declare(schema);
        let first_rule = schema.declarations().len();
        for side in Side::BOTH {
            Deploy::declare(schema, &format!("{side}.deploy"));
            SetUpLimits::declare(schema, &format!("{side}.deploy"));
            Rout::declare(schema, &format!("{side}.rout"));
        }
        schema.amend("defender.deploy.edge", |edge| edge.default = Edge::North.to_value());
        schema.amend("defender.deploy.corner", |corner| corner.default = Corner::NorthEast.to_value());
        Rules::declare(schema);
        schema.sort_from(first_rule, released::knob_order());
        Readings::declare(schema, "rules");
        watchsim_warriors::declare(schema);
    }

    pub fn read(settings: &Settings) -> Result<Self, Faults> {
        Self::read_with(settings, &[])
    }

    /// `added` are special rules beyond the listed ones, whose knobs have been declared.
    pub fn read_with(settings: &Settings, added: &[RuleType]) -> Result<Self, Faults> {
        let (mut faults, mut notes) = (Faults::new(), Vec::new());
        let roles = Roles::read(settings, "roles");
        let plan = TerrainPlan::read(settings).and_then(|plan| region::shape_terrain(settings, plan));
        let Some(mut plan) = faults.keep(plan) else {
            faults.keep(roles.pairings(settings, &Registry::default(), &mut notes));
            return Err(faults);
        };
        let sides = Side::BOTH.map(|side| {
            let deployment = Deploy::read(settings, &format!("{side}.deploy")).resolve(settings, side, &plan);
            Some(SideRules {
                deployment: faults.keep(deployment)?,
                rout: Rout::read(settings, &format!("{side}.rout")),
            })
        });
        let rules = Rules::read(settings, &plan, added, &mut faults);
        let registry = Registry::of(&rules);
        plan.water = registry.water.unwrap_or(plan.water);
        let pairings = faults.keep(roles.pairings(settings, &registry, &mut notes));
        let ([Some(attacker), Some(defender)], Some(pairings), true) = (sides, pairings, faults.is_empty()) else {
            return Err(faults);
        };
        let mut scenario = Self {
            terrain: Terrain::shared(plan, settings),
            sequence: Sequence::read(settings, ""),
            table: TableEdges::read(settings, "table"),
            sides: BySide([attacker, defender]),
            rules,
            registry,
            readings: Readings::read(settings, "rules"),
            house_rules: HouseRules::read(settings, "rules"),
            pairings,
            notes,
        };
        for key in &scenario.sequence.tunable {
            if !settings.knobs().iter().any(|knob| is_under(&knob.key, key)) {
                let cause = format!("`{}` is no knob or table of this scenario", printable(key));
                faults.push(settings.fault("tunable", cause, "`list knobs` shows them all"));
            }
        }
        for_each_rule!(scenario.rules, rule => faults.keep(rule.check(&scenario, settings)));
        faults.or(())?;
        packing::check_room(&mut scenario, settings)?;
        scenario.notes.extend(notes::of(&scenario, settings));
        Ok(scenario)
    }

    pub(crate) fn has_named_zones(&self) -> bool {
        let sets_up_in_one =
            |side: &SideRules| side.deployment.region.is_some() || side.deployment.leaders_region.is_some();
        self.rule::<Blocks>().is_some() || self.sides.0.iter().any(sets_up_in_one)
    }

    /// The special rule of that type, if the scenario has it.
    #[inline]
    pub fn rule<R: SpecialRule>(&self) -> Option<&R> {
        self.rules.get()
    }

    /// Whether a river is more than open ground.
    #[inline]
    pub fn has_water(&self) -> bool {
        self.registry.water.is_some()
    }

    /// The names of the ways in which a game can end, in the order in which tallies count them.
    pub fn endings(&self) -> Vec<&'static str> {
        let own = self.registry.endings.iter().map(|ending: &Ending| ending.name);
        own.fold(released::ENDINGS.to_vec(), |mut all, name| {
            all.extend(Some(name).filter(|name| !all.contains(name)));
            all
        })
    }

    /// The ending of that name if it can come about, and whether it is one of the scenario's own ways to win.
    pub fn ending(&self, name: &str) -> Option<(Ending, bool)> {
        let mut victories = self.rules.blocks.iter().flat_map(|blocks| blocks.ways_to_win());
        let core = [Ending::ROUT, Ending::VOLUNTARY_ROUT, Ending::WIPED_OUT, Ending::TURN_LIMIT];
        let ending = core.iter().chain(&self.registry.endings).find(|ending| ending.name == name)?;
        Some((*ending, victories.any(|it| it.name == name)))
    }
}
