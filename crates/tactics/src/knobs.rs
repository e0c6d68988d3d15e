//! A side's tactics: a plan and its parameters.

use watchsim_mordheim::{Game, GoalKind, Goals, Scenario, Terms};
use watchsim_settings::{Fault, Knob, Settings, Unit, choice, knobs};
use watchsim_tabletop::{Inches, Side};

use crate::goals::Race;

choice! {
    /// How well a player plays.
    pub enum Skill {
        /// Heads for the nearest enemy or its objective, shoots when it can and charges when in reach.
        Naive = "naive",
        /// Follows its plan, and decides by the odds.
        Sound = "sound",
        /// As sound, but each turn it tries other plans on copies of the game and takes the best.
        Expert = "expert",
    }

    /// What a side sets out to do.
    pub enum NamedPlan {
        /// Whatever suits the scenario's rules, the side and the two warbands.
        Auto = "auto",
        /// Close with the enemy, however well the side shoots.
        Advance = "advance",
        /// Stand off and shoot for as long as the enemy keeps coming or can be hit.
        StandAndShoot = "stand-and-shoot",
        /// Raiders: sneak as near as they can, then attack together.
        Sneak = "sneak",
        /// Raiders: give up stealth and run in.
        Rush = "rush",
        /// Raiders: sneak the shooters into range and keep the lighter's head down, with the fighters held back.
        Snipe = "snipe",
        /// Garrison: shoot from the tower and bar its door.
        HoldTower = "hold-tower",
        /// Garrison: leave a lighter, and go out to meet the raid.
        Sally = "sally",
        /// Garrison: leave a lighter, and draw back to meet the reserve.
        FallBack = "fall-back",
        /// Escapers: all cross by the bridge.
        StormBridge = "storm-bridge",
        /// Escapers: all who can swim cross on the least guarded flank.
        SwimFlank = "swim-flank",
        /// Escapers: the best fighters threaten the bridge while the rest swim a flank.
        FeintAndSplit = "feint-and-split",
        /// Against escapers: mass at the bridge.
        BlockBridge = "block-bridge",
        /// Against escapers: spread out along the bank.
        LineBank = "line-bank",
        /// Against escapers: wait before the edge that they must leave by.
        GuardEdge = "guard-edge",
    }
}

impl NamedPlan {
    /// What `side` lacks for this plan, if anything.
    pub(crate) fn lack(self, scenario: &Scenario, side: Side) -> Option<&'static str> {
        let goals = Goals::of(&Game::before_set_up(scenario, &scenario.pairings[0]));
        let has = |test: fn(GoalKind) -> bool| goals.of_side(side).any(|goal| test(goal.kind));
        let runs = |side: Side| Race::all(&goals, side).next().is_some();
        let (has, lack) = match self {
            Self::Auto | Self::Advance | Self::StandAndShoot => return None,
            Self::Sneak | Self::Rush | Self::Snipe => (has(|kind| kind == GoalKind::StayUnseen), "that may sneak"),
            Self::HoldTower | Self::Sally | Self::FallBack => {
                (has(|kind| matches!(kind, GoalKind::Hold { terms: Terms::Work { .. }, .. })), "with a beacon")
            }
            Self::StormBridge | Self::SwimFlank | Self::FeintAndSplit => {
                (runs(side) && scenario.has_water(), "that must escape over a river")
            }
            Self::BlockBridge | Self::LineBank => {
                (runs(!side) && scenario.has_water(), "whose enemy must escape over a river")
            }
            Self::GuardEdge => (runs(!side), "whose enemy must escape"),
        };
        (!has).then_some(lack)
    }

    /// The plans worth weighing against each other for `side`: the scenario's own, or else those of a plain fight.
    /// Each is also the name of a bundled tactics file.
    pub fn choices(scenario: &Scenario, side: Side) -> Vec<Self> {
        let plain = [Self::Advance, Self::StandAndShoot];
        let fits = |plan: &Self| *plan != Self::Auto && !plain.contains(plan) && plan.lack(scenario, side).is_none();
        let special: Vec<Self> = Self::ALL.iter().copied().filter(fits).collect();
        if special.len() < 3 { special.into_iter().chain(plain).collect() } else { special }
    }
}

fn judged() -> Knob {
    Knob::player().unless("skill", &["naive"])
}

fn written() -> Knob {
    Knob::harness().document().unless("skill", &["naive"])
}

fn weight(low: f64, high: f64, step: f64) -> Knob {
    judged().range(-100.0, 100.0).explore(low, high).step(step)
}

fn distance(low: f64, high: f64) -> Knob {
    judged().range(0.0, 200.0).explore(low, high).step(1.0)
}

