//! The odds of a hit, a volley or a round of blows, worked out from the charts that the dice are rolled on.
//!
//! They leave out what happens once in a game or only in a crowd: lucky charms, Luck, a second parry, a Bear Hug,
//! a Bull Rush, spines and opening shots.

use arrayvec::ArrayVec;
use watchsim_tabletop::{D6, Target};

use super::attacks::{Attacks, can_be_parried, is_warded_off, precedence, spares, step, to_parry};
use super::charts::{Attempt, stun_save};
use super::shooting::attempt;
use crate::{Aim, Critical, Fighter, Hit, HouseRules, Mark, Quality, Source, State, shot_needed};

/// How the target is left. Each chance includes those after it, but `wounded` is only ever new harm.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Odds {
    /// He suffers at least one unsaved wound.
    pub wounded: f32,
    /// He ends knocked down or worse.
    pub down: f32,
    /// He ends stunned or worse.
    pub stunned: f32,
    pub out: f32,
}

/// Where a target can stand after some hits: untouched, so many wounds down, or at no wounds and in some state.
const UNTOUCHED: usize = 0;
const AT_ZERO: usize = 12;
const PLACES: usize = AT_ZERO + 4;

/// The chance of each place, before and after the attacker has had his critical hit.
#[derive(Clone, Copy)]
struct Spread([[f32; PLACES]; 2]);

/// One way that a hit can wound.
#[derive(Clone, Copy)]
struct Outcome {
    chance: f32,
    wounds: u8,
    critical: bool,
    /// The chance that one injury roll leaves the target in each state or a better one.
    at_best: [f32; 4],
}

/// All the ways that a hit can wound, before and after the attacker has had his critical hit.
struct Outcomes {
    ways: [ArrayVec<Outcome, 16>; 2],
    finishes: bool,
    stun_save: f32,
}

fn chance_of_save(need: i8) -> f32 {
    if need == 0 { 0.0 } else { Target::new(need.into()).chance() }
}

impl Outcomes {
    fn of(hit: &Hit, target: &Fighter, rules: &HouseRules) -> Self {
        let warrior = target.warrior;
        let needed = hit.wound_needed(target);
        let lands = 1.0 - chance_of_save(hit.dodge(warrior));
        let wounds = lands * if hit.wounds_automatically(warrior) { 1.0 } else { needed.map_or(0.0, Target::chance) };
        let critical = hit
            .critical_needed(needed, rules)
            .map_or(0.0, |(face, confirm)| lands * face.chance() * if confirm { Target::SIX.chance() } else { 1.0 });
        let unsaved =
            1.0 - hit.save_needed(target, rules).map_or(0.0, |needed| Attempt::fated(needed, target).chance());

        let mut ways = [ArrayVec::new(), ArrayVec::new()];
        Self::add(&mut ways[0], hit, target, (wounds - critical) * unsaved, None);
        Self::add(&mut ways[1], hit, target, wounds * unsaved, None);
        for row in [Critical::VitalPart, Critical::ExposedSpot, Critical::MasterStrike] {
            let rolls = (1..=6).filter(|face| Critical::rolled(face + i32::from(hit.critical_bonus)) == row).count();
            let chance = critical * rolls as f32 / 6.0;
            let through = if row.allows_save() { unsaved } else { 1.0 };
            Self::add(&mut ways[0], hit, target, chance * through, Some(row));
            if through < 1.0 {
                ways[0].push(Outcome {
                    chance: chance * (1.0 - through),
                    wounds: 0,
                    critical: true,
                    at_best: [1.0; 4],
                });
            }
        }
        Self { ways, finishes: hit.finishes, stun_save: chance_of_save(stun_save(warrior)) }
    }

