//! Breaking through to a table edge, and barring the way to it.

use watchsim_mordheim::{Game, Party};
use watchsim_tabletop::{Edge, Inches, Level, ModelId, ModelSet, Position, Side, Vec2};

use super::errands::{Errand, stride_of};
use crate::commander::Commander;
use crate::deployment::file_of;
use crate::situation::{Stance, centre_of};
use crate::stride::Intent;

/// How far before the edge its guards form their line: far enough for a second charge at whoever slips by.
const LINE: f32 = 14.0;

/// Those of `side` who would get through soonest, as many as it needs and `spare` more. None if too few are left.
fn foremost(game: &Game, side: Side, spare: usize) -> ModelSet {
    let Some((rule, (edge, _))) = game.breakthrough(side).zip(game.goal_line(side)) else { return ModelSet::EMPTY };
    let (needed, runners) = (rule.needed(game.pairing(), side), rule.runners(game.pairing(), side));
    if (runners - game.lost()).len() < needed {
        return ModelSet::EMPTY;
    }
    let mut left = runners & game.on_table();
    let turns = |model: ModelId| {
        let delay = if (game.steady() - game.held()).has(model) { 0.0 } else { 3.0 };
        edge.inset(game.layout().table(), game.position(model).at) / game.full_speed(model).0.max(0.1) + delay
    };
    (0..needed + spare).map_while(|_| left.best_by(|model| -turns(model)).inspect(|&model| left -= model)).collect()
}

/// The point of the edge whose way from `at` passes furthest from the guards, for the least detour.
fn gap_in_the_line(game: &Game, at: Vec2, edge: Edge, guards: ModelSet) -> Vec2 {
    let table = game.layout().table().grown(-0.8);
    let exits = [0.0, -6.0, 6.0, -14.0, 14.0].map(|aside| edge.foot(table, at + edge.outward().perp() * aside));
    let cost = |exit: &Vec2| {
        let danger = |guard: ModelId| {
            let post = game.position(guard).at;
            (10.0 - watchsim_tabletop::nearest_on_line(at, *exit, post).distance(post)).max(0.0)
        };
        at.distance(*exit) + 0.25 * guards.iter().map(danger).sum::<f32>()
    };
    exits.into_iter().min_by(|one, other| cost(one).total_cmp(&cost(other))).unwrap_or(exits[0])
}

/// How many of `guards` could get at a model on its way from `at` to `exit`.
fn stoppers(game: &Game, at: Vec2, exit: Vec2, guards: ModelSet) -> usize {
    let can_reach = |guard: &ModelId| {
        let post = game.position(*guard).at;
        let crossing = watchsim_tabletop::nearest_on_line(at, exit, post);
        // He has time to walk across while the runner comes up.
        crossing.distance(post) <= game.full_speed(*guard).0 + crossing.distance(at) / 2.0
    };
    guards.iter().filter(can_reach).count()
}

