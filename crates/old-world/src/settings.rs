//! Every knob of the game, declared once.

use watchsim_settings::{DiceExpr, Knob, Schema, Section, Unit, choice, knobs};
use watchsim_tabletop::{Inches, Side, Table};

/// Where the named plans are kept.
pub const TACTICS_SHELF: &str = "old-world-tactics";

choice! {
    pub enum Shooters { /** Every occupant. */ All = "all", /** Half, rounding up. */ Half = "half" }

    pub enum FirstTurn {
        /// A roll-off, with +1 for the side that finished deploying first.
        RollOff = "roll-off",
        Attacker = "attacker",
        Defender = "defender",
    }
}

fn whole(knob: Knob, unit: Unit, legal: (i16, i16), explore: (i16, i16)) -> Knob {
    knob.unit(unit).range(legal.0.into(), legal.1.into()).explore(explore.0.into(), explore.1.into()).step(1.0)
}

fn points(knob: Knob, most_explored: i16) -> Knob {
    whole(knob, Unit::Points, (0, 5000), (0, most_explored)).step(25.0)
}

knobs! {
    pub struct Battlefield {
        /// How many rounds the battle lasts.
        rounds: u8 = 6 => whole(Knob::rule(), Unit::Turns, (1, 200), (4, 8))
            .worded("The battle lasts {} {round/rounds}."),
        /// Who has the first turn of each round.
        first_turn: FirstTurn = FirstTurn::RollOff => Knob::rule()
            .worded("{The sides roll off for the first turn, with +1 for the one that finished deploying first|The \
                attacker has the first turn|The defender has the first turn}."),
    }

    pub struct Deploy {
        /// How far each deployment zone begins from the centre line.
        from_centre: Inches = Inches(12.0) => Knob::reading().range(2.0, 56.0).explore(8.0, 16.0).step(1.0)
            .worded("Each side deploys at least {} from the centre line."),
    }

    pub struct Victory {
        /// The lead in Victory Points that a win needs. Less is a draw.
        margin: u16 = 100 => points(Knob::rule(), 200)
            .worded("A win needs a lead of {} Victory Points."),
        /// Victory Points for an enemy General who is slain, gone or fleeing.
        general: u16 = 100 => points(Knob::rule(), 200)
            .worded("An enemy General who is slain, gone or fleeing is worth {} Victory Points."),
        /// Victory Points for each enemy standard taken.
        standard: u16 = 50 => points(Knob::rule(), 100)
            .worded("Each enemy standard taken is worth {} Victory Points."),
    }

    pub struct TowerRules {
        /// Whether the Tower can be occupied. When false it is a plain building that blocks movement and sight.
        enabled: bool = true => Knob::rule()
            .worded("{|The Tower is a plain building, which nobody can occupy.}"),
        /// The length of each wall. The text gives no size.
        width: Inches = Inches(4.0) => Knob::reading().range(2.0, 12.0).explore(2.0, 8.0).step(1.0)
            .worded("The Tower is {} square."),
        /// Controlling a Tower: the greatest Unit Strength that may occupy it. A lone character always fits.
        capacity: u8 = 10 => whole(Knob::rule(), Unit::Count, (0, 128), (5, 25))
            .worded("A unit with a Unit Strength of up to {} may occupy the Tower."),
        /// Controlling a Tower: only infantry may occupy it. When false, so may cavalry and flyers.
        infantry_only: bool = true => Knob::rule()
            .worded("{Only infantry|Infantry, cavalry and flyers} may occupy it."),
        /// Eyrie: only infantry and flyers may charge the garrison.
        eyrie: bool = true => Knob::rule()
            .worded("{Only infantry and flyers|Any unit} may charge the garrison."),
        /// Eyrie: both units fight in Skirmish formation, without ranks, Close Order or Press of Battle.
        skirmish: bool = true => Knob::rule()
            .worded("In a combat at the Tower both units {fight as Skirmishers|keep their formation}."),
        /// Eyrie: how many models of either unit may join the fighting rank.
        fighters: u8 = 5 => whole(Knob::rule(), Unit::Models, (1, 64), (2, 10))
            .worded("Up to {} models of either unit may fight in a combat at the Tower."),
        /// Panoramic Views: the garrison sees over other units.
        sees_over: bool = true => Knob::rule()
            .worded("The garrison {sees|does not see} over other units."),
        /// Panoramic Views: the garrison is seen over other units.
        seen_over: bool = true => Knob::rule()
            .worded("The garrison {is|is not} seen over other units."),
        /// The penalty to hit the garrison with missiles: 2 is full cover.
        cover: u8 = 2 => whole(Knob::rule(), Unit::Pips, (0, 6), (0, 3))
            .worded("Shots at the garrison are at -{plain} to hit."),
        /// Duck & Cover: a fleeing garrison does not move. When false it runs out of the far side.
        flees_in_place: bool = true => Knob::rule()
            .worded("A fleeing garrison {does not move|runs out of the far side}."),
        /// Duck & Cover: the garrison never Gives Ground or Falls Back. When false either puts it outside.
        holds_ground: bool = true => Knob::rule()
            .worded("The garrison {never Gives Ground or Falls Back|leaves the Tower if it Gives Ground or Falls \
                Back}."),
        /// Duck & Cover: a garrison that Breaks is destroyed. When false it flees out of the far side.
        destroyed_on_break: bool = true => Knob::rule()
            .worded("A garrison that Breaks {is destroyed|flees out of the far side}."),
        /// Huddled Together: a template that touches the Tower may hit every occupant. When false it hits none.
        huddled_together: bool = true => Knob::rule()
            .worded("{|Templates do not hit the garrison.}"),
        /// Huddled Together: the roll on which a template hits each occupant.
        template_hit: u8 = 5 => whole(Knob::rule(), Unit::Roll, (1, 6), (3, 6)).only_if("huddled_together", &["true"])
            .worded("A template that touches the Tower hits each occupant on a roll of {}."),
        /// "Incoming!": a cannonball that strikes the Tower hurts the garrison. When false it only stops.
        incoming: bool = true => Knob::rule()
            .worded("A cannonball that strikes the Tower {hurts the garrison|only stops}."),
        /// "Incoming!": how many hits the garrison suffers.
        cannon_hits: DiceExpr = DiceExpr::new(1, 3, 0) => Knob::rule().only_if("incoming", &["true"])
            .worded("A cannonball causes {} hits on the garrison."),
        /// "Incoming!": the Strength of those hits.
        cannon_strength: u8 = 4 => whole(Knob::rule(), Unit::Pips, (1, 10), (3, 6)).only_if("incoming", &["true"])
            .worded("A cannonball's hits on the garrison have Strength {plain}."),
        /// "Incoming!": their Armour Piercing.
        cannon_ap: i8 = -1 => whole(Knob::rule(), Unit::Pips, (-6, 0), (-3, 0)).only_if("incoming", &["true"])
            .worded("A cannonball's hits on the garrison have Armour Piercing {plain}."),
        /// Victory Points for controlling the Tower when the battle ends.
        victory_points: u16 = 100 => points(Knob::rule(), 300)
            .worded("Controlling the Tower when the battle ends is worth {} Victory Points."),
        /// How many occupants may shoot.
        shooters: Shooters = Shooters::All => Knob::reading()
            .worded("{Every occupant|Half of the occupants, rounding up,} may shoot."),
        /// The most Initiative that a charge at the Tower gains. 0 treats the charge as disordered.
        charge_initiative: u8 = 3 => whole(Knob::reading(), Unit::Pips, (0, 4), (0, 3))
            .worded("A charge at the Tower gains at most {plain} Initiative."),
        /// Whether the garrison scores a point of combat result for higher ground.
        higher_ground: bool = false => Knob::reading()
            .worded("The garrison {scores|does not score} for higher ground."),
        /// Whether a garrison outnumbered by over two to one Breaks where it would otherwise Fall Back, and so hold.
        outnumbered_breaks: bool = true => Knob::reading()
            .worded("A garrison that is outnumbered by over two to one {Breaks|holds} where it would Fall Back."),
        /// Whether a unit that destroys the garrison in combat may move in at once, if it fits.
        victor_enters: bool = false => Knob::reading()
            .worded("A unit that destroys the garrison in combat {may|may not} move in at once."),
    }

    pub struct Force {
        /// The side's army: a bundled name or a file.
        army: String = "empire".to_owned() => Knob::harness().file("armies"),
    }

    pub struct Tactics {
        /// Whether the side ever enters the Tower.
        occupy: bool = true => Knob::player(),
        /// The first round in which it will enter.
        enter_from_round: u8 = 1 => whole(Knob::player(), Unit::Turns, (1, 200), (1, 6)).only_if("occupy", &["true"]),
        /// How much it values the Tower's Victory Points against any others.
        tower_weight: f32 = 1.0 => Knob::player().unit(Unit::Times).range(0.0, 10.0).explore(0.0, 3.0).step(0.5),
        /// How much it shuns standing where it can be charged at a loss.
        caution: f32 = 0.7 => Knob::player().unit(Unit::Times).range(0.0, 10.0).explore(0.0, 2.0).step(0.1),
        /// The least chance of reaching the enemy at which it declares a charge, before its last turn.
        min_charge_chance: f32 = 0.45 => Knob::player().unit(Unit::Share).explore(0.1, 0.9).step(0.05),
    }
}

pub fn schema() -> Schema {
    let mut schema = Schema::new();
    Battlefield::declare(&mut schema, "");
    Table::declare(&mut schema, "table");
    Deploy::declare(&mut schema, "deploy");
    TowerRules::declare(&mut schema, "tower");
    Victory::declare(&mut schema, "victory");
    for side in Side::BOTH {
        let tactics = format!("{side}.tactics");
        Force::declare(&mut schema, side.name());
        schema.base(&tactics, TACTICS_SHELF, "contest");
        Tactics::declare(&mut schema, &tactics);
    }
    schema
}
