//! What each warrior of a pairing can do to each enemy, worked out from the rules once and shared by all its games.

use std::cmp::Reverse;
use std::sync::OnceLock;

use watchsim_mordheim::{Kit, Pairing};
use watchsim_tabletop::{Inches, Side};
use watchsim_warriors::chance_to_strike_first;
use watchsim_warriors::{
    Aim, Fighter, Hit, HouseRules, MOST_MISSILES, Mark, Odds, Quality, Source, State, Trait, Warrior, best_grip,
    hit_odds, melee_odds, most_shots, shot_needed, shot_odds,
};

use crate::curves::one_if;

/// What a warrior is good for, against the enemy's commonest kind of warrior.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CombatValue {
    /// How far losing him takes the side towards a Rout test: 1 for most.
    pub casualty: f32,
    /// The harm of a round of his blows.
    pub punch: f32,
    /// The harm of a turn's shooting with his best missile, at long range and in the open.
    pub fire: f32,
    pub missile: usize,
    pub aiming: Aiming,
    /// How many kinds of warrior shoot better, or shoot as well and fight better.
    pub rank: u16,
    /// The same for all kits that fight alike.
    pub kind: u16,
}

/// How many hits a turn's shooting gives, in numbers that are quick to work with.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Aiming {
    pub range: f32,
    /// Shots in a turn on average, and the share of them that can be made after a move.
    pub shots: f32,
    pub after_moving: f32,
    pub after_running: bool,
    /// The faces of a D6 that hit at short range, and how many fewer do at long range, in cover and after a move.
    pub faces: f32,
    pub long: f32,
    pub cover: f32,
    pub moving: f32,
}

/// One warrior against another. Harm is roughly the chance that it leads to the other being put out of action.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Matchup {
    /// The harm of his blows in the turn he charges, and in later rounds.
    pub charging: f32,
    pub later: f32,
    /// If he charges and they are left alone for three rounds: his chances of winning and of losing.
    pub wins: f32,
    pub loses: f32,
    /// His chance of finishing the other when knocked down.
    pub finishing: f32,
    pub grip_charging: u8,
    pub grip_charged: u8,
    /// The harm of a hit from each of his missiles.
    pub per_hit: [f32; MOST_MISSILES],
}

#[derive(Debug)]
pub(crate) struct OddsBook {
    rules: HouseRules,
    /// The warriors who differ in more than name.
    kinds: Vec<Warrior>,
    /// For each kit.
    combat_value: Vec<CombatValue>,
    matchups: Vec<OnceLock<Matchup>>,
}

/// A wound that leaves him standing counts for its share of his wounds.
pub(crate) fn harm(odds: Odds, target: &Warrior, [down, stunned]: [f32; 2]) -> f32 {
    let worn = (odds.wounded - odds.down).max(0.0) / f32::from(target.profile.w.max(1));
    odds.out + (odds.stunned - odds.out) * stunned + (odds.down - odds.stunned) * down + worn * stunned
}

/// In close combat the fallen are often finished off; after a shot they mostly get up again.
pub(crate) const IN_MELEE: [f32; 2] = [0.45, 0.8];
pub(crate) const BY_SHOOTING: [f32; 2] = [0.15, 0.3];

impl OddsBook {
    pub(crate) fn new(pairing: &Pairing, rules: &HouseRules) -> Self {
        let (mut kinds, mut sides) = (Vec::<Warrior>::new(), Vec::new());
        let kind_of: Vec<u16> = (pairing.kits().map(|kit| (pairing.warrior(kit), pairing.owner(kit).owner())))
            .map(|(warrior, side)| {
                let known = kinds.iter().zip(&sides).position(|(kind, &its)| its == side && kind.fights_as(warrior));
                known.unwrap_or_else(|| {
                    kinds.push(warrior.clone());
                    sides.push(side);
                    kinds.len() - 1
                }) as u16
            })
            .collect();
        let commonest = Side::BOTH.map(|side| {
            let of_side = || pairing.roster(side).iter().map(|model| kind_of[pairing.starting_kit(model).index()]);
            // Of two that are as common, the cheaper.
            let typical = |&kind: &u16| {
                let warrior = &kinds[usize::from(kind)];
                (of_side().filter(|&other| other == kind).count(), Reverse(warrior.cost), &warrior.labels.unit)
            };
            of_side().max_by_key(typical).unwrap_or_default()
        });
        let foe = |side: Option<Side>| &kinds[usize::from(commonest[side.map_or(0, |side| !side as usize)])];
        let combat_value: Vec<_> =
            kinds.iter().zip(&sides).map(|(kind, &side)| CombatValue::of(kind, foe(side), rules)).collect();
        let rank = |it: &CombatValue| {
            combat_value.iter().filter(|other| (other.fire, other.punch) > (it.fire, it.punch)).count()
        };
        let of_kind = |&kind: &u16| {
            let it = &combat_value[usize::from(kind)];
            CombatValue { rank: rank(it) as u16, kind, ..*it }
        };
        let combat_value = kind_of.iter().map(of_kind).collect();
        let matchups = (0..kinds.len().pow(2)).map(|_| OnceLock::new()).collect();
        Self { rules: rules.clone(), kinds, combat_value, matchups }
    }

    #[inline]
    pub(crate) fn combat_value(&self, kit: Kit) -> &CombatValue {
        &self.combat_value[kit.index()]
    }

