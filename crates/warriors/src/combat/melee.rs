//! A round of close combat, among any number of models.

use arrayvec::ArrayVec;
use watchsim_tabletop::{D6, MAX_MODELS, ModelId, ModelSet, Roll, Target};

use super::attacks::{Attacks, Step, can_be_parried, is_warded_off, precedence, spares, step, to_parry};
use super::charts::Attempt;
use super::shooting::opening_shot;
use super::wound::hit_all_touching;
use crate::{
    Arena, AttackStep, CombatEvent, DiceFor, Fighter, Hit, HouseRules, Mark, Marks, Quality, Source, Stat, State,
    Trait, Traits, hit_odds, put_down, take_hit,
};

/// More than the profile's 10, doubled twice, and every extra.
const MOST_ATTACKS: usize = 96;

/// The Hand-to-Hand Combat phase: one round of each separate combat among `engaged`.
pub fn fight_phase<'w, A: Arena<'w>>(arena: &mut A, mut engaged: ModelSet) {
    while let Some(first) = engaged.first() {
        let (mut combat, mut fringe) = (ModelSet::EMPTY, ModelSet::from(first));
        while fringe.any() {
            combat |= fringe;
            fringe = fringe.iter().fold(ModelSet::EMPTY, |reached, model| reached | arena.opponents(model)) - combat;
        }
        engaged -= combat;
        fight_combat(arena, combat);
    }
}

/// One model's moment in the round.
#[derive(Clone, Copy)]
struct Moment {
    precedence: u16,
    model: ModelId,
    /// Only the crack of a whip at a charger.
    whipcrack: bool,
}

/// Who has struck down whom this round before his own blows: he may not also finish them.
type Felled = ArrayVec<(ModelId, ModelId), { 2 * MAX_MODELS }>;

/// One round among `fighters`, standing or not. Afterwards their marks of the turn are cleared.
pub fn fight_combat<'w, A: Arena<'w>>(arena: &mut A, fighters: ModelSet) {
    let mut order = ArrayVec::<Moment, { 4 * MAX_MODELS }>::new();
    let mut felled = Felled::new();
    let mut openers = ModelSet::EMPTY;
    for model in fighters {
        let body = arena.body_mut(model);
        body.marks = body.marks.without(Marks::of(&[Mark::ParryUsed, Mark::CriticalUsed]));
        let fighter = arena.fighter(model);
        if fighter.warrior.is(Trait::Spines)
            || fighter.body.is(Mark::FirstRound) && !fighter.warrior.missiles.is_empty()
        {
            openers |= model;
        }
        if fighter.body.is_standing() && !fighter.body.is(Mark::Stupid) {
            let own = step(&fighter, arena.rules());
            if fighter.body.is(Mark::WasCharged)
                && !fighter.body.is(Mark::Charged)
                && fighter.warrior.hands(&fighter.body).qualities.contains(Quality::Whipcrack)
            {
                let crack = if own == Step::StoodUp { own } else { own.max(Step::First) };
                enqueue(&mut order, Moment { precedence: precedence(&fighter, crack), model, whipcrack: true });
            }
            enqueue(&mut order, Moment { precedence: precedence(&fighter, own), model, whipcrack: false });
        }
    }
    for model in openers {
        noting_felled(arena, model, &mut felled, |arena, _| open_round(arena, model));
    }
    for at in 0..order.len() {
        let tied = order[at..].iter().take_while(|other| other.precedence == order[at].precedence).count();
        if tied > 1 {
            let winner = arena.dice(order[at].model, DiceFor::StrikeOrder).below(tied as u32);
            order.swap(at, at + winner as usize);
        }
        let Moment { model, whipcrack, .. } = order[at];
        if !arena.body(model).is_standing() {
            continue;
        }
        if whipcrack {
            noting_felled(arena, model, &mut felled, |arena, felled| strike(arena, model, true, felled));
        } else {
            strike(arena, model, false, &felled);
        }
    }
    for model in fighters {
        arena.body_mut(model).end_turn();
    }
}

#[inline(always)]
fn enqueue<const N: usize>(order: &mut ArrayVec<Moment, N>, moment: Moment) {
    let mut at = order.len();
    order.push(moment);
    while at > 0 && order[at - 1].precedence < moment.precedence {
        order.swap(at - 1, at);
        at -= 1;
    }
}

#[cold]
fn noting_felled<'w, A: Arena<'w>>(
    arena: &mut A,
    model: ModelId,
    felled: &mut Felled,
    act: impl FnOnce(&mut A, &Felled),
) {
    let standing = arena.opponents(model).filter(|foe| arena.body(foe).is_standing());
    act(arena, felled);
    felled.extend(standing.iter().filter(|&foe| !arena.body(foe).is_standing()).map(|foe| (model, foe)));
}

