//! What a fight is likely to bring, from the charts' own odds.

use watchsim_tabletop::two_d6_at_most;

use super::General;
use crate::battle::Battle;
use crate::block::Face;
use crate::charge::face_struck;
use crate::fight::{Contact, Footing, Impetus, Line, arms, combat_guard, lines, rank_bonus, weapon_in_hand};
use crate::orders::Stance;
use crate::troops::{Part, Special};
use crate::unit::UnitRef;

/// One unit's part in an imagined round.
#[derive(Clone, Copy)]
struct Corner<'b, 's> {
    unit: UnitRef<'b, 's>,
    footing: Footing,
    /// The face on which it is fought.
    face: Face,
    impetus: Impetus,
    hand_weapon: bool,
}

/// The mean Wounds that a unit deals if it loses nobody first, how many of its models deal them, and when.
#[derive(Clone, Copy, Default)]
struct Output {
    wounds: f32,
    models: f32,
    initiative: u8,
}

impl<'b, 's> Corner<'b, 's> {
    fn new(battle: &Battle, unit: UnitRef<'b, 's>, foe: UnitRef, face: Face, charge: Option<u8>) -> Self {
        let at_tower = unit.in_tower || foe.in_tower;
        let formed = battle.is_formed(unit) && !(at_tower && battle.rules().skirmish);
        let footing = Footing { formed, limit: at_tower.then_some(battle.rules().fighters), charged: charge.is_some() };
        let impetus = Impetus { bonus: charge.unwrap_or(0), charged_this_foe: charge.is_some(), ..Impetus::default() };
        Self { unit, footing, face, impetus, hand_weapon: false }
    }

    fn output(&self, foe: &Self, at: Part) -> Output {
        let (unit, charged) = (self.unit, self.footing.charged);
        let Some(victim) = foe.unit.living(at) else { return Output::default() };
        let guard = combat_guard(foe.unit, at, victim, weapon_in_hand(victim, foe.hand_weapon, foe.footing.charged));
        let contact = Contact { face: self.face, middle: 0.0, half_length: foe.unit.block.half_along(foe.face).x };
        let mut output = Output::default();
        for (part, troops) in unit.living_parts() {
            let weapon = weapon_in_hand(troops, self.hand_weapon, charged);
            let line = match part {
                Part::RankAndFile => lines(unit, self.footing, weapon, &[contact])[0],
                Part::Character => Line { touching: 1, ..Line::default() },
            };
            output.models += f32::from(line.fighting() + line.supporting);
            for arm in arms(unit, troops, weapon, self.impetus) {
                let each = arm.need(victim).chance() * arm.blow.mean_wounds(guard);
                output.wounds += f32::from(line.attacks(arm.attacks)) * each;
                if output.initiative == 0 {
                    output.initiative = arm.initiative;
                }
            }
        }
        output
    }

    /// The mean Wounds dealt and taken. Whoever strikes second does so with fewer models.
    fn exchange(&self, foe: &Self) -> (f32, f32) {
        let (ours, theirs) = (self.output(foe, foe.unit.main_part()), foe.output(self, self.unit.main_part()));
        let dealt = |by: Output, striker: &Self, other: Output, victim: &Self| {
            let slain = if other.initiative > by.initiative { other.wounds } else { 0.0 };
            let share_left = 1.0 - slain / (by.models.max(1.0) * f32::from(striker.unit.troops().profile.w));
            (by.wounds * share_left.max(0.0)).min(f32::from(victim.unit.wounds[0] + victim.unit.wounds[1]))
        };
        (dealt(ours, self, theirs, foe), dealt(theirs, foe, ours, self))
    }

    /// Its combat result before wounds.
    fn standing(&self, foe: &Self, outweighs: bool) -> f32 {
        let unit = self.unit;
        let first_charge = foe.footing.charged && foe.unit.has(Special::FirstCharge) && !foe.unit.spent.first_charge;
        let disrupted = first_charge || self.face != Face::Front && foe.footing.formed && foe.unit.strength() >= 10;
        let order = u8::from(unit.strength() >= 10) + if disrupted { 0 } else { rank_bonus(unit) };
        let outflanking = u8::from(foe.face != Face::Front) + u8::from(foe.face == Face::Rear);
        let massed = u8::from(outweighs && unit.is_infantry());
        f32::from(if self.footing.formed { order } else { 0 } + outflanking + massed + u8::from(unit.has_standard()))
    }
}

/// An S-shaped curve through a half at 0, near enough to the normal distribution's.
fn chance_above_zero(mean: f32, variance: f32) -> f32 {
    0.5 + 0.5 * mean / (mean * mean + 1.1 * variance + 0.05).sqrt()
}

impl General {
    /// The Victory Points that `unit` can expect from charging `target` from where it stands.
    pub(super) fn gain_by_charging(&self, battle: &Battle, unit: UnitRef, target: UnitRef) -> f32 {
        self.gain_on_face(battle, unit, target, face_struck(battle, &unit.block, target))
    }