    #[inline]
    pub(crate) fn matchup(&self, one: Kit, other: Kit) -> &Matchup {
        self.between(self.kind(one), self.kind(other))
    }

    #[inline]
    pub(crate) fn kind(&self, kit: Kit) -> usize {
        self.combat_value(kit).kind.into()
    }

    /// The matchup of two kinds.
    #[inline]
    pub(crate) fn between(&self, one: usize, other: usize) -> &Matchup {
        self.matchups[one * self.kinds.len() + other]
            .get_or_init(|| Matchup::of(&self.kinds[one], &self.kinds[other], &self.rules))
    }
}

impl CombatValue {
    fn of(warrior: &Warrior, foe: &Warrior, rules: &HouseRules) -> Self {
        let (fighter, target) = (Fighter::fresh(warrior), Fighter::fresh(foe));
        let opening = fighter.marked(Mark::FirstRound).marked(Mark::Charged);
        let blows = |fighter: &Fighter| harm(melee_odds(fighter, &target, rules), foe, IN_MELEE);
        let punch = (blows(&opening) + blows(&fighter)) / 2.0;
        let mut combat_value = Self { punch, ..Self::default() };
        for (slot, missile) in warrior.missiles.iter().enumerate() {
            let shots = most_shots(&fighter, slot, missile.range, false).min(missile.shots);
            let aim = Aim { missile: slot, range: missile.range, cover: false, moved: false, shots };
            let reloads = missile.weapon.is(Quality::Reload) && !missile.brace;
            let rate = if reloads || missile.weapon.is(Quality::OncePerGame) { 0.55 } else { 1.0 };
            // A short weapon gets fewer shots in before the enemy arrives.
            let fire = harm(shot_odds(&fighter, &target, aim, rules), foe, BY_SHOOTING)
                * rate
                * (missile.range.0 / 24.0).min(1.0);
            if fire > combat_value.fire {
                let is_rooted = missile.weapon.is(Quality::MoveOrFire) && !missile.weapon.is(Quality::Nimble);
                let short = Aim { range: Inches::ZERO, ..aim };
                let faces =
                    |aim: Aim| shot_needed(&fighter, foe, aim).map_or(0.0, |needed| 7.0 - f32::from(needed.need()));
                let aiming = Aiming {
                    range: missile.range.0,
                    shots: rate * f32::from(shots),
                    after_moving: one_if(!is_rooted),
                    after_running: false,
                    faces: faces(short),
                    long: faces(short) - faces(aim),
                    cover: faces(short) - faces(Aim { cover: true, ..short }),
                    moving: faces(short) - faces(Aim { moved: true, ..short }),
                };
                combat_value = Self { fire, missile: slot, aiming, ..combat_value };
            }
        }
        Self { casualty: if warrior.is(Trait::HalfCasualty) { 0.5 } else { 1.0 }, ..combat_value }
    }
}

impl Matchup {
    /// What he stands to gain by charging, less what he stands to lose.
    #[inline]
    pub(crate) fn gain(&self, enemys_worth: f32, own_worth: f32) -> f32 {
        self.wins * enemys_worth - self.loses * own_worth
    }

    fn of(warrior: &Warrior, foe: &Warrior, rules: &HouseRules) -> Self {
        let (one, other) = (Fighter::fresh(warrior), Fighter::fresh(foe));
        let grip_charging = best_grip(&one.marked(Mark::Charged), &other.marked(Mark::WasCharged), rules);
        let grip_charged = best_grip(&one.marked(Mark::WasCharged), &other.marked(Mark::Charged), rules);
        let one = one.gripping(grip_charging);
        let opening = (
            one.marked(Mark::FirstRound).marked(Mark::Charged),
            other.marked(Mark::FirstRound).marked(Mark::WasCharged),
        );
        let exchange = |(one, other): &(Fighter, Fighter)| {
            let (mine, theirs) = (melee_odds(one, other, rules), melee_odds(other, one, rules));
            let first = chance_to_strike_first(one, other, rules);
            let dealt = harm(mine, foe, IN_MELEE);
            let wins = dealt * (1.0 - (1.0 - first) * theirs.down);
            (dealt, wins, harm(theirs, warrior, IN_MELEE) * (1.0 - first * mine.down))
        };
        let ((charging, wins_first, loses_first), (later, wins_later, loses_later)) =
            (exchange(&opening), exchange(&(one, other)));
        let more_rounds = (1.0 - wins_first - loses_first).max(0.0) * (2.0 - wins_later - loses_later).max(1.0);
        let mut fallen = other;
        (fallen.body.state, fallen.body.wounds) = (State::KnockedDown, 0);
        let mut per_hit = [0.0; MOST_MISSILES];
        for (harm_done, missile) in per_hit.iter_mut().zip(&warrior.missiles) {
            let hit = Hit::from_weapon(&missile.weapon, Source::Missile, &one, foe);
            let is_net = missile.weapon.is(Quality::Entangles);
            let caught = f32::from(6_u8.saturating_sub(foe.profile.s)) / 6.0;
            *harm_done =
                if is_net { caught * BY_SHOOTING[0] } else { harm(hit_odds(&hit, &other, rules), foe, BY_SHOOTING) };
        }
        Self {
            charging,
            later,
            wins: wins_first + more_rounds * wins_later,
            loses: loses_first + more_rounds * loses_later,
            finishing: melee_odds(&opening.0, &fallen, rules).out,
            grip_charging,
            grip_charged,
            per_hit,
        }
    }
}