    /// Adds a wound that has got past the armour, split by how many of its wounds stick.
    fn add(ways: &mut ArrayVec<Outcome, 16>, hit: &Hit, target: &Fighter, chance: f32, critical: Option<Critical>) {
        let warrior = target.warrior;
        let bonus = i32::from(hit.injury_bonus + critical.map_or(0, Critical::injury_bonus));
        let mut at_best = [0.0; 4];
        for face in 1..=6 {
            at_best[hit.injury(face + bonus, warrior) as usize..].iter_mut().for_each(|chance| *chance += 1.0 / 6.0);
        }
        let sticks =
            (1.0 - chance_of_save(hit.step_aside(warrior))) * (1.0 - chance_of_save(hit.regeneration(warrior)));
        let doubled = 1 + u8::from(critical.is_some() || hit.is(Quality::DoubleWounds));
        let dealt = if hit.is(Quality::D3Wounds) { [doubled, 2, 3] } else { [doubled; 3] };
        let mut by_wounds = [0.0; 4];
        // Most hits deal a fixed number of wounds, with no save against each.
        if sticks == 1.0 && dealt == [doubled; 3] {
            ways.extend((chance > 0.0).then_some(Outcome {
                chance,
                wounds: doubled,
                critical: critical.is_some(),
                at_best,
            }));
            return;
        }
        for (dealt, saves) in dealt.into_iter().flat_map(|dealt| (0..1_u8 << dealt).map(move |saves| (dealt, saves))) {
            let each = (0..dealt).map(|wound| if saves >> wound & 1 == 1 { sticks } else { 1.0 - sticks });
            by_wounds[saves.count_ones() as usize] += chance * each.product::<f32>() / 3.0;
        }
        let outcomes = (0..).zip(by_wounds).filter(|&(_, chance)| chance > 0.0);
        ways.extend(outcomes.map(|(wounds, chance)| Outcome { chance, wounds, critical: critical.is_some(), at_best }));
    }
}

impl Spread {
    const NOTHING: Self = Self([[0.0; PLACES]; 2]);

    fn untouched() -> Self {
        let mut spread = Self::NOTHING;
        spread.0[0][UNTOUCHED] = 1.0;
        spread
    }

    fn add(&mut self, other: &Self, weight: f32) {
        for (sum, part) in self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened()) {
            *sum += part * weight;
        }
    }

    fn after(&self, hit: &Outcomes, target: &Fighter) -> Self {
        let mut next = *self;
        let whole = usize::from(target.body.wounds).clamp(1, AT_ZERO);
        for (used, place) in (0..2).flat_map(|used| (0..PLACES).map(move |place| (used, place))) {
            let here = self.0[used][place];
            if here == 0.0 {
                continue;
            }
            let (left, state) = match place.checked_sub(AT_ZERO) {
                None => (whole - place, target.body.state as usize),
                Some(state) => (1, state),
            };
            for way in &hit.ways[used] {
                let (moved, wounds) = (here * way.chance, usize::from(way.wounds));
                next.0[used][place] -= moved;
                let row = &mut next.0[used | usize::from(way.critical)];
                if wounds > 0 && hit.finishes {
                    row[AT_ZERO + State::OutOfAction as usize] += moved;
                } else if wounds < left {
                    row[place + wounds] += moved;
                } else {
                    let [up, down, stunned, _] = way.at_best.map(|one| (left..=wounds).map(|_| one).product::<f32>());
                    let spared = (stunned - down) * hit.stun_save;
                    let results = [up, down - up + spared, stunned - down - spared, 1.0 - stunned];
                    for (result, chance) in results.into_iter().enumerate() {
                        row[AT_ZERO + result.max(state)] += moved * chance;
                    }
                }
            }
        }
        next
    }

    fn odds(&self, target: &Fighter) -> Odds {
        let at = |place: usize| self.0[0][place] + self.0[1][place];
        let at_least = |state: State| match target.body.state >= state {
            true => 1.0,
            false => (AT_ZERO + state as usize..PLACES).map(at).sum(),
        };
        Odds {
            wounded: (UNTOUCHED + 1..PLACES).map(at).sum(),
            down: at_least(State::KnockedDown),
            stunned: at_least(State::Stunned),
            out: at_least(State::OutOfAction),
        }
    }
}

