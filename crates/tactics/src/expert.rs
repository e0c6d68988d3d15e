//! Looking ahead: trying strategies on copies of the game.

use std::ops::Range;

use watchsim_mordheim::{
    Assignment, Cast, Charges, Game, Goals, Move, OptionalAbility, Player, Reason, Volley, play_out,
};
use watchsim_tabletop::{BySide, Dice, Inches, ModelId, ModelSet, Path, Position, Roll, Side, Stream, StreamId};

use crate::goals::{LANES, Race};
use crate::standard::Standard;
use crate::strategy::{Crossing, Posts, Strategy};

/// Another strategy must beat the present one by this many standard errors. Without a margin, luck would pick it.
const CONVINCING: f32 = 1.3;
/// A change that makes the side, or its shooters, plainly more or less eager.
const BOLDER: f32 = 2.5;

/// The standard player, but for the strategy that it plays each turn.
pub(crate) struct Expert<'l> {
    pub own: Standard<'l>,
    /// How it supposes that the enemy will play.
    pub enemy: Standard<'l>,
}

/// Each differs from `present` in one thing, for the whole side or for one group of it.
fn alternatives(game: &Game, side: Side, present: Strategy) -> Vec<(Strategy, Reason)> {
    let mut all = vec![
        (Strategy { eagerness: 0.0, race: 0.0, shooters: 0.0, ..present }, "looking ahead: the usual play does best"),
        (Strategy { eagerness: BOLDER, ..present }, "looking ahead: closing does best"),
        (Strategy { eagerness: -BOLDER, ..present }, "looking ahead: waiting does best"),
        (Strategy { shooters: 1.0, ..present }, "looking ahead: the shooters should close too"),
    ];
    let goals = Goals::of(game);
    if Race::all(&goals, side).next().is_some() {
        all.push((Strategy { race: -BOLDER, ..present }, "looking ahead: a fight does best"));
        let lanes = (0..LANES as u8 - 2).map(Crossing::Lane).chain([Crossing::Feint]);
        all.extend(
            lanes.map(|crossing| {
                (Strategy { race: BOLDER, crossing, ..present }, "looking ahead: another way does best")
            }),
        );
    }
    if Race::all(&goals, !side).next().is_some() {
        let posts = [Posts::Any, Posts::Bank, Posts::Edge];
        all.extend(posts.map(|posts| (Strategy { posts, ..present }, "looking ahead: other posts do best")));
    }
    all.retain(|(strategy, _)| *strategy != present);
    all
}

/// By how many standard errors one strategy won more of the same playouts than another.
fn lead(one: &[bool], other: &[bool]) -> f32 {
    let count = |pair: (&bool, &bool)| one.iter().zip(other).filter(|&it| it == pair).count() as f32;
    let (ahead, behind) = (count((&true, &false)), count((&false, &true)));
    (ahead - behind) / (ahead + behind).max(1.0).sqrt()
}

impl Expert<'_> {
    /// Plays each strategy out on the same dice, which are the player's own and not the game's. The best of several
    /// flatters itself, so it must beat the present one again on fresh dice.
    fn look_ahead(&mut self, game: &Game, dice: &mut Stream) -> Option<Reason> {
        let seed = u64::from(dice.below(u32::MAX)) << 32 | u64::from(dice.below(u32::MAX));
        let results = |strategy: Strategy, playouts: Range<u64>| -> Vec<bool> {
            playouts.map(|playout| self.wins_with(game, strategy, Dice::for_game(seed, playout))).collect()
        };
        let count = u64::from(self.own.judge.tactics.playouts);
        let (trial, proof, strategy) = (0..count, count..3 * count, self.own.strategy);
        let present = results(strategy, trial.clone());
        if present.iter().all(|&won| won) {
            return None;
        }
        let others = alternatives(game, self.own.judge.side, strategy).into_iter();
        let leads = others.map(|other| (other, lead(&results(other.0, trial.clone()), &present)));
        let ((best, reason), _) =
            leads.filter(|&(_, lead)| lead > 0.0).max_by(|one, other| one.1.total_cmp(&other.1))?;
        (lead(&results(best, proof.clone()), &results(strategy, proof)) >= CONVINCING).then(|| {
            self.own.strategy = best;
            reason
        })
    }

    fn wins_with(&self, game: &Game, strategy: Strategy, dice: Dice) -> bool {
        let (mut own, mut enemy, side) = (self.own.clone(), self.enemy.clone(), self.own.judge.side);
        own.strategy = strategy;
        enemy.join(game, !side, dice.stream(StreamId::default()));
        let players: [&mut dyn Player; 2] =
            if side == Side::Attacker { [&mut own, &mut enemy] } else { [&mut enemy, &mut own] };
        // A draw counts as a win for the defender.
        play_out(game, dice, BySide(players)).0.unwrap_or(Side::Defender) == side
    }
}

/// Passes each question on to the standard player.
macro_rules! as_standard {
    ($($name:ident($($argument:ident: $type:ty),*) $(-> $answer:ty)?;)*) => {
        $(fn $name(&mut self, game: &Game, $($argument: $type),*) $(-> $answer)? {
            self.own.$name(game, $($argument),*)
        })*
    };
}

impl Player for Expert<'_> {
    fn plan_turn(&mut self, game: &Game, mut dice: Stream) -> Option<Reason> {
        let rethought = self.look_ahead(game, &mut dice);
        rethought.or(self.own.plan_turn(game, dice))
    }

    fn assignment(&self, model: ModelId) -> Option<Assignment<'_>> {
        self.own.assignment(model)
    }

    as_standard! {
        join(side: Side, dice: Stream);
        hold_back(among: ModelSet, count: usize) -> ModelSet;
        arm(stock: &[u8]) -> Option<(ModelId, usize)>;
        deploy(waiting: ModelSet) -> Option<(ModelId, Position)>;
        redeploy(model: ModelId) -> Option<Position>;
        choose_carrier(among: ModelSet) -> ModelId;
        concedes() -> bool;
        choose_workers(able: ModelSet, most: usize) -> ModelSet;
        stays_unseen() -> bool;
        enter(model: ModelId) -> Option<Position>;
        declare_charges(able: ModelSet, charges: &mut Charges);
        redirect_charge(model: ModelId, among: ModelSet) -> Option<ModelId>;
        intercept(charger: ModelId, target: ModelId, able: ModelSet) -> Option<ModelId>;
        choose_grip(model: ModelId, foe: ModelId) -> u8;
        next_to_move(waiting: ModelSet) -> ModelId;
        move_model(model: ModelId, path: &mut Path) -> Move;
        move_up_to(model: ModelId, distance: Inches, path: &mut Path) -> Move;
        next_to_shoot(waiting: ModelSet) -> ModelId;
        shoot(model: ModelId) -> Option<Volley>;
        shoot_again(model: ModelId, volley: Volley) -> Option<ModelId>;
        strike_at(model: ModelId, legal: ModelSet, number: u8) -> ModelId;
        cast(model: ModelId) -> Option<Cast>;
        uses(model: ModelId, ability: OptionalAbility) -> bool;
    }
}