knobs! {
    /// How a side is played. Gains are in models: 1 is an ordinary warrior put out of action.
    pub struct Tactics {
        /// How well the player plays.
        skill: Skill = Skill::Sound => Knob::harness(),
        /// What the side sets out to do.
        plan: NamedPlan = NamedPlan::Auto => judged(),
        /// How far out, either way, the player's guess of a charge's length may be. The rules forbid measuring first.
        range_error: Inches = Inches(0.5) => Knob::harness().range(0.0, 12.0).explore(0.0, 2.0).step(0.5),
        /// The share of the warband lost at which the player routs by choice. The rules allow it from a quarter.
        concede_at: Option<f32> = None => Knob::harness().unit(Unit::Share).explore(0.25, 0.75).step(0.25),
        /// Added to the gain of every charge.
        aggression: f32 = 0.1 => weight(-0.3, 0.5, 0.05),
        /// How much a charge is put off by the enemies who could charge back.
        caution: f32 = 0.6 => weight(0.0, 1.5, 0.1),
        /// How much more a blow is worth against an enemy who is already fighting a friend.
        ganging: f32 = 1.5 => weight(0.5, 3.0, 0.25),
        /// How much more than his fighting worth a leader counts for, on either side.
        leader_worth: f32 = 1.0 => weight(0.0, 1.5, 0.25),
        /// A warrior hangs back to shoot if his shot is worth more than about this share of his blows.
        shooter_share: f32 = 0.35 => weight(0.05, 0.9, 0.05),
        /// The fighters wait for the enemy if the side's shooting is at least this many times his.
        hold_ratio: f32 = 1.0 => weight(0.5, 4.0, 0.25),
        /// How many turns the player lets pass with nothing gained before it forces a fight.
        patience: u8 = 2 => judged().unit(Unit::Turns).range(0.0, 8.0).explore(0.0, 5.0).step(1.0),
        /// The share of the fighters that must be ready before they go in together.
        muster: f32 = 0.6 => judged().unit(Unit::Share).explore(0.2, 1.0).step(0.1),
        /// How far a fighter may get ahead of the rest on the way.
        cohesion: Inches = Inches(1.0) => distance(0.0, 12.0),
        /// How near the fighters come when they go in and cannot yet charge.
        close_to: Inches = Inches(6.0) => distance(1.0, 7.0),
        /// Raiders break cover when most of them are this near to where they would be spotted.
        gather: Inches = Inches(2.0) => distance(0.0, 14.0).only_if("/sneak.enabled", &["true"]),
        /// How much more a hit on the beacon's lighter is worth for each try that he has made.
        harrying: f32 = 0.3 => weight(0.0, 1.0, 0.1).only_if("/beacon.enabled", &["true"]),
        /// Where a side may escape: how much an escaper's nearness to the edge weighs against fighting, for him and for
        /// those who would stop him.
        haste: f32 = 0.5 => weight(0.0, 1.5, 0.1)
            .only_if_either(["/attacker.escape.enabled", "/defender.escape.enabled"], &["true"]),
        /// How many guards an escaper would face to save a turn, in choosing where to cross.
        directness: f32 = 5.0 => weight(0.0, 8.0, 0.5).only_if("/river.enabled", &["true"])
            .only_if("../escape.enabled", &["true"]),
        /// How widely guards against escapers spread out: from 0, all in the middle, to 1, from side to side of the
        /// table.
        spread: f32 = 0.5 => judged().unit(Unit::Share).explore(0.1, 1.0).step(0.1),
        /// A written plan: a table for each group, with its `models`, `pick`, `deploy` and `steps`.
        groups: String = String::new() => written(),
        /// Where a written plan walks an enemy model that the rules let the side move, as `[x, y]`.
        lure_to: String = String::new() => written(),
        /// Plans to draw one from for each game: a table for each, with its `weight` and its `groups` or `plan`.
        mix: String = String::new() => written(),
        /// How many copies of the game an expert plays out for each plan that it weighs. It confirms the best on twice
        /// as many.
        playouts: u16 = 16 => Knob::harness().unit(Unit::Count).range(4.0, 10_000.0).only_if("skill", &["expert"]),
    }
}

impl Tactics {
    /// A plan that the scenario gives the side no use for is refused, as it would change nothing.
    pub(crate) fn check(&self, settings: &Settings, scenario: &Scenario, side: Side) -> Result<(), Fault> {
        let Some(lack) = self.plan.lack(scenario, side).filter(|_| self.skill != Skill::Naive) else { return Ok(()) };
        let choices: Vec<&str> = NamedPlan::choices(scenario, side).into_iter().map(NamedPlan::name).collect();
        let cause =
            format!("the plan `{}` is for a side {lack}, which the {side} of `{}` is not", self.plan, settings.name());
        let key = format!(
            "{side}.tactics.{}",
            if settings.is_set(&format!("{side}.tactics.base")) { "base" } else { "plan" }
        );
        Err(Fault {
            inapplicable: true,
            ..settings.fault(&key, cause, format!("choose from standard, {}", choices.join(", ")))
        })
    }
}
