//! Which spell to cast and at whom. Gains are in the same coin as a shot's or a charge's.

use watchsim_mordheim::magic::{casting, enchantments, targets};
use watchsim_mordheim::rules::{leadership, movement, shooting};
use watchsim_mordheim::{Cast, Game, Known, Place};
use watchsim_tabletop::{Inches, Level, ModelId, Position, two_d6_at_most};
use watchsim_warriors::{
    AimedAt, Enchantment, Hit, Mark, Quality, Source, Spell, SpellEffect, Stat, Trait, Trial, Until, Whom, Working,
    hit_odds,
};

use crate::goals::Tasks;
use crate::odds::{Aiming, BY_SHOOTING, IN_MELEE, harm};
use crate::shots::FRIENDLY_FIRE;
use crate::view::View;
use crate::{charges, shots};

/// An area that reaches one enemy is reckoned to reach those this near to him too.
const CLUSTER: Inches = Inches(3.0);

/// The chance that 2D6 reach `needed`.
fn chance_of(needed: u8) -> f32 {
    two_d6_at_most(14 - i32::from(needed))
}

fn chance_to_fail(game: &Game, caster: ModelId, model: ModelId, trial: Option<Trial>) -> f32 {
    let over = |value: u8| f32::from(6_u8.saturating_sub(value)) / 6.0;
    match trial {
        None => 1.0,
        Some(Trial::Toughness) => over(game.stat(model, Stat::T).min(5)),
        Some(Trial::Strength) => over(game.stat(model, Stat::S)),
        Some(Trial::Leadership) if game.warrior(model).is(Trait::PassesLeadership) => 0.0,
        Some(Trial::Leadership) => 1.0 - two_d6_at_most(leadership::value(game, model).into()),
        Some(Trial::Will) => chance_of((8 + game.stat(model, Stat::Ld)).saturating_sub(game.stat(caster, Stat::Ld))),
    }
}

/// The chance that a Daemon Soul, a Shield of Faith or the like does not keep the spell off `model`.
fn chance_to_touch(game: &Game, spell: &Spell, model: ModelId) -> f32 {
    let numbers = &game.warrior(model).numbers;
    let fails = |need: i8| if need == 0 { 1.0 } else { f32::from(need - 1) / 6.0 };
    let against_spells = match () {
        () if spell.lore.is_prayers() => 1.0,
        () if game.body(model).is(Mark::SpellProof) => 0.0,
        () => fails(numbers.spell_dodge) * fails(numbers.dispel),
    };
    fails(numbers.magic_save) * against_spells
}

/// Whether an enemy who is free to charge is near enough to `model`, as the table now stands.
fn can_be_charged(game: &Game, model: ModelId) -> bool {
    let free = (game.steady() - game.engaged()).of(!model.side());
    free.iter().any(|enemy| game.gap(model, enemy) <= movement::full_speed(game, enemy))
}

fn enchantments(spell: &Spell) -> impl Iterator<Item = Enchantment> {
    spell.effects.iter().filter_map(|effect| match effect.working {
        Working::Enchant(enchantment) if effect.on == Whom::Caster => Some(enchantment),
        _ => None,
    })
}

/// How far off a spell harms enemies, if it does so from afar.
fn striking_range(spell: &Spell) -> Option<Inches> {
    let is_hostile = matches!(spell.aimed_at, AimedAt::Enemy | AimedAt::ClosestEnemy | AimedAt::FirstInLine)
        || spell.effects.iter().any(|it| it.on == Whom::Enemies && matches!(it.working, Working::Hits { .. }));
    let is_a_charge = spell.effects.iter().any(|it| matches!(it.working, Working::Fly { .. }));
    (is_hostile && !is_a_charge && spell.range >= Inches(6.0)).then_some(spell.range)
}

/// The best spell, if it gains more than `showing`, which is what it costs to be seen.
pub(crate) fn choose(view: View, tasks: &Tasks, model: ModelId, showing: f32) -> Option<Cast> {
    Caster { view, tasks: Some(tasks) }.pick_cast(view.game, model, showing)
}

/// The spell that strikes hardest from afar, as a missile that always hits, and what a casting of it gains.
pub(crate) fn spell_as_a_missile(view: View, model: ModelId) -> Option<(Aiming, f32)> {
    let (game, caster) = (view.game, Caster { view, tasks: None });
    let enemy =
        view.now.bearing(model).enemy.filter(|&it| game.on_table().contains(it) && game.on_table().contains(model))?;
    let spells = casting::spells_of(game, model)
        .filter_map(|known| Some((striking_range(known.spell)?, caster.promise_of(game, model, known, enemy))));
    let (range, gain) = spells.max_by(|one, other| one.1.total_cmp(&other.1))?;
    Some((
        Aiming { range: range.0, shots: 1.0, after_moving: 1.0, after_running: true, faces: 6.0, ..Aiming::default() },
        gain,
    ))
}