/// What comes before any blow: spines, and the bolt of a crossbow pistol.
fn open_round<'w, A: Arena<'w>>(arena: &mut A, model: ModelId) {
    let Fighter { warrior, body } = arena.fighter(model);
    if warrior.is(Trait::Spines) && !body.is_out() {
        let mut dice = arena.dice(model, DiceFor::Blows);
        hit_all_touching(arena, &mut dice, model, 1);
    }
    if body.is(Mark::FirstRound)
        && body.is_standing()
        && !body.is(Mark::Stupid)
        && let Some(missile) = warrior.missiles.iter().position(|missile| missile.weapon.is(Quality::OpeningShot))
    {
        let legal = legal_targets(arena, model, &Felled::new());
        if let Some(target) = pick(arena, model, legal, 0) {
            opening_shot(arena, model, target, missile);
        }
    }
}

/// Warriors Knocked Down and Stunned: nobody may attack the fallen while he fights one who stands.
#[inline(always)]
fn legal_targets<'w, A: Arena<'w>>(arena: &A, model: ModelId, felled: &Felled) -> ModelSet {
    let mut opponents = arena.opponents(model);
    if opponents.len() > 1 {
        let standing = opponents.filter(|foe| arena.body(foe).is_standing() || felled.contains(&(model, foe)));
        if standing.any() {
            opponents = standing;
        }
    }
    let warrior = arena.warrior(model);
    if warrior.is(Trait::Hound) { opponents.filter(|foe| !spares(warrior, arena.warrior(foe))) } else { opponents }
}

#[inline(always)]
fn pick<'w, A: Arena<'w>>(arena: &mut A, model: ModelId, legal: ModelSet, number: u8) -> Option<ModelId> {
    if legal.len() < 2 {
        return legal.first();
    }
    let target = arena.choose_target(model, legal, number);
    assert!(legal.contains(target), "an arena chooses among the legal targets");
    Some(target)
}

/// All of one model's attacks, declared and then rolled.
#[inline]
fn strike<'w, A: Arena<'w>>(arena: &mut A, model: ModelId, whipcrack: bool, felled: &Felled) {
    let mut legal = legal_targets(arena, model, felled);
    if whipcrack {
        legal = legal.filter(|foe| arena.body(foe).is(Mark::Charged));
    }
    let Some(first) = legal.first() else { return };
    let fighter = arena.fighter(model);
    let opponents = arena.opponents(model);
    let mut attacks = match whipcrack {
        true => Attacks::whipcrack(&fighter),
        false => Attacks::of(&fighter, &arena.fighter(first), opponents.len() > 1),
    };
    for foe in opponents {
        if arena.warrior(foe).traits.intersects(Traits::of(&[Trait::Tentacle, Trait::SignOfSigmar])) {
            hinder(arena, model, foe, &mut attacks);
        }
    }
    let mut dice = arena.dice(model, DiceFor::Blows);
    if fighter.warrior.is(Trait::BullRush)
        && fighter.body.is(Mark::Charged)
        && bull_rush(arena, &mut dice, model, legal)
    {
        return;
    }

    let count = attacks.count().min(MOST_ATTACKS as u8);
    let mut blows = Blows { model, fighter, attacks, dice };
    if legal == first.into() {
        blows.fall_on(arena, first, 0..count, felled.contains(&(model, first)));
    } else {
        let declared: ArrayVec<ModelId, MOST_ATTACKS> =
            (0..count).filter_map(|number| pick(arena, model, legal, number)).collect();
        for target in declared.iter().copied().collect::<ModelSet>() {
            let numbers = (0..count).filter(|&number| declared[usize::from(number)] == target);
            blows.fall_on(arena, target, numbers, felled.contains(&(model, target)));
        }
    }
    if fighter.warrior.is(Trait::Bloodgreed) && opponents.iter().all(|foe| arena.body(foe).is_out()) {
        bloodgreed(arena, &mut blows.dice, model);
    }
}

/// Each tentacle takes an attack from an opponent of its owner who has more than one; the Sign of Sigmar daunts all the
/// unholy.
#[cold]
fn hinder<'w, A: Arena<'w>>(arena: &A, model: ModelId, foe: ModelId, attacks: &mut Attacks) {
    let other = arena.fighter(foe);
    if !other.body.is_standing() {
        return;
    }
    let to_spare = |friend| match arena.fighter(friend) {
        friend if friend.body.is_standing() => Attacks::of(&friend, &other, false).count().saturating_sub(1),
        _ => 0,
    };
    let earlier = arena.opponents(foe).iter().take_while(|&opponent| opponent != model);
    let tentacles = earlier.map(to_spare).fold(other.warrior.tentacles, u8::saturating_sub);
    attacks.lose(tentacles + u8::from(is_warded_off(&arena.fighter(model), &other)));
}