/// One roll to hit and what each face of it leads to.
struct Swing {
    /// The chance of a miss, then of a hit with each face. One that needs no roll counts as a 1.
    faces: [f32; 7],
    hit: Outcomes,
    /// What a 6 leads to, where poison makes that different.
    six: Option<Outcomes>,
    hits: u8,
}

impl Swing {
    fn new(hit: &Hit, attempt: Option<Attempt>, lands: f32, target: &Fighter, rules: &HouseRules) -> Self {
        let mut faces = [0.0; 7];
        match attempt {
            None => faces[1] = lands,
            Some(attempt) => {
                for face in D6::FACES.into_iter().filter(|&face| attempt.needed.is_met_by(face)) {
                    faces[usize::from(face.face())] = attempt.chance_of(face) * lands;
                }
            }
        }
        faces[0] = 1.0 - faces.iter().sum::<f32>();
        let six = hit.is(Quality::Poisoned).then(|| Outcomes::of(&hit.rolled(Some(D6::SIX)), target, rules));
        Self { faces, hit: Outcomes::of(hit, target, rules), six, hits: 1 }
    }

    fn land(&self, before: &Spread, face: usize, target: &Fighter) -> Spread {
        let outcomes = self.six.as_ref().filter(|_| face == 6).unwrap_or(&self.hit);
        (0..self.hits).fold(*before, |spread, _| spread.after(outcomes, target))
    }

    /// The part of what follows in which this swing misses or hits with a face no higher than `highest`.
    fn up_to(&self, before: &Spread, highest: usize, target: &Fighter) -> Spread {
        let mut after = Spread::NOTHING;
        after.add(before, self.faces[0]);
        let plain = if self.six.is_some() { highest.min(5) } else { highest };
        let lands: f32 = self.faces[1..=plain].iter().sum();
        if lands > 0.0 {
            after.add(&self.land(before, 1, target), lands);
        }
        if plain < highest {
            after.add(&self.land(before, 6, target), self.faces[6]);
        }
        after
    }
}

/// The odds of one hit that has landed.
pub fn hit_odds(hit: &Hit, target: &Fighter, rules: &HouseRules) -> Odds {
    Spread::untouched().after(&Outcomes::of(hit, target, rules), target).odds(target)
}

/// The odds of all `aim.shots` shots at one target.
pub fn shot_odds(shooter: &Fighter, target: &Fighter, aim: Aim, rules: &HouseRules) -> Odds {
    let missile = &shooter.warrior.missiles[aim.missile];
    let mut spread = Spread::untouched();
    if let Some(needed) = shot_needed(shooter, target.warrior, aim).filter(|_| !missile.weapon.is(Quality::Entangles)) {
        let (first, second) = attempt(shooter, needed, rules);
        let first = (!missile.weapon.is(Quality::HitsAutomatically)).then_some(first);
        let hit = Hit::from_weapon(&missile.weapon, Source::Missile, shooter, target.warrior);
        let swing = Swing::new(&hit, first, second.map_or(0.0, Target::chance), target, rules);
        let swing = Swing { hits: missile.hits(aim.missile, &shooter.body), ..swing };
        spread = (0..aim.shots).fold(spread, |spread, _| swing.up_to(&spread, 6, target));
    }
    spread.odds(target)
}