struct Caster<'a, 'g> {
    view: View<'a, 'g>,
    tasks: Option<&'a Tasks>,
}

impl Caster<'_, '_> {
    /// What going for `enemy` would cost the task of `model`; `None` if his plan forbids it.
    fn distraction(&self, model: ModelId, enemy: ModelId) -> Option<f32> {
        self.tasks.map_or(Some(0.0), |tasks| charges::cost_to_task(self.view, model, &tasks[model.slot()], enemy))
    }

    fn is_working(&self, model: ModelId) -> bool {
        self.view.now.stakes[model].interrupted > 0.0
    }

    fn pick_cast(&self, game: &Game, model: ModelId, showing: f32) -> Option<Cast> {
        let (mut best, mut most) = (None, self.cost_of_casting(game, model) + showing);
        for known in casting::spells_of(game, model).filter(|&known| casting::is_castable(game, model, known)) {
            let needed = known.difficulty()?.saturating_sub(casting::casting_bonus(game, model, known.spell));
            for target in targets::spell_targets(game, model, known.spell) {
                let flies_off = known.spell.aimed_at == AimedAt::Anywhere && target == model;
                let place = if flies_off { self.place_to_fly_to(game, model, known.spell) } else { None };
                let gain = match place {
                    Some(_) => 0.3,
                    None if flies_off => continue,
                    None => self.gain_of_spell(game, model, known, target),
                };
                if gain * chance_of(needed) > most {
                    let reason = match () {
                        () if flies_off => "towards the edge",
                        () if self.is_working(target) && target.owner() != Some(self.view.side()) => {
                            "to interrupt his work"
                        }
                        () => "the best use of his magic",
                    };
                    (best, most) = (Some(Cast { spell: known.index, target, place, reason }), gain * chance_of(needed));
                }
            }
        }
        best
    }

    /// The shot and the hiding place that he gives up, or the risk of a second casting.
    fn cost_of_casting(&self, game: &Game, model: ModelId) -> f32 {
        if casting::has_cast(game, model) {
            return chance_to_fail(game, model, model, Some(Trial::Toughness)) * 0.3 * self.view.worth(model);
        }
        let fire = self.view.combat_value(model).fire;
        let could_shoot =
            fire > 0.0 && shooting::able_to_shoot(game).contains(model) && shots::has_a_shot(self.view, model);
        if could_shoot { fire } else { 0.0 }
    }

    fn gain_of_spell(&self, game: &Game, caster: ModelId, known: Known, aimed_at: ModelId) -> f32 {
        let (spell, mut gain) = (known.spell, 0.0);
        let target = targets::struck_by(game, caster, spell, aimed_at);
        for effect in &spell.effects {
            for model in targets::touched_by(game, caster, spell, effect, target) {
                gain += self.gain_of_effect(game, caster, known, effect, [target, model]);
            }
        }
        gain
    }

    /// What one effect of a spell that strikes `target` gains by falling on `model`.
    fn gain_of_effect(
        &self,
        game: &Game,
        caster: ModelId,
        known: Known,
        effect: &SpellEffect,
        [target, model]: [ModelId; 2],
    ) -> f32 {
        let is_friend = model.owner() == Some(self.view.side());
        let value = match effect.working {
            Working::Enchant(_) if enchantments::is_in_force(game, caster, known.index) && is_friend => 0.0,
            // What a flier lays on himself is counted with his charge.
            Working::Enchant(_) if effect.on == Whom::Caster && target != caster => 0.0,
            Working::Enchant(enchantment) => self.gain_of_enchanting(game, model, enchantment),
            Working::Fly { .. } => self.gain_of_swooping(game, caster, known.spell, target),
            _ => self.gain_of_working(game, caster, effect, model),
        };
        let touches = if is_friend { 1.0 } else { chance_to_touch(game, known.spell, model) };
        value * touches * chance_to_fail(game, caster, model, effect.trial)
    }