/// Bull Rush: one roll at +1 to knock an enemy down. He tries it when a comrade is there to finish the job.
#[cold]
fn bull_rush<'w, A: Arena<'w>>(arena: &mut A, dice: &mut A::Dice, model: ModelId, legal: ModelSet) -> bool {
    let is_beset = |foe| (arena.opponents(foe) - model).iter().any(|comrade| arena.body(comrade).is_standing());
    let Some(target) = legal.iter().find(|&foe| arena.body(foe).is_standing() && is_beset(foe)) else { return false };
    let (fighter, foe) = (arena.fighter(model), arena.fighter(target));
    let attacks = Attacks::of(&fighter, &foe, false);
    let attempt = attacks.attempt(0, &fighter, &foe).map(|it| Attempt { needed: it.needed.eased_by(1), ..it });
    let (roll, hit) = attempt.map(|attempt| attempt.roll(dice)).unzip();
    let (needed, hit) = (attempt.map(|attempt| attempt.needed), hit.unwrap_or(true));
    arena.see(CombatEvent::Strike { model, target, weapon: attacks.weapon(0).id, needed, roll, hit });
    if hit {
        put_down(arena, target, State::KnockedDown, Some(model));
    }
    true
}

/// Bloodgreed: having put out his last opponent, he is frenzied on a 4+.
#[cold]
fn bloodgreed<'w, A: Arena<'w>>(arena: &mut A, dice: &mut A::Dice, model: ModelId) {
    let body = arena.body_mut(model);
    if body.is_standing() && !body.is(Mark::Frenzied) && Target::new(4).is_met_by(dice.d6()) {
        body.set(Mark::Frenzied, true);
        arena.see(CombatEvent::Frenzied { model });
    }
}

/// An attack that hit: its number, and its die unless it needed none.
type Landed = ArrayVec<(u8, Option<D6>), MOST_ATTACKS>;

/// One model in the act of striking.
struct Blows<'w, D> {
    model: ModelId,
    fighter: Fighter<'w>,
    attacks: Attacks<'w>,
    dice: D,
}

