//! Events in words.

use watchsim_tabletop::Side;

use crate::artillery::Misfire;
use crate::event::{Entry, Event, Fate, Gait, Muster, Point, Steadied, Test};
use crate::fight::{Nerve, Score};
use crate::outcome::Vacancy;
use crate::scenario::Scenario;
use crate::troops::Part;
use crate::unit::UnitId;
use crate::victory::{Ending, Points};

impl Scenario {
    /// One line of a replay, or for the start several.
    pub fn narrate(&self, entry: &Entry) -> String {
        match &entry.event {
            Event::Start { table, models, .. } => {
                let armies = Side::BOTH.map(|side| self.roll_call(side, models)).join("\n");
                format!("A table of {}\" by {}\", with the Tower at its centre.\n{armies}", table.width, table.depth)
            }
            Event::Turn => format!("Round {}, the {}'s turn", entry.turn, entry.side),
            Event::End { winner, ending, attacker, defender } => {
                let verdict = match ending {
                    Ending::VictoryPoints => format!("The {winner} wins"),
                    Ending::CrushingVictory => format!("The {winner} wins a crushing victory"),
                    Ending::DrawOnPoints => "A draw".to_owned(),
                };
                format!("{verdict}. Victory Points: attacker {}, defender {}.", points(*attacker), points(*defender))
            }
            Event::CombatResult { attacker, defender } => {
                format!("  Combat result: attacker {}, defender {}.", score(*attacker), score(*defender))
            }
            event => {
                self.deed(event).map_or_else(String::new, |(unit, deed)| format!("  {}: {deed}.", self.name(unit)))
            }
        }
    }

    fn roll_call(&self, side: Side, models: &[Muster]) -> String {
        let entry = |unit: &Muster| match (unit.size, unit.leader) {
            (1, _) => unit.name.to_owned(),
            (size, Some(leader)) => format!("{} {} with a {leader}", size - 1, unit.name),
            (size, None) => format!("{size} {}", unit.name),
        };
        let units: Vec<String> = models.iter().filter(|unit| unit.side == side).map(entry).collect();
        let army = &self.armies[side];
        format!("The {side}, {} ({} points): {}.", army.title, army.points(), units.join(", "))
    }

    /// With its side's initial, since both armies may have a unit of the name.
    fn name(&self, unit: UnitId) -> String {
        format!("{} [{}]", self.regiment(unit).name, if unit.side() == Side::Attacker { 'A' } else { 'D' })
    }

    fn character(&self, unit: UnitId) -> &str {
        self.regiment(unit).character.as_ref().map_or("character", |character| &character.name)
    }

    fn leader(&self, unit: UnitId, part: Part) -> Option<&str> {
        (part == Part::Character && self.regiment(unit).rank_and_file.is_some()).then(|| self.character(unit))
    }