    fn gain_of_working(&self, game: &Game, caster: ModelId, effect: &SpellEffect, model: ModelId) -> f32 {
        let (warrior, is_friend) = (game.warrior(model), model.owner() == Some(self.view.side()));
        let (is_up, is_engaged) = (game.standing().contains(model), game.engaged().contains(model));
        let is_in_peril = is_engaged || is_friend && can_be_charged(game, model);
        let falls @ [down, stunned] = if is_in_peril { IN_MELEE } else { BY_SHOOTING };
        let by_hit =
            |hit: Hit| harm(hit_odds(&hit, &game.fighter(model), &game.scenario().house_rules), warrior, falls);
        let hit = |strength| Hit::plain(Source::Spell, strength, None);
        let share = match effect.working {
            Working::Hits { count, strength, no_save, aimed, .. } => {
                let lands = if aimed { f32::from(game.stat(caster, Stat::Bs).min(6)) / 6.0 } else { 1.0 };
                let each = lands * by_hit(if no_save { hit(strength).with(Quality::NoSave) } else { hit(strength) });
                (0..count.mean().round() as u8).fold(0.0, |so_far, _| so_far + (1.0 - so_far) * each)
            }
            Working::Wound { .. } => by_hit(hit(1).with(Quality::WoundsAutomatically).with(Quality::NoSave)),
            Working::Injury { spares } => (down + stunned + if spares { stunned } else { 1.0 }) / 3.0,
            Working::Stun | Working::Scare => {
                if is_up {
                    stunned
                } else {
                    0.0
                }
            }
            Working::Push if game.position(model).level == Level::Ground => 0.05,
            Working::Push | Working::Topple => 0.4,
            _ if !is_friend => return 0.0,
            Working::Heal => return 0.2 * f32::from(warrior.profile.w.saturating_sub(game.body(model).wounds.max(1))),
            Working::Rouse => return if is_up { 0.0 } else { stunned * self.view.worth(model) },
            Working::Raise => return self.view.judge.worth(game, model),
            Working::Favour if self.is_working(model) => return 0.0,
            Working::Favour => return 0.1 + self.view.combat_value(model).punch - self.view.worth(model) / 6.0,
            Working::Hurry => return self.gain_of_hurrying(game, model),
            Working::Slip => return self.gain_of_slipping(game, model),
            Working::Enchant(_) | Working::Fly { .. } | Working::Summon { .. } => return 0.0,
        };
        let stake = share * self.view.worth(model) + self.view.now.stakes[model].interrupted;
        if is_friend { -FRIENDLY_FIRE * stake } else { stake }
    }

    fn gain_of_enchanting(&self, game: &Game, model: ModelId, enchantment: Enchantment) -> f32 {
        let (is_friend, is_engaged) = (model.owner() == Some(self.view.side()), game.engaged().contains(model));
        if !game.standing().contains(model) {
            return 0.0;
        }
        if enchantment.marks.contains(Mark::Slowed) {
            let is_advancing = !(is_engaged
                || self.view.judge.marksmanship(game, model) > 0.5
                || is_friend && self.view.now.eagerness < 0.5);
            return f32::from(u8::from(is_advancing)) * if is_friend { -0.04 } else { 0.04 };
        }
        if enchantment.marks.contains(Mark::Enthralled) {
            let is_free = !game.body(model).is(Mark::Enthralled);
            return f32::from(u8::from(is_free))
                * (0.6 * self.view.worth(model) + self.view.now.stakes[model].interrupted);
        }
        let punch = self.view.combat_value(model).punch;
        if enchantment.marks.contains(Mark::SpellProof) {
            let casters = game.pairing().specialists.casters & game.on_table();
            let has_cause = casters.of(!self.view.side()).iter().any(|enemy| game.warrior(enemy).is(Trait::Wizard));
            return if has_cause { 0.08 } else { 0.0 };
        }
        if enchantment.marks.contains(Mark::Elusive) {
            return if can_be_charged(game, model) { 0.15 } else { 0.0 };
        }
        // A brief spell is over before its subject's next charge, so it helps only against the enemy's turn.
        let is_brief = matches!(enchantment.until, Until::EndOfTurn | Until::NextTurn | Until::NextShooting);
        let is_armour = enchantment.boost.save != 0 || enchantment.boost.aura != 0;
        match enchantment.until {
            _ if is_engaged => 0.1 + 0.5 * punch,
            _ if !is_brief => 0.08,
            Until::EndOfTurn => 0.0,
            _ if !is_friend => 0.02 + 0.1 * punch,
            _ if can_be_charged(game, model) => 0.05 + 0.25 * punch,
            _ if is_armour && self.view.now.enemy_fire > 0.0 => 0.02 + 0.1 * punch,
            _ => 0.0,
        }
    }