impl<'w, D: Roll> Blows<'w, D> {
    /// Rolls the attacks aimed at one target. They all meet him as he was before the first, so that no attacker both
    /// fells a warrior and finishes him.
    #[inline(always)]
    fn fall_on<A: Arena<'w>>(
        &mut self,
        arena: &mut A,
        target: ModelId,
        numbers: impl Iterator<Item = u8>,
        own_victim: bool,
    ) {
        let (model, foe) = (self.model, arena.fighter(target));
        let state = if own_victim { State::Standing } else { foe.body.state };
        if foe.body.is_out() {
            return;
        }
        let mut landed = Landed::new();
        for number in numbers {
            let attempt =
                if state == State::Standing { self.attacks.attempt(number, &self.fighter, &foe) } else { None };
            let (roll, hit) = match attempt {
                Some(attempt) => {
                    let Self { attacks, fighter, dice, .. } = self;
                    let harm = |rules: &_| attacks.hit(number, fighter, foe.warrior).harm_if_it_lands(&foe, rules);
                    let (roll, hit) = roll_to_hit(arena, dice, model, attempt, (AttackStep::Blow, target), harm);
                    (Some(roll), hit)
                }
                None => (None, true),
            };
            let (weapon, needed) = (self.attacks.weapon(number).id, attempt.map(|attempt| attempt.needed));
            arena.see(CombatEvent::Strike { model, target, weapon, needed, roll, hit });
            if state == State::Stunned {
                arena.after_hit(target, &self.hit(number, &foe), crate::Harm::Wounded);
                return put_down(arena, target, State::OutOfAction, Some(model));
            }
            if hit {
                landed.push((number, roll));
            }
        }
        if landed.is_empty() {
            return;
        }
        if foe.body.is_standing() && !foe.body.is(Mark::ParryUsed) && foe.warrior.hands(&foe.body).parry.tries > 0 {
            self.be_parried(arena, target, &foe, &mut landed);
        }
        let finishes = state == State::KnockedDown;
        if self.fighter.warrior.is(Trait::BearHug) && landed.len() == 2 && self.hug(arena, target, &foe, finishes) {
            return;
        }
        for &(number, roll) in &landed {
            let hit = Hit { finishes, ..self.hit(number, &foe) }.rolled(roll);
            take_hit(arena, &mut self.dice, target, &hit);
        }
    }

    #[inline(always)]
    fn hit(&self, number: u8, foe: &Fighter) -> Hit {
        Hit { by: Some(self.model), ..self.attacks.hit(number, &self.fighter, foe.warrior) }
    }

    /// Parry: once a round, against the first enemy to hit, and against his highest die. Of equal dice the defender
    /// turns aside the strongest blow.
    fn be_parried<A: Arena<'w>>(&mut self, arena: &mut A, target: ModelId, foe: &Fighter, landed: &mut Landed) {
        arena.body_mut(target).set(Mark::ParryUsed, true);
        let mut untried = landed.clone();
        for _ in 0..foe.warrior.hands(&foe.body).parry.tries {
            let parryable = untried.iter().enumerate().filter_map(|(at, &(number, roll))| {
                let hit = self.hit(number, foe);
                can_be_parried(&hit, foe.warrior).then_some((roll?, hit.strength, std::cmp::Reverse(at)))
            });
            let Some((_, _, std::cmp::Reverse(at))) = parryable.max() else { return };
            let highest = untried.iter().filter_map(|&(_, roll)| roll).max();
            let Some(attempt) = highest.and_then(|highest| to_parry(highest, foe)) else { return };
            let blow = untried.remove(at);
            let (roll, parried) = attempt.roll(&mut self.dice);
            arena.note_luck(AttackStep::Blow, target, |rules| {
                -attempt.surprise(parried) * self.hit(blow.0, foe).harm_if_it_lands(foe, rules)
            });
            arena.see(CombatEvent::Parry { model: target, needed: attempt.needed, roll, parried });
            if parried {
                landed.retain(|other| *other != blow);
            }
        }
    }

    /// Bear Hug: two hits may be traded for a contest of Strength that wounds through any armour. The bear does so
    /// when that is the likelier to wound.
    #[cold]
    fn hug<A: Arena<'w>>(&mut self, arena: &mut A, target: ModelId, foe: &Fighter, finishes: bool) -> bool {
        let (own, theirs) = (self.fighter.stat(Stat::S), foe.stat(Stat::S));
        let wins = |bear: D6, victim: D6| bear.face() + own >= victim.face() + theirs;
        let ways = D6::FACES.iter().flat_map(|&bear| D6::FACES.map(|victim| wins(bear, victim))).filter(|&won| won);
        let by_paw = hit_odds(&self.hit(0, foe), foe, arena.rules()).wounded;
        if ways.count() as f32 / 36.0 <= 1.0 - (1.0 - by_paw) * (1.0 - by_paw) {
            return false;
        }
        let won = wins(self.dice.d6(), self.dice.d6());
        arena.see(CombatEvent::BearHug { model: self.model, target, won });
        if won {
            let hit = Hit::plain(Source::Melee, own, Some(self.model)).with(Quality::WoundsAutomatically);
            take_hit(arena, &mut self.dice, target, &Hit { finishes, ..hit.with(Quality::NoSave) });
        }
        true
    }
}

/// A roll to hit, on which a warrior with Luck or a rabbit's foot spends his one re-roll of the game.
#[inline(always)]
pub(super) fn roll_to_hit<'w, A: Arena<'w>>(
    arena: &mut A,
    dice: &mut impl Roll,
    model: ModelId,
    it: Attempt,
    (step, target): (AttackStep, ModelId),
    harm: impl Fn(&HouseRules) -> f32,
) -> (D6, bool) {
    let mut roll_for = |arena: &mut A, it: Attempt| {
        let (roll, hit) = it.roll(dice);
        arena.note_luck(step, target, |rules| it.surprise(hit) * harm(rules));
        (roll, hit)
    };
    let (roll, hit) = roll_for(arena, it);
    for (luck, used) in [(Trait::Luck, Mark::LuckUsed), (Trait::LuckyFoot, Mark::FootUsed)] {
        if arena.warrior(model).is(luck) && !hit && !it.reroll_failure && !arena.body(model).is(used) {
            arena.body_mut(model).set(used, true);
            return roll_for(arena, Attempt::once(it.needed));
        }
    }
    (roll, hit)
}

/// Breaking from Combat: `model` lands one automatic hit, with his main weapon, on a `target` who turns to flee.
pub fn free_hit<'w, A: Arena<'w>>(arena: &mut A, model: ModelId, target: ModelId) {
    let fighter = arena.fighter(model);
    if !fighter.body.is_standing() || fighter.body.is(Mark::Stupid) || arena.body(target).is_out() {
        return;
    }
    let weapon = &fighter.warrior.hands(&fighter.body).main;
    arena.see(CombatEvent::Strike { model, target, weapon: weapon.id, needed: None, roll: None, hit: true });
    let hit = Hit { by: Some(model), ..Hit::from_weapon(weapon, Source::Melee, &fighter, arena.warrior(target)) };
    let mut dice = arena.dice(model, DiceFor::Blows);
    take_hit(arena, &mut dice, target, &hit);
}