    /// What one unit did or suffered.
    fn deed(&self, event: &Event) -> Option<(UnitId, String)> {
        let strikes = |struck_tower| if struck_tower { " and strikes the Tower" } else { "" };
        Some(match *event {
            Event::Deploy { model, pose } => (model, format!("deploys at {}", place(pose.at))),
            Event::Move { model, kind, path: [from, to], reason, .. } => {
                let inches = (to[0] - from[0]).hypot(to[1] - from[1]);
                let reason = reason.map(|reason| format!(" ({reason})")).unwrap_or_default();
                let far = if kind == Gait::Reform { String::new() } else { format!(" {inches:.1}\" to {}", place(to)) };
                (model, format!("{}{far}{reason}", verb(kind)))
            }
            Event::Refused { model, cause } => (model, format!("order refused, since {cause}")),
            Event::LeadershipTest { model, test: Test::Rally, leadership: 2, roll, passed } => {
                let result = if passed { "passes" } else { "fails" };
                (model, format!("{result} a Rally test, {roll} needing a double 1"))
            }
            Event::LeadershipTest { model, test, leadership, roll, passed } => {
                let test = match test {
                    Test::March => "test to march",
                    Test::Rally => "Rally test",
                    Test::Panic => "Panic test",
                    Test::Restraint => "Restraint test",
                };
                (
                    model,
                    format!("{} a {test}, {roll} on Leadership {leadership}", if passed { "passes" } else { "fails" }),
                )
            }
            Event::DeclareCharge { model, target, distance, reason } => {
                (model, format!("declares a charge on {}, {distance:.1}\" away ({reason})", self.name(target)))
            }
            Event::React { model, reaction, reason } => {
                (model, format!("chooses to {} ({reason})", reaction.replace('_', " ")))
            }
            Event::ChargeRoll { model, roll, range, reached, .. } => {
                (model, format!("rolls {roll} to charge {range}\", and {}", if reached { "reaches" } else { "fails" }))
            }
            Event::Volley { model, target, weapon, shots, needed, hits, reason } => {
                let (shots, target) = (count(shots, &format!("{weapon} shot")), self.name(target));
                (model, format!("{shots} at {target} needing {needed}+, {} ({reason})", count(hits, "hit")))
            }
            Event::Cannonball { model, target, path: [lands, rests], struck_tower, reason } => {
                let roll =
                    format!("the ball lands at {}, rolls to {}{}", place(lands), place(rests), strikes(struck_tower));
                (model, format!("fires at {} ({reason}); {roll}", self.name(target)))
            }
            Event::Grapeshot { model, target, hits, reason } => {
                (model, format!("fires grapeshot at {} ({reason}), {}", self.name(target), count(hits, "hit")))
            }
            Event::Bombard { model, target, scatter, struck_tower, reason, .. } => {
                let fall = if scatter == 0 { "lands true".to_owned() } else { format!("scatters {scatter}\"") };
                (model, format!("bombards {} ({reason}); the shot {fall}{}", self.name(target), strikes(struck_tower)))
            }
            Event::Misfire { model, result } => {
                let result = match result {
                    Misfire::Destroyed => "wrecks itself",
                    Misfire::Malfunction => {
                        "loses a Wound from its crew; it cannot shoot until the next round has ended"
                    }
                    Misfire::NoShot => "does not shoot",
                };
                (model, format!("misfires and {result}"))
            }
            Event::Attacks { model, part, target, target_part, weapon, initiative, attacks, needed, hits, wounds } => {
                let who = self.leader(model, part).map(|leader| format!("the {leader} makes ")).unwrap_or_default();
                let whom = self.leader(target, target_part).map_or_else(|| self.name(target), |l| format!("the {l}"));
                let (attacks, hits, wounds) =
                    (count(attacks, "attack"), count(hits, "hit"), count(wounds, "unsaved wound"));
                (
                    model,
                    format!(
                        "{who}{attacks} on {whom} ({weapon}, Initiative {initiative}, {needed}+), {hits}, {wounds}"
                    ),
                )
            }
            Event::Casualties { model, hits, wounds, pose } => {
                let (wounds, left) = (count(wounds, "Wound"), count(pose.size, "model"));
                (model, format!("loses {wounds} to {}, {left} left", count(hits, "hit")))
            }
            Event::CharacterSlain { model } => (model, format!("the {} is slain", self.character(model))),
            Event::BreakTest { model, leadership, margin, roll, outnumbered, result, steadied_by } => {
                let test =
                    roll.map_or("is Stubborn".to_owned(), |roll| format!("rolls {roll} on Leadership {leadership}"));
                let result = match (steadied_by, result) {
                    (Some(Steadied::DuckAndCover), _) => "holds the Tower (Duck & Cover)",
                    (Some(Steadied::Shieldwall), _) => "only Gives Ground (Shieldwall)",
                    (None, Nerve::GivesGround) => "Gives Ground",
                    (None, Nerve::FallsBack) => "Falls Back in Good Order",
                    (None, Nerve::Breaks) => "Breaks",
                };
                let odds = if outnumbered { ", outnumbered over two to one" } else { "" };
                (model, format!("loses by {margin}{odds}, {test} and {result}"))
            }
            Event::HemmedIn { model } => (model, "has no room to Give Ground, and fights on".to_owned()),
            Event::DuckAndCover { model, fleeing } => {
                let state = if fleeing { "counts as fleeing" } else { "rallies at once" };
                (model, format!("ducks behind the walls, and {state}"))
            }
            Event::EnterTower { model, .. } => (model, "occupies the Tower".to_owned()),
            Event::TowerVacated { model, cause } => {
                (model, if cause == Vacancy::Left { "gives up the Tower" } else { "loses the Tower" }.to_owned())
            }
            Event::OutOfAction { model, cause } => {
                let fate = match cause {
                    Fate::Shot => "is shot to pieces",
                    Fate::Slain => "is wiped out",
                    Fate::RunDown => "is run down",
                    Fate::Broken => "has nowhere to run, and is destroyed",
                    Fate::LeftTheTable => "leaves the table for good",
                    Fate::Misfire => "is lost to its misfire",
                };
                (model, fate.to_owned())
            }
            Event::Start { .. } | Event::Turn | Event::CombatResult { .. } | Event::End { .. } => return None,
        })
    }
}

fn verb(gait: Gait) -> &'static str {
    match gait {
        Gait::Walk => "moves",
        Gait::March => "marches",
        Gait::Vanguard => "makes a Vanguard move of",
        Gait::Reform => "reforms",
        Gait::Charge => "charges",
        Gait::FailedCharge => "stumbles on",
        Gait::CounterCharge => "counter charges",
        Gait::Flee => "flees",
        Gait::FallBack => "falls back",
        Gait::GiveGround => "is pushed back",
        Gait::FollowUp => "follows up",
        Gait::Pursue => "pursues",
        Gait::Overrun => "overruns",
        Gait::LeaveTower => "comes out",
    }
}

fn place([x, y, _]: Point) -> String {
    format!("({x:.1}, {y:.1})")
}

fn count(number: impl Into<u16>, thing: &str) -> String {
    let number = number.into();
    format!("{number} {thing}{}", if number == 1 { "" } else { "s" })
}

/// A total, and those of its parts that are not zero.
fn sum(parts: &[(&str, u32)]) -> String {
    let shown: Vec<String> = parts.iter().filter(|part| part.1 > 0).map(|(name, n)| format!("{name} {n}")).collect();
    let total: u32 = parts.iter().map(|part| part.1).sum();
    if total == 0 { "0".to_owned() } else { format!("{total} ({})", shown.join(", ")) }
}

fn points(points: Points) -> String {
    sum(&[
        ("units", points.units),
        ("General", points.general),
        ("standards", points.standards),
        ("Tower", points.tower),
    ])
}

fn score(score: Score) -> String {
    sum(&[
        ("wounds", score.wounds.into()),
        ("ranks", score.ranks.into()),
        ("Close Order", score.close_order.into()),
        ("Massed Infantry", score.massed_infantry.into()),
        ("standard", score.standard.into()),
        ("flank or rear", score.flank_and_rear.into()),
        ("higher ground", score.higher_ground.into()),
    ])
}