    /// As [`Self::gain_by_charging`]. Friends that already fight the target, or have declared on it, join in.
    pub(super) fn gain_on_face(&self, battle: &Battle, unit: UnitRef, target: UnitRef, face: Face) -> f32 {
        if target.fleeing {
            return self.stake(battle, target) * 0.6;
        }
        let bonus = if target.in_tower { battle.rules().charge_initiative } else { 3 };
        let ours = Corner::new(battle, unit, target, Face::Front, Some(bonus));
        let theirs = Corner::new(battle, target, unit, face, None);
        let (dealt, mut taken) = ours.exchange(&theirs);
        let (mut help, mut helpers, mut our_strength) = (0.0, 0.0, f32::from(unit.strength()));
        let mut standing = ours.standing(&theirs, unit.strength() > target.strength());
        let is_helping = |friend: &UnitRef| target.foes.contains(friend.id) || friend.turn.declared == Some(target.id);
        for friend in battle.army(unit.side()).filter(|friend| friend.id != unit.id).filter(is_helping) {
            let corner = Corner::new(battle, friend, target, Face::Front, friend.turn.declared.map(|_| bonus));
            help += corner.exchange(&theirs).0;
            helpers += 1.0;
            our_strength += f32::from(friend.strength());
            standing = standing.max(corner.standing(&theirs, our_strength > f32::from(target.strength())));
        }
        let their_standing = theirs.standing(&ours, f32::from(target.strength()) > our_strength);
        let high_ground = f32::from(target.in_tower && battle.rules().higher_ground);
        let margin = dealt + help + standing - taken - their_standing - high_ground;
        let variance = 0.75 * (dealt + help + taken);
        taken /= 1.0 + helpers;
        let (ours_left, theirs_left) = (our_strength - taken, f32::from(target.strength()) - dealt - help);
        let won = self.loss(battle, target, dealt + help, margin, variance, ours_left > 2.0 * theirs_left);
        let lost = self.loss(battle, unit, taken, -margin, variance, theirs_left > 2.0 * ours_left);
        won - lost
    }

    /// The unit's worth with its standard, which is lost too if it falls in combat.
    pub(super) fn stake(&self, battle: &Battle, unit: UnitRef) -> f32 {
        self.worth(battle, unit) + f32::from(unit.has_standard()) * f32::from(battle.scenario.victory.standard)
    }

    /// What a unit stands to lose by taking `wounds` and being beaten by `margin` on average.
    fn loss(&self, battle: &Battle, unit: UnitRef, wounds: f32, margin: f32, variance: f32, outnumbered: bool) -> f32 {
        let leadership = i32::from(battle.leadership(unit));
        let outnumbered = outnumbered && (!unit.in_tower || battle.rules().outnumbered_breaks);
        let holds_on = if outnumbered { leadership - margin.max(1.0).round() as i32 } else { leadership };
        let is_stubborn = unit.has(Special::Stubborn) && !unit.spent.stubborn;
        let breaks = (1.0 - two_d6_at_most(holds_on.max(2))) * if is_stubborn { 0.5 } else { 1.0 };
        let caught = if unit.in_tower || unit.is_machine() { 1.0 } else { 0.75 };
        let once = chance_above_zero(margin - 0.5, variance) * breaks * caught;
        let goes_on = battle.turns_to_come(unit.side()) + battle.turns_to_come(!unit.side()) > 0;
        let (ruin, wounds) = if goes_on { (once * (1.6 - 0.6 * once), 1.4 * wounds) } else { (once, wounds) };
        ruin * self.stake(battle, unit) + (1.0 - ruin) * self.harm(battle, unit, wounds)
    }

    /// The weapon that gives the better balance of wounds, and whether an enemy character is the better prey.
    pub(super) fn choose_stance(&self, battle: &Battle, unit: UnitRef, foe: UnitRef) -> Stance {
        let corner = |unit, foe: UnitRef| {
            let UnitRef { state, .. } = unit;
            Corner::new(battle, unit, foe, state.faces[foe.id.index()], state.charge.map(|charge| charge.initiative))
        };
        let (ours, theirs) = (corner(unit, foe), corner(foe, unit));
        let balance = |hand_weapon| {
            let (dealt, taken) = Corner { hand_weapon, ..ours }.exchange(&theirs);
            dealt - taken
        };
        let hand_weapon = unit.troops().weapon.is_some() && balance(true) > balance(false);
        let hunts_characters = foe.living(Part::Character).is_some_and(|character| {
            let bounty = character.points + if foe.has_general() { battle.scenario.victory.general } else { 0 };
            let on_character = ours.output(&theirs, Part::Character).wounds;
            let on_troops = ours.output(&theirs, Part::RankAndFile).wounds;
            // A wound on anyone also counts towards winning the combat.
            let per_wound = self.harm(battle, foe, 1.0) + 15.0;
            on_character * (0.5 * f32::from(bounty) / f32::from(foe.wounds[1]) + 15.0) > on_troops * per_wound
        });
        Stance { hand_weapon: [hand_weapon, hand_weapon && unit.is_lone_character()], hunts_characters }
    }
}