/// The odds of all of `attacker`'s blows in one round on `target`. Their bodies say which grips they use, who has
/// charged, whether it is the first round, and whether the target stands.
pub fn melee_odds(attacker: &Fighter, target: &Fighter, rules: &HouseRules) -> Odds {
    if spares(attacker.warrior, target.warrior) || attacker.body.is(Mark::Stupid) {
        return Spread::untouched().odds(target);
    }
    if target.body.state >= State::Stunned {
        return Odds { wounded: 1.0, down: 1.0, stunned: 1.0, out: 1.0 };
    }
    let standing = target.body.is_standing();
    let mut attacks = Attacks::of(attacker, target, false);
    if standing {
        attacks.lose(target.warrior.tentacles + u8::from(is_warded_off(attacker, target)));
    }
    let parries = standing && target.warrior.hands(&target.body).parry.tries > 0;
    let swings: Vec<(Swing, bool)> = (0..attacks.count())
        .map(|number| {
            let hit = Hit { finishes: !standing, ..attacks.hit(number, attacker, target.warrior) };
            let attempt = attacks.attempt(number, attacker, target).filter(|_| standing);
            let parryable = parries && attempt.is_some() && can_be_parried(&hit, target.warrior);
            (Swing::new(&hit, attempt, 1.0, target, rules), parryable)
        })
        .collect();
    if !swings.iter().any(|&(_, parryable)| parryable) {
        return swings
            .iter()
            .fold(Spread::untouched(), |spread, (swing, _)| swing.up_to(&spread, 6, target))
            .odds(target);
    }

    // Split by the highest die and the first swing to show it, which is the one that may be parried.
    let mut total = Spread::NOTHING;
    total.add(&Spread::untouched(), swings.iter().map(|(swing, _)| swing.faces[0]).product());
    for die in D6::FACES {
        let face = usize::from(die.face());
        if swings.iter().all(|(swing, _)| swing.faces[face] == 0.0) {
            continue;
        }
        let parry = to_parry(die, target).map_or(0.0, Attempt::chance);
        let (mut lower, mut shown) = (Spread::untouched(), Spread::NOTHING);
        for (swing, parryable) in &swings {
            let parried = if *parryable { parry } else { 0.0 };
            shown = swing.up_to(&shown, face, target);
            shown.add(&lower, swing.faces[face] * parried);
            shown.add(&swing.land(&lower, face, target), swing.faces[face] * (1.0 - parried));
            lower = swing.up_to(&lower, face - 1, target);
        }
        total.add(&shown, 1.0);
    }
    total.odds(target)
}

/// The grip that gives `fighter` his best chance of felling `foe` before he is felled himself, in a combat that
/// begins as their bodies say.
pub fn best_grip(fighter: &Fighter, foe: &Fighter, rules: &HouseRules) -> u8 {
    let grips = 0..fighter.warrior.grips.len() as u8;
    if grips.len() == 1 {
        return 0;
    }
    let scored = grips.map(|grip| (grip, prospects(fighter.gripping(grip), *foe, rules)));
    // For less than this he keeps to his usual grip, whose better weapon makes any attack that a spell adds.
    const WORTH_CHANGING: f32 = 0.005;
    scored.fold((0, f32::MIN), |best, next| if next.1 > best.1 + WORTH_CHANGING { next } else { best }).0
}

/// 1, 0 or, if they must roll for it, a half.
pub fn chance_to_strike_first(fighter: &Fighter, foe: &Fighter, rules: &HouseRules) -> f32 {
    let [own, other] = [fighter, foe].map(|one| precedence(one, step(one, rules)));
    (f32::from(u8::from(own > other)) + f32::from(u8::from(own >= other))) / 2.0
}

/// Roughly the chance that `fighter` is the first to fell the other: one opening round, then like rounds for ever.
pub(crate) fn prospects(mut fighter: Fighter, mut foe: Fighter, rules: &HouseRules) -> f32 {
    // One who is only knocked down often gets up again, and one with wounds to spare is worn down by degrees.
    let fells = |attacker: &Fighter, target: &Fighter| {
        let odds = melee_odds(attacker, target, rules);
        let worn = (odds.wounded - odds.down).max(0.0) / f32::from(target.body.wounds.max(1));
        0.7 * (odds.down + worn) + 0.15 * (odds.stunned + odds.out)
    };
    let round = |fighter: &Fighter, foe: &Fighter| {
        let (mine, theirs) = (fells(fighter, foe), fells(foe, fighter));
        let second = 1.0 - chance_to_strike_first(fighter, foe, rules);
        (mine * (1.0 - second * theirs), (1.0 - mine) * (1.0 - theirs))
    };
    let (wins_first, goes_on) = round(&fighter.marked(Mark::FirstRound), &foe.marked(Mark::FirstRound));
    fighter.body.end_turn();
    foe.body.end_turn();
    let (wins_later, goes_on_later) = round(&fighter, &foe);
    wins_first + goes_on * wins_later / (1.0 - goes_on_later).max(1e-6)
}