impl Commander<'_> {
    /// Up the table as far as the edge of the enemy's reach. `None` for one who is there already, or does better to shoot.
    fn work_forward(&self, game: &Game, model: ModelId, exit: Vec2) -> Option<Errand> {
        let room = self.now.bearing(model).slack - Inches(1.5);
        let is_wanted_here = self.shooters.has(model) || game.engaged().any() || self.now.stance == Stance::Press;
        let is_outshooting = self.now.stance == Stance::Hold && game.turn().0 > 1;
        let intent = Intent::to(game.layout().ground(exit), "working towards the far edge").at_most(room).hiding(true);
        (room > Inches(3.0) && !is_wanted_here && !is_outshooting).then(|| Errand::new(intent, 0.0))
    }

    /// The foremost run for the edge when too few guards could stop them. Until then the side works forward and fights.
    pub(super) fn break_through(&mut self, game: &Game) {
        let Some((rule, (edge, strip))) = game.breakthrough(self.side).zip(game.goal_line(self.side)) else { return };
        let runners = foremost(game, self.side, usize::from(rule.needs != Party::Leader) * 2);
        let guards = (game.steady() - game.held()).of(!self.side);
        let (through, is_naive) = (game.through(self.side), self.is_naive());
        let is_pressing = self.now.stance == Stance::Press;
        let spare = (runners & self.aims.errands.free).len().saturating_sub(rule.needed(game.pairing(), self.side));
        for model in self.aims.errands.free {
            let at = game.position(model).at;
            let to_go = Inches(strip.distance(at) - game.base(model).radius());
            let can_finish = runners.has(model) && to_go <= stride_of(game, model);
            let exit = gap_in_the_line(game, at, edge, if can_finish || is_naive { ModelSet::EMPTY } else { guards });
            let onward = |reason| Intent::to(game.layout().ground(exit), reason);
            let is_precious = rule.loses_with_leader && game.pairing().leader(self.side) == Some(model) && !is_naive;
            let errand = if through.has(model) && rule.together {
                Errand::urgent(Intent::stay("through, and waiting for the others").hiding(true))
            } else if can_finish {
                Errand::urgent(onward("to break through"))
            } else if runners.has(model) && (is_naive || stoppers(game, at, exit, guards) <= spare) {
                Errand::new(onward("making for the edge"), 0.5)
            } else if is_precious && !is_pressing && (game.engaged().is_empty() || guards.len() > 2) {
                // Shots go at the nearest, so he stays behind until his men have tied up the guards.
                let men = centre_of(game, game.standing().of(self.side) - model).unwrap_or(at);
                let rear = game.layout().ground(men - edge.outward() * 4.0);
                Errand::new(Intent::to(rear, "keeping behind his men").short_by(Inches(1.5)).hiding(true), 0.8)
            } else if let Some(errand) = self.work_forward(game, model, exit).filter(|_| runners.any()) {
                errand
            } else {
                continue;
            };
            self.aims.errands.give(model, errand);
        }
        if let Some(first) = runners.first() {
            self.aims.errands.wanted |= game.crowd().within(game.stand(first), Inches(10.0), guards);
        }
    }

    /// A line across the enemy's way.
    pub(super) fn place_to_bar(&self, game: &Game) -> Option<Position> {
        let (edge, _) = game.goal_line(!self.side)?;
        let number = game.on_table().of(self.side).len();
        let middle = edge.foot(game.layout().table(), self.aims.front.enemy) - edge.outward() * LINE;
        Some(game.layout().ground(middle + edge.outward().perp() * 2.2 * file_of(number)))
    }

    /// Each guard keeps between the edge and the runner nearest to him, until he can charge.
    pub(super) fn bar_the_way(&mut self, game: &Game) {
        let Some((edge, _)) = game.goal_line(!self.side) else { return };
        let (table, runners) = (game.layout().table(), foremost(game, !self.side, 1));
        let loose = runners & (game.steady() - game.held());
        self.aims.errands.wanted |= runners;
        let Some(middle) = centre_of(game, loose).filter(|_| self.now.stance != Stance::Press) else { return };
        for model in self.aims.errands.free {
            let position = game.position(model);
            let Some(runner) = loose.best_by(|runner| -game.gap(model, runner).0) else { return };
            let at = game.position(runner).at;
            let (to_go, aside) = (edge.inset(table, at), edge.outward().perp() * file_of(model.slot()));
            let intent = if self.is_busy_shooting(game, model) && (to_go > LINE || position.level != Level::Ground) {
                Intent::stay("to shoot")
            } else if to_go > LINE + 8.0 {
                if self.now.bearing(model).gap < Inches(8.0) || game.engaged().any() {
                    continue;
                }
                let post = edge.foot(table, middle) - edge.outward() * LINE + aside * 1.6;
                Intent::to(game.layout().ground(post), "keeping between them and the edge").short_by(Inches(1.5))
            } else {
                let lead = (0.6 * at.distance(position.at)).max(3.0).min(to_go - 1.0);
                Intent::to(game.layout().ground(at + edge.outward() * lead + aside * 0.4), "to head off a runner")
            };
            self.aims.errands.give(model, Errand::new(intent, 0.05));
        }
    }

    /// Where everyone must get off and the side is not yet running for it.
    pub(super) fn push_down_the_street(&mut self, game: &Game) {
        let Some(edge) = game.escape_edge(self.side).filter(|_| self.aims.is_plain_fight() && !self.is_naive()) else {
            return;
        };
        for model in self.aims.errands.free {
            if let Some(errand) =
                self.work_forward(game, model, edge.foot(game.layout().table(), game.position(model).at))
            {
                self.aims.errands.give(model, errand);
            }
        }
    }

    /// Where everyone must get off: a side runs if it is much the faster or has got past the enemy, who then gives chase.
    pub(super) fn weigh_the_race(&mut self, game: &Game) {
        let turns = |side: Side| {
            let needs_all = game.scenario().sides[side].escape.as_ref()?.needs == watchsim_mordheim::Quota::Remaining;
            let edge = game.escape_edge(side).filter(|_| needs_all)?;
            let turns = |model: ModelId| match game.held().has(model) {
                true => f32::INFINITY,
                false => edge.inset(game.layout().table(), game.position(model).at) / game.full_speed(model).0.max(0.1),
            };
            Some(super::runners(game, side).iter().map(turns).fold(0.0, f32::max))
        };
        let runs = |side: Side| {
            let (own, enemy, edge) = (turns(side)?, turns(!side).unwrap_or(f32::INFINITY), game.escape_edge(side)?);
            let (onward, middle) = (edge.outward(), centre_of(game, game.on_table().of(side))?);
            let ahead = game.steady().of(!side).such_that(|it| (game.position(it).at - middle).dot(onward) > 0.0);
            let is_clear = 4 * ahead.len() <= game.on_table().of(side).len();
            Some(
                own.is_finite()
                    && (own <= 0.7 * enemy && game.engaged().is_empty() || is_clear && own.ceil() <= enemy.ceil()),
            )
        };
        let (own, enemy) = (runs(self.side), runs(!self.side));
        self.aims.escapes &= own != Some(false);
        self.aims.watches &= enemy.is_none_or(|runs| runs && !self.aims.escapes);
    }
}