    /// A flying charge, which may leave him alone among enemies.
    fn gain_of_swooping(&self, game: &Game, model: ModelId, spell: &Spell, enemy: ModelId) -> f32 {
        let is_needed_here = self.is_working(model) || game.foes(model).any();
        let Some(distraction) = self.distraction(model, enemy).filter(|_| !is_needed_here) else { return -1.0 };
        let gain = if !game.standing().contains(enemy) {
            self.view.chance_to_finish(model, enemy) * self.view.worth(enemy)
        } else if (game.foes(enemy) & game.standing()).any() {
            let harm = self.view.matchup(model, enemy).charging + self.added_harm(game, model, spell, enemy);
            self.view.judge.tactics.ganging * harm * self.view.worth(enemy)
        } else {
            self.view.duel_gain(model, enemy)
                + self.added_harm(game, model, spell, enemy) * self.view.worth(enemy)
                + self.view.now.stakes[enemy].interrupted
                + self.view.judge.tactics.aggression
        };
        let near = game.crowd().within(game.stand(enemy), Inches(8.0), game.steady() - game.engaged() - enemy - model);
        let exposure = self.view.judge.punch(game, near.of(!self.view.side()))
            - self.view.judge.punch(game, near.of(self.view.side()));
        gain - distraction - exposure.clamp(0.0, 1.0) * self.view.worth(model)
    }

    /// The harm that what a flier lays on himself adds to his charge, each point of Strength counted as a third more.
    fn added_harm(&self, game: &Game, model: ModelId, spell: &Spell, enemy: ModelId) -> f32 {
        let own = f32::from(game.stat(model, Stat::A)) + game.warrior(model).grips[0].later.extras.len() as f32;
        let times = enchantments(spell).map(|Enchantment { boost, .. }| {
            (1.0 + f32::from(boost.stats.a) / own) * (1.0 + f32::from(boost.melee_strength + boost.stats.s) / 3.0)
        });
        let plain = self.view.matchup(model, enemy).charging;
        (plain * times.product::<f32>()).min(plain.max(0.7)) - plain
    }

    /// He never slips out of a fight that he has just charged into, or away from a kill.
    fn gain_of_slipping(&self, game: &Game, model: ModelId) -> f32 {
        let foes = game.foes(model);
        if foes.any() && (game.body(model).is(Mark::Charged) || (foes & game.standing()).is_empty()) {
            return -1.0;
        }
        (foes & game.standing()).iter().map(|foe| 0.1 - self.view.duel_gain(model, foe)).sum()
    }

    /// A hurried model goes for the nearest enemy, which is no use to one with a post or an errand.
    fn gain_of_hurrying(&self, game: &Game, model: ModelId) -> f32 {
        let (gaps, reach) =
            (game.crowd().gaps(game.stand(model), !self.view.side()), movement::walking_speed(game, model));
        let nearest = gaps.nearest((game.on_table() - game.hidden()).of(!self.view.side()));
        let Some(enemy) = nearest.filter(|_| !self.view.now.is_unaware && !self.is_working(model)) else {
            return 0.0;
        };
        let Some(distraction) = self.distraction(model, enemy) else { return 0.0 };
        let left = gaps.to(enemy) - reach;
        let gain = match self.view.now.eagerness {
            _ if left <= Inches::ZERO => self.view.combat_value(model).punch,
            ..0.5 => 0.0,
            // While the side closes up, nobody is sent ahead of it into the enemy's reach.
            _ if game.engaged().is_empty() && left <= movement::full_speed(game, enemy) => 0.0,
            // The hindmost gains most.
            _ => 0.002 * gaps.to(enemy).0,
        };
        gain - distraction
    }

    /// One who is to escape flies towards his edge.
    fn place_to_fly_to(&self, game: &Game, model: ModelId, spell: &Spell) -> Option<Position> {
        let edge = self.tasks?[model.slot()].place.and_then(Place::edge)?;
        let (at, rim) = (game.position(model).at, game.layout().table().grown(-1.0));
        let places = [0.95, 0.75, 0.55].map(|share| at.move_towards(edge.foot(rim, at), spell.range.0 * share));
        let mut places = places.into_iter().filter(|place| place.distance(at) > 2.0).map(|at| game.layout().ground(at));
        places.find(|&place| targets::may_fly_to(game, model, spell, place))
    }

    /// What a casting of `known` would gain on average, were `enemy` in its range.
    fn promise_of(&self, game: &Game, model: ModelId, known: Known, enemy: ModelId) -> f32 {
        let needed =
            known.difficulty().unwrap_or(u8::MAX).saturating_sub(casting::casting_bonus(game, model, known.spell));
        let gains = known.spell.effects.iter().map(|effect| match effect.on {
            Whom::Target if effect.can_touch(game.warrior(enemy)) => {
                self.gain_of_effect(game, model, known, effect, [enemy, enemy])
            }
            Whom::Enemies => {
                let near = game.crowd().within(game.stand(enemy), CLUSTER, game.on_table().of(!self.view.side()));
                let touched = near.filter(|other| effect.can_touch(game.warrior(other)));
                touched.iter().map(|other| self.gain_of_effect(game, model, known, effect, [enemy, other])).sum()
            }
            Whom::Caster => self.gain_of_effect(game, model, known, effect, [enemy, model]),
            _ => 0.0,
        });
        gains.sum::<f32>() * chance_of(needed)
    }
}
